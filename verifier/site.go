package verifier

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"sync"
	"unique"

	"golang.org/x/sync/errgroup"

	"exhibit/bundle"
)

// A SiteReport is the outcome for a whole site.
type SiteReport struct {
	// Result covers the site's own checks and every case.
	Result Result `json:"result"`
	// Checks are about the log, the index and the set of files.
	Checks []Check `json:"checks"`
	// Head is the log's signed head, which a later check can be held to.
	Head string `json:"head,omitzero"`
	// Private is true if the log says that the site holds the evidence in full.
	Private bool `json:"private"`
	// Cases has a report for each revision. Their Bundle is nil, to save memory.
	Cases []FileReport `json:"-"`
}

// A FileReport is a report, and the path of what it is about.
type FileReport struct {
	Path string `json:"path"`
	*Report
}

// SiteOptions add to [Options], whose Asset is not used.
type SiteOptions struct {
	Options
	// Verifier is the digest of the reader's own verify.html. A site may hold
	// that one, or the one that its index was signed with.
	Verifier func() bundle.Digest
	// Progress, if set, is called as each case is done. It must be safe for
	// concurrent use.
	Progress func(total int)
	// Checked, if set, sees each revision's report before [Report.Lighten] drops its bundle, and before
	// it has its result. It must be safe for concurrent use.
	Checked func(*Report)
	// Since, if set, is the tree of a head that the reader saved earlier. The log
	// must start with it.
	Since *bundle.Tree
	// AtOnce is how many cases are checked at a time. The default is one for each core.
	AtOnce int
}

// A siteAudit is the state of one call to VerifySite.
type siteAudit struct {
	files Files
	o     *SiteOptions
	// next is the log that an interrupted writer was about to commit, or else log.
	log, next *bundle.Log
	// interrupted is true if there is such a writer. Its log may be no longer, as after an erasure.
	interrupted bool
	// arrived has the assets that the interrupted writer has already put in place.
	arrived []bundle.Asset
	// staged is that writer's index, if it is still waiting.
	staged []byte
	assets Digests
	// renderer and listing are nil if the index is not compared with the bundles.
	renderer SiteRenderer
	listing  Listing

	mu        sync.Mutex
	accounted map[string]bool
}

// VerifySite checks a site's log and index, every revision that the log lists,
// and that the site holds nothing else. The error is ctx's.
func VerifySite(ctx context.Context, site fs.FS, o SiteOptions) (*SiteReport, error) {
	return VerifyFiles(ctx, FilesOf(site), o)
}

// VerifyFiles is [VerifySite] for a site that is not in a file system.
func VerifyFiles(ctx context.Context, site Files, o SiteOptions) (*SiteReport, error) {
	a := &siteAudit{files: site, o: &o, accounted: map[string]bool{}}
	whole := &Report{Checks: a.checkLog()}
	if o.Since != nil {
		whole.set(checkSince(a.log, *o.Since))
	}
	var cases []FileReport
	if a.log != nil {
		if a.renderer, _ = o.Renderer.(SiteRenderer); a.renderer != nil && !o.BundleOnly {
			a.listing = a.renderer.NewListing(!a.log.Head.Private)
		}
		var erasures []Check
		var err error
		if cases, erasures, err = a.checkCases(ctx); err != nil {
			return nil, err
		}
		whole.set(sumUpErasures(erasures)...)
		if !o.BundleOnly {
			whole.set(a.checkIndex(len(erasures) > 0)...)
			whole.set(a.checkFiles())
		}
	}
	// Of the checks that a reader can require, a site itself has only this one.
	whole.conclude(&Options{Require: slices.DeleteFunc(slices.Clone(o.Require), func(id string) bool { return id != CheckRendered })})
	r := &SiteReport{Result: whole.Result, Checks: whole.Checks, Cases: cases}
	if a.log != nil {
		r.Head, r.Private = string(a.log.Note), a.log.Head.Private
	}
	for _, c := range cases {
		r.Result = r.Result.Worse(c.Result)
	}
	return r, ctx.Err()
}

// read notes that a file has been looked at.
func (a *siteAudit) read(name string) ([]byte, error) {
	data, err := a.files.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errMissingFromSite
	}
	a.account(name)
	return data, err
}

func (a *siteAudit) account(name string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.accounted[name] = true
}

func (a *siteAudit) assetsOf(page string) assetFunc {
	return func(relative string) (bundle.Digest, error) {
		return a.assets.Of(path.Join(path.Dir(page), relative), a.read)
	}
}

func (a *siteAudit) checkLog() []Check {
	file, err := a.read(bundle.LogPath)
	if errors.Is(err, errMissingFromSite) {
		if _, err := a.files.Read(bundle.NextLogPath); err == nil {
			return []Check{unknown(CheckLog, "The run that was making this site was interrupted. Run it again.")}
		}
		return []Check{fail(CheckLog, "The site's log, %s, is missing.", bundle.LogPath)}
	}
	if err != nil {
		return []Check{unknown(CheckLog, "The log cannot be read: %v.", err)}
	}
	log, err := bundle.OpenLog(file)
	if errors.Is(err, bundle.ErrNewerFormat) {
		return []Check{unknown(CheckLog, "The log cannot be checked: %v.", err)}
	}
	if err != nil {
		return []Check{fail(CheckLog, "The log is not as it was written: %v.", err)}
	}
	a.log, a.next = log, log
	check := pass(CheckLog, "The log lists %s, and matches its signed head.", bundle.Count(len(log.Entries), "revision"))
	if a.heedNextLog() {
		check.Detail += " A later run was interrupted; the next one will finish its work."
	}
	return []Check{check, a.signer(log)}
}

func (a *siteAudit) signer(log *bundle.Log) Check {
	return checkSigner(CheckWriter, "The log was signed", log.Signer, bundle.NamespaceLog, &a.o.Options)
}

func (a *siteAudit) checkCases(ctx context.Context) (_ []FileReport, erasures []Check, _ error) {
	var cases []*siteCase
	byKey := map[bundle.CaseKey]*siteCase{}
	for i, e := range a.next.Entries {
		c := byKey[e.Case]
		if c == nil {
			c = &siteCase{siteAudit: a, key: e.Case}
			byKey[e.Case], cases = c, append(cases, c)
		}
		c.entries = append(c.entries, e)
		if i < len(a.log.Entries) {
			c.committed++
		}
	}
	var workers errgroup.Group
	workers.SetLimit(cmp.Or(a.o.AtOnce, runtime.GOMAXPROCS(0)))
	reports, notes := make([][]FileReport, len(cases)), make([]*Check, len(cases))
	for i, c := range cases {
		if ctx.Err() != nil {
			break
		}
		workers.Go(func() error {
			notes[i] = c.checkErasure()
			reports[i] = c.check()
			if a.o.Progress != nil {
				a.o.Progress(len(cases))
			}
			return nil
		})
	}
	_ = workers.Wait() // the workers return no error
	for _, check := range notes {
		if check != nil {
			erasures = append(erasures, *check)
		}
	}
	return slices.Concat(reports...), erasures, ctx.Err()
}

// Lighten drops what only a rendering needs, so that many reports fit in memory.
func (r *Report) Lighten() {
	if r.Bundle, r.Reviews, r.Warrants = nil, nil, nil; r.Anchor != nil {
		r.Anchor.Claims = nil
	}
	// A site's cases mostly have the same words, and a list has room to spare.
	r.Checks = slices.Clone(r.Checks)
	for i := range r.Checks {
		r.Checks[i].Detail = unique.Make(r.Checks[i].Detail).Value()
	}
}
