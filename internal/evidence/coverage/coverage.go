// Package coverage says how much of a case's evidence the rules could see. A record
// that was read is not thereby examined, and a file that is listed is not thereby read.
// The agents, the terminal and the pages all go by it.
package coverage

import (
	"slices"
	"strings"

	"exhibit/bundle"
)

// A source's Reason starts so if it gave no record and hides none either.
const (
	RepeatReason = "it repeats "
	EmptyReason  = "it is empty"
	NoteReason   = "its format is not one that Exhibit reads, and it is a short note with no time, id or path in it"
)

const plainKind = "plain"

// examinedKinds are those that a rule or a check is written for, besides Windows events. Any other is only read.
var examinedKinds = []string{
	"guide", "incident", WindowsDetection, "file", "registry", "windows-artefact", "network-flow", "network-alert",
	"memory-process", "memory-connection", "memory-region", "memory-service", "memory-module",
}

// laterKinds have had built-in rules since format 2.
var laterKinds = []string{"web-request", "network-dns", "network-http"}

// examinedSources are the values of LogSource that a built-in rule or a check is written for, among Linux and cloud
// events. The verifier cannot hold the rules, so a test beside those keeps this list true.
var examinedSources = []bundle.Text{
	"linux/auditd", "linux/auth", "linux/sshd", "linux/sudo", "linux/cron", "linux/syslog", "linux/wtmp", "linux/btmp",
	"linux/process_creation", "linux/network_connection", "linux/file_event",
	"linux/shell_history", "linux/crontab", "linux/systemd_unit", "linux/authorized_keys",
	"aws/cloudtrail", "m365/audit", "m365/defender", "okta/okta",
	"azure/activitylogs", "azure/auditlogs", "azure/signinlogs", "azure/riskdetection",
	"gcp/gcp.audit", "gcp/google_workspace.admin", "gcp/google_workspace.login",
}

// Examined reports whether a built-in rule or a check for the record's log can see its fields.
func Examined(r *bundle.Record) bool {
	if r.Kind == LinuxEvent || r.Kind == CloudEvent {
		return slices.Contains(examinedSources, r.Get("LogSource"))
	}
	return examinedInFormat1(r) || slices.Contains(laterKinds, r.Kind)
}

func examinedInFormat1(r *bundle.Record) bool {
	if r.Kind == WindowsEvent {
		// Rules find an event by its channel, and its data by their names.
		return r.Get("Channel") != "" && !slices.ContainsFunc(r.Fields, hidesData)
	}
	return slices.Contains(examinedKinds, r.Kind)
}

// DataNotNamed is the field of an event whose export left the names of its data out, where they could not be restored.
const DataNotNamed = "DataNotNamed"

// hidesData is true of that field, and of one in which an export keeps all of an event's data, as JSON or XML.
func hidesData(f bundle.Field) bool {
	if f.Name != "Payload" && f.Name != "EventData" && f.Name != "UserData" {
		return f.Name == DataNotNamed
	}
	start := string(f.Value[:min(len(f.Value), len(`{"EventData"`))])
	return strings.ContainsAny(start[:min(len(start), 1)], "{<") && (f.Name != "Payload" || strings.Contains(start, "Data"))
}

// Unexamined returns the records that no rule or check examined, as first and last numbers.
// It says nothing of those that a copy withholds.
func Unexamined(c *bundle.Case) (spans [][2]int) {
	examined := Examined
	if c.Format < 2 {
		examined = examinedInFormat1
	}
	for i := range c.Records {
		switch r, last := &c.Records[i], len(spans)-1; {
		case r.Withheld || examined(&r.Value):
		case last >= 0 && spans[last][1] == i:
			spans[last][1]++
		default:
			spans = append(spans, [2]int{i + 1, i + 1})
		}
	}
	return spans
}

// Count returns the number of records in some spans.
func Count(spans [][2]int) (n int) {
	for _, span := range spans {
		n += span[1] - span[0] + 1
	}
	return n
}

// MayHide reports whether a source may hold evidence that became no record.
func MayHide(s *bundle.Source) bool {
	reason := string(s.File.Value.Reason)
	isHarmless := slices.ContainsFunc([]string{RepeatReason, EmptyReason, NoteReason}, func(start string) bool { return strings.HasPrefix(reason, start) })
	return s.Status == bundle.PartlyRead || s.Status == bundle.OnlyListed && !isHarmless
}
