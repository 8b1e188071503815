package collection

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"exhibit/internal/base/parallel"
)

// A walker lists a folder.
type walker struct {
	*run
	in      Input
	entries []entry
	opened  []*storedFile
}

func (r *run) readFolder(ctx context.Context, in Input) (*Collection, error) {
	w := walker{run: r, in: in}
	if err := w.walk(ctx, in.Root, 0); err != nil {
		return nil, err
	}
	if r.isTooLarge(w.opened) {
		return nil, r.errSize()
	}
	c, err := r.readAll(ctx, in.Name, w.entries)
	if err != nil {
		return nil, err
	}
	return c, parallel.Limited(ctx, filesAtOnce(), parallel.Indexes(len(w.opened)), func(i int) error { return w.opened[i].confirm(ctx) })
}

func (w *walker) walk(ctx context.Context, folder string, depth int) error {
	listed, err := fs.ReadDir(w.in.FS, folder)
	if err != nil && depth == 0 {
		return withoutPath(err)
	} else if err != nil {
		w.refuse(folder, fmt.Errorf("the folder cannot be listed: %w", withoutPath(err)))
	}
	for _, e := range listed {
		name := path.Join(folder, e.Name())
		switch info, err := e.Info(); {
		case err != nil:
			w.refuse(name, withoutPath(err))
		case info.Mode().IsRegular() && w.in.Skip[w.within(name)]:
		case info.Mode().IsRegular():
			w.add(name, info)
		case !info.IsDir():
			w.refuse(name, notRegular(info.Mode()))
		case os.SameFile(info, w.Except):
		case depth == w.deepestFolder:
			w.refuse(name, fmt.Errorf("the folder lies deeper than the limit of %d", w.deepestFolder))
		default:
			if err := w.walk(ctx, name, depth+1); err != nil {
				return err
			}
		}
		if len(w.entries) > w.mostFiles {
			return w.errFiles()
		}
	}
	return ctx.Err()
}

func (w *walker) within(name string) string { return strings.TrimPrefix(name, w.in.Root+"/") }

func (w *walker) refuse(name string, why error) {
	w.entries = append(w.entries, entry{name: w.within(name), refusal: why})
}

func (w *walker) add(name string, info fs.FileInfo) {
	s := &storedFile{fsys: w.in.FS, name: name, inFolder: true, info: info}
	if !isLitter(name) {
		w.opened = append(w.opened, s)
		w.expect(info.Size())
	}
	w.entries = append(w.entries, entry{name: w.within(name), size: info.Size(), load: func(ctx context.Context) (*content, error) {
		c, err := w.load(ctx, s)
		if errors.Is(err, errChanged) {
			w.abort(s.named(err))
		}
		return c, err
	}})
}
