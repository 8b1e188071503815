package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/crypto/ssh"
)

// ErrNoBundle is returned for a file that is something else altogether.
var ErrNoBundle = errors.New("it is neither a case bundle nor a case page")

// A Bundle is a copy of a case that is unchanged since Sealer signed it.
type Bundle struct {
	Manifest    Manifest
	Fingerprint Digest
	// Sealer came with the bundle. It is a claim until the reader trusts it.
	Sealer ssh.PublicKey
	Case   *Case
	// Withheld counts the parts of each kind that this copy does not show, masked records among them.
	Withheld map[Kind]int
	// Links, and the top three levels of the records' tree, are as Open computed them.
	Links      [len(Stages)]Link
	RecordTree Branch

	file    []byte
	members members
	refs    []reference
	salts   func(number int) Digest
	// named has the records that are committed to in pieces.
	named map[int]bool
	story func() (*Story, error)
}

// Open checks a bundle and returns it. The error is [ErrNoBundle],
// [ErrNewerFormat] or a [*Damage]. The bundle may share memory with data.
func Open(data []byte) (*Bundle, error) {
	if !looksLikeZIP(data) {
		return nil, ErrNoBundle
	}
	d := &Damage{Faults: map[Aspect]string{}}
	a, err := openArchive(data)
	if a != nil && !slices.ContainsFunc(everyCopyHas, func(name string) bool { return a.files[name] != nil }) {
		return nil, ErrNoBundle
	}
	b := &Bundle{file: data, members: members{}, Withheld: map[Kind]int{}}
	if err == nil {
		err = b.unpack(a, manifestName, sealName)
	}
	if err != nil {
		d.note(aspectMembers, err)
		return nil, d
	}
	// The seal comes before anything that the manifest says, and before the
	// bulk is unpacked.
	err = b.checkSeal()
	if errors.Is(err, ErrNewerFormat) {
		return nil, err
	}
	if d.note(aspectSeal, err) && d.note(aspectMembers, b.unpackRest(a)) {
		// A member that differs does not end the search: later checks say where.
		d.note(aspectMembers, b.checkDigests())
		b.checkContents(d)
	}
	if len(d.Faults) > 0 {
		return nil, d
	}
	b.story = sync.OnceValues(b.openStory)
	return b, nil
}

func (b *Bundle) unpack(a *archive, names ...string) (err error) {
	for _, name := range names {
		if b.members[name] != nil {
			continue
		}
		if b.members[name], err = a.read(name); err != nil {
			return err
		}
	}
	return nil
}

// checkSeal reads the manifest only if its signature holds. The manifest must name the
// key that signed it, or anyone could sign another's case and keep its fingerprint.
func (b *Bundle) checkSeal() (err error) {
	b.Fingerprint = Sum(b.members[manifestName])
	b.Sealer, err = openSigned(b.members[manifestName], b.members[sealName], NamespaceSeal, &b.Manifest)
	if err != nil {
		return fmt.Errorf("%s: %w", manifestName, err)
	}
	if KeyText(b.Sealer) != b.Manifest.Sealer {
		return errors.New("the seal was made by another key than the one that the manifest names")
	}
	return nil
}

// unpackRest refuses any member that the format does not name. Nothing would hold it
// to the seal, yet whoever unzipped the bundle would take it for part of the case.
func (b *Bundle) unpackRest(a *archive) error {
	names := slices.Concat(everyCopyHas, []string{seedName, sumsName})
	if a.files[saltsName] != nil && a.files[seedName] == nil {
		names = slices.Concat(everyCopyHas, []string{saltsName})
	}
	for _, name := range slices.Sorted(maps.Keys(a.files)) {
		switch {
		case originals.number(name) > 0 || addenda.number(name) > 0:
			names = append(names, name)
		case !slices.Contains(names, name):
			return fmt.Errorf("member %s does not belong in this bundle", quoteName(name))
		}
	}
	return b.unpack(a, names...)
}

// isComplete reports whether the copy has the seed, and so every part.
func (b *Bundle) isComplete() bool { _, ok := b.members[seedName]; return ok }

// checkDigests holds the policy to the manifest and, in a complete copy, every sealed
// member to SHA256SUMS. That list is what a reader with only standard tools checks.
func (b *Bundle) checkDigests() error {
	if Sum(b.members[policyName]) != b.Manifest.Policy {
		return fmt.Errorf("member %s is not as sealed", policyName)
	}
	if !b.isComplete() {
		return nil
	}
	listed, actual := b.members[sumsName], b.members.sums()
	if Sum(listed) != b.Manifest.Sums {
		return fmt.Errorf("member %s is not as sealed", sumsName)
	}
	if bytes.Equal(listed, actual) {
		return nil
	}
	for line := range strings.Lines(string(actual)) {
		if _, name, _ := strings.Cut(line, "  "); !bytes.Contains(listed, []byte(line)) {
			return fmt.Errorf("member %s is not as sealed, or was added", strings.TrimSpace(name))
		}
	}
	return fmt.Errorf("a member that %s lists is missing", sumsName)
}

// checkContents goes from the manifest down: the ledger, the commitments that
// it covers, then the parts. Each level is read only once the one above holds.
func (b *Bundle) checkContents(d *Damage) {
	entries, err := b.checkChain()
	if !d.note(aspectChain, err) {
		return
	}
	commitments, err := b.checkTrees(entries)
	if !d.note(aspectTree, err) {
		return
	}
	if err := b.readLedger(entries, commitments); err != nil {
		d.note(aspectFormat, err)
		return
	}
	lines, differ, err := b.checkParts(commitments)
	if len(differ) > 0 {
		err = d.blame(b.Case, b.refs, differ)
	}
	if !d.note(aspectParts, err) {
		return
	}
	// The originals are parts too, so a failure that leaves one unread leaves that open.
	if err := b.readParts(lines, b.named); err != nil {
		d.unsettle(aspectParts)
		d.note(aspectFormat, err)
		return
	}
	differ, err = b.readOriginals()
	if !d.note(aspectMembers, err) {
		d.unsettle(aspectParts)
	}
	if len(differ) > 0 {
		d.note(aspectParts, d.blame(b.Case, b.refs, differ))
	}
	if err == nil && len(differ) == 0 {
		d.note(aspectFormat, b.Case.validate())
	}
}

// checkChain follows the ledger from its start to the manifest's head. Each line has
// the hash of all before it, so no step can be changed, dropped or moved, and the
// start is made from the case and the revision, so none can come from another case.
func (b *Bundle) checkChain() ([]entry, error) {
	m, ledger := &b.Manifest, b.members[ledgerName]
	lines, ok := splitLines(ledger, len(Stages))
	if !ok || m.Ledger.Count != len(Stages) {
		return nil, fmt.Errorf("the ledger has %d whole steps and the manifest counts %d; a case has exactly %d",
			bytes.Count(ledger, newline), m.Ledger.Count, len(Stages))
	}
	entries := make([]entry, len(lines))
	head := chainStart(m.Case, m.Revision)
	for i, line := range lines {
		if err := Unmarshal(line, &entries[i]); err != nil {
			return nil, fmt.Errorf("step %d (%s) of the ledger: %w", i+1, Stages[i], err)
		}
		if entries[i].Stage != Stages[i] {
			return nil, fmt.Errorf("step %d of the ledger is not the %s step", i+1, Stages[i])
		}
		if entries[i].Previous != head {
			return nil, brokenLink(i)
		}
		b.Links[i] = Link{head, line}
		head = b.Links[i].Hash()
	}
	if head != m.Ledger.Head {
		return nil, brokenLink(len(Stages))
	}
	if outputHash(ledger) != m.OutputHash {
		return nil, errors.New("the ledger does not give the manifest's outputHash")
	}
	return entries, nil
}

func brokenLink(after int) error {
	if after == 0 {
		return errors.New("the ledger does not start from this revision of this case")
	}
	return fmt.Errorf("the chain breaks after step %d (%s)", after, Stages[after-1])
}

const keptLevels = 3

// checkTrees holds every commitment to the record tree or to its step's tree. The
// trees take the lines in order and must use them all, so a part can be neither
// dropped nor slipped in, even by a copy that would withhold it.
func (b *Bundle) checkTrees(entries []entry) ([][]byte, error) {
	m := &b.Manifest
	// Empty lines pack to nothing, and each would cost memory and two hashes.
	var lines [][]byte
	ok := m.Parts <= len(b.members[commitmentsName])/shortestCommitment
	if ok {
		lines, ok = splitLines(b.members[commitmentsName], m.Parts)
	}
	if !ok {
		return nil, fmt.Errorf("%s does not have the %d lines that were sealed", commitmentsName, m.Parts)
	}
	rest := lines
	take := func(t Tree) (top Branch, holds bool) {
		if t.Count < 0 || t.Count > len(rest) {
			return top, false
		}
		top, rest = branchOf(rest[:t.Count], 1, keptLevels), rest[t.Count:]
		return top, top.Hash == t.Root
	}
	if b.RecordTree, ok = take(m.Records); !ok {
		return nil, errors.New("the records' commitments do not give the sealed root")
	}
	for _, e := range entries {
		if _, ok := take(e.Parts); !ok {
			return nil, fmt.Errorf("the commitments of the %s step do not give its sealed root", e.Stage)
		}
	}
	if len(rest) > 0 {
		return nil, fmt.Errorf("%d commitments belong to no step", len(rest))
	}
	for i, line := range lines {
		var digest Digest
		if _, digits, _ := bytes.Cut(line, []byte{' '}); digest.UnmarshalText(digits) != nil {
			return nil, fmt.Errorf("line %d of %s is not a commitment", i+1, commitmentsName)
		}
	}
	if evidenceHash(lines) != m.EvidenceHash {
		return nil, errors.New("the commitments do not give the manifest's evidenceHash")
	}
	return lines, nil
}

// A reference is the one place in a case that a part fills.
type reference struct {
	kind  Kind
	stage string
	slot  slot
}

// readLedger builds the case with its parts still empty. Each step must refer
// to each of its own parts exactly once, so nothing is sealed and not shown.
func (b *Bundle) readLedger(entries []entry, commitments [][]byte) error {
	m := &b.Manifest
	c := &Case{
		Format: m.Format, Key: m.Case, Revision: m.Revision, Previous: m.Previous, Marking: m.Marking, Synthetic: m.Synthetic,
		Policy: b.members[policyName], Records: make([]Part[Record], m.Records.Count),
	}
	b.Case, b.refs = c, make([]reference, m.Parts)
	for i := range c.Records {
		c.Records[i].Number = i + 1
		b.refs[i] = reference{KindRecord, Stages[0], &c.Records[i]}
	}
	last := m.Records.Count
	for i, s := range c.steps() {
		e := entries[i]
		if err := Unmarshal(e.Body, s); err != nil {
			return fmt.Errorf("the %s step: %w", e.Stage, err)
		}
		first, stray := last+1, false
		last += e.Parts.Count
		s.parts(func(kind Kind, s slot) {
			n, _ := s.state()
			if stray = stray || *n < first || *n > last || b.refs[*n-1].slot != nil; !stray {
				b.refs[*n-1] = reference{kind, e.Stage, s}
			}
		})
		if stray {
			return fmt.Errorf("the %s step refers to a part twice, or to one that is not its own", e.Stage)
		}
		c.Times[i] = e.Time
	}
	for i, ref := range b.refs {
		if kind, _, _ := bytes.Cut(commitments[i], []byte{' '}); ref.slot == nil || Kind(kind) != ref.kind {
			return fmt.Errorf("no step refers to part %d as the kind of part that it is", i+1)
		}
	}
	if c.Intake.Records != m.Records || c.Intake.Policy != m.Policy {
		return errors.New("the intake step and the manifest disagree on the records or the policy")
	}
	b.named = c.NamedRecords()
	return c.checkKeys()
}

// checkParts recomputes the commitment of every part that the copy shows. This is
// what ties the evidence itself to the seal. A part with no salt must be the bare
// placeholder or a masked record, since any other text there would be unchecked.
// It returns the parts' lines and the numbers of those that differ.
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
		_, withheld := b.refs[i].slot.state()
		if *withheld && string(line) == placeholder {
			continue
		}
		var digest Digest
		if *withheld {
			digest, ok = b.readMasked(i+1, line)
		} else {
			digest, ok = b.readShown(i+1, line, b.Case.Record(i+1))
		}
		if computed = appendCommitment(computed[:0], b.refs[i].kind, digest); !ok || !bytes.Equal(computed, commitments[i]) {
			differ = append(differ, i+1)
		}
	}
	return lines, differ, nil
}

// readShown returns what line commits to as part n, shown whole. A named record
// must be read to be taken in pieces: it goes into r, and ok is false if it is no record.
func (b *Bundle) readShown(n int, line []byte, r *Part[Record]) (_ Digest, ok bool) {
	if !b.named[n] {
		return commit(b.salts(n), line), true
	}
	if r.parseJSON(line) != nil {
		return commit(b.salts(n), line), false
	}
	return inPieces(&r.Value, b.salts(n)).commitment(), true
}

// readMasked returns what line commits to as a masked record n, and false if it can be none.
func (b *Bundle) readMasked(n int, line []byte) (_ Digest, ok bool) {
	if !b.named[n] {
		return Digest{}, false
	}
	m, err := parseMasked(line)
	if err != nil {
		return Digest{}, false
	}
	if b.Case.Masked == nil {
		b.Case.Masked = map[int]*Masked{}
	}
	b.Case.Masked[n] = m
	return m.line.commitment(), true
}

// readSalts also marks as withheld the parts that have no salt. A copy that lacks the
// seed must withhold something, or it could pass as whole and skip SHA256SUMS.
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

// readParts fills in the parts that are not read yet. Every line has been held to its
// commitment by now, so one that is malformed is the sealer's doing, and not damage.
func (b *Bundle) readParts(lines [][]byte, isRead map[int]bool) error {
	for i, ref := range b.refs {
		if _, withheld := ref.slot.state(); *withheld || isRead[i+1] {
			continue
		}
		if err := ref.slot.parseJSON(lines[i]); err != nil {
			return fmt.Errorf("part %d (%s): %w", i+1, ref.kind, err)
		}
	}
	return b.Case.checkKeys() // again, for the keys within parts
}

// readOriginals holds each original file to the digest in its part. A file whose part
// is withheld, or that has none, is refused: nothing would show that it was sealed.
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
