package bundle

import (
	"bytes"
	"fmt"
	"slices"
)

// checkParts recomputes the commitment of every part that the copy shows. It
// returns the parts' lines and the numbers of those that differ.
func (b *Bundle) checkParts(commitments [][]byte) (lines [][]byte, differ []int, err error) {
	if err := b.readSalts(); err != nil {
		return nil, nil, err
	}
	lines, ok := splitLines(b.members[partsName], len(commitments))
	if !ok {
		return nil, nil, fmt.Errorf("%s does not have the %d lines that were sealed", partsName, len(commitments))
	}
	var computed []byte
	for i, line := range lines {
		same := string(line) == placeholder
		if _, withheld := b.refs[i].slot.state(); !*withheld {
			computed = appendCommitment(computed[:0], b.refs[i].kind, b.salts(i+1), line)
			same = bytes.Equal(computed, commitments[i])
		}
		if !same {
			differ = append(differ, i+1)
		}
	}
	return lines, differ, nil
}

// readSalts also marks as withheld the parts that have no salt.
func (b *Bundle) readSalts() error {
	if b.isComplete() {
		lines, ok := splitLines(b.members[seedName], 1)
		if !ok || b.Case.Seed.UnmarshalText(lines[0]) != nil {
			return fmt.Errorf("%s does not hold a seed", seedName)
		}
		b.salts = newSalter(b.Case.Seed).salt
		return nil
	}
	lines, ok := splitLines(b.members[saltsName], len(b.refs))
	if !ok {
		return fmt.Errorf("%s does not have a line for each of the %d parts", saltsName, len(b.refs))
	}
	salts := make([]Digest, len(lines))
	for i, line := range lines {
		if string(line) == noSalt {
			_, withheld := b.refs[i].slot.state()
			*withheld = true
			b.Withheld[b.refs[i].kind]++
		} else if salts[i].UnmarshalText(line) != nil {
			return fmt.Errorf("line %d of %s is not a salt", i+1, saltsName)
		}
	}
	if len(b.Withheld) == 0 {
		return fmt.Errorf("the copy withholds nothing, yet has no %s", seedName)
	}
	b.salts = func(number int) Digest { return salts[number-1] }
	return nil
}

func (b *Bundle) readParts(lines [][]byte) error {
	for i, ref := range b.refs {
		if _, withheld := ref.slot.state(); *withheld {
			continue
		}
		if err := ref.slot.parseJSON(lines[i]); err != nil {
			return fmt.Errorf("part %d (%s): %w", i+1, ref.kind, err)
		}
	}
	return nil
}

// readOriginals pairs each original part that is shown with its member.
func (b *Bundle) readOriginals() (differ []int, err error) {
	paired := map[string]bool{}
	for _, s := range b.Case.Intake.Sources {
		if s.Original == nil || s.Original.Withheld {
			continue
		}
		name := originals.name(s.Original.Number)
		data, ok := b.members[name]
		if !ok {
			return nil, fmt.Errorf("member %s is missing", name)
		}
		if Sum(data) != s.Original.Value.SHA256 {
			differ = append(differ, s.Original.Number)
		}
		s.Original.Value.Data, paired[name] = data, true
	}
	for _, name := range b.members.names() {
		if originals.number(name) > 0 && !paired[name] {
			return nil, fmt.Errorf("member %s does not belong in this bundle", name)
		}
	}
	slices.Sort(differ)
	return differ, nil
}
