package sigma

import (
	"path"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
)

var isExec = is("SYSCALL", "execve", "execveat")

// startsProgram is true of an event of audit's that names the program which started.
func startsProgram(r *bundle.Record) bool {
	return isExec(r) && r.Get("Image") != "" && r.Get("Outcome") != "failure"
}

// auditedProgram shows an event that startsProgram accepts with the fields of Sysmon 1.
func auditedProgram(e *event, values []value) []value {
	return append(kept(e, values, "computer", "image", "commandline", "currentdirectory", "processid", "parentprocessid"),
		account(e.as("user", "user")), e.as("logonid", "auid"))
}

// account turns the user id 0 into "root", the only name whose id is the same on every machine.
func account(v value) value {
	if v.text == "0" {
		v.text = "root"
	}
	return v
}

// hasCommand reports whether a record has a command that ran or is set to run, and is not one that startsProgram
// accepts.
func hasCommand(r *bundle.Record) bool {
	action := r.Get("Action")
	return r.Get("CommandLine") != "" && r.Get("Outcome") != "failure" && !startsProgram(r) &&
		(action == "run" || action == "" && r.Get("LogSource") != "linux/auditd")
}

// writtenCommand shows a record that hasCommand accepts with the fields of Sysmon 1. Each program that the command
// starts is an Image.
func writtenCommand(e *event, values []value) []value {
	user := e.as("user", "targetusername")
	if user.text == "" {
		user = e.as("user", "user")
	}
	values = append(kept(e, values, "computer", "currentdirectory"), account(user))
	for _, v := range e.own {
		if v.key == "commandline" {
			values = append(values, value{key: v.key, text: v.text, from: v.from})
			for _, program := range programsIn(v.text) {
				values = append(values, value{key: "image", text: program, from: v.from})
			}
		}
	}
	return values
}

var (
	quotedText = lazyregexp.New(`\s('[^']*'|"(\\.|[^"\\])*")`)
	// launchers run the next word that is no option, setting or number.
	launchers = map[string]bool{
		"sudo": true, "doas": true, "env": true, "nohup": true, "setsid": true, "exec": true, "time": true, "timeout": true,
		"nice": true, "xargs": true, "busybox": true, "then": true, "do": true, "else": true,
	}
)

// programsIn returns the paths that a shell command's programs most likely have.
func programsIn(command string) (programs []string) {
	const most = 32
	if strings.ContainsAny(command, `'"`) {
		command = quotedText().ReplaceAllString(command, " -")
	}
	for simple := range strings.FieldsFuncSeq(command, func(c rune) bool { return strings.ContainsRune("|;&()`\n", c) }) {
		for word := range strings.FieldsSeq(simple) {
			if word = strings.Trim(word, `'"\`); word == "" || strings.Contains(word, "=") || strings.Contains("-<>0123456789", word[:1]) {
				continue
			}
			if !strings.Contains(word, "/") {
				word = "/usr/bin/" + word
			}
			if programs = append(programs, word); len(programs) == most {
				return programs
			}
			if !launchers[path.Base(word)] {
				break
			}
		}
	}
	return programs
}

func connects(r *bundle.Record) bool {
	return r.Get("SYSCALL") == "connect" && r.Get("DestinationIp") != ""
}

// auditedConnection shows audit's connect with the fields of Sysmon 3.
func auditedConnection(e *event, values []value) []value {
	return append(kept(e, values, "computer", "image", "processid", "destinationip", "destinationport"),
		account(e.as("user", "user")), value{key: "initiated", text: "true"})
}

// auditedFile shows the paths that a system call created or deleted, as act says, with the fields of Sysmon 11 and 23.
func auditedFile(act string) func(*event, []value) []value {
	return func(e *event, values []value) []value {
		if e.as("", "outcome").text == "failure" {
			return nil
		}
		var name value
		for _, v := range e.own {
			switch {
			case v.key == "name":
				name = value{key: "targetfilename", text: v.text, from: v.from}
			case v.key == "nametype" && v.text == act && name.text != "":
				if !path.IsAbs(name.text) {
					name.text = path.Join(e.as("", "currentdirectory").text, name.text)
				}
				values = append(values, name)
			}
		}
		return append(kept(e, values, "computer", "image", "processid"), account(e.as("user", "user")))
	}
}

func isNetfilter(r *bundle.Record) bool {
	message := string(r.Get("Message"))
	return r.Get("Program") == "kernel" && strings.Contains(message, " SRC=") && strings.Contains(message, "IN=")
}

var (
	packetKeys = map[string]string{"SRC": "srcip", "DST": "dstip", "SPT": "srcport", "DPT": "dstport", "PROTO": "protocol"}
	// Netfilter does not log its verdict, but ufw, firewalld and most people put it in the prefix.
	refusal, acceptance = lazyregexp.New(`(?i)block|drop|reject|deny|denied`), lazyregexp.New(`(?i)allow|accept`)
)

// filteredPacket shows a line of netfilter's log with a firewall's fields.
func filteredPacket(e *event, values []value) []value {
	message := e.as("", "message")
	prefix, packet, _ := strings.Cut(message.text, "IN=")
	packet, _, _ = strings.Cut(packet, "[") // ICMP goes on with the packet that it answers
	for pair := range strings.FieldsSeq(packet) {
		if name, text, _ := strings.Cut(pair, "="); packetKeys[name] != "" {
			values = append(values, value{key: packetKeys[name], text: text, from: message.from})
		}
	}
	if isRefused := refusal.MatchString(prefix); isRefused || acceptance.MatchString(prefix) {
		values = verdict(values, !isRefused)
	}
	return kept(e, values, "computer")
}
