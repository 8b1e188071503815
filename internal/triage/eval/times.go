package eval

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"exhibit/internal/triage/history"
)

// A Split says which incidents a history learns from, and which it is judged on.
type Split string

// The splits. With none, it is ByTime where the times allow that and there is one repeat.
const (
	// ByTime learns from the earlier four fifths and judges the last, as a history is used.
	ByTime Split = "time"
	// ByFolds judges every incident by random others, some of which came after it.
	ByFolds Split = "folds"
)

// futureFrom returns the time at which the last fifth of the examples begins. All examples of that very second are in
// the last fifth, so that none is judged by a history that has its twin.
func futureFrom(examples []history.Example) (time.Time, error) {
	times := make([]time.Time, len(examples))
	for i, e := range examples {
		times[i] = e.Time()
	}
	slices.SortFunc(times, time.Time.Compare)
	untimed, _ := slices.BinarySearchFunc(times, time.Time{}.Add(time.Second), time.Time.Compare)
	cut := times[len(times)*(folds-1)/folds]
	// Incidents with no time count as past, which is tolerable only for a few.
	if untimed > len(times)/20 {
		return cut, fmt.Errorf("%d of the %d incidents have no time", untimed, len(times))
	}
	if past, _ := slices.BinarySearchFunc(times, cut, time.Time.Compare); 2*past < len(times) {
		return cut, errors.New("too many of the incidents have the same time")
	}
	return cut, nil
}
