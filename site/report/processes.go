package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/detect/party"
)

// A process is one run of a program. Its record is that of its start, or 0 if the case has none.
type process struct {
	record                      int
	id, parentID                processID
	image, parentImage, command bundle.Text
	at                          time.Time

	isInTree bool
	children []*process
	findings []int
	weight   bundle.Level
}

type processID struct {
	host   string
	number uint64
}

const (
	generations = 8
	// Two logs of one start are no further apart than this.
	startSlack = 3 * time.Second
)

// processIn returns the process that a record starts or, failing that and if actsToo is set, the one that acts in it.
func processIn(r *bundle.Record, actsToo bool) (p *process, isStart bool) {
	fields := [4]bundle.Text{"ProcessId", "ParentProcessId", "Image", "ParentImage"}
	switch isStart = true; {
	case r.Kind == "memory-process":
		fields[2] = "ProcessName"
	case r.Get("EventID") == "4688":
		fields = [4]bundle.Text{"NewProcessId", "ProcessId", "NewProcessName", "ParentProcessName"}
	case r.Get("ParentProcessId") != "" && r.Get("CommandLine") != "":
	case !actsToo:
		return nil, false
	default:
		isStart, fields = false, [4]bundle.Text{party.First(r, "SourceProcessId", "ProcessId").Field, "", party.First(r, "SourceImage", "Image", "ProcessName").Field}
	}
	host := strings.ToLower(string(party.HostName(r.Get("Computer"))))
	idIn := func(field bundle.Text) processID {
		number, _ := strconv.ParseUint(string(r.Get(field)), 0, 32)
		return processID{host, number}
	}
	p = &process{id: idIn(fields[0]), parentID: idIn(fields[1]), image: r.Get(fields[2]), parentImage: party.First(r, fields[3]).Value, command: r.Get("CommandLine"), at: r.Time}
	if p.id.number == 0 || p.image == "" {
		return nil, false
	}
	return p, isStart
}

func programName(image bundle.Text) bundle.Text {
	return image[strings.LastIndexAny(string(image), `\/`)+1:]
}

// A forest has the starts of a case's processes, by id.
type forest struct {
	starts map[processID][]*process
	roots  []*process
}

// find returns the latest start with an id, by a time. An id is used again and again, so the program must be the same too, where it is named.
func (f *forest) find(id processID, image bundle.Text, by time.Time) (found *process) {
	for _, p := range f.starts[id] {
		isSame := image == "" || strings.EqualFold(string(programName(image)), string(programName(p.image)))
		// Of two logs of one start, the first that was read stands for both.
		if isSame && (by.IsZero() || !p.at.After(by.Add(startSlack))) && (found == nil || p.at.After(found.at.Add(startSlack))) {
			found = p
		}
	}
	return found
}

// unlogged stands for a process that is named, and whose start is in no record.
func (f *forest) unlogged(id processID, image bundle.Text) *process {
	p := &process{id: id, image: image}
	f.starts[id] = append(f.starts[id], p)
	return p
}

// plant puts a process into the tree, below its forebears.
func (f *forest) plant(p *process) {
	var line []*process
	for !p.isInTree {
		p.isInTree, line = true, append(line, p)
		parent := f.find(p.parentID, p.parentImage, p.at)
		if parent == nil && p.parentImage != "" {
			parent = f.unlogged(p.parentID, p.parentImage)
		}
		if parent == nil || len(line) > generations || slices.Contains(line, parent) {
			f.roots = append(f.roots, p)
			return
		}
		parent.children, p = append(parent.children, p), parent
	}
}

// forestOf has the processes behind a narrative's findings. It is nil if none of them has a parent.
func forestOf(c *bundle.Case, s *narrative) *forest {
	var f *forest
	findings := c.Findings()
	for _, e := range s.events {
		for _, n := range e.findings {
			var r *bundle.Part[bundle.Record]
			if quotes := findings[n-1].Quotes; len(quotes) > 0 {
				r = c.Record(quotes[0].Record)
			}
			if r == nil || r.Withheld {
				continue
			}
			named, _ := processIn(&r.Value, true)
			if named == nil {
				continue
			}
			if f == nil {
				f = &forest{starts: startsIn(c)}
			}
			p := f.find(named.id, named.image, named.at)
			if p == nil {
				p = f.unlogged(named.id, named.image)
			}
			p.findings, p.weight = append(p.findings, n), bundle.Levels[max(p.weight.Rank(), findings[n-1].Weight().Rank())]
			f.plant(p)
		}
	}
	if f == nil || !slices.ContainsFunc(f.roots, func(p *process) bool { return len(p.children) > 0 }) {
		return nil
	}
	return f
}

func startsIn(c *bundle.Case) map[processID][]*process {
	starts := map[processID][]*process{}
	for i := range c.Records {
		if p, isStart := processIn(&c.Records[i].Value, false); isStart {
			p.record, starts[p.id] = i+1, append(starts[p.id], p)
		}
	}
	return starts
}

// gravest is the rank of the heaviest finding on a process or below it.
func (p *process) gravest() int {
	most := p.weight.Rank()
	for _, child := range p.children {
		most = max(most, child.gravest())
	}
	return most
}

// A branch is a process, with the number of its forebears.
type branch struct {
	*process
	depth int
}

// branches leaves out each process that has no finding of some rank on it or below it.
func branches(processes []*process, floor, depth int) (all []branch) {
	for _, p := range processes {
		if p.gravest() >= floor {
			sortStably(p.children, func(a, b *process) int { return a.at.Compare(b.at) })
			all = append(append(all, branch{p, depth}), branches(p.children, floor, depth+1)...)
		}
	}
	return all
}

// processTree prunes a large tree to its weightier branches, and has the whole behind a button.
func (v View) processTree(c *bundle.Case, s *narrative) g.Node {
	const atOnce = 14
	f := forestOf(c, s)
	if f == nil {
		return nil
	}
	sortStably(f.roots, func(a, b *process) int {
		return cmp.Or(min(len(b.children), 1)-min(len(a.children), 1), b.gravest()-a.gravest())
	})
	whole := branches(f.roots, 0, 0)
	pruned, caption := whole, "Each program stands below the one that started it. They are joined by process id, name and time, for this page; the joins are not sealed."
	extent := ""
	for floor := bundle.Medium.Rank(); floor <= bundle.High.Rank() && len(pruned) > atOnce; floor++ {
		if fewer := branches(f.roots, floor, 0); len(fewer) > 1 && len(fewer) < len(pruned) {
			pruned, extent = fewer, " These are the branches that lead to a finding of "+string(bundle.Levels[floor])+" weight or more."
		}
	}
	rows := func(name string, all []branch, first int, rest func(int) string) g.Node {
		return v.list(listing{name: name, total: len(all), first: first, rest: rest, item: func(i int) g.Node { return processRow(c, all[i].process, all[i].depth) }})
	}
	return h.Figure(h.ID("processes"), h.Data("picture", "processes"), h.FigCaption(h.Strong(g.Text("The process tree. ")), g.Text(caption+extent)),
		rows("process", pruned, atOnce, more("program")),
		g.If(extent != "", h.Details(h.Class("rest control"), h.Summary(g.Text("The whole tree")), rows("whole-tree", whole, 0, func(n int) string { return display.Count(n, "program") }))))
}

func processRow(c *bundle.Case, p *process, depth int) g.Node {
	about := g.Group{g.Text("id " + strconv.FormatUint(p.id.number, 10) + " · its start is in no record")}
	if p.record > 0 {
		about = g.Group{g.Text("id " + strconv.FormatUint(p.id.number, 10) + " · " + momentOf(c, p.record).String() + " · "), recordLink(p.record)}
	}
	if len(p.findings) > 0 {
		about = append(about, g.Text(" · "), weightMark(p.weight), g.Text(" "), findingLinks(distinct(p.findings)))
	}
	return h.Div(h.Class("process"),
		g.If(depth > 0, h.Span(h.Class("twig"), h.Role("img"), h.Aria("label", "generation "+strconv.Itoa(depth+1)), g.Text(strings.Repeat("  ", min(max(depth-1, 0), generations))+"└ "))),
		h.Div(h.Strong(evidence(Shorten(programName(p.image), 60))), g.Text(" "), h.Div(h.Class("quiet about"), about),
			g.If(p.command != "" && len(p.findings) > 0, h.Div(h.Class("detail"), evidence(Shorten(p.command, longestDetail))))),
	)
}
