package triage

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/testkit/corpus"
	. "exhibit/internal/testkit/guidetest"
	"exhibit/internal/triage/history"
	"exhibit/site/report"
	"exhibit/verifier"
)

// pastRows are organisation 1's graded incidents, and a few of another's.
func pastRows(extra ...string) []byte {
	rows := each(extra, R)
	for _, past := range []struct {
		count int
		row   string
	}{
		{300, "DetectorId=noisy IncidentGrade=FalsePositive"},
		{200, "DetectorId=routine IncidentGrade=BenignPositive"},
		{120, "DetectorId=grave IncidentGrade=TruePositive"},
		{97, "DetectorId=risky IncidentGrade=BenignPositive"}, {3, "DetectorId=risky IncidentGrade=TruePositive"},
		{5, "DetectorId=split IncidentGrade=BenignPositive"}, {3, "DetectorId=split IncidentGrade=FalsePositive"},
		{1, "DetectorId=rare IncidentGrade=TruePositive"},
		{50, "OrgId=8 DetectorId=theirs IncidentGrade=FalsePositive"},
	} {
		for range past.count {
			rows = append(rows, R(fmt.Sprintf("%s IncidentId=past%d", past.row, len(rows)-len(extra))))
		}
	}
	return CSV(rows...)
}

func withHistory(t *testing.T, graded []byte) *Settings {
	t.Helper()
	set, err := intake.Read(t.Context(), []collection.Input{Input("past.csv", graded)}, intake.Options{Grades: true})
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	examples, err := history.Examples(t.Context(), set)
	if err != nil {
		t.Fatal(err)
	}
	model, _, err := history.Train(t.Context(), examples, true)
	if err != nil {
		t.Fatal(err)
	}
	return &Settings{Policy: policy, Marking: "TLP:CLEAR", Synthetic: true, History: model}
}

func runRowsWith(t *testing.T, s *Settings, rows ...string) *bundle.Case {
	t.Helper()
	// A second incident keeps the original out of the bundle.
	return runWith(t, s, Input("a.csv", CSV(each(append(rows, "OrgId=other"), R)...)))[0]
}

func TestDecisionsWithHistory(t *testing.T) {
	s := withHistory(t, pastRows())
	const noisy = "DetectorId=noisy"
	for _, c := range []struct {
		why, want, says string
		rows            []string
	}{
		{"always false", "FalsePositive accept close:2 auto", "The label is the graded history's prediction", []string{noisy}},
		{"history and records agree", "BenignPositive accept close:2 auto", "history agrees", []string{testFile + " DetectorId=routine"}},
		{"always an attack", "TruePositive escalate monitor:2 review", "no action contains it", []string{"DetectorId=grave"}},
		{"an attack to contain", "TruePositive accept quarantine_file:11 review", "history agrees", []string{badFile + " DetectorId=grave"}},
		{"one grave alert among noise", "TruePositive escalate monitor:2 review", "", []string{noisy, "DetectorId=routine AlertId=5", "DetectorId=grave" + secondAlert}},
		{"one rare attack among noise", "FalsePositive reject close:2 review", "usually a real attack", []string{noisy, "DetectorId=rare" + secondAlert}},
		{"now and then an attack", "BenignPositive escalate close:2 review", "1 chance in 50", []string{"DetectorId=risky"}},
		{"a doubtful score", "BenignPositive escalate close:2 review", "own score is below", []string{"DetectorId=split"}},
		{"a new detector among noise", "FalsePositive escalate close:2 review", "no graded case of the detector", []string{noisy, "DetectorId=new" + secondAlert}},
		{"another organisation's noise", "FalsePositive escalate close:2 review", "how other organisations graded", []string{"OrgId=5 DetectorId=theirs"}},
		{"a hostile record", "FalsePositive reject close:2 review", "would give TruePositive", []string{badFile + " " + noisy}},
		{"stages of an attack", "FalsePositive reject close:2 review", "several stages", []string{
			oddUser + " " + noisy, oddUser + " " + noisy + secondAlert + " Category=Exfiltration",
		}},
		{"a stranger's hostile record", "TruePositive accept quarantine_file:11 review", "says otherwise", []string{badFile + " OrgId=5 " + noisy}},
		{"nothing known", "Inconclusive accept monitor:2 review", "no verdict", []string{"OrgId=5 DetectorId=new Category=Impact"}},
	} {
		t.Run(c.why, func(t *testing.T) {
			b := seal(t, runRowsWith(t, s, c.rows...))
			said := string(b.Case.Triage.Reasons.Value)
			for _, o := range b.Case.Challenge.Objections {
				said += " " + string(o.Reason.Value)
			}
			if got := decision(b.Case) + " " + string(b.Case.Gate.Route); got != c.want || !strings.Contains(said, c.says) {
				t.Errorf("got %q, want %q\n%s", got, c.want, said)
			}
			if r, err := Replay(t.Context(), b, nil, ReplayOptions{}); err != nil || r.Result != verifier.Unknown || !cameOutTheSame(r) || !strings.Contains(r.Detail, "taken as sealed") {
				t.Errorf("replay: %+v, %v", r, err)
			}
		})
	}
}

func TestAPlaceholderIsNoDetector(t *testing.T) {
	s := withHistory(t, bytes.ReplaceAll(pastRows(), []byte("noisy"), []byte("NaN")))
	if got := decision(runRowsWith(t, s, "DetectorId=NaN")); got != "FalsePositive escalate close:2" {
		t.Error(got)
	}
}

func TestNoGradeOfItsOwnReachesABundle(t *testing.T) {
	sealedWith := func(grade string) []byte {
		row := "DetectorId=split IncidentGrade=" + grade
		c := runRowsWith(t, withHistory(t, pastRows(row)), row)
		if !c.Intake.History.Basis.Value.LeftOut {
			t.Fatal("the history does not hold the incident")
		}
		// These name the files that have the grade.
		c.Intake.Sources[0].File.Value.SHA256, c.Intake.Sources[0].File.Value.Size = bundle.Digest{}, 0
		c.Intake.History.Basis.Value.Digest = bundle.Digest{}
		data, err := bundle.Seal(c, corpus.Key("sealer"))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	if !bytes.Equal(sealedWith("TruePositive"), sealedWith("BenignPositive")) {
		t.Error("the analyst's answer reaches the bundle")
	}
}

func TestWithholdingHidesWhatHistoryTellsOfOtherIncidents(t *testing.T) {
	s := withHistory(t, pastRows())
	b := seal(t, runRowsWith(t, s, "DetectorId=noisy"))
	data, err := b.Withhold(func(int, bundle.Kind) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	shown := func(data []byte) (text string) {
		for _, member := range corpus.Unpack(data) {
			text += string(member)
		}
		view := report.View{Report: verifier.Verify(data, verifier.Options{})}
		return text + view.Text() + report.HTML(view.Body())
	}
	whole, _ := bundle.Seal(b.Case, corpus.Key("sealer"))
	for _, secret := range []string{s.History.Digest().String(), "1/past", "300 of 300", `"false":300`} {
		if !strings.Contains(shown(whole), secret) || strings.Contains(shown(data), secret) {
			t.Errorf("%s is not just in the whole copy", secret)
		}
	}
	if !strings.Contains(shown(data), "It predicts “False positive”, which is also the agents’ label. The counts behind that are ‹withheld›.") {
		t.Error("the copy does not give the prediction")
	}
}

func TestACaseGetsTheErrorRateOfItsKindOfOrganisation(t *testing.T) {
	s := withHistory(t, pastRows())
	bare := Inputs(runRowsWith(t, s, ""))
	s.ErrorRates = []bundle.ErrorRate{{Method: bundle.FixedHistory, Seen: true, Incidents: 10, Wrong: 1}}
	if c := runRowsWith(t, s, "OrgId=5"); c.Intake.ErrorRate != nil {
		t.Errorf("an unseen organisation has %+v", c.Intake.ErrorRate)
	}
	c := runRowsWith(t, s, "")
	before := Inputs(c)
	if sealed := seal(t, c).Case; *sealed.Intake.ErrorRate != s.ErrorRates[0] || Inputs(sealed) != before || before == bare {
		t.Errorf("the rate %+v does not count among the inputs, or sealing changes those", sealed.Intake.ErrorRate)
	}
}

func TestReplayFindsFewerRecordsThanTheHistorySpeaksOf(t *testing.T) {
	c := runWith(t, withHistory(t, pastRows()), Input("a.csv", CSV(R("DetectorId=noisy"))))[0]
	c.Records = append(c.Records, c.Records[0])
	c.Intake.History.Basis.Value.Precedents[0].Record = 2
	rejudge(c)
	if r, err := Replay(t.Context(), seal(t, c), nil, ReplayOptions{}); err != nil || r.Result != verifier.Fail {
		t.Errorf("%+v, %v", r, err)
	}
}
