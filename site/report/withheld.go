package report

import (
	"maps"
	"slices"

	g "maragu.dev/gomponents"

	"exhibit/bundle"
	"exhibit/internal/base/display"
)

// kindWords has the plain words for each kind of part, in the order in which a reader misses them.
var kindWords = []struct {
	kind bundle.Kind
	noun string
}{
	{bundle.KindRecord, "record"}, {bundle.KindQuote, "quoted value"}, {bundle.KindStatement, "statement"}, {bundle.KindSource, "file description"},
	{bundle.KindTarget, "target"}, {bundle.KindBody, "passage"}, {bundle.KindIncident, "incident name"}, {bundle.KindNote, "note"},
	{bundle.KindOriginal, "original file"}, {bundle.KindAbsence, "search"}, {bundle.KindRule, "rule"}, {bundle.KindPrompt, "prompt"}, {bundle.KindReply, "reply"},
}

// withheldText says what a copy leaves out. It names at most that many kinds of part, and counts the others together.
func withheldText(b *bundle.Bundle, most int) string {
	left := maps.Clone(b.Withheld)
	var items []string
	for _, k := range kindWords {
		if n := left[k.kind]; n > 0 && len(items) < most {
			items = append(items, count(n, k.noun))
			if k.kind == bundle.KindRecord {
				items[len(items)-1] = display.Number(n) + " of its " + display.Count(len(b.Case.Records), "record")
			}
			delete(left, k.kind)
		}
	}
	others := 0
	for _, n := range left {
		others += n
	}
	if others > 0 {
		items = append(items, display.Count(others, "other part"))
	}
	text := inWords(items) + "."
	if n := len(b.Case.Masked); n > 0 {
		text += " Of those records, " + display.Number(n) + " " + isOrAre(n) + " shown with some values masked."
	}
	return text
}

func publicBanner(b *bundle.Bundle) g.Node {
	if text := retoldText(b); text != "" {
		return Banner("Public story.", text)
	}
	if len(b.Withheld) == 0 {
		return nil
	}
	return Banner("Public copy.", "It withholds "+withheldText(b, 3)+" What rests on them cannot be checked here: ask the sealer for the full copy.")
}

func withholdsRecords(c *bundle.Case) bool {
	return slices.ContainsFunc(c.Records, func(r bundle.Part[bundle.Record]) bool { return r.Withheld })
}
