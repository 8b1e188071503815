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
	"exhibit/internal/triage/given"
)

// readFeeds reads files of threat intelligence, and tells what each gave. It warns of a feed that is more confidential
// than the cases will be marked.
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

// splitFeeds sets apart the files that a case lists as threat intelligence, since people give those among its originals.
func splitFeeds(c *bundle.Case, paths []string) (originals, feeds []string) {
	for _, path := range paths {
		if isFeed(c, path) {
			feeds = append(feeds, path)
		} else {
			originals = append(originals, path)
		}
	}
	return originals, feeds
}

func isFeed(c *bundle.Case, path string) bool {
	// A pipe is not even opened, since it can be read only once.
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	return (&given.File{Size: info.Size(), Content: f}).IsAmong(coverage.References(c, coverage.IntelFormat))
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
