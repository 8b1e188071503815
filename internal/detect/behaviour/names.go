package behaviour

import (
	"path"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/attack"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence/cloud"
	"exhibit/verifier/derive"
)

func setOf(names ...string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(strings.Join(names, " ")) {
		set[name] = true
	}
	return set
}

const (
	shellNames  = "cmd.exe powershell.exe pwsh.exe sh bash dash zsh"
	scriptHosts = "wscript.exe cscript.exe mshta.exe"
	browsers    = "msedge.exe chrome.exe firefox.exe iexplore.exe brave.exe opera.exe browser_broker.exe outlook.exe thunderbird.exe"
)

var (
	shells       = setOf(shellNames)
	interpreters = setOf(shellNames, scriptHosts, "rundll32.exe regsvr32.exe")
	// A program that one of these writes has most likely come over the network.
	fetchers = setOf(browsers, scriptHosts, "powershell.exe pwsh.exe certutil.exe bitsadmin.exe curl.exe wget.exe ftp.exe curl wget")
	// roots start all manner of things, so that one hostile child says nothing of the others.
	roots = setOf(browsers, "explorer.exe services.exe svchost.exe winlogon.exe wininit.exe userinit.exe smss.exe lsass.exe sihost.exe runtimebroker.exe",
		"taskeng.exe taskhostw.exe wmiprvse.exe dllhost.exe msiexec.exe w3wp.exe sqlservr.exe spoolsv.exe ccmexec.exe vmtoolsd.exe windowsterminal.exe code.exe",
		"systemd init sshd cron crond atd login containerd-shim containerd-shim-runc-v2 java nginx apache2 httpd php-fpm")
	programEndings = setOf(strings.ReplaceAll("."+winpath.Extensions, "|", " ."), ".sh .py .elf .bin")
)

var rootKeys = func() map[key]bool {
	keys := map[key]bool{}
	for name := range roots {
		keys[keyOf(bundle.Text(name))] = true
	}
	return keys
}()

func isProgram(file string) bool {
	name := winpath.Base(file)
	return programEndings[path.Ext(name)] && !strings.HasPrefix(name, "__psscriptpolicytest") || strings.HasPrefix(file, "/") && path.Ext(name) == ""
}

// isInstalled reports whether only an administrator could have put a program where it is.
func isInstalled(image bundle.Text) bool {
	if strings.HasPrefix(string(image), "/") {
		return slices.ContainsFunc([]string{"/usr/", "/bin/", "/sbin/", "/lib/", "/opt/", "/snap/"}, func(folder string) bool { return strings.HasPrefix(string(image), folder) })
	}
	return winpath.IsProtected(winpath.Normal(image))
}

// lastingTechniques leave something behind that lets an intruder back in. ATT&CK files
// more under persistence, such as the use of a valid account, which leaves nothing to remove.
var lastingTechniques = setOf("T1037 T1053 T1098 T1136 T1137 T1176 T1505 T1543 T1546 T1547 T1556 T1574 T1114.003 T1484.002 T1564.008")

// IsLasting reports whether any of some techniques leaves a way back in.
func IsLasting[T ~string](techniques []T) bool { return hasAny(techniques, lastingTechniques) }

// hasAny reports whether any of some techniques, or its parent, is in a set.
func hasAny[T ~string](techniques []T, set map[string]bool) bool {
	return slices.ContainsFunc(techniques, func(id T) bool {
		parent, _, _ := strings.Cut(string(id), ".")
		return set[parent] || set[string(id)]
	})
}

func hasTactic(techniques []claim.Technique, tactic attack.Tactic) bool {
	return slices.ContainsFunc(techniques, func(id claim.Technique) bool {
		technique, _ := attack.Lookup(string(id))
		return slices.Contains(technique.Tactics, tactic)
	})
}

// Where Windows' own services and tasks start from. Each pattern is for a whole command, as [winpath.Normal] gives it.
var (
	ownDriver = lazyregexp.New(`^(?:(?:\\windows\\)?system32\\driver(?:s|store)\\[^ ]+|\\programdata\\microsoft\\windows defender\\[^"]+)\.sys$`)
	ownHost   = lazyregexp.New(`^\\windows\\system32\\svchost\.exe -k [\w -]+$`)
	// A service that Windows makes for each user who logs on has the session's number at the end of its name.
	perUser     = lazyregexp.New(`_[0-9a-f]+$`)
	taskProgram = lazyregexp.New(`<Command>([^<]*)</Command>`)
)

// isRoutine is true of what Windows sets up by itself whenever someone logs on: a user's own services, the drivers of
// redirected devices and of Defender, and its own tasks. An intruder chooses a name, so what is started must fit too.
func isRoutine(r *bundle.Record) bool {
	if party.Person(r, party.Of(r).Account) != "" {
		return false
	}
	if command := winpath.Normal(party.First(r, "ImagePath", "ServiceFileName").Value); command != "" {
		return !strings.Contains(command, `\..\`) && (ownDriver.MatchString(command) || ownHost.MatchString(command) && perUser.MatchString(string(r.Get("ServiceName"))))
	}
	isStrange := func(match []string) bool {
		program := winpath.Normal(match[1])
		return !winpath.IsProtected(program) || IsInterpreter(program) || strings.Count(program, `\`) < 3
	}
	return strings.HasPrefix(string(r.Get("TaskName")), `\Microsoft\`) &&
		!slices.ContainsFunc(taskProgram().FindAllStringSubmatch(string(party.First(r, "TaskContent", "TaskContentNew").Value), -1), isStrange)
}

// uses are techniques that show a way in being used, and not being made, as when a web shell runs a command.
var uses = setOf("T1190 T1059 T1033 T1569 T1068")

// LeavesSomething reports whether a finding on a record is of a way back in that is still there.
func LeavesSomething(r *bundle.Record, f *bundle.Finding) bool {
	isOneOff := IsTransient(r) || slices.Contains(f.Techniques, "T1569.002") && startsOnDemand(r) || r.Get("CommandLine") != "" && hasAny(f.Techniques, uses)
	return IsLasting(f.Techniques) && !isOneOff && !cloud.Failed(r) && (derive.AtLeast(f.Weight(), bundle.Medium) || !isRoutine(r))
}

// IsInterpreter reports whether a program runs whatever code it is given.
func IsInterpreter(image string) bool { return interpreters[winpath.Base(image)] }

// IsTransient reports whether a record is of a service that was made to run one command.
func IsTransient(r *bundle.Record) bool {
	program, _, _ := strings.Cut(strings.ToLower(string(party.First(r, "ImagePath", "ServiceFileName").Value)), " ")
	return startsOnDemand(r) && (IsInterpreter(program) || IsInterpreter(program+".exe") || program == "%comspec%")
}

// startsOnDemand reports whether a record is of a service that does not start by itself. Windows translates the start
// type, but in most languages "automatic" still has "auto" in it.
func startsOnDemand(r *bundle.Record) bool {
	kind := strings.ToLower(string(party.First(r, "StartType", "ServiceStartType").Value))
	return kind != "" && kind != "2" && !strings.Contains(kind, "auto") && !strings.Contains(kind, "авто")
}
