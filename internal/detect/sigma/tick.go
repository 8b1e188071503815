package sigma

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// A Tick is all that one correlation needs to know of one match. It has a meaning only in the set that made it.
type Tick struct {
	// partition, group and value are digests of the fields in the branch's shared, the level's groupBy and the level's
	// measured. For a numeric measure, value has the bits of the float instead.
	partition, group, value uint64
	// time is in microseconds.
	time int64
	// Record is the record's number, which the caller sets.
	Record        uint32
	tree          uint16
	branch, level uint8
}

func compareTicks(a, b Tick) int {
	switch {
	case a.tree != b.tree:
		return cmp.Compare(a.tree, b.tree)
	case a.partition != b.partition:
		return cmp.Compare(a.partition, b.partition)
	case a.time != b.time:
		return cmp.Compare(a.time, b.time)
	}
	return cmp.Or(cmp.Compare(a.Record, b.Record), cmp.Compare(a.branch, b.branch), cmp.Compare(a.level, b.level))
}

// Append appends the tick's binary form, without its Record.
func (t *Tick) Append(b []byte) []byte {
	for _, word := range [...]uint64{t.partition, t.group, t.value, uint64(t.time)} {
		b = binary.LittleEndian.AppendUint64(b, word)
	}
	return append(binary.LittleEndian.AppendUint16(b, t.tree), t.branch, t.level)
}

// CutTick reads what Append wrote.
func CutTick(b []byte) (t Tick, rest []byte) {
	word := func(i int) uint64 { return binary.LittleEndian.Uint64(b[8*i:]) }
	return Tick{word(0), word(1), word(2), int64(word(3)), 0, binary.LittleEndian.Uint16(b[32:]), b[34], b[35]}, b[36:]
}

// timeOf returns a record's time. For a line whose year is not known, the time since the start of its log will do,
// since correlations need only distances.
func timeOf(r *bundle.Record) (microseconds int64, isKnown bool) {
	if !r.Time.IsZero() {
		return r.Time.UnixMicro(), true
	}
	second, err := strconv.ParseInt(string(r.Get(evidence.SecondField)), 10, 40)
	return second * 1e6, err == nil
}

// ticksOf returns a tick for each correlation that can count the event, and none if the event has no time.
func ticksOf(branches []*branch, e *event, r *bundle.Record) (ticks []Tick) {
	time, isKnown := timeOf(r)
	if !isKnown {
		return nil
	}
	for _, b := range branches {
		t := Tick{time: time, tree: b.tree, branch: b.place}
		t.partition, _ = e.digest(b.shared)
		for _, l := range b.levels {
			var present int
			t.group, present = e.digest(l.groupBy)
			// An export that names no computer is from a single one, so its events can still be grouped by computer.
			isGrouped := present > 0 || !slices.ContainsFunc(l.groupBy, func(key string) bool { return key != computerKey && key != computerNameKey })
			if value, hasValue := l.valueIn(e); isGrouped && hasValue {
				t.value, t.level = value, l.depth
				ticks = append(ticks, t)
			}
		}
	}
	return ticks
}

// largestNumber keeps a sum finite.
const largestNumber = 1e100

func (l *level) valueIn(e *event) (value uint64, isThere bool) {
	if !l.correlation.kind.isNumeric {
		value, present := e.digest(l.measured)
		return value, present == len(l.measured)
	}
	v := e.field(l.measured[0])
	if v == nil {
		return 0, false
	}
	n, isNumber := number(v.text)
	return math.Float64bits(max(min(n, largestNumber), -largestNumber)), isNumber
}

// digest hashes the values of some fields, ignoring case, and counts the fields that are present. It uses SHA-256, so
// that an intruder cannot choose values that collide.
func (e *event) digest(keys []string) (digest uint64, present int) {
	if len(keys) == 0 {
		return 0, 0
	}
	e.digested = e.digested[:0]
	for _, key := range keys {
		var text string
		if v := e.field(key); v != nil && v.text != "" {
			text, present = e.in(v, anyCase), present+1
		}
		e.digested = append(binary.AppendUvarint(e.digested, uint64(len(text))), text...)
	}
	sum := sha256.Sum256(e.digested)
	return binary.LittleEndian.Uint64(sum[:]), present
}

const computerKey, computerNameKey = "computer", "computername"

// field is [event.first] for a correlation, where ComputerName also finds Computer, as in the specification's examples.
func (e *event) field(key string) *value {
	v := e.first(key)
	if v == nil && key == computerNameKey {
		return e.first(computerKey)
	}
	return v
}
