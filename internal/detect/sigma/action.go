package sigma

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"

	"exhibit/internal/base/lazyregexp"
)

// The category "action" is Exhibit's own. One act can be logged as a command line, a script, a
// cmdlet's bound parameters or a changed registry value, and a rule for it should be written once.
// Its rules see two fields, each of which may have many values:
//
//	Command  one line of what was run, in a plain spelling: " c:\windows\system32\ net user eve -add "
//	Setting  a registry value that was set, or that a command sets: "hklm\system\…\lsa\runasppl=0"
//
// Since each line is a value, a wildcard never joins words that are far apart in a long script.

const (
	commandKey, settingKey = "command", "setting"
	// mostLines bounds the memory for one script. Whatever follows that many lines is treated as one last line.
	mostLines = 1 << 14
	// Once an event has mostValues values, no more settings are added.
	mostValues = 4 * mostLines
)

var actionFeeds = slices.Concat(
	translated(processAction("image"), events(sysmon, "1")),
	translated(processAction("newprocessname"), events(security, "4688")),
	translated(scriptAction, slices.Concat(events(powerShell, "4104"), events(psCore, "4104"))),
	translated(pipelineAction, slices.Concat(events(powerShell, "4103"), events(psCore, "4103"))),
	translated(classicAction, events(psClassic, "400", "600", "800")),
	translated(valueAction, events(sysmon, "13")),
	translated(auditedValueAction, events(security, "4657")),
)

// processAction reads a process's command line, or else its program: Security 4688 has a command line only if a policy
// asks for it.
func processAction(program string) func(*event, []value) []value {
	return func(e *event, values []value) []value {
		source := e.as("", "commandline")
		if source.text == "" {
			source = e.as("", program)
		}
		return appendCommandLine(append(values, e.as("image", program)), source, sysmonText(source.text))
	}
}

// stockScript is the path of a script that comes with Windows. PowerShell logs all of a module
// when it is loaded, and what these define says nothing of what was run.
var stockScript = lazyregexp.New(`(?i)^c:\\(windows\\(sys(tem32|wow64)\\windowspowershell\\v1\.0\\modules|diagnostics)|program files\\powershell\\7\\modules|programdata\\microsoft\\windows defender advanced threat protection)\\`)

// inPowerShell is the Image of PowerShell's events, which name no program, so that a rule's exclusions can be decided.
var inPowerShell = value{key: "image", text: "powershell.exe"}

func scriptAction(e *event, values []value) []value {
	if stockScript.MatchString(e.as("", "path").text) {
		return nil
	}
	source := e.as("", "scriptblocktext")
	return appendScript(append(values, inPowerShell), source, source.text)
}

func pipelineAction(e *event, values []value) []value {
	source := e.as("", "payload")
	return appendScript(append(values, inPowerShell), source, invocations(source.text))
}

// classicAction reads PowerShell's classic log: the host's command line from the event of a start, and the text and
// details from the event of a pipeline.
func classicAction(e *event, values []value) []value {
	values = append(values, inPowerShell)
	isPipeline := e.as("", idKey).text == "800"
	for _, source := range e.own {
		if source.key != "data" && source.key != "message" {
			continue
		}
		before, host, isContext := strings.Cut(source.text, "HostApplication=")
		host, after, _ := strings.Cut(host, "EngineVersion=")
		_, typed, _ := strings.Cut(after, "CommandLine=")
		switch {
		case isPipeline && isContext:
			values = appendScript(values, source, invocations(typed))
		case isPipeline:
			values = appendScript(values, source, invocations(before))
		case isContext:
			values = appendCommandLine(values, source, host)
		}
	}
	return values
}

// invocations writes a pipeline's details as the commands that they describe. It goes by
// their shape, since the words are translated:
//
//	CommandInvocation(Stop-Service): "Stop-Service"
//	ParameterBinding(Stop-Service): name="Name"; value="Spooler"
func invocations(details string) string {
	var script strings.Builder
	isOutput := false
	for line := range strings.Lines(details) {
		line = strings.TrimSpace(line)
		head, rest, _ := strings.Cut(line, ":")
		label, cmdlet, _ := strings.Cut(head, "(")
		cmdlet, isDetail := strings.CutSuffix(strings.TrimSpace(cmdlet), ")")
		name, argument, _ := strings.Cut(rest, ";")
		_, name, isBinding := strings.Cut(name, "=")
		_, argument, _ = strings.Cut(argument, "=")
		switch {
		case !isDetail || rest == "" || strings.ContainsAny(label, "$=.-[") || strings.ContainsAny(cmdlet, " $"):
			if !isOutput {
				script.WriteString("\n" + line)
			}
		case isBinding:
			// What is piped to the screen or to a file was not run.
			name = strings.TrimFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
			if isOutput = name == "InputObject" || cmdlet == "Write-Host"; !isOutput {
				script.WriteString(" -" + name + " " + argument)
			}
		default:
			isOutput = false
			script.WriteString("\n" + cmdlet)
		}
	}
	return script.String()
}

var encodedCommand = lazyregexp.New(`(?i)\s[-/–—―]e[a-z]*\s+["']?([a-z0-9+/]{16,})`)

// appendCommandLine adds the line itself, and the script that it gives PowerShell in Base64.
func appendCommandLine(values []value, source value, line string) []value {
	first := len(values)
	values = appendLine(values, source, line)
	if len(values) == first || !strings.Contains(values[first].text, " -e") {
		return values
	}
	if found := encodedCommand().FindStringSubmatch(line); found != nil {
		// A line that was cut short still gives its start.
		wide, _ := base64.RawStdEncoding.DecodeString(found[1])
		script, _ := utf.UTF16(utf.LittleEndian, utf.IgnoreBOM).NewDecoder().Bytes(wide)
		values = appendScript(values, source, string(script))
	}
	return values
}

var continuations = strings.NewReplacer("`\r\n", " ", "`\n", " ")

// appendScript adds each line of a script, but not its comments, where help texts give examples of commands.
func appendScript(values []value, source value, script string) []value {
	script = continuations.Replace(script)
	for n := 0; script != "" && n < mostLines; n++ {
		script = strings.TrimLeft(script, " \t\r\n")
		if strings.HasPrefix(script, "<#") {
			_, script, _ = strings.Cut(script, "#>")
			continue
		}
		var line string
		if line, script, _ = strings.Cut(script, "\n"); !strings.HasPrefix(line, "#") {
			values = appendLine(values, source, line)
		}
	}
	return appendLine(values, source, script)
}

// exported matches a line that only exports a function. Windows writes one for each of its CIM cmdlets, in a script
// with no path.
var exported = lazyregexp.New(`^ (microsoft\.powershell\.core\\)?export-modulemember( -(function|alias) [\w*-]+)+ $`)

func appendLine(values []value, source value, line string) []value {
	if line = plainSpelling(line); line == " " || exported.MatchString(line) {
		return values
	}
	values = append(values, value{key: commandKey, text: withBarePrograms(line), from: source.from})
	if !strings.Contains(line, " add ") && !strings.Contains(line, "-itemproperty ") {
		return values
	}
	for statement := range strings.FieldsFuncSeq(line, isSeparator) {
		if setting := settingBy(statement); setting != "" && len(values) < mostValues {
			values = append(values, value{key: settingKey, text: setting, from: source.from})
		}
	}
	return values
}

func isSeparator(r rune) bool { return r == ';' || r == '&' || r == '|' }

// plainSpelling undoes what a shell ignores. The result is in lower case, has no quotes, escapes or brackets,
// starts each switch with a hyphen, and has one space before and after each word and separator.
func plainSpelling(line string) string {
	var plain strings.Builder
	plain.Grow(len(line) + 2)
	plain.WriteByte(' ')
	atStart := true
	endWord := func() {
		if !atStart {
			plain.WriteByte(' ')
		}
		atStart = true
	}
	for _, r := range line {
		switch r {
		case '"', '\'', '`', '^', '«', '»', '“', '”', '„':
		case ' ', '\t', '\r', '\n', '\u00a0', '(', ')', '{', '}':
			endWord()
		case ';', '&', '|':
			endWord()
			plain.WriteRune(r)
			plain.WriteByte(' ')
		case '/', '–', '—', '―':
			if atStart {
				r = '-'
			}
			fallthrough
		default:
			plain.WriteRune(unicode.ToLower(r))
			atStart = false
		}
	}
	endWord()
	return plain.String()
}

// withBarePrograms splits a program's name from its folder and drops ".exe", so that the name is a word, as it is when
// typed.
func withBarePrograms(line string) string {
	var bare strings.Builder
	for {
		before, after, found := strings.Cut(line, ".exe ")
		if !found && bare.Len() == 0 {
			return line
		} else if !found {
			return bare.String() + line
		}
		name := strings.LastIndexAny(before, `\/ `) + 1
		bare.WriteString(before[:name])
		if name > 0 && before[name-1] != ' ' {
			bare.WriteByte(' ')
		}
		bare.WriteString(before[name:] + " ")
		line = after
	}
}

// setters are the commands that set a registry value, with their switches for its key, name and data.
var setters = []struct{ command, key, name, data string }{
	{"reg add ", "", " -v ", " -d "},
	{"reg.exe add ", "", " -v ", " -d "},
	{"set-itemproperty ", "path ", " -name ", " -value "},
	{"new-itemproperty ", "path ", " -name ", " -value "},
}

var hiveNames = strings.NewReplacer("registry::", "", "hkey_local_machine", "hklm", "hklm:", "hklm",
	"hkey_current_user", "hku", "hkcu:", "hku", "hkcu", "hku", "hkey_users", "hku", "hkey_classes_root", "hkcr")

// settingBy returns what a statement in plain spelling sets, or "".
func settingBy(statement string) string {
	for _, s := range setters {
		_, arguments, found := strings.Cut(statement, s.command)
		if !found {
			continue
		}
		arguments = " " + arguments
		after := func(mark string) string {
			_, rest, _ := strings.Cut(arguments, mark)
			rest, _, _ = strings.Cut(" "+rest, " -")
			return strings.TrimSpace(rest)
		}
		key, name := cmp.Or(after(""), after(s.key)), after(s.name)
		if name == "" || name == "default" {
			name = "(default)"
		}
		data := after(s.data)
		if n, err := strconv.ParseUint(data, 0, 32); err == nil {
			data = strconv.FormatUint(n, 10)
		}
		return hiveNames.Replace(strings.TrimSuffix(key, `\`)) + `\` + name + "=" + data
	}
	return ""
}

func valueAction(e *event, values []value) []value {
	target, details := e.as("", "targetobject"), e.as("", "details")
	target.text, details.text = sysmonKey(target.text), sysmonText(details.text)
	return append(values, settingOf(target, details), e.as("image", "image"))
}

func auditedValueAction(e *event, values []value) []value {
	audited := event{own: auditedValue(e, nil)}
	if audited.own == nil {
		return nil
	}
	return append(values, settingOf(audited.as("", "targetobject"), audited.as("", "details")), audited.as("image", "image"))
}

// settingOf writes a number in decimal and no data as nothing, as a command would.
func settingOf(target, details value) value {
	data := details.text
	if number, ok := strings.CutPrefix(data, "DWORD ("); ok {
		data = decimal(value{text: strings.TrimSuffix(number, ")")}).text
	} else if data == "(Empty)" {
		data = ""
	}
	return value{key: settingKey, text: target.text + "=" + data, from: [2]int32{target.from[0], details.from[0]}}
}
