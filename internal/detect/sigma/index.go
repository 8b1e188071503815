package sigma

import (
	"cmp"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// An index finds the few rules that an event could match. Each rule is reduced to clauses, all of which a matching
// event must meet. One pass over each field then finds the needles of all the clauses.
type index struct {
	rules []*Rule
	// wanted has a bit for each clause of each rule.
	wanted []uint8
	always []*Rule
	fields map[string]*finder
	// keywords finds the needles that may be in any field.
	keywords *finder
	// marks has, for each needle, the clauses that it meets.
	marks [][]mark
}

type mark struct {
	rule int32
	bit  uint8
}

// A clause is met when any of its needles is in its field.
type clause []needle

// A needle is a text to look for, in the loosest form. It may be anchored to either end of a value.
type needle struct {
	field, text string
	place       placement
}

// strength is about how rare the needle is.
func (n needle) strength() int { return len(n.text) + bits.OnesCount8(uint8(anywhere&^n.place)) }

const (
	mostClauses = 4
	// mostNeedles bounds the memory of an index. Rules beyond it are tried on every event.
	mostNeedles = 100_000
	// strongEnough is the strength past which one needle is as good as another.
	strongEnough = 16
	// worthFinding is the least strength for any clause after a rule's first. A shorter needle is in most values, and
	// slow to look for.
	worthFinding = 3
)

func newIndex(rules []*Rule) *index {
	x := &index{rules: rules, wanted: make([]uint8, len(rules)), fields: map[string]*finder{}}
	ids, byField := map[needle]int32{}, map[string][]word{}
	for i, r := range rules {
		var clauses []clause
		if len(ids) < mostNeedles {
			clauses = r.condition.clauses()
		}
		for len(clauses) > 1 && clauses[len(clauses)-1].strength() < worthFinding {
			clauses = clauses[:len(clauses)-1]
		}
		if len(clauses) == 0 {
			x.always = append(x.always, r)
		}
		for bit, c := range clauses {
			x.wanted[i] |= 1 << bit
			for _, n := range c {
				id, ok := ids[n]
				if !ok {
					id = int32(len(x.marks))
					ids[n], x.marks, byField[n.field] = id, append(x.marks, nil), append(byField[n.field], word{n.text, n.place, id})
				}
				x.marks[id] = append(x.marks[id], mark{int32(i), 1 << bit})
			}
		}
	}
	for field, words := range byField {
		x.fields[field] = newFinder(words)
	}
	x.keywords = x.fields[anyField]
	delete(x.fields, anyField)
	return x
}

// clauses returns what a node needs in order to be true, the most telling first.
func (n *node) clauses() (clauses []clause) {
	switch n.op {
	case opTest:
		if c := n.test.clause(); len(c) > 0 {
			return []clause{c}
		}
		for i, texts := range n.test.needles {
			// Looking for a short text is slow, and seldom rules anything out.
			if i == mostClauses || i > 0 && shortest(texts) < 4 {
				break
			}
			clauses = append(clauses, nil)
			for _, text := range texts {
				clauses[i] = append(clauses[i], needle{n.test.field, text, anywhere})
			}
		}
	case opAnd:
		for _, o := range n.operands {
			clauses = append(clauses, o.clauses()...)
		}
		slices.SortStableFunc(clauses, func(a, b clause) int { return cmp.Compare(b.strength(), a.strength()) })
		return clauses[:min(len(clauses), mostClauses)]
	case opOr:
		// Joining one clause from each alternative gives a clause for the whole.
		var each [][]clause
		most := 0
		for _, o := range n.operands {
			own := o.clauses()
			if len(own) == 0 {
				return nil
			}
			each, most = append(each, own), max(most, len(own))
		}
		clauses = make([]clause, most)
		for i := range clauses {
			for _, own := range each {
				clauses[i] = append(clauses[i], own[i%len(own)]...)
			}
		}
	}
	return clauses
}

func (c clause) strength() int {
	least := strongEnough
	for _, n := range c {
		least = min(least, n.strength())
	}
	return least
}

func (t *test) clause() (c clause) {
	if t.absent {
		return nil
	}
	for _, p := range t.patterns {
		best := needle{place: anywhere}
		for i, run := range p.runs {
			if !utf8.ValidString(run) {
				return nil // folding may treat it otherwise within a value
			}
			n := needle{t.field, loosest.of(run), anywhere}
			if i == 0 {
				n.place &^= anyStart
			}
			if i == len(p.runs)-1 {
				n.place &^= anyEnd
			}
			if n.strength() > best.strength() || len(n.text) > len(best.text) && n.strength() == best.strength() {
				best = n
			}
		}
		c = append(c, best)
	}
	return c
}

// A sieve is the working memory of [index.candidates]. Its flags are all zero between calls.
type sieve struct {
	found   foundWords
	met     []uint8
	touched []int32
	passed  []*Rule
}

// candidates returns the rules whose clauses the event meets. finders has the finder for each slot of the record's
// layout.
func (x *index) candidates(e *event, finders []*finder) []*Rule {
	s := &e.sieve
	if len(s.found.seen) < len(x.marks) {
		s.found.seen = make([]bool, len(x.marks))
	}
	if len(s.met) < len(x.rules) {
		s.met = make([]uint8, len(x.rules))
	}
	s.found.ids, s.touched, s.passed = s.found.ids[:0], s.touched[:0], append(s.passed[:0], x.always...)
	for i := range e.shown {
		v := &e.shown[i]
		var own *finder
		if v.slot == 0 {
			own = x.fields[v.key]
		} else {
			own = finders[v.slot-1]
		}
		text, inOwn, inKeywords := v.text, own.fitsIn(v.text), v.role == recorded && x.keywords.fitsIn(v.text)
		if (inOwn || inKeywords) && !isASCII(text) {
			text = e.in(v, loosest)
		}
		if inOwn {
			own.find(text, &s.found)
		}
		if inKeywords {
			x.keywords.find(text, &s.found)
		}
	}
	for _, id := range s.found.ids {
		s.found.seen[id] = false
		for _, m := range x.marks[id] {
			if s.met[m.rule] == 0 {
				s.touched = append(s.touched, m.rule)
			}
			s.met[m.rule] |= m.bit
		}
	}
	for _, i := range s.touched {
		if s.met[i] == x.wanted[i] {
			s.passed = append(s.passed, x.rules[i])
		}
		s.met[i] = 0
	}
	return s.passed
}
