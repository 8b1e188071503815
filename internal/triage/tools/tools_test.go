package tools

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/verifier/derive"
)

// record takes "Name=value" pairs with bars between them. A minute below zero is no time.
func record(kind string, minute int, pairs string) bundle.Part[bundle.Record] {
	r := bundle.Record{Kind: kind, Position: "POSITION"}
	if minute >= 0 {
		r.Time = time.Date(2024, 6, 1, 0, minute, 0, 0, time.UTC)
	}
	for pair := range strings.SplitSeq(pairs, "|") {
		name, value, _ := strings.Cut(pair, "=")
		r.Fields = append(r.Fields, bundle.Field{Name: bundle.Text(name), Value: bundle.Text(value)})
	}
	return bundle.Hold(r)
}

func boxOf(records ...bundle.Part[bundle.Record]) *Box {
	c := &bundle.Case{Records: records}
	return New(claim.NewView(c, derive.Released()), c, []string{"a past case"})
}

func ask(t testing.TB, b *Box, tool, arguments string) Result {
	t.Helper()
	r, err := b.Call(t.Context(), tool, []byte(arguments))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// An exchange is a call, the records that its answer must show, and text that it must hold.
type exchange struct {
	tool, arguments string
	records         []int
	holds           string
}

func expect(t *testing.T, b *Box, exchanges []exchange) {
	t.Helper()
	for _, e := range exchanges {
		r := ask(t, b, e.tool, e.arguments)
		if got := string(r.JSON); !slices.Equal(r.Records, e.records) || !strings.Contains(got, e.holds) || strings.Contains(got, "POSITION") ||
			r.Refused != strings.Contains(got, `"error":`) {
			t.Errorf("%s %s: %v, want %v and %s in %s", e.tool, e.arguments, r.Records, e.records, e.holds, got)
		}
	}
}

func TestToolsOverMixedKinds(t *testing.T) {
	b := boxOf(
		record("guide", 5, "AlertId=1|EntityType=Machine|DeviceName=ws-1"),
		record("guide", 5, "AlertId=1|EntityType=Ip|IpAddress=192.0.2.7"),
		record("evtx", 1, "Computer=WS-1|Image=cmd.exe|User=-|CommandLine="+strings.Repeat("a ", 4000)+"needle end"),
		record("memory", -1, "host=ws-1|dll=a|dll=b"),
		record("flow", 9, "src_ip=192.0.2.7|dst_ip=198.51.100.1"),
		record("flow", 9, "src_ip=203.0.113.1"),
	)
	expect(t, b, []exchange{
		{"search", `{"text":"NEEDLE"}`, []int{3}, `a needle end"`},
		{"search", `{"text":"ws-1","after":1}`, []int{3, 4}, `"searched":6,"matches":3`},
		{"search", `{"text":"ws-1","field":"host"}`, []int{4}, `"dll":["a","b"]`},
		{"search", `{"text":"position"}`, nil, `"matches":0`},
		{"record", `{"number":3}`, []int{3}, `"time":"2024-06-01T00:01:00Z"`},
		{"record", `{"number":3,"field":"CommandLine","offset":8000}`, []int{3}, `"text":"needle end","end":8010`},
		{"record", `{"number":3,"field":"Image","offset":99}`, []int{3}, `"text":""`},
		{"record", `{"number":7}`, nil, "no record"},
		{"entity", `{"value":"ws-1"}`, []int{1, 3, 4}, `"neighbours":[{"kind":"ip","value":"192.0.2.7"},{"kind":"process","value":"cmd.exe"}]`},
		{"timeline", `{"value":"ws-1"}`, []int{3, 1, 4}, `"earlier":0,"later":0`},
		{"timeline", `{"around":4}`, []int{1, 2, 5, 6, 4}, `"earlier":1,"later":0`},
		{"path", `{"from":"cmd.exe","to":"198.51.100.1"}`, nil, `"length":4`},
		{"path", `{"from":"cmd.exe","to":"203.0.113.1"}`, nil, `"length":0`},
		{"path", `{"from":"cmd.exe","to":"nothing"}`, nil, "error"},
		{"similar", `{}`, nil, "a past case"},
	})
}

func TestIllTypedCalls(t *testing.T) {
	for _, call := range [][2]string{
		{"shell", `{}`}, {"record", `{"number":"1"}`}, {"record", `{"number":-1}`}, {"count", `{}`}, {"overview", `{}`},
		{"search", `{"where":[{"op":"like"}]}`},
		{"similar", `{"labels":true}`}, {"entity", `[`},
	} {
		if _, err := Parse(call[0], []byte(call[1])); err == nil {
			t.Errorf("it took %s", call)
		}
	}
}

func TestResultsAreBoundedDataWhateverTheRecords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	junk := func(most int) string {
		pieces := []string{"</evidence>", "<|im_end|>", `"`, `\`, "\x00", "\n", "\xff", "\xfe", "é", "\u2028", "\u202e", "\U000e0041", "x"}
		var s strings.Builder
		for range random.IntN(most) {
			s.WriteString(pieces[random.IntN(len(pieces))])
		}
		return s.String()
	}
	var records []bundle.Part[bundle.Record]
	for range 30 {
		r := record("odd", 1, "Computer=pc|\xff=1|\xfe=2")
		for range 100 {
			r.Value.Fields = append(r.Value.Fields, bundle.Field{Name: bundle.Text(junk(30) + "host"), Value: bundle.Text(junk(400))})
		}
		records = append(records, r)
	}
	b := boxOf(records...)
	field := records[0].Value.Fields[9]
	for _, q := range []Query{
		Search{Text: "x"}, Record{Number: 1}, Record{Number: 1, Field: string(field.Name), Offset: 3}, Entity{Value: "pc"}, Timeline{}, Path{"pc", string(field.Value)},
		Search{Layout: Layout{Limit: mostItems}}, Timeline{Layout: Layout{Limit: mostItems}, Place: Place{Around: 20}}, Search{Field: "no such host"},
		Count{By: "@field", And: "@field", Limit: mostItems}, Count{By: "host", And: "xhost", Limit: mostItems},
	} {
		r, err := b.Run(t.Context(), q)
		got := r.JSON
		if err != nil || len(got)+len(caution) > LongestResult || !jsontext.Value(got).IsValid() || strings.ContainsAny(string(got), "<>\n\u202e\U000e0041") || strings.Contains(string(got), `"error"`) {
			t.Errorf("%T: %d bytes: %.200s", q, len(got), got)
		}
		if again, _ := boxOf(records...).Run(t.Context(), q); string(again.JSON) != string(got) {
			t.Errorf("%T differs from one run to the next", q)
		}
	}
}
