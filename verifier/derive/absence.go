package derive

import (
	"slices"
	"strings"

	"exhibit/bundle"
)

var operators = map[bundle.Operator]func(value, operand string) bool{
	bundle.Equals:   func(value, operand string) bool { return value == operand },
	bundle.Contains: strings.Contains,
	bundle.Prefix:   strings.HasPrefix,
	bundle.Suffix:   strings.HasSuffix,
}

// Search counts the records in a query's scope, and the matches among them.
// No record may be withheld.
func Search(records []bundle.Part[bundle.Record], q bundle.Query) (searched, matched int) {
	inScope, matches := compile(q.Scope), compile(q.Match)
	for i := range records {
		if r := &records[i].Value; (q.Kind == "" || q.Kind == r.Kind) && inScope(r) {
			searched++
			if matches(r) {
				matched++
			}
		}
	}
	return searched, matched
}

func compile(conditions []bundle.Condition) func(*bundle.Record) bool {
	tests := make([]func(bundle.Field) bool, len(conditions))
	for i, c := range conditions {
		compare := operators[c.Operator]
		operands := make([]string, len(c.Values))
		for j, v := range c.Values {
			operands[j] = string(lower(v))
		}
		tests[i] = func(f bundle.Field) bool {
			if f.Name != c.Field {
				return false
			}
			value := string(lower(f.Value))
			return slices.ContainsFunc(operands, func(operand string) bool { return compare(value, operand) })
		}
	}
	return func(r *bundle.Record) bool {
		for _, test := range tests {
			if !slices.ContainsFunc(r.Fields, test) {
				return false
			}
		}
		return true
	}
}
