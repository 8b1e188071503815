package sigma

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"exhibit/bundle"
)

func ruleText(source, detection string) string {
	return fmt.Sprintf("title: T\nlogsource: {product: windows, %s}\ndetection: {%s}\n", source, detection)
}

func setOf(t *testing.T, source, detection string) *Set {
	t.Helper()
	set, problems := Parse([]Source{{"a.yml", ruleText(source, detection)}})
	if len(problems) > 0 {
		t.Fatal(detection, problems)
	}
	return set
}

func check(t *testing.T, detection, hit, miss string) {
	t.Helper()
	set := setOf(t, "service: system", detection)
	if len(set.Match(synthetic("system 1", hit))) != 1 || len(set.Match(synthetic("system 1", miss))) != 0 {
		t.Errorf("%s should match %q and not %q", detection, hit, miss)
	}
}

// modifierCases have a search, fields that match it, and fields that do not.
var modifierCases = [][3]string{
	{`A: Éb`, "A=éB", "A=ébc"},
	{`A|cased: Ab`, "A=Ab", "A=ab"},
	{`A: 'a*b?c'`, "A=a\nbéc", "A=abc"},
	{`A: 'ab*ba'`, "A=abba", "A=aba"},
	{`A: 'a\*'`, "A=a*", "A=ab"},
	{`A: 'a\\*'`, `A=a\b`, "A=a*"},
	{`A: '\\\\a\b'`, `A=\\a\b`, `A=\a\b`},
	{`A: '*'`, "A=", "B=1"},
	{`A: ''`, "A=", "B=1"},
	{`A: null`, "B=1", "A=1"},
	{`A: 16`, "A=0x10", "A=0x16"},
	{`A: 16`, "A=16.0", "A=16.5"},
	{`A: 007`, "A=007", "A=7"},
	{`NewValue: a`, "New Value=a", "Value=a"},
	{`A|startswith: 'a\'`, `A=a\b`, `A=ba\`},
	{`A|endswith: [a, b]`, "A=cb", "A=bc"},
	{`A|contains|all: [a, b]`, "A=xbx¦A=a", "A=aa"},
	{`A|exists: true`, "A=", "B=1"},
	{`A|exists: false`, "B=1", "A="},
	{`A|neq: [a, b]`, "A=c", "A=b"},
	{`A|contains|windash: ' -a /b'`, "A=x ―a -b", "A=x +a -b"},
	{`A|re: '^a+(bc|de)$'`, "A=aade", "A=Ade"},
	{`A|re|i|m|s: '^a.b$'`, "A=x\nA\nB\ny", "A=xa b"},
	{`A|re: 'a$'`, "A=a\n", "A=a\n\n"},
	{`A|re: '[$]a\z'`, "A=$a", "A=$a\n"},
	{`A|re|startswith: 'a|b'`, "A=bx", "A=xb"},
	{`A|re|i|endswith: 'a|b'`, "A=xA", "A=Ax"},
	{`A|base64: abc`, "A=YWJj", "A=abc"},
	{`A|base64offset|contains: hello`, "A=eHhoZWxsbw==", "A=eHhoZWxwbw=="},
	{`A|wide|base64offset|contains: cmd`, "A=eABjAG0AZAA=", "A=eGNtZA=="},
	{`A|utf16be|base64: cmd`, "A=AGMAbQBk", "A=YwBtAGQA"},
	{`A|utf16|base64: cmd`, "A=//5jAG0AZAA=", "A=YwBtAGQA"},
	{`A|windash|base64: '-ab'`, "A=L2Fi", "A=K2Fi"},
	{`A|gt: 9, A|lte: 16`, "A=0x10", "A=9"},
	{`A|gte: 1.5, A|lt: 2`, "A=1.5", "A=2"},
	{`A|year: 2024, A|month: 5, A|week: 19, A|day: 6, A|hour|gte: 7, A|minute: 8`, "A=2024-05-06T07:08:09Z", "A=2024-05-06 06:08:09"},
	{`A|cidr: [10.0.0.0/8, 'fe80::/10']`, "A=::ffff:10.1.1.1", "A=110.1.1.1"},
	{`A|fieldref: B`, "A=x¦B=X", "A=x"},
	{`A|fieldref|endswith: B`, "A=xy¦B=y", "A=xy¦B=x"},
	{`A|fieldref|neq: B`, "A=x¦B=y", "A=x¦B=x"},
	{`A|expand: '\%a'`, "A=%a", "A=a"},
	{`A|expand: 'a\\\%b\%'`, `A=a\%b%`, "A=a%b%"},
	{`'|all': [one, two]`, "A=a one¦B=two b", "A=one"},
}

func TestValuesAndModifiers(t *testing.T) {
	for _, c := range modifierCases {
		check(t, "s: {"+c[0]+"}, condition: s", c[1], c[2])
	}
	check(t, "s: [ab, 'c*d'], condition: s", "B=xc-dx", "ab=1")
	check(t, "s: [{A: 1}, {B: 1, C: 1}], condition: s", "B=1¦C=1", "B=1")
	check(t, "s: {EventID: 2}, t: {A: 1}, condition: s or t", "A=1", "EventID=2")
}

func TestConditions(t *testing.T) {
	for _, c := range [][3]string{
		{"s1 or s2 and _x", "A=1", "B=1"},
		{"(s1 or s2) and _x", "A=1¦C=1", "A=1"},
		{"not s1 and s2", "B=1", "C=1"},
		{"not (s1 or s2)", "C=1", "B=1"},
		{"all of them", "A=1¦B=1", "A=1¦C=1"},
		{"1 of them", "B=1", "C=1"},
		{"1 of *", "B=1", "C=1"},
		{"1 of _*", "C=1", "B=1"},
		{"_x and not 1 of s*", "C=1", "C=1¦B=1"},
		{"[s1, _x]", "C=1", "B=1"},
	} {
		check(t, "s1: {A: 1}, s2: {B: 1}, _x: {C: 1}, condition: "+c[0], c[1], c[2])
	}
}

func TestLogSourcesAndQuotes(t *testing.T) {
	const process, renamed = "category: process_creation", "s: {Image|endswith: a.exe}, f: {OriginalFileName: a.exe}, condition: s and not f"
	const image = "s: {Image|endswith: a.exe}, condition: s"
	for _, c := range []struct{ source, detection, log, fields, quoted string }{
		{process, image, "sysmon 1", "Image=A.exe¦User=u¦Company=c", "Image=A.exe¦User=u"},
		{process, image, "sysmon 5", "Image=a.exe", ""},
		{process, image, "system 1", "Image=a.exe¦Channel=" + sysmon, ""},
		{process, image, "security 4688", "NewProcessName=a.exe", "NewProcessName=a.exe"},
		{process, renamed, "sysmon 1", "Image=a.exe¦OriginalFileName=b.exe", "Image=a.exe"},
		{process, renamed, "security 4688", "NewProcessName=a.exe", ""},
		{process, "s: {CommandLine: null}, condition: s", "security 4688", "CommandLine=", ""},
		{process, "s: {CommandLine: '-'}, condition: s", "sysmon 1", "CommandLine=-¦Computer=pc", "Channel=" + sysmon + "¦EventID=1¦Computer=pc"},
		{process, "s: {CommandLine: '%a%'}, condition: s", "sysmon 1", "CommandLine=%%a%%", "CommandLine=%%a%%"},
		{process, "s: {IntegrityLevel: High}, condition: s", "security 4688", "MandatoryLabel=S-1-16-12288", "MandatoryLabel=S-1-16-12288"},
		{"category: registry_add", image, "sysmon 12", "Image=a.exe¦EventType=DeleteKey", ""},
		{"category: registry_set", `s: {TargetObject: 'HKLM\k\v', Details: DWORD (0x0000000a)}, condition: s`, "security 4657",
			`ObjectName=\REGISTRY\MACHINE\k¦ObjectValueName=v¦NewValueType=%%1876¦NewValue=10`, `ObjectName=\REGISTRY\MACHINE\k¦ObjectValueName=v¦NewValue=10`},
		{"category: antivirus", "s: {Signature: x}, condition: s", "windefend 1116", "Threat Name=x", "Threat Name=x"},
		{"service: security", "s: {AccessList|contains: WriteData}, condition: s", "security 5145", "AccessList=%%4417", "AccessList=%%4417"},
		{"service: security", "s: {EventID: 4625}, f: {Ip: a}, condition: s and not f", "security 4625", "Ip=b", "Ip=b"},
	} {
		set, r := setOf(t, c.source, c.detection), synthetic(c.log, c.fields)
		var quoted []string
		for _, m := range set.Match(r) {
			for _, q := range m.Quotes {
				quoted = append(quoted, string(q.Field+"="+q.Value))
			}
		}
		if got := strings.Join(quoted, "¦"); got != c.quoted {
			t.Errorf("%s on %s %s quotes %q", c.detection, c.log, c.fields, got)
		}
		if r.Kind = "other"; len(set.Match(r)) > 0 {
			t.Error("a record of another kind matched")
		}
	}
}

func TestUnusableRulesAreReported(t *testing.T) {
	system := func(detection string) string { return ruleText("service: system", detection) }
	good := system("s: {A: 1}, condition: s")
	for reason, text := range map[string]string{
		"YAML":                        "a: [",
		"no rule":                     "# nothing",
		"correlation":                 "title: T\ncorrelation: {type: event_count}",
		"filter: it has no condition": "title: T\nfilter: {rules: [a]}",
		"collections":                 "action: global\n---\n" + good,
		"second document":             good + "--- {a: 1}",
		"taxonomy":                    good + "taxonomy: ecs",
		"status":                      good + "status: unsupported",
		"level":                       good + "level: dire",
		"log source":                  strings.Replace(good, "windows", "macos", 1),
		"aggregations":                system("s: {A: 1}, condition: s | count() > 5"),
		"no search":                   system("s: {A: 1}, condition: s and not 1 of f*"),
		"bracket":                     system("s: {A: 1}, condition: (s"),
		"deeply":                      system("s: {A: 1}, condition: " + strings.Repeat("not ", 99) + "s"),
		"modifier":                    system("s: {A|sounds: 1}, condition: s"),
		"together":                    system("s: {A|cidr|base64: 1}, condition: s"),
		"placeholder":                 system("s: {A|expand: '%a b%'}, condition: s"),
		"values are known":            system(`s: {A|expand: 'C:\\%a%'}, condition: s`),
		"regexp":                      system("s: {A|re: '(?<!a)'}, condition: s"),
		"empty":                       system("s: {}, condition: s"),
		"no values":                   system("s: {A|all: []}, condition: s"),
		"itself a list":               system("s: &s {A: [*s]}, condition: s"),
		"too much":                    system("s: &s {A: [" + strings.Repeat("a,", 500) + "]}, t: [" + strings.Repeat("*s ,", 500) + "], condition: t"),
		"larger":                      good + strings.Repeat(" ", maxFileSize),
	} {
		set, problems := Parse([]Source{{"a.yml", text}})
		if len(set.Rules()) > 0 || len(problems) != 1 || problems[0].File != "a.yml" || !strings.Contains(problems[0].Reason, reason) {
			t.Errorf("want a problem with %q, got %v", reason, problems)
		}
	}
}

// matchPlainly tries each rule on each event of its log source, with no index and no memory of earlier events.
func matchPlainly(set *Set, r *bundle.Record) (matches []Match) {
	e := newEvent()
	l := e.layoutOf(set, r)
	if l == nil {
		return nil
	}
	e.reset(r, l)
	for o, groups := range set.groups {
		if o.kind != l.kind || o.channel != "" && o.channel != l.channel || o.id != "" && o.id != l.id {
			continue
		}
		for _, g := range groups {
			e.view(g.feed)
			for _, i := range g.rules {
				if g.feed.admits(r) && set.rules[i].condition.eval(e) == yes {
					matches = append(matches, Match{Rule: set.rules[i]})
				}
			}
		}
	}
	slices.SortFunc(matches, func(a, b Match) int { return byID(a.Rule, b.Rule) })
	return matches
}

func sameRule(a, b Match) bool { return a.Rule == b.Rule }

// FuzzRules holds that any text loads or is reported, and that the index hides no match.
func FuzzRules(f *testing.F) {
	for _, c := range modifierCases {
		f.Add(ruleText("service: sysmon", "s: {"+c[0]+"}, t: [x], condition: 1 of s* and not (t)"), c[1])
	}
	f.Add(Builtin().Rules()[0].Text+"---\n"+Builtin().Rules()[1].Text, `Image=C:\W\cmd.exe¦CommandLine=cmd /c é`)
	f.Fuzz(func(t *testing.T, text, fields string) {
		set, problems := Parse([]Source{{"a.yml", text}})
		if len(set.Rules())+len(problems) == 0 {
			t.Fatal("there is neither a rule nor a problem")
		}
		if again, problems := Parse(set.Sources()); len(problems) > 0 || again.Digest() != set.Digest() {
			t.Fatalf("its own sources make another set: %v", problems)
		}
		r := synthetic("sysmon 1", fields)
		if got, want := set.Examine(r), matchPlainly(set, r); !slices.EqualFunc(got, want, sameRule) {
			t.Fatalf("%d matches with the index and %d without", len(got), len(want))
		}
	})
}

func TestLoadAndRebuild(t *testing.T) {
	dir, rule := t.TempDir(), ruleText("service: system", "s: {A: 1}, condition: s")
	const id = "id: 0A000000-0000-4000-8000-000000000000\n"
	for name, text := range map[string]string{
		"a.yml":    "\ufeff---\r\n" + id + rule + "author: Someone\ntags: [attack.execution, attack.t1059.001]\n---\nbroken: [\n---\nid: victim-name\n" + rule,
		"b.YAML":   id + rule,
		"notes.md": "not a rule",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("a.yml", filepath.Join(dir, "link.yml")); err != nil {
		t.Fatal(err)
	}
	set, problems, err := load(dir)
	if err != nil || len(set.Rules()) != 2 || len(problems) != 3 {
		t.Fatal(problems, err)
	}
	first, second := set.Rules()[0], set.Rules()[1]
	if first.ID[:2] != "0a" || first.Author != "Someone" || first.Level != bundle.Medium || !slices.Equal(first.Techniques, []string{"T1059.001"}) || strings.Contains(second.ID, "victim") {
		t.Errorf("got %+v and %+v", first, second)
	}
	sources := set.Sources()
	slices.Reverse(sources)
	if again, _ := Parse(sources); again.Digest() != set.Digest() || set.With(again).Digest() != set.Digest() {
		t.Error("the same rules have another digest")
	}
	sources[1].Text += "level: low\n"
	if changed, _ := Parse(sources); changed.Digest() == set.Digest() {
		t.Error("a changed rule keeps the digest")
	}
}

func TestConcurrentUse(t *testing.T) {
	set := setOf(t, "service: system", "s: {A|contains: 7}, condition: s")
	var workers sync.WaitGroup
	for range 8 {
		workers.Go(func() {
			for i := range 500 {
				if field := fmt.Sprint("A=", i); (len(set.Match(synthetic("system 1", field))) == 1) != strings.Contains(field, "7") {
					t.Errorf("wrong on %s", field)
				}
			}
		})
	}
	workers.Wait()
}

// load makes a set of the rules at a path.
func load(path string) (*Set, []Problem, error) {
	sources, unread, err := Read(path)
	set, unusable := Parse(sources)
	return set, append(unread, unusable...), err
}
