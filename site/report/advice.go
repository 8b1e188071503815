package report

import (
	"cmp"
	"slices"

	"exhibit/bundle"
)

// An actionWords has the words for an action. noun is the kind of its target, or "" if it names none, and before precedes a target's name.
type actionWords struct{ verb, noun, before string }

var wordsByAction = map[string]actionWords{
	"close":              {verb: "close the case"},
	"monitor":            {verb: "keep watch"},
	"ask_user":           {verb: "ask the user"},
	"block_ip":           {verb: "block", noun: "address"},
	"kill_process":       {verb: "end", noun: "running program", before: "the process "},
	"quarantine_file":    {verb: "quarantine", noun: "file"},
	"remove_persistence": {verb: "remove", noun: "foothold"},
	"revoke_sessions":    {verb: "end the sessions of", noun: "account"},
	"reset_password":     {verb: "reset the password of", noun: "account"},
	"disable_account":    {verb: "disable", noun: "account", before: "the account "},
	"isolate_host":       {verb: "isolate", noun: "computer"},
	"isolate_server":     {verb: "isolate", noun: "server"},
}

func wordsFor(action string) actionWords {
	return cmp.Or(wordsByAction[action], actionWords{verb: idText(action)})
}

// of words the actions of one name. If the setting has named their target as the only one of its kind, it says "that computer" or the like.
func (d actionWords) of(actions []bundle.Action, setting sentence) sentence {
	const longest = 40
	target := actions[0].Target
	text := target.Quote.Value.Value
	at := slices.Index(setting, value(text, longestName)[0])
	switch {
	case d.noun == "":
		return plain(d.verb)
	case len(actions) == 1 && at > 0 && setting[at-1].text == "the "+d.noun+" ":
		return plain(d.verb + " that " + d.noun)
	case len(actions) == 1 && target.Holds && text != "" && len(text) <= longest:
		return plain(d.verb + " " + d.before).then(value(text, longest))
	}
	return plain(d.verb + " " + count(len(actions), d.noun))
}

func adviceOf(c *bundle.Case, setting sentence) sentence {
	var order []string
	byName := map[string][]bundle.Action{}
	for _, a := range c.Remediation.Actions {
		if byName[a.Name] == nil {
			order = append(order, a.Name)
		}
		byName[a.Name] = append(byName[a.Name], a)
	}
	if len(order) == 0 {
		return plain("No response is proposed.")
	}
	lead := "It is proposed to "
	if c.Challenge.Verdict == bundle.Reject {
		lead = "The proposal, which the case’s own checks reject, was to "
	}
	return plain(lead).then(series(each(order, func(action string) sentence { return wordsFor(action).of(byName[action], setting) }), ", ", " and ")).say(".")
}
