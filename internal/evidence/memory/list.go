package memory

import (
	"slices"
	"strconv"
	"time"

	"exhibit/internal/evidence"
)

// Fewer rows than this may be in any order by chance.
const fewestToJudge = 8

// whoseList returns the plugin that made a process list: pslist and psscan have the same columns in Volatility 3.
// pslist walks the kernel's list, which is in order of creation. psscan sweeps memory in order of address, and many
// versions print its physical offsets under the heading "Offset(V)".
func whoseList(columns []string, rows []evidence.Record) string {
	var offsets []uint64
	var latest time.Time
	physical, stepsBack := 0, 0
	for _, r := range rows {
		if offset, err := strconv.ParseUint(r.Value("Offset"), 0, 64); err == nil {
			if offsets = append(offsets, offset); !inKernelSpace(offset) {
				physical++
			}
		}
		if !r.Time.IsZero() {
			if r.Time.Before(latest) {
				stepsBack++
			}
			latest = r.Time
		}
	}
	// One odd offset may be damage.
	if slices.ContainsFunc(columns, func(c string) bool { return evidence.Fold(c) == "offsetv" }) && 2*physical > len(rows) {
		return "psscan"
	}
	byAddress := len(offsets) == len(rows) && slices.IsSorted(offsets)
	// A few steps back in time are allowed, since the clock may have been set back.
	byCreation := rows[0].Value("ProcessId") == "4" && !latest.IsZero() && stepsBack <= min(2, len(rows)/16)
	// Where psscan gives virtual offsets they are in no order, and neither are its times.
	scanned := byAddress || 4*stepsBack >= len(rows)
	switch {
	case len(rows) < fewestToJudge || scanned == byCreation:
		return Undetermined
	case scanned:
		return "psscan"
	}
	return "pslist"
}

// inKernelSpace reports whether an offset is a kernel address, of 32 or of 64 bits. Volatility cuts the latter to 48.
func inKernelSpace(offset uint64) bool { return offset>>31 == 1 || offset >= 1<<47 }
