package derive

import (
	"math"
	"strings"
	"testing"

	"exhibit/bundle"
)

// record makes a GUIDE record from names and values.
func record(pairs ...bundle.Text) bundle.Part[bundle.Record] {
	r := bundle.Record{Kind: "guide"}
	for i := 0; i < len(pairs); i += 2 {
		r.Fields = append(r.Fields, bundle.Field{Name: pairs[i], Value: pairs[i+1]})
	}
	return bundle.Hold(r)
}

func TestWholeQuote(t *testing.T) {
	r := record("Ip", "1.1.1.1", "Ip", "11.1.1.12", "User", "Alice", "Id", "0", "Raw", "\xff", "Name", "李",
		"Vague", "", "Vague", " - ", "Vague", "N/A", "Vague", "Unknown", "Vague", "null", "Vague", "NaN", "Vague", "none")
	for _, test := range []struct {
		field, value bundle.Text
		want         bool
	}{
		{"Ip", "1.1.1.1", true},
		{"Ip", "11.1.1.12", true},
		{"Id", "0", true},
		{"Raw", "\xff", true},
		{"Name", "李", true},
		{"Ip", "1.1.1", false},
		{"Ip", "Alice", false},
		{"User", "alice", false},
		{"user", "Alice", false},
		{"User", "Alice ", false},
		{"Missing", "", false},
		{"Vague", "", false},
		{"Vague", " - ", false},
		{"Vague", "N/A", false},
		{"Vague", "Unknown", false},
		{"Vague", "null", false},
		{"Vague", "NaN", false},
		{"Vague", "none", false},
	} {
		if got := Released().QuoteHolds(&r.Value, bundle.Quote{Field: test.field, Value: test.value}); got != test.want {
			t.Errorf("%s = %q: got %v", test.field, test.value, got)
		}
	}
}

func excerptHolds(text, excerpt string, offset int) bool {
	r := record("Text", bundle.Text(text))
	return Released().QuoteHolds(&r.Value, bundle.Quote{Field: "Text", Value: bundle.Text(excerpt), Offset: &offset})
}

func TestExcerptNeedsTokenBoundaries(t *testing.T) {
	// Brackets mark the excerpt.
	for marked, want := range map[string]bool{
		"connected to [1.1.1.1] today":     true,
		"[1.1.1.1] was connected to":       true,
		"it connected to [1.1.1.1]":        true,
		"it connected to [1.1.1.1].":       true,
		"connected to [1.1.1.1]:443":       true,
		"[the whole of a long text]":       true,
		"get https://[evil.com]/a":         true,
		"powershell.exe [-enc AAAA] -w":    true,
		"some.exe --[force] --quiet":       true,
		`C:\Users\[alice]\Desktop`:         true,
		"and so on...[evil.com] too":       true,
		"connected to 1[1.1.1.1]2 today":   false,
		"connected to 1[1.1.1.1] today":    false,
		"connected to [1.1.1.1]2 today":    false,
		"connected to [1.1.1.1].5 today":   false,
		"connected to not-[evil.com]":      false,
		"connected to xn--[evil.com]":      false,
		"connected to [evil.com]--x.org":   false,
		"connected to xn-[-evil.com]":      false,
		"connected to www.[evil.com]":      false,
		"connected to www[.evil.com]":      false,
		"connected to [evil.com.]example":  false,
		"the account was svc_[admin]":      false,
		"the account was [admin]é":         false,
		"the account was [admin\xc3]\xa9":  false,
		"sixteen by [four]":                false,
		"sixteen, by [four]":               true,
		"an excerpt of [abc] is too short": false,
		"only letters count: [a + b + c]":  false,
		"the account was [UNKNOWN] to us":  false,
		"an empty excerpt [] says nothing": false,
	} {
		before, rest, _ := strings.Cut(marked, "[")
		excerpt, after, _ := strings.Cut(rest, "]")
		if got := excerptHolds(before+excerpt+after, excerpt, len(before)); got != want {
			t.Errorf("%q: got %v", marked, got)
		}
	}
}

func TestExcerptNeedsItsOffset(t *testing.T) {
	const text = "é connected to evil.com"
	for _, offset := range []int{16, 15, 17, 0, -1, len(text), math.MaxInt, math.MinInt} {
		if got := excerptHolds(text, "evil.com", offset); got != (offset == 16) {
			t.Errorf("offset %d: got %v", offset, got)
		}
	}
	if excerptHolds(text, text+" and more", 0) {
		t.Error("an excerpt that is longer than the text holds")
	}
}

func TestSupported(t *testing.T) {
	found, mixed := []bundle.Citation{{Holds: true}}, []bundle.Citation{{Holds: true}, {}}
	for name, test := range map[string]struct {
		quotes  []bundle.Citation
		absence *bundle.Absence
		want    bool
	}{
		"nothing":                 {nil, nil, false},
		"a quote":                 {found, nil, true},
		"one false quote":         {mixed, nil, false},
		"an absence":              {nil, &bundle.Absence{Searched: 1}, true},
		"absence and false quote": {mixed, &bundle.Absence{Searched: 1}, false},
		"empty scope":             {found, &bundle.Absence{}, false},
		"a match":                 {found, &bundle.Absence{Searched: 9, Matched: 1}, false},
	} {
		if got := Supported(&bundle.Finding{Quotes: test.quotes, Absence: test.absence}); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
