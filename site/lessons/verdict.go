package lessons

import (
	"slices"

	"exhibit/bundle"
	"exhibit/internal/triage"
	"exhibit/verifier"
)

type revision struct {
	*bundle.Case
	reviews []verifier.Review
}

func (r revision) has(is func(verifier.Review) bool) bool { return slices.ContainsFunc(r.reviews, is) }

func approves(v verifier.Review) bool { return v.Approves }
func trusted(v verifier.Review) bool  { return v.Approves && v.Trusted }
func blocks(v verifier.Review) bool   { return v.Blocks }

func (r revision) isExamined() bool { return r.Triage.Author == bundle.ByExaminer }

// hasExaminersWork is true of any revision that an examiner worked on, even if the rules then gave the label.
func (r revision) hasExaminersWork() bool {
	return slices.ContainsFunc(r.Investigation.Contributions, func(c bundle.Contribution) bool { return c.Author == bundle.ByExaminer })
}

// A stretch is consecutive revisions with the same evidence, the latest first. A review counts for the whole stretch,
// because a new history revises every case that it meets, and that must not undo the reviews.
type stretch []revision

// verdict returns the approved label that nobody has since rejected or overruled, or "" and why there is none.
func (s stretch) verdict() (Fate, bundle.Label) {
	fate := Unreviewed
	if triage.IsClosed(s[0].Case) {
		fate = Closed
	}
	var overruling bundle.Label
	for _, r := range s {
		switch {
		case overruling != "" && r.Triage.Label != overruling:
			return Unapproved, ""
		case r.has(blocks) && overruling == "":
			return Rejected, ""
		case r.has(blocks):
			return Unapproved, ""
		case r.has(trusted) && r.isExamined():
			return Examined, r.Triage.Label
		case r.has(trusted):
			return Approved, r.Triage.Label
		case r.hasExaminersWork():
			fate, overruling = Unapproved, r.Triage.Label
		case r.has(approves) && overruling == "":
			fate = Untrusted
		}
	}
	return fate, ""
}

func (s stretch) isApproved() bool {
	_, label := s.verdict()
	return label != ""
}

// A spotCheck is what came of the spot check of an automatic close. The values are in order of gravity, so that a count
// can take in all from one value up.
type spotCheck int

const (
	notPicked spotCheck = iota
	due
	upheld
	overturned
	missedAttack
)

// spotCheckOf counts a case once, by the gravest check of any of its picked closes.
func spotCheckOf(stretches []stretch) (gravest spotCheck) {
	for i, s := range stretches {
		// A close that new evidence overtook before anyone looked can no longer be checked.
		if check := s.spotCheck(); check != due || i == 0 {
			gravest = max(gravest, check)
		}
	}
	return gravest
}

// spotCheck compares the first close that was picked with a human's latest word on it. An examiner's label needs no
// approval here: errors that waited for one would make the gate look better than it is.
func (s stretch) spotCheck() spotCheck {
	first := -1
	for i, r := range s {
		if r.Gate.SpotCheck {
			first = i
		}
	}
	if first < 0 {
		return notPicked
	}
	for _, r := range s[:first+1] {
		switch isSame, isRejected := r.Triage.Label == s[first].Triage.Label, r.has(blocks); {
		case isRejected && isSame:
			return overturned
		// An examiner's findings may change the rules' label. Work that leaves it as it was has upheld nothing.
		case isRejected || !r.isExamined() && !r.has(trusted) && (isSame || !r.hasExaminersWork()):
		case isSame:
			return upheld
		case r.Triage.Label == bundle.TruePositive:
			return missedAttack
		default:
			return overturned
		}
	}
	return due
}
