package tools

import (
	"fmt"
	"slices"

	"exhibit/bundle"
)

// Record shows one record from its field number Offset or, if Field is given, that field from byte Offset.
type Record struct {
	Number int    `json:"number"`
	Field  string `json:"field,omitempty"`
	Offset int    `json:"offset,omitempty"`
}

// record returns nil if there is none with that number, or it is withheld.
func (b *call) record(n int) *bundle.Record {
	if n > len(b.view.Case.Records) && n <= b.len() {
		return b.index().Record(n)
	}
	return b.view.Case.Visible(n)
}

func (b *call) noSuchRecord(n int) *problem {
	if b.view.Case.Record(n) != nil {
		return &problem{Error: "this copy of the case withholds that record"}
	}
	return &problem{Error: fmt.Sprintf("there is no record with that number: they go from 1 to %d", b.len())}
}

func (q Record) run(b *call) any {
	r := b.record(q.Number)
	if r == nil {
		return b.noSuchRecord(q.Number)
	}
	if q.Field != "" {
		return q.readField(b, r)
	}
	b.shown = append(b.shown, q.Number)
	shown := large.show(q.Number, &bundle.Record{Time: r.Time, Fields: r.Fields[min(q.Offset, len(r.Fields)):]}, nil)
	return struct {
		shownRecord
		Next cursor `json:"next,omitempty"`
	}{shown, onward("offset", len(r.Fields)-shown.FieldsLeftOut, len(r.Fields))}
}

func (q Record) readField(b *call, r *bundle.Record) any {
	const longestText = 3200
	i := slices.IndexFunc(r.Fields, func(f bundle.Field) bool { return string(f.Name) == q.Field })
	if i < 0 {
		i = slices.IndexFunc(r.Fields, func(f bundle.Field) bool { return Same(f.Name, bundle.Text(q.Field)) })
	}
	if i < 0 {
		var names []string
		for _, f := range r.Fields {
			names = append(names, string(f.Name))
		}
		return &problem{Error: "the record has no such field", Fields: suggest(q.Field, slices.Compact(names))}
	}
	b.shown = append(b.shown, q.Number)
	whole := string(r.Fields[i].Value)
	start := runeStart(whole, min(q.Offset, len(whole)))
	text := fitting(whole[start:], longestText)
	return struct {
		Record int    `json:"record"`
		Text   string `json:"text"`
		End    int    `json:"end"`
		Length int    `json:"length"`
		Next   cursor `json:"next,omitempty"`
	}{q.Number, text, start + len(text), len(whole), onward("offset", start+len(text), len(whole))}
}
