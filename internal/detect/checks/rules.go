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
	"exhibit/internal/base/display"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/cloud"
	"exhibit/internal/evidence/coverage"
)

// A tally collects the rules' matches in some records.
type tally struct {
	// quotes has the quotes of each match.
	quotes map[outcome][][]claim.Quote
	ticks  []sigma.Tick
}

// An outcome is a rule that matched, and the filter that silenced it, if any did.
type outcome struct{ rule, filter *sigma.Rule }

func newTally() *tally { return &tally{quotes: map[outcome][][]claim.Quote{}} }

// add adds a match in record n. A match that only feeds correlations has no quotes.
func (t *tally) add(m *sigma.Match, n int, quotes []claim.Quote) {
	if o := (outcome{m.Rule, m.SilencedBy}); m.Quotes != nil {
		t.quotes[o] = append(t.quotes[o], quotes)
	}
	for _, tick := range m.Ticks {
		tick.Record = uint32(n)
		t.ticks = append(t.ticks, tick)
	}
}

// compare orders rules by id, and puts those with no UUID last. Those are ordered by what the ledger shows anyway,
// since the order of their digests would give away something of their texts.
func (t *tally) compare(x, y outcome) int {
	a, b := x.rule, y.rule
	if a != b && (a.HasUUID() || b.HasUUID()) {
		return strings.Compare(a.ID, b.ID)
	}
	byRecords := func(x, y []claim.Quote) int {
		return slices.CompareFunc(x, y, func(p, q claim.Quote) int { return p.Record - q.Record })
	}
	return cmp.Or(slices.CompareFunc(t.quotes[x], t.quotes[y], byRecords), slices.Compare(a.Techniques, b.Techniques), strings.Compare(x.family(), y.family()))
}

// Match returns a finding for each match and each burst, the gravest rule's first, and then those
// on what was silenced. It also returns the rules that a replay needs to make the same findings.
func (d *Detector) Match(rules *sigma.Set) (findings []claim.Finding, needed []*sigma.Rule) {
	t := d.matchEvents(rules)
	d.matchScripts(rules, t)
	d.matchCommandLines(rules, t)
	bursts := d.correlate(rules, t)
	outcomes := slices.SortedFunc(maps.Keys(t.quotes), func(a, b outcome) int {
		return cmp.Or(b.rule.Level.Rank()-a.rule.Level.Rank(), t.compare(a, b))
	})
	var silenced []claim.Finding
	numbered := 0
	for _, o := range outcomes {
		if needed = append(needed, o.rule); o.filter != nil {
			needed, silenced = append(needed, o.filter), append(silenced, d.silenced(o, t.quotes[o]))
			continue
		}
		f := o.finding(nil)
		if !o.rule.HasUUID() {
			numbered++
			f.Rule = claim.Rule("sigma/" + strconv.Itoa(numbered))
		}
		for i, quotes := range t.quotes[o] {
			own := f
			if own.Quotes, own.Covers = quotes, d.covers(quotes); bursts[o.rule] != nil {
				describe(&own, o.rule, &bursts[o.rule][i])
			} else if own.Covers == 1 && cloud.Failed(d.Record(quotes[0].Record)) {
				own.Statement = credit(o.rule, " (the attempt failed)")
			}
			findings = append(findings, own)
		}
	}
	return append(findings, silenced...), rules.WithKin(needed)
}

// covers returns 1 for a match that a large case's census counts, which is any match in a record that rules run on.
func (d *Detector) covers(quotes []claim.Quote) int {
	if len(quotes) > 0 && sigma.Reads(d.Record(quotes[0].Record).Kind) {
		return 1
	}
	return 0
}

// FilterRule is the rule of a finding that tells what a filter silenced.
const FilterRule claim.Rule = "filter/silenced"

// silenced makes one finding for all the matches of a rule that a filter silenced.
func (d *Detector) silenced(o outcome, matches [][]claim.Quote) claim.Finding {
	f := o.finding(matches[0])
	for _, quotes := range matches {
		f.Covers += d.covers(quotes)
	}
	unkept := d.Unkept(f.Family, f.Covers)
	f.Covers += unkept
	count := display.Count(len(matches)+unkept, "time")
	f.Statement = text("The filter “%.300s” silenced the %s rule “%.300s” %s. The first such match is quoted. That is a Sigma rule %.500s.",
		o.filter.Title, o.rule.Level, o.rule.Title, count, byline(o.rule))
	return f
}

func (o outcome) family() string {
	if o.filter != nil {
		return o.rule.ID + " " + o.filter.ID
	}
	return o.rule.ID
}

func (o outcome) finding(quotes []claim.Quote) claim.Finding {
	if o.filter != nil {
		return claim.Finding{Rule: FilterRule, Family: o.family(), Severity: bundle.Informational, Quotes: quotes}
	}
	return claim.Finding{Rule: claim.Rule(o.rule.ID), Family: o.family(), Severity: o.rule.Level, Statement: credit(o.rule, ""), Techniques: techniques(o.rule.Techniques), Quotes: quotes}
}

func credit(rule *sigma.Rule, remark string) bundle.Text {
	return text("%.300s%s. "+coverage.SigmaCredit+"%.500s.", strings.TrimSuffix(rule.Title, "."), remark, byline(rule))
}

func byline(rule *sigma.Rule) string {
	if rule.Author == "" {
		return "that names no author"
	}
	return "by " + strings.TrimSuffix(rule.Author, ".")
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

// matchAlone runs the rules on one record, unless it is a part of a script, which is matched together with the other
// parts.
func matchAlone(rules *sigma.Set, r *bundle.Record) []sigma.Match {
	if _, isPart := PartOf(r); isPart {
		return nil
	}
	return rules.Examine(r)
}

// matchEvents runs the rules on all cores, and joins the results in the order of the records.
func (d *Detector) matchEvents(rules *sigma.Set) *tally {
	var events []int
	for kind, records := range d.byKind {
		if sigma.Reads(kind) {
			events = append(events, records...)
		}
	}
	slices.Sort(events)
	stretches := slices.Collect(slices.Chunk(events, max(len(events)/runtime.GOMAXPROCS(0)+1, 1024)))
	tallies := make([]*tally, len(stretches))
	var workers sync.WaitGroup
	for i, stretch := range stretches {
		tallies[i] = newTally()
		workers.Go(func() {
			for _, n := range stretch {
				for _, m := range matchAlone(rules, d.Record(n)) {
					tallies[i].add(&m, n, quotesIn(n, m.Quotes))
				}
			}
		})
	}
	workers.Wait()
	all := newTally()
	for _, t := range tallies {
		for o, matches := range t.quotes {
			all.quotes[o] = append(all.quotes[o], matches...)
		}
		all.ticks = append(all.ticks, t.ticks...)
	}
	return all
}
