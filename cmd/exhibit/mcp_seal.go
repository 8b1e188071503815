package main

import (
	"context"
	"errors"
	"fmt"
	"os/signal"
	"syscall"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/internal/base/files"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage"
	"exhibit/internal/triage/mcp"
	"exhibit/site"
	"exhibit/site/batch"
	"exhibit/verifier/derive"
)

// A sealing is an MCP server's way into a site.
type sealing struct {
	*job
	key    ssh.Signer
	policy *derive.Policy
	server *mcp.Server
}

// sealing starts the server, which the caller must close.
func (j *job) sealing(ctx context.Context, policy *derive.Policy) (_ *sealing, err error) {
	if j.site, err = files.Settle(j.site); err != nil {
		return nil, err
	}
	key, err := loadKey(j.key, j.site)
	if err != nil {
		return nil, err
	}
	return &sealing{j, key, policy, mcp.StartSealing(ctx, &sdk.StdioTransport{}, policy)}, nil
}

func (s *sealing) open(ctx context.Context) (*site.Writer, error) {
	return openSite(ctx, s.site, site.Options{Key: s.key, Policy: s.policy, ChangeKey: s.changeKey, Summarise: triage.Inputs})
}

// sealBundle serves the site's latest revision of a case. A first revision that the site lacks is put into it.
func (j *job) sealBundle(ctx context.Context, r *reader, path string, originals []string) error {
	b, policy, err := r.openWhole(path)
	if err != nil {
		return err
	}
	s, err := j.sealing(ctx, policy)
	if err != nil {
		return err
	}
	defer s.server.Close()
	latest, err := s.admit(ctx, b)
	if err != nil {
		return fmt.Errorf("%s cannot be revised in %s: %w", path, j.site, err)
	}
	if latest.Fingerprint != b.Fingerprint {
		note("The site has revision %d of this case, so that is served.", latest.Manifest.Revision)
	}
	tellUnreached(latest.Case, originals)
	portions, done, err := readAgain(ctx, latest.Case, path, originals, intake.Originals)
	if err != nil {
		return err
	}
	defer done()
	return s.serve(ctx, latest, portions)
}

func (s *sealing) admit(ctx context.Context, b *bundle.Bundle) (*bundle.Bundle, error) {
	w, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	switch latest, err := w.Latest(b.Case.Intake.Kind, b.Case.Intake.Incident.Value); {
	case err != nil:
		return nil, err
	case latest != nil && latest.Manifest.Case != b.Manifest.Case:
		return nil, errors.New("that site has another case for the same incident")
	case latest != nil && latest.Manifest.Revision <= b.Manifest.Revision && latest.Fingerprint != b.Fingerprint:
		return nil, fmt.Errorf("that site has the case up to revision %d, and not this revision", latest.Manifest.Revision)
	case latest != nil:
		return latest, nil
	case b.Manifest.Revision > 1 || !bundle.SameKey(b.Sealer, s.key.PublicKey()):
		return nil, errors.New("a site takes in only a first revision that its own key sealed. Name the site that the case is from, or give its evidence in place of the bundle")
	}
	addenda, err := b.Addenda()
	var data []byte
	if err == nil {
		data, err = b.WithAddenda(addenda...)
	}
	if err == nil {
		_, err = w.Add(data)
	}
	if err != nil {
		return nil, err
	}
	return b, w.Commit()
}

// sealEvidence first does what "run" does, so that the rules' own result is a revision by itself.
func (j *job) sealEvidence(ctx context.Context, path string) error {
	s, err := j.sealing(ctx, derive.Released())
	if err != nil {
		return err
	}
	defer s.server.Close()
	w, err := s.open(ctx)
	if err != nil {
		return err
	}
	defer w.Close()
	return j.withIncident(ctx, path, w, func(in *intake.Incident) error {
		b := batch.Batch{Settings: j.Settings, Revising: j.Revising, Site: w, Key: s.key}
		if _, err := b.Run(ctx, func(yield func(*intake.Incident, error) bool) { yield(in, nil) }); err != nil {
			return err
		}
		if len(b.LeftOut) > 0 {
			return fmt.Errorf(`its case was erased from the site; "exhibit run --revive %s" brings it back`, b.LeftOut[0].Case)
		}
		latest, err := w.Latest(in.Kind, in.ID)
		if w.Close(); err != nil {
			return err
		}
		return s.serve(ctx, latest, in.Given())
	})
}

func (s *sealing) serve(ctx context.Context, latest *bundle.Bundle, originals []intake.Portion) error {
	journals, err := batch.JournalFolder(latest.Manifest.Case)
	if err != nil {
		return err
	}
	// The session must still be sealed if the client goes away or the user presses Ctrl-C.
	signal.Ignore(syscall.SIGPIPE)
	quitting.waits.Store(true)
	a := &batch.Assisted{Open: s.open, Key: s.key, Originals: originals, Journals: journals, Tell: note}
	if err := a.Start(ctx, latest); err != nil {
		return err
	}
	err = s.server.ServeSealing(a.Call)
	if failure := a.End(); failure != nil {
		return failure
	} else if errors.Is(err, context.Canceled) || errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}
