package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage"
	"exhibit/internal/triage/model"
	"exhibit/site"
)

// revise adds what was given to a case, and seals the result unless it is what the case has.
func (b *Batch) revise(ctx context.Context, in *intake.Incident, latest *site.Row, s *triage.Settings) (_ Outcome, err error) {
	given, last := in.Given(), in.Earlier
	if last == nil {
		if same := b.repeated(ctx, in, given, latest, *s); same != nil {
			return outcomeOf(same.Case, latest), b.Site.Keep(latest)
		}
		if last, err = b.Site.Latest(in.Kind, in.ID); err != nil {
			return Outcome{}, err
		}
	}
	earlier := last.Case
	d, reasons, err := b.Begin(ctx, earlier, given, s)
	// One case that needs its files must not keep a whole site from being judged again.
	if _, isSifted := errors.AsType[triage.SiftedError](err); isSifted && len(given) == 0 {
		return outcomeOf(earlier, latest), b.Site.Keep(latest)
	} else if err != nil {
		return Outcome{}, err
	}
	c, outcome := d.Case, outcomeOf(d.Case, latest)
	if len(reasons) == 0 && earlier.Gate.Route != bundle.Auto && len(latest.Fallbacks) == 0 {
		return outcome, b.Site.Keep(latest)
	}
	follows, err := follow(b.Site, last)
	if err != nil {
		return Outcome{}, err
	}
	if earlier.Gate.Route == bundle.Auto && follows.Held {
		// An earlier revision has been rejected since this one was closed, or an older release overlooked it.
		reasons = append(reasons, "rejection")
	}
	if len(reasons) == 0 && len(latest.Fallbacks) == 0 {
		return outcome, b.Site.Keep(latest)
	}
	c.Key, c.Revision, c.Previous, c.Intake.Follows = latest.Case, latest.Revision+1, latest.Fingerprint, follows
	if err := s.Judge(ctx, d, time.Now); err != nil {
		return Outcome{}, err
	}
	if model.Mends(latest.Fallbacks, c.Fallbacks()) {
		reasons = append(reasons, "fallback")
	}
	if len(reasons) == 0 {
		return outcome, b.Site.Keep(latest)
	}
	if !b.DropWork {
		work := triage.Carrying{From: earlier}
		if c, err = work.Into(ctx, c, d.Portions); err != nil {
			return Outcome{}, fmt.Errorf("%w. Nothing was written; --no-work makes a revision without it", err)
		}
		follows.Note, outcome.Lapsed, outcome.Work = noteOf(work.Lapsed), work.Lapsed, len(c.Investigation.Contributions)
	}
	follows.Reasons, outcome.Held = reasons, whyHeld(c, s.Policy)
	outcome.Carried = slices.ContainsFunc(d.Portions, func(p intake.Portion) bool { return p.Carried && p.Len() > 0 })
	outcome.Renewed = d.Renewed
	if outcome.AlertOf, err = b.Site.ErasedAlertIn(c); err != nil {
		return Outcome{}, err
	}
	outcome.Row, err = b.add(c)
	return outcome, err
}

// repeated returns a draft if this run gives an incident just the evidence and settings that its case has.
// That is the commonest incident of all, and needs no second reading of its bundle. With nil, [Batch.revise] decides.
func (b *Batch) repeated(ctx context.Context, in *intake.Incident, given []intake.Portion, latest *site.Row, s triage.Settings) *triage.Draft {
	mayBeHeld := latest.Gate == bundle.Auto && latest.Revision > 1
	if b.Originals || b.Rejudge || b.DropWork || mayBeHeld || len(latest.Fallbacks) > 0 || intake.Count(given) != latest.Records {
		return nil
	}
	s.Marking = cmp.Or(s.Marking, latest.Marking)
	d, err := triage.BeginWith(ctx, in, given, &s)
	if err != nil || triage.Inputs(d.Case) != b.Site.Summary(latest.Case) {
		return nil
	}
	return d
}
