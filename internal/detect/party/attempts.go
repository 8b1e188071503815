package party

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence/coverage"
)

// An Attempt is one to log on.
type Attempt struct {
	// Times is how many the record stands for. It is 0 if the record is of none.
	Times  int
	Failed bool
	Way    Way
	// Log is below Logs. One attempt is often written to several, and must not be counted for each.
	Log int
	// ByKey is true if it took a key, which is not guessed as a password is.
	ByKey bool
	// Station is the name that the other machine gave itself.
	Station bundle.Quote
}

// Logs is how many logs of one attempt are told apart.
const Logs = 4

// KerberosLog is that of a [Check] which only a domain controller makes.
const KerberosLog = 2

// A Way says what a logon gives.
type Way byte

// The ways.
const (
	// Check is a domain controller's word on a password, for a logon to some other machine.
	Check Way = iota
	// Network gives a share, a database or a remote call.
	Network
	// Console and Remote give a desktop or a shell, and Cloud gives an identity.
	Console
	Remote
	Cloud
)

func (p *Parties) readAttempt(r *bundle.Record) bool {
	switch r.Kind {
	case coverage.WindowsEvent:
		if read := windowsAttempts[r.Get("EventID")]; read != nil {
			read(p, r)
		}
	case coverage.LinuxEvent, coverage.CloudEvent:
		if r.Get("Action") == "logon" || isPasswordCheck(r) {
			p.readCommon(r)
		}
	}
	return p.Attempt.Times > 0
}

var linuxLogs = map[bundle.Text]int{"linux/auditd": 1, "linux/wtmp": 2, "linux/btmp": 2}

// isPasswordCheck is true of audit's word on a password from afar. Its record of the logon itself may give only the account's number.
func isPasswordCheck(r *bundle.Record) bool {
	return r.Get("Action") == "authenticate" && r.Get("op") == "PAM:authentication" && r.Get("SourceIp") != ""
}

func (p *Parties) readCommon(r *bundle.Record) {
	p.Account, p.Address = First(r, "TargetUserName", "User"), firstAddress(r, "SourceIp")
	repeated, _ := strconv.ParseUint(string(r.Get("Repeated")), 10, 16)
	p.Attempt = Attempt{
		Times: max(int(repeated), 1), Failed: r.Get("Outcome") != "success", Way: Console, Log: linuxLogs[r.Get("LogSource")],
		ByKey: r.Get("Method") == "publickey", Station: First(r, "SourceHostname"),
	}
	if r.Get("LogSource") == "linux/auditd" {
		p.Account = First(r, "TargetUserName") // its user is the server's own
		if isPasswordCheck(r) {
			p.Attempt.Log = 3
		}
	}
	if r.Kind == coverage.CloudEvent {
		p.Attempt.Way, p.Attempt.Log = Cloud, len(r.Get("LogSource"))%Logs
	} else if p.Address.Value != "" || p.Attempt.Station.Value != "" {
		p.Attempt.Way = Remote
	}
}

// windowsAttempts are by the event's id. Each leaves the parties alone if the event is another log's.
var windowsAttempts = map[bundle.Text]func(*Parties, *bundle.Record){
	"4624": logon(false), "4625": logon(true),
	"4776": check(1, "0xc000006a", "0xc0000064", "0xc000006d", "0xc0000234", "0xc0000072"),
	"4768": check(KerberosLog, "0x6", "0x12", "0x18"), "4771": check(KerberosLog, "0x12", "0x18"),
	"21": desktop("LocalSessionManager", "User", "Address"), "25": desktop("LocalSessionManager", "User", "Address"),
	"1149": desktop("RemoteConnectionManager", "Param1", "Param3"),
	"140":  refusedDesktop,
	"4": inText("OpenSSH", Remote, regexp.MustCompile(
		`^(?:sshd: )?(?:(Failed)|Accepted) (?:password|keyboard-interactive) for (?:invalid user )?(.*) from (\S+) port \d+ ssh2$`)),
	"33205": inText("SQL", Network, regexp.MustCompile(
		`(?s)\naction_id:(?:(LGIF)|LGIS)\b.*?\nserver_principal_name:([^\n]*)\n.*<address>([^<]*)</address>`)),
	"18456": database(true), "18453": database(false), "18454": database(false),
}

var (
	logonWays = map[bundle.Text]Way{"2": Console, "7": Console, "11": Console, "3": Network, "8": Network, "10": Remote, "12": Remote, "": Network}
	// These refuse a right password, or are a fault of the machine.
	otherRefusals = strings.Fields("0xc0000071 0xc0000224 0xc000015b 0xc0000133 0xc000005e 0xc0000192 0xc000018c 0xc000018d 0xc00002ee 0xc0000193 0xc000006f 0xc0000070")
)

func code(r *bundle.Record, field bundle.Text) string { return strings.ToLower(string(r.Get(field))) }

func logon(failed bool) func(*Parties, *bundle.Record) {
	return func(p *Parties, r *bundle.Record) {
		p.Account, p.Address = First(r, "TargetUserName"), firstAddress(r, "IpAddress")
		way, isKnown := logonWays[r.Get("LogonType")]
		if !isKnown || p.Account.Value == "" || failed && (slices.Contains(otherRefusals, code(r, "Status")) || slices.Contains(otherRefusals, code(r, "SubStatus"))) {
			return
		}
		if way == Console && p.Address.Value != "" { // a desktop that is unlocked from afar
			way = Remote
		}
		p.Attempt = Attempt{Times: 1, Failed: failed, Way: way, Station: p.otherStation(r, "WorkstationName")}
	}
}

// otherStation leaves out the host's own name, which a remote desktop's logon gives.
func (p *Parties) otherStation(r *bundle.Record, field bundle.Text) bundle.Quote {
	if q := First(r, field); !strings.EqualFold(string(HostName(q.Value)), string(HostName(p.Host.Value))) {
		return q
	}
	return bundle.Quote{}
}

func check(log int, wrong ...string) func(*Parties, *bundle.Record) {
	return func(p *Parties, r *bundle.Record) {
		status := code(r, "Status")
		if failed := slices.Contains(wrong, status); failed || status == "0x0" {
			p.Account, p.Address = First(r, "TargetUserName"), firstAddress(r, "IpAddress")
			p.Attempt = Attempt{Times: 1, Failed: failed, Way: Check, Log: log, Station: p.otherStation(r, "Workstation")}
		}
	}
}

func isFrom(r *bundle.Record, word string) bool {
	return strings.Contains(string(r.Get("Provider_Name")), word) || strings.Contains(string(r.Get("Channel")), word)
}

func desktop(log string, account, address bundle.Text) func(*Parties, *bundle.Record) {
	return func(p *Parties, r *bundle.Record) {
		if !isFrom(r, log) {
			return
		}
		p.Account, p.Address, p.Attempt = First(r, account), firstAddress(r, address), Attempt{Times: 1, Way: Remote, Log: 3}
		if p.Address.Value == "" {
			p.Attempt.Way = Console
		}
	}
}

func refusedDesktop(p *Parties, r *bundle.Record) {
	if isFrom(r, "RdpCoreTS") {
		p.Address, p.Attempt = firstAddress(r, "IPString"), Attempt{Times: 1, Failed: true, Way: Remote, Log: 3}
	}
}

// inText reads an attempt that is told in one text. The pattern's groups are a sign of failure, the account and the address.
func inText(log string, way Way, pattern *regexp.Regexp) func(*Parties, *bundle.Record) {
	return func(p *Parties, r *bundle.Record) {
		if !isFrom(r, log) {
			return
		}
		text := First(r, "payload", "Data")
		if at := pattern.FindStringSubmatchIndex(string(text.Value)); at != nil {
			p.Account, p.Attempt = excerpt(text, at[4], at[5]), Attempt{Times: 1, Failed: at[2] >= 0, Way: way, Log: 3}
			if address := excerpt(text, at[6], at[7]); Address(address.Value).IsValid() {
				p.Address = address
			}
		}
	}
}

func excerpt(of bundle.Quote, start, end int) bundle.Quote {
	return bundle.Quote{Field: of.Field, Value: of.Value[start:end], Offset: &start}
}

var client = regexp.MustCompile(`^ ?\[[^:\]]+: ([0-9a-fA-F.:]+)\]$`)

// database reads SQL Server's own log, whose first datum is the login and whose last is the client.
func database(failed bool) func(*Parties, *bundle.Record) {
	return func(p *Parties, r *bundle.Record) {
		if !isFrom(r, "SQL") {
			return
		}
		p.Account, p.Attempt = First(r, "Data"), Attempt{Times: 1, Failed: failed, Way: Network, Log: 2}
		for _, f := range r.Fields {
			if f.Name != "Data" {
				continue
			}
			if at := client.FindStringSubmatchIndex(string(f.Value)); at != nil && Address(f.Value[at[2]:at[3]]).IsValid() {
				p.Address = excerpt(bundle.Quote{Field: f.Name, Value: f.Value}, at[2], at[3])
			}
		}
	}
}
