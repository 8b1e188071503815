package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"exhibit/bundle"
)

func TestSearch(t *testing.T) {
	c := host(
		`windows-event|Time=2026-03-04T09:15:00Z|User=ΟΔΥΣΣΕΥΣ|CommandLine=C:\Tools\net user /add`,
		"windows-event|Time=2026-03-05T10:00:00Z|User=Иван|Target=οδυσσευς|CommandLine=user net",
		"registry|User=İstanbul Ünal",
	)
	c.Intake.Sources[1].File.Value.Name = "hives/NTUSER.DAT"
	v, f := unsealed(c), NewFinder(c)
	for query, want := range map[string]string{
		"οδυσσευσ": "in 2 of", "ИВАН": "<mark>Иван</mark>", "ünal": "İstanbul <mark>Ünal</mark>", "user:οδυσσευς": "in 1 of", "User=иван": "in 1 of",
		"net user": "in 2 of", `"net user"`: "in 1 of", `commandline:"USER NET"`: "<mark>user net</mark>", `c:\tools`: "in 1 of",
		"2026-03-04": "in 1 of", "09:15": "in 1 of", "2026-03-05T10:00": "in 1 of", "after:2026-03-04T09:15": "in 2 of", "before:2026-03-05": "in 1 of", "file:ntuser": "in 1 of",
		"net absent":      "No record has “absent”.",
		"иван /add":       "Each part is found by itself: “иван” in 1 and “/add” in 1.",
		"Usr:иван":        "No record has a field called “Usr” either.",
		"Target:иван":     "though other fields have that value",
		"after:yesterday": "“yesterday” is not a time.",
		`<b>`:             "No record has “&lt;b&gt;”.",
		`"`:               "in 3 of",
	} {
		wantAll(t, HTML(v.Search(f, query, 1)), want)
	}
}

func TestFindingsAreFilteredCountedAndSorted(t *testing.T) {
	var lines []string
	for i := range 45 {
		lines = append(lines, fmt.Sprintf("windows-event|Computer=host%d|Time=2026-03-04T09:%02d:00Z|Weight=%s|Says=Seen.|A=b", i%3, 59-i, []string{"low", "high"}[i/40]))
	}
	c := host(lines...)
	c.Detection.Findings[3].Techniques, c.Detection.Findings[4].Status = []string{"T1110"}, bundle.Refuted
	v, numbers := unsealed(c), regexp.MustCompile(`id="finding-(\d+)"`)
	for _, test := range []struct {
		settings string
		wanted   int
		first    string
		says     []string
	}{
		{"", 0, "45 44 43", []string{"High (5)", "Low (39)", "No weight (1)", "host0 (15)", "T1110 Brute Force (1)", "The built-in rules (45)", "Showing 1 to 20."}},
		{"weight=high&host=2", 0, "44 41", []string{"2 of 45 findings", "host0 (1)", "Low (12)"}},
		{"sort=number&from=41", 0, "41 42 43", []string{"Showing 41 to 45."}},
		{"sort=host", 0, "43 40 37", nil},
		{"sort=technique", 0, "4 45 44", nil},
		{"sort=time&weight=none", 0, "5", nil},
		{"weight=high&sort=number", 22, "21 22 23", []string{"!pass the filters"}},
		{"host=nobody&from=-3&sort=%", 0, "", []string{"0 of 45", "One that this case lacks"}},
	} {
		page := HTML(v.Findings(test.settings, test.wanted))
		found := numbers.FindAllStringSubmatch(page, 3)
		if got := strings.Join(each(found, func(m []string) string { return m[1] }), " "); got != test.first {
			t.Errorf("%q starts with %s, not %s", test.settings, got, test.first)
		}
		wantAll(t, page, append(test.says, `!value="host0`)...)
	}
}

func TestALongValueShowsItsMatchAndCanBeShownWhole(t *testing.T) {
	long := strings.Repeat("é", 9000) + "needle" + strings.Repeat("x", 9000) + "end"
	c := host("windows-event|Weight=high|Says=Seen.|Script=" + long)
	c.Detection.Findings[0].Quotes[0].Quote.Value = bundle.Quote{Field: "Script", Value: "needle", Offset: new(18000)}
	v := unsealed(c)
	wantAll(t, HTML(v.record(c, 1, nil)), "é<mark>needle</mark>x", "bytes before this", "data-inexact", "!end<")
	wantAll(t, textOf(v.Whole(1)), long)
	wantAll(t, textOf(v.narrativeSection(c, narrativesOf(c))), "éneedlex")
}

func TestAPromptReadsAsText(t *testing.T) {
	for sealed, want := range map[string]string{
		`{"schema":{"a":[]},"user":"Look:\n{\"path\":\"C:\\\\x\",\"n\":[1,2]}\nDone \u00e9"}`: "user:\n  Look:\n  path: C:\\x\n  n:\n    - 1\n    - 2\n  Done é\nschema:\n  a: (none)",
		`{"text":"{\"cut\":"}`: `text: {"cut":`,
		"plain\n\n  text":      "plain\n\n  text",
	} {
		if got := readable(sealed); got != want {
			t.Errorf("%s gives:\n%s", sealed, got)
		}
	}
	deep := strings.Repeat("[", 5000) + strings.Repeat("]", 5000)
	if got := readable(deep); len(got) > 2*len(deep) {
		t.Errorf("%d bytes", len(got))
	}
}
