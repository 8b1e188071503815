package derive

import (
	"slices"

	"exhibit/bundle"
)

// Structure and Gate read only what is outside parts. They take each Holds and
// each count of an absence as sealed, so those must be checked beside them.

// Structure applies the structural checks. Its verdict is the graver of
// theirs and the challenger's opinion: an agent can object, and never lift one.
func (p *Policy) Structure(c *bundle.Case) ([]bundle.Outcome, bundle.Verdict) {
	f := p.factsOf(c)
	confident := c.Triage.Confidence >= p.HighConfidence
	type check struct {
		id      string
		fails   bool
		verdict bundle.Verdict
	}
	checks := []check{
		{"VER-001", !f.grounded, bundle.Reject},
		{"VER-002", !f.catalogued || !f.targetsFound, bundle.Reject},
		{"VER-003", !f.actionsFit, bundle.Reject},
		{"VER-004", confident && len(c.Correlation.Gaps) > p.MostGaps, bundle.Escalate},
		{"VER-005", AtLeast(f.risk, bundle.High) && !confident, bundle.Escalate},
		{"VER-006", confident && len(c.Investigation.Similar) == 0 && len(c.Techniques()) == 0, bundle.Escalate},
		{"VER-007", f.fellBack, bundle.Escalate},
	}
	if c.Format >= 2 {
		checks = append(checks, check{"VER-008", dismissesGraveFinding(c), bundle.Reject})
	}
	verdict := c.Challenge.Opinion
	outcomes := make([]bundle.Outcome, len(checks))
	for i, check := range checks {
		outcomes[i] = bundle.Outcome{ID: check.id, Met: !check.fails}
		if check.fails && slices.Index(bundle.Verdicts, check.verdict) > slices.Index(bundle.Verdicts, verdict) {
			verdict = check.verdict
		}
	}
	return outcomes, verdict
}

func dismissesGraveFinding(c *bundle.Case) bool {
	dismisses := c.Triage.Label == bundle.FalsePositive || c.Triage.Label == bundle.BenignPositive
	return dismisses && slices.ContainsFunc(c.Findings(), func(f *bundle.Finding) bool { return AtLeast(f.Weight(), bundle.High) })
}

// Gate applies the rules. Auto needs them all.
func (p *Policy) Gate(c *bundle.Case) bundle.Gate {
	f := p.factsOf(c)
	_, verdict := p.Structure(c)
	calibrated := Calibrated(c.Intake.History, c.Triage.Label)
	g := bundle.Gate{Calibrated: calibrated, Risk: f.risk, Route: bundle.Auto, Rules: []bundle.Outcome{
		{ID: "POL-001", Met: f.risk == bundle.Low},
		{ID: "POL-002", Met: f.grounded},
		{ID: "POL-003", Met: f.actionsFit},
		{ID: "POL-004", Met: calibrated != nil && *calibrated >= f.floor},
		{ID: "POL-005", Met: verdict == bundle.Accept},
		{ID: "POL-006", Met: !f.fellBack},
	}}
	if c.Format >= 2 {
		byPipeline := c.Triage.Author == bundle.ByRules || c.Triage.Author == bundle.ByModel
		g.Rules = append(g.Rules,
			bundle.Outcome{ID: "POL-007", Met: c.Intake.Kind != bundle.Collection},
			bundle.Outcome{ID: "POL-008", Met: !slices.ContainsFunc(c.Intake.Sources, leavesSomethingUnseen)},
			bundle.Outcome{ID: "POL-009", Met: !c.Intake.Follows.NeedsHuman()},
			bundle.Outcome{ID: "POL-010", Met: byPipeline && len(c.Investigation.Contributions) == 0},
		)
	}
	if slices.ContainsFunc(g.Rules, func(o bundle.Outcome) bool { return !o.Met }) {
		g.Route = bundle.Review
	}
	return g
}

func leavesSomethingUnseen(s bundle.Source) bool {
	return s.Status != bundle.WhollyRead || s.More || s.Examined != s.Read
}

// AtLeast reports whether level is as grave as floor.
func AtLeast(level, floor bundle.Level) bool {
	return level.Rank() >= floor.Rank()
}

// facts are what both the checks and the rules ask about.
type facts struct {
	grounded, catalogued, targetsFound, actionsFit, fellBack bool
	// The highest among the actions. With no action, risk is Informational.
	risk  bundle.Level
	floor int
}

func (p *Policy) factsOf(c *bundle.Case) facts {
	f := facts{
		grounded: isGrounded(c), catalogued: true, targetsFound: true, actionsFit: true, risk: bundle.Informational,
		fellBack: slices.ContainsFunc(c.Agents(), func(a *bundle.Agent) bool { return a.FellBack }),
	}
	for _, proposed := range c.Remediation.Actions {
		action := p.Action(proposed.Name)
		if action == nil {
			// Nothing is known of it, so assume the worst.
			f.catalogued, action = false, &Action{Risk: bundle.Critical, Floor: bundle.Certain}
		}
		f.targetsFound = f.targetsFound && proposed.Target.Holds
		f.actionsFit = f.actionsFit && slices.Contains(action.Labels, c.Triage.Label)
		f.floor = max(f.floor, action.Floor)
		if AtLeast(action.Risk, f.risk) {
			f.risk = action.Risk
		}
	}
	return f
}

// isGrounded reports whether the decision rests on a quote, and on nothing that
// fails to hold or has no weight.
func isGrounded(c *bundle.Case) bool {
	findings := c.Findings()
	quotes := len(c.Triage.Quotes)
	// Each finding once, however often it is named.
	for _, n := range slices.Compact(slices.Sorted(slices.Values(c.Triage.RestsOn))) {
		if n < 1 || n > len(findings) || !findings[n-1].HasWeight() || !Supported(findings[n-1]) {
			return false
		}
		quotes += len(findings[n-1].Quotes)
	}
	return quotes > 0 && allHold(c.Triage.Quotes)
}
