package llm

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"
)

// Config says which model to ask, and how. A limit of zero takes its default.
type Config struct {
	Model string
	// URL has no default, so evidence goes only where the user said.
	URL string
	// API is told from the URL if it is empty.
	API API
	// Key may be empty.
	Key string
	// Timeout is the deadline of one request, from when it is sent.
	Timeout time.Duration
	// Parallel bounds the requests in flight.
	Parallel int
	// RunTokens bounds what this client spends in all. Zero is no bound.
	RunTokens int
	// FirstWait is the pause before the first retry. Later ones grow.
	FirstWait time.Duration
	// Warn, if set, is told why a request failed, for the terminal only. It is
	// called from many goroutines.
	Warn func(failure Failure, detail string)
}

// The defaults.
const (
	DefaultTimeout  = 3 * time.Minute
	DefaultParallel = 4
)

// A Client is a [Source] that asks a server.
type Client struct {
	config   Config
	endpoint *endpoint
	http     *http.Client
	wire     wire
	secrets  secrets
	slots    chan struct{}
	meter    *meter

	// What has been learnt of the server, by any case.
	mu        sync.Mutex
	dialect   dialect
	notBefore time.Time
	readWhole capacity
	// roomyProbes is true once the server has refused to stop a reply at [probeOutput].
	roomyProbes bool
	// constants are counts of tokens that the server gives whatever the prompt.
	constants []int
}

// A wire writes an API's requests and reads its replies.
type wire interface {
	authorize(h http.Header, key string)
	request(model string, r *Request, d dialect) any
	// reply returns false for a body that is not one of the API's.
	reply(body []byte) (Reply, bool)
}

// NewClient checks the settings. It makes no request.
func NewClient(config Config) (*Client, error) {
	config.Key = strings.TrimSpace(config.Key)
	switch {
	case strings.TrimSpace(config.Model) == "":
		return nil, errors.New("the model has no name")
	case strings.ContainsFunc(config.Key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return nil, errors.New("the model key has a space or a character that is not ASCII")
	case config.Timeout < 0 || config.Parallel < 0 || config.RunTokens < 0 || config.FirstWait < 0:
		return nil, errors.New("a limit on the model is negative")
	}
	e, err := parseEndpoint(config.URL, config.API, config.Key != "")
	if err != nil {
		return nil, err
	}
	config.Timeout, config.Parallel = cmp.Or(config.Timeout, DefaultTimeout), cmp.Or(config.Parallel, DefaultParallel)
	config.FirstWait = cmp.Or(config.FirstWait, 500*time.Millisecond)
	c := &Client{
		config: config, endpoint: e, http: e.httpClient(config.Parallel), wire: chatCompletions{},
		secrets: newSecrets(config.Key, e.url), slots: make(chan struct{}, config.Parallel),
		meter: newMeter(config.RunTokens), readWhole: assumedCapacity,
	}
	if e.api == Anthropic {
		c.wire, c.dialect.format = messages{}, portableSchema
	}
	c.dialect.completionTokens = strings.EqualFold(e.url.Hostname(), "api.openai.com")
	return c, nil
}

// A Destination says where evidence would go. It is for the terminal only.
type Destination struct {
	// URL lacks its query.
	URL string
	API API
	// Local is true for a loopback address.
	Local, Encrypted, HasKey bool
}

// Destination returns where the client sends its requests.
func (c *Client) Destination() Destination {
	u := *c.endpoint.url
	u.RawQuery = ""
	return Destination{u.String(), c.endpoint.api, c.endpoint.loopback, u.Scheme == "https", c.config.Key != ""}
}

// Spent returns the tokens that the client has paid for so far.
func (c *Client) Spent() Tokens { return c.meter.read() }

// longestText bounds what is kept of a reply, in bytes.
const longestText = 64 << 10

// Complete implements [Source].
func (c *Client) Complete(ctx context.Context, r *Request) (Reply, error) {
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return Reply{}, context.Cause(ctx)
	}
	// The probes' tokens are reserved too. If the budget ran out before a probe, the reply would be paid for and lost.
	most := r.EstimateTokens() + cmp.Or(r.MaxOutput, DefaultMaxOutput) + c.probesCost(r)
	if err := c.meter.reserve(most); err != nil {
		return Reply{}, err
	}
	defer c.meter.release(most)
	reply, err := c.send(ctx, r)
	if err != nil {
		return Reply{}, err
	}
	cut, err := c.wasCut(ctx, r, reply.promptTokens)
	if err != nil {
		return Reply{}, err
	}
	discard := func(failure Failure, detail string) { reply.Text, reply.Failure, reply.detail = "", failure, detail }
	switch {
	case cut:
		discard(PromptCut, "the server read only part of the prompt; give the model a longer context")
	case len(reply.Text) > longestText:
		discard(ReplyTooLong, "")
	case c.secrets.leak(reply.Text, r.User):
		discard(ReplyLeaks, "")
	}
	if reply.Failure != "" && c.config.Warn != nil {
		c.config.Warn(reply.Failure, reply.detail)
	}
	return reply.Reply, nil
}

// An outcome is a reply, and what only the client may know of it.
type outcome struct {
	Reply
	// promptTokens is the server's own count, or zero.
	promptTokens int
	detail       string
}

// send makes one request, and counts it towards the run's budget.
func (c *Client) send(ctx context.Context, request *Request) (outcome, error) {
	r := *request
	r.MaxOutput = cmp.Or(r.MaxOutput, DefaultMaxOutput)
	o, answered, err := c.persist(ctx, &r)
	o.promptTokens = o.Tokens.Input
	// A request that ran out of time was most likely read, and billed.
	if answered || o.Failure == TimedOut || o.Failure == ReplyTooLong {
		o.Tokens = Tokens{Input: cmp.Or(o.Tokens.Input, r.EstimateTokens()), Output: cmp.Or(o.Tokens.Output, EstimateTokens(o.Text))}
	}
	if !answered && o.Failure == ReplyCut {
		o.Tokens = Tokens{Input: r.EstimateTokens(), Output: r.MaxOutput}
	}
	c.meter.spend(o.Tokens)
	return o, err
}
