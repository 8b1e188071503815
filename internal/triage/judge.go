package triage

import (
	"context"
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/internal/triage/model"
)

// Judge fills in the remaining steps of a case from [Begin], with the settings'
// agents. A model's stage that fails falls back; an error should stop the run.
func (s *Settings) Judge(ctx context.Context, d *Draft, now func() time.Time) error {
	if s.Model == nil {
		s.judgeByRules(d, now, s.tracer(d.Case).stage)
		return nil
	}
	return s.judgeByModel(ctx, d, now)
}

func (s *Settings) judgeByModel(ctx context.Context, d *Draft, now func() time.Time) error {
	// The fixed rules go first, on a copy: a model may not let through what they would not.
	c, baseline := d.Case, *d.Case
	rules := s.judgeByRules(&Draft{Case: &baseline, census: d.census}, now, func(int) {})
	c.Correlation.Graph = baseline.Correlation.Graph
	g := s.grounder(c)
	g.rules = rules
	trace, config := s.tracer(c), *s.Model
	config.Called = trace.call
	agents := model.New(g.View, &baseline, config)
	detected, investigated := g.standing(&baseline)
	c.Detection.Findings, c.Detection.Rules = slices.Clone(detected.Findings), detected.Rules
	for i, stage := range [len(bundle.Stages)]func() error{
		func() error { return nil }, // intake is done
		func() error { return ask(ctx, agents.Detect, &c.Detection.Agent, g.detection) },
		func() error { return ask(ctx, agents.Correlate, &c.Correlation.Agent, g.correlation) },
		func() error {
			c.Investigation.Findings = slices.Clone(investigated.Findings)
			return ask(ctx, agents.Investigate, &c.Investigation.Agent, g.investigation)
		},
		func() error { return ask(ctx, agents.Triage, &c.Triage.Agent, g.triage) },
		func() error { return ask(ctx, agents.Remediate, &c.Remediation.Agent, g.remediation) },
		func() error { return ask(ctx, agents.Challenge, &c.Challenge.Agent, g.challenge) },
		func() error { c.Gate = s.Policy.Gate(c); return nil },
	} {
		if err := stage(); err != nil {
			return err
		}
		c.Times[i] = stamp(now)
		trace.stage(i)
	}
	return nil
}

// ask runs one of a model's stages. It stores the agent before it grounds the reply, since the structural checks read
// whether the agent fell back.
func ask[R any](ctx context.Context, stage func(context.Context) (R, bundle.Agent, error), into *bundle.Agent, ground func(R)) error {
	reply, work, err := stage(ctx)
	if err == nil {
		*into = work
		ground(reply)
	}
	return err
}

// judgeByRules has the builtin agents fill in the remaining steps of a case that has at least one record.
func (s *Settings) judgeByRules(d *Draft, now func() time.Time, done func(stage int)) ruleAgents {
	c := d.Case
	c.Detection, c.Investigation = bundle.Detection{}, bundle.Investigation{} // findings are added to these
	g := s.grounder(c)
	agents := g.agents(g.View, d, s)
	g.rules = agents
	// Builtin agents are rules over all the records, not readers with a budget.
	for _, a := range c.Agents() {
		*a = bundle.Agent{Backend: bundle.Builtin, Saw: [][2]int{{1, len(c.Records)}}}
	}
	for i, stage := range [len(bundle.Stages)]func(){
		func() {}, // intake is done
		func() { g.detection(agents.Detect()) },
		func() {
			c.Correlation.Graph = bundle.Hold(agents.Survey())
			g.correlation(agents.Correlate())
		},
		func() { g.investigation(agents.Investigate()) },
		func() { g.triage(agents.Triage()) },
		func() { g.remediation(agents.Remediate()) },
		func() { g.challenge(agents.Challenge()) },
		func() { c.Gate = s.Policy.Gate(c) },
	} {
		stage()
		c.Times[i] = stamp(now)
		done(i)
	}
	return agents
}

func stamp(now func() time.Time) time.Time { return now().UTC().Truncate(time.Millisecond) }
