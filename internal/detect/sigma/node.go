package sigma

// A truth is the result of a condition. It is unknown if it depends on a field that the event's log does not record.
type truth int8

const (
	no      truth = -1
	unknown truth = 0
	yes     truth = 1
)

type operator int8

const (
	opTest operator = iota
	opAnd
	opOr
	opNot
)

// A node is a condition, or a part of one.
type node struct {
	op       operator
	operands []*node
	test     *test
	// size counts the tests below it.
	size int
}

func combine(op operator, operands []*node) *node {
	if len(operands) == 1 {
		return operands[0]
	}
	n := &node{op: op, operands: operands}
	for _, o := range operands {
		n.size += o.size
	}
	return n
}

func negate(n *node) *node { return &node{op: opNot, operands: []*node{n}, size: n.size} }

func (n *node) eval(e *event) truth {
	return n.decide(func(t *test) truth {
		result, _ := t.eval(e)
		return result
	})
}

// evalID is eval for an event of which nothing but the id is known.
func (n *node) evalID(e *event) truth {
	return n.decide(func(t *test) (result truth) {
		if t.field == idKey && t.reference == "" {
			result, _ = t.eval(e)
		}
		return result
	})
}

func (n *node) decide(try func(*test) truth) truth {
	switch n.op {
	case opTest:
		return try(n.test)
	case opNot:
		return -n.operands[0].decide(try)
	}
	decisive := yes
	if n.op == opAnd {
		decisive = no
	}
	result := -decisive
	for _, o := range n.operands {
		switch o.decide(try) {
		case decisive:
			return decisive
		case unknown:
			result = unknown
		}
	}
	return result
}

// eachKey gives use the key of each field that the condition names.
func (n *node) eachKey(use func(string)) {
	for _, o := range n.operands {
		o.eachKey(use)
	}
	if n.op == opTest {
		use(n.test.field)
		use(n.test.reference)
	}
}

// witnesses are the places in a record of the values that passed a test, and of those that had to fail one.
type witnesses struct{ matched, unmatched []int }

func (w *witnesses) gather(n *node, e *event, want truth) {
	switch {
	case n.eval(e) != want:
	case n.op == opNot:
		w.gather(n.operands[0], e, -want)
	case n.op != opTest:
		for _, o := range n.operands {
			w.gather(o, e, want)
		}
	case want == yes:
		if _, v := n.test.eval(e); v != nil {
			w.matched = v.appendPlaces(w.matched)
		}
		if n.test.reference != "" {
			w.matched = e.first(n.test.reference).appendPlaces(w.matched)
		}
	case n.test.field != anyField:
		for _, v := range e.shown {
			if v.isIn(n.test.field) && v.role <= renamed {
				w.unmatched = v.appendPlaces(w.unmatched)
			}
		}
	}
}

// A test looks at one field, and passes if any value of that name does.
type test struct {
	field string
	// A test has either patterns, which are matched with the value in the given form, or the function accepts.
	patterns []pattern
	form     form
	accepts  func(*value, *event) bool
	// needles has lists of texts, the most telling first. A value that accepts takes always contains one text from each
	// list.
	needles [][]string
	// absent makes the test pass when there is no such field.
	absent bool
	// ofPresence is true if it asks only whether the field is there.
	ofPresence bool
	// reference is the other field of a comparison.
	reference string
}

func (t *test) eval(e *event) (truth, *value) {
	if t.reference != "" {
		if e.referenced = e.first(t.reference); e.referenced == nil && e.partial {
			return unknown, nil
		}
	}
	present := false
	for i := range e.shown {
		if v := &e.shown[i]; v.isIn(t.field) && (v.role != aside || !t.ofPresence) {
			if present = present || v.role != aside; t.passes(v, e) {
				return yes, v
			}
		}
	}
	switch {
	case !present && e.partial:
		return unknown, nil
	case !present && t.absent:
		return yes, nil
	}
	return no, nil
}

func (t *test) passes(v *value, e *event) bool {
	if t.accepts != nil {
		return t.accepts(v, e)
	}
	text := e.in(v, t.form)
	for i := range t.patterns {
		if t.patterns[i].matches(text) {
			return true
		}
	}
	return false
}
