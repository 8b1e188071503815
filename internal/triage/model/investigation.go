package model

import (
	"context"
	"encoding/json"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/llm"
	"exhibit/internal/triage/agent"
	"exhibit/internal/triage/tools"
)

const (
	mostCalls = 10
	// mostStrikes is how many calls the guard answers before it stops the loop.
	mostStrikes = 3
	longestNote = 200
	// Only the latest results stay in the prompt. Of the others, the model's
	// notes and the records' numbers do.
	resultsKept = 2
)

// A shownCall is one step of an investigation, as later steps see it.
type shownCall struct {
	Note      string          `json:"note,omitempty"`
	Tool      string          `json:"tool"`
	Arguments tools.Query     `json:"arguments,omitempty"`
	Refused   string          `json:"refused,omitempty"`
	Records   []int           `json:"records,omitempty"`
	Result    json.RawMessage `json:"result,omitempty"`
}

// An inquiry is the investigation's loop.
type inquiry struct {
	*stage
	steps   []shownCall
	strikes int
}

// Investigate lets the model call the tools, and then asks for its findings. A
// loop that is stopped falls back, and still reports what it has; a failed
// request gives no finding. Similar cases are the history's, never the model's.
func (a *Agents) Investigate(ctx context.Context) (agent.Investigation, bundle.Agent, error) {
	in := &inquiry{stage: a.begin()}
	result := agent.Investigation{Similar: a.similar()}
	err := in.loop(ctx)
	if err != nil || !slices.Contains([]Cause{"", GuardStopped, OutOfSteps, Cause(llm.OverBudget)}, in.cause) {
		return result, in.work(), err
	}
	var reply struct {
		Findings []finding `json:"findings"`
	}
	var found []int
	for _, step := range slices.Backward(in.steps) {
		found = append(found, step.Records...)
	}
	ok, err := in.ask(ctx, investigationTask, in.withCalls(a.gather(found...)), &reply)
	if ok {
		result.Findings = each(reply.Findings, a.finding)
	}
	return result, in.work(), err
}

func (in *inquiry) loop(ctx context.Context) error {
	looks := in.looks()
	for in.cause == "" {
		e := in.withCalls(in.gather())
		e.LooksOwed, e.CallsLeft = owed(looks, in.calls), new(mostCalls-len(in.steps))
		request := in.request(stepTask(), e)
		request.Optional = true
		// The guard's answer to a bad call is this task's repair round.
		reply, err := in.Complete(ctx, &request)
		if err != nil {
			return err
		}
		switch call := readCall(llm.Respell(request.Schema, reply.Text)); {
		case reply.Failure != "" && reply.Failure != llm.ReplyCut && reply.Failure != llm.ReplyInvalid:
			in.fallBack(Cause(reply.Failure))
		case call.tool == finish:
			return nil
		case len(in.steps) == mostCalls:
			in.fallBack(OutOfSteps)
		default:
			if err := in.answer(ctx, call); err != nil {
				return err
			}
		}
	}
	return nil
}

// withCalls adds the compact state of the loop.
func (in *inquiry) withCalls(e *evidence) *evidence {
	e.Suspects, e.Calls = tools.Name(in.view.Case.Detection.Suspects.Value), slices.Clone(in.steps)
	results := 0
	for i, step := range slices.Backward(e.Calls) {
		if step.Result == nil {
			continue
		}
		if results++; results > resultsKept {
			e.Calls[i].Result = nil
		} else {
			e.shown = append(e.shown, step.Records...)
		}
	}
	return e
}
