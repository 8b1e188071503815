package model

import (
	"cmp"
	"context"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/llm"
	"exhibit/internal/llm/recording"
	"exhibit/internal/llm/schema"
	"exhibit/internal/triage/tools"
)

// A stage is one agent at work. As an [llm.Source] it logs all that passes.
type stage struct {
	*Agents
	calls  []bundle.Call
	tokens llm.Tokens
	cause  Cause
	// showing are the records in the prompt at hand, and saw those in all that were sent.
	showing, saw []int
}

func (a *Agents) begin() *stage { return &stage{Agents: a} }

// request returns the request for a task.
func (s *stage) request(t *task, e *evidence) llm.Request {
	s.showing = e.shown
	return llm.Request{MaxOutput: s.config.MaxOutput, Prompt: llm.Prompt{
		Model: s.config.Name(), Version: max(changedIn[t.name], 1), Name: t.name, Schema: t.schema,
		System: preamble + "\n" + t.instructions + "\nReply with one JSON object and nothing else: " + schema.Sketch(t.schema),
		User:   "<evidence>\n" + string(tools.Encode(e)) + "\n</evidence>",
	}}
}

// ask reads the model's reply into v. If it is false, the stage has fallen back
// or there is an error.
func (s *stage) ask(ctx context.Context, t *task, e *evidence, v any) (bool, error) {
	failure, err := llm.Ask(ctx, s, s.request(t, e), v)
	s.fallBack(Cause(failure))
	return failure == "" && err == nil, err
}

// Complete implements [llm.Source].
func (s *stage) Complete(ctx context.Context, r *llm.Request) (llm.Reply, error) {
	reply, err := s.config.Source.Complete(ctx, r)
	if err != nil {
		return llm.Reply{}, err
	}
	call, err := recording.Call(&r.Prompt, reply)
	s.tokens = s.tokens.Plus(reply.Tokens)
	s.keep(call)
	if reply.Failure != llm.OverBudget {
		s.saw = append(s.saw, s.showing...)
	}
	return reply, err
}

func (s *stage) keep(call bundle.Call) {
	if s.calls = append(s.calls, call); s.config.Called != nil {
		s.config.Called(call)
	}
}

// fallBack keeps the first cause.
func (s *stage) fallBack(cause Cause) { s.cause = cmp.Or(s.cause, cause) }

// work returns what the ledger keeps of the stage, besides its reply.
func (s *stage) work() bundle.Agent {
	a := s.config.Agent()
	a.Tokens.Value, a.FellBack, a.Cause, a.Calls = s.tokens, s.cause != "", string(s.cause), s.calls
	a.Saw = claim.Spans(s.saw)
	return a
}
