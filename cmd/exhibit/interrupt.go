package main

import (
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// grace is how long an interrupted command has to stop by itself.
const grace = time.Second

var quitting struct {
	sync.Mutex
	chores []func()
	// waits is true of a command that must be left to end by itself. A second Ctrl-C still ends it.
	waits atomic.Bool
}

// quitSoon ends the process if an interrupted command has not stopped within grace. Some work takes no context, such as
// sealing or checking one large case. This is safe, since every write survives a kill.
func quitSoon() {
	if time.Sleep(grace); quitting.waits.Load() {
		return
	}
	quitting.Lock()
	for _, chore := range quitting.chores {
		chore()
	}
	complain("interrupted; nothing is lost, and the same command finishes the job")
	os.Exit(exitInterrupted)
}

// beforeQuitting registers a chore for quitSoon to do, in case the command never returns.
func beforeQuitting(chore func()) {
	quitting.Lock()
	defer quitting.Unlock()
	quitting.chores = append(quitting.chores, chore)
}
