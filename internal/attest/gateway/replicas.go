package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/endpoint"
	"exhibit/verifier/warrant"
)

const (
	// A replica that takes longer counts as down. Warrants last minutes.
	replicaTimeout = 5 * time.Second
	// longestLog is room for about a million revisions.
	longestLog = 256 << 20
)

// Replicas is a [Ledger] of folders and URLs.
type Replicas []replica

type replica struct {
	// name may be printed. place tells one replica from another, and may hold a secret.
	name, place string
	fetch       func(context.Context) ([]byte, error)
}

// ParseReplicas takes sites, or their logs, as paths or as http and https URLs.
func ParseReplicas(given []string) (Replicas, error) {
	if len(given) > warrant.MaxReplicas {
		return nil, fmt.Errorf("a site's log may have %d replicas", warrant.MaxReplicas)
	}
	var list Replicas
	places := map[string]int{}
	for i, text := range given {
		parse := onDisk
		if strings.Contains(text, "://") {
			parse = onWeb
		}
		r, err := parse(text)
		if err != nil {
			return nil, fmt.Errorf("replica %d: %w", i+1, err)
		}
		if earlier := places[r.place]; earlier > 0 {
			return nil, fmt.Errorf("replica %d is replica %d again, and would have two votes", i+1, earlier)
		}
		places[r.place], list = i+1, append(list, r)
	}
	return list, nil
}

// SiteOf returns the site that a bundle or a page lies in, or "".
func SiteOf(file string) string {
	cases := filepath.Dir(resolve(file))
	if _, err := os.Stat(filepath.Join(filepath.Dir(cases), bundle.LogPath)); err != nil || filepath.Base(cases) != bundle.CasesDir {
		return ""
	}
	return filepath.Dir(cases)
}

// resolve leaves a path that is not there to fail when it is read: that replica is down.
func resolve(file string) string {
	if real, err := filepath.EvalSymlinks(file); err == nil {
		file = real
	}
	if abs, err := filepath.Abs(file); err == nil {
		file = abs
	}
	return file
}

func onDisk(given string) (replica, error) {
	if given == "" {
		return replica{}, errors.New("its name is empty")
	}
	file := given
	if info, err := os.Stat(given); err != nil || info.IsDir() {
		file = filepath.Join(given, bundle.LogPath)
	}
	return replica{given, resolve(file), func(context.Context) ([]byte, error) {
		f, err := os.Open(file)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, fmt.Errorf("%s: %w", filepath.Base(file), pathErr.Err)
		}
		defer f.Close()
		return readLog(f)
	}}, nil
}

func onWeb(given string) (replica, error) {
	e, err := endpoint.Parse(given)
	if err != nil {
		return replica{}, err
	}
	u, _ := url.Parse(e.URL()) // it has been parsed once
	if path.Base(u.Path) != bundle.LogPath {
		u = u.JoinPath(bundle.LogPath)
	}
	return replica{e.String(), strings.ToLower(u.Host) + path.Join("/", u.Path), func(ctx context.Context) ([]byte, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
		if err != nil {
			return nil, e.Blame(err)
		}
		request.Header.Set("Cache-Control", "no-cache")
		response, err := endpoint.Client.Do(request)
		if err != nil {
			return nil, e.Blame(err)
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return nil, fmt.Errorf("it answered with HTTP status %d", response.StatusCode)
		}
		data, err := readLog(response.Body)
		return data, e.Blame(err)
	}}, nil
}

func readLog(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, longestLog+1))
	if len(data) > longestLog {
		return nil, fmt.Errorf("its log is larger than the limit of %d MiB", longestLog>>20)
	}
	return data, err
}

// Read implements [Ledger]. It asks all the replicas at once.
func (list Replicas) Read(ctx context.Context) []Answer {
	ctx, cancel := context.WithTimeout(ctx, replicaTimeout)
	defer cancel()
	answers := make([]Answer, len(list))
	var all sync.WaitGroup
	for i, r := range list {
		all.Go(func() { answers[i] = r.read(ctx) })
	}
	all.Wait()
	return answers
}

func (r replica) read(ctx context.Context) Answer {
	// A read from a dead mount cannot be cancelled, only left behind.
	done := make(chan Answer, 1)
	go func() {
		a := Answer{From: r.name}
		data, err := r.fetch(ctx)
		if a.Err = err; err == nil {
			if a.Log, err = bundle.OpenLog(data); err != nil {
				a.Err = fmt.Errorf("its log does not hold: %w", err)
			}
		}
		done <- a
	}()
	select {
	case a := <-done:
		return a
	case <-ctx.Done():
		return Answer{From: r.name, Err: fmt.Errorf("it gave no log within %v", replicaTimeout)}
	}
}
