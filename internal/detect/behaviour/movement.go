package behaviour

import (
	"maps"
	"slices"

	"exhibit/internal/detect/party"
)

// A foothold is a host on which an intruder was, and the account that was used there.
type foothold struct {
	host, account key
	at            point
	story         *story
}

// findMovement looks for logons to another host from one that the intruder holds, or with the account that was taken.
func (f *following) findMovement() {
	var holds []foothold
	for i := range f.graves {
		if g := &f.graves[i]; g.host != 0 && g.act != failure {
			holds = append(holds, foothold{g.host, g.account, g.point, f.newStory(suspected)})
		}
	}
	entries := f.entries
	for range mostHops {
		for _, e := range entries {
			if e.kind.trust == hostile && e.host != 0 {
				holds = append(holds, foothold{e.host, e.account, e.point, e.story})
			}
		}
		before := len(f.entries)
		f.moveFrom(holds)
		holds, entries = nil, f.entries[before:]
		f.findReturns(entries)
	}
}

func (f *following) moveFrom(holds []foothold) {
	if len(holds) == 0 {
		return
	}
	type move struct {
		Trace
		from *foothold
	}
	moves := map[key]*move{}
	f.scan(func(t *Trace) {
		if t.act != logon || t.way != party.Network && t.way != party.Remote || t.has(outside) || t.source() == t.host {
			return
		}
		// An account that came this way before the intrusion is only at work. The first logon by this key shows whether
		// it did.
		k := join(t.host, t.account, t.source())
		from := t.station
		if from == 0 {
			from = f.hostAt[t.address]
		}
		for i := range holds {
			h := &holds[i]
			// The account's owner may still be at work, from their usual source.
			isFrom := from == h.host || from == 0 && t.account == h.account && h.story.trust == hostile && !f.cameBefore(t, h.at)
			if isFrom && t.host != h.host && h.at.time <= f.known[k].time && t.time <= h.at.time+stay && h.at.time <= t.time && (moves[k] == nil && len(moves) < mostStarts || moves[k] != nil && isBetterWitness(t, &moves[k].Trace)) {
				moves[k] = &move{*t, h}
			}
		}
	})
	for _, m := range slices.SortedFunc(maps.Values(moves), func(a, b *move) int { return a.compare(b.point) }) {
		kinds := moved
		if m.way == party.Network && f.controllers[m.host] {
			kinds = metController
		}
		if !f.isHostile(&m.Trace) {
			f.addEntry(kinds[m.from.story.trust == hostile], &m.Trace, m.from.at.number).story.merge(m.from.story)
		}
	}
}
