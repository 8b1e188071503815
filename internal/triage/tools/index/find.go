package index

import (
	"bytes"
	"math"
	"slices"
	"sort"

	"exhibit/internal/base/letters"
	"exhibit/internal/detect/behaviour"
)

// A Condition is met by a record with a value that passes, or with Not by one that has none.
type Condition struct {
	// Field is a name in any letter case, or empty for any field.
	Field string
	// Passes is given values as [letters.Fold] leaves them.
	Passes func(folded []byte) bool
	// Needle, if set, is in every value that passes, which spares testing the others.
	Needle []byte
	Not    bool
}

// MostConditions bounds those of a query.
const MostConditions = 16

// A Query is met by the records that meet all of it.
type Query struct {
	Conditions []Condition
	// From and To are both included.
	From, To int64
	// Lives are a process or a session that the record must belong to.
	Lives []*behaviour.Life
}

// Everything returns the query that every record meets.
func Everything() Query { return Query{From: math.MinInt64, To: NoTime} }

// termsOf calls use for each term of the loaded block that is a value of the field.
func (r *Reader) termsOf(field string, needle []byte, use func(term uint32)) {
	count, names := r.termCount(), r.namesOf(field)
	if field != "" && names == nil {
		return
	}
	for term := uint32(derivedTerms); term < count; term++ {
		if field == "" && len(needle) > 0 {
			if term = r.nextWith(needle, term); term == count {
				return
			}
		}
		if f := r.fieldOf(term); field == "" && f >= hostTerm && f != isName || slices.Contains(names, f) {
			use(term)
		}
	}
}

// namesOf returns the terms that spell a field's name.
func (r *Reader) namesOf(field string) (names []uint32) {
	if field == "" {
		return nil
	}
	folded := letters.Fold(field)
	if derived := slices.Index(derivedNames[:], folded); derived >= 0 {
		return []uint32{uint32(derived)}
	}
	for term := range r.termCount() {
		if r.fieldOf(term) == isName && string(r.textIn(foldedPart, term)) == folded {
			names = append(names, term)
		}
	}
	return names
}

// nextWith returns the first term, at or after from, in which the needle starts. If there is none, it returns the
// number of terms.
func (r *Reader) nextWith(needle []byte, from uint32) uint32 {
	start := r.end(foldedPart, from-1)
	at := bytes.Index(r.bytes[foldedPart][start:], needle)
	if at < 0 {
		return r.termCount()
	}
	if start += uint32(at); start < r.end(foldedPart, from) {
		return from
	}
	return from + uint32(sort.Search(int(r.termCount()-from), func(i int) bool { return r.end(foldedPart, from+uint32(i)) > start }))
}

// mark returns, for each term of the block in hand, a bit for each condition that it passes, and all those bits together.
func (r *Reader) mark(conditions []Condition, marks []uint16) (_ []uint16, all uint16) {
	marks = append(marks[:0], make([]uint16, r.termCount())...)
	for i, c := range conditions {
		r.termsOf(c.Field, c.Needle, func(term uint32) {
			if c.Passes(r.textIn(foldedPart, term)) {
				marks[term] |= 1 << i
				all |= 1 << i
			}
		})
	}
	return marks, all
}

func marksOf(terms []uint32, marks []uint16) (passed uint16) {
	for _, term := range terms {
		passed |= marks[term]
	}
	return passed
}

// members says which rows of a block belong to every one of the lives. It returns nil if no row does.
func (r *Reader) members(b *block, lives []*behaviour.Life) (rows []bool) {
	for _, part := range []int{openingsPart, actsPart} {
		r.eachTrace(b, part, func(t *behaviour.Trace) {
			if !slices.ContainsFunc(lives, func(l *behaviour.Life) bool { return !l.Has(t) }) {
				if rows == nil {
					rows = make([]bool, b.rows)
				}
				rows[t.Number()-b.first] = true
			}
		})
	}
	return rows
}

// each calls use for each record that meets a query, by rising number, while the record's block is loaded.
func (r *Reader) each(q Query, use func(Hit, []uint32)) {
	var wanted uint16
	for i, c := range q.Conditions {
		if !c.Not {
			wanted |= 1 << i
		}
	}
	for _, l := range q.Lives {
		from, to := l.Span()
		q.From, q.To = max(q.From, from), min(q.To, to)
	}
	var marks []uint16
	for i := range r.blocks {
		b, members, present := &r.blocks[i], []bool(nil), uint16(0)
		if b.latest < q.From || b.earliest > q.To {
			continue
		}
		if len(q.Lives) > 0 {
			if members = r.members(b, q.Lives); members == nil {
				continue
			}
		}
		if len(q.Conditions) > 0 && r.load(b, termsPart, foldedPart) {
			marks, present = r.mark(q.Conditions, marks)
		}
		if present&wanted != wanted || !r.load(b, rowsPart, cellsPart) {
			continue
		}
		for row := range b.rows {
			hit, terms := r.row(row)
			if len(terms) > 0 && q.From <= hit.Time && hit.Time <= q.To && (members == nil || members[row]) && (present == 0 || marksOf(terms, marks) == wanted) {
				use(hit, terms)
			}
		}
	}
}

// Find calls use for each record that meets a query, by rising number.
func (r *Reader) Find(q Query, use func(Hit)) { r.each(q, func(h Hit, _ []uint32) { use(h) }) }

// Alone returns how many records meet each condition by itself.
func (r *Reader) Alone(conditions []Condition) []int {
	// Records are counted by which conditions they pass, and there are few such sets.
	sets, counts := make([]int, 1<<len(conditions)), make([]int, len(conditions))
	var marks []uint16
	for i := range r.blocks {
		if !r.load(&r.blocks[i], termsPart, foldedPart, rowsPart, cellsPart) {
			break
		}
		marks, _ = r.mark(conditions, marks)
		for row := range r.at.rows {
			if _, terms := r.row(row); len(terms) > 0 {
				sets[marksOf(terms, marks)]++
			}
		}
	}
	for set, records := range sets {
		for i, c := range conditions {
			if (set&(1<<i) != 0) != c.Not {
				counts[i] += records
			}
		}
	}
	return counts
}
