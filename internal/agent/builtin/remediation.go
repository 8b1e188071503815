package builtin

import (
	"slices"

	"exhibit/bundle"
	"exhibit/internal/agent"
)

var waysBack = map[agent.ActionName]bundle.Text{
	"close":           "Reopen the incident.",
	"monitor":         "Stop watching. Nothing was changed.",
	"ask_user":        "Withdraw the question. Nothing was changed.",
	"block_ip":        "Remove the address from the block list.",
	"kill_process":    "Start the program again. Its unsaved work is lost.",
	"quarantine_file": "Restore the file from quarantine.",
	"revoke_sessions": "The user signs in again.",
	"reset_password":  "The user sets a new password through the help desk.",
	"isolate_host":    "Release the device from isolation.",
}

// A plan gathers actions, each target once.
type plan struct {
	*Agents
	actions []agent.Action
}

// Remediate proposes the least that fits the label.
func (a *Agents) Remediate() agent.Remediation {
	p := plan{Agents: a}
	switch a.Case.Triage.Label {
	case bundle.FalsePositive, bundle.BenignPositive:
		p.add("close", a.quote(1, "IncidentId"))
	case bundle.TruePositive:
		p.contain()
	case bundle.Inconclusive:
		p.ask()
	}
	if len(p.actions) == 0 {
		p.add("monitor", a.quote(1, "IncidentId"))
	}
	return agent.Remediation{Actions: p.actions}
}

func (p *plan) add(name agent.ActionName, target agent.Quote) {
	repeats := func(a agent.Action) bool {
		return a.Name == name && a.Target.Field == target.Field && a.Target.Value == target.Value
	}
	if len(p.actions) < agent.MostActions && p.Policy.Action(string(name)) != nil &&
		!slices.ContainsFunc(p.actions, repeats) && p.findable(target) {
		p.actions = append(p.actions, agent.Action{Name: name, Target: target, Undo: waysBack[name]})
	}
}

// addFor proposes an action on the entity of that kind in a record, if it has one.
func (p *plan) addFor(name agent.ActionName, kind string, record int) {
	for _, e := range p.AppendEntities(nil, record) {
		if e.Kind == kind {
			p.add(name, agent.Quote{Record: record, Field: e.Field, Value: e.Value})
		}
	}
}

// contain acts only on what is itself marked as hostile, and on the devices
// that a spreading attack has hit.
func (p *plan) contain() {
	for i, alert := range p.Alerts {
		spreading := is(p.Record(alert.Records[0]).Get("Category"), "Ransomware", "LateralMovement", "CommandAndControl")
		for _, n := range alert.Records {
			if s := p.signals[n-1]; s.has(compromised) || s.has(impacted) && spreading && p.ofAlert[i].has(strong) {
				p.addFor("isolate_host", "device", n)
			}
		}
	}
	for _, n := range p.with(strong) {
		s, entityType := p.signals[n-1], p.Record(n).Get("EntityType")
		switch {
		case len(p.actions) == agent.MostActions:
			return
		case is(entityType, "Ip") && !s.has(impacted|compromised):
			p.addFor("block_ip", "ip", n)
		case is(entityType, "File"):
			p.addFor("quarantine_file", "file", n)
		case is(entityType, "Process"):
			// Not its file: a hostile process is often a system program put to bad use.
			p.addFor("kill_process", "process", n)
		case is(entityType, "User"):
			p.addFor("revoke_sessions", "account", n)
			p.addFor("reset_password", "account", n)
		}
	}
}

// ask puts an undecided sign-in to the person who would know.
func (p *plan) ask() {
	for _, n := range p.with(impacted) {
		r := p.Record(n)
		if len(p.actions) < agent.MostActions && is(r.Get("EntityType"), "User") && is(r.Get("Category"), "InitialAccess", "CredentialAccess") {
			p.addFor("ask_user", "account", n)
		}
	}
}
