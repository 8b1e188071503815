package report

import (
	"fmt"
	"slices"
	"strings"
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

// passWords say no more than each question's checks show.
var passWords = map[string]string{
	verifier.Unchanged.Title: "Yes",
	verifier.Follows.Title:   "The quotes and the gate do",
	verifier.Who.Title:       "A key that you trust",
	verifier.When.Title:      "Established",
	verifier.Complete.Title:  "Nothing is withheld",
}

func answer(q verifier.Question, result verifier.Result) string {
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

// conclusion never lets a label stand alone that the case's own checks threw out.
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

// proposer says whose the label is, and who else had a hand in the case.
func proposer(c *bundle.Case) string {
	text := agentsText(c)
	if c.Triage.By != 0 {
		text = capital(authorName(c, c.Triage.Credit)) + ". Before that: " + strings.ToLower(text[:1]) + text[1:]
	}
	var others []string
	for i, given := range c.Investigation.Contributions {
		if who := authorName(c, bundle.Credit{Author: given.Author, By: i + 1}); who != authorName(c, c.Triage.Credit) && !slices.Contains(others, who) {
			others = append(others, who)
		}
	}
	if len(others) > 0 {
		text += " With work by " + bundle.List(others, func(who string) string { return who }) + "."
	}
	return text
}

// agentsText gives a model no credit for a label or a finding of the rules'.
func agentsText(c *bundle.Case) string {
	var models []string
	for _, a := range c.Agents() {
		if a.Model != nil && !slices.Contains(models, prose(*a.Model)) {
			models = append(models, prose(*a.Model))
		}
	}
	model, first := "A language model ("+strings.Join(models, ", ")+")", c.Triage.Credit
	if len(c.Triage.Overruled) > 0 {
		first = c.Triage.Overruled[0].Credit
	}
	switch {
	case len(models) == 0 && len(c.Investigation.Contributions) > 0:
		return "Built-in rules."
	case len(models) == 0:
		return "Built-in rules; no language model was used."
	case first.Author == bundle.ByRules:
		return "Built-in rules. " + model + " took part, but the label is not its own." + modelsShare(c)
	}
	return model + ", whose replies are recorded in the case." + modelsShare(c)
}

// modelsShare is "" in format 1, which does not say who made a finding.
func modelsShare(c *bundle.Case) string {
	made := map[bundle.Author]int{}
	for _, f := range c.Findings() {
		made[f.Author]++
	}
	switch own, rules := made[bundle.ByModel], made[bundle.ByRules]; {
	case rules == 0:
		return ""
	case own == 0:
		return " It made no finding, and the built-in rules made " + display.Number(rules) + "."
	default:
		return " It made " + display.Count(own, "finding") + ", and the built-in rules " + display.Number(rules) + "."
	}
}

// prose returns a part's text, or the mark of a withheld one.
func prose(p bundle.Part[bundle.Text]) string {
	if p.Withheld {
		return withheld
	}
	return clip(p.Value)
}

// quoteStatus never says "found" on the sealer's word alone.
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

// absenceText never lets a search of the kept records read as one of all that were read.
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
