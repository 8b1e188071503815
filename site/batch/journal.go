package batch

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"exhibit/bundle"
	"exhibit/internal/triage"
)

// A journal saves a session's exchanges until they are sealed, so that they outlive the process.
// It is lines of JSON: a header, and then the exchanges. Its lock says that a server is still at work on it.
type journal struct {
	path string
	lock *flock.Flock
	file journalFile
	// size is that of the lines which were written whole.
	size int64
}

type journalFile interface {
	WriteAt(b []byte, offset int64) (int, error)
	Truncate(size int64) error
	Sync() error
	Close() error
}

type journalHeader struct {
	// Revision is the one that the session questions.
	Revision  bundle.Digest `json:"revision"`
	Client    []byte        `json:"client"`
	Originals bool          `json:"originals"`
}

// A journalLine has bytes, since JSON's strings would mend what is not UTF-8.
type journalLine struct {
	Tool      string `json:"tool"`
	Arguments []byte `json:"arguments"`
	Reply     []byte `json:"reply"`
	Records   []int  `json:"records"`
	Refused   bool   `json:"refused"`
}

// JournalFolder is where the unsealed sessions on a case are. They hold evidence.
// It is in the user's cache, since a site may hold no file that its log does not account for.
func JournalFolder(key bundle.CaseKey) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder to keep unsealed work in: %w", err)
	}
	return filepath.Join(cache, "exhibit", "sessions", key.String()), nil
}

// takeJournal returns nil if another process has it.
func takeJournal(path string) (*journal, error) {
	j := &journal{path: path, lock: flock.New(path + ".lock")}
	if isFree, err := j.lock.TryLock(); !isFree {
		return nil, err
	}
	return j, nil
}

func newJournal(folder string, h journalHeader) (*journal, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	j, err := takeJournal(filepath.Join(folder, time.Now().UTC().Format("20060102T150405")+"-"+rand.Text()+".jsonl"))
	if j == nil {
		return nil, errors.Join(err, errors.New("cannot lock a new journal"))
	}
	file, err := os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		j.file = file
		err = j.write(h, false)
	}
	if err != nil {
		return nil, errors.Join(err, j.remove())
	}
	return j, nil
}

// add returns only once any work in the exchange is on the disk.
func (j *journal) add(x triage.Exchange) error {
	return j.write(journalLine{x.Tool, []byte(x.Arguments), []byte(x.Reply), x.Records, x.Refused}, triage.Writes(x.Tool))
}

// write takes back a line that failed, since its call is answered with an error.
func (j *journal) write(v any, mustLast bool) error {
	line, err := json.Marshal(v)
	if line = append(line, '\n'); err == nil {
		_, err = j.file.WriteAt(line, j.size)
	}
	if err == nil && mustLast {
		err = j.file.Sync()
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot save the call: %w", err), j.file.Truncate(j.size))
	}
	j.size += int64(len(line))
	return nil
}

// read stops at a line that was cut short, whose call was never answered.
func (j *journal) read() (h journalHeader, exchanges []triage.Exchange, _ error) {
	data, err := os.ReadFile(j.path)
	if errors.Is(err, fs.ErrNotExist) {
		return h, nil, nil // another server has just sealed it
	}
	number := 0
	for line := range bytes.Lines(data) {
		var x journalLine
		if number++; !bytes.HasSuffix(line, []byte("\n")) {
			break
		} else if number == 1 {
			err = json.Unmarshal(line, &h)
		} else if err = json.Unmarshal(line, &x); err == nil {
			exchanges = append(exchanges, triage.Exchange{Tool: x.Tool, Arguments: bundle.Text(x.Arguments), Reply: bundle.Text(x.Reply), Records: x.Records, Refused: x.Refused})
		}
		if err != nil {
			return h, nil, fmt.Errorf("its line %d is damaged", number)
		}
	}
	return h, exchanges, err
}

func (j *journal) close() {
	if j.file != nil {
		_ = j.file.Close()
	}
	_ = j.lock.Close()
}

func (j *journal) remove() error {
	if j.file != nil {
		_ = j.file.Close()
	}
	err := os.Remove(j.path)
	_ = j.lock.Close()
	_ = os.Remove(j.lock.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
