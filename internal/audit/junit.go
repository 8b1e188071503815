package audit

import (
	"encoding/xml"
	"strings"

	"exhibit/internal/base/display"
	"exhibit/site/report"
	"exhibit/verifier"
)

// JUnitMark is how [Report.JUnit] starts.
const JUnitMark = xml.Header + `<testsuites name="exhibit verify"`

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Out     string        `xml:"system-out,omitempty"`
}

// Some readers show only the attribute, and some only the text.
type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns the report with a test for each bundle, and for each check of a
// site. What is required and not established is an error, since CI shows a
// skipped test as harmless.
func (r *Report) JUnit() []byte {
	suite := junitSuite{junitCounts: junitCounts{Name: "exhibit verify"}}
	for _, s := range r.Sites {
		for _, c := range s.Checks {
			suite.add("site "+s.Path, c.ID, c.Result, []verifier.Check{c})
		}
	}
	for _, c := range r.Cases {
		suite.add("bundle", c.Path, c.Result, c.Checks)
		if c.Anchor == nil {
			continue
		}
		test := &suite.Cases[len(suite.Cases)-1]
		for _, a := range c.Anchor.Silent() {
			test.Out = strings.TrimSpace(test.Out + "\nNo answer from " + display.Visible(a.Witness) + ": " + a.Detail)
		}
	}
	text, _ := xml.MarshalIndent(struct { // text and numbers always encode
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suite junitSuite `xml:"testsuite"`
	}{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	return append(append([]byte(xml.Header), text...), '\n')
}

func (s *junitSuite) add(class, name string, result verifier.Result, checks []verifier.Check) {
	var ids, lines, excused []string
	required := false
	for _, c := range checks {
		if c.Excused {
			excused = append(excused, c.ID)
		} else if c.Result == result && result != verifier.Pass && (c.Required || result == verifier.Fail || len(checks) == 1) {
			ids, lines, required = append(ids, c.ID), append(lines, report.CheckText(c)), required || c.Required
		}
	}
	test := junitCase{Class: display.Visible(class), Name: display.Visible(name)}
	if len(excused) > 0 {
		test.Out = "Not checked, because parts are withheld: " + strings.Join(excused, ", ")
	}
	message := func(lead string) *junitMessage {
		return &junitMessage{lead + ": " + strings.Join(ids, ", "), strings.Join(lines, "\n")}
	}
	switch s.Tests++; {
	case result == verifier.Pass:
	case result == verifier.Fail:
		test.Failure = message("failed")
		s.Failures++
	case len(ids) == 1 && !required:
		test.Skipped = message("not checked")
		s.Skipped++
	default:
		test.Error = message("not established")
		s.Errors++
	}
	s.Cases = append(s.Cases, test)
}
