package triage

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/intake"
	. "exhibit/internal/testkit/guidetest"
	"exhibit/verifier"
)

var layouts = map[string]func([]Row) []byte{"defender": AsDefender, "sentinel": AsSentinel, "ocsf": AsOCSF}

// judged returns the first case of an export.
func judged(t *testing.T, s *Settings, export []byte) *bundle.Case {
	t.Helper()
	set, err := intake.Read(t.Context(), []collection.Input{Input("export", export)}, intake.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	for in, err := range set.Incidents() {
		var d *Draft
		if err == nil {
			d, err = Begin(t.Context(), in, s)
		}
		if err == nil {
			err = s.Judge(t.Context(), d, time.Now)
		}
		if err != nil {
			t.Fatal(err)
		}
		d.Revision, d.Seed[0] = 1, 1
		return d.Case
	}
	t.Fatal("it has no incident")
	return nil
}

func TestAHistoryClosesEachVendorsIncidents(t *testing.T) {
	for tool, write := range layouts {
		s := withHistory(t, write(Rows(pastRows())))
		export := func(rows ...string) []byte { return write(Rows(CSV(each(rows, R)...))) }
		for rows, want := range map[string]Acquaintance{
			"DetectorId=noisy": Known,
			"DetectorId=noisy;AlertId=4 DetectorId=novel": UnknownDetector,
			"DetectorId=theirs":                           UnknownDetector,
			"OrgId=5 DetectorId=noisy":                    UnknownOrganisation,
		} {
			if c := judged(t, s, export(strings.Split(rows, ";")...)); AcquaintanceWith(c) != want || IsClosed(c) != (want == Known) {
				t.Errorf("%s, %s: %s, and the gate says %s", tool, rows, AcquaintanceWith(c), c.Gate.Route)
			}
		}
		if c := judged(t, s, export("DetectorId=noisy", "AlertId=4 DetectorId=grave")); IsClosed(c) || c.Triage.Label != bundle.TruePositive {
			t.Errorf("%s: a known attack beside noise is %s", tool, c.Triage.Label)
		}
		if c := judged(t, s, CSV(R("DetectorId=noisy"))); c.Intake.History != nil {
			t.Errorf("%s's history speaks of GUIDE's incidents", tool)
		}

		file := export("DetectorId=noisy")
		c := judged(t, s, file)
		PickForSpotCheck(c, bundle.Certain)
		b := seal(t, c)
		r, err := Replay(t.Context(), b, []collection.Input{Input("export", file)}, ReplayOptions{History: new(verifier.History(s.History.Consult).Check(b))})
		if err != nil || r.Result != verifier.Pass || !b.Case.Gate.SpotCheck {
			t.Errorf("%s: %+v, %v", tool, r, err)
		}
	}
}

func TestAVendorsGradeChangesNothingThatItsIncidentIsTold(t *testing.T) {
	for tool, write := range layouts {
		var told []string
		for _, grade := range intake.Grades {
			own := "IncidentId=own DetectorId=split IncidentGrade=" + string(grade)
			c := judged(t, withHistory(t, write(Rows(pastRows(own)))), write(Rows(CSV(R(own)))))
			basis := &c.Intake.History.Basis.Value
			basis.Digest = bundle.Digest{}
			told = append(told, fmt.Sprint(basis.LeftOut, c.Records, *c.Intake.History, c.Triage.Label, c.Gate.Route))
		}
		if told[0] != told[1] || told[0] != told[2] || !strings.HasPrefix(told[0], "true") {
			t.Errorf("%s:\n%s", tool, strings.Join(told, "\n"))
		}
	}
}

func TestAnIncidentIsLeftOutThoughItsExportNamesNoTenant(t *testing.T) {
	s := withHistory(t, AsDefender(Rows(pastRows("IncidentId=own IncidentGrade=TruePositive"))))
	if c := judged(t, s, []byte("Incident name,Incident Id,Severity\nOdd,own,low\n")); !c.Intake.History.Basis.Value.LeftOut {
		t.Error("it was told its own grade")
	}
}

func TestWhatAHistoryCannotSpeakForStaysOpen(t *testing.T) {
	rows := Rows(CSV(R("DetectorId=noisy")))
	edited := func(export []byte, old, replacement string) []byte {
		return bytes.Replace(export, []byte(old), []byte(replacement), 1)
	}
	defender, sentinel := withHistory(t, AsDefender(Rows(pastRows()))), withHistory(t, AsSentinel(Rows(pastRows())))
	for name, c := range map[string]*bundle.Case{
		"merged":                   judged(t, defender, edited(AsDefender(rows), `"displayName"`, `"redirectIncidentId":"9","displayName"`)),
		"an alert with no name":    judged(t, defender, edited(AsDefender(rows), `"alerts":[`, `"alerts":[{"id":"b"},`)),
		"one page of several":      judged(t, defender, edited(AsDefender(rows), `"value"`, `"@odata.nextLink":"u","value"`)),
		"another product's alerts": judged(t, sentinel, edited(AsSentinel(rows), `"tactics"`, `"alertProductNames":["Azure Sentinel","Other"],"tactics"`)),
	} {
		if c.Intake.History == nil || IsClosed(c) {
			t.Errorf("%s: the gate says %s", name, c.Gate.Route)
		}
	}
}

func TestSpotChecksAreAShareOfTheCloses(t *testing.T) {
	s := withHistory(t, pastRows())
	closed, open := runRowsWith(t, s, "DetectorId=noisy"), runRowsWith(t, s, "DetectorId=grave")
	picked := 0
	for i := range 10_000 {
		closed.Key = bundle.CaseKey{byte(i), byte(i >> 8)}
		if PickForSpotCheck(closed, DefaultSpotChecks); closed.Gate.SpotCheck {
			picked++
		}
	}
	if PickForSpotCheck(open, bundle.Certain); picked < 430 || picked > 570 || open.Gate.SpotCheck {
		t.Errorf("%d were picked; the open one: %v", picked, open.Gate.SpotCheck)
	}
}
