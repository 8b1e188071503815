package audit

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier"
	"exhibit/verifier/chain"
	"exhibit/wasm/harness"
)

func TestTheModuleGivesTheNativeReport(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	module := must(harness.Start(t.Context(), filepath.Join(must(os.UserCacheDir()), "exhibit", "wazero")))
	defer module.Close(t.Context())
	same := func(name string, native, wasm any) {
		t.Helper()
		if want, got := must(json.Marshal(native)), must(json.Marshal(wasm)); !bytes.Equal(got, want) {
			t.Errorf("%s:\nmodule: %s\nnative: %s", name, got, want)
		}
	}

	for _, v := range must(corpus.Read(corpusDir)) {
		if !v.Asks() && v.Policy == nil && v.Authority == nil && !v.AllowWithheld && !v.BundleOnly {
			continue // package wasm runs them all; these are for what the reader brings
		}
		var reports []*verifier.Report
		for _, job := range []Job{{}, {Module: module}} {
			if job.Options = must(v.Options()); v.Asks() {
				job.Chain = chain.NewInquiry(must(v.Witnesses()))
			}
			e := must(job.engine(t.Context()))
			check := func() *verifier.Report {
				return must(e.File(t.Context(), "", v.Data, func(string) (d bundle.Digest, err error) { return d, os.ErrNotExist }))
			}
			if v.Asks() {
				check()
				must(0, e.Ask(t.Context(), v.Replies))
			}
			reports = append(reports, check())
		}
		if same(v.Name, reports[0], reports[1]); v.Mismatch(reports[1]) != "" {
			t.Errorf("%s: %s", v.Name, v.Mismatch(reports[1]))
		}
	}

	for _, s := range must(corpus.ReadSites(corpusDir)) {
		job := Job{Options: must(s.Options())}
		native := must(job.Run(t.Context(), []string{s.Dir}))
		job.Module = module
		if same(s.Name, native, must(job.Run(t.Context(), []string{s.Dir}))); native.Result != s.Result {
			t.Errorf("%s is %s: %q", s.Name, native.Result, causes(native))
		}
	}

	dir := addToSite(t, t.TempDir(), "sealer", sealed(1, "sealer"), sealed(2, "sealer"), sealed(3, "sealer"))
	zip, page := bundle.BundlePath(bundle.CaseKey{1}), bundle.PagePath(bundle.CaseKey{2})
	both := func(job Job, want verifier.Result, paths ...string) {
		t.Helper()
		job.Options = trusting(keyText("sealer"))
		native := must(job.Run(t.Context(), paths))
		job.Module = module
		if same(paths[0], native, must(job.Run(t.Context(), paths))); native.Result != want {
			t.Errorf("%s is %s: %q", paths[0], native.Result, causes(native))
		}
	}
	both(Job{}, verifier.Pass, dir, filepath.Join(dir, page), serve(t, load(dir), nil)+"/site/")
	both(Job{}, verifier.Unknown, serve(t, load(dir), at(zip, answer(403, nil)))+"/site/")
	both(Job{Since: &bundle.Tree{Count: 2}}, verifier.Fail, dir)
	// The module must be given the file that it names, and not one whose name reads the same as text.
	const appleDouble = "\x00\x05\x16\x07"
	if odd := filepath.Join(dir, "._\xff.html"); os.WriteFile(odd, []byte(appleDouble+"<p>"), 0o600) == nil { // not every system takes the name
		must(0, os.WriteFile(filepath.Join(dir, "._\ufffd.html"), []byte(appleDouble), 0o600))
		both(Job{}, verifier.Fail, dir)
		must(0, os.Remove(odd))
	}
	must(0, os.Rename(filepath.Join(dir, zip), filepath.Join(dir, "stray.zip")))
	both(Job{}, verifier.Fail, dir)

	must(0, module.Close(t.Context()))
	if r, err := (&Job{Module: module}).Run(t.Context(), []string{dir}); err == nil {
		t.Errorf("a module that has stopped gives %s", r.Result)
	}
}
