package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence/intake"
)

// A Kind is all that the model reads of an alert.
type Kind struct {
	Detector bundle.Text `json:"detector"`
	Title    bundle.Text `json:"title"`
	Category bundle.Text `json:"category"`
}

func compareKinds(a, b *Kind) int {
	return cmp.Or(cmp.Compare(a.Detector, b.Detector), cmp.Compare(a.Title, b.Title), cmp.Compare(a.Category, b.Category))
}

// A kindPool lets incidents share each kind, in a copy that keeps no record in memory.
type kindPool map[Kind]*Kind

func (pool kindPool) share(k *Kind) *Kind {
	shared := pool[*k]
	if shared == nil {
		clone := func(t bundle.Text) bundle.Text { return bundle.Text(strings.Clone(string(t))) }
		shared = &Kind{clone(k.Detector), clone(k.Title), clone(k.Category)}
		pool[*shared] = shared
	}
	return shared
}

// An outline is what is kept of an incident, its grade aside.
type outline struct {
	id bundle.Text
	// time is the first record's, in Unix seconds.
	time int64
	// kinds is sorted, and has each once: a noisy alert says no more for being repeated.
	kinds []*Kind
}

// outlineOf also returns the number of the first record of each kind.
func outlineOf(tool string, id bundle.Text, records []bundle.Part[bundle.Record]) (outline, map[Kind]int) {
	first := map[Kind]int{}
	for n, k := range Alerts(records) {
		first[k] = cmp.Or(first[k], n)
	}
	if len(first) == 0 {
		first[Kind{}] = 1
	}
	kinds := make([]*Kind, 0, len(first))
	for k := range first {
		kinds = append(kinds, &k)
	}
	slices.SortFunc(kinds, compareKinds)
	return outline{idOf(tool, id, records), records[0].Value.Time.Unix(), kinds}, first
}

// An Example is a graded incident.
type Example struct {
	outline
	// grade is an index into intake.Grades.
	grade uint8
}

// NewExample takes a case's kind, its incident's id, at least one record, and one of [intake.Grades].
func NewExample(tool string, id bundle.Text, records []bundle.Part[bundle.Record], grade bundle.Label) Example {
	o, _ := outlineOf(tool, id, records)
	return Example{o, uint8(slices.Index(intake.Grades[:], grade))}
}

// ID returns the incident's name in a history.
func (e Example) ID() bundle.Text { return e.id }

// Time returns that of the incident's first record, which may be zero.
func (e Example) Time() time.Time { return time.Unix(e.time, 0).UTC() }

// Grade returns the analyst's answer.
func (e Example) Grade() bundle.Label { return intake.Grades[e.grade] }

func compareExamples(a, b Example) int { return cmp.Compare(a.id, b.id) }

// Examples returns a set's graded incidents, in the order of their ids. The set
// must be read with its grades.
func Examples(ctx context.Context, set *intake.Set) ([]Example, error) {
	grading := set.Grading()
	if grading.Graded == 0 {
		return nil, fmt.Errorf("no incident has a usable grade (%s)", grading)
	}
	examples, pool := make([]Example, 0, grading.Graded), kindPool{}
	for in, err := range set.Incidents() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		grade := set.Grade(in)
		if grade == "" {
			continue
		}
		e := NewExample(in.Kind, in.ID, in.Records(), grade)
		for i, k := range e.kinds {
			e.kinds[i] = pool.share(k)
		}
		examples = append(examples, e)
	}
	return Join(examples), nil
}

// Join returns the examples in the order of their ids. Of those with the same id, the first stands.
func Join(lists ...[]Example) []Example {
	all := slices.Concat(lists...)
	slices.SortStableFunc(all, compareExamples)
	return slices.CompactFunc(all, func(a, b Example) bool { return a.id == b.id })
}
