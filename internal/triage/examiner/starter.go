package examiner

import (
	"fmt"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/detect/behaviour"
)

// Starter returns a file of work that changes nothing until a line of it is uncommented.
// It has the case's own label and response, and a line for each finding.
func Starter(c *bundle.Case) string {
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString(display.Visible(fmt.Sprintf(format, args...)) + "\n") }
	line("# Take the # from what you mean to say, and then: exhibit examine BUNDLE --work THIS-FILE --examiner NAME")
	line("# The file is sealed as you give it, comments and all. It holds evidence: keep it as you keep the case.")
	line("case: %q", c.Key.String())
	line("revision: %d", c.Revision)
	b.WriteString(`
#title: What happened, in a line
#summary: |
#  What happened, in Markdown.

# One of TruePositive, BenignPositive, FalsePositive and Inconclusive. With none, it follows from the findings.
`)
	line("#label: %s", c.Triage.Label)
	b.WriteString(`#reasons: Why it is so.

# A quote names its record, or its file and position. Its value is the field's, or whole words of a long one.
#findings:
#  - statement: What you found.
#    severity: high
#    techniques: [T1543.003]
#    quotes:
#      - {record: 1, field: ServiceName, value: 'as it stands there'}

# These take the place of the whole response. With none, it follows from the findings.
#actions:
`)
	for _, a := range c.Remediation.Actions {
		if q := a.Target.Quote; !q.Withheld && len(q.Value.Value) <= LongestStatement {
			line("#  - {action: %s, record: %d, field: %q, value: %q}", a.Name, a.Target.Record, q.Value.Field, q.Value.Value)
		}
	}
	for _, key := range []string{"refute", "uphold"} {
		line("")
		line("#%s:", key)
		for i, f := range c.Findings() {
			if key == "refute" && f.HasWeight() || key == "uphold" && (f.Status == bundle.Refuted || f.Status == bundle.Demoted) {
				line("#  - {finding: %d, reason: ''}  # %s, %s: %.80q%s", i+1, f.Status, f.Severity, behaviour.Title(f.Statement.Value), firstQuote(f))
			}
		}
	}
	return b.String()
}

func firstQuote(f *bundle.Finding) string {
	if len(f.Quotes) == 0 {
		return ""
	}
	return fmt.Sprintf(", record %d, %.60q", f.Quotes[0].Record, f.Quotes[0].Quote.Value.Value)
}
