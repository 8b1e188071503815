package mcp

import (
	"context"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/llm/schema"
	"exhibit/internal/triage"
	"exhibit/internal/triage/examiner"
	"exhibit/internal/triage/tools"
	"exhibit/verifier/derive"
)

const sealingInstructions = " Every call and reply is sealed in the case, for others to check. Record what you establish with add_finding, " +
	"dispute a finding with refute_finding, and end with conclude. A human reviews your work: you cannot take weight from a finding, or close the case."

// A Sealer answers a call, and keeps it to be sealed. client is what the caller calls itself.
type Sealer func(ctx context.Context, client bundle.Text, tool string, arguments []byte) (triage.Exchange, error)

// StartSealing is [Start] for a server that also has the tools which add to a case.
func StartSealing(ctx context.Context, t sdk.Transport, p *derive.Policy) *Server {
	s := newServer(instructions + sealingInstructions)
	for _, tool := range writingTools(p) {
		tool.Annotations = &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
		s.protocol.AddTool(tool, s.call)
	}
	// A call to a tool that does not exist would reach no handler. It must be sealed too, since it may be just what text
	// planted in the evidence asked for.
	s.protocol.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if call, isCall := request.(*sdk.CallToolRequest); isCall && call.Params != nil && !triage.IsTool(call.Params.Name) {
				return s.call(ctx, call)
			}
			return next(ctx, method, request)
		}
	})
	return s.start(ctx, t)
}

// ServeSealing gives every call to seal, until the client goes.
func (s *Server) ServeSealing(seal Sealer) error {
	return s.serve(func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		x, err := seal(ctx, clientOf(request), request.Params.Name, request.Params.Arguments)
		return resultOf(string(x.Reply), x.Refused, err), nil
	})
}

func clientOf(request *sdk.CallToolRequest) bundle.Text {
	const longest = 200
	name := ""
	if client := request.ClientInfo(); client != nil {
		name = strings.TrimSpace(client.Name + " " + client.Version)
	}
	if name == "" {
		return "a client that gave no name"
	}
	return bundle.Text(tools.Clip(name, longest))
}

func described(s *schema.Schema, description string) *schema.Schema {
	s.Description = description
	return s
}

// writingTools describes the tools that add to a case. Package examiner checks their arguments, as it does a file of work.
func writingTools(p *derive.Policy) []*sdk.Tool {
	prose := func(description string) *schema.Schema {
		return described(schema.Text(1, examiner.LongestStatement), description)
	}
	text := func(description string) *schema.Schema {
		return &schema.Schema{Type: "string", Description: description}
	}
	quote := func(needs func(string, *schema.Schema) schema.Member) []schema.Member {
		return []schema.Member{
			schema.May("record", described(schema.Number(1, collection.MostRecords), "the record's number")),
			schema.May("file", text("in place of record, with position")), schema.May("position", text("the record's place in that file")),
			needs("field", text("the field's name, exactly")), needs("value", text("the field's whole value, exactly, or whole words of a long one")),
		}
	}
	action := append([]schema.Member{schema.Has("action", schema.Enum(examiner.ActionNames(p)...))}, quote(schema.May)...)
	return []*sdk.Tool{
		{
			Name:        triage.AddFinding,
			Description: "Add a finding to the case. Each quote is looked up. If one is not found, nothing is added, and the reply says what the record holds, so that you can try again.",
			InputSchema: schema.Object(
				schema.Has("statement", prose("what happened, in a sentence or two. Put values from the evidence in the quotes, and not here")),
				schema.Has("severity", schema.Enum(bundle.Levels...)),
				schema.May("techniques", schema.List(text("an ATT&CK id, such as T1543.003"), examiner.MostTechniques)),
				schema.Has("quotes", described(schema.List(schema.Object(quote(schema.Has)...), examiner.MostQuotes), "the first gives the finding its time")),
			),
		},
		{
			Name:        triage.RefuteFinding,
			Description: "Dispute one of the case's findings. Your reason is sealed for a human to rule on, and the finding keeps its weight until then.",
			InputSchema: schema.Object(schema.Has("finding", described(schema.Number(1, 1_000_000), "its number")), schema.Has("reason", prose("why it is wrong or harmless"))),
		},
		{
			Name:        triage.Conclude,
			Description: "End the investigation, and seal it as the case's next revision. Call it once, last. A label cannot lower a true positive, or dismiss a case with a grave finding.",
			InputSchema: schema.Object(
				schema.May("title", described(schema.Text(1, examiner.LongestTitle), "what happened, in one line")),
				schema.May("summary", described(schema.Text(1, examiner.LongestSummary), "what happened, in Markdown")),
				schema.May("label", schema.Enum(bundle.Labels...)), schema.May("reasons", prose("why the label is right")),
				schema.May("actions", described(schema.List(schema.Object(action...), examiner.MostActions), "simulated actions to add to the response, each with a quote of its target")),
			),
		},
	}
}
