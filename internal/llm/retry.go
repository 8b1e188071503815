package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	mostTries = 4
	// A server that asks for a longer wait stops the run.
	longestWait = 2 * time.Minute
	// longestBody leaves room for reasoning, which is not kept.
	longestBody = 4 << 20
)

// A failed is an error that fails one stage only.
type failed struct {
	failure Failure
	detail  string
}

func (f *failed) Error() string { return string(f.failure) + ": " + f.detail }

// persist tries a request again while that may help. answered is true if a model replied.
func (c *Client) persist(ctx context.Context, r *Request) (o outcome, answered bool, err error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = c.config.FirstWait, 2
	o.Reply, err = backoff.Retry(ctx, func() (Reply, error) { return c.try(ctx, r) },
		backoff.WithBackOff(pauses), backoff.WithMaxTries(mostTries), backoff.WithMaxElapsedTime(0))
	if err != nil && ctx.Err() != nil {
		return outcome{}, false, context.Cause(ctx)
	}
	if f, ok := errors.AsType[*failed](err); ok {
		return outcome{Reply: Reply{Failure: f.failure}, detail: f.detail}, false, nil
	}
	return o, err == nil, err
}

// try sends a request, and sends it again at once if the server names a setting
// that it does not take. Each round gives up a setting, so the loop ends.
func (c *Client) try(ctx context.Context, r *Request) (Reply, error) {
	for {
		if err := c.awaitTurn(ctx); err != nil {
			return Reply{}, err
		}
		c.mu.Lock()
		d := c.dialect
		c.mu.Unlock()
		response, body, err := c.post(ctx, c.wire.request(c.config.Model, r, d))
		if err != nil {
			return Reply{}, err
		}
		if response.StatusCode == http.StatusOK {
			if reply, ok := c.wire.reply(body); ok {
				return reply, nil
			}
		}
		complaint := readComplaint(response, body)
		if plainer, ok := d.without(complaint, c.endpoint.api); ok {
			c.mu.Lock()
			c.dialect = c.dialect.merge(plainer)
			c.mu.Unlock()
			continue
		}
		return Reply{}, c.judge(complaint, response.Header)
	}
}

// post makes one HTTP exchange within the deadline.
func (c *Client) post(ctx context.Context, payload any) (*http.Response, []byte, error) {
	data, err := json.Marshal(payload)
	if err != nil {
		return nil, nil, backoff.Permanent(err)
	}
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.url.String(), bytes.NewReader(data))
	if err != nil {
		return nil, nil, backoff.Permanent(ErrUnreachable)
	}
	request.Header.Set("Content-Type", "application/json")
	c.wire.authorize(request.Header, c.config.Key)

	var body []byte
	response, err := c.http.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, longestBody+1))
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	switch {
	case len(body) > longestBody:
		return nil, nil, backoff.Permanent(&failed{failure: ReplyTooLong})
	case err == nil:
		return response, body, nil
	case !connected.Load():
		return nil, nil, fmt.Errorf("%w: %s", ErrUnreachable, c.secrets.scrub(err.Error()))
	case ctx.Err() != nil:
		// Not tried again: the server may bill for both.
		return nil, nil, backoff.Permanent(&failed{TimedOut, "no reply in " + c.config.Timeout.String()})
	}
	return nil, nil, &failed{Unavailable, c.secrets.scrub(err.Error())}
}

// holdOff makes every case wait, since a rate limit is on them all.
func (c *Client) holdOff(wait time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if until := time.Now().Add(wait); until.After(c.notBefore) {
		c.notBefore = until
	}
}

func (c *Client) awaitTurn(ctx context.Context) error {
	for {
		c.mu.Lock()
		wait := time.Until(c.notBefore)
		c.mu.Unlock()
		if wait <= 0 {
			return nil
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// retryAfter reads how long the server asks to be left alone, up to a year.
func retryAfter(h http.Header, now time.Time) time.Duration {
	const year = 365 * 24 * time.Hour
	for _, header := range []struct {
		name string
		unit time.Duration
	}{{"Retry-After-Ms", time.Millisecond}, {"Retry-After", time.Second}} {
		if n, err := strconv.ParseFloat(h.Get(header.name), 64); err == nil && n >= 0 {
			return time.Duration(min(n*float64(header.unit), float64(year)))
		}
	}
	if date, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return min(max(date.Sub(now), 0), year)
	}
	return 0
}
