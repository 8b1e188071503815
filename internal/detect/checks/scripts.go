package checks

import (
	"cmp"
	"container/list"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/windows"
	"exhibit/verifier/derive"
)

// PowerShell logs a long script as several 4104 events, cut wherever a length runs out. Rules see the
// whole script and never one part, which could lack half of what a rule wants, or what would excuse it.

const scriptText = "ScriptBlockText"

// A Part is one event of a script that has several.
type Part struct {
	// Script is a key for the event's computer, channel and ScriptBlockId.
	Script        Key
	Number, Total uint32
	// Record is the event's number, and Weight its [collection.Weight].
	Record int
	Weight int64
}

// PartOf reports whether a record is a part of a script. The caller sets the part's Record and Weight.
func PartOf(r *bundle.Record) (Part, bool) {
	if r.Kind != windows.KindEvent || r.Get("EventID") != "4104" {
		return Part{}, false
	}
	number, _ := strconv.ParseUint(string(r.Get("MessageNumber")), 10, 32)
	total, _ := strconv.ParseUint(string(r.Get("MessageTotal")), 10, 32)
	id := strings.Trim(string(r.Get("ScriptBlockId")), "{}")
	return Part{Script: KeyOf(string(r.Get("Computer")), string(r.Get("Channel")), id), Number: uint32(number), Total: uint32(total)},
		id != "" && total > 1 && 1 <= number && number <= total
}

// Past these limits a script is matched in pieces, each as long as they allow.
const (
	mostScriptWeight = 32 << 20
	mostScriptParts  = 4096
	mostWaiting      = 1 << 16
	// The same script may be there several times, as when a log was exported twice.
	mostCopies = 8
)

// A Joiner collects the parts of scripts as the records stream past, with bounded state.
type Joiner struct {
	// Take is called with each script's parts in order, once all have come or the Joiner cannot wait any longer.
	Take func([]Part)

	// open has the scripts that lack a part, the oldest first, and waiting counts their parts.
	open    list.List
	copies  map[Key][]*list.Element
	waiting int
}

type openScript struct {
	parts  []Part
	weight int64
}

// Add takes the next part in the order of the records.
func (j *Joiner) Add(p Part) {
	place := func(e *list.Element) (int, bool) {
		return slices.BinarySearchFunc(e.Value.(*openScript).parts, p, func(a, b Part) int { return cmp.Compare(a.Number, b.Number) })
	}
	if j.copies == nil {
		j.copies = map[Key][]*list.Element{}
	}
	lacking := slices.IndexFunc(j.copies[p.Script], func(e *list.Element) bool { _, has := place(e); return !has })
	if lacking < 0 {
		if len(j.copies[p.Script]) == mostCopies {
			j.close(j.copies[p.Script][0])
		}
		lacking = len(j.copies[p.Script])
		j.copies[p.Script] = append(j.copies[p.Script], j.open.PushBack(new(openScript)))
	}
	e := j.copies[p.Script][lacking]
	s := e.Value.(*openScript)
	at, _ := place(e)
	s.parts, s.weight, j.waiting = slices.Insert(s.parts, at, p), s.weight+p.Weight, j.waiting+1
	if len(s.parts) >= int(min(p.Total, mostScriptParts)) || s.weight > mostScriptWeight {
		j.close(e)
	}
	if j.waiting > mostWaiting {
		j.close(j.open.Front())
	}
}

// Finish gives up waiting for the parts that never came.
func (j *Joiner) Finish() {
	for j.open.Len() > 0 {
		j.close(j.open.Front())
	}
}

func (j *Joiner) close(e *list.Element) {
	parts := j.open.Remove(e).(*openScript).parts
	key := parts[0].Script
	if j.copies[key] = slices.DeleteFunc(j.copies[key], func(other *list.Element) bool { return other == e }); len(j.copies[key]) == 0 {
		delete(j.copies, key)
	}
	j.waiting -= len(parts)
	j.Take(parts)
}

// A ScriptMatch is a rule that matched a whole script. Its finding quotes the parts that made it do so, unless it is only for correlations.
type ScriptMatch struct {
	sigma.Match
	Finding claim.Finding
	// First is the record of the script's first part, at which correlations count the match.
	First int
}

// matchScripts adds the matches of the case's scripts to the tally, keeping each rule's matches in the order of their
// first quotes.
func (d *Detector) matchScripts(rules *sigma.Set, t *tally) {
	var scripts [][]Part
	// A script is matched if any part is given. Parts that a large case keeps only as context still belong to it.
	isGiven := func(p Part) bool { return d.IsGiven(p.Record) }
	j := Joiner{Take: func(parts []Part) {
		if slices.ContainsFunc(parts, isGiven) {
			scripts = append(scripts, parts)
		}
	}}
	for n := 1; n <= len(d.Case.Records); n++ {
		if p, ok := PartOf(d.Record(n)); ok {
			p.Record, p.Weight = n, collection.Weight(d.Record(n))
			j.Add(p)
		}
	}
	j.Finish()
	fired := map[outcome]bool{}
	for _, m := range d.MatchScripts(rules, scripts) {
		t.add(&m.Match, m.First, m.Finding.Quotes)
		fired[outcome{m.Rule, m.SilencedBy}] = true
	}
	for o := range fired {
		slices.SortStableFunc(t.quotes[o], func(a, b []claim.Quote) int { return a[0].Record - b[0].Record })
	}
}

// MatchScripts matches scripts whose parts are records of the detector's case, on all cores.
func (d *Detector) MatchScripts(rules *sigma.Set, scripts [][]Part) []ScriptMatch {
	found, cores := make([][]ScriptMatch, len(scripts)), runtime.GOMAXPROCS(0)
	var workers sync.WaitGroup
	for core := range min(cores, len(scripts)) {
		workers.Go(func() {
			for i := core; i < len(scripts); i += cores {
				s := script{d, rules, scripts[i]}
				for _, m := range s.match(s.parts) {
					own := ScriptMatch{Match: m, First: s.parts[0].Record}
					if m.Quotes != nil {
						own.Finding = outcome{m.Rule, m.SilencedBy}.finding(s.quotes(m))
					}
					// The match's own quotes would keep the whole script's text in memory.
					clear(own.Quotes)
					found[i] = append(found[i], own)
				}
			}
		})
	}
	workers.Wait()
	return slices.Concat(found...)
}

type script struct {
	*Detector
	rules *sigma.Set
	parts []Part
}

// match runs the rules on some of the parts, joined. A line end stands for any missing parts, so that no word forms
// across a gap.
func (s script) match(parts []Part) []sigma.Match {
	var text strings.Builder
	for i, p := range parts {
		if i > 0 && p.Number != parts[i-1].Number+1 {
			text.WriteByte('\n')
		}
		text.WriteString(s.get(p.Record, scriptText))
	}
	whole := *s.Record(s.parts[0].Record)
	whole.Fields = append(slices.DeleteFunc(slices.Clone(whole.Fields), func(f bundle.Field) bool { return f.Name == scriptText }),
		bundle.Field{Name: scriptText, Value: bundle.Text(text.String())})
	return s.rules.Examine(&whole)
}

// needed returns the parts that a rule needs in order to fire. It tries leaving out ever shorter runs of parts.
func (s script) needed(rule *sigma.Rule) []Part {
	const mostTries = 64
	parts, tries := s.parts, 0
	for run := len(parts); run > 1; {
		run = (run + 1) / 2
		for at := 0; at < len(parts) && tries < mostTries; tries++ {
			rest := slices.Concat(parts[:at], parts[min(at+run, len(parts)):])
			if len(rest) > 0 && slices.ContainsFunc(s.match(rest), func(m sigma.Match) bool { return m.Rule == rule }) {
				parts = rest
			} else {
				at += run
			}
		}
	}
	return parts
}

// quotes quotes each part that the match needs separately, since a quote must hold in one record.
func (s script) quotes(m sigma.Match) (quotes []claim.Quote) {
	const mostParts = 8
	first := s.parts[0].Record
	others := slices.DeleteFunc(slices.Clone(m.Quotes), func(q bundle.Quote) bool { return q.Field == scriptText })
	if len(others) < len(m.Quotes) {
		for _, p := range s.needed(m.Rule) {
			q := bundle.Quote{Field: scriptText, Value: s.Record(p.Record).Get(scriptText)}
			if derive.Released().QuoteHolds(s.Record(p.Record), q) && len(quotes) < mostParts {
				quotes = append(quotes, quotesIn(p.Record, []bundle.Quote{q})...)
			}
		}
	}
	if len(quotes)+len(others) == 0 {
		others = []bundle.Quote{{Field: "EventID", Value: "4104"}}
	}
	return append(quotes, quotesIn(first, others)...)
}
