package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/files"
	"exhibit/internal/detect/intel"
	"exhibit/internal/evidence/coverage"
)

// readFeeds tells what each file gave, and warns of one that is more confidential than the cases will be marked.
func readFeeds(paths []string, marking bundle.Marking) (feeds []*intel.Feed, _ error) {
	for _, path := range paths {
		data, err := files.ReadWhole(path, intel.MaxSize)
		if err != nil {
			return nil, fmt.Errorf("--intel: %w", err)
		}
		f, err := intel.Parse(filepath.Base(path), data)
		if err != nil {
			return nil, fmt.Errorf("--intel: %s: %w", path, err)
		}
		note("Intel: %s (%s): %s", path, strings.TrimPrefix(string(f.File.Format), coverage.IntelFormat), f.File.Reason)
		if slices.Index(bundle.Markings, f.Marking) > slices.Index(bundle.Markings, marking) {
			note("  some of it is marked %s. A case holds the indicators that match it, and goes by --tlp: here %s", f.Marking, marking)
		}
		feeds = append(feeds, f)
	}
	return feeds, nil
}

// partFeeds sets apart the files that a case lists as threat intelligence, since people give those among its originals.
func partFeeds(c *bundle.Case, paths []string) (originals, feeds []string) {
	for _, path := range paths {
		isFeed := func(f bundle.File) bool {
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() != f.Size {
				return false
			}
			data, err := files.ReadWhole(path, intel.MaxSize)
			return err == nil && bundle.Sum(data) == f.SHA256
		}
		if slices.ContainsFunc(coverage.References(c, coverage.IntelFormat), isFeed) {
			feeds = append(feeds, path)
		} else {
			originals = append(originals, path)
		}
	}
	return originals, feeds
}

// An intelJSON is a file of threat intelligence, and what it says of the indicators that matched.
type intelJSON struct {
	File    string            `json:"file"`
	SHA256  bundle.Digest     `json:"sha256"`
	Matched []intel.Indicator `json:"matched"`
}

func intelOf(c *bundle.Case) []intelJSON {
	list := []intelJSON{}
	for _, f := range intel.Recall(c) {
		list = append(list, intelJSON{string(f.File.Name), f.File.SHA256, append([]intel.Indicator{}, f.Indicators...)})
	}
	return list
}
