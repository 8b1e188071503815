package bundle

import "slices"

// Pages, the terminal and the producer ask these things of a case. No check does.

// Bytes returns the file that was opened. Callers must not change it.
func (b *Bundle) Bytes() []byte { return b.file }

// Opening returns the line of part n, its salt and the digest that the two
// commit to. The bytes are nil if the copy does not show that part.
func (b *Bundle) Opening(n int) (canonical []byte, salt, commitment Digest) {
	if n < 1 || n > len(b.refs) {
		return nil, salt, commitment
	}
	if _, withheld := b.refs[n-1].slot.state(); *withheld {
		return nil, salt, commitment
	}
	lines, _ := splitLines(b.members[partsName], len(b.refs))
	commitment, _ = b.DigestOf(n, lines[n-1])
	return lines[n-1], b.salts(n), commitment
}

// DigestOf returns what line would commit to as part n, which the copy must show
// whole. It is false for a line that must be taken in pieces and is no record.
func (b *Bundle) DigestOf(n int, line []byte) (_ Digest, ok bool) {
	return b.readShown(n, line, new(Part[Record]))
}

// Reviews returns the reviews in this copy that [Bundle.OpenReview] accepts.
func (b *Bundle) Reviews() (reviews []*HumanReview) {
	list, _ := b.Addenda()
	for _, a := range list {
		if a.Kind != ReviewKind {
			continue
		}
		if r, err := b.OpenReview(a); err == nil {
			reviews = append(reviews, r)
		}
	}
	return reviews
}

// UnpackedSize returns the most that [Open] would unpack from a file, for a
// reader who has less memory than the format's limits ask for.
func UnpackedSize(data []byte) (total uint64) {
	if z, err := readDirectory(data); err == nil {
		for _, f := range z.File {
			total += min(f.UncompressedSize64, MaxSize+1)
		}
	}
	return total
}

// Fallbacks returns the cause for each stage that fell back, in order.
func (c *Case) Fallbacks() (causes []string) {
	for _, a := range c.Agents() {
		if a.FellBack {
			causes = append(causes, a.Cause)
		}
	}
	return causes
}

// Tokens adds up the agents' counts. It is false if this copy withholds any.
func (c *Case) Tokens() (sum Tokens, known bool) {
	for _, a := range c.Agents() {
		if a.Tokens == nil {
			continue
		}
		if a.Tokens.Withheld {
			return Tokens{}, false
		}
		sum = sum.Plus(a.Tokens.Value)
	}
	return sum, true
}

// ActionNames returns the catalogue names of the proposed actions, each once.
func (c *Case) ActionNames() []string {
	names, seen := []string{}, map[string]bool{}
	for _, a := range c.Remediation.Actions {
		if !seen[a.Name] {
			names, seen[a.Name] = append(names, a.Name), true
		}
	}
	return names
}

// AuthorOf returns who is credited. Format 1 credits nobody: there it is the
// rules if no model took part in the case, and otherwise "", for not known.
func (c *Case) AuthorOf(credit Credit) Author {
	if credit.Author == "" && !c.hasModel() {
		return ByRules
	}
	return credit.Author
}

// Total returns input and output together.
func (t Tokens) Total() int { return t.Input + t.Output }

// Plus returns the sum.
func (t Tokens) Plus(u Tokens) Tokens { return Tokens{t.Input + u.Input, t.Output + u.Output} }

// Total counts the cases of all grades.
func (t Tally) Total() int { return t.True + t.Benign + t.False }

// Valid reports whether the method is known, and the counts can all be true.
func (e *ErrorRate) Valid() bool {
	return (e.Method == TimeOrdered || slices.Contains(methods, e.Method)) && e.addsUp()
}
