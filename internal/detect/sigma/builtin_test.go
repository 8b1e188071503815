package sigma

// Each built-in rule has one line or more in testdata/examples/*.txt:
//
//	title | source | fields that match | the changes to them that stop the match
//
// Fields are Name=value¦Name=value, and a name may repeat. A change replaces the first
// field of its name, or adds one. Write \| for a bar that has a space on each side.
// A source is one of these:
//
//	sysmon 1                      a Windows service of logsource.go, and an event id
//	Some-Channel/Operational 12   a Windows channel, and an event id
//	aws/cloudtrail, linux/sshd    a record with that LogSource, with the names that its reader gives
//	web                           a request in a web server's log
//	zeek/dns, suricata/http       a network record of that tool: flow, dns, http, tls, alert or other
//
// A correlation's hit is a series of events, 10 ms apart, with » between its steps. A step may start with
// another source in brackets, and then with a count. {n} stands for the event's number within its step.
// The changes are made to every event. In their place, "fewer" leaves out the first event, and "reversed" turns the series round:
//
//	title | security 4625 | 10× TargetUserName=u{n}¦IpAddress=a » [security 4624] IpAddress=a | fewer
//
// A rule that only correlations count needs an id, an author and a name, but no example, technique or false positive.

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/attack"
	"exhibit/internal/evidence/windows"
)

func fieldsOf(text string) (fields []bundle.Field) {
	for field := range strings.SplitSeq(text, "¦") {
		if name, value, ok := strings.Cut(field, "="); ok {
			fields = append(fields, bundle.Field{Name: bundle.Text(name), Value: bundle.Text(value)})
		}
	}
	return fields
}

// synthetic makes a record from a source and fields, as an example has them.
func synthetic(source, fields string) *bundle.Record {
	record := func(kind, heading string) *bundle.Record {
		return &bundle.Record{Kind: kind, Fields: fieldsOf(heading + "¦" + fields)}
	}
	channel, id := source, ""
	if space := strings.LastIndexByte(source, ' '); space >= 0 {
		channel, id = source[:space], "¦EventID="+source[space+1:]
	}
	switch product, rest, _ := strings.Cut(source, "/"); {
	case services[channel] != nil:
		return record(windows.KindEvent, "Channel="+services[channel][0]+id)
	case id != "":
		return record(windows.KindEvent, "Channel="+channel+id)
	case product == "web":
		return record("web-request", "LogSource=web/webserver")
	case product == "zeek" || product == "suricata" || product == "capture":
		return record("network-"+rest, "Tool="+product)
	case product == "linux":
		return record("linux-event", "LogSource="+source)
	}
	return record("cloud-event", "LogSource="+source)
}

func change(r *bundle.Record, changes string) {
	for _, f := range fieldsOf(changes) {
		if i := slices.IndexFunc(r.Fields, func(own bundle.Field) bool { return own.Name == f.Name }); i >= 0 {
			r.Fields[i] = f
		} else {
			r.Fields = append(r.Fields, f)
		}
	}
}

type example struct{ source, hit, miss string }

// readExamples returns the examples by their rules' titles.
func readExamples(t *testing.T) map[string][]example {
	examples := map[string][]example{}
	files, _ := filepath.Glob("testdata/examples/*.txt")
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			if line = strings.TrimRight(line, "\r\n"); line == "" || line[0] == '#' {
				continue
			}
			row := strings.Split(line, " | ")
			if len(row) != 4 {
				t.Errorf("%s: %d columns in %s", file, len(row), line)
				continue
			}
			bars := strings.NewReplacer(` \| `, " | ")
			examples[row[0]] = append(examples[row[0]], example{row[1], bars.Replace(row[2]), bars.Replace(row[3])})
		}
	}
	return examples
}

var stepStart = regexp.MustCompile(`^(?:\[(.+?)\] )?(?:(\d+)× ?)?`)

// series makes the events of an example's hit.
func series(source, steps string) (records []*bundle.Record) {
	for step := range strings.SplitSeq(steps, " » ") {
		start := stepStart.FindStringSubmatch(step)
		count, _ := strconv.Atoi(cmp.Or(start[2], "1"))
		for n := range count {
			records = append(records, synthetic(cmp.Or(start[1], source), strings.ReplaceAll(step[len(start[0]):], "{n}", strconv.Itoa(n+1))))
		}
	}
	return records
}

// correlate numbers the records from 0.
func correlate(set *Set, records []*bundle.Record) []Correlated {
	return set.Correlate(func(use func(Tick)) {
		for n, r := range records {
			for _, m := range set.Examine(r) {
				for _, tick := range m.Ticks {
					tick.Record = uint32(n)
					use(tick)
				}
			}
		}
	})
}

func fires(rule *Rule, records []*bundle.Record) bool {
	if rule.correlation == nil {
		return slices.ContainsFunc(Builtin().Examine(records[0]), func(m Match) bool { return m.Rule == rule })
	}
	for n, r := range records {
		r.Time = time.UnixMilli(1e12 + 10*int64(n))
	}
	return slices.ContainsFunc(correlate(Builtin(), records), func(c Correlated) bool { return c.Rule == rule })
}

func TestEachBuiltinRuleHasExamples(t *testing.T) {
	examples := readExamples(t)
	for _, rule := range Builtin().Rules() {
		firesAlone := Builtin().standings[rule].firesAlone()
		if rule.Author != "Exhibit" || !uuid.MatchString(rule.ID) || firesAlone && (len(rule.FalsePositives) == 0 || len(rule.Techniques) == 0) {
			t.Errorf("%s lacks its author, id, false positives or techniques", rule.Title)
		}
		for _, id := range rule.Techniques {
			if technique, known := attack.Lookup(id); !known || technique.Retired {
				t.Errorf("%s: %s is not a current technique", rule.Title, id)
			}
		}
		if examples[rule.Title] == nil && firesAlone {
			t.Errorf("%s has no examples, or shares its title", rule.Title)
		}
		for _, example := range examples[rule.Title] {
			records := series(example.source, example.hit)
			if !fires(rule, records) {
				t.Errorf("%s misses %s", rule.Title, example.hit)
			}
			switch {
			case example.miss == "fewer" && rule.correlation != nil:
				records = records[1:]
			case example.miss == "reversed":
				slices.Reverse(records)
			default:
				for n, r := range records {
					change(r, strings.ReplaceAll(example.miss, "{n}", strconv.Itoa(n+1)))
				}
			}
			if fires(rule, records) {
				t.Errorf("%s fires on %s", rule.Title, example.miss)
			}
		}
		delete(examples, rule.Title)
	}
	for title := range examples {
		t.Errorf("the example %q has no rule", title)
	}
}
