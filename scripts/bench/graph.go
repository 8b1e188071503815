package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strconv"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/triage/graph"
)

// graph allows more slack than [linear], since the larger graph does not fit the processor's cache.
func (b *bench) graph() error {
	nodes, edges := max(b.scaled(35_133), 100), max(b.scaled(634_190), 2000)
	u, err := medians(5*b.repeat, traversal(nodes, edges), traversal(nodes/10, edges/10))
	if err != nil {
		return err
	}
	work := fmt.Sprintf("path and blast radius: %s, %s", display.Count(nodes, "node"), display.Count(edges, "edge"))
	printRatio(work, u[0], "a tenth of that", u[1], target{13, 10})
	return nil
}

// traversal is the worst case: the path's goal is out of reach, so every edge is tried.
func traversal(nodes, edges int) trial {
	random := rand.New(rand.NewPCG(1, 0))
	entities := func(numbers ...int) (list []bundle.Entity) {
		for _, n := range numbers {
			list = append(list, bundle.Entity{Kind: "host", Field: "DeviceName", Value: bundle.Text(strconv.Itoa(n))})
		}
		return list
	}
	var g graph.Graph
	g.AddAlert(entities(-1), bundle.Certain)
	for i := range edges {
		g.AddAlert(entities(i%nodes, random.IntN(nodes)), 1+random.IntN(bundle.Certain))
	}
	return func() (usage, error) {
		runtime.GC()
		start := time.Now()
		path, _ := g.Path(entities(0), entities(-1))
		if reached, _ := g.Blast(entities(0)); path != nil || len(reached) < 2 {
			return usage{}, errors.New("the graph is not as it was built")
		}
		return usage{wall: time.Since(start)}, nil
	}
}
