package warrant

import (
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/verifier/derive"
)

const (
	// longestLife bounds every warrant, also where the catalogue sets no limit.
	longestLife = 15 * time.Minute
	// margin is the time to leave before a deadline, for each second that an action takes.
	margin = 1670 * time.Millisecond
)

// lasting turns a policy's limit in seconds into a duration. It caps the limit, so that no policy can make a sum overflow.
func lasting(n int) time.Duration { return time.Duration(min(max(n, 0), 1<<30)) * time.Second }

// StartBy is how long after the observation the action must start, to meet its deadline.
func StartBy(a *derive.Action) time.Duration {
	return lasting(a.Deadline) - lasting(a.Takes)/time.Second*margin
}

// Life is the longest that a warrant for the action may last.
func Life(a *derive.Action) time.Duration {
	if limit, limited := window(a); limited {
		return min(limit, longestLife)
	}
	return longestLife
}

// window is how long after the observation the evidence is fresh (F) and the action can still meet its deadline (D).
func window(a *derive.Action) (_ time.Duration, limited bool) {
	switch {
	case a.Deadline == 0:
		return lasting(a.FreshFor), a.FreshFor != 0
	case a.FreshFor == 0:
		return StartBy(a), true
	}
	return min(lasting(a.FreshFor), StartBy(a)), true
}

// Masking returns how many of n replicas may be faulty, and how many make a quorum.
func Masking(n int) (faults, quorum int) {
	faults = max(n-1, 0) / 4
	return faults, (n + 2*faults + 2) / 2
}

// Logged is the predicate L: a quorum of replicas answered, more hold the revision than can be faulty, and no more
// contradict it than can be. An answer that contradicts the revision does not count towards the quorum, so
// silencing that replica would not help an old revision through.
func Logged(q Quorum) bool {
	faults, quorum := Masking(q.Replicas)
	return q.Answers-q.Contrary >= quorum && q.Holding > faults && q.Contrary <= faults
}

// A Judgement says what stands in the way of an action, at one time.
type Judgement struct {
	// Bars is in the order of [Bars].
	Bars []Bar
	// Unseen is true if the evidence's age matters, and a quoted record is withheld.
	Unseen bool
	// Expires is the warrant's own limit, or the evidence's if that is earlier and is seen.
	Expires time.Time
}

// Allows reports whether everything was seen, and nothing is in the way.
func (j *Judgement) Allows() bool { return len(j.Bars) == 0 && !j.Unseen }

// Judge applies the five predicates to a warrant, at its own reading or a later
// one. p is the case's policy. It takes the challenge, the calibrated confidence
// and the warrant's approval as given, so those must be checked beside it.
func Judge(p *derive.Policy, c *bundle.Case, w *Warrant, at Reading) Judgement {
	var a *derive.Action
	if actions := c.Remediation.Actions; 1 <= w.Action && w.Action <= len(actions) {
		a = p.Action(actions[w.Action-1].Name)
	}
	if a == nil {
		return Judgement{Bars: []Bar{Unsound}}
	}
	// An approval lifts the bars that start with alone.
	j, alone, seen := Judgement{Expires: w.Expires}, !w.IsApproved(), Observe(c, at.Time)
	if limit, limited := window(a); alone && limited {
		if j.Unseen = seen.Withheld; !j.Unseen && seen.Time.Add(limit).Before(j.Expires) {
			j.Expires = seen.Time.Add(limit)
		}
	}
	exceeds := func(limit time.Duration) bool {
		return seen.Undated || !seen.Time.IsZero() && at.Time.After(seen.Time.Add(limit))
	}
	issued := w.Reading.Time
	for _, rule := range []struct {
		bar    Bar
		raised bool
	}{
		{Stale, alone && a.FreshFor != 0 && exceeds(lasting(a.FreshFor))},
		{Uncalibrated, alone && (c.Gate.Calibrated == nil || *c.Gate.Calibrated < a.Floor)},
		{Unlogged, !Logged(at.Ledger)},
		{Outdated, at.Policy != c.Intake.Policy},
		{Late, alone && a.Deadline != 0 && exceeds(StartBy(a))},
		{Unsound, len(RejectingChecks(c)) > 0},
		{Challenged, alone && (c.Challenge.Verdict != bundle.Accept || len(HoldingRules(c, a)) > 0)},
		{Expired, at.Time.Before(issued) || at.Time.After(w.Expires) || w.Expires.After(issued.Add(Life(a)))},
	} {
		if rule.raised {
			j.Bars = append(j.Bars, rule.bar)
		}
	}
	return j
}

// RejectingChecks returns the structural checks that reject the case. No approval lifts them.
func RejectingChecks(c *bundle.Case) []string {
	if c.Format < 2 {
		return unmet(c.Challenge.Checks, "VER-001", "VER-002", "VER-003")
	}
	return unmet(c.Challenge.Checks, "VER-001", "VER-002", "VER-003", "VER-008")
}

// HoldingRules returns the rules of the gate that keep an action for a human, as an
// objection of the challenge would. Without them a warrant could close a case that was
// once an attack. Containment need not wait for evidence that was lost, or for an earlier revision's review.
func HoldingRules(c *bundle.Case, a *derive.Action) []string {
	switch {
	case c.Format < 2:
		return nil
	case a.Risk == bundle.Low:
		return unmet(c.Gate.Rules, "POL-007", "POL-008", "POL-009", "POL-010")
	}
	return unmet(c.Gate.Rules, "POL-007", "POL-010")
}

func unmet(outcomes []bundle.Outcome, ids ...string) []string {
	return slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(outcomes, bundle.Outcome{ID: id, Met: true}) })
}

// An Observation is the oldest of the records that a case quotes.
type Observation struct {
	Record int
	Time   time.Time
	// Undated is true if there is none, or if Record does not exist, has no time,
	// or has one that is still to come.
	Undated bool
	// Withheld is true if one of them could not be looked at.
	Withheld bool
}

// Observe looks at every record that a finding, the triage or an action quotes.
func Observe(c *bundle.Case, now time.Time) (o Observation) {
	for _, q := range c.Citations() {
		switch r := c.Record(q.Record); {
		case r != nil && r.Withheld:
			o.Withheld = true
		case r == nil || r.Value.Time.IsZero() || r.Value.Time.After(now):
			return Observation{Record: q.Record, Undated: true}
		case o.Time.IsZero() || r.Value.Time.Before(o.Time):
			o.Record, o.Time = q.Record, r.Value.Time
		}
	}
	o.Undated = o.Time.IsZero() && !o.Withheld
	return o
}
