package protocol

import (
	"errors"
	"io/fs"
	"runtime"
	"sync/atomic"

	"exhibit/bundle"
)

// A Need is something that the host must read, since the module has no files.
type Need struct {
	ID   int    `json:"id"`
	Kind string `json:"kind"`
	// Name is no plain string, in which one that is not UTF-8 would arrive as another file's name.
	Name bundle.Text `json:"name"`
}

// The kinds of need.
const (
	// NeedFile is for a file of the site.
	NeedFile = "file"
	// NeedList is for the names of the site's files, with a zero byte between them.
	NeedList = "list"
	// NeedDigest is for the SHA-256 of a file beside a page.
	NeedDigest = "digest"
)

// A Given answers a Need. The bytes come as the request's file.
type Given struct {
	ID     int    `json:"id"`
	Absent bool   `json:"absent"`
	Error  string `json:"error"`
}

// A job is a check that runs in goroutines, which wait from one request to the
// next for what they need.
type job struct {
	asked    chan *wait
	finished chan *Step
	waiting  map[int]*wait
	lastID   int
	// done and total count a site's cases.
	done, total atomic.Int64
}

// A wait is a need, and the way to wake the goroutine that has it.
type wait struct {
	Need
	data  []byte
	given chan error
}

func start(check func(*job) *Step) *job {
	j := &job{asked: make(chan *wait), finished: make(chan *Step), waiting: map[int]*wait{}}
	go func() { j.finished <- check(j) }()
	return j
}

func (j *job) need(kind, name string) ([]byte, error) {
	w := &wait{Need: Need{Kind: kind, Name: bundle.Text(name)}, given: make(chan error)}
	j.asked <- w
	err := <-w.given
	return w.data, err
}

func (j *job) give(g *Given, data []byte) (err error) {
	w := j.waiting[g.ID]
	if w == nil {
		return errors.New("that was not asked for")
	}
	delete(j.waiting, g.ID)
	if g.Absent {
		err = fs.ErrNotExist
	} else if g.Error != "" {
		err = errors.New(g.Error)
	}
	w.data = data
	w.given <- err
	return nil
}

// step gathers the needs that are ready. It waits only while the host owes
// nothing, since the job may be unable to go on without that.
func (j *job) step() (s *Step, finished bool) {
	s = new(Step)
	for {
		var w *wait
		if len(j.waiting) == 0 {
			select {
			case w = <-j.asked:
			case s = <-j.finished:
				finished = true
			}
		} else {
			runtime.Gosched()
			select {
			case w = <-j.asked:
			default:
			}
		}
		if w == nil {
			s.Done, s.Total = int(j.done.Load()), int(j.total.Load())
			return s, finished
		}
		j.lastID++
		w.ID, j.waiting[j.lastID] = j.lastID, w
		s.Needs = append(s.Needs, w.Need)
	}
}
