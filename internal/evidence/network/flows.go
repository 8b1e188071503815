package network

import (
	"errors"
	"strconv"
	"time"

	"exhibit/internal/evidence"
)

// These bound the memory that a capture of any size takes.
const (
	mostFlows   = 1 << 17
	longestHead = 16 << 10
	mostWaiting = 1 << 11
)

type flow struct {
	ends
	first       int
	start, last time.Time
	// packets and bytes count what the source sent, and then what the destination did.
	packets, bytes [2]int
	// opening is the sequence number of the SYN, which tells a new connection on the same ports from a repeat.
	opening uint32
	sides   [2]stream
}

// A stream is one direction of TCP, followed just far enough to read a request's head.
type stream struct {
	started bool
	next    uint32
	// head is the start of a message that later segments will complete.
	head []byte
}

type flowTable struct {
	out     *evidence.Sink
	byEnds  map[ends]*flow
	inOrder []*flow
	waiting int
}

func newFlowTable(out *evidence.Sink) *flowTable {
	return &flowTable{out: out, byEnds: map[ends]*flow{}}
}

func (t *flowTable) add(p *packet) error {
	if len(t.inOrder) == mostFlows {
		if err := t.flush(); err != nil {
			return err
		}
	}
	f, side := t.find(p), 0
	if f.ends != p.ends {
		side = 1
	}
	f.packets[side]++
	f.bytes[side] += p.size
	if p.time.After(f.last) {
		f.last = p.time
	}
	switch {
	case len(p.payload) == 0:
		return nil
	case p.tcp != nil:
		return t.follow(f, &f.sides[side], p)
	case isDNSPort(p.ends):
		return t.addDNS(f, p, p.payload)
	}
	return nil
}

func (t *flowTable) find(p *packet) *flow {
	f := t.byEnds[p.ends]
	if f == nil {
		f = t.byEnds[p.reversed()]
	}
	opens := p.tcp != nil && p.tcp.SYN && !p.tcp.ACK
	if f != nil && (!opens || f.opening == p.tcp.Seq) {
		return f
	}
	f = &flow{ends: p.ends, first: p.number, start: p.time, last: p.time}
	if opens {
		f.opening = p.tcp.Seq
	} else if p.tcp != nil && p.tcp.SYN || p.from.Port() < 1024 && p.to.Port() >= 1024 {
		f.ends = p.reversed() // the capture began with the server's answer
	}
	delete(t.byEnds, f.reversed())
	t.byEnds[f.ends], t.inOrder = f, append(t.inOrder, f)
	return f
}

var errHead = errors.New("the head of a request is incomplete or too long")

func (t *flowTable) follow(f *flow, s *stream, p *packet) error {
	gap := int32(p.tcp.Seq - s.next)
	if s.started && gap < 0 && (s.head != nil || !startsMessage(p) || gap >= -int32(len(p.payload))) {
		return nil // sent again
	}
	data := p.payload
	if s.head != nil {
		if t.waiting--; gap == 0 {
			data = append(s.head, data...)
		} else {
			t.out.Lose(p.position(), errHead)
		}
	}
	s.started, s.next, s.head = true, p.tcp.Seq+uint32(len(p.payload)), nil
	whole, err := t.addMessage(f, p, data)
	switch {
	case whole:
	case len(data) > longestHead || t.waiting == mostWaiting:
		t.out.Lose(p.position(), errHead)
	default:
		s.head, t.waiting = append([]byte(nil), data...), t.waiting+1
	}
	return err
}

// record starts a record about the flow, with the client as its source.
func (f *flow) record(kind string, p *packet) evidence.Record {
	r := evidence.NewRecord(kind, p.position())
	r.Put("Tool", "capture")
	if r.SetTime(p.time) {
		r.Put("Time", r.Time.Format(time.RFC3339Nano))
	}
	r.Put("FlowId", strconv.Itoa(f.first))
	r.Put("SourceIp", f.from.Addr().String())
	r.Put("DestinationIp", f.to.Addr().String())
	if f.from.Port() != 0 || f.to.Port() != 0 {
		r.Put("SourcePort", strconv.Itoa(int(f.from.Port())))
		r.Put("DestinationPort", strconv.Itoa(int(f.to.Port())))
	}
	r.Put("Protocol", f.protocol)
	return r
}

// flush gives out the flows in the order in which they began.
func (t *flowTable) flush() error {
	flows := t.inOrder
	t.byEnds, t.inOrder, t.waiting = map[ends]*flow{}, nil, 0
	for _, f := range flows {
		r := f.record(Flow, &packet{number: f.first, time: f.start})
		r.Put("Duration", strconv.FormatFloat(f.last.Sub(f.start).Seconds(), 'f', 6, 64))
		for side, name := range []string{"Source", "Destination"} {
			r.Put(name+"Packets", strconv.Itoa(f.packets[side]))
			r.Put(name+"Bytes", strconv.Itoa(f.bytes[side]))
			if f.sides[side].head != nil {
				t.out.Lose(string(r.Position), errHead)
			}
		}
		if err := t.out.Add(r); err != nil {
			return err
		}
	}
	return nil
}
