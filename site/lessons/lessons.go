// Package lessons reads what people decided of a site's cases: the labels that a history
// may learn from, and how the automatic closes fared when they were checked.
//
// Only a trusted reviewer's approval makes a lesson. A history that learnt from the
// gate's own closes would grow surer of each mistake with every one that it made.
package lessons

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/base/parallel"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage"
	"exhibit/internal/triage/eval"
	"exhibit/internal/triage/history"
	"exhibit/site"
	"exhibit/verifier"
)

// A Fate says what a case teaches, or why it teaches nothing. Each completes "3 cases …".
type Fate string

// The fates.
const (
	Examined     Fate = "with an examiner's approved label"
	Approved     Fate = "with another approved label"
	Unapproved   Fate = "with an examiner's label that no trusted reviewer has approved"
	Untrusted    Fate = "approved only by a key that you do not trust to review"
	Unreviewed   Fate = "not reviewed"
	Closed       Fate = "closed by the gate and not reviewed"
	Outgrown     Fate = "whose evidence has changed since the approval"
	Rejected     Fate = "rejected"
	Inconclusive Fate = "approved as inconclusive"
	Merged       Fate = "merged into another"
	Collection   Fate = "of a host's collection"
	MadeUp       Fate = "synthetic, among real ones"
	Erased       Fate = "erased"
	Unverified   Fate = "that did not verify"
)

// LeftOut has the fates that teach nothing, in the order in which a summary lists them.
var LeftOut = []Fate{Unapproved, Untrusted, Unreviewed, Closed, Outgrown, Rejected, Inconclusive, Merged, Collection, MadeUp, Erased, Unverified}

// Options say whom to believe.
type Options struct {
	// Verify has the keys that are trusted to seal and to review.
	Verify verifier.Options
	// Progress, if set, is called as each case is done. It must be safe for concurrent use.
	Progress func()
}

// A Site is what one site teaches.
type Site struct {
	// Graded is in the order in which the cases were first logged.
	Graded []intake.Graded
	// Synthetic is true if the graded cases are all made up. If any is real, the synthetic ones are left out.
	Synthetic bool
	Fates     map[Fate]int
	// FirstUnverified says what was wrong with the first case that did not verify.
	FirstUnverified string
	SpotChecks      eval.SpotChecks
	// Due names the incidents that were picked for a spot check, and that nobody has checked yet.
	Due []bundle.Text

	erasedAs func(*bundle.Case) (*bundle.Erasure, error)
}

// Read verifies each case that the site's log lists. It changes nothing, and takes no lock.
func Read(ctx context.Context, dir string, o Options) (*Site, error) {
	files := os.DirFS(dir)
	log, err := openLog(files, &o.Verify)
	var erasures []*bundle.Erasure
	if err == nil {
		erasures, err = site.ReadErasures(dir, log)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	cases := casesOf(log, erasures)
	if err := parallel.Each(ctx, slices.Values(cases), func(c *siteCase) error {
		if c.read(files, &o); o.Progress != nil {
			o.Progress()
		}
		return nil
	}); err != nil {
		return nil, err
	}
	hasReal := slices.ContainsFunc(cases, func(c *siteCase) bool { return c.graded.Case != nil && !c.graded.Case.Synthetic })
	s := &Site{Fates: map[Fate]int{}, erasedAs: site.ErasedFrom(ctx, dir, log, erasures)}
	for _, c := range cases {
		if c.graded.Case != nil && c.graded.Case.Synthetic {
			if s.Synthetic = !hasReal; hasReal {
				c.fate, c.graded = MadeUp, intake.Graded{}
			}
		}
		s.add(c)
	}
	return s, nil
}

// DropErased removes the incidents that the site has erased from a set of exports, and counts them. Otherwise a history
// would keep their ids and titles, and new cases would name them as similar.
func (s *Site) DropErased(exports *intake.Set) (int, error) {
	if s.Fates[Erased] == 0 {
		return 0, nil
	}
	return exports.Drop(func(in *intake.Incident) (bool, error) {
		c := &bundle.Case{Records: in.Records()}
		c.Intake.Kind, c.Intake.Incident.Value = in.Kind, in.ID
		note, err := s.erasedAs(c)
		return note != nil, err
	})
}

func openLog(files fs.FS, o *verifier.Options) (*bundle.Log, error) {
	file, err := verifier.ReadFile(files, bundle.LogPath)
	if err != nil {
		return nil, fmt.Errorf("the site's %s cannot be read: %w", bundle.LogPath, err)
	}
	log, err := bundle.OpenLog(file)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be used: %w", bundle.LogPath, err)
	}
	if !log.Head.Private {
		return nil, errors.New("it is a published site, which withholds the alerts; give the private one")
	}
	// A stranger's log could leave out the revision that overrules a label.
	if _, err := o.Trust.Lookup(log.Signer, bundle.NamespaceLog, o.Now); err != nil {
		return nil, fmt.Errorf("its log is signed with a key that you do not trust (%w); name the trusted keys with --trust", err)
	}
	return log, nil
}

// A siteCase is one case of the log. read fills in what it teaches.
type siteCase struct {
	// entries are its revisions that were not erased, in order.
	entries []bundle.LogEntry

	fate     Fate
	graded   intake.Graded
	why      string
	incident bundle.Text
	check    spotCheck
}

func casesOf(log *bundle.Log, erasures []*bundle.Erasure) (cases []*siteCase) {
	byKey, erased := map[bundle.CaseKey]*siteCase{}, map[bundle.CaseKey]int{}
	for _, note := range erasures {
		erased[note.Case] = note.Revision
	}
	for _, e := range log.Entries {
		if byKey[e.Case] == nil {
			byKey[e.Case] = new(siteCase)
			cases = append(cases, byKey[e.Case])
		}
		if c := byKey[e.Case]; e.Revision > erased[e.Case] {
			c.entries = append(c.entries, e)
		}
	}
	return cases
}

func (c *siteCase) read(files fs.FS, o *Options) {
	if c.fate = Erased; len(c.entries) == 0 {
		return
	}
	// A verdict holds only for the evidence that it was given on, so a new stretch starts wherever the evidence changed.
	var stretches []stretch
	var evidence bundle.Digest
	for i, e := range slices.Backward(c.entries) {
		name := bundle.RevisionPath(e.Case, e.Revision)
		if i == len(c.entries)-1 {
			name = bundle.BundlePath(e.Case)
		}
		r, err := verified(files, name, e, o.Verify)
		if err != nil {
			c.fate, c.why = Unverified, fmt.Sprintf("%s: %v", name, err)
			return
		}
		if r.Bundle.Case.Intake.Kind == bundle.Collection {
			c.fate = Collection
			return
		}
		if own := triage.EvidenceDigest(r.Bundle.Case); stretches == nil || own != evidence {
			stretches, evidence = append(stretches, nil), own
		}
		stretches[len(stretches)-1] = append(stretches[len(stretches)-1], revision{r.Bundle.Case, r.Reviews})
	}
	latest := stretches[0][0].Case
	c.incident, c.check = latest.Intake.Incident.Value, spotCheckOf(stretches)
	fate, label := stretches[0].verdict()
	switch {
	case !history.CanLearn(latest.Intake.Kind) || len(latest.Records) == 0:
		fate = Collection
	case latest.Intake.MergedInto != nil:
		fate = Merged
	case label == bundle.Inconclusive:
		fate = Inconclusive
	case label != "":
		c.graded = intake.Graded{Case: latest, Grade: label}
	case (fate == Unreviewed || fate == Closed) && slices.ContainsFunc(stretches[1:], stretch.isApproved):
		fate = Outgrown
	}
	c.fate = fate
}

func verified(files fs.FS, name string, e bundle.LogEntry, o verifier.Options) (*verifier.Report, error) {
	data, err := verifier.ReadFile(files, name)
	if err != nil {
		return nil, errors.New("it cannot be read")
	}
	switch r := verifier.Verify(data, o); {
	case r.Result != verifier.Pass:
		return nil, errors.New(r.Cause().Detail)
	case *r.Sealed != e || len(r.Bundle.Withheld) > 0:
		return nil, errors.New("it is not this site's copy of the revision that the log lists")
	default:
		return r, nil
	}
}

func (s *Site) add(c *siteCase) {
	if s.Fates[c.fate]++; c.graded.Case != nil {
		s.Graded = append(s.Graded, c.graded)
	}
	if s.FirstUnverified == "" {
		s.FirstUnverified = c.why
	}
	if c.check == due {
		s.Due = append(s.Due, c.incident)
	}
	count := func(least spotCheck, n *int) {
		if c.check >= least {
			*n++
		}
	}
	count(due, &s.SpotChecks.Picked)
	count(upheld, &s.SpotChecks.Checked)
	count(overturned, &s.SpotChecks.Wrong)
	count(missedAttack, &s.SpotChecks.Attacks)
}
