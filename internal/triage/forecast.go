package triage

import (
	"context"
	"sync"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage/model"
)

// A Forecast adds up what cases would send to a model. It makes no request.
type Forecast struct {
	Cases, Records         int
	Requests, MostRequests int
	Tokens                 bundle.Tokens
	// First is the case with the least id, as an example of what is sent.
	FirstID bundle.Text
	First   model.Forecast

	mu sync.Mutex
}

// Add counts a case from [Begin], and has the builtin agents finish it.
// It is safe for concurrent use.
func (f *Forecast) Add(c *Draft, s *Settings) {
	s.judgeByRules(c, time.Now, func(int) {})
	var one model.Forecast
	if s.Model != nil {
		one = model.Estimate(c.Case, s.Policy, s.Model.Model)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if id := c.Intake.Incident.Value; f.Cases == 0 || id < f.FirstID {
		f.FirstID, f.First = id, one
	}
	f.Cases, f.Records, f.Tokens = f.Cases+1, f.Records+len(c.Records), f.Tokens.Plus(one.Tokens)
	f.Requests, f.MostRequests = f.Requests+one.Requests, f.MostRequests+one.MostRequests
}

// AddSet counts every incident of a set.
func (f *Forecast) AddSet(ctx context.Context, set *intake.Set, s *Settings) error {
	for in, err := range set.Incidents() {
		if err != nil {
			return err
		}
		c, err := Begin(ctx, in, s)
		if err != nil {
			return err
		}
		if f.Add(c, s); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}
