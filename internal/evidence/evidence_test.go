package evidence_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"exhibit/internal/evidence"
	"exhibit/internal/testkit/evidencetest"
)

func TestFlatten(t *testing.T) {
	fields, err := evidence.Flatten([]byte("{\"a\":{\"b\":[1,{\"c\":null},2.50]},\"n\":18446744073709551617,\"s\":\"\xff\\n\",\"s\":true}"))
	if got, want := fmt.Sprintf("%q", fields), `[{"a.b" "1"} {"a.b" "2.50"} {"n" "18446744073709551617"} {"s" "\xff\n"} {"s" "true"}]`; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	for _, bad := range []string{`[]`, `{"a":1} x`, `{"a":`, strings.Repeat(`{"a":`, 99) + "1" + strings.Repeat("}", 99)} {
		if _, err := evidence.Flatten([]byte(bad)); err == nil {
			t.Errorf("%.20s was flattened", bad)
		}
	}
}

func objects(t *testing.T, text string) (found []string, lost int) {
	t.Helper()
	found, out := split(t, text)
	return found, out.Lost
}

// Each holds two whole entries.
var entryLists = map[string]int{
	"{\"a\":1}\n{\"a\":2}\n": 0,
	`[{"a":1},{"a":2}]`:      0,
	"[\n  {\n    \"a\": 1\n  },\n  {\n    \"a\": 2\n  }\n]": 0,
	`{"a":1}{"a":2}`: 0,
	`{"@odata.context":"x","value":[{"a":1}],"@odata.nextLink":"y"}{"value":[{"a":2}]}`: 0,
	"{\"a\":1}\n{\"a\":\"cut\n{\"a\":2}\n":                                              1,
	"{\"a\":1}\nnoise\nnoise\n{\"a\":2}\n":                                              2,
	"{\"a\":1}\n{\"value\":[{\"a\":2}]}\n":                                              0,
	"[\n{\"a\":1},\r\n{\"a\":2},\n]\n":                                                  0,
	`[{"a":1},{"a":2},{"a":`:                                                            1,
	`[{"a":1},{"a":2}`:                                                                  1,
	"[\n {\"a\":1},\n {\n  \"b\": ?,\n  \"inner\":\n  {\"a\":9}\n },\n {\"a\":2}\n]":    1,
}

func TestEntriesSurviveDamage(t *testing.T) {
	for text, want := range entryLists {
		if found, lost := objects(t, text); !slices.Equal(found, []string{`{"a":1}`, `{"a":2}`}) || lost != want {
			t.Errorf("%q: found %q and lost %d, want %d lost", text, found, lost, want)
		}
	}
}

func TestStretchesKeepTheOrderOfEntriesAndLosses(t *testing.T) {
	var text strings.Builder
	for i := range 5000 {
		if fmt.Fprintf(&text, "{\"a\":\"%*d\"}\n", i%700, i); i%1100 == 0 {
			text.WriteString("noise\n")
		}
	}
	var whole, parted []string
	var plain, batchItem evidence.Sink
	note := func(seen *[]string, out *evidence.Sink, position string, object []byte) error {
		*seen = append(*seen, fmt.Sprint(position, string(object), out.Losses))
		return nil
	}
	f, stretches := evidencetest.File(text.String()), 0
	batchItem.Schedule = func(decode func(*evidence.Sink) error) error { stretches++; return decode(&batchItem) }
	err := errors.Join(
		evidence.EachObject(t.Context(), f, &plain, func(position string, object []byte) error { return note(&whole, &plain, position, object) }),
		evidence.EachObjectInStretches(t.Context(), f, &batchItem, func(out *evidence.Sink, position string, object []byte) error {
			return note(&parted, out, position, object)
		}))
	if err != nil || len(whole) != 5000 || !slices.Equal(parted, whole) || batchItem.Lost != 5 || stretches < 5 {
		t.Errorf("%d entries, and %d in %d stretches, which lost %d: %v", len(whole), len(parted), stretches, batchItem.Lost, err)
	}
	calls := 0
	err = evidence.EachLineInStretches(t.Context(), f, new(evidence.Sink), func(*evidence.Sink, string, string) error { calls++; return io.ErrClosedPipe })
	if !errors.Is(err, io.ErrClosedPipe) || calls != 1 {
		t.Errorf("an error ended the reading after %d lines, as %v", calls, err)
	}
}

func TestLongEntriesAreLostAlone(t *testing.T) {
	text := "{\"a\":1}\n{\"a\":\"" + strings.Repeat("x", evidence.MaxEntry) + "\"}\n{\"a\":2}\n"
	if found, lost := objects(t, text); len(found) != 2 || lost != 1 {
		t.Errorf("found %d objects and lost %d", len(found), lost)
	}
	var lines []int
	out := new(evidence.Sink)
	err := evidence.EachLine(t.Context(), evidencetest.File(text), out, func(n int, _ string) error {
		lines = append(lines, n)
		return nil
	})
	if err != nil || !slices.Equal(lines, []int{1, 3}) || !strings.Contains(fmt.Sprint(out.Losses), "line 2: it is longer than the limit of 16 MiB") {
		t.Errorf("read lines %v and lost %q: %v", lines, out.Losses, err)
	}
}

func TestLinesMayEndInACarriageReturn(t *testing.T) {
	long := strings.Repeat("x", 70<<10)
	for text, want := range map[string][]string{
		"a\rb\r\rc\r":                  {"1a", "2b", "4c"},
		"a\rb\r\n":                     {"1a", "2b"},
		"\xff\xfea\x00\r\x00b\x00":     {"1a", "2b"},
		"a\r" + long + "\rb":           {"1a", "2" + long, "3b"},
		"a\rforged\nb\n":               {"1a\rforged", "2b"},
		"a\r" + long[:9000] + "\nb\rc": {"1a\r" + long[:9000], "2b\rc"},
	} {
		var got []string
		err := evidence.EachLine(t.Context(), evidencetest.File(text), new(evidence.Sink), func(n int, line string) error {
			got = append(got, fmt.Sprint(n, line))
			return nil
		})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%.20q gave %.20q: %v", text, got, err)
		}
	}
}

func FuzzEachObject(f *testing.F) {
	for text := range entryLists {
		f.Add(text)
	}
	f.Add(logAnalyticsReply)
	f.Add(`{"took":1,"hits":{"total":{"value":9},"hits":[{"a":1}],"items":[]},"by":"kim"}`)
	f.Fuzz(func(t *testing.T, text string) {
		out := new(evidence.Sink)
		_ = evidence.EachObject(t.Context(), evidencetest.File(text), out, func(position string, object []byte) error {
			if object[0] != '{' || !jsontext.Value(object).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
				t.Errorf("%s is not an object: %q", position, object)
			}
			if _, err := evidence.Flatten(object); err != nil && !strings.Contains(err.Error(), "limit") {
				t.Errorf("%s: %v", position, err)
			}
			return nil
		})
	})
}
