package pipeline

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/sync/errgroup"

	"exhibit/bundle"
	"exhibit/internal/intake"
	"exhibit/site"
)

// A Batch seals incidents into a site.
type Batch struct {
	Settings
	Site *site.Writer
	Key  ssh.Signer
	// Progress, if set, is called as each case is done, never twice at once.
	Progress func()
}

// An Outcome is a case's latest revision after a run.
type Outcome struct {
	*site.Row
	// Before is the case as the site had it, or nil.
	Before *site.Row
	// Overlap counts the records that stood in more than one input.
	Overlap int
}

// Status is "new", "revised" or, if the site already had these records and
// settings, "unchanged".
func (o Outcome) Status() string {
	switch {
	case o.Before == nil:
		return "new"
	case o.Revision > o.Before.Revision:
		return "revised"
	}
	return "unchanged"
}

// DefaultMarking is that of a new case when the settings give none. A case that
// the site has keeps its own, so that a forgotten flag cannot lower it.
const DefaultMarking bundle.Marking = "TLP:AMBER"

// Run works on the incidents in parallel, and commits them all or none. The
// outcomes are in the order of the incidents' ids.
func (b *Batch) Run(ctx context.Context, set *intake.Set) ([]Outcome, error) {
	outcomes := make([]Outcome, 0, set.Len())
	var mu sync.Mutex
	workers, working := errgroup.WithContext(ctx)
	// One more than the cores, because each worker also waits on the disk.
	workers.SetLimit(runtime.GOMAXPROCS(0) + 1)
	for in, err := range set.Incidents() {
		if working.Err() != nil {
			break
		}
		workers.Go(func() error {
			if err != nil {
				return err
			}
			outcome, err := b.seal(in)
			if err != nil {
				return fmt.Errorf("incident %.60q: %w", in.ID, err)
			}
			mu.Lock()
			defer mu.Unlock()
			if outcomes = append(outcomes, outcome); b.Progress != nil {
				b.Progress()
			}
			return nil
		})
	}
	if err := cmp.Or(workers.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	slices.SortFunc(outcomes, func(a, b Outcome) int { return site.CompareRows(a.Row, b.Row) })
	return outcomes, b.Site.Commit()
}

func (b *Batch) seal(in *intake.Incident) (Outcome, error) {
	c, err := Begin(in, &b.Settings)
	if err != nil {
		return Outcome{}, err
	}
	latest := b.Site.Find(in.Kind, in.ID)
	outcome := Outcome{Row: latest, Before: latest, Overlap: in.Overlap}
	if latest != nil {
		c.Marking = cmp.Or(c.Marking, latest.Marking)
	}
	switch {
	case latest == nil:
		c.Revision, c.Marking = 1, cmp.Or(c.Marking, DefaultMarking)
		_, _ = rand.Read(c.Key[:]) // it never fails
	case latest.Inputs == site.Inputs(c):
		return outcome, b.Site.Keep(latest)
	default:
		c.Key, c.Revision, c.Previous = latest.Case, latest.Revision+1, latest.Fingerprint
	}
	_, _ = rand.Read(c.Seed[:])
	Run(c, b.Policy, time.Now)
	sealed, err := bundle.Seal(c, b.Key)
	if err != nil {
		return Outcome{}, err
	}
	outcome.Row, err = b.Site.Add(sealed)
	return outcome, err
}
