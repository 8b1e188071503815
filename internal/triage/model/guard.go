package model

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/llm"
	"exhibit/internal/triage/tools"
)

// guardName stands in the ledger for the tool of a call that the guard answered.
// The model's own word for a tool could be anything.
const guardName = "guard"

// A toolCall is what a model asked for. Its tool is empty if that was unreadable.
type toolCall struct {
	note, tool string
	arguments  []byte
}

// readCall is lenient, so that the guard can say what is wrong with a call.
func readCall(reply string) toolCall {
	var step struct {
		Note string                     `json:"note"`
		Call map[string]json.RawMessage `json:"call"`
	}
	var tool string
	if json.Unmarshal(llm.ExtractJSON(reply), &step) != nil || json.Unmarshal(step.Call["tool"], &tool) != nil {
		return toolCall{}
	}
	delete(step.Call, "tool")
	return toolCall{tools.Clip(step.Note, 2*longestNote), tool, tools.Encode(step.Call)}
}

// answer runs a call, unless the guard refuses it as unreadable, ill-typed or repeated.
func (in *inquiry) answer(ctx context.Context, call toolCall) error {
	query, err := tools.Parse(call.tool, call.arguments)
	repeats := func(s shownCall) bool {
		return s.Tool == call.tool && tools.Same(bundle.Text(tools.Encode(s.Arguments)), bundle.Text(tools.Encode(query))) &&
			// A record may have two fields whose names differ only in their case.
			fieldOf(s.Arguments) == fieldOf(query)
	}
	switch {
	case call.tool == "":
		err = errors.New("the reply was not a JSON object with a note and a call")
	case err == nil && slices.ContainsFunc(in.steps, repeats):
		err = errors.New("this call was made before; make another, or finish")
	}
	if err == nil {
		result, err := in.tools.Run(ctx, query)
		if err != nil {
			return err
		}
		in.steps = append(in.steps, shownCall{Note: call.note, Tool: call.tool, Arguments: query, Records: result.Records, Result: result.JSON})
		in.log(call.tool, tools.Encode(query), result.JSON)
		return nil
	}
	in.steps = append(in.steps, shownCall{Note: call.note, Tool: guardName, Arguments: query, Refused: err.Error()})
	in.log(guardName, tools.Encode(map[string]string{"tool": call.tool, "arguments": string(call.arguments)}),
		tools.Encode(map[string]string{"refused": err.Error()}))
	if in.strikes++; in.strikes == mostStrikes {
		in.fallBack(GuardStopped)
	}
	return nil
}

func fieldOf(q tools.Query) string {
	record, _ := q.(tools.Record)
	return record.Field
}

func (in *inquiry) log(tool string, arguments, result []byte) {
	in.keep(bundle.Call{Tool: tool, Prompt: bundle.Hold(bundle.Text(arguments)), Reply: bundle.Hold(bundle.Text(result))})
}
