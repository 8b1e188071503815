package episode

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/party"
	"exhibit/internal/detect/skeptic"
	"exhibit/internal/evidence/artefact"
	"exhibit/internal/evidence/cloud"
	"exhibit/internal/evidence/registry"
)

// A tie is something that findings can share.
type tie struct {
	sort  tieSort
	value string
}

type tieSort int

const (
	// These ties join findings of any weight, however far apart in time.
	record tieSort = iota
	story
	// These join findings of medium weight or more. standing ties everything that was present at once when the host was
	// collected, such as its memory and its registry.
	file
	standing
	address
	account
	host
	// anyHost joins evidence that names no host, such as memory or a disk, to that which does.
	anyHost
)

const forever = time.Duration(1<<63 - 1)

// reaches says, for each sort of tie, how far apart two grave findings may be and still be joined.
var reaches = [...]time.Duration{
	record: forever, story: forever, file: forever, standing: forever,
	address: 24 * time.Hour, account: 6 * time.Hour, host: 2 * time.Hour, anyHost: 2 * time.Hour,
}

// A finding that is not grave is joined only to findings within this time.
const near = 30 * time.Minute

func tiesOf(v *claim.View, m *member, c Context) (ties []tie) {
	add := func(sort tieSort, value string) {
		if t := (tie{sort, strings.ToLower(value)}); value != "" && !slices.Contains(ties, t) {
			ties = append(ties, t)
		}
	}
	for _, n := range claim.QuotedRecords(m.Finding) {
		if add(record, strconv.Itoa(n)); c.Story[n] != 0 {
			add(story, strconv.Itoa(c.Story[n]))
		}
	}
	r, p := v.Record(m.record), &m.parties
	if a := party.Address(p.Address.Value); a.IsValid() && (p.Attempt.Times > 0 || party.IsOutside(p.Address.Value) || r.Kind == cloud.Kind) {
		add(address, a.String())
	}
	// Attackers everywhere guess at the same few accounts of the same hosts, so those tie an attempt to nothing.
	if IsAttempt(m.Finding) {
		return ties
	}
	add(account, string(party.Person(r, p.Account)))
	// A cloud's record may name the device that an act came from.
	if add(host, string(party.HostName(cmp.Or(p.Host.Value, r.Get("Computer"))))); r.Kind != cloud.Kind {
		add(anyHost, "any")
	}
	if strings.HasPrefix(r.Kind, "memory-") || r.Kind == registry.Kind || artefact.SourceOf(r) == artefact.Task || m.start.IsZero() && p.Host.Value == "" && r.Kind != cloud.Kind {
		add(standing, "all")
	}
	for _, n := range claim.QuotedRecords(m.Finding) {
		for _, subject := range skeptic.Subjects(v.Record(n)) {
			if strings.ContainsAny(subject, ".:") && !strings.HasPrefix(subject, "program ") {
				add(address, subject)
			} else {
				add(file, subject)
			}
		}
	}
	return ties
}

func (m *member) leader() *member {
	for m.with != m {
		m.with = m.with.with
		m = m.with
	}
	return m
}

func join(a, b *member) { b.leader().with = a.leader() }

// isWithin reports whether a tie joins two members, which must be no further apart than most or the tie's own reach. If
// only one member has a time, only an address or a tie that reaches forever joins them.
func (t tie) isWithin(a, b *member, most time.Duration) bool {
	switch reach := reaches[t.sort]; {
	case reach == forever:
		return true
	case t.sort == anyHost && a.namesHostAs(b):
		return false
	case a.start.IsZero() || b.start.IsZero():
		return t.sort == address || a.start.IsZero() == b.start.IsZero()
	default:
		return max(a.start.Sub(b.end), b.start.Sub(a.end)) <= min(reach, most)
	}
}

// namesHostAs reports whether both give their host in the same way, by name or by address, so that two hosts can be told apart.
func (m *member) namesHostAs(other *member) bool {
	a, b := m.parties.Host.Value, other.parties.Host.Value
	return a != "" && b != "" && party.Address(a).IsValid() == party.Address(b).IsValid()
}

// An index has the members with each tie, in order of time.
type index map[tie][]*member

func indexOf(members []*member, isWanted func(*member) bool) index {
	all := index{}
	for _, m := range members {
		if isWanted(m) {
			for _, t := range m.ties {
				all[t] = append(all[t], m)
			}
		}
	}
	return all
}

// chain joins every two members that share a tie of a sort up to last, and are no further apart than most.
func (all index) chain(last tieSort, most time.Duration) {
	// The order of joining decides which member leads a group.
	for _, t := range slices.SortedFunc(maps.Keys(all), func(a, b tie) int { return cmp.Or(int(a.sort-b.sort), strings.Compare(a.value, b.value)) }) {
		members := all[t]
		for i := 1; i < len(members) && t.sort <= last; i++ {
			// A burst that began earlier may have lasted until now, so several earlier members are tried, and not only
			// the last.
			for _, earlier := range members[max(i-32, 0):i] {
				if t.isWithin(earlier, members[i], most) {
					join(earlier, members[i])
				}
			}
		}
	}
}

// find returns the first member that shares a tie with m and that isNear accepts. The firmest ties are tried first.
func (all index) find(m *member, isNear func(tie, *member) bool) *member {
	for _, t := range slices.SortedStableFunc(slices.Values(m.ties), func(a, b tie) int { return int(a.sort - b.sort) }) {
		if at := slices.IndexFunc(all[t], func(other *member) bool { return isNear(t, other) }); at >= 0 {
			return all[t][at]
		}
	}
	return nil
}

func (m *member) isGrave() bool { return m.weighs(bundle.High) }

// heavy returns a function that reports whether a member's group has a member that isHeavy accepts. Later joins do not
// change its answers.
func heavy(members []*member, isHeavy func(*member) bool) func(*member) bool {
	leaders, found := map[*member]bool{}, map[*member]bool{}
	for _, m := range members {
		leaders[m.leader()] = leaders[m.leader()] || isHeavy(m)
	}
	for _, m := range members {
		found[m] = leaders[m.leader()]
	}
	return func(m *member) bool { return found[m] }
}

// group returns the members of each episode, in order of time. Only grave findings can extend an episode. Lighter ones
// are attached to it afterwards, so that a host's daily noise cannot join two days into one.
func group(members []*member) (groups [][]*member) {
	indexOf(members, func(*member) bool { return true }).chain(story, forever)
	indexOf(members, (*member).isGrave).chain(anyHost, forever)

	inGrave := heavy(members, (*member).isGrave)
	anchors, taken := indexOf(members, func(m *member) bool { return inGrave(m) && m.stands() }), map[*member]bool{}
	for _, m := range members {
		if !inGrave(m) && m.stands() && !taken[m.leader()] {
			if anchor := anchors.find(m, func(t tie, other *member) bool { return t.isWithin(m, other, near) }); anchor != nil {
				join(anchor, m)
				taken[anchor.leader()] = true
			}
		}
	}
	inGrave = heavy(members, (*member).isGrave)
	indexOf(members, func(m *member) bool { return !inGrave(m) && m.stands() }).chain(anyHost, near)
	addOrdinary(members)

	isTold, places := heavy(members, (*member).stands), map[*member]int{}
	for _, m := range members {
		if !isTold(m) {
			continue
		}
		at, isKnown := places[m.leader()]
		if !isKnown {
			at, places[m.leader()], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], m)
	}
	return groups
}

// addOrdinary adds a low finding to a grave episode if the finding lies between the episode's first step and its last,
// and shares an account or an address with it.
func addOrdinary(members []*member) {
	inGrave, isTold := heavy(members, (*member).isGrave), heavy(members, (*member).stands)
	first, last := map[*member]time.Time{}, map[*member]time.Time{}
	for _, m := range members {
		if l := m.leader(); inGrave(m) && !m.start.IsZero() {
			if first[l].IsZero() {
				first[l] = m.start
			}
			if m.end.After(last[l]) || last[l].IsZero() {
				last[l] = m.end
			}
		}
	}
	anchors := indexOf(members, func(m *member) bool { return inGrave(m) && m.stands() })
	for _, m := range members {
		if isTold(m) || m.leader() != m || m.start.IsZero() {
			continue
		}
		anchor := anchors.find(m, func(t tie, other *member) bool {
			return (t.sort == account || t.sort == address) && t.isWithin(m, other, near) && !m.start.Before(first[other.leader()]) && !m.start.After(last[other.leader()])
		})
		if anchor != nil {
			join(anchor, m)
		}
	}
}
