package sigma

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A correlation is a rule about several matches of other rules, which are its inputs.
type correlation struct {
	kind *correlationKind
	// inputs has the ids or names of those rules.
	inputs []string
	// generate is true if the inputs should also fire by themselves.
	generate bool
	groupBy  []string
	// aliases[alias][input] is the key of the field that the alias stands for in that input.
	aliases map[string]map[string]string
	// span is in microseconds.
	span int64

	// measured has the keys of the condition's fields, and label their names.
	measured   []string
	label      string
	percentile float64
	bounds     []bound
}

type bound struct {
	compare func(a, b float64) bool
	limit   float64
}

func (c *correlation) holds(measure float64) bool {
	return !slices.ContainsFunc(c.bounds, func(b bound) bool { return !b.compare(measure, b.limit) })
}

// A correlationKind is a type of correlation.
type correlationKind struct {
	gauge func(c *correlation, items []item) gauge
	// says is a format for the measure in words, with a %s for the fields. It is "" if the count of events says enough.
	says string
	// isNumeric is true if its field is a number, and isTemporal if it counts its inputs.
	isNumeric, isTemporal bool
}

var (
	eventCount = &correlationKind{gauge: distinct(func(it *item) uint64 { return it.unit })}
	ordered    = &correlationKind{gauge: newSequence, isTemporal: true}
	percentile = &correlationKind{gauge: newRanking, says: "that percentile of %s", isNumeric: true}
	// share is value_percentile as the specification's example has it: how much of a window one value makes up.
	share = &correlationKind{gauge: newShares, says: "the percentage of events with that %s"}

	correlationKinds = map[string]*correlationKind{
		"event_count":      eventCount,
		"value_count":      {gauge: distinct(func(it *item) uint64 { return it.value }), says: "the number of different values of %s"},
		"temporal":         {gauge: distinct(func(it *item) uint64 { return uint64(it.input) }), isTemporal: true},
		"temporal_ordered": ordered,
		"value_sum":        {gauge: newTotal(false), says: "the sum of %s", isNumeric: true},
		"value_avg":        {gauge: newTotal(true), says: "the average of %s", isNumeric: true},
		"value_median":     {gauge: newRanking, says: "the median of %s", isNumeric: true},
		"value_percentile": percentile,
	}
)

const mostInputs, mostGroupFields = 32, 16

func parseCorrelation(n *yaml.Node, generate bool) (*correlation, error) {
	var d struct {
		Type, Timespan string
		Rules          list
		GroupBy        list `yaml:"group-by"`
		Aliases        map[string]map[string]string
		Generate       bool
		Condition      yaml.Node
	}
	if err := n.Decode(&d); err != nil {
		return nil, errors.New(oneLine(err))
	}
	c := &correlation{
		kind: correlationKinds[d.Type], inputs: d.Rules, generate: generate || d.Generate, groupBy: keysOf(d.GroupBy),
		aliases: map[string]map[string]string{}, span: parseTimespan(d.Timespan), percentile: 50,
	}
	switch {
	case c.kind == nil:
		return nil, fmt.Errorf("its type %q is not one of %s", d.Type, strings.Join(slices.Sorted(maps.Keys(correlationKinds)), ", "))
	case len(c.inputs) == 0 || len(c.inputs) > mostInputs:
		return nil, fmt.Errorf("it must name from 1 to %d rules", mostInputs)
	case len(c.groupBy) > mostGroupFields:
		return nil, fmt.Errorf("it groups by more than %d fields", mostGroupFields)
	case c.span == 0:
		return nil, fmt.Errorf("its timespan %q is not a number and a unit, such as 90m, of up to 100 years", d.Timespan)
	}
	for _, name := range slices.Sorted(maps.Keys(d.Aliases)) {
		c.aliases[fieldKey(name)] = map[string]string{}
		for input, field := range d.Aliases[name] {
			if field == "" {
				return nil, fmt.Errorf("the alias %q lacks a field", name)
			}
			c.aliases[fieldKey(name)][input] = fieldKey(field)
		}
	}
	if d.Condition.IsZero() && c.kind.isTemporal {
		c.bounds = []bound{{comparisons["gte"], float64(len(c.inputs))}}
		return c, nil
	}
	return c, c.parseCondition(&d.Condition)
}

// timeUnits are in seconds. A month and a year are the calendar's averages.
var timeUnits = map[string]int64{"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800, "M": 2629746, "y": 31556952}

// parseTimespan returns microseconds, or 0.
func parseTimespan(text string) int64 {
	digits := strings.TrimRight(text, "smhdwMy")
	n, err := strconv.ParseUint(digits, 10, 32)
	if seconds := int64(n) * timeUnits[text[len(digits):]]; err == nil && seconds <= 100*timeUnits["y"] {
		return seconds * 1e6
	}
	return 0
}

var equalities = map[string]func(a, b float64) bool{
	"eq":  func(a, b float64) bool { return a == b },
	"neq": func(a, b float64) bool { return a != b },
}

func (c *correlation) parseCondition(n *yaml.Node) error {
	var terms map[string]list
	if n.Decode(&terms) != nil {
		return errors.New("its condition is not a map, such as {gte: 10}")
	}
	for _, name := range slices.Sorted(maps.Keys(terms)) {
		text := strings.Join(terms[name], " and ")
		limit, isNumber := number(text)
		switch {
		case name == "field":
			c.measured, c.label = keysOf(terms[name]), text
		case name == "percentile" && c.kind == percentile && isNumber && 0 <= limit && limit <= 100:
			c.percentile = limit
		case comparisons[name] != nil && isNumber:
			c.bounds = append(c.bounds, bound{comparisons[name], limit})
		case equalities[name] != nil && isNumber:
			c.bounds = append(c.bounds, bound{equalities[name], limit})
		default:
			return fmt.Errorf("its condition cannot have %q with %q", name, text)
		}
	}
	if c.kind == percentile && terms["percentile"] == nil {
		c.kind = share
	}
	switch {
	case len(c.bounds) == 0:
		return errors.New("its condition needs gt, gte, lt, lte, eq or neq")
	case c.kind.says == "":
		c.measured = nil
	case len(c.measured) == 0 || len(c.measured) > mostGroupFields || c.kind.isNumeric && len(c.measured) > 1:
		return errors.New("its condition needs one field")
	}
	return nil
}
