package history

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence/guide"
	"exhibit/internal/evidence/intake"
)

const (
	tp = bundle.TruePositive
	bp = bundle.BenignPositive
	fp = bundle.FalsePositive
)

// caseOf makes a case with a record for each alert, which is "detector" or "detector:title".
func caseOf(id string, hour int, alerts ...string) *bundle.Case {
	c := &bundle.Case{Intake: bundle.Intake{Kind: guide.Kind, Incident: bundle.Hold(bundle.Text(id))}}
	for _, alert := range alerts {
		detector, title, _ := strings.Cut(alert, ":")
		c.Records = append(c.Records, bundle.Hold(bundle.Record{Kind: guide.Kind, Time: time.Unix(int64(hour)*3600, 0), Fields: []bundle.Field{
			{Name: "DetectorId", Value: bundle.Text(detector)}, {Name: "AlertTitle", Value: bundle.Text(title)}, {Name: "Category", Value: "Malware"},
		}}))
	}
	return c
}

func graded(c *bundle.Case, grade bundle.Label) Example {
	return NewExample(c.Intake.Kind, c.Intake.Incident.Value, c.Records, grade)
}

type past []Example

func (p past) with(n int, organisation string, grade bundle.Label, alerts ...string) past {
	for range n {
		p = append(p, graded(caseOf(fmt.Sprintf("%s/%d", organisation, len(p)), len(p), alerts...), grade))
	}
	return p
}

func train(t *testing.T, examples []Example) (*Model, []byte) {
	t.Helper()
	m, file, err := Train(t.Context(), examples, true)
	if err != nil {
		t.Fatal(err)
	}
	return m, file
}

// randomCases gives incidents of up to four alerts, whose grades mostly follow the first.
func randomCases(n int) (cases []*bundle.Case, examples []Example) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		organisation, detector := random.IntN(1+random.IntN(40)), random.IntN(6)
		alerts := []string{fmt.Sprintf("%d:%d", detector, random.IntN(2))}
		for range random.IntN(4) {
			alerts = append(alerts, fmt.Sprint(random.IntN(12)))
		}
		grade := (organisation + detector + random.IntN(10)/9) % 3
		cases = append(cases, caseOf(fmt.Sprintf("%d/%d", organisation, i), random.IntN(100), alerts...))
		examples = append(examples, graded(cases[i], intake.Grades[grade]))
	}
	return cases, examples
}

// told is all that a model says of a case, less the model's name.
func told(m *Model, c *bundle.Case) *bundle.History {
	h := m.Consult(c)
	h.Basis.Value.Digest = bundle.Digest{}
	return h
}

func TestCountsExplainThePrediction(t *testing.T) {
	m, _ := train(t, past{}.with(40, "a", fp, "7:x", "7:x").with(1, "a", fp, "7:y").with(2, "a", bp, "7:y").with(5, "a", tp, "8").with(9, "b", tp, "7:x"))
	h := m.Consult(caseOf("a/new", 3, "7:x"))
	want := bundle.Precedent{
		Record: 1, Detector: bundle.Tally{Benign: 2, False: 41}, Title: bundle.Tally{False: 40},
		Elsewhere: bundle.Tally{True: 9}, Category: bundle.Tally{True: 14, Benign: 2, False: 41}, Attack: 2,
	}
	if b := h.Basis.Value; h.Label != fp || h.Score != 9985 || b.Precedents[0] != want || b.Organisation.Total() != 48 || b.LeftOut || b.Digest != m.Digest() {
		t.Errorf("%+v", h)
	}
	if h := m.Consult(caseOf("b/new", 3, "7:x")); h.Label != tp {
		t.Errorf("another organisation's habit gave %s", h.Label)
	}
	other := caseOf("a/new", 3, "7:x")
	if other.Intake.Kind = "folder"; m.Consult(other) != nil {
		t.Error("it speaks of another kind of case")
	}
}

func TestFlippingAnIncidentsGradeChangesNothingThatItIsTold(t *testing.T) {
	cases, examples := randomCases(500)
	m, _ := train(t, examples)
	for i := 0; i < len(cases); i += 21 {
		flipped := slices.Clone(examples)
		flipped[i].grade = (flipped[i].grade + 1) % 3
		other, _ := train(t, flipped)
		withOtherRows := caseOf(string(examples[i].id), 5, "0:0", "3:1", "new")
		for _, c := range []*bundle.Case{cases[i], withOtherRows} {
			if a, b := told(m, c), told(other, c); !reflect.DeepEqual(a, b) || !a.Basis.Value.LeftOut || len(a.Bins) == 0 {
				t.Fatalf("%s:\n%+v\n%+v", examples[i].id, a, b)
			}
		}
		twin := *cases[i]
		twin.Intake.Incident.Value += "-twin"
		if reflect.DeepEqual(told(m, &twin).Basis, told(other, &twin).Basis) {
			t.Fatalf("the grade of %s counts for no other incident either", examples[i].id)
		}
	}
}

func TestLeavingOutIsTrainingWithout(t *testing.T) {
	cases, examples := randomCases(300)
	m, _ := train(t, examples)
	for i := 0; i < len(cases); i += 7 {
		got, want := told(m, cases[i]), told(TrainFold(slices.Delete(slices.Clone(examples), i, i+1), true), cases[i])
		if got.Bins, got.Basis.Value.LeftOut = want.Bins, false; !reflect.DeepEqual(got, want) {
			t.Fatalf("%s:\n%+v\n%+v", examples[i].id, got, want)
		}
	}
}

func TestCalibrationIsOutOfFold(t *testing.T) {
	// Each title is met once and the grades are noise: only a model that saw its own answer does well.
	random := rand.New(rand.NewPCG(3, 4))
	var p past
	for i := range 600 {
		p = p.with(1, "a", intake.Grades[random.IntN(3)], fmt.Sprintf("%d:%d", i%200, i))
	}
	m, _ := train(t, p)
	total := 0
	for _, b := range m.tables[0].Seen {
		if total += b.Total; 2*b.Right > b.Total {
			t.Errorf("%+v", b)
		}
	}
	if total != len(p) {
		t.Errorf("the bins hold %d", total)
	}
}

func TestAnUnseenOrganisationHasItsOwnTable(t *testing.T) {
	m, _ := train(t, past{}.with(300, "a", fp, "7").with(300, "b", bp, "7"))
	seen, unseen := m.Consult(caseOf("a/new", 0, "7")).Bins, m.Consult(caseOf("c/new", 0, "7")).Bins
	if seen[0].Right != seen[0].Total || len(unseen) != 1 || unseen[0].Right != 0 || unseen[0].Total != 2 {
		t.Errorf("seen %+v, unseen %+v", seen, unseen)
	}
	alone, _ := train(t, past{}.with(300, "a", fp, "7"))
	if bins := alone.Consult(caseOf("c/new", 0, "7")).Bins; len(bins) != 0 {
		t.Errorf("one organisation vouches for others: %+v", bins)
	}
}

func TestBinsHaveEqualMass(t *testing.T) {
	for _, c := range []struct {
		name   string
		totals func(score int) int
		want   []int
	}{
		{"plenty", func(score int) int { return min(score, 1) }, slices.Repeat([]int{400}, 25)},
		{"few", func(score int) int { return min(score/9771, 1) }, []int{100, 130}},
		{"ties", func(score int) int { return map[int]int{5000: 10, 9000: 700, 9500: 200, 9999: 3}[score] }, []int{710, 203}},
	} {
		o := new(outcomes)
		for score := range o {
			o[score].total = c.totals(score)
		}
		var got []int
		for _, b := range o.bins() {
			got = append(got, b.Total)
		}
		if !slices.Equal(got, c.want) || !bundle.ValidBins(o.bins()) {
			t.Errorf("%s: %v", c.name, got)
		}
	}
}

func TestHarmlessAlertsDoNotWaterDownAnAttack(t *testing.T) {
	p := past{}.with(12, "a", tp, "grave").with(1, "a", tp, "once")
	var harmless []string
	for i := range 30 {
		harmless = append(harmless, fmt.Sprint(i))
		p = p.with(20, "a", bp, harmless[i])
	}
	m, _ := train(t, p)
	if h := m.Consult(caseOf("a/new", 0, harmless...)); h.Label != bp || h.Basis.Value.Unfamiliar != 0 {
		t.Errorf("harmless alerts alone: %+v", h)
	}
	if h := m.Consult(caseOf("a/new", 0, append(harmless, "grave")...)); h.Label != tp || h.Basis.Value.Precedents[0].Record != 31 {
		t.Errorf("with an attack: %+v", h)
	}
	// One past attack does not carry the label, but the agents must hear of it.
	h := m.Consult(caseOf("a/new", 0, append(harmless, "unknown", "once")...))
	if b := h.Basis.Value; h.Label != bp || b.Precedents[1].Record != 32 || b.Precedents[1].Attack < 5000 || b.Unfamiliar != 31 {
		t.Errorf("with a rare attack: %+v", h)
	}
}

func TestSimilarCases(t *testing.T) {
	var examples []Example
	cases := []*bundle.Case{
		caseOf("a/self", 50, "1", "2"), caseOf("a/far", 900, "1", "2"), caseOf("a/near", 51, "2", "1"), caseOf("a/half", 50, "1"),
		caseOf("a/title", 50, "1:other"), caseOf("a/unlike", 50, "3"), caseOf("b/stranger", 50, "1", "2"),
	}
	for _, c := range cases {
		examples = append(examples, graded(c, tp))
	}
	m, _ := train(t, examples)
	if got := fmt.Sprint(m.Consult(cases[0]).Basis.Value.Similar); got != "[a/near a/far a/half a/title]" {
		t.Error(got)
	}
}

func TestSimilarCasesDoNotDependOnGrades(t *testing.T) {
	cases, examples := randomCases(200)
	m, _ := train(t, examples)
	for i := range examples {
		examples[i].grade = 0
	}
	alike, _ := train(t, examples)
	for _, c := range cases {
		if a, b := m.Consult(c).Basis.Value.Similar, alike.Consult(c).Basis.Value.Similar; !slices.Equal(a, b) || slices.Contains(a, c.Intake.Incident.Value) {
			t.Fatalf("%s: %v, %v", c.Intake.Incident.Value, a, b)
		}
	}
}

func TestAFileGivesTheSameModel(t *testing.T) {
	cases, examples := randomCases(300)
	examples = append(examples, graded(caseOf("\xff/\n", 0, "\xfe:\""), tp))
	m, file := train(t, examples)
	slices.Reverse(examples)
	if _, again := train(t, examples); !bytes.Equal(file, again) {
		t.Error("the order of the examples changes the file")
	}
	// This holds the arithmetic too, through the tables. A change needs a new format.
	if got := m.Digest().String(); got != "2fc3eca6cc36beeccc3ca33e8f62e9c0c561470d76695244d1580a7cdf55b8f1" {
		t.Errorf("the file's digest is now %s", got)
	}
	read, err := Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range append(cases, caseOf("new/1", 0, "1"), caseOf("\xff/2", 0, "\xfe:\"")) {
		if a, b := m.Consult(c), read.Consult(c); !reflect.DeepEqual(a, b) {
			t.Fatalf("%+v\n%+v", a, b)
		}
	}
}

func TestADamagedFileIsRefused(t *testing.T) {
	_, file := train(t, past{}.with(2, "a", fp, "1").with(1, "a", tp, "1", "2"))
	for i := range file {
		changed := slices.Clone(file)
		changed[i] ^= 1
		for _, data := range [][]byte{changed, file[:i], append(slices.Clone(file), file[i])} {
			if _, err := Decode(bytes.NewReader(data)); err == nil {
				t.Fatalf("damage at byte %d went unnoticed", i)
			}
		}
	}
	// These have the right checksum.
	content := string(file[:len(file)-len(checksum(nil))])
	for _, c := range [][3]string{
		{"history 1", "history 2", "format 2"},
		{`"synthetic"`, `"other"`, "its JSON"},
		{`"FFT"`, `"FF"`, "one grade for each"},
		{`"FFT"`, `"FXT"`, "one grade for each"},
		{`"a/1"`, `"a/0"`, "repeated"},
		{`"kinds":[0]`, `"kinds":[]`, "empty"},
		{`"kinds":[0,1]`, `"kinds":[0,2]`, "unknown"},
		{`"detector":"2"`, `"detector":"0"`, "out of order"},
		{`"kinds":[{`, `"kinds":[null,{`, "out of order"},
		{`"total":3`, `"total":0`, "calibration"},
		{`"tables":[`, `"tables":[{},`, "calibration"},
	} {
		edited := strings.Replace(content, c[0], c[1], 1)
		if _, err := Decode(strings.NewReader(edited + checksum([]byte(edited)))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: %v", c[1], err)
		}
	}
}

func TestAnUnluckyBinIsPooledWithThoseBelow(t *testing.T) {
	bin := func(from, right int) bundle.Bin { return bundle.Bin{From: from, Right: right, Total: 100} }
	got := pooled([]bundle.Bin{bin(1, 50), bin(2, 98), bin(3, 99), bin(4, 94), bin(5, 100)})
	if want := []bundle.Bin{bin(1, 50), {From: 2, Right: 291, Total: 300}, bin(5, 100)}; !slices.Equal(got, want) {
		t.Error(got)
	}
}
