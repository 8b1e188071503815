package eval

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/base/estimate"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/intake"
	. "exhibit/internal/testkit/guidetest"
	"exhibit/internal/testkit/testenv"
	"exhibit/internal/triage"
	"exhibit/internal/triage/history"
	"exhibit/verifier/derive"
)

func read(t *testing.T, in collection.Input) *intake.Set {
	t.Helper()
	set, err := intake.Read(t.Context(), []collection.Input{in}, intake.Options{Grades: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(set.Close)
	return set
}

// made gives n synthetic incidents.
func made(t *testing.T, n int, row func(i int) (organisation, detector, grade int)) *intake.Set {
	t.Helper()
	var rows []Row
	for i := range n {
		organisation, detector, grade := row(i)
		rows = append(rows, R(fmt.Sprintf("OrgId=%d IncidentId=%d DetectorId=%d IncidentGrade=%s", organisation, i, detector, intake.Grades[grade])))
	}
	return read(t, Input("made.csv", CSV(rows...)))
}

// Each of six organisations has one grade for everything.
func habits(i int) (organisation, detector, grade int) { return i % 6, 1, i % 3 }

func run(t *testing.T, set *intake.Set, o Options) *Result {
	t.Helper()
	o.Settings.Policy, o.Repeats = derive.Released(), max(o.Repeats, 1)
	r, err := Run(t.Context(), set, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func trained(t *testing.T, set *intake.Set) *history.Model {
	t.Helper()
	examples, err := history.Examples(t.Context(), set)
	if err != nil {
		t.Fatal(err)
	}
	m, _, err := history.Train(t.Context(), examples, false)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestHabitsAreLearntAndDoNotCarryToOtherOrganisations(t *testing.T) {
	r := run(t, made(t, 600, habits), Options{})
	if all := r.All; all.Incidents != 600 || all.Agents.MacroF1.Value != 1 || all.Closed.Count < 380 || all.ClosedAmongAttacks.Count != 0 ||
		all.ClosedAmongAttacks.Of != 200 || all.Escalated.Count != 600-all.Closed.Count || r.Unseen != nil {
		t.Errorf("%+v", all)
	}
	if held := r.HeldOut; held.Incidents != 600 || held.Agents.MacroF1.Value > 0.4 || held.Closed.Count != 0 {
		t.Errorf("%+v", held)
	}
}

func TestNoiseCannotBeLearnt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	set := made(t, 450, func(i int) (int, int, int) { return i % 3, i, random.IntN(3) })
	for _, o := range []Options{{}, {Settings: triage.Settings{History: trained(t, set)}}} {
		r := run(t, set, o)
		if r.All.History.MacroF1.Value > 0.45 || r.All.Closed.Count > 0 || (r.LeftOut == 450) != (o.Settings.History != nil) {
			t.Errorf("%s: %d left out, %+v", r.Method, r.LeftOut, r.All)
		}
	}
}

func TestAClosedAttackIsCounted(t *testing.T) {
	past := trained(t, made(t, 600, habits))
	set := read(t, Input("later.csv", CSV(
		R("IncidentId=a DetectorId=1 IncidentGrade=TruePositive"), R("IncidentId=b DetectorId=1 IncidentGrade=BenignPositive"),
		R("OrgId=9 Category=Impact IncidentGrade=TruePositive"), R("IncidentId=ungraded"),
	)))
	r := run(t, set, Options{Settings: triage.Settings{History: past}})
	if all := r.All; all.Closed.Count != 2 || all.AttacksAmongClosed.Value != 0.5 || all.ClosedAmongAttacks.Value != 0.5 || r.Grading.Ungraded != 1 ||
		all.Agents.Confusion[bundle.TruePositive][bundle.Inconclusive].Count != 1 || r.Seen.Incidents != 2 || r.Unseen.Incidents != 1 || r.HeldOut != nil {
		t.Errorf("%+v", all)
	}
}

func TestTheSeedFixesTheResult(t *testing.T) {
	set := made(t, 300, func(i int) (int, int, int) { return i % 25, i % 7, i * i / 11 % 3 })
	result := func(seed uint64) []byte {
		done := 0
		r := run(t, set, Options{Seed: seed, Limit: 80, Repeats: 3, Progress: func(n, total int) { done = n * 100 / total }})
		if spread := r.All.Spread.AgentsMacroF1; r.All.Incidents != 80 || r.HeldOut.Incidents != 80 || done != 100 || spread.Least >= spread.Most {
			t.Errorf("%d%% done: %+v", done, r.All)
		}
		r.Seed = 0
		line, _ := r.JSON()
		return line
	}
	if first := result(1); !bytes.Equal(first, result(1)) || bytes.Equal(first, result(2)) {
		t.Error("the result does not follow the seed")
	}
}

func TestMacroF1(t *testing.T) {
	for want, c := range map[float64]confusion{
		(16.0/19 + 12.0/20 + 10.0/18) / 3: {{8, 1, 0, 1}, {1, 6, 3, 0}, {0, 3, 5, 2}},
		2.0 / 3:                           {{5, 0, 0, 5}},
		0:                                 {{0, 0, 0, 4}, {0, 0, 0, 4}},
	} {
		if got := c.macroF1(); math.Abs(got-want) > 1e-9 {
			t.Errorf("%v gives %v, not %v", c, got, want)
		}
	}
}

func TestIntervals(t *testing.T) {
	accuracy := func(organisations int, wrong func(i int) bool) estimate.Share {
		outcomes := make([]outcome, 1000)
		for i := range outcomes {
			if outcomes[i].id = bundle.Text(fmt.Sprintf("%d/%d", i%organisations, i)); wrong(i) {
				outcomes[i].label = 1
			}
		}
		return measure(outcomes, 1, resamples).Agents.Accuracy
	}
	half := func(i int) bool { return i%2 == 0 }
	if s := accuracy(1, half); s.Low < 0.46 || s.Low > 0.47 || s.High < 0.53 || s.High > 0.54 {
		t.Errorf("independent errors: %+v", s)
	}
	if s := accuracy(20, half); s.Low > 0.35 || s.High < 0.65 {
		t.Errorf("errors by organisation: %+v", s)
	}
	if s := accuracy(20, func(int) bool { return false }); math.Abs(s.Low-0.99617) > 1e-5 {
		t.Errorf("no error: %+v", s)
	}
}

func TestOutcomeCountsToolCallsAndFallbacks(t *testing.T) {
	var c bundle.Case
	c.Investigation.Agent.Calls = []bundle.Call{{}, {Tool: "search"}, {Tool: "record"}}
	c.Triage.Agent = bundle.Agent{FellBack: true, Calls: []bundle.Call{{Tool: "search"}}}
	c.Triage.Label, c.Gate.Route, c.Remediation.Actions = bundle.TruePositive, bundle.Auto, []bundle.Action{{Name: "monitor"}}
	if o := outcomeOf(&c, "1/1", bundle.TruePositive); o.toolCalls != 3 || !o.fellBack || o.closed || o.escalated {
		t.Errorf("%+v", o)
	}
}

func TestAnErrorRateHoldsForItsConfigurationAlone(t *testing.T) {
	set := made(t, 600, habits)
	line, _ := run(t, set, Options{Limit: 90}).JSON()
	same := (&triage.Settings{Policy: derive.Released(), History: trained(t, set)}).Configuration()
	rates, err := parseErrorRates(line, same)
	if err != nil || len(rates) != 2 || !rates[0].Seen || rates[0].Wrong != 0 || rates[0].Closed == 0 || rates[1].Seen || rates[1].Wrong < 45 ||
		slices.ContainsFunc(rates, func(e bundle.ErrorRate) bool { return e.Incidents != 90 || e.Method != bundle.CrossValidated }) {
		t.Fatalf("%+v, %v", rates, err)
	}
	for want, change := range map[string]func(*triage.Configuration){
		"another release": func(c *triage.Configuration) { c.Release = "9.0.0" },
		"another policy":  func(c *triage.Configuration) { c.Policy[0]++ },
		"other agents":    func(c *triage.Configuration) { c.Backend = bundle.Model },
		`("builtin")`:     func(c *triage.Configuration) { c.Model = "m" },
		"another history": func(c *triage.Configuration) { c.History = trained(t, made(t, 599, habits)).Digest() },
		"has none":        func(c *triage.Configuration) { c.History = bundle.Digest{} },
	} {
		other := same
		change(&other)
		if _, err := parseErrorRates(line, other); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	for _, c := range [][3]string{
		{`Evaluation":1`, `Evaluation":2`, "format 2"}, {`{"exhibit`, `{"`, "not an evaluation"}, {`"seed"`, `"seeds"`, "damaged"},
		{`"incidents":90`, `"incidents":900`, "damaged"}, {`"cross-validated"`, `"guessed"`, "damaged"},
	} {
		if _, err := parseErrorRates(bytes.ReplaceAll(line, []byte(c[0]), []byte(c[1])), same); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: %v", c[1], err)
		}
	}
}

func TestThePastNeverLearnsFromTheFuture(t *testing.T) {
	// On the last of five days, what was always harmless is an attack.
	var rows []Row
	for i := range 1000 {
		day, grade := 1+i/200, "FalsePositive"
		if day == 5 {
			grade = "TruePositive"
		}
		rows = append(rows, R(fmt.Sprintf("OrgId=%d IncidentId=%d Timestamp=2024-06-0%dT10:00:00Z IncidentGrade=%s", i%2, i, day, grade)))
	}
	set := read(t, Input("days.csv", CSV(rows...)))
	r := run(t, set, Options{})
	if r.Method != bundle.TimeOrdered || r.From.Day() != 5 || r.All.Incidents != 200 || r.All.ClosedAmongAttacks.Count != 200 ||
		r.HeldOut.Incidents != 200 || r.HeldOut.History.Accuracy.Count != 0 {
		t.Error(r.Text())
	}
	line, _ := r.JSON()
	if rates, err := parseErrorRates(line, (&triage.Settings{Policy: derive.Released(), History: trained(t, set)}).Configuration()); err != nil || rates[0].ClosedAttacks != 200 {
		t.Errorf("%+v, %v", rates, err)
	}
	if r := run(t, set, Options{Limit: 50}); r.All.Incidents != 50 || r.All.ClosedAmongAttacks.Of != 50 {
		t.Error(r.Text())
	}
	// Random folds see the change, and so flatter.
	for _, o := range []Options{{Split: ByFolds}, {Repeats: 2}} {
		if r := run(t, set, o); r.Method != bundle.CrossValidated || r.All.Closed.Count != 0 {
			t.Error(r.Text())
		}
	}
}

func TestIncidentsOfOneTimeAreDealtIntoFolds(t *testing.T) {
	set := made(t, 60, habits)
	if r := run(t, set, Options{}); r.Method != bundle.CrossValidated || !strings.Contains(r.Text(), "have the same time") {
		t.Error(r.Text())
	}
	if _, err := Run(t.Context(), set, Options{Settings: triage.Settings{Policy: derive.Released()}, Repeats: 1, Split: ByTime}); err == nil {
		t.Error("they were parted by time")
	}
}

// One deal of the folds moves macro F1 by some thousandths, so the figures are means.
func TestRealIncidentsInFolds(t *testing.T) {
	r := run(t, read(t, collection.AtPath(testenv.Data(t, "guide/guide_sample.csv"))), Options{Seed: 1, Repeats: 5})
	s := r.All.Spread
	testenv.Documented(t, "history.md", "grades: %d incidents", r.All.Incidents)
	testenv.Documented(t, "history.md", "Five repeats of random folds give a macro F1 of %.2f, and close %.0f%% of incidents and %.1f%% of attacks",
		s.AgentsMacroF1.Mean, 100*s.Closed.Mean, 100*s.ClosedAmongAttacks.Mean)
	if s.AgentsMacroF1.Mean < 0.85 || s.Closed.Mean < 0.38 || s.ClosedAmongAttacks.Most > 0.01 {
		t.Error(r.Text())
	}
}

func TestRealIncidentsByTime(t *testing.T) {
	file, err := os.ReadFile(testenv.Data(t, "guide/guide_sample.csv"))
	if err != nil {
		t.Fatal(err)
	}
	r := run(t, read(t, Input("GUIDE", file)), Options{Seed: 1})
	for name, g := range map[string]*Group{"all": r.All, "seen organisations": r.Seen, "unseen organisations": r.Unseen, "organisations held out": r.HeldOut} {
		f1, attacks := g.Agents.MacroF1, g.ClosedAmongAttacks
		testenv.Documented(t, "history.md", "| %s | %d | %.3f [%.3f–%.3f] | %.1f%% | %d of %d |", name, g.Incidents, f1.Value, f1.Low, f1.High, 100*g.Closed.Value, attacks.Count, attacks.Of)
	}
	own := r.All
	testenv.Documented(t, "../README.md", "macro F1 of %.2f. It closed %.0f%% without a human, including %d of the %d attacks",
		own.Agents.MacroF1.Value, 100*own.Closed.Value, own.ClosedAmongAttacks.Count, own.ClosedAmongAttacks.Of)
	recall := func(grade bundle.Label) float64 { return 100 * own.Agents.Recall[grade].Value }
	testenv.Documented(t, "history.md", "Recall is %.1f%% for true positives, %.1f%% for benign ones and %.1f%% for false ones",
		recall(bundle.TruePositive), recall(bundle.BenignPositive), recall(bundle.FalsePositive))
	testenv.Documented(t, "history.md", "allow for closing up to %.1f%% of attacks", 100*own.ClosedAmongAttacks.High)

	// The last two layouts lose the detectors' verdicts, which keep some cases open.
	var closed []any
	for i, write := range []func([]Row) []byte{AsDefender, AsSentinel, AsOCSF} {
		g := run(t, read(t, Input("export", write(Rows(file)))), Options{}).All
		if g.Incidents != own.Incidents || math.Abs(g.Agents.MacroF1.Value-own.Agents.MacroF1.Value) > 0.002 || g.ClosedAmongAttacks.Count != own.ClosedAmongAttacks.Count {
			t.Errorf("layout %d's figures are not GUIDE's", i)
		}
		closed = append(closed, 100*g.Closed.Value)
	}
	testenv.Documented(t, "history.md", "has %.1f%%, %.1f%% and %.1f%% closed", closed...)
}
