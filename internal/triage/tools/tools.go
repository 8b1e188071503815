// Package tools is the read-only tools over a case's records. They take any kind
// of record, give the same bytes for the same call, and bound what they return.
// They never read a case's notes, sources or steps, nor a record's position.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/llm/schema"
)

// A Box holds the tools for one case. It is safe for concurrent use.
type Box struct {
	view    *claim.View
	similar []string
	links   func() *links
	// rest is read for as long as ctx lasts.
	rest *intake.Rest
	ctx  context.Context
	stop func()
	// standing says how far the case was checked.
	standing string
}

// A call is one query's use of a box.
type call struct {
	*Box
	// fetched has the records beyond the case's own that the answer shows.
	fetched map[int]*bundle.Record
	// err is why the originals could not be read.
	err error
}

// New returns the tools. similar describes past cases, without their labels.
func New(v *claim.View, similar []string) *Box {
	b := &Box{view: v, similar: similar}
	b.links = sync.OnceValue(b.link)
	return b
}

// A Query is a tool's typed arguments: a [Search], [Record], [Entity],
// [Timeline], [Path] or [Similar]. Queries compare with ==.
type Query interface {
	// run returns what to encode, and the records that are shown in it.
	run(*call) (any, []int)
}

// A Tool describes one, for a prompt or an MCP server.
type Tool struct {
	Name, Description string
	Arguments         *schema.Schema
	parse             func(*schema.Schema, []byte) (Query, error)
}

// LongestValue bounds a value that a model passes or quotes, in characters.
const LongestValue = 200

// RecordNumber is the schema of a record's number, where 0 is none.
var RecordNumber = schema.Number(0, 9_999_999)

var value, optionalValue = schema.Text(1, LongestValue), schema.Text(0, LongestValue)

// All lists the tools for a case by itself.
var All = Numbered(RecordNumber)

// Numbered lists the tools, with that schema for a record's number.
func Numbered(number *schema.Schema) []Tool {
	return []Tool{
		{
			"search", `records that contain text, in one field or "" for any, numbered above after`,
			schema.Object(schema.Has("text", value), schema.May("field", optionalValue), schema.May("after", number)), parse[Search],
		},
		{
			"record", `one record; name a field to read a long value from byte offset`,
			schema.Object(schema.Has("number", number), schema.May("field", optionalValue), schema.May("offset", schema.Number(0, 999_999_999))), parse[Record],
		},
		{
			"entity", "the records that name a host, account, address, process or file, and its neighbours",
			schema.Object(schema.Has("value", value)), parse[Entity],
		},
		{
			"timeline", `records in order of time that name value ("" for all), near record around (0 for the start)`,
			schema.Object(schema.May("value", optionalValue), schema.May("around", number)), parse[Timeline],
		},
		{"path", "the shortest chain between two entities", schema.Object(schema.Has("from", value), schema.Has("to", value)), parse[Path]},
		{"similar", "similar past cases, without their outcomes", schema.Object(), parse[Similar]},
	}
}

func parse[Q Query](s *schema.Schema, arguments []byte) (Query, error) {
	var q Q
	if err := schema.Decode(s, arguments, &q); err != nil {
		return nil, fmt.Errorf("the arguments do not fit: %w", err)
	}
	return q, nil
}

// ErrNoSuchTool is the error for a name that is not in [All].
var ErrNoSuchTool = errors.New("there is no such tool")

// Parse checks a call. Its error repeats nothing of the call.
func Parse(name string, arguments []byte) (Query, error) {
	for _, t := range All {
		if t.Name == name {
			return t.Parse(arguments)
		}
	}
	return nil, ErrNoSuchTool
}

// Parse checks a call of this tool.
func (t Tool) Parse(arguments []byte) (Query, error) { return t.parse(t.Arguments, arguments) }

// A Result is a tool's answer.
type Result struct {
	// JSON has at most [LongestResult] bytes, and no "<" or ">" but as escapes.
	JSON json.RawMessage
	// Records are those that it shows, whole or in part.
	Records []int
	// Refused is true if the call was wrong, and JSON says how.
	Refused bool
}

// LongestResult follows from the bounds on records, values and lists.
const LongestResult = 16 << 10

// mostRecords bounds the records in one result.
const mostRecords = 5

// Run answers a query. Finding nothing is an answer too.
func (b *Box) Run(q Query) Result {
	c := &call{Box: b}
	answer, records := q.run(c)
	if c.err != nil {
		answer, records = problem{"the originals could not be read again: they may have been changed or moved"}, nil
	}
	return Result{JSON: Encode(answer), Records: records}
}

// Encode writes evidence as JSON. Angle brackets become escapes, so that a value
// can neither close a delimiter nor spell one of a model's control tokens.
// v must be made of plain strings, numbers, lists and structs.
func Encode(v any) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil {
		panic("tools: " + err.Error())
	}
	return data
}

// A problem is the answer to a well-typed call that names nothing in the case.
type problem struct {
	Error string `json:"error"`
}

// Similar lists past cases that are like this one.
type Similar struct{}

func (Similar) run(b *call) (any, []int) {
	cases := []string{}
	for _, s := range b.similar[:min(len(b.similar), mostRecords)] {
		cases = append(cases, Clip(s, 600))
	}
	return struct {
		Cases []string `json:"cases"`
	}{cases}, nil
}
