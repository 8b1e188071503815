package checks

import (
	"slices"
	"strings"

	"exhibit/internal/base/display"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/sigma"
)

// correlate adds each burst to the tally as a match of its correlation, and returns the bursts in the same order.
func (d *Detector) correlate(rules *sigma.Set, t *tally) map[*sigma.Rule][]sigma.Burst {
	found := d.census.Correlated
	if d.census.IsContext == nil {
		found = rules.Correlate(func(use func(sigma.Tick)) {
			for _, tick := range t.ticks {
				use(tick)
			}
		})
	}
	bursts := map[*sigma.Rule][]sigma.Burst{}
	for _, c := range found {
		o := outcome{rule: c.Rule}
		bursts[c.Rule], d.census.Matches[KeyOf(o.family())] = c.Bursts, c.Total
		for _, b := range c.Bursts {
			var quotes []claim.Quote
			for i, own := range rules.Quote(&b, d.Record) {
				quotes = append(quotes, quotesIn(b.Samples[i].Record, own)...)
			}
			t.quotes[o] = append(t.quotes[o], quotes)
		}
	}
	return bursts
}

// describe adds a burst's count, duration and measure to its correlation's finding.
func describe(f *claim.Finding, rule *sigma.Rule, b *sigma.Burst) {
	f.Count = b.Count
	if f.Statement += text(" It stands for %s", display.Count(b.Count, "event")); b.Count > 1 {
		f.Statement += text(" within %s", display.Span(b.Seconds))
	}
	if f.Statement += "."; b.Measure != "" {
		f.Statement += text(" In the fullest window, %.300s.", b.Measure)
	}
	var authors, inherited []string
	for _, s := range b.Samples {
		if author := strings.TrimSuffix(s.Rule().Author, "."); author != "" && s.Rule().Author != rule.Author && !slices.Contains(authors, author) {
			authors = append(authors, author)
		}
		inherited = append(inherited, s.Rule().Techniques...)
	}
	if authors != nil {
		f.Statement += text(" It builds on rules by %.500s.", strings.Join(authors, "; "))
	}
	if f.Techniques == nil {
		f.Techniques = techniques(inherited)
	}
}
