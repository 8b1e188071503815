package sigma

import (
	"fmt"
	"slices"
	"strings"
)

// A standing is how the other rules of one set bear on a rule. It is kept apart from the Rule, which several sets may
// share.
type standing struct {
	// isInput is true if a correlation names the rule, and isGenerated if such a correlation lets it fire by itself all
	// the same.
	isInput, isGenerated bool
	filters              []*Rule
	// branches are the paths by which the rule's matches reach a correlation that can fire.
	branches []*branch
	// kin are the correlations that name the rule, and the rules that it names.
	kin []*Rule
}

func (s *standing) firesAlone() bool { return s == nil || !s.isInput || s.isGenerated }

// A tree is a correlation, and all below it down to the rules that match events.
type tree struct {
	root     *step
	branches []*branch
}

// A step is a rule in a tree.
type step struct {
	*Rule
	depth  uint8
	inputs []*step
}

// A branch leads from a tree's root to one rule that matches events.
type branch struct {
	// tree is the index of the branch's tree in the set, and place is the branch's index in that tree.
	tree  uint16
	place uint8
	base  *Rule
	// levels has each correlation on the way, the root first.
	levels []level
	// shared has the keys that every correlation in the tree groups by. Events that differ in one cannot bear on each other.
	shared []string
}

// A level is a correlation as the events of one branch meet it, with its aliases worked out.
type level struct {
	*step
	input                    uint8
	groupBy, measured, shown []string
}

const (
	mostDepth, mostBranches = 8, 256
	// These limits are for a whole set, whose rules may be a stranger's when a case is replayed.
	mostBranchesInAll, mostFilters = 50_000, 1000
)

// A linker looks up the references between the rules of a set.
type linker struct {
	*Set
	byName map[string][]*Rule
}

func (s *Set) link() {
	l := linker{s, map[string][]*Rule{}}
	for _, r := range s.rules {
		for _, name := range r.names {
			if r.filter == nil {
				l.byName[name] = append(l.byName[name], r)
			}
		}
	}
	var trees []*tree
	branches, filters := 0, 0
	for _, r := range s.rules {
		if r.correlation == nil {
			continue
		}
		t, err := l.plant(r)
		if err == nil && branches+len(t.branches) > mostBranchesInAll {
			err = fmt.Errorf("all correlations together unfold into more than %d rules", mostBranchesInAll)
		}
		if err != nil {
			s.unlinked = append(s.unlinked, Problem{r.File, fmt.Sprintf("the correlation %.100q: %v. It is left out, and the rules that it names fire alone", r.Title, err)})
			continue
		}
		trees, branches = append(trees, t), branches+len(t.branches)
		l.noteInputs(t.root)
	}
	for _, t := range trees {
		if s.standings[t.root.Rule].firesAlone() {
			l.addTree(t)
		}
	}
	for _, r := range s.rules {
		if r.filter == nil {
			continue
		}
		if filters++; filters > mostFilters {
			s.unlinked = append(s.unlinked, Problem{r.File, fmt.Sprintf("the filter %.100q: there are more than %d", r.Title, mostFilters)})
		} else if !l.addFilter(r, trees) {
			s.unlinked = append(s.unlinked, Problem{r.File, fmt.Sprintf("the filter %.100q: no rule that it names is loaded and has its log source", r.Title)})
		}
	}
}

func (l linker) standingOf(r *Rule) *standing {
	if l.standings[r] == nil {
		l.standings[r] = new(standing)
	}
	return l.standings[r]
}

// spelled returns a reference in the spelling of Rule.names, where a UUID is in lower case.
func spelled(reference string) string {
	if id := strings.ToLower(reference); IsUUID(id) {
		return id
	}
	return reference
}

// find looks up a rule that a correlation names. A user's correlation prefers the user's rules, and a built-in one sees
// only built-in rules.
func (l linker) find(from *Rule, reference string) (*Rule, error) {
	for _, isBuiltin := range []bool{from.isBuiltin, true} {
		named, fits := l.byName[spelled(reference)], func(r *Rule) bool { return r.isBuiltin == isBuiltin }
		if at := slices.IndexFunc(named, fits); at >= 0 && slices.ContainsFunc(named[at+1:], fits) {
			return nil, fmt.Errorf("several rules are named %q", reference)
		} else if at >= 0 {
			return named[at], nil
		}
	}
	return nil, fmt.Errorf("no usable rule has the id or name %q", reference)
}

func (l linker) plant(r *Rule) (*tree, error) {
	t := &tree{root: &step{Rule: r}}
	return t, l.grow(t, t.root, nil)
}

func (l linker) grow(t *tree, s *step, above []level) error {
	if s.depth == mostDepth {
		return fmt.Errorf("it leads back to itself, or through more than %d correlations", mostDepth)
	}
	for i, reference := range s.correlation.inputs {
		r, err := l.find(s.Rule, reference)
		if err != nil {
			return err
		}
		input, levels := &step{Rule: r, depth: s.depth + 1}, append(slices.Clip(above), level{step: s, input: uint8(i)})
		switch s.inputs = append(s.inputs, input); {
		case r.correlation != nil:
			if err := l.grow(t, input, levels); err != nil {
				return err
			}
		case len(t.branches) == mostBranches:
			return fmt.Errorf("it unfolds into more than %d rules", mostBranches)
		default:
			t.branches = append(t.branches, &branch{place: uint8(len(t.branches)), base: r, levels: slices.Clone(levels)})
		}
	}
	return nil
}

func (l linker) noteInputs(root *step) {
	for _, input := range root.inputs {
		own, its := l.standingOf(root.Rule), l.standingOf(input.Rule)
		own.kin, its.kin = append(own.kin, input.Rule), append(its.kin, root.Rule)
		// A user's correlation must not keep a built-in rule from firing, since that would leave no trace.
		if root.isBuiltin == input.isBuiltin {
			its.isInput, its.isGenerated = true, its.isGenerated || root.correlation.generate
		}
	}
}

func (l linker) addTree(t *tree) {
	for _, b := range t.branches {
		for i := range b.levels {
			at := &b.levels[i]
			at.groupBy, at.measured, at.shown = b.resolve(i, at.correlation.groupBy), b.resolve(i, at.correlation.measured), b.resolve(i, at.fields)
			l.ask(slices.Concat(at.groupBy, at.measured, at.shown))
		}
		b.tree = uint16(len(l.trees))
		l.standingOf(b.base).branches = append(l.standingOf(b.base).branches, b)
	}
	for field := range t.root.correlation.groupBy {
		if !slices.ContainsFunc(t.branches, func(b *branch) bool { return !b.allGroupBy(b.levels[0].groupBy[field]) }) {
			for _, b := range t.branches {
				b.shared = append(b.shared, b.levels[0].groupBy[field])
			}
		}
	}
	l.trees = append(l.trees, t)
}

func (b *branch) allGroupBy(key string) bool {
	return !slices.ContainsFunc(b.levels, func(l level) bool { return !slices.Contains(l.groupBy, key) })
}

// resolve applies the aliases from one level down, and returns the keys that the branch's events really have.
func (b *branch) resolve(from int, keys []string) []string {
	keys = slices.Clone(keys)
	for _, l := range b.levels[from:] {
		for i, key := range keys {
			for _, reference := range slices.Concat([]string{l.correlation.inputs[l.input]}, l.inputs[l.input].names, b.base.names) {
				if field := l.correlation.aliases[key][reference]; field != "" {
					keys[i] = field
					break
				}
			}
		}
	}
	return keys
}

// addFilter attaches a filter to its rules, and reports whether there are any. A correlation's name stands for the
// rules below it.
func (l linker) addFilter(f *Rule, trees []*tree) (applies bool) {
	targets := l.rules
	if f.filter.targets != nil {
		targets = nil
		for _, reference := range f.filter.targets {
			targets = append(targets, l.byName[spelled(reference)]...)
		}
		for _, t := range trees {
			if slices.Contains(targets, t.root.Rule) {
				for _, b := range t.branches {
					targets = append(targets, b.base)
				}
			}
		}
	}
	for _, r := range targets {
		if f.appliesTo(r) {
			if own := l.standingOf(r); len(own.filters) == 0 || own.filters[len(own.filters)-1] != f {
				own.filters, applies = append(own.filters, f), true
			}
		}
	}
	return applies
}

// WithKin returns the rules, and all others that correlations join them to. In a set of just these, each rule behaves
// as it does in s.
func (s *Set) WithKin(rules []*Rule) (all []*Rule) {
	isListed := map[*Rule]bool{}
	add := func(more []*Rule) {
		for _, r := range more {
			if !isListed[r] {
				all, isListed[r] = append(all, r), true
			}
		}
	}
	add(rules)
	for i := 0; i < len(all); i++ {
		if own := s.standings[all[i]]; own != nil {
			add(own.kin)
		}
	}
	return all
}
