package triage

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage/examiner"
)

// A difference is a way in which sealed work does not come out again.
type difference string

func (d difference) Error() string { return string(d) }

// replayWork adds the sealed contributions to a case that has been judged again, in their order.
func replayWork(ctx context.Context, c, sealed *bundle.Case, originals []intake.Portion) (*bundle.Case, error) {
	for i, given := range sealed.Investigation.Contributions {
		w, err := examiner.Parse(string(given.Work.Value))
		if err != nil {
			return nil, difference(fmt.Sprintf("The work of contribution %d cannot be read.", i+1))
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
			return nil, difference(fmt.Sprintf("The work of contribution %d would have been refused.", i+1))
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
			return nil, difference(fmt.Sprintf("The reply to call %d of contribution %d, to the tool %q, is not what it gives.", i+1, number, call.Tool))
		}
	}
	return s.Result(ctx, given.Name.Value)
}

// tellWork says what a successful replay shows of the contributions, and what it cannot show.
func (a *answer) tellWork() {
	contributions := a.sealed.Investigation.Contributions
	if len(contributions) == 0 {
		return
	}
	a.holds("The work that examiners or assistants added, in %s, was applied again, and each of its quotes was found.", bundle.Count(len(contributions), "contribution"))
	a.onWord("Who did the added work is the sealer's word. What it concludes is its author's.")
	a.tellOverruling()
	for i, given := range contributions {
		switch w, _ := examiner.Parse(string(given.Work.Value)); {
		case given.Author != bundle.ByAssistant:
		case w.CarriedFrom == 0:
			a.holds("In contribution %d, the tools give the sealed reply to each of %s.", i+1, bundle.Count(len(given.Calls), "call"))
		case len(given.Calls) == 0:
			a.onWord("Contribution %d was carried over from revision %d without its calls, so which records it saw is the sealer's word.", i+1, w.CarriedFrom)
		default:
			a.cannotTell("The calls of contribution %d were made of revision %d, which was revised meanwhile, so their replies cannot be worked out from this one.", i+1, w.CarriedFrom)
		}
	}
}
