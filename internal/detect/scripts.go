package detect

import (
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/checks"
	"exhibit/internal/detect/claim"
)

// PowerShell logs a long script in several records. A note depends on one record alone, so it cannot hold a match on
// the whole script, and only says which part of which script the record is. The parts are then fetched, a batch at a
// time, and matched together.

func appendPart(leads []checks.Lead, p checks.Part) []checks.Lead {
	return append(leads, checks.Lead{Role: script, Key: p.Script}, checks.Lead{Role: part, Key: checks.Key(p.Number)<<32 | checks.Key(p.Total)})
}

// eachScript scans the notes, and calls take with the parts of each script. Records are numbered among those of all
// files.
func (t *sifting) eachScript(take func([]checks.Part)) {
	j := checks.Joiner{Take: take}
	t.scan(func(n *note) {
		if i := slices.IndexFunc(n.leads, func(l checks.Lead) bool { return l.Role == script }); i >= 0 {
			place := n.leads[i+1].Key
			j.Add(checks.Part{Script: n.leads[i].Key, Number: uint32(place >> 32), Total: uint32(place), Record: n.number, Weight: n.weight})
		}
	})
	j.Finish()
}

// roundParts is how many parts one scan lists, and batchWeight how many bytes of them are in memory at once.
var roundParts, batchWeight = 1 << 19, int64(64 << 20)

// offerScripts offers the matches of every script to the pools.
func (t *sifting) offerScripts(all *pools) {
	for done, more := 0, t.hasScripts; more && t.err == nil; {
		var round [][]checks.Part
		seen, parts := 0, 0
		t.eachScript(func(script []checks.Part) {
			if seen++; seen > done && parts < roundParts {
				round, parts = append(round, script), parts+len(script)
			}
		})
		done += len(round)
		more = done < seen
		for len(round) > 0 && t.err == nil {
			size := 0
			for weight := int64(0); size < len(round) && weight < batchWeight; size++ {
				weight += weightOf(round[size])
			}
			t.offerBatch(all, round[:size])
			round = round[size:]
		}
	}
}

func weightOf(script []checks.Part) (weight int64) {
	for _, p := range script {
		weight += p.Weight
	}
	return weight
}

// offerBatch fetches the scripts' records into a small case of their own, matches them, and offers the matches to the
// pools.
func (t *sifting) offerBatch(all *pools, scripts [][]checks.Part) {
	var numbers []int
	for _, p := range slices.Concat(scripts...) {
		numbers = append(numbers, p.Record)
	}
	slices.Sort(numbers)
	c := &bundle.Case{Records: t.fetch(numbers)}
	if t.err != nil {
		return
	}
	for _, script := range scripts {
		for i := range script {
			at, _ := slices.BinarySearch(numbers, script[i].Record)
			script[i].Record = at + 1
		}
	}
	d := &checks.Detector{View: &claim.View{Case: c, Policy: t.Policy}}
	for _, found := range d.MatchScripts(t.Rules, scripts) {
		for _, tick := range found.Ticks {
			tick.Record = uint32(numbers[found.First-1])
			t.scriptTicks = append(t.scriptTicks, tick)
		}
		notes := make([]note, len(found.Finding.Quotes))
		if len(notes) == 0 {
			continue
		}
		for i, q := range found.Finding.Quotes {
			t.fillNote(&notes[i], d, q.Record)
			notes[i].number = numbers[q.Record-1]
			notes[0].beside = append(notes[0].beside, notes[i].spot)
		}
		m, _ := matchOf(d, found.Finding, false)
		all.offer(&notes[0], &m)
	}
}

// fetch returns the records with the given numbers, which rise and count among the records of all files.
func (t *sifting) fetch(numbers []int) (records []bundle.Part[bundle.Record]) {
	first := 0
	for _, f := range t.files {
		if f == nil {
			continue
		}
		var own []int
		for ; len(numbers) > 0 && numbers[0] < first+f.Count; numbers = numbers[1:] {
			own = append(own, numbers[0]-first)
		}
		if first += f.Count; len(own) > 0 && t.err == nil {
			var fetched []bundle.Record
			fetched, t.err = f.Fetch(t.ctx, own)
			for _, r := range fetched {
				records = append(records, bundle.Part[bundle.Record]{Value: r})
			}
		}
	}
	return records
}

// completeScripts keeps all parts of each script that has one part kept, since the rules will later see only the kept
// records. It spends at most a third of a bundle's room on this. A script that does not fit stays incomplete.
func (t *sifting) completeScripts() {
	if !t.hasScripts {
		return
	}
	room := int64(MostWeight / 3)
	t.eachScript(func(script []checks.Part) {
		if weightOf(script) > room || !slices.ContainsFunc(script, func(p checks.Part) bool { _, isKept := t.kept[p.Record]; return isKept }) {
			return
		}
		room -= weightOf(script)
		for _, p := range script {
			t.keep(spot{number: p.Record, weight: p.Weight}, true)
		}
	})
}
