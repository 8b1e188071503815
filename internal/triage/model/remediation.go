package model

import (
	"context"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/triage/agent"
)

// Remediate proposes actions, which code then completes. Its default is to monitor.
// A dismissal gets the default too if a stage fell back, or a look that it owes was never made.
func (a *Agents) Remediate(ctx context.Context) (agent.Remediation, bundle.Agent, error) {
	var reply struct {
		Actions []struct {
			Name   agent.ActionName `json:"name"`
			Target quote            `json:"target"`
			Undo   bundle.Text      `json:"undo"`
		} `json:"actions"`
	}
	s, label := a.begin(), a.view.Case.Triage.Label
	if agent.Dismisses(label) {
		s.fallBack(a.barToClosing())
	}
	var err error
	if t := remediationTask(a.view.Policy, label); t != nil && s.cause == "" {
		_, err = s.ask(ctx, t, a.gatherDecision(), &reply)
	}
	if err != nil || s.cause != "" {
		return agent.Remediation{Actions: a.onIncident("monitor")}, s.work(), err
	}
	var proposed []agent.Action
	for _, action := range reply.Actions {
		proposed = append(proposed, agent.Action{Name: action.Name, Target: a.locate(action.Target), Undo: action.Undo, Author: bundle.ByModel})
	}
	return agent.Remediation{Actions: a.complete(proposed)}, s.work(), nil
}

// barToClosing returns why a dismissed case may not be closed, or "". It goes by the sealed calls, never by
// what the model says that it did.
func (a *Agents) barToClosing() Cause {
	c := a.view.Case
	switch {
	case slices.ContainsFunc(c.Agents(), func(a *bundle.Agent) bool { return a.FellBack }):
		return EarlierStage
	case len(owed(a.looks(), c.Investigation.Agent.Calls)) > 0:
		return LooksMissing
	}
	return ""
}
