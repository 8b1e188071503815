package sigma

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"exhibit/bundle"
)

// A filter silences some matches of other rules. Its Rule's condition holds for the events that it silences.
type filter struct {
	// targets has the ids or names of those rules. With none, the filter is for every rule of its log source.
	targets []string
	feeds   []feed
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
			r.filter = &filter{targets: targets}
		}
	}
	if r.filter == nil {
		return errors.New(`its rules must be ids or names, or "any"`)
	}
	r.filter.feeds = r.logSource.feeds()
	if r.condition, err = parseDetection(&searches, len(r.Text), r.logSource); err != nil {
		return err
	}
	// The specification's example has a condition that holds for the events to silence: "selection". pySigma joins the
	// condition to the rule's, so its users write "not selection". Both are read as silencing the selection, and
	// neither can silence everything else.
	if r.condition.decide(func(*test) truth { return no }) == yes {
		r.condition = negate(r.condition)
	}
	return nil
}

// covers reports whether s is the same log source as other, or a more general one.
func (s logSource) covers(other logSource) bool {
	agrees := func(own, theirs string) bool { return own == "" || own == theirs }
	return agrees(s.Product, other.Product) && agrees(s.Category, other.Category) && agrees(s.Service, other.Service)
}

// meets reports whether two origins have events in common.
func (o origin) meets(other origin) bool {
	agrees := func(a, b string) bool { return a == "" || b == "" || a == b }
	return o.kind == other.kind && agrees(o.channel, other.channel) && agrees(o.id, other.id)
}

// appliesTo reports whether filter f applies to r, which it names or covers with "any". A rule of another log source
// counts too if both see the same events, provided that the rule is named or built in: a team cannot know which log
// sources the built-in rules have.
func (f *Rule) appliesTo(r *Rule) bool {
	return r.matchesEvents() && (f.logSource.covers(r.logSource) || (r.isBuiltin || f.filter.targets != nil) &&
		slices.ContainsFunc(r.logSource.feeds(), func(its feed) bool {
			return slices.ContainsFunc(f.filter.feeds, func(own feed) bool { return own.meets(its.origin) })
		}))
}

// silences reports whether a filter holds for an event that a rule matched in one feed. A filter that depends on an
// unknown field does not hold. The event's view may be changed afterwards.
func (f *Rule) silences(rule *Rule, matched *feed, e *event, l *layout, r *bundle.Record) bool {
	holdsIn := func(own *feed) bool {
		e.view(own)
		e.widen()
		return f.condition.eval(e) == yes
	}
	if f.logSource.covers(rule.logSource) {
		return holdsIn(matched)
	}
	return slices.ContainsFunc(f.filter.feeds, func(own feed) bool { return own.meets(l.origin) && own.admits(r) && holdsIn(&own) })
}
