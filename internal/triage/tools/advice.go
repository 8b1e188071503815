package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"exhibit/internal/triage/tools/index"
)

// A problem is the answer to a call that is wrong, or that names nothing in the case.
type problem struct {
	Error string `json:"error"`
	// Fields are some that exist, where the call named one that does not.
	Fields []string `json:"fields,omitempty"`
}

// advice goes with an answer that could mislead. Its sentences hold nothing of the evidence.
type advice struct {
	Notes []string `json:"notes,omitempty"`
	// Conditions says how many records meet each condition alone, when no record meets them all.
	Conditions []conditionAdvice `json:"conditions,omitempty"`
}

type conditionAdvice struct {
	Field string `json:"field,omitempty"`
	Value string `json:"value,omitempty"`
	Alone int    `json:"matchesAlone"`
	// Fields suggests other names if no record has the field. Otherwise Values has the field's commonest values.
	Fields []string `json:"noSuchFieldTry,omitempty"`
	Values []string `json:"commonestValues,omitempty"`
}

func (a *advice) note(format string, values ...any) {
	a.Notes = append(a.Notes, fmt.Sprintf(format, values...))
}

// advise says what a selection could not see and, if it found nothing, why.
func (b *call) advise(s *selection, matches int) (a advice) {
	x := b.index()
	if s.isTimed && x.Undated > 0 {
		a.note("%d records have no full date. Those of a log that names no year count as of the year 1000, and from and to leave out the others.", x.Undated)
	}
	if unsearched := b.unsearched(); unsearched > 0 && matches == 0 {
		a.note("%d records of the evidence were not searched, since this copy of the case lacks them. Finding nothing does not show that nothing is there.", unsearched)
	}
	if matches > 0 {
		// A condition that a value be absent holds everywhere if its field is misspelt.
		for i, c := range s.asked {
			if s.Conditions[i].Not && c.Field != "" && !b.knows(c.Field) {
				a.Conditions = []conditionAdvice{{Field: Clip(c.Field, longestName), Alone: b.len(), Fields: b.fieldsLike(c.Field)}}
			}
		}
		return a
	}
	if len(s.Conditions) > 0 {
		isExplained := false
		for i, alone := range x.Alone(s.Conditions) {
			c := conditionAdvice{Field: Clip(s.asked[i].Field, longestName), Value: Clip(s.asked[i].Value, longestName), Alone: alone}
			// Only the first is explained, since each explanation takes a pass over the index.
			if alone == 0 && c.Field != "" && !isExplained {
				c.Values, c.Fields = b.valuesOf(s.asked[i].Field)
				isExplained = true
			}
			if alone == 0 && c.Field == "" && s.asked[i].Op != "contains" {
				a.note("This looks for a whole value. For a part of one, use search with text.")
			}
			a.Conditions = append(a.Conditions, c)
		}
		if isExplained || slices.ContainsFunc(a.Conditions, func(c conditionAdvice) bool { return c.Alone == 0 }) {
			return a
		}
	}
	if s.isTimed {
		a.note("Nothing matches between those times. To see when there are records, count by @day without from and to.")
	} else {
		a.note("No record meets all of this together.")
	}
	return a
}

// unsearched counts the records that were read for the case, and that the tools cannot see.
func (b *Box) unsearched() int {
	read, _, kept := b.view.Case.Counts()
	missing := max(read-kept-b.rest.Len(), 0)
	for i := range b.view.Case.Records {
		if b.view.Case.Records[i].Withheld {
			missing++
		}
	}
	return missing
}

const mostSuggested = 10

// valuesOf returns the commonest values of a field or, if no record has it, fields that may be meant.
func (b *call) valuesOf(field string) (values, fields []string) {
	if !b.knows(field) {
		return nil, b.fieldsLike(field)
	}
	groups := b.index().Count(index.Everything(), field, "").Groups
	slices.SortStableFunc(groups, func(g, h *index.Group) int { return h.Count - g.Count })
	for _, g := range groups[:min(len(groups), mostSuggested)] {
		values = append(values, Clip(g.Values[0], longestName))
	}
	return values, nil
}

// suggest returns the names that are most like a wrong one. Equally close names keep their order.
func suggest(wrong string, names []string) (best []string) {
	wrong = fold(wrong)
	likeness := map[string]int{}
	for _, name := range names {
		folded := fold(name)
		for i := 0; i+3 <= len(wrong); i++ {
			if strings.Contains(folded, wrong[i:i+3]) {
				likeness[name]++
			}
		}
	}
	names = slices.Clone(names)
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(likeness[b], likeness[a]) })
	for _, name := range names[:min(len(names), mostSuggested)] {
		best = append(best, Clip(name, longestName))
	}
	return best
}

// adviseOn is advise, and also points out a field to show that no record has.
func (b *call) adviseOn(s *selection, matches int, l Layout) advice {
	a := b.advise(s, matches)
	if at := slices.IndexFunc(l.Show, func(field string) bool { return !b.hasField(field) }); at >= 0 {
		a.note("show takes the records' own fields, and no record has one of these.")
		a.Conditions = append(a.Conditions, conditionAdvice{Field: Clip(l.Show[at], longestName), Fields: suggest(l.Show[at], b.index().Fields)})
	}
	return a
}

func (b *call) knows(field string) bool { return index.IsDerived(field) || b.hasField(field) }

func (b *call) fieldsLike(wrong string) []string {
	return suggest(wrong, slices.Concat(b.index().Fields, index.Derived()))
}

func (b *call) hasField(field string) bool {
	return slices.ContainsFunc(b.index().Fields, func(name string) bool { return fold(name) == fold(field) })
}
