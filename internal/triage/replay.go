package triage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/base/release"
	"exhibit/internal/detect/intel"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/guide"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/llm/recording"
	"exhibit/internal/triage/model"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

// ReplayOptions are what a replay is given besides the originals.
type ReplayOptions struct {
	// Rules are the reader's Sigma rules, or nil.
	Rules *sigma.Set
	// Intel has any of the case's files of threat intelligence.
	Intel []*intel.Feed
	// Site is the folder of the case's site. Like a run, a replay does not read it as evidence, even within a given folder.
	Site fs.FileInfo
	// History is the check against the reader's own graded history, or nil.
	History *verifier.Check
	// Lenient passes a case whose own rules, intelligence or history are not given, or that
	// another release sealed, if all else comes out the same. Nothing excuses a missing original.
	Lenient bool
	// Progress, if set, is as in [collection.Options].
	Progress func(done, due int64)

	// discreet keeps evidence, and the names of its files, out of the answer.
	discreet bool
}

// Replay runs a case again with its sealed salts and times, and compares every step. It passes only if it
// starts from the originals, given or included. The error is for a given file that cannot be read.
func Replay(ctx context.Context, b *bundle.Bundle, given []collection.Input, o ReplayOptions) (*Replayed, error) {
	return replay(ctx, b, &o, func(reading intake.Options) (*originals, error) {
		files, done, err := intake.Reread(ctx, b.Case, given, reading)
		return &originals{inputs: given, files: files, done: done}, err
	})
}

// originals are the files that were given for a case, once they have been read.
type originals struct {
	inputs []collection.Input
	files  []*intake.Found
	done   func()
	// isSealedByAny is nil unless the files were given for many cases at once. It reports whether any of those cases seals a file.
	isSealedByAny func(bundle.Digest) bool
	// hasOtherHosts is true if the files include another host's originals, so that an unsealed file could belong to either host.
	hasOtherHosts bool
	// hasStray is true if an input was skipped for having none of this host's files, and yet has host records that no case seals.
	hasStray bool
}

// A replaying is one run of a sealed case.
type replaying struct {
	*answer
	*Settings
	bundle *bundle.Bundle
}

func replay(ctx context.Context, b *bundle.Bundle, o *ReplayOptions, read func(intake.Options) (*originals, error)) (*Replayed, error) {
	r := &replaying{answer: &answer{sealed: b.Case, o: o}, bundle: b}
	if !r.recallSettings() {
		return r.finish(), nil
	}
	reading := intake.Options{Reading: collection.Options{Zone: r.Zone, Year: r.Year, Except: o.Site, Progress: o.Progress}, Noter: r.Sieve()}
	given, err := read(reading)
	if err != nil {
		return nil, fmt.Errorf("cannot read the originals: %w", err)
	}
	defer given.done()
	included, done, err := r.readIncluded(ctx, reading, len(given.inputs))
	if err != nil {
		return nil, fmt.Errorf("cannot read the originals: %w", err)
	}
	defer done()
	m := newMatching(r.answer, given, included)
	canRun, err := m.run(ctx, r.Intel)
	if canRun && err == nil {
		err = r.run(ctx, m)
	}
	if err != nil {
		return nil, err
	}
	return r.finish(), nil
}

// recallSettings rebuilds the settings that the case was run with, and reports whether it can be run again at all.
func (r *replaying) recallSettings() bool {
	sealed := r.sealed
	policy, err := derive.PolicyOf(sealed)
	switch {
	case len(r.bundle.Withheld) > 0:
		r.cannotTell("This copy withholds parts of the case, and a replay needs them all. Ask for the full copy.")
		return false
	case err != nil:
		r.isFalse("The sealed policy is not a well-formed policy.")
		return false
	case sealed.Format < bundle.Format && sealed.Intake.Release == release.Version:
		// An older format seals no counts, and has a laxer gate.
		r.isFalse("The case says that release %s made it, and is in an older format than that release writes.", release.Version)
		return false
	case len(sealed.Records) == 0 || sealed.Intake.Kind != guide.Kind && sealed.Intake.Setup == nil:
		r.cannotTell("This release cannot run that kind of case.")
		return false
	}
	// Which files to include was the sealer's choice, and format 1 kept every record.
	r.Settings = &Settings{Originals: true, KeepAll: sealed.Format == 1, Policy: policy, Marking: sealed.Marking, Synthetic: sealed.Synthetic}
	if notes := sealed.Intake.Notes; notes != nil {
		r.Notes = notes.Value
	}
	if custody := sealed.Intake.Custody; custody != nil {
		r.Custody = custody.Value
	}
	if r.Recorded = sealed.Detection.Agent.Backend == bundle.Model; r.Recorded {
		recorded, err := model.Replay(sealed)
		if err != nil {
			r.differs("The model's replies cannot be given again%s.", r.evidence("", " (%v)", err))
			return false
		}
		r.Model = &recorded
	}
	if r.recallSetup(sealed, r.o.Rules) != nil {
		r.cannotTell("The case's time zone or year is not one that this release knows.")
		return false
	}
	return r.recallReferences()
}

// recallSetup sets the rules, year and time zone from a sealed case. It fails on a zone or year that this machine does
// not know.
func (s *Settings) recallSetup(sealed *bundle.Case, rules *sigma.Set) (err error) {
	setup := sealed.Intake.Setup
	if setup == nil {
		return nil
	}
	if s.Rules, s.KeepAll = rules, s.KeepAll || setup.Value.KeepAll; rules == nil || rules.Digest() != setup.Value.RulesDigest {
		// The findings depend on no rule but those that matched.
		s.Rules = sigma.Builtin().With(matchedRules(sealed))
	}
	if s.Year, err = intake.YearOf(sealed); err != nil {
		return err
	}
	s.Zone, err = intake.ZoneOf(sealed)
	return err
}

// readIncluded reads the originals that are in the bundle, as an input that comes after the given ones.
func (r *replaying) readIncluded(ctx context.Context, reading intake.Options, place int) ([]*intake.Found, func(), error) {
	included := collection.Input{Path: "the included originals"}
	for i, source := range r.sealed.Intake.Sources {
		if source.Original != nil {
			// The file gets a number for a name. Under a name of the sealer's choice, it could pass for clutter and go unread.
			included.Files = append(included.Files, collection.Held{Name: strconv.Itoa(i + 1), Data: source.Original.Value.Data})
		}
	}
	if included.Files == nil {
		return nil, func() {}, nil
	}
	files, done, err := intake.Reread(ctx, r.sealed, []collection.Input{included}, reading)
	for _, f := range files {
		f.Input = place
	}
	return files, done, err
}

// run makes the case again from its files, and tells how it compares.
func (r *replaying) run(ctx context.Context, m *matching) error {
	in := &r.sealed.Intake
	d, err := begin(ctx, in.Kind, in.Incident.Value, intake.Join(in.Kind, m.portions), r.Settings)
	if err != nil {
		return err
	}
	hasAllRules := r.checkRules(d)
	r.FromOriginals = len(m.absent) == 0
	faults := len(r.mismatches)
	ours, stage, err := r.makeAgain(ctx, d)
	if err != nil {
		return err
	}
	if stage == "" && !r.hasDifference() {
		r.tellRecords(m)
		r.tellSteps(hasAllRules)
		r.tellWord(m)
		r.tellWork()
		r.tellHistory()
		return nil
	}
	if d.census != nil && slices.ContainsFunc(r.Intel.Feeds(), isRecalled(r.o.Intel)) {
		r.mismatches = r.mismatches[:faults]
		r.cannotTell("Which records a large case keeps depends on all of its threat intelligence. Give the sealer's files of it too.")
		return nil
	}
	return r.explain(ctx, m, d, ours, stage)
}

// checkRules reports whether the rules at hand are all those that the case says were run. If not, it copies the sealed
// count and digest into the draft, so that the other steps can still be compared, and notes what is lacking.
func (r *replaying) checkRules(d *Draft) bool {
	setup := d.Intake.Setup
	if setup == nil || setup.Value.Rules == 0 {
		return true
	}
	ours, was := &setup.Value, r.sealed.Intake.Setup.Value
	ours.KeepAll = ours.KeepAll && was.KeepAll
	// A case could name a ZIP of rules, and have been judged without them.
	if ours.Rules == was.Rules && ours.RulesDigest == was.RulesDigest && (r.Installed == nil || r.Rules == r.o.Rules) {
		return true
	}
	ours.Rules, ours.RulesDigest = was.Rules, was.RulesDigest
	if other, _ := r.otherRelease(); other != "" {
		return false // its built-in rules were other ones too
	}
	atHand, zip := "only the built-in ones and those that matched are at hand", ""
	if r.o.Rules != nil {
		atHand = "those that were given do not have the sealed digest"
	}
	if r.Installed != nil {
		zip = fmt.Sprintf(" They include the ZIP with the SHA-256 %s.", r.Installed.SHA256)
	}
	r.lacks("The case says that %s were run, and %s. Give the sealer's too, to show that none of their findings was left out.%s",
		display.Count(was.Rules, "rule"), atHand, zip)
	return false
}

// makeAgain judges a draft, adds the sealed work, and returns the new case with the first stage that is not as sealed,
// or "". If the work cannot be added, the case is returned without it. If the draft cannot be judged, the case is nil.
// Either way, the stage or a noted difference says why.
func (r *replaying) makeAgain(ctx context.Context, d *Draft) (_ *bundle.Case, stage string, _ error) {
	c, sealed := d.Case, r.sealed
	// The sealed case may keep more records than the draft, if added work quoted some that a large case had dropped.
	read, _, kept := c.Counts()
	isCountWrong := kept > len(sealed.Records) || kept < len(sealed.Records) && (kept == read || len(sealed.Investigation.Contributions) == 0)
	if kept == 0 || isCountWrong && (sealed.Intake.History != nil || r.Recorded) {
		return nil, bundle.Stages[0], nil // the history and the replies may speak of a record that is not there
	}
	c.Format = sealed.Format // the checks and the gate go by it
	// No original says what came before this revision. Verifying the site checks that against the earlier bundles.
	c.Intake.Follows = sealed.Intake.Follows
	recallHistory(c, sealed)
	switch err := r.Judge(ctx, d, time.Now); {
	case errors.Is(err, recording.ErrMiss):
		r.differs("What the model is sealed as having been sent is not what the records and the tools give%s.", r.evidence("", " (%v)", err))
		return nil, "", nil
	case err != nil:
		return nil, "", err
	case isCountWrong:
		return c, bundle.Stages[0], nil
	}
	worked, err := replayWork(ctx, c, sealed, d.Portions)
	if what, isDifferent := errors.AsType[difference](err); isDifferent {
		r.differs("%s", what)
		return c, "", nil
	} else if err != nil {
		return nil, "", err
	}
	if c = worked; len(c.Records) != len(sealed.Records) {
		return c, bundle.Stages[0], nil
	}
	c.Key, c.Revision, c.Previous, c.Seed, c.Times = sealed.Key, sealed.Revision, sealed.Previous, sealed.Seed, sealed.Times
	// What share of the closes is checked was the sealer's choice.
	c.Gate.SpotCheck = sealed.Gate.SpotCheck && IsClosed(c)
	if c.Intake.Release = sealed.Intake.Release; c.Format == 1 {
		asFormat1(c)
	}
	stage, err = r.bundle.FirstDifference(c)
	return c, stage, err
}

func (r *replaying) tellHistory() {
	switch check := r.o.History; {
	case r.sealed.Intake.History == nil:
	case check == nil:
		r.lacks("The case rests on a graded history of earlier incidents, and what that says was taken as sealed. Give the sealer's history too.")
	case check.Result == verifier.Pass:
		r.holds("The graded history is the one that the case names, and gives the sealed prediction and score.")
		r.onWord("The grades in that history are the word of whoever graded.")
	case check.Result == verifier.Fail:
		r.isFalse("%s", check.Detail)
	default:
		r.cannotTell("%s", check.Detail)
	}
}

// asFormat1 leaves out what that format does not seal, so that an older case whose rules have not changed still replays.
func asFormat1(c *bundle.Case) {
	for i, s := range c.Intake.Sources {
		c.Intake.Sources[i] = bundle.Source{File: s.File, Status: s.Status, Original: s.Original}
	}
	c.Triage.Author = ""
	for _, f := range c.Findings() {
		f.Author = ""
		for i := range f.Votes {
			f.Votes[i].Author = ""
		}
	}
	for i := range c.Remediation.Actions {
		c.Remediation.Actions[i].Author = ""
	}
}

func quoted(name bundle.Text) string { return fmt.Sprintf("%.120q", name) }
