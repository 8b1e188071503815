package eval

import (
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/estimate"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage"
)

// A Result holds counts and digests, and no value from the evidence.
type Result struct {
	// Format comes first, and marks the file.
	Format        int                  `json:"exhibitEvaluation"`
	Configuration triage.Configuration `json:"configuration"`
	Method        bundle.Method        `json:"method"`
	// From is when the incidents that were judged begin, if they were parted by time.
	From      time.Time      `json:"from,omitzero"`
	Synthetic bool           `json:"synthetic"`
	Grading   intake.Grading `json:"incidents"`
	// Sample counts the graded incidents that were judged, and LeftOut those
	// among them that a fixed history holds.
	Sample  int    `json:"sample"`
	LeftOut int    `json:"leftOut"`
	Seed    uint64 `json:"seed"`
	Repeats int    `json:"repeats"`

	// All is Seen and Unseen together, by whether the history had the incident's
	// organisation. HeldOut is the same incidents, with whole organisations as
	// folds. A group is nil if it has no incident.
	All     *Group `json:"all"`
	Seen    *Group `json:"seen"`
	Unseen  *Group `json:"unseen"`
	HeldOut *Group `json:"heldOutOrganisations"`
	// SpotChecks is for the caller to set, if the incidents are a site's.
	SpotChecks *SpotChecks `json:"spotChecks,omitzero"`

	// whyFolds says why the times did not allow a split by time.
	whyFolds string
}

// A Group has the figures of the first repeat, and their spread over all.
type Group struct {
	Incidents int    `json:"incidents"`
	Agents    Scores `json:"agents"`
	History   Scores `json:"historyModel"`
	// Closed is the incidents that were closed with no human, and Escalated those that went to review.
	Closed             estimate.Share `json:"closed"`
	AttacksAmongClosed estimate.Share `json:"attacksAmongClosed"`
	ClosedAmongAttacks estimate.Share `json:"closedAmongAttacks"`
	Escalated          estimate.Share `json:"escalated"`
	// FellBack counts the cases in which a stage failed.
	FellBack  int    `json:"fellBack"`
	Tokens    Range  `json:"tokensPerCase"`
	ToolCalls Range  `json:"toolCallsPerCase"`
	Spread    Spread `json:"spread"`
}

// Scores set labels against grades.
type Scores struct {
	MacroF1  estimate.Estimate               `json:"macroF1"`
	Accuracy estimate.Share                  `json:"accuracy"`
	Recall   map[bundle.Label]estimate.Share `json:"recall"`
	// Confusion is by grade and then by label, as shares of the grade.
	Confusion map[bundle.Label]map[bundle.Label]estimate.Share `json:"confusion"`
}

// Spread says how figures vary from repeat to repeat.
type Spread struct {
	AgentsMacroF1      Range `json:"agentsMacroF1"`
	HistoryMacroF1     Range `json:"historyModelMacroF1"`
	Closed             Range `json:"closed"`
	ClosedAmongAttacks Range `json:"closedAmongAttacks"`
	Escalated          Range `json:"escalated"`
}

// A Range sums up some values.
type Range struct {
	Least float64 `json:"least"`
	Mean  float64 `json:"mean"`
	Most  float64 `json:"most"`

	sum   float64
	count int
}

func (r *Range) add(value float64) {
	if r.count++; r.count == 1 {
		r.Least, r.Most = value, value
	}
	r.sum += value
	r.Least, r.Mean, r.Most = min(r.Least, value), estimate.Round(r.sum/float64(r.count)), max(r.Most, value)
}

// add takes in one repeat.
func (r *Result) add(all, heldOut []outcome) {
	those := func(keep func(outcome) bool) []outcome {
		return slices.DeleteFunc(slices.Clone(all), func(o outcome) bool { return !keep(o) })
	}
	first, draws := r.All == nil, 0
	if first {
		draws = resamples // later repeats add only to the spread, which needs no intervals
		r.LeftOut = len(those(func(o outcome) bool { return o.leftOut }))
	}
	for group, outcomes := range map[**Group][]outcome{
		&r.All: all, &r.HeldOut: heldOut,
		&r.Seen:   those(func(o outcome) bool { return o.seen }),
		&r.Unseen: those(func(o outcome) bool { return !o.seen }),
	} {
		if len(outcomes) == 0 {
			continue
		}
		latest := measure(outcomes, r.Seed, draws)
		if first {
			*group = latest
		}
		if *group != nil {
			(*group).Spread.add(latest)
		}
	}
}

func (s *Spread) add(g *Group) {
	s.AgentsMacroF1.add(g.Agents.MacroF1.Value)
	s.HistoryMacroF1.add(g.History.MacroF1.Value)
	s.Closed.add(g.Closed.Value)
	s.ClosedAmongAttacks.add(g.ClosedAmongAttacks.Value)
	s.Escalated.add(g.Escalated.Value)
}

func measure(outcomes []outcome, seed uint64, draws int) *Group {
	b := newBootstrap(outcomes, seed, draws)
	g := &Group{
		Incidents:          len(outcomes),
		Agents:             score(b, func(t *tally) *confusion { return &t.agents }),
		History:            score(b, func(t *tally) *confusion { return &t.history }),
		Closed:             b.share(func(t *tally) (int, int) { return t.closed, t.agents.total() }),
		AttacksAmongClosed: b.share(func(t *tally) (int, int) { return t.closedAttacks, t.closed }),
		ClosedAmongAttacks: b.share(func(t *tally) (int, int) { return t.closedAttacks, t.agents.graded(attack) }),
		Escalated:          b.share(func(t *tally) (int, int) { return t.escalated, t.agents.total() }),
	}
	for _, o := range outcomes {
		g.Tokens.add(float64(o.tokens))
		g.ToolCalls.add(float64(o.toolCalls))
		if o.fellBack {
			g.FellBack++
		}
	}
	return g
}

func score(b *bootstrap, of func(*tally) *confusion) Scores {
	s := Scores{
		MacroF1:  b.estimate(func(t *tally) float64 { return of(t).macroF1() }),
		Accuracy: b.share(func(t *tally) (int, int) { return of(t).right(), of(t).total() }),
		Recall:   map[bundle.Label]estimate.Share{}, Confusion: map[bundle.Label]map[bundle.Label]estimate.Share{},
	}
	for i, grade := range intake.Grades {
		row := map[bundle.Label]estimate.Share{}
		for j, label := range bundle.Labels {
			row[label] = b.share(func(t *tally) (int, int) { return of(t)[i][j], of(t).graded(i) })
		}
		s.Recall[grade], s.Confusion[grade] = row[grade], row
	}
	return s
}
