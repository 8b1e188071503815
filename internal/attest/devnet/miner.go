package devnet

import (
	"context"
	"math"
	"sync"

	"github.com/ethereum/go-ethereum/core"
)

// Mine adds blocks to a chain that has no Period. Every 32nd block makes itself and all before it final.
func (n *Net) Mine(blocks int) {
	for range blocks {
		n.mineBlock()
	}
}

// mineBlock returns how many transactions still wait. It must run alone: of two callers
// that wait for go-ethereum's pool to catch up, the pool wakes only the later.
func (n *Net) mineBlock() (waiting int) {
	n.mining.Lock()
	defer n.mining.Unlock()
	n.beacon.Commit()
	_ = n.pool.Sync() // it fails only once the pool is closed
	waiting, _ = n.pool.Stats()
	return waiting
}

// mineOnDemand mines whenever a transaction is waiting, until it is stopped.
// go-ethereum's own loop subscribes in a goroutine, and so can miss the first one.
func (n *Net) mineOnDemand() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	arrived, due := make(chan core.NewTxsEvent), make(chan struct{}, 1)
	arrivals := n.pool.SubscribeTransactions(arrived, true)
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
				before, waiting = waiting, n.mineBlock()
			}
		}
	})
	return func() { cancel(); running.Wait() }
}
