package site

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/internal/base/parallel"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

// Options are a writer's.
type Options struct {
	// Key signs the pages and the log.
	Key ssh.Signer
	// Policy is the one that added bundles must follow. Amend needs none.
	Policy *derive.Policy
	// ChangeKey lets Key take over a site that another key signed.
	ChangeKey bool
	// Public is for a site whose copies withhold parts, and which takes them from Mirror alone.
	Public bool
	// Erasing names the cases that are to be given to Erase. Their files need not be whole, or there at all.
	Erasing []bundle.CaseKey
	// ReadOnly changes nothing, and so refuses a site whose last run has to be finished.
	ReadOnly bool
	// Inspect, if set, sees each file before it is written anywhere, and may refuse it. It must not keep the data.
	// It must be safe for concurrent use.
	Inspect func(name string, data []byte) error
	// CheckAll verifies every case of a large site too.
	CheckAll bool
	// Summarise, if set, sums up each case as the site is opened, for [Writer.Summary].
	// It must be safe for concurrent use.
	Summarise func(*bundle.Case) bundle.Digest
	// Waiting, if set, is called when another writer has the site.
	Waiting func()
}

// ErrOtherKey is wrapped by the error for a site that another key signed.
var ErrOtherKey = errors.New("the site is signed with another key")

// ErrCutShort is wrapped where a site cannot be used until a writer has opened it.
var ErrCutShort = errors.New("a run was cut short, and has to be finished first")

// ErrPublished is wrapped by the error for a published site that was opened as a private one.
var ErrPublished = errors.New("it is a published site, and evidence must not be written into it")

var errOtherKind = map[bool]error{
	false: ErrPublished,
	true:  errors.New("it is a private site, and publishing there would replace its evidence"),
}

// Open locks the site in dir, or a new one if dir is empty or absent, and
// finishes any run that was cut short. The caller must Close the writer.
func Open(ctx context.Context, dir string, o Options) (*Writer, error) {
	// Once, so that every use takes "a/.." the same way.
	f := folder(filepath.Clean(dir))
	if o.Public {
		return open(ctx, f, publicFolder{f}, o)
	}
	return open(ctx, f, f, o)
}

func open(ctx context.Context, dir folder, d disk, o Options) (*Writer, error) {
	mkdir := dir.mkdir
	if o.Public {
		mkdir = publicFolder{dir}.mkdir
	}
	l, err := acquire(ctx, dir, mkdir, o.Waiting)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	w := newWriter(ctx, dir, d, l, o)
	if err := w.load(); err != nil {
		l.release()
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return w, nil
}

func newWriter(ctx context.Context, dir folder, d disk, l *lock, o Options) *Writer {
	w := &Writer{
		o: o, dir: dir, disk: d, lock: l, log: new(bundle.Log), rows: map[incident]*Row{}, ctx: ctx,
		summaries: map[bundle.CaseKey]bundle.Digest{}, erased: map[bundle.CaseKey]*erased{},
		makeStaging: sync.OnceValue(func() error { return d.mkdir(bundle.StagingDir) }),
	}
	w.marked = sync.OnceValues(w.readMarks)
	return w
}

func (w *Writer) read(name string) ([]byte, error) {
	return verifier.ReadFile(os.DirFS(string(w.dir)), name)
}

// readLog returns nil if there is no such file.
func (w *Writer) readLog(name string) (*bundle.Log, error) {
	file, err := w.read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var log *bundle.Log
	if err == nil {
		log, err = bundle.OpenLog(file)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be used: %w", name, cause(err))
	}
	return log, nil
}

func (w *Writer) load() error {
	log, err := w.readLog(bundle.LogPath)
	if err != nil {
		return err
	}
	next, err := w.readLog(bundle.NextLogPath)
	switch {
	case err != nil:
		return err
	case next != nil && log != nil && !next.Extends(log):
		return fmt.Errorf("%s does not continue the site's log", bundle.NextLogPath)
	case next != nil && w.o.ReadOnly:
		return ErrCutShort
	case next != nil:
		if err := w.checkStaged(log, next); w.ctx.Err() != nil {
			return w.ctx.Err()
		} else if err != nil {
			return fmt.Errorf("a run was cut short, and cannot be finished: %w; restore that file, or the site, from a copy", err)
		}
		log = next
	case log == nil && verifier.IsSite(os.DirFS(string(w.dir))):
		return fmt.Errorf("the site's %s is missing; restore it, or choose a new folder", bundle.LogPath)
	case log == nil:
		return w.discard()
	}
	if log.Head.Private == w.o.Public {
		return errOtherKind[w.o.Public]
	}
	w.rekeyed = !bundle.SameKey(log.Signer, w.o.Key.PublicKey())
	if w.stale = w.rekeyed; w.rekeyed && !w.o.ChangeKey {
		return fmt.Errorf("%w, %s, and yours is %s", ErrOtherKey, ssh.FingerprintSHA256(log.Signer), ssh.FingerprintSHA256(w.o.Key.PublicKey()))
	}
	if next != nil {
		if err = w.withholdStaged(); err == nil {
			err = w.moveIntoPlace(new(progress))
		}
		if err != nil {
			return fmt.Errorf("cannot finish the run that was cut short: %w", err)
		}
	}
	if err := w.discard(); err != nil {
		return err
	}
	w.log, w.latest = log, latestOf(log.Entries)
	if err := w.loadErasures(); err != nil {
		return err
	}
	return w.loadRows()
}

// discard removes what a run staged and never made count.
func (w *Writer) discard() error {
	if w.o.ReadOnly || !w.dir.has(bundle.StagingDir) || w.dir.has(bundle.NextLogPath) {
		return nil
	}
	return w.disk.removeAll(bundle.StagingDir)
}

// loadRows works the index's rows out from the bundles, except those that [Writer.listedRows] gives.
// Whoever holds the key can sign false rows, and a writer that always believed them would keep them for ever.
func (w *Writer) loadRows() error {
	index, _ := w.read(bundle.IndexPath)
	envelope := bundle.OpenIndex(index, w.log.Signer, w.log.Head.Entries)
	if envelope != nil {
		w.stale = w.stale || !w.hasAssets(envelope)
		w.scripts = scriptsOf(envelope)
	}
	if w.o.Public {
		return nil // every case is written again
	}
	var listed map[bundle.CaseKey]*Row
	if envelope != nil {
		listed = w.listedRows(index)
	}
	var unlisted []bundle.LogEntry
	for _, e := range w.latest {
		switch r := listed[e.Case]; {
		case w.CheckKept(e) != nil || slices.Contains(w.o.Erasing, e.Case):
		case r != nil:
			w.rows[incident{r.Kind, r.Incident}] = r
		default:
			unlisted = append(unlisted, e)
		}
	}
	err := parallel.Each(w.ctx, slices.Values(unlisted), func(e bundle.LogEntry) error {
		_, err := w.loadRow(e.Case, e.Fingerprint)
		return err
	})
	if err == nil && !w.stale {
		w.stale = envelope == nil || Renderer.CompareIndex(bundle.BeforeEnvelope(index), envelope, w.Rows(), nil, w.Erasures()...) != nil
	}
	return err
}

func latestOf(entries []bundle.LogEntry) map[bundle.CaseKey]bundle.LogEntry {
	latest := map[bundle.CaseKey]bundle.LogEntry{}
	for _, e := range entries {
		latest[e.Case] = e
	}
	return latest
}

// readLatest returns a case's bundle, if it is the one that the log lists.
func (w *Writer) readLatest(key bundle.CaseKey, fingerprint bundle.Digest) (*bundle.Bundle, []byte, error) {
	return w.readLogged(bundle.BundlePath(key), fingerprint)
}

func (w *Writer) readLogged(name string, fingerprint bundle.Digest) (*bundle.Bundle, []byte, error) {
	b, data, err := w.readBundle(name, fingerprint)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf(`the site's %w; restore it from a copy or, if its case is meant to be gone, use "exhibit erase"`, err)
	} else if err != nil {
		return nil, nil, fmt.Errorf("the site's %w; restore it from a copy", err)
	}
	return b, data, nil
}

// readBundle returns a copy with that fingerprint, on which no check fails. In a private site it is complete.
func (w *Writer) readBundle(name string, fingerprint bundle.Digest) (*bundle.Bundle, []byte, error) {
	data, err := w.read(name)
	if err != nil {
		return nil, nil, fmt.Errorf("%s cannot be read: %w", name, cause(err))
	}
	return w.checkBundle(name, data, fingerprint)
}

func (w *Writer) checkBundle(name string, data []byte, fingerprint bundle.Digest) (*bundle.Bundle, []byte, error) {
	r := verifier.Verify(data, verifier.Options{})
	if r.Result == verifier.Fail {
		return nil, nil, fmt.Errorf("%s is damaged (%s)", name, r.Cause().Detail)
	}
	if b := r.Bundle; b == nil || b.Fingerprint != fingerprint || len(b.Withheld) > 0 != w.o.Public {
		return nil, nil, fmt.Errorf("%s is not this site's copy of the revision that the log lists", name)
	}
	return r.Bundle, data, nil
}
