package checks

import (
	"slices"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence/memory"
	"exhibit/internal/evidence/network"
)

var (
	signatureID = lazyregexp.New(`^[0-9]{1,10}$`)
	// Suricata's gravest priority is 1.
	priorities = map[string]bundle.Level{"1": bundle.High, "2": bundle.Medium}
)

// networkAlerts makes one finding for each signature and pair of addresses.
func (d *Detector) networkAlerts(records []int) (findings []claim.Finding) {
	for _, same := range group(records, func(n int) string {
		return strings.Join([]string{d.get(n, "Signature"), d.get(n, "Severity"), d.get(n, "Category"), d.get(n, "SourceIp"), d.get(n, "DestinationIp")}, "\x00")
	}) {
		n := same[0]
		f := claim.Finding{
			Rule: "network/notice", Severity: bundle.Low, Techniques: d.techniquesIn(n, "Technique"),
			Statement: text("A network sensor raised the quoted alert, in %s.", d.atLeast(len(same), "record")),
			Quotes:    d.quotes(n, "Signature", "Category", "SourceIp", "DestinationIp", "DestinationPort"),
			Covers:    len(same),
		}
		if id := d.get(n, "SignatureId"); signatureID.MatchString(id) {
			f.Rule = claim.Rule("suricata/" + id)
		}
		if level, ok := priorities[d.get(n, "Severity")]; ok {
			f.Severity = level
		} else if signature := d.get(n, "Signature"); strings.HasPrefix(signature, "Intel::") || strings.Contains(signature, "MalwareHashRegistry::") {
			f.Severity = bundle.High
		}
		if f.Family = string(f.Rule) + " " + d.get(n, "Signature"); len(f.Quotes) > 0 {
			findings = append(findings, f)
		}
	}
	return findings
}

// BeaconFamily is the family, and the statement, of the findings on steady series of calls.
const BeaconFamily = "A host calls the same outside address again and again at a steady interval, as an implant does, and as some updaters do."

var beacon = check{"network/beacon", bundle.Medium, "T1071", BeaconFamily}

// series returns a key that the flows from one host to one outside address and port share, or "" for any other flow.
func (d *Detector) series(n int) string {
	// DNS and NTP servers are called at steady intervals by design.
	if to := d.get(n, "DestinationIp"); !d.Record(n).Time.IsZero() && party.IsOutside(to) && !d.is(n, "DestinationPort", "53", "123") {
		return d.get(n, "SourceIp") + " " + to + " " + d.get(n, "DestinationPort")
	}
	return ""
}

func (d *Detector) beacons() []claim.Finding {
	var each [][]claim.Quote
	for _, calls := range group(d.byKind[network.Flow], d.series) {
		slices.SortStableFunc(calls, func(a, b int) int { return d.Record(a).Time.Compare(d.Record(b).Time) })
		isSteady := d.census.Steady[KeyOf(d.series(calls[0]))]
		if d.census.Steady == nil {
			isSteady = IsSteady(len(calls), func(i int) time.Time { return d.Record(calls[i]).Time })
		}
		if !isSteady {
			continue
		}
		quotes := d.quotes(calls[0], "SourceIp", "DestinationIp", "DestinationPort")
		for _, n := range QuotedCalls(calls) {
			quotes = append(quotes, d.quotes(n, "Time")...)
		}
		each = append(each, quotes)
	}
	findings := beacon.findings(each)
	for i := range findings {
		findings[i].Covers = 1
	}
	return findings
}

// QuotedCalls returns the calls of a series that its finding quotes: the first three and the last.
func QuotedCalls[T any](series []T) []T {
	first := min(3, len(series)-1)
	return append(series[:first:first], series[len(series)-1])
}

// IsSteady reports whether calls come at a steady interval: four in five intervals must lie within a fifth of their
// median. The function at gives the calls' times, in rising order.
func IsSteady(calls int, at func(i int) time.Time) bool {
	const fewestIntervals, shortest = 9, 5 * time.Second
	var intervals []time.Duration
	for i := 1; i < calls; i++ {
		// A gap of less than a second is one call that two sensors saw.
		if gap := at(i).Sub(at(i - 1)); gap >= time.Second {
			intervals = append(intervals, gap)
		}
	}
	if len(intervals) < fewestIntervals {
		return false
	}
	slices.Sort(intervals)
	total, median := len(intervals), intervals[len(intervals)/2]
	near := slices.DeleteFunc(intervals, func(gap time.Duration) bool { return (gap - median).Abs() > median/5 })
	return median >= shortest && 5*len(near) >= 4*total
}

var flaggedCaller = check{"network/process-behind-alert", bundle.High, "T1071",
	"Memory shows which process holds a connection to an outside address that the network evidence flags."}

// flaggedCallers names the process behind each network finding that has weight.
func (d *Detector) flaggedCallers() []claim.Finding {
	flagged := map[string]int{}
	for _, f := range slices.Backward(d.Case.Detection.Findings) {
		for _, q := range f.Quotes {
			if q.Holds && q.Quote.Value.Field == "DestinationIp" && strings.HasPrefix(d.Record(q.Record).Kind, "network-") && AtLeast(&f, bundle.Medium) {
				flagged[string(q.Quote.Value.Value)] = q.Record
			}
		}
	}
	calls := filter(d.byKind[memory.Connection], func(n int) bool {
		return flagged[d.get(n, "RemoteIp")] > 0 && party.IsOutside(d.get(n, "RemoteIp"))
	})
	var each [][]claim.Quote
	for _, same := range group(calls, func(n int) string { return d.identity(n) + d.get(n, "RemoteIp") }) {
		n := same[0]
		each = append(each, slices.Concat(d.quotes(n, "ProcessName", "ProcessId", "RemoteIp"), d.quotes(flagged[d.get(n, "RemoteIp")], "Signature", "DestinationIp")))
	}
	return flaggedCaller.findings(each)
}
