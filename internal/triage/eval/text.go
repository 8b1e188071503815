package eval

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/base/estimate"
	"exhibit/internal/evidence/intake"
)

// Text returns the result for a terminal.
func (r *Result) Text() string {
	var b strings.Builder
	method, all := "by the given history", "All incidents"
	switch r.Method {
	case bundle.TimeOrdered:
		method, all = "from "+r.From.Format(time.RFC3339)+" on, by a history of the earlier ones", "The latest fifth"
	case bundle.CrossValidated:
		method, all = fmt.Sprintf("in %d folds, each by a history of the others", folds), "Folds by incident"
	}
	fmt.Fprintf(&b, "Judged %s of %s %s. Agents: %s. Seed: %d.\n", display.Number(r.Sample),
		display.Count(r.Grading.Graded, "graded incident"), method, display.Visible(agentsOf(r.Configuration)), r.Seed)
	if r.whyFolds != "" {
		fmt.Fprintf(&b, "They are not parted by time, since %s. Expect less on tomorrow's incidents.\n", r.whyFolds)
	}
	if r.Synthetic {
		b.WriteString("Synthetic: these incidents were made up.\n")
	}
	if r.LeftOut > 0 {
		fmt.Fprintf(&b, "The history holds %s of them, and each was left out of its own score.\n", display.Number(r.LeftOut))
	}
	b.WriteString("Inconclusive counts as a miss. In brackets: 95% intervals.\n")
	r.All.write(&b, all, r.Repeats)
	r.Seen.write(&b, "Of those, organisations that the history had seen", r.Repeats)
	r.Unseen.write(&b, "Of those, organisations that it had not seen", r.Repeats)
	if r.Method != bundle.FixedHistory {
		r.HeldOut.write(&b, "Whole organisations held out", r.Repeats)
	}
	return b.String()
}

func (g *Group) write(b *strings.Builder, title string, repeats int) {
	if g == nil {
		fmt.Fprintf(b, "\n%s: not measured\n", title)
		return
	}
	fmt.Fprintf(b, "\n%s: %s\n", title, display.Count(g.Incidents, "incident"))
	table := tabwriter.NewWriter(b, 0, 0, 2, ' ', 0)
	row := func(cells ...any) {
		for _, cell := range cells[:len(cells)-1] {
			fmt.Fprint(table, "  ", cell, "\t")
		}
		fmt.Fprint(table, "  ", cells[len(cells)-1], "\n")
	}
	endTable := func() { _ = table.Flush() } // writing to a strings.Builder cannot fail

	row("", "Agents", "History model")
	row("Macro F1", interval(g.Agents.MacroF1), interval(g.History.MacroF1))
	for _, grade := range intake.Grades {
		row("Recall, "+grade, percent(g.Agents.Recall[grade]), percent(g.History.Recall[grade]))
	}
	endTable()
	for i, scores := range []Scores{g.Agents, g.History} {
		heading := []any{[]string{"Agents' labels", "History's labels"}[i]}
		for _, label := range bundle.Labels {
			heading = append(heading, label)
		}
		row(heading...)
		for _, grade := range intake.Grades {
			cells := []any{"  graded " + grade}
			for _, label := range bundle.Labels {
				share := scores.Confusion[grade][label]
				cells = append(cells, fmt.Sprintf("%d [%.0f–%.0f%%]", share.Count, 100*share.Low, 100*share.High))
			}
			row(cells...)
		}
	}
	endTable()
	row("Closed with no human", fraction(g.Closed))
	row("Real attacks among those", fraction(g.AttacksAmongClosed))
	row("Of all real attacks, closed", fraction(g.ClosedAmongAttacks))
	row("Escalated to review", fraction(g.Escalated))
	row("Cases where a stage fell back", g.FellBack)
	row("Tokens for each case", g.Tokens.text("%.0f", 1))
	row("Tool calls for each case", g.ToolCalls.text("%.1f", 1))
	if s := &g.Spread; repeats > 1 {
		over := fmt.Sprintf("Over %d repeats, ", repeats)
		row(over+"agents' macro F1", s.AgentsMacroF1.text("%.3f", 1))
		row(over+"history's macro F1", s.HistoryMacroF1.text("%.3f", 1))
		row(over+"closed", s.Closed.text("%.1f%%", 100))
		row(over+"real attacks closed", s.ClosedAmongAttacks.text("%.1f%%", 100))
		row(over+"escalated", s.Escalated.text("%.1f%%", 100))
	}
	endTable()
}

func interval(e estimate.Estimate) string {
	return fmt.Sprintf("%.3f [%.3f–%.3f]", e.Value, e.Low, e.High)
}

func percent(s estimate.Share) string {
	if s.Of == 0 {
		return "none to count"
	}
	return fmt.Sprintf("%.1f%% [%.1f–%.1f]", 100*s.Value, 100*s.Low, 100*s.High)
}

func fraction(s estimate.Share) string {
	return fmt.Sprintf("%s of %s: %s", display.Number(s.Count), display.Number(s.Of), percent(s))
}

func (r Range) text(verb string, scale float64) string {
	return fmt.Sprintf("mean "+verb+", from "+verb+" to "+verb, scale*r.Mean, scale*r.Least, scale*r.Most)
}
