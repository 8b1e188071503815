package main

import (
	"maps"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/site/publish"
	"exhibit/site/report"
)

// listValues prints each public value once, so that a site of many similar cases can still be read over.
func listValues(cases []publish.Values) {
	isListed := map[string]bool{}
	for i, values := range cases {
		texts := slices.DeleteFunc(values.Texts, func(text string) bool { return isListed[text] })
		if i == 0 {
			say("Public in case %s:", report.ShortKey(values.Case))
		} else if len(texts) > 0 {
			say("Public in case %s, and not listed above:", report.ShortKey(values.Case))
		}
		for _, text := range texts {
			isListed[text] = true
			say("  %s", display.Visible(text))
		}
	}
}

func (p *publisher) tell(t *publish.Tally) {
	listValues(t.Values)
	say("This will be public, for %s (%s):", display.Count(t.Cases, "case"), display.Count(t.Revisions, "revision"))
	say("  labels, severities, gate results, actions' names, rule and technique ids, counts, authors' roles, why a revision was made, sealing times, keys and the policy")
	if len(t.Values) == 0 {
		say("  no part of the evidence, and nothing that an agent or a person wrote")
	}
	for _, kind := range slices.Sorted(maps.Keys(t.Shown)) {
		say("  %s", display.Count(t.Shown[kind], strings.Replace(string(kind), string(bundle.KindBody), "passage", 1)))
	}
	if t.Shown[bundle.KindRecord] > 0 {
		say("  each of those records has all its fields, which may name its incident and organisation")
	}
	if t.Masked > 0 {
		say("  %s with some values blacked out, each with its time and the names of its fields", display.Count(t.Masked, "record"))
	}
	if t.Retold > 0 {
		say("  %s in other words, signed with your key, which readers must take on your word", display.Count(t.Retold, "withheld part"))
	}
	if t.Erased > 0 {
		say("  that evidence was erased, with the time and the reason: %s. Deploy the folder so that the host drops the files that it no longer has", display.Count(t.Erased, "case"))
	}
	say("Withheld: %s, and every reviewer's name and comment.", display.Count(t.Withheld, "part"))
	if t.Untold > 0 {
		say("  of those, for lack of room in a story: %s", display.Number(t.Untold))
	}
	if p.Hide != nil && p.Show != publish.Story {
		say("  of those, for a hidden value: %s", display.Number(t.Hidden))
	}
	if t.ForTargets > 0 {
		say("  of those, for giving the target of an action: %s", display.Number(t.ForTargets))
	}
	if t.Restricted > 0 {
		say("  withheld whole, being marked TLP:RED or TLP:AMBER+STRICT: %s", display.Count(t.Restricted, "case"))
	}
	if t.Dropped > 0 {
		say("  addenda of a kind that this release does not know, left out: %s", display.Number(t.Dropped))
	}
	if delete(t.Markings, "TLP:CLEAR"); len(t.Markings) > 0 {
		say("Parts are shown of cases that are not marked TLP:CLEAR: %s.", tally(slices.Sorted(maps.Keys(t.Markings)), t.Markings))
	}
	if t.Partial > 0 {
		say("Names were gathered from only the records that were kept, in %s. To gather them from all, run the evidence again with --keep all.", display.Count(t.Partial, "large case"))
	}
	var doubts []string
	for _, values := range t.Values {
		doubts = append(doubts, values.Doubts...)
	}
	if slices.Sort(doubts); len(doubts) > 0 {
		say("These stay in the story. Use --hide for any that is yours, or names a person: %s", display.Visible(strings.Join(slices.Compact(doubts), ", ")))
	}
	_ = stdout.Flush()
}
