// Package publish writes the public copy of a site. It withholds every part that it is not told to show, and has the
// pages rendered from those copies alone.
//
// There are two ways to show evidence. The levels [Findings] and [Records] show parts as they were sealed, less any
// that hold a [Hidden] value (choose.go). The level [Story] gathers every name in a case that could identify the victim
// (gather.go), and retells the case with stand-ins for those names (story.go, standins.go).
//
// Either way, [Job.Inspect] then searches the finished files, and refuses any that would still leak.
package publish

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/internal/base/parallel"
	"exhibit/site"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

// A Level says which parts are shown.
type Level string

// The levels.
const (
	Nothing Level = ""
	// Findings shows statements and quotes, and Records the quoted records too.
	Findings Level = "findings"
	Records  Level = "records"
	// Story shows the account of what happened, with stand-ins for whatever would identify the victim.
	Story Level = "story"
)

// A Job publishes one site.
type Job struct {
	Show Level
	Hide *Hidden
	// Keep has the values that a story shows although it would otherwise mask them. Key signs each story.
	Keep []string
	Key  ssh.Signer
	// Progress, if set, is called as each revision is done, never twice at once.
	Progress func()

	mu    sync.Mutex
	tally Tally
	// guards has a guard for each case whose story is being written, by the case's key. allNames has the masked names of
	// every story so far, for the search of the index and the feed.
	guards   map[string]*guard
	allNames *names
}

// A Tally says what is public.
type Tally struct {
	Cases, Revisions int
	// Erased counts the notes of erasure, each with its time and reason.
	Erased int
	// Shown counts the shown parts by kind. Hidden counts the withheld parts that only a hidden value kept back.
	Shown            map[bundle.Kind]int
	Withheld, Hidden int
	// Masked counts the withheld records that show some fields, and Retold the withheld parts that a story has in other words.
	Masked, Retold int
	// Untold counts the withheld parts that a story had no room for.
	Untold int
	// Partial counts the stories of cases that did not keep every record.
	Partial int
	// Values has an item for each case that shows anything, in the order of their keys.
	Values []Values
	// ForTargets counts the parts that are withheld because they would give away an action's withheld target.
	ForTargets int
	// Markings counts the cases that show a part, by their marking. Restricted counts those whose marking forbids showing any.
	Markings   map[bundle.Marking]int
	Restricted int
	// Dropped counts the addenda that are left out because this release does not know their kind, which might hold evidence.
	Dropped int
}

// ReadLog returns a site's log. The caller must still decide whether to trust its signer.
func ReadLog(dir string) (*bundle.Log, error) {
	source := os.DirFS(dir)
	if _, err := fs.Stat(source, bundle.NextLogPath); err == nil {
		return nil, site.ErrCutShort
	}
	file, err := verifier.ReadFile(source, bundle.LogPath)
	if err != nil {
		return nil, fmt.Errorf("it is not a site: its %s cannot be read", bundle.LogPath)
	}
	log, err := bundle.OpenLog(file)
	if err != nil {
		return nil, fmt.Errorf("its %s cannot be used: %w", bundle.LogPath, err)
	}
	return log, nil
}

// Stage gives w the public copy of every revision in the log of the site in dir. The caller commits.
func (j *Job) Stage(ctx context.Context, dir string, log *bundle.Log, w *site.Writer) (*Tally, error) {
	notes, err := site.ReadErasures(dir, log)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	if err := w.Follow(log, notes...); err != nil {
		return nil, err
	}
	j.tally = Tally{Erased: len(notes), Shown: map[bundle.Kind]int{}, Markings: map[bundle.Marking]int{}}
	j.guards, j.allNames = map[string]*guard{}, newNames(j.Keep)
	err = parallel.Limited(ctx, runtime.GOMAXPROCS(0)+1, slices.Values(log.Entries), func(e bundle.LogEntry) error {
		if w.CheckKept(e) != nil {
			return nil
		}
		if err := j.stage(os.DirFS(dir), w.PathOf(e), e, w); err != nil {
			return fmt.Errorf("%s: %w", w.PathOf(e), err)
		}
		return nil
	})
	slices.SortFunc(j.tally.Values, func(a, b Values) int { return bytes.Compare(a.Case[:], b.Case[:]) })
	return &j.tally, err
}

func (j *Job) stage(source fs.FS, name string, e bundle.LogEntry, w *site.Writer) error {
	data, err := verifier.ReadFile(source, name)
	if err != nil {
		return err
	}
	// Verify the private copy, since the public one may withhold just the part that would show a fault.
	r := verifier.Verify(data, verifier.Options{})
	if r.Result == verifier.Fail {
		return fmt.Errorf("it fails the %s check: %s", r.Cause().ID, r.Cause().Detail)
	}
	if r.Sealed == nil || *r.Sealed != e {
		return errors.New("it is not the revision that the log lists")
	}
	policy, err := derive.PolicyOf(r.Bundle.Case)
	if err != nil {
		return err
	}
	b, dropped, err := withKnownAddenda(r.Bundle)
	if err != nil {
		return err
	}
	// An earlier revision may hold the very mistake that a later one mended.
	level, restricted := j.Show, b.Case.Marking == "TLP:RED" || b.Case.Marking == "TLP:AMBER+STRICT"
	if restricted || !w.IsLatest(e) {
		level = Nothing
	}
	var chosen *selection
	if level == Story {
		if chosen, err = tell(b.Case, policy, j.Hide, j.Keep); err != nil {
			return err
		}
		defer j.watch(e.Case, chosen.guard)()
	} else {
		chosen = choose(b.Case, level, j.Hide)
	}
	if data, err = chosen.copyOf(b, j.Key); err != nil {
		return err
	}
	public, err := w.Mirror(e, data, policy)
	if err != nil {
		return err
	}
	var values Values
	if level != Nothing {
		values = valuesOf(public)
		values.Doubts = values.among(chosen.doubts)
	}
	j.count(b, w.IsLatest(e), chosen, values, dropped, restricted && j.Show != Nothing)
	return nil
}

// copyOf returns the public copy.
func (s *selection) copyOf(b *bundle.Bundle, key ssh.Signer) ([]byte, error) {
	data, err := b.Mask(func(n int, _ bundle.Kind) bool { return s.shown[n] == "" && s.masked[n] == nil },
		func(record, field int) bool { return slices.Contains(s.masked[record], field) })
	if err != nil || len(s.retold) == 0 {
		return data, err
	}
	if b, err = bundle.Open(data); err != nil {
		return nil, err
	}
	return b.WithStory(s.retold, key)
}

func (j *Job) count(b *bundle.Bundle, isLatest bool, s *selection, values Values, dropped int, restricted bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	t := &j.tally
	t.Revisions, t.Withheld, t.Hidden, t.Dropped = t.Revisions+1, t.Withheld+b.Manifest.Parts-len(s.shown), t.Hidden+s.hidden, t.Dropped+dropped
	t.ForTargets, t.Masked, t.Retold, t.Untold = t.ForTargets+s.forTargets, t.Masked+len(s.masked), t.Retold+len(s.retold), t.Untold+s.untold
	for _, kind := range s.shown {
		t.Shown[kind]++
	}
	if isLatest {
		if t.Cases++; restricted {
			t.Restricted++
		}
	}
	if s.isPartial {
		t.Partial++
	}
	if len(values.Texts) > 0 {
		t.Markings[b.Case.Marking]++
		t.Values = append(t.Values, values)
	}
	if j.Progress != nil {
		j.Progress()
	}
}

// publicAddenda lists the kinds of addendum that hold nothing of the evidence, once their parts are withheld.
var publicAddenda = []string{bundle.AnchorKind, bundle.TimestampKind, bundle.ReviewKind, bundle.WarrantKind, bundle.OutcomeKind}

func withKnownAddenda(b *bundle.Bundle) (*bundle.Bundle, int, error) {
	all, err := b.Addenda()
	kept := slices.DeleteFunc(slices.Clone(all), func(a bundle.Addendum) bool { return !slices.Contains(publicAddenda, a.Kind) })
	if err != nil || len(kept) == len(all) {
		return b, 0, err
	}
	data, err := b.WithAddenda(kept...)
	if err != nil {
		return nil, 0, err
	}
	b, err = bundle.Open(data)
	return b, len(all) - len(kept), err
}
