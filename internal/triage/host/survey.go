package host

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/party"
	"exhibit/internal/triage/graph"
)

// strengths only rank findings. They are not measured probabilities.
var strengths = map[bundle.Level]int{bundle.Low: 5000, bundle.Medium: 7000, bundle.High: 9000, bundle.Critical: 9500}

// Survey joins the entities of each finding, and follows them in from outside.
func (a *Agents) Survey() bundle.Graph {
	var g graph.Graph
	var affected []bundle.Entity
	first := map[bundle.Entity]bundle.Entity{}
	canonical := func(list []bundle.Entity) []bundle.Entity {
		for i, e := range list {
			if _, known := first[node(e)]; !known {
				first[node(e)] = e
			}
			list[i] = first[node(e)]
		}
		return list
	}
	findings := a.Case.Findings()
	for _, n := range a.weighty(bundle.Low) {
		var members []bundle.Entity
		for _, record := range claim.QuotedRecords(findings[n-1]) {
			members = a.AppendEntities(members, record)
		}
		g.AddAlert(canonical(members), strengths[findings[n-1].Weight()])
		affected = append(affected, slices.DeleteFunc(members, isActor)...)
	}
	suspects := canonical(slices.Clone(a.Case.Detection.Suspects.Value))
	origins := slices.DeleteFunc(slices.Clone(suspects), func(e bundle.Entity) bool { return e.Kind != "ip" && e.Kind != "url" })
	summary := bundle.Graph{Entities: g.Len()}
	// A path that ends at a host or an account tells more than one that ends at an inside address.
	named := slices.DeleteFunc(slices.Clone(affected), func(e bundle.Entity) bool { return e.Kind == "ip" })
	for _, ends := range [][2][]bundle.Entity{{origins, named}, {suspects, named}, {suspects, affected}} {
		if summary.Path == nil {
			summary.Path, summary.PathConfidence = g.Path(ends[0], ends[1])
		}
	}
	summary.Blast, summary.BlastCut = g.Blast(suspects)
	return summary
}

// isActor reports whether an entity is of a kind that does harm, as opposed to one that suffers it.
func isActor(e bundle.Entity) bool {
	return e.Kind == "process" || e.Kind == "file" || e.Kind == "url" || e.Kind == "ip" && party.IsOutside(e.Value)
}

// node returns an entity's key in the graph, which is the same whatever field and spelling a source has for it.
func node(e bundle.Entity) bundle.Entity {
	if e.Kind == "process" {
		return bundle.Entity{Kind: e.Kind, Value: bundle.Text(winpath.Short(e.Value))}
	}
	return bundle.Entity{Kind: e.Kind, Value: bundle.Text(strings.ToLower(string(e.Value)))}
}
