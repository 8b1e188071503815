// Package llm asks language models for JSON, over the Chat Completions API of
// OpenAI and the servers like it, or over Anthropic's Messages API.
//
// There are two ways to go wrong. A [Failure] in a [Reply] fails one stage, and
// is sealed. An error stops the run, which can be resumed; it is never sealed.
//
// Servers differ in the settings that they take. When one names a setting that it
// refuses, the client does without it for the rest of the run: temperature,
// max_tokens, and the schema, which it loosens step by step. The prompt always
// states the shape, and every reply is checked here, with one round of repair.
// A URL whose path ends in /messages, or on api.anthropic.com, gets Anthropic's API.
//
// docs/models.md says what users can rely on.
package llm

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/llm/schema"
)

// A Source answers requests: a [Client], or a recording. It is safe for
// concurrent use. Any error means that the run should stop.
type Source interface {
	Complete(context.Context, *Request) (Reply, error)
}

// A Prompt is all that a reply depends on, and so the address of its recording.
type Prompt struct {
	// Model is a [PublicName].
	Model string `json:"model"`
	// Version changes with the wording of this task's prompt.
	Version int `json:"version"`
	// Name names the schema: letters, digits and underscores.
	Name   string         `json:"name"`
	System string         `json:"system"`
	User   string         `json:"user"`
	Schema *schema.Schema `json:"schema"`
}

// A Request is a prompt, and what may be spent on it.
type Request struct {
	Prompt
	// MaxOutput bounds the reply, reasoning included. Zero is [DefaultMaxOutput].
	MaxOutput int
	// Optional is true if the case can be decided without the reply.
	Optional bool
}

// DefaultMaxOutput leaves a model room to reason.
const DefaultMaxOutput = 4096

// A Reply is what came of a request. It holds neither the key, the endpoint nor
// a server's error text.
type Reply struct {
	Text    string  `json:"text"`
	Tokens  Tokens  `json:"tokens"`
	Failure Failure `json:"failure,omitzero"`
}

// Tokens counts as the server did, or by [EstimateTokens] if it did not say.
type Tokens = bundle.Tokens

// A Failure says why a request gave nothing to use. It is empty for a success.
type Failure string

// The failures.
const (
	TimedOut      Failure = "timed_out"
	Unavailable   Failure = "unavailable"      // errors or garbage, on every try
	Rejected      Failure = "request_rejected" // for a reason that is not known here
	PromptTooLong Failure = "prompt_too_long"  // and the server said so
	PromptCut     Failure = "prompt_cut"       // and the server did not say so
	Refused       Failure = "refused"          // by the model or a content filter
	ReplyCut      Failure = "reply_cut"        // at the limit of tokens
	ReplyTooLong  Failure = "reply_too_long"
	ReplyLeaks    Failure = "reply_leaks" // it held the key or the endpoint
	ReplyInvalid  Failure = "reply_invalid"
	OverBudget    Failure = "case_budget" // the request was not sent
)

// Failures lists them all.
var Failures = []Failure{
	TimedOut, Unavailable, Rejected, PromptTooLong, PromptCut, Refused,
	ReplyCut, ReplyTooLong, ReplyLeaks, ReplyInvalid, OverBudget,
}

// The errors that stop a run, besides those of its context.
var (
	ErrKey         = errors.New("the model server refused the key")
	ErrModel       = errors.New("the model server does not know the model, or the URL's path")
	ErrUnreachable = errors.New("the model server cannot be reached")
	ErrQuota       = errors.New("the model server takes no more requests for now")
	ErrRunBudget   = errors.New("the run's token budget is spent")
)

// PublicName returns the name under which a model is sealed. Local servers name
// models by their paths, and a bundle holds no absolute path.
func PublicName(model string) string {
	if !strings.HasPrefix(model, "/") && !strings.Contains(model, `\`) && !strings.Contains(model, ":/") {
		return model
	}
	trimmed := strings.TrimRight(model, `/\`)
	// The digest keeps apart the recordings of two files with the same name.
	digest := bundle.Sum([]byte(model))
	return fmt.Sprintf("%s#%x", trimmed[strings.LastIndexAny(trimmed, `/\`)+1:], digest[:4])
}
