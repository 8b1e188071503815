package triage

import (
	"fmt"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/intel"
	"exhibit/internal/evidence/coverage"
	"exhibit/verifier"
)

// listReferences lists the files that a draft is judged by, after its evidence.
func (d *Draft) listReferences(s *Settings) error {
	for _, p := range d.Portions {
		if f := &p.File.Value; p.Len() > 0 && s.Intel.Has(f.SHA256) {
			return fmt.Errorf("%s is both evidence and --intel, so each of its indicators would match itself. Move it out of the evidence", quoted(f.Name))
		}
	}
	for _, f := range []*bundle.File{s.Installed, s.Unusable} {
		if f != nil && d.Intake.Kind == bundle.Collection {
			d.Intake.Sources = append(d.Intake.Sources, bundle.Source{File: bundle.Hold(*f)})
		}
	}
	for _, f := range s.Intel.Feeds() {
		d.Intake.Sources = append(d.Intake.Sources, bundle.Source{File: bundle.Hold(f.File)})
	}
	return nil
}

// lackingIntel lets feeds change, as they do daily, but not be forgotten.
func lackingIntel(s *Settings, earlier *bundle.Case) string {
	for _, f := range intel.Recall(earlier) {
		if !s.Intel.Supersedes(f) {
			return "the threat intelligence of " + quoted(f.File.Name)
		}
	}
	return ""
}

// whereFrom says how to give a run the Sigma rules that a case had.
func whereFrom(earlier *bundle.Case) string {
	for _, f := range coverage.References(earlier, coverage.RulesFormat) {
		return fmt.Sprintf(` (--sigma, or the installed ZIP with the SHA-256 %s: "exhibit rules" lists those that are kept)`, f.SHA256)
	}
	return " (--sigma)"
}

// recallReferences takes a case's feeds from those that are given and, failing that, from the indicators that
// are sealed as having matched. It returns the names of the latter, or a verdict if a given one is not the case's.
func (s *Settings) recallReferences(sealed *bundle.Case, given []*intel.Feed) (recalled []string, _ *Replayed) {
	for _, f := range coverage.References(sealed, coverage.RulesFormat) {
		s.Installed = &f
	}
	// They found nothing, so a replay has no need of them.
	for _, f := range coverage.References(sealed, coverage.UnusableFormat) {
		s.Unusable = &f
	}
	feeds := intel.Recall(sealed)
	for _, f := range given {
		at := slices.IndexFunc(feeds, func(own *intel.Feed) bool { return own.File.SHA256 == f.File.SHA256 })
		if at < 0 {
			return nil, replayed(verifier.Unknown, "The case was not matched against %s as it is now: its SHA-256 is not sealed. Give the file as it was, or leave it out.", quoted(f.File.Name))
		}
		whole := *f
		whole.File.Name = feeds[at].File.Name
		feeds[at] = &whole
	}
	for _, f := range feeds {
		if isRecalled(given)(f) {
			recalled = append(recalled, quoted(f.File.Name))
		}
	}
	s.Intel = intel.NewSet(feeds)
	return recalled, nil
}

// isRecalled returns a test of whether a feed is known only from a bundle.
func isRecalled(given []*intel.Feed) func(*intel.Feed) bool {
	return func(f *intel.Feed) bool {
		return !slices.ContainsFunc(given, func(g *intel.Feed) bool { return g.File.SHA256 == f.File.SHA256 })
	}
}

// withoutFeeds says what a replay that passed has taken on the sealer's word.
func withoutFeeds(r *Replayed, recalled []string) string {
	if r.Result != verifier.Pass || recalled == nil {
		return ""
	}
	return naming("The indicators that are sealed as having matched were used in place of", recalled) + " To show that they are from there, and that no other matched, give the same --intel."
}
