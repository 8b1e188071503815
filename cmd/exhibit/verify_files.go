package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"exhibit/bundle"
	"exhibit/internal/audit"
	"exhibit/internal/audit/remote"
	"exhibit/internal/base/files"
	"exhibit/verifier"
)

var (
	junitFile = files.Kind{Name: "a JUnit report of Exhibit's", Mark: audit.JUnitMark}
	headFile  = files.Kind{Name: "a saved head", Mark: `{"entries":`}
)

// verifyFiles are what a CI job keeps of a check, and brings to the next.
type verifyFiles struct{ junit, since, saveHead string }

func (f *verifyFiles) addFlags(c *cobra.Command) {
	c.Flags().Var(fileFlag{&f.junit}, "junit", "write the report to this `FILE` too, as JUnit XML")
	c.Flags().Var(fileFlag{&f.since}, "since", "require that the site has only grown since the head in this `FILE` was saved")
	c.Flags().Var(fileFlag{&f.saveHead}, "save-head", "if the site passes, save its log's head in this `FILE`")
}

// begin marks the JUnit report as unfinished, so that a check which dies does
// not leave an earlier pass behind.
func (f *verifyFiles) begin(paths []string) error {
	for _, path := range paths {
		for _, out := range []string{f.junit, f.saveHead} {
			if out != "" && !remote.IsURL(path) && files.IsWithin(out, path) {
				return fmt.Errorf("%s would be among the files that are checked; write it elsewhere", out)
			}
		}
	}
	if f.junit != "" {
		unfinished := verifier.FileReport{Path: "exhibit verify", Report: verifier.Unreadable(errors.New("the check did not finish"))}
		if err := junitFile.Write(f.junit, nil, (&audit.Report{Cases: []verifier.FileReport{unfinished}}).JUnit()); err != nil {
			return err
		}
	}
	if (f.since != "" || f.saveHead != "") && len(paths) > 1 {
		return errors.New("a head is of one site, so --since and --save-head take one PATH")
	}
	if f.saveHead != "" {
		return headFile.Check(f.saveHead, []string{f.junit})
	}
	return nil
}

func (f *verifyFiles) readSince() (*bundle.Tree, error) {
	if f.since == "" {
		return nil, nil
	}
	// It may be a copy of a whole log.
	text, err := files.ReadText(f.since, remote.DefaultLimit)
	if err != nil {
		return nil, err
	}
	tree, err := bundle.OpenHead(text)
	if err != nil {
		return nil, fmt.Errorf("%s is not a head from --save-head, or a copy of a site's %s: %w", f.since, bundle.LogPath, err)
	}
	return &tree, nil
}

// finish writes the report and the head. If the site did not pass, the earlier head stays, since it is the proof of
// what was lost.
func (f *verifyFiles) finish(found *audit.Report) error {
	if f.junit != "" {
		if err := junitFile.Write(f.junit, nil, found.JUnit()); err != nil {
			return err
		}
	}
	switch {
	case f.saveHead == "":
		return nil
	case found.Result != verifier.Pass:
		note("The head was not saved, because the site did not pass.")
		return nil
	}
	return headFile.Write(f.saveHead, nil, []byte(found.Sites[0].Head))
}
