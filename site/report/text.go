package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/evidence/coverage"
	"exhibit/verifier"
)

// A printer builds text for a terminal, a line at a time. Whatever it is given
// stays on its line.
type printer struct{ strings.Builder }

func (p *printer) line(format string, args ...any) {
	p.WriteString(display.Visible(fmt.Sprintf(format, args...)) + "\n")
}

func (p *printer) terms(indent string, lines [][2]string) {
	for _, line := range lines {
		p.line("%s%s: %s", indent, line[0], line[1])
	}
}

// Text returns the case for a terminal, or "" if it may not be shown.
func (v View) Text() string {
	b := v.Shown()
	if b == nil {
		return ""
	}
	c, p := b.Case, new(printer)
	p.line("Incident %s  [%s]", prose(c.Intake.Incident), c.Marking)
	if c.Synthetic {
		p.line("Synthetic: this evidence was made up.")
	}
	told, isRetold := Told(b)
	narratives := narrativesOf(told)
	// retold draws a bar beside the publisher's words, as a page draws a frame around them.
	retold := func(write func(*printer)) {
		if !isRetold {
			write(p)
			return
		}
		apart := new(printer)
		write(apart)
		if apart.Len() > 0 {
			p.line("┌ %s", publishersWord)
		}
		for line := range strings.Lines(apart.String()) {
			p.WriteString("│ " + line)
		}
	}
	if len(b.Withheld) > 0 {
		p.line("Public copy: it withholds %s", withheldText(b, 3))
	}
	if isRetold {
		p.line("%s", retoldText(b))
	}
	retold(func(p *printer) { v.printOpening(p, told, v.opening(told, narratives)) })
	p.line("")
	p.line("%s", conclusion(c))
	for _, n := range v.notices(c, v.reviews()) {
		p.line("%s %s", n.lead, n.text)
	}
	p.line("  %s", prose(c.Triage.Reasons))
	v.printQuotes(p, "  ", c.Triage.Quotes)
	p.line("  Proposed by: %s", proposer(c))
	if s := c.Triage.Summary; s != nil && (s.Author != bundle.ByExaminer || s.Text.Withheld) {
		p.line("  The summary%s: %s", byline(c, s.Credit), prose(s.Text))
	}
	printModel(p, c)
	p.terms("  ", lifeLines(c))
	printHistory(p, c)
	retold(func(p *printer) { printNarratives(p, told, narratives) })
	printEvidence(p, b)
	v.printFindings(p, c)
	v.printResponse(p, c)
	v.printReviews(p)
	v.printWarrants(p)
	printNotes(p, c)
	return p.String()
}

func printEvidence(p *printer, b *bundle.Bundle) {
	c := b.Case
	p.line("")
	p.line("Case %s, revision %d, %s", c.Key, c.Revision, countsText(b))
	if kept := keptText(c); kept != "" {
		p.line("%s", kept)
	}
	p.line("Fingerprint %s", b.Fingerprint)
	p.terms("", custodyLines(c))
	references := coverage.References(c, "")
	for _, f := range references[:min(len(references), mostListed)] {
		if f.Format == coverage.UnusableFormat {
			p.line("%s: %s", clip(f.Name), clip(f.Reason))
			continue
		}
		p.line("Judged by %s (%s), SHA-256 %s: %s", clip(f.Name), clip(f.Format), f.SHA256, clip(f.Reason))
	}
	for i, n := range unreadSources(c) {
		if i == mostListed {
			p.line("More files were not read in full; --json lists them all.")
			break
		}
		s := &c.Intake.Sources[n-1]
		p.line("%s: %s", cmp.Or(clip(s.File.Value.Name), withheld), readingText(s))
	}
}

func (v View) printQuotes(p *printer, indent string, quotes []bundle.Citation) {
	for _, q := range quotes {
		p.line("%s%s", indent, v.quoteText(q))
	}
}

func (v View) quoteText(q bundle.Citation) string {
	quote := withheld
	if !q.Quote.Withheld {
		quote = clip(q.Quote.Value.Field) + " = " + clip(q.Quote.Value.Value)
	}
	return fmt.Sprintf("record %d, %s: %s", q.Record, quoteStatus(q, v.Report), quote)
}

func (v View) printFindings(p *printer, c *bundle.Case) {
	for i, f := range c.Findings() {
		if i == 0 {
			p.line("")
			p.line("Findings")
		}
		p.line("  %d. [%s] %s", i+1, strings.Join(slices.Concat([]string{string(f.Status), string(f.Severity), f.Rule}, each(f.Techniques, TechniqueName)), ", "), prose(f.Statement))
		if f.Author != "" && f.Author != bundle.ByRules {
			p.line("     By %s.", authorName(c, f.Credit))
		}
		v.printQuotes(p, "     ", f.Quotes)
		if f.Absence != nil {
			p.line("     %s", absenceText(c, f.Absence))
		}
		for _, vote := range f.Votes {
			p.line("     %s", voteText(c, vote))
		}
	}
	if list := c.Investigation.Indicators; list != nil && !list.Withheld {
		p.line("")
		p.line("Indicators, defanged")
		for _, i := range list.Value {
			p.line("  %s: %s (record %d)", i.Kind, clip(display.Defanged(i)), i.Record)
		}
	}
}

func (v View) printResponse(p *printer, c *bundle.Case) {
	p.line("")
	p.line("%s", simulated)
	for _, a := range c.Remediation.Actions {
		p.line("  %s%s: %s", a.Name, actionByline(c, &a), v.quoteText(a.Target))
	}
	for _, a := range c.Remediation.Withdrawn {
		p.line("  Withdrawn: %s%s: %s", a.Name, actionByline(c, &a), v.quoteText(a.Target))
	}
	p.line("")
	p.line("Challenge: %s", c.Challenge.Verdict)
	for _, o := range c.Challenge.Objections {
		p.line("  %s: %s", idText(o.Ground), objectionText(o))
	}
	printUnmet(p, c.Challenge.Checks)
	p.line("Gate: %s. %s", c.Gate.Route, v.routeText(&c.Gate))
	printUnmet(p, c.Gate.Rules)
}

func printUnmet(p *printer, outcomes []bundle.Outcome) {
	for _, o := range outcomes {
		if !o.Met {
			p.line("  %s not met: %s", o.ID, outcomeMeanings[o.ID])
		}
	}
}

// ChecksText returns a report for a terminal, question by question. It holds no evidence.
func ChecksText(r *verifier.Report) string {
	p := new(printer)
	for _, q := range verifier.Questions {
		if result, checks := r.Answer(q); len(checks) > 0 {
			p.line("  %s %s", q.Title, answerText(q, result))
			for _, c := range checks {
				p.line("    %s", CheckText(c))
			}
		}
	}
	return p.String()
}

// CheckText returns one check as one line.
func CheckText(c verifier.Check) string {
	result, note := string(c.Result), ""
	switch {
	case c.Result == verifier.Fail:
		result = "FAIL"
	case c.Excused:
		note = " (Excused.)"
	case c.Result == verifier.Unknown && !c.Required:
		note = " (Not required.)"
	}
	return display.Visible(fmt.Sprintf("%-7s %-9s %s%s", result, c.ID, c.Detail, note))
}
