package triage

import (
	"fmt"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/skeptic"
	"exhibit/internal/triage/examiner"
)

// The votes that an examination adds.
const (
	ownJudgement bundle.Skeptic = "judgement"
	builtOn      bundle.Skeptic = "built_on_another"
)

// The format allows a finding 16 votes. These leave room for the rules' later ones, and an assistant leaves room for examiners.
const mostVotesForExaminer, mostVotesForAssistant = 14, 9

// castVotes adds the work's votes to the findings, and refutes each finding that only built on a refuted one.
func (a *applying) castVotes() {
	findings := a.Case.Findings()
	var refuted []int
	for i, r := range a.work.Refute {
		had := findings[r.Finding-1].HasWeight()
		if a.vote(examiner.Item("refute", i), r, bundle.Refuted); had && !findings[r.Finding-1].HasWeight() {
			refuted = append(refuted, r.Finding)
		}
	}
	for i, r := range a.work.Uphold {
		a.vote(examiner.Item("uphold", i), r, bundle.Upheld)
		for _, f := range findings {
			f.Votes = slices.DeleteFunc(f.Votes, func(v bundle.Vote) bool {
				return a.byExaminer() && v.Skeptic == builtOn && v.Reason.Value == fallsWith(r.Finding)
			})
		}
	}
	for n, ground := range a.again.BuiltOn(refuted) {
		if f := findings[n-1]; !slices.ContainsFunc(f.Votes, func(v bundle.Vote) bool { return v.Skeptic == builtOn || v.Author == bundle.ByExaminer }) {
			f.Votes = append(f.Votes, bundle.Vote{Skeptic: builtOn, Status: bundle.Refuted, Reason: bundle.Hold(fallsWith(ground)), Credit: claim.Credit(bundle.ByRules)})
		}
	}
	for i, f := range a.before.Findings() {
		a.changed = a.changed || findings[i].Status != f.Status
	}
	if a.changed {
		a.Case.Investigation.Rounds = skeptic.Recount(a.View, findings)
	}
}

func fallsWith(n int) bundle.Text {
	return bundle.Text(fmt.Sprintf("It only built on finding %d, which an examiner refuted.", n))
}

func (a *applying) vote(item string, r examiner.Ruling, status bundle.Status) {
	f, most := a.Case.Findings()[r.Finding-1], mostVotesForAssistant
	if a.byExaminer() {
		most = mostVotesForExaminer
	}
	v := bundle.Vote{Skeptic: ownJudgement, Status: status, Reason: bundle.Hold(bundle.Text(r.Reason)), Credit: a.credit}
	var last bundle.Vote
	cast := 0
	for _, earlier := range f.Votes {
		if earlier.Author == v.Author {
			last = earlier
		}
		if earlier.Skeptic != builtOn && earlier.Skeptic != bundle.SecondSource {
			cast++
		}
	}
	switch {
	case last.Status == status && last.Reason.Value == v.Reason.Value:
	case f.Status == bundle.Quarantined:
		a.problems.Add(item, "finding %d is quarantined, since what it cites was not found. It has no weight, and no vote can give it any", r.Finding)
	case cast >= most:
		a.problems.Add(item, "finding %d has had as many votes as it can hold", r.Finding)
	default:
		f.Votes = append(f.Votes, v)
		f.Status = bundle.Standing(f.Votes)
	}
}
