package sigma

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// regexpTest uses RE2, whose time is linear in the text, so no event can stall a rule.
func regexpTest(expression, flags string, place placement) (*test, error) {
	if flags != "" {
		expression = "(?" + flags + ")" + expression
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	needles := demandOf(tree).needles()
	// The expression is compiled on first use. Most never meet a text that has their needles, and compiling them all
	// would double the time of loading.
	compile := sync.OnceValues(func() (*regexp.Regexp, error) { return compileTree(expression, tree, place) })
	if len(expression) > shortExpression || strings.Contains(expression, `\Q`) {
		_, err = compile()
	}
	return &test{needles: needles, accepts: func(v *value, e *event) bool {
		has := func(needle string) bool { return strings.Contains(e.in(v, loosest), needle) }
		if slices.ContainsFunc(needles, func(list []string) bool { return !slices.ContainsFunc(list, has) }) {
			return false
		}
		re, _ := compile()
		return re.MatchString(v.text)
	}}, err
}

// An expression that is no longer than this, and quotes nothing with \Q, is far within RE2's limits. So it compiles if it parses.
const shortExpression = 900

func compileTree(expression string, tree *syntax.Regexp, place placement) (*regexp.Regexp, error) {
	// Writing a tree out is slow, and most expressions need none of this.
	if hasDollar := allowLastNewline(tree); hasDollar || place != 0 {
		expression = tree.String()
	}
	switch place {
	case anyEnd:
		expression = `\A(?:` + expression + `)`
	case anyStart:
		expression = `(?:` + expression + `)\z`
	}
	return regexp.Compile(expression)
}

// allowLastNewline gives each $ the meaning that it has in PCRE, Sigma's dialect:
// it also matches before a line feed that ends the text.
func allowLastNewline(re *syntax.Regexp) (changed bool) {
	if re.Op == syntax.OpEndText && re.Flags&syntax.WasDollar != 0 {
		end, _ := syntax.Parse(`\n?\z`, syntax.Perl) // it is well-formed
		*re = *end
		return true
	}
	for _, sub := range re.Sub {
		changed = allowLastNewline(sub) || changed
	}
	return changed
}

// A demand is what a text must contain, in the loosest form, for an expression to match. Testing that first spares
// running most expressions.
type demand struct {
	// whole, if not nil, has every text that the expression matches.
	whole []string
	// lists is used when whole is nil. A match contains one text from each list.
	lists [][]string
}

// mostWhole bounds the texts that classes and alternatives are multiplied out to, and mostLists the lists that a text
// is tested against.
const mostWhole, mostLists = 16, 6

// needles returns the most telling lists first.
func (d demand) needles() [][]string {
	lists := slices.DeleteFunc(append(d.lists, d.whole), func(list []string) bool { return shortest(list) == 0 })
	slices.SortStableFunc(lists, func(a, b []string) int { return cmp.Or(shortest(b)-shortest(a), len(a)-len(b)) })
	lists = slices.CompactFunc(lists, slices.Equal)
	return lists[:min(len(lists), mostLists)]
}

func demandOf(re *syntax.Regexp) demand {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return demand{whole: []string{""}}
	case syntax.OpLiteral:
		// The replacement character also matches bytes that are no character.
		if !slices.Contains(re.Rune, utf8.RuneError) {
			return demand{whole: []string{loosest.of(string(re.Rune))}}
		}
	case syntax.OpCharClass:
		return demand{whole: charactersOf(re.Rune)}
	case syntax.OpCapture:
		return demandOf(re.Sub[0])
	case syntax.OpQuest:
		if whole := demandOf(re.Sub[0]).whole; whole != nil {
			return demand{whole: append(whole, "")}
		}
	case syntax.OpPlus, syntax.OpRepeat:
		if re.Op == syntax.OpPlus || re.Min > 0 {
			return demand{lists: demandOf(re.Sub[0]).needles()}
		}
	case syntax.OpConcat:
		return demandOfAll(re.Sub)
	case syntax.OpAlternate:
		return demandOfAny(re.Sub)
	}
	return demand{}
}

// charactersOf lists the characters of a small class, and returns nil for any other.
func charactersOf(ranges []rune) (characters []string) {
	const most = 8
	for pair := range slices.Chunk(ranges, 2) {
		for r := pair[0]; r <= pair[1]; r++ {
			if characters = append(characters, loosest.of(string(r))); len(characters) > most || r == utf8.RuneError {
				return nil
			}
		}
	}
	slices.Sort(characters)
	return slices.Compact(characters)
}

func demandOfAll(parts []*syntax.Regexp) (d demand) {
	run := []string{""}
	for _, part := range parts {
		own := demandOf(part)
		if own.whole == nil || len(run) > 1 && len(run)*len(own.whole) > mostWhole || len(own.whole) > 1 && len(run[0]) > strongEnough {
			if d.lists, run = append(append(d.lists, run), own.lists...), own.whole; run == nil {
				run = []string{""}
			}
			continue
		}
		var longer []string
		for _, start := range run {
			for _, end := range own.whole {
				longer = append(longer, start+end)
			}
		}
		run = longer
	}
	if d.lists == nil {
		return demand{whole: run}
	}
	return demand{lists: append(d.lists, run)}
}

// demandOfAny joins one list from each alternative into a list for the whole.
func demandOfAny(alternatives []*syntax.Regexp) (d demand) {
	var each [][][]string
	isWhole, most := true, 0
	for _, alternative := range alternatives {
		own := demandOf(alternative)
		d.whole, isWhole = append(d.whole, own.whole...), isWhole && own.whole != nil
		each = append(each, own.needles())
		most = max(most, len(each[len(each)-1]))
	}
	if isWhole {
		return d
	} else if slices.ContainsFunc(each, func(own [][]string) bool { return len(own) == 0 }) {
		return demand{}
	}
	d = demand{lists: make([][]string, min(most, 2))}
	for i := range d.lists {
		for _, own := range each {
			d.lists[i] = append(d.lists[i], own[i%len(own)]...)
		}
	}
	return d
}

func shortest(texts []string) int {
	if len(texts) == 0 {
		return 0
	}
	return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}
