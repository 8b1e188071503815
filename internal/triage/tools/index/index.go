// Package index keeps a case's records in a form that can be searched whole in a fraction of a second.
//
// Records are packed into blocks of a few thousand. A block has each distinct pair of a field
// and a value once, as a term, and a record is a row of terms' numbers. So a condition is tested
// once for each term, and a block in which no term meets it is passed over. The blocks
// wait in a spool, and only one is in memory at a time.
package index

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/letters"
	"exhibit/internal/base/spool"
	"exhibit/internal/detect/behaviour"
	"exhibit/internal/detect/party"
)

// Every record has these fields besides its own, where it says such a thing. They are the first terms of each block.
const (
	kindTerm = iota
	fileTerm
	sourceTerm
	eventTerm
	hostTerm
	accountTerm
	addressTerm
	derivedTerms
)

// The names of the derived fields.
const (
	Kind    = "@kind"
	File    = "@file"
	Source  = "@source"
	Event   = "@event"
	Host    = "@host"
	Account = "@account"
	Address = "@address"
)

var derivedNames = [derivedTerms]string{Kind, File, Source, Event, Host, Account, Address}

// NoTime is the time of a record that has none, which so comes last.
const NoTime = math.MaxInt64

// A Hit is a record that was found. Its time is [party.Moment], in microseconds.
type Hit struct {
	Number int
	Time   int64
}

// ByTime orders hits.
func ByTime(a, b Hit) int { return cmp.Or(cmp.Compare(a.Time, b.Time), a.Number-b.Number) }

// HitOf returns the hit for a record with that number.
func HitOf(number int, r *bundle.Record) Hit {
	if at := party.Moment(r); !at.IsZero() {
		return Hit{number, at.UnixMicro()}
	}
	return Hit{number, NoTime}
}

// An Index is filled by [Index.Add] and [Index.Finish]. After that it is safe for concurrent use.
type Index struct {
	spool  *spool.Spool
	blocks []block
	draft  draft
	// fields and sources count the uses of the first few thousand names.
	fields, sources map[string]int
	// Fields are the names of the records' own fields, and Sources the values of [Source], the
	// commonest first. Of very many, they are those that came first.
	Fields, Sources []string
	// Undated counts the records with no real time.
	Undated int
}

// New returns an empty index, whose blocks go to a spool.
func New(s *spool.Spool) *Index {
	return &Index{spool: s, fields: map[string]int{}, sources: map[string]int{}}
}

// A block says where its parts are, and what can be known without reading them.
type block struct {
	first, rows      int
	earliest, latest int64
	// cellSize is the bytes that a term's number takes.
	cellSize int
	parts    [parts]spool.Extent
}

// The parts of a block.
const (
	// For each row, its time and where its cells end.
	rowsPart = iota
	cellsPart
	// For each term, the term that is its field's name, and where it ends in the text and in the folded text.
	termsPart
	textPart
	foldedPart
	// The traces that open a process or a session, and the others.
	openingsPart
	actsPart
	parts
)

const (
	rowSize, termSize = 12, 12
	// isName stands for the field of a term that is itself a field's name.
	isName = math.MaxUint32

	mostRows, mostText = 8192, 4 << 20
	mostCatalogued     = 20_000
)

var order = binary.LittleEndian

// An Entry is a record with what is derived from it.
type Entry struct {
	record   *bundle.Record
	hit      Hit
	derived  [derivedTerms]bundle.Text
	trace    behaviour.Trace
	hasTrace bool
}

// Prepare does the part of adding a record that can run on any core. A nil record is one that is withheld, and is never found.
func Prepare(number int, r *bundle.Record) Entry {
	if r == nil {
		return Entry{hit: Hit{number, NoTime}}
	}
	e, p := Entry{record: r, hit: HitOf(number, r)}, party.Of(r)
	e.hasTrace = e.trace.ReadKin(r, &p, number)
	e.derived = [...]bundle.Text{
		kindTerm: bundle.Text(r.Kind), fileTerm: bundle.Text(strconv.Itoa(r.Source)),
		sourceTerm:  cmp.Or(party.First(r, "Channel", "LogSource").Value, bundle.Text(r.Kind)),
		eventTerm:   party.First(r, "EventID", "eventName", "Operation", "operationName", "OperationName", "Action", "type").Value,
		hostTerm:    party.HostName(p.Host.Value),
		accountTerm: cmp.Or(party.Person(r, p.Account), p.Account.Value),
		addressTerm: addressOf(p.Address.Value),
	}
	return e
}

func addressOf(text bundle.Text) bundle.Text {
	if a := party.Address(text); a.IsValid() {
		return bundle.Text(a.String())
	}
	return ""
}

// Spell returns a value as a field has it, which differs only for a derived one.
func Spell(field, value string) string {
	switch letters.Fold(field) {
	case Host:
		return string(party.HostName(bundle.Text(value)))
	case Address:
		return cmp.Or(string(addressOf(bundle.Text(value))), value)
	}
	return value
}

// A draft is the block that is being filled.
type draft struct {
	block
	bytes [parts][]byte
	cells []uint32
	terms []draftTerm
	// numbers finds a term. A name's has no field.
	numbers map[termKey]uint32
	// last has the terms of the previous record's own fields, which the next is likely to share.
	last []uint32
}

type termKey struct {
	field uint32
	text  bundle.Text
}

type draftTerm struct {
	termKey
	uses int
}

func (d *draft) term(k termKey) uint32 {
	n, isKnown := d.numbers[k]
	if !isKnown {
		n = d.newTerm(k)
		d.numbers[d.terms[n].termKey] = n
	}
	return n
}

func (d *draft) newTerm(k termKey) uint32 {
	// A value shares its memory with all the records that were read beside it.
	k.text = bundle.Text(strings.Clone(string(k.text)))
	b := &d.bytes
	b[textPart], b[foldedPart] = append(b[textPart], k.text...), append(b[foldedPart], letters.Fold(string(k.text))...)
	b[termsPart] = order.AppendUint32(order.AppendUint32(order.AppendUint32(b[termsPart], k.field), uint32(len(b[textPart]))), uint32(len(b[foldedPart])))
	d.terms = append(d.terms, draftTerm{termKey: k})
	return uint32(len(d.terms) - 1)
}

func (d *draft) begin(first int) {
	if d.numbers == nil {
		d.numbers = map[termKey]uint32{}
	}
	clear(d.numbers)
	for i := range d.bytes {
		d.bytes[i] = d.bytes[i][:0]
	}
	d.block, d.cells, d.terms, d.last = block{first: first, earliest: NoTime, latest: math.MinInt64}, d.cells[:0], d.terms[:0], d.last[:0]
	// These are not among the numbers, so that a record's own field cannot pass for one.
	for _, name := range derivedNames {
		d.newTerm(termKey{isName, bundle.Text(name)})
	}
}

func (d *draft) addFields(e *Entry) {
	for field, value := range e.derived {
		if value != "" {
			d.cells = append(d.cells, d.term(termKey{uint32(field), value}))
		}
	}
	start := len(d.cells)
	for i, f := range e.record.Fields {
		switch {
		case i >= len(d.last) || d.terms[d.terms[d.last[i]].field].text != f.Name:
			d.cells = append(d.cells, d.term(termKey{d.term(termKey{isName, f.Name}), f.Value}))
		case d.terms[d.last[i]].text != f.Value:
			d.cells = append(d.cells, d.term(termKey{d.terms[d.last[i]].field, f.Value}))
		default:
			d.cells = append(d.cells, d.last[i])
		}
	}
	d.last = d.cells[start:]
}

// Add takes the records in the order of their numbers, with none left out.
func (x *Index) Add(e *Entry) error {
	d := &x.draft
	if d.rows == 0 {
		d.begin(e.hit.Number)
	}
	if e.record != nil {
		if d.addFields(e); e.record.Time.IsZero() {
			x.Undated++
		}
	}
	if e.hasTrace && e.trace.Opens() {
		d.bytes[openingsPart] = e.trace.Append(d.bytes[openingsPart])
	} else if e.hasTrace {
		d.bytes[actsPart] = e.trace.Append(d.bytes[actsPart])
	}
	d.bytes[rowsPart] = order.AppendUint32(order.AppendUint64(d.bytes[rowsPart], uint64(e.hit.Time)), uint32(len(d.cells)))
	d.rows, d.earliest, d.latest = d.rows+1, min(d.earliest, e.hit.Time), max(d.latest, e.hit.Time)
	if d.rows < mostRows && len(d.bytes[textPart])+len(d.cells) < mostText && len(d.terms) < math.MaxUint16-1000 {
		return nil
	}
	return x.flush()
}

func (x *Index) flush() (err error) {
	d := &x.draft
	if d.rows == 0 {
		return nil
	}
	// Only a record with a great many fields takes a block past what two bytes can count.
	if d.cellSize = 2; len(d.terms) > math.MaxUint16 {
		d.cellSize = 4
	}
	cells := d.bytes[cellsPart]
	for _, n := range d.cells {
		d.terms[n].uses++
		if cells = order.AppendUint16(cells, uint16(n)); d.cellSize == 4 {
			cells = order.AppendUint16(cells, uint16(n>>16))
		}
	}
	d.bytes[cellsPart] = cells
	for _, t := range d.terms {
		if t.field == sourceTerm {
			catalogue(x.sources, t.text, t.uses)
		} else if t.field >= derivedTerms && t.field != isName {
			catalogue(x.fields, d.terms[t.field].text, t.uses)
		}
	}
	for i := 0; i < parts && err == nil; i++ {
		d.parts[i], err = x.spool.Put(d.bytes[i])
	}
	x.blocks, d.rows = append(x.blocks, d.block), 0
	return err
}

func catalogue(uses map[string]int, name bundle.Text, more int) {
	const longest = 200
	if _, isKnown := uses[string(name)]; isKnown || len(uses) < mostCatalogued && len(name) <= longest {
		uses[string(name)] += more
	}
}

// Finish must follow the last record.
func (x *Index) Finish() error {
	err := x.flush()
	x.draft, x.Fields, x.Sources = draft{}, commonest(x.fields), commonest(x.sources)
	return err
}

func commonest(uses map[string]int) []string {
	return slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(uses[b]-uses[a], cmp.Compare(a, b)) })
}

// Derived returns the names of the derived fields.
func Derived() []string { return slices.Clone(derivedNames[:]) }

// IsDerived reports whether a name, in any letter case, is among them.
func IsDerived(field string) bool { return slices.Contains(derivedNames[:], letters.Fold(field)) }
