package document

import (
	"bytes"
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"exhibit/bundle"
	"exhibit/internal/base/attack"
	"exhibit/internal/base/display"
	"exhibit/internal/base/release"
	"exhibit/site/report"
)

// The rows, and the names of their techniques, stand in the index as JSON.
const (
	rowsOpen       = `<script type="application/json" id="rows">`
	techniquesOpen = `<script type="application/json" id="techniques">`
	dataClose      = `</script>`
)

// An indexRow is a row as it is shown. Its texts have their hidden characters spelt out.
type indexRow struct {
	Case       bundle.CaseKey `json:"case"`
	Title      string         `json:"title"`
	Name       string         `json:"name"`
	Revision   int            `json:"revision"`
	Host       string         `json:"host,omitzero"`
	Account    string         `json:"account,omitzero"`
	Began      string         `json:"began,omitzero"`
	Label      bundle.Label   `json:"label"`
	Notes      []string       `json:"notes,omitempty"`
	Severity   bundle.Level   `json:"severity"`
	Decision   standing       `json:"decision"`
	Review     Review         `json:"review,omitzero"`
	Read       int            `json:"read"`
	Urgency    int            `json:"urgency"`
	Actions    []string       `json:"actions,omitempty"`
	Techniques []string       `json:"techniques,omitempty"`

	// The script reads none of these. With them, a writer can make the index again from itself.
	Kind string `json:"kind"`
	// Incident is set where Name is not the very id.
	Incident  bundle.Text    `json:"incident,omitzero"`
	Gate      bundle.Route   `json:"gate"`
	SpotCheck bool           `json:"spotCheck,omitzero"`
	Risk      bundle.Level   `json:"risk"`
	Rejected  bool           `json:"rejected,omitzero"`
	Marking   bundle.Marking `json:"marking"`
	Synthetic bool           `json:"synthetic,omitzero"`
}

func shownRow(r *Row) indexRow {
	shown := indexRow{
		Case: r.Case, Title: r.Title, Name: nameOf(r), Revision: r.Revision, Host: r.Host, Account: r.Account, Began: r.Began, Label: r.Label, Notes: r.Notes,
		Severity: r.Severity, Decision: r.standing(), Review: r.Review, Read: r.Read, Urgency: r.urgency(), Actions: r.Actions, Techniques: r.Techniques,
		Kind: r.Kind, Gate: r.Gate, SpotCheck: r.SpotCheck, Risk: r.Risk, Rejected: r.Rejected, Marking: r.Marking, Synthetic: r.Synthetic,
	}
	if shown.Name != string(r.Incident) {
		shown.Incident = r.Incident
	}
	return shown
}

// RowsIn returns the rows of a private index that this release made, which are enough to make it again, or else nil.
func RowsIn(index []byte) (rows []*Row) {
	var listed []indexRow
	if releaseOf(index) != release.Version || json.Unmarshal(encodedRowsIn(index), &listed) != nil {
		return nil
	}
	for i := range listed {
		r := &listed[i]
		if r.Kind == "" {
			return nil
		}
		rows = append(rows, &Row{
			Case: r.Case, Title: r.Title, Incident: cmp.Or(r.Incident, bundle.Text(r.Name)), Revision: r.Revision, Host: r.Host, Account: r.Account, Began: r.Began,
			Label: r.Label, Notes: r.Notes, Severity: r.Severity, Review: r.Review, Read: r.Read, Actions: r.Actions, Techniques: r.Techniques,
			Kind: r.Kind, Gate: r.Gate, SpotCheck: r.SpotCheck, Risk: r.Risk, Rejected: r.Rejected, Marking: r.Marking, Synthetic: r.Synthetic,
		})
	}
	return rows
}

func nameOf(r *Row) string { return cmp.Or(display.Visible(r.Incident), report.ShortKey(r.Case)) }

// encode returns JSON that cannot end the element that it stands in.
func encode(v any) []byte {
	encoded, _ := json.Marshal(v, jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true)) // texts and numbers always encode
	return encoded
}

func encodeRows(rows []*Row) []byte {
	shown := make([]indexRow, len(rows))
	for i, r := range rows {
		shown[i] = shownRow(r)
	}
	return encode(shown)
}

// encodeTechniques gives each technique in the rows as its id, a space and its name.
func encodeTechniques(rows []*Row) []byte {
	names, seen := []string{}, map[string]bool{}
	for _, r := range rows {
		for _, id := range r.Techniques {
			if !seen[id] {
				t, _ := attack.Lookup(id)
				names, seen[id] = append(names, id+" "+t.Name), true
			}
		}
	}
	return encode(names)
}

func encodedRowsIn(index []byte) []byte {
	_, rest, _ := bytes.Cut(index, []byte(rowsOpen))
	encoded, _, _ := bytes.Cut(rest, []byte(dataClose))
	return encoded
}
