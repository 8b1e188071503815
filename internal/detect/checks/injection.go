package checks

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence/memory"
)

// The rules about memory that can be both written and run.
const (
	InjectedCode   claim.Rule = "memory/injected-code"
	WritableCode   claim.Rule = "memory/writable-code"
	InjectedCaller claim.Rule = "memory/injected-and-connected"
)

var (
	injected = check{InjectedCode, bundle.High, "T1055",
		"A process has memory that can be written and run, comes from no file, and starts as a program or a function does."}
	writable = check{WritableCode, bundle.Medium, "T1055", "A process has memory that can be written and run, and comes from no file."}
	caller   = check{InjectedCaller, bundle.High, "T1071", "A process that holds injected code also has a connection to an outside address."}
	mayCall  = check{InjectedCaller, bundle.Medium, "T1071", "A process with memory that may be injected also has a connection to an outside address."}
)

// codeStarts are a program's header, the usual starts of a function, and those of common shellcode.
var codeStarts = []string{"4d 5a", "55 8b ec", "55 89 e5", "55 48 89 e5", "55 48 8b ec", "fc e8", "fc 48 83 e4", "e8 00 00 00 00", "60 89 e5", "60 e8"}

// HoldsCode reports whether a region starts as code does.
func HoldsCode(region *bundle.Record) bool {
	start := strings.ToLower(string(region.Get("Hexdump")))
	return slices.ContainsFunc(codeStarts, func(code string) bool { return strings.HasPrefix(start, code) })
}

// regions returns one suspect region for each process: a region that starts with code, or else its least innocent one.
func (d *Detector) regions() (withCode, others []int) {
	for _, same := range group(d.byKind[memory.Region], d.identity) {
		if at := slices.IndexFunc(same, func(n int) bool { return HoldsCode(d.Record(n)) }); at >= 0 {
			withCode = append(withCode, same[at])
		} else {
			others = append(others, slices.MinFunc(same, func(m, n int) int { return innocence(d.Record(m)) - innocence(d.Record(n)) }))
		}
	}
	return withCode, others
}

// innocence ranks a region as the skeptics will, so that a region which they explain away cannot hide one which they do
// not.
func innocence(region *bundle.Record) int {
	return slices.Index([]bool{IsBlank(region), IsHeap(region)}, true)
}

// IsBlank reports whether a region starts with sixteen zero bytes.
func IsBlank(region *bundle.Record) bool {
	return strings.HasPrefix(string(region.Get("Hexdump")), strings.TrimSpace(strings.Repeat("00 ", 16)))
}

// IsHeap reports whether the first two lines of a region's dump have a heap's signature.
func IsHeap(region *bundle.Record) bool {
	var lines []string
	for _, f := range region.Fields {
		if f.Name == "Hexdump" && len(lines) < 2 {
			lines = append(lines, strings.ToLower(string(f.Value[:min(len(f.Value), len("00 ")*32)])))
		}
	}
	start := strings.Join(lines, " ")
	return strings.Contains(start, "ee ff ee ff") || strings.Contains(start, "ff ee ff ee")
}

func (d *Detector) quoteRegion(n int) []claim.Quote {
	return d.quotes(n, "ProcessName", "ProcessId", "Protection", "Hexdump")
}

func (d *Detector) injections() []claim.Finding {
	withCode, others := d.regions()
	return slices.Concat(injected.findings(quoteEach(withCode, d.quoteRegion)), writable.findings(quoteEach(others, d.quoteRegion)))
}

func quoteEach(records []int, quote func(n int) []claim.Quote) [][]claim.Quote {
	each := make([][]claim.Quote, len(records))
	for i, n := range records {
		each[i] = quote(n)
	}
	return each
}

// outsideConnections returns the connections to outside addresses, by process id.
func (d *Detector) outsideConnections() map[string][]int {
	byID := map[string][]int{}
	for _, n := range d.byKind[memory.Connection] {
		if party.IsOutside(d.get(n, "RemoteIp")) {
			byID[d.get(n, "ProcessId")] = append(byID[d.get(n, "ProcessId")], n)
		}
	}
	return byID
}

// owns reports whether a connection with a process's id is really that process's. Ids are reused, so it compares the
// names too, if the plugin gives one.
func (d *Detector) owns(process, connection int) bool {
	owner := d.get(connection, "ProcessName")
	return owner == "" || winpath.Short(owner) == winpath.Short(d.get(process, "ProcessName"))
}

func (d *Detector) injectedCallers() []claim.Finding {
	withCode, others := d.regions()
	connections, started := d.outsideConnections(), map[string]int{}
	for _, n := range slices.Backward(d.byKind[memory.Process]) {
		if !d.Record(n).Time.IsZero() {
			started[d.identity(n)] = n
		}
	}
	var found byCheck
	for _, region := range slices.Concat(withCode, others) {
		own := filter(connections[d.get(region, "ProcessId")], func(n int) bool { return d.owns(region, n) })
		if len(own) == 0 {
			continue
		}
		quotes := d.quoteRegion(region)
		for _, n := range own[:min(len(own), 3)] {
			quotes = append(quotes, d.quotes(n, "ProcessId", "RemoteIp", "RemotePort")...)
		}
		if n := started[d.identity(region)]; n > 0 {
			quotes = append(quotes, d.quotes(n, "Time")...)
		}
		if HoldsCode(d.Record(region)) {
			found.add(caller, quotes)
		} else {
			found.add(mayCall, quotes)
		}
	}
	return found.findings()
}

var hiddenCaller = check{"memory/hidden-and-connected", bundle.High, "T1071", "A hidden process has a connection to an outside address."}

func (d *Detector) hiddenCallers() []claim.Finding {
	var each [][]claim.Quote
	connections := d.outsideConnections()
	for _, f := range d.Case.Detection.Findings {
		if f.Rule != string(HiddenProcess) || f.Status != bundle.Upheld {
			continue
		}
		process := f.Quotes[0].Record
		if own := filter(connections[d.get(process, "ProcessId")], func(n int) bool { return d.owns(process, n) }); len(own) > 0 {
			each = append(each, slices.Concat(d.quotes(process, "ProcessName", "ProcessId"), d.quotes(own[0], "ProcessId", "RemoteIp", "RemotePort")))
		}
	}
	return hiddenCaller.findings(each)
}
