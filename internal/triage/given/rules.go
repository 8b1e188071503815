package given

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/coverage"
)

// rulesByFile has the rules that were found in each file.
type rulesByFile map[*File]*sigma.Set

// findRules looks for the files whose rules, together with the built-in ones, have the sealed digest.
func (s *sorter) findRules() {
	installed := coverage.References(s.sealed, coverage.RulesFormat)
	found := rulesByFile{}
	for _, f := range s.unsorted() {
		if set := f.rules(f.IsAmong(installed)); set != nil {
			found[f] = set
		}
	}
	// Order decides between rules that share an id, so it must be the same as in a run: a folder as it is walked, and the
	// installed ZIP last.
	files := filter(s.files, func(f *File) bool { return found[f] != nil })
	slices.SortStableFunc(files, func(a, b *File) int {
		return cmp.Or(cmp.Compare(a.Item, b.Item), slices.Compare(strings.Split(a.Path, "/"), strings.Split(b.Path, "/")))
	})
	isInstalled := func(f *File) bool { return f.IsAmong(installed) }
	files = append(slices.DeleteFunc(slices.Clone(files), isInstalled), filter(files, isInstalled)...)

	var used []*File
	setup := s.sealed.Intake.Setup
	if setup != nil && setup.Value.Rules > 0 && setup.Value.RulesDigest != sigma.Builtin().Digest() {
		used, s.Rules = found.matching(files, setup.Value)
		n := Need{Role: Rules, SHA256: setup.Value.RulesDigest, IsMet: s.Rules != nil}
		for _, zip := range installed {
			n.Name, n.SHA256 = zip.Name, zip.SHA256
		}
		// Rules that are part of the evidence do not count as a mistaken try at giving the sealer's.
		s.need(n, slices.ContainsFunc(files, func(f *File) bool { return !s.isOriginal(f) }))
	}
	roles := map[*File]Role{}
	for _, f := range used {
		roles[f] = Rules
	}
	for _, f := range files {
		// An archive in a collection may hold a log besides.
		if !f.isZIP() || !s.isInCollection(f) {
			s.setAside(f, cmp.Or(roles[f], OtherRules))
		}
	}
	for _, item := range byItem(files) {
		s.setAsideAmong(item)
	}
}

// rules returns nil unless the file has a rule that can be used.
func (f *File) rules(isInstalled bool) *sigma.Set {
	switch {
	case isInstalled:
	case f.isZIP():
		// An archive of evidence may have a rule or two in it.
		if names := f.members(); f.Size > sigma.MaxZIPSize || 2*len(slices.DeleteFunc(slices.Clone(names), sigma.IsRuleName)) > len(names) {
			return nil
		}
	case !sigma.IsRuleName(f.Path) && (!f.isLoose() || !f.mayBeRule()):
		return nil
	}
	sources, _, err := sigma.ReadFile(f.Path, f.reader())
	if err != nil {
		return nil
	}
	set, _ := sigma.Parse(sources)
	if len(set.Rules()) == 0 {
		return nil
	}
	return set
}

// mayBeRule guesses from a file's text whether it is a rule. A run takes a rule that is given by itself under any name.
func (f *File) mayBeRule() bool {
	const largest = 2 << 20
	if f.Size > largest {
		return false
	}
	text, _ := f.Bytes()                                                   // what cannot be read is no rule
	text = bytes.ReplaceAll(text[:min(len(text), 64<<10)], []byte{0}, nil) // it may be UTF-16
	return bytes.HasPrefix(bytes.TrimLeft(text, "\xff\xfe\ufeff"), []byte("title:")) || bytes.Contains(text, []byte("\ntitle:"))
}

// matching returns the files whose rules are the sealed set, and that set, or nil.
func (found rulesByFile) matching(files []*File, sealed bundle.Setup) ([]*File, *sigma.Set) {
	for some := range selections(files) {
		ids := map[string]bool{}
		sets := make([]*sigma.Set, len(some))
		for i, f := range some {
			sets[i] = found[f]
		}
		for _, set := range append(sets[:len(sets):len(sets)], sigma.Builtin()) {
			for _, r := range set.Rules() {
				ids[r.ID] = true
			}
		}
		// Counting is far cheaper than making the set.
		if len(ids) != sealed.Rules {
			continue
		}
		if all := sigma.Builtin().With(sets...); all.Digest() == sealed.RulesDigest {
			return some, all
		}
	}
	return nil, nil
}

// selections yields the sets of files that the sealer may have run, since a reader may give more files, or give them in
// another order. First come all the files. Then, if there are few enough to try, comes each choice of the items, and
// each choice of what lies directly within them.
func selections(files []*File) iter.Seq[[]*File] {
	const mostParts = 8
	return func(yield func([]*File) bool) {
		if !yield(files) {
			return
		}
		var within [][]*File
		for _, item := range byItem(files) {
			depth := len(commonFolders(item))
			within = append(within, groupBy(item, func(f *File) place { return placesOf(f)[depth] })...)
		}
		for _, parts := range [][][]*File{byItem(files), within} {
			for chosen := 1; len(parts) <= mostParts && chosen < 1<<len(parts); chosen++ {
				var some [][]*File
				for i, part := range parts {
					if chosen&(1<<i) != 0 {
						some = append(some, part)
					}
				}
				forwards := slices.Concat(some...)
				if slices.Reverse(some); !yield(forwards) || len(some) > 1 && !yield(slices.Concat(some...)) {
					return
				}
			}
		}
	}
}

// commonFolders returns the folders that hold all of one item's files, the outermost first.
func commonFolders(item []*File) []place {
	folders := placesOf(item[0])
	return slices.DeleteFunc(folders[:len(folders)-1], func(p place) bool {
		return slices.ContainsFunc(item, func(f *File) bool { return !p.holds(f) })
	})
}

// setAsideAmong sets aside the other files in a folder of rules, such as a licence. It does so only if most of the
// folder is rules, and the folder is no part of a collection.
func (s *sorter) setAsideAmong(rules []*File) {
	folders := commonFolders(rules)
	if len(folders) == 0 {
		return
	}
	folder := folders[len(folders)-1]
	rest := filter(s.unsorted(), folder.holds)
	if len(rest) < len(rules) && !folder.holds(s.chosen) && !s.isInCollection(rules[0]) {
		for _, f := range rest {
			f.Role = AmongRules
		}
	}
}
