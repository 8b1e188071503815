package tools

import (
	"cmp"
	"encoding/json"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/behaviour"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence/cloud"
	"exhibit/internal/evidence/linux"
	"exhibit/internal/triage/tools/index"
)

// lifeOf finds the process or the session of record n.
func (b *call) lifeOf(n int, find func(*behaviour.Trace, behaviour.Scan) *behaviour.Life, lacking string) (*behaviour.Life, *problem) {
	r := b.record(n)
	if r == nil {
		return nil, b.noSuchRecord(n)
	}
	var t behaviour.Trace
	if t.ReadKin(r, new(party.Of(r)), n) {
		if l := find(&t, b.index().Openings); l != nil {
			return l, nil
		}
	}
	return nil, &problem{Error: lacking}
}

func (b *call) processOf(n int) (*behaviour.Life, *problem) {
	return b.lifeOf(n, (*behaviour.Trace).Process, "that record names no process that can be followed. It must be a Windows, Sysmon or auditd event "+
		"with a time and a process's id: search for the program's name to find one. In a memory listing, search for the id itself")
}

func (b *call) sessionOf(n int) (*behaviour.Life, *problem) {
	return b.lifeOf(n, (*behaviour.Trace).Session, "that record is in no session that can be followed. A failed logon opens none, and the system's own are left out. "+
		"Give a logon that succeeded, a Windows event with a logon id, or a Linux or cloud event with an account; or use timeline around this record")
}

// A summary says what a process or a session did.
type summary struct {
	Records int    `json:"records"`
	First   string `json:"first,omitempty"`
	Last    string `json:"last,omitempty"`
	// Events are the commonest few of EventKinds.
	EventKinds int          `json:"eventKinds"`
	Events     []eventCount `json:"events"`
}

type eventCount struct {
	Event  string `json:"event"`
	Source string `json:"source"`
	Count  int    `json:"count"`
	Record int    `json:"record"`
}

func within(l *behaviour.Life) selection {
	s := selection{Query: index.Everything()}
	s.Lives = []*behaviour.Life{l}
	return s
}

func (b *call) summarise(l *behaviour.Life) *summary {
	const mostEvents = 12
	q := within(l).Query
	s := &summary{Events: []eventCount{}}
	// Every record has a kind, so these groups have them all.
	if kinds := b.index().Count(q, index.Kind, ""); len(kinds.Groups) > 0 {
		s.Records = kinds.Matches
		s.First = timeText(slices.MinFunc(kinds.Groups, orders["earliest"]).First.Time)
		s.Last = timeText(slices.MaxFunc(kinds.Groups, func(g, h *index.Group) int { return index.ByTime(g.Last, h.Last) }).Last.Time)
	}
	groups := b.index().Count(q, index.Event, index.Source).Groups
	sortGroups(groups, "commonest")
	s.EventKinds = len(groups)
	for _, g := range groups[:min(len(groups), mostEvents)] {
		s.Events = append(s.Events, eventCount{Clip(g.Values[0], longestName), Clip(g.Values[1], longestName), g.Count, g.First.Number})
	}
	return s
}

// Process shows the process that acted or started in a record, among its forebears and descendants.
type Process struct {
	Record int `json:"record"`
	// Skip passes over so many processes of the tree.
	Skip int `json:"skip,omitempty"`
}

// A branch is a process in a tree. Its depth is below 0 for a forebear.
type branch struct {
	*behaviour.Life
	depth int
}

func (q Process) run(b *call) any {
	l, p := b.processOf(q.Record)
	if p != nil {
		return p
	}
	var tree []branch
	for i, forebear := range slices.Backward(l.Forebears(b.index().Openings)) {
		tree = append(tree, branch{forebear, -1 - i})
	}
	var a advice
	if len(tree) > 0 && tree[0].HasParent() {
		a.note("The first forebear has others before it. Ask for its tree.")
	}
	if !l.Descend(b.index().Openings) {
		a.note("The tree is too large or too deep to follow to its end. Ask for the tree of one of its descendants.")
	}
	forebears := len(tree)
	tree = appendTree(tree, l, 0)
	var did *summary
	if q.Skip == 0 {
		did = b.summarise(l)
		a.note("For the records of what it did, give process: %d to timeline, search or count.", q.Record)
	}
	page := fill(q.Skip, len(tree), mostItems, pageRoom, func(i int) any { return b.showBranch(tree[i]) })
	for i := range page {
		b.shown = append(b.shown, tree[q.Skip+i].record())
	}
	return struct {
		Forebears   int               `json:"forebears"`
		Descendants int               `json:"descendants"`
		Tree        []json.RawMessage `json:"tree"`
		Next        cursor            `json:"next,omitempty"`
		Did         *summary          `json:"did,omitempty"`
		advice
	}{forebears, len(tree) - forebears - 1, page, onward("skip", q.Skip+len(page), len(tree)), did, a}
}

func appendTree(tree []branch, l *behaviour.Life, depth int) []branch {
	tree = append(tree, branch{l, depth})
	for _, child := range l.Children {
		tree = appendTree(tree, child, depth+1)
	}
	return tree
}

func (p branch) record() int { return cmp.Or(p.Start(), p.Seen) }

func (b *call) showBranch(p branch) any {
	r := b.record(p.record())
	return struct {
		Depth int `json:"depth"`
		// A process whose start is not logged is shown as another record names it.
		StartNotLogged bool `json:"startNotLogged,omitempty"`
		shownRecord
	}{p.depth, p.Start() == 0, small.show(p.record(), only(r, namingFields(r, p.Start() == 0 && p.OfChild)), nil)}
}

// namingFields returns those that say which process a record is of, or which its parent is.
func namingFields(r *bundle.Record, ofParent bool) []string {
	// In the Security log's start of a process, ProcessId is the parent's.
	switch isAudited := r.Get("NewProcessId") != ""; {
	case isAudited && ofParent:
		return []string{"ProcessId", "ParentProcessName"}
	case isAudited:
		return []string{"NewProcessId", "NewProcessName", "CommandLine", "SubjectUserName"}
	case ofParent:
		return []string{"ParentProcessId", "ppid", "ParentImage", "ParentCommandLine"}
	}
	return []string{"ProcessId", "SourceProcessId", "pid", "Image", "SourceImage", "ProcessName", "Application", "CommandLine", "User"}
}

// Session shows the logon session that a record is in: its logon, a summary, and its records in order of time.
type Session struct {
	Record int `json:"record"`
	Layout
	Place
}

// sessionRules say how a session is told where the logs give it no name.
var sessionRules = map[string]string{
	linux.KindEvent: "Linux's logs do not name a session. This is the account's records on that host from one logon until its next, so sessions that overlap are mixed.",
	cloud.Kind:      "In a cloud, a session is taken to be all that one identity did from one address.",
}

func (q Session) run(b *call) any {
	l, p := b.sessionOf(q.Record)
	if p != nil {
		return p
	}
	var answer struct {
		Logon *shownRecord `json:"logon,omitempty"`
		Did   *summary     `json:"did,omitempty"`
		timedPage
		advice
	}
	if q.After == 0 && q.Before == 0 {
		if answer.Did = b.summarise(l); l.Start() != 0 {
			answer.Logon, b.shown = new(Layout{}.show(l.Start(), b.record(l.Start()), nil)), append(b.shown, l.Start())
		} else {
			answer.note("Its logon is not in the evidence.")
		}
		if rule := sessionRules[b.record(q.Record).Kind]; rule != "" {
			answer.note("%s", rule)
		}
		answer.note("To narrow or count its records, give session: %d to timeline, search or count.", q.Record)
	}
	if answer.timedPage, p = b.pageAt(new(within(l)), q.Place, pageRoom-len(Encode(answer.Logon)), q.Layout); p != nil {
		return p
	}
	return answer
}
