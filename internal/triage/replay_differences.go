package triage

import (
	"context"
	"fmt"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/evidence/intake"
	"exhibit/verifier/derive"
)

// This file only words a difference that the digests have shown already. Nothing in it can make a replay pass.

// stageContents says what each of [bundle.Stages] seals. It is the fallback for a difference that nothing here explains better.
var stageContents = map[string]string{
	"intake":        "what the case was made from, and with what settings",
	"detection":     "the first findings, the suspects and the rules that matched",
	"correlation":   "how the records hang together, and the gaps in them",
	"investigation": "the later findings, the indicators and any added work",
	"triage":        "the label's reasons, the title, the summary and the episodes",
	"remediation":   "the response",
	"challenge":     "the second opinion",
	"gate":          "whether the case needs a human",
}

// explain says how the case that came out differs from the sealed one. ours is nil if only the draft's records are known.
func (r *replaying) explain(ctx context.Context, m *matching, d *Draft, ours *bundle.Case, stage string) error {
	before := len(r.mismatches)
	made := d.Case
	if ours != nil {
		made = ours
	}
	hasWork := len(made.Investigation.Contributions) == len(r.sealed.Investigation.Contributions)
	if err := r.explainRecords(ctx, d, made, hasWork); err != nil {
		return err
	}
	if len(r.mismatches) == before && len(made.Records) == len(r.sealed.Records) && !m.hasFault {
		r.tellRecords(m)
	}
	r.explainCounts(made)
	if ours != nil {
		if err := r.explainFindings(ctx, d, ours, hasWork); err != nil {
			return err
		}
	}
	if ours != nil && hasWork {
		r.explainDecision(ours)
	}
	if len(r.mismatches) == before && stage != "" {
		if ours != nil && stage == bundle.Stages[0] && ours.Intake.Records != r.sealed.Intake.Records {
			// A record that is quoted has another commitment.
			r.differs("The case does not quote the records that the rules quote, or has its records in another order.")
		} else {
			r.differs("The %s step does not come out as it is sealed. It holds %s.", stage, stageContents[stage])
		}
	}
	return nil
}

// pairOff removes from both lists the items whose keys match, and returns them in pairs: ours first, then the sealed one.
func pairOff[T any, K comparable](ours, sealed *[]T, keyOf func(T) K) (pairs [][2]T) {
	places, isTaken := map[K][]int{}, make([]bool, len(*ours))
	for i, item := range *ours {
		key := keyOf(item)
		places[key] = append(places[key], i)
	}
	*sealed = slices.DeleteFunc(*sealed, func(item T) bool {
		key := keyOf(item)
		at := places[key]
		if len(at) > 0 {
			pairs, isTaken[at[0]], places[key] = append(pairs, [2]T{(*ours)[at[0]], item}), true, at[1:]
		}
		return len(at) > 0
	})
	i := -1
	*ours = slices.DeleteFunc(*ours, func(T) bool { i++; return isTaken[i] })
	return pairs
}

// A numberedRecord has the number that it has in its own case.
type numberedRecord struct {
	*bundle.Record
	number int
}

// A recordKey has whichever of a record's traits are compared.
type recordKey struct {
	source   int
	position bundle.Text
	content  [16]byte
	time     int64
}

func byPlace(r *bundle.Record) recordKey { return recordKey{source: r.Source, position: r.Position} }

func byContent(r *bundle.Record) recordKey {
	return recordKey{source: r.Source, content: intake.MarkOf(r), time: r.Time.UnixNano()}
}

func byBoth(r *bundle.Record) recordKey {
	key := byContent(r)
	key.position = r.Position
	return key
}

func (r *replaying) explainRecords(ctx context.Context, d *Draft, ours *bundle.Case, hasWork bool) error {
	numbered := func(c *bundle.Case) (all []numberedRecord) {
		for i := range c.Records {
			all = append(all, numberedRecord{&c.Records[i].Value, i + 1})
		}
		return all
	}
	leftOut, invented := numbered(ours), numbered(r.sealed)
	pair := func(keyOf func(*bundle.Record) recordKey) [][2]numberedRecord {
		return pairOff(&leftOut, &invented, func(n numberedRecord) recordKey { return keyOf(n.Record) })
	}
	pair(byBoth)
	moved := pair(byContent)
	// A large case may keep a true record that a run does not.
	isTrue := map[recordKey]bool{}
	if len(invented) > 0 {
		sought := map[recordKey]bool{}
		for _, n := range invented {
			sought[byContent(n.Record)] = true
		}
		err := eachUnkept(ctx, d, func(found *bundle.Record) bool { return sought[byContent(found)] }, func(found *bundle.Record) { isTrue[byContent(found)] = true })
		if err != nil {
			return err
		}
	}
	invented = slices.DeleteFunc(invented, func(n numberedRecord) bool { return isTrue[byContent(n.Record)] })
	changed := pair(byPlace)

	tellEach(r.answer, invented, "that are not in their files", func(n numberedRecord) {
		r.differs("Record %d of the case is not in the original. It is sealed as standing %s.", n.number, r.place(n.Record))
	})
	tellEach(r.answer, changed, "that were changed", func(pair [2]numberedRecord) {
		r.differs("Record %d of the case is not as it stands %s%s.", pair[1].number, r.place(pair[1].Record), r.evidence("", ": %s", changeIn(pair[0].Record, pair[1].Record)))
	})
	tellEach(r.answer, leftOut, "records that were left out", func(n numberedRecord) {
		r.differs("A record was left out: the case lacks one %s.", r.place(n.Record))
	})
	if len(isTrue) > 0 && hasWork {
		r.differs("The case keeps %s from the originals that a run does not keep.", display.Count(len(isTrue), "record"))
	}
	if len(moved) > 0 && len(invented)+len(changed)+len(leftOut) == 0 {
		r.differs("For %s, the case gives another place in the file than the true one. The first is record %d.", display.Count(len(moved), "record"), moved[0][1].number)
	}
	return nil
}

// eachUnkept calls use for each wanted record that a large case's draft did not keep. isWanted is called on all cores.
func eachUnkept(ctx context.Context, d *Draft, isWanted func(*bundle.Record) bool, use func(*bundle.Record)) error {
	if d.census == nil {
		return nil
	}
	rest, err := intake.RestOf(ctx, d.Case, d.Portions)
	if err != nil {
		return err
	}
	return rest.Each(ctx, isWanted, func(_ int, found bundle.Record) { use(&found) })
}

// changeIn names the first thing in which a sealed record is not the original one.
func changeIn(original, sealed *bundle.Record) string {
	for _, f := range slices.Concat(original.Fields, sealed.Fields) {
		if was, is := original.Get(f.Name), sealed.Get(f.Name); was != is {
			return fmt.Sprintf("there %.60q is %.200q, and in the case it is %.200q", f.Name, was, is)
		}
	}
	if !original.Time.Equal(sealed.Time) {
		return fmt.Sprintf("there its time is %s, and in the case it is %s", bundle.TimeText(original.Time), bundle.TimeText(sealed.Time))
	}
	return "its kind or its fields differ"
}

func (r *replaying) explainCounts(ours *bundle.Case) {
	var wrong []int
	for i, s := range r.sealed.Intake.Sources {
		if r.sealed.Format > 1 && i < len(ours.Intake.Sources) && (s.Read != ours.Intake.Sources[i].Read || s.Examined != ours.Intake.Sources[i].Examined) {
			wrong = append(wrong, i)
		}
	}
	tellEach(r.answer, wrong, "files whose counts are false", func(i int) {
		said, found := r.sealed.Intake.Sources[i], ours.Intake.Sources[i]
		r.differs("The case says that it read %s from %s, and examined %s. In truth %s can be read, and %s examined.",
			display.Count(said.Read, "record"), r.source(i), display.Number(said.Examined), display.Number(found.Read), display.Number(found.Examined))
	})
}

// A numberedFinding has the number that it has in its own case.
type numberedFinding struct {
	*bundle.Finding
	number int
	in     *bundle.Case
}

// firstRecord is nil if the finding quotes none.
func (f numberedFinding) firstRecord() *bundle.Record {
	if len(f.Quotes) == 0 {
		return nil
	}
	return f.in.Visible(f.Quotes[0].Record)
}

func (r *replaying) explainFindings(ctx context.Context, d *Draft, ours *bundle.Case, hasWork bool) error {
	numbered := func(c *bundle.Case) (all []numberedFinding) {
		for i, f := range c.Findings() {
			if hasWork || !isContributed(f) {
				all = append(all, numberedFinding{f, i + 1, c})
			}
		}
		return all
	}
	leftOut, invented := numbered(ours), numbered(r.sealed)
	type key struct {
		rule      string
		record    recordKey
		statement bundle.Text
	}
	var pairs [][2]numberedFinding
	// Findings are paired by content, the closest match first. Numbers would not do: they shift if a record was left out.
	for _, by := range []struct{ record, statement bool }{{true, true}, {true, false}, {false, true}} {
		pairs = append(pairs, pairOff(&leftOut, &invented, func(f numberedFinding) key {
			k := key{rule: f.Rule}
			if first := f.firstRecord(); first != nil && by.record {
				k.record = byContent(first)
			}
			if by.statement {
				k.statement = f.Statement.Value
			}
			return k
		})...)
	}
	// The gravest first, since only a few are told.
	slices.SortStableFunc(leftOut, func(a, b numberedFinding) int {
		return b.Severity.Rank() - a.Severity.Rank()
	})
	tellEach(r.answer, leftOut, "findings that were left out", func(f numberedFinding) {
		about := ""
		if first := f.firstRecord(); first != nil {
			about = ", on a record " + r.place(first)
		}
		r.differs("A finding was left out, of %s severity%s%s", f.Severity, about, r.evidence(" (rule "+f.Rule+").", ": %.300q", f.Statement.Value))
	})
	var err error
	tellEach(r.answer, invented, "findings that the rules do not give", func(f numberedFinding) {
		var match *bundle.Record
		if f.Absence != nil && err == nil {
			match, err = firstMatch(ctx, d, f.Absence.Query.Value)
		}
		if match != nil {
			r.differs("Finding %d says that a search finds nothing, and that is false: it finds a record %s.", f.number, r.place(match))
		} else {
			r.differs("Finding %d is not one that the rules give%s", f.number, r.evidence(".", ": %.300q", f.Statement.Value))
		}
	})
	var changes []string
	for _, pair := range pairs {
		if change := changeTo(pair[0], pair[1], hasWork); change != "" {
			changes = append(changes, fmt.Sprintf("Finding %d %s.", pair[1].number, change))
		}
	}
	tellEach(r.answer, changes, "findings that were changed", func(change string) { r.differs("%s", change) })
	return err
}

// firstMatch returns a record of the originals that a query finds, or nil.
func firstMatch(ctx context.Context, d *Draft, q bundle.Query) (match *bundle.Record, _ error) {
	isMatch := func(r *bundle.Record) bool {
		_, matched := derive.Search([]bundle.Part[bundle.Record]{bundle.Hold(*r)}, q)
		return matched > 0
	}
	for i := range d.Records {
		if isMatch(&d.Records[i].Value) {
			return &d.Records[i].Value, nil
		}
	}
	err := eachUnkept(ctx, d, isMatch, func(found *bundle.Record) {
		if match == nil {
			match = found
		}
	})
	return match, err
}

// changeTo names the main way in which a sealed finding differs from ours, or returns "". Added work may change a
// status, so statuses are compared only if ours has the work too.
func changeTo(ours, sealed numberedFinding, hasWork bool) string {
	isSameQuote := func(a, b bundle.Citation) bool {
		return a.Quote.Value.Field == b.Quote.Value.Field && a.Quote.Value.Value == b.Quote.Value.Value
	}
	switch {
	case ours.Severity != sealed.Severity:
		return fmt.Sprintf("is sealed with %s severity, and should have %s", sealed.Severity, ours.Severity)
	case ours.Status != sealed.Status && hasWork:
		return fmt.Sprintf("is sealed as %s, and should be %s", sealed.Status, ours.Status)
	case ours.Absence != nil && sealed.Absence != nil && (ours.Absence.Searched != sealed.Absence.Searched || ours.Absence.Matched != sealed.Absence.Matched):
		return fmt.Sprintf("says that a search of %s found %s. It goes over %s, and finds %s", display.Count(sealed.Absence.Searched, "record"),
			display.Number(sealed.Absence.Matched), display.Number(ours.Absence.Searched), display.Number(ours.Absence.Matched))
	case !slices.EqualFunc(ours.Quotes, sealed.Quotes, isSameQuote):
		return "has other quotes than it should"
	case ours.Statement.Value != sealed.Statement.Value:
		return "is sealed in other words than it should be"
	case !slices.Equal(ours.Techniques, sealed.Techniques):
		return "names other techniques than it should"
	}
	return ""
}

func (r *replaying) explainDecision(ours *bundle.Case) {
	sealed := r.sealed
	if ours.Triage.Label != sealed.Triage.Label {
		r.differs("The label is sealed as %s, and comes out as %s.", sealed.Triage.Label, ours.Triage.Label)
	}
	if ours.Gate.Route != sealed.Gate.Route && sealed.Gate.Route == bundle.Auto {
		r.differs("The case is sealed as needing no human, and it needs one.")
	}
	for i, agent := range sealed.Agents() {
		made := ours.Agents()[i].Calls
		for n, call := range agent.Calls[:min(len(agent.Calls), len(made))] {
			if call.Tool != "" && call.Reply.Value != made[n].Reply.Value {
				r.differs("The reply to call %d of the %s step, to the tool %q, is not what it gives.", n+1, bundle.Stages[i+1], call.Tool)
				break
			}
		}
	}
}
