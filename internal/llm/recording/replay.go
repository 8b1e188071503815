package recording

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"exhibit/bundle"
	"exhibit/internal/llm"
)

// ErrMiss means that a replay asked what the sealed case did not.
var ErrMiss = errors.New("there is no recorded reply")

func miss(r *llm.Request) error { return fmt.Errorf("%w to the %s prompt", ErrMiss, r.Name) }

// A Replayer is an [llm.Source] that answers from a case's sealed calls, each
// once. It has no way to reach a model.
type Replayer struct {
	mu      sync.Mutex
	replies map[bundle.Digest][]llm.Reply
}

// NewReplayer reads the calls of all six agents.
func NewReplayer(c *bundle.Case) (*Replayer, error) {
	r := &Replayer{replies: map[bundle.Digest][]llm.Reply{}}
	for _, a := range c.Agents() {
		for i := range a.Calls {
			call := &a.Calls[i]
			if call.Tool != "" {
				continue // tools are run again
			}
			reply, err := replyOf(call)
			if err != nil {
				return nil, err
			}
			at := bundle.Sum([]byte(call.Prompt.Value))
			r.replies[at] = append(r.replies[at], reply)
		}
	}
	return r, nil
}

// Complete implements [llm.Source].
func (r *Replayer) Complete(_ context.Context, request *llm.Request) (llm.Reply, error) {
	at, err := address(&request.Prompt)
	if err != nil {
		return llm.Reply{}, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	replies := r.replies[at]
	if len(replies) == 0 {
		return llm.Reply{}, miss(request)
	}
	r.replies[at] = replies[1:]
	return replies[0], nil
}

// A Folder is an [llm.Source] that answers from what a [Store] wrote. It has no
// way to reach a model.
type Folder struct{ fs.FS }

// Complete implements [llm.Source].
func (f Folder) Complete(_ context.Context, request *llm.Request) (llm.Reply, error) {
	at, err := address(&request.Prompt)
	if err != nil {
		return llm.Reply{}, err
	}
	e, ok := read(f, at)
	if !ok {
		return llm.Reply{}, miss(request)
	}
	return e.Reply, nil
}
