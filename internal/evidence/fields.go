package evidence

import (
	"strings"
	"unicode"

	"exhibit/bundle"
)

// NewRecord starts a record with no fields.
func NewRecord(kind, position string) Record {
	return Record{Record: bundle.Record{Kind: kind, Position: bundle.Text(position)}}
}

// Put adds a field, unless its value is empty.
func (r *Record) Put(name, value string) {
	if value != "" {
		r.Fields = append(r.Fields, bundle.Field{Name: bundle.Text(name), Value: bundle.Text(value)})
	}
}

// Value returns the first value of the named field, or "".
func (r *Record) Value(name string) string { return string(r.Get(bundle.Text(name))) }

// First returns the value of the first of names that fields has a value for.
func First(fields []bundle.Field, names ...string) string {
	for _, name := range names {
		for _, f := range fields {
			if string(f.Name) == name && f.Value != "" {
				return string(f.Value)
			}
		}
	}
	return ""
}

// Fold keeps a name's letters and digits, in lower case, so that "Exit Time" matches "exit_time".
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// SplitZone takes apart a column's name such as "TimeGenerated [UTC]". The zone is "" if the name has none.
func SplitZone(column string) (name, zone string) {
	if inner, closed := strings.CutSuffix(column, "]"); closed {
		if name, zone, found := strings.Cut(inner, " ["); found {
			return name, zone
		}
	}
	return column, ""
}

// Aliases turns lists of other names, separated by spaces, into a map from each to the name that records use.
func Aliases(others map[string]string) map[string]string {
	names := map[string]string{}
	for name, list := range others {
		for other := range strings.FieldsSeq(list) {
			names[other] = name
		}
	}
	return names
}
