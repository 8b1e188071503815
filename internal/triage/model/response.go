package model

import (
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/triage/agent"
	"exhibit/verifier/derive"
)

// targetKinds says what an action can be aimed at. The others take any value.
var targetKinds = map[agent.ActionName][]string{
	"ask_user":        {"account", "mailbox"},
	"block_ip":        {"ip"},
	"kill_process":    {"process"},
	"quarantine_file": {"file"},
	"revoke_sessions": {"account", "mailbox"},
	"reset_password":  {"account", "mailbox"},
	"disable_account": {"account", "mailbox"},
	"isolate_host":    {"device"},
	"isolate_server":  {"device"},
}

// complete turns a model's proposed actions into the response. It drops those that are aimed at the wrong kind of thing,
// adds closing to a dismissal and the rules' containment to an attack, and caps the number.
func (a *Agents) complete(proposed []agent.Action) []agent.Action {
	actions := slices.DeleteFunc(slices.Clone(proposed), a.isMisaimed)
	if len(actions) < len(proposed) {
		a.doubt(bundle.OutOfProportion, "An action was left out, because its target is not the kind of thing that it acts on.")
	}
	// What code adds goes first, where the cap cannot drop it.
	var added []agent.Action
	most := agent.MostActions
	switch label := a.view.Case.Triage.Label; {
	case agent.Dismisses(label):
		// Dismissing by "monitor" would meet a lower floor than closing does.
		if !slices.ContainsFunc(actions, func(a agent.Action) bool { return a.Name == "close" }) {
			added = a.onIncident("close")
		}
	case label == bundle.TruePositive:
		// The rules' response to an episode is kept whole. Otherwise it takes at most half of the places.
		if added = a.rulesContainment(); len(a.baseline.Triage.Episodes) == 0 {
			added = first(added, agent.MostActions/2)
		}
		most = max(most, len(added)+agent.MostActions/2)
		added = append(added, a.accountAndHost(slices.Concat(actions, added))...)
	}
	var kept []agent.Action
	for _, action := range slices.Concat(added, actions) {
		if !slices.ContainsFunc(kept, func(k agent.Action) bool { return a.isSameAction(k, action) }) {
			kept = append(kept, action)
		}
	}
	if len(kept) == 0 {
		return a.onIncident("monitor")
	}
	if len(kept) > most {
		a.doubt(bundle.OutOfProportion, "The response had more targets than are allowed, and the last were left out.")
	}
	return first(kept, most)
}

func (a *Agents) isSameAction(x, y agent.Action) bool {
	return x.Name == y.Name && x.Target.Value == y.Target.Value && a.view.Holds(x.Target) == a.view.Holds(y.Target)
}

// isMisaimed is true for a real value of the wrong kind. An invented target is
// kept, so that the structural checks reject it in the open.
func (a *Agents) isMisaimed(action agent.Action) bool {
	kinds := targetKinds[action.Name]
	return kinds != nil && a.view.Holds(action.Target) && !slices.Contains(kinds, a.kindOf(action.Target))
}

// kindOf returns the kind of entity that a quote which holds names whole, or "".
func (a *Agents) kindOf(q claim.Quote) string {
	// A record may name one account in several ways, and any will do.
	for rule, value := range a.view.Policy.Entities(a.view.Record(q.Record)) {
		if rule.Field == q.Field && value == q.Value {
			return rule.Kind
		}
	}
	for _, e := range a.tools.Entities(q.Record) {
		if e.Field == q.Field && e.Value == q.Value {
			return e.Kind
		}
	}
	return ""
}

func (a *Agents) isContainment(name agent.ActionName) bool {
	action := a.view.Policy.Action(string(name))
	return action != nil && derive.AtLeast(action.Risk, bundle.Medium)
}

// rulesContainment returns what the fixed rules would contain, so that a model
// cannot answer an attack by watching it.
func (a *Agents) rulesContainment() []agent.Action {
	var actions []agent.Action
	for _, action := range a.baseline.Remediation.Actions {
		if name := agent.ActionName(action.Name); a.isContainment(name) {
			actions = append(actions, agent.Action{Name: name, Target: claim.QuoteOf(action.Target), Undo: action.Undo.Value})
		}
	}
	return actions
}

// accountAndHost completes a containment that leaves out the account or the host
// of the alerts that it acts in.
func (a *Agents) accountAndHost(actions []agent.Action) []agent.Action {
	var records []int
	covered := map[string]bool{}
	for _, action := range actions {
		if a.isContainment(action.Name) && a.view.Holds(action.Target) {
			covered[a.kindOf(action.Target)] = true
			records = distinct(records, a.alertOf(action.Target.Record))
		}
	}
	// Where an alert names both ends of a connection, the source comes first.
	sources := slices.DeleteFunc(slices.Clone(records), func(n int) bool { return a.view.Record(n).Get("Roles") != "Source" })
	answers := map[string]agent.ActionName{"account": "revoke_sessions", "device": "isolate_host"}
	var added []agent.Action
	for _, n := range slices.Concat(sources, records) {
		for _, e := range a.tools.Entities(n) {
			name, target := answers[e.Kind], claim.Quote{Record: n, Field: e.Field, Value: e.Value}
			if !covered[e.Kind] && a.isContainment(name) && a.view.Holds(target) {
				covered[e.Kind], added = true, append(added, agent.Action{Name: name, Target: target, Undo: agent.WaysBack[name]})
			}
		}
	}
	return added
}

// alertOf returns the records of record n's alert, or n alone.
func (a *Agents) alertOf(n int) []int {
	for _, alert := range a.view.Alerts {
		if _, found := slices.BinarySearch(alert.Records, n); found {
			return alert.Records
		}
	}
	return []int{n}
}

// onIncident returns an action on the incident as a whole, if the catalogue has it.
func (a *Agents) onIncident(name agent.ActionName) []agent.Action {
	if a.view.Policy.Action(string(name)) == nil {
		return nil
	}
	return each(a.view.AnyQuote(), func(q claim.Quote) agent.Action {
		return agent.Action{Name: name, Target: q, Undo: agent.WaysBack[name]}
	})
}
