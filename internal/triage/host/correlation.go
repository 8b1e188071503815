package host

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/detect/checks"
	"exhibit/internal/evidence/artefact"
	"exhibit/internal/evidence/disk"
	"exhibit/internal/evidence/memory"
	"exhibit/internal/evidence/network"
	"exhibit/internal/evidence/windows"
	"exhibit/internal/triage/agent"
)

const mostKeyRecords = 20

// Correlate picks the records of the heaviest findings, and names what those findings lack.
func (a *Agents) Correlate() agent.Correlation {
	return agent.Correlation{KeyRecords: a.keyRecords(), Gaps: a.gaps()}
}

func (a *Agents) keyRecords() (records []int) {
	findings := a.Case.Findings()
	for _, n := range a.weighty(bundle.Low) {
		if record := findings[n-1].Quotes[0].Record; len(records) < mostKeyRecords && !slices.Contains(records, record) {
			records = append(records, record)
		}
	}
	slices.Sort(records)
	return records
}

func (a *Agents) gaps() (gaps []bundle.Text) {
	lacks := func(applies bool, format string, args ...any) {
		if applies {
			gaps = append(gaps, text(format, args...))
		}
	}
	found := func(rule string) bool {
		return slices.ContainsFunc(a.Case.Findings(), func(f *bundle.Finding) bool {
			return strings.HasPrefix(f.Rule, rule) && checks.AtLeast(f, bundle.Medium)
		})
	}
	plugins, bare, hasPrograms := map[bundle.Text]bool{}, a.detector.BareCreations(), false
	for i := range a.Case.Records {
		if r := a.Record(i + 1); r.Kind == memory.Process {
			plugins[r.Get("Plugin")] = true
		} else if slices.Contains([]string{artefact.Prefetch, artefact.Amcache, artefact.ShimCache}, artefact.SourceOf(r)) {
			hasPrograms = true
		}
	}
	count := a.detector.Count
	lacks(bare > 0, "The command line was not logged, in %s of a process's creation.", bundle.Count(bare, "event"))
	lacks(a.detector.Unfollowed() > 0, "There were too many programs, addresses and names to follow from one file to another, so %d records that have one were not.", a.detector.Unfollowed())
	lacks(a.behaviour.Unfollowed > 0, "There were too many logons, downloads and processes to follow from event to event, so %d were not.", a.behaviour.Unfollowed)
	lacks(a.behaviour.Unsaid > 0, "Of the bursts of password guessing that no logon followed, only the largest have a finding. %d more have none.", a.behaviour.Unsaid)
	lacks(a.behaviour.Untold > 0, "Too much was done in a suspect session or process tree to tell it all, so %d acts are in no step.", a.behaviour.Untold)
	lacks(len(plugins) > 0 && !plugins["psxview"] && (!plugins["psscan"] || !plugins["pslist"] && !plugins["pstree"]),
		"Hidden processes could not be looked for: that needs psxview, or both psscan and pslist.")
	lacks((found(string(checks.InjectedCode)) || found(string(checks.WritableCode))) && count(memory.Connection) == 0,
		"Memory may hold injected code, and there is no list of its connections.")
	lacks(found("autostart/") && count(disk.Kind, memory.Process) == 0 && !hasPrograms, "Something starts by itself, and there is no list of files or processes to look for it in.")
	lacks((found("suricata/") || found("network/")) && count(memory.Connection, windows.KindEvent) == 0 && count(network.Alert, network.Flow) > 0,
		"Traffic is flagged, and nothing from the host shows which process was behind it.")
	return gaps
}
