package eval

import (
	"slices"

	"exhibit/bundle"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage"
	"exhibit/internal/triage/history"
)

// Grades and labels are known by their places in bundle.Labels, which starts with intake.Grades.
const (
	grades = len(intake.Grades)
	labels = grades + 1
	attack = 0
)

// An outcome is what became of one graded incident.
type outcome struct {
	id bundle.Text
	// label is the agents', and predicted the history model's.
	grade, label, predicted uint8
	// seen is true if the history had the organisation, and leftOut if it had the incident.
	seen, leftOut               bool
	closed, escalated, fellBack bool
	tokens, toolCalls           int
}

func outcomeOf(c *bundle.Case, id bundle.Text, grade bundle.Label) outcome {
	place := func(label bundle.Label) uint8 { return uint8(slices.Index(bundle.Labels, label)) }
	o := outcome{
		id: id, grade: place(grade), label: place(c.Triage.Label), predicted: place(bundle.Inconclusive),
		closed:    triage.IsClosed(c),
		escalated: c.Gate.Route == bundle.Review,
	}
	if h := c.Intake.History; h != nil {
		o.predicted, o.seen, o.leftOut = place(h.Label), h.Basis.Value.Organisation.Total() > 0, h.Basis.Value.LeftOut
	}
	tokens, _ := c.Tokens() // nothing is withheld
	o.tokens, o.fellBack = tokens.Total(), len(c.Fallbacks()) > 0
	for _, a := range c.Agents() {
		for _, call := range a.Calls {
			if call.Tool != "" {
				o.toolCalls++
			}
		}
	}
	return o
}

func (o *outcome) organisation() bundle.Text { return history.Organisation(o.id) }

// A confusion counts incidents by grade and then by label.
type confusion [grades][labels]int

// A tally adds up outcomes. Every figure with an interval is a function of one.
type tally struct {
	agents, history                  confusion
	closed, closedAttacks, escalated int
}

func (t *tally) count(o *outcome) {
	t.agents[o.grade][o.label]++
	t.history[o.grade][o.predicted]++
	if o.escalated {
		t.escalated++
	}
	if o.closed {
		if t.closed++; o.grade == attack {
			t.closedAttacks++
		}
	}
}

func (t *tally) add(other *tally) {
	for grade := range grades {
		for label := range labels {
			t.agents[grade][label] += other.agents[grade][label]
			t.history[grade][label] += other.history[grade][label]
		}
	}
	t.closed, t.closedAttacks, t.escalated = t.closed+other.closed, t.closedAttacks+other.closedAttacks, t.escalated+other.escalated
}

func (c *confusion) graded(grade int) (n int) {
	for _, count := range c[grade] {
		n += count
	}
	return n
}

func (c *confusion) total() (n int) {
	for grade := range grades {
		n += c.graded(grade)
	}
	return n
}

func (c *confusion) right() (n int) {
	for grade := range grades {
		n += c[grade][grade]
	}
	return n
}

// macroF1 is the mean over the grades that occur, as a grade or as a label.
// Inconclusive is a miss for the incident's grade, and no class of its own.
func (c *confusion) macroF1() float64 {
	sum, classes := 0.0, 0
	for grade := range grades {
		gradedOrLabelled := c.graded(grade)
		for other := range grades {
			gradedOrLabelled += c[other][grade]
		}
		if gradedOrLabelled > 0 {
			sum, classes = sum+float64(2*c[grade][grade])/float64(gradedOrLabelled), classes+1
		}
	}
	return sum / float64(classes)
}
