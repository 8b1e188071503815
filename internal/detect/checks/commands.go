package checks

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/artefact"
	"exhibit/internal/evidence/memory"
	"exhibit/internal/evidence/windows"
)

// matchCommandLines runs the rules on commands from memory, tasks, shortcuts and histories. Each is dressed as the
// event that it would have caused.
func (d *Detector) matchCommandLines(rules *sigma.Set, t *tally) {
	hasCommand := func(n int) bool { return d.get(n, "CommandLine") != "" && !d.isStockTask(n) }
	records := filter(slices.Concat(d.byKind[memory.Process], d.artefacts(artefact.Task, artefact.History, artefact.Shortcut)), hasCommand)
	for _, same := range group(records, func(n int) string { return d.source(n) + d.get(n, "ProcessId") + " " + d.get(n, "CommandLine") }) {
		n, command := same[0], d.get(same[0], "CommandLine")
		image := programOf(command)
		if d.Record(n).Kind == memory.Process {
			image = d.image(n)
		}
		fired := firedBy(rules, "Microsoft-Windows-Sysmon/Operational", "1", field("CommandLine", command), field("Image", image))
		if d.source(n) == artefact.History {
			fired = append(fired, firedBy(rules, "Microsoft-Windows-PowerShell/Operational", "4104", field("ScriptBlockText", command))...)
		}
		for i, m := range fired {
			if slices.ContainsFunc(fired[:i], func(other sigma.Match) bool { return other.Rule == m.Rule }) {
				continue // as a command and as a script
			}
			t.add(&m, n, d.quotes(n, "ProcessName", "ProcessId", "TaskName", "Shortcut", "CommandLine"))
		}
	}
}

var bareCommand = lazyregexp.New(`^[^\s"]+( [/-]?[A-Za-z]+)?$`)

// isStockTask reports whether record n is a task in Windows' own folder that starts one of Windows' programs with at
// most one word after it. Some rules match such a command on every machine. An intruder can choose a task's name, so
// any longer command is still matched.
func (d *Detector) isStockTask(n int) bool {
	return strings.HasPrefix(d.get(n, "TaskName"), `\Microsoft\Windows\`) && bareCommand.MatchString(d.get(n, "CommandLine")) &&
		winpath.IsProtected(winpath.Normal(d.get(n, "Image")))
}

// scriptHosts are the programs that Windows starts for a file with such an ending.
var scriptHosts = map[string]string{".vbs": "wscript.exe", ".vbe": "wscript.exe", ".js": "wscript.exe", ".wsf": "wscript.exe", ".hta": "mshta.exe", ".bat": "cmd.exe", ".cmd": "cmd.exe"}

func field(name bundle.Text, value string) bundle.Field {
	return bundle.Field{Name: name, Value: bundle.Text(value)}
}

// firedBy returns the rules that fire on the command itself, in an event that is made up for it. Such an event has no
// parent or user, so a rule that fires on what is missing would fire wrongly.
func firedBy(rules *sigma.Set, channel, id string, command bundle.Field, others ...bundle.Field) (fired []sigma.Match) {
	event := bundle.Record{Kind: windows.KindEvent, Fields: slices.Concat([]bundle.Field{field("EventID", id), field("Channel", channel)}, others, []bundle.Field{command})}
	for _, m := range rules.Examine(&event) {
		if m.FiredOn(command.Name) {
			fired = append(fired, m)
		}
	}
	return fired
}

// programOf returns the path that a command's program most likely has. Rules excuse
// Windows' own programs by their folder, so a bare name is taken to be in System32.
func programOf(command string) string {
	command = strings.TrimLeft(command, "& \t")
	program, _, _ := strings.Cut(command, " ")
	if command != "" && (command[0] == '"' || command[0] == '\'') {
		program, _, _ = strings.Cut(command[1:], command[:1])
	}
	program = winpath.Normal(program)
	if ending := path.Ext(winpath.Base(program)); ending == "" {
		program += ".exe"
	} else {
		program = cmp.Or(scriptHosts[ending], program)
	}
	switch {
	case !strings.Contains(program, `\`):
		return `C:\Windows\System32\` + program
	case program[0] == '\\':
		return "C:" + program
	}
	return program
}
