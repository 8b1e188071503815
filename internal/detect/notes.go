// Package detect chooses the records that a large case keeps: those that its findings will quote, and their context.
// The packages below it make and weigh the findings: sigma, checks, behaviour and intel find them, skeptic tries to
// explain them away, and episode groups them.
//
// The choice takes two steps. First [Sieve.Note], on any core, sums each record up in a note of a few dozen bytes,
// which depends on that record alone. Then [Sieve.Sift] scans the notes in order, a few times, with bounded state. So
// the choice depends on the files' bytes and on nothing else.
package detect

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"exhibit/bundle"
	"exhibit/internal/detect/behaviour"
	"exhibit/internal/detect/checks"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/intel"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/detect/skeptic"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/network"
	"exhibit/verifier/derive"
)

// A Sieve chooses a large case's records. Its fields are all that the choice depends on, besides the records.
type Sieve struct {
	Rules  *sigma.Set
	Policy *derive.Policy
	Intel  *intel.Set
}

// The roles of the leads that this package adds to those of package checks.
const (
	// A subject lead names something that a finding from another kind of evidence may be about too. The lowest bits of
	// its key are the record's [skeptic.Origin].
	subject = checks.Roles + iota
	// A script lead names the script that a record is a part of. A part lead follows it, with the part's number and the
	// total.
	script
	part
	// A milestone lead has the host, the sort and the minute of a [skeptic.Milestone].
	milestone
	// A kin lead names a process or a logon session that a record belongs to. A birth lead names one that the record
	// starts.
	kin
	birth
)

const originBits = 7

// A note is all that the sifting needs to know of one record.
type note struct {
	spot
	file    int
	leads   []checks.Lead
	matches []match
	ticks   []sigma.Tick
	// mark sums up the record's matches. It is not written with the note, since the record's trace has it.
	mark behaviour.Mark
	// beside has the records that the match quotes, if it is on a script in several parts. It is not written with the
	// note.
	beside []spot
}

// A spot says where a record is, in time and among the records of all files, and about how many bytes it takes.
type spot struct {
	time   int64
	number int
	weight int64
}

const untimed = math.MinInt64

type match struct {
	family checks.Key
	// rank is the [claim.Rank] of the finding, once the skeptics have tried it by itself.
	rank byte
	// isNamed is true if the family's name comes from the evidence, so that there may be any number of such families.
	isNamed bool
	sketch  Sketch
}

// A scratch is the memory for taking the notes on one stretch. It is reused for the next.
type scratch struct {
	c                   bundle.Case
	note                note
	trace               behaviour.Trace
	traces, births, all []byte
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Note implements [collection.Noter]. It writes, in this order: the records' tallies; their count and the sizes of the
// next two sections; their traces; the notes of the few records that start a process or a session, each with its index;
// and every record's note.
func (s Sieve) Note(records []bundle.Record) []byte {
	at := scratches.Get().(*scratch)
	defer scratches.Put(at)
	at.c.Records, at.births, at.all = slices.Grow(at.c.Records[:0], len(records))[:len(records)], at.births[:0], at.all[:0]
	at.traces = at.traces[:0]
	defer clear(at.c.Records)
	for i := range records {
		at.c.Records[i].Value = records[i]
	}
	d := &checks.Detector{View: &claim.View{Case: &at.c, Policy: s.Policy}}
	for i := range records {
		s.fillNote(&at.note, d, i+1)
		at.all = at.note.append(at.all)
		if at.trace.Read(&records[i], i, at.note.mark) {
			at.traces = at.trace.Append(at.traces)
		}
		if slices.ContainsFunc(at.note.leads, func(l checks.Lead) bool { return l.Role == birth }) {
			at.note.matches, at.note.ticks = at.note.matches[:0], nil
			at.births = at.note.append(binary.AppendUvarint(at.births, uint64(i)))
		}
	}
	notes := make([]byte, 0, 128+len(at.traces)+len(at.births)+len(at.all))
	for _, n := range checks.Tally(at.c.Records) {
		notes = binary.AppendUvarint(notes, uint64(n))
	}
	for _, n := range []int{len(records), len(at.traces), len(at.births)} {
		notes = binary.AppendUvarint(notes, uint64(n))
	}
	return append(append(append(notes, at.traces...), at.births...), at.all...)
}

func (s Sieve) fillNote(n *note, d *checks.Detector, number int) {
	r := d.Record(number)
	n.time, n.weight, n.matches, n.mark = untimed, collection.Weight(r), n.matches[:0], behaviour.Mark{}
	if !r.Time.IsZero() {
		n.time = r.Time.UnixMicro()
	}
	n.leads = d.AppendLeads(n.leads[:0], number)
	mayCorroborate := slices.ContainsFunc(n.leads, func(l checks.Lead) bool { return l.Role == checks.Whole || l.Role == checks.Call })
	var alone []claim.Finding
	alone, n.ticks = d.Alone(s.Rules, number)
	for _, found := range alone {
		m, corroborates := matchOf(d, found, r.Kind == network.Alert || !sigma.Reads(r.Kind))
		n.matches, mayCorroborate = append(n.matches, m), mayCorroborate || corroborates
		n.mark.Add(found.Techniques, int(m.rank))
	}
	for _, listed := range s.Intel.Match(d.View, number) {
		m, corroborates := matchOf(d, listed.Finding, true)
		n.matches, mayCorroborate = append(n.matches, m), mayCorroborate || corroborates
	}
	if p, isPart := checks.PartOf(r); isPart {
		n.leads, mayCorroborate = appendPart(n.leads, p), true
	}
	if mayCorroborate {
		origin := checks.Key(skeptic.Origin(r)) & originBits
		for _, about := range skeptic.Subjects(r) {
			n.leads = append(n.leads, checks.Lead{Role: subject, Key: checks.KeyOf(about)&^originBits | origin})
		}
	}
	if m := skeptic.MilestoneOf(r); m != "" {
		n.leads = append(n.leads, checks.Lead{Role: milestone, Key: checks.KeyOf(r.Get("Computer"), bundle.Text(m)) + checks.Key(r.Time.Unix()/60)})
	}
	n.leads = appendKin(n.leads, r)
}

func matchOf(d *checks.Detector, found claim.Finding, isNamed bool) (m match, mayCorroborate bool) {
	f := d.Ground(found)
	skeptic.TryAlone(d.View, &f)
	return match{checks.KeyOf(found.Family), byte(claim.Rank(&f)), isNamed, SketchOf(d.View, found.Quotes)}, skeptic.MayCorroborate(&f)
}

var le = binary.LittleEndian

func (n *note) append(b []byte) []byte {
	b = binary.AppendUvarint(le.AppendUint64(b, uint64(n.time)), uint64(n.weight))
	b = binary.AppendUvarint(b, uint64(len(n.leads)))
	for _, l := range n.leads {
		b = le.AppendUint64(append(b, byte(l.Role)), uint64(l.Key))
	}
	b = binary.AppendUvarint(b, uint64(len(n.matches)))
	for i := range n.matches {
		m := &n.matches[i]
		b = append(le.AppendUint64(b, uint64(m.family)), m.rank, 0)
		if m.isNamed {
			b[len(b)-1] = 1
		}
		for _, word := range &m.sketch {
			b = le.AppendUint64(b, word)
		}
	}
	b = binary.AppendUvarint(b, uint64(len(n.ticks)))
	for i := range n.ticks {
		b = n.ticks[i].Append(b)
	}
	return b
}

// A noteReader is the unread rest of a stretch's notes.
type noteReader []byte

func (w *noteReader) number() int {
	if small := (*w)[0]; small < 0x80 {
		*w = (*w)[1:]
		return int(small)
	}
	return w.largeNumber()
}

func (w *noteReader) largeNumber() int {
	n, size := binary.Uvarint(*w)
	*w = (*w)[size:]
	return int(n)
}

func (w *noteReader) word() uint64 {
	word := le.Uint64(*w)
	*w = (*w)[8:]
	return word
}

func (w *noteReader) read(n *note) {
	n.time, n.weight, n.leads, n.matches = int64(w.word()), int64(w.number()), n.leads[:0], n.matches[:0]
	for range w.number() {
		n.leads = append(n.leads, checks.Lead{Role: checks.Role(w.number()), Key: checks.Key(w.word())})
	}
	for range w.number() {
		m := match{family: checks.Key(w.word()), rank: byte(w.number()), isNamed: w.number() == 1}
		for i := range m.sketch {
			m.sketch[i] = w.word()
		}
		n.matches = append(n.matches, m)
	}
	n.ticks = n.ticks[:0]
	for range w.number() {
		var t sigma.Tick
		t, *w = sigma.CutTick(*w)
		n.ticks = append(n.ticks, t)
	}
}
