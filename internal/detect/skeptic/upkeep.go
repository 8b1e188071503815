package skeptic

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/attack"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/behaviour"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/intel"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence/windows"
)

// A Milestone is something that Windows itself records of a machine's life. An intruder
// cannot have one for the asking: it takes installing Windows, making a domain, or an update.
type Milestone string

// The milestones, as a reason words them.
const (
	Installed Milestone = "Windows was installed"
	Promoted  Milestone = "the machine became a domain controller"
	Updated   Milestone = "Windows installed an update or a feature"
	// Renamed explains nothing. It shows that two names are one machine's.
	Renamed Milestone = "the machine was renamed"
)

// MilestoneOf returns "" for most records.
func MilestoneOf(r *bundle.Record) Milestone {
	if r.Kind != windows.KindEvent {
		return ""
	}
	from := func(providers ...bundle.Text) bool { return slices.Contains(providers, r.Get("Provider_Name")) }
	sid := func() string { return string(r.Get("TargetSid")) }
	switch id := r.Get("EventID"); id {
	case "2003", "2004":
		if from("Microsoft-Windows-Setup") {
			return Installed
		}
	case "4731": // nobody can make a built-in group
		if strings.HasPrefix(sid(), "S-1-5-32-") {
			return Installed
		}
	case "4720", "4727": // nor krbtgt, nor Domain Admins
		if strings.HasPrefix(sid(), "S-1-5-21-") && (strings.HasSuffix(sid(), "-502") || strings.HasSuffix(sid(), "-512")) {
			return Promoted
		}
	case "29223":
		if from("Microsoft-Windows-DirectoryServices-DSROLE-Server", "LsaSrv") {
			return Promoted
		}
	case "1", "2", "4", "7", "9", "19", "43":
		if len(id) == 1 && from("Microsoft-Windows-Servicing") || len(id) == 2 && from("Microsoft-Windows-WindowsUpdateClient") {
			return Updated
		}
	case "6011":
		if from("EventLog") {
			return Renamed
		}
	}
	return ""
}

// A past is what the case shows of its machines' lives.
type past struct {
	*claim.View
	milestones []milestone
	// machines leads from a host's name to another that it had.
	machines map[string]string
	// breakIns are the logons that followed guessing.
	breakIns []int
	starts   map[string][]int
}

type milestone struct {
	Milestone
	record int
}

func newPast(v *claim.View, findings []*bundle.Finding) *past {
	p := &past{View: v, machines: map[string]string{}}
	for i := range v.Case.Records {
		r := v.Record(i + 1)
		switch m := MilestoneOf(r); m {
		case "":
		case Renamed:
			for _, f := range r.Fields {
				if a, b := p.machine(r.Get("Computer")), p.machine(f.Value); f.Name == "Data" && a != b {
					p.machines[a] = b
				}
			}
		default:
			p.milestones = append(p.milestones, milestone{m, i + 1})
		}
	}
	// A promotion makes built-in groups too, and is the better name for that.
	slices.SortStableFunc(p.milestones, func(a, b milestone) int { return strings.Compare(string(b.Milestone), string(a.Milestone)) })
	for _, f := range findings {
		if (f.Rule == string(behaviour.AfterGuessing) || f.Rule == string(behaviour.FromOutside)) && len(f.Quotes) > 0 && f.Quotes[0].Holds && isGrave(f.Severity) {
			p.breakIns = append(p.breakIns, f.Quotes[0].Record)
		}
	}
	return p
}

func isGrave(level bundle.Level) bool { return level == bundle.High || level == bundle.Critical }

func (p *past) machine(host bundle.Text) string {
	name := strings.ToLower(string(party.HostName(host)))
	for p.machines[name] != "" {
		name = p.machines[name]
	}
	return name
}

// isNear reports whether record n is of the same machine as another, and from so long before it to so long after.
func (p *past) isNear(n, other int, before, after time.Duration) bool {
	r, o := p.Record(n), p.Record(other)
	since := r.Time.Sub(o.Time)
	return !r.Time.IsZero() && !o.Time.IsZero() && -before <= since && since <= after && p.machine(r.Get("Computer")) == p.machine(o.Get("Computer"))
}

// find returns a milestone of one of some sorts that record n is near, or one of record 0.
func (p *past) find(n int, before, after time.Duration, sorts ...Milestone) milestone {
	if at := slices.IndexFunc(p.milestones, func(m milestone) bool {
		return slices.Contains(sorts, m.Milestone) && p.isNear(n, m.record, before, after)
	}); at >= 0 {
		return p.milestones[at]
	}
	return milestone{}
}

const (
	// Windows makes its own accounts and groups within moments of a milestone, and an administrator goes on for days.
	moments, building = 5 * time.Minute, 48 * time.Hour
	// Setup sets the clock and the time zone as it goes.
	clockChange = 14 * time.Hour
	updating    = 10 * time.Minute
)

var (
	// settings are the techniques that setting a machine up is made of, and installs those of new software.
	settings = strings.Fields("T1098 T1136 T1207 T1484 T1531 T1556 T1685 T1686 T1112 T1222")
	installs = strings.Fields("T1543 T1053 T1547 T1546 T1112")
)

// isOnly passes over the use of a valid account, which any change is too.
func (t *trial) isOnly(techniques []string) bool {
	own := slices.DeleteFunc(slices.Clone(t.Techniques), func(id string) bool { return strings.HasPrefix(id, "T1078") })
	return len(own) > 0 && !slices.ContainsFunc(own, func(id string) bool { return !slices.Contains(techniques, attack.Current(id)[:len("T0000")]) })
}

// upkeep explains what was done while a machine was built, promoted, updated or managed. It explains
// only the kinds of change that those are made of, and nothing on a machine that had just been broken into.
func (t *trial) upkeep() opinion {
	if len(t.records) == 0 || t.Severity == bundle.Informational || t.Record(t.records[0]).Kind != windows.KindEvent || intel.IsRule(t.Rule) || behaviour.IsRule(t.Rule) {
		return opinion{}
	}
	p, n := t.past, t.records[0]
	r := t.Record(n)
	bySystem := party.Person(r, party.Of(r).Account) == ""
	if slices.ContainsFunc(p.breakIns, func(logon int) bool { return p.isNear(n, logon, 0, 24*time.Hour) }) {
		return opinion{}
	}
	if agent := p.agentAbove(n); bySystem && agent != 0 {
		return say(bundle.Demoted, "It was done as the system, under a management agent or Windows' own servicing, which record %d shows in its own protected folder.", agent)
	}
	if m := p.find(n, moments, moments, Installed, Promoted); m.record != 0 && bySystem && isAccountChange(r) {
		return say(bundle.Refuted, "Windows itself makes this change, and made it within minutes of when %s, as record %d shows.", m.Milestone, m.record)
	}
	isInstall := t.isOnly(installs) && isProtectedProgram(r)
	if m := p.find(n, clockChange, building, Installed, Promoted); m.record != 0 && (t.isOnly(settings) || isInstall) {
		return say(bundle.Demoted, "Setting a machine up takes such changes, and this one was made within two days of when %s, as record %d shows.", m.Milestone, m.record)
	}
	if m := p.find(n, updating, updating, Updated); m.record != 0 && bySystem && isInstall {
		return say(bundle.Demoted, "The system set this up, in a protected folder, within minutes of when %s, as record %d shows.", m.Milestone, m.record)
	}
	return opinion{}
}

// isAccountChange is true of the Security log's events on accounts, groups, rights and the domain's policy.
func isAccountChange(r *bundle.Record) bool {
	id, _ := strconv.Atoi(string(r.Get("EventID")))
	return r.Get("SubjectUserName") != "" && (4704 <= id && id <= 4705 || id == 4713 || 4717 <= id && id <= 4718 || 4720 <= id && id <= 4764 || id == 4781)
}

// isProtectedProgram reports whether a record sets up one program, not a shell, where only an administrator can write.
func isProtectedProgram(r *bundle.Record) bool {
	command := party.First(r, "ImagePath", "ServiceFileName", "Details", "NewValue").Value
	if strings.HasPrefix(strings.ToLower(string(command)), `system32\`) {
		command = `\windows\` + command
	}
	programs := winpath.Programs(command)
	return len(programs) == 1 && winpath.IsProtected(winpath.Normal(programs[0])) && !behaviour.IsInterpreter(programs[0])
}

// Management agents and Windows' servicing run as the system, and do much that an intruder would.
var agents = []string{
	`\windows\ccm\ccmexec.exe`, `\program files (x86)\microsoft intune management extension\`, `\program files\microsoft monitoring agent\`,
	`\program files\amazon\ssm\`, `\program files\amazon\ec2launch\`, `\program files\google\compute engine\`, `\program files\azureconnectedmachineagent\`,
	`\program files\puppet labs\`, `\program files\salt project\`, `\program files (x86)\tanium\`, `\program files (x86)\bigfix enterprise\`,
	`\program files\windows defender advanced threat protection\`, `\windows\system32\compattelrunner.exe`,
	`\windows\servicing\trustedinstaller.exe`, `\windows\system32\wuauclt.exe`, `\windows\system32\poqexec.exe`, `\windows\system32\oobe\`,
}

func isAgent(image bundle.Text) bool {
	path := winpath.Normal(image)
	return winpath.IsProtected(path) && (startsWithAny(path, agents) || strings.HasPrefix(path, `\windows\winsxs\`) && strings.HasSuffix(path, `\tiworker.exe`))
}

// agentAbove returns the record that shows an agent among the nearest forebears of the process that acts in record n, or 0.
func (p *past) agentAbove(n int) int {
	const generations = 4
	for range generations {
		r := p.Record(n)
		if isAgent(party.First(r, "ParentImage", "ParentProcessName").Value) || !isStart(r) && isAgent(party.First(r, "Image", "ProcessName").Value) {
			return n
		}
		// In 4688, ProcessId is the parent's.
		if n = p.startOf(r, party.First(r, "ParentProcessId", "SourceProcessId", "ProcessId").Value); n == 0 {
			break
		}
	}
	return 0
}

func isStart(r *bundle.Record) bool {
	return r.Kind == windows.KindEvent && (r.Get("EventID") == "4688" || r.Get("EventID") == "1" && r.Get("ParentProcessId") != "")
}

func processKey(r *bundle.Record, id bundle.Text) string {
	number, _ := strconv.ParseUint(string(id), 0, 32)
	return string(r.Get("Computer")) + " " + strconv.FormatUint(number, 10)
}

// startOf returns the record of the last start of a process with that id in the hour before r, or 0.
func (p *past) startOf(r *bundle.Record, id bundle.Text) (found int) {
	if p.starts == nil {
		p.starts = map[string][]int{}
		for i := range p.Case.Records {
			if s := p.Record(i + 1); isStart(s) {
				k := processKey(s, party.First(s, "NewProcessId", "ProcessId").Value)
				p.starts[k] = append(p.starts[k], i+1)
			}
		}
	}
	if id == "" {
		return 0
	}
	for _, n := range p.starts[processKey(r, id)] {
		if s := p.Record(n); s != r && !s.Time.After(r.Time) && r.Time.Sub(s.Time) < time.Hour && (found == 0 || s.Time.After(p.Record(found).Time)) {
			found = n
		}
	}
	return found
}
