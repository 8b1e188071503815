package report

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
)

func notesSection(c *bundle.Case) g.Node {
	if c.Intake.Notes == nil {
		return nil
	}
	return section("notes", "Examiner’s notes", quiet("The examiner’s own words. They are sealed, but nothing in them is checked."),
		h.Div(h.Class("notes"), unlessWithheld(*c.Intake.Notes, Markdown)))
}

func printNotes(p *printer, c *bundle.Case) {
	if c.Intake.Notes == nil {
		return
	}
	p.line("")
	p.line("Examiner's notes")
	if c.Intake.Notes.Withheld {
		p.line("  %s", withheld)
	}
	for _, line := range linesOf(c.Intake.Notes.Value) {
		p.line("  | %s", line)
	}
}

// linesOf returns a person's text as visible lines.
func linesOf(text bundle.Text) (lines []string) {
	for line := range strings.Lines(string(text)) {
		lines = append(lines, display.Visible(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
	}
	return lines
}
