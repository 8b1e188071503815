package verifier

import (
	"errors"
	"slices"

	"exhibit/bundle"
)

// A Renderer makes a page or an index again from the checked bundles, and compares.
// Whoever holds the key can sign a page that says anything, beside an honest bundle.
// Package site has this release's.
type Renderer interface {
	// ComparePage takes what a page's envelope covers, and the bundle that it carries.
	ComparePage(html []byte, e *bundle.Envelope, b *bundle.Bundle) error
}

// A comparison wraps one of these if it could not be made. Any other error is a difference.
var (
	ErrEarlierRelease = errors.New("its text was not compared with what was sealed")
	ErrLaterRelease   = errors.New("its text cannot be compared with what was sealed")
	ErrBundleLacking  = errors.New("it cannot be compared with the bundles, because one of them did not check")
	ErrUnknownFrame   = errors.New("what stands around its rows is not what any earlier release is known to write, so a browser may show other rows")

	errNoRenderer = errors.New("its text was not compared with what was sealed: this verifier was given no renderer")
)

// rendered turns a comparison into a check. A page that was not compared, because it is an
// earlier release's or there is no renderer, holds the report back only if the reader requires the check.
func rendered(what string, err error) Check {
	switch {
	case err == nil:
		return pass(CheckRendered, "%s just what this release makes of what was sealed, script included.", what)
	case errors.Is(err, ErrEarlierRelease), errors.Is(err, errNoRenderer):
		c := unknown(CheckRendered, "%s", sentence(err.Error()))
		c.skipped = true
		return c
	case errors.Is(err, ErrLaterRelease), errors.Is(err, ErrBundleLacking):
		return unknown(CheckRendered, "%s", sentence(err.Error()))
	}
	return fail(CheckRendered, "It is well signed, but %v.", err)
}

// checkRendered compares a page with the bundle in it. It leaves alone one that
// has failed already, since nothing is rendered from a case that fails.
func (r *Report) checkRendered(page []byte, e *bundle.Envelope, carried *bundle.Bundle, o *Options) {
	if e == nil || carried == nil || slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Result == Fail }) {
		return
	}
	err := errNoRenderer
	if o.Renderer != nil {
		err = o.Renderer.ComparePage(bundle.BeforeEnvelope(page), e, carried)
	}
	r.set(rendered("The page is", err))
}
