// Package graph joins the entities that occur in the same alert, and finds the
// likeliest path and the blast radius.
//
// An alert is stored once, with its members, and not as an edge for each pair
// of them. That keeps the work linear when one alert names thousands of entities.
package graph

import "exhibit/bundle"

// The limits of a traversal.
const (
	// HubDegree is the number of neighbours from which a node is never gone through.
	HubDegree = 150
	// BlastHops and BlastNodes bound the blast radius.
	BlastHops  = 2
	BlastNodes = 400
)

// A Node is an entity's number in its graph.
type Node int32

// A Graph is ready to use when it is zero.
type Graph struct {
	entities []bundle.Entity
	nodes    map[bundle.Entity]Node
	alertsOf [][]membership
	alerts   []span
	// members has each alert's nodes, one alert after another. A walk mostly waits for memory, so these types are kept small.
	members []Node
	// company counts the other members of each node's alerts, with repeats.
	company []int
}

type span struct{ start, end int32 }

// A membership says that a node is in an alert. It copies what a walk needs to know of the alert,
// so that crossing an alert of two members reads nothing but the node's own list.
type membership struct {
	alert, confidence int32
	// partner is the other member of an alert of two, or nowhere for a larger alert.
	partner [1]Node
}

const nowhere Node = -1

func (g *Graph) membersOf(a int32) []Node { return g.members[g.alerts[a].start:g.alerts[a].end] }

// cross returns the nodes that a walk comes to through an alert, which may include
// the one that it comes from. It gives those of a larger alert only once.
func (g *Graph) cross(m *membership, crossed []bool) []Node {
	if m.partner[0] != nowhere {
		return m.partner[:]
	}
	if crossed[m.alert] {
		return nil
	}
	crossed[m.alert] = true
	return g.membersOf(m.alert)
}

// AddAlert joins entities, with a confidence from 1 to [bundle.Certain].
func (g *Graph) AddAlert(entities []bundle.Entity, confidence int) {
	if g.nodes == nil {
		g.nodes = map[bundle.Entity]Node{}
	}
	a, start := int32(len(g.alerts)), len(g.members)
	for _, e := range entities {
		n, known := g.nodes[e]
		if !known {
			n = Node(len(g.entities))
			g.nodes[e], g.entities = n, append(g.entities, e)
			g.alertsOf, g.company = append(g.alertsOf, nil), append(g.company, 0)
		}
		if in := g.alertsOf[n]; len(in) == 0 || in[len(in)-1].alert != a {
			g.alertsOf[n], g.members = append(in, membership{a, int32(confidence), [1]Node{nowhere}}), append(g.members, n)
		}
	}
	members := g.members[start:]
	for i, n := range members {
		g.company[n] += len(members) - 1
		if len(members) == 2 {
			g.alertsOf[n][len(g.alertsOf[n])-1].partner[0] = members[1-i]
		}
	}
	g.alerts = append(g.alerts, span{int32(start), int32(len(g.members))})
}

// Len returns the number of entities.
func (g *Graph) Len() int { return len(g.entities) }

// find returns the nodes of those entities that the graph has.
func (g *Graph) find(entities []bundle.Entity) []Node {
	var nodes []Node
	for _, e := range entities {
		if n, known := g.nodes[e]; known {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// hubTest returns a test for a node with at least HubDegree neighbours. Ask it only once about each node.
func (g *Graph) hubTest() func(Node) bool {
	countedFor := make([]Node, len(g.entities))
	return func(n Node) bool {
		if g.company[n] < HubDegree {
			return false
		}
		degree := 0
		for _, in := range g.alertsOf[n] {
			for _, m := range g.membersOf(in.alert) {
				if m == n || countedFor[m] == n+1 {
					continue
				}
				countedFor[m] = n + 1
				if degree++; degree >= HubDegree {
					return true
				}
			}
		}
		return false
	}
}

// Blast returns what lies within reach of the given entities, nearest first and
// themselves included. cut is true if there was more than [BlastNodes].
func (g *Graph) Blast(from []bundle.Entity) (reached []bundle.Entity, cut bool) {
	isHub := g.hubTest()
	seen, crossed := make([]bool, len(g.entities)), make([]bool, len(g.alerts))
	candidates := g.find(from)
	for hops := 0; len(candidates) > 0; hops++ {
		var next []Node
		for _, n := range candidates {
			if seen[n] {
				continue
			}
			if len(reached) == BlastNodes {
				return reached, true
			}
			seen[n], reached = true, append(reached, g.entities[n])
			if hops == BlastHops || hops > 0 && isHub(n) {
				continue
			}
			for i := range g.alertsOf[n] {
				next = append(next, g.cross(&g.alertsOf[n][i], crossed)...)
			}
		}
		candidates = next
	}
	return reached, false
}
