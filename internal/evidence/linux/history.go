package linux

import (
	"context"
	"slices"
	"strings"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// historyReader reads the histories of bash, zsh and fish.
type historyReader struct{}

func (historyReader) Format() string { return "shell history" }

// Selects marks the reader as [evidence.Selective], because fish's lists of paths and zsh's durations are left out.
func (historyReader) Selects() {}

var (
	// unixCommands are seldom typed at PowerShell. sharedCommands are typed there too.
	unixCommands = setOf(`sudo su vi vim nano apt apt-get yum dnf dpkg rpm systemctl service journalctl chmod chown chattr uname id ll grep tail head less
		crontab useradd usermod adduser passwd ifconfig ip ss nc tar unzip touch df du top htop free which export unset bash sh nohup make gcc
		iptables ufw w last lsof mount ln awk sed base64 source screen tmux`)
	sharedCommands = setOf(`ls cd cat pwd cp mv rm mkdir rmdir echo exit clear history ps kill whoami hostname ssh scp curl wget git docker kubectl
		python python3 pip pip3 npm ping netstat find man mysql reboot`)
	// notTyped matches a line that shows the file to be a script, a router's configuration, or PowerShell's history.
	notTyped = lazyregexp.New(`^(#!|!$|fi$|done$|esac$|\}$|\t)|^[A-Z][a-z]+-[A-Z]|\b[A-Za-z]:\\|\.\\|\$env:`)
	// setsVariable matches most lines of a file that only sets a shell's environment, and so is no history.
	setsVariable = lazyregexp.New(`^\s*(export\s+)?\w+=("[^"]*"|'[^']*'|\S*)\s*(#.*)?$|^\s*export\s`)
)

func isBashTime(line string) bool {
	return hasShape(line, "#9999999999") && trimBlanks(line[11:]) == ""
}

func cutZsh(line string) (when, command string, found bool) {
	if !hasShape(line, ": 9999999999:9") {
		return "", "", false
	}
	_, command, found = strings.Cut(line, ";")
	return line[2:12], command, found
}

const fishCommand, fishTime = "- cmd: ", "  when: "

func isFish(lines []string) bool {
	return len(lines) > 1 && strings.HasPrefix(lines[0], fishCommand) && hasShape(lines[1], fishTime+"9")
}

func (historyReader) Recognises(f *evidence.File) bool {
	lines := evidence.FirstLines(f)
	if len(lines) == 0 {
		return false
	}
	if _, _, isZsh := cutZsh(lines[0]); isZsh || isFish(lines) || isBashTime(lines[0]) && len(lines) > 1 {
		return true
	}
	// With no times, only the commands show that the file is a history.
	lines = slices.DeleteFunc(lines, isBashTime)
	all := len(lines)
	if lines = slices.DeleteFunc(lines, setsVariable.MatchString); 2*len(lines) < all {
		return false
	}
	isUnix := false
	return len(lines) > 1 && !slices.ContainsFunc(lines, notTyped.MatchString) && atLeastHalf(lines, func(line string) bool {
		word, rest := nextWord(line)
		isKnown := (unixCommands[word] || sharedCommands[word] || strings.HasPrefix(word, "./")) && !strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, ":") && !isSentence(rest)
		isUnix = isUnix || isKnown && (unixCommands[word] || strings.HasPrefix(rest, "/") || strings.Contains(rest, " /"))
		return isKnown
	}) && isUnix
}

func isSentence(text string) bool {
	return len(text) > 1 && text[len(text)-1] == '.' && 'a' <= text[len(text)-2] && text[len(text)-2] <= 'z'
}

// A typedCommand is a command whose time, or whose further lines, may be still to come.
type typedCommand struct {
	line    int
	when    string
	command strings.Builder
}

func (t *typedCommand) flush(out *evidence.Sink) error {
	if t.line == 0 {
		return nil
	}
	r := newRecord(KindEvent, evidence.Line(t.line), "linux/shell_history", 3)
	r.Put("Time", t.when)
	r.Put("CommandLine", t.command.String())
	r.SetUnixTime(t.when)
	*t = typedCommand{}
	return add(out, r)
}

var fishEscapes = strings.NewReplacer(`\\`, `\`, `\n`, "\n")

func (historyReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	var last typedCommand
	var nextTime string
	fish, continues := isFish(evidence.FirstLines(f)), false
	err := eachLine(ctx, f, out, func(n int, line string) error {
		when, command, isZsh := cutZsh(line)
		switch {
		case fish && strings.HasPrefix(line, fishCommand):
			command = fishEscapes.Replace(line[len(fishCommand):])
		case fish:
			if when, found := strings.CutPrefix(line, fishTime); found {
				last.when = strings.TrimSpace(when)
			}
			return nil
		case isZsh:
			command, continues = strings.CutSuffix(command, `\`)
		case continues && last.command.Len() < evidence.MaxEntry: // zsh ends each line but a command's last with a backslash
			line, continues = strings.CutSuffix(line, `\`)
			last.command.WriteString("\n" + line)
			return nil
		case isBashTime(line):
			nextTime = line[1:11]
			return nil
		default:
			when, command, nextTime = nextTime, line, ""
		}
		err := last.flush(out)
		last.line, last.when = n, when
		last.command.WriteString(command)
		return err
	})
	if err != nil {
		return err
	}
	return last.flush(out)
}
