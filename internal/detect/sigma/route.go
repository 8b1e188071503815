package sigma

import (
	"encoding/binary"
	"slices"
	"sync"
)

// A route takes the events of one channel and id to rules that could fire on them.
type route struct {
	feed  *feed
	index *index
}

// A group is one feed of a log source, and that log source's rules, by their indexes in the set.
type group struct {
	feed  *feed
	rules []int
}

// asRecorded is the feed of all the rules that see an event as it is.
var asRecorded = new(feed)

// routesOf returns an origin's routes. They are cached in the set as well as in layouts, since the garbage collector
// empties the pool of events that holds those.
func (s *Set) routesOf(o origin) []route {
	s.indexing.Lock()
	routes, isKnown := s.routed[o]
	s.indexing.Unlock()
	if !isKnown {
		routes = s.routes(o)
		s.indexing.Lock()
		defer s.indexing.Unlock()
		if len(s.routed) == mostLayouts {
			clear(s.routed)
		}
		s.routed[o] = routes
	}
	return routes
}

// routes works out an origin's routes. It leaves out the rules that the event id alone rules out, and joins the groups
// that can share an index, so that most events are searched only once.
func (s *Set) routes(o origin) (routes []route) {
	origins := slices.Compact([]origin{{kind: o.kind}, {kind: o.kind, channel: o.channel}, o})
	if o.channel == "" {
		origins = origins[:1]
	}
	idAlone := &event{shown: []value{{key: idKey, text: o.id}}}
	var joined []int
	for _, within := range origins {
		for _, g := range s.groups[within] {
			if g.feed.translate != nil || g.feed.only != nil {
				routes = append(routes, route{g.feed, s.indexOf(g.rules)})
				continue
			}
			for _, i := range g.rules {
				if o.id == "" || s.rules[i].condition.evalID(idAlone) != no {
					joined = append(joined, i)
				}
			}
		}
	}
	if slices.Sort(joined); len(joined) > 0 {
		routes = append(routes, route{asRecorded, s.indexOf(joined)})
	}
	return routes
}

// mostIndexes is several times what SigmaHQ's rules can need.
const mostIndexes = 1024

// indexOf returns the index of some rules. It is built when its first event comes, since most cases need few of the
// indexes.
func (s *Set) indexOf(places []int) *index {
	var key []byte
	for _, i := range places {
		key = binary.AppendUvarint(key, uint64(i))
	}
	s.indexing.Lock()
	build := s.indexes[string(key)]
	if build == nil {
		if len(s.indexes) == mostIndexes {
			clear(s.indexes)
		}
		build = sync.OnceValue(func() *index {
			rules := make([]*Rule, len(places))
			for n, i := range places {
				rules[n] = s.rules[i]
			}
			return newIndex(rules)
		})
		s.indexes[string(key)] = build
	}
	s.indexing.Unlock()
	return build()
}
