package intel

import (
	"bytes"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"exhibit/bundle"
)

// An index is one of a set's tables of texts.
type index int

const (
	domains index = iota
	urls
	emails
	hashes
	// paths match at the end of a longer path, and so on any drive or mounted image. Unix's absolute paths are
	// rootedPaths.
	paths
	rootedPaths
	indexes
)

const ipv4, ipv6 = 0, 1

func familyOf(a netip.Addr) int {
	if a.Is4() {
		return ipv4
	}
	return ipv6
}

// A Set is the indicators of some feeds, ready to match. It is safe for concurrent use. A nil Set has no indicators.
type Set struct {
	feeds   []*Feed
	entries []entry
	// byValue and byNetwork give the last entry with a value. An address is a network of one.
	byValue   [indexes]map[string]int32
	byNetwork map[netip.Prefix]int32
	// bits has the prefix lengths of the listed networks, for IPv4 and IPv6. hosts has the hosts of the listed URLs.
	bits  [2][]int
	hosts map[string]bool
	// pathLengths has, for each token that listed paths end in, the lengths of those paths in rising order.
	pathLengths map[string][]int
	scans       sync.Pool
}

// An entry is an indicator, by its feed and its place there. earlier is the entry before it with the same value, or -1.
type entry struct{ feed, place, earlier int32 }

// NewSet makes a set of feeds, or nil if there are none. It takes each file once, in the order of their digests, so
// that neither their names nor the order of flags matters.
func NewSet(feeds []*Feed) *Set {
	if len(feeds) == 0 {
		return nil
	}
	feeds = slices.Clone(feeds)
	slices.SortStableFunc(feeds, func(a, b *Feed) int { return bytes.Compare(a.File.SHA256[:], b.File.SHA256[:]) })
	s := &Set{
		feeds:     slices.CompactFunc(feeds, func(a, b *Feed) bool { return a.File.SHA256 == b.File.SHA256 }),
		byNetwork: map[netip.Prefix]int32{}, hosts: map[string]bool{}, pathLengths: map[string][]int{},
	}
	s.scans.New = func() any { return &scan{Set: s} }
	for i := range s.byValue {
		s.byValue[i] = map[string]int32{}
	}
	for n, f := range s.feeds {
		s.entries = slices.Grow(s.entries, len(f.Indicators))
		for place, i := range f.Indicators {
			s.add(i, entry{feed: int32(n), place: int32(place)})
		}
	}
	return s
}

func (s *Set) add(i Indicator, e entry) {
	switch i.Kind {
	case Address, Network:
		network, err := netip.ParsePrefix(i.Value)
		if err != nil {
			a, _ := netip.ParseAddr(i.Value)
			network = netip.PrefixFrom(a, a.BitLen())
		}
		if sizes := &s.bits[familyOf(network.Addr())]; network.IsValid() {
			*sizes = with(*sizes, network.Bits())
			link(s, s.byNetwork, network, e)
		}
	case Domain:
		link(s, s.byValue[domains], i.Value, e)
	case URL:
		s.hosts[i.Value[:strings.IndexAny(i.Value+"/", "/?")]] = true
		link(s, s.byValue[urls], i.Value, e)
	case Email:
		link(s, s.byValue[emails], i.Value, e)
	case Hash:
		link(s, s.byValue[hashes], i.Value, e)
	case File:
		in, key, tail := paths, strings.ReplaceAll(i.Value, "/", `\`), lastToken(i.Value)
		for strings.Contains(key, `\\`) {
			key = strings.ReplaceAll(key, `\\`, `\`)
		}
		if strings.HasPrefix(i.Value, "/") {
			in = rootedPaths
		}
		s.pathLengths[tail] = with(s.pathLengths[tail], len(key))
		link(s, s.byValue[in], key, e)
	}
}

// with inserts n into a sorted list, unless it is there already.
func with(numbers []int, n int) []int {
	if at, has := slices.BinarySearch(numbers, n); !has {
		return slices.Insert(numbers, at, n)
	}
	return numbers
}

// link adds an entry to the chain of those with its value, unless it could never be chosen over the one before it.
func link[K comparable](s *Set, last map[K]int32, key K, e entry) {
	earlier, isKnown := last[key]
	if e.earlier = earlier; !isKnown {
		e.earlier = -1
	} else if a, b := s.indicator(s.entries[earlier]), s.indicator(e); a.Rated == b.Rated && a.From.Equal(b.From) && a.Until.Equal(b.Until) {
		return
	}
	last[key], s.entries = int32(len(s.entries)), append(s.entries, e)
}

func (s *Set) indicator(e entry) *Indicator { return &s.feeds[e.feed].Indicators[e.place] }

// Feeds returns the set's feeds, in the order in which a case lists them.
func (s *Set) Feeds() []*Feed {
	if s == nil {
		return nil
	}
	return s.feeds
}

// Has reports whether one of the feeds is the file with that digest.
func (s *Set) Has(digest bundle.Digest) bool {
	return slices.ContainsFunc(s.Feeds(), func(f *Feed) bool { return f.File.SHA256 == digest })
}
