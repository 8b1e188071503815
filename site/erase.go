package site

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/internal/base/parallel"
	"exhibit/site/document"
	"exhibit/verifier"
)

// An erasure is committed as any run is, with the same log. What has to go is not
// listed anywhere: it follows from the signed notes, so whoever finishes the run
// removes just that, and nothing that a stranger put in the staging folder can add to it.

// An erased is a case that a note stands for.
type erased struct {
	*bundle.Erasure
	// revisions counts the case's entries in the log that is to be committed.
	revisions int
	// marks are set if this writer made the note.
	marks []byte
}

// isWhole is false once the case has been brought back.
func (e *erased) isWhole() bool { return e.Revision >= e.revisions }

// An ErasedError is returned for what cannot be done because a case was erased.
type ErasedError struct{ *bundle.Erasure }

func (e ErasedError) Error() string {
	return fmt.Sprintf("case %s was erased on %s, up to revision %d", e.Case, e.Time.Format(time.DateOnly), e.Revision)
}

// CheckKept returns an [ErasedError] if a revision was erased.
func (w *Writer) CheckKept(entry bundle.LogEntry) error {
	if e := w.erased[entry.Case]; e != nil && entry.Revision <= e.Revision {
		return ErasedError{e.Erasure}
	}
	return nil
}

// Erasures returns the notes of the cases that are wholly erased, in the order of their keys.
func (w *Writer) Erasures() (notes []*bundle.Erasure) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, e := range w.erased {
		if e.isWhole() {
			notes = append(notes, e.Erasure)
		}
	}
	slices.SortFunc(notes, func(a, b *bundle.Erasure) int { return bytes.Compare(a.Case[:], b.Case[:]) })
	return notes
}

// Remains returns what can still be read of a case: its revisions that are sound, and the paths of all its files that hold evidence.
func (w *Writer) Remains(key bundle.CaseKey) (revisions []*bundle.Bundle, paths []string) {
	page, _ := w.read(bundle.PagePath(key))
	carried, _ := bundle.BundleIn(page)
	for _, e := range w.log.Entries {
		if e.Case != key {
			continue
		}
		b, _, err := w.readBundle(w.PathOf(e), e.Fingerprint)
		if err != nil && w.IsLatest(e) {
			// Whoever deletes a bundle by hand tends to leave its page, which has a copy.
			b, _, err = w.checkBundle(bundle.PagePath(key), carried, e.Fingerprint)
		}
		if err == nil {
			revisions = append(revisions, b)
		}
	}
	last := w.latest[key].Revision
	paths = slices.DeleteFunc((&bundle.Erasure{Case: key, Revision: last}).Bundles(last), func(name string) bool { return !w.dir.has(name) })
	if w.dir.has(bundle.PagePath(key)) && !bundle.IsNotice(page) {
		paths = append(paths, bundle.PagePath(key))
	}
	return revisions, paths
}

// Erase has Commit take every revision of a case out of the site, and returns its note. The case
// must be among [Options.Erasing]. One that is erased already keeps its note, and loses any file that has come back.
func (w *Writer) Erase(key bundle.CaseKey, reason bundle.Text, now time.Time) (*bundle.Erasure, error) {
	last, isLogged := w.latest[key]
	if !isLogged || !slices.Contains(w.o.Erasing, key) || w.o.Public {
		return nil, fmt.Errorf("the site has no case %s to erase", key)
	}
	revisions, paths := w.Remains(key)
	if w.CheckKept(last) != nil {
		w.stale = w.stale || len(paths) > 0
		return w.erased[key].Erasure, nil
	}
	note := &bundle.Erasure{Case: key, Revision: last.Revision, Fingerprint: last.Fingerprint, Time: now.UTC().Truncate(time.Second), Reason: reason}
	if _, err := note.Sign(w.o.Key); err != nil {
		return nil, err
	}
	w.erased[key], w.stale = &erased{note, last.Revision, w.marksFile(revisions)}, true
	return note, nil
}

// ReadErasures returns a site's notes, which must all be sound and signed as its log is.
func ReadErasures(dir string, log *bundle.Log) ([]*bundle.Erasure, error) {
	return readErasures(folder(dir), log, log.Signer, false)
}

// readErasures also takes a note that own signed. With staged, one that is waiting goes before one in place.
func readErasures(dir folder, log *bundle.Log, own ssh.PublicKey, staged bool) ([]*bundle.Erasure, error) {
	folders := []string{bundle.CasesDir}
	if staged {
		folders = append(folders, bundle.StagingDir)
	}
	present, err := dir.list(folders...)
	if err != nil {
		return nil, err
	}
	paths := map[bundle.CaseKey]string{}
	for _, e := range log.Entries {
		for _, name := range []string{bundle.ErasurePath(e.Case), bundle.StagedPath(bundle.ErasurePath(e.Case))} {
			if present[name] {
				paths[e.Case] = name
			}
		}
	}
	notes, logged := map[bundle.CaseKey]*bundle.Erasure{}, map[bundle.CaseKey]bool{}
	for key, name := range paths {
		file, err := verifier.ReadFile(os.DirFS(string(dir)), name)
		var signer ssh.PublicKey
		if err == nil {
			notes[key], signer, err = bundle.OpenErasure(file)
		}
		if err == nil && !bundle.SameKey(signer, log.Signer) && !bundle.SameKey(signer, own) {
			err = fmt.Errorf("it is signed with another key than the site's, %s", ssh.FingerprintSHA256(signer))
		}
		if err != nil {
			return nil, fmt.Errorf("%s cannot be used: %w", name, cause(err))
		}
	}
	for _, e := range log.Entries {
		if note := notes[e.Case]; note != nil && note.Names(e) {
			logged[e.Case] = true
		}
	}
	for key := range notes {
		if !logged[key] {
			return nil, fmt.Errorf("%s cannot be used: it names a revision that the log does not list for that case", paths[key])
		}
	}
	return slices.Collect(maps.Values(notes)), nil
}

// noteErasures takes the notes as all that hold for a log.
func (w *Writer) noteErasures(notes []*bundle.Erasure, log *bundle.Log) {
	w.erased = map[bundle.CaseKey]*erased{}
	for _, note := range notes {
		w.erased[note.Case] = &erased{Erasure: note}
	}
	for _, entry := range log.Entries {
		if e := w.erased[entry.Case]; e != nil {
			e.revisions = entry.Revision
		}
	}
}

// loadErasures refuses a private site that has an erased revision again. Only the user
// knows whether a backup brought back the bundle by mistake, or left the note by mistake.
func (w *Writer) loadErasures() error {
	notes, err := readErasures(w.dir, w.log, w.o.Key.PublicKey(), false)
	if w.noteErasures(notes, w.log); err != nil || w.o.Public {
		return err
	}
	for key, e := range w.erased {
		if slices.Contains(w.o.Erasing, key) {
			continue
		}
		if left := slices.DeleteFunc(e.Bundles(e.revisions), func(name string) bool { return !w.dir.has(name) }); len(left) > 0 {
			return fmt.Errorf(`%w, and yet %s is there. Give it to "exhibit erase" again; or, to undo the erasure, restore the whole site from one copy`, ErasedError{e.Erasure}, left[len(left)-1])
		}
		w.stale = w.stale || e.isWhole() && !w.dir.hasContent(bundle.PagePath(key))
	}
	return nil
}

// stageErasures stages each note, and the notice that vouches for it, unless the site has just that under this writer's key.
func (w *Writer) stageErasures() error {
	for _, key := range w.o.Erasing {
		if w.CheckKept(w.latest[key]) == nil {
			return fmt.Errorf("case %s was to be erased, and the index would now lack it", key)
		}
	}
	return parallel.Each(w.ctx, maps.Values(w.erased), func(e *erased) error {
		note, err := e.Sign(w.o.Key)
		if err == nil {
			err = w.stageChanged(bundle.ErasurePath(e.Case), note)
		}
		if err != nil || !e.isWhole() {
			return err
		}
		assets := []bundle.Asset{{Path: path.Base(bundle.ErasurePath(e.Case)), SHA256: bundle.Sum(note)}}
		if name, marks := bundle.MarksPath(e.Case), e.marks; !w.o.Public {
			if marks != nil {
				err = w.stage(name, marks)
			} else {
				marks, err = w.readMarksFile(e.Case)
			}
			if assets = append(assets, bundle.Asset{Path: path.Base(name), SHA256: bundle.Sum(marks)}); err != nil {
				return err
			}
		}
		notice, err := bundle.SignPage(document.Notice(e.Erasure), bundle.Envelope{Assets: assets}, w.o.Key)
		if err != nil {
			return err
		}
		return w.stageChanged(bundle.PagePath(e.Case), notice)
	})
}

// stageChanged has a file inspected even if the site has it already.
func (w *Writer) stageChanged(name string, data []byte) error {
	if there, _ := w.read(name); !bytes.Equal(there, data) {
		return w.stage(name, data)
	}
	if w.o.Inspect != nil {
		return w.o.Inspect(name, data)
	}
	return nil
}

// removeErased comes after the notes are in place for good, so that a missing bundle always has its note.
func (w *Writer) removeErased() error {
	removed := false
	for key, e := range w.erased {
		names := e.Bundles(e.revisions)
		if !e.isWhole() {
			names = append(names, bundle.MarksPath(key))
		}
		for _, name := range names {
			if !w.dir.has(name) {
				continue
			}
			if err := w.disk.removeAll(name); err != nil {
				return err
			}
			removed = true
		}
	}
	if !removed {
		return nil
	}
	return w.disk.sync()
}

// admit lets in a new case unless it has an erased one's evidence, and an erased case's next revision only if that says so.
func (w *Writer) admit(c *bundle.Case) error {
	e := w.erased[c.Key]
	if e == nil {
		note, err := w.ErasedAs(c)
		if note != nil {
			return ErasedError{note}
		}
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	switch f := c.Intake.Follows; {
	case !e.isWhole():
		return errors.New("another incident has the evidence of the same erased case; bring it back from one of them")
	case c.Revision != e.Revision+1 || c.Previous != e.Fingerprint || f == nil || !f.Held || !slices.Contains(f.Reasons, bundle.Revival):
		return ErasedError{e.Erasure}
	}
	e.revisions = c.Revision
	return nil
}

// Strays returns the files of the site that are named after a case, and that no writer made: a copy, or an editor's backup.
func (w *Writer) Strays(key bundle.CaseKey) (paths []string) {
	present, _ := w.dir.list(".", bundle.CasesDir, bundle.AssetsDir)
	for name := range present {
		if strings.Contains(name, key.String()) && !destination.MatchString(name) {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}
