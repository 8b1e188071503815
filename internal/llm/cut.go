package llm

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// A capacity is what a server is known to read whole.
type capacity struct {
	// size is the largest such prompt, in estimated tokens.
	size int
	// rate is the fewest tokens that it has counted for each estimated one.
	rate     float64
	measured bool
}

// assumedCapacity is what any usable server reads whole, so shorter prompts need no probe.
var assumedCapacity = capacity{size: 1000, rate: 0.75}

func (k capacity) isPlausible(size, counted int) bool {
	return float64(counted) >= 0.8*k.rate*float64(size)
}

// wasCut reports whether the server dropped part of a prompt and answered anyway.
//
// A low count proves nothing, as tokenisers and caches differ. So a prompt that
// is larger than any known to fit, or counts as oddly few tokens, is sent again
// with filler. A server that cuts to a fixed length then counts the same.
func (c *Client) wasCut(ctx context.Context, r *Request, counted int) (bool, error) {
	size := r.EstimateTokens()
	c.mu.Lock()
	known, constant := c.readWhole, slices.Contains(c.constants, counted)
	c.mu.Unlock()
	if counted == 0 || constant || size <= known.size && known.isPlausible(size, counted) {
		return false, nil
	}
	longer := c.longerProbe(r)
	probe, err := c.send(ctx, longer)
	if probe.Failure == ReplyCut && probe.promptTokens == 0 {
		// This server gives no count for a reply that it cuts short, so later probes get room for a whole reply.
		// This one is not sent again, since the budget has nothing set aside for that.
		c.mu.Lock()
		c.roomyProbes = true
		c.mu.Unlock()
	}
	switch {
	case err != nil:
		return false, err
	case probe.promptTokens == counted:
		return c.reallyCounts(ctx, r, counted)
	case probe.promptTokens == 0 && probe.Failure != PromptTooLong:
		if known.isPlausible(size, counted) {
			return false, nil
		}
		return c.reallyCounts(ctx, r, counted)
	}
	// The probe may itself have been cut, but what it counted did fit.
	rate := float64(counted) / float64(size)
	c.learnCapacity(max(size, min(longer.EstimateTokens(), int(float64(probe.promptTokens)/rate))), rate)
	return false, nil
}

// probeOutput keeps a probe cheap. Its reply is not read.
const probeOutput = 16

// probeLimit bounds a probe's reply. It is the request's own limit if the server gives no count for a reply that it cuts short.
func (c *Client) probeLimit(r *Request) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.roomyProbes {
		return cmp.Or(r.MaxOutput, DefaultMaxOutput)
	}
	return probeOutput
}

// longerProbe adds half as much again, so that prompts which grow step by step need few probes.
func (c *Client) longerProbe(r *Request) *Request {
	probe := *r
	probe.User, probe.MaxOutput = r.User+strings.Repeat(" the", r.EstimateTokens()/2+1), c.probeLimit(r)
	return &probe
}

func (c *Client) tinyProbe(r *Request) *Request {
	probe := *r
	probe.System, probe.User, probe.MaxOutput = "Reply with JSON.", "{}", c.probeLimit(r)
	return &probe
}

// probesCost estimates what [Client.wasCut] is sure to spend. A prompt of a size
// that fits is probed only if the server counts it as next to nothing.
func (c *Client) probesCost(r *Request) int {
	c.mu.Lock()
	known := c.readWhole
	c.mu.Unlock()
	if r.EstimateTokens() <= known.size {
		return 0
	}
	return c.longerProbe(r).EstimateTokens() + c.tinyProbe(r).EstimateTokens() + 2*c.probeLimit(r)
}

// reallyCounts tells a server that cuts prompts from one that always reports the same count, as simple
// proxies and mocks do. It sends a few words, which no server cuts, and sees whether the count changes.
func (c *Client) reallyCounts(ctx context.Context, r *Request, counted int) (bool, error) {
	probe, err := c.send(ctx, c.tinyProbe(r))
	if err != nil || probe.promptTokens != counted {
		return err == nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.constants = append(c.constants, counted)
	return false, nil
}

func (c *Client) learnCapacity(size int, rate float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.readWhole.measured {
		rate = min(rate, c.readWhole.rate)
	}
	c.readWhole = capacity{max(size, c.readWhole.size), rate, true}
}
