package model

import (
	"cmp"
	"slices"

	"exhibit/internal/llm"
)

// A Cause says why a stage fell back: an [llm.Failure], or one of those below.
type Cause string

// The causes that are not a failed request.
const (
	// GuardStopped is too many calls that were repeated or ill-typed.
	GuardStopped Cause = "guard_stopped"
	// OutOfSteps is an investigation that did not finish.
	OutOfSteps Cause = "out_of_steps"
	// LooksMissing is a dismissal without the looks that closing needs.
	LooksMissing Cause = "looks_missing"
	// EarlierStage is a dismissal after a stage fell back.
	EarlierStage Cause = "earlier_stage"
)

// answered are the causes that lie in what the model said, not in a server or a limit.
var answered = []Cause{Cause(llm.Refused), Cause(llm.ReplyInvalid), GuardStopped, OutOfSteps, LooksMissing, EarlierStage}

// Mends compares the causes of two runs' fallbacks. It reports whether the later run did better: fewer
// stages went unanswered or, with as many unanswered, fewer fell back in all.
func Mends(before, after []string) bool {
	unanswered := func(causes []string) int {
		return len(slices.DeleteFunc(slices.Clone(causes), func(c string) bool { return slices.Contains(answered, Cause(c)) }))
	}
	return cmp.Or(unanswered(after)-unanswered(before), len(after)-len(before)) < 0
}
