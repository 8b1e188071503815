// Package remote reads a deployed site, page or bundle over HTTP. The host is not
// trusted: it cannot send the reader to another host, make it read without end,
// or get its own words into a report.
package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"exhibit/internal/base/endpoint"
)

const (
	// AtOnce is how many files to fetch at a time.
	AtOnce = 8
	// DefaultLimit bounds a file, after any transfer compression is undone.
	DefaultLimit = 256 << 20

	tries         = 3
	mostRedirects = 5
	// Once this many files in a row go unanswered, the host is taken for dead, and is not asked for thousands more.
	mostUnanswered = 2 * AtOnce
)

var client = func() *http.Client {
	t := http.DefaultTransport.(*http.Transport).Clone()
	t.MaxIdleConnsPerHost, t.ResponseHeaderTimeout = AtOnce, 20*time.Second
	return &http.Client{Transport: t, Timeout: 5 * time.Minute, CheckRedirect: checkRedirect}
}()

// A refusal is an answer that asking again will not change.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// errAbsent is the host's own word that there is no such file.
type errAbsent struct{}

func (errAbsent) Error() string        { return "the host has no such file" }
func (errAbsent) Is(target error) bool { return target == fs.ErrNotExist }

// checkRedirect keeps to the host that the user named, and never gives up HTTPS.
func checkRedirect(next *http.Request, via []*http.Request) error {
	from, to := via[len(via)-1].URL, next.URL
	upgrade := from.Scheme == "http" && to.Scheme == "https" && from.Port() == "" && to.Port() == ""
	switch {
	case !strings.EqualFold(to.Host, from.Host) || to.Scheme != from.Scheme && !upgrade:
		return refuse("the host redirects to %+.80q, which is followed only if you name it", to.Scheme+"://"+to.Host)
	case len(via) > mostRedirects:
		return refuse("the host redirects more than %d times", mostRedirects)
	}
	return nil
}

type host struct {
	endpoint.Endpoint
	limit      int64
	unanswered atomic.Int32
}

// A response has the status 200.
type response struct {
	data []byte
	// at is where any redirects ended.
	at *url.URL
	// markup is true if a browser would run scripts in it.
	markup bool
}

func (h *host) get(ctx context.Context, u *url.URL) (*response, error) {
	if h.unanswered.Load() >= mostUnanswered {
		return nil, errors.New("the host has stopped answering")
	}
	r, err := backoff.Retry(ctx, func() (*response, error) {
		r, err := h.getOnce(ctx, u)
		if final, ok := errors.AsType[refusal](err); ok {
			return nil, backoff.Permanent(final)
		}
		return r, err
	}, backoff.WithMaxTries(tries), backoff.WithMaxElapsedTime(time.Minute))
	if _, refused := errors.AsType[refusal](err); err == nil || refused {
		h.unanswered.Store(0)
	} else {
		h.unanswered.Add(1)
	}
	return r, err
}

func (h *host) getOnce(ctx context.Context, u *url.URL) (*response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, h.blame(err)
	}
	request.Header.Set("Cache-Control", "no-cache")
	r, err := client.Do(request)
	if err != nil {
		return nil, h.blame(err)
	}
	defer r.Body.Close()
	switch status := r.StatusCode; {
	case status == http.StatusNotFound, status == http.StatusGone:
		return nil, refusal{errAbsent{}}
	case status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		return nil, busy(r)
	case status != http.StatusOK:
		return nil, refuse("the host answered with the HTTP status %d", status)
	}
	var data []byte
	if r.ContentLength <= h.limit {
		if data, err = io.ReadAll(io.LimitReader(r.Body, h.limit+1)); err != nil {
			return nil, h.blame(err)
		}
	}
	if max(r.ContentLength, int64(len(data))) > h.limit {
		return nil, refuse("it is larger than the limit of %d MiB for a download", h.limit>>20)
	}
	kind := strings.ToLower(strings.Join(r.Header.Values("Content-Type"), ","))
	return &response{data, r.Request.URL, strings.Contains(kind, "html") || strings.Contains(kind, "xml")}, nil
}

// A busyError reads as a status, and tells backoff how long the host wants to be left alone.
type busyError struct {
	status int
	wait   error
}

func (e busyError) Error() string {
	return fmt.Sprintf("the host answered with the HTTP status %d", e.status)
}
func (e busyError) Unwrap() error { return e.wait }

func busy(r *http.Response) error {
	e := busyError{status: r.StatusCode}
	if seconds, err := strconv.ParseUint(r.Header.Get("Retry-After"), 10, 16); err == nil {
		e.wait = backoff.RetryAfter(int(seconds))
	}
	return e
}

// blame rewords an error without what net/http quotes in it, which is the host's bytes or the user's URL.
func (h *host) blame(err error) error {
	if final, ok := errors.AsType[refusal](err); ok {
		return final
	}
	text, _, _ := strings.Cut(h.Blame(err).Error(), `"`)
	return errors.New(strings.TrimRight(text, ": "))
}
