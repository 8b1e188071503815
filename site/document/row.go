package document

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"exhibit/bundle"
)

// A Row is what the index knows of a case's latest revision. All of it is
// worked out from the bundle.
type Row struct {
	Case       bundle.CaseKey `json:"case"`
	Revision   int            `json:"revision"`
	Kind       string         `json:"kind"`
	Incident   bundle.Text    `json:"incident,omitzero"`
	Label      bundle.Label   `json:"label"`
	Rejected   bool           `json:"rejected,omitzero"`
	Gate       bundle.Route   `json:"gate"`
	SpotCheck  bool           `json:"spotCheck,omitzero"`
	Severity   bundle.Level   `json:"severity"`
	Actions    []string       `json:"actions"`
	Techniques []string       `json:"techniques"`
	Records    int            `json:"records"`
	Date       string         `json:"date"`
	Marking    bundle.Marking `json:"marking"`
	Synthetic  bool           `json:"synthetic,omitzero"`

	// The index does not show these.
	Release, Sealed string        `json:"-"`
	Fingerprint     bundle.Digest `json:"-"`
	Model           bool          `json:"-"`
	Fallbacks       []string      `json:"-"`
}

// RowOf dates a case by its first record or, in a public site, by its seal.
func RowOf(b *bundle.Bundle, public bool) *Row {
	c := b.Case
	sealed := c.Times[len(c.Times)-1]
	r := &Row{
		Case: c.Key, Revision: c.Revision, Fingerprint: b.Fingerprint, Kind: c.Intake.Kind, Incident: c.Intake.Incident.Value,
		Label: c.Triage.Label, Rejected: c.Challenge.Verdict == bundle.Reject, Gate: c.Gate.Route, SpotCheck: c.Gate.SpotCheck, Severity: c.Detection.Severity,
		Actions: c.ActionNames(), Techniques: c.Techniques(), Records: len(c.Records), Synthetic: c.Synthetic, Marking: c.Marking,
		Release: c.Intake.Release, Sealed: sealed.Format(time.RFC3339), Model: c.Detection.Agent.Backend == bundle.Model, Fallbacks: c.Fallbacks(),
	}
	if first := c.Record(1); public {
		r.Date = sealed.Format(time.DateOnly)
	} else if first != nil && !first.Value.Time.IsZero() {
		r.Date = first.Value.Time.UTC().Format(time.DateOnly)
	}
	return r
}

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
