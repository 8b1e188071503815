package behaviour

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/checks"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence/cloud"
	"exhibit/internal/evidence/linux"
	"exhibit/internal/evidence/windows"
)

// Read fills in the trace of a record, and reports whether the record can matter. A record with no time cannot.
func (t *Trace) Read(r *bundle.Record, number int, m Mark) bool {
	read := readerOf(r)
	if read == nil || m.Rank == 0 && !mayMatter(r) {
		return false
	}
	at := party.Moment(r)
	if at.IsZero() {
		return false
	}
	*t = Trace{point: point{micros(at.UnixMicro()), number}, rank: byte(m.Rank)}
	p := party.Of(r)
	t.readParties(r, &p)
	t.set(lasting, m.Lasting && !cloud.Failed(r) && !IsTransient(r) && (m.Rank >= claim.MediumRank || !isRoutine(r)))
	t.set(looking, m.Looking)
	t.set(stealing, m.Stealing)
	read(t, r)
	if p.Attempt.Times > 0 {
		t.readAttempt(r, &p)
	}
	return m.Rank > 0 || t.act != deed || t.has(notable) || r.Kind == cloud.Kind && t.account != 0 && t.has(outside)
}

func readerOf(r *bundle.Record) func(*Trace, *bundle.Record) {
	switch r.Kind {
	case windows.KindEvent:
		return (*Trace).readWindows
	case linux.KindEvent:
		return (*Trace).readLinux
	case cloud.Kind:
		return (*Trace).readCloud
	}
	return nil
}

// mayMatter is a quick test that spares most events the full reading.
func mayMatter(r *bundle.Record) bool {
	if r.Kind != windows.KindEvent {
		return r.Kind == cloud.Kind || r.Get("Action") != "" || r.Get("Image") != ""
	}
	switch r.Get("EventID") {
	case "4624", "4768", "4776":
		return r.Get("LogonType") != "5" && !strings.HasSuffix(string(r.Get("TargetUserName")), "$")
	case "11", "15":
		return isProgram(strings.TrimSuffix(string(r.Get("TargetFilename")), ":Zone.Identifier"))
	case "3", "5156":
		return isCaller(party.First(r, "Image", "Application").Value)
	case "1", "4", "8", "21", "25", "140", "1024", "1149", "4625", "4648", "4688", "4771", "18453", "18454", "18456", "33205":
		return true
	}
	return false
}

func keyOf(text bundle.Text) key {
	if text == "" {
		return 0
	}
	return checks.KeyOf(text)
}

// join combines several keys into one, which is never 0.
func join(keys ...key) (all key) {
	for _, k := range keys {
		all = (all ^ all>>29 ^ k) * 0x9e3779b97f4a7c15
	}
	return all | 1
}

func addressKey(octets []byte) (all key) {
	for _, octet := range octets {
		all = join(all, key(octet)<<8)
	}
	return all
}

func (t *Trace) readParties(r *bundle.Record, p *party.Parties) {
	t.host, t.station = keyOf(party.HostName(p.Host.Value)), keyOf(party.HostName(p.Attempt.Station.Value))
	if name := party.Person(r, p.Account); name != "" {
		if t.sid = keyOf(party.SID(r, p.Account)); t.sid != keyOf(name) {
			t.account = keyOf(name)
		}
	}
	if a := party.Address(p.Address.Value); a.IsValid() {
		if t.address = addressKey(a.AsSlice()); party.IsOutside(p.Address.Value) {
			// People's addresses change within their provider's block.
			t.is, t.network = t.is|outside, addressKey(a.AsSlice()[:a.BitLen()/32+1])
		}
	}
}

func (t *Trace) readAttempt(r *bundle.Record, p *party.Parties) {
	a := p.Attempt
	t.way, t.log, t.times = a.Way, byte(a.Log), a.Times
	t.set(byKey, a.ByKey)
	switch {
	case a.Failed && !a.ByKey && (t.account != 0 || p.Account.Value == ""):
		t.act = failure
	case !a.Failed && t.account != 0:
		if t.act = logon; r.Kind == windows.KindEvent {
			t.session = t.sessionOf(r.Get("TargetLogonId"))
		}
	}
	t.process = process{}
}

func (t *Trace) sessionOf(id bundle.Text) key {
	// The ids up to 0x3e7 are the system's own sessions, which relate nothing.
	if n, _ := strconv.ParseUint(string(id), 0, 64); n > 0x3e7 {
		return join(t.host, key(n))
	}
	return 0
}

func (t *Trace) processOf(id, image bundle.Text) process {
	if n, _ := strconv.ParseUint(string(id), 0, 32); n > 4 {
		return process{join(t.host, key(n)), keyOf(bundle.Text(winpath.Base(image)))}
	}
	return process{}
}

func (t *Trace) readWindows(r *bundle.Record) {
	t.is |= onWindows
	first := func(fields ...bundle.Text) bundle.Text { return party.First(r, fields...).Value }
	switch id := r.Get("EventID"); {
	case id == "4688":
		t.session = t.sessionOf(r.Get("SubjectLogonId"))
		if first("TargetUserName") != "" {
			t.session = t.sessionOf(r.Get("TargetLogonId"))
		}
		t.readStart(r, r.Get("NewProcessId"), r.Get("NewProcessName"), r.Get("ProcessId"), r.Get("ParentProcessName"))
		return
	case id == "4648":
		server := party.HostName(r.Get("TargetServerName"))
		if far := keyOf(server); far != 0 && far != t.host && server != "localhost" && server != "-" && !strings.HasSuffix(string(server), "$") {
			t.act, t.station = reach, far
		}
	case id == "1024" && r.Get("Name") == "Server Name":
		t.act, t.station = reach, keyOf(party.HostName(r.Get("Value")))
	}
	t.session = t.sessionOf(first("LogonId", "SubjectLogonId"))
	t.readSysmon(r)
	if id := r.Get("EventID"); id == "4103" || id == "4104" {
		t.process = t.processOf(r.Get("Execution_ProcessID"), "")
	}
}

// readSysmon reads the events that have Sysmon's field names, on Windows or Linux, and their counterparts in the
// Security log.
func (t *Trace) readSysmon(r *bundle.Record) {
	id, image := r.Get("EventID"), party.First(r, "SourceImage", "Image", "ProcessName", "Application").Value
	if id == "1" && r.Get("Image") != "" {
		t.readStart(r, r.Get("ProcessId"), image, r.Get("ParentProcessId"), r.Get("ParentImage"))
		return
	}
	if image == "" {
		return
	}
	t.process = t.processOf(party.First(r, "SourceProcessId", "ProcessId", "ProcessID").Value, image)
	switch {
	case id == "3" && r.Get("Initiated") != "false" || id == "5156" && r.Get("Direction") == "%%14593":
		t.readConnection(image, party.First(r, "DestinationPort", "DestPort").Value)
	case id == "8" && (t.rank >= claim.MediumRank || !isInstalled(image)):
		t.act, t.other = injection, t.processOf(r.Get("TargetProcessId"), r.Get("TargetImage"))
	case id == "11" || id == "15":
		path, isMarked := strings.CutSuffix(string(r.Get("TargetFilename")), ":Zone.Identifier")
		if isMarked = isMarked || id == "15"; isProgram(path) && (isMarked || fetchers[winpath.Base(image)]) {
			t.act, t.file = download, t.fileOf(bundle.Text(path))
		}
	}
}

func (t *Trace) fileOf(path bundle.Text) key {
	return join(t.host, keyOf(bundle.Text(winpath.Normal(path))))
}

func (t *Trace) readStart(r *bundle.Record, id, image, parentID, parent bundle.Text) {
	name, parentName := winpath.Base(image), winpath.Base(parent)
	t.act, t.process, t.other, t.file = start, t.processOf(id, image), t.processOf(parentID, parent), t.fileOf(image)
	t.session = cmp.Or(t.session, t.sessionOf(r.Get("LogonId")))
	// A script is run by another program, and is the last file on that one's command line.
	if interpreters[name] {
		if paths := winpath.Programs(r.Get("CommandLine")); len(paths) > 0 && !isInstalled(bundle.Text(paths[len(paths)-1])) {
			t.file = t.fileOf(bundle.Text(paths[len(paths)-1]))
			t.is |= nameless
		}
	}
	t.set(shell, shells[name])
	t.set(nameless, r.Get("Company") == "-" && r.Get("Description") == "-")
	t.set(notable, name != "conhost.exe")
	t.set(underRoot, parent == "" || roots[parentName] && isInstalled(parent))
	t.set(typed, shells[name] || shells[parentName] || !isInstalled(image))
}

// Every member of a domain calls its controller on these ports.
var domainPorts = strings.Fields("53 88 135 137 389 445 464 636 3268")

// An administrator's shell calls the network's servers on these ports.
var managementPorts = strings.Fields("22 1433 3389 5985 5986 9389")

// isCaller reports whether a program's connections are worth following.
func isCaller(image bundle.Text) bool { return IsInterpreter(string(image)) || !isInstalled(image) }

func (t *Trace) readConnection(image, port bundle.Text) {
	if t.address != 0 && (t.rank > 0 || isCaller(image)) && (t.has(outside) && port != "53" || !slices.Contains(domainPorts, string(port))) {
		t.act = connection
		t.set(shell, shells[winpath.Base(image)] && (t.has(outside) || !slices.Contains(managementPorts, string(port))))
		t.set(oddPort, port != "80" && port != "443")
	}
}

func (t *Trace) readLinux(r *bundle.Record) {
	// Linux's logs share no id for a session, so all that an account does on a host counts as one.
	if t.account != 0 {
		t.session = join(t.host, t.account)
	}
	switch source := r.Get("LogSource"); {
	case r.Get("EventID") != "":
		t.readSysmon(r)
	case source == "linux/auditd" && r.Get("CommandLine") != "" && r.Get("pid") != "":
		t.readStart(r, r.Get("pid"), r.Get("Image"), r.Get("ppid"), "")
		t.is &^= underRoot | typed
		t.set(underRoot, !t.has(shell))
		t.set(typed, r.Get("tty") != "(none)")
	case r.Get("Action") == "run" && source != "linux/cron", r.Get("Action") == "switch-user":
		t.is |= notable | typed
	}
}

func (t *Trace) readCloud(r *bundle.Record) {
	t.way = party.Cloud
	if t.account != 0 {
		t.session = join(t.account, t.address)
	}
	t.set(notable|typed, r.Get("Action") == "" && r.Get("readOnly") != "true")
}
