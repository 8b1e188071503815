package corpus

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/crypto/sha3"

	"exhibit/bundle"
)

// A forgery is the work of a sealer who holds the key but does not keep to the
// format. Each edit is optional, and everything that depends on it is computed
// again, so that nothing else is wrong with the result.
type forgery struct {
	parts    func([]byte) []byte
	steps    func([]step) []step
	manifest func(*bundle.Manifest)
	// manifestText edits the bytes that are then signed.
	manifestText func([]byte) []byte
	// inPieces edits the set of records that are committed to piece by piece.
	inPieces func(map[int]bool)
}

// A step is a line of the ledger. A zero Previous is filled in.
type step struct {
	Body     jsontext.Value `json:"body"`
	Parts    bundle.Tree    `json:"parts"`
	Previous bundle.Digest  `json:"previous"`
	Stage    string         `json:"stage"`
	Time     string         `json:"time"`
}

// line writes the body as it is, which a JSON encoder would refuse to do.
func (s *step) line() []byte {
	return fmt.Appendf(nil, `{"body":%s,"parts":%s,"previous":"%s","stage":%q,"time":%q}`,
		[]byte(s.Body), must(bundle.Marshal(s.Parts)), s.Previous, s.Stage, s.Time)
}

func apply[T any](change func(T) T, v T) T {
	if change == nil {
		return v
	}
	return change(v)
}

func parse[T any](data []byte) T {
	var v T
	err := bundle.Unmarshal(data, &v)
	return must(v, err)
}

// reseal takes a complete copy.
func (f forgery) reseal(files Members) Members {
	files = files.With(partsName, apply(f.parts, files[partsName]))
	m := parse[bundle.Manifest](files[manifestName])
	leaves := commit(files, f.named(m.Format, files[ledgerName]))
	files[commitmentsName], m.EvidenceHash = joinLines(leaves), evidenceHash(leaves)

	oldRoot := m.Records.Root
	m.Records, leaves = treeOf(leaves[:m.Records.Count]), leaves[m.Records.Count:]
	var steps []step
	for _, line := range linesOf(replace(files[ledgerName], oldRoot.String(), m.Records.Root.String())) {
		s := parse[step](line)
		s.Previous, s.Parts, leaves = bundle.Digest{}, treeOf(leaves[:s.Parts.Count]), leaves[s.Parts.Count:]
		steps = append(steps, s)
	}
	files[ledgerName], m.Ledger = chained(&m, apply(f.steps, steps))
	files[sumsName] = sums(files)
	m.OutputHash, m.Sums = keccak(files[ledgerName]), bundle.Sum(files[sumsName])

	if f.manifest != nil {
		f.manifest(&m)
	}
	files[manifestName] = apply(f.manifestText, must(bundle.Marshal(m)))
	files[sealName] = sign(files[manifestName], sealer(), bundle.NamespaceSeal)
	return files
}

// Only a citation and an episode's step have these keys in a ledger.
var namesRecord = regexp.MustCompile(`"(?:record|last)":([0-9]{1,9})\b`)

// named returns the records that the ledger names, once it is edited.
func (f forgery) named(format int, ledger []byte) map[int]bool {
	var steps []step
	for _, line := range linesOf(ledger) {
		steps = append(steps, parse[step](line))
	}
	named := map[int]bool{}
	for _, s := range apply(f.steps, steps) {
		for _, match := range namesRecord.FindAllSubmatch(s.Body, -1) {
			named[must(strconv.Atoi(string(match[1])))] = format >= 2
		}
	}
	if f.inPieces != nil {
		f.inPieces(named)
	}
	return named
}

// commit returns the lines of commitments.txt for the parts as they now are.
func commit(files Members, named map[int]bool) (leaves [][]byte) {
	old := linesOf(files[commitmentsName])
	for i, part := range linesOf(files[partsName]) {
		kind, _, _ := bytes.Cut(old[i], []byte(" "))
		salt := saltOfPart(files, i+1)
		digest := salted(salt, part)
		if named[i+1] && bundle.Kind(kind) == bundle.KindRecord {
			digest = inPieces(part, salt).commitment()
		}
		leaves = append(leaves, fmt.Appendf(nil, "%s %s", kind, digest))
	}
	return leaves
}

func saltOfPart(complete Members, n int) bundle.Digest {
	mac := hmac.New(sha256.New, must(hex.AppendDecode(nil, bytes.TrimSpace(complete[seedName]))))
	mac.Write([]byte(strconv.Itoa(n)))
	return bundle.Digest(mac.Sum(nil))
}

func salted(salt bundle.Digest, content []byte) bundle.Digest {
	return bundle.Sum(slices.Concat(salt[:], content))
}

// Resealed returns a complete copy as its sealer would have sealed it with other
// parts and other bodies in its ledger, whether or not those keep to the format.
func Resealed(complete Members, parts func([]byte) []byte, body func(step int, body []byte) []byte) Members {
	return forgery{parts: parts, steps: func(steps []step) []step {
		for i := range steps {
			steps[i].Body = body(i, steps[i].Body)
		}
		return steps
	}}.reseal(complete)
}

func chained(m *bundle.Manifest, steps []step) ([]byte, bundle.Chain) {
	var lines [][]byte
	head := bundle.Sum(fmt.Appendf(nil, "exhibit ledger %s %d", m.Case, m.Revision))
	for _, s := range steps {
		if s.Previous == (bundle.Digest{}) {
			s.Previous = head
		}
		lines, head = append(lines, s.line()), bundle.Sum(slices.Concat(head[:], s.line()))
	}
	return joinLines(lines), bundle.Chain{Count: len(steps), Head: head}
}

func treeOf(leaves [][]byte) bundle.Tree {
	return bundle.Tree{Count: len(leaves), Root: rootOf(leaves)}
}

// rootOf is the Merkle tree hash of RFC 6962, section 2.1.
func rootOf(leaves [][]byte) bundle.Digest {
	switch len(leaves) {
	case 0:
		return bundle.Sum(nil)
	case 1:
		return bundle.Sum(slices.Concat([]byte{0}, leaves[0]))
	}
	split := 1
	for 2*split < len(leaves) {
		split *= 2
	}
	left, right := rootOf(leaves[:split]), rootOf(leaves[split:])
	return bundle.Sum(slices.Concat([]byte{1}, left[:], right[:]))
}

func evidenceHash(leaves [][]byte) bundle.Digest {
	var digests []byte
	for _, leaf := range leaves {
		switch kind, digits, _ := bytes.Cut(leaf, []byte(" ")); bundle.Kind(kind) {
		case bundle.KindRecord, bundle.KindSource, bundle.KindOriginal:
			digests = must(hex.AppendDecode(digests, digits))
		}
	}
	return keccak(digests)
}

func keccak(data []byte) bundle.Digest {
	h := sha3.NewLegacyKeccak256()
	h.Write(data)
	return bundle.Digest(h.Sum(nil))
}

func sums(files Members) (list []byte) {
	for _, name := range files.Names() {
		if name != manifestName && name != sealName && name != sumsName {
			list = fmt.Appendf(list, "%s  %s\n", bundle.Sum(files[name]), name)
		}
	}
	return list
}
