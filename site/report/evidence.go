package report

import (
	"fmt"
	"html"
	"strconv"
	"strings"

	"golang.org/x/crypto/ssh"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
)

const (
	recordsPerPage = 50
	// recordsAhead are rendered into the file, which carries them all once already.
	recordsAhead = 10
	mostListed   = 20
)

func recordLink(n int) g.Node {
	if n == 0 {
		return g.Text("no such record")
	}
	number := strconv.Itoa(n)
	return h.A(h.Href("#record-"+number), h.Data("record", number), g.Text("record "+number))
}

// Records returns the page of records that has record n.
func (v View) Records(n int) g.Node {
	b := v.Shown()
	if b == nil {
		return g.Group{}
	}
	all := b.Case.Records
	first := max(min(n, len(all))-1, 0) / recordsPerPage * recordsPerPage
	page := all[first:min(first+recordsPerPage, len(all))]
	if v.Report == nil {
		page = page[:min(len(page), recordsAhead)]
	}
	position := fmt.Sprintf("Records %s to %s of %s.", Number(first+1), Number(first+len(page)), Number(len(all)))
	turn := func(text string, to int) g.Node {
		return h.Button(h.Type("button"), h.Data("record", strconv.Itoa(to)), g.If(to < 1 || to > len(all), h.Disabled()), g.Text(text))
	}
	var pager g.Node
	switch {
	case len(page) == len(all):
	case v.Report == nil:
		pager = h.P(g.Text(position + " The rest are in the bundle, and can be read here once the page has checked itself."))
	default:
		pager = h.Div(h.Class("bar"), turn("Previous", first+1-recordsPerPage), turn("Next", first+1+recordsPerPage), h.Span(g.Text(position)))
	}
	return g.Group{pager, g.Map(page, record), pager}
}

func record(p bundle.Part[bundle.Record]) g.Node {
	r, where := &p.Value, withheld
	if !p.Withheld {
		where = fmt.Sprintf("%s · file %d, %s", timeText(r.Time), r.Source, clip(r.Position))
	}
	return h.Div(h.Class("record"), h.ID("record-"+strconv.Itoa(p.Number)), h.TabIndex("-1"),
		h.H3(g.Text("Record "+strconv.Itoa(p.Number)+" "), h.Span(h.Class("quiet"), g.Text(where))),
		h.Dl(fields(r.Fields)),
	)
}

// fields are most of a page, so they are written as one node and not five each.
func fields(list []bundle.Field) g.Node {
	var b strings.Builder
	b.Grow(64 * len(list))
	for _, f := range list {
		for _, s := range [...]string{"<dt>", html.EscapeString(clip(f.Name)), "</dt><dd><code>", html.EscapeString(clip(f.Value)), "</code></dd>"} {
			b.WriteString(s)
		}
	}
	return g.Raw(b.String())
}

// some lists the first few items, and counts the rest.
func some[T any](items []T, separator string, show func(T) g.Node) g.Node {
	if len(items) == 0 {
		return g.Text("None.")
	}
	var nodes g.Group
	for i, item := range items[:min(len(items), mostListed)] {
		nodes = append(nodes, g.If(i > 0, g.Text(separator)), show(item))
	}
	return append(nodes, g.If(len(items) > mostListed, g.Text(separator+"and "+Number(len(items)-mostListed)+" more")))
}

// unlessWithheld shows a part's value, or the mark of a withheld one.
func unlessWithheld[T any](p bundle.Part[T], show func(T) g.Node) g.Node {
	if p.Withheld {
		return g.Text(withheld)
	}
	return show(p.Value)
}

func entity(e bundle.Entity) g.Node {
	return g.Group{g.Text(clip(e.Kind) + " "), evidence(clip(e.Value))}
}

func entities(list []bundle.Entity) g.Node {
	return some(list, " ", func(e bundle.Entity) g.Node { return h.Span(h.Class("entity"), entity(e)) })
}

func correlation(c *bundle.Case) g.Node {
	s := &c.Correlation
	return section("How the alerts connect", h.Dl(
		term("Alerts by time", unlessWithheld(s.Grouping, func(grouping bundle.Grouping) g.Node { return some(grouping.Timeline, ", ", recordLink) })),
		term("Clusters", unlessWithheld(s.Grouping, func(grouping bundle.Grouping) g.Node {
			return some(grouping.Clusters, "; ", func(cluster []int) g.Node {
				return g.Group{g.Text(Count(len(cluster), "alert") + " ("), some(cluster, ", ", recordLink), g.Text(")")}
			})
		})),
		term("Records that matter", some(s.KeyRecords, ", ", recordLink)),
		term("Suspects", unlessWithheld(c.Detection.Suspects, entities)),
		term("Likeliest path", unlessWithheld(s.Graph, func(graph bundle.Graph) g.Node { return some(graph.Path, " → ", entity) })),
		term("Blast radius", unlessWithheld(s.Graph, func(graph bundle.Graph) g.Node {
			return g.Group{entities(graph.Blast), g.If(graph.BlastCut, g.Text(". The search stopped at its limit, so there are more."))}
		})),
		term("Gaps", some(s.Gaps, " ", func(gap bundle.Part[bundle.Text]) g.Node { return g.Text(prose(gap)) })),
	), quiet("An alert is named by its first record. The verifier derives the first two lines again; the rest is the sealer’s statement."))
}

func sources(c *bundle.Case) g.Node {
	var files g.Group
	for i, s := range c.Intake.Sources {
		original := "Listed, not included."
		if o := s.Original; o != nil && o.Withheld {
			original = withheld
		} else if o != nil {
			original = "Included in the bundle."
		}
		files = append(files, h.H3(g.Textf("File %d", i+1)), unlessWithheld(s.File, func(f bundle.File) g.Node {
			return h.Dl(
				term("Name", evidence(clip(f.Name)), g.Textf(" (%d bytes)", f.Size)),
				term("SHA-256", evidence(f.SHA256.String())),
				term("Original", g.Text(original)),
				term("Kept from the agents", some(f.Removed, ", ", func(name bundle.Text) g.Node { return evidence(clip(name)) })),
				g.If(f.Refused > 0, term("Not read", g.Text(Count(f.Refused, "row")+" of this file could not be read, and may belong to this incident."))),
			)
		}))
	}
	return section("Sources", files)
}

func seal(b *bundle.Bundle) g.Node {
	m, c := &b.Manifest, b.Case
	return section("Seal", h.Dl(
		term("Case", evidence(m.Case.String()), g.Textf(", revision %d", m.Revision)),
		term("Fingerprint", evidence(b.Fingerprint.String())),
		g.If(m.Revision > 1, term("Revision before", evidence(m.Previous.String()))),
		term("Key in the bundle", evidence(ssh.FingerprintSHA256(b.Sealer))),
		term("Sealed", g.Text(timeText(c.Times[len(c.Times)-1])+" by the sealer’s own clock, with Exhibit "+c.Intake.Release)),
	))
}
