package triage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage/agent"
	"exhibit/internal/triage/examiner"
	"exhibit/verifier/derive"
)

// A Carrying takes the work that was done on one revision of a case into another revision, whose records and findings
// have other numbers. It matches records and findings by their content, and leaves out any work that it cannot place
// for certain.
type Carrying struct {
	From *bundle.Case
	// Skip counts the contributions that the other revision has already.
	Skip int
	// KeepCalls keeps an assistant's calls, for when no other revision seals them. They still use the numbers of From.
	KeepCalls bool
	// Lapsed says what no longer applies, in From's numbers and with no value from the evidence.
	Lapsed []string

	records map[bundle.Digest][]int
	// unseen counts the weighty findings of the rules that From did not have.
	unseen int
}

// Into returns a copy of a case that has been judged, with the work in it.
func (k *Carrying) Into(ctx context.Context, c *bundle.Case, originals []intake.Portion) (*bundle.Case, error) {
	contributions := k.From.Investigation.Contributions
	if len(contributions) == k.Skip {
		return c, nil
	}
	k.records = indexRecords(c)
	known := findingsByContent(k.From)
	for key, numbers := range findingsByContent(c) {
		for _, n := range numbers[min(len(known[key]), len(numbers)):] {
			if f := c.Findings()[n-1]; derive.AtLeast(f.Weight(), bundle.Medium) && !isContributed(f) {
				k.unseen++
			}
		}
	}
	first := len(c.Investigation.Contributions)
	for by := k.Skip + 1; by <= len(contributions); by++ {
		e, err := Examine(ctx, c, originals)
		if err == nil {
			c, err = k.carry(ctx, e, by)
		}
		if err != nil {
			return nil, fmt.Errorf("the work of %s cannot be carried over: %w", k.who(by), err)
		}
	}
	records := indexRecords(c)
	for i, given := range contributions[k.Skip:] {
		var saw []int
		for _, span := range given.Saw {
			for n := span[0]; n <= span[1]; n++ {
				if same := k.same(c, records, n); same > 0 {
					saw = append(saw, same)
				}
			}
		}
		c.Investigation.Contributions[first+i].Saw = claim.Spans(saw)
	}
	if k.unseen > 0 {
		k.Lapsed = append(k.Lapsed, fmt.Sprintf("The work was done without %s of medium weight or more that this revision has. Any summary and response that it gave stand as they were written.",
			bundle.Count(k.unseen, "finding")))
	}
	return c, nil
}

// who describes a contributor by role and number. It gives no name, since a copy may show the revision's note and
// withhold the names.
func (k *Carrying) who(by int) string {
	return fmt.Sprintf("the %s (contribution %d)", k.From.Investigation.Contributions[by-1].Author, by)
}

func (k *Carrying) lapse(by int, format string, args ...any) {
	k.Lapsed = append(k.Lapsed, fmt.Sprintf("No longer applies, from %s to revision %d: %s.", k.who(by), k.From.Revision, fmt.Sprintf(format, args...)))
}

func (k *Carrying) carry(ctx context.Context, e *Examination, by int) (*bundle.Case, error) {
	earlier := k.From.Investigation.Contributions[by-1]
	said, err := examiner.Parse(string(earlier.Work.Value))
	if err != nil {
		return nil, err
	}
	w := &examiner.Work{CarriedFrom: cmp.Or(said.CarriedFrom, k.From.Revision), Title: said.Title, Summary: said.Summary, Label: said.Label, Reasons: said.Reasons}
	var sought []examiner.Quote
	for _, f := range k.From.Findings() {
		for i := 0; f.By == by && i < len(f.Quotes); i++ {
			sought = append(sought, k.quote(e.Case, f.Quotes[i]))
		}
	}
	actions, all := k.actionsOf(said), k.actions()
	for _, i := range actions {
		sought = append(sought, k.quote(e.Case, all[i].Target))
	}
	if err := e.finder.Fetch(ctx, sought); err != nil {
		return nil, err
	}
	k.carryFindings(e, by, w)
	k.carryVotes(e.Case, by, w)
	if w.Label != "" && w.Label != bundle.TruePositive && k.unseen > 0 {
		k.lapse(by, "the label %s, which was given without the new findings", w.Label)
		w.Label, w.Reasons = "", ""
	}
	if now := e.Case.Triage.Label; earlier.Author == bundle.ByAssistant && agent.Dismisses(w.Label) && !agent.Dismisses(now) &&
		!slices.ContainsFunc(k.From.Triage.Overruled, func(o bundle.Overruled) bool { return o.Label == now }) {
		k.lapse(by, "the label %s, since the case is now %s without it", w.Label, now)
		w.Label, w.Reasons = "", ""
	}
	apply := func() (*bundle.Case, error) {
		given := Contribution{Author: earlier.Author, Name: earlier.Name.Value, Work: bundle.Text(w.String())}
		if k.KeepCalls {
			given.Calls = earlier.Calls
		}
		return e.Apply(ctx, given)
	}
	c, err := apply()
	if _, isRefused := errors.AsType[examiner.Problems](err); isRefused && w.Label != "" {
		k.lapse(by, "the label %s, which cannot stand beside what this revision has", w.Label)
		w.Label, w.Reasons = "", ""
		c, err = apply()
	}
	if err != nil {
		return nil, err
	}
	if k.carryActions(e, by, actions, c.Triage.Label, w); len(w.Actions) == 0 {
		return c, nil
	}
	return apply()
}

func (k *Carrying) actions() []bundle.Action {
	return slices.Concat(k.From.Remediation.Actions, k.From.Remediation.Withdrawn)
}

// actionsOf returns the indexes in [Carrying.actions] of the actions that some work gave. It matches by name and
// target, since an action that is given again stays credited to its first author.
func (k *Carrying) actionsOf(said *examiner.Work) (places []int) {
	all := k.actions()
	for _, given := range said.Actions {
		at := slices.IndexFunc(all, func(a bundle.Action) bool {
			return a.Name == given.Name && (given.Quote == examiner.Quote{} || a.Target.Quote.Value.Value == bundle.Text(given.Value))
		})
		if at >= 0 && !slices.Contains(places, at) {
			places = append(places, at)
		}
	}
	return places
}

func (k *Carrying) carryFindings(e *Examination, by int, w *examiner.Work) {
	for i, f := range k.From.Findings() {
		if f.By != by {
			continue
		}
		said := examiner.Finding{Statement: examiner.Text(f.Statement.Value), Severity: f.Severity, Techniques: f.Techniques}
		for _, q := range f.Quotes {
			if found, holds := k.find(e, q); holds {
				said.Quotes = append(said.Quotes, found)
			}
		}
		if len(said.Quotes) < len(f.Quotes) {
			k.lapse(by, "finding %d, since a record that it quotes is no longer in the evidence", i+1)
			continue
		}
		w.Findings = append(w.Findings, said)
	}
}

func (k *Carrying) carryVotes(c *bundle.Case, by int, w *examiner.Work) {
	then, now := findingsByContent(k.From), findingsByContent(c)
	for i, f := range k.From.Findings() {
		for _, v := range f.Votes {
			if v.By != by {
				continue
			}
			key := contentOfFinding(k.From, f)
			at := slices.Index(then[key], i+1)
			if at >= len(now[key]) || c.Findings()[now[key][at]-1].Status == bundle.Quarantined {
				k.lapse(by, "the vote that finding %d (%s) is %s, since no finding now says the same of the same records", i+1, f.Rule, v.Status)
			} else if r := (examiner.Ruling{Finding: now[key][at], Reason: examiner.Text(v.Reason.Value)}); v.Status == bundle.Refuted {
				w.Refute = append(w.Refute, r)
			} else {
				w.Uphold = append(w.Uphold, r)
			}
		}
	}
}

func (k *Carrying) carryActions(e *Examination, by int, places []int, label bundle.Label, w *examiner.Work) {
	all := k.actions()
	for _, i := range places {
		a := all[i]
		target, holds := k.find(e, a.Target)
		switch known := e.Policy.Action(a.Name); {
		case holds && known != nil && slices.Contains(known.Labels, label):
			w.Actions = append(w.Actions, examiner.Action{Name: a.Name, Quote: target})
		case i >= len(k.From.Remediation.Actions): // it had been withdrawn
		case !holds:
			k.lapse(by, "action %d (%s), since its target is no longer in the evidence", i+1, a.Name)
		default:
			k.lapse(by, "action %d (%s), which does not fit the label %s", i+1, a.Name, label)
		}
	}
}

// quote turns a citation of the earlier revision into a quote for c. The quote names its record by the new number or,
// if c does not keep the record, by file and position.
func (k *Carrying) quote(c *bundle.Case, cited bundle.Citation) examiner.Quote {
	v, r := cited.Quote.Value, &k.From.Record(cited.Record).Value
	q := examiner.Quote{Record: k.same(c, k.records, cited.Record), Field: examiner.Text(v.Field), Value: examiner.Text(v.Value), Offset: v.Offset}
	if q.Record == 0 && c.Intake.Kind != bundle.Collection {
		// An export's record may have given way to a newer form.
		q.Record = 1 + slices.IndexFunc(c.Records, func(other bundle.Part[bundle.Record]) bool {
			return identity(&other.Value) == identity(r) && other.Value.Get(v.Field) == r.Get(v.Field)
		})
	} else if q.Record == 0 {
		file := k.From.Intake.Sources[r.Source-1].File.Value
		if at := slices.IndexFunc(c.Intake.Sources, func(s bundle.Source) bool { return s.File.Value.SHA256 == file.SHA256 && s.Read > 0 }); at >= 0 {
			file = c.Intake.Sources[at].File.Value
		}
		q.File, q.Position = examiner.Text(file.Name), examiner.Text(r.Position)
	}
	return q
}

func (k *Carrying) find(e *Examination, cited bundle.Citation) (_ examiner.Quote, holds bool) {
	q := k.quote(e.Case, cited)
	found, problem := e.finder.Find(q)
	// Another file of that name may have another record in that place.
	return q, problem == "" && (q.File == "" || contentOf(e.finder.Record(found.Record)) == contentOf(&k.From.Record(cited.Record).Value))
}

// same returns the number in c of a record of the earlier revision, or 0. Of equal records it prefers the one in the same place.
func (k *Carrying) same(c *bundle.Case, index map[bundle.Digest][]int, n int) int {
	r := &k.From.Record(n).Value
	equal := index[contentOf(r)]
	if len(equal) == 0 {
		return 0
	}
	return equal[max(slices.IndexFunc(equal, func(m int) bool { return c.Record(m).Value.Position == r.Position }), 0)]
}

func contentOf(r *bundle.Record) bundle.Digest {
	return recordsDigest([]bundle.Part[bundle.Record]{{Value: *r}})
}

// identity is the same for each form of an export's record.
func identity(r *bundle.Record) string {
	return fmt.Sprintf("%q", []bundle.Text{bundle.Text(r.Kind), r.Get("Level"), r.Get("AlertId"), r.Get("EntityType")})
}

func indexRecords(c *bundle.Case) map[bundle.Digest][]int {
	index := map[bundle.Digest][]int{}
	for i := range c.Records {
		key := contentOf(&c.Records[i].Value)
		index[key] = append(index[key], i+1)
	}
	return index
}

func findingsByContent(c *bundle.Case) map[string][]int {
	index := map[string][]int{}
	for i, f := range c.Findings() {
		key := contentOfFinding(c, f)
		index[key] = append(index[key], i+1)
	}
	return index
}

// contentOfFinding returns a key by which to know a finding in another revision. The key includes the statement,
// because an export's finding counts there the records that it does not quote: a refutation of five alerts must not
// cover a sixth.
func contentOfFinding(c *bundle.Case, f *bundle.Finding) string {
	rule, statement, isHost := f.Rule, string(f.Statement.Value), c.Intake.Kind == bundle.Collection
	if isContributed(f) {
		rule = string(f.Author)
	} else if isHost {
		statement, _, _ = strings.Cut(statement, " There are ") // the count of further matches, which have no finding of their own
	}
	all := []string{rule, string(f.Severity), statement}
	for _, q := range f.Quotes {
		all = append(all, string(q.Quote.Value.Field), string(q.Quote.Value.Value))
		if r := c.Record(q.Record); r != nil && isHost {
			all = append(all, contentOf(&r.Value).String())
		} else if r != nil {
			all = append(all, identity(&r.Value))
		}
	}
	return fmt.Sprintf("%q", all)
}
