// Package model is the six agents as a language model, held in check by code. The model
// reads and proposes; code picks what it sees, looks up what it claims, and
// keeps it from letting through a case that the fixed rules would not.
//
// evidence.go builds what a prompt holds, and claims.go turns a model's quotes,
// techniques and absences into sealed ones. looks.go has the tool calls that must
// come before a dismissal, response.go completes the actions, and challenge.go
// draws the verdict. Only what the model returned is sealed as the model's. What code
// adds, and the default of a stage that fell back, is credited to the rules.
//
// docs/models.md says what users can rely on.
package model

import (
	"errors"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/llm"
	"exhibit/internal/llm/recording"
	"exhibit/internal/triage/agent"
	"exhibit/internal/triage/tools"
)

// Config is the same for every case of a run.
type Config struct {
	Model  string
	Source llm.Source
	// CaseTokens bounds what one case spends. Zero is no bound.
	CaseTokens int
	// MaxOutput bounds one reply. Zero is [llm.DefaultMaxOutput].
	MaxOutput int
	// Called, if set, is told of each exchange with the model or a tool once it is over.
	Called func(bundle.Call)
}

// Name returns the model's name as it is sealed.
func (c *Config) Name() string { return llm.PublicName(c.Model) }

// Agent returns what the ledger says of a stage before the model has done anything.
func (c *Config) Agent() bundle.Agent {
	return bundle.Agent{
		Backend: bundle.Model, Model: new(bundle.Hold(bundle.Text(c.Name()))), PromptVersion: PromptVersion, Tokens: new(bundle.Part[bundle.Tokens]),
	}
}

// DefaultCaseTokens is enough for a full investigation of ordinary records.
const DefaultCaseTokens = 150_000

// Replay returns the configuration that gives a sealed case's replies again. It
// needs no budget, because a request that the budget refused is sealed as such.
func Replay(sealed *bundle.Case) (Config, error) {
	name := sealed.Detection.Agent.Model
	if name == nil || name.Withheld {
		return Config{}, errors.New("the case names no model")
	}
	source, err := recording.NewReplayer(sealed)
	if err != nil {
		return Config{}, err
	}
	return Config{Model: string(name.Value), Source: source}, nil
}

// Agents works on one case. Call its methods in the order of the stages, and
// write each reply and its [bundle.Agent] into the view's case before the next. An
// error stops the run; a stage that fails gives its default and no error.
type Agents struct {
	view     *claim.View
	baseline *bundle.Case
	config   Config
	tools    *tools.Box
	// doubts are objections that code raised on the way to the challenger.
	doubts []agent.Objection
}

// New returns the agents for the view's case. baseline is the same case as the
// builtin agents finished it.
func New(v *claim.View, baseline *bundle.Case, config Config) *Agents {
	config.Source = llm.CaseBudget(config.Source, config.CaseTokens)
	a := &Agents{view: v, baseline: baseline, config: config}
	a.tools = tools.New(v, baseline, each(a.similar(), func(id bundle.Text) string { return string(id) }))
	return a
}

func each[A, B any](list []A, convert func(A) B) []B {
	converted := make([]B, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// distinct keeps the first of each, in order.
func distinct[T comparable](lists ...[]T) []T {
	var kept []T
	seen := map[T]bool{}
	for _, item := range slices.Concat(lists...) {
		if !seen[item] {
			kept, seen[item] = append(kept, item), true
		}
	}
	return kept
}

func first[T any](list []T, most int) []T { return list[:min(len(list), most)] }
