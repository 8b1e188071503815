package skeptic

import (
	"cmp"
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
	"exhibit/verifier/derive"
)

// A Milestone is an event in a machine's life that Windows itself records. An intruder cannot easily produce one: it
// takes installing Windows, making a domain, or an update.
type Milestone string

// The milestones, in the words that a skeptic's reason uses.
const (
	Installed Milestone = "Windows was installed"
	Promoted  Milestone = "the machine became a domain controller"
	Updated   Milestone = "Windows installed an update or a feature"
	// Renamed explains nothing. It shows that two names are one machine's.
	Renamed Milestone = "the machine was renamed"
)

// MilestoneOf returns the milestone that a record shows, or "".
func MilestoneOf(r *bundle.Record) Milestone {
	if r.Kind != windows.KindEvent {
		return ""
	}
	// Any user can write to the Application log, under any provider's name.
	from := func(providers ...bundle.Text) bool {
		return slices.Contains(providers, r.Get("Provider_Name")) && r.Get("Channel") != "Application"
	}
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

// These two come from findings, but are stored and looked up as milestones are. Near either, fewer changes are excused
// as upkeep.
const (
	brokenInto Milestone = "a grave logon"
	robbed     Milestone = "a command that reaches for credentials"
)

// A past is what the case shows of its machines' history, which upkeep needs.
type past struct {
	*claim.View
	// milestones has the records of each place, and starts those of each process id, both in order of time.
	milestones map[place][]int
	starts     map[string][]int
	// machines maps a host's name to another name of the same machine.
	machines map[string]string
}

// A place is where to look for one sort of milestone.
type place struct {
	Milestone
	machine string
	// isAudited is true of the Security log, which no program can write to as it can to the others.
	isAudited bool
}

// anyMachine cannot be a host's name, since names are cut at the first dot.
const anyMachine = ".any"

type milestone struct {
	Milestone
	record int
}

func newPast(v *claim.View, findings []*bundle.Finding) *past {
	p := &past{View: v, machines: map[string]string{}, milestones: map[place][]int{}}
	var all []milestone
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
			all = append(all, milestone{m, i + 1})
		}
	}
	for _, f := range findings {
		switch {
		case len(f.Quotes) == 0 || !f.Quotes[0].Holds:
		case (f.Rule == string(behaviour.AfterGuessing) || f.Rule == string(behaviour.FromOutside)) && derive.AtLeast(f.Severity, bundle.High):
			all = append(all, milestone{brokenInto, f.Quotes[0].Record})
		case isTheft(f, v.Record(f.Quotes[0].Record)):
			all = append(all, milestone{robbed, f.Quotes[0].Record})
		}
	}
	slices.SortStableFunc(all, func(a, b milestone) int { return p.compareTimes(a.record, b.record) })
	for _, m := range all {
		if r := v.Record(m.record); !r.Time.IsZero() {
			for _, machine := range []string{p.machine(r.Get("Computer")), anyMachine} {
				at := place{m.Milestone, machine, r.Get("Channel") == "Security"}
				p.milestones[at] = append(p.milestones[at], m.record)
			}
		}
	}
	return p
}

// isTheft reports whether a finding is a grave one on a command that dumps credentials. No upkeep needs such a command,
// and an intruder who runs as the system can start it under any parent.
func isTheft(f *bundle.Finding, r *bundle.Record) bool {
	return derive.AtLeast(f.Severity, bundle.High) && isStart(r) && slices.ContainsFunc(f.Techniques, func(id string) bool { return strings.HasPrefix(id, "T1003") })
}

func (p *past) machine(host bundle.Text) string {
	const mostNames = 16
	name := strings.ToLower(string(party.HostName(host)))
	for i := 0; i < mostNames && p.machines[name] != ""; i++ {
		name = p.machines[name]
	}
	return name
}

func (p *past) compareTimes(m, n int) int { return p.Record(m).Time.Compare(p.Record(n).Time) }

// since returns the records from a time on. The records must be in order of time.
func (p *past) since(records []int, at time.Time) []int {
	first, _ := slices.BinarySearchFunc(records, at, func(n int, at time.Time) int { return p.Record(n).Time.Compare(at) })
	return records[first:]
}

// near returns the record of the first milestone at a place that record n is near, or 0. Record n may lie up to before
// ahead of the milestone, and up to after behind it.
func (p *past) near(n int, at place, before, after time.Duration) int {
	when := p.Record(n).Time
	if later := p.since(p.milestones[at], when.Add(-after)); !when.IsZero() && len(later) > 0 && !p.Record(later[0]).Time.After(when.Add(before)) {
		return later[0]
	}
	return 0
}

// find returns a milestone of a machine that record n is near, trying the sorts in order. Its record is 0 if there is
// none.
func (p *past) find(n int, machine string, before, after time.Duration, sorts ...Milestone) milestone {
	for _, sort := range sorts {
		if record := cmp.Or(p.near(n, place{sort, machine, true}, before, after), p.near(n, place{sort, machine, false}, before, after)); record != 0 {
			return milestone{sort, record}
		}
	}
	return milestone{}
}

const (
	// Windows makes its own accounts and groups within moments of a milestone, and an administrator goes on for days.
	moments, building = 5 * time.Minute, 48 * time.Hour
	// Setup sets the clock and the time zone as it goes.
	clockChange = 14 * time.Hour
	updating    = 10 * time.Minute
	replicating = time.Hour
	// An intruder is taken to be at work for this long before and after a theft.
	visit = 2 * time.Hour
)

var (
	// settings are the techniques that setting a machine up is made of, and installs those of new software.
	settings = strings.Fields("T1098 T1136 T1207 T1484 T1531 T1556 T1685 T1686 T1112 T1222")
	installs = strings.Fields("T1543 T1053 T1547 T1546 T1112")
)

// isOnly reports whether all of the finding's techniques are among the given ones. It ignores the use of a valid
// account (T1078), which any change involves.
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
	bySystem, machine := party.Person(r, party.Of(r).Account) == "", p.machine(r.Get("Computer"))
	if isTheft(t.Finding, r) || p.find(n, machine, 0, 24*time.Hour, brokenInto).record != 0 {
		return opinion{}
	}
	isRobbed := p.find(n, machine, visit, visit, robbed).record != 0
	if bySystem && !isRobbed {
		if agent := p.agentAbove(n); agent != 0 {
			return say(bundle.Demoted, "It was done as the system, under a management agent or Windows' own servicing, which record %d shows in its own protected folder.", agent)
		}
	}
	// Promoted is tried first, since a promotion makes built-in groups too, and would otherwise be called an
	// installation.
	for _, sort := range []Milestone{Promoted, Installed} {
		if record := p.near(n, place{sort, machine, true}, moments, moments); record != 0 && bySystem && !isRobbed && isAccountChange(r) {
			return say(bundle.Refuted, "Windows itself makes this change, and made it within minutes of when %s, as record %d shows.", sort, record)
		}
	}
	isInstall := t.isOnly(installs) && isProtectedProgram(r)
	if m := p.find(n, machine, clockChange, building, Promoted, Installed); m.record != 0 && (t.isOnly(settings) && !isRobbed || isInstall) {
		return say(bundle.Demoted, "Setting a machine up takes such changes, and this one was made within two days of when %s, as record %d shows.", m.Milestone, m.record)
	}
	if m := p.find(n, machine, updating, updating, Updated); m.record != 0 && bySystem && isInstall {
		return say(bundle.Demoted, "The system set this up, in a protected folder, within minutes of when %s, as record %d shows.", m.Milestone, m.record)
	}
	if m := p.find(n, anyMachine, replicating, moments, Promoted); m.record != 0 && r.Get("EventID") == "4662" && slices.Contains(t.Techniques, "T1003.006") {
		return say(bundle.Demoted, "A new domain controller copies the directory with its installer's account, and record %d shows that a machine became one within the hour.", m.record)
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
func (p *past) startOf(r *bundle.Record, id bundle.Text) int {
	if p.starts == nil {
		p.starts = map[string][]int{}
		for i := range p.Case.Records {
			if s := p.Record(i + 1); isStart(s) {
				k := processKey(s, party.First(s, "NewProcessId", "ProcessId").Value)
				p.starts[k] = append(p.starts[k], i+1)
			}
		}
		for _, starts := range p.starts {
			slices.SortStableFunc(starts, p.compareTimes)
		}
	}
	if id == "" {
		return 0
	}
	starts := p.starts[processKey(r, id)]
	for _, n := range slices.Backward(starts[:len(starts)-len(p.since(starts, r.Time.Add(1)))]) {
		if s := p.Record(n); r.Time.Sub(s.Time) >= time.Hour {
			break
		} else if s != r {
			return n
		}
	}
	return 0
}
