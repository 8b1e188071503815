// Package history learns from graded incidents. Its model is counts that a court
// can follow: how an organisation graded a detector before, smoothed towards
// what others did. docs/history.md outlines the arithmetic.
//
// An incident that the model holds is left out when it is met again, so that its
// own grade shapes nothing that agents are told of it.
package history

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"exhibit/bundle"
	"exhibit/internal/evidence/guide"
	"exhibit/internal/evidence/intake"
)

// A Model is a graded history. It is safe for concurrent use.
type Model struct {
	// examples are in the order of their ids.
	examples  []Example
	synthetic bool
	digest    bundle.Digest
	// tools has the kinds of case that the examples are of.
	tools map[string]bool
	// namesakes gives the places of a vendor's examples, by their ids without the tenant.
	namesakes map[bundle.Text][]int
	// index is made when it is first needed, which in training is never.
	index func() *index
	// tables[0] is for new incidents, and tables[1+g] for the examples of group g.
	tables []calibration

	// mu is held while the counts are read, since leaving out changes them.
	mu     sync.Mutex
	counts *counts
}

func newModel(examples []Example, synthetic bool) *Model {
	l := newLayout(examples)
	m := &Model{examples: examples, synthetic: synthetic, counts: newCounts(l, examples), tools: map[string]bool{}, namesakes: map[bundle.Text][]int{}}
	m.index = sync.OnceValue(func() *index {
		outlines := make([]*outline, len(examples))
		for i := range examples {
			outlines[i] = &examples[i].outline
		}
		return newIndex(l, outlines)
	})
	for i, e := range examples {
		tool := toolOf(e.id)
		if m.tools[tool] = true; tool != guide.Kind {
			name := withoutTenant(e.id)
			m.namesakes[name] = append(m.namesakes[name], i)
		}
	}
	return m
}

// Train returns a model of examples with different ids, and the content of its
// file. Their order does not matter.
func Train(ctx context.Context, examples []Example, synthetic bool) (*Model, []byte, error) {
	m := TrainFold(examples, synthetic)
	for group := range groups {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		m.tables = append(m.tables, m.calibrate(group))
	}
	file, err := m.encode()
	m.digest = bundle.Sum(file)
	return m, file, err
}

// TrainFold is a quicker [Train] for cross-validation, where no example is met
// again. The model has no digest, and no table for an incident that it holds.
func TrainFold(examples []Example, synthetic bool) *Model {
	examples = slices.Clone(examples)
	slices.SortFunc(examples, compareExamples)
	m := newModel(examples, synthetic)
	m.tables = []calibration{m.calibrate(noGroup)}
	return m
}

// Digest is the SHA-256 of the model's file.
func (m *Model) Digest() bundle.Digest { return m.digest }

// Len returns the number of graded incidents.
func (m *Model) Len() int { return len(m.examples) }

// Synthetic reports whether those were made up.
func (m *Model) Synthetic() bool { return m.synthetic }

// Tools returns the kinds of case that the model has examples of. It says nothing of others:
// one product's detectors are not another's.
func (m *Model) Tools() []string { return slices.Sorted(maps.Keys(m.tools)) }

// held returns the examples that are, or may be, the incident with that id. Some exports name no tenant, and an
// incident must not be told its own grade just because it came in such an export.
func (m *Model) held(id bundle.Text) (own []int) {
	if at, found := slices.BinarySearchFunc(m.examples, Example{outline: outline{id: id}}, compareExamples); found && toolOf(id) == guide.Kind {
		return []int{at}
	}
	name := withoutTenant(id)
	for _, at := range m.namesakes[name] {
		if other := m.examples[at].id; other == id || other == name || id == name {
			own = append(own, at)
		}
	}
	return own
}

// Consult returns what history says of a case that has its records, or nil if
// it has no example of that kind of case.
func (m *Model) Consult(c *bundle.Case) *bundle.History {
	if !m.tools[c.Intake.Kind] || len(c.Records) == 0 {
		return nil
	}
	o, firstRecords := outlineOf(c.Intake.Kind, c.Intake.Incident.Value, c.Records)
	own, tables := m.held(o.id), m.tables[0]
	if own != nil {
		if tables = (calibration{}); len(own) == 1 && 1+groupOf(own[0]) < len(m.tables) {
			tables = m.tables[1+groupOf(own[0])]
		}
	}
	var views []view
	paths := m.counts.find(&o)
	m.mu.Lock()
	m.counts.without(own, func() { views = m.counts.appendViews(nil, paths) })
	m.mu.Unlock()

	h := explain(o.kinds, views, firstRecords)
	h.Synthetic = m.synthetic
	basis := &h.Basis.Value
	basis.Digest, basis.LeftOut, basis.Similar = m.digest, own != nil, m.index().similar(&o, paths)
	if h.Bins = slices.Clone(tables.Seen); basis.Organisation.Total() == 0 {
		h.Bins = slices.Clone(tables.Unseen)
	}
	return h
}

// explain predicts an incident's grade, and gives the counts behind it.
func explain(kinds []*Kind, views []view, firstRecords map[Kind]int) *bundle.History {
	shares := predict(kinds, views)
	grade := shares.best()

	basis := bundle.Basis{Organisation: views[0][ownAll].tally()}
	precedents := make([]bundle.Precedent, len(views))
	lead, mostSupport := 0, uint64(0)
	for i, v := range views {
		estimate, elsewhere := v.estimate(), v[anyDetector]
		for g := range elsewhere {
			elsewhere[g] -= v[ownDetector][g]
		}
		precedents[i] = bundle.Precedent{
			Record: firstRecords[*kinds[i]], Attack: score(estimate[attack]),
			Detector: v[ownDetector].tally(), Title: v[ownTitle].tally(), Elsewhere: elsewhere.tally(), Category: v[anyCategory].tally(),
		}
		if support := v.trusted(estimate)[grade]; support > mostSupport {
			lead, mostSupport = i, support
		}
		if v[ownDetector].sum() == 0 {
			basis.Unfamiliar = cmp.Or(basis.Unfamiliar, precedents[i].Record)
		}
	}
	precedents[0], precedents[lead] = precedents[lead], precedents[0]
	slices.SortFunc(precedents[1:], func(a, b bundle.Precedent) int { return cmp.Or(b.Attack-a.Attack, a.Record-b.Record) })
	basis.Precedents = precedents[:min(len(precedents), bundle.MaxPrecedents)]
	return &bundle.History{Label: intake.Grades[grade], Score: score(shares[grade]), Basis: bundle.Hold(basis)}
}
