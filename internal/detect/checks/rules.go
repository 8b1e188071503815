package checks

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/cloud"
)

// A tally has the quotes of each match of each rule.
type tally map[*sigma.Rule][][]claim.Quote

// compare puts rules with no UUID last. They go by what the ledger shows anyway,
// since the order of their digests would tell of their texts.
func (t tally) compare(a, b *sigma.Rule) int {
	if a.HasUUID() || b.HasUUID() {
		return strings.Compare(a.ID, b.ID)
	}
	byRecords := func(x, y []claim.Quote) int {
		return slices.CompareFunc(x, y, func(p, q claim.Quote) int { return p.Record - q.Record })
	}
	return cmp.Or(slices.CompareFunc(t[a], t[b], byRecords), slices.Compare(a.Techniques, b.Techniques), strings.Compare(a.ID, b.ID))
}

// Match returns a finding for each match, the gravest rule's first, and the rules that fired.
func (d *Detector) Match(rules *sigma.Set) (findings []claim.Finding, fired []*sigma.Rule) {
	t := d.matchEvents(rules)
	d.matchScripts(rules, t)
	d.matchCommandLines(rules, t)
	fired = slices.SortedFunc(maps.Keys(t), func(a, b *sigma.Rule) int {
		return cmp.Or(slices.Index(bundle.Levels, b.Level)-slices.Index(bundle.Levels, a.Level), t.compare(a, b))
	})
	numbered := 0
	for _, rule := range fired {
		f := findingOf(rule, nil)
		if !rule.HasUUID() {
			numbered++
			f.Rule = claim.Rule("sigma/" + strconv.Itoa(numbered))
		}
		done, failed := f.Statement, credit(rule, " (the attempt failed)")
		for _, f.Quotes = range t[rule] {
			if f.Covers = 0; len(f.Quotes) > 0 && sigma.Reads(d.Record(f.Quotes[0].Record).Kind) {
				f.Covers = 1
			}
			if f.Statement = done; f.Covers == 1 && cloud.Failed(d.Record(f.Quotes[0].Record)) {
				f.Statement = failed
			}
			findings = append(findings, f)
		}
	}
	return findings, fired
}

func findingOf(rule *sigma.Rule, quotes []claim.Quote) claim.Finding {
	return claim.Finding{Rule: claim.Rule(rule.ID), Family: rule.ID, Severity: rule.Level, Statement: credit(rule, ""), Techniques: techniques(rule.Techniques), Quotes: quotes}
}

func credit(rule *sigma.Rule, remark string) bundle.Text {
	author := "that names no author"
	if rule.Author != "" {
		author = "by " + strings.TrimSuffix(rule.Author, ".")
	}
	return text("%.300s%s. This matches a Sigma rule %.500s.", strings.TrimSuffix(rule.Title, "."), remark, author)
}

func techniques(ids []string) (list []claim.Technique) {
	const most = 16
	for _, id := range ids {
		if t := claim.Technique(id); bundle.IsTechnique(id) && !slices.Contains(list, t) && len(list) < most {
			list = append(list, t)
		}
	}
	return list
}

// matchAlone leaves a part of a script to be matched with the others.
func matchAlone(rules *sigma.Set, r *bundle.Record) []sigma.Match {
	if _, isPart := PartOf(r); isPart {
		return nil
	}
	return rules.Match(r)
}

// matchEvents gives each core a stretch, and joins them in order.
func (d *Detector) matchEvents(rules *sigma.Set) tally {
	var events []int
	for kind, records := range d.byKind {
		if sigma.Reads(kind) {
			events = append(events, records...)
		}
	}
	slices.Sort(events)
	stretches := slices.Collect(slices.Chunk(events, max(len(events)/runtime.GOMAXPROCS(0)+1, 1024)))
	tallies := make([]tally, len(stretches))
	var workers sync.WaitGroup
	for i, stretch := range stretches {
		tallies[i] = tally{}
		workers.Go(func() {
			for _, n := range stretch {
				for _, m := range matchAlone(rules, d.Record(n)) {
					tallies[i][m.Rule] = append(tallies[i][m.Rule], quotesIn(n, m.Quotes))
				}
			}
		})
	}
	workers.Wait()
	all := tally{}
	for _, t := range tallies {
		for rule, matches := range t {
			all[rule] = append(all[rule], matches...)
		}
	}
	return all
}
