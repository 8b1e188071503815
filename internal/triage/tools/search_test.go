package tools

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/triage/tools/index"
)

const windowsEvent = "windows-event"

func logons() *Box {
	return boxOf(
		record(windowsEvent, 1, "EventID=4625|Channel=Security|Computer=dc.corp.example|TargetUserName=Администратор|LogonType=3|Version=7"),
		record(windowsEvent, 2, "EventID=4624|Channel=Security|Computer=DC|TargetUserName=АДМИНИСТРАТОР|LogonType=10|IpAddress=::ffff:192.0.2.7"),
		record(windowsEvent, 61, "EventID=7|Channel=Vendor-Security-Agent|Computer=ws|Size=0x200|@host=dc"),
		record("linux-event", 62, "LogSource=linux/sshd|Computer=web|Action=logon|Outcome=success|TargetUserName=bob|SourceIp=192.0.2.7|Size=90"),
		record("memory", -1, "dll=a|dll=b|dll=A"),
		bundle.Part[bundle.Record]{Withheld: true},
	)
}

func TestFilters(t *testing.T) {
	where := func(field, op, value string, records ...int) exchange {
		return exchange{"search", fmt.Sprintf(`{"where":[{"field":%q,"op":%q,"value":%q}]}`, field, op, value), records, fmt.Sprintf(`"matches":%d,`, len(records))}
	}
	expect(t, logons(), []exchange{
		where("targetusername", "is", "администратор", 1, 2), where("", "contains", "ИСТРА", 1, 2), where("EventID", "is", "462"),
		where("EventID", "starts", "462", 1, 2), where("Computer", "ends", ".EXAMPLE", 1), where("EventID", "in", "7, 4624", 2, 3),
		where("dll", "is_not", "b", 1, 2, 3, 4), where("Channel", "not_contains", "secu", 4, 5), where("EventID", "not_in", "7,4624", 1, 4, 5),
		where("EventID", "not_starts", "46", 3, 4, 5), where("EventID", "not_ends", "5", 2, 3, 4, 5),
		where("Size", "above", "90", 3), where("Size", "below", "0x200", 4), where("Size", "exists", "", 3, 4), where("Computer", "absent", "", 5),
		// A record's own field cannot pass for a derived one.
		where("@host", "is", "DC.other.example", 1, 2), where("@address", "is", "192.0.2.7", 2, 4), where("@account", "is", "BOB", 4),
		// Text is not found across two values, in a field's name, nor in a record's kind.
		where("", "contains", "4625Security"), where("", "contains", "LogonType"), where("", "contains", "memory"),
		{"search", `{"text":"192.0","where":[{"field":"@event","value":"4624"},{"field":"LogonType","value":"10"}]}`, []int{2}, ""},
		{"search", `{"source":"security"}`, []int{1, 2}, ""},
		{"search", `{"source":"SSH"}`, []int{4}, ""},
		{"search", `{"from":"2024-06-01 00:02","to":"2024-06-01T01:01"}`, []int{2, 3}, "1 records have no full date"},
		{"search", `{"from":"2024-06-01T03:02:00+02:00"}`, []int{4}, ""},
		{"search", `{"to":"2024-06-01"}`, []int{1, 2, 3, 4}, ""},
		{"search", `{"source":"security","show":["logontype"]}`, []int{1, 2}, `"fields":{"LogonType":"3"}}`},
		{"search", `{"text":"4625"}`, []int{1}, `"LogonType":"3"},"fieldsLeftOut":1`},
		{"search", `{"field":"Version"}`, []int{1}, `"Version":"7"`},
		{"record", `{"number":1}`, []int{1}, `"Version":"7"`},
	})
}

func TestWrongCallsAndEmptyAnswersSayWhatWouldHelp(t *testing.T) {
	expect(t, logons(), []exchange{
		{"search", `{"field":"Logon_Type","text":"3"}`, nil, `"noSuchFieldTry":["LogonType",`},
		{"search", `{"where":[{"field":"Logon_Type","op":"is_not","value":"3"}],"limit":1}`, []int{1}, `"noSuchFieldTry":["LogonType",`},
		{"search", `{"source":"sysmon"}`, nil, `"commonestValues":["Security","Vendor-Security-Agent","linux/sshd","memory"]`},
		{"search", `{"text":"bob","source":"Security"}`, nil, `"value":"bob","matchesAlone":1},{"field":"@source","value":"Security","matchesAlone":2}`},
		{"search", `{"text":"nowhere"}`, nil, "1 records of the evidence were not searched"},
		{"search", `{"from":"2030-01-01"}`, nil, "count by @day"},
		{"search", `{"from":"yesterday"}`, nil, "such as 2024-06-01"},
		{"search", `{"from":"2024-06-02","to":"2024-06-01"}`, nil, "later than"},
		{"search", `{"where":[{"op":"above","value":"many"}]}`, nil, "take a number"},
		{"search", `{"show":["Computr"],"limit":1}`, []int{1}, `"noSuchFieldTry":["Computer",`},
		{"search", `{"query":"x"}`, nil, `\"where\":[`},
		{"entity", `{"value":"192.0.2"}`, nil, "whole value"},
		{"count", `{"by":"UserName"}`, nil, `"noSuchFieldTry":["TargetUserName",`},
		{"record", `{"number":1,"field":"User"}`, nil, `"fields":["TargetUserName",`},
		{"record", `{"number":6}`, nil, "withholds"},
		{"timeline", `{"around":7}`, nil, "from 1 to 6"},
		{"process", `{"record":5}`, nil, "names no process"},
		{"episode", `{"number":1}`, nil, "the case has 0"},
		{"shell", `{}`, nil, "no such tool"},
	})
}

func TestCounts(t *testing.T) {
	expect(t, logons(), []exchange{
		{"count", `{"by":"@account"}`, nil, `"matches":5,"withoutTheField":2,"groupCount":2,"groups":[{"value":"Администратор","count":2,"record":1,` +
			`"first":"2024-06-01T00:01:00Z","last":"2024-06-01T00:02:00Z"},{"value":"bob","count":1,"record":4,`},
		{"count", `{"by":"@account","order":"rarest","limit":1}`, nil, `"value":"bob","count":1,"record":4,"first":"2024-06-01T01:02:00Z"}],"next":{"skip":1}`},
		{"count", `{"by":"@account","and":"@address","source":"Security"}`, nil, `"and":"","count":1,"record":1,`},
		{"count", `{"by":"dll"}`, nil, `[{"value":"a","count":1,"record":5},{"value":"b","count":1,"record":5}]`},
		{"count", `{"by":"@hour","skip":1}`, nil, `"withoutTheField":1,"groupCount":2,"groups":[{"value":"2024-06-01T01:00:00Z","count":2,`},
		{"count", `{"by":"@host","and":"@day","order":"latest"}`, nil, `"groups":[{"value":"web","and":"2024-06-01T00:00:00Z"`},
		{"count", `{"by":"@field","limit":1}`, nil, `{"value":"Computer","count":4,`},
	})
}

func TestCountSaysWhenThereAreTooManyValues(t *testing.T) {
	// One record has more terms than two bytes can count.
	wide := record("odd", 1, "n=0")
	for i := range index.MostGroups {
		wide.Value.Fields = append(wide.Value.Fields, bundle.Field{Name: "n", Value: bundle.Text(fmt.Sprint(i + 1))})
	}
	expect(t, boxOf(record("odd", 0, "n=5"), wide, record("odd", 2, "n=5")), []exchange{
		{"count", `{"by":"n","limit":1}`, nil, `"groupCount":100000,"groups":[{"value":"5","count":3,`},
		{"count", `{"by":"n"}`, nil, "but 1 records have others"},
		{"search", `{"text":"99999"}`, []int{2}, `"99999"`},
	})
}

// walk follows a cursor to its end, and returns the records of each page.
func walk(t *testing.T, b *Box, tool string, arguments map[string]any, cursor string) (pages [][]int) {
	t.Helper()
	for {
		r := ask(t, b, tool, string(Encode(arguments)))
		var reply map[string]any
		if err := json.Unmarshal(r.JSON, &reply); err != nil || r.Refused || len(r.JSON) > LongestResult || len(pages) > 1000 {
			t.Fatalf("%v: %.300s", err, r.JSON)
		}
		next, hasMore := reply[cursor].(map[string]any)
		if pages = append(pages, r.Records); !hasMore {
			return pages
		}
		maps.Copy(arguments, next)
	}
}

func TestPagesGiveEachRecordOnce(t *testing.T) {
	// The records span several blocks, are out of order, and some are so long that a page is full before its limit.
	random := rand.New(rand.NewPCG(3, 4))
	var records []bundle.Part[bundle.Record]
	var wanted []int
	for n := 1; n <= 20_000; n++ {
		pairs := fmt.Sprint("n=", n)
		if random.IntN(100) == 0 {
			pairs, wanted = pairs+"|mark=Yes"+strings.Repeat("|pad="+strings.Repeat("x", 300), random.IntN(5)), append(wanted, n)
		}
		records = append(records, record("odd", random.IntN(50)-1, pairs))
	}
	b := boxOf(records...)
	type call = map[string]any
	for tool, arguments := range map[string]call{"search": {"text": "yes", "limit": 50}, "entity": {"value": "yes"}} {
		if got := slices.Concat(walk(t, b, tool, arguments, "next")...); !slices.Equal(got, wanted) {
			t.Errorf("%s gave %v", tool, got)
		}
	}
	slices.SortFunc(wanted, func(m, n int) int {
		return index.ByTime(index.HitOf(m, &records[m-1].Value), index.HitOf(n, &records[n-1].Value))
	})
	for _, limit := range []int{1, 7, 50} {
		later := walk(t, b, "timeline", call{"value": "yes", "limit": limit, "around": wanted[90]}, "next")
		earlier := walk(t, b, "timeline", call{"value": "yes", "limit": limit, "around": wanted[90]}, "previous")
		slices.Reverse(earlier)
		if got := slices.Concat(append(earlier, later[1:]...)...); !slices.Equal(got, wanted) || !slices.Contains(later[0], wanted[90]) {
			t.Errorf("in pages of %d, the timeline is %v", limit, got)
		}
	}
}

func TestEveryFieldOfAWideRecordCanBeRead(t *testing.T) {
	b := boxOf(record("odd", 1, strings.Repeat("pad="+strings.Repeat("x", 900)+"|", 20)+"last=end"))
	expect(t, b, []exchange{
		{"record", `{"number":1}`, []int{1}, `"fieldsLeftOut":8,"next":{"offset":13}`},
		{"record", `{"number":1,"offset":13}`, []int{1}, `"last":"end"}}`},
	})
}
