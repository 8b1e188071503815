// Package behaviour finds what no single record shows: password guessing and the logon that follows, what was done in a
// hostile session or process tree, persistence after entry, movement between hosts, and a download that ran.
//
// Each record that can matter is summed up in a [Trace]. [Follow] scans the traces a few times, in any order and with
// bounded state, so a case of any size gets the same findings. It starts from suspect logons and grave records, and
// joins their sessions and process trees into stories: one story for each intrusion.
package behaviour

import (
	"cmp"
	"encoding/binary"

	"exhibit/internal/base/attack"
	"exhibit/internal/detect/checks"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/party"
)

type key = checks.Key

// A Trace is all that is needed of one record. A key is 0 where the record has no such thing.
type Trace struct {
	point
	act  act
	way  party.Way
	log  byte
	rank byte
	is   flags
	// times counts the attempts to log on that the record stands for.
	times int

	// account is the key of a person's account name, and sid of the same account's security identifier.
	host, account, sid key
	// address and station are the address and the computer name of the other end. network is the block that an outside
	// address is in.
	address, station, network key
	session                   key
	// process is the one that acted, or has just started. other is its parent, or the process that it wrote into.
	process, other process
	// file is the program that started or was downloaded.
	file key
}

// A point is a record's place in time. Its number settles a tie.
type point struct {
	time   micros
	number int
}

func (p point) compare(q point) int { return cmp.Or(cmp.Compare(p.time, q.time), p.number-q.number) }

// A process is known by its host and id. Ids are reused, so names are compared too, where both records have one.
type process struct{ id, name key }

type act byte

const (
	// deed is any act that has no rule of its own here.
	deed act = iota
	failure
	logon
	start
	download
	connection
	injection
	// reach is a try at logging on to another host.
	reach
)

type flags uint16

const (
	outside flags = 1 << iota
	byKey
	onWindows
	// lasting marks a match on a rule for persistence, and looking a match on a rule for discovery.
	lasting
	looking
	// stealing marks a grave match on a rule for the theft of credentials.
	stealing
	// notable marks an act that is worth a step of its own, if it turns out to be the intruder's.
	notable
	shell
	// nameless is a program that does not say who made it, and oddPort a connection that is not to the web.
	nameless
	oddPort
	// underRoot is a process whose parent starts all manner of things, so that a tree does not go on through it.
	underRoot
	// typed is a process that a person, and not the desktop by itself, is likely to have started.
	typed
)

func (t *Trace) has(f flags) bool { return t.is&f != 0 }

func (t *Trace) set(f flags, is bool) {
	if is {
		t.is |= f
	}
}

// source is what an attempt came from, as well as is known.
func (t *Trace) source() key { return cmp.Or(t.address, t.station, t.host) }

// A Mark sums up the findings that a record gives by itself.
type Mark struct {
	// Rank is the [claim.Rank] of the heaviest finding.
	Rank                       int
	Lasting, Looking, Stealing bool
}

// Add takes a finding with that rank into account.
func (m *Mark) Add(techniques []claim.Technique, rank int) {
	if rank > 0 {
		m.Rank, m.Lasting, m.Looking = max(m.Rank, rank), m.Lasting || IsLasting(techniques), m.Looking || hasTactic(techniques, attack.Discovery)
		m.Stealing = m.Stealing || rank >= claim.GraveRank && hasTactic(techniques, attack.CredentialAccess)
	}
}

// micros is a time, or the distance between two. Nanoseconds would not span the years that logs have.
type micros int64

const (
	second = micros(1e6)
	minute = 60 * second
	hour   = 60 * minute
	day    = 24 * hour
)

func (t *Trace) keys() [12]*key {
	return [...]*key{&t.host, &t.account, &t.sid, &t.address, &t.station, &t.network, &t.session, &t.process.id, &t.process.name, &t.other.id, &t.other.name, &t.file}
}

// Append appends the trace's binary form to b.
func (t *Trace) Append(b []byte) []byte {
	order, present := binary.LittleEndian, uint16(0)
	for i, k := range t.keys() {
		if *k != 0 {
			present |= 1 << i
		}
	}
	b = order.AppendUint32(order.AppendUint64(b, uint64(t.time)), uint32(t.number))
	b = order.AppendUint16(order.AppendUint16(order.AppendUint16(b, uint16(t.is)), uint16(t.times)), present)
	b = append(b, byte(t.act), byte(t.way), t.log, t.rank)
	for _, k := range t.keys() {
		if *k != 0 {
			b = order.AppendUint64(b, uint64(*k))
		}
	}
	return b
}

// Take reads a trace that Append wrote, adds first to its record's number, and returns the rest of b.
func (t *Trace) Take(b []byte, first int) []byte {
	order := binary.LittleEndian
	t.point = point{micros(order.Uint64(b)), first + int(order.Uint32(b[8:]))}
	t.is, t.times = flags(order.Uint16(b[12:])), int(order.Uint16(b[14:]))
	present := order.Uint16(b[16:])
	t.act, t.way, t.log, t.rank, b = act(b[18]), party.Way(b[19]), b[20], b[21], b[22:]
	for i, k := range t.keys() {
		if *k = 0; present&(1<<i) != 0 {
			*k, b = key(order.Uint64(b)), b[8:]
		}
	}
	return b
}
