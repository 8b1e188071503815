// Package viewtest makes a host's case from synthetic records that are written one to a line.
package viewtest

import (
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/verifier/derive"
)

// Of takes lines such as "memory-process|ProcessId=4|Time=2024-06-03T09:00:00Z". A field named Time also gives the record
// its time. The records of one kind and Plugin are from one file, which was read whole.
func Of(lines ...string) *claim.View {
	c := &bundle.Case{Format: bundle.Format, Intake: bundle.Intake{Kind: bundle.Collection}}
	sources := map[string]int{}
	for _, line := range lines {
		kind, rest, _ := strings.Cut(line, "|")
		r := bundle.Record{Kind: kind}
		for pair := range strings.SplitSeq(rest, "|") {
			name, value, _ := strings.Cut(pair, "=")
			r.Fields = append(r.Fields, bundle.Field{Name: bundle.Text(name), Value: bundle.Text(value)})
		}
		r.Time, _ = time.Parse(time.RFC3339, string(r.Get("Time")))
		file := kind + string(r.Get("Plugin")+r.Get("LogSource"))
		if sources[file] == 0 {
			c.Intake.Sources = append(c.Intake.Sources, bundle.Source{})
			sources[file] = len(c.Intake.Sources)
		}
		r.Source = sources[file]
		s := &c.Intake.Sources[r.Source-1]
		s.Read, s.Kept, c.Records = s.Read+1, s.Kept+1, append(c.Records, bundle.Hold(r))
	}
	return claim.NewView(c, derive.Released())
}
