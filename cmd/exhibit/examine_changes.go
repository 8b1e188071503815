package main

import (
	"fmt"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/base/display"
)

// changesOf says what the last contribution changed in a case. It is empty if the case had all of that already.
func changesOf(before, after *bundle.Case) (lines []string) {
	add := func(applies bool, format string, args ...any) {
		if applies {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	by := len(after.Investigation.Contributions)
	was, now := &before.Triage, &after.Triage
	add(now.Title != nil && now.Title.By == by, "Title: %s", textOf(now.Title))
	add(now.Summary != nil && now.Summary.By == by, "Summary: %s", display.Count(len(textOf(now.Summary)), "byte"))
	earlier := before.Findings()
	for i, f := range after.Findings() {
		if i >= len(earlier) {
			add(true, "Finding %d is added (%s): %.100s", i+1, f.Severity, f.Statement.Value)
			continue
		}
		hasVote := slices.ContainsFunc(f.Votes, func(v bundle.Vote) bool { return v.By == by })
		add(hasVote, "Finding %d was %s, and is %s: %.100s", i+1, earlier[i].Status, f.Status, f.Statement.Value)
		add(!hasVote && f.Status != earlier[i].Status, "Finding %d was %s, and is %s in consequence: %.100s", i+1, earlier[i].Status, f.Status, f.Statement.Value)
	}
	add(now.Label != was.Label, "Label: was %s, is %s, by the %s", was.Label, now.Label, now.Author)
	add(now.Label == was.Label && now.By == by, "Label: still %s, and now by the %s", now.Label, now.Author)
	find := func(c *bundle.Case, a bundle.Action) int {
		return slices.IndexFunc(c.Remediation.Actions, func(b bundle.Action) bool {
			return b.Name == a.Name && b.Target.Quote.Value.Value == a.Target.Quote.Value.Value
		})
	}
	for _, a := range after.Remediation.Actions {
		add(find(before, a) < 0, "Action added: %s %.100s", a.Name, a.Target.Quote.Value.Value)
		add(find(before, a) >= 0 && a.By == by, "Action confirmed: %s %.100s", a.Name, a.Target.Quote.Value.Value)
	}
	for _, a := range before.Remediation.Actions {
		add(find(after, a) < 0, "Action withdrawn: %s %.100s", a.Name, a.Target.Quote.Value.Value)
	}
	if len(lines) == 0 {
		return nil
	}
	for _, pair := range twinsOfRefuted(earlier, after.Findings()) {
		add(true, "Finding %d still stands, and is on the same record as finding %d.", pair[0], pair[1])
	}
	add(len(after.Records) > len(before.Records), "Records taken in from the originals: %d", len(after.Records)-len(before.Records))
	add(len(now.Episodes) != len(was.Episodes), "Episodes: were %d, are %d", len(was.Episodes), len(now.Episodes))
	add(now.Label == was.Label && now.By != by, "Label: still %s", now.Label)
	add(after.Challenge.Verdict != before.Challenge.Verdict, "Challenge: was %s, is %s", before.Challenge.Verdict, after.Challenge.Verdict)
	add(after.Gate.Route != before.Gate.Route, "Gate: was %s, is %s", before.Gate.Route, after.Gate.Route)
	return lines
}

// twinsOfRefuted finds each finding of low weight or more whose record is also that of a newly refuted finding, and
// returns the two numbers. Several rules often match one record, and whoever explained it away may have seen only one
// of them.
func twinsOfRefuted(before, after []*bundle.Finding) (pairs [][2]int) {
	refuted := map[int]int{}
	for i, f := range after[:len(before)] {
		if f.Status == bundle.Refuted && before[i].Status != bundle.Refuted && len(f.Quotes) > 0 {
			refuted[f.Quotes[0].Record] = i + 1
		}
	}
	for i, f := range after[:len(before)] {
		if len(f.Quotes) > 0 && refuted[f.Quotes[0].Record] > 0 && f.Weight() != bundle.Informational {
			pairs = append(pairs, [2]int{i + 1, refuted[f.Quotes[0].Record]})
		}
	}
	return pairs
}

func textOf(p *bundle.Passage) bundle.Text {
	if p == nil {
		return ""
	}
	return p.Text.Value
}
