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
	// Scripts is what those of a case's page are held to.
	Scripts document.Scripts `json:"scripts"`
}

// A File is as a [given.File].
type File struct {
	Item int    `json:"item"`
	Path string `json:"path"`
	Size int64  `json:"size"`
	// Filtered is true if it is from a listing in which the browser passes over some names without a word.
	Filtered bool `json:"filtered,omitzero"`
}

// A Result is the root's data-result.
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
	// Open returns the file at a place in the request's.
	Open(file int) io.ReaderAt
	// Progress is told what is being done, and roughly how much of the whole is behind it.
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
	// places has each one's among the request's.
	places map[*given.File]int
	// unreadable is the first file that could not be read.
	unreadable atomic.Pointer[given.File]

	// cases has those to choose from, and opened the chosen one if it is sound.
	cases  []*given.File
	opened *bundle.Bundle
	needs  []given.Need
	// isAltered is true if the chosen one fails its own checks, and so was not run.
	isAltered bool
}

// Run never says [Reproduced] unless every file could be read.
func Run(ctx context.Context, r Request, host Host) Answer {
	q := &inquiry{Request: r, host: host, places: map[*given.File]int{}}
	for i, f := range r.Files {
		file := &given.File{Item: f.Item, Path: f.Path, Size: f.Size}
		file.Content = watched{host.Open(i), func() { q.unreadable.CompareAndSwap(nil, file) }}
		q.files, q.places[file] = append(q.files, file), i
	}
	replayed := q.replay(ctx)
	// Readers list such a file and go on, so what they made of it says nothing of the case.
	if f := q.unreadable.Load(); f != nil {
		q.isAltered = false
		replayed = open("The browser could not read %.200q. It may have been moved or changed since you gave it. Start again, and give it once more.", f.Path)
	}
	return Answer{results[replayed.Result], report.HTML(q.render(replayed))}
}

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

func open(format string, args ...any) *triage.Replayed {
	return &triage.Replayed{Result: verifier.Unknown, Open: []string{fmt.Sprintf(format, args...)}}
}

func (q *inquiry) replay(ctx context.Context) *triage.Replayed {
	q.host.Progress("Looking for the case among the files", looking)
	q.cases = given.Cases(q.files)
	at := slices.IndexFunc(q.cases, func(f *given.File) bool { return len(q.cases) == 1 || q.Chosen != nil && *q.Chosen == q.places[f] })
	switch {
	case len(q.cases) == 0:
		return open("None of these files is a sealed case. Add the case: its name ends in .zip or .html. If you unpacked the .zip, give it as it came.")
	case at < 0:
		return open("These files hold %s. Choose the one to run again.", bundle.Count(len(q.cases), "sealed case"))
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
		return open("A file that the case names cannot be used: %v.", err)
	}
	q.needs = sorted.Needs
	o := triage.ReplayOptions{Rules: sorted.Rules, Intel: sorted.Intel, Progress: q.meter(sorted.Size)}
	if sorted.History != nil {
		o.History = new(verifier.History(sorted.History.Consult).Check(q.opened))
	}
	replayed, err := triage.Replay(ctx, q.opened, sorted.Originals, o)
	switch {
	case errors.Is(err, spool.ErrMedium):
		return open("The browser ran out of room for this case. “exhibit replay” on a command line has more.")
	case err != nil:
		return open("The case could not be run to its end: %v.", err)
	}
	q.qualify(replayed, checked)
	given.MarkUnneeded(q.files, replayed.Unneeded)
	return replayed
}

// check opens the case, or returns why it is not to be run. It asks no clock and trusts
// no key, since who sealed the case and when is not this page's question.
func (q *inquiry) check(chosen *given.File) (*verifier.Report, *triage.Replayed) {
	if chosen.Size > bundle.MaxPageSize {
		return nil, open("%.200q is larger than any case may be.", chosen.Path)
	}
	data, err := chosen.Bytes()
	if err != nil {
		return nil, open("%.200q cannot be read.", chosen.Path)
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
		return nil, open("%s", checked.Cause().Detail)
	case q.opened.Case.Intake.Release != release.Version:
		// Even the same outcome would not show that the sealer's rules give no more.
		theirs := q.opened.Case.Intake.Release
		verdict := open("Release %s of Exhibit made this case, and this page runs the rules of release %s.", theirs, release.Version)
		verdict.Release = theirs
		return nil, verdict
	}
	return checked, nil
}

// qualify adds what the page knows and the pipeline does not.
func (q *inquiry) qualify(r *triage.Replayed, checked *verifier.Report) {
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

// meter returns a function for the readers to report to. They pass over each byte twice, and over what they unpack.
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
