package agent

import (
	"cmp"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
)

// WaysBack says how to undo each action that code proposes.
var WaysBack = map[ActionName]bundle.Text{
	"close":              "Reopen the incident.",
	"monitor":            "Stop watching. Nothing was changed.",
	"ask_user":           "Withdraw the question. Nothing was changed.",
	"block_ip":           "Remove the address from the block list.",
	"kill_process":       "Start the program again. Its unsaved work is lost.",
	"quarantine_file":    "Restore the file from quarantine.",
	"remove_persistence": "Put the entry back, from the value in the evidence.",
	"revoke_sessions":    "The user signs in again.",
	"reset_password":     "The user sets a new password through the help desk.",
	"disable_account":    "Enable the account again.",
	"isolate_host":       "Release the device from isolation.",
}

// A Plan gathers actions, each target once.
type Plan struct {
	*claim.View
	Actions []Action
	// Most caps the number of actions. Zero stands for [MostActions].
	Most int
}

// Add proposes an action, unless the plan is full or has it already, the policy's catalogue lacks it, or its target is not in the record.
func (p *Plan) Add(name ActionName, target claim.Quote) {
	repeats := func(a Action) bool {
		return a.Name == name && (a.Target.Field == target.Field || name == "block_ip") && a.Target.Value == target.Value
	}
	if len(p.Actions) < cmp.Or(p.Most, MostActions) && p.Policy.Action(string(name)) != nil && !slices.ContainsFunc(p.Actions, repeats) && p.Holds(target) {
		p.Actions = append(p.Actions, Action{Name: name, Target: target, Undo: WaysBack[name]})
	}
}
