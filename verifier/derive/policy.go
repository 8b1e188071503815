// Package derive holds the rules that a verifier applies again to a sealed
// case: quotes, absence, clusters, episodes, the structural checks and the gate. The
// pipeline calls the same functions, so each rule exists once.
//
// The rules are part of the format, and docs/format.md states them. They use
// integers only, and take their thresholds from a [Policy].
package derive

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"exhibit/bundle"
)

// A Policy is the data that drives the rules. It travels in each bundle.
type Policy struct {
	Name    string   `json:"name"`
	Actions []Action `json:"actions"`
	// HighConfidence and MostGaps are the thresholds of the structural checks.
	HighConfidence int              `json:"highConfidence"`
	MostGaps       int              `json:"mostGaps"`
	Quotes         QuoteRules       `json:"quotes"`
	Correlation    CorrelationRules `json:"correlation"`
	Views          []View           `json:"views"`

	canonical []byte
}

// An Action is an entry in the catalogue. Times are in seconds.
type Action struct {
	Name     string         `json:"name"`
	Labels   []bundle.Label `json:"labels"`
	Risk     bundle.Level   `json:"risk"`
	Floor    int            `json:"floor"`
	FreshFor int            `json:"freshFor,omitzero"`
	Deadline int            `json:"deadline,omitzero"`
	Takes    int            `json:"takes,omitzero"`
}

// QuoteRules say when a quote is specific enough. Lengths are in bytes.
type QuoteRules struct {
	LongText        int           `json:"longText"`
	ShortestExcerpt int           `json:"shortestExcerpt"`
	Placeholders    []bundle.Text `json:"placeholders"`
}

// CorrelationRules say which shared values join alerts.
type CorrelationRules struct {
	// A value that more alerts than Background share joins none of them.
	Background int `json:"background"`
	// The kinds of entity in Windowed join alerts only within Window seconds.
	Window   int      `json:"window"`
	Windowed []string `json:"windowed"`
}

// A View finds the alert and the entities in records of some kinds.
type View struct {
	Kinds []string `json:"kinds"`
	// With no Alert field, each record that a first finding quotes is an alert.
	Alert    bundle.Text  `json:"alert"`
	Type     bundle.Text  `json:"type"`
	Entities []EntityRule `json:"entities"`
}

// An EntityRule says that a field names an entity, in records whose type is in
// Only (if given) and not in Except. Values compare within a Kind and Space.
type EntityRule struct {
	Kind   string        `json:"kind"`
	Space  string        `json:"space"`
	Field  bundle.Text   `json:"field"`
	Only   []bundle.Text `json:"only,omitempty"`
	Except []bundle.Text `json:"except,omitempty"`
}

// Uncatalogued is sealed in place of an action's name that the catalogue lacks.
const Uncatalogued = "uncatalogued"

// These bound the work that a stranger's policy can ask for.
const (
	mostRules   = 256
	longestName = 64
)

// The released policies as a bundle holds them, which a page reads in a fraction of the time.
var (
	//go:embed policy-1.canonical.json
	policy1 []byte
	//go:embed policy-2.canonical.json
	policy2 []byte

	released = map[string]func() *Policy{"exhibit-1": parseOnce(policy1), "exhibit-2": parseOnce(policy2)}
)

func parseOnce(canonical []byte) func() *Policy {
	return sync.OnceValue(func() *Policy {
		p, err := ParsePolicy(canonical)
		if err != nil {
			panic("derive: a released policy: " + err.Error())
		}
		return p
	})
}

// Released returns the policy of this release. Callers must not change it.
func Released() *Policy { return ReleasedAs("exhibit-2") }

// ReleasedAs returns the policy that this or an earlier release gave that name, or nil.
func ReleasedAs(name string) *Policy {
	if policy := released[name]; policy != nil {
		return policy()
	}
	return nil
}

// AsReleased returns the released policy whose bytes these are, or nil.
func AsReleased(canonical []byte) *Policy {
	switch {
	case bytes.Equal(canonical, policy1):
		return ReleasedAs("exhibit-1")
	case bytes.Equal(canonical, policy2):
		return ReleasedAs("exhibit-2")
	}
	return nil
}

// PolicyOf returns the policy that a case was judged under. Callers must not change it.
func PolicyOf(c *bundle.Case) (*Policy, error) {
	if p := AsReleased(c.Policy); p != nil {
		return p, nil
	}
	return ParsePolicy(c.Policy)
}

// ParsePolicy reads a policy. Its layout is free, but no key may be left out.
func ParsePolicy(data []byte) (*Policy, error) {
	// What is applied is read from the bytes that are sealed.
	p, err := new(Policy), error(nil)
	if bundle.Unmarshal(data, p) != nil {
		if data, err = canonicalize(data); err != nil {
			return nil, err
		}
		if p = new(Policy); bundle.Unmarshal(data, p) != nil {
			return nil, errors.New("a key is missing or null, or an optional key is empty")
		}
	}
	p.canonical = bytes.Clone(data)
	if err := p.validate(); err != nil {
		return nil, err
	}
	return p, nil
}

// canonicalize names what is wrong with a policy's syntax, keys or types.
func canonicalize(data []byte) ([]byte, error) {
	var loose any
	if err := json.Unmarshal(data, &loose); err != nil {
		return nil, err
	}
	canonical, err := bundle.Marshal(loose)
	if err != nil {
		return nil, err
	}
	return canonical, json.Unmarshal(canonical, new(Policy), json.RejectUnknownMembers(true))
}

func (p *Policy) validate() error {
	rules := len(p.Views) + len(p.Actions) + len(p.Quotes.Placeholders) + len(p.Correlation.Windowed)
	for i := range p.Views {
		if rules += len(p.Views[i].Kinds); rules > mostRules {
			break
		}
		if slices.ContainsFunc(p.Views[i].Kinds, func(kind string) bool { return p.View(kind) != &p.Views[i] }) {
			return fmt.Errorf("view %d repeats a kind", i+1)
		}
		for _, e := range p.Views[i].Entities {
			if max(len(e.Kind), len(e.Space)) > longestName {
				return fmt.Errorf("view %d has a kind or space of more than %d bytes", i+1, longestName)
			}
			rules += 1 + len(e.Only) + len(e.Except)
		}
	}
	if rules > mostRules {
		return fmt.Errorf("it has more than %d entries", mostRules)
	}
	for i := range p.Actions {
		a := &p.Actions[i]
		badLabel := slices.ContainsFunc(a.Labels, func(l bundle.Label) bool { return !slices.Contains(bundle.Labels, l) })
		switch {
		case a.Name == Uncatalogued || p.Action(a.Name) != a:
			return fmt.Errorf("action %d has a name that is taken", i+1)
		case badLabel || !slices.Contains(bundle.Levels[1:], a.Risk):
			return fmt.Errorf("action %d has an unknown label or risk", i+1)
		case len(slices.Compact(slices.Sorted(slices.Values(a.Labels)))) < len(a.Labels):
			return fmt.Errorf("action %d repeats a label", i+1)
		case a.Floor < 0 || a.Floor > bundle.Certain:
			return fmt.Errorf("action %d has a floor outside 0 to %d", i+1, bundle.Certain)
		}
	}
	return nil
}

// Canonical returns the bytes that a bundle holds as policy.json.
func (p *Policy) Canonical() []byte { return p.canonical }

// Action returns the catalogue's entry, or nil.
func (p *Policy) Action(name string) *Action {
	for i := range p.Actions {
		if p.Actions[i].Name == name {
			return &p.Actions[i]
		}
	}
	return nil
}

// View returns the view of a kind of record, or nil.
func (p *Policy) View(kind string) *View {
	for i := range p.Views {
		if slices.Contains(p.Views[i].Kinds, kind) {
			return &p.Views[i]
		}
	}
	return nil
}
