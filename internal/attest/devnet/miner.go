package devnet

import (
	"context"
	"math"
	"sync"

	"github.com/ethereum/go-ethereum/core"
	"github.com/ethereum/go-ethereum/core/txpool"
)

// mineOnDemand mines whenever a transaction is waiting, until it is stopped.
// go-ethereum's own loop subscribes in a goroutine, and so can miss the first one.
func (n *Net) mineOnDemand(pool *txpool.TxPool) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	arrived, due := make(chan core.NewTxsEvent), make(chan struct{}, 1)
	arrivals := pool.SubscribeTransactions(arrived, true)
	var running sync.WaitGroup
	// Mining waits for the pool, which waits for its events to be taken. So another goroutine takes them.
	running.Go(func() {
		defer close(due)
		defer arrivals.Unsubscribe()
		for {
			select {
			case <-ctx.Done():
				return
			case <-arrived:
			}
			select {
			case due <- struct{}{}:
			default:
			}
		}
	})
	running.Go(func() {
		for range due {
			// A transaction that tips too little waits for ever, so this stops at a block that took none.
			for before, waiting := math.MaxInt, math.MaxInt-1; 0 < waiting && waiting < before && ctx.Err() == nil; {
				n.beacon.Commit()
				_ = pool.Sync() // it fails only once the pool is closed
				before = waiting
				waiting, _ = pool.Stats()
			}
		}
	})
	return func() { cancel(); running.Wait() }
}
