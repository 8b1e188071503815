package main

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"exhibit/bundle"
	"exhibit/internal/audit"
	"exhibit/internal/base/display"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/intake"
)

func inputsAt(paths []string) (inputs []collection.Input) {
	for _, path := range paths {
		inputs = append(inputs, collection.AtPath(path))
	}
	return inputs
}

// reach returns the records that the case in a file did not keep, if its originals are given. Call done afterwards.
func reach(ctx context.Context, c *bundle.Case, file string, originals []string) (_ *intake.Rest, done func(), _ error) {
	tellUnreached(c, originals)
	return readAgain(ctx, c, file, originals, intake.Reach)
}

func tellUnreached(c *bundle.Case, originals []string) {
	if read, _, kept := c.Counts(); kept < read && len(originals) == 0 {
		note("This case keeps %s of the %s that were read. To reach them all, name its originals after it.", display.Number(kept), display.Count(read, "record"))
	}
}

// readAgain parses a large case's originals with the given function. It reads nothing if no original is given, or if
// the case keeps every record. Call done afterwards.
func readAgain[T any](ctx context.Context, c *bundle.Case, file string, originals []string,
	with func(context.Context, *bundle.Case, []collection.Input, intake.Options) (T, func(), error),
) (none T, done func(), _ error) {
	if read, _, kept := c.Counts(); kept == read || len(originals) == 0 {
		return none, func() {}, nil
	}
	progress, finish := newByteBar("Reading")
	defer finish()
	return with(ctx, c, inputsAt(originals), intake.Options{Reading: collection.Options{Except: siteWithin(file, originals), Progress: progress}})
}

// siteWithin returns the site that a case lies in, if that site is within a given folder, so that it is not read as
// evidence. A run leaves out its own output in the same way.
func siteWithin(file string, given []string) fs.FileInfo {
	absolute, err := filepath.Abs(file)
	if err != nil || filepath.Base(filepath.Dir(absolute)) != bundle.CasesDir || !audit.IsInSite(file) {
		return nil
	}
	site := filepath.Dir(filepath.Dir(absolute))
	for _, folder := range given {
		folder, _ = filepath.Abs(folder)
		if within, err := filepath.Rel(folder, site); err == nil && within != "." && filepath.IsLocal(within) {
			note("The site %s was not read as evidence.", within)
			return folderAt(site)
		}
	}
	return nil
}

// folderAt returns nil if nothing is at the path yet.
func folderAt(path string) fs.FileInfo {
	info, _ := os.Stat(path)
	return info
}
