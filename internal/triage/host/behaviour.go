package host

import (
	"exhibit/internal/detect/behaviour"
	"exhibit/internal/detect/checks"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/skeptic"
)

// follow returns the findings on behaviour across events. It takes the matches of the rules, which it builds on.
func (a *Agents) follow(matches []claim.Finding) []claim.Finding {
	marks, lasting, ranks := map[int]behaviour.Mark{}, map[int]*claim.Finding{}, map[int]int{}
	for i := range matches {
		m := &matches[i]
		if len(m.Quotes) == 0 || m.Count > 0 {
			continue
		}
		n := m.Quotes[0].Record
		if _, isPart := checks.PartOf(a.Record(n)); isPart {
			continue // a large case marks each record by itself, and a small one must come out the same
		}
		f, mark := a.Ground(*m), marks[n]
		skeptic.TryAlone(a.View, &f)
		rank := claim.Rank(&f)
		mark.Add(m.Techniques, rank)
		if marks[n] = mark; behaviour.IsLasting(m.Techniques) && rank > ranks[n] {
			lasting[n], ranks[n] = m, rank
		}
	}
	if a.behaviour == nil {
		var traces []behaviour.Trace
		for i := range a.Case.Records {
			var t behaviour.Trace
			if t.Read(a.Record(i+1), i+1, marks[i+1]) {
				traces = append(traces, t)
			}
		}
		a.behaviour = behaviour.Follow(func(use func(*behaviour.Trace)) {
			for i := range traces {
				use(&traces[i])
			}
		})
	}
	a.context.Story = a.behaviour.Story
	return a.behaviour.Findings(a.View, func(n int) *claim.Finding { return lasting[n] })
}
