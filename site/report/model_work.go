package report

import (
	"cmp"
	"fmt"

	"exhibit/bundle"
	"exhibit/internal/base/display"
)

var causeMeanings = map[string]string{
	"timed_out":        "the model did not reply in time",
	"unavailable":      "the model’s server gave no usable response",
	"request_rejected": "the model’s server rejected the request",
	"prompt_too_long":  "the prompt was too long for the model",
	"prompt_cut":       "the model’s server read only part of the prompt",
	"refused":          "the model declined to answer",
	"reply_cut":        "the model’s reply was cut off",
	"reply_too_long":   "the model’s reply was too long",
	"reply_leaks":      "the model’s reply held the server’s key or address",
	"reply_invalid":    "the model’s reply did not have the required form",
	"case_budget":      "the case’s budget of tokens was spent",
	"guard_stopped":    "the model kept making repeated or malformed calls",
	"out_of_steps":     "the model did not finish within its calls",
	"looks_missing":    "the model did not look at all that closing a case needs",
	"earlier_stage":    "a case may not close after a stage has failed",
}

// modelWork says what a model did. It is empty for builtin agents.
func modelWork(c *bundle.Case) []string {
	var requests, toolCalls int
	used := false
	for _, a := range c.Agents() {
		used = used || a.Backend == bundle.Model
		for _, call := range a.Calls {
			if call.Tool == "" {
				requests++
			} else {
				toolCalls++
			}
		}
	}
	if !used {
		return nil
	}
	tokens := withheld
	if t, known := c.Tokens(); known {
		tokens = display.Number(t.Input) + " in, " + display.Number(t.Output) + " out"
	}
	return []string{fmt.Sprintf("%s and %s are sealed. Tokens: %s. That a model gave these replies is the sealer’s statement.",
		display.Count(requests, "prompt"), display.Count(toolCalls, "tool call"), tokens)}
}

func fallbackSentences(c *bundle.Case) (sentences []string) {
	for i, a := range c.Agents() {
		if a.FellBack {
			sentences = append(sentences, fmt.Sprintf("The %s stage fell back: %s.",
				bundle.Stages[i+1], cmp.Or(causeMeanings[a.Cause], idText(a.Cause), "no cause is given")))
		}
	}
	return sentences
}

func summaryCaveat(s *bundle.Summary) string {
	return "Written by the language model, which cites " + join(s.Findings, ", ", findingName) + ". Nothing checks that its words follow from that."
}

func objectionText(o bundle.Objection) string {
	if o.ByCode {
		return "Raised by code, not by the model: " + prose(o.Reason)
	}
	return prose(o.Reason)
}

func printModel(p *printer, c *bundle.Case) {
	for _, line := range append(modelWork(c), fallbackSentences(c)...) {
		p.line("    %s", line)
	}
	if s := c.Challenge.Summary; s != nil {
		p.line("  The model’s summary: %s", prose(s.Text))
		p.line("    %s", summaryCaveat(s))
	}
}
