package artefact

import (
	"context"
	"strings"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// A historyReader reads PSReadLine's ConsoleHost_history.txt: a command on each line, and no
// time. A command that goes on has a backtick at the end of each of its lines but the last.
type historyReader struct{}

func (historyReader) Format() string { return "PowerShell history" }

const (
	verbs = `add|clear|compress|connect|convertfrom|convertto|copy|disable|disconnect|enable|enter|exit|expand|export|find|foreach|format|get|` +
		`import|install|invoke|measure|mount|move|new|out|register|remove|rename|reset|resolve|restart|search|select|send|set|show|sort|start|stop|` +
		`test|unblock|uninstall|unregister|update|where|write`
	// Linux has programs such as update-grub, so a cmdlet in lower case counts only if its verb is one that Linux's
	// programs do not start with.
	cmdlet = `(?:(?:(?i:` + verbs + `)-[A-Z]|(?i:get|set|new|invoke|import|remove|select|where)-[a-z])[A-Za-z0-9]+|(?i:iex|iwr|irm|gci|gwmi))(?:[\s();|]|$)`
)

var (
	ownCommand = lazyregexp.New(`^(?:[(&\s]*|\$[\w:]+\s*=[(\s]*|[$a-zA-Z.][^|]*\|\s*)` + cmdlet + `|^\$(?i:env:|psversiontable)|^\[[A-Za-z][\w.]+\]::|^\.\\\w`)
	anyCommand = lazyregexp.New(`(?i)^(?:\$\w|& |\.\.?[\\/]|"?[a-z]:(?:\\|$)|(?:[\w.-]+\.(?:exe|ps1|bat|cmd)|cd|cd\.\.|ls|dir|cls|clear|exit|pwd|cat|type|echo|cp|copy|mv|move|rm|del|` +
		`mkdir|ps|kill|history|whoami|hostname|ipconfig|ping|net|netsh|netstat|nslookup|nltest|systeminfo|tasklist|taskkill|reg|sc|schtasks|wmic|wevtutil|vssadmin|certutil|` +
		`gpupdate|shutdown|powershell|pwsh|cmd|curl|wget|ssh|scp|git|python|pip|npm|node|dotnet|docker|kubectl|az|code|notepad|choco|winget|wsl)(?:\s|$))`)
	// scriptLine matches a line that shows a script: its head, or the opening of a block with no backtick after it.
	scriptLine = lazyregexp.New(`(?i)^(?:#!|#requires|<#|param\s*\(|\[cmdletbinding|PS [a-z]:\\.*>)|[{(]$`)
)

// Recognises accepts a file of mostly commands, some of which only PowerShell has, with at most a stray line that looks
// like a script's.
func (historyReader) Recognises(f *evidence.File) bool {
	all, commands, own, scripted, goesOn := 0, 0, 0, 0, false
	for _, line := range evidence.FirstLines(f) {
		isFirst := !goesOn
		if line, goesOn = strings.CutSuffix(strings.TrimSpace(line), "`"); !isFirst {
			continue
		}
		switch all++; {
		case strings.ContainsRune(line, 0):
			return false
		case !goesOn && scriptLine.MatchString(line):
			scripted++
		case ownCommand.MatchString(line):
			own, commands = own+1, commands+1
		case anyCommand.MatchString(line):
			commands++
		}
	}
	return own > 0 && 2*commands > all && 32*scripted <= all
}

func (historyReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	var command []byte
	first, last := 0, 0
	flush := func() error {
		if first == 0 {
			return nil
		}
		r := newRecord(History, evidence.Line(first))
		r.Put("CommandLine", strings.TrimSuffix(string(command), "\n"))
		command, first = command[:0], 0
		return out.Add(r)
	}
	err := evidence.EachLine(ctx, f, out, func(n int, line string) error {
		if n > last+1 { // a blank line ended it
			if err := flush(); err != nil {
				return err
			}
		}
		if last = n; first == 0 {
			first = n
		}
		line, goesOn := strings.CutSuffix(strings.TrimRight(line, " "), "`")
		if command = append(append(command, line...), '\n'); goesOn && len(command) < evidence.MaxEntry {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}
