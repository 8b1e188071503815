package derive

import (
	"bytes"
	"slices"

	"exhibit/bundle"
)

var operators = map[bundle.Operator]func(value, operand []byte) bool{
	bundle.Equals: bytes.Equal, bundle.Contains: bytes.Contains, bundle.Prefix: bytes.HasPrefix, bundle.Suffix: bytes.HasSuffix,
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

// compile returns a test of whether a record meets every condition. It is not safe for concurrent use.
func compile(conditions []bundle.Condition) func(*bundle.Record) bool {
	operands := make([][][]byte, len(conditions))
	for i, c := range conditions {
		for _, v := range c.Values {
			operands[i] = append(operands[i], appendLower(nil, v))
		}
	}
	var value []byte
	meets := func(r *bundle.Record, c *bundle.Condition, operands [][]byte) bool {
		for i := range r.Fields {
			if f := &r.Fields[i]; f.Name == c.Field {
				compare := operators[c.Operator]
				if value = appendLower(value[:0], f.Value); slices.ContainsFunc(operands, func(operand []byte) bool { return compare(value, operand) }) {
					return true
				}
			}
		}
		return false
	}
	return func(r *bundle.Record) bool {
		for i := range conditions {
			if !meets(r, &conditions[i], operands[i]) {
				return false
			}
		}
		return true
	}
}
