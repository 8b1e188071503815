package derive

import (
	"testing"

	"exhibit/bundle"
)

func TestSearch(t *testing.T) {
	records := []bundle.Part[bundle.Record]{
		record("Host", "WS1", "Image", `C:\Windows\PowerShell.exe`),
		record("Host", "ws1", "Image", "cmd.exe", "Image", "whoami.exe"),
		record("Host", "ws2", "Image", "É.exe"),
		record("Host", "ws10"),
	}
	records[3].Value.Kind = "evtx"
	type all = []bundle.Condition
	is := func(field bundle.Text, operator bundle.Operator, values ...bundle.Text) bundle.Condition {
		return bundle.Condition{Field: field, Operator: operator, Values: values}
	}
	for name, test := range map[string]struct {
		kind              string
		scope, match      all
		searched, matched int
	}{
		"no condition matches all": {"", nil, nil, 4, 4},
		"kind":                     {"evtx", nil, all{is("Host", bundle.Equals, "ws1")}, 1, 0},
		"unknown kind":             {"pcap", nil, nil, 0, 0},
		"equals":                   {"", nil, all{is("Host", bundle.Equals, "Ws1")}, 4, 2},
		"contains":                 {"", nil, all{is("Image", bundle.Contains, "shell")}, 4, 1},
		"prefix":                   {"", nil, all{is("Image", bundle.Prefix, "c", "exe")}, 4, 2},
		"suffix":                   {"", nil, all{is("Host", bundle.Suffix, "1")}, 4, 2},
		"a repeated field":         {"", nil, all{is("Image", bundle.Equals, "whoami.exe")}, 4, 1},
		"a record counts once":     {"", nil, all{is("Image", bundle.Suffix, ".exe", "e")}, 4, 3},
		"every condition":          {"", nil, all{is("Host", bundle.Equals, "ws1"), is("Image", bundle.Prefix, "cmd")}, 4, 1},
		"scope":                    {"", all{is("Host", bundle.Equals, "ws2")}, all{is("Image", bundle.Prefix, "cmd")}, 1, 0},
		"empty scope":              {"guide", all{is("Host", bundle.Equals, "ws10")}, nil, 0, 0},
		"names keep their case":    {"", nil, all{is("host", bundle.Prefix, "")}, 4, 0},
		"a missing field":          {"", all{is("Image", bundle.Prefix, "")}, nil, 3, 3},
		"only ASCII is folded":     {"", nil, all{is("Image", bundle.Equals, "é.exe")}, 4, 0},
	} {
		searched, matched := Search(records, bundle.Query{Kind: test.kind, Scope: test.scope, Match: test.match})
		if searched != test.searched || matched != test.matched {
			t.Errorf("%s: %d of %d match, want %d of %d", name, matched, searched, test.matched, test.searched)
		}
	}
}

func TestEveryOperatorOfTheFormatIsImplemented(t *testing.T) {
	for _, operator := range bundle.Operators {
		if operators[operator] == nil {
			t.Errorf("%s is missing", operator)
		}
	}
}
