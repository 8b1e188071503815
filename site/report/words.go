package report

import (
	"fmt"
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/verifier"
)

// The words that pages and terminals share.

const (
	withheld  = "‹withheld›"
	simulated = "Remediation is simulated: nothing was carried out."
)

// LabelNames gives each label in plain words.
var LabelNames = map[bundle.Label]string{
	bundle.TruePositive:   "True positive",
	bundle.BenignPositive: "Benign positive",
	bundle.FalsePositive:  "False positive",
	bundle.Inconclusive:   "Inconclusive",
}

var labelMeanings = map[bundle.Label]string{
	bundle.TruePositive:   "the evidence is judged to show a real attack",
	bundle.BenignPositive: "the activity is judged real, but expected or harmless",
	bundle.FalsePositive:  "the alerts are judged to be mistaken",
	bundle.Inconclusive:   "the evidence does not decide whether this was an attack",
}

var routeMeanings = map[bundle.Route]string{
	bundle.Auto:   "The policy lets these actions go ahead without a human.",
	bundle.Review: "The policy sends this case to a human for review.",
}

// routeText says what an open gate rests on: of all that the gate reads, only the history is not derived from the records.
func (v View) routeText(gate *bundle.Gate) string {
	text := routeMeanings[gate.Route]
	if gate.Route == bundle.Auto && !passed(v.Report, verifier.CheckHistory) {
		text += " That is on the sealer’s word alone: the graded history behind it was not checked."
	}
	if gate.SpotCheck {
		text += " It was picked for a human’s spot check."
	}
	return text
}

// passWords answer each question whose checks passed. None may claim more than those checks show.
var passWords = map[string]string{
	verifier.Unchanged.Title: "Yes",
	verifier.Follows.Title:   "The quotes and the gate do",
	verifier.Who.Title:       "A key that you trust",
	verifier.When.Title:      "Established",
	verifier.Complete.Title:  "Nothing is withheld",
}

func answerText(q verifier.Question, result verifier.Result) string {
	switch result {
	case verifier.Pass:
		return passWords[q.Title]
	case verifier.Fail:
		return "No"
	}
	return "Not established"
}

// outcomeMeanings say what it is for each check or rule to be met.
var outcomeMeanings = map[string]string{
	"VER-001": "The decision rests on quotes, and each is in its record",
	"VER-002": "Each action is in the catalogue, and its target is in the evidence",
	"VER-003": "Each action fits the label",
	"VER-004": "High confidence is not claimed over many gaps",
	"VER-005": "No high-risk action is proposed without high confidence",
	"VER-006": "High confidence is not claimed without a technique or a similar case",
	"VER-007": "No stage fell back to its default",
	"VER-008": "No grave finding is dismissed while it has weight",
	"POL-001": "There is an action, and every action is low-risk",
	"POL-002": "The decision rests on quotes, and all of them hold",
	"POL-003": "The actions fit the label",
	"POL-004": "Graded history supports the confidence that the actions need",
	"POL-005": "The challenge ended in acceptance",
	"POL-006": "No stage fell back to its default",
	"POL-007": "The case is an incident’s alerts, and not a collection of files",
	"POL-008": "All of the evidence was read and examined",
	"POL-009": "No earlier revision was a true positive or was rejected",
	"POL-010": "No examiner or assistant had a hand in the case",
}

// conclusion gives the label and its meaning or, if the case's own checks rejected the label, why they did.
func conclusion(c *bundle.Case) string {
	label := LabelNames[c.Triage.Label]
	if c.Challenge.Verdict != bundle.Reject {
		return label + ": " + labelMeanings[c.Triage.Label] + "."
	}
	why := "the response that they proposed with it failed a check"
	if slices.Contains(c.Challenge.Checks, bundle.Outcome{ID: "VER-001"}) {
		why = "it does not rest on quotes that are in the evidence"
	} else if slices.Contains(c.Challenge.Checks, bundle.Outcome{ID: "VER-008"}) {
		why = "a grave finding still stands against it"
	} else if c.Challenge.Opinion == bundle.Reject {
		why = "the agent that challenges the others overruled it"
	}
	who := "the agents"
	if c.Triage.By != 0 {
		who = authorName(c, c.Triage.Credit)
	}
	return "Rejected: " + who + " proposed “" + label + "”, but " + why + "."
}

// prose returns a part's text, or the mark of a withheld one.
func prose(p bundle.Part[bundle.Text]) string {
	if p.Withheld {
		return withheld
	}
	return clip(p.Value)
}

// quoteStatus says "sealed as found" until the verifier has looked the quote up itself.
func quoteStatus(q bundle.Citation, r *verifier.Report) string {
	status := "not found"
	if q.Holds {
		status = "found"
	}
	if passed(r, verifier.CheckQuotes) {
		return "quote " + status
	}
	return "sealed as " + status
}

func passed(r *verifier.Report, id string) bool {
	return r != nil && r.Check(id) != nil && r.Check(id).Result == verifier.Pass
}

// ShortKey names a case where its incident's id may not be shown.
func ShortKey(key bundle.CaseKey) string { return key.String()[:8] }

// absenceText describes a search, and says whether it covered all the records that were read or only those that were kept.
func absenceText(c *bundle.Case, a *bundle.Absence) string {
	query := withheld
	if q := a.Query.Value; !a.Query.Withheld {
		query = conditions(q.Match)
		if len(q.Scope) > 0 {
			query += ", among those where " + conditions(q.Scope)
		}
		if q.Kind != "" {
			query += ", in records of the kind " + clip(q.Kind)
		}
	}
	text := fmt.Sprintf("%s searched, %d matched: %s", display.Count(a.Searched, "record"), a.Matched, query)
	switch read, _, kept := c.Counts(); {
	case a.All:
		return fmt.Sprintf("%s. That is out of all %s that were read. Only a replay can search those that the case does not keep.", text, display.Number(read))
	case kept < read:
		return fmt.Sprintf("%s. That is only among the %s kept, and says nothing of the other %s that were read.", text, display.Number(kept), display.Number(read-kept))
	}
	return text
}

func conditions(list []bundle.Condition) string {
	return join(list, " and ", func(c bundle.Condition) string {
		return fmt.Sprintf("%s %s %s", clip(c.Field), c.Operator, join(c.Values, " or ", clip))
	})
}

func confidenceText(n int) string {
	return fmt.Sprintf("%d.%02d", n/bundle.Certain, n%bundle.Certain/100)
}

func timeText(t time.Time) string {
	if t.IsZero() {
		return "no time given"
	}
	return bundle.TimeText(t)
}
