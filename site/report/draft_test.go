package report

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/testkit/casetest"
	"exhibit/verifier/derive"
)

func TestADraftsQuoteIsTheRecordsOwnBytes(t *testing.T) {
	var everything []byte
	for r := range rune(0x300) {
		everything = append(everything, string(r)...)
	}
	hostile := bundle.Text(string(everything) + "\u2028\ufeff\uffff😀")
	const command = "run  \"a\u202egpj.exe\"\t-x\xff yes.example.com example.com ‹U+0009›tail"
	v := viewOf(t, casetest.Honest(func(c *bundle.Case) {
		r := &c.Records[0].Value
		r.Fields = append(r.Fields, bundle.Field{Name: "All\x00: {", Value: hostile}, bundle.Field{Name: "Line", Value: command},
			bundle.Field{Name: "Line", Value: "007 short"}, bundle.Field{Name: "Line", Value: "N/A"})
	}))
	for marked, want := range map[string]bundle.Text{
		"0\nAll‹U+0000›: {\n":                       hostile,
		"0\nLine\n":                                 command,
		"0\nLine\n" + display.Visible(command):      command,
		"0\nLine\na‹U+202E›gpj.exe":                 "a\u202egpj.exe",
		"0\nLine\nexe\"‹U+0009›-x‹0xFF›":            "!must not cut",
		"0\nLine\n‹U+0009›-x‹0xFF› yes.example.com": "\t-x\xff yes.example.com",
		"0\nLine\nexample.com":                      "example.com",
		"0\nLine\n‹U+0009›tail":                     "‹U+0009›tail",
		"0\nLine\n202E›gpj.exe":                     "!must not cut",
		"0\nLine\nrun \"a":                          "!does not have that text",
		"1\nLine\n":                                 "007 short",
		"1\nLine\nshort":                            "!must be quoted whole",
		"2\nLine\n":                                 "!stands for no value",
		"3\nLine\n":                                 "!no such field",
		"0":                                         "!no such record",
	} {
		got, err := v.Quote(1, marked)
		if problem, fails := strings.CutPrefix(string(want), "!"); fails || err != nil {
			if !fails || err == nil || !strings.Contains(err.Error(), problem) {
				t.Errorf("%q: %v, want %q", marked, err, want)
			}
			continue
		}
		var q bundle.Quote
		if err := yaml.Unmarshal([]byte(got.YAML), &q); err != nil || q.Value != want || !derive.Released().QuoteHolds(v.Shown().Case.Visible(1), q) {
			t.Errorf("%q: %s: %v", marked, got.YAML, err)
		}
	}
}

func TestOnlyAWholeCopysOwnPageDrafts(t *testing.T) {
	whole := viewOf(t, casetest.Honest())
	data, _ := whole.Shown().Withhold(func(_ int, kind bundle.Kind) bool { return kind == bundle.KindIncident })
	marked := "0\n" + string(whole.Shown().Case.Visible(1).Fields[0].Name) + "\n"
	for name, v := range map[string]View{
		"whole": whole, "public": {Report: verified(data), Self: true}, "in verify.html": {Report: whole.Report}, "unchecked": {Bundle: whole.Shown(), Self: true},
	} {
		_, err := v.Quote(1, marked)
		if offers := strings.Contains(HTML(v.Body()), "draft-open"); offers != (name == "whole") || offers != (err == nil) {
			t.Errorf("%s: offered %v, and a quote gives %v", name, offers, err)
		}
	}
}
