package main

import "testing"

func TestALargerHeapGetsASmallerShareOfRoom(t *testing.T) {
	for mebibytes, want := range map[uint64]int{0: 400, 50: 178, 200: 89, 4000: 50} {
		if got := roomPercent(mebibytes << 20); got != want {
			t.Errorf("%d MiB get %d%%, not %d%%", mebibytes, got, want)
		}
	}
}
