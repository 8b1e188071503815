package report

import (
	"fmt"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/evidence/coverage"
	"exhibit/verifier"
)

func fileName(c *bundle.Case, n int) g.Node {
	if f := c.Intake.Sources[n-1].File; !f.Withheld {
		return evidence(clip(f.Value.Name))
	}
	return g.Text("file " + strconv.Itoa(n))
}

func readingText(s *bundle.Source) string {
	switch f := &s.File.Value; {
	case s.More && f.Reason == "":
		return s.Status.String() + ". It says that there is more than it holds."
	case f.Reason != "":
		return s.Status.String() + " (" + clip(f.Reason) + ")."
	case f.Refused > 0:
		return fmt.Sprintf("%s. %s could not be read, and may belong to this incident.", s.Status, display.Count(f.Refused, "row"))
	}
	return s.Status.String() + "."
}

func fileLink(c *bundle.Case, n int) g.Node {
	return h.A(h.Href("#file-"+strconv.Itoa(n)), fileName(c, n))
}

// filesByUse orders the files' numbers: first those that the weightiest findings quote, then rules and other references, then the rest.
func filesByUse(c *bundle.Case) []int {
	use, numbers := make([]int, len(c.Intake.Sources)), make([]int, len(c.Intake.Sources))
	evidence := len(coverage.Evidence(c))
	for i := range numbers {
		if numbers[i] = i + 1; i >= evidence {
			use[i] = 1
		}
	}
	for _, f := range c.Findings() {
		for _, q := range f.Quotes {
			if r := c.Visible(q.Record); r != nil {
				use[r.Source-1] = max(use[r.Source-1], 2+f.Weight().Rank())
			}
		}
	}
	sortStably(numbers, func(a, b int) int { return use[b-1] - use[a-1] })
	return numbers
}

func (v View) sources(c *bundle.Case) g.Node {
	numbers, evidence := filesByUse(c), len(coverage.Evidence(c))
	files := listing{name: "file", total: len(numbers), first: 8, rest: more("file"), item: func(i int) g.Node {
		n, s := numbers[i], &c.Intake.Sources[numbers[i]-1]
		if n > evidence {
			return fileRow(c, n, mark("", "not evidence"), referenceTerms(&s.File.Value))
		}
		tone := verifier.Result("")
		if s.Status != bundle.WhollyRead {
			tone = verifier.Unknown
		}
		return fileRow(c, n, mark(tone, s.Status.String()), fileTerms(c, s))
	}}
	if v.Alone && !v.isLive() {
		files.first = mostFilesAhead
	}
	return section("files", "Files", custody(c), g.If(len(numbers) > 1, quiet(display.Count(evidence, "file")+" of evidence. Those that the weightiest findings quote come first.")), v.list(files),
		g.If(v.isLive(), tool("Match an original",
			fileInput("original", "Drop a file here, or choose it, to see whether it is one of these. It may be of any size, and stays on this computer."),
			h.Progress(h.ID("hashing"), h.Aria("label", "Reading the file"), g.Attr("hidden")), h.Div(h.ID("original-result"), h.Role("status")))),
	)
}

// mostFilesAhead is how many files an export lists for a reader without scripts.
const mostFilesAhead = 2000

func fileRow(c *bundle.Case, n int, standing, terms g.Node) g.Node {
	digest := c.Intake.Sources[n-1].File.Value.SHA256
	return h.Details(h.Class("row file"), h.ID("file-"+strconv.Itoa(n)),
		h.Summary(h.Span(fileName(c, n)), g.Text(" "), standing, g.If(digest != bundle.Digest{}, h.Small(h.Class("on-paper"), g.Text("SHA-256 "), evidence(digest.String())))),
		onScreen(terms))
}

func referenceTerms(f *bundle.File) g.Node {
	return h.Dl(
		term("Kind", g.Text(capital(clip(f.Format)))), term("Holds", g.Text(clip(f.Reason))),
		g.If(f.Format != coverage.UnusableFormat, g.Group{term("Size", g.Textf("%d bytes", f.Size)), term("SHA-256", evidence(f.SHA256.String()))}),
	)
}

func fileTerms(c *bundle.Case, s *bundle.Source) g.Node {
	gave := " It gave " + display.Count(s.File.Value.Records, "record") + "."
	if c.Format >= 2 {
		gave = " For this case: " + readExaminedKept(s.Read, s.Examined, s.Kept) + "."
	}
	original := "Listed, not included."
	if o := s.Original; o != nil && o.Withheld {
		original = withheld
	} else if o != nil {
		original = "Included in the bundle."
	}
	return unlessWithheld(s.File, func(f bundle.File) g.Node {
		return h.Dl(
			g.If(f.Format != "", term("Format", g.Text(clip(f.Format)))),
			term("Reading", g.Text(capital(readingText(s))+gave)),
			term("Size", g.Textf("%d bytes", f.Size)),
			g.If(f.SHA256 != bundle.Digest{}, term("SHA-256", evidence(f.SHA256.String()))),
			term("Original", g.Text(original)),
			g.If(len(f.Removed) > 0, term("Kept from the agents", evidenceList(f.Removed))),
		)
	})
}

// custodyLines are names and values, for pages and terminals.
func custodyLines(c *bundle.Case) (lines [][2]string) {
	add := func(name string, value bundle.Text) {
		if value != "" {
			lines = append(lines, [2]string{name, clip(value)})
		}
	}
	if p := c.Intake.Custody; p != nil && p.Withheld {
		add("Custody", withheld)
	} else if p != nil {
		add("Examiner", p.Value.Examiner)
		add("Collected by", p.Value.Collector)
		add("Authority", p.Value.Authority)
	}
	if p := c.Intake.Setup; p != nil {
		add("Zone for bare times", p.Value.Zone)
		add("Year for logs with none", p.Value.Year)
	}
	return lines
}

func custody(c *bundle.Case) g.Node {
	lines := custodyLines(c)
	return g.If(len(lines) > 0, g.Group{h.Dl(terms(lines)), quiet(sealersStatement)})
}

// Original says whether a file with that digest is one of the case's.
func (v View) Original(name string, digest bundle.Digest) g.Node {
	c := v.Shown().Case
	tone, verdict := verifier.Fail, g.Text(" No file of this case has that SHA-256. A change of one byte, or packing it anew, gives another.")
	for i, s := range c.Intake.Sources {
		switch {
		case s.File.Withheld:
			tone, verdict = verifier.Unknown, g.Text(" This copy withholds the SHA-256 of some files, and none of the others is that.")
		case s.File.Value.SHA256 == digest:
			return hashResult(name, digest, mark(verifier.Pass, "It matches."), g.Text(" It is, byte for byte, "), fileName(c, i+1), g.Text("."))
		}
	}
	return hashResult(name, digest, mark(tone, MatchWords[tone]), verdict)
}

func hashResult(name string, digest bundle.Digest, verdict ...g.Node) g.Node {
	return g.Group{h.P(verdict...), h.P(h.Class("quiet"), evidence(clip(name)), g.Text(" has the SHA-256 "), evidence(digest.String()))}
}
