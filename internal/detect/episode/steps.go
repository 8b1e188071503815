package episode

import (
	"slices"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/attack"
	"exhibit/internal/detect/behaviour"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/party"
)

// A narrator tells the episodes of one case.
type narrator struct {
	*claim.View
	// names has a quote of the account that each security identifier stands for. It is nil until one is needed.
	names map[bundle.Text]claim.Quote
}

// An event is the findings on one record, or on the records that two logs wrote of the same act. The finding with the
// lowest number comes first.
type event []*member

// events groups members, which must be in order of time, into events.
func (n *narrator) events(members []*member) (all []event) {
	for _, m := range members {
		at := len(all) - 1
		for at >= max(len(all)-32, 0) && !n.isSameEvent(all[at], m) {
			at--
		}
		if at < max(len(all)-32, 0) {
			all = append(all, event{m})
			continue
		}
		all[at] = append(all[at], m)
	}
	for _, e := range all {
		slices.SortFunc(e, func(a, b *member) int { return a.number - b.number })
	}
	// An event's first finding may be on the later of its records, so the events are sorted again.
	places := map[*member]int{}
	for i, m := range members {
		places[m] = i
	}
	slices.SortStableFunc(all, func(a, b event) int { return places[a[0]] - places[b[0]] })
	return all
}

func (n *narrator) isSameEvent(e event, m *member) bool {
	if slices.ContainsFunc(e, func(other *member) bool { return other.record == m.record }) {
		return true
	}
	a, b := n.Record(e[0].record), n.Record(m.record)
	if m.start.IsZero() || m.start.Sub(e[0].start).Abs() > 3*time.Second || e[0].parties.Host.Value != m.parties.Host.Value {
		return false
	}
	// PowerShell writes one command many times over, and a download leaves several marks.
	if isEcho(a) && isEcho(b) {
		return slices.ContainsFunc(e, func(other *member) bool { return other.Rule == m.Rule })
	}
	if slices.ContainsFunc(e, func(other *member) bool { return n.Record(other.record).Get("EventID") == b.Get("EventID") }) {
		return false
	}
	thing := func(r *bundle.Record) []string {
		return strings.Fields(string(party.First(r, "CommandLine", "ImagePath", "ServiceFileName").Value))
	}
	return len(thing(a)) > 0 && slices.Equal(thing(a), thing(b))
}

func isEcho(r *bundle.Record) bool {
	return strings.Contains(string(r.Get("Channel")), "PowerShell") || strings.HasSuffix(string(r.Get("TargetFilename")), ":Zone.Identifier")
}

// likeness returns a key that is the same for equal matches, which become one step with a count.
func (n *narrator) likeness(m *member) string {
	all := []string{m.Rule, behaviour.Title(m.Statement.Value), string(m.parties.Host.Value), string(m.parties.Account.Value), string(m.parties.Address.Value)}
	for _, q := range m.Quotes {
		if field := string(q.Quote.Value.Field); q.Record == m.record && !strings.HasSuffix(field, "Id") && !strings.HasSuffix(field, "Time") && field != "CallTrace" {
			all = append(all, string(q.Quote.Value.Value))
		}
	}
	return strings.Join(all, "\x00")
}

func (n *narrator) steps(members []*member) (steps []bundle.Step) {
	places := map[string]int{}
	for _, e := range n.events(members) {
		m := e[0]
		at, isRepeat := places[n.likeness(m)]
		// A step takes its time from its first finding.
		if !isRepeat || m.number < steps[at].Findings[0] {
			at, places[n.likeness(m)] = len(steps), len(steps)
			steps = append(steps, bundle.Step{Record: m.record, Host: n.cite(m.record, m.parties.Host), Account: n.account(m), Address: n.cite(m.record, m.parties.Address)})
		}
		s := &steps[at]
		for _, same := range e {
			s.Findings = append(s.Findings, same.number)
		}
		slices.Sort(s.Findings)
		last := m.record
		if m.end.After(m.start) {
			last = m.burst.Last
		}
		if s.Count += max(m.burst.Count, 1); last != s.Record && (s.Last == 0 || !n.Record(last).Time.Before(n.Record(s.Last).Time)) {
			s.Last = last
		}
	}
	return steps
}

func (n *narrator) cite(record int, q bundle.Quote) *bundle.Citation {
	if c := n.Cite(claim.Quote{Record: record, Field: q.Field, Value: q.Value, Offset: q.Offset}); c.Holds {
		return &c
	}
	return nil
}

// account returns a citation of a step's account. It replaces a security identifier by a name, if some logon has both.
func (n *narrator) account(m *member) *bundle.Citation {
	a := m.parties.Account
	if m.Rule == string(behaviour.Spraying) {
		return nil // it has many
	}
	if !strings.HasPrefix(string(a.Value), "S-1-") {
		return n.cite(m.record, a)
	}
	if n.names == nil {
		n.names = map[bundle.Text]claim.Quote{}
		for i := range n.Case.Records {
			if r := n.Record(i + 1); r.Get("EventID") == "4624" {
				// An account can be renamed, and the last logon has the name that it has now.
				if sid, q := r.Get("TargetUserSid"), n.Quote(i+1, "TargetUserName"); n.Holds(q) && !strings.HasSuffix(string(q.Value), "$") {
					n.names[sid] = q
				}
			}
		}
	}
	if q, isKnown := n.names[a.Value]; isKnown {
		return new(n.Cite(q))
	}
	return n.cite(m.record, a)
}

// stages are the plain words for what a finding is about: by its rule, or else by its first technique's tactic.
var (
	stageOfRule = map[claim.Rule]string{
		behaviour.Guessing: "password guessing", behaviour.Spraying: "password spraying", behaviour.AfterGuessing: "a logon",
		behaviour.FromOutside: "entry from outside", behaviour.Download: "a download that ran",
	}
	stageOfTactic = map[attack.Tactic]string{
		attack.Reconnaissance: "probing", attack.ResourceDevelopment: "an attacker's tools", attack.InitialAccess: "a way in", attack.Execution: "code that was run",
		attack.Persistence: "a change that gives access", attack.PrivilegeEscalation: "a rise in privilege", attack.Stealth: "concealment",
		attack.DefenseImpairment: "weakened defences", attack.CredentialAccess: "a reach for credentials", attack.Discovery: "a look around",
		attack.LateralMovement: "a move to another host", attack.Collection: "the gathering of data", attack.CommandAndControl: "remote control",
		attack.Exfiltration: "data sent out", attack.Impact: "damage",
	}
)

// stageOf returns the words for what a finding is about. Failed logons are not called guessing in an episode that is
// not grave, since a forgotten password causes them too.
func stageOf(m *member, isGrave bool) string {
	if IsAttempt(m.Finding) && !isGrave {
		return "many failed logons"
	}
	if m.Rule == string(behaviour.AfterEntry) {
		return "a way back in"
	}
	if words := stageOfRule[claim.Rule(m.Rule)]; words != "" {
		return words
	}
	if tactics := Tactics(m.Finding); len(tactics) > 0 {
		return stageOfTactic[tactics[0]]
	}
	return ""
}

// title names a grave episode by its stages, in order, and any other episode by its first finding. Like a statement, a
// title repeats no value from the evidence.
func title(members []*member) bundle.Text {
	const most = 5
	var stages, titles []string
	isGrave := slices.ContainsFunc(members, (*member).isGrave)
	for _, m := range members {
		isBehaviour := stageOfRule[claim.Rule(m.Rule)] != ""
		if !m.stands() || isGrave && !m.isGrave() && !isBehaviour {
			continue
		}
		if words := stageOf(m, isGrave); words != "" && (isGrave || isBehaviour) && !slices.Contains(stages, words) {
			stages = append(stages, words)
		}
		if words, _, _ := strings.Cut(behaviour.Title(m.Statement.Value), ", in "); !slices.Contains(titles, words) {
			titles = append(titles, words)
		}
	}
	switch {
	case len(stages) < 2 && len(titles) == 1:
		return bundle.Text(titles[0])
	case len(stages) < 2:
		return bundle.Text(titles[0] + ", and more")
	case len(stages) > most:
		stages = append(stages[:most], "more")
	}
	words := strings.Join(stages[:len(stages)-1], ", ") + " and " + stages[len(stages)-1]
	return bundle.Text(strings.ToUpper(words[:1]) + words[1:])
}
