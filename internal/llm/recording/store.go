package recording

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"exhibit/bundle"
	"exhibit/internal/base/files"
	"exhibit/internal/llm"
)

// A Store is an [llm.Source] that answers from a folder, and asks another source
// for what the folder lacks. Several processes may share a folder.
type Store struct {
	dir    string
	live   llm.Source
	reused atomic.Int64
}

// Open makes the folder if need be. Replies hold evidence, so only the owner may
// read what the store makes.
func Open(dir string, live llm.Source) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("the folder for recordings: %w", err)
	}
	return &Store{dir: dir, live: live}, nil
}

// Reused counts the requests that were answered from the folder.
func (s *Store) Reused() int { return int(s.reused.Load()) }

// An entry is stored as its digest, a line feed and its canonical JSON.
type entry struct {
	Address   bundle.Digest `json:"address"`
	MaxOutput int           `json:"maxOutput"`
	Reply     llm.Reply     `json:"reply"`
}

// longestEntry allows for the longest reply with every byte escaped.
const longestEntry = 1 << 20

// Complete implements [llm.Source].
func (s *Store) Complete(ctx context.Context, r *llm.Request) (llm.Reply, error) {
	if ctx.Err() != nil {
		return llm.Reply{}, context.Cause(ctx)
	}
	at, err := address(&r.Prompt)
	if err != nil {
		return llm.Reply{}, err
	}
	// A reply that was cut off says nothing of what another limit would give.
	if e, ok := read(os.DirFS(s.dir), at); ok && (e.Reply.Failure != llm.ReplyCut || e.MaxOutput == r.MaxOutput) {
		s.reused.Add(1)
		return e.Reply, nil
	}
	reply, err := s.live.Complete(ctx, r)
	if err != nil || !isModelsOwn(reply) {
		return reply, err
	}
	if err := s.write(entry{at, r.MaxOutput, reply}); err != nil {
		return llm.Reply{}, fmt.Errorf("recording a reply: %w", err)
	}
	return reply, nil
}

// isModelsOwn reports whether a reply is worth recording. A server's failure is not, since the next run may succeed.
func isModelsOwn(r llm.Reply) bool {
	return r.Failure == "" || r.Failure == llm.Refused || r.Failure == llm.ReplyCut
}

func nameOf(at bundle.Digest) string { return fmt.Sprintf("%x/%x", at[:1], at[1:]) }

func checksum(body []byte) []byte {
	sum := bundle.Sum(body)
	return fmt.Appendf(nil, "%x", sum[:])
}

// read returns the entry at an address. One that is damaged, or filed under the wrong address, counts as missing.
func read(folder fs.FS, at bundle.Digest) (e entry, ok bool) {
	f, err := folder.Open(nameOf(at))
	if err != nil {
		return e, false
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, longestEntry))
	sum, body, _ := bytes.Cut(data, []byte("\n"))
	ok = err == nil && bytes.Equal(sum, checksum(body)) && bundle.Unmarshal(body, &e) == nil
	return e, ok && e.Address == at && isPossible(e.Reply)
}

func (s *Store) write(e entry) error {
	body, err := bundle.Marshal(e)
	if err != nil {
		return err
	}
	path := filepath.Join(s.dir, nameOf(e.Address))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return files.WritePrivate(path, fmt.Appendf(nil, "%s\n%s", checksum(body), body))
}
