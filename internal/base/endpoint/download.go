package endpoint

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

const mostRedirects = 5

// Download returns a file whole, or an error. It follows a few redirects, since releases are served from other hosts, but none from https to http.
func (e Endpoint) Download(ctx context.Context, limit int64, timeout time.Duration) ([]byte, error) {
	data, err := e.download(ctx, &http.Client{Transport: Client.Transport, Timeout: timeout, CheckRedirect: checkRedirect}, limit)
	if slow, ok := errors.AsType[interface {
		error
		Timeout() bool
	}](err); ok && slow.Timeout() {
		err = fmt.Errorf("the download did not finish in time; the limit is %v", timeout)
	}
	return data, e.Blame(err)
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	next.Header.Del("Referer") // it would hand any key in the URL to the next host
	switch {
	case len(via) > mostRedirects:
		return fmt.Errorf("it redirects more than %d times", mostRedirects)
	case via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("it redirects from https to an address that is not encrypted")
	}
	return nil
}

func (e Endpoint) download(ctx context.Context, client *http.Client, limit int64) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.URL(), nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	tooLarge := fmt.Errorf("the file is larger than the limit of %d MiB", limit>>20)
	switch {
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("it answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	case response.ContentLength > limit:
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the download was cut short")
	case err != nil:
		return nil, err
	case int64(len(data)) > limit:
		return nil, tooLarge
	}
	return data, nil
}
