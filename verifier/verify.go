// Package verifier checks case bundles, pages and sites. It recomputes every
// digest, and derives the quotes, the clusters and the gate again from the
// sealed records, so that not even the holder of the signing key can pass off a
// result that they do not give.
//
// It is pure: bytes and the reader's [Options] go in, and a [Report] comes out.
// It has no clock, file or network of its own.
//
// [Verify] takes a bundle or a page, and [VerifySite] a site. Neither returns an
// error for a bad file. Act only on a result that is [Pass]: [Unknown] means
// that something could not be established, such as who sealed the case.
// [Report.Answer] keeps the five [Questions] apart, and no check's text holds
// evidence.
package verifier

import (
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/verifier/chain"
	"exhibit/verifier/derive"
	"exhibit/verifier/trust"
)

// Options are what the reader brings. Nothing in a bundle can change them.
type Options struct {
	// Trust holds the keys that the reader trusts.
	Trust trust.Signers
	// Now is when a key must be valid, unless an earlier time is proven.
	Now time.Time
	// Chain holds what the reader's witnesses have said of anchors. It may be nil.
	Chain *chain.Inquiry
	// Authorities are the certificates that the reader trusts for timestamps.
	Authorities []*x509.Certificate
	// Policies are the ones that the reader accepts, in place of the released ones.
	Policies []*derive.Policy
	// History, if set, must give what a case seals of its graded history.
	History History
	// Renderer, if set, holds pages and indexes to their bundles. Without one, their text is only known to be as signed.
	Renderer Renderer
	// Require names checks that must pass although they are optional.
	Require []string
	// AllowWithheld excuses the checks that are unknown only because a part is withheld.
	AllowWithheld bool
	// BundleOnly takes a page as a mere wrapper, and checks only the bundle in it.
	BundleOnly bool
	// Name is the file's, if it has one. It says how a browser would open the file.
	Name string
	// Asset gives the digest of a file by its path relative to the page. It may be nil.
	Asset func(path string) (bundle.Digest, error)
}

// Verify checks a bundle, or a page and the bundle in it.
func Verify(file []byte, o Options) *Report {
	var r *Report
	if bundle.IsPage(file) {
		r = verifyCarried(file, &o)
		if !o.BundleOnly {
			e, checks := openPage(file, CheckPage, &o, o.Asset)
			r.set(checks...)
			r.checkRendered(file, e, r.Bundle, &o)
		} else {
			r.set(pageSkipped)
		}
	} else {
		r = verifyBundle(file, &o)
		// A browser goes by the name, and would run markup tucked into the ZIP's headers.
		if r.Bundle != nil && !o.BundleOnly && OpensAsPage(o.Name) {
			r.set(fail(CheckPage, "The file is named as a page, but is a bare bundle. Do not open it in a browser; name it .zip."))
		}
	}
	r.conclude(&o)
	return r
}

// Unreadable is the report for a file that could not be had. Absent is not altered.
func Unreadable(err error) *Report {
	r := &Report{Checks: []Check{unknown(CheckMembers, "The file cannot be read: %v.", err)}}
	r.conclude(&Options{})
	return r
}

func verifyCarried(page []byte, o *Options) *Report {
	data, err := bundle.BundleIn(page)
	if err != nil && bundle.IsNotice(page) {
		return &Report{Checks: []Check{unknown(CheckMembers, "The page has no bundle: it says that its case was erased. Verify the whole site to check that.")}}
	} else if err != nil {
		return unopened(err)
	}
	return verifyBundle(data, o)
}

// verifyBundle goes in the order in which each check can be believed. Nothing is
// derived from a bundle that does not open, since its records could be anyone's. The
// addenda come last, because a proven time decides whether a retired key still counts.
func verifyBundle(data []byte, o *Options) *Report {
	b, err := bundle.Open(data)
	if err != nil {
		return unopened(err)
	}
	r := &Report{Bundle: b, Sealed: new(b.Entry())}
	for _, a := range bundle.Aspects {
		r.set(sound(a))
	}
	s := chain.SubjectOf(b)
	a, listed := openAddenda(b, &s, o)
	r.set(listed)
	r.set(checkFollows(b, o)...)
	if o.History != nil {
		r.set(o.History.Check(b))
	}
	r.checkAdded(s, a, o)
	return r
}

// unopened reports on a bundle that bundle.Open refused. What was not reached is
// unknown, so that no report of a damaged bundle has a pass that nobody established.
func unopened(err error) *Report {
	r := new(Report)
	var d *bundle.Damage
	switch {
	case errors.Is(err, bundle.ErrNoBundle):
		r.set(unknown(CheckMembers, "No bundle was found: %v.", err))
		return r
	case errors.Is(err, bundle.ErrNewerFormat):
		r.set(unknown(CheckFormat, "The bundle is in a newer format than this release reads. Use a later release of Exhibit."))
		return r
	case !errors.As(err, &d):
		d = &bundle.Damage{Faults: map[bundle.Aspect]string{CheckMembers: err.Error()}}
	}
	for _, a := range bundle.Aspects {
		switch fault, failed := d.Faults[a]; {
		case failed:
			r.set(fail(string(a), "%s", sentence(fault)))
		case slices.Contains(d.Sound, a):
			r.set(sound(a))
		default:
			r.set(unknown(string(a), notReached))
		}
	}
	r.Check(CheckParts).Parts, r.Check(CheckParts).Findings = d.Parts, d.Findings
	// Its format may be what is damaged, so only the checks of every format are listed.
	for _, id := range slices.Concat(derivedChecks(1), []string{CheckSealer, CheckWithheld}) {
		r.set(unknown(id, notReached))
	}
	return r
}

const notReached = "Not checked, because an earlier check failed."

var soundDetails = map[bundle.Aspect]string{
	CheckSeal:    "The manifest matches its signature.",
	CheckMembers: "The bundle holds the files that it should, and nothing else.",
	CheckChain:   "Each step of the ledger is linked to the one before, up to the sealed end.",
	CheckTree:    "The list of records and other parts is the one that was sealed.",
	CheckParts:   "Every part that this copy shows is as it was sealed.",
	CheckFormat:  "What was sealed is a well-formed case.",
}

func sound(a bundle.Aspect) Check { return Check{ID: string(a), Result: Pass, Detail: soundDetails[a]} }

func checkSigner(id, verb string, key ssh.PublicKey, namespace string, o *Options) Check {
	name, err := o.Trust.Lookup(key, namespace, o.Now)
	if err != nil {
		check := unknown(id, "%s with the key %s, which %v.", verb, ssh.FingerprintSHA256(key), err)
		// Whoever stole a retired key could sign a false page around a case that is truly old.
		if id == CheckWriter && errors.Is(err, trust.ErrRetired) {
			check.Detail += " A case's anchor or timestamp does not date a page or a log: it has to be signed again, with a current key."
		}
		return check
	}
	if name == "" {
		return pass(id, "%s with the key %s, which you trust.", verb, ssh.FingerprintSHA256(key))
	}
	return pass(id, "%s with the key %s, which you trust as %q.", verb, ssh.FingerprintSHA256(key), name)
}

func checkWithheld(b *bundle.Bundle, reviews []*bundle.HumanReview) Check {
	hidden := maps.Clone(b.Withheld)
	for _, r := range reviews {
		for kind, part := range map[bundle.Kind]bundle.Part[bundle.Text]{bundle.KindReviewer: r.Name, bundle.KindComment: r.Comment} {
			if part.Withheld {
				hidden[kind]++
			}
		}
	}
	parts := b.Manifest.Parts + 2*len(reviews)
	if len(hidden) == 0 {
		return pass(CheckWithheld, "This copy shows all %d parts.", parts)
	}
	var counts []string
	total := 0
	for _, kind := range slices.Sorted(maps.Keys(hidden)) {
		counts = append(counts, fmt.Sprintf("%s: %d", kind, hidden[kind]))
		total += hidden[kind]
	}
	check := withheld(CheckWithheld, "This copy withholds %d of %d parts (%s).", total, parts, strings.Join(counts, ", "))
	if masked := len(b.Case.Masked); masked > 0 {
		check.Detail += fmt.Sprintf(" In %d of those records, only some values are masked.", masked)
	}
	return check
}
