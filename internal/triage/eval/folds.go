package eval

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/triage/history"
)

const folds = 5

// Each use of a seed has its own random stream, so that the sample is independent of the folds.
const (
	sampleStream = iota
	incidentStream
	organisationStream
	bootstrapStream
)

func newRandom(seed, stream uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, stream)) }

// drawSample draws limit of the examples that may be judged, or all of them if limit is 0. It returns their indexes by id.
func drawSample(examples []history.Example, mayJudge func(example int) bool, limit int, seed uint64) map[bundle.Text]int {
	places := slices.DeleteFunc(newRandom(seed, sampleStream).Perm(len(examples)), func(i int) bool { return !mayJudge(i) })
	places = places[:min(cmp.Or(limit, len(places)), len(places))]
	sample := make(map[bundle.Text]int, len(places))
	for _, i := range places {
		sample[examples[i].ID()] = i
	}
	return sample
}

// dealIncidents gives each example's fold.
func dealIncidents(examples []history.Example, seed uint64) []uint8 {
	foldOf := make([]uint8, len(examples))
	for i, turn := range newRandom(seed, incidentStream).Perm(len(examples)) {
		foldOf[i] = uint8(turn % folds)
	}
	return foldOf
}

// dealOrganisations gives each whole organisation, in random order, to the fold that is smallest so far.
func dealOrganisations(examples []history.Example, seed uint64) []uint8 {
	var members [][]int
	for i := range examples {
		if i == 0 || !sameOrganisation(examples[i-1], examples[i]) {
			members = append(members, nil)
		}
		members[len(members)-1] = append(members[len(members)-1], i)
	}
	foldOf, sizes := make([]uint8, len(examples)), make([]int, folds)
	for _, organisation := range newRandom(seed, organisationStream).Perm(len(members)) {
		fold := slices.Index(sizes, slices.Min(sizes))
		sizes[fold] += len(members[organisation])
		for _, i := range members[organisation] {
			foldOf[i] = uint8(fold)
		}
	}
	return foldOf
}

func sameOrganisation(a, b history.Example) bool {
	return history.Organisation(a.ID()) == history.Organisation(b.ID())
}

// hasSeveralOrganisations relies, as dealOrganisations does, on the order of the ids.
func hasSeveralOrganisations(examples []history.Example) bool {
	return !sameOrganisation(examples[0], examples[len(examples)-1])
}
