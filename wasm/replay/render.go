package replay

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/base/release"
	"exhibit/internal/triage"
	"exhibit/internal/triage/given"
	"exhibit/site/report"
	"exhibit/verifier"
)

// mostListed keeps a page for a site of thousands of cases, or a folder of rules, quick to show.
const mostListed = 200

var verdicts = map[verifier.Result]struct{ heading, text string }{
	verifier.Pass:    {"REPRODUCED", "The case was run again from its originals, and came out just as it was sealed."},
	verifier.Fail:    {"DIFFERENT", "The case does not come out as it was sealed. Do not rely on it until the sealer explains this:"},
	verifier.Unknown: {"INCOMPLETE", "This neither confirms the case nor faults it."},
}

var roleWords = map[given.Role]string{
	"":                 "Not used",
	given.TheCase:      "The sealed case",
	given.OtherCase:    "A case that is not the chosen one, or a copy: not used",
	given.Companion:    "Written by Exhibit beside a case: not used",
	given.Evidence:     "Evidence, to compare with the sealed originals",
	given.Unneeded:     "Not itself one of the sealed originals, and with no further record for the case",
	given.Rules:        "The sealer’s Sigma rules",
	given.OtherRules:   "Sigma rules that are not the sealed set: not used",
	given.AmongRules:   "Among the rules, and no rule that can be used: not read as evidence",
	given.Intel:        "The sealer’s threat intelligence",
	given.OtherIntel:   "Named as the sealer’s threat intelligence, with other content: not used",
	given.History:      "The sealer’s graded history",
	given.OtherHistory: "A graded history that the case does not name: not used",
}

var needWords = map[given.Role]struct{ what, mistaken string }{
	given.Rules: {"The sealer’s own Sigma rules",
		"The Sigma rules that you gave are not the set that the case was run with: some are missing, added or changed. Ask the sealer for the very same ones."},
	given.Intel: {"Threat intelligence",
		"The threat intelligence that you gave has the sealed name, but other content. Ask the sealer for the file as it was."},
	given.History: {"The graded history of past cases",
		"The graded history that you gave is not the one that the case was run with. Ask the sealer for that one."},
}

// text shows words that may hold evidence or a file's name, with any hidden characters made visible.
func text[T ~string](words T) g.Node { return g.Text(display.Visible(words)) }

func quiet(words string) g.Node { return h.P(h.Class("quiet"), g.Text(words)) }

func list(sentences []string) g.Node {
	return g.If(len(sentences) > 0, h.Ul(g.Map(sentences, func(s string) g.Node { return h.Li(text(s)) })))
}

func section(id, title string, children ...g.Node) g.Node {
	return h.Section(h.ID(id), h.H2(g.Text(title)), g.Group(children))
}

func sentences(id, title string, all []string) g.Node {
	return g.If(len(all) > 0, section(id, title, list(all)))
}

func (q *inquiry) render(r *triage.Replayed) g.Node {
	// What decided the result stands in the verdict itself.
	deciding := map[verifier.Result][]string{verifier.Pass: r.Established, verifier.Fail: r.Differences, verifier.Unknown: r.Open}[r.Result]
	verdict := verdicts[r.Result]
	if q.isAltered {
		verdict.text = "This copy of the case fails its own checks, so it was not run again. Do not rely on it."
	}
	return g.Group{
		h.Div(h.ID("verdict"), h.Class("status "+string(r.Result)), h.P(g.Text(verdict.heading)), h.P(g.Text(verdict.text)), list(deciding),
			g.If(r.Release != "", h.P(h.Strong(g.Text("You need the replay.html of release "), text(r.Release), g.Text("."))))),
		g.Iff(len(q.cases) > 1, q.choice),
		g.If(r.Result != verifier.Pass, sentences("established", "What did come out the same", r.Established)),
		g.If(r.Result != verifier.Unknown, sentences("open", "What could not be told", r.Open)),
		q.needed(), q.limits(r), q.theCase(), q.filesGiven(),
	}
}

func (q *inquiry) choice() g.Node {
	return h.Div(h.Class("tool control"), h.ID("choice"), h.H2(g.Text("Which case?")),
		h.Ul(g.Map(q.cases[:min(len(q.cases), mostListed)], func(f *given.File) g.Node {
			return h.Li(h.Button(h.Type("button"), h.Data("choose", strconv.Itoa(q.places[f])),
				h.Aria("pressed", strconv.FormatBool(f.Role == given.TheCase)), nameOf(f.Peek()), h.Code(text(f.Path))))
		})),
		g.If(len(q.cases) > mostListed, quiet(fmt.Sprintf("There are %s more. To run one of those, start again and give its file alone.", display.Number(len(q.cases)-mostListed)))))
}

// nameOf shows a case's name and revision, since a site names its files only by key.
func nameOf(c *bundle.Case) g.Node {
	if c == nil || c.Intake.Incident.Withheld {
		return nil
	}
	return h.Span(h.Code(text(fmt.Sprintf("%.80s", c.Intake.Incident.Value))), g.Textf(", revision %d, in ", c.Revision))
}

func (q *inquiry) needed() g.Node {
	return g.If(len(q.needs) > 0, section("needs", "What else the case was judged by",
		h.Ul(g.Map(q.needs, func(n given.Need) g.Node {
			tone, state := verifier.Unknown, "Missing: ask the sealer for it, and add it."
			if n.IsMet {
				tone, state = verifier.Pass, "Given, and it has the sealed digest."
			} else if n.IsMistaken {
				state = "The wrong one was given."
			}
			return h.Li(g.Text(needWords[n.Role].what), g.If(n.Name != "", g.Group{g.Text(", "), h.Code(text(n.Name))}), g.Text(". "),
				h.B(h.Class(string(tone)), g.Text(state)), h.Div(h.Class("quiet"), g.Text("Sealed digest "), h.Code(g.Text(n.SHA256.String()))))
		}))))
}

func (q *inquiry) limits(r *triage.Replayed) g.Node {
	if q.opened == nil {
		return nil
	}
	return section("word", "What this does not show", list(append(slices.Clip(r.SomeonesWord),
		"This page does not establish who sealed the case, or when. verify.html does: give it the case and its cover sheet, and see that it shows the fingerprint below.")))
}

func (q *inquiry) theCase() g.Node {
	b := q.opened
	if b == nil {
		return nil
	}
	term := func(name string, value ...g.Node) g.Node { return g.Group{h.Dt(g.Text(name)), h.Dd(value...)} }
	incident := b.Case.Intake.Incident
	return section("case", "The case",
		g.If(b.Manifest.Synthetic, report.Banner("Synthetic.", "This evidence was made up. No such incident took place.")),
		h.Dl(
			g.If(!incident.Withheld, term("Name", h.Code(text(incident.Value)))),
			term("Case", h.Code(g.Text(b.Manifest.Case.String())), g.Textf(", revision %d", b.Manifest.Revision)),
			term("Fingerprint", h.Code(h.ID("fingerprint"), g.Text(b.Fingerprint.String()))),
			term("Marking", report.Marking(b.Manifest.Marking)),
			term("Made by", g.Text("Exhibit "), text(b.Case.Intake.Release), g.If(b.Case.Intake.Release == release.Version, g.Text(", as this page was"))),
		))
}

func (q *inquiry) filesGiven() g.Node {
	return section("files", "The files that you gave", report.Table([]string{"File or folder", "Taken for", "Size"}, g.Map(given.Groups(q.files), func(group []*given.File) g.Node {
		size, own := int64(0), make([]string, len(group))
		for i, f := range group {
			size, own[i] = size+f.Size, strconv.Itoa(q.places[f])
		}
		label, names := namesOf(group)
		return h.Tr(h.Data("role", string(group[0].Role)), h.Td(names), h.Td(g.Text(roleWords[group[0].Role])),
			h.Td(g.Text(display.Count(int(size), "byte")+" "),
				h.Button(h.Type("button"), h.Data("remove", strings.Join(own, " ")), h.Aria("label", "Remove "+display.Visible(label)), g.Text("Remove"))))
	})))
}

func namesOf(group []*given.File) (label string, _ g.Node) {
	if len(group) == 1 {
		return group[0].Path, h.Code(text(group[0].Path))
	}
	folder, _, _ := strings.Cut(group[0].Path, "/")
	count := display.Count(len(group), "file") + " in "
	return count + folder, h.Details(h.Summary(g.Text(count), h.Code(text(folder))),
		h.Ul(g.Map(group[:min(len(group), mostListed)], func(f *given.File) g.Node { return h.Li(h.Code(text(f.Path[len(folder)+1:]))) }),
			g.If(len(group) > mostListed, h.Li(g.Text("and "+display.Number(len(group)-mostListed)+" more")))))
}
