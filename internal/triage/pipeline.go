// Package triage takes a case through the six agents and the gate. It believes no agent: whatever can be looked up or
// derived is done here, by the same functions that the verifier calls again.
//
// These are the ways in:
//
//   - [Begin] and [Settings.Judge] make a new case from evidence.
//   - [Revising] starts a new revision of a case, and [Carrying] takes earlier work into that revision.
//   - [Examine] adds an examiner's work to a case, and a [Session] adds an assistant's.
//   - [Replay] runs a sealed case again from its originals, and a [Pool] does so for many cases.
package triage

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/release"
	"exhibit/internal/detect"
	"exhibit/internal/detect/intel"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage/history"
	"exhibit/internal/triage/model"
	"exhibit/verifier/derive"
)

// Settings are the user's choices that a case depends on.
type Settings struct {
	Policy    *derive.Policy
	Marking   bundle.Marking
	Synthetic bool
	// Notes are the examiner's, in Markdown. No agent sees them.
	Notes   bundle.Text
	Custody bundle.Custody
	// Zone is the time zone for times that name none, or nil. If Rules is nil, the built-in Sigma rules are used.
	Zone  *time.Location
	Rules *sigma.Set
	// Installed describes the ZIP that some of the Rules are from, if the user installed one.
	Installed *bundle.File
	// Unusable lists the rules that were given and could not be used, if there are any.
	Unusable *bundle.File
	// Intel is nil without threat intelligence.
	Intel *intel.Set
	// Originals lets a case include the files that hold more than its records show.
	Originals bool
	// Year is for logs that name none.
	Year evidence.Year
	// KeepAll has a large case keep all the records that a bundle can hold.
	KeepAll bool
	// History may be nil. ErrorRates must have been measured for this [Configuration].
	History    *history.Model
	ErrorRates []bundle.ErrorRate
	// Model is nil for the builtin agents.
	Model *model.Config
	// Trace, if set, is told of each stage, call and verdict as it happens, for several cases at once.
	Trace func(incident bundle.Text, line string)
	// Parallel is how many cases are worked on at once. Zero goes by the cores.
	Parallel int
}

// DefaultMarking is a new case's marking when the settings give none. A case that is in the site already keeps its own
// marking, so that a forgotten flag cannot lower it.
const DefaultMarking bundle.Marking = "TLP:AMBER"

// A Draft is a case in the making.
type Draft struct {
	*bundle.Case
	// Evidence is the files and records that the case is made from.
	intake.Evidence
	// census is nil if the case holds every record.
	census *detect.Census
}

// Begin returns a new case that has its records and its intake step.
func Begin(ctx context.Context, in *intake.Incident, s *Settings) (*Draft, error) {
	return BeginWith(ctx, in, in.Given(), s)
}

// BeginWith is [Begin] for a caller that has asked for the incident's files already.
func BeginWith(ctx context.Context, in *intake.Incident, given []intake.Portion, s *Settings) (*Draft, error) {
	e, err := intake.Merge(ctx, in.Kind, nil, given)
	if err != nil {
		return nil, err
	}
	return begin(ctx, in.Kind, in.ID, e, s)
}

func begin(ctx context.Context, kind string, id bundle.Text, e intake.Evidence, s *Settings) (*Draft, error) {
	d := &Draft{Evidence: e, Case: &bundle.Case{
		Format: bundle.Format, Marking: s.Marking, Synthetic: s.Synthetic, Policy: s.Policy.Canonical(),
		Intake: bundle.Intake{Release: release.Version, Kind: kind, Incident: bundle.Hold(id), Sources: e.Sources()},
	}}
	if s.Notes != "" {
		d.Intake.Notes = new(bundle.Hold(s.Notes))
	}
	if s.Custody != (bundle.Custody{}) {
		d.Intake.Custody = new(bundle.Hold(s.Custody))
	}
	if s.Model != nil {
		// The agents are named now, so that a site can tell whether it has this case already.
		for _, a := range d.Agents() {
			*a = s.Model.Agent()
		}
	}
	if err := d.listReferences(s); err != nil {
		return nil, err
	}
	return d, subjectOf(kind).fill(ctx, d, s)
}

// count notes what a source gave, and how many of those records the case keeps.
func (d *Draft) count(source int, kinds coverage.Kinds, kept int) {
	s, all := &d.Intake.Sources[source], kinds.Total()
	s.Read, s.Examined, s.Kept = all.Read, all.Examined, kept
}

func (s *Settings) zone() bundle.Text {
	if s.Zone == nil {
		return ""
	}
	return bundle.Text(s.Zone.String())
}

// Sieve returns what chooses the records of a large case. Give it to the intake as its Noter.
func (s *Settings) Sieve() detect.Sieve {
	return detect.Sieve{Rules: s.rules(), Policy: s.Policy, Intel: s.Intel}
}

// Workers returns how many cases to work on at once.
func (s *Settings) Workers() int {
	// One more than the cores, because each worker also waits on the disk.
	return cmp.Or(s.Parallel, runtime.GOMAXPROCS(0)+1)
}

func (s *Settings) rules() *sigma.Set {
	if s.Rules == nil {
		return sigma.Builtin()
	}
	return s.Rules
}

// A Configuration is all that an error rate depends on.
type Configuration struct {
	Release string         `json:"release"`
	Policy  bundle.Digest  `json:"policy"`
	Backend bundle.Backend `json:"backend"`
	// Model names the language model, if the backend has one.
	Model string `json:"model"`
	// PromptVersion and the token limits on a case and on a reply are zero without a language model.
	PromptVersion int `json:"promptVersion,omitzero"`
	CaseTokens    int `json:"caseTokens,omitzero"`
	ReplyTokens   int `json:"replyTokens,omitzero"`
	// History is the digest of the graded history, or zero if there is none.
	History bundle.Digest `json:"history"`
}

// Configuration returns the configuration of the cases that are judged with these settings.
func (s *Settings) Configuration() Configuration {
	c := Configuration{Release: release.Version, Policy: bundle.Sum(s.Policy.Canonical()), Backend: bundle.Builtin}
	if m := s.Model; m != nil {
		c.Backend, c.Model, c.PromptVersion = bundle.Model, m.Name(), model.PromptVersion
		c.CaseTokens, c.ReplyTokens = m.CaseTokens, m.MaxOutput
	}
	if s.History != nil {
		c.History = s.History.Digest()
	}
	return c
}
