package bundle

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"time"
)

// A digest shows that the sealer wrote something, and not that it makes sense. The
// rules and the pages index by the numbers in a case, and print its names as they
// are. So before Open returns a case, each number must name something that exists,
// each name must be plain, and each list that costs the reader work must be bounded.

// Strings outside parts are held to these patterns or to enums. That leaves no
// free text where it could not be withheld.
var (
	namePattern      = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)
	rulePattern      = regexp.MustCompile(`^[a-z0-9][a-z0-9/-]*$`)
	releasePattern   = regexp.MustCompile(`^[0-9]+\.[0-9]+\.[0-9]+(-[a-z0-9.]+)?$`)
	outcomePattern   = regexp.MustCompile(`^(VER|POL)-[0-9]{3}$`)
	techniquePattern = regexp.MustCompile(`^T[0-9]{4}(\.[0-9]{3})?$`)
)

const (
	maxName = 64
	// These two bound the work of searching the records again.
	maxAbsences    = 64
	maxQueryValues = 256
	// maxCited bounds the work of looking up quotes: the weight of the cited
	// records, each counted once for every citation.
	maxCited = 4 << 30
)

// IsTechnique reports whether id has the form of an ATT&CK technique id.
func IsTechnique(id string) bool { return techniquePattern.MatchString(id) }

// A validator keeps the first thing that is wrong.
type validator struct {
	format int
	err    error
}

func (v *validator) require(ok bool, what string) {
	if !ok && v.err == nil {
		v.err = fmt.Errorf("the format does not allow its %s", what)
	}
}

func (v *validator) match(pattern *regexp.Regexp, s, what string) {
	v.require(len(s) <= maxName && pattern.MatchString(s), what)
}

func (v *validator) within(n, low, high int, what string) { v.require(low <= n && n <= high, what) }

// openName checks a name that no derived rule reads. Format 1 allows only those that it lists.
func openName[T ~string](v *validator, name T, listed []T, what string) {
	v.match(namePattern, string(name), what)
	v.require(v.format >= 2 || slices.Contains(listed, name), what)
}

// checkKeys tells the formats apart, since one set of types reads both. Without it
// a format 1 bundle could show an examiner's vote or a count that no rule has checked.
func (c *Case) checkKeys() error {
	in, t := &c.Intake, &c.Triage
	hasNewKey := in.Follows != nil || in.MergedInto != nil || in.Setup != nil && (in.Setup.Value.KeepAll || in.Setup.Value.Year != "") ||
		slices.ContainsFunc(in.Sources, func(s Source) bool { return s.File.Value.Yearless != 0 }) ||
		slices.ContainsFunc(in.Sources, func(s Source) bool { return s.Read != 0 || s.Examined != 0 || s.Kept != 0 || s.More }) ||
		slices.ContainsFunc(c.Findings(), func(f *Finding) bool { return f.Absence != nil && f.Absence.All }) ||
		len(c.Investigation.Contributions)+len(t.Overruled)+len(t.Episodes)+len(c.Remediation.Withdrawn) > 0 ||
		slices.ContainsFunc(c.Remediation.Actions, func(a Action) bool { return a.Episode != 0 }) ||
		t.Title != nil || t.Summary != nil || c.Gate.SpotCheck
	lacksAuthor := false
	c.eachCredit(func(credit Credit, _, _ bool) {
		hasNewKey, lacksAuthor = hasNewKey || credit != Credit{}, lacksAuthor || credit.Author == ""
	})
	switch {
	case c.Format < 2 && hasNewKey:
		return errors.New("it is in format 1, and has a key of format 2")
	case c.Format >= 2 && lacksAuthor:
		return errors.New("a finding, a vote, a label, a passage or an action names no author")
	}
	return nil
}

// validate checks what the JSON types alone cannot.
func (c *Case) validate() error {
	v := validator{format: c.Format, err: c.checkKeys()}
	v.within(c.Format, 1, Format, "version")
	v.require(c.Revision >= 1 && (c.Revision == 1) == (c.Previous == Digest{}), "revision")
	v.require(slices.Contains(Markings, c.Marking), "marking")
	v.within(len(c.Records), 0, MaxRecords, "number of records")
	for _, t := range c.Times {
		v.require(!t.IsZero() && t.Location() == time.UTC, "times")
	}
	v.intake(&c.Intake, len(c.Records))
	v.records(c)
	for _, a := range c.Agents() {
		v.agent(a, len(c.Records))
	}
	v.correlation(c)
	v.findings(c.Findings())
	v.within(c.Investigation.Rounds, 0, MaxRounds, "number of rounds")
	if list := c.Investigation.Indicators; list != nil {
		v.indicators(list.Value, len(c.Records))
	}
	v.decision(c)
	v.citations(c)
	if c.Format >= 2 {
		v.counts(c)
		v.follows(c)
		v.authors(c)
		v.episodes(c)
	}
	return v.err
}

func (v *validator) citations(c *Case) {
	var cited int64
	for _, q := range c.Citations() {
		v.within(q.Record, 0, len(c.Records), "record number")
		if v.err != nil {
			return
		}
		if r := c.Visible(q.Record); r != nil {
			cited += int64(r.weight())
			v.require(cited <= maxCited, "number of quotes from records of that size")
		}
	}
}

func (v *validator) records(c *Case) {
	checked := c.Intake.Kind
	for i := range c.Records {
		r := c.Visible(i + 1)
		if r == nil {
			continue
		}
		v.within(r.Source, 1, len(c.Intake.Sources), "source of a record")
		v.within(r.Time.UTC().Year(), 1, 9999, "time of a record")
		if r.Kind != checked {
			v.match(namePattern, r.Kind, "kind of record")
			checked = r.Kind
		}
	}
}

func (v *validator) agent(a *Agent, records int) {
	isModel := a.Backend == Model
	v.require(slices.Contains(backends, a.Backend) && isModel == (a.Model != nil), "backend")
	v.require(a.PromptVersion >= 0 && isModel == (a.PromptVersion > 0), "version of the prompts")
	v.require(isModel == (a.Tokens != nil), "count of tokens")
	if a.Tokens != nil {
		v.within(a.Tokens.Value.Input, 0, maxCount, "count of tokens")
		v.within(a.Tokens.Value.Output, 0, maxCount, "count of tokens")
	}
	if isModel && a.FellBack {
		v.match(namePattern, a.Cause, "cause of a fallback")
	} else {
		v.require(a.Cause == "", "cause of a fallback")
	}
	v.work(a.Saw, a.Calls, isModel, records)
}

// work checks what an agent or a contributor saw and asked.
func (v *validator) work(saw [][2]int, calls []Call, isModel bool, records int) {
	last := 0
	for _, span := range saw {
		v.require(last < span[0] && span[0] <= span[1] && span[1] <= records, "list of records seen")
		last = span[1]
	}
	for _, call := range calls {
		if call.Tool == "" {
			v.require(isModel, "model call by a builtin agent or a contributor")
		} else {
			v.match(namePattern, call.Tool, "tool name")
		}
	}
}

func (v *validator) correlation(c *Case) {
	s := &c.Correlation
	for _, n := range s.KeyRecords {
		v.within(n, 1, len(c.Records), "key records")
	}
	v.require(s.Graph.Value.Entities >= 0, "count of entities")
	v.within(s.Graph.Value.PathConfidence, 0, Certain, "path confidence")
}

func (v *validator) findings(findings []*Finding) {
	absences := 0
	for _, f := range findings {
		v.match(rulePattern, f.Rule, "rule id")
		v.require(slices.Contains(Levels, f.Severity), "severity")
		v.require(slices.Contains(statuses, f.Status), "finding status")
		for _, id := range f.Techniques {
			v.require(IsTechnique(id), "technique id")
		}
		if v.votes(f); f.Absence == nil {
			continue
		}
		absences++
		values := 0
		for _, c := range slices.Concat(f.Absence.Query.Value.Scope, f.Absence.Query.Value.Match) {
			v.require(slices.Contains(Operators, c.Operator) && len(c.Values) > 0, "absence query")
			values += len(c.Values)
		}
		v.within(values, 0, maxQueryValues, "size of an absence query")
	}
	v.within(absences, 0, maxAbsences, "number of absence claims")
}

func (v *validator) decision(c *Case) {
	v.require(slices.Contains(Levels, c.Detection.Severity), "severity")
	v.require(slices.Contains(Labels, c.Triage.Label), "label")
	v.within(c.Triage.Confidence, 0, Certain, "confidence")
	findings := len(c.Findings())
	for _, n := range c.Triage.RestsOn {
		v.within(n, 0, findings, "finding number")
	}
	for _, o := range c.Triage.Overruled {
		v.require(slices.Contains(Labels, o.Label), "label")
		v.within(o.Confidence, 0, Certain, "confidence")
	}
	for _, a := range c.Remediation.all() {
		v.match(namePattern, a.Name, "action name")
	}
	v.require(slices.Contains(Verdicts, c.Challenge.Opinion) && slices.Contains(Verdicts, c.Challenge.Verdict), "verdict")
	for _, o := range c.Challenge.Objections {
		openName(v, o.Ground, Grounds, "ground of objection")
		v.require(!o.ByCode || c.Challenge.Agent.Backend == Model, "objection by code, beside no model")
	}
	if s := c.Challenge.Summary; s != nil {
		v.summary(s, c)
	}
	for _, o := range slices.Concat(c.Challenge.Checks, c.Gate.Rules) {
		v.match(outcomePattern, o.ID, "check id")
	}
	v.require(slices.Contains(Levels, c.Gate.Risk) && slices.Contains(Routes, c.Gate.Route), "gate result")
	v.require(!c.Gate.SpotCheck || c.Gate.Route == Auto, "spot check of a case that a human sees anyway")
}

func (v *validator) summary(s *Summary, c *Case) {
	v.require(c.Challenge.Agent.Backend == Model && len(s.Findings) > 0, "summary")
	findings, last := c.Findings(), 0
	for _, n := range s.Findings {
		v.require(last < n && n <= len(findings) && findings[n-1].HasWeight(), "summary, which must cite findings with weight, in order")
		if v.err != nil {
			return
		}
		last = n
	}
}

func (v *validator) intake(s *Intake, records int) {
	v.match(releasePattern, s.Release, "release")
	v.match(namePattern, s.Kind, "source kind")
	v.require(s.Notes == nil || len(s.Notes.Value) <= MaxNotes, "length of notes")
	for _, source := range s.Sources {
		file, original := source.File, source.Original
		f := &file.Value
		v.require(f.Size >= 0 && min(f.Records, f.Refused, f.Unzoned, f.Untimed, f.Yearless) >= 0 && slices.Contains(coverages, source.Status), "description of a source")
		if original != nil && !original.Withheld && !file.Withheld {
			v.require(original.Value.SHA256 == file.Value.SHA256 && int64(len(original.Value.Data)) == file.Value.Size,
				"original, which is not the file that it lists")
		}
	}
	v.require(s.Setup == nil || s.Setup.Value.Rules >= 0, "number of rules")
	if s.History != nil {
		v.history(s.History, records)
	}
	if s.ErrorRate != nil {
		openName(v, s.ErrorRate.Method, methods, "error rate")
		v.require(s.ErrorRate.addsUp(), "error rate")
	}
}

// counts holds the sources' counts to each other and to the records. The gate
// reads them in every copy, so they must not say less than a source's own part does.
func (v *validator) counts(c *Case) {
	sources := c.Intake.Sources
	naming := make([]int, len(sources)+1)
	for n := 1; n <= len(c.Records) && v.err == nil; n++ {
		if r := c.Visible(n); r != nil {
			naming[r.Source]++
		}
	}
	for i := range sources {
		s := &sources[i]
		v.within(s.Read, 0, maxRead, "count of records read")
		v.within(s.Examined, 0, s.Read, "count of records examined")
		v.within(s.Kept, naming[i+1], s.Read, "count of records kept")
		v.require(s.Status != WhollyRead || !s.More && s.File.Value.Refused == 0, "source, which lost something and is sealed as read whole")
	}
	read, _, kept := c.Counts()
	v.require(kept == len(c.Records), "count of records kept")
	v.require(kept == read || c.Intake.Kind == Collection, "count of records kept, since only a collection may leave any out")
	for _, f := range c.Findings() {
		v.require(f.Absence == nil || !f.Absence.All || kept < read, "absence, which ranges over more records than there are")
	}
}

func (v *validator) follows(c *Case) {
	f := c.Intake.Follows
	if v.require((f != nil) == (c.Revision > 1), "account of the revision before"); f == nil {
		return
	}
	v.require(len(f.Reasons) > 0, "reason for a revision")
	for _, reason := range f.Reasons {
		v.match(namePattern, reason, "reason for a revision")
	}
	v.require(slices.Contains(Labels, f.Label) && slices.Contains(Verdicts, f.Verdict) && slices.Contains(Routes, f.Route), "account of the revision before")
}

// maxCount keeps sums and shares of counts from overflowing.
const maxCount = math.MaxInt32

func (v *validator) history(h *History, records int) {
	v.require(slices.Contains(Labels, h.Label), "history label")
	v.within(h.Score, 0, Certain, "history score")
	v.require(ValidBins(h.Bins), "calibration table")
	b := &h.Basis.Value
	v.require(len(b.Precedents) <= MaxPrecedents && len(b.Similar) <= MaxSimilar, "number of precedents or similar cases")
	v.within(b.Unfamiliar, 0, records, "unfamiliar record")
	tallies := []Tally{b.Organisation}
	for _, p := range b.Precedents {
		v.within(p.Record, 1, records, "record of a precedent")
		v.within(p.Attack, 0, Certain, "score of a precedent")
		tallies = append(tallies, p.Detector, p.Title, p.Elsewhere, p.Category)
	}
	for _, t := range tallies {
		v.require(min(t.True, t.Benign, t.False) >= 0 && max(t.True, t.Benign, t.False) <= maxCount, "tally of past cases")
	}
}

func (v *validator) votes(f *Finding) {
	if v.within(len(f.Votes), 0, maxVotes, "number of votes"); v.err != nil {
		return
	}
	for i, vote := range f.Votes {
		openName(v, vote.Skeptic, skeptics, "skeptic's vote")
		v.require(slices.Contains(statuses, vote.Status) && vote.Status != Quarantined, "skeptic's vote")
		for _, earlier := range f.Votes[:i] {
			repeats := earlier.Skeptic == vote.Skeptic && earlier.isByRules() && vote.isByRules()
			inOrder := slices.Index(skeptics, earlier.Skeptic) < slices.Index(skeptics, vote.Skeptic)
			v.require(!repeats && (inOrder || v.format >= 2), "skeptic's vote")
		}
	}
	v.require(f.Status == Quarantined || f.Status == Standing(f.Votes), "finding status, which its votes do not give")
}

func (v *validator) indicators(list []Indicator, records int) {
	for _, i := range list {
		openName(v, i.Kind, IndicatorKinds, "kind of indicator")
		v.within(i.Record, 1, records, "record of an indicator")
	}
}

// episodes checks that each number names something. Whether the episodes
// follow from the findings and the records is for package derive to say.
func (v *validator) episodes(c *Case) {
	findings := len(c.Findings())
	for _, e := range c.Triage.Episodes {
		v.require(len(e.Steps) > 0, "episode, which has no step")
		for _, s := range e.Steps {
			last := 0
			for _, n := range s.Findings {
				v.require(last < n && n <= findings, "findings of a step")
				last = n
			}
			v.require(last > 0, "step, which has no finding")
			v.within(s.Count, 1, maxCount, "count of a step")
			v.within(s.Record, 1, len(c.Records), "record of a step")
			v.within(s.Last, 0, len(c.Records), "last record of a step")
		}
	}
	for _, a := range c.Remediation.all() {
		v.within(a.Episode, 0, len(c.Triage.Episodes), "episode of an action")
	}
}

// eachCredit visits every credit, with whether a model, and whether a contribution, can stand there.
func (c *Case) eachCredit(visit func(credit Credit, byModel, byContribution bool)) {
	hasModel := c.hasModel()
	for i, f := range c.Findings() {
		if i < len(c.Detection.Findings) {
			visit(f.Credit, c.Detection.Agent.Backend == Model, false)
		} else {
			visit(f.Credit, c.Investigation.Agent.Backend == Model, true)
		}
		for _, vote := range f.Votes {
			visit(vote.Credit, hasModel, true)
		}
	}
	t, isModel := &c.Triage, c.Triage.Agent.Backend == Model
	visit(t.Credit, isModel, true)
	for _, o := range t.Overruled {
		visit(o.Credit, isModel, true)
	}
	for _, p := range []*Passage{t.Title, t.Summary} {
		if p != nil {
			visit(p.Credit, isModel, true)
		}
	}
	for _, a := range c.Remediation.all() {
		visit(a.Credit, c.Remediation.Agent.Backend == Model, true)
	}
}

// authors refuses a credit to someone who took no part. An examiner's vote decides
// a finding's status, so one without a contribution would get past the gate unseen.
func (v *validator) authors(c *Case) {
	contributions := c.Investigation.Contributions
	for _, given := range contributions {
		v.require(given.Author == ByAssistant || given.Author == ByExaminer, "author of a contribution")
		v.work(given.Saw, given.Calls, false, len(c.Records))
	}
	c.eachCredit(func(credit Credit, byModel, byContribution bool) {
		if credit.By == 0 {
			v.require(credit.Author == ByRules || credit.Author == ByModel && byModel, "author, who took no part there")
			return
		}
		isListed := 0 < credit.By && credit.By <= len(contributions) && contributions[credit.By-1].Author == credit.Author
		v.require(byContribution && isListed, "author, who made no such contribution")
	})
}
