package sigma

import (
	"slices"
	"strings"
	"testing"
)

func TestActions(t *testing.T) {
	const bound = "CommandInvocation(Stop-Service): \"Stop-Service\"\r\nParameterBinding(Stop-Service): name=\"Name\"; value=\"Spooler\"\r\n"
	const context = "\tHostApplication=powershell.exe -c gci\r\n\tEngineVersion=5.1\r\n\tCommandLine="
	for name, c := range map[string]struct {
		source, fields, key string
		want                []string
	}{
		"spelling":        {"sysmon 1", `CommandLine="C:\Windows\NET.exe"  u^ser "eve" /add&(whoami)`, commandKey, []string{` c:\windows\ net user eve -add & whoami `}},
		"no command line": {"security 4688", `NewProcessName=C:\W\whoami.exe`, commandKey, []string{` c:\w\ whoami `}},
		"encoded":         {"sysmon 1", "CommandLine=pwsh /ec dwBoAG8AYQBtAGkA", commandKey, []string{" pwsh -ec dwboag8ayqbtagka ", " whoami "}},
		"script":          {"powershell 4104", "ScriptBlockText=<# a\nb #>\n# c\ngci `\n -Force\n\nd", commandKey, []string{" gci -force ", " d "}},
		"stock module":    {"powershell 4104", `ScriptBlockText=gci¦Path=C:\Windows\System32\WindowsPowerShell\v1.0\Modules\A\a.psm1`, commandKey, nil},
		"only exported":   {"powershell 4104", "ScriptBlockText=Export-ModuleMember -Function 'Get-A' -Alias '*'\nExport-ModuleMember; b", commandKey, []string{" export-modulemember ; b "}},
		"bound":           {"powershell 4103", "Payload=" + bound, commandKey, []string{" stop-service -name spooler "}},
		"in French":       {"powershell 4103", "Payload=CommandInvocation (Stop-Service) : « Stop-Service »\nLiaison de paramètre (Stop-Service) : nom = « Name » ; valeur = « Spooler »", commandKey, []string{" stop-service -name spooler "}},
		"output":          {"powershell 4103", "Payload=CommandInvocation(Out-Default): \"Out-Default\"\nParameterBinding(Out-Default): name=\"InputObject\"; value=\"a\nb\"", commandKey, []string{" out-default "}},
		"engine start":    {"powershell-classic 400", "Data=Available¦Data=" + context, commandKey, []string{" powershell -c gci "}},
		"pipeline":        {"powershell-classic 800", "Data=" + context + "spsv spooler¦Data=" + bound, commandKey, []string{" spsv spooler ", " stop-service -name spooler "}},
		"reg":             {"sysmon 1", `CommandLine=cmd /c reg add "HKCU\A B" /v C /t REG_DWORD /d 0x10 /f & REG.EXE ADD HKLM\D /ve /d e`, settingKey, []string{`hku\a b\c=16`, `hklm\d\(default)=e`}},
		"cmdlet":          {"powershell 4104", `ScriptBlockText=Set-ItemProperty -Name B -LiteralPath 'HKLM:\A\' -Value 0; New-ItemProperty $k -Name C -Value d`, settingKey, []string{`hklm\a\b=0`, `$k\c=d`}},
		"value":           {"sysmon 13", `TargetObject=HKLM\A\B¦Details=DWORD (0x00000010)`, settingKey, []string{`HKLM\A\B=16`}},
		"audited value":   {"security 4657", `ObjectName=\REGISTRY\MACHINE\A¦ObjectValueName=B¦NewValue=c`, settingKey, []string{`HKLM\A\B=c`}},
		"deleted value":   {"security 4657", `ObjectName=\REGISTRY\MACHINE\A¦ObjectValueName=B¦OperationType=%%1906`, settingKey, nil},
	} {
		r, e := synthetic(c.source, c.fields), new(event)
		for _, f := range r.Fields {
			e.own = append(e.own, value{key: fieldKey(string(f.Name)), text: string(f.Value)})
		}
		at := slices.IndexFunc(actionFeeds, func(f feed) bool { return f.channel == string(r.Get("Channel")) && f.id == string(r.Get("EventID")) })
		var got []string
		for _, v := range actionFeeds[at].translate(e, nil) {
			if v.key == c.key {
				got = append(got, v.text)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestLongScriptLosesNoLine(t *testing.T) {
	lines := appendScript(nil, value{}, strings.Repeat("a\n", 3*mostLines)+"last")
	if len(lines) != mostLines+1 || !strings.HasSuffix(lines[mostLines].text, " a last ") {
		t.Errorf("%d lines", len(lines))
	}
}
