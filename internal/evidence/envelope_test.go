package evidence_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"exhibit/internal/evidence"
	"exhibit/internal/testkit/evidencetest"
)

func split(t *testing.T, text string) (found []string, out *evidence.Sink) {
	t.Helper()
	out = new(evidence.Sink)
	if err := evidence.EachObject(t.Context(), evidencetest.File(text), out, func(_ string, object []byte) error {
		found = append(found, strings.Join(strings.Fields(string(object)), ""))
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return found, out
}

func indented(text string) string {
	var all []string
	for line := range strings.Lines(text) {
		value := jsontext.Value(line)
		_ = value.Indent()
		all = append(all, string(value))
	}
	return strings.Join(all, "\n")
}

// Each has the entries in place of LIST, and says this of the rest of the answer.
var envelopes = map[string]string{
	`{"Records":LIST}`:                           "",
	`[{"Records":LIST},{"Records":[]}]`:          "",
	`{"records":[]}` + "\n" + `{"records":LIST}`: "",
	`{"Records":[],"items":LIST}`:                "",
	`{"signIns":LIST}`:                           "",
	`{"value":LIST,"Count":2}`:                   "",
	`{"schema":[{"name":"a"}],"results":LIST}`:   "",
	`{"data":{"items":LIST,"next":null}}`:        "",
	`{"@odata.context":"x","@microsoft.graph.tips":"a \"b\" [c]","value":LIST,"@x.y":{"z":[{}]}}`:  "",
	`{"kind":"k","etag":"\"e\"","items":LIST,"nextPageToken":"t"}`:                                 "another page follows",
	`{"Findings":LIST,"NextToken":"t","ResponseMetadata":{"RetryAttempts":0}}`:                     "another page follows",
	`{"NextToken":"t","Events":LIST}`:                                                              "another page follows",
	`{"entries":LIST,"nextPageToken":""}`:                                                          "",
	`{"value":LIST,"@odata.nextLink":"` + strings.Repeat("t", 1<<17) + `"}`:                        "another page follows",
	`{"took":1,"timed_out":false,"hits":{"total":{"value":9000000,"relation":"gte"},"hits":LIST}}`: "9000000 entries in all",
	`{"data":LIST,"has_more":true}`:                                                                "cut short",
}

func TestEnvelopesAreOpened(t *testing.T) {
	for envelope, more := range envelopes {
		for _, n := range []int{2, 9000} { // more than is looked at beforehand
			want := slices.Repeat([]string{`{"a":[{"b":1}]}`}, n)
			text := strings.Replace(envelope, "LIST", "["+strings.Join(want, ",")+"]", 1)
			for _, text := range []string{text, indented(text)} {
				found, out := split(t, text)
				if said := strings.Join(out.More, ""); !slices.Equal(found, want) || out.Lost+out.Skipped > 0 || !strings.Contains(said, more) || more == "" && said != "" {
					t.Errorf("%.90s: found %d of %d, lost %q, skipped %d, and says %q", envelope, len(found), n, out.Losses, out.Skipped, said)
				}
			}
		}
	}
}

func TestAnEnvelopeMayPassTheLimitOfAnEntry(t *testing.T) {
	entry := `{"a":"` + strings.Repeat("x", 1<<20) + `"},`
	for _, name := range []string{"Records", "other"} {
		if found, out := split(t, `{"`+name+`":[`+strings.Repeat(entry, 17)+`{}]}`); len(found) != 18 || out.Lost > 0 {
			t.Errorf("%s: found %d, and lost %q", name, len(found), out.Losses)
		}
	}
}

func TestEntriesAreNotOpened(t *testing.T) {
	for _, text := range []string{
		`{"kind":"k","id":{"time":"t"},"events":[{"name":"a"}]}`,
		`{"events":[{"name":"a"}],"actor":"kim"}`,
		`{"items":[{"name":"a"}],"time":"t"}`,
		`{"items":[{"name":"a"}],"order":1}` + "\n" + `{"items":[{"name":"b"}],"order":2}`,
		`{"alerts":[` + strings.Repeat(`{"a":1},`, 9000) + `{}],"id":"1"}`,
		`{"user":{"items":[{"name":"a"}]}}`,
		`{"value":[1,2]}`,
		`{"tags":[]}`,
		`{"rows":[],"columns":["a"]}`,
		`{"columns":["a"],"rows":[[1]]}`,
	} {
		for _, form := range []string{text, indented(text)} {
			if found, out := split(t, form); strings.Join(found, "\n") != text || out.Lost+out.Skipped > 0 {
				t.Errorf("%.90s: found %.90q, and lost %q", text, found, out.Losses)
			}
		}
	}
}

func TestWhatStandsBesideAListIsAccountedFor(t *testing.T) {
	long := strings.Repeat(`{"a":1},`, 9000)
	for text, want := range map[string]string{
		`{"by":"kim","Records":[{"a":1}]}`:                "1 found, 0 lost, 1 skipped",
		`{"Records":[` + long + `{}],"by":"kim"}`:         "9001 found, 0 lost, 1 skipped",
		`{"items":[` + long + `{}],"time":"t"}`:           "9001 found, 1 lost, 0 skipped",
		`{"Records":[{"a":1}],"NextToken":"t`:             "1 found, 1 lost, 0 skipped",
		strings.Repeat(`{"Records":[{"a":1},{"a`+"\n", 5): "5 found, 5 lost, 0 skipped",
	} {
		found, out := split(t, text)
		if got := fmt.Sprintf("%d found, %d lost, %d skipped", len(found), out.Lost, out.Skipped); got != want {
			t.Errorf("%.60s: %s, want %s", text, got, want)
		}
	}
}

const logAnalyticsReply = `{"tables":[{"name":"PrimaryResult","columns":[{"name":"a","type":"int"},{"name":"b","type":"dynamic"}],` +
	`"rows":[[1,"x"],[2],[3,[{"c":4}]],[5,6,7]]}],"error":{"code":"PartialError"}}`

func TestRowsOfATableBecomeEntries(t *testing.T) {
	for _, text := range []string{logAnalyticsReply, indented(logAnalyticsReply), strings.Replace(logAnalyticsReply, `"rows"`, `"new":1,"rows"`, 1)} {
		if found, out := split(t, text); !slices.Equal(found, []string{`{"a":1,"b":"x"}`, `{"a":3,"b":[{"c":4}]}`}) || out.Lost != 2 || len(out.More) != 1 {
			t.Errorf("found %q, lost %q, and says %q", found, out.Losses, out.More)
		}
	}
}
