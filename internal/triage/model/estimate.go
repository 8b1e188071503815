package model

import (
	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/llm"
	"exhibit/verifier/derive"
)

// A Forecast says what a case would send.
type Forecast struct {
	// Requests and Tokens are for a model that makes the owed looks and one more
	// call, and needs no repair.
	Requests int
	Tokens   llm.Tokens
	// MostRequests is for one that uses every call and every repair.
	MostRequests int
	// Records are those in the first prompt. The tools can show any other.
	Records []int
	// FirstPrompt is the detection agent's, as it would be sent.
	FirstPrompt llm.Prompt
}

// Estimate makes no request. The baseline's steps stand in for the model's.
func Estimate(baseline *bundle.Case, p *derive.Policy, model string) Forecast {
	fresh := claim.NewView(&bundle.Case{Records: baseline.Records}, p)
	if baseline.Intake.Kind == bundle.Collection {
		fresh.Case.Detection.Findings = baseline.Detection.Findings
	}
	opening := New(fresh, baseline, Config{Model: model}).begin()
	later := New(&claim.View{Case: baseline, Policy: p, Alerts: fresh.Alerts}, baseline, Config{Model: model}).begin()

	const repairable = 6
	e := opening.gather()
	f := Forecast{MostRequests: 2*repairable + mostCalls + 1, Records: e.shown, FirstPrompt: opening.request(detectionTask, e).Prompt}
	add := func(p llm.Prompt) {
		f.Requests, f.Tokens = f.Requests+1, f.Tokens.Plus(llm.Tokens{Input: p.EstimateTokens(), Output: llm.UsualOutput})
	}
	add(f.FirstPrompt)
	tasks := []*task{correlationTask, investigationTask, triageTask, remediationTask(p, baseline.Triage.Label), challengeTask}
	for range len(later.looks()) + 2 {
		tasks = append(tasks, stepTask())
	}
	e = later.gatherDecision()
	for _, t := range tasks {
		if t != nil {
			add(later.request(t, e).Prompt)
		}
	}
	return f
}
