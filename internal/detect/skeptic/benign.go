package skeptic

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/checks"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence/memory"
	"exhibit/internal/evidence/network"
)

var (
	// These compile code as they run, and so have memory that can be written and run.
	compilers = strings.Fields("chrome.exe msedge.exe firefox.exe iexplore.exe java.exe javaw.exe node.exe powershell.exe pwsh.exe " +
		"msmpeng.exe servermanager. searchui.exe searchapp.exe smartscreen.ex w3wp.exe sqlservr.exe teams.exe code.exe")
	collectors = []string{"ftk imager.exe", "dumpit.exe", "winpmem", "magnetramcaptu", "ramcapture", "kape.exe", "velociraptor"}
	updaters   = []string{
		`\users\*\appdata\local\microsoft\onedrive\`, `\users\*\appdata\local\microsoft\teams\`, `\users\*\appdata\local\google\update\`,
		`\users\*\appdata\local\microsoft\edgeupdate\`, `\users\*\appdata\local\slack\`, `\users\*\appdata\local\discord\`,
		`\users\*\appdata\roaming\spotify\`, `\users\*\appdata\roaming\zoom\`, `\programdata\package cache\`,
	}
)

func startsWithAny(text string, starts []string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
}

// benignExplanation looks in the first quoted record for an innocent cause.
func (t *trial) benignExplanation() opinion {
	if len(t.records) == 0 || t.Severity == bundle.Informational {
		return opinion{}
	}
	n := t.records[0]
	name := winpath.Short(t.get(n, "ProcessName"))
	switch kind := t.Record(n).Kind; {
	case strings.HasPrefix(kind, "memory-") && startsWithAny(name, collectors):
		return say(bundle.Demoted, "The process in record %d has the name of a tool that responders collect evidence with.", n)
	case kind == memory.Region && slices.Contains(compilers, name) && !checks.HoldsCode(t.Record(n)):
		return say(bundle.Demoted, "The process in record %d has the name of a program that compiles code as it runs, and so needs such memory.", n)
	case t.Rule == string(checks.HiddenProcess) && (strings.EqualFold(t.get(n, "InThreads"), "false") || t.get(n, "Threads") == "0"):
		return say(bundle.Demoted, "The process in record %d has no thread, so it has probably ended and not been cleared away.", n)
	case t.Rule == string(checks.HiddenProcess) && t.startedBeforeBoot(n):
		return say(bundle.Demoted, "The process in record %d started before this boot did, so it may be left over from the last one.", n)
	case kind == network.Alert && party.IsOutside(t.get(n, "SourceIp")) && !party.IsOutside(t.get(n, "DestinationIp")) && isAttempt(t.get(n, "Category")):
		return say(bundle.Demoted, "Record %d is an attempt from outside, such as every exposed host sees. Nothing in it shows that it worked.", n)
	case (t.Rule == string(checks.AutostartSeenElsewhere) || t.Rule == string(checks.MatchedAndRun)) && startsWithAny(winpath.Unmounted(t.lastQuote()), updaters):
		return say(bundle.Demoted, "The file is in a folder where a common program installs itself for one user.")
	}
	return opinion{}
}

func (t *trial) lastQuote() bundle.Text { return t.Quotes[len(t.Quotes)-1].Quote.Value.Value }

func isAttempt(category string) bool {
	return startsWithAny(category, []string{"Attempted ", "Web Application Attack", "Detection of a Network Scan", "Misc Attack", "access to a potentially"})
}

// startedBeforeBoot reports whether a process is older than a System process in the same file, which starts at boot.
func (t *trial) startedBeforeBoot(n int) bool {
	process := t.Record(n)
	return !process.Time.IsZero() && slices.ContainsFunc(t.Case.Records, func(p bundle.Part[bundle.Record]) bool {
		r := &p.Value
		return r.Source == process.Source && r.Get("ProcessId") == "4" && r.Time.After(process.Time)
	})
}
