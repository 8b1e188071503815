package triage

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage/examiner"
	"exhibit/verifier"
)

// A difference is a way in which sealed work does not come out again.
type difference string

func (d difference) Error() string { return string(d) }

// replayWork adds the sealed contributions to a case that has been judged again, in their order.
func replayWork(ctx context.Context, c, sealed *bundle.Case, originals []intake.Portion) (*bundle.Case, error) {
	for i, given := range sealed.Investigation.Contributions {
		w, err := examiner.Parse(string(given.Work.Value))
		if err != nil {
			return nil, difference(fmt.Sprintf("The work of contribution %d cannot be read", i+1))
		}
		isSession := given.Author == bundle.ByAssistant && w.CarriedFrom == 0
		reached := originals
		if isSession && !w.Originals {
			reached = nil
		}
		e, err := Examine(ctx, c, reached)
		if err != nil {
			return nil, err
		}
		if isSession {
			c, err = replaySession(ctx, e, given, i+1)
		} else if c, err = e.Apply(ctx, Contribution{Author: given.Author, Name: given.Name.Value, Work: given.Work.Value}); err == nil && given.Author == bundle.ByAssistant {
			c.Investigation.Contributions[i].Saw, c.Investigation.Contributions[i].Calls = given.Saw, slices.Clone(given.Calls)
		}
		if _, isRefused := errors.AsType[examiner.Problems](err); isRefused {
			return nil, difference(fmt.Sprintf("The work of contribution %d would have been refused", i+1))
		} else if err != nil {
			return nil, err
		}
	}
	return c, nil
}

func replaySession(ctx context.Context, e *Examination, given bundle.Contribution, number int) (*bundle.Case, error) {
	s, err := e.Session(ctx)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	for i, call := range given.Calls {
		x, err := s.Call(ctx, call.Tool, []byte(call.Prompt.Value), nil)
		if err != nil {
			return nil, err
		}
		if x.Reply != call.Reply.Value {
			return nil, difference(fmt.Sprintf("The reply to call %d of contribution %d, to %s, is not what the tool gives", i+1, number, call.Tool))
		}
	}
	return s.Result(ctx, given.Name.Value)
}

// tellWork adds to a replay that passed what it shows of the contributions, and what it cannot.
func tellWork(r *Replayed, sealed *bundle.Case) {
	contributions := sealed.Investigation.Contributions
	if r.Result != verifier.Pass || len(contributions) == 0 {
		return
	}
	r.Detail += fmt.Sprintf(" The sealed work of %s was applied again. Who did it is the sealer's word.", bundle.Count(len(contributions), "contribution"))
	for i, given := range contributions {
		switch w, _ := examiner.Parse(string(given.Work.Value)); {
		case given.Author != bundle.ByAssistant:
		case w.CarriedFrom == 0:
			r.Detail += fmt.Sprintf(" In contribution %d, the tools give the sealed reply to each of %s.", i+1, bundle.Count(len(given.Calls), "call"))
		case len(given.Calls) == 0:
			r.Detail += fmt.Sprintf(" Contribution %d was carried over from revision %d without its calls, so which records it saw is taken as sealed.", i+1, w.CarriedFrom)
		default:
			r.Result = verifier.Unknown
			r.Detail += fmt.Sprintf(" But the calls of contribution %d were made of revision %d, which was revised meanwhile, so their replies cannot be worked out from this one.", i+1, w.CarriedFrom)
		}
	}
}
