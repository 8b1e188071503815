// Package audit runs the verifier on bundles, pages and sites, whether they are on disk, within folders or at a URL.
// The verifier itself touches no file and no network, so this package finds and reads them for it.
package audit

import (
	"context"
	"errors"
	"io/fs"
	"runtime"

	"golang.org/x/sync/errgroup"

	"exhibit/bundle"
	"exhibit/internal/audit/remote"
	"exhibit/internal/base/endpoint"
	"exhibit/site"
	"exhibit/verifier"
	"exhibit/wasm/harness"
)

// A Report covers everything under some paths.
type Report struct {
	Result verifier.Result       `json:"result"`
	Cases  []verifier.FileReport `json:"cases"`
	// Sites has the checks that belong to no one case. A site's result covers its cases too.
	Sites []Site `json:"sites"`

	// origins says where each of Cases was found.
	origins []origin
}

func (r *Report) add(path string, c *verifier.Report, from origin) {
	r.Cases, r.origins = append(r.Cases, verifier.FileReport{Path: path, Report: c}), append(r.origins, from)
}

func (r *Report) conclude() {
	r.Result = verifier.Pass
	for _, c := range r.Cases {
		r.Result = r.Result.Worse(c.Result)
	}
	for _, s := range r.Sites {
		r.Result = r.Result.Worse(s.Result)
	}
}

// A Site is the outcome for one site.
type Site struct {
	Path string `json:"path"`
	*verifier.SiteReport
	given string
}

// A Job is how to check. Only Options is needed.
type Job struct {
	verifier.Options
	// Endpoints get the questions of Options.Chain.
	Endpoints []endpoint.Endpoint
	// Module, if set, is the WebAssembly verifier, which then makes every check in place of the native one.
	Module *harness.Harness
	// Since is a head that was saved earlier. With it or SitesOnly, each path
	// must itself be a site.
	Since     *bundle.Tree
	SitesOnly bool
	// MaxDownload bounds each file that is fetched.
	MaxDownload int64
	Progress    func(total int)
	// Checked, if set, sees each case's report while that still has its bundle, so that the caller need not
	// reopen it. The module's reports never have one. It must be safe for concurrent use.
	Checked func(*verifier.Report)
}

// Run checks each path or URL. With endpoints it does so twice: once to learn
// what to ask, and once with the answers. The error is ctx's or the module's:
// whatever else goes wrong is in the report, and is never a pass.
func (j *Job) Run(ctx context.Context, paths []string) (*Report, error) {
	e, err := j.engine(ctx)
	if err != nil {
		return nil, err
	}
	r, err := j.runOnce(ctx, e, paths)
	if err != nil || len(j.Endpoints) == 0 {
		return r, err
	}
	if err := j.ask(ctx, e); err != nil {
		return nil, err
	}
	return j.runOnce(ctx, e, paths)
}

// An audit is the state of one run over the paths.
type audit struct {
	*Job
	engine engine
	report Report
	// given is the path that is being checked, as the user gave it.
	given  string
	files  errgroup.Group
	assets verifier.Digests
}

func (j *Job) runOnce(ctx context.Context, e engine, paths []string) (*Report, error) {
	a := &audit{Job: j, engine: e, report: Report{Cases: []verifier.FileReport{}, Sites: []Site{}}}
	a.files.SetLimit(runtime.GOMAXPROCS(0))
	var err error
	for _, path := range paths {
		if a.given = path; remote.IsURL(path) {
			err = a.address(ctx, path)
		} else {
			err = a.givenPath(ctx, path)
		}
		if err != nil {
			break
		}
	}
	if err := errors.Join(ctx.Err(), a.files.Wait(), err); err != nil {
		return nil, err
	}
	a.report.conclude()
	return &a.report, nil
}

func (a *audit) wantsSites() bool { return a.SitesOnly || a.Since != nil }

var errNoSite = errors.New("it is not a site, so it has no log")

func (a *audit) unreadable(path string, err error) {
	a.report.add(path, unreadable(err), origin{given: a.given})
}

func unreadable(err error) *verifier.Report {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return verifier.Unreadable(err)
}

// checkLater reserves a file's place in the report, and checks the file in parallel with the others.
func (a *audit) checkLater(path string, read func() ([]byte, error), check func() (*verifier.Report, error)) {
	place := new(verifier.Report)
	a.report.add(path, place, origin{given: a.given, read: read})
	a.files.Go(func() error {
		r, err := check()
		if err == nil {
			if *place = *r; a.Checked != nil {
				a.Checked(place)
			}
			place.Lighten()
		}
		return err
	})
}

func (a *audit) checkSite(ctx context.Context, files verifier.Files, atOnce int) (*verifier.SiteReport, error) {
	return a.engine.Site(ctx, files, verifier.SiteOptions{Verifier: site.Renderer.Verifier, Progress: a.Progress, Checked: a.Checked, Since: a.Since, AtOnce: atOnce})
}

func (a *audit) addSite(path string, r *verifier.SiteReport, files verifier.Files, pathOf func(name string) string) {
	for _, c := range r.Cases {
		_, revision, _ := CaseAt(c.Path)
		a.report.add(pathOf(c.Path), c.Report, origin{a.given, r, revision > 0, func() ([]byte, error) { return files.Read(c.Path) }})
	}
	a.report.Sites = append(a.report.Sites, Site{path, r, a.given})
}
