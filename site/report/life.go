package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"exhibit/bundle"
)

// Who had a hand in a case, and what came before this revision.

// authorName is "" where the case does not say.
func authorName(c *bundle.Case, credit bundle.Credit) string {
	if credit.By > 0 && c.Investigation.Contributions[credit.By-1].Name.Withheld {
		return map[bundle.Author]string{bundle.ByAssistant: "an AI assistant", bundle.ByExaminer: "an examiner"}[credit.Author]
	}
	switch c.AuthorOf(credit) {
	case bundle.ByRules:
		return "the built-in rules"
	case bundle.ByModel:
		return "the language model"
	case bundle.ByAssistant:
		return "an AI assistant that calls itself “" + prose(c.Investigation.Contributions[credit.By-1].Name) + "”"
	case bundle.ByExaminer:
		return "the examiner “" + prose(c.Investigation.Contributions[credit.By-1].Name) + "”"
	}
	return ""
}

// byline is a clause that names the author, or "".
func byline(c *bundle.Case, credit bundle.Credit) string {
	if name := authorName(c, credit); name != "" {
		return ", by " + name
	}
	return ""
}

// actionByline is silent where the rules did everything, which the case says once.
func actionByline(c *bundle.Case, a *bundle.Action) string {
	if c.Remediation.Agent.Backend == bundle.Builtin && len(c.Investigation.Contributions) == 0 {
		return ""
	}
	return byline(c, a.Credit)
}

var revisionReasons = map[string]string{
	"evidence":  "the evidence changed",
	"settings":  "the settings changed",
	"release":   "a later release judged it again",
	"fallback":  "a step that had failed was run again",
	"rejection": "an earlier revision stands against closing it",
	"examiner":  "an examiner worked on it",
}

// lifeLines are names and values, for pages and terminals.
func lifeLines(c *bundle.Case) (lines [][2]string) {
	if f := c.Intake.Follows; f != nil {
		lines = append(lines, [2]string{"Why it was revised", followsText(f, c.Revision-1)})
	}
	for _, o := range overrulings(c) {
		heading, verb := "Overruled", "changed it to “"+LabelNames[o.label]+"”"
		if o.label == o.Label {
			heading, verb = "Concluded again", "came to the same label"
		}
		lines = append(lines, [2]string{heading, fmt.Sprintf("“%s”%s: %s %s %s: %s",
			LabelNames[o.Label], byline(c, o.Credit), prose(o.Reasons), capital(authorName(c, o.by)), verb, prose(o.why))})
	}
	if into := c.Intake.MergedInto; into != nil {
		lines = append(lines, [2]string{"Merged into", "The incident " + prose(*into) + "."})
	}
	return lines
}

func revisionReason(f *bundle.Follows) string {
	return capital(bundle.List(f.Reasons, func(name string) string { return cmp.Or(revisionReasons[name], "for the reason “"+words(name)+"”") })) + "."
}

func isRevived(f *bundle.Follows) bool { return f.Held && slices.Contains(f.Reasons, bundle.Revival) }

func followsText(f *bundle.Follows, before int) string {
	if isRevived(f) {
		return fmt.Sprintf("The case was erased up to revision %d, and was then brought back from its evidence. What the erased revisions concluded is not known.", before)
	}
	sentences := []string{revisionReason(f)}
	if f.Note != nil {
		sentences = append(sentences, "The sealer’s note: “"+prose(*f.Note)+"”")
	}
	sentences = append(sentences, fmt.Sprintf("Revision %d was “%s”, with the challenge “%s” and the gate “%s”.", before, LabelNames[f.Label], f.Verdict, f.Route))
	if f.Rejected {
		sentences = append(sentences, "A reviewer rejected it.")
	}
	if f.Held {
		sentences = append(sentences, "An earlier revision was a true positive, was rejected or was erased.")
	}
	return strings.Join(sentences, " ")
}
