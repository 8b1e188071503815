package triage

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/detect/intel"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier"
)

func feedsOf(t *testing.T, text string) []*intel.Feed {
	t.Helper()
	f, err := intel.Parse("feed.txt", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return []*intel.Feed{f}
}

func listedIn(c *bundle.Case) []*bundle.Finding {
	return slices.DeleteFunc(c.Findings(), func(f *bundle.Finding) bool { return !intel.IsRule(f.Rule) })
}

func TestAnIncidentWithAMatchIsNeverClosed(t *testing.T) {
	const row = "DetectorId=routine EntityType=Ip IpAddress=203.0.113.9"
	s := *withHistory(t, pastRows())
	for feed, want := range map[string]bundle.Route{"203.0.113.90": bundle.Auto, "203.0.113.9": bundle.Review} {
		s.Intel = intel.NewSet(feedsOf(t, feed))
		ruled := runRowsWith(t, &s, row)
		s.judgeByRules(&Draft{Case: ruled}, time.Now, func(int) {})
		for backend, c := range map[string]*bundle.Case{"the rules": ruled, "a model": dismissed(t, s, row)} {
			if c.Gate.Route != want || (len(listedIn(c)) == 1) != (want == bundle.Review) || len(c.Detection.Rules) != len(listedIn(c)) {
				t.Errorf("with %s and %s: %s, and %d matches", feed, backend, decision(c), len(listedIn(c)))
			}
			if r, err := Replay(t.Context(), seal(t, c), nil, ReplayOptions{}); err != nil || r.Result != verifier.Unknown || !cameOutTheSame(r) {
				t.Errorf("with %s and %s: %+v, %v", feed, backend, r, err)
			}
		}
	}
}

func TestALargeCaseHasTheMatchesOfAWholeOne(t *testing.T) {
	knocks := repeat(0, 600, func(i int) string { return event(i, 4625, "IpAddress", fmt.Sprintf("198.51.%d.%d", 100+i/250, i%250)) })
	calls := repeat(0, 300, func(i int) string { return event(i, 22, "QueryName", "noisy.example") })
	host := tree{
		"a.json": knocks + quiet(600, 2000) + event(2000, 4624, "IpAddress", "198.51.100.7") + calls + quiet(2001, 3000),
		"b.csv":  "a,b\n" + repeat(0, 500, func(i int) string { return fmt.Sprintf("%d,x\n", i) }) + "1,see rare.example\n2,x\n3,x\n",
	}
	feeds := feedsOf(t, "noisy.example\nrare.example\n"+repeat(0, 600, func(i int) string { return fmt.Sprintf("198.51.%d.%d\n", 100+i/250, i%250) }))
	in, s := host.inputs(t, "case"), Settings{Intel: intel.NewSet(feeds)}
	said := func(c *bundle.Case) string {
		return strings.Join(each(listedIn(c), func(f *bundle.Finding) string { return string(f.Severity) + string(f.Statement.Value) }), "\n")
	}
	whole := judgeOne(t, in[0], s)
	defer sifting()()
	c := judgeOne(t, in[0], s)
	if read, _, kept := c.Counts(); kept > read/4 || said(c) != said(whole) || !strings.Contains(said(c), "580 more like it") || findingWith(c, "rare.example") == nil {
		t.Errorf("it keeps %d of %d, and says\n%s\nwhere the whole case says\n%s", kept, read, said(c), said(whole))
	}
	c.Revision, c.Seed = 1, bundle.Digest{1}
	for want, given := range map[verifier.Result][]*intel.Feed{verifier.Pass: feeds, verifier.Unknown: nil} {
		if r, err := Replay(t.Context(), seal(t, c), in, ReplayOptions{Intel: given}); err != nil || r.Result != want {
			t.Errorf("with %d feeds: %+v, %v", len(given), r, err)
		}
	}
}

// Each of these bundles passes verification.
func TestReplayHoldsTheSealerToTheFeed(t *testing.T) {
	in := tree{"a.json": event(1, 22, "QueryName", "a.example") + event(2, 22, "QueryName", "b.example")}.inputs(t, "case")
	feeds := feedsOf(t, "a.example\nc.example")
	for name, used := range map[string]string{"a match that is left out": "d.example\nc.example", "one that is made up": "a.example\nb.example"} {
		posing := feedsOf(t, used)
		posing[0].File = feeds[0].File
		c := judgeOne(t, in[0], Settings{Intel: intel.NewSet(posing)})
		c.Revision, c.Seed = 1, bundle.Digest{1}
		if r, err := Replay(t.Context(), seal(t, c), in, ReplayOptions{Intel: feeds}); err != nil || r.Result != verifier.Fail {
			t.Errorf("%s: %+v, %v", name, r, err)
		}
	}
}

func TestEvidenceCannotBeHiddenAsAFeed(t *testing.T) {
	hidden := event(3, 1102)
	host := tree{"a.json": quiet(0, 2)}
	posing := feedsOf(t, "a.example")
	posing[0].File.SHA256 = bundle.Sum([]byte(hidden))
	c := judgeOne(t, host.inputs(t, "case")[0], Settings{Intel: intel.NewSet(posing)})
	c.Revision, c.Seed = 1, bundle.Digest{1}
	if r, err := Replay(t.Context(), seal(t, c), host.with("b.json", hidden).inputs(t, "case"), ReplayOptions{}); err != nil || r.Result == verifier.Pass {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestAListedAddressThatOnlyKnockedWeighsLessInARealLog(t *testing.T) {
	log, err := os.ReadFile(testenv.Data(t, "linux/auth.log"))
	if err != nil {
		t.Fatal(err)
	}
	every := repeat(11, 100, func(i int) string { return fmt.Sprintf("%d.0.0.0/8\n", i) })
	c := judgeOne(t, collection.Input{Path: "log", Name: "log", Files: []collection.Held{{Name: "log", Data: log}}}, Settings{Intel: intel.NewSet(feedsOf(t, every))})
	levels := map[bundle.Level]int{}
	for _, f := range listedIn(c) {
		r := &c.Record(f.Quotes[0].Record).Value
		if levels[f.Severity]++; r.Get("Outcome") == "failure" && f.Severity != bundle.Low || r.Get("Outcome") == "success" && f.Severity != bundle.Medium {
			t.Errorf("it is %s for %v", f.Severity, r.Fields)
		}
	}
	if levels[bundle.Low] == 0 || levels[bundle.Medium] == 0 {
		t.Errorf("got %v", levels)
	}
}
