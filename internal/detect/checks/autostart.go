package checks

import (
	"slices"
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/claim"
	"exhibit/internal/evidence/artefact"
	"exhibit/internal/evidence/memory"
	"exhibit/internal/evidence/registry"
	"exhibit/internal/evidence/windows"
)

var autostartTechniques = map[string]claim.Technique{
	"run": "T1547.001", "service": "T1543.003", "winlogon": "T1547.004", "ifeo": "T1546.012", "appinit": "T1546.010",
	"active-setup": "T1547.014", "netsh": "T1546.007", "handler": "T1546.001", "com": "T1546.015", "boot": "T1547.001",
	"appcert": "T1546.009", "lsa": "T1547.002", "print-monitor": "T1547.010", "logon-script": "T1037.001", "screensaver": "T1546.002",
	"task": "T1053.005",
}

// An autostart is a command that Windows will run by itself.
type autostart struct {
	record   int
	category string
	// name is the field that says where it is set, and command the one that holds it.
	name, command bundle.Text
}

func (d *Detector) quoteAutostart(a autostart) []claim.Quote {
	return d.quotes(a.record, a.name, a.command)
}

// autostartsIn returns the autostarts that record n sets. Some may have no command.
func (d *Detector) autostartsIn(n int) []autostart {
	switch d.Record(n).Kind {
	case registry.Kind:
		if category := d.get(n, "Category"); autostartTechniques[category] != "" {
			return []autostart{{n, category, "Key", "ValueData"}}
		}
	case artefact.Kind:
		switch source := d.source(n); {
		case source == artefact.Task:
			return []autostart{{n, "task", "TaskName", "CommandLine"}}
		case source == artefact.Shortcut && strings.Contains(strings.ToLower(d.get(n, "Shortcut")), `\start menu\programs\startup\`):
			return []autostart{{n, "run", "Shortcut", "CommandLine"}}
		}
	case memory.Service:
		return []autostart{{n, "service", "ServiceName", "Path"}, {n, "service", "ServiceName", "ImagePath"}, {n, "service", "ServiceName", "ServiceDll"}}
	case windows.KindEvent:
		switch d.get(n, "EventID") {
		case "7045":
			return []autostart{{n, "service", "ServiceName", "ImagePath"}}
		case "4697":
			return []autostart{{n, "service", "ServiceName", "ServiceFileName"}}
		case "13":
			if strings.Contains(strings.ToLower(d.get(n, "TargetObject")), `\currentversion\run`) {
				return []autostart{{n, "run", "TargetObject", "Details"}}
			}
		}
	}
	return nil
}

// allAutostarts has each command once, though a hive holds its services in several control sets.
func (d *Detector) allAutostarts() (all []autostart) {
	seen := map[string]bool{}
	for _, n := range slices.Concat(d.byKind[registry.Kind], d.byKind[artefact.Kind], d.byKind[memory.Service], d.byKind[windows.KindEvent]) {
		for _, a := range d.autostartsIn(n) {
			command := d.get(n, a.command)
			if key := d.Record(n).Kind + a.category + strconv.FormatBool(d.isDormant(n)) + command; command != "" && !seen[key] {
				all, seen[key] = append(all, a), true
			}
		}
	}
	return all
}

// isDormant reports whether record n is a task that nothing will start again.
func (d *Detector) isDormant(n int) bool {
	recurs := func(f bundle.Field) bool { return f.Name == "Trigger" && f.Value != "Registration" }
	return d.source(n) == artefact.Task && (d.is(n, "Enabled", "false") || !slices.ContainsFunc(d.Record(n).Fields, recurs))
}

// followedPrograms returns the normal paths of the files in an autostart's command that are looked for in other
// evidence. A large case cannot keep every event, so from an event it takes only the files that any user could have put
// there.
func (d *Detector) followedPrograms(a autostart) (paths []string) {
	for _, p := range winpath.Programs(d.get(a.record, a.command)) {
		if path := winpath.Normal(p); winpath.IsWritable(path) || d.Record(a.record).Kind != windows.KindEvent {
			paths = append(paths, path)
		}
	}
	return paths
}

func (d *Detector) writablePrograms(a autostart) []string {
	return slices.DeleteFunc(d.followedPrograms(a), func(path string) bool { return !winpath.IsWritable(path) })
}

var (
	scripted = lazyregexp.New(`(?i)\b(powershell|pwsh)(\.exe)?"?\s.*([-/]e(c|n[a-z]*)?\s+["']?[a-z0-9+/]{16}|iex\b|invoke-expression|downloadstring|frombase64string)|` +
		`\bmshta(\.exe)?"?\s+"?(https?:|javascript:|vbscript:)|\bregsvr32(\.exe)?"?\s.*/i:\s*https?:|\brundll32(\.exe)?"?\s+javascript:`)
	// Tools for remote execution make services with such a command. In a task it is an ordinary way to run a batch
	// file.
	viaShell      = lazyregexp.New(`(?i)%comspec%\s+/[a-z]`)
	usualLogon    = lazyregexp.New(`(?i)^\s*([a-z]:\\[a-z]+\\(system32\\)?|%[a-z]+%\\(system32\\)?)?(explorer|userinit)\.exe\s*,?\s*$`)
	accessibility = lazyregexp.New(`(?i)\\(sethc|utilman|osk|magnify|narrator|displayswitch|atbroker)\.exe$`)
)

// autostarts checks the commands that start by themselves. It leaves those in events to the Sigma rules.
func (d *Detector) autostarts() []claim.Finding {
	var found byCheck
	for _, a := range d.allAutostarts() {
		if d.Record(a.record).Kind == windows.KindEvent {
			continue
		}
		n, command, technique := a.record, d.get(a.record, a.command), autostartTechniques[a.category]
		switch {
		case scripted.MatchString(command) || a.category != "task" && viaShell.MatchString(command):
			found.add(check{"autostart/script", bundle.High, technique, "A command that starts by itself runs code that is encoded, fetched or written in line."}, d.quoteAutostart(a))
		case a.category == "ifeo" && d.is(n, "ValueName", "Debugger") && accessibility.MatchString(d.get(n, "Key")):
			found.add(check{"autostart/accessibility", bundle.High, "T1546.008", "A debugger is set for a program that anyone can start from the logon screen."}, d.quoteAutostart(a))
		case a.category == "winlogon" && d.is(n, "ValueName", "Shell", "Userinit") && (!usualLogon.MatchString(command) || winpath.IsWritable(winpath.Normal(command))):
			found.add(check{"autostart/winlogon", bundle.High, technique, "Winlogon starts something besides Windows' own shell and logon program."}, d.quoteAutostart(a))
		case slices.ContainsFunc(winpath.Programs(command), func(p string) bool { return winpath.IsStaging(winpath.Normal(p)) }):
			found.add(check{"autostart/staging-folder", bundle.Medium, technique, "Something starts by itself from a temporary or shared folder, where installers leave nothing."}, d.quoteAutostart(a))
		}
	}
	return found.findings()
}
