package skeptic

import (
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/checks"
	"exhibit/internal/detect/intel"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/memory"
	"exhibit/internal/evidence/network"
	"exhibit/internal/evidence/windows"
)

// These parts of Windows open other processes, LSASS among them, in the ordinary way.
var inspectors = []string{
	`\windows\system32\csrss.exe`, `\windows\system32\wininit.exe`, `\windows\system32\lsm.exe`, `\windows\system32\mrt.exe`,
	`\programdata\microsoft\windows defender\platform\`, `\program files\windows defender\`, `\program files\windows defender advanced threat protection\`,
}

// knownFalsePositive has the patterns that the tools themselves are known to report wrongly.
func (t *trial) knownFalsePositive() opinion {
	// An absence over all the records that were read is exempt: only [checks.Detector.Absences] makes one, and it has
	// checked the coverage itself.
	if t.Absence != nil && !t.Absence.All && !coverage.Whole(t.Case.Intake.Sources, coverage.KindsOf(t.Case), t.Absence.Query.Value.Kind) {
		return say(bundle.Refuted, "Evidence that could hold the thing was not read or not examined, so finding none shows nothing.")
	}
	// A match on threat intelligence is exempt: a tool may have flagged the record wrongly, but the listed value is
	// still in it.
	if len(t.records) == 0 || t.Severity == bundle.Informational || intel.IsRule(t.Rule) {
		return opinion{}
	}
	n := t.records[0]
	switch r := t.Record(n); r.Kind {
	case memory.Region:
		switch {
		case checks.HoldsCode(r):
		case checks.IsHeap(r):
			return say(bundle.Refuted, "The region in record %d starts with the header of a Windows heap, not with code.", n)
		case checks.IsBlank(r):
			return say(bundle.Demoted, "The region in record %d starts with zeros. It may be unused, or its header may have been wiped.", n)
		}
	case network.Alert:
		if category := t.get(n, "Category"); category == "Generic Protocol Command Decode" || category == "Not Suspicious Traffic" {
			return say(bundle.Refuted, "The sensor itself files the alert of record %d as a fault in decoding or as harmless.", n)
		}
	case windows.KindEvent:
		source := winpath.Normal(t.get(n, "SourceImage"))
		if t.get(n, "EventID") == "10" && startsWithAny(source, inspectors) && winpath.IsProtected(source) && !strings.Contains(t.get(n, "CallTrace"), "UNKNOWN") {
			return say(bundle.Demoted, "The access in record %d comes from a part of Windows or of Defender that opens every process.", n)
		}
	}
	return opinion{}
}
