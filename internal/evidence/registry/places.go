package registry

import "strings"

// A place is where Windows looks for something to run, or for a setting that guards against it.
type place struct {
	category string
	// key is a path from the hive's root, in which each name may be a pattern.
	key string
	// values names the values to read, separated by commas. Empty means all.
	values string
}

const (
	windows   = `Microsoft\Windows\CurrentVersion\`
	windowsNT = `Microsoft\Windows NT\CurrentVersion\`
	control   = `ControlSet*\Control\`
)

// softwarePlaces are under the SOFTWARE hive's root, a user's Software key, and the Wow6432Node of each.
var softwarePlaces = []place{
	{"run", windows + `Run*`, ""},
	{"run", windows + `RunOnceEx\*`, ""},
	{"run", windows + `RunOnceEx\*\Depend`, ""},
	{"run", windows + `Policies\Explorer\Run`, ""},
	{"run", windowsNT + `Windows`, "Load,Run"},
	{"run", `Microsoft\Command Processor`, "AutoRun"},
	{"startup-folder", windows + `Explorer\*Shell Folders`, "Startup,Common Startup"},
	{"winlogon", windowsNT + `Winlogon`, "Shell,Userinit,Taskman,AppSetup,VmApplet,GinaDLL,System,AutoAdminLogon"},
	{"winlogon", windowsNT + `Winlogon\Notify\*`, "DllName"},
	{"winlogon", windows + `Policies\System`, "Shell"},
	{"hidden-account", windowsNT + `Winlogon\SpecialAccounts\UserList`, ""},
	{"ifeo", windowsNT + `Image File Execution Options\*`, "Debugger,GlobalFlag,VerifierDlls"},
	{"ifeo", windowsNT + `SilentProcessExit\*`, "MonitorProcess,ReportingMode"},
	{"appinit", windowsNT + `Windows`, "AppInit_DLLs,LoadAppInit_DLLs"},
	{"active-setup", `Microsoft\Active Setup\Installed Components\*`, "StubPath"},
	{"shim", windowsNT + `AppCompatFlags\InstalledSDB\*`, "DatabasePath"},
	{"netsh", `Microsoft\NetSh`, ""},
	{"task", windowsNT + `Schedule\TaskCache\Tasks\*`, "Path,Author"},
	{"handler", `Classes\exefile\shell\open\command`, ""},
	{"defence", windows + `Policies\System`, "EnableLUA,LocalAccountTokenFilterPolicy"},
	{"defence", `Microsoft\Windows Defender\Exclusions\*`, ""},
	{"defence", `Policies\Microsoft\Windows Defender`, ""},
	{"defence", `Policies\Microsoft\Windows Defender\Real-Time Protection`, ""},
	{"typed-command", windows + `Explorer\RunMRU`, ""},
}

var systemPlaces = []place{
	{"system", `Select`, "Current"},
	{"system", control + `ComputerName\ComputerName`, "ComputerName"},
	{"system", control + `TimeZoneInformation`, "TimeZoneKeyName,ActiveTimeBias"},
	{"service", `ControlSet*\Services\*`, "ImagePath,Start,ObjectName,FailureCommand,ServiceDll"},
	{"service", `ControlSet*\Services\*\Parameters`, "ServiceDll"},
	{"boot", control + `Session Manager`, "BootExecute,SetupExecute"},
	{"appcert", control + `Session Manager\AppCertDlls`, ""},
	{"lsa", control + `Lsa`, "Authentication Packages,Notification Packages,Security Packages"},
	{"print-monitor", control + `Print\Monitors\*`, "Driver"},
	{"defence", control + `Lsa`, "RunAsPPL,DisableRestrictedAdmin"},
	{"defence", control + `SecurityProviders\WDigest`, "UseLogonCredential"},
	{"defence", control + `Terminal Server`, "fDenyTSConnections"},
}

var userPlaces = []place{
	{"logon-script", `Environment`, "UserInitMprLogonScript"},
	{"screensaver", `Control Panel\Desktop`, "SCRNSAVE.EXE"},
}

var classPlaces = []place{
	{"com", `CLSID\*\InprocServer32`, "(Default)"},
	{"com", `CLSID\*\LocalServer32`, "(Default)"},
	{"handler", `*\shell\open\command`, ""},
}

func under(prefix string, places []place) (moved []place) {
	for _, p := range places {
		p.key = prefix + p.key
		moved = append(moved, p)
	}
	return moved
}

// A layout is a kind of hive, known by a key that it has at its root.
type layout struct {
	sign, mount string
	places      [][]place
}

var layouts = []layout{
	{`ControlSet*`, `HKLM\SYSTEM`, [][]place{systemPlaces}},
	{`Software`, `HKCU`, [][]place{under(`Software\`, softwarePlaces), under(`Software\Wow6432Node\`, softwarePlaces), userPlaces}},
	{`Microsoft`, `HKLM\SOFTWARE`, [][]place{softwarePlaces, under(`Wow6432Node\`, softwarePlaces)}},
	{`Local Settings`, `HKCU\Software\Classes`, [][]place{classPlaces, under(`Wow6432Node\`, classPlaces[:2])}},
}

func (p place) wants(value string) bool {
	return p.values == "" || strings.Contains(strings.ToLower(","+p.values+","), strings.ToLower(","+value+","))
}

// matches reports whether a name fits a pattern with at most one "*", ignoring case.
func matches(pattern, name string) bool {
	before, after, wild := strings.Cut(strings.ToLower(pattern), "*")
	if name = strings.ToLower(name); !wild {
		return name == before
	}
	return strings.HasPrefix(name, before) && strings.HasSuffix(name, after)
}
