package triage

import (
	"fmt"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/intel"
	"exhibit/internal/evidence/coverage"
)

// listReferences adds the files of rules and threat intelligence to a draft's sources, after its evidence.
func (d *Draft) listReferences(s *Settings) error {
	for _, p := range d.Portions {
		if f := &p.File.Value; p.Len() > 0 && s.Intel.Has(f.SHA256) {
			return fmt.Errorf("%s is both evidence and threat intelligence, so each of its indicators would match itself. Move it out of the evidence", quoted(f.Name))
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

// lackingIntel names a feed that the earlier revision had and this run lacks, or returns "". A newer form of the feed
// will do, since feeds change daily.
func lackingIntel(s *Settings, earlier *bundle.Case) string {
	for _, f := range intel.Recall(earlier) {
		if !s.Intel.Supersedes(f) {
			return "the threat intelligence of " + quoted(f.File.Name)
		}
	}
	return ""
}

// rulesAdvice says how to give a run the Sigma rules that a case had.
func rulesAdvice(earlier *bundle.Case) string {
	for _, f := range coverage.References(earlier, coverage.RulesFormat) {
		return fmt.Sprintf(` (--sigma, or the installed ZIP with the SHA-256 %s: "exhibit rules" lists those that are kept)`, f.SHA256)
	}
	return " (--sigma)"
}

// recallReferences sets the rules' files and the feeds for a replay. A feed that was not given is rebuilt from the
// indicators that are sealed as having matched. The result is false if a given feed is not one of the case's.
func (r *replaying) recallReferences() bool {
	for _, f := range coverage.References(r.sealed, coverage.RulesFormat) {
		r.Installed = &f
	}
	// Rules that could not be used found nothing, so a replay needs only the sealed list of them.
	for _, f := range coverage.References(r.sealed, coverage.UnusableFormat) {
		r.Unusable = &f
	}
	feeds := intel.Recall(r.sealed)
	for _, f := range r.o.Intel {
		at := slices.IndexFunc(feeds, func(own *intel.Feed) bool { return own.File.SHA256 == f.File.SHA256 })
		if at < 0 {
			r.cannotTell("The case was not matched against %s as it is now: its SHA-256 is not sealed. Give the file as it was, or leave it out.", quoted(f.File.Name))
			return false
		}
		whole := *f
		whole.File.Name = feeds[at].File.Name
		feeds[at] = &whole
	}
	for _, f := range feeds {
		if isRecalled(r.o.Intel)(f) {
			r.lacks("Of the threat intelligence in %s, only the indicators that are sealed as having matched are at hand. "+
				"Give that file too, to show that they are from there, and that no other matched.", r.evidence("one of the sealer's files", "%s", quoted(f.File.Name)))
		}
	}
	r.Intel = intel.NewSet(feeds)
	return true
}

// isRecalled returns a test of whether a feed is known only from a bundle.
func isRecalled(given []*intel.Feed) func(*intel.Feed) bool {
	return func(f *intel.Feed) bool {
		return !slices.ContainsFunc(given, func(g *intel.Feed) bool { return g.File.SHA256 == f.File.SHA256 })
	}
}
