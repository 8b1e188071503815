package parallel

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestEveryItemIsDoneWithinTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sum atomic.Int64
		start := time.Now()
		err := Limited(t.Context(), 3, Indexes(9), func(i int) error {
			time.Sleep(time.Second)
			sum.Add(int64(i))
			return nil
		})
		if rounds := time.Since(start) / time.Second; err != nil || sum.Load() != 36 || rounds != 3 {
			t.Errorf("a sum of %d in %d rounds: %v", sum.Load(), rounds, err)
		}
	})
}

func TestTheEarliestItemsErrorIsReturnedThoughItCameLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int64
		err := Limited(t.Context(), 3, Indexes(100), func(i int) error {
			calls.Add(1)
			time.Sleep(time.Duration(100-i) * time.Second)
			return fmt.Errorf("item %d", i)
		})
		if fmt.Sprint(err) != "item 0" || calls.Load() > 4 {
			t.Errorf("%d calls: %v", calls.Load(), err)
		}
	})
}

func TestAnInterruptionStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	err := Limited(ctx, 1, Indexes(100), func(int) error { calls++; cancel(); return nil })
	if !errors.Is(err, context.Canceled) || calls > 2 {
		t.Errorf("%d calls: %v", calls, err)
	}
}
