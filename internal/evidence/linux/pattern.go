package linux

import (
	"strings"

	"exhibit/internal/evidence"
)

// A pattern is a message with holes in it. Regular expressions would take several times as long.
type pattern struct {
	action, outcome string
	start           string
	holes           []hole
	// fixed has the fields that the message implies, as alternating names and values.
	fixed []string
}

// A hole ends at the first occurrence of the text that follows it or, if it is greedy, at the last. A name that a
// stranger can choose is greedy, so that the user name "x from 10.0.0.1 port 1" cannot forge the address.
type hole struct {
	field, then string
	greedy      bool
}

// says makes a pattern from a template, in which {Name} is a hole, {Name*} a greedy hole, and {} a hole that gives no
// field.
func says(action, outcome, template string, fixed ...string) pattern {
	pieces := strings.Split(template, "{")
	p := pattern{action: action, outcome: outcome, start: pieces[0], fixed: fixed}
	for _, piece := range pieces[1:] {
		name, then, _ := strings.Cut(piece, "}")
		name, greedy := strings.CutSuffix(name, "*")
		p.holes = append(p.holes, hole{name, then, greedy})
	}
	return p
}

func matchAny(patterns []pattern, r *evidence.Record, message string) bool {
	for i := range patterns {
		if strings.HasPrefix(message, patterns[i].start) && patterns[i].match(r, message) {
			return true
		}
	}
	return false
}

func (p *pattern) match(r *evidence.Record, message string) bool {
	values, rest := make([]string, 0, 8), message[len(p.start):]
	for _, h := range p.holes {
		end := len(rest)
		if h.greedy {
			end = strings.LastIndex(rest, h.then)
		} else if h.then != "" {
			end = strings.Index(rest, h.then)
		}
		if end < 0 {
			return false
		}
		values, rest = append(values, rest[:end]), rest[end+len(h.then):]
	}
	if rest != "" {
		return false
	}
	r.Put("Action", p.action)
	r.Put("Outcome", p.outcome)
	for i, value := range values {
		putHole(r, p.holes[i].field, value)
	}
	for i := 0; i < len(p.fixed); i += 2 {
		r.Put(p.fixed[i], p.fixed[i+1])
	}
	return true
}

// putHole adds a hole's value as a field. A few holes give other fields than the one that they are named for.
func putHole(r *evidence.Record, field, value string) {
	switch field {
	case "":
	case "From":
		putSource(r, value)
	case "Peer": // an address, and in later releases its port
		from, port, _ := strings.Cut(value, " port ")
		putSource(r, from)
		r.Put("SourcePort", port)
	case "Account":
		name, isUnknown := strings.CutPrefix(value, "invalid user ")
		if !isUnknown {
			name, isUnknown = strings.CutPrefix(value, "illegal user ")
		}
		if r.Put("TargetUserName", name); isUnknown {
			r.Put("UnknownUser", "true")
		}
	case "Party": // a peer, after "user NAME" once it has given one
		end := strings.LastIndex(value, " port ")
		if end < 0 {
			end = len(value)
		}
		start := strings.LastIndexByte(value[:end], ' ') + 1
		if start > 0 {
			putHole(r, "Account", strings.TrimPrefix(strings.TrimPrefix(value[:start-1], "authenticating "), "user "))
		}
		putHole(r, "Peer", value[start:])
	case "Pairs": // PAM's, which end with the name that was tried
		pairs, name, _ := strings.Cut(value, " user=")
		pairs += " "
		r.Put("User", between(pairs, " ruser=", " "))
		r.Put("TargetUserName", name)
		putSource(r, between(pairs, " rhost=", " "))
		r.Put("Terminal", between(pairs, " tty=", " "))
	default:
		r.Put(field, value)
	}
}
