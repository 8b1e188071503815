package checks

import (
	"slices"
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/claim"
	"exhibit/internal/evidence/memory"
)

// The rules that skeptics know by name.
const (
	HiddenProcess claim.Rule = "memory/hidden-process"
	OddParent     claim.Rule = "memory/odd-parent"
)

var (
	hidden = check{HiddenProcess, bundle.High, "T1014",
		"A scan of memory finds a process that has not exited and that the kernel's own list leaves out."}
	wrongParent = check{OddParent, bundle.High, "T1036.005",
		"A process has the name of a part of Windows, but not the parent that this part always has."}
	shellFromDocument = check{OddParent, bundle.High, "T1204.002",
		"A program that opens documents or serves the web has started a shell or a script host."}
	shellFromService = check{OddParent, bundle.Medium, "T1569.002",
		"A service that is no part of Windows has started a shell, as tools for remote execution do."}
	misplaced = check{"memory/misplaced-program", bundle.High, "T1036.005",
		"A process has the name of a part of Windows, but runs from another folder."}
)

// identity identifies a process by its id and name, which two plugins agree on. Their offsets do not, being in
// different address spaces.
func (d *Detector) identity(n int) string {
	return d.get(n, "ProcessId") + " " + winpath.Short(d.get(n, "ProcessName"))
}

// lists returns the processes of some plugins, file by file.
func (d *Detector) lists(plugins ...string) [][]int {
	return group(d.byKind[memory.Process], func(n int) string {
		if !d.is(n, "Plugin", plugins...) {
			return ""
		}
		return strconv.Itoa(d.Record(n).Source) + d.get(n, "Plugin")
	})
}

func (d *Detector) hiddenProcesses() []claim.Finding {
	unlisted := filter(d.byKind[memory.Process], func(n int) bool { return d.is(n, "InPslist", "false") && d.is(n, "InPsscan", "true") })
	for _, scan := range d.lists("psscan") {
		unlisted = append(unlisted, d.missingFromList(scan)...)
	}
	exited := map[string]bool{}
	for _, n := range d.byKind[memory.Process] {
		exited[d.identity(n)] = exited[d.identity(n)] || d.get(n, "ExitTime") != ""
	}
	var each [][]claim.Quote
	for _, same := range group(unlisted, d.identity) {
		if n := same[0]; !exited[d.identity(n)] {
			each = append(each, d.quotes(n, "Plugin", "ProcessName", "ProcessId", "InPslist", "Time"))
		}
	}
	return hidden.findings(each)
}

// missingFromList returns the processes that a scan found and the kernel's list lacks. It trusts only lists that were
// read whole, and that share enough processes with the scan to be of the same image.
func (d *Detector) missingFromList(scan []int) []int {
	scanned, listed := map[string]bool{}, map[string]bool{}
	for _, n := range scan {
		scanned[d.identity(n)] = true
	}
	for _, list := range d.lists("pslist", "pstree") {
		shared := filter(list, func(n int) bool { return scanned[d.identity(n)] })
		if 2*len(shared) > len(list) && d.isWhole(list[0]) {
			for _, n := range list {
				listed[d.identity(n)] = true
			}
		}
	}
	return filter(scan, func(n int) bool { return len(listed) > 0 && !listed[d.identity(n)] })
}

// parents has every parent that each part of Windows has had, from XP on.
var parents = map[string][]string{
	"smss.exe": {"system", "smss.exe"}, "csrss.exe": {"smss.exe"}, "wininit.exe": {"smss.exe"}, "winlogon.exe": {"smss.exe"},
	"services.exe": {"wininit.exe", "winlogon.exe"}, "lsass.exe": {"wininit.exe", "winlogon.exe"}, "lsm.exe": {"wininit.exe"},
	"svchost.exe": {"services.exe", "msmpeng.exe", "svchost.exe"}, "spoolsv.exe": {"services.exe"},
}

var (
	shells    = strings.Fields("cmd.exe powershell.exe pwsh.exe wscript.exe cscript.exe mshta.exe")
	exposed   = strings.Fields("winword.exe excel.exe powerpnt.exe outlook.exe onenote.exe msaccess.exe mspub.exe acrord32.exe acrobat.exe w3wp.exe httpd.exe nginx.exe sqlservr.exe")
	ownHosts  = strings.Fields("svchost.exe msiexec.exe trustedinstall vmtoolsd.exe")
	fromLists = []string{"pslist", "pstree", "psscan", memory.Undetermined}
)

func (d *Detector) oddParents() []claim.Finding {
	var found byCheck
	seen := map[string]bool{}
	for _, plugin := range fromLists {
		for _, list := range d.lists(plugin) {
			byID := map[string]int{}
			for _, n := range slices.Backward(list) {
				byID[d.get(n, "ProcessId")] = n
			}
			for _, n := range list {
				parent := byID[d.get(n, "ParentProcessId")]
				if parent == 0 || parent == n || seen[d.identity(n)] {
					continue
				}
				seen[d.identity(n)] = true
				if c, odd := d.oddity(n, parent, byID[d.get(parent, "ParentProcessId")]); odd {
					found.add(c, slices.Concat(d.quotes(n, "ProcessName", "ProcessId", "ParentProcessId"), d.quotes(parent, "ProcessName", "ProcessId")))
				}
			}
		}
	}
	return found.findings()
}

func (d *Detector) oddity(child, parent, grandparent int) (check, bool) {
	name := func(n int) string { return winpath.Short(d.get(n, "ProcessName")) }
	switch expected := parents[name(child)]; {
	case expected != nil:
		return wrongParent, !slices.Contains(expected, name(parent))
	case !slices.Contains(shells, name(child)):
		return check{}, false
	case slices.Contains(exposed, name(parent)):
		return shellFromDocument, true
	}
	return shellFromService, grandparent > 0 && name(grandparent) == "services.exe" && !slices.Contains(ownHosts, name(parent))
}

// image is a process's path as far as the record tells it.
func (d *Detector) image(n int) string {
	name := d.get(n, "ProcessName")
	for _, path := range slices.Concat([]string{d.get(n, "Path")}, winpath.Programs(d.get(n, "CommandLine"))) {
		if winpath.Short(path) == winpath.Short(name) {
			return path
		}
	}
	return `\` + name
}

func (d *Detector) isAstray(n int) bool {
	return parents[winpath.Short(d.get(n, "ProcessName"))] != nil && winpath.IsWritable(winpath.Normal(d.image(n)))
}

func (d *Detector) misplacedPrograms() []claim.Finding {
	astray := filter(slices.Concat(d.byKind[memory.Process], d.byKind[memory.Module]), d.isAstray)
	var each [][]claim.Quote
	for _, same := range group(astray, d.identity) {
		each = append(each, d.quotes(same[0], "ProcessName", "ProcessId", "Path", "CommandLine"))
	}
	return misplaced.findings(each)
}
