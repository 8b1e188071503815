package cloud

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// record makes the event's record. The common fields come first, so that no field of the event's own can pass for one.
func (ev event) record(position string) evidence.Record {
	s, own := ev.form.source, ev.ownFields()
	r := evidence.NewRecord(Kind, position)
	r.Fields = make([]bundle.Field, 0, 10+len(own)+len(s.forRules))
	r.Put("LogSource", s.name+s.service.from(own))
	r.Put("Time", s.time.from(own))
	r.Put("Computer", s.computer.from(own))
	user, target := s.user.from(own), s.target.from(own)
	var a attempt
	if s.attempt != nil {
		a = s.attempt(own)
	}
	if a.action != "" {
		target = user
	} else if s.failure.from(own) != "" {
		a.outcome = "failure"
	}
	r.Put("Action", a.action)
	r.Put("Outcome", a.outcome)
	r.Put("User", user)
	r.Put("TargetUserName", target)
	r.Put("SourceIp", s.address.from(own))
	r.Put("Url", s.url.from(own))
	r.Fields = append(r.Fields, own...)
	for _, d := range s.forRules {
		if evidence.First(own, d.name) == "" {
			r.Put(d.name, d.from(own))
		}
	}
	return r
}

// ownFields returns the event's values under its source's names, and then those of its carriers.
func (ev event) ownFields() []bundle.Field {
	w := namer{form: ev.form, fields: make([]bundle.Field, 0, len(ev.entry.fields)+len(ev.around)+2*len(ev.entry.parts))}
	w.addEntry(ev.entry, true)
	for _, f := range ev.around {
		if f.Value != "" {
			w.fields = append(w.fields, bundle.Field{Name: "export." + f.Name, Value: f.Value})
		}
	}
	return w.fields
}

// A namer gathers fields under the names of a form's source.
type namer struct {
	*form
	fields []bundle.Field
	key    []byte
}

func (w *namer) addEntry(e *entry, unpacks bool) {
	for _, f := range e.fields {
		w.add(f, unpacks)
	}
	for _, part := range e.parts {
		if !slices.Contains(w.pairs, part.List) || !w.addPair(part) {
			for _, f := range flat(part) {
				w.add(f, unpacks)
			}
		}
	}
}

func (w *namer) add(f bundle.Field, unpacks bool) {
	if f.Value == "" {
		return
	}
	w.key = appendKey(w.key[:0], string(f.Name))
	if unpacks && (f.Value[0] == '{' || f.Value[0] == '[') && w.isPacked[string(w.key)] {
		// The text must be one value, or it could close the member and add others.
		if e, err := parse(member(string(f.Name), []byte(f.Value))); err == nil && isOneValue(f.Value) {
			w.addEntry(e, false)
			return
		}
	}
	if name, isListed := w.spelling[string(w.key)]; isListed {
		f.Name = name
	} else if w.respell != nil {
		f.Name = bundle.Text(w.respell(string(f.Name)))
	}
	if slices.Contains(reserved, f.Name) {
		f.Name = "export." + f.Name
	}
	w.fields = append(w.fields, f)
}

func isOneValue(text bundle.Text) bool {
	return jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// reserved are the names that only this package gives.
var reserved = []bundle.Text{"LogSource", "Time", "Computer", "Action", "Outcome", "User", "TargetUserName", "SourceIp", "Url", "OtherAccount"}

// valueNames are those under which a pair has its value.
var valueNames = []bundle.Text{"Value", "value", "intValue", "boolValue", "multiValue", "multiIntValue"}

// addPair turns {"Name": N, "Value": V} into the fields LIST = N and LIST.N = V. The first field keeps the name even if
// its value is empty.
func (w *namer) addPair(part evidence.Child) bool {
	const longestName = 256 // each value repeats it
	item, err := evidence.Flatten(part.JSON)
	name := evidence.First(item, "Name", "name")
	if err != nil || name == "" || len(name) > longestName {
		return false
	}
	w.fields = append(w.fields, bundle.Field{Name: bundle.Text(part.List), Value: bundle.Text(name)})
	path := bundle.Text(part.List + "." + name)
	for _, f := range item {
		switch {
		case f.Value == "" || string(f.Value) == name && (f.Name == "Name" || f.Name == "name"):
		case slices.Contains(valueNames, f.Name):
			w.fields = append(w.fields, bundle.Field{Name: path, Value: f.Value})
		default:
			w.fields = append(w.fields, bundle.Field{Name: path + "." + f.Name, Value: f.Value})
		}
	}
	return true
}

// A picker takes a value from an event's fields, or gives "".
type picker func(fields []bundle.Field) string

func (p picker) from(fields []bundle.Field) string {
	if p == nil {
		return ""
	}
	return p(fields)
}

// firstWhere tries the named fields in order, and picks the first value that is not empty after clean.
func firstWhere(names string, clean func(value string) string) picker {
	list := strings.Fields(names)
	return func(fields []bundle.Field) string {
		for _, name := range list {
			for _, f := range fields {
				if string(f.Name) == name {
					if value := clean(string(f.Value)); value != "" {
						return value
					}
				}
			}
		}
		return ""
	}
}

func first(names string) picker { return firstWhere(names, func(value string) string { return value }) }

// firstWith picks the first value that contains text.
func firstWith(text, names string) picker {
	return firstWhere(names, func(value string) string {
		if strings.Contains(value, text) {
			return value
		}
		return ""
	})
}

// firstAmong picks the first value that is one of the words, in any case.
func firstAmong(words, names string) picker {
	list := strings.Fields(words)
	return firstWhere(names, func(value string) string {
		if slices.ContainsFunc(list, func(word string) bool { return strings.EqualFold(word, value) }) {
			return value
		}
		return ""
	})
}

func either(pickers ...picker) picker {
	return func(fields []bundle.Field) (value string) {
		for i := 0; i < len(pickers) && value == ""; i++ {
			value = pickers[i](fields)
		}
		return value
	}
}

// firstAddress picks the first address, without its port. It skips what services write in place of an address, such as
// "AWS Internal".
func firstAddress(names string) picker {
	return firstWhere(names, func(value string) string {
		if withPort, err := netip.ParseAddrPort(value); err == nil {
			return withPort.Addr().Unmap().String()
		}
		value = strings.Trim(value, "[]")
		if strings.Count(value, ".") == 3 && strings.Trim(value, ".0123456789") == "" {
			return value
		}
		if address, err := netip.ParseAddr(value); err == nil {
			return address.Unmap().String()
		}
		return ""
	})
}
