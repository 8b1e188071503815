package report

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
)

func entity(e bundle.Entity) g.Node {
	return g.Group{g.Text(clip(e.Kind) + " "), evidence(Shorten(e.Value, longestDetail))}
}

func (v View) entities(name string, list []bundle.Entity) g.Node {
	return v.list(listing{name: name, total: len(list), first: 6, rest: more("name"), item: func(i int) g.Node { return h.Div(entity(list[i])) }})
}

func (v View) indicatorTable(c *bundle.Case) g.Node {
	list := c.Investigation.Indicators
	if list == nil || len(list.Value) == 0 {
		return nil
	}
	return g.Group{quiet("Values near a finding, written so that they cannot be clicked. They need not be hostile."),
		Table([]string{"Kind", "Value", "First in"}, v.list(listing{name: "indicator", total: len(list.Value), first: 8, columns: 3, rest: more("indicator"), item: func(n int) g.Node {
			i := list.Value[n]
			return h.Tr(cells(string(i.Kind)), h.Td(evidence(clip(display.Defanged(i)))), h.Td(recordLink(i.Record)))
		}}))}
}

// connections is left out if there is nothing to tell.
func (v View) connections(c *bundle.Case) g.Node {
	s := &c.Correlation
	graph := s.Graph.Value
	var nodes, terms g.Group
	if clusters := v.clusters(c); clusters != nil {
		nodes = append(nodes, clusters)
	}
	if table := v.indicatorTable(c); table != nil {
		nodes = append(nodes, h.H3(g.Text("Indicators")), table)
	}
	add := func(applies bool, name string, children ...g.Node) {
		if applies {
			terms = append(terms, term(name, children...))
		}
	}
	add(len(c.Records) > 1 && len(s.KeyRecords) > 0, "Records that matter", v.inline("key-record", len(s.KeyRecords), "record", func(i int) g.Node { return recordLink(s.KeyRecords[i]) }))
	add(len(c.Detection.Suspects.Value) > 0, "Suspects", v.entities("suspect", c.Detection.Suspects.Value))
	add(len(graph.Path) > 0, "Likeliest path", some(graph.Path, " → ", entity))
	add(len(graph.Blast) > 0, "Within their reach", v.entities("reach", graph.Blast), g.If(graph.BlastCut, g.Text("The search stopped at its limit, so there are more.")))
	if len(terms) > 0 {
		nodes = append(nodes, h.Details(h.Class("row control"), h.Summary(g.Text("Suspects and their reach, as the sealer states them")), h.Dl(terms)))
	}
	return g.If(len(nodes) > 0, section("connections", "How it connects", nodes))
}

// clusters says what an incident's alerts share. A collection has its episodes instead.
func (v View) clusters(c *bundle.Case) g.Node {
	p := policyOf(c)
	if c.Intake.Kind == bundle.Collection || !v.isFull() || p == nil {
		return nil
	}
	joined := slices.DeleteFunc(slices.Clone(c.Correlation.Grouping.Value.Clusters), func(cluster []int) bool { return len(cluster) < 2 })
	if len(joined) == 0 {
		return nil
	}
	sortStably(joined, func(a, b []int) int { return len(b) - len(a) })
	recordsOf := map[int][]int{}
	for _, a := range p.Alerts(c) {
		recordsOf[a.Records[0]] = a.Records
	}
	row := func(i int) g.Node {
		var order []bundle.Entity
		alerts, last := map[bundle.Entity]int{}, map[bundle.Entity]int{}
		for _, first := range joined[i] {
			for _, n := range recordsOf[first] {
				for rule, text := range p.Entities(&c.Record(n).Value) {
					e := bundle.Entity{Kind: rule.Kind, Value: text}
					if last[e] != first {
						if alerts[e], last[e] = alerts[e]+1, first; alerts[e] == 2 {
							order = append(order, e)
						}
					}
				}
			}
		}
		sortStably(order, func(a, b bundle.Entity) int { return alerts[b] - alerts[a] })
		shared := some(order, "", func(e bundle.Entity) g.Node {
			return h.Div(entity(e), h.Span(h.Class("quiet"), g.Text(" in "+display.Count(alerts[e], "alert"))))
		})
		if len(order) == 0 {
			shared = g.Text("A value that is spelt in several ways, or that this copy withholds.")
		}
		return h.Tr(cells(display.Count(len(joined[i]), "alert")), h.Td(shared), h.Td(some(joined[i], ", ", recordLink)))
	}
	return h.Figure(h.Data("picture", "clusters"),
		h.FigCaption(h.Strong(g.Text("Clusters. ")), g.Text("Alerts are joined when they share an account, a device, an address or a file.")),
		Table([]string{"Joined", "What they share", "Their first records"}, v.list(listing{name: "cluster", total: len(joined), first: 3, columns: 3, rest: more("cluster"), item: row})))
}
