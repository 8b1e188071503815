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

func (v View) sources(c *bundle.Case) g.Node {
	const mostAhead, most = 50, 2000
	sources := coverage.Evidence(c)
	shown := min(len(sources), most)
	if !v.isFull() {
		shown = min(shown, mostAhead)
	}
	var files g.Group
	for i := range shown {
		s := &c.Intake.Sources[i]
		tone := verifier.Result("")
		if s.Status != bundle.WhollyRead {
			tone = verifier.Unknown
		}
		files = append(files, fileRow(c, i+1, mark(tone, s.Status.String()), fileTerms(c, s)))
	}
	for i := len(sources); i < min(len(c.Intake.Sources), len(sources)+mostAhead); i++ {
		files = append(files, fileRow(c, i+1, mark("", "not evidence"), referenceTerms(&c.Intake.Sources[i].File.Value)))
	}
	return part("files", "Files", custody(c), files,
		g.If(shown < len(sources), h.P(g.Text(display.Number(len(sources)-shown)+" more are listed in the bundle."))),
		g.If(v.isLive(), tool("Match an original",
			fileInput("original", "Drop a file here, or choose it, to see whether it is one of these. It may be of any size, and stays on this computer."),
			h.Progress(h.ID("hashing"), h.Aria("label", "Reading the file"), g.Attr("hidden")), h.Div(h.ID("original-result"), h.Role("status")))),
	)
}

func fileRow(c *bundle.Case, n int, standing, terms g.Node) g.Node {
	return h.Details(h.Class("row"), h.Summary(h.Span(fileName(c, n)), g.Text(" "), standing), terms)
}

func referenceTerms(f *bundle.File) g.Node {
	return h.Dl(
		term("Judged by", g.Text(capital(clip(f.Format)))), term("Holds", g.Text(clip(f.Reason))),
		term("Size", g.Textf("%d bytes", f.Size)), term("SHA-256", evidence(f.SHA256.String())),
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
			g.If(len(f.Removed) > 0, term("Kept from the agents", some(f.Removed, ", ", func(name bundle.Text) g.Node { return evidence(clip(name)) }))),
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
	return g.If(len(lines) > 0, g.Group{
		h.Dl(terms(lines)), quiet(sealersStatement),
	})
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
			return hashed(name, digest, mark(verifier.Pass, "It matches."), g.Text(" It is, byte for byte, "), fileName(c, i+1), g.Text("."))
		}
	}
	return hashed(name, digest, mark(tone, map[verifier.Result]string{verifier.Fail: "No match.", verifier.Unknown: "Not established."}[tone]), verdict)
}

func hashed(name string, digest bundle.Digest, verdict ...g.Node) g.Node {
	return g.Group{h.P(verdict...), h.P(h.Class("quiet"), evidence(clip(name)), g.Text(" has the SHA-256 "), evidence(digest.String()))}
}
