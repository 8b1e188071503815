package triage

import (
	"cmp"
	"slices"
	"strconv"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/episode"
	"exhibit/internal/triage/agent"
	"exhibit/internal/triage/examiner"
	"exhibit/verifier/derive"
)

// This file works out what follows from the findings, once a contribution has changed them. Text in the
// evidence may have dictated an assistant's work, so that can add to a case, and take nothing from it.

func (a *applying) conclude(actions []agent.Action) {
	a.again.Reconsider()
	// A host's case in format 1 has no episodes yet.
	if a.changed || len(a.Case.Triage.Episodes) == 0 && a.Case.Intake.Kind == bundle.Collection {
		a.narrate()
	}
	a.write(&a.Case.Triage.Title, a.work.Title)
	a.write(&a.Case.Triage.Summary, a.work.Summary)
	a.label()
	a.respond(actions)
	a.challengeAgain()
}

// write sets the title or the summary. An assistant cannot replace an examiner's words, though its own are still sealed
// in its work.
func (a *applying) write(passage **bundle.Passage, text examiner.Text) {
	was := *passage
	if text == "" || was != nil && was.Author == bundle.ByExaminer && (!a.byExaminer() || was.Text.Value == bundle.Text(text)) {
		return
	}
	*passage = &bundle.Passage{Text: bundle.Hold(bundle.Text(text)), Credit: a.credit}
}

// weighing returns the numbers of the findings that weigh at least that much, the heaviest first.
func (a *applying) weighing(level bundle.Level, isWanted func(*bundle.Finding) bool) (numbers []int) {
	findings := a.Case.Findings()
	for i, f := range findings {
		if f.HasWeight() && derive.AtLeast(f.Weight(), level) && (isWanted == nil || isWanted(f)) {
			numbers = append(numbers, i+1)
		}
	}
	slices.SortStableFunc(numbers, func(m, n int) int {
		return findings[n-1].Weight().Rank() - findings[m-1].Weight().Rank()
	})
	return numbers
}

func isContributed(f *bundle.Finding) bool { return f.By != 0 }

// label sets the label that follows from the work, and records any earlier label as overruled.
func (a *applying) label() {
	t, was, given := &a.Case.Triage, a.before.Triage, a.work.Label
	grave := a.weighing(bundle.High, nil)
	switch {
	case given != "" && a.refusesLabel(grave):
		return
	case given == was.Label && !a.byExaminer() && was.Author != bundle.ByExaminer && (given == bundle.TruePositive || !a.changed):
		// An assistant that agrees with the label changes neither its author nor its grounds.
	case given != "" && was.Author == bundle.ByExaminer && given == was.Label && (!a.byExaminer() || a.work.Reasons == "" || bundle.Text(a.work.Reasons) == was.Reasons.Value):
		a.renewGrounds()
	case given != "":
		reply := a.groundsFor(given)
		reply.Reasons = cmp.Or(bundle.Text(a.work.Reasons), "The "+bundle.Text(a.credit.Author)+" gave this label.")
		if given == was.Label {
			reply.Confidence = agent.Confidence(was.Confidence)
		}
		a.triage(reply)
		t.Credit = a.credit
	case !a.changed:
	case was.Author != bundle.ByExaminer:
		a.relabel()
	case !agent.Dismisses(was.Label) || len(grave) == 0:
		a.renewGrounds()
	case a.byExaminer() && a.work.CarriedFrom == 0:
		a.problems.Add("label", "an examiner's %s cannot stand beside %s, rated high or above. Give another label", was.Label, numbered(grave))
	default:
		a.relabel()
	}
	if t.Label != was.Label {
		t.Overruled = append(t.Overruled, bundle.Overruled{Label: was.Label, Confidence: was.Confidence, Reasons: was.Reasons, Credit: was.Credit})
	}
}

func numbered(findings []int) string {
	list := bundle.List(findings, strconv.Itoa)
	if len(findings) == 1 {
		return "finding " + list
	}
	return "findings " + list
}

func (a *applying) refusesLabel(grave []int) bool {
	was, given, had := &a.before.Triage, a.work.Label, len(a.problems)
	switch {
	case a.byExaminer() && agent.Dismisses(given) && len(grave) > 0:
		a.problems.Add("label", "%s cannot stand beside %s, rated high or above. Refute each with a reason, or give the label Inconclusive", given, numbered(grave))
	case a.byExaminer():
	case agent.Dismisses(given) && len(grave) > 0:
		a.problems.Add("label", "%s cannot stand beside %s, rated high or above, and only a human can take a finding's weight. Leave the label out, and say what you think in the summary", given, numbered(grave))
	case given != was.Label && was.Author == bundle.ByExaminer:
		a.problems.Add("label", "an examiner gave the label %s, and only another can change it. Leave the label out, and say what you think in the summary", was.Label)
	case given != was.Label && was.Label == bundle.TruePositive:
		a.problems.Add("label", "the case is a true positive, and only a human can lower that. Leave the label out, and say what you think in the summary")
	}
	return len(a.problems) > had
}

// groundsFor returns what a contributor's label rests on: the contributed findings and, for an attack, the heaviest others.
func (a *applying) groundsFor(label bundle.Label) agent.Triage {
	const most = 12
	t := agent.Triage{Label: label, RestsOn: a.weighing(bundle.Informational, isContributed)}
	if label == bundle.TruePositive {
		byRules := a.again.Triage()
		if t.RestsOn = a.weighing(bundle.Low, isContributed); byRules.Label == label {
			t.RestsOn = append(t.RestsOn, byRules.RestsOn...)
		} else {
			t.RestsOn = append(t.RestsOn, a.weighing(bundle.Medium, nil)...)
		}
	}
	t.RestsOn = slices.Compact(slices.Sorted(slices.Values(t.RestsOn[:min(len(t.RestsOn), most)])))
	if len(t.RestsOn) == 0 {
		t.Quotes = a.AnyQuote()
	}
	return t
}

// renewGrounds keeps the label, and rests it on the findings that now stand.
func (a *applying) renewGrounds() {
	if t := &a.Case.Triage; a.changed {
		grounds := a.groundsFor(t.Label)
		t.RestsOn, t.Quotes = grounds.RestsOn, each(grounds.Quotes, a.Cite)
	}
}

// relabel sets the label that the rules give for the findings that now stand. A true positive from anyone but the rules
// stays while the findings that it rests on have weight. An assistant's work never lowers a label.
func (a *applying) relabel() {
	was, findings := &a.before.Triage, a.Case.Findings()
	lostGround := slices.ContainsFunc(was.RestsOn, func(n int) bool { return n == 0 || !findings[n-1].HasWeight() })
	reply, added := a.again.Triage(), a.weighing(bundle.Medium, isContributed)
	// An export's rules know only their own findings.
	if j := episode.Judge(findings, added); a.Case.Intake.Kind != bundle.Collection && j.Confidence > 0 && reply.Label != bundle.TruePositive {
		reply = agent.Triage{Label: bundle.TruePositive, Confidence: agent.Confidence(j.Confidence), RestsOn: j.Decisive, Reasons: j.Reasons}
	} else if open := slices.Concat(added, a.weighing(bundle.High, nil)); agent.Dismisses(reply.Label) && len(open) > 0 {
		reply = agent.Triage{Label: bundle.Inconclusive, RestsOn: open[:1], Reasons: "The rules would dismiss the incident, but they do not explain this finding."}
	}
	isHeld := was.Label == bundle.TruePositive && was.Author != bundle.ByRules && !lostGround
	lowers := reply.Label != was.Label && (was.Label == bundle.TruePositive || agent.Dismisses(reply.Label))
	if !isHeld && (a.byExaminer() || !lowers) {
		a.triage(reply)
	}
}

func isSameAction(x, y bundle.Action) bool {
	return x.Name == y.Name && x.Target.Quote.Value.Value == y.Target.Quote.Value.Value
}

func hasAction(list []bundle.Action, x bundle.Action) bool {
	return slices.ContainsFunc(list, func(y bundle.Action) bool { return isSameAction(x, y) })
}

func (a *applying) fits(action bundle.Action) bool {
	known := a.Policy.Action(action.Name)
	return known != nil && slices.Contains(known.Labels, a.Case.Triage.Label) && action.Target.Holds
}

// respond sets the response, and withdraws what is no longer in it.
func (a *applying) respond(said []agent.Action) {
	s, was := &a.Case.Remediation, a.before.Remediation.Actions
	given := a.groundActions(said)
	var response []bundle.Action
	add := func(list []bundle.Action, isWanted func(bundle.Action) bool) {
		for _, action := range list {
			if a.fits(action) && !hasAction(response, action) && (isWanted == nil || isWanted(action)) {
				response = append(response, action)
			}
		}
	}
	isExaminers := func(action bundle.Action) bool { return action.Author == bundle.ByExaminer }
	switch {
	case a.byExaminer() && len(given) > 0:
		add(was, func(action bundle.Action) bool { return isExaminers(action) && hasAction(given, action) })
		add(given, nil)
	case !a.changed && a.Case.Triage.Label == a.before.Triage.Label && len(given) == 0:
		response = s.Actions
	default:
		if add(was, isExaminers); len(response) == 0 {
			add(each(a.remediate(), a.action), nil)
		}
		add(was, func(action bundle.Action) bool {
			return !a.byExaminer() || action.Author != bundle.ByRules && !a.isRefuted(action.Target.Record)
		})
		add(given, nil)
		// The rules only watch when there is nothing else to do.
		if rest := slices.DeleteFunc(slices.Clone(response), func(x bundle.Action) bool { return x.Name == "monitor" && x.Author == bundle.ByRules }); len(rest) > 0 {
			response = rest
		}
	}
	s.Actions, s.Withdrawn = response, slices.DeleteFunc(slices.Concat(s.Withdrawn, was), func(action bundle.Action) bool { return hasAction(response, action) })
	for _, list := range [][]bundle.Action{s.Actions, s.Withdrawn} {
		for i := range list {
			list[i].Episode = episode.Of(a.Case, list[i].Target.Record)
		}
	}
}

// remediate returns the rules' response. The rules answer only the gravest episode, and an assistant's findings can
// make any episode the gravest. So this also answers each attack that those findings have pushed down the list.
func (a *applying) remediate() []agent.Action {
	t, findings := &a.Case.Triage, a.Case.Findings()
	all, actions := t.Episodes, a.again.Remediate().Actions
	isAssistants := func(n int) bool { return findings[n-1].Author == bundle.ByAssistant }
	for i := 1; t.Label == bundle.TruePositive && i < len(all) && slices.ContainsFunc(episode.Findings(&all[i-1]), isAssistants); i++ {
		if episode.Judge(findings, slices.DeleteFunc(episode.Findings(&all[i]), isAssistants)).Confidence > 0 {
			t.Episodes = all[i:]
			actions = append(actions, a.again.Remediate().Actions...)
		}
	}
	t.Episodes = all
	return actions
}

func (a *applying) groundActions(said []agent.Action) (given []bundle.Action) {
	for i, x := range said {
		if whole := append(a.AnyQuote(), claim.Quote{}); x.Target.Record == 0 {
			x.Target = whole[0]
		}
		action := a.action(x)
		if action.Credit = a.credit; !a.fits(action) && len(a.problems) == 0 {
			a.problems.Add(examiner.Item("actions", i), "%s is only for a case labelled one of %v, and this one is %s. Give that label, or another action",
				action.Name, a.Policy.Action(action.Name).Labels, a.Case.Triage.Label)
		}
		given = append(given, action)
	}
	return given
}

// isRefuted reports whether a record is quoted, but only by findings that have no weight.
func (a *applying) isRefuted(record int) (refuted bool) {
	for _, f := range a.Case.Findings() {
		if slices.Contains(claim.QuotedRecords(f), record) {
			if refuted = !f.HasWeight(); !refuted {
				return false
			}
		}
	}
	return refuted
}

// challengeAgain redoes the challenge. A model's own objections are kept, since the model cannot be asked again. No
// objection can reject an examiner's label, though the structural checks still can.
func (a *applying) challengeAgain() {
	was, reply := &a.before.Challenge, a.again.Challenge()
	atLeast := func(v bundle.Verdict) {
		reply.Verdict = bundle.Verdicts[max(slices.Index(bundle.Verdicts, reply.Verdict), slices.Index(bundle.Verdicts, v))]
	}
	byModel := was.Agent.Backend == bundle.Model
	for i := range reply.Objections {
		reply.Objections[i].ByCode = byModel
	}
	for _, o := range was.Objections {
		if byModel && !o.ByCode {
			reply.Objections = append(reply.Objections, agent.Objection{Ground: o.Ground, Reason: o.Reason.Value})
			atLeast(was.Opinion)
		}
	}
	findings := a.Case.Findings()
	for i, f := range findings {
		if f.HasWeight() && isDisputed(f) {
			reply.Objections = append(reply.Objections, agent.Objection{
				Ground: "finding_disputed", Reason: bundle.Text("An assistant disputes finding " + strconv.Itoa(i+1) + ", and no examiner has ruled on it."), ByCode: byModel,
			})
			atLeast(bundle.Escalate)
		}
	}
	if a.Case.Triage.Author == bundle.ByExaminer && reply.Verdict == bundle.Reject {
		reply.Verdict = bundle.Escalate
	}
	// A model's summary may cite only findings with weight. Its reply is still sealed.
	if s := was.Summary; s != nil && slices.ContainsFunc(s.Findings, func(n int) bool { return !findings[n-1].HasWeight() }) {
		a.Case.Challenge.Summary = nil
	}
	a.challenge(reply)
}

func isDisputed(f *bundle.Finding) bool {
	votedBy := func(author bundle.Author) bool {
		return slices.ContainsFunc(f.Votes, func(v bundle.Vote) bool { return v.Author == author })
	}
	return votedBy(bundle.ByAssistant) && !votedBy(bundle.ByExaminer)
}
