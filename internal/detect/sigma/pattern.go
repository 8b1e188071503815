package sigma

import (
	"regexp"
	"slices"
	"strings"

	"exhibit/internal/base/letters"
)

// A pattern is a string with wildcards.
type pattern struct {
	// runs are the texts between its wildcards.
	runs []string
	// exact is set if the pattern has a wildcard for one character. The runs are then only a quick first test.
	exact *regexp.Regexp
}

func (p *pattern) matches(text string) bool {
	first, last := p.runs[0], p.runs[len(p.runs)-1]
	if len(p.runs) == 1 {
		return text == first
	}
	if len(text) < len(first)+len(last) || !strings.HasPrefix(text, first) || !strings.HasSuffix(text, last) {
		return false
	}
	rest := text[len(first) : len(text)-len(last)]
	for _, run := range p.runs[1 : len(p.runs)-1] {
		var found bool
		if _, rest, found = strings.Cut(rest, run); !found {
			return false
		}
	}
	return p.exact == nil || p.exact.MatchString(text)
}

// splitWildcards resolves escapes. Wildcard i stands between runs i and i+1.
func splitWildcards(text string) (runs []string, wildcards string) {
	var run, found []byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text) && strings.IndexByte(`\*?`, text[i+1]) >= 0:
			i++
			run = append(run, text[i])
		case c == '*' || c == '?':
			runs, found, run = append(runs, string(run)), append(found, c), run[:0]
		default:
			run = append(run, c)
		}
	}
	return append(runs, string(run)), string(found)
}

func newPattern(runs []string, wildcards string, place placement, f form) (p pattern, err error) {
	runs = slices.Clone(runs)
	if place&anyStart != 0 {
		runs, wildcards = slices.Insert(runs, 0, ""), "*"+wildcards
	}
	if place&anyEnd != 0 {
		runs, wildcards = append(runs, ""), wildcards+"*"
	}
	for i := range runs {
		runs[i] = f.of(runs[i])
	}
	p.runs = runs
	if strings.Contains(wildcards, "?") {
		expression := []byte(`(?s)^` + regexp.QuoteMeta(runs[0]))
		for i, run := range runs[1:] {
			if expression = append(expression, '.'); wildcards[i] == '*' {
				expression = append(expression, '*')
			}
			expression = append(expression, regexp.QuoteMeta(run)...)
		}
		p.exact, err = regexp.Compile(string(expression) + "$")
	}
	return p, err
}

// A placement says which ends of a value are left open.
type placement int8

const (
	anyStart placement = 1 << iota
	anyEnd
	anywhere = anyStart | anyEnd
)

// A form says which differences between texts are ignored.
type form int8

const (
	anyCase form = 1 << iota
	anyDash
	loosest = anyCase | anyDash
)

var (
	dashes    = []string{"-", "/", "–", "—", "―"}
	plainDash = strings.NewReplacer("/", "-", "–", "-", "—", "-", "―", "-")
)

func (f form) of(text string) string {
	if f&anyCase != 0 {
		text = letters.Fold(text)
	}
	const dashLead = 0xe2 // the first byte of each long dash
	if f&anyDash != 0 && (strings.IndexByte(text, '/') >= 0 || strings.IndexByte(text, dashLead) >= 0) {
		text = plainDash.Replace(text)
	}
	return text
}
