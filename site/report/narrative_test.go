package report

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	g "maragu.dev/gomponents"

	"exhibit/bundle"
	"exhibit/internal/testkit/casetest"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/viewtest"
)

var tags = regexp.MustCompile(`<[^>]*>`)

func textOf(node g.Node) string { return html.UnescapeString(tags.ReplaceAllString(HTML(node), "")) }

func wantAll(t *testing.T, text string, all ...string) {
	t.Helper()
	for _, words := range all {
		if unwanted, isUnwanted := strings.CutPrefix(words, "!"); strings.Contains(text, unwanted) == isUnwanted {
			t.Errorf("want %q in:\n%.3000s", words, text)
		}
	}
}

// host returns a synthetic collection with one finding on each record that has a field named Says, which quotes its last field.
func host(lines ...string) *bundle.Case {
	c := viewtest.Of(lines...).Case
	c.Triage.Label = bundle.TruePositive
	for i := range c.Records {
		if r := &c.Records[i].Value; r.Get("Says") != "" {
			c.Detection.Findings = append(c.Detection.Findings, bundle.Finding{
				Rule: fmt.Sprint("rule-", i), Severity: bundle.Level(r.Get("Weight")), Status: bundle.Upheld, Statement: bundle.Hold(r.Get("Says")),
				Quotes: []bundle.Citation{casetest.Cite(c, i+1, r.Fields[len(r.Fields)-1].Name)}, Credit: bundle.Credit{Author: bundle.ByRules},
			})
		}
	}
	return c
}

// asOneEpisode makes each finding a step.
func asOneEpisode(c *bundle.Case) *bundle.Case {
	e := bundle.Episode{Title: casetest.Text("A break-in")}
	for i, f := range c.Findings() {
		n := f.Quotes[0].Record
		e.Steps = append(e.Steps, bundle.Step{Findings: []int{i + 1}, Count: 1, Record: n, Host: new(casetest.Cite(c, n, "Computer")), Account: new(casetest.Cite(c, n, "User"))})
	}
	c.Triage.Episodes = []bundle.Episode{e}
	return c
}

func unsealed(c *bundle.Case) View {
	return View{Bundle: &bundle.Bundle{Case: c}, Self: true, Alone: true}
}

const onFiles = "windows-event|Computer=files.example|User=EXAMPLE\\ada|"

func breakIn() *bundle.Case {
	return host(
		onFiles+"Time=2026-03-04T09:00:00Z|Weight=high|Says=A password was guessed.|WorkstationName=stranger",
		onFiles+"Time=2026-03-04T09:30:00Z|Weight=high|Says=Service installed. This matches a Sigma rule by Grace.|ServiceName=helper",
	)
}

func TestTheOpeningSaysWhenWhereWhoWhatAndWhatToDo(t *testing.T) {
	// The second is as format 1 has it, with no episode.
	for basis, c := range map[string]*bundle.Case{"gravest episode": asOneEpisode(breakIn()), "findings’ sealed quotes": breakIn()} {
		c.Remediation.Actions = []bundle.Action{{Name: "isolate_host", Target: casetest.Cite(c, 1, "Computer")}, {Name: "remove_persistence", Target: casetest.Cite(c, 2, "ServiceName")}}
		o := unsealed(c).opening(c, narrativesOf(c))
		wantAll(t, o.sentences().String()+o.basis, basis, "!Grace", "!checked",
			"an attack on 4 March 2026, from 09:00 to 09:30 UTC, involving the computer “files.example” and the account “EXAMPLE\\ada”.",
			"at 09:00, a password was guessed (“stranger”); and at 09:30, “Service installed” (“helper”).", "It is proposed to isolate that computer and remove “helper”.")
		wantAll(t, textOf(unsealed(c).narrativeSection(c, narrativesOf(c))), "This matches a Sigma rule by Grace.", "record 2")

		c.Triage.Label = bundle.BenignPositive
		wantAll(t, unsealed(c).opening(c, narrativesOf(c)).sentences().String(), "!attack", "4 March 2026")
	}
}

func TestOnlyAnExaminersSummaryOpensThePage(t *testing.T) {
	for author, want := range map[bundle.Author]string{bundle.ByExaminer: "<em>Planted</em>", bundle.ByAssistant: "!Planted"} {
		v := viewOf(t, casetest.Honest(casetest.Told, func(c *bundle.Case) {
			c.Triage.Summary = &bundle.Passage{Text: casetest.Text("*Planted* words"), Credit: casetest.Contribute(c, author, "Ada")}
		}))
		first, rest, _ := strings.Cut(HTML(v.Body()), `id="status"`)
		wantAll(t, first, want)
		if author == bundle.ByAssistant {
			wantAll(t, rest, "*Planted* words", "an AI assistant that calls itself “Ada”", "never saw 6 of the 6 records")
		}
	}
}

func TestACorrectionStandsBesideTheConclusion(t *testing.T) {
	first, rest, _ := strings.Cut(HTML(viewOf(t, casetest.Honest(casetest.Corrected)).Body()), `id="status"`)
	wantAll(t, first, "Someone signed in from outside.", "The examiner “Ada” overruled “True positive” and refuted 1 finding. Withdrawn: 1 action.")
	wantAll(t, rest, "The examiner “Ada” changed it to “Inconclusive”: Only the sign-in is left.")
}

func TestAModelGetsNoCreditForTheRules(t *testing.T) {
	c := breakIn()
	c.Triage.Agent, c.Triage.Author = bundle.Agent{Backend: bundle.Model, Model: new(casetest.Text("m"))}, bundle.ByRules
	wantAll(t, proposer(c), "Built-in rules. A language model (m) took part, but the label is not its own. It made no finding")
	c.Triage.Author, c.Detection.Findings[0].Author = bundle.ByModel, bundle.ByModel
	wantAll(t, proposer(c), "!not its own", "It made 1 finding, and the built-in rules 1.")
}

func TestDoubtfulTimesAreMarkedAndGiveNoOrder(t *testing.T) {
	c := asOneEpisode(host(
		onFiles+"Time=2026-03-04T09:00:00Z|TimeZoneAssumed=UTC|Weight=high|Says=First.|A=one",
		"linux-event|Computer=web|User=bob|Time=Mar 3 08:00:00|YearAssumed=none|SecondOfLog=5|Weight=high|Says=Second.|A=two",
		onFiles+"Weight=high|Says=Third.|A=three",
	))
	v := unsealed(c)
	wantAll(t, v.opening(c, narrativesOf(c)).sentences().String(), "at 09:00 UTC (zone assumed), as far as the records give times", "Mar 3 08:00:00 (no year)", "at a time not known, third")
	for _, text := range []string{textOf(v.narrativeSection(c, narrativesOf(c))), v.Text()} {
		wantAll(t, text, "zone assumed", "not known whether they came before or after", "no time for what follows")
	}
	wantAll(t, textOf(v.findings(c)), "09:00:00 UTC (zone assumed)", "(no year)")
	wantAll(t, textOf(v.record(c, 1, nil)), "(zone assumed)", "Quoted by finding 1")
}

func TestOrdinaryStepsDoNotDrownGraveOnes(t *testing.T) {
	var lines []string
	for i := range 300 {
		weight, says := "low", "Ordinary"
		if i%100 == 50 {
			weight, says = "high", fmt.Sprint("Grave ", i)
		}
		lines = append(lines, fmt.Sprintf("%sTime=%s|Weight=%s|Says=%s|A=act %d", onFiles, time.Unix(1e9+int64(i), 0).UTC().Format(time.RFC3339), weight, says, i))
	}
	c := asOneEpisode(host(lines...))
	v, s := unsealed(c), &narrativesOf(c)[0]
	wantAll(t, textOf(v.narrative(c, s, 1)), "Grave 50", "Grave 150", "Grave 250", "50 minor steps, from 01:46:40 to 01:47:29", "99 minor steps", "!Ordinary")
	v.wanted = &continuation{name: "episode-1-step-52"}
	v.narrative(c, s, 1)
	wantAll(t, textOf(v.wanted.node), "act 51", "act 149", "!act 150")
}

func TestAFoldOpensInAnEpisodeThatWasItselfFolded(t *testing.T) {
	var lines []string
	for i := range 2 * leadingInOthers {
		lines = append(lines, fmt.Sprintf("%sTime=2026-03-04T09:00:0%dZ|Weight=high|Says=Step %[2]d|A=act %[2]d", onFiles, i))
	}
	c := asOneEpisode(host(lines...))
	c.Triage.Episodes = slices.Repeat(c.Triage.Episodes, narrativesAtOnce+1)
	v := View{Bundle: &bundle.Bundle{Case: c, Sealer: corpus.Key("sealer").PublicKey()}}
	for n := 2; n <= len(c.Triage.Episodes); n++ {
		wantAll(t, textOf(v.More(fmt.Sprintf("episode-%d-step-%d", n, leadingInOthers+1), 0)), "act 5", "act 9", "!act 4")
	}
}

func TestOneOfAKindIsSpokenOfInTheSingular(t *testing.T) {
	c := host(slices.Repeat([]string{onFiles + "Weight=low|Says=Ordinary|A=act"}, findingsAhead+1)...)
	wantAll(t, textOf(View{Bundle: &bundle.Bundle{Case: c}}.findings(c)), "1 more is in the bundle")
	c.Masked = map[int]*bundle.Masked{1: {}}
	wantAll(t, withheldText(&bundle.Bundle{Case: c, Withheld: map[bundle.Kind]int{bundle.KindRecord: 2}}, 3), "Of those records, 1 is shown with")
}

func TestAnIncidentIsToldByItsAlerts(t *testing.T) {
	v := viewOf(t, casetest.Honest())
	first, rest, _ := strings.Cut(textOf(v.Body()), "What happened")
	wantAll(t, first, "Detectors raised ", "from the incident’s alerts", "the account ")
	wantAll(t, rest, "The alerts", "record 1")
}

func TestTheProcessTreeGoesByIdNameAndTime(t *testing.T) {
	start := func(clock, id, image, parentID, parent string) string {
		return onFiles + "Time=2026-03-04T" + clock + "Z|ProcessId=" + id + "|Image=C:\\" + image + "|ParentProcessId=" + parentID + "|ParentImage=C:\\" + parent + "|CommandLine=x"
	}
	c := asOneEpisode(host(
		start("08:00:00", "10", "earlier.exe", "1", "other.exe"),
		start("09:00:00", "10", "word.exe", "2", "explorer.exe"),
		onFiles+"Time=2026-03-04T09:01:00Z|EventID=4688|NewProcessId=0x14|ProcessId=0xa|Weight=high|Says=A shell.|NewProcessName=C:\\cmd.exe",
		start("09:01:01", "20", "cmd.exe", "10", "word.exe")+"|Weight=high|Says=The same shell.|A=b",
		start("10:00:00", "10", "later.exe", "1", "other.exe"),
	))
	tree := textOf(unsealed(c).processTree(c, &narrativesOf(c)[0]))
	if !regexp.MustCompile(`explorer.exe.*in no record└ word.exe.*record 2  └ cmd.exe.*findings 1, 2$`).MatchString(tree) {
		t.Error(tree)
	}
}

// Whatever one kind of part holds must be gone from the page with it, unless another that is shown holds it too.
func TestAPublicCopyShowsNothingThatItWithholds(t *testing.T) {
	full := viewOf(t, casetest.Honest(casetest.Told, casetest.Large, func(c *bundle.Case) {
		c.Intake.Sources[0].File.Value.Unzoned = 3
		for i := range c.Records {
			c.Records[i].Value.Time = c.Records[i].Value.Time.AddDate(0, 0, -40) // away from the day of sealing
		}
	}))
	c := full.Shown().Case
	secrets := []string{"The break-in", "A sign-in, and then", string(c.Findings()[0].Statement.Value[:12]), c.Record(1).Value.Time.Format(longDate)}
	for _, s := range c.Triage.Episodes[0].Steps {
		for _, q := range s.Citations() {
			secrets = append(secrets, string(q.Quote.Value.Value))
		}
	}
	all := func(v View) string {
		return html.UnescapeString(HTML(g.Group{v.Body(), v.Appendix(), v.Whole(1)})) + v.Text() + v.Title()
	}
	wantAll(t, all(full), append(secrets, "taken for UTC: 3")...)
	data, err := full.Shown().Withhold(func(int, bundle.Kind) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	public := all(View{Report: verified(data), Self: true})
	wantAll(t, public, each(secrets, func(s string) string { return "!" + s })...)
	wantAll(t, public, "Public copy.", "6 of its 6 records", "Doubtful times", "The full copy may list", "!no time had to be assumed", "!no time for what follows", "at a time that this copy withholds")
}

func TestBlindSpotsPutTheGravestFileFirst(t *testing.T) {
	c := breakIn()
	for i := range 30 {
		c.Intake.Sources = append(c.Intake.Sources, bundle.Source{Status: bundle.OnlyListed, File: bundle.Hold(bundle.File{Name: bundle.Text(fmt.Sprint("other", i)), Reason: "unknown"})})
	}
	c.Intake.Sources = append(c.Intake.Sources, bundle.Source{Status: bundle.PartlyRead, File: bundle.Hold(bundle.File{Name: "logs/Security.evtx", Reason: "it is cut short"})})
	v := unsealed(c)
	v.wanted = &continuation{name: "unread", from: 6}
	wantAll(t, textOf(v.blindSpots(v.Bundle)), "Files not read in fulllogs/Security.evtx: partly read (it is cut short).other0", "25 more files")
	wantAll(t, textOf(v.wanted.node), "other5:", "other29:", "!other4:")
	wantAll(t, howMuchSeen(c).words, "such as “Security.evtx”")
}

func TestAStepWhoseSecondFindingQuotesNothingIsTold(t *testing.T) {
	c := asOneEpisode(breakIn())
	c.Detection.Findings = append(c.Detection.Findings, bundle.Finding{Severity: bundle.Critical, Status: bundle.Upheld, Statement: casetest.Text("No log was cleared.")})
	c.Triage.Episodes[0].Steps[0].Findings = []int{1, 3}
	wantAll(t, textOf(unsealed(c).narrativeSection(c, narrativesOf(c))), "No log was cleared")
}

// BenchmarkALargeCase renders what a page has of a synthetic case of 85,000 records and 2,000 findings, in one episode.
func BenchmarkALargeCase(b *testing.B) {
	lines := make([]string, 85_000)
	for i := range lines {
		lines[i] = fmt.Sprintf("%sTime=%s|ProcessId=%d|ParentProcessId=%d|Image=p.exe|CommandLine=p %d", onFiles, time.Unix(1e9+int64(i), 0).UTC().Format(time.RFC3339), i+2, i/2+1, i)
		if i%42 == 0 && i < 84_000 {
			lines[i] += fmt.Sprintf("|Weight=%s|Says=Rule %d matched.|A=act %d", bundle.Levels[1+i%4], i%100, i)
		}
	}
	c := asOneEpisode(host(lines...))
	v := unsealed(c)
	for b.Loop() {
		narratives := narrativesOf(c)
		b.ReportMetric(float64(len(HTML(g.Group{v.summary(c, narratives, nil), v.narrativeSection(c, narratives), v.Findings("", 0)}))), "bytes")
	}
}
