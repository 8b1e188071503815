// Package recording keeps a model's replies: on disk, so that an interrupted run
// resumes without paying twice, and in a bundle's calls, so that a case can be
// replayed with no model. Both are addressed by the whole [llm.Prompt].
package recording

import (
	"errors"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/llm"
)

// Call returns an exchange as the ledger holds it: the prompt and the reply, each
// as canonical JSON. Counts and failures are in the reply, so a replay needs
// nothing else.
func Call(p *llm.Prompt, reply llm.Reply) (bundle.Call, error) {
	prompt, err := bundle.Marshal(p)
	if err != nil {
		return bundle.Call{}, err
	}
	answer, err := bundle.Marshal(reply)
	return bundle.Call{Prompt: bundle.Hold(bundle.Text(prompt)), Reply: bundle.Hold(bundle.Text(answer))}, err
}

func address(p *llm.Prompt) (bundle.Digest, error) {
	prompt, err := bundle.Marshal(p)
	return bundle.Sum(prompt), err
}

// replyOf reads the reply of a sealed call to a model.
func replyOf(call *bundle.Call) (llm.Reply, error) {
	var reply llm.Reply
	if call.Prompt.Withheld || call.Reply.Withheld {
		return reply, errors.New("a call to the model is withheld")
	}
	if bundle.Unmarshal([]byte(call.Reply.Value), &reply) != nil || !isPossible(reply) {
		return llm.Reply{}, errors.New("a sealed reply of the model is not well formed")
	}
	return reply, nil
}

func isPossible(r llm.Reply) bool {
	const mostTokens = 1 << 25
	return (r.Failure == "" || slices.Contains(llm.Failures, r.Failure)) &&
		min(r.Tokens.Input, r.Tokens.Output) >= 0 && max(r.Tokens.Input, r.Tokens.Output) <= mostTokens
}
