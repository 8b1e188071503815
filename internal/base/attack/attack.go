// Package attack names the techniques and tactics of MITRE ATT&CK® Enterprise,
// version 19. It is linked into the verifier's module, so its table is one string.
package attack

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// A Tactic is an adversary's aim. Tactics compare in kill-chain order.
type Tactic int

// The tactics.
const (
	Reconnaissance Tactic = iota
	ResourceDevelopment
	InitialAccess
	Execution
	Persistence
	PrivilegeEscalation
	Stealth
	DefenseImpairment
	CredentialAccess
	Discovery
	LateralMovement
	Collection
	CommandAndControl
	Exfiltration
	Impact
)

// tacticLetters has each tactic's letter in the table.
const tacticLetters = "RBIXPVSFCDLOKEM"

var tacticNames = [...]string{
	"Reconnaissance", "Resource Development", "Initial Access", "Execution", "Persistence", "Privilege Escalation", "Stealth",
	"Defense Impairment", "Credential Access", "Discovery", "Lateral Movement", "Collection", "Command and Control", "Exfiltration", "Impact",
}

func (t Tactic) String() string { return tacticNames[t] }

// A Technique is what is known of an id.
type Technique struct {
	ID string
	// Name is "Parent: Child" for a sub-technique, or the parent's alone if only that is known.
	Name string
	// Tactics are in kill-chain order. A retired id has its successor's.
	Tactics []Tactic
	// Retired ids have a Successor, unless they were dropped without one.
	Retired   bool
	Successor string
}

//go:embed techniques.txt
var table string

// lines has the rest of each technique's line, by its id.
var lines = sync.OnceValue(func() map[string]string {
	byID := map[string]string{}
	for line := range strings.SplitSeq(table, "\n") {
		if id, rest, ok := strings.Cut(line, " "); ok && strings.HasPrefix(id, "T") {
			byID[id] = rest
		}
	}
	return byID
})

// Lookup takes an id such as T1059.001. An unknown one comes back with its ID alone.
func Lookup(id string) (t Technique, known bool) {
	parentID, _, isSub := strings.Cut(id, ".")
	if isSub {
		t, known = Lookup(parentID)
	}
	t.ID = id
	line, found := lines()[id]
	if !found {
		return t, known
	}
	code, name, _ := strings.Cut(line, " ")
	if isSub {
		name = t.Name + ": " + name
	}
	t.Name = name
	if successor, ok := strings.CutPrefix(code, ">"); ok {
		next, _ := Lookup(successor)
		t.Retired, t.Successor, t.Tactics = true, successor, next.Tactics
	} else if code != "-" {
		t.Retired, t.Tactics = strings.HasSuffix(code, "!"), nil
		for _, letter := range strings.TrimSuffix(code, "!") {
			t.Tactics = append(t.Tactics, Tactic(strings.IndexRune(tacticLetters, letter)))
		}
		slices.Sort(t.Tactics)
	}
	return t, true
}

// Current returns a retired id's successor, and any other id as it is.
func Current(id string) string {
	if t, _ := Lookup(id); t.Successor != "" {
		return t.Successor
	}
	return id
}
