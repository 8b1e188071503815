package triage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/skeptic"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage/agent"
	"exhibit/internal/triage/examiner"
	"exhibit/verifier/derive"
)

// An Examination adds work to a case that has been judged. The result depends only on that case, the work and the
// originals, never on the sealer's rules, intelligence or model. So anyone can examine a case, and a replay can add the
// same work again.
type Examination struct {
	// Case never changes. It is in the current format.
	Case   *bundle.Case
	Policy *derive.Policy
	// originals is nil if they were not given, or the case keeps every record.
	originals examiner.Originals
	finder    *examiner.Finder
}

// Examine takes a complete case, and any of its original files, which are read for as long as ctx lasts.
func Examine(ctx context.Context, c *bundle.Case, originals []intake.Portion) (*Examination, error) {
	policy, err := derive.PolicyOf(c)
	if err != nil {
		return nil, err
	}
	if len(c.Records) == 0 {
		return nil, errors.New("the case has no record")
	}
	e := &Examination{Case: upgraded(c), Policy: policy}
	if read, _, kept := c.Counts(); kept < read && len(originals) > 0 {
		e.originals = sync.OnceValues(func() (*intake.Rest, error) { return intake.RestOf(ctx, e.Case, originals) })
	}
	e.finder = examiner.NewFinder(e.Case, policy, e.originals)
	return e, nil
}

// A Contribution is one piece of work, and whose it is.
type Contribution struct {
	Author bundle.Author
	// Work is sealed as it is given.
	Name, Work bundle.Text
	// Saw and Calls are only for an assistant. Saw has the numbers of the records that its tools showed.
	Saw   []int
	Calls []bundle.Call
}

// An applying is one contribution on its way into a copy of a case.
type applying struct {
	grounder
	again  revisingAgents
	before *bundle.Case
	finder *examiner.Finder
	work   *examiner.Work
	credit bundle.Credit
	// kept has the number in the case of each record that the work brings in from the originals.
	kept map[int]int
	// changed is true once a finding has been added, or has another status.
	changed  bool
	problems examiner.Problems
}

// Apply returns a copy of the case with the work in it, and all that follows worked out again.
// If any of the work cannot stand, the error is [examiner.Problems].
func (e *Examination) Apply(ctx context.Context, given Contribution) (*bundle.Case, error) {
	w, err := examiner.Parse(string(given.Work))
	if err != nil {
		return nil, err
	}
	c := copyOf(e.Case)
	a := &applying{
		grounder: (&Settings{Policy: e.Policy}).grounder(c), before: e.Case, finder: e.finder, work: w, kept: map[int]int{},
		credit: bundle.Credit{Author: given.Author, By: len(c.Investigation.Contributions) + 1}, problems: w.Check(e.Policy, len(c.Findings())),
	}
	if len(w.Findings) > examiner.MostFindings || len(w.Actions) > examiner.MostActions {
		return nil, a.problems
	}
	if err := e.finder.Fetch(ctx, w.Quotes()); err != nil {
		return nil, fmt.Errorf("cannot read the originals: %w", err)
	}
	findings, actions := a.lookUpFindings(), a.lookUpActions()
	if len(a.problems) > 0 {
		return nil, a.problems
	}
	a.recountAbsences()
	a.group()
	a.again = a.subject.again(a.View)
	a.rules = a.again
	a.add(findings)
	a.castVotes()
	a.conclude(actions)
	if len(a.problems) > 0 {
		return nil, a.problems
	}
	var saw []int
	for _, n := range given.Saw {
		if n > len(e.Case.Records) {
			n = a.kept[n]
		}
		if n > 0 {
			saw = append(saw, n)
		}
	}
	c.Investigation.Contributions = append(c.Investigation.Contributions, bundle.Contribution{
		Author: given.Author, Name: bundle.Hold(given.Name), Work: bundle.Hold(given.Work), Saw: claim.Spans(saw), Calls: slices.Clone(given.Calls),
	})
	c.Gate = e.Policy.Gate(c)
	return c, nil
}

func (a *applying) byExaminer() bool { return a.credit.Author == bundle.ByExaminer }

// lookUp finds a quote, and adds its record to the case if the case did not keep that record.
func (a *applying) lookUp(item string, said examiner.Quote) claim.Quote {
	q, problem := a.finder.Find(said)
	if problem != "" {
		a.problems.Add(item, "%s", problem)
	}
	if q.Record <= len(a.before.Records) {
		return q
	}
	// The record goes last, so that every number in the case keeps its meaning.
	if c := a.Case; a.kept[q.Record] == 0 {
		r := a.finder.Record(q.Record)
		c.Records = append(c.Records, bundle.Hold(*r))
		c.Intake.Sources[r.Source-1].Kept++
		a.kept[q.Record] = len(c.Records)
	}
	q.Record = a.kept[q.Record]
	return q
}

func (a *applying) lookUpFindings() (findings []claim.Finding) {
	for i, said := range a.work.Findings {
		f := claim.Finding{
			Severity: said.Severity, Statement: bundle.Text(said.Statement), Author: a.credit.Author,
			Techniques: each(said.Techniques, func(id string) claim.Technique { return claim.Technique(id) }),
		}
		for j, q := range said.Quotes[:min(len(said.Quotes), examiner.MostQuotes)] {
			f.Quotes = append(f.Quotes, a.lookUp(fmt.Sprintf("%s, quote %d", examiner.Item("findings", i), j+1), q))
		}
		findings = append(findings, f)
	}
	return findings
}

// lookUpActions finds each action's target. "close" and "monitor" are about the whole case, and need none.
func (a *applying) lookUpActions() (actions []agent.Action) {
	for i, said := range a.work.Actions {
		action := agent.Action{Name: agent.ActionName(said.Name), Author: a.credit.Author}
		if action.Undo = agent.WaysBack[action.Name]; action.Undo == "" {
			action.Undo = "No way back was given."
		}
		if said.Quote != (examiner.Quote{}) || said.Name != "close" && said.Name != "monitor" {
			action.Target = a.lookUp(examiner.Item("actions", i), said.Quote)
		}
		actions = append(actions, action)
	}
	return actions
}

// recountAbsences runs each absence's search again if the work has brought in records, since most absences range over
// the kept records.
func (a *applying) recountAbsences() {
	read, _, kept := a.Case.Counts()
	for _, f := range a.Case.Findings() {
		if len(a.kept) == 0 || f.Absence == nil || f.Absence.All && kept < read {
			continue
		}
		f.Absence = &bundle.Absence{Query: f.Absence.Query}
		f.Absence.Searched, f.Absence.Matched = derive.Search(a.Case.Records, f.Absence.Query.Value)
		if f.Status = bundle.Standing(f.Votes); !derive.Supported(f) {
			f.Status = bundle.Quarantined
		}
	}
}

// add adds the work's findings. It skips any that was contributed before, so that a file of work which has grown can be
// given again.
func (a *applying) add(findings []claim.Finding) {
	s := &a.Case.Investigation
	first := len(s.Findings)
	for _, said := range findings {
		f := a.Ground(said)
		f.Credit = a.credit
		if slices.ContainsFunc(s.Findings, func(other bundle.Finding) bool { return other.Author == f.Author && saysTheSame(&other, &f) }) {
			continue
		}
		// Findings of one rule count as one sign of an attack. All of an assistant's share a rule, and so count once. Each of
		// an examiner's has its own.
		if f.Rule = "assistant/finding"; a.byExaminer() {
			f.Rule = fmt.Sprint("examiner/finding-", len(a.Case.Findings())+1)
		}
		s.Findings, a.changed = append(s.Findings, f), true
	}
	if all := a.Case.Findings(); !a.byExaminer() && len(s.Findings) > first {
		skeptic.TryLater(a.View, all[len(all)-len(s.Findings)+first:])
	}
}

func saysTheSame(f, g *bundle.Finding) bool {
	return f.Statement.Value == g.Statement.Value && f.Severity == g.Severity && slices.Equal(f.Techniques, g.Techniques) && slices.EqualFunc(f.Quotes, g.Quotes, quotesTheSame)
}

func quotesTheSame(p, q bundle.Citation) bool {
	return p.Record == q.Record && p.Quote.Value.Field == q.Quote.Value.Field && p.Quote.Value.Value == q.Quote.Value.Value
}

// copyOf copies every part of a case that an examination may change. The copy shares the original's records.
func copyOf(original *bundle.Case) *bundle.Case {
	c := *original
	c.Records, c.Intake.Sources = slices.Clip(c.Records), slices.Clone(c.Intake.Sources)
	c.Detection.Findings, c.Investigation.Findings = slices.Clone(c.Detection.Findings), slices.Clone(c.Investigation.Findings)
	for _, f := range c.Findings() {
		f.Votes = slices.Clone(f.Votes)
	}
	c.Investigation.Contributions, c.Triage.Overruled = slices.Clone(c.Investigation.Contributions), slices.Clone(c.Triage.Overruled)
	c.Remediation.Actions, c.Remediation.Withdrawn = slices.Clone(c.Remediation.Actions), slices.Clone(c.Remediation.Withdrawn)
	return &c
}

// upgraded adds to a case in format 1 the counts and the authors that it did not seal. It still names the release that judged it.
func upgraded(old *bundle.Case) *bundle.Case {
	if old.Format > 1 {
		return old
	}
	c := copyOf(old)
	c.Format = bundle.Format
	for i, kinds := range coverage.KindsOf(old) {
		s, all := &c.Intake.Sources[i], kinds.Total()
		if s.Read, s.Examined, s.Kept = all.Read, all.Examined, all.Read; s.Status == bundle.WhollyRead && s.File.Value.Refused > 0 {
			s.Status = bundle.PartlyRead
		}
	}
	credit := func(byModel bool, stage *bundle.Agent) bundle.Credit {
		if byModel && stage.Backend == bundle.Model {
			return claim.Credit(bundle.ByModel)
		}
		return claim.Credit(bundle.ByRules)
	}
	for _, f := range c.Findings() {
		f.Credit = credit(strings.HasPrefix(f.Rule, "model/"), &c.Detection.Agent)
		for i := range f.Votes {
			f.Votes[i].Credit = claim.Credit(bundle.ByRules)
		}
	}
	c.Triage.Credit = credit(!c.Triage.Agent.FellBack, &c.Triage.Agent)
	for i, a := range c.Remediation.Actions {
		c.Remediation.Actions[i].Credit = credit(a.Undo.Value != agent.WaysBack[agent.ActionName(a.Name)], &c.Remediation.Agent)
	}
	return c
}

// Finish readies a case with new work for sealing. Call it after the case says which revision it follows, since the
// gate depends on that.
func Finish(c *bundle.Case, now func() time.Time) error {
	policy, err := derive.PolicyOf(c)
	if err != nil {
		return err
	}
	c.Gate = policy.Gate(c)
	for i := slices.Index(bundle.Stages[:], "investigation"); i < len(c.Times); i++ {
		c.Times[i] = stamp(now)
	}
	return nil
}
