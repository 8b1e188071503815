package sigma

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
)

// inputs are the rules a, b and c, for the events whose K has that letter.
var inputs = func() (text string) {
	for _, name := range []string{"a", "b", "c"} {
		text += "---\nname: " + name + "\n" + ruleText("service: system", "s: {K|contains: "+name+"}, condition: s")
	}
	return text
}()

func correlations(t testing.TB, bodies ...string) *Set {
	t.Helper()
	sources := []Source{{"inputs.yml", inputs}}
	for i, body := range bodies {
		if !strings.Contains(body, "timespan") {
			body += ", timespan: 10s"
		}
		sources = append(sources, Source{"c.yml", fmt.Sprintf("title: C%d\nname: c%[1]d\ncorrelation: {%s}\n", i, body)})
	}
	set, problems := Parse(sources)
	if problems = append(problems, set.Unlinked()...); len(problems) > 0 {
		t.Fatal(problems)
	}
	return set
}

// timed makes events from "K@second,Name=value,…", with spaces between.
func timed(list string) (records []*bundle.Record) {
	for event := range strings.FieldsSeq(list) {
		head, fields, _ := strings.Cut(event, ",")
		k, second, isTimed := strings.Cut(head, "@")
		r := synthetic("system 1", "K="+k+"¦"+strings.ReplaceAll(fields, ",", "¦"))
		if isTimed {
			r.Time = time.Unix(1e9+int64(must(strconv.Atoi(second))), 0)
		}
		records = append(records, r)
	}
	return records
}

// summary has each burst's count and seconds, and its measure.
func summary(found []Correlated) string {
	var bursts []string
	for _, c := range found {
		for _, b := range c.Bursts {
			bursts = append(bursts, fmt.Sprintf("%d/%d", b.Count, b.Seconds))
			if _, measure, ok := strings.Cut(b.Measure, " was "); ok {
				bursts[len(bursts)-1] += "=" + measure
			}
		}
	}
	return strings.Join(bursts, " ")
}

func TestCorrelations(t *testing.T) {
	const (
		count    = "type: event_count, rules: [a, b], condition: "
		three    = count + "{gte: 3}"
		values   = "type: value_count, rules: a, condition: "
		temporal = "type: temporal, rules: [a, b, c]"
		inOrder  = "type: temporal_ordered, rules: [a, b, c]"
		numbers  = "a@0,V=1 a@1,V=2 a@2,V=9 a@3,V=4 a@4,V=x a@5"
		many     = "type: event_count, rules: a, group-by: U, condition: {gte: 3} ; "
		thenB    = "type: temporal_ordered, rules: [c0, b], group-by: U"
	)
	for _, c := range [][3]string{
		{three, "a@0 b@5 a@10", "3/10"},
		{three, "a@0 b@5 a@11", ""},
		{three, "a@0 ab@1 c@2 a", ""},
		{three, "a@0 a@4 a@8 a@12 a@16 a@40 a@60 a@60 a@60", "5/16 3/0"},
		{three + ", group-by: [U, H]", "a@0,U=x,H=1 a@1,U=X,H=1 a@2,U=x,H=2 a@3,U=y,H=1 a@4,U=x,H=1", "3/4"},
		{three + ", group-by: [U, H]", "a@0,U=xy a@1,U=x,H=y a@2,H=xy", ""},
		{three + ", group-by: U", "a@0 a@1 a@2", ""},
		{three + ", group-by: ComputerName", "a@0 a@1 a@2 a@3,Computer=p a@4,Computer=p a@5,Computer=q", "3/2"},
		{count + "{gt: 2}", "a@0 a@1 a@30 a@31 a@32", "3/2"},
		{count + "{lt: 3}", "a@0 a@1 a@2 a@30 a@31", "2/1"},
		{count + "{lte: 1}", "a@0 a@1 a@30", "1/0"},
		{count + "{eq: 2}", "a@0 a@1 a@2 a@30 a@31", "2/1"},
		{count + "{neq: 2}", "a@0 a@1 a@2 a@30 a@31", "3/2"},
		{count + "{gt: 1, lte: 3}", "a@0 a@1 a@2 a@3 a@30 a@31 a@60", "2/1"},
		{values + "{field: V, gte: 3}", "a@0,V=p a@1,V=P a@2,V=q a@3 a@4,V=r", "4/4=3"},
		{values + "{field: V, gte: 3}", "a@0,V=p a@5,V=q a@11,V=r a@12,V=q", ""},
		{values + "{field: [V, W], gte: 2}", "a@0,V=p,W=1 a@1,V=p,W=2", "2/1=2"},
		{temporal, "c@0 a@1 b@10", "3/10"},
		{temporal, "c@0 a@1 a@2 b@11", ""},
		{temporal + ", condition: {gte: 2}", "c@0 a@1", "2/1"},
		{"type: temporal, rules: [a, b], group-by: ip, aliases: {ip: {a: From, b: To}}", "a@0,From=1,To=2 b@1,From=1,To=2 b@3,To=1", "2/3"},
		{inOrder, "c@0 a@1 b@2 c@3 a@4", "3/2"},
		{inOrder, "a@0 c@1 b@2", ""},
		{inOrder, "a@0 b@6 a@7 c@12", ""},
		{inOrder, "c@0 b@0 a@0", "3/0"},
		{inOrder, "ab@0 c@1", ""},
		{inOrder, "a@0 ab@1 c@2", "3/2"},
		{inOrder + ", condition: {gte: 2}", "a@0 c@1 c@30 b@31 a@32", "2/1"},
		{"type: value_sum, rules: a, condition: {field: V, gt: 15}", numbers, "4/3=16"},
		{"type: value_sum, rules: a, condition: {field: V, gt: 16}", numbers, ""},
		{"type: value_sum, rules: a, condition: {field: V, eq: 3}", "a@0,V=1e300 a@9,V=1 a@11,V=2", "2/2=3"},
		{"type: value_avg, rules: a, condition: {field: V, gte: 4}", numbers, "4/3=4"},
		{"type: value_avg, rules: a, condition: {field: V, lt: 2}", numbers, ""},
		{"type: value_median, rules: a, condition: {field: V, gt: 0}", numbers, "4/3=3"},
		{"type: value_percentile, rules: a, condition: {field: V, percentile: 75, gt: 5}", numbers, "4/3=5.25"},
		{"type: value_percentile, rules: a, condition: {field: V, percentile: 100, lt: 9}", numbers + " a@13,V=5", "2/10=5"},
		{"type: value_percentile, rules: a, condition: {field: V, lte: 25}", "a@0,V=p a@1,V=q a@2,V=p a@3,V=p", "1/0=25"},
		{"type: value_percentile, rules: a, condition: {field: V, lte: 24}", "a@0,V=p a@1,V=q a@2,V=p a@3,V=p", ""},
		{many + thenB, "a@0,U=x a@5,U=x a@9,U=x b@18,U=x", "4/18"},
		{many + thenB, "a@0,U=x a@1,U=x b@2,U=x a@3,U=x", ""},
		{many + thenB, "a@0,U=x a@1,U=x a@2,U=x b@3,U=y b@13,U=x", ""},
		{many + thenB, "a@0,U=x a@1,U=x a@2,U=x b@3,U=x a@4,U=x", "4/3"},
		{many + "type: event_count, rules: c0, timespan: 1m, condition: {gte: 2}", "a@0,U=x a@1,U=x a@2,U=x a@3,U=x", ""},
		{many + "type: value_count, rules: c0, condition: {field: U, gte: 2}", "a@0,U=x a@1,U=x a@2,U=x a@3,U=y a@4,U=y a@5,U=y a@6,U=z", "6/5=2"},
		// The inner one groups by another field than the outer.
		{values + "{field: U, gte: 2}, group-by: H ; " + thenB, "a@0,U=x,H=1 a@1,U=y,H=1 a@2,U=z,H=2 b@3,U=x b@4,U=z", "2/3"},
	} {
		set, records := correlations(t, strings.Split(c[0], " ; ")...), timed(c[1])
		for range 4 {
			if got := summary(correlate(set, records)); got != c[2] {
				t.Errorf("%s on %s gives %q, not %q", c[0], c[1], got, c[2])
				break
			}
			rand.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
		}
	}
}

func TestInputsFireAloneOnlyIfGenerated(t *testing.T) {
	const many = "type: event_count, rules: a, condition: {gte: 2}"
	records := timed("a@0 a@1 b@2")
	for _, c := range []struct {
		bodies        []string
		alone, bursts int
	}{
		{[]string{many}, 0, 1},
		{[]string{many + ", generate: true"}, 1, 1},
		{[]string{many, "type: temporal, rules: [c0, b]"}, 0, 1},
		{[]string{many, "type: temporal, rules: [c0, b], generate: true"}, 0, 2},
	} {
		set := correlations(t, c.bodies...)
		if alone, bursts := len(set.Match(records[0])), len(correlate(set, records)); alone != c.alone || bursts != c.bursts {
			t.Errorf("%q gives %d matches and %d bursts", c.bodies, alone, bursts)
		}
	}
}

func TestACorrelationSilencesNoBuiltinRule(t *testing.T) {
	rule := Builtin().Rules()[slices.IndexFunc(Builtin().Rules(), func(r *Rule) bool { return r.matchesEvents() && Builtin().standings[r] == nil })]
	own, _ := Parse([]Source{{"c.yml", "title: C\ncorrelation: {type: event_count, timespan: 1h, condition: {gte: 2}, rules: " + strings.ToUpper(rule.ID) + "}"}})
	if set := Builtin().With(own); len(own.Unlinked()) != 1 || len(set.Unlinked()) != 0 || !set.standings[rule].firesAlone() || len(set.standings[rule].branches) != 1 {
		t.Error(own.Unlinked(), set.Unlinked(), set.standings[rule])
	}
}

func TestUnusableCorrelationsAreReported(t *testing.T) {
	for reason, body := range map[string]string{
		"its type":       "type: near, rules: a, timespan: 1s",
		"from 1 to":      "type: temporal, timespan: 1s",
		"timespan":       "type: temporal, rules: a, timespan: 1h30m",
		"not a map":      "type: temporal, rules: [a, b], timespan: 1s, condition: a and b",
		"needs gt":       "type: event_count, rules: a, timespan: 1s",
		"cannot have":    "type: event_count, rules: a, timespan: 1s, condition: {gte: many}",
		"one field":      "type: value_sum, rules: a, timespan: 1s, condition: {gte: 1}",
		"no usable rule": "type: temporal, rules: [a, d], timespan: 1s",
		"back to itself": "type: temporal, rules: [self, self], timespan: 1s",
		"several rules":  "type: temporal, rules: a, timespan: 1s}\n---\nname: a\ncorrelation: {type: temporal, rules: b, timespan: 1s",
	} {
		set, problems := Parse([]Source{{"inputs.yml", inputs}, {"c.yml", "name: self\ncorrelation: {" + body + "}"}})
		if problems = append(problems, set.Unlinked()...); len(problems) != 1 || problems[0].File != "c.yml" || !strings.Contains(problems[0].Reason, reason) {
			t.Errorf("want a problem with %q, got %v", reason, problems)
		}
	}
}

func TestTurnsChangeNoBurst(t *testing.T) {
	set, random := correlations(t, "type: event_count, rules: a, group-by: U, condition: {gte: 3}", "type: temporal_ordered, rules: [c0, b], group-by: U, generate: true"), rand.New(rand.NewPCG(1, 2))
	var list strings.Builder
	for range 2000 {
		fmt.Fprintf(&list, "%c@%d,U=%d ", "aab"[random.IntN(3)], random.IntN(300), random.IntN(50))
	}
	records := timed(list.String())
	want := summary(correlate(set, records))
	defer func(usual int) { ticksInAPiece = usual }(ticksInAPiece)
	ticksInAPiece = 150
	if got := summary(correlate(set, records)); got != want || strings.Count(got, " ") < 50 {
		t.Errorf("in turns %s\nat once %s", got, want)
	}

	// One group is larger than a turn, and has a burst at each place in turn.
	set, ticksInAPiece = correlations(t, "type: event_count, rules: a, condition: {gte: 3}"), 16
	for at := range 40 {
		list.Reset()
		for i := range 40 {
			fmt.Fprintf(&list, "a@%d ", 100*i)
		}
		if got := summary(correlate(set, timed(list.String()+fmt.Sprintf("a@%d a@%d", 100*at+1, 100*at+2)))); got != "3/2" {
			t.Errorf("the burst at %d gives %q", at, got)
		}
	}
	list.Reset()
	for i := range 1000 {
		fmt.Fprintf(&list, "a@%d ", i)
	}
	if found := correlate(set, timed(list.String())); summary(found) != "1000/999" || found[0].Total != 1 || found[0].Bursts[0].Samples[4].Record != 999 {
		t.Errorf("a flood over many pieces gives %+v", found)
	}
}

func TestABusyGroupCrowdsOutNoOther(t *testing.T) {
	list := "a@5,U=rare a@6,U=rare "
	for i := range 5 * MostBursts {
		list += strings.Repeat(fmt.Sprintf("a@%d,U=busy ", 100*i), 3)
	}
	found := correlate(correlations(t, "type: event_count, rules: a, group-by: U, condition: {gte: 2}"), timed(list))
	if found[0].Total != 5*MostBursts+1 || len(found[0].Bursts) != MostBursts || !strings.Contains(summary(found), "2/1") {
		t.Errorf("%d bursts: %s", found[0].Total, summary(found))
	}
}

func TestFilters(t *testing.T) {
	const id = "0a000000-0000-4000-8000-000000000000"
	rule := "id: " + id + "\nname: r\n" + ruleText("category: process_creation", "s: {Image: a}, condition: s") +
		"---\nname: c\ngenerate: true\ncorrelation: {type: temporal, rules: r, timespan: 1s}"
	for _, c := range []struct {
		source, body, log, fields string
		isSilenced                bool
	}{
		{"product: windows", "rules: [" + id + "], s: {User: u}, condition: not s", "sysmon 1", "Image=a¦User=u", true},
		{"product: windows", "rules: [" + id + "], s: {User: u}, condition: not s", "sysmon 1", "Image=a¦User=v", false},
		{"category: process_creation", "rules: [r, other], s: {User: u}, condition: s", "sysmon 1", "Image=a¦User=u", true},
		{"category: process_creation", "rules: [r], s: {User: u}, condition: s", "sysmon 1", "Image=a¦User=v", false},
		{"", "rules: c, s: {User: u}, t: {B: 1}, condition: not s or t", "sysmon 1", "Image=a¦User=u", true},
		{"", "rules: any, s: {User: u}, t: {B: 1}, condition: s and not t", "sysmon 1", "Image=a¦User=u¦B=1", false},
		{"", "rules: any, s: {User|neq: u}, condition: s", "sysmon 1", "Image=a¦User=v", true},
		{"", "rules: any, s: {ParentImage: null}, condition: s", "sysmon 1", "Image=a¦ParentImage=p", false},
		{"", "rules: any, s: {SubjectUserName: u, Image: a}, condition: not s", "security 4688", "NewProcessName=a¦SubjectUserName=u", true},
		{"", "rules: any, s: {Image: a}, t: {Company: x}, condition: s and not t", "security 4688", "NewProcessName=a", false},
		{"product: windows, service: security", "rules: r, s: {ProcessId: '0x10'}, condition: s", "security 4688", "NewProcessName=a¦ProcessId=0x10", true},
		{"product: windows, service: security", "rules: r, s: {User: u}, condition: s", "sysmon 1", "Image=a¦User=u", false},
		{"product: linux", "rules: any, s: {User: u}, condition: s", "sysmon 1", "Image=a¦User=u", false},
	} {
		rules, _ := Parse([]Source{{"r.yml", rule}})
		filters, problems := Parse([]Source{{"f.yml", "title: F\nlogsource: {" + c.source + "}\nfilter: {" + c.body + "}"}})
		set, r := rules.With(filters), synthetic(c.log, c.fields)
		r.Time = time.Unix(1, 0)
		all := set.Examine(r)
		if len(problems) > 0 || len(all) != 1 || all[0].Quotes == nil {
			t.Fatal(c.body, problems, all)
		}
		if (all[0].SilencedBy != nil) != c.isSilenced || (len(set.Match(r)) == 0) != c.isSilenced || (all[0].Ticks == nil) != c.isSilenced {
			t.Errorf("%s on %s gives %+v", c.body, c.fields, all[0])
		}
		if (len(set.Unlinked()) > 0) != (c.source == "product: linux") {
			t.Errorf("%s: %v", c.source, set.Unlinked())
		}
	}
}

// FuzzCorrelations holds that any correlation loads or is reported, and that its bursts can be quoted.
func FuzzCorrelations(f *testing.F) {
	for kind := range correlationKinds {
		f.Add("type: "+kind+", rules: [a, inner], group-by: u, aliases: {u: {a: U}}, timespan: 9s, condition: {field: V, gte: 1}", []byte("synthetic events"))
	}
	f.Fuzz(func(t *testing.T, body string, events []byte) {
		set, _ := Parse([]Source{{"a.yml", inputs + "---\nname: inner\ncorrelation: {type: temporal_ordered, rules: [b, c], timespan: 5s}\n---\nname: outer\ncorrelation: {" + body + "}"}})
		var list strings.Builder
		for i, b := range events {
			fmt.Fprintf(&list, "%s@%d,U=%d,V=%d ", []string{"a", "b", "c", "abc"}[b&3], i+int(b>>5), b>>2&1, b>>3&3)
		}
		records := timed(list.String())
		for _, c := range correlate(set, records) {
			for _, b := range c.Bursts {
				quotes := set.Quote(&b, func(n int) *bundle.Record { return records[n] })
				if b.Count < len(quotes) || b.Count > len(records) || slices.ContainsFunc(quotes, func(own []bundle.Quote) bool { return len(own) == 0 }) {
					t.Fatalf("%+v has the quotes %v", b, quotes)
				}
			}
		}
	})
}
