// Package replay is what replay.html's module does: the files that a reader gave go in, and
// an answer and its rendering come out. It is plain Go, so the same code can be run natively
// and compared with the module.
package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"
	_ "time/tzdata" // a browser gives a module no zones

	"exhibit/bundle"
	"exhibit/internal/base/release"
	"exhibit/internal/base/spool"
	"exhibit/internal/triage"
	"exhibit/internal/triage/given"
	"exhibit/site/document"
	"exhibit/site/report"
	"exhibit/verifier"
)

// A Request lists the files that the reader gave.
type Request struct {
	Files []File `json:"files"`
	// Chosen is the place in Files of the case to replay, where there are several.
	Chosen *int `json:"chosen,omitzero"`
	// Scripts has the digests that the scripts of a case's page must have.
	Scripts document.Scripts `json:"scripts"`
}

// A File describes one of the reader's files. Item, Path and Size are as in [given.File].
type File struct {
	Item int    `json:"item"`
	Path string `json:"path"`
	Size int64  `json:"size"`
	// Filtered is true if the file is from a dropped folder, in a browser that silently skips some names when it lists one.
	Filtered bool `json:"filtered,omitzero"`
}

// A Result is the value of data-result on the page's root element.
type Result string

// The results.
const (
	Reproduced Result = "reproduced"
	Different  Result = "different"
	Incomplete Result = "incomplete"
)

var results = map[verifier.Result]Result{verifier.Pass: Reproduced, verifier.Fail: Different, verifier.Unknown: Incomplete}

// An Answer is the result, and all that the page shows of it.
type Answer struct {
	Result Result `json:"result"`
	HTML   string `json:"html"`
}

// A Host has the files, and is told how far the work has come.
type Host interface {
	// Open returns the content of Request.Files[file].
	Open(file int) io.ReaderAt
	// Progress is told the current stage, and roughly how much of the whole job is done.
	Progress(stage string, thousandths int)
}

// Where each stage starts, in thousandths. Only reading can be measured as it goes.
const (
	looking  = 20
	checking = 50
	sorting  = 150
	reading  = 200
	judging  = 750
)

// An inquiry is one request, and what has come of it so far.
type inquiry struct {
	Request
	host  Host
	files []*given.File
	// places has each file's index in Request.Files.
	places map[*given.File]int
	// unreadable is the first file that could not be read.
	unreadable atomic.Pointer[given.File]

	// cases has the files that hold a case. opened is the chosen case, unless it fails its checks.
	cases  []*given.File
	opened *bundle.Bundle
	needs  []given.Need
	// isAltered is true if the chosen case fails its own checks, and so was not run.
	isAltered bool
}

// Run answers a request. The result is never [Reproduced] unless every file could be read.
func Run(ctx context.Context, r Request, host Host) Answer {
	q := &inquiry{Request: r, host: host, places: map[*given.File]int{}}
	for i, f := range r.Files {
		file := &given.File{Item: f.Item, Path: f.Path, Size: f.Size}
		file.Content = watched{host.Open(i), func() { q.unreadable.CompareAndSwap(nil, file) }}
		q.files, q.places[file] = append(q.files, file), i
	}
	replayed := q.replay(ctx)
	// The evidence readers list an unreadable file and go on, so the replay may have blamed the case for the browser's fault.
	if f := q.unreadable.Load(); f != nil {
		q.isAltered = false
		replayed = incomplete("The browser could not read %.200q. It may have been moved or changed since you gave it. Start again, and give it once more.", f.Path)
	}
	return Answer{results[replayed.Result], report.HTML(q.render(replayed))}
}

// A watched file reports each read that fails.
type watched struct {
	file   io.ReaderAt
	failed func()
}

func (w watched) ReadAt(p []byte, at int64) (int, error) {
	n, err := w.file.ReadAt(p, at)
	if err != nil && !errors.Is(err, io.EOF) {
		w.failed()
	}
	return n, err
}

// incomplete returns a replay that established nothing, for the reason given.
func incomplete(format string, args ...any) *triage.Replayed {
	return &triage.Replayed{Result: verifier.Unknown, Open: []string{fmt.Sprintf(format, args...)}}
}

func (q *inquiry) replay(ctx context.Context) *triage.Replayed {
	q.host.Progress("Looking for the case among the files", looking)
	q.cases = given.Cases(q.files)
	at := slices.IndexFunc(q.cases, func(f *given.File) bool { return len(q.cases) == 1 || q.Chosen != nil && *q.Chosen == q.places[f] })
	switch {
	case len(q.cases) == 0:
		return incomplete("None of these files is a sealed case. Add the case: its name ends in .zip or .html. If you unpacked the .zip, give it as it came.")
	case at < 0:
		return incomplete("These files hold %s. Choose the one to run again.", bundle.Count(len(q.cases), "sealed case"))
	}
	chosen := q.cases[at]
	chosen.Role = given.TheCase

	q.host.Progress("Checking the case against its seal", checking)
	checked, verdict := q.check(chosen)
	if verdict != nil {
		return verdict
	}
	q.host.Progress("Sorting the other files", sorting)
	sorted, err := given.Sort(q.opened.Case, chosen, q.files)
	if err != nil {
		return incomplete("A file that the case names cannot be used: %v.", err)
	}
	q.needs = sorted.Needs
	o := triage.ReplayOptions{Rules: sorted.Rules, Intel: sorted.Intel, Progress: q.meter(sorted.Size)}
	if sorted.History != nil {
		o.History = new(verifier.History(sorted.History.Consult).Check(q.opened))
	}
	replayed, err := triage.Replay(ctx, q.opened, sorted.Originals, o)
	switch {
	case errors.Is(err, spool.ErrMedium):
		return incomplete("The browser ran out of room for this case. “exhibit replay” on a command line has more.")
	case err != nil:
		return incomplete("The case could not be run to its end: %v.", err)
	}
	q.addCaveats(replayed, checked)
	given.MarkUnneeded(q.files, replayed.Unneeded)
	return replayed
}

// check opens the case, or returns why it is not to be run. It asks no clock and trusts
// no key, since who sealed the case and when is not this page's question.
func (q *inquiry) check(chosen *given.File) (*verifier.Report, *triage.Replayed) {
	if chosen.Size > bundle.MaxPageSize {
		return nil, incomplete("%.200q is larger than any case may be.", chosen.Path)
	}
	data, err := chosen.Bytes()
	if err != nil {
		return nil, incomplete("%.200q cannot be read.", chosen.Path)
	}
	renderer := document.Renderer{Scripts: func() document.Scripts { return q.Scripts }}
	checked := verifier.Verify(data, verifier.Options{Name: chosen.Path, Renderer: renderer})
	q.opened = report.View{Report: checked}.Shown()
	switch {
	case checked.Result == verifier.Fail:
		q.isAltered = true
		verdict := &triage.Replayed{Result: verifier.Fail}
		for _, c := range checked.Checks {
			if c.Result == verifier.Fail {
				verdict.Differences = append(verdict.Differences, c.Detail)
			}
		}
		return nil, verdict
	case q.opened == nil:
		return nil, incomplete("%s", checked.Cause().Detail)
	case q.opened.Case.Intake.Release != release.Version:
		// Even the same outcome would not show that the sealer's rules give no more.
		theirs := q.opened.Case.Intake.Release
		verdict := incomplete("Release %s of Exhibit made this case, and this page runs the rules of release %s.", theirs, release.Version)
		verdict.Release = theirs
		return nil, verdict
	}
	return checked, nil
}

// addCaveats adds what the page knows and the pipeline does not: wrong files of rules, intelligence or history, checks
// of the case that were not established, and files that the browser may have skipped.
func (q *inquiry) addCaveats(r *triage.Replayed, checked *verifier.Report) {
	var doubts []string
	for _, n := range q.needs {
		if n.IsMistaken {
			doubts = append(doubts, needWords[n.Role].mistaken)
		}
	}
	for _, c := range checked.Checks {
		switch {
		case !c.Required || c.Result == verifier.Pass || c.NeedsWithheld():
		case slices.Contains(verifier.Unchanged.Checks, c.ID):
			doubts = append(doubts, c.Detail)
		case slices.Contains(verifier.Follows.Checks, c.ID):
			r.SomeonesWord = append(r.SomeonesWord, c.Detail)
		}
	}
	if slices.ContainsFunc(q.files, func(f *given.File) bool { return f.Role == given.Evidence && q.Files[q.places[f]].Filtered }) {
		r.SomeonesWord = append(r.SomeonesWord, "This browser leaves out of a dropped folder any file whose name it thinks unsafe, such as one with a colon or ending in .lnk. "+
			"To be sure that every file was seen, start again and use “Choose a folder”.")
	}
	if len(doubts) > 0 {
		r.Result, r.Open = r.Result.Worse(verifier.Unknown), append(doubts, r.Open...)
	}
}

// meter returns the function that the evidence readers report their progress to. They pass over each byte twice, and
// also over what they unpack.
func (q *inquiry) meter(size int64) func(done, due int64) {
	var allDone, allDue, told atomic.Int64
	q.host.Progress("Reading the originals", reading)
	return func(done, due int64) {
		done, due = allDone.Add(done), max(allDue.Add(due), 2*size, 1)
		now := min(reading+(judging-reading)*done/due, judging)
		switch {
		case told.Swap(now) == now:
		case now < judging:
			q.host.Progress("Reading the originals", int(now))
		default:
			q.host.Progress("Running the rules, and comparing every step", judging)
		}
	}
}
