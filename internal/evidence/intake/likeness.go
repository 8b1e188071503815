package intake

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence/linux"
	"exhibit/internal/evidence/registry"
	"exhibit/internal/evidence/windows"
)

// A likeness says whether two collections are of the same host. It is unrelated if the evidence shows neither that they
// are nor that they are not.
type likeness int

const (
	otherHost likeness = iota
	unrelated
	sameHost
)

// A host is a collection's files. Its computer may have been renamed, and may hold events of others.
type host struct {
	files []Portion
	// names says when each computer name was last used, and own is this computer's name. findNames fills both in.
	names map[string]time.Time
	own   string
}

// compareHosts compares the computers' own names. If one collection names no computer, or has the other's name only in
// its past, the two are of one host if one has grown from the other. Machines that were made from one image share many
// records, so a file of which each side has records that the other lacks counts against a match.
func compareHosts(ctx context.Context, earlier, given *host) (likeness, error) {
	if maps.Equal(earlier.digests(), given.digests()) {
		return sameHost, nil
	}
	if err := cmp.Or(earlier.findNames(ctx), given.findNames(ctx)); err != nil {
		return 0, err
	}
	otherwise := otherHost
	switch {
	case earlier.own == "" || given.own == "":
		otherwise = unrelated
	case isSameName(earlier.own, given.own):
		return sameHost, nil
	case !earlier.has(given.own) && !given.has(earlier.own):
		return otherHost, nil
	}
	// A large case keeps too few of a file's records to compare, so the file's bytes are compared instead.
	for i := range earlier.files {
		if p := &earlier.files[i]; p.IsSifted() {
			if has, err := isStartOfAny(ctx, p, given.files); !has {
				return otherwise, err
			}
		}
	}
	o, err := overlapOf(ctx, earlier.files, given.files)
	if err != nil {
		return 0, err
	}
	shared, records, loses, differs := o.sought, 0, map[bundle.Text]bool{}, false
	for i, p := range earlier.files {
		shared, loses[p.File.Value.Name] = shared-o.lost[i], o.lost[i] > 0
	}
	for i, p := range given.files {
		records, differs = records+p.Len(), differs || loses[p.File.Value.Name] && o.hasMore[i]
	}
	if shared == o.sought || 2*shared > min(o.sought, records) && !differs {
		return sameHost, nil
	}
	return otherwise, nil
}

// digests returns the digests of the files that give records.
func (h *host) digests() map[bundle.Digest]bool {
	all := map[bundle.Digest]bool{}
	for i := range h.files {
		if h.files[i].Len() > 0 {
			all[h.files[i].digest()] = true
		}
	}
	return all
}

type naming struct {
	name string
	at   time.Time
}

// findNames collects the computer names in the records. The computer's own name is the commonest in the latest records,
// with the domain that it last had.
func (h *host) findNames(ctx context.Context) error {
	if h.names != nil {
		return nil
	}
	const mostLatest, mostNames = 100, 1 << 16
	var latest []naming
	trim := func() {
		slices.SortStableFunc(latest, func(a, b naming) int { return b.at.Compare(a.at) })
		latest = latest[:min(len(latest), mostLatest)]
	}
	h.names = map[string]time.Time{}
	for _, p := range h.files {
		if p.Len() == 0 {
			continue
		}
		err := p.Host.Scan(ctx, func(_ int, records []bundle.Record) func() error {
			some := namingsIn(records)
			return func() error {
				for _, n := range some {
					if last, known := h.names[n.name]; known && n.at.After(last) || !known && len(h.names) < mostNames {
						h.names[n.name] = n.at
					}
				}
				if latest = append(latest, some...); len(latest) > 8*mostLatest {
					trim()
				}
				return nil
			}
		})
		if err != nil {
			return err
		}
	}
	trim()
	counts := map[string]int{}
	for _, n := range latest {
		if counts[n.name]++; counts[n.name] > counts[h.own] {
			h.own = n.name
		}
	}
	if whole := slices.DeleteFunc(slices.Sorted(maps.Keys(h.names)), func(name string) bool { return !strings.HasPrefix(name, h.own+".") }); len(whole) > 0 {
		h.own = slices.MaxFunc(whole, func(a, b string) int { return h.names[a].Compare(h.names[b]) })
	}
	return nil
}

func namingsIn(records []bundle.Record) (all []naming) {
	var last bundle.Text
	var folded string
	for i := range records {
		r := &records[i]
		var name bundle.Text
		switch {
		case r.Kind == windows.KindEvent || r.Kind == windows.KindDetection:
			name = r.Get("Computer")
		case r.Kind == linux.KindEvent && !strings.HasPrefix(string(r.Get("Computer")), "localhost"): // the name of any host that has none
			name = r.Get("Computer")
		case r.Kind == registry.Kind && r.Get("Category") == "system" && r.Get("ValueName") == "ComputerName":
			name = r.Get("ValueData")
		}
		if name != last {
			last, folded = name, clone(strings.ToLower(string(name)))
		}
		if name != "" {
			all = append(all, naming{folded, r.Time})
		}
	}
	return all
}

func (h *host) has(name string) bool {
	for own := range h.names {
		if isSameName(own, name) {
			return true
		}
	}
	return false
}

// isSameName reports whether two names are equal, or differ only in that one has a domain.
func isSameName(a, b string) bool {
	return a == b || strings.HasPrefix(a, b+".") || strings.HasPrefix(b, a+".")
}
