package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"exhibit/bundle"
	"exhibit/internal/audit"
	"exhibit/internal/base/parallel"
	"exhibit/internal/detect/intel"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/triage"
	"exhibit/verifier"
)

// replayFlags have verify run each case again.
type replayFlags struct {
	evidenceFlags
	isAsked, lenient bool
	originals        []string

	// onCopies counts the cases that passed with an original that only the sealer gave, in the bundle.
	onCopies atomic.Int64

	// sealed maps each case's *verifier.Report to its triage.SealedFiles, as noted while the case was checked.
	sealed sync.Map

	feeds []*intel.Feed
	// rules caches the rules to replay with, by the digest of the installed ZIP that a case names. The zero digest is for no ZIP.
	mu    sync.Mutex
	rules map[bundle.Digest]*sigma.Set
}

func (f *replayFlags) addFlags(c *cobra.Command) {
	c.Flags().BoolVar(&f.isAsked, "replay", false, "also run each case again from its originals, and require that it comes out the same")
	c.Flags().Var(filesFlag{&f.originals}, "original", "with --replay, look for originals at this `PATH`: a file, a folder or an archive. May be repeated")
	c.Flags().BoolVar(&f.lenient, "lenient", false, "with --replay, excuse a case's own rules, intelligence or history if they are not given, and another release")
	f.addSearchFlags(c)
}

// prepare refuses flags that would be ignored, and reads the user's rules and feeds before any case is checked.
func (f *replayFlags) prepare() (err error) {
	if !f.isAsked {
		if f.lenient || f.noInstalled || len(f.originals)+len(f.sigma)+len(f.intel) > 0 {
			return errors.New("--original, --lenient, --sigma, --intel and --no-installed-rules go with --replay")
		}
		return nil
	}
	for _, path := range f.originals {
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("--original: %w", err)
		}
	}
	if f.feeds, err = readFeeds(f.intel, bundle.Markings[len(bundle.Markings)-1]); err != nil {
		return err
	}
	own, err := f.combine(nil)
	f.rules = map[bundle.Digest]*sigma.Set{{}: own}
	return err
}

// replayAll adds a check to each case that is unchanged. A path in which no case was found is taken for originals.
func (f *replayFlags) replayAll(ctx context.Context, found *audit.Report, paths []string) error {
	originals := found.SetAside(paths)
	for _, path := range originals {
		note("%s holds no case, so it is taken for originals.", path)
	}
	originals = append(originals, f.originals...)
	pool := triage.NewPool(inputsAt(originals))
	defer pool.Close()
	var due, earlier []int
	var site fs.FileInfo
	for i, c := range found.Cases {
		if c.Sealed == nil || c.Result == verifier.Fail {
			continue
		} else if found.IsSuperseded(i) {
			earlier = append(earlier, i)
			found.Add(i, verifier.Check{ID: verifier.CheckReplay, Result: verifier.Unknown, Detail: "A later revision stands, so this one was not run again."})
		} else if due = append(due, i); len(due) == 1 {
			site = siteWithin(c.Path, originals)
		}
	}
	if len(originals) > 0 {
		if err := parallel.Each(ctx, slices.Values(slices.Concat(due, earlier)), func(i int) error {
			switch sealed, err := f.filesSealedBy(found, i); {
			case err != nil: // the replay says why not
			case found.IsSuperseded(i):
				pool.NoteEarlier(sealed)
			default:
				pool.Note(sealed)
			}
			return nil
		}); err != nil {
			return err
		}
	}
	bar, checks := newBar("Replaying", int64(len(due))), make([]verifier.Check, len(found.Cases))
	err := parallel.Each(ctx, slices.Values(due), func(i int) error {
		r, err := f.replayOne(ctx, found, i, pool, site)
		if err != nil {
			r = &triage.Replayed{Result: verifier.Unknown, Detail: fmt.Sprintf("The case could not be run again: %v.", err)}
		}
		if r.Result == verifier.Pass && r.SealersCopies > 0 {
			f.onCopies.Add(1)
		}
		checks[i] = verifier.Check{ID: verifier.CheckReplay, Result: r.Result, Detail: r.Detail, Required: true}
		_ = bar.Add(1)
		return nil
	})
	if _ = bar.Finish(); err != nil {
		return err
	}
	for _, i := range due {
		found.Add(i, checks[i])
	}
	for i, path := range originals {
		if !pool.HoldsOriginal(i) {
			found.AddUnchecked(path, verifier.Check{
				ID: verifier.CheckReplay, Result: verifier.Unknown, Required: true, Detail: "Neither a case nor an original of one was found here.",
			})
		}
	}
	return nil
}

// noteChecked keeps the list of a case's files, which saves opening its bundle once more.
func (f *replayFlags) noteChecked(r *verifier.Report) {
	if f.isAsked && r.Bundle != nil {
		f.sealed.Store(r, triage.FilesSealedBy(r.Bundle.Case))
	}
}

// filesSealedBy has to reopen a bundle that the module checked.
func (f *replayFlags) filesSealedBy(found *audit.Report, i int) (triage.SealedFiles, error) {
	if sealed, noted := f.sealed.LoadAndDelete(found.Cases[i].Report); noted {
		return sealed.(triage.SealedFiles), nil
	}
	b, err := found.Reopen(i)
	if err != nil {
		return triage.SealedFiles{}, err
	}
	return triage.FilesSealedBy(b.Case), nil
}

func (f *replayFlags) replayOne(ctx context.Context, found *audit.Report, i int, pool *triage.Pool, site fs.FileInfo) (*triage.Replayed, error) {
	b, err := found.Reopen(i)
	if err != nil {
		return nil, err
	}
	o := triage.ReplayOptions{Site: site, History: found.Cases[i].Check(verifier.CheckHistory), Lenient: f.lenient}
	// The feeds are given for all the cases at once, so each case gets only those that it seals.
	o.Intel = slices.DeleteFunc(slices.Clone(f.feeds), func(feed *intel.Feed) bool {
		return !slices.ContainsFunc(coverage.References(b.Case, coverage.IntelFormat), func(own bundle.File) bool { return own.SHA256 == feed.File.SHA256 })
	})
	if o.Rules, err = f.rulesFor(b.Case); err != nil {
		return nil, err
	}
	return pool.Replay(ctx, b, o)
}

// rulesFor parses each set once.
func (f *replayFlags) rulesFor(c *bundle.Case) (set *sigma.Set, err error) {
	var installed bundle.Digest
	for _, zip := range coverage.References(c, coverage.RulesFormat) {
		installed = zip.SHA256
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	set, isKnown := f.rules[installed]
	if !isKnown {
		if set, err = f.rulesOf(c); err == nil {
			f.rules[installed] = set
		}
	}
	return set, err
}

// tellReplays counts the replays apart from the other checks.
func (f *replayFlags) tellReplays(cases []verifier.FileReport) {
	results, superseded := map[verifier.Result]int{}, 0
	for _, c := range cases {
		if check := c.Check(verifier.CheckReplay); check != nil && c.Sealed != nil && check.Required {
			results[check.Result]++
		} else if check != nil && c.Sealed != nil {
			superseded++
		}
	}
	text := fmt.Sprintf("Replayed from the originals: %d the same, %d different, %d not established.", results[verifier.Pass], results[verifier.Fail], results[verifier.Unknown])
	if n := f.onCopies.Load(); n > 0 {
		text += fmt.Sprintf(" For %d of the same, an original was the sealer's own copy, in the bundle.", n)
	}
	if superseded > 0 {
		text += fmt.Sprintf(" Not run again: %s.", bundle.Count(superseded, "earlier revision"))
	}
	if f.lenient {
		text += " Any rules, intelligence or history that were not given are taken as sealed."
	}
	say("%s", text)
}
