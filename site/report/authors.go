package report

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/display"
)

// Who had a hand in a case.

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

// contributorName is the name of the author of contribution i, counted from 0.
func contributorName(c *bundle.Case, i int) string {
	return authorName(c, bundle.Credit{Author: c.Investigation.Contributions[i].Author, By: i + 1})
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

// proposer says whose the label is, and who else had a hand in the case.
func proposer(c *bundle.Case) string {
	text := agentsText(c)
	if c.Triage.By != 0 {
		text = capital(authorName(c, c.Triage.Credit)) + ". Before that: " + strings.ToLower(text[:1]) + text[1:]
	}
	var others []string
	for i := range c.Investigation.Contributions {
		if who := contributorName(c, i); who != authorName(c, c.Triage.Credit) && !slices.Contains(others, who) {
			others = append(others, who)
		}
	}
	if len(others) > 0 {
		text += " With work by " + bundle.List(others, func(who string) string { return who }) + "."
	}
	return text
}

// agentsText says whether rules or a model gave the first label, and how many findings each made.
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
