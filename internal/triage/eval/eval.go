// Package eval measures the pipeline against analysts' grades. Each incident goes
// through the same agents and gate as in a run, and is not sealed.
package eval

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"exhibit/bundle"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/llm"
	"exhibit/internal/triage"
	"exhibit/internal/triage/history"
)

// Options say what to measure.
type Options struct {
	// Settings are taken as they are. If they have no History, the incidents
	// are parted by Split. Synthetic marks the incidents as made up.
	Settings triage.Settings
	Split    Split
	Seed     uint64
	// Repeats is at least 1. Each deals the folds anew.
	Repeats int
	// Limit, unless 0, judges only a sample. The folds' histories still learn from all the rest.
	Limit int
	// Replies, if set, gives the model's source for each repeat, counted from 1. If
	// repeats shared their recordings, the spread would hide how the model varies.
	Replies func(repeat int) (llm.Source, error)
	// Progress, if set, is told the cases done and to do, never twice at once.
	Progress func(done, total int)
}

type evaluation struct {
	Options
	set      *intake.Set
	examples []history.Example
	// future is when the incidents that are judged begin, or nil if they are not parted by time.
	future *time.Time
	// sample gives the place in examples of each incident that is to be judged.
	sample      map[bundle.Text]int
	done, total int
	// forecast, if set, takes the cases in place of a model.
	forecast *triage.Forecast
}

// Run measures the graded incidents of a set that was read with its grades.
func Run(ctx context.Context, set *intake.Set, o Options) (*Result, error) {
	return evaluate(ctx, set, o, nil)
}

// Forecast returns what [Run] would send to a model.
func Forecast(ctx context.Context, set *intake.Set, o Options) (*triage.Forecast, error) {
	f := new(triage.Forecast)
	o.Replies = nil
	_, err := evaluate(ctx, set, o, f)
	return f, err
}

func evaluate(ctx context.Context, set *intake.Set, o Options, forecast *triage.Forecast) (*Result, error) {
	examples, err := history.Examples(ctx, set)
	if err != nil {
		return nil, err
	}
	e := &evaluation{Options: o, set: set, examples: examples, forecast: forecast}
	r, err := e.describe(ctx)
	if err != nil {
		return nil, err
	}
	holdsOutOrganisations := r.Method != bundle.FixedHistory && hasSeveralOrganisations(examples)
	if e.total = len(e.sample) * o.Repeats; holdsOutOrganisations {
		e.total *= 2
	}
	for repeat := range uint64(o.Repeats) {
		if o.Replies != nil {
			e.Settings.Model = new(*o.Settings.Model)
			if e.Settings.Model.Source, err = o.Replies(int(repeat) + 1); err != nil {
				return nil, err
			}
		}
		var outcomes, heldOut []outcome
		switch r.Method {
		case bundle.FixedHistory:
			outcomes, err = e.judge(ctx, o.Settings.History, func(int) bool { return true })
		case bundle.TimeOrdered:
			outcomes, err = e.judgeByOthers(ctx, e.isFuture)
		default:
			outcomes, err = e.crossValidate(ctx, dealIncidents(examples, o.Seed+repeat))
		}
		if err == nil && holdsOutOrganisations {
			heldOut, err = e.crossValidate(ctx, dealOrganisations(examples, o.Seed+repeat))
		}
		if err != nil {
			return nil, err
		}
		r.add(outcomes, heldOut)
	}
	return r, nil
}

// describe chooses the method and the sample, and returns a result that has no figures yet.
func (e *evaluation) describe(ctx context.Context) (r *Result, err error) {
	r = &Result{Format: format, Method: bundle.FixedHistory, Synthetic: e.Settings.Synthetic, Grading: e.set.Grading(), Seed: e.Seed, Repeats: e.Repeats}
	measured := e.Settings
	if measured.History == nil {
		if err := e.chooseSplit(r); err != nil {
			return nil, err
		}
		// The histories of the folds are never used again. They only estimate the error of the history that is trained on all
		// the incidents, so the result names that one.
		if measured.History, _, err = history.Train(ctx, e.examples, measured.Synthetic); err != nil {
			return nil, err
		}
	}
	e.sample = drawSample(e.examples, func(i int) bool { return e.future == nil || e.isFuture(i) }, e.Limit, e.Seed)
	r.Configuration, r.Sample = measured.Configuration(), len(e.sample)
	return r, nil
}

func (e *evaluation) chooseSplit(r *Result) error {
	if len(e.examples) < folds {
		return fmt.Errorf("%d folds need at least as many graded incidents, and there are %d; give more, or a history to judge them by", folds, len(e.examples))
	}
	// Only folds can be dealt anew for a repeat.
	if r.Method = bundle.CrossValidated; e.Split == ByFolds || e.Split == "" && e.Repeats > 1 {
		return nil
	}
	switch future, err := futureFrom(e.examples); {
	case err == nil:
		r.Method, r.From, e.future = bundle.TimeOrdered, future, &future
	case e.Split == ByTime:
		return fmt.Errorf("the past cannot be told from the future: %w", err)
	default:
		r.whyFolds = err.Error()
	}
	return nil
}

func (e *evaluation) isFuture(example int) bool {
	return e.future != nil && !e.examples[example].Time().Before(*e.future)
}

// crossValidate judges each fold by a history of the others, one history at a time.
func (e *evaluation) crossValidate(ctx context.Context, foldOf []uint8) ([]outcome, error) {
	var all []outcome
	for fold := range uint8(folds) {
		outcomes, err := e.judgeByOthers(ctx, func(i int) bool { return foldOf[i] == fold })
		if err != nil {
			return nil, err
		}
		all = append(all, outcomes...)
	}
	return all, nil
}

// judgeByOthers judges the chosen examples by a history of the rest, less any that lie in the future.
func (e *evaluation) judgeByOthers(ctx context.Context, chosen func(example int) bool) ([]outcome, error) {
	var rest []history.Example
	for i, example := range e.examples {
		if !chosen(i) && !e.isFuture(i) {
			rest = append(rest, example)
		}
	}
	return e.judge(ctx, history.TrainFold(rest, e.Settings.Synthetic), chosen)
}

// judge takes the chosen examples of the sample through the pipeline.
func (e *evaluation) judge(ctx context.Context, model *history.Model, chosen func(example int) bool) ([]outcome, error) {
	settings := e.Settings
	settings.History = model
	var outcomes []outcome
	var mu sync.Mutex
	workers, working := errgroup.WithContext(ctx)
	workers.SetLimit(settings.Workers())
	for in, err := range e.set.Incidents() {
		if err != nil || working.Err() != nil {
			return nil, cmp.Or(workers.Wait(), err, ctx.Err())
		}
		id := history.ID(in)
		at, sampled := e.sample[id]
		if !sampled || !chosen(at) || e.set.Grade(in) == "" {
			continue
		}
		workers.Go(func() error {
			c, err := e.runPipeline(ctx, in, &settings)
			if err != nil {
				return fmt.Errorf("incident %.60q: %w", in.ID, err)
			}
			mu.Lock()
			defer mu.Unlock()
			outcomes = append(outcomes, outcomeOf(c, id, e.examples[at].Grade()))
			if e.done++; e.Progress != nil {
				e.Progress(e.done, e.total)
			}
			return nil
		})
	}
	err := workers.Wait()
	return outcomes, err
}

func (e *evaluation) runPipeline(ctx context.Context, in *intake.Incident, s *triage.Settings) (*bundle.Case, error) {
	c, err := triage.Begin(ctx, in, s)
	if err != nil {
		return nil, err
	}
	if e.forecast != nil {
		e.forecast.Add(c, s)
		return c.Case, nil
	}
	return c.Case, s.Judge(ctx, c, time.Now)
}
