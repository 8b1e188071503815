package triage

import (
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	. "exhibit/internal/testkit/guidetest"
	"exhibit/verifier"
)

// cameOutTheSame is also true of a replay that lacked something, and so established nothing.
func cameOutTheSame(r *Replayed) bool { return len(r.Differences) == 0 && len(r.Established) > 1 }

// Every dishonest bundle here passes verification: only a replay can tell.
func TestReplay(t *testing.T) {
	export := CSV(R(badFile), R(cleanURL), R("OrgId=9"))
	own := CSV(R(oddUser))
	renamed := []collection.Input{Input("renamed.csv", export)}
	rerun := func(edit func(*bundle.Case)) func(*bundle.Case) {
		return func(c *bundle.Case) { edit(c); rejudge(c) }
	}
	dropRow := rerun(func(c *bundle.Case) { c.Records = c.Records[1:] })
	for _, c := range []struct {
		name    string
		sources [][]byte
		edit    func(*bundle.Case)
		given   []collection.Input
		want    verifier.Result
		detail  string
	}{
		{"given original", [][]byte{export}, nil, renamed, verifier.Pass, "none of this incident's was left out"},
		{"included original", [][]byte{own}, nil, nil, verifier.Pass, "none of this incident's was left out"},
		{"two originals", [][]byte{own, export}, nil, renamed, verifier.Pass, "none of this incident's was left out"},
		{"records alone", [][]byte{export}, nil, nil, verifier.Unknown, "that this replay lacks"},
		{"one of two", [][]byte{own, export}, nil, []collection.Input{Input("a.csv", own)}, verifier.Unknown, "that this replay lacks"},
		{"another file", [][]byte{export}, nil, []collection.Input{Input("x.csv", own)}, verifier.Fail, "No file that was given is an original"},
		{"the run's other input too", [][]byte{export}, nil, append(renamed, Input("x.csv", CSV(R("OrgId=7")))), verifier.Pass, `that those lack: "x.csv"`},
		{"a file of this incident left out", [][]byte{export}, nil, append(renamed, Input("x.csv", own)), verifier.Fail, `"x.csv" has records`},
		{"the original in other packing too", [][]byte{export}, nil, append(renamed, Input("x.gz", gzipped(export))), verifier.Pass, "x.gz"},
		{"another file for the included one", [][]byte{own}, nil, renamed, verifier.Fail, "No file that was given is an original"},
		{"a file that is no evidence", [][]byte{own}, nil, []collection.Input{Input("x.bin", []byte{0})}, verifier.Unknown, "No file that was given is an original"},
		{"another file for the second", [][]byte{export, CSV(R(""), R("OrgId=8"))}, nil, append(renamed, Input("x.csv", own)), verifier.Fail, `"x.csv" has records`},
		{"a row left out", [][]byte{export}, dropRow, renamed, verifier.Fail, `the case lacks one at "line 3"`},
		{"a value changed", [][]byte{own}, rerun(func(c *bundle.Case) { c.Records[0].Value.Fields[4].Value = "5" }), nil, verifier.Fail, `there "DetectorId" is "4", and in the case it is "5"`},
		{"another incident's name", [][]byte{export}, func(c *bundle.Case) { c.Intake.Incident.Value = "5/5" }, renamed, verifier.Fail, "Record 2 of the case is not in the original"},
		{"other reasons", [][]byte{export}, func(c *bundle.Case) { c.Triage.Reasons.Value = "Trust me." }, nil, verifier.Fail, "The triage step"},
		{"another release, with the same results", [][]byte{export}, func(c *bundle.Case) { c.Intake.Release = "0.0.1" }, renamed, verifier.Unknown, "release 0.0.1"},
		{"another release", [][]byte{export}, func(c *bundle.Case) { dropRow(c); c.Intake.Release = "0.0.1" }, renamed, verifier.Unknown, "release 0.0.1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			sealed := runAll(t, each(c.sources, func(data []byte) collection.Input { return Input("a.csv", data) })...)[0]
			if c.edit != nil {
				c.edit(sealed)
			}
			r, err := Replay(t.Context(), seal(t, sealed), c.given, ReplayOptions{})
			if err != nil || r.Result != c.want || !strings.Contains(r.Detail, c.detail) {
				t.Fatalf("%+v, %v", r, err)
			}
			if r.Result == verifier.Pass && !r.FromOriginals || (r.Release != "") != strings.HasPrefix(c.name, "another release") {
				t.Errorf("%+v", r)
			}
		})
	}
}

func TestReplayNeedsEveryPart(t *testing.T) {
	data, err := seal(t, runRows(t, badFile)).Withhold(func(n int, _ bundle.Kind) bool { return n == 1 })
	if err != nil {
		t.Fatal(err)
	}
	b, err := bundle.Open(data)
	if err != nil {
		t.Fatal(err)
	}
	if r, err := Replay(t.Context(), b, nil, ReplayOptions{}); err != nil || r.Result != verifier.Unknown {
		t.Errorf("%+v, %v", r, err)
	}
}
