// Package tools is the read-only tools with which an assistant or a model's agents question a case.
// They take any kind of record, give the same bytes for the same call, and bound what they
// return. They never show a case's notes, the names of its files, nor a record's position.
//
// Processes and sessions are told apart as detection tells them, by the keys of package behaviour.
// Fields such as @host are worked out for each record, so that one question can span logs. They
// cannot be quoted. "go test -bench Tools -records N" times each tool on synthetic events.
package tools

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/llm/schema"
)

// A Query is a tool's typed arguments, such as a [Search] or a [Count].
type Query interface {
	// run returns what to encode.
	run(*call) any
}

// A Tool describes a tool to a model, in a prompt or through an MCP server.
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

// Conventions holds for several tools. A prompt says it once, before their descriptions.
const Conventions = `Values and field names compare in any letter case. Every record also has @source (its log), @event (its id or operation), ` +
	`@host, @account and @address, spelt alike across logs. In search, timeline and count, a record must pass all that is given: each ` +
	`condition of where (field "" is any; in takes values with commas between), the times from and to (UTC, such as 2024-06-01T09:30), ` +
	`source (a log's name, or a part of it), and process or session (any record of theirs). show names the only fields to show, so more ` +
	`records fit. If a reply has next, add that to the same call for the next page.`

// All lists the tools of a model's agents.
var All = table(RecordNumber)

// Served lists every tool that an assistant has. Whoever serves, seals or replays them needs only this table and [Box.Call].
var Served = explained(append(table(anyRecord),
	Tool{"overview", "what the case holds and lacks, and what was concluded. Start here", schema.Object(), parse[Overview]},
	Tool{
		"findings", "the findings with their quotes and the skeptics' votes, numbered above after; or just those of weight atLeast, or that quote record",
		schema.Object(schema.May("atLeast", schema.Enum(bundle.Levels...)), schema.May("record", anyRecord), schema.May("after", RecordNumber)), parse[Findings],
	},
))

var anyRecord = schema.Number(0, collection.MostRecords)

// table lists the tools, with that schema for a record's number.
func table(number *schema.Schema) []Tool {
	var names []string
	for _, o := range operators {
		names = append(names, o.name)
	}
	type members = []schema.Member
	has, may := schema.Has, schema.May
	object := func(parts ...members) *schema.Schema { return schema.Object(slices.Concat(parts...)...) }
	condition := schema.Object(may("field", optionalValue), may("op", schema.Enum(names...)), may("value", optionalValue))
	moment, limit, skip := schema.Text(0, 40), may("limit", schema.Number(0, mostItems)), may("skip", RecordNumber)
	filter := members{
		may("where", schema.List(condition, mostWhere)), may("from", moment), may("to", moment), may("source", optionalValue),
		may("process", number), may("session", number),
	}
	layout := members{may("show", schema.List(value, 12)), limit}
	place := members{may("around", number), may("after", number), may("before", number)}
	return []Tool{
		{
			"search", `records that contain text, in one field or "" for any, by rising number and above after`,
			object(members{may("text", optionalValue), may("field", optionalValue)}, filter, layout, members{may("after", number)}), parse[Search],
		},
		{
			"record", `one record in full; name a field to read a long value from byte offset`,
			schema.Object(has("number", number), may("field", optionalValue), may("offset", schema.Number(0, 999_999_999))), parse[Record],
		},
		{
			"entity", "the records that name a host, account, address, process or file, and its neighbours",
			schema.Object(has("value", value), may("after", number)), parse[Entity],
		},
		{
			"timeline", `records in order of time that name value or contain text ("" for all), around, after or before a record (0 for the start)`,
			object(members{may("value", optionalValue), may("text", optionalValue)}, filter, layout, place), parse[Timeline],
		},
		{
			"count", "how many records have each value of the field by, or each pair with the field and, with the first and last time. " +
				"Also by @second, @minute, @hour or @day, and by @field for which fields there are",
			object(members{has("by", value), may("and", optionalValue), may("text", optionalValue)}, filter,
				members{may("order", schema.Enum(slices.Sorted(maps.Keys(orders))...)), limit, skip}), parse[Count],
		},
		{
			"process", "the tree of the process that a record is of: its forebears (depth below 0), its descendants, and what it did",
			schema.Object(has("record", number), skip), parse[Process],
		},
		{
			"session", "the logon session that a record is in: its logon, what it did, and its records in order of time",
			object(members{has("record", number)}, layout, place), parse[Session],
		},
		{
			"episode", "the steps of an episode that the rules found, in order of time; with number 0, the list of episodes, the gravest first",
			schema.Object(may("number", RecordNumber), skip), parse[Episode],
		},
		{"path", "the shortest chain between two entities", schema.Object(has("from", value), has("to", value)), parse[Path]},
		{"similar", "similar past cases, without their outcomes", schema.Object(), parse[Similar]},
	}
}

// explained adds [Conventions] to the description of each tool that takes a filter, since a client may show a tool
// without the server's instructions.
func explained(all []Tool) []Tool {
	for i := range all {
		if all[i].Arguments.Properties["where"] != nil {
			all[i].Description += ". " + Conventions
		}
	}
	return all
}

func parse[Q Query](s *schema.Schema, arguments []byte) (Query, error) {
	var q Q
	if err := schema.Decode(s, arguments, &q); err != nil {
		return nil, fmt.Errorf("the arguments do not fit: %w", err)
	}
	return q, nil
}

// ErrNoSuchTool is the error for a name that is not in the table.
var ErrNoSuchTool = errors.New("there is no such tool")

// Parse checks a call of one of [All]. Its error repeats nothing of the call.
func Parse(name string, arguments []byte) (Query, error) { return parseAmong(All, name, arguments) }

func parseAmong(all []Tool, name string, arguments []byte) (Query, error) {
	for _, t := range all {
		if t.Name == name {
			return t.parse(t.Arguments, arguments)
		}
	}
	return nil, ErrNoSuchTool
}
