package sigma

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A filter silences some matches of other rules. Its Rule's condition holds for the events that it silences.
type filter struct {
	// targets are their ids or names. With none, it is for every rule of its log source.
	targets []string
}

func (r *Rule) parseFilter(n *yaml.Node) (err error) {
	if n.Kind != yaml.MappingNode {
		return errors.New("it is not a map")
	}
	searches := yaml.Node{Kind: yaml.MappingNode}
	for pairs := n.Content; len(pairs) >= 2; pairs = pairs[2:] {
		var targets list
		switch {
		case pairs[0].Value != "rules":
			searches.Content = append(searches.Content, pairs[:2]...)
		case pairs[1].Decode(&targets) != nil || len(targets) == 0:
		case len(targets) == 1 && strings.EqualFold(targets[0], "any"):
			r.filter = &filter{}
		default:
			r.filter = &filter{targets}
		}
	}
	if r.filter == nil {
		return errors.New(`its rules must be ids or names, or "any"`)
	}
	if r.condition, err = parseDetection(&searches, len(r.Text), r.logSource); err != nil {
		return err
	}
	// The specification's example names the events to silence, as "selection". pySigma joins the condition to the rule's, so
	// its users write "not selection". Both mean the same, and neither can be taken to silence all but its selection.
	if r.condition.decide(func(*test) truth { return no }) == yes {
		r.condition = negate(r.condition)
	}
	return nil
}

// covers reports whether a log source says nothing that another does not.
func (s logSource) covers(other logSource) bool {
	agrees := func(own, theirs string) bool { return own == "" || own == theirs }
	return agrees(s.Product, other.Product) && agrees(s.Category, other.Category) && agrees(s.Service, other.Service)
}

// silencer returns the first filter that holds for the event, or nil. One that hangs on an unknown field does not.
func silencer(filters []*Rule, e *event) *Rule {
	if at := slices.IndexFunc(filters, func(f *Rule) bool { return f.condition.eval(e) == yes }); at >= 0 {
		return filters[at]
	}
	return nil
}
