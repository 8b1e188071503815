// Package spool keeps what a run cannot hold in memory. It is all that reading and
// judging evidence need of a system besides io/fs, so a browser can supply its own.
package spool

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// A Medium is where a spool's bytes go.
type Medium interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
}

// A Spool takes bytes and gives them back. It is safe for concurrent use. Its first
// megabyte stays in memory, so a small run needs no medium. The zero value uses a temporary file.
type Spool struct {
	// Open, if set, is called at most once for another medium.
	Open func() (Medium, error)
	// InMemory keeps everything there, so that the spool needs no closing.
	InMemory bool

	mu     sync.Mutex
	medium Medium
	// held counts the bytes in memory, and written those on the medium.
	held, written int64
}

const mostHeld = 1 << 20

// An Extent is some bytes that a spool has taken.
type Extent struct {
	held         []byte
	offset, size int64
}

// Put takes a copy of data.
func (s *Spool) Put(data []byte) (Extent, error) {
	e, medium, err := s.reserve(int64(len(data)))
	switch {
	case err != nil:
	case medium == nil:
		e.held = append(make([]byte, 0, len(data)), data...)
	default:
		_, err = medium.WriteAt(data, e.offset)
	}
	return e, explain(err)
}

func (s *Spool) reserve(size int64) (_ Extent, _ Medium, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.InMemory || s.held+size <= mostHeld {
		s.held += size
		return Extent{size: size}, nil, nil
	}
	if s.medium == nil {
		open := s.Open
		if open == nil {
			open = Temporary
		}
		if s.medium, err = open(); err != nil {
			return Extent{}, nil, err
		}
	}
	s.written += size
	return Extent{offset: s.written - size, size: size}, s.medium, nil
}

// Append adds an extent's bytes to b.
func (s *Spool) Append(b []byte, e Extent) ([]byte, error) {
	b = append(b, make([]byte, e.size)...)
	return b, s.read(b[len(b)-int(e.size):], e, 0)
}

func (s *Spool) read(p []byte, e Extent, at int64) error {
	if e.held != nil || len(p) == 0 {
		copy(p, e.held[at:])
		return nil
	}
	_, err := s.medium.ReadAt(p, e.offset+at)
	return explain(err)
}

// Close gives up the medium.
func (s *Spool) Close() {
	if s.medium != nil {
		_ = s.medium.Close() // nothing in it is needed any more
	}
}

// ErrMedium is a failure of the spool itself, which says nothing about the evidence.
var ErrMedium = errors.New("cannot use the temporary folder (TMPDIR chooses another)")

func explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrMedium, err)
}

// Temporary opens the medium of a spool that names none. A program that has no files sets it before it starts.
var Temporary = temporaryFile

type temporary struct{ *os.File }

func temporaryFile() (Medium, error) {
	f, err := os.CreateTemp("", "exhibit-*")
	if err != nil {
		return nil, err
	}
	// Where an open file can lose its name, not even a kill leaves evidence behind.
	_ = os.Remove(f.Name())
	return temporary{f}, nil
}

func (t temporary) Close() error {
	defer os.Remove(t.Name())
	return t.File.Close()
}
