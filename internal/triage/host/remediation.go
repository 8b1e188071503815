package host

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/behaviour"
	"exhibit/internal/detect/checks"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/episode"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence/cloud"
	"exhibit/internal/evidence/memory"
	"exhibit/internal/triage/agent"
)

// mostActions is far more than an intrusion on a few hosts needs. The challenger says if it was too few.
const mostActions = 100

// A response answers one episode.
type response struct {
	agent.Plan
	// answered has a key for each host, account, address or leftover that has an action already.
	answered map[string]bool
}

// A deed is a finding of the episode, together with its step.
type deed struct {
	*bundle.Finding
	step *bundle.Step
	// record is the number of the finding's first record.
	record int
}

// Remediate answers the gravest episode of a true positive, and otherwise only watches.
func (a *Agents) Remediate() agent.Remediation {
	r := response{agent.Plan{View: a.View, Most: mostActions}, map[string]bool{}}
	if episodes := a.Case.Triage.Episodes; a.Case.Triage.Label == bundle.TruePositive && len(episodes) > 0 {
		var deeds []deed
		findings := a.Case.Findings()
		for i, s := range episodes[0].Steps {
			for _, n := range s.Findings {
				deeds = append(deeds, deed{findings[n-1], &episodes[0].Steps[i], findings[n-1].Quotes[0].Record})
			}
		}
		for _, d := range deeds {
			if behaviour.IsFromGateway(d.Finding) {
				r.answered["address "+r.addressOf(d)] = true // blocking it would shut out everyone behind it
			}
		}
		deeds = r.withoutBystanders(deeds, a.context.Story)
		for _, answer := range []func(deed){r.isolate, r.resetPassword, r.block} {
			for _, d := range deeds {
				answer(d)
			}
		}
		r.removePersistence(deeds)
		for _, d := range deeds {
			r.kill(d)
			r.quarantine(d)
		}
	}
	for _, q := range slices.Concat(a.hostQuote(), a.AnyQuote()) {
		if len(r.Actions) == 0 {
			r.Add("monitor", q)
		}
	}
	return agent.Remediation{Actions: r.Actions}
}

// hostQuote names what to watch: the gravest episode's host, or in a cloud its account.
func (a *Agents) hostQuote() []claim.Quote {
	if episodes := a.Case.Triage.Episodes; len(episodes) > 0 {
		if named := episodes[0].Steps[0].Citations(); len(named) > 0 {
			return []claim.Quote{claim.QuoteOf(*named[0])}
		}
	}
	for _, n := range append(slices.Clone(a.Case.Correlation.KeyRecords), 1) {
		if q := a.Quote(n, "Computer"); a.Holds(q) {
			return []claim.Quote{q}
		}
	}
	return nil
}

func (r *response) addressOf(d deed) string {
	if a := party.Address(party.Of(r.Record(d.record)).Address.Value); a.IsValid() {
		return a.String()
	}
	return ""
}

func (r *response) personOf(d deed) string {
	if a := d.step.Account; a != nil {
		return strings.ToLower(string(party.Person(r.Record(a.Record), a.Quote.Value)))
	}
	return ""
}

// withoutBystanders drops what other people did meanwhile, which is in the episode only for being near in time. A
// lighter deed stays if no person did it, or if it shares a story, an account or an outside address with a grave deed.
// An account that such a deed made or changed counts as the intruder's from then on. If no grave deed names a person,
// anyone may be the intruder, and all deeds stay.
func (r *response) withoutBystanders(deeds []deed, story map[int]int) []deed {
	stories, people, addresses := map[int]bool{}, map[string]bool{"": true}, map[string]bool{}
	for _, d := range deeds {
		if checks.AtLeast(d.Finding, bundle.High) {
			address := r.addressOf(d)
			stories[story[d.record]], people[r.personOf(d)] = story[d.record] != 0, true
			addresses[address] = address != "" && (party.IsOutside(address) || r.Record(d.record).Kind == cloud.Kind) && !r.answered["address "+address]
		}
	}
	if len(people) == 1 {
		return deeds
	}
	return slices.DeleteFunc(deeds, func(d deed) bool {
		isIntruders := stories[story[d.record]] || people[r.personOf(d)] || addresses[r.addressOf(d)]
		if record := r.Record(d.record); isIntruders && behaviour.IsLasting(d.Techniques) {
			people[strings.ToLower(string(party.Person(record, party.First(record, "TargetUserName"))))] = true
		}
		return !isIntruders
	})
}

// once proposes an action, unless its target has one already.
func (r *response) once(name agent.ActionName, sort string, thing bundle.Text, target claim.Quote) {
	if key := sort + " " + strings.ToLower(string(thing)); thing != "" && !r.answered[key] && r.Holds(target) {
		r.answered[key] = true
		r.Add(name, target)
	}
}

// harms reports whether a deed calls for action: it weighs medium or more, and was not just a failed attempt.
func (r *response) harms(d deed) bool {
	return checks.AtLeast(d.Finding, bundle.Medium) && !episode.IsAttempt(d.Finding)
}

func (r *response) isolate(d deed) {
	host := d.step.Host
	if host == nil || !r.harms(d) || party.IsSensed(r.Record(d.record)) && (!checks.AtLeast(d.Finding, bundle.High) || party.IsOutside(host.Quote.Value.Value)) {
		return
	}
	r.once("isolate_host", "host", party.HostName(host.Quote.Value.Value), claim.QuoteOf(*host))
}

// resetPassword answers the use of a person's account. A cloud identity has its sessions revoked instead, since it is
// more often taken with a token or a key than with a guessed password.
func (r *response) resetPassword(d deed) {
	account := d.step.Account
	if account == nil || !r.harms(d) {
		return
	}
	record, action := r.Record(account.Record), agent.ActionName("reset_password")
	if record.Kind == cloud.Kind && d.Rule != string(behaviour.AfterGuessing) {
		action = "revoke_sessions"
	}
	r.once(action, "account", party.Person(record, account.Quote.Value), claim.QuoteOf(*account))
}

// block blocks a deed's outside addresses. It blocks an inside one only for guessing, a downloaded program or a remote
// shell, since most are the network's own servers. It leaves alone the peers of an injected process, which are mostly
// its ordinary ones.
func (r *response) block(d deed) {
	if !checks.AtLeast(d.Finding, bundle.Medium) && d.Rule != string(behaviour.OrdinaryAct) || d.Rule == string(checks.InjectedCaller) {
		return
	}
	takesInside := episode.IsAttempt(d.Finding) || slices.Contains([]claim.Rule{behaviour.AfterGuessing, behaviour.Download, behaviour.RemoteShell}, claim.Rule(d.Rule))
	for _, n := range claim.QuotedRecords(d.Finding) {
		q := party.Of(r.Record(n)).Address
		if a := party.Address(q.Value); a.IsValid() && (takesInside && a.IsPrivate() || party.IsOutside(q.Value)) {
			r.once("block_ip", "address", bundle.Text(a.String()), claim.Quote{Record: n, Field: q.Field, Value: q.Value, Offset: q.Offset})
		}
	}
}

// removePersistence names each thing once, though a command, the registry and a log may each show it.
func (r *response) removePersistence(deeds []deed) {
	type leftover struct {
		action agent.ActionName
		target claim.Quote
	}
	var all []leftover
	for _, d := range deeds {
		record := r.Record(d.record)
		if behaviour.IsTransient(record) { // this needs no action, and is listed so that other records of it get none
			all = append(all, leftover{target: r.Quote(d.record, "ServiceName")})
		}
		if !behaviour.LeavesSomething(record, d.Finding) || slices.ContainsFunc(all, func(l leftover) bool { return l.target.Record == d.record }) {
			continue
		}
		l := leftover{"remove_persistence", claim.QuoteOf(d.Quotes[0])}
		isAccount := record.Get("EventID") == "4722" || slices.ContainsFunc(d.Techniques, func(id string) bool { return strings.HasPrefix(id, "T1136") })
		if name := party.First(record, "ServiceName", "TaskName", "TargetObject", "ValueData", "MemberName"); name.Value != "" {
			l.target = r.Quote(d.record, name.Field)
		} else if isAccount && record.Get("CommandLine") == "" && record.Get("TargetUserName") != "" {
			l = leftover{"disable_account", r.Quote(d.record, "TargetUserName")}
		} else if l.target.Field == "TargetUserName" && record.Get("MemberSid") == "" {
			// Someone's account was changed, and stays theirs.
			r.once("reset_password", "account", party.Person(record, d.Quotes[0].Quote.Value), l.target)
			continue
		} else if record.Get("CommandLine") != "" {
			l.target = r.Quote(d.record, "CommandLine")
		}
		all = append(all, l)
	}
	for _, l := range all {
		value := strings.ToLower(string(l.target.Value))
		repeats := slices.ContainsFunc(all, func(other leftover) bool {
			name := strings.ToLower(strings.TrimPrefix(string(other.target.Value), `\`))
			return len(name) > 2 && len(other.target.Value) < len(value) && strings.Contains(value, name) && other.target.Field != l.target.Field
		})
		switch {
		case l.action == "disable_account":
			// An account that the intruder made needs no new password.
			r.Actions = slices.DeleteFunc(r.Actions, func(a agent.Action) bool { return a.Name == "reset_password" && winpath.Base(a.Target.Value) == value })
			r.once(l.action, "leftover", l.target.Value, l.target)
		case !repeats && l.action != "":
			r.once(l.action, "leftover", l.target.Value, l.target)
		}
	}
}

// kill ends a process that is itself malicious. It spares one that only hosts injected code, since ending that may take
// Windows down.
func (r *response) kill(d deed) {
	record := r.Record(d.record)
	if (d.Rule == string(checks.HiddenProcess) || d.Rule == string(checks.OddParent)) && checks.AtLeast(d.Finding, bundle.High) && record.Kind == memory.Process && record.Get("ExitTime") == "" {
		r.once("kill_process", "process", record.Get("ProcessName"), r.Quote(d.record, "ProcessName"))
	}
}

func (r *response) quarantine(d deed) {
	if !checks.AtLeast(d.Finding, bundle.High) {
		return
	}
	for _, n := range claim.QuotedRecords(d.Finding) {
		for _, field := range []bundle.Text{"Image", "NewProcessName", "SourceImage", "TargetFilename", "Path"} {
			q := r.Quote(n, field)
			if programs := winpath.Programs(q.Value); len(programs) == 1 && programs[0] == string(q.Value) && winpath.IsStaging(winpath.Normal(q.Value)) {
				r.once("quarantine_file", "file", bundle.Text(winpath.Normal(q.Value)), q)
				return
			}
		}
	}
}
