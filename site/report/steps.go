package report

import (
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/evidence/coverage"
)

// stepResults says in a word or two what each stage gave.
func stepResults(c *bundle.Case) [len(bundle.Stages)]string {
	clusters := withheld
	if grouping := c.Correlation.Grouping; !grouping.Withheld {
		clusters = display.Count(len(grouping.Value.Clusters), "cluster")
	}
	read, _, _ := c.Counts()
	return [...]string{
		display.Count(read, "record"), ownFindings(&c.Detection.Agent, c.Detection.Findings), clusters, ownFindings(&c.Investigation.Agent, c.Investigation.Findings),
		LabelNames[c.Triage.Label], display.Count(len(c.Remediation.Actions), "action"), string(c.Challenge.Verdict), string(c.Gate.Route),
	}
}

// ownFindings counts for a stage's agent only what it found: a model's stage holds the rules' findings too.
func ownFindings(a *bundle.Agent, findings []bundle.Finding) string {
	own := 0
	for _, f := range findings {
		// Format 1 names no author.
		if byModel := f.Author == bundle.ByModel || strings.HasPrefix(f.Rule, "model/"); f.By == 0 && byModel == (a.Backend == bundle.Model) {
			own++
		}
	}
	if own == len(findings) {
		return display.Count(own, "finding")
	}
	return display.Number(own) + " of " + display.Count(len(findings), "finding")
}

// stepAuthors says whose a stage's results are, unless they are all the rules'.
func stepAuthors(c *bundle.Case, stage int) g.Node {
	var credits []bundle.Credit
	noun := "finding"
	switch bundle.Stages[stage] {
	case "detection", "investigation":
		findings := c.Detection.Findings
		if bundle.Stages[stage] == "investigation" {
			findings = c.Investigation.Findings
		}
		for _, f := range findings {
			credits = append(credits, f.Credit)
		}
	case "triage":
		credits, noun = []bundle.Credit{c.Triage.Credit}, "label"
	case "remediation":
		noun = "action"
		for _, a := range c.Remediation.Actions {
			credits = append(credits, a.Credit)
		}
	}
	var authors []bundle.Credit
	counts := map[bundle.Credit]int{}
	for _, credit := range credits {
		if counts[credit]++; counts[credit] == 1 {
			authors = append(authors, credit)
		}
	}
	if c.Format < 2 || len(credits) == 0 || counts[bundle.Credit{Author: bundle.ByRules}] == len(credits) && agentOf(c, stage).Backend == bundle.Builtin {
		return nil
	}
	return term("Authors", g.Text(join(authors, "; ", func(credit bundle.Credit) string {
		return display.Count(counts[credit], noun) + " by " + authorName(c, credit)
	})+"."))
}

// agentOf returns nil for the first and the last stage, which are code alone.
func agentOf(c *bundle.Case, stage int) *bundle.Agent {
	if agents := c.Agents(); 1 <= stage && stage <= len(agents) {
		return agents[stage-1]
	}
	return nil
}

func (v View) steps(b *bundle.Bundle) g.Node {
	c := b.Case
	work := g.Map(modelWork(c), func(line string) g.Node { return h.P(g.Text(line)) })
	if !v.isFull() {
		return g.If(len(work) > 0, section("steps", "Every step", work))
	}
	var list g.Group
	for i, result := range stepResults(c) {
		list = append(list, h.Details(h.Class("row"), h.Summary(h.Span(g.Textf("%d. %s", i+1, capital(bundle.Stages[i]))), g.Text(" "+result)), v.step(c, i)))
	}
	return g.Group{onPaper(work), onScreen(section("steps", "Every step", work, sequencePicture(c), list))}
}

func (v View) step(c *bundle.Case, stage int) g.Node {
	facts, parts := g.Group{term("Ended", g.Text(timeText(c.Times[stage])+", by the sealer’s clock"))}, g.Group{}
	if a := agentOf(c, stage); a != nil {
		by := "Built-in rules"
		if a.Model != nil {
			by = "The language model " + prose(*a.Model)
		}
		facts = append(facts, term("Done by", g.Text(by)), stepAuthors(c, stage), term("Was shown", v.spanLinks("saw-"+strconv.Itoa(stage), a.Saw)))
		parts = v.calls(a.Calls)
	}
	if stage == 0 {
		facts = append(facts, term("Records", g.Text(countsText(v.Shown())+".")))
	}
	for i := 0; bundle.Stages[stage] == "investigation" && i < len(c.Investigation.Contributions); i++ {
		given := &c.Investigation.Contributions[i]
		name := contributorName(c, i)
		if given.Author == bundle.ByAssistant {
			parts = append(parts, h.Div(g.Text(capital(name)+" saw: "), v.spanLinks("seen-by-"+strconv.Itoa(i+1), given.Saw)))
		}
		parts = append(parts, v.partOnDemand("The work of "+name, given.Work), v.calls(given.Calls))
	}
	if bundle.Stages[stage] == "detection" {
		matched, verb := len(c.Detection.Rules), "matched"
		for _, rule := range c.Detection.Rules {
			if coverage.IsIndicators(rule.Value) {
				matched, parts = matched-1, append(parts, v.partOnDemand("Threat intelligence: the indicators that matched", rule))
				continue
			}
			lines := "\n" + string(rule.Value)
			if strings.Contains(lines, "\ncorrelation:") || strings.Contains(lines, "\nfilter:") {
				verb = "matched, silenced a match or belong to a correlation"
			}
			_, title, _ := strings.Cut(lines, "\ntitle:")
			title, _, _ = strings.Cut(title, "\n")
			parts = append(parts, v.partOnDemand("Rule: "+Shorten(strings.TrimSpace(title), 100), rule))
		}
		if setup := c.Intake.Setup; setup != nil && setup.Value.Rules > 0 {
			facts = append(facts, term("Sigma rules", g.Textf("%s were run, and %s %s. Their digest is ", display.Number(setup.Value.Rules), display.Number(matched), verb),
				evidence(setup.Value.RulesDigest.String())))
		}
	}
	if rounds := c.Investigation.Rounds; bundle.Stages[stage] == "investigation" && rounds > 0 {
		facts = append(facts, term("Skeptics", g.Text("Code tried the findings, in "+display.Count(rounds, "round")+".")))
	}
	return g.Group{h.Dl(facts), parts, g.If(v.isLive(), onDemand("This step’s line in the ledger", "step", stage+1))}
}

func (v View) calls(list []bundle.Call) (parts g.Group) {
	for i, call := range list {
		asked, answered := "Prompt", "The model’s reply"
		if call.Tool != "" {
			asked, answered = "Call to the tool “"+call.Tool+"”", "The tool’s answer"
		}
		number := strconv.Itoa(i+1) + ". "
		parts = append(parts, v.partOnDemand(number+asked, call.Prompt), v.partOnDemand(number+answered, call.Reply))
	}
	return parts
}

func (v View) partOnDemand(title string, p bundle.Part[bundle.Text]) g.Node {
	if p.Withheld {
		return h.P(g.Text(title + " " + withheld))
	}
	return g.If(v.isLive(), onDemand(title, "text", p.Number))
}

// onDemand is filled by the module when it is opened.
func onDemand(title, what string, n int) g.Node {
	return h.Details(h.Class("demand"), h.Summary(h.Data(what, strconv.Itoa(n)), g.Text(title)), h.Div())
}

// Part returns the text in part n: a prompt, a reply or a rule.
func (v View) Part(n int) g.Node {
	canonical, _, _ := v.Shown().Opening(n)
	var text bundle.Text
	if text.UnmarshalJSON(canonical) != nil {
		text = bundle.Text(canonical)
	}
	return setOut(string(text))
}

// setOut keeps the sealed text beside the one that is easier to read.
func setOut(sealed string) g.Node {
	text := readable(sealed)
	if text == strings.TrimRight(sealed, "\n") || !strings.ContainsAny(sealed, "{[") {
		return longText(sealed)
	}
	return g.Group{longText(text), h.Details(h.Class("sealed"), h.Summary(g.Text("As it is sealed")), longText(sealed))}
}

// Step returns line n of the ledger.
func (v View) Step(n int) g.Node {
	if n < 1 || n > len(bundle.Stages) {
		return g.Group{}
	}
	return longText(string(v.Shown().Links[n-1].Line))
}

func longText(text string) g.Node {
	return h.Pre(h.TabIndex("0"), evidence(display.VisibleLines(text)))
}

func sequencePicture(c *bundle.Case) g.Node {
	const width, gap = 96, 16
	var d drawing
	for i, result := range stepResults(c) {
		x, by, class := i*(width+gap), "code", "hollow"
		if a := agentOf(c, i); a != nil {
			if by, class = "rules", "tint"; a.Backend == bundle.Model {
				by = "model, " + display.Count(len(a.Calls), "call")
			}
			if a.FellBack {
				class, result = "bad", "fell back"
			}
		}
		d.box(x+1, 1, width-2, 48, class)
		d.text(x+width/2, 17, "mid", capital(bundle.Stages[i]))
		d.text(x+width/2, 35, "mid small", by)
		// A large count takes a line of its own.
		if number, noun, _ := strings.Cut(result, " "); strings.Contains(number, ",") {
			result = number
			d.text(x+width/2, 84, "mid", noun)
		}
		d.text(x+width/2, 66, "mid", result)
		if i > 0 {
			d.arrow(x-gap+2, x-2, 25, "line")
		}
	}
	return d.figure("sequence", "The agents’ sequence", "Six agents work between two steps of plain code. Under each is what it gave.", 96)
}
