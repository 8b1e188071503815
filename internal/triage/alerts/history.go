package alerts

import (
	"slices"

	"exhibit/bundle"
	"exhibit/internal/evidence/incident"
	"exhibit/internal/triage/agent"
	"exhibit/internal/triage/history"
	"exhibit/verifier/derive"
)

// mostAttack is the highest score for an attack that any alert of a dismissed
// incident may have. The gate's floor counts all wrong labels alike, and a closed
// attack is far worse than a false positive that was called benign.
const mostAttack = 200

// informedHistory returns the history, unless it knows neither the organisation
// nor such an alert, and so only guesses at the commonest grade.
func (a *Agents) informedHistory() *bundle.History {
	h := a.Case.Intake.History
	if h == nil || len(h.Basis.Value.Precedents) == 0 {
		return nil
	}
	lead := h.Basis.Value.Precedents[0]
	if h.Basis.Value.Organisation.Total()+lead.Elsewhere.Total()+lead.Category.Total() == 0 {
		return nil
	}
	return h
}

func (a *Agents) historyAgrees() bool {
	h := a.informedHistory()
	return h != nil && h.Label == a.Case.Triage.Label
}

// supportedConfidence is the most that both history's score and its table bear out.
func (a *Agents) supportedConfidence(label bundle.Label) int {
	h := a.Case.Intake.History
	if calibrated := derive.Calibrated(h, label); calibrated != nil {
		return min(h.Score, *calibrated)
	}
	return 0
}

// weighHistory lets past grades decide, since they foretell an analyst's answer
// far better than the detectors' verdicts. The challenger still holds those
// verdicts against the label.
func (a *Agents) weighHistory(byRules agent.Triage) agent.Triage {
	h := a.informedHistory()
	if h == nil {
		return byRules
	}
	basis := &h.Basis.Value
	lead, seen := basis.Precedents[0], basis.Organisation.Total() > 0
	known := lead.Detector.Total()+lead.Elsewhere.Total() > 0
	if (!seen || !known) && byRules.Label != bundle.Inconclusive && h.Label != byRules.Label && h.Label != bundle.TruePositive {
		byRules.Reasons += " The graded history says otherwise, but it lacks cases of this organisation or of this detector."
		return byRules
	}
	source := "how this organisation graded the quoted detector before"
	switch {
	case !seen && !known:
		source = "how others graded alerts of the quoted category, since it knows neither this organisation nor this detector"
	case !seen:
		source = "how other organisations graded the quoted detector, since this one has no graded case"
	case lead.Detector.Total() == 0:
		source = "this organisation's grades for other detectors, and any that others gave the quoted one, since it has never graded that"
	}
	t := agent.Triage{Label: h.Label, Confidence: agent.Confidence(a.supportedConfidence(h.Label))}
	switch byRules.Label {
	case h.Label:
		t.RestsOn, t.Reasons = byRules.RestsOn, text("%s The graded history agrees, going by %s.", byRules.Reasons, source)
	case bundle.Inconclusive:
		t.Reasons = text("The records alone do not decide it. The label is the graded history's prediction, going by %s.", source)
	default:
		t.Reasons = text("The records alone would give %s. The label is the graded history's prediction instead, going by %s.", byRules.Label, source)
	}
	for _, field := range []bundle.Text{"DetectorId", "AlertTitle", "Title", "Category", "OrgId", "TenantId", incident.WorkspaceField} {
		if q := a.Quote(lead.Record, field); a.Holds(q) {
			t.Quotes = append(t.Quotes, q)
		}
	}
	return t
}

// HistoryObjections returns the challenger's objections that come from graded
// history. They hold whichever agents made the steps.
func (a *Agents) HistoryObjections() []agent.Objection {
	return slices.DeleteFunc([]agent.Objection{
		{Ground: bundle.EvidenceContradicts, Reason: a.contraryPrecedent()},
		{Ground: bundle.OutOfProportion, Reason: a.unansweredAttack()},
		{Ground: bundle.Miscalibrated, Reason: a.thinPrecedent()},
	}, func(o agent.Objection) bool { return o.Reason == "" })
}

// gravestPrecedent returns the kind of alert that is likeliest to be an attack.
func (a *Agents) gravestPrecedent() (gravest bundle.Precedent) {
	if h := a.Case.Intake.History; h != nil {
		for _, p := range h.Basis.Value.Precedents {
			if p.Attack > gravest.Attack {
				gravest = p
			}
		}
	}
	return gravest
}

func (a *Agents) contraryPrecedent() bundle.Text {
	if p := a.gravestPrecedent(); a.dismisses() && p.Attack >= bundle.Certain/2 {
		return text("The label dismisses the incident, but by the graded history the alert of record %d is usually a real attack.", p.Record)
	}
	return ""
}

// thinPrecedent objects to a dismissal that history does not bear out for every alert.
func (a *Agents) thinPrecedent() bundle.Text {
	h := a.Case.Intake.History
	if h == nil || !a.dismisses() {
		return ""
	}
	if a.Case.Intake.MergedInto != nil {
		return "The incident was merged into another, whose alerts may change what its own mean."
	}
	if n := h.Basis.Value.Unfamiliar; n > 0 {
		return text("This organisation has no graded case of the detector in record %d.", n)
	}
	for n, kind := range history.Alerts(a.Case.Records) {
		if kind.Detector == "" || !a.Holds(a.Quote(n, "DetectorId")) && !a.Holds(a.Quote(n, "Title")) {
			return text("Record %d names no detector, so no past case speaks for it.", n)
		}
	}
	if p := a.gravestPrecedent(); p.Attack > mostAttack {
		return text("By the graded history, the alert of record %d has more than 1 chance in %d of being a real attack.", p.Record, bundle.Certain/mostAttack)
	}
	// The gate goes by the score's bin, and in a wide bin a low score gets credit for the higher ones.
	belowFloor := func(proposed bundle.Action) bool {
		action := a.Policy.Action(proposed.Name)
		return action != nil && h.Score < action.Floor
	}
	if slices.ContainsFunc(a.Case.Remediation.Actions, belowFloor) {
		return "The history's own score is below what the action needs."
	}
	return ""
}

// unansweredAttack keeps a well-attested attack from passing the gate because
// nothing but watching was proposed.
func (a *Agents) unansweredAttack() bundle.Text {
	contains := func(proposed bundle.Action) bool {
		action := a.Policy.Action(proposed.Name)
		return action == nil || derive.AtLeast(action.Risk, bundle.Medium)
	}
	if a.Case.Intake.History != nil && a.Case.Triage.Label == bundle.TruePositive && !slices.ContainsFunc(a.Case.Remediation.Actions, contains) {
		return "The label calls it an attack, and no action contains it. A human should decide what does."
	}
	return ""
}
