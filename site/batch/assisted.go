package batch

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage"
	"exhibit/site"
)

// Assisted seals an assistant's sessions on one of a site's cases, each as a revision. It locks
// the site only while it seals, so others may go on with it meanwhile. It is safe for concurrent use.
type Assisted struct {
	// Open locks the site.
	Open func(context.Context) (*site.Writer, error)
	Key  ssh.Signer
	// Originals are the case's files, if it keeps only some of their records. They may be nil.
	Originals []intake.Portion
	// Journals is the folder for the sessions that are not yet sealed.
	Journals string
	// Tell reports to the user.
	Tell func(format string, args ...any)

	mu sync.Mutex
	// ctx outlasts a call, a connection and an interruption, since none of those may cut off the sealing.
	ctx context.Context
	// revision is the one that the next session questions.
	revision *bundle.Bundle
	// underWay is nil between sessions.
	underWay *sitting
	isEnded  bool
}

// A sitting is a session, and what is needed to seal it.
type sitting struct {
	*triage.Session
	revision *bundle.Bundle
	client   bundle.Text
	journal  *journal
}

// Start takes the site's latest revision of the case. It first seals the sessions of any server that was killed.
func (a *Assisted) Start(ctx context.Context, latest *bundle.Bundle) error {
	a.ctx, a.revision = context.WithoutCancel(ctx), latest
	paths, _ := filepath.Glob(filepath.Join(a.Journals, "*.jsonl"))
	for _, path := range paths {
		j, err := takeJournal(path)
		if j != nil {
			err = a.recover(j)
			j.close()
		}
		if err != nil {
			a.Tell("An earlier session is not sealed, and stays in %s: %v.", path, err)
		}
	}
	// Originals that are not the case's are refused before any call is answered.
	return a.ensureSession()
}

func (a *Assisted) recover(j *journal) error {
	h, exchanges, err := j.read()
	if err != nil {
		return err
	} else if len(exchanges) == 0 {
		return j.remove()
	}
	on, isSealed, err := a.findSession(h.Revision, exchanges)
	if err != nil {
		return err
	} else if isSealed {
		return j.remove()
	}
	originals := a.Originals
	if !h.Originals {
		originals = nil
	} else if originals == nil {
		return errors.New("it had the case's originals, so give those again")
	}
	s, err := a.session(on, originals)
	if err != nil {
		return err
	}
	defer s.Close()
	for _, x := range exchanges {
		if err := s.Restore(x); err != nil {
			return err
		}
	}
	a.Tell("An earlier session was cut off after %s.", bundle.Count(len(exchanges), "call"))
	return a.seal(&sitting{s, on, bundle.Text(h.Client), j})
}

// findSession returns the revision that a session questioned, and whether a later one has the session:
// a server may be killed after it has sealed, and before it has removed its journal.
func (a *Assisted) findSession(revision bundle.Digest, exchanges []triage.Exchange) (on *bundle.Bundle, isSealed bool, _ error) {
	if revision == a.revision.Fingerprint {
		return a.revision, false, nil
	}
	w, err := a.Open(a.ctx)
	if err != nil {
		return nil, false, err
	}
	defer w.Close()
	isIt := func(given bundle.Contribution) bool {
		return slices.EqualFunc(given.Calls, exchanges, func(c bundle.Call, x triage.Exchange) bool {
			return c.Tool == x.Tool && c.Prompt.Value == x.Arguments && c.Reply.Value == x.Reply
		})
	}
	for on = a.revision; on != nil && err == nil && on.Fingerprint != revision; on, err = w.Before(on) {
		all := on.Case.Investigation.Contributions
		isSealed = isSealed || len(all) > 0 && isIt(all[len(all)-1])
	}
	if on == nil && err == nil {
		err = errors.New("it is of a revision that this site does not have")
	}
	return on, isSealed, err
}

func (a *Assisted) session(on *bundle.Bundle, originals []intake.Portion) (*triage.Session, error) {
	e, err := triage.Examine(a.ctx, on.Case, originals)
	if err != nil {
		return nil, err
	}
	return e.Session(a.ctx)
}

func (a *Assisted) ensureSession() error {
	if a.underWay != nil {
		return nil
	}
	s, err := a.session(a.revision, a.Originals)
	if err == nil {
		a.underWay = &sitting{Session: s, revision: a.revision}
	}
	return err
}

// Call answers one call, once it is saved. One that concludes is answered once the session is sealed.
// client is what the assistant's client calls itself.
func (a *Assisted) Call(ctx context.Context, client bundle.Text, tool string, arguments []byte) (triage.Exchange, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.isEnded {
		return triage.Exchange{}, errors.New("the session has ended")
	}
	if err := a.ensureSession(); err != nil {
		return triage.Exchange{}, err
	}
	s := a.underWay
	x, err := s.Call(ctx, tool, arguments, func(x triage.Exchange) (err error) {
		if s.journal == nil {
			s.client = client
			if s.journal, err = newJournal(a.Journals, journalHeader{s.revision.Fingerprint, []byte(client), s.HasOriginals()}); err != nil {
				return err
			}
		}
		return s.journal.add(x)
	})
	if err != nil || tool != triage.Conclude || x.Refused {
		return x, err
	}
	if err := a.seal(s); err != nil {
		return x, fmt.Errorf("the work is saved, and could not be sealed: %w", err)
	}
	s.Close()
	a.underWay = nil
	return x, nil
}

// End seals a session that was not concluded.
func (a *Assisted) End() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	s := a.underWay
	if a.underWay, a.isEnded = nil, true; s == nil {
		return nil
	}
	defer s.Close()
	switch {
	case s.journal == nil:
		return nil
	case s.Len() == 0:
		return s.journal.remove()
	}
	defer s.journal.close()
	if err := a.seal(s); err != nil {
		return fmt.Errorf("the session could not be sealed: %w. It is saved in %s, and the same command seals it", err, s.journal.path)
	}
	return nil
}

func (a *Assisted) seal(s *sitting) error {
	c, err := s.Result(a.ctx, s.client)
	if err != nil {
		return err
	}
	w, err := a.Open(a.ctx)
	if err != nil {
		return err
	}
	defer w.Close()
	last, err := w.Latest(c.Intake.Kind, c.Intake.Incident.Value)
	if err != nil {
		return err
	} else if last == nil || last.Manifest.Case != c.Key {
		return errors.New("the site no longer has the case")
	}
	// If the case was revised meanwhile, the work goes on top of that, as a run would carry it.
	work := triage.Carrying{From: c, Skip: len(c.Investigation.Contributions) - 1, KeepCalls: true}
	if last.Fingerprint != s.revision.Fingerprint {
		if c, err = work.Into(a.ctx, last.Case, a.originalsFor(last.Case)); err != nil {
			return err
		}
	}
	row, sealed, err := AddWork(w, last, c, a.Key, work.Lapsed)
	if err != nil {
		return err
	}
	a.Tell("Sealed the assistant's %s as revision %d, in %s.", bundle.Count(s.Len(), "call"), row.Revision, bundle.BundlePath(row.Case))
	for _, line := range work.Lapsed {
		a.Tell("  %s", line)
	}
	if a.revision, err = bundle.Open(sealed); err != nil {
		return err
	}
	a.Originals = a.originalsFor(a.revision.Case)
	if err := s.journal.remove(); err != nil {
		a.Tell("Its journal holds evidence, and could not be removed: %v.", err)
	}
	return nil
}

// originalsFor returns the originals, or nil if the revision needs one that they lack.
func (a *Assisted) originalsFor(c *bundle.Case) []intake.Portion {
	for _, s := range c.Intake.Sources {
		if s.Kept < s.Read && !slices.ContainsFunc(a.Originals, func(p intake.Portion) bool { return p.File.Value.SHA256 == s.File.Value.SHA256 }) {
			return nil
		}
	}
	return a.Originals
}
