// Package timed makes the vectors about time. It runs real nodes and records
// what they answer, so each making gives other bytes and the same results.
package timed

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/endpoint"
	"exhibit/internal/testkit/corpus"
	"exhibit/verifier"
	"exhibit/verifier/chain"
	"exhibit/verifier/derive"
)

const (
	trustsSealer = "reader/sealer.allowed_signers"
	// Under these the key's validity ends tomorrow, which the reader's clock is past, or ended yesterday.
	trustsUntilTomorrow  = "reader/until-tomorrow.allowed_signers"
	trustsUntilYesterday = "reader/until-yesterday.allowed_signers"
)

type builder struct {
	ctx      context.Context
	files    map[string][]byte
	paths    map[bundle.Digest]string
	listings []corpus.Listing
	kind     string
}

// Files makes the vectors: every file, by its path with slashes. It panics on an error.
func Files(ctx context.Context) map[string][]byte {
	now := time.Now().UTC().Truncate(time.Hour)
	trust := func(until time.Time) []byte {
		return fmt.Appendf(nil, "sealer@example.test valid-before=\"%sZ\" %s\nreviewer@example.test namespaces=%q %s\n", until.Format("200601021504"),
			bundle.KeyText(corpus.Key("sealer").PublicKey()), bundle.NamespaceReview, bundle.KeyText(corpus.Key("reviewer").PublicKey()))
	}
	b := &builder{ctx: ctx, paths: map[bundle.Digest]string{}, files: map[string][]byte{
		trustsSealer: trust(now.AddDate(1, 0, 0)), trustsUntilTomorrow: trust(now.AddDate(0, 0, 1)), trustsUntilYesterday: trust(now.AddDate(0, 0, -1)),
	}}
	b.addAnchors()
	b.addTimestamps()
	slices.SortFunc(b.listings, func(x, y corpus.Listing) int { return strings.Compare(x.Name, y.Name) })
	corpus.AddIndex(b.files, now.AddDate(0, 0, 10), b.listings)
	return b.files
}

// seal returns the corpus's honest case, under a key that comes from name.
func seal(name string, edits ...func(*bundle.Case)) *bundle.Bundle {
	c, sum := corpus.Honest(derive.ReleasedAs("exhibit-1"), edits...), bundle.Sum([]byte(name))
	c.Key = bundle.CaseKey(sum[:16])
	return must(bundle.Open(must(bundle.Seal(c, corpus.Key("sealer")))))
}

// with returns a copy that has one addendum of that kind for each body, and no other.
func with(b *bundle.Bundle, kind string, bodies ...any) *bundle.Bundle {
	var list []bundle.Addendum
	for _, body := range bodies {
		list = append(list, must(b.NewAddendum(kind, body)))
	}
	return must(bundle.Open(must(b.WithAddenda(list...))))
}

// A draft is a vector that is being made.
type draft struct {
	corpus.Listing
	endpoints []endpoint.Endpoint
}

type option func(*draft)

func asking(endpoints ...endpoint.Endpoint) option { return func(d *draft) { d.endpoints = endpoints } }
func pinning(contract chain.Address) option {
	return func(d *draft) { d.Contract = contract.String() }
}
func knowing(block chain.Hash) option               { return func(d *draft) { d.BlockHash = block.String() } }
func trusting(file string) option                   { return func(d *draft) { d.TrustFile = file } }
func also(id string, result verifier.Result) option { return func(d *draft) { d.Also[id] = result } }
func outcome(o chain.Outcome) option                { return func(d *draft) { d.Outcome = o } }
func existedBy(t time.Time) option                  { return func(d *draft) { d.ExistedBy = t } }

func fails(id string) option   { return func(d *draft) { d.Result, d.Check = verifier.Fail, id } }
func unknown(id string) option { return func(d *draft) { d.Result, d.Check = verifier.Unknown, id } }

// add records what the endpoints answer now. By default the vector passes.
func (b *builder) add(name, about string, copy *bundle.Bundle, options ...option) {
	d := draft{Listing: corpus.Listing{
		Name: b.kind + "-" + name, Kind: b.kind, About: about, TrustFile: trustsSealer, Result: verifier.Pass, Also: map[string]verifier.Result{},
	}}
	for _, o := range options {
		o(&d)
	}
	data := must(copy.WithAddenda(must(copy.Addenda())...))
	d.File, d.Endpoints = b.keep("vectors/"+d.Name+".zip", data), make([]string, len(d.endpoints))
	recordings := make([]corpus.Recording, len(d.endpoints))
	for i := range recordings {
		recordings[i] = corpus.Recording{}
	}
	q := chain.NewInquiry(must(d.Witnesses()))
	verifier.Verify(data, verifier.Options{Chain: q})
	for requests := q.Requests(); len(requests) > 0; requests = q.Requests() {
		for _, r := range endpoint.Send(b.ctx, requests, d.endpoints) {
			q.Take(r)
			recordings[r.Endpoint].Keep(r.Body, corpus.Answer{Status: r.Status, Body: r.Result})
		}
	}
	for i, recording := range recordings {
		d.Endpoints[i] = b.keep(fmt.Sprintf("endpoints/%s.%d.json", d.Name, i+1), corpus.Indented(recording))
	}
	b.listings = append(b.listings, d.Listing)
}

// keep returns the path of the first file with that content.
func (b *builder) keep(path string, data []byte) string {
	sum := bundle.Sum(data)
	if b.paths[sum] == "" {
		b.paths[sum], b.files[path] = path, data
	}
	return b.paths[sum]
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic("timed: " + err.Error())
	}
}
