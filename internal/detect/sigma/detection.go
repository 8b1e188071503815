package sigma

import (
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// A detection is a rule's named searches, while they are being read.
type detection struct {
	names    []string
	searches map[string]*node
	// left is a budget that bounds what YAML aliases, modifiers and repeated names can unfold into.
	left int
	// blanks are the values that the evidence readers of this log source leave out. A rule that asks for one matches an
	// absent field.
	blanks []string
}

const (
	growthAllowed = 16
	itemCost      = 8
)

var errTooLarge = errors.New("it unfolds into too much")

func (d *detection) spend(cost int) error {
	if d.left -= cost; d.left < 0 {
		return errTooLarge
	}
	return nil
}

func parseDetection(n *yaml.Node, textSize int, source logSource) (*node, error) {
	if n.Kind != yaml.MappingNode {
		return nil, errors.New("it has no detection")
	}
	d := &detection{searches: map[string]*node{}, left: 1<<14 + growthAllowed*textSize, blanks: source.blanks()}
	var conditions []*yaml.Node
	for pairs := n.Content; len(pairs) >= 2; pairs = pairs[2:] {
		switch name := pairs[0].Value; {
		case name == "condition" && conditions == nil:
			conditions = items(pairs[1])
		case name == "timeframe":
			return nil, errors.New("timeframes are not supported")
		case name == "condition" || d.searches[name] != nil:
			return nil, fmt.Errorf("%q is defined twice", name)
		default:
			search, err := d.search(pairs[1])
			if err != nil {
				return nil, fmt.Errorf("search %q: %w", name, err)
			}
			d.names, d.searches[name] = append(d.names, name), search
		}
	}
	if len(conditions) == 0 {
		return nil, errors.New("it has no condition")
	}
	var alternatives []*node
	for _, c := range conditions {
		condition, err := d.condition(resolve(c).Value)
		if err != nil {
			return nil, fmt.Errorf("condition: %w", err)
		}
		alternatives = append(alternatives, condition)
	}
	return combine(opOr, alternatives), nil
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// items returns a list's items, or else the node alone.
func items(n *yaml.Node) []*yaml.Node {
	if n = resolve(n); n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return []*yaml.Node{n}
}

// search reads a map of fields, or a list of such maps and of keywords.
func (d *detection) search(n *yaml.Node) (*node, error) {
	var alternatives []*node
	var keywords []*yaml.Node
	for _, item := range items(n) {
		if item = resolve(item); item.Kind != yaml.MappingNode {
			keywords = append(keywords, item)
			continue
		}
		var all []*node
		for pairs := item.Content; len(pairs) >= 2; pairs = pairs[2:] {
			test, err := d.field(resolve(pairs[0]).Value, items(pairs[1]))
			if err != nil {
				return nil, fmt.Errorf("%q: %w", pairs[0].Value, err)
			}
			all = append(all, test)
		}
		if len(all) == 0 {
			return nil, errors.New("it is empty")
		}
		alternatives = append(alternatives, combine(opAnd, all))
	}
	if len(keywords) > 0 || len(alternatives) == 0 {
		test, err := d.field(anyField, keywords)
		if err != nil {
			return nil, err
		}
		alternatives = append(alternatives, test)
	}
	return combine(opOr, alternatives), nil
}

func (d *detection) field(key string, values []*yaml.Node) (*node, error) {
	name, m, err := parseModifiers(key)
	if err != nil {
		return nil, err
	}
	if len(values) == 0 {
		return nil, errors.New("it has no values")
	}
	var tests []*node
	var plain *test
	for _, v := range values {
		if v = resolve(v); v.Kind != yaml.ScalarNode {
			return nil, errors.New("a value is itself a list or a map")
		}
		t, err := m.test(v)
		if err != nil {
			return nil, err
		}
		if t.field = name; m.place == 0 && len(t.patterns) > 0 && slices.Contains(d.blanks, v.Value) {
			t.absent = true
		}
		if err := d.spend(len(key) + itemCost*(1+len(t.patterns)) + len(v.Value)*max(1, len(t.patterns)/3)); err != nil {
			return nil, err
		}
		// Alternatives share one test, so that the field is looked up once.
		if plain != nil && len(t.patterns) > 0 && !m.all {
			plain.patterns, plain.absent = append(plain.patterns, t.patterns...), plain.absent || t.absent
			continue
		}
		if len(t.patterns) > 0 {
			plain = t
		}
		tests = append(tests, &node{test: t, size: 1})
	}
	n := combine(opOr, tests)
	if m.all {
		n = combine(opAnd, tests)
	}
	if m.neq {
		present := &node{test: &test{field: name, ofPresence: true, accepts: func(*value, *event) bool { return true }}, size: 1}
		n = combine(opAnd, []*node{present, negate(n)})
	}
	return n, nil
}
