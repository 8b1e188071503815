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

// fieldKey lets a rule's NewValue or Feature_Name find Defender's "New Value" and "Feature Name".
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
	// from has the places in the record that it was made from, counted from 1.
	from [2]int32
	// forms is its place among the event's, counted from 1, once a test has asked for one.
	forms int32
	// slot is its place in the layout, counted from 1, unless it was worked out from the event's other values.
	slot int32
	role role
}

// A role says how a value came by its key, and so which tests see it.
type role uint8

const (
	// recorded is a field under its own name. Only these are searched for keywords.
	recorded role = iota
	// renamed is one under another name, or one that a reader added.
	renamed
	// member is one under the name of an object that holds it. It is no value to group by.
	member
	// aside is what rules may also mean by a name. It is not grouped by, nor does it make the field exist.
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

// An event is a record as one log source shows it, and memory that is reused for the next.
type event struct {
	// shown has the values that rules see: own, or else translated. If partial, nothing is known of any other field.
	own, translated, widened, shown []value
	partial                         bool
	forms                           [][loosest + 1]string
	sieve                           sieve
	digested                        []byte
	// referenced is the value that the test in hand compares with.
	referenced *value

	layouts map[heading]*layout
	namings map[naming][]alias
	// names counts what those two hold.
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

// widen adds the record's own fields to a translated view, for filters and correlations: their writers see those in the quotes.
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

// in returns a value in that form, and works it out once.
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

// as returns the record's own field under another key.
func (e *event) as(key, own string) value {
	for i := range e.own {
		if v := &e.own[i]; v.key == own {
			return value{key: key, text: v.text, from: v.from}
		}
	}
	return value{key: key}
}
