package host

import (
	"cmp"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/episode"
	"exhibit/internal/detect/skeptic"
)

// mostFamilies bounds the families of matches that get a finding, and the lightest are dropped. Only a network sensor's
// own names for its alerts can make so many.
const mostFamilies = 6000

// A candidate is a match that the skeptics have tried.
type candidate struct {
	*claim.Finding
	// place is the match's index among all the matches. weight serves only to rank them.
	place, weight int
}

// choose picks the matches that become findings. The skeptics first try every match, so that each family can keep its
// heaviest and most different ones. The last finding of a family says how many more there are.
func (a *Agents) choose(matches []claim.Finding) (chosen []claim.Finding) {
	families := a.try(matches)
	slices.SortStableFunc(families, func(x, y []candidate) int { return y[0].weight - x[0].weight })
	dropped := a.detector.Crowded()
	for _, family := range families[min(len(families), mostFamilies):] {
		dropped += a.size(family)
	}
	families = families[:min(len(families), mostFamilies)]
	var kept []candidate
	spare := max(detect.MostFindings-len(families), 0)
	for i, family := range families {
		own := a.mostDifferent(family, min(detect.MostOfAFamily, 1+spare))
		spare -= len(own) - 1
		slices.SortFunc(own, byPlace)
		last := own[len(own)-1]
		if rest := a.size(family) - len(own); rest > 0 {
			last.Statement += text(" There are %d more like it, which weigh no more and have no finding of their own.", rest)
		}
		if dropped > 0 && i == len(families)-1 {
			last.Statement += text(" There are %d more of other kinds, which weigh no more and have no finding.", dropped)
		}
		kept = append(kept, own...)
	}
	slices.SortFunc(kept, byPlace)
	for _, c := range kept {
		chosen = append(chosen, *c.Finding)
	}
	return chosen
}

// size counts a family's matches, with those in records that the case does not keep.
func (a *Agents) size(family []candidate) int {
	covered := 0
	for _, c := range family {
		covered += c.Covers
	}
	return len(family) + a.detector.Unkept(family[0].Family, covered)
}

func byPlace(x, y candidate) int { return x.place - y.place }

// try returns the matches by family, each with its heaviest first. It changes nothing in the case.
func (a *Agents) try(matches []claim.Finding) (families [][]candidate) {
	var tried []*bundle.Finding
	for _, earlier := range a.Case.Findings() {
		tried = append(tried, new(*earlier))
	}
	first := len(tried)
	for _, m := range matches {
		tried = append(tried, new(a.Ground(m)))
	}
	skeptic.Try(a.View, tried)
	type family struct {
		rule claim.Rule
		name string
	}
	places := map[family]int{}
	for i := range matches {
		key := family{matches[i].Rule, matches[i].Family}
		if _, known := places[key]; !known {
			places[key], families = len(families), append(families, nil)
		}
		families[places[key]] = append(families[places[key]], candidate{&matches[i], i, a.weigh(tried[first+i])})
	}
	for _, own := range families {
		slices.SortFunc(own, func(x, y candidate) int { return cmp.Or(y.weight-x.weight, byPlace(x, y)) })
	}
	return families
}

// weigh ranks a finding by its weight. Within one weight, a finding ranks higher if a second source bears it out, or if
// it is part of a story.
func (a *Agents) weigh(f *bundle.Finding) int {
	if f.HasWeight() && (episode.IsCorroborated(f) || len(f.Quotes) > 0 && a.context.Story[f.Quotes[0].Record] != 0) {
		return 2*claim.Rank(f) + 1
	}
	return 2 * claim.Rank(f)
}

// mostDifferent picks up to most matches from a family, which must be sorted with the heaviest first. Where only some
// of one weight fit, it picks in turn the match that is least like any picked so far.
func (a *Agents) mostDifferent(family []candidate, most int) []candidate {
	if len(family) <= most {
		return family
	}
	cut := family[most-1].weight
	start := max(slices.IndexFunc(family, func(c candidate) bool { return c.weight == cut }), 1)
	kept := slices.Clone(family[:start])
	rivals := slices.DeleteFunc(slices.Clone(family[start:]), func(c candidate) bool { return c.weight != cut })
	sketches, nearest := make([]detect.Sketch, len(rivals)), make([]int, len(rivals))
	for i, c := range rivals {
		sketches[i], nearest[i] = detect.SketchOf(a.View, c.Quotes), 1<<30
	}
	for compared := 0; len(kept) < most; {
		for ; compared < len(kept); compared++ {
			s := detect.SketchOf(a.View, kept[compared].Quotes)
			for i := range rivals {
				nearest[i] = min(nearest[i], s.Distance(&sketches[i]))
			}
		}
		next := slices.Index(nearest, slices.Max(nearest))
		kept, nearest[next] = append(kept, rivals[next]), -1
	}
	return kept
}
