package publish

import (
	"slices"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// A selection is what is public of one case. It names what is shown, so a kind of
// part that is added later is withheld until it is named.
type selection struct {
	shown map[int]bundle.Kind
	// masked has the records that are shown in part, each with the numbers of its masked fields. The number 0 masks the
	// record's position.
	masked map[int][]int
	// isDone has the parts that were decided on.
	isDone map[int]bool
	// hidden counts the parts that a hidden value keeps back, and forTargets those that a target does.
	hidden, forTargets int

	// Only a story has the fields from here on. untold counts the parts that it had no room for.
	retold []bundle.Retelling
	untold int
	guard  *guard
	// doubts are the values that stay although they may be the victim's.
	doubts []string
	// isPartial is true if the case did not keep every record, and so may not know every name.
	isPartial bool
}

func newSelection() *selection {
	return &selection{shown: map[int]bundle.Kind{}, masked: map[int][]int{}, isDone: map[int]bool{}}
}

// A chooser makes the selection for the levels that show parts only as they were sealed.
type chooser struct {
	*selection
	c    *bundle.Case
	hide *Hidden
	// hidesIncident is true if a hidden value is the incident's id, which its records have in pieces.
	hidesIncident bool
	// secret has the actions' targets that stay withheld.
	secret []bundle.Quote
	// decoder reads a text in each way that could spell a target.
	decoder decoder
	// readings has what the decoder gave for each value so far, since records repeat most of them.
	readings map[bundle.Text][]string
}

// idFields are the pieces of an incident's id, as in 22/154.
var idFields = []bundle.Text{"OrgId", "TenantId", "IncidentId"}

func choose(c *bundle.Case, level Level, hide *Hidden) *selection {
	ch := &chooser{selection: newSelection(), c: c, hide: hide, readings: map[bundle.Text][]string{}}
	if level == Nothing {
		return ch.selection
	}
	ch.hidesIncident = c.Intake.Kind != bundle.Collection && hide.namesIncident(c.Intake.Incident.Value)
	// An action may have been withdrawn just because its target was innocent.
	actions := slices.Concat(c.Remediation.Actions, c.Remediation.Withdrawn)
	var targets []string
	for _, a := range actions {
		targets = append(targets, string(a.Target.Quote.Value.Value))
	}
	ch.decoder = decoderFor(targets)
	quotes := slices.Clone(c.Triage.Quotes)
	for _, f := range c.Findings() {
		quotes = append(quotes, f.Quotes...)
	}
	var public []bundle.Field
	for _, q := range quotes {
		if r := c.Record(q.Record); level == Records && r != nil && !ch.isDone[r.Number] {
			public = append(public, ch.offerRecord(r)...)
		}
	}
	// A target is shown if a public field gives its value anyway. Otherwise it is withheld, along with all that would give it away.
	for _, a := range actions {
		t := a.Target.Quote
		isPublic := slices.ContainsFunc(public, func(f bundle.Field) bool { return ch.reveals(f, t.Value) })
		if !isPublic || !ch.offerQuote(a.Target, bundle.KindTarget) {
			ch.secret = append(ch.secret, t.Value)
		}
	}
	for _, f := range c.Findings() {
		ch.offerStatement(f.Statement)
		for _, vote := range f.Votes {
			// Only the rules' reasons are offered. An examiner or an assistant wrote theirs for the case's own readers.
			if vote.By == 0 {
				ch.offerStatement(vote.Reason)
			}
		}
	}
	for _, q := range quotes {
		ch.offerQuote(q, bundle.KindQuote)
	}
	return ch.selection
}

// offerRecord shows a record, and returns the fields that are then public. In format 2, a record with a hidden value is
// still shown, with the fields that hold the value masked.
func (ch *chooser) offerRecord(p *bundle.Part[bundle.Record]) (public []bundle.Field) {
	r := &p.Value
	if ch.offer(p.Number, p.Withheld, bundle.KindRecord, textsOf(r), r.Fields...) {
		return r.Fields
	}
	// The kind, the time and the fields' names cannot be masked.
	if p.Withheld || ch.c.Format < 2 || ch.hide.In(headOf(r)...) {
		return nil
	}
	var holding []bundle.Text
	holds := make([]bool, len(r.Fields))
	for i, f := range r.Fields {
		if holds[i] = ch.hide.In(f.Value) || ch.namesIncident(f); holds[i] {
			holding = append(holding, f.Name)
		}
	}
	// The position is masked too: one in bytes would give the record's length, and so the hidden value's.
	masked := []int{0}
	for i, f := range r.Fields {
		if holds[i] || isMeasureOf(f.Name, holding) {
			masked = append(masked, i+1)
		} else {
			public = append(public, f)
		}
	}
	ch.masked[p.Number] = masked
	ch.hidden--
	return public
}

// isMeasureOf reports whether a field is the length or a digest of any of the others. Such a field would let a reader
// test guesses at a masked value.
func isMeasureOf(field bundle.Text, others []bundle.Text) bool {
	name := evidence.Fold(string(field))
	return strings.HasSuffix(name, "communityid") || slices.ContainsFunc(others, func(other bundle.Text) bool {
		rest, isOfIt := strings.CutPrefix(name, evidence.Fold(string(other)))
		return isOfIt && slices.Contains([]string{"length", "len", "size", "hash", "md5", "sha1", "sha256"}, rest)
	})
}

func (ch *chooser) namesIncident(f bundle.Field) bool {
	return ch.hidesIncident && slices.Contains(idFields, f.Name)
}

// offer shows a part unless one of its texts or fields must not be public, and reports whether it does.
func (ch *chooser) offer(number int, withheld bool, kind bundle.Kind, texts []bundle.Text, fields ...bundle.Field) bool {
	givesSecret := func(f bundle.Field) bool {
		return kind != bundle.KindTarget && ch.reveals(f, ch.secret...)
	}
	switch {
	case withheld || ch.isDone[number]:
	case ch.hide.In(texts...) || slices.ContainsFunc(fields, ch.namesIncident):
		ch.hidden++
	case slices.ContainsFunc(fields, givesSecret):
		ch.forTargets++
	default:
		ch.shown[number] = kind
	}
	ch.isDone[number] = true
	return ch.shown[number] != ""
}

func (ch *chooser) offerStatement(p bundle.Part[bundle.Text]) {
	ch.offer(p.Number, p.Withheld, bundle.KindStatement, []bundle.Text{p.Value}, bundle.Field{Value: p.Value})
}

func (ch *chooser) offerQuote(cited bundle.Citation, kind bundle.Kind) bool {
	q := cited.Quote.Value
	texts := []bundle.Text{q.Field, q.Value}
	// An excerpt may be the very piece of a hidden value that gives it away. A field's name may repeat.
	if r := ch.c.Record(cited.Record); r != nil && q.Offset != nil {
		for _, f := range r.Value.Fields {
			if f.Name == q.Field {
				texts = append(texts, f.Value)
			}
		}
	}
	// The same goes for a quote of the length or the digest of a hidden value.
	if r := ch.c.Record(cited.Record); r != nil && ch.c.Format >= 2 {
		for _, f := range r.Value.Fields {
			if f.Name != q.Field && isMeasureOf(q.Field, []bundle.Text{f.Name}) {
				texts = append(texts, f.Value)
			}
		}
	}
	return ch.offer(cited.Quote.Number, cited.Quote.Withheld, kind, texts, bundle.Field{Name: q.Field, Value: q.Value})
}

// reveals reports whether a field has a target's value, plainly or encoded. A small number counts only in a field with
// the target's own name.
func (ch *chooser) reveals(f bundle.Field, targets ...bundle.Quote) bool {
	if len(targets) == 0 {
		return false
	}
	forms, isKnown := ch.readings[f.Value]
	if !isKnown {
		forms = ch.decoder.readings(string(f.Value), 2)
		ch.readings[f.Value] = forms
	}
	return slices.ContainsFunc(targets, func(target bundle.Quote) bool {
		value := strings.TrimSpace(fold(string(target.Value)))
		return value != "" && (f.Name == target.Field && f.Value == target.Value || slices.ContainsFunc(forms, func(form string) bool { return hasWord(form, value) }))
	})
}

func timesOf(r *bundle.Record) []bundle.Text {
	if r.Time.IsZero() {
		return nil
	}
	return []bundle.Text{bundle.Text(r.Time.Format(time.RFC3339Nano)), bundle.Text(r.Time.Format(time.DateTime))}
}

// headOf returns what even a masked record shows: its time, its kind and its fields' names.
func headOf(r *bundle.Record) []bundle.Text {
	texts := append(timesOf(r), bundle.Text(r.Kind))
	for _, f := range r.Fields {
		texts = append(texts, f.Name)
	}
	return texts
}

func textsOf(r *bundle.Record) []bundle.Text {
	texts := append(headOf(r), r.Position)
	for _, f := range r.Fields {
		texts = append(texts, f.Value)
	}
	return texts
}
