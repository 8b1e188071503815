// Package examiner reads and writes the work that an examiner or an assistant adds to
// a case, and finds the records that it quotes. Package triage applies it.
// docs/format.md specifies the file.
package examiner

import (
	"fmt"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/attack"
	"exhibit/verifier/derive"
)

// Work is what one examiner or assistant says of a case. Every key is optional.
type Work struct {
	// Case and Revision say which revision the work's record and finding numbers refer to.
	Case     Text `yaml:"case,omitempty"`
	Revision int  `yaml:"revision,omitempty"`

	Title   Text         `yaml:"title,omitempty"`
	Summary Text         `yaml:"summary,omitempty"`
	Label   bundle.Label `yaml:"label,omitempty"`
	// Reasons are for the label.
	Reasons  Text      `yaml:"reasons,omitempty"`
	Findings []Finding `yaml:"findings,omitempty"`
	Refute   []Ruling  `yaml:"refute,omitempty"`
	Uphold   []Ruling  `yaml:"uphold,omitempty"`
	Actions  []Action  `yaml:"actions,omitempty"`

	// Only Exhibit writes these two. CarriedFrom is the revision on which the work was done, if it has since been
	// renumbered for another. Originals is true if an assistant's tools could reach the records that the case did not keep.
	CarriedFrom int  `yaml:"carriedFrom,omitempty"`
	Originals   bool `yaml:"originals,omitempty"`
}

// A Text is any bytes.
type Text string

// A Finding is a claim and the quotes that it rests on.
type Finding struct {
	Statement  Text         `yaml:"statement"`
	Severity   bundle.Level `yaml:"severity"`
	Techniques []string     `yaml:"techniques,omitempty,flow"`
	Quotes     []Quote      `yaml:"quotes"`
}

// A Quote names its record by number, or by file and position.
type Quote struct {
	Record   int  `yaml:"record,omitempty"`
	File     Text `yaml:"file,omitempty"`
	Position Text `yaml:"position,omitempty"`
	Field    Text `yaml:"field,omitempty"`
	Value    Text `yaml:"value,omitempty"`
	// Offset picks one of several places at which a long value has the excerpt.
	Offset *int `yaml:"offset,omitempty"`
}

// A Ruling refutes or upholds a finding.
type Ruling struct {
	Finding int  `yaml:"finding"`
	Reason  Text `yaml:"reason"`
}

// An Action names an entry of the policy's catalogue, and its target.
type Action struct {
	Name  string `yaml:"action"`
	Quote `yaml:",inline"`
}

// The limits of one piece of work. Those on texts are in bytes.
const (
	LongestFile      = 1 << 20
	LongestTitle     = 200
	LongestSummary   = 64 << 10
	LongestStatement = 4 << 10
	MostFindings     = 500
	MostQuotes       = 32
	MostTechniques   = 16
	MostActions      = 200
)

// Problems are the reasons for which work is refused. Each names its item, and has any value in quotes.
type Problems []string

func (p Problems) Error() string { return strings.Join(p, "; ") }

// Add takes the item's name, such as "findings 2", and what is wrong with it.
func (p *Problems) Add(item, format string, args ...any) {
	*p = append(*p, item+": "+fmt.Sprintf(format, args...))
}

// Err is nil if there are none.
func (p Problems) Err() error {
	if len(p) == 0 {
		return nil
	}
	return p
}

// Item names the entry of a list that has that index.
func Item(list string, i int) string { return fmt.Sprintf("%s, item %d", list, i+1) }

// IsEmpty reports whether the work says nothing.
func (w *Work) IsEmpty() bool {
	return w.Title+w.Summary == "" && w.Label == "" && len(w.Findings)+len(w.Refute)+len(w.Uphold)+len(w.Actions) == 0
}

// Check returns what is wrong with the work's own words, in a case with that many findings. It looks up no quote.
func (w *Work) Check(policy *derive.Policy, findings int) (p Problems) {
	p.fits("title", w.Title, LongestTitle)
	p.fits("summary", w.Summary, LongestSummary)
	p.fits("reasons", w.Reasons, LongestStatement)
	if strings.Contains(string(w.Title), "\n") {
		p.Add("title", "it must be one line")
	}
	if w.Label != "" {
		oneOf(&p, "label", w.Label, bundle.Labels)
	} else if w.Reasons != "" {
		p.Add("reasons", "they are for a label, and none is given")
	}
	p.atMost("findings", len(w.Findings), MostFindings)
	for i := range w.Findings {
		w.Findings[i].check(&p, Item("findings", i))
	}
	ruled := map[int]bool{}
	for _, list := range []struct {
		name    string
		rulings []Ruling
	}{{"refute", w.Refute}, {"uphold", w.Uphold}} {
		for i, r := range list.rulings {
			item := Item(list.name, i)
			if r.Finding < 1 || r.Finding > findings {
				p.Add(item, "there is no finding %d: the case has %s", r.Finding, bundle.Count(findings, "finding"))
			} else if ruled[r.Finding] {
				p.Add(item, "the work rules on finding %d already", r.Finding)
			}
			ruled[r.Finding] = true
			p.says(item+", reason", r.Reason)
		}
	}
	p.atMost("actions", len(w.Actions), MostActions)
	for i, a := range w.Actions {
		oneOf(&p, Item("actions", i)+", action", a.Name, ActionNames(policy))
	}
	return p
}

// ActionNames lists the policy's catalogue.
func ActionNames(policy *derive.Policy) (names []string) {
	for _, a := range policy.Actions {
		names = append(names, a.Name)
	}
	return names
}

func (f *Finding) check(p *Problems, item string) {
	p.says(item+", statement", f.Statement)
	oneOf(p, item+", severity", f.Severity, bundle.Levels)
	p.atMost(item+", techniques", len(f.Techniques), MostTechniques)
	for _, id := range f.Techniques {
		// A technique's id cannot be withheld, so only known ids are allowed: free digits could carry a value into a public copy.
		if _, isKnown := attack.Lookup(id); !isKnown || !bundle.IsTechnique(id) {
			p.Add(item+", techniques", "%.40q is not a technique of ATT&CK's Enterprise matrix, such as T1543.003", id)
		}
	}
	if p.atMost(item+", quotes", len(f.Quotes), MostQuotes); len(f.Quotes) == 0 {
		p.Add(item, "it needs at least one quote")
	}
}

func (p *Problems) says(item string, text Text) {
	if p.fits(item, text, LongestStatement); strings.TrimSpace(string(text)) == "" {
		p.Add(item, "it is missing")
	}
}

func (p *Problems) fits(item string, text Text, most int) {
	if len(text) > most {
		p.Add(item, "it has %d bytes, and the limit is %d", len(text), most)
	}
}

func (p *Problems) atMost(item string, count, most int) {
	if count > most {
		p.Add(item, "there are %d, and the limit is %d", count, most)
	}
}

func oneOf[T ~string](p *Problems, item string, value T, all []T) {
	if !slices.Contains(all, value) {
		p.Add(item, "%.40q is not one of %v", value, all)
	}
}

// Quotes returns those of the findings, and the actions' targets.
func (w *Work) Quotes() (quotes []Quote) {
	for _, f := range w.Findings {
		quotes = append(quotes, f.Quotes[:min(len(f.Quotes), MostQuotes)]...)
	}
	for _, a := range w.Actions {
		quotes = append(quotes, a.Quote)
	}
	return quotes
}
