package publish

import (
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/casetest"
	"exhibit/internal/testkit/corpus"
	"exhibit/site/report"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

// story returns the public copy of a case, and the job that watches it.
func story(t *testing.T, c *bundle.Case, change func(*selection)) (*Job, []byte) {
	t.Helper()
	b := sealed(t, c)
	s, err := tell(b.Case, derive.Released(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	j := &Job{guards: map[string]*guard{}, allNames: newNames(nil)}
	j.watch(c.Key, s.guard)
	if change != nil {
		change(s)
	}
	data, err := s.copyOf(b, corpus.Key("sealer"))
	if err != nil {
		t.Fatal(err)
	}
	return j, data
}

// publicText returns the page of a case's story, and the values that the command prints.
func publicText(t *testing.T, c *bundle.Case) (page string, values []string) {
	t.Helper()
	j, data := story(t, c, nil)
	if err := j.Inspect(bundle.BundlePath(c.Key), data); err != nil {
		t.Fatal(err)
	}
	r := verifier.Verify(data, verifier.Options{})
	if r.Result != verifier.Unknown || r.Check(verifier.CheckStory) == nil {
		t.Fatalf("%s: %+v", r.Result, r.Cause())
	}
	return report.HTML(report.View{Report: r, Self: true}.Body()), valuesOf(r.Bundle).Texts
}

func field(c *bundle.Case, record int, name bundle.Text) string {
	return string(c.Record(record).Value.Get(name))
}

func TestAnExaminersWordsGetTheSameStandIns(t *testing.T) {
	c := casetest.Honest(casetest.Told, func(c *bundle.Case) {
		ada := casetest.Contribute(c, bundle.ByExaminer, "Ada Finch")
		c.Triage.Title = &bundle.Passage{Text: casetest.Text("Break-in at " + strings.ToUpper(field(c, 3, "DeviceName"))), Credit: ada}
		c.Triage.Summary = &bundle.Passage{Text: casetest.Text("Finch saw " + field(c, 1, "AccountUpn") + " reach srv-print-02 and 10.9.8.7, in 9001/424242."), Credit: ada}
	})
	page, values := publicText(t, c)
	for _, want := range []string{"Break-in at [host 1]", "[name 1] saw [account 1] reach [host 2] and [address 1], in [id 1]."} {
		if !strings.Contains(page, want) || !slices.Contains(values, want) {
			t.Errorf("%q is not in the page, or not among %q", want, values)
		}
	}
	if !strings.Contains(page, "as the publisher gives them") {
		t.Error("the summary passes for the examiner's own words")
	}
}

func TestNumbersTellNothingOfTheNames(t *testing.T) {
	told := func(edits ...casetest.Edit) []string {
		_, values := publicText(t, casetest.Honest(append(edits, casetest.Told)...))
		return values
	}
	renamed := told(func(c *bundle.Case) {
		for record, name := range map[int]bundle.Text{3: "zz-a-much-longer-name9", 5: "aa1", 6: "aa1"} {
			fields := c.Record(record).Value.Fields
			fields[len(fields)-1].Value = name
		}
	})
	if usual := told(); !slices.Equal(usual, renamed) {
		t.Errorf("%q\n%q", usual, renamed)
	}
}

func TestAnOutsideAddressStaysOnlyWhileItIsHeldHostile(t *testing.T) {
	defanged := defangAddress(field(casetest.Honest(), 2, "IpAddress"))
	for name, test := range map[string]struct {
		edit  casetest.Edit
		stays bool
	}{"blocked": {func(*bundle.Case) {}, true}, "dismissed": {casetest.Closed, false}, "withdrawn": {casetest.Corrected, false}} {
		page, _ := publicText(t, casetest.Honest(test.edit))
		if strings.Contains(page, defanged) != test.stays || strings.Contains(page, refang.Replace(defanged)) {
			t.Errorf("%s: the address stays: %v", name, !test.stays)
		}
	}
}

func TestAFormat1CaseHasAStoryToo(t *testing.T) {
	if page, _ := publicText(t, corpus.Honest(derive.Released())); !strings.Contains(page, "[account 1]") || !strings.Contains(page, "09:21") {
		t.Error("it names no account, or no time")
	}
}

func TestEveryTextInTheCopyIsPrinted(t *testing.T) {
	c := casetest.Honest(casetest.Told)
	_, data := story(t, c, nil)
	_, values := publicText(t, c)
	printed, texts := strings.Join(values, "\n"), 0
	_, _, err := searchBundle("", data, func(text string) int {
		isOfHead := text == "guide" || strings.HasPrefix(text, "2026-05-04T")
		if texts++; !isOfHead && !strings.Contains(printed, text) {
			t.Errorf("%q is public, and not printed", text)
		}
		return 0
	}, func(string) int { return 0 })
	if err != nil || texts < 30 {
		t.Errorf("%d texts: %v", texts, err)
	}
}

func TestTheLastSearchStopsANameThatWasMissed(t *testing.T) {
	c := casetest.Honest(casetest.Told)
	host := field(c, 3, "DeviceName")
	title := sealed(t, c).Case.Triage.Title.Text
	for name, mistake := range map[string]func(*selection){
		"a record that is shown": func(s *selection) { s.retold, s.masked[3] = nil, []int{0} },
		"a retold part": func(s *selection) {
			r, _ := bundle.Retell(title, bundle.Text("At "+encodedCommand(host)))
			delete(s.shown, title.Number)
			s.retold = []bundle.Retelling{r}
		},
	} {
		j, data := story(t, c, mistake)
		if err := j.Inspect(bundle.BundlePath(c.Key), data); err == nil || strings.Contains(err.Error(), host) {
			t.Errorf("%s: %v", name, err)
		}
	}
	j, _ := story(t, c, nil)
	for _, path := range []string{bundle.PagePath(c.Key), bundle.IndexPath, "feed.xml"} {
		if j.Inspect(path, []byte("<p>At "+host)) == nil || j.Inspect(path, []byte("<p>At [host 1]")) != nil {
			t.Errorf("%s is not searched", path)
		}
	}
}

func TestAStoryThatIsTooLongLeavesItsLastPartsWithheld(t *testing.T) {
	c := casetest.Honest(func(c *bundle.Case) {
		for range 6000 {
			r := c.Records[3]
			r.Value.Fields = append(slices.Clone(r.Value.Fields), bundle.Field{Name: "Url", Value: bundle.Text(strings.Repeat(`"\`, 20))})
			c.Records = append(c.Records, r)
		}
		source := &c.Intake.Sources[0]
		source.Read, source.Examined, source.Kept = len(c.Records), len(c.Records), len(c.Records)
	})
	_, data := story(t, c, func(s *selection) {
		if s.untold == 0 {
			t.Error("all of it fits")
		}
	})
	if r := verifier.Verify(data, verifier.Options{}); r.Result == verifier.Fail {
		t.Error(r.Cause().Detail)
	}
}
