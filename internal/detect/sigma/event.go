package sigma

import (
	"slices"
	"strings"

	"exhibit/bundle"
)

const (
	// anyField is the field of a keyword.
	anyField = ""
	idKey    = "eventid"
)

var dropSeparators = strings.NewReplacer(" ", "", "_", "")

// fieldKey folds a field's name, so that a rule's NewValue or Feature_Name finds Defender's "New Value" and "Feature
// Name".
func fieldKey(name string) string {
	if key := strings.ToLower(dropSeparators.Replace(name)); key != "" {
		return key
	}
	return name
}

func keysOf(names []string) (keys []string) {
	for _, name := range names {
		if name != anyField {
			keys = append(keys, fieldKey(name))
		}
	}
	return keys
}

// A value is a field's text as rules see it.
type value struct {
	key, text string
	// from has the indexes, counted from 1, of the record's fields that the value was made from.
	from [2]int32
	// forms is the value's index in event.forms, counted from 1, or 0 until a test asks for a form.
	forms int32
	// slot is the value's index in the layout's slots, counted from 1, or 0 if it was worked out from other values.
	slot int32
	role role
}

// A role says how a value came by its key, and so which tests see it.
type role uint8

const (
	// recorded is a field under its own name. Only these are searched for keywords.
	recorded role = iota
	// renamed is a field under another name, or a field that the evidence reader added.
	renamed
	// member is a field under the name of an object that holds it. Correlations do not group by it.
	member
	// aside is a field under a name that rules use for it only loosely. Correlations do not group by it, and it does
	// not make that name exist.
	aside
)

func (v *value) appendPlaces(places []int) []int {
	for _, place := range v.from {
		if place != 0 {
			places = append(places, int(place)-1)
		}
	}
	return places
}

// An event is a record as one log source shows it. Its memory is reused for the next record.
type event struct {
	// shown has the values that rules see, which are own, translated or widened. If partial is true, a field that is
	// not shown is unknown, and not absent.
	own, translated, widened, shown []value
	partial                         bool
	forms                           [][loosest + 1]string
	sieve                           sieve
	digested                        []byte
	// referenced is the value that the current fieldref test compares with.
	referenced *value

	layouts map[heading]*layout
	namings map[naming][]alias
	// names counts the field names in layouts and namings, to bound their memory.
	names int
}

func newEvent() *event {
	return &event{layouts: map[heading]*layout{}, namings: map[naming][]alias{}}
}

func (e *event) reset(r *bundle.Record, l *layout) {
	own := slices.Grow(e.own[:0], len(l.slots))
	for i := range l.slots {
		s := &l.slots[i]
		text := string(r.Fields[s.place].Value)
		if s.read != nil {
			other := s.read(text)
			if other == "" || other == text && s.respells {
				continue
			}
			text = other
		}
		// Appending a literal would build it on the stack and copy it, which takes three times as long.
		own = own[:len(own)+1]
		v := &own[len(own)-1]
		v.key, v.text, v.from, v.forms, v.slot, v.role = s.key, text, [2]int32{s.place + 1}, 0, int32(i+1), s.role
	}
	e.own, e.forms = own, e.forms[:0]
	for _, derive := range l.derivations {
		first := len(e.own)
		e.own = derive(e, e.own)
		for i := first; i < len(e.own); i++ {
			e.own[i].role = max(e.own[i].role, renamed)
		}
	}
}

func (e *event) view(f *feed) {
	if e.shown, e.partial = e.own, f.translate != nil; e.partial {
		e.translated = slices.DeleteFunc(f.translate(e, e.translated[:0]), func(v value) bool { return v.text == "" })
		e.shown = e.translated
	}
}

// widen adds the record's own fields to a translated view. Filters and correlations need them, since their authors go
// by the names in a finding's quotes.
func (e *event) widen() {
	if !e.partial {
		return
	}
	e.widened = append(e.widened[:0], e.translated...)
	for _, v := range e.own {
		if !slices.ContainsFunc(e.translated, func(t value) bool { return t.key == v.key }) {
			e.widened = append(e.widened, v)
		}
	}
	e.shown = e.widened
}

// in returns a value's text in form f, and caches it.
func (e *event) in(v *value, f form) string {
	if v.forms == 0 {
		e.forms = append(e.forms, [loosest + 1]string{})
		v.forms = int32(len(e.forms))
	}
	text := &e.forms[v.forms-1][f]
	switch {
	case *text != "":
	case f == loosest:
		*text = anyDash.of(e.in(v, anyCase))
	default:
		*text = f.of(v.text)
	}
	return *text
}

func (v *value) isIn(field string) bool {
	return v.key == field || field == anyField && v.role == recorded
}

// first returns the first value that rules see in a field, or nil.
func (e *event) first(field string) *value {
	for i := range e.shown {
		if e.shown[i].isIn(field) && e.shown[i].role <= renamed {
			return &e.shown[i]
		}
	}
	return nil
}

// as returns the first of the record's own values with the key own, renamed to key. Its text is "" if there is none.
func (e *event) as(key, own string) value {
	for i := range e.own {
		if v := &e.own[i]; v.key == own {
			return value{key: key, text: v.text, from: v.from}
		}
	}
	return value{key: key}
}
