package document

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/detect/party"
	"exhibit/site/report"
)

// A Row is what a site knows of a case's latest revision. All of it is worked out from the bundle.
type Row struct {
	Case        bundle.CaseKey
	Revision    int
	Fingerprint bundle.Digest
	Kind        string
	Incident    bundle.Text
	Label       bundle.Label
	// Rejected is true if the case's own challenge threw its decision out. No human has a part in that.
	Rejected       bool
	Gate           bundle.Route
	SpotCheck      bool
	Severity, Risk bundle.Level
	Actions        []string
	Techniques     []string
	// Records counts those in the bundle, and Read all that it was made from.
	Records, Read int
	// Date is the day of the first record or, in a public site, of the seal.
	Date            string
	Marking         bundle.Marking
	Synthetic       bool
	Release, Sealed string
	Model           bool
	Fallbacks       []string

	// These are ready to be shown. In a public site, none but a story's title is made from a part.
	Title, Host, Account, Began string
	Notes                       []string

	// Reviews are all that the bundle has, and Review is the one that the index shows, if any.
	Reviews []Review
	Review  Review
}

// A Review is what the index says of one. Whether its key is a reviewer's is not known here.
type Review struct {
	Approves bool   `json:"approves,omitzero"`
	By       string `json:"by,omitzero"`
	// At is by the reviewer's clock, and never empty.
	At string `json:"at"`
}

// RowOf returns a copy's row. A public one is the same whatever parts the copy shows, unless it has a story.
func RowOf(b *bundle.Bundle, public bool) *Row {
	c := b.Case
	sealed := c.Times[len(c.Times)-1]
	r := &Row{
		Case: c.Key, Revision: c.Revision, Fingerprint: b.Fingerprint, Kind: c.Intake.Kind, Incident: c.Intake.Incident.Value,
		Label: c.Triage.Label, Rejected: c.Challenge.Verdict == bundle.Reject, Gate: c.Gate.Route, SpotCheck: c.Gate.SpotCheck, Severity: c.Detection.Severity,
		Actions: c.ActionNames(), Techniques: c.Techniques(), Records: len(c.Records), Synthetic: c.Synthetic, Marking: c.Marking,
		Release: c.Intake.Release, Sealed: sealed.Format(time.RFC3339), Model: c.Detection.Agent.Backend == bundle.Model, Fallbacks: c.Fallbacks(),
		Risk: c.Gate.Risk, Notes: notesOn(c, public),
	}
	r.Read, _, _ = c.Counts()
	r.addReviews(b, public)
	if public {
		r.Title, r.Date, r.Began = report.PublicTitle(c), sealed.Format(time.DateOnly), sealed.Format(toTheMinute)
		if told, isRetold := report.Told(b); isRetold {
			r.Title, r.Notes = report.CaseTitle(told), append(r.Notes, "Publisher’s title")
		}
		return r
	}
	if first := c.Record(1); first != nil && !first.Value.Time.IsZero() {
		r.Date = first.Value.Time.UTC().Format(time.DateOnly)
	}
	r.Title, r.Began = report.CaseTitle(c), began(c)
	r.Host = named(c, func(s *bundle.Step) *bundle.Citation { return s.Host }, func(p party.Parties) bundle.Text { return p.Host.Value })
	if c.Intake.Kind != bundle.Collection || len(c.Triage.Episodes) > 0 {
		r.Account = named(c, func(s *bundle.Step) *bundle.Citation { return s.Account }, func(p party.Parties) bundle.Text { return p.Account.Value })
	}
	return r
}

// addReviews shows the last rejection or else the last approval, since no approval lifts a rejection.
func (r *Row) addReviews(b *bundle.Bundle, public bool) {
	for _, given := range b.Reviews() {
		review := Review{Approves: given.Approves, At: given.Time.Format(time.RFC3339)}
		if !public {
			review.By = brief(given.Name.Value)
		}
		if r.Reviews = append(r.Reviews, review); !review.Approves || r.standing() != rejected {
			r.Review = review
		}
	}
}

// notesOn lists what a reader of the queue must know besides the label.
func notesOn(c *bundle.Case, public bool) (notes []string) {
	name := func(p bundle.Part[bundle.Text]) string {
		if public {
			return ""
		}
		return " “" + brief(p.Value) + "”"
	}
	add := func(applies bool, note string) {
		if applies {
			notes = append(notes, note)
		}
	}
	add(c.Challenge.Verdict == bundle.Reject, "Failed the case’s own checks")
	add(c.Triage.Author == bundle.ByAssistant, "Concluded by an AI assistant")
	for _, given := range slices.Backward(c.Investigation.Contributions) {
		if given.Author == bundle.ByExaminer {
			add(true, "With work by the examiner"+name(given.Name))
			break
		}
	}
	add(c.Intake.Follows != nil && c.Intake.Follows.Rejected, "A reviewer rejected the revision before")
	if into := c.Intake.MergedInto; into != nil {
		add(true, "Merged into another incident"+name(*into))
	}
	add(c.Synthetic, "Synthetic")
	return notes
}

const toTheMinute = "2006-01-02 15:04"

// began says when the gravest episode or an incident's alerts began. For a host with no episode it gives
// the day of the first record, marked as such, since a host's logs reach back to its installation.
func began(c *bundle.Case) string {
	n, hasEpisode := 1, len(c.Triage.Episodes) > 0 && len(c.Triage.Episodes[0].Steps) > 0
	if hasEpisode {
		n = c.Triage.Episodes[0].Steps[0].Record
	}
	first := c.Visible(n)
	switch {
	case first == nil || first.Time.IsZero():
		return ""
	case !hasEpisode && c.Intake.Kind == bundle.Collection:
		return first.Time.Format(time.DateOnly) + " (first record)"
	}
	return report.TimeOf(c, n, toTheMinute)
}

// named lists the first few values that the gravest episode quotes or, without one, that the records have.
func named(c *bundle.Case, quoted func(*bundle.Step) *bundle.Citation, held func(party.Parties) bundle.Text) string {
	const most = 3
	var names []string
	add := func(value bundle.Text) {
		if value == "" || len(names) > most {
			return
		}
		if name := brief(value); !slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) }) {
			names = append(names, name)
		}
	}
	if len(c.Triage.Episodes) > 0 {
		for i := range c.Triage.Episodes[0].Steps {
			if q := quoted(&c.Triage.Episodes[0].Steps[i]); q != nil {
				add(q.Quote.Value.Value)
			}
		}
	} else {
		// The newest first, since a host may have been renamed.
		for i := len(c.Records) - 1; i >= 0 && len(names) <= most; i-- {
			add(held(party.Of(&c.Records[i].Value)))
		}
	}
	if len(names) > most {
		names[most] = "and more"
	}
	return strings.Join(names, ", ")
}

// brief bounds what one value adds to the index. It makes a copy, so that a row does not keep its bundle in memory.
func brief(value bundle.Text) string { return strings.Clone(report.Shorten(value, 80)) }

// A standing says where a case is with the humans.
type standing string

// In the order of the index's views.
const (
	waiting   standing = "waiting"
	spotCheck standing = "spot-check"
	rejected  standing = "rejected"
	approved  standing = "approved"
	automatic standing = "automatic"
)

var standings = []standing{waiting, spotCheck, rejected, approved, automatic}

var standingNames = map[standing]string{
	waiting: "Waits for review", spotCheck: "Spot check due", rejected: "Rejected", approved: "Approved", automatic: "No review needed",
}

func (r *Row) standing() standing {
	switch {
	case r.Review.Approves:
		return approved
	case r.Review.At != "":
		return rejected
	case r.Gate != bundle.Auto:
		return waiting
	case r.SpotCheck:
		return spotCheck
	}
	return automatic
}

// urgency is highest for what needs a human, then for the gravest, and then for the one that calls for
// the strongest response. A rejected case needs one as much as a case that waits: somebody has to revise it.
func (r *Row) urgency() int {
	need := 0
	switch r.standing() {
	case waiting, rejected:
		need = 2
	case spotCheck:
		need = 1
	}
	concern := 0
	if r.Label == bundle.TruePositive {
		concern = 2
	} else if r.Label == bundle.Inconclusive || r.Rejected {
		concern = 1
	}
	return 1000*need + 100*r.Severity.Rank() + 10*concern + max(r.Risk.Rank(), 0)
}

// IsWhole is false for a row from [RowsIn], which lacks what the index does not show.
func (r *Row) IsWhole() bool { return r.Sealed != "" }

// CompareRows orders cases by their incidents' ids, with 9 before 10. Where those are withheld, the newest comes first.
func CompareRows(a, b *Row) int {
	x, y := string(a.Incident), string(b.Incident)
	for x != "" && y != "" {
		var p, q string
		p, x, _ = strings.Cut(x, "/")
		q, y, _ = strings.Cut(y, "/")
		if p != q {
			return cmp.Or(len(p)-len(q), strings.Compare(p, q))
		}
	}
	return cmp.Or(len(x)-len(y), strings.Compare(string(a.Incident), string(b.Incident)), strings.Compare(a.Kind, b.Kind),
		strings.Compare(b.Date, a.Date), bytes.Compare(a.Case[:], b.Case[:]))
}
