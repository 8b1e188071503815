package examiner

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestJSONAndYAMLSayTheSame(t *testing.T) {
	want := &Work{Title: "a/😀", Label: "TruePositive", Findings: []Finding{{
		Statement: "No", Severity: "high", Techniques: []string{"T1543"},
		Quotes: []Quote{{File: "a", Position: "12", Field: "Id", Value: "0.10"}, {Record: 2, Field: "Path", Value: ` C:\a`}},
	}}}
	for _, text := range []string{
		"{\n\t\"title\": \"a\\/\\ud83d\\ude00\", \"summary\": null, \"label\": \"true_positive\", \"findings\": [{\"statement\": \"No\", \"severity\": \"High\", \"techniques\": [\"t1543\"],\n" +
			`"quotes": [{"file": "a", "position": 12, "field": "Id", "value": 0.10}, {"record": 2, "field": "Path", "value": " C:\\a"}]}]}`,
		"---\ntitle: a/😀\nlabel: true positive\nrefute:\nfindings:\n- statement: No\n  severity: high\n  techniques: [T1543]\n  quotes:\n" +
			"  - {file: a, position: 12, field: Id, value: 0.10}\n  - {record: 2, field: Path, value: ' C:\\a'}\n---\n",
	} {
		if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%+v, %v", got, err)
		}
	}
}

func TestAMistakeIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"title\": \"a\",\n\"titel\": 1}": `line 3: "titel" is not a key of the work`,
		`{"title": "a", "title": "b"}`:        `"title" is given twice`,
		"refute: {finding: 1}":                "refute must be a list",
		"refute: [{finding: 010}]":            "no leading zero",
		"refute: [{finding: 1.5}]":            "whole number",
		"findings: [~]":                       "an item of findings is empty",
		"title: {1b2c}":                       "single quotes",
		`title: "C:\Windows"`:                 "each backslash twice",
		"title: &a b\nsummary: *a":            "alias",
		"title: a\n---\nlabel: b":             "second YAML document",
		"Just some prose.":                    "keys and their values",
		strings.Repeat(" ", LongestFile+1):    "limit of 1024 KiB",
	} {
		if _, err := Parse(text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.40q: %v", text, err)
		}
	}
}

// A quote's value must come back byte for byte, or work that was carried over would not hold.
func FuzzWork(f *testing.F) {
	for _, seed := range []string{"title: a", `{"refute":[{"finding":1}]}`, " a\n\tb \r\n", "\xff\x00", "null", "~", "0x10", "\u2028\ufeff\u0085", "<<", strings.Repeat("a  b ", 90)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Parse(text)
		w := &Work{Actions: []Action{{"close", Quote{Value: Text(text)}}}}
		if got, err := Parse(w.String()); len(text) < LongestFile/8 && (err != nil || !reflect.DeepEqual(got, w)) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	})
}
