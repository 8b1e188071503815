package bundle

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/hiddeco/sshsig"
	"github.com/klauspost/compress/flate"
	"golang.org/x/crypto/ssh"
)

// This file writes bundles and signs pages. No check runs any of it.

// Seal numbers the parts of c, signs it and returns the bundle. It seals what
// it is given: it does not ask whether the decision follows.
func Seal(c *Case, key ssh.Signer) ([]byte, error) {
	files, m, err := c.encode()
	if err != nil {
		return nil, err
	}
	m.Sealer = KeyText(key.PublicKey())
	if files[manifestName], err = Marshal(m); err != nil {
		return nil, err
	}
	if files[sealName], err = sign(files[manifestName], key, NamespaceSeal); err != nil {
		return nil, err
	}
	return pack(files)
}

// FirstDifference returns the first stage whose ledger entry for c is not the
// sealed one, or "" when they all agree. It needs no key. The marking, the
// synthetic flag and the predecessor are in no entry, and so are not compared.
func (b *Bundle) FirstDifference(c *Case) (string, error) {
	files, _, err := c.encode()
	if err != nil {
		return "", err
	}
	ours, _ := splitLines(files[ledgerName], len(Stages))
	sealed, _ := splitLines(b.members[ledgerName], len(Stages))
	for i, stage := range Stages {
		if string(ours[i]) != string(sealed[i]) {
			return stage, nil
		}
	}
	return "", nil
}

// encode returns every member but the manifest and the seal.
func (c *Case) encode() (members, *Manifest, error) {
	if c.Seed == (Digest{}) {
		return nil, nil, errors.New("cannot seal a case with no seed")
	}
	c.Format = cmp.Or(c.Format, 1)
	if err := c.validate(); err != nil {
		return nil, nil, fmt.Errorf("cannot seal the case: %w", err)
	}
	w := newPartWriter(c)
	visitEach(w.add, KindRecord, c.Records)
	c.Intake.Records, c.Intake.Policy = treeOf(w.leaves), Sum(c.Policy)

	var ledger []byte
	head := chainStart(c.Key, c.Revision)
	for i, s := range c.steps() {
		first := len(w.leaves)
		w.addStep(s)
		line, err := Marshal(entryOf[step]{Stage: Stages[i], Previous: head, Time: c.Times[i], Parts: treeOf(w.leaves[first:]), Body: s})
		if err = errors.Join(w.err, err); err != nil {
			return nil, nil, fmt.Errorf("cannot seal the %s step: %w", Stages[i], err)
		}
		ledger, head = append(append(ledger, line...), '\n'), Link{head, line}.Hash()
	}

	files := members{
		policyName: c.Policy, ledgerName: ledger, commitmentsName: w.commitments, partsName: w.parts,
		seedName: []byte(c.Seed.String() + "\n"),
	}
	for i, s := range c.Intake.Sources {
		if s.Original == nil {
			continue
		}
		if Sum(s.Original.Value.Data) != s.Original.Value.SHA256 {
			return nil, nil, fmt.Errorf("cannot seal the case: the original of source %d does not have the digest that it lists", i+1)
		}
		files[originals.name(s.Original.Number)] = s.Original.Value.Data
	}
	files[sumsName] = files.sums()
	return files, &Manifest{
		Format: c.Format, Case: c.Key, Revision: c.Revision, Previous: c.Previous,
		Marking: c.Marking, Synthetic: c.Synthetic,
		Parts: len(w.leaves), Records: c.Intake.Records, Ledger: Chain{len(Stages), head},
		Policy: c.Intake.Policy, Sums: Sum(files[sumsName]),
		EvidenceHash: evidenceHash(w.leaves), OutputHash: outputHash(ledger),
	}, nil
}

// A partWriter builds parts.jsonl and commitments.txt.
type partWriter struct {
	salter             *salter
	named              map[int]bool
	parts, commitments []byte
	leaves             [][]byte
	err                error
}

func newPartWriter(c *Case) *partWriter {
	// Rough sizes, to spare most of the regrowing.
	count, size := len(c.Records)+64, 4096
	for i := range c.Records {
		size += 96 + c.Records[i].Value.weight()
	}
	return &partWriter{
		salter: newSalter(c.Seed), named: c.NamedRecords(), parts: make([]byte, 0, size),
		commitments: make([]byte, 0, 76*count), leaves: make([][]byte, 0, count),
	}
}

// addStep refuses a part that stands in two places, as in two findings that
// share a slice of quotes: it could hold only one of its two numbers.
func (w *partWriter) addStep(s step) {
	seen := map[slot]bool{}
	s.parts(func(kind Kind, part slot) {
		if seen[part] && w.err == nil {
			w.err = fmt.Errorf("one %s part stands in two places", kind)
		}
		seen[part] = true
		w.add(kind, part)
	})
}

func (w *partWriter) add(kind Kind, s slot) {
	number, withheld := s.state()
	*number = len(w.leaves) + 1
	parts, err := s.appendJSON(w.parts)
	if *withheld {
		err = errors.New("a part is withheld")
	}
	if w.err == nil {
		w.err = err
	}
	var digest Digest
	if record, ok := s.(*Part[Record]); ok && w.named[*number] {
		digest = inPieces(&record.Value, w.salter.salt(*number)).commitment()
	} else {
		digest = commit(w.salter.salt(*number), parts[len(w.parts):])
	}
	start := len(w.commitments)
	w.commitments = appendCommitment(w.commitments, kind, digest)
	w.leaves = append(w.leaves, w.commitments[start:])
	w.parts, w.commitments = append(parts, '\n'), append(w.commitments, '\n')
}

// pack writes members as a ZIP file. The same members give the same bytes.
func pack(files members) ([]byte, error) {
	if len(files) > maxMembers {
		return nil, fmt.Errorf("the case needs %d members, and a bundle may have %d", len(files), maxMembers)
	}
	var total uint64
	for name, data := range files {
		total += uint64(len(data))
		if limit := sizeLimit(name); uint64(len(data)) > limit || total > MaxSize-maxSmall {
			return nil, fmt.Errorf("the case is too large for one bundle: %s may take %d MiB, and all members together %d MiB",
				name, limit>>20, MaxSize>>20)
		}
	}
	archive, err := writeZIP(files, true)
	if err == nil && expandsTooFar(total, len(archive)) {
		return writeZIP(files, false)
	}
	return archive, err
}

func writeZIP(files members, compress bool) ([]byte, error) {
	// The file's size is not known until it is written, so it grows in a buffer that is used again.
	out, deflated := buffers.Get().(*bytes.Buffer), buffers.Get().(*bytes.Buffer)
	defer buffers.Put(out)
	defer buffers.Put(deflated)
	out.Reset()
	z := zip.NewWriter(out)
	for _, name := range files.names() {
		data := files[name]
		header := &zip.FileHeader{
			Name: name, CreatorVersion: 20, ReaderVersion: 20,
			ModifiedDate: 1<<5 | 1, // 1980-01-01; CreateRaw writes only this field
			CRC32:        crc32.ChecksumIEEE(data), UncompressedSize64: uint64(len(data)),
		}
		// Deflate gains next to nothing on the short members, which are mostly digests.
		if compress && len(data) > 1024 {
			deflate(deflated, name, data)
			if deflated.Len() < len(data) {
				header.Method, data = zip.Deflate, deflated.Bytes()
			}
		}
		header.CompressedSize64 = uint64(len(data))
		w, err := z.CreateRaw(header)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(data); err != nil {
			return nil, err
		}
	}
	err := z.Close()
	return bytes.Clone(out.Bytes()), err
}

func deflate(dst *bytes.Buffer, name string, data []byte) {
	pool, level := &textDeflaters, 1
	if name == commitmentsName || name == saltsName {
		// Digests have no repeats to look for, only an alphabet of sixteen letters.
		pool, level = &hexDeflaters, flate.HuffmanOnly
	}
	w, reused := pool.Get().(*flate.Writer)
	if !reused {
		w, _ = flate.NewWriter(nil, level) // a valid level gives no error
	}
	defer pool.Put(w)
	dst.Reset()
	w.Reset(dst)
	// Writing to a bytes.Buffer cannot fail.
	_, _ = w.Write(data)
	_ = w.Close()
}

var (
	textDeflaters, hexDeflaters sync.Pool
	buffers                     = sync.Pool{New: func() any { return new(bytes.Buffer) }}
)

// AppendBundle appends the element that carries a bundle in a page.
func AppendBundle(html, bundle []byte) []byte {
	html = slices.Grow(html, base64.StdEncoding.EncodedLen(len(bundle))+2048)
	return append(base64.StdEncoding.AppendEncode(append(html, bundleOpen...), bundle), bundleClose...)
}

// SignPage appends the signed envelope to html. It fills in Format and SHA256.
func SignPage(html []byte, e Envelope, key ssh.Signer) ([]byte, error) {
	if err := checkAssetPaths(e.Assets); err != nil {
		return nil, fmt.Errorf("cannot sign the page: %w", err)
	}
	e.Format, e.SHA256 = NoteFormat, Sum(html)
	note, err := signNote(e, key, NamespacePage)
	return append(append(append(html, noteOpen...), note...), noteClose...), err
}

func sign(message []byte, key ssh.Signer, namespace string) ([]byte, error) {
	if kind := key.PublicKey().Type(); kind != ssh.KeyAlgoED25519 {
		return nil, fmt.Errorf("the signing key is %s, not Ed25519", kind)
	}
	sig, err := sshsig.Sign(bytes.NewReader(message), key, sshsig.HashSHA512, namespace)
	if err != nil {
		return nil, err
	}
	return sshsig.Armor(sig), nil
}

// signNote returns v as one line of JSON, followed by the signature over it.
func signNote(v any, key ssh.Signer, namespace string) ([]byte, error) {
	line, err := Marshal(v)
	if err != nil {
		return nil, err
	}
	sig, err := sign(line, key, namespace)
	return append(append(line, '\n'), sig...), err
}
