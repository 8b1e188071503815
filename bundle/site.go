package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/mod/sumdb/tlog"
)

// A site is a folder of cases with a signed log that lists them. This file has its
// paths, its log, proofs that a revision is in the log, and its notes of erasure.

// Paths within a site.
const (
	IndexPath    = "index.html"
	VerifierPath = "verify.html"
	LogPath      = "log.txt"
	CasesDir     = "cases"
	AssetsDir    = "assets"
	LockPath     = ".lock"
	// StagingDir holds a writer's files until it moves them into place.
	StagingDir = ".staging"
	// NextLogPath is the log that a writer is about to commit. Once it exists,
	// the site's files may be in either log's state.
	NextLogPath = StagingDir + "/log.next"
)

// PagePath is where the page of a case's latest revision is.
func PagePath(key CaseKey) string { return CasesDir + "/" + key.String() + ".html" }

// BundlePath is where a case's latest revision is.
func BundlePath(key CaseKey) string { return CasesDir + "/" + key.String() + ".zip" }

// RevisionPath is where a revision is once a later one has taken its place.
func RevisionPath(key CaseKey, revision int) string {
	return fmt.Sprintf("%s/%s.r%d.zip", CasesDir, key, revision)
}

// ErasurePath is where the note about a case's erased revisions is.
func ErasurePath(key CaseKey) string { return CasesDir + "/" + key.String() + erasureSuffix }

// MarksPath is where a private site keeps the digests by which it knows an erased case's evidence again.
func MarksPath(key CaseKey) string { return CasesDir + "/" + key.String() + ".marks.txt" }

// StagedPath is where a file waits. It holds the destination, so that a later
// writer needs nothing else to finish the job.
func StagedPath(name string) string {
	return StagingDir + "/" + strings.ReplaceAll(name, "/", "+") + ".tmp"
}

// A LogHead is the signed note at the end of a log.
type LogHead struct {
	Format int `json:"format"`
	// Private marks a site that holds the evidence in full.
	Private bool `json:"private"`
	Entries Tree `json:"entries"`
}

// A Log is a site's append-only list of sealed revisions.
type Log struct {
	Entries []LogEntry
	Head    LogHead
	// Signer came with the log. It is a claim until the reader trusts it.
	Signer ssh.PublicKey
	// Note is the head with its signature. Whoever keeps it can later show, with
	// [OpenHead] and [Log.StartsWith], that the log has only grown.
	Note []byte
}

// Sign fills in the head and the signer, and returns the log's file.
func (l *Log) Sign(key ssh.Signer) ([]byte, error) {
	if err := checkRevisions(l.Entries); err != nil {
		return nil, err
	}
	var file []byte
	for _, e := range l.Entries {
		line, err := Marshal(e)
		if err != nil {
			return nil, err
		}
		file = append(append(file, line...), '\n')
	}
	lines, _ := splitLines(file, len(l.Entries))
	l.Head.Format, l.Head.Entries, l.Signer = NoteFormat, treeOf(lines), key.PublicKey()
	note, err := signNote(l.Head, key, NamespaceLog)
	l.Note = note
	return append(append(file, '\n'), note...), err
}

// OpenLog returns a log whose entries are the ones that its head was signed over.
func OpenLog(file []byte) (*Log, error) {
	l, err := openLog(file)
	if err != nil {
		if _, again := openLog(bytes.ReplaceAll(file, []byte("\r\n"), newline)); again == nil {
			return nil, errLineEnds
		}
	}
	return l, err
}

// shortestEntry is less than any line of a log: it counts the digits of the key and the two digests.
const shortestEntry = 2 * (len(CaseKey{}) + 2*len(Digest{}))

func openLog(file []byte) (*Log, error) {
	end := bytes.Index(file, []byte("\n\n"))
	if end < 0 {
		return nil, errors.New("it has no signed head")
	}
	l := &Log{Note: bytes.Clone(file[end+2:])}
	var err error
	if l.Signer, err = openNote(file[end+2:], NamespaceLog, &l.Head); err != nil {
		return nil, fmt.Errorf("its head: %w", err)
	}
	// Anyone can sign a head, and each short line would cost many times its size.
	var lines [][]byte
	ok := l.Head.Entries.Count <= end/shortestEntry
	if ok {
		lines, ok = splitLines(file[:end+1], l.Head.Entries.Count)
	}
	if !ok || treeOf(lines) != l.Head.Entries {
		return nil, errors.New("its entries are not the ones that its head was signed over")
	}
	l.Entries = make([]LogEntry, len(lines))
	for i, line := range lines {
		if err := Unmarshal(line, &l.Entries[i]); err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	if err := checkRevisions(l.Entries); err != nil {
		return nil, err
	}
	return l, nil
}

// OpenHead returns the tree in a saved [Log.Note], or in a saved copy of a whole
// log. It is the reader's own file, so an editor may have changed its white space.
func OpenHead(file []byte) (Tree, error) {
	var note []byte
	for line := range bytes.Lines(file) {
		if line = bytes.TrimSpace(line); len(line) > 0 && (note != nil || !bytes.HasPrefix(line, []byte(`{"case":`))) {
			note = append(append(note, line...), '\n')
		}
	}
	if note == nil {
		return Tree{}, errors.New("it has no signed head")
	}
	var head LogHead
	if _, err := openNote(note, NamespaceLog, &head); err != nil {
		return Tree{}, err
	}
	if head.Entries.Count < 1 {
		return Tree{}, errors.New("it covers no entry")
	}
	return head.Entries, nil
}

// StartsWith reports whether l's first entries are the ones of an earlier tree.
func (l *Log) StartsWith(earlier Tree) bool {
	return 0 < earlier.Count && earlier.Count <= len(l.Entries) && NewProver(l.Entries[:earlier.Count]...).Tree(earlier.Count) == earlier
}

// Extends reports whether l has all of earlier's entries, in the same places.
func (l *Log) Extends(earlier *Log) bool {
	return len(l.Entries) >= len(earlier.Entries) && slices.Equal(l.Entries[:len(earlier.Entries)], earlier.Entries)
}

// checkRevisions refuses a gap, and two stories under one revision number.
func checkRevisions(entries []LogEntry) error {
	if len(entries) == 0 {
		return errors.New("a log has at least one entry")
	}
	latest := make(map[CaseKey]int, len(entries))
	for i, e := range entries {
		if latest[e.Case]++; e.Revision != latest[e.Case] {
			return fmt.Errorf("entry %d is revision %d of case %s, where revision %d is due", i+1, e.Revision, e.Case, latest[e.Case])
		}
	}
	return nil
}

// An Inclusion is an RFC 6962 proof that a revision's entry is in a log. With
// it, whatever dates the log's root dates the revision.
type Inclusion struct {
	Log Tree `json:"log"`
	// Index counts from 0.
	Index int      `json:"index"`
	Path  []Digest `json:"path"`
}

// Check returns an error unless the proof leads from e to the log's root.
func (p *Inclusion) Check(e LogEntry) error {
	path := make(tlog.RecordProof, len(p.Path))
	for i, d := range p.Path {
		path[i] = tlog.Hash(d)
	}
	// tlog does not end on a count near the top of an int64.
	if p.Log.Count > 1<<40 || tlog.CheckRecord(path, int64(p.Log.Count), tlog.Hash(p.Log.Root), int64(p.Index), e.leaf()) != nil {
		return errors.New("its proof of inclusion does not lead from this revision to the log's root")
	}
	return nil
}

func (e LogEntry) leaf() tlog.Hash {
	line, _ := Marshal(e) // digests and a number always encode
	return tlog.RecordHash(line)
}

// A Prover gives the roots and proofs of a log, as it stood at any length.
// Its methods panic on a length or index that the log does not have.
type Prover struct{ hashes storedHashes }

type storedHashes []tlog.Hash

func (s storedHashes) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	hashes := make([]tlog.Hash, len(indexes))
	for i, at := range indexes {
		hashes[i] = s[at]
	}
	return hashes, nil
}

// NewProver hashes the entries once.
func NewProver(entries ...LogEntry) *Prover {
	p := new(Prover)
	for i, e := range entries {
		p.hashes = append(p.hashes, inRange(tlog.StoredHashesForRecordHash(int64(i), e.leaf(), p.hashes))...)
	}
	return p
}

// Tree returns the tree of the first count entries.
func (p *Prover) Tree(count int) Tree {
	return Tree{Count: count, Root: Digest(inRange(tlog.TreeHash(int64(count), p.hashes)))}
}

// Prove shows that the entry at index is among the first count.
func (p *Prover) Prove(index, count int) Inclusion {
	proof := Inclusion{Log: p.Tree(count), Index: index}
	for _, h := range inRange(tlog.ProveRecord(int64(count), int64(index), p.hashes)) {
		proof.Path = append(proof.Path, Digest(h))
	}
	return proof
}

// inRange is for tlog, whose only errors here are numbers out of range.
func inRange[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// An Erasure is the note that stands in a site for the erased revisions of a case.
type Erasure struct {
	Format int     `json:"format"`
	Case   CaseKey `json:"case"`
	// Revision and Fingerprint are those of the last revision that was erased. All before it were too.
	Revision    int       `json:"revision"`
	Fingerprint Digest    `json:"fingerprint"`
	Time        time.Time `json:"time"`
	// Reason cannot be withheld, so it should name nobody.
	Reason Text `json:"reason"`
}

const maxErasureReason = 4 << 10

// Sign fills in the format, and returns the note's file.
func (e Erasure) Sign(key ssh.Signer) ([]byte, error) {
	e.Format, e.Time = NoteFormat, e.Time.UTC()
	if err := e.validate(); err != nil {
		return nil, err
	}
	return signNote(e, key, NamespaceErasure)
}

// OpenErasure returns a note and who signed it. Anyone can sign one, so it
// means nothing until the caller has judged that key. If the signature holds, the
// key is returned even with an error, which may be [ErrNewerFormat].
func OpenErasure(file []byte) (*Erasure, ssh.PublicKey, error) {
	e := new(Erasure)
	signer, err := openNote(file, NamespaceErasure, e)
	if err == nil {
		err = e.validate()
	}
	if err != nil {
		return nil, signer, err
	}
	return e, signer, nil
}

func (e *Erasure) validate() error {
	switch {
	case e.Revision < 1 || e.Time.IsZero() || e.Time.Location() != time.UTC:
		return errors.New("an erasure needs a revision and a time")
	case e.Reason == "" || len(e.Reason) > maxErasureReason:
		return fmt.Errorf("an erasure needs a reason of at most %d bytes", maxErasureReason)
	}
	return nil
}

// Names reports whether the note is about that revision.
func (e *Erasure) Names(entry LogEntry) bool {
	return e.Case == entry.Case && e.Revision == entry.Revision && e.Fingerprint == entry.Fingerprint
}

// Bundles returns the paths that must be gone, in a site whose log has that many revisions of the case.
func (e *Erasure) Bundles(revisions int) (paths []string) {
	for revision := 1; revision <= e.Revision; revision++ {
		paths = append(paths, RevisionPath(e.Case, revision))
	}
	if e.Revision >= revisions {
		paths = append(paths, BundlePath(e.Case))
	}
	return paths
}

// OpenIndex returns the envelope of a page that key signed as the index of a log
// with those entries, and otherwise nil.
func OpenIndex(page []byte, key ssh.PublicKey, entries Tree) *Envelope {
	e, signer, err := OpenPage(page)
	if err != nil || !SameKey(signer, key) || e.Log == nil || *e.Log != entries {
		return nil
	}
	return e
}
