package detect

import (
	"cmp"
	"slices"
	"time"

	"exhibit/internal/detect/checks"
	"exhibit/internal/detect/claim"
)

// A call is one record of a series of network calls that may be a beacon.
type call struct {
	series checks.Key
	time   int64
	number int
	// isSought is true if another kind of evidence names the call's address.
	isSought bool
}

func compareCalls(a, b call) int {
	return cmp.Or(cmp.Compare(a.series, b.series), cmp.Compare(a.time, b.time), a.number-b.number)
}

const (
	// callsInATurn is about how many calls are sorted at once. The series are dealt out over as many scans as that
	// takes.
	callsInATurn = 2 << 20
	// If a turn has too many calls, each series is cut to its first longestSeries.
	longestSeries = 10_000
	// mostBeacons beacons are kept whose address another kind of evidence names, and as many others.
	mostBeacons = 200
)

// findBeacons finds the series of calls that are steady, and keeps the calls that their findings will quote.
func (t *sifting) findBeacons() {
	quoted, kept := map[int]byte{}, map[bool]int{}
	_, origins := t.sought()
	isSought := func(l checks.Lead) bool { return l.Role == subject && origins.hasAnother(l.Key) }
	var calls []call
	turns := (t.calls + callsInATurn - 1) / callsInATurn
	for turn := range turns {
		calls = calls[:0]
		room := 2 * callsInATurn
		t.scan(func(n *note) {
			for _, l := range n.leads {
				if l.Role == checks.Call && int(l.Key>>33)%turns == turn {
					calls = append(calls, call{l.Key, n.time, n.number, slices.ContainsFunc(n.leads, isSought)})
				}
			}
			if len(calls) >= room {
				calls = shorten(calls)
				room = max(room, 2*len(calls))
			}
		})
		slices.SortFunc(calls, compareCalls)
		for rest := calls; len(rest) > 0; {
			var series []call
			if series, rest = cutSeries(rest); !isSteady(series) {
				continue
			}
			if t.census.Matches[checks.KeyOf(checks.BeaconFamily)]++; kept[series[0].isSought] < mostBeacons {
				kept[series[0].isSought]++
				t.census.Steady[series[0].series] = true
				for _, c := range checks.QuotedCalls(series) {
					quoted[c.number] = claim.MediumRank
				}
			}
		}
	}
	t.addSeeds(quoted)
}

func cutSeries(calls []call) (first, rest []call) {
	end := 1
	for end < len(calls) && calls[end].series == calls[0].series {
		end++
	}
	return calls[:end], calls[end:]
}

func shorten(calls []call) []call {
	slices.SortFunc(calls, compareCalls)
	short := calls[:0]
	for rest := calls; len(rest) > 0; {
		var series []call
		series, rest = cutSeries(rest)
		short = append(short, series[:min(len(series), longestSeries)]...)
	}
	return short
}

func isSteady(series []call) bool {
	return checks.IsSteady(len(series), func(i int) time.Time { return time.UnixMicro(series[i].time) })
}
