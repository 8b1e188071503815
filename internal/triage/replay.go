package triage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"exhibit/bundle"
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

// A Replayed says whether a case comes out the same when it is run again.
type Replayed struct {
	Result verifier.Result `json:"result"`
	// FromOriginals is false if the run started from the sealed records, which
	// shows nothing about where those came from.
	FromOriginals bool `json:"fromOriginals"`
	// Recorded is true if the replies of a model were taken from the bundle.
	Recorded bool `json:"recordedReplies"`
	// Detail is all that follows, as one paragraph.
	Detail string `json:"detail"`
	// Established has what came out the same, Differences what did not, and Open what kept the replay from telling.
	Established []string `json:"established"`
	Differences []string `json:"differences"`
	Open        []string `json:"open"`
	// SomeonesWord has what no replay can show, such as that a model gave its replies.
	SomeonesWord []string `json:"someonesWord"`
	// Release, if set, is the one whose program or page is needed in place of this one's.
	Release string `json:"needsRelease,omitempty"`
}

func replayed(result verifier.Result, format string, args ...any) *Replayed {
	r := &Replayed{Result: result, Detail: fmt.Sprintf(format, args...)}
	switch result {
	case verifier.Pass:
		r.Established = []string{r.Detail}
	case verifier.Fail:
		r.Differences = []string{r.Detail}
	default:
		r.Open = []string{r.Detail}
	}
	return r
}

// ReplayOptions are what a replay may know besides the originals.
type ReplayOptions struct {
	// Rules may be nil.
	Rules *sigma.Set
	// Intel has any of the case's files of threat intelligence.
	Intel []*intel.Feed
	// Site is a folder that is not evidence even if it lies within a given one, as a run's output is not.
	Site fs.FileInfo
	// History is the check against the reader's own graded history, or nil.
	History *verifier.Check
	// Progress, if set, is as in [collection.Options].
	Progress func(done, due int64)
}

// Replay runs a case again with its sealed salts and times, and compares every
// step. It starts from the originals if they are given or included. The error
// is for a given file that cannot be read.
func Replay(ctx context.Context, b *bundle.Bundle, given []collection.Input, o ReplayOptions) (*Replayed, error) {
	sealed := b.Case
	policy, err := derive.ParsePolicy(sealed.Policy)
	switch {
	case len(b.Withheld) > 0:
		return replayed(verifier.Unknown, "This copy withholds parts, and a replay needs them all."), nil
	case err != nil:
		return replayed(verifier.Fail, "The sealed policy is not a well-formed policy."), nil
	case len(sealed.Records) == 0 || sealed.Intake.Kind != guide.Kind && sealed.Intake.Setup == nil:
		return replayed(verifier.Unknown, "This release cannot run that kind of case."), nil
	}
	// Which files to include was the sealer's choice, and format 1 kept every record.
	s := &Settings{Originals: true, KeepAll: sealed.Format == 1, Policy: policy, Marking: sealed.Marking, Synthetic: sealed.Synthetic}
	if notes := sealed.Intake.Notes; notes != nil {
		s.Notes = notes.Value
	}
	if custody := sealed.Intake.Custody; custody != nil {
		s.Custody = custody.Value
	}
	if sealed.Detection.Agent.Backend == bundle.Model {
		recorded, err := model.Replay(sealed)
		if err != nil {
			return differs(sealed, "The model's replies cannot be given again ("+err.Error()+")"), nil
		}
		s.Model = &recorded
	}
	if s.recallSetup(sealed, o.Rules) != nil {
		return replayed(verifier.Unknown, "The case's time zone or year is not one that this release knows."), nil
	}
	recalled, verdict := s.recallReferences(sealed, o.Intel)
	if verdict != nil {
		return verdict, nil
	}
	r, err := replayFrom(ctx, b, given, s, o)
	if err != nil {
		return nil, err
	}
	r.Detail += withoutFeeds(r, recalled)
	switch {
	case r.Result != verifier.Pass || sealed.Intake.History == nil:
	case o.History == nil:
		r.Detail += " What the graded history says was taken as sealed: give --history to work it out again."
	default:
		r.Result, r.Detail = o.History.Result, r.Detail+" "+o.History.Detail
	}
	tellWork(r, sealed)
	if r.Recorded = s.Model != nil; r.Recorded {
		r.Detail += " No model was asked: the replies are the recorded ones in the bundle. That a model gave them is the sealer's word."
	}
	return r, nil
}

// recallSetup's error is for a sealed zone or year that this machine does not know.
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

// replayFrom reads the files that were given, and then those that are included, as a run does.
func replayFrom(ctx context.Context, b *bundle.Bundle, given []collection.Input, s *Settings, o ReplayOptions) (*Replayed, error) {
	sealed := b.Case
	included := collection.Input{Path: "the included originals", Files: []collection.Held{}}
	for i, source := range sealed.Intake.Sources {
		if source.Original != nil {
			// Under a name of the sealer's choice, it could pass for litter and go unread.
			included.Files = append(included.Files, collection.Held{Name: strconv.Itoa(i + 1), Data: source.Original.Value.Data})
		}
	}
	reading := intake.Options{Reading: collection.Options{Zone: s.Zone, Year: s.Year, Except: o.Site, Progress: o.Progress}, Noter: s.Sieve()}
	files, done, err := intake.Reread(ctx, sealed, append(slices.Clip(given), included), reading)
	if err != nil {
		return nil, fmt.Errorf("cannot read the originals: %w", err)
	}
	defer done()
	if at := slices.IndexFunc(files, func(f *intake.Found) bool { return f.Portion.Len() > 0 && s.Intel.Has(f.SHA256) }); at >= 0 {
		return replayed(verifier.Unknown, "%.200q is sealed as threat intelligence, and was given as evidence. Give it with --intel alone.", files[at].Path), nil
	}
	m := newMatching(sealed, given, files)
	if verdict, err := m.run(ctx); verdict != nil || err != nil {
		return verdict, err
	}
	d, err := begin(ctx, sealed.Intake.Kind, sealed.Intake.Incident.Value, intake.Join(sealed.Intake.Kind, m.portions), s)
	if err != nil {
		return nil, err
	}
	allRules := true
	if setup := d.Intake.Setup; setup != nil && setup.Value.Rules > 0 {
		was := sealed.Intake.Setup.Value
		setup.Value.KeepAll = setup.Value.KeepAll && was.KeepAll
		allRules = setup.Value == was
		setup.Value.Rules, setup.Value.RulesDigest = was.Rules, was.RulesDigest
	}
	r, err := compare(ctx, b, d, s)
	if err != nil {
		return nil, err
	}
	if r.Result == verifier.Fail && d.census != nil && slices.ContainsFunc(s.Intel.Feeds(), isRecalled(o.Intel)) {
		return replayed(verifier.Unknown, "Which records a large case keeps depends on all of its threat intelligence. Give the same --intel."), nil
	}
	if r.FromOriginals = m.unchecked == 0; r.Result == verifier.Pass && !r.FromOriginals {
		r.Detail = fmt.Sprintf("The sealed records give every sealed step. What the bundle says of %s was not checked, and is taken as sealed: give the originals too.",
			bundle.Count(m.unchecked, "file"))
	}
	if r.Result == verifier.Pass && !allRules {
		r.Detail += " The built-in rules were run, and the sealer's own that are sealed as having matched. To show that no other did, give the same --sigma."
		if s.Installed != nil {
			r.Detail += fmt.Sprintf(" The sealer had installed the ZIP of rules with the SHA-256 %s.", s.Installed.SHA256)
		}
	}
	r.Detail += naming("Given under another name than the sealed one", m.renamed) + naming(notOriginals, m.others) + naming(notNeeded, m.superseded)
	return r, nil
}

const (
	notOriginals = "Not among its originals, and with no record for it that those lack"
	notNeeded    = "Not given, and sealed as having only what later files have too, or in a newer form"
)

// naming returns a sentence that lists the first few names, if there are any.
func naming(what string, names []string) string {
	const most = 20
	if len(names) == 0 {
		return ""
	} else if len(names) > most {
		names = append(names[:most:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return " " + what + ": " + strings.Join(names, ", ") + "."
}

// leftOut cannot tell without the files whose records gave way, since what the file has may be in one of those.
func leftOut(path string, superseded []string) *Replayed {
	if len(superseded) > 0 {
		return replayed(verifier.Unknown, "%.200q is not sealed, and has records that the others lack. To tell whether it was left out, give %.120q too.", path, superseded[0])
	}
	return replayed(verifier.Fail, "%.200q gives records for this case, and its SHA-256 is not among the sealed ones.", path)
}

// compare judges a draft, which has its records, and holds each step to the sealed one.
func compare(ctx context.Context, b *bundle.Bundle, d *Draft, s *Settings) (*Replayed, error) {
	c, sealed := d.Case, b.Case
	otherRecords := differs(sealed, fmt.Sprintf("The originals do not give the sealed records (parsed: %d; sealed: %d)", len(c.Records), len(sealed.Records)))
	// Work may have brought in more.
	if read, _, kept := c.Counts(); kept > len(sealed.Records) || kept < len(sealed.Records) && (kept == read || len(sealed.Investigation.Contributions) == 0) {
		return otherRecords, nil // and the sealed history may speak of a record that is not there
	}
	c.Format = sealed.Format // the checks and the gate go by it
	// What came before this revision is in no original. A site's verifier holds it to the earlier bundles.
	c.Intake.Follows = sealed.Intake.Follows
	recallHistory(c, sealed)
	switch err := s.Judge(ctx, d, time.Now); {
	case errors.Is(err, recording.ErrMiss):
		return differs(sealed, "The case does not ask what was sealed: "+err.Error()), nil
	case err != nil:
		return nil, err
	}
	c, err := replayWork(ctx, c, sealed, d.Portions)
	if what, isDifferent := errors.AsType[difference](err); isDifferent {
		return differs(sealed, string(what)), nil
	} else if err != nil {
		return nil, err
	}
	if len(c.Records) != len(sealed.Records) {
		return otherRecords, nil
	}
	c.Key, c.Revision, c.Previous, c.Seed, c.Times = sealed.Key, sealed.Revision, sealed.Previous, sealed.Seed, sealed.Times
	// What share of the closes is checked was the sealer's choice.
	c.Gate.SpotCheck = sealed.Gate.SpotCheck && IsClosed(c)
	if c.Intake.Release = sealed.Intake.Release; c.Format == 1 {
		asFormat1(c)
	}
	stage, err := b.FirstDifference(c)
	switch {
	case err != nil:
		return nil, err
	case stage == "":
		return replayed(verifier.Pass, "The originals give the sealed records, and those give every sealed step.%s", beyondKept(sealed)), nil
	case c.Intake.Records == sealed.Intake.Records:
	case slices.EqualFunc(c.Records, sealed.Records, func(a, b bundle.Part[bundle.Record]) bool {
		return a.Value.Source == b.Value.Source && intake.IsSame(&a.Value, &b.Value)
	}):
		// A record that is quoted has another commitment.
		return differs(sealed, "The records are the sealed ones, but the steps that come out quote others of them"), nil
	default:
		return otherRecords, nil
	}
	return differs(sealed, "The "+stage+" step does not come out as sealed"), nil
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

func beyondKept(c *bundle.Case) string {
	if read, _, kept := c.Counts(); kept < read {
		return fmt.Sprintf(" All %d records were gone over again, and the same %d were kept.", read, kept)
	}
	return ""
}

func quoted(name bundle.Text) string { return fmt.Sprintf("%.120q", name) }

// differs is a failure only within a release: another may rightly differ.
func differs(sealed *bundle.Case, what string) *Replayed {
	if sealed.Intake.Release == release.First && sealed.Format > 1 {
		return replayed(verifier.Unknown, "%s, but release %s made the findings and this is %s. Replay the revision before the work with that release, or revise the case with --rejudge.",
			what, sealed.Intake.Release, release.Version)
	}
	if sealed.Intake.Release != release.Version {
		return replayed(verifier.Unknown, "%s, but release %s sealed the case and this is %s. Replay it with that release.",
			what, sealed.Intake.Release, release.Version)
	}
	for _, s := range sealed.Intake.Sources {
		if _, older := readBy(&s.File.Value); older != "" {
			return replayed(verifier.Unknown, "%s, but the records of %.120q are sealed as release %s read them. Run the case again with that file.", what, s.File.Value.Name, older)
		}
	}
	return replayed(verifier.Fail, "%s.", what)
}
