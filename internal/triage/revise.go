package triage

import (
	"context"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/release"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/guide"
	"exhibit/internal/evidence/intake"
)

// Revising says how a run treats the cases that the site has already.
type Revising struct {
	// Replace makes a revision from this run's evidence, rules, history, model and policy alone.
	Replace bool
	// Rejudge revises a case that an older release judged, though nothing else has changed.
	Rejudge bool
	// DropWork leaves out of a new revision what examiners and assistants added.
	DropWork bool
	// Stated names, by their flags, the settings that the user gave, even with an empty value.
	Stated []string
}

// Begin is like the function [Begin], for a revision that adds files to an earlier one. It fills in the settings that
// carry over. reasons says what has changed since the earlier revision, and is empty if nothing has.
func (r *Revising) Begin(ctx context.Context, earlier *bundle.Case, given []intake.Portion, s *Settings) (_ *Draft, reasons []string, _ error) {
	if err := r.carryOver(s, earlier); err != nil {
		return nil, nil, err
	}
	kind := earlier.Intake.Kind
	e, err := intake.Merge(ctx, kind, r.keptOf(earlier, given, s), given)
	if err == nil {
		err = subjectOf(kind).checkCarried(e, earlier, s)
	}
	if err != nil {
		return nil, nil, err
	}
	d, err := begin(ctx, kind, earlier.Intake.Incident.Value, e, s)
	if err != nil {
		return nil, nil, err
	}
	keepErrorRate(d.Case, earlier)
	reasons = r.reasonsToRevise(d.Case, earlier, s)
	noteOlderReading(d, earlier)
	return d, reasons, nil
}

func (r *Revising) reasonsToRevise(c, earlier *bundle.Case, s *Settings) (reasons []string) {
	if EvidenceDigest(c) != EvidenceDigest(earlier) || s.Originals && includesMore(c, earlier) {
		reasons = append(reasons, "evidence")
	}
	// An error rate lapses with its release, which is no change that the user made.
	before := *earlier
	if c.Intake.ErrorRate == nil && c.Intake.Release != earlier.Intake.Release {
		before.Intake.ErrorRate = nil
	}
	// What one history says of a case changes with its evidence.
	if settingsDigest(c) != settingsDigest(earlier) || reasons == nil && Inputs(c) != Inputs(&before) || r.DropWork && len(earlier.Investigation.Contributions) > 0 {
		reasons = append(reasons, "settings")
	}
	if r.Rejudge && release.IsOlder(earlier.Intake.Release) {
		reasons = append(reasons, "release")
	}
	return reasons
}

// keptOf returns the evidence that a new revision starts from.
func (r *Revising) keptOf(earlier *bundle.Case, given []intake.Portion, s *Settings) []intake.Portion {
	if r.Replace && intake.Count(given) > 0 {
		return nil
	}
	files := intake.PortionsOf(earlier)
	// The first release included originals unasked, whatever else they held.
	for i := 0; earlier.Intake.Release == release.First && !s.Originals && i < len(files); i++ {
		files[i].Original = nil
	}
	return files
}

func includesMore(c, earlier *bundle.Case) bool {
	had := map[bundle.Digest]bool{}
	for _, s := range earlier.Intake.Sources {
		had[s.File.Value.SHA256] = had[s.File.Value.SHA256] || s.Original != nil
	}
	return slices.ContainsFunc(c.Intake.Sources, func(s bundle.Source) bool { return s.Original != nil && !had[s.File.Value.SHA256] })
}

// olderReading is added to the reason of a source whose records an older release parsed. This release may parse the
// file differently, and a replay must not take that for a lie.
const olderReading = "its records are as they were read by release "

func noteOlderReading(d *Draft, earlier *bundle.Case) {
	// Every release reads GUIDE's rows in the same way.
	if earlier.Intake.Release == release.Version || d.Intake.Kind == guide.Kind {
		return
	}
	for i, p := range d.Portions {
		f := &d.Intake.Sources[i].File.Value
		if _, older := readBy(f); older == "" && p.Carried && p.Len() > 0 {
			f.Reason = bundle.Text(strings.TrimPrefix(string(f.Reason)+"; ", "; ") + olderReading + earlier.Intake.Release)
		}
	}
}

// comparableReason strips the words that releases after the first add to a source's reason, so that those words do not
// count as new evidence.
func comparableReason(reason bundle.Text) bundle.Text {
	return bundle.Text(strings.TrimSuffix(string(reason), evidence.NoLog))
}

// readBy returns a source's own reason, and the older release that read it, if one did.
func readBy(f *bundle.File) (reason bundle.Text, older string) {
	own, older, _ := strings.Cut(string(f.Reason), olderReading)
	if older == "" || !release.IsOlder(older) {
		return f.Reason, ""
	}
	return bundle.Text(strings.TrimSuffix(own, "; ")), older
}
