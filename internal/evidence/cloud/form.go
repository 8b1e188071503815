package cloud

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// A source is one log, whatever its form.
type source struct {
	// name is the source's LogSource, as Sigma has it. If service is set, its value is appended.
	name    string
	service picker
	// names lists, with spaces between, the fields that have one spelling in every form.
	names string
	// pairs are the lists of names and values, each of whose items becomes a field.
	pairs []string
	// spell, if set, respells the names that are not in names.
	spell func(name string) string

	time, computer, user, target, address, url picker
	// attempt, if set, says whether an event is a sign-in, and how it ended.
	attempt func(fields []bundle.Field) attempt
	// failure, if set, picks a value that shows that any other act failed or was refused.
	failure picker
	// forRules are the fields that Sigma's rules ask for, and that some forms have under another name or not at all.
	forRules []derived
}

type derived struct {
	name string
	from picker
}

// A form is one export of a source. Its names match whatever their case, spaces and underscores.
type form struct {
	*source
	// marks are the fields that identify the form, separated by spaces. Of names joined by "|", one is enough.
	marks string
	// renamed maps a name of the source to the names that the field has in this form.
	renamed map[string]string
	// packed lists the fields whose text is JSON.
	packed string
	// respell, if set, takes the place of the source's spell.
	respell func(name string) string
	// isVague is true if the form does not by itself show that a file is a cloud's log.
	isVague bool
	// yields is true if an event that the entry carries is read in its place. lacksEvent is true if the entry should
	// have carried one.
	yields, lacksEvent bool
	// order is the order of day and month in the form's JSON, if that is fixed.
	order evidence.DateOrder

	needs    []markSet
	spelling map[string]bundle.Text
	isPacked map[string]bool
}

// forms are tried in order.
var forms = slices.Concat(awsForms, microsoft365Forms, entraForms, oktaForms, googleForms, azureForms)

// A markSet has a bit for each mark.
type markSet [2]uint64

// markBits numbers the marks of all forms by their keys.
var markBits = map[string]int{}

func (s *markSet) add(bit int) { s[bit/64] |= 1 << (bit % 64) }

func init() {
	for _, f := range forms {
		f.compile()
	}
}

func (f *form) compile() {
	for choice := range strings.FieldsSeq(f.marks) {
		var need markSet
		for mark := range strings.SplitSeq(keyOf(choice), "|") {
			if _, known := markBits[mark]; !known {
				markBits[mark] = len(markBits)
			}
			need.add(markBits[mark])
		}
		f.needs = append(f.needs, need)
	}
	f.spelling, f.isPacked = map[string]bundle.Text{}, map[string]bool{}
	for name := range strings.FieldsSeq(f.names) {
		f.spelling[keyOf(name)] = bundle.Text(name)
	}
	for name, others := range f.renamed {
		for other := range strings.FieldsSeq(others) {
			f.spelling[keyOf(other)] = bundle.Text(name)
		}
	}
	for name := range strings.FieldsSeq(f.packed) {
		f.isPacked[keyOf(name)] = true
	}
	if f.respell == nil {
		f.respell = f.spell
	}
}

func formOf(fields []bundle.Field) *form {
	var has markSet
	key := make([]byte, 0, 128)
	for _, f := range fields {
		key = appendKey(key[:0], string(f.Name))
		if bit, isMark := markBits[string(key)]; isMark {
			has.add(bit)
		}
	}
	for _, f := range forms {
		if !slices.ContainsFunc(f.needs, func(need markSet) bool { return need[0]&has[0]|need[1]&has[1] == 0 }) {
			return f
		}
	}
	return nil
}

// lowerFirst turns Sentinel's and PowerShell's DeviceDetail.Browser into Graph's deviceDetail.browser.
func lowerFirst(name string) string {
	var lowered []byte
	for i := 0; i+1 < len(name); i++ {
		if (i == 0 || name[i-1] == '.') && 'A' <= name[i] && name[i] <= 'Z' && 'a' <= name[i+1] && name[i+1] <= 'z' {
			if lowered == nil {
				lowered = []byte(name)
			}
			lowered[i] += 'a' - 'A'
		}
	}
	if lowered == nil {
		return name
	}
	return string(lowered)
}

// camelCase turns debug_context.debug_data into debugContext.debugData.
func camelCase(name string) string {
	joined := make([]byte, 0, len(name))
	for i := 0; i < len(name); i++ {
		if name[i] == '_' && i > 0 && i+1 < len(name) && 'a' <= name[i+1] && name[i+1] <= 'z' {
			i++
			joined = append(joined, name[i]-'a'+'A')
		} else {
			joined = append(joined, name[i])
		}
	}
	return string(joined)
}

// unnumbered drops the numbers that a table gives to the items of a list.
func unnumbered(name string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, name)
}
