package site

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/site/document"
)

var destination = regexp.MustCompile(`^(index\.html|verify\.html|feed\.xml|\.gitattributes|\.nojekyll|assets/[a-z0-9-]+\.js|cases/[0-9a-f]{32}(\.html|\.erased\.txt|\.marks\.txt|(\.r[0-9]+)?\.zip))$`)

func (w *Writer) stage(name string, data []byte) error {
	if err := checkSize(name, data); err != nil {
		return err
	}
	if w.o.Inspect != nil {
		if err := w.o.Inspect(name, data); err != nil {
			return err
		}
	}
	return w.whileOpen(func() error { return w.write(name, data) })
}

// largestFile is a variable so that a test can reach it.
var largestFile = bundle.MaxPageSize

// checkSize refuses a file that a reader would. A bundle has a lower limit of its own.
func checkSize(name string, data []byte) error {
	if len(data) > largestFile {
		return fmt.Errorf("%s would be larger than the limit of %d MiB", name, largestFile>>20)
	}
	return nil
}

// whileOpen makes a change unless the writer was interrupted or closed. Close waits for it.
func (w *Writer) whileOpen(change func() error) error {
	if w.o.ReadOnly {
		return errors.New("the site was opened only to be read")
	}
	w.changing.RLock()
	defer w.changing.RUnlock()
	if w.closed {
		return cmp.Or(w.ctx.Err(), os.ErrClosed)
	}
	if err := w.ctx.Err(); err != nil {
		return err
	}
	return change()
}

// write replaces a file that is waiting already in one step, since a next log may count on it.
func (w *Writer) write(name string, data []byte) error {
	staged, err := bundle.StagedPath(name), w.makeStaging()
	if err == nil {
		err = w.disk.write(staged, data)
	}
	if spare := bundle.StagedPath(name + ".new"); errors.Is(err, fs.ErrExist) {
		if err = w.disk.removeAll(spare); err == nil {
			err = w.disk.write(spare, data)
		}
		if err == nil {
			err = w.disk.sync()
		}
		if err == nil {
			err = w.disk.rename(spare, staged)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", w.dir.path(name), cause(err))
	}
	return nil
}

// A move is a staged file's way into the site.
type move struct {
	name     string
	replaces bool
}

// Each file moves after the ones that it depends on.
var moveOrder = []string{".gitattributes", ".nojekyll", ".js", ".txt", ".zip", ".html", document.FeedPath, bundle.VerifierPath, bundle.IndexPath}

// rank puts new names first, because those can be taken back. The index is last
// even if it is new, since a reader takes it to mean that every case has moved.
func (m move) rank() int {
	rank := slices.Index(moveOrder, m.name)
	if rank < 0 {
		rank = slices.Index(moveOrder, path.Ext(m.name))
	}
	if m.replaces || m.name == bundle.IndexPath {
		rank += len(moveOrder)
	}
	return rank
}

// moves returns the staged files in the order of their ranks.
func (w *Writer) moves() ([]move, error) {
	entries, err := os.ReadDir(w.dir.path(bundle.StagingDir))
	var moves []move
	for _, e := range entries {
		if name := strings.ReplaceAll(strings.TrimSuffix(e.Name(), ".tmp"), "+", "/"); destination.MatchString(name) {
			moves = append(moves, move{name, w.dir.has(name)})
		}
	}
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(a.rank(), b.rank()) })
	return moves, err
}

// A progress is how far a commit got.
type progress struct {
	made, moved []string
	// final is true once something was replaced, so that there is no way back.
	final bool
}

// moveIntoPlace finishes the run whose next log is staged.
func (w *Writer) moveIntoPlace(p *progress) error {
	moves, err := w.moves()
	if err != nil {
		return err
	}
	for _, dir := range []string{bundle.AssetsDir, bundle.CasesDir} {
		if !w.dir.has(dir) {
			p.made = append(p.made, dir)
		}
		if err := w.disk.mkdir(dir); err != nil {
			return err
		}
	}
	for _, m := range moves {
		if m.replaces && !p.final {
			// The copy of an earlier revision must be safe before its bundle is replaced.
			if err := w.disk.sync(); err != nil {
				return err
			}
			p.final = true
		}
		p.moved = append(p.moved, m.name)
		if err := w.disk.rename(bundle.StagedPath(m.name), m.name); err != nil {
			return err
		}
	}
	if err := w.disk.sync(); err != nil {
		return err
	}
	p.final = true
	if err := w.removeErased(); err != nil {
		return err
	}
	if err := w.disk.rename(bundle.NextLogPath, bundle.LogPath); err != nil {
		return err
	}
	return errors.Join(w.disk.sync(), w.disk.removeAll(bundle.StagingDir))
}

// takeBack undoes a commit that has replaced nothing. If it is itself cut
// short, the next log still stands, and the next run goes forward instead.
func (w *Writer) takeBack(p *progress) error {
	for _, name := range slices.Backward(p.moved) {
		if !w.dir.has(name) {
			continue
		}
		if err := w.disk.rename(name, bundle.StagedPath(name)); err != nil {
			return err
		}
	}
	for _, name := range append(p.made, bundle.NextLogPath) {
		if err := w.disk.removeAll(name); err != nil {
			return err
		}
	}
	return w.disk.sync()
}

// commit makes the staged files and the log the site's, or leaves it as it was.
func (w *Writer) commit(log []byte) error {
	if err := w.stage(bundle.LogPath, log); err != nil {
		return err
	}
	if err := w.disk.sync(); err != nil {
		return fmt.Errorf("cannot write to %s: %w", w.dir, cause(err))
	}
	// That may have taken long, and this is the last moment at which an interruption counts.
	return w.whileOpen(w.commitStaged)
}

func (w *Writer) commitStaged() error {
	var p progress
	err := w.disk.rename(bundle.StagedPath(bundle.LogPath), bundle.NextLogPath)
	if err == nil {
		err = w.disk.sync()
	}
	if err == nil {
		err = w.moveIntoPlace(&p)
	}
	switch {
	case err == nil:
		return nil
	case !p.final && w.takeBack(&p) == nil:
		return fmt.Errorf("cannot write to %s: %w", w.dir, cause(err))
	}
	return fmt.Errorf("cannot finish writing to %s: %w; nothing is lost, and the next run will finish it", w.dir, cause(err))
}
