// Package parallel does the same work for many items at once.
package parallel

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Each is [Limited], with one call at a time for each core.
func Each[T any](ctx context.Context, items iter.Seq[T], do func(T) error) error {
	return Limited(ctx, runtime.GOMAXPROCS(0), items, do)
}

// Limited calls do for each item, at most limit at a time. It takes no more items once a call has failed or ctx is done,
// and waits for the calls that it began. It returns the error of the earliest item that failed, so that a run fails the
// same way each time, or else ctx's.
func Limited[T any](ctx context.Context, limit int, items iter.Seq[T], do func(T) error) error {
	workers, working := errgroup.WithContext(ctx)
	workers.SetLimit(limit)
	var mu sync.Mutex
	var failure error
	var failedAt, taken int
	for item := range items {
		if working.Err() != nil {
			break
		}
		at := taken
		taken++
		workers.Go(func() error {
			err := do(item)
			if err != nil {
				mu.Lock()
				defer mu.Unlock()
				if failure == nil || at < failedAt {
					failure, failedAt = err, at
				}
			}
			return err
		})
	}
	_ = workers.Wait() // it has the error that came first in time
	return cmp.Or(failure, ctx.Err())
}

// Indexes yields 0 to n-1, for work that puts each result in its own place.
func Indexes(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}
