package skeptic

import (
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence/memory"
)

// orderInTime refutes a link by process id that cannot be: Windows uses ids again,
// so a parent that is younger than its child is not its parent.
func (t *trial) orderInTime() opinion {
	process := t.ofKind(memory.Process)
	if process == 0 {
		return opinion{}
	}
	connections, tooEarly := 0, 0
	for _, n := range t.records {
		switch r := t.Record(n); {
		case r.Kind == memory.Process && n != process && t.get(n, "ProcessId") == t.get(process, "ParentProcessId") && t.isYounger(n, process):
			return say(bundle.Refuted, "The process in record %d started after its supposed child in record %d, so it only has the id that the parent once had.", n, process)
		case r.Kind == memory.Connection && t.get(n, "ProcessId") == t.get(process, "ProcessId"):
			if connections++; t.isLater(process, n) {
				tooEarly++
			}
		}
	}
	// A clock that was set back gives the same picture, and nothing here can tell.
	if connections > 0 && tooEarly == connections {
		return say(bundle.Demoted, "The connection is older than the process in record %d, so it may belong to an earlier one with that id.", process)
	}
	return opinion{}
}

// isYounger reports whether process a started after b. Where both are in the kernel's list, their order there must
// agree, since that is the order of creation whatever the clock was set to.
func (t *trial) isYounger(a, b int) bool {
	inOrder := t.get(a, "Plugin") == "pslist" && t.Record(a).Source == t.Record(b).Source
	return t.isLater(a, b) && (!inOrder || a > b)
}

// isLater reports whether record a is over a second later than b. Times may have been cut to whole seconds.
func (t *trial) isLater(a, b int) bool {
	later, earlier := t.Record(a).Time, t.Record(b).Time
	return !later.IsZero() && !earlier.IsZero() && later.Sub(earlier) > time.Second
}
