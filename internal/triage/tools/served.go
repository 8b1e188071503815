package tools

import (
	"context"
	"errors"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/llm/schema"
	"exhibit/verifier/derive"
)

// Served lists every tool that an assistant has. Whoever serves, seals or replays
// them needs only this table and [Box.Call].
var Served = append(Numbered(schema.Number(0, collection.MostRecords)),
	Tool{"overview", "what the case holds, and what was concluded", schema.Object(), parse[Overview]},
	Tool{
		"findings", "the findings with their quotes and the skeptics' votes, numbered above after",
		schema.Object(schema.May("after", RecordNumber)), parse[Findings],
	},
)

// Open returns the tools for a case that has been through the pipeline, which must not change while they
// are in use. rest may be nil, and otherwise has the records that a large case did not keep. standing
// says how far the case was checked, and is part of the overview. Close the box before the rest's files.
func Open(ctx context.Context, c *bundle.Case, rest *intake.Rest, p *derive.Policy, standing string) *Box {
	var similar []string
	for _, s := range c.Investigation.Similar {
		similar = append(similar, string(s.Value))
	}
	b := New(claim.NewView(c, p), similar)
	b.ctx, b.stop = context.WithCancel(ctx)
	b.rest, b.standing = rest, standing
	return b
}

// Close ends the reading of the originals, for a box that [Open] returned.
func (b *Box) Close() { b.stop() }

// Call answers a call of one of the [Served] tools. The result, even a refusal, depends only on what
// [Open] was given and on the call, so it can be sealed and replayed. An error is no answer: the
// originals could not be read, or ctx has ended.
func (b *Box) Call(ctx context.Context, name string, arguments []byte) (Result, error) {
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = []byte("{}")
	}
	at := slices.IndexFunc(Served, func(t Tool) bool { return t.Name == name })
	if at < 0 {
		return Result{JSON: Encode(problem{ErrNoSuchTool.Error()}), Refused: true}, nil
	}
	q, refusal := Served[at].Parse(arguments)
	if refusal != nil {
		return Result{JSON: Encode(problem{refusal.Error()}), Refused: true}, ctx.Err()
	}
	c := &call{Box: b}
	answer, records := q.run(c)
	return Result{JSON: Encode(answer), Records: records}, errors.Join(c.err, ctx.Err())
}
