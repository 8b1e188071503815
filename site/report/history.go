package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
)

const sealersStatement = "This is the sealer’s statement."

var gradeWords = map[bundle.Label]string{
	bundle.TruePositive: "true", bundle.BenignPositive: "benign", bundle.FalsePositive: "false", bundle.Inconclusive: "inconclusive",
}

// Prediction says what the graded history expects of a case, and why.
func Prediction(c *bundle.Case) string {
	past := c.Intake.History
	if past == nil {
		return "None was used."
	}
	agreement := "which is also the agents’ label"
	if past.Label != c.Triage.Label {
		agreement = "which is not the agents’ label"
	}
	sentences := []string{fmt.Sprintf("It predicts “%s”, %s.", LabelNames[past.Label], agreement)}
	if past.Basis.Withheld {
		sentences = append(sentences, "The counts behind that are "+withheld+".")
	} else if basis := &past.Basis.Value; len(basis.Precedents) > 0 {
		sentences = append(sentences, precedentSentences(basis, past.Label)...)
	}
	if past.Synthetic {
		sentences = append(sentences, "The history is synthetic: its cases were made up.")
	}
	return strings.Join(append(sentences, sealersStatement), " ")
}

func precedentSentences(basis *bundle.Basis, label bundle.Label) (sentences []string) {
	say := func(format string, t bundle.Tally) {
		if t.Total() > 0 {
			sentences = append(sentences, fmt.Sprintf(format,
				fmt.Sprintf("graded %s in %s of %s", gradeWords[label], display.Number(casesGraded(t, label)), display.Count(t.Total(), "past case"))))
		}
	}
	lead := basis.Precedents[0]
	switch {
	case lead.Detector.Total() > 0:
		say("This detector, in this organisation, was %s.", lead.Detector)
		if lead.Title != lead.Detector {
			say("With this title, it was %s.", lead.Title)
		}
	case basis.Organisation.Total() > 0:
		say("This organisation has never graded this detector; its other incidents were %s.", basis.Organisation)
	default:
		sentences = append(sentences, "It has no case of this organisation.")
	}
	if lead.Detector.Total() == 0 {
		say("In other organisations, this detector was %s.", lead.Elsewhere)
	}
	if lead.Detector.Total()+lead.Elsewhere.Total() == 0 {
		say("Alerts of this category were %s.", lead.Category)
	}
	if len(basis.Precedents) > 1 {
		sentences = append(sentences, fmt.Sprintf("That is for the alert of record %d; the incident has other kinds too.", lead.Record))
	}
	return sentences
}

var methodWords = map[bundle.Method]string{
	bundle.FixedHistory: "With this history", bundle.CrossValidated: "In cross-validation", bundle.TimeOrdered: "When later incidents were judged by earlier ones",
}

func errorRateText(e *bundle.ErrorRate) string {
	if e == nil {
		return "Not measured."
	}
	incidents, whose := "graded incident", "had seen"
	if e.Synthetic {
		incidents = "synthetic incident"
	}
	if !e.Seen {
		whose = "had not seen"
	}
	how := cmp.Or(methodWords[e.Method], "By the method “"+idText(e.Method)+"”")
	permille := (int64(e.Wrong)*1000 + int64(e.Incidents)/2) / int64(e.Incidents)
	return fmt.Sprintf("%s, the label was wrong for %s of %s (%d.%d%%) from organisations that the history %s. "+
		"Closed with no human: %s, among them %s of the %s. %s", how, display.Number(e.Wrong), display.Count(e.Incidents, incidents), permille/10, permille%10,
		whose, display.Number(e.Closed), display.Number(e.ClosedAttacks), display.Count(e.Attacks, "real attack"), sealersStatement)
}

// historyVerdict stands beside the agents' label.
func historyVerdict(c *bundle.Case) string {
	if past := c.Intake.History; past.Label != c.Triage.Label {
		return "Graded history predicts otherwise: " + strings.ToLower(LabelNames[past.Label]) + "."
	}
	return "Graded history predicts the same."
}

func historySection(c *bundle.Case) g.Node {
	past := c.Intake.History
	if past == nil {
		return nil
	}
	return section("past", "Graded history",
		quiet("The sealer’s statement: the verifier does not have the history, and checks none of these counts."),
		h.P(g.Text(Prediction(c))), h.P(g.Text(scoreText(past))),
		unlessWithheld(past.Basis, func(basis bundle.Basis) g.Node {
			return g.Group{
				Table([]string{"Alert of", "This detector, here", "With this title", "This detector, elsewhere", "This category, anywhere"}, g.Map(basis.Precedents, func(p bundle.Precedent) g.Node {
					return h.Tr(h.Td(recordLink(p.Record)), cells(tallyText(p.Detector), tallyText(p.Title), tallyText(p.Elsewhere), tallyText(p.Category)))
				})),
				h.Dl(
					term("This organisation", g.Text(tallyText(basis.Organisation))),
					term("Similar cases", evidenceList(basis.Similar)),
					term("History’s SHA-256", evidence(basis.Digest.String())),
				),
			}
		}),
	)
}

func scoreText(past *bundle.History) string {
	text := "The history’s score for its prediction is " + confidenceText(past.Score) + "."
	for _, b := range slices.Backward(past.Bins) {
		if b.From <= past.Score {
			text += fmt.Sprintf(" In the same band of scores, it was right in %s of %s.", display.Number(b.Right), display.Count(b.Total, "past case"))
			break
		}
	}
	if past.Basis.Value.LeftOut {
		text += " It holds this very incident, which was left out of every count."
	}
	return text
}

func tallyText(t bundle.Tally) string {
	if t.Total() == 0 {
		return "no past case"
	}
	return fmt.Sprintf("%s true, %s benign, %s false", display.Number(t.True), display.Number(t.Benign), display.Number(t.False))
}

func printHistory(p *printer, c *bundle.Case) {
	p.line("  Graded history: %s", Prediction(c))
	if past := c.Intake.History; past != nil {
		p.line("    %s", scoreText(past))
		if similar := past.Basis.Value.Similar; len(similar) > 0 {
			p.line("    Similar cases: %s", join(similar, ", ", clip))
		}
	}
	p.line("  Error rate: %s", errorRateText(c.Intake.ErrorRate))
}

func casesGraded(t bundle.Tally, grade bundle.Label) int {
	return map[bundle.Label]int{bundle.TruePositive: t.True, bundle.BenignPositive: t.Benign, bundle.FalsePositive: t.False}[grade]
}
