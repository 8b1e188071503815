// Package batch seals the incidents of a run into a site: as new cases, as revisions, or not at all if nothing has changed.
package batch

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/sync/errgroup"

	"exhibit/bundle"
	"exhibit/internal/base/release"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage"
	"exhibit/site"
	"exhibit/site/document"
)

// A Batch seals incidents into a site.
type Batch struct {
	triage.Settings
	Site *site.Writer
	Key  ssh.Signer
	triage.Revising
	// SpotChecks is the share of automatic closes that are picked for a human's check, in ten-thousandths.
	SpotChecks int
	// Vary, if set, may change one incident's settings.
	Vary func(id bundle.Text, s *triage.Settings)
	// Work has, by incident, any that a new case is sealed with.
	Work map[bundle.Text]triage.Contribution
	// Progress, if set, is called as each case is done, never twice at once.
	Progress func()
	// Revive names the erased cases that their evidence may bring back.
	Revive []bundle.CaseKey

	// LeftOut has, after a run, the incidents that got no case because theirs was erased, in the order of their ids.
	LeftOut []LeftOut
}

// A LeftOut is an incident whose case was erased.
type LeftOut struct {
	Incident bundle.Text
	*bundle.Erasure
}

// An Outcome is a case's latest revision after a run.
type Outcome struct {
	*site.Row
	// Before is the case as the site had it, or nil.
	Before *site.Row
	// Carried is true if a new revision took records from the one before, and
	// Renewed counts the records of that one which gave way to a newer form.
	Carried bool
	Renewed int
	// Read counts the records that the case is made from, and Examined those that a rule or a check could see.
	Read, Examined int
	// History says how much a graded history knew of the case.
	History triage.Acquaintance
	// Held says why an earlier revision kept a new one from the automatic route, if one did.
	Held bundle.Text
	// Work counts the contributions that a new revision carries over, and Lapsed says what of them no longer applies.
	Work   int
	Lapsed []string
	// AlertOf is the note of an erased case, one of whose alerts a new revision has.
	AlertOf *bundle.Erasure
}

// Status is "new", "revised", "revived" or, if the site already had these records and
// settings and no fallback was mended, "unchanged".
func (o Outcome) Status() string {
	switch {
	case o.Before == nil && o.Revision > 1:
		return "revived"
	case o.Before == nil:
		return "new"
	case o.Revision > o.Before.Revision:
		return "revised"
	}
	return "unchanged"
}

// Run works on the incidents in parallel, and commits them all or none. The
// outcomes are in the order of the incidents' ids.
func (b *Batch) Run(ctx context.Context, incidents iter.Seq2[*intake.Incident, error]) ([]Outcome, error) {
	var outcomes []Outcome
	var mu sync.Mutex
	workers, working := errgroup.WithContext(ctx)
	workers.SetLimit(b.Workers())
	for in, err := range incidents {
		if working.Err() != nil {
			break
		}
		workers.Go(func() error {
			if err != nil || working.Err() != nil {
				return err
			}
			// Another case's error does not cut this one off: a request in flight is paid for.
			outcome, err := b.seal(ctx, in)
			mu.Lock()
			defer mu.Unlock()
			switch erased, isErased := errors.AsType[site.ErasedError](err); {
			case isErased && b.Site.Find(in.Kind, in.ID) == nil:
				b.LeftOut = append(b.LeftOut, LeftOut{in.ID, erased.Erasure})
			case err != nil:
				return fmt.Errorf("incident %.60q: %w", in.ID, err)
			default:
				outcomes = append(outcomes, outcome)
			}
			if b.Progress != nil {
				b.Progress()
			}
			return nil
		})
	}
	if err := cmp.Or(workers.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	slices.SortFunc(outcomes, func(a, b Outcome) int { return document.CompareRows(a.Row, b.Row) })
	slices.SortFunc(b.LeftOut, func(a, b LeftOut) int { return cmp.Compare(a.Incident, b.Incident) })
	return outcomes, b.Site.Commit()
}

// Outdated yields the site's cases that an older release judged, with no new evidence.
func Outdated(w *site.Writer) iter.Seq2[*intake.Incident, error] {
	return func(yield func(*intake.Incident, error) bool) {
		for _, r := range w.Rows() {
			if release.IsOlder(r.Release) && !yield(&intake.Incident{Kind: r.Kind, ID: r.Incident}, nil) {
				return
			}
		}
	}
}

func (b *Batch) seal(ctx context.Context, in *intake.Incident) (Outcome, error) {
	s := b.Settings
	if b.Vary != nil {
		b.Vary(in.ID, &s)
	}
	if latest, err := b.Site.Check(in.Kind, in.ID); err != nil {
		return Outcome{}, err
	} else if latest != nil {
		return b.revise(ctx, in, latest, &s)
	}
	d, err := triage.Begin(ctx, in, &s)
	if err != nil {
		return Outcome{}, err
	}
	d.Revision, d.Marking = 1, cmp.Or(d.Marking, triage.DefaultMarking)
	_, _ = rand.Read(d.Key[:]) // it never fails
	// Before any agent sees it, so that erased evidence goes to no model and into no recording.
	if err := b.heedErasure(d.Case); err != nil {
		return Outcome{}, err
	}
	if err := s.Judge(ctx, d, time.Now); err != nil {
		return Outcome{}, err
	}
	if work, isGiven := b.Work[in.ID]; isGiven {
		e, err := triage.Examine(ctx, d.Case, d.Portions)
		if err == nil {
			d.Case, err = e.Apply(ctx, work)
		}
		if err != nil {
			return Outcome{}, err
		}
	}
	outcome := outcomeOf(d.Case, nil)
	if outcome.AlertOf, err = b.Site.ErasedAlertIn(d.Case); err != nil {
		return Outcome{}, err
	}
	outcome.Row, err = b.add(d.Case)
	return outcome, err
}

// heedErasure refuses a new case that is made of an erased one's evidence or, if
// that one is to be brought back, makes this its next revision.
func (b *Batch) heedErasure(c *bundle.Case) error {
	note, err := b.Site.ErasedAs(c)
	switch {
	case note == nil:
		return err
	case !slices.Contains(b.Revive, note.Case):
		return site.ErasedError{Erasure: note}
	}
	c.Key, c.Revision, c.Previous = note.Case, note.Revision+1, note.Fingerprint
	c.Intake.Follows = &bundle.Follows{Reasons: []string{bundle.Revival}, Label: bundle.Inconclusive, Verdict: bundle.Escalate, Route: bundle.Review, Held: true}
	return nil
}

// outcomeOf is that of a run which leaves the site's case as it is.
func outcomeOf(c *bundle.Case, latest *site.Row) Outcome {
	read, examined, _ := c.Counts()
	return Outcome{Row: latest, Before: latest, Read: read, Examined: examined, History: triage.AcquaintanceWith(c)}
}

func (b *Batch) add(c *bundle.Case) (*site.Row, error) {
	_, _ = rand.Read(c.Seed[:])
	triage.PickForSpotCheck(c, b.SpotChecks)
	sealed, err := bundle.Seal(c, b.Key)
	if err != nil {
		return nil, err
	}
	return b.Site.Add(sealed)
}
