package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// A complaint is a response that holds no reply.
type complaint struct {
	status int
	isPage bool
	// message is for the user. lower is the whole body in lower case, to search, since servers agree on no layout.
	message, lower string
}

func readComplaint(response *http.Response, body []byte) complaint {
	body = body[:min(len(body), 16<<10)]
	var layout struct{ Error struct{ Message string } }
	_ = json.Unmarshal(body, &layout) // in any other layout, the body is the message
	return complaint{
		status: response.StatusCode, isPage: strings.HasPrefix(response.Header.Get("Content-Type"), "text/html"),
		message: cmp.Or(layout.Error.Message, string(body)), lower: strings.ToLower(string(body)),
	}
}

func (c complaint) mentions(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(c.lower, word) })
}

func (c complaint) is(statuses ...int) bool { return slices.Contains(statuses, c.status) }

func (c complaint) isAboutLength() bool {
	return c.is(413) || c.is(400, 422, 500) &&
		c.mentions("context_length", "context length", "context size", "context window", "prompt is too long", "maximum model length")
}

// isAboutReplyLimit is how OpenAI answers when a model has reasoned up to the limit and written nothing.
func (c complaint) isAboutReplyLimit() bool {
	return c.is(400) && c.mentions("model output limit was reached")
}

// judge sorts a complaint: try again, fail the stage, or stop the run.
func (c *Client) judge(complaint complaint, h http.Header) error {
	detail := fmt.Sprintf("HTTP %d: %s", complaint.status, c.secrets.scrub(complaint.message))
	stop := func(reason error) error { return backoff.Permanent(fmt.Errorf("%w: %s", reason, detail)) }
	switch {
	case complaint.status/100 == 3:
		detail = "it redirects, and no redirect is followed; give the final URL"
		return stop(ErrUnreachable)
	case complaint.is(200) && complaint.isPage:
		detail = "the URL gives a web page"
		return stop(ErrModel)
	case complaint.is(400) && complaint.mentions("sent an http request to an https", "sent to https port"):
		return stop(ErrUnreachable)
	case complaint.is(401, 403, 407), complaint.is(400) && complaint.mentions("api key", "api_key"):
		return stop(ErrKey)
	case complaint.is(404, 405), complaint.is(400) && complaint.mentions("model") &&
		complaint.mentions("not found", "not_found", "does not exist", "invalid model", "unknown model"):
		return stop(ErrModel)
	case complaint.is(402), complaint.is(400, 429) && complaint.mentions("insufficient_quota", "credit balance", "spend limit", "usage limit"):
		return stop(ErrQuota)
	case complaint.isAboutReplyLimit():
		return backoff.Permanent(&failed{ReplyCut, detail + " (raise --reply-tokens)"})
	case complaint.isAboutLength():
		if complaint.mentions("max_tokens", "max_completion_tokens", "in the completion", "output tokens") {
			detail += " (the server sets aside room for the longest reply, so a lower --reply-tokens may let the prompt fit)"
		}
		return backoff.Permanent(&failed{PromptTooLong, detail})
	case complaint.is(400) && complaint.mentions("content_filter", "content_policy"):
		return backoff.Permanent(&failed{Refused, detail})
	case complaint.status/100 == 4 && !complaint.is(408, 409, 429):
		return backoff.Permanent(&failed{Rejected, detail})
	}
	wait := retryAfter(h, time.Now())
	if wait > longestWait {
		detail = "it asks for a wait of " + wait.Round(time.Second).String()
		return stop(ErrQuota)
	}
	c.holdOff(wait)
	return &failed{Unavailable, detail}
}
