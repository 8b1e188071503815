package main

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector sets how far the heap may grow before the next garbage collection, and runs again after each one. No
// fixed percentage would do. With thousands of short-lived cases, collecting a small heap often gains nothing. With a
// host that is held whole, the same percentage would be hundreds of megabytes.
func paceCollector(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(roomPercent(live[0].Value.Uint64()))
	// Nothing refers to this object, so the next collection runs its cleanup.
	runtime.AddCleanup(new(*byte), paceCollector, struct{}{})
}

// roomPercent lets the room grow with the square root of the live heap, within bounds.
func roomPercent(live uint64) int {
	const even, least, most = 160 << 20, 50, 400 // at even, the room is as large as the live heap
	return int(min(max(100*math.Sqrt(even/float64(live+1)), least), most))
}
