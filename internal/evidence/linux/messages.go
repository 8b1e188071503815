package linux

import (
	"strings"

	"exhibit/internal/evidence"
)

// A program is one whose messages are parsed into fields.
type program struct {
	source   string
	patterns []pattern
	// parse, if set, is tried after the patterns.
	parse func(r *evidence.Record, message string) bool
}

const success, failure = "success", "failure"

// The action "logon" is given once for each attempt, so that attempts can be counted. What
// PAM and sshd say besides about the same attempt has other actions.
var (
	sshd = &program{source: "linux/sshd", patterns: []pattern{
		says("logon", success, "Accepted {Method} for {TargetUserName} from {From} port {SourcePort} {}: {KeyType} {Fingerprint} {}"),
		says("logon", success, "Accepted {Method} for {TargetUserName} from {From} port {SourcePort} {}: {KeyType} {Fingerprint}"),
		says("logon", success, "Accepted {Method} for {TargetUserName} from {From} port {SourcePort} {}"),
		says("logon", success, "Accepted {Method} for {TargetUserName} from {From} port {SourcePort}"),
		says("logon", failure, "Failed {Method} for {Account*} from {From} port {SourcePort} {}: {KeyType} {Fingerprint}"),
		says("logon", failure, "Failed {Method} for {Account*} from {From} port {SourcePort} {}"),
		says("logon", failure, "Failed {Method} for {Account*} from {From} port {SourcePort}"),
		says("logon-step", "", "Postponed {Method} for {Account*} from {From} port {SourcePort} {}"),
		says("logon-step", success, "Partial {Method} for {Account*} from {From} port {SourcePort} {}"),
		says("unknown-user", failure, "Invalid user {TargetUserName*} from {Peer}"),
		says("unknown-user", failure, "Illegal user {TargetUserName*} from {Peer}"),
		says("refuse", failure, "User {TargetUserName*} from {From} not allowed because {Reason}"),
		says("refuse", failure, "ROOT LOGIN REFUSED FROM {Peer}"),
		says("too-many-attempts", failure, "error: maximum authentication attempts exceeded for {Account*} from {From} port {SourcePort} {}"),
		says("authenticate", failure, "error: PAM: {Reason} for {Account*} from {From} via {}"),
		says("authenticate", failure, "error: PAM: {Reason} for {Account*} from {From}"),
		says("connect", "", "Connection from {From} port {SourcePort} on {DestinationIp} port {DestinationPort} {}"),
		says("connect", "", "Connection from {From} port {SourcePort} on {DestinationIp} port {DestinationPort}"),
		says("connect", "", "Connection from {Peer}"),
		says("disconnect", "", "Received disconnect from {From} port {SourcePort}:{}"),
		says("disconnect", "", "Received disconnect from {From}: {}"),
		says("disconnect", "", "Disconnected from {Party}"),
		says("disconnect", "", "Connection closed by {Party}"),
		says("disconnect", "", "Connection reset by {Party}"),
		says("probe", "", "Did not receive identification string from {Peer}"),
		says("probe", "", "Bad protocol version identification {*} from {Peer}"),
		says("probe", "", "Unable to negotiate with {From} port {SourcePort}: {Reason}"),
		says("probe", "", "banner exchange: Connection from {From} port {SourcePort}: {Reason}"),
	}}
	sudo = &program{source: "linux/sudo", parse: parseSudo}
	su   = &program{source: "linux/auth", patterns: []pattern{
		says("switch-user", success, "Successful su for {TargetUserName} by {User}"),
		says("switch-user", failure, "FAILED su for {TargetUserName} by {User}"),
		says("switch-user", success, "(to {TargetUserName}) {User} on {Terminal}"),
		says("switch-user", failure, "FAILED SU (to {TargetUserName}) {User} on {Terminal}"),
		says("switch-terminal", success, "+ {Terminal} {User}:{TargetUserName}"),
		says("switch-terminal", failure, "- {Terminal} {User}:{TargetUserName}"),
	}}
	login = &program{source: "linux/auth", patterns: []pattern{
		says("logon", failure, "FAILED LOGIN ({}) on '{Terminal}' from '{From}' FOR '{TargetUserName*}', {Reason}"),
		says("logon", failure, "FAILED LOGIN ({}) on '{Terminal}' FOR '{TargetUserName*}', {Reason}"),
		says("logon", failure, "FAILED LOGIN {} FROM {From} FOR {TargetUserName*}, {Reason}"),
		says("logon", success, "LOGIN ON {Terminal} BY {TargetUserName} FROM {From}"),
		says("logon", success, "LOGIN ON {Terminal} BY {TargetUserName}"),
		says("logon", success, "ROOT LOGIN {}", "TargetUserName", "root"),
	}}
	logind = &program{source: "linux/auth", patterns: []pattern{
		says("seat-session", success, "New session {SessionId} of user {TargetUserName*}."),
	}}
	pkexec = &program{source: "linux/auth", patterns: []pattern{
		says("run", success, "{User}: Executing command [USER={TargetUserName}] [TTY={Terminal}] [CWD={CurrentDirectory}] [COMMAND={CommandLine*}]"),
		says("run", failure, "{User}: {Reason} [USER={TargetUserName}] [TTY={Terminal}] [CWD={CurrentDirectory}] [COMMAND={CommandLine*}]"),
	}}
	cron = &program{source: "linux/cron", patterns: []pattern{
		says("run", "", "({User}) CMD ({CommandLine*})"),
		says("change-crontab", success, "({User}) REPLACE ({TargetUserName})"),
		says("delete-crontab", success, "({User}) DELETE ({TargetUserName})"),
		says("edit-crontab", "", "({User}) BEGIN EDIT ({TargetUserName})"),
		says("list-crontab", "", "({User}) LIST ({TargetUserName})"),
		says("reload-crontab", "", "({TargetUserName}) RELOAD ({Path})"),
	}}
	accountTools = &program{source: "linux/auth", patterns: []pattern{
		says("add-user", success, "new user: name={TargetUserName}, UID={Uid}, GID={Gid}, home={Home}, shell={Shell}, from={Terminal}"),
		says("add-user", success, "new user: name={TargetUserName}, UID={Uid}, GID={Gid}, home={Home}, shell={Shell}"),
		says("add-user", failure, "failed adding user '{TargetUserName}'{}"),
		says("add-group", success, "new group: name={Group}, GID={Gid}"),
		says("add-to-group", success, "add '{TargetUserName}' to group '{Group}'"),
		says("add-to-group", success, "user {TargetUserName} added by {User} to group {Group}"),
		says("remove-from-group", success, "delete '{TargetUserName}' from group '{Group}'"),
		says("remove-from-group", success, "user {TargetUserName} removed by {User} from group {Group}"),
		says("delete-user", success, "delete user '{TargetUserName}'"),
		says("delete-group", success, "removed group '{Group}'{}"),
		says("delete-group", success, "group '{Group}' removed"),
		says("change-password", success, "change user '{TargetUserName}' password"),
		says("change-password", success, "password for '{TargetUserName}' changed by '{User}'"),
		says("change-user", success, "change user '{TargetUserName}' UID from '{}' to '{Uid}'"),
		says("change-user", success, "change user '{TargetUserName}' shell from '{}' to '{Shell}'"),
		says("change-user", success, "changed user '{TargetUserName}' shell to '{Shell}'"),
		says("change-user", success, "change user '{TargetUserName}' {}"),
		says("change-user", success, "changed password expiry for {TargetUserName}"),
		says("lock-user", success, "lock user '{TargetUserName}' password"),
		says("unlock-user", success, "unlock user '{TargetUserName}' password"),
	}}
)

var programs = func() map[string]*program {
	all := map[string]*program{}
	for p, names := range map[*program]string{
		sshd: "sshd sshd-session sshd-auth", sudo: "sudo", su: "su runuser", login: "login", logind: "systemd-logind", pkexec: "pkexec",
		cron:         "cron CRON crond CROND crontab anacron",
		accountTools: "useradd userdel usermod groupadd groupdel groupmod gpasswd passwd chpasswd chage chsh chfn newusers",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = p
		}
	}
	return all
}()

// programName leaves out a folder, and the module that old releases of PAM add, as in sshd(pam_unix).
func programName(tag string) string {
	name, _, _ := strings.Cut(tag[strings.LastIndexByte(tag, '/')+1:], "(")
	return name
}

// pamPatterns are for what follows "module(service:type): ", in any program's message.
var pamPatterns = []pattern{
	says("open-session", success, "session opened for user {TargetUserName}(uid={}) by {User}(uid={})"),
	says("open-session", success, "session opened for user {TargetUserName} by {User}(uid={})"),
	says("close-session", "", "session closed for user {TargetUserName}"),
	says("authenticate", failure, "authentication failure; {Pairs}"),
	says("authenticate", success, "authentication success; {Pairs}"),
	says("authenticate", failure, "PAM {Repeated} more authentication failure{}; {Pairs}"),
	says("change-password", success, "password changed for {TargetUserName}"),
}

// explain adds what a message says as fields, and reports whether it knows the message. p may be nil.
func (p *program) explain(r *evidence.Record, message string) bool {
	if rest, found := strings.CutPrefix(message, "message repeated "); found {
		if count, inner, found := strings.Cut(rest, " times: ["); found && isNumber(count) {
			r.Put("Repeated", count)
			message = trimBlanks(strings.TrimSuffix(inner, "]"))
		}
	}
	message = strings.TrimSuffix(strings.TrimRight(message, " \n"), " [preauth]")
	if module, rest, found := strings.Cut(message, "): "); found && strings.HasPrefix(module, "pam_") {
		service, _, _ := strings.Cut(module[strings.IndexByte(module, '(')+1:], ":")
		r.Put("Service", service)
		return matchAny(pamPatterns, r, rest)
	}
	return p != nil && (matchAny(p.patterns, r, message) || matchAny(pamPatterns, r, message) || p.parse != nil && p.parse(r, message))
}

var sudoNames = map[string]string{"TTY": "Terminal", "PWD": "CurrentDirectory", "USER": "TargetUserName", "GROUP": "Group"}

// parseSudo reads "user : [reason ; ]TTY=… ; PWD=… ; USER=… ; COMMAND=…".
func parseSudo(r *evidence.Record, message string) bool {
	user, rest, _ := strings.Cut(message, " : ")
	if more, found := strings.CutPrefix(rest, "(command continued) "); found {
		r.Put("Action", "run-continued")
		r.Put("User", user)
		r.Put("CommandLine", more)
		return true
	}
	settings, command, found := strings.Cut(rest, " ; COMMAND=")
	if !found {
		return false
	}
	reason, _, _ := strings.Cut(settings, " ; ")
	r.Put("Action", "run")
	if name, _, isSetting := strings.Cut(reason, "="); isSetting && name == strings.ToUpper(name) {
		r.Put("Outcome", success)
	} else {
		r.Put("Outcome", failure)
		r.Put("Reason", reason)
	}
	r.Put("User", user)
	for setting := range strings.SplitSeq(settings, " ; ") {
		if name, value, _ := strings.Cut(setting, "="); sudoNames[name] != "" {
			r.Put(sudoNames[name], value)
		}
	}
	image, _ := nextWord(command)
	r.Put("Image", image)
	r.Put("CommandLine", command)
	return true
}
