package tools

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/letters"
	"exhibit/internal/detect/behaviour"
	"exhibit/internal/triage/tools/index"
)

// A Filter chooses the records that meet all of its parts. An empty part matches every record.
type Filter struct {
	Where []Condition `json:"where,omitempty"`
	// From and To are times, and both are included.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Source is a log's name, or else a part of one.
	Source string `json:"source,omitempty"`
	// Process and Session name a process or a logon session, by the number of any of its records.
	Process int `json:"process,omitempty"`
	Session int `json:"session,omitempty"`
}

func (f Filter) isEmpty() bool {
	return len(f.Where) == 0 && f.From == "" && f.To == "" && f.Source == "" && f.Process == 0 && f.Session == 0
}

// A Condition is on the values of one field, or of any if Field is empty.
type Condition struct {
	Field string `json:"field,omitempty"`
	// Op is the name of one of the operators, or empty for "is".
	Op    string `json:"op,omitempty"`
	Value string `json:"value,omitempty"`
}

// mostWhere leaves the index room for a tool's own condition and the source.
const mostWhere = 8

// An operator turns a condition's value into a test of a record's value. Both values are folded.
type operator struct {
	name string
	test func(own []byte) func(value []byte) bool
	// isPart is true if a value passes the test only when it contains the condition's value. not inverts the condition: a
	// record then meets it if none of its values passes.
	isPart, not bool
}

func comparing(passes func(value, own []byte) bool) func([]byte) func([]byte) bool {
	return func(own []byte) func([]byte) bool { return func(value []byte) bool { return passes(value, own) } }
}

var operators = []operator{
	{"is", comparing(bytes.Equal), true, false},
	{"contains", comparing(bytes.Contains), true, false},
	{"starts", comparing(bytes.HasPrefix), true, false},
	{"ends", comparing(bytes.HasSuffix), true, false},
	{"in", among, false, false},
	{"is_not", comparing(bytes.Equal), true, true},
	{"not_contains", comparing(bytes.Contains), true, true},
	{"not_starts", comparing(bytes.HasPrefix), true, true},
	{"not_ends", comparing(bytes.HasSuffix), true, true},
	{"not_in", among, false, true},
	{"above", beyond(1), false, false},
	{"below", beyond(-1), false, false},
	{"exists", anything, false, false},
	{"absent", anything, false, true},
}

func anything([]byte) func([]byte) bool { return func([]byte) bool { return true } }

func among(list []byte) func([]byte) bool {
	choices := bytes.Split(list, []byte(","))
	for i := range choices {
		choices[i] = bytes.TrimSpace(choices[i])
	}
	return func(value []byte) bool {
		return slices.ContainsFunc(choices, func(choice []byte) bool { return bytes.Equal(choice, value) })
	}
}

// beyond makes the test for "above" (1) or "below" (-1). The test is nil if the condition's value is not a number.
func beyond(side int) func([]byte) func([]byte) bool {
	return func(own []byte) func([]byte) bool {
		bound, isNumber := numberIn(own)
		if !isNumber {
			return nil
		}
		return func(value []byte) bool {
			n, isNumber := numberIn(value)
			return isNumber && cmp.Compare(n, bound) == side
		}
	}
}

func numberIn(text []byte) (float64, bool) {
	if digits, isHex := bytes.CutPrefix(text, []byte("0x")); isHex {
		n, err := strconv.ParseUint(string(digits), 16, 64)
		return float64(n), err == nil
	}
	// A failure to parse is slow, and most values are no numbers.
	if slices.ContainsFunc(text, func(c byte) bool { return c-'0' > 9 && c != '.' && c != '-' }) {
		return 0, false
	}
	n, err := strconv.ParseFloat(string(text), 64)
	return n, err == nil
}

// Same compares values as the tools do, in any letter case.
func Same(a, b bundle.Text) bool { return fold(a) == fold(b) }

func fold[T ~string](s T) string { return letters.Fold(string(s)) }

// A selection is a filter that is ready to run.
type selection struct {
	index.Query
	// asked has the query's conditions as they were put.
	asked []Condition
	// isTimed says that records with no time are left out.
	isTimed bool
}

// choose prepares a filter and a tool's own conditions, or says what is wrong with them.
func (b *call) choose(f Filter, own ...Condition) (s selection, _ *problem) {
	s.Query, s.asked = index.Everything(), slices.Concat(own, f.Where)
	if f.Source != "" {
		source := Condition{index.Source, "contains", f.Source}
		if slices.ContainsFunc(b.index().Sources, func(name string) bool { return fold(name) == fold(f.Source) }) {
			source.Op = "is"
		}
		s.asked = append(s.asked, source)
	}
	for _, c := range s.asked {
		op := operators[max(slices.IndexFunc(operators, func(o operator) bool { return o.name == c.Op }), 0)]
		if op.name == "is" || op.name == "is_not" {
			c.Value = index.Spell(c.Field, c.Value)
		}
		value := []byte(fold(c.Value))
		ready := index.Condition{Field: c.Field, Passes: op.test(value), Not: op.not}
		if ready.Passes == nil {
			return s, &problem{Error: "above and below take a number, such as 1024 or 0x3e7; for times there are from and to"}
		}
		if op.isPart {
			ready.Needle = value
		}
		s.Conditions = append(s.Conditions, ready)
	}
	if p := s.setTimes(f.From, f.To); p != nil {
		return s, p
	}
	for _, kin := range []struct {
		record int
		find   func(int) (*behaviour.Life, *problem)
	}{{f.Process, b.processOf}, {f.Session, b.sessionOf}} {
		if kin.record == 0 {
			continue
		}
		life, p := kin.find(kin.record)
		if p != nil {
			return s, p
		}
		s.Lives = append(s.Lives, life)
	}
	return s, nil
}

func (s *selection) setTimes(from, to string) *problem {
	wrong := &problem{Error: "from and to take a date or a time, such as 2024-06-01, 2024-06-01T09:30 or 2024-06-01T09:30:15Z. It is in UTC unless it has an offset"}
	if s.isTimed = from != "" || to != ""; s.isTimed {
		s.To--
	}
	var isTime bool
	if from != "" {
		if s.From, _, isTime = spanOf(from); !isTime {
			return wrong
		}
	}
	if to != "" {
		if _, s.To, isTime = spanOf(to); !isTime {
			return wrong
		}
	}
	if s.From > s.To {
		return &problem{Error: "from is later than to"}
	}
	return nil
}

var timeLayouts = []struct {
	layout string
	span   time.Duration
}{{time.DateOnly, 24 * time.Hour}, {"2006-01-02T15", time.Hour}, {"2006-01-02T15:04", time.Minute}, {"2006-01-02T15:04:05", time.Second}}

// spanOf returns the first and last microsecond of the day, the minute or whatever else a text names.
func spanOf(text string) (first, last int64, isTime bool) {
	text = strings.Replace(strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(text)), " UTC"), " ", "T", 1)
	for _, l := range timeLayouts {
		for _, zone := range []string{"", "Z07:00"} {
			t, err := time.Parse(l.layout+zone, text)
			if err == nil && strings.Contains(text, ".") {
				return t.UnixMicro(), t.UnixMicro(), true
			} else if err == nil {
				return t.UnixMicro(), t.Add(l.span).UnixMicro() - 1, true
			}
		}
	}
	return 0, 0, false
}

// timeText writes a time as from and to take it. It is empty for none.
func timeText(micros int64) string {
	if micros == index.NoTime {
		return ""
	}
	return time.UnixMicro(micros).UTC().Format(time.RFC3339)
}

// focus returns what must stay in view of a record that was chosen.
func (s *selection) focus() (all []Focus) {
	for i, c := range s.asked {
		if ready := s.Conditions[i]; !ready.Not && (c.Field != "" || len(ready.Needle) > 0) {
			all = append(all, Focus{bundle.Text(c.Field), bundle.Text(ready.Needle)})
		}
	}
	return all
}
