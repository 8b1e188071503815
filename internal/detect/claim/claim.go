// Package claim has the findings and quotes that a rule, a check or an agent makes, before they are checked. A [View]
// looks them up in the case's records, and turns them into the types that a bundle seals.
package claim

import (
	"cmp"
	"slices"

	"exhibit/bundle"
)

// A Quote is a value that an agent says it found in a record.
type Quote struct {
	Record int         `json:"record" jsonschema:"the record's number, counted from 1"`
	Field  bundle.Text `json:"field"`
	Value  bundle.Text `json:"value"`
	Offset *int        `json:"offset,omitempty" jsonschema:"for an excerpt of long text, the byte at which it starts"`
}

// QuoteOf returns the quote that a citation was made from.
func QuoteOf(c bundle.Citation) Quote {
	q := c.Quote.Value
	return Quote{Record: c.Record, Field: q.Field, Value: q.Value, Offset: q.Offset}
}

// A Finding is a claim and its support.
type Finding struct {
	Rule       Rule          `json:"rule"`
	Severity   bundle.Level  `json:"severity"`
	Statement  bundle.Text   `json:"statement"`
	Techniques []Technique   `json:"techniques"`
	Quotes     []Quote       `json:"quotes"`
	Absence    *bundle.Query `json:"absence,omitempty" jsonschema:"a search that is claimed to find nothing"`
	// Family tells apart the findings of one rule that must not stand in for each other when there are too many to
	// keep.
	Family string `json:"-"`
	// Covers counts the matching records that the finding stands for.
	Covers int `json:"-"`
	// Count is how many events the finding stands for, if it is about a burst of them. Otherwise it is 0.
	Count int `json:"-"`
	// Last is the quoted record of the last of those events, or 0.
	Last int `json:"-"`
	// SearchedInAll is set for an absence that was looked for in more records than the case keeps.
	SearchedInAll int `json:"-"`
	// Author is set by code, never by a model. Empty means the rules.
	Author bundle.Author `json:"-"`
}

// Credit returns how the author of a claim is sealed.
func Credit(author bundle.Author) bundle.Credit {
	return bundle.Credit{Author: cmp.Or(author, bundle.ByRules)}
}

// SortGravestFirst sorts by severity, and keeps the order of findings that are equally grave.
func SortGravestFirst(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return b.Severity.Rank() - a.Severity.Rank()
	})
}

// A Rule names the kind of a finding.
type Rule string

// A Technique is an ATT&CK technique id.
type Technique string

// Rank orders findings by their weight. It is 0 for one that has none.
func Rank(f *bundle.Finding) int {
	if !f.HasWeight() {
		return 0
	}
	return 1 + f.Weight().Rank()
}

// The ranks of a medium and of a high weight.
const (
	MediumRank = 3
	GraveRank  = 4
)

// QuotedRecords returns the numbers of the records that a finding quotes, each once, in the order of its quotes.
func QuotedRecords(f *bundle.Finding) (records []int) {
	for _, q := range f.Quotes {
		if !slices.Contains(records, q.Record) {
			records = append(records, q.Record)
		}
	}
	return records
}
