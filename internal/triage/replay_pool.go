package triage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/intake"
)

// A Pool is originals that are given for many cases at once, such as a site's. Exports are read once for
// all their incidents, and a host's case passes over the files of the others. Its answers hold no evidence.
// Call Note for each case, and then Replay, which is safe for concurrent use. Close it when done.
type Pool struct {
	inputs []collection.Input
	// sealed has each digest that a noted case seals. hosts has, for each file of a host's collection, the keys of the
	// cases that seal it.
	sealed map[bundle.Digest]bool
	hosts  map[bundle.Digest][]bundle.CaseKey
	// former has the keys of the cases whose earlier revisions seal a digest. Such a file still counts as left out of the latest.
	former map[bundle.Digest][]bundle.CaseKey

	// oneHost is held while a host's case runs, which may take all the cores and much memory.
	oneHost sync.Mutex
	mu      sync.Mutex
	shelves map[[2]string]*intake.Shelf
	// failed is why the inputs cannot be read. It is kept so that each case does not try again.
	failed error
	// holdsOriginal says of each input whether an original was found in it.
	holdsOriginal []bool
	cases         int
}

// NewPool takes any number of inputs, and reads none yet.
func NewPool(inputs []collection.Input) *Pool {
	return &Pool{
		inputs: inputs, sealed: map[bundle.Digest]bool{}, hosts: map[bundle.Digest][]bundle.CaseKey{},
		former: map[bundle.Digest][]bundle.CaseKey{}, shelves: map[[2]string]*intake.Shelf{}, holdsOriginal: make([]bool, len(inputs)),
	}
}

// SealedFiles is all that a pool needs to know of a case before the replays. It is small enough to keep for each case of a site.
type SealedFiles struct {
	key    bundle.CaseKey
	isHost bool
	files  []sealedFile
}

type sealedFile struct {
	// digest is zero if the file was not hashed, or is withheld.
	digest     bundle.Digest
	hasRecords bool
}

// FilesSealedBy lists a case's evidence files.
func FilesSealedBy(c *bundle.Case) SealedFiles {
	s := SealedFiles{key: c.Key, isHost: c.Intake.Kind == bundle.Collection}
	for _, source := range coverage.Evidence(c) {
		s.files = append(s.files, sealedFile{source.File.Value.SHA256, source.File.Value.Records > 0})
	}
	return s
}

// Note tells the pool which files a case seals. It is safe for concurrent use.
func (p *Pool) Note(s SealedFiles) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cases++
	for _, f := range s.files {
		if p.sealed[f.digest] = f.digest != (bundle.Digest{}); p.sealed[f.digest] && s.isHost {
			p.hosts[f.digest] = append(p.hosts[f.digest], s.key)
		}
	}
}

// NoteEarlier is Note for an earlier revision, which will not be run again. Its files are compared with the case's
// latest revision.
func (p *Pool) NoteEarlier(s SealedFiles) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, f := range s.files {
		if f.hasRecords {
			p.former[f.digest] = append(p.former[f.digest], s.key)
		}
	}
}

// HoldsOriginal reports whether a replay has found a noted case's file in an input.
func (p *Pool) HoldsOriginal(input int) bool { return p.holdsOriginal[input] }

// Close gives up what was read.
func (p *Pool) Close() {
	for _, shelf := range p.shelves {
		shelf.Close()
	}
}

// Replay is [Replay] with the originals that the pool has of a case.
func (p *Pool) Replay(ctx context.Context, b *bundle.Bundle, o ReplayOptions) (*Replayed, error) {
	if o.discreet = true; b.Case.Intake.Kind == bundle.Collection {
		p.oneHost.Lock()
		defer p.oneHost.Unlock()
	}
	r, err := replay(ctx, b, &o, func(reading intake.Options) (_ *originals, err error) {
		given := &originals{inputs: p.inputs, done: func() {}, isSealedByAny: func(d bundle.Digest) bool { return p.sealed[d] }}
		switch {
		case len(p.inputs) == 0:
		case p.cases == 1:
			given.files, given.done, err = intake.Reread(ctx, b.Case, p.inputs, reading)
			p.noteFound(given.files)
		case b.Case.Intake.Kind == bundle.Collection:
			err = p.readHost(ctx, b.Case, reading, given)
		default:
			given.files, err = p.filesFor(ctx, b.Case, reading.Reading)
		}
		return given, err
	})
	if err != nil {
		return nil, withoutEvidence(err)
	}
	return r, nil
}

// withoutEvidence replaces an error's text, which may name a file or an incident.
func withoutEvidence(err error) error {
	if failed, isPaths := errors.AsType[*fs.PathError](err); isPaths {
		return fmt.Errorf("a file cannot be used: %w", failed.Err)
	}
	return errors.New(`the cause is not printed here, since it may name evidence; "exhibit replay" gives it`)
}

// filesFor returns the inputs' files for a case. It reads the inputs only once for each time zone and year.
func (p *Pool) filesFor(ctx context.Context, c *bundle.Case, reading collection.Options) (_ []*intake.Found, err error) {
	key := [2]string{"", reading.Year.String()}
	if reading.Zone != nil {
		key[0] = reading.Zone.String()
	}
	p.mu.Lock()
	shelf := p.shelves[key]
	if shelf == nil && p.failed == nil {
		if shelf, p.failed = intake.Shelve(ctx, p.inputs, intake.Options{Reading: reading}); p.failed == nil {
			p.shelves[key] = shelf
		}
	}
	err = p.failed
	p.mu.Unlock()
	if shelf == nil {
		return nil, err
	}
	files, err := shelf.For(c)
	p.noteFound(files)
	return files, err
}

func (p *Pool) noteFound(files []*intake.Found) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, f := range files {
		p.holdsOriginal[f.Input] = p.holdsOriginal[f.Input] || f.Hashed && (p.sealed[f.SHA256] || p.former[f.SHA256] != nil)
	}
}

// readHost reads the inputs that have any of this host's files. It skips the files in them that only other cases seal.
func (p *Pool) readHost(ctx context.Context, c *bundle.Case, reading intake.Options, into *originals) error {
	all, err := p.filesFor(ctx, c, collection.Options{Except: reading.Reading.Except})
	if err != nil {
		return err
	}
	isOwn := func(f *intake.Found) bool { return slices.Contains(p.hosts[f.SHA256], c.Key) }
	isOthers := func(f *intake.Found) bool {
		return !isOwn(f) && (p.hosts[f.SHA256] != nil || p.sealed[f.SHA256] && f.IsExport())
	}
	marksThisHost := func(f *intake.Found) bool {
		// An empty file is in many hosts' collections.
		return isOwn(f) && (f.Records > 0 || len(p.hosts[f.SHA256]) == 1) || !isOthers(f) && slices.Contains(p.former[f.SHA256], c.Key)
	}
	into.inputs = nil
	for i, in := range p.inputs {
		files := slices.DeleteFunc(slices.Clone(all), func(f *intake.Found) bool { return f.Input != i })
		if !slices.ContainsFunc(files, marksThisHost) {
			into.hasStray = into.hasStray || slices.ContainsFunc(files, func(f *intake.Found) bool {
				return f.Portion.Len() > 0 && f.RepeatOf == "" && p.hosts[f.SHA256] == nil && p.former[f.SHA256] == nil
			})
			continue
		}
		in.Skip = map[string]bool{}
		for _, f := range files {
			in.Skip[f.Name] = isOthers(f)
			into.hasOtherHosts = into.hasOtherHosts || isOthers(f) && p.hosts[f.SHA256] != nil
		}
		into.inputs = append(into.inputs, in)
	}
	files, done, err := intake.Reread(ctx, c, into.inputs, reading)
	into.files, into.done = slices.DeleteFunc(files, isOthers), done // an archive's members are not skipped
	return err
}
