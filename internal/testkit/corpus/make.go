package corpus

import (
	"bytes"

	"exhibit/bundle"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

// The folders that hold nothing but generated files.
const (
	vectorsDir = "vectors"
	readerDir  = "reader"
)

// The files that a reader may bring.
const (
	trustsSealer      = readerDir + "/sealer.allowed_signers"
	trustsPub         = readerDir + "/sealer.pub"
	trustsBoth        = readerDir + "/both.allowed_signers"
	trustsSeals       = readerDir + "/seals-only.allowed_signers"
	trustsPages       = readerDir + "/pages-only.allowed_signers"
	trustsUntilMay    = readerDir + "/expired.allowed_signers"
	trustsReviewer    = readerDir + "/reviewer.allowed_signers"
	trustsEraser      = readerDir + "/eraser.allowed_signers"
	trustsOtherSealer = readerDir + "/other-sealer.allowed_signers"
	laxPolicyFile     = readerDir + "/lax-policy.json"
)

// A builder collects the corpus's files, by path, and its index.
type builder struct {
	files    map[string][]byte
	paths    map[bundle.Digest]string
	listings []Listing
	// The vectors that are being added are of this kind, and their names start with prefix.
	kind, prefix string

	// The honest bundle, its members, and those of a copy that withholds the
	// notes. That copy has no SHA256SUMS, so the deeper checks stand alone.
	honest            []byte
	complete, partial Members
}

type kindOfVector struct {
	kind string
	add  func()
}

// Files makes the corpus: every generated file, by its path with slashes.
func Files() map[string][]byte {
	b := &builder{files: readerFiles(), paths: map[bundle.Digest]string{}, honest: sealed()}
	b.complete, b.partial = Unpack(b.honest), Unpack(withholding(b.honest, bundle.KindNote))
	for _, group := range []kindOfVector{
		{"honest", b.addHonest}, {"withheld", b.addWithheld}, {"changed-byte", b.addChangedBytes},
		{"member", b.addMembers}, {"ledger", b.addLedgers}, {"malformed", b.addMalformed}, {"zip", b.addZIPs},
		{"key", b.addKeys}, {"unreadable", b.addUnreadable}, {"addendum", b.addAddenda}, {"page", b.addPages},
		{"dishonest-sealer", b.addDishonest}, {"policy", b.addPolicies}, {"review", b.addReviews}, {"warrant", b.addWarrants},
	} {
		b.kind, b.prefix = group.kind, group.kind+"-"
		group.add()
	}
	for _, group := range []kindOfVector{
		{"honest", b.addHonest2}, {"withheld", b.addWithheld2}, {"masked", b.addMasked}, {"malformed", b.addMalformed2},
		{"dishonest-sealer", b.addDishonest2}, {"policy", b.addPolicies2}, {"mixed", b.addMixed}, {"story", b.addStories},
	} {
		b.kind, b.prefix = group.kind, group.kind+"-v2-"
		group.add()
	}
	AddIndex(b.files, Now, b.listings)
	addSites(b.files)
	return b.files
}

func readerFiles() map[string][]byte {
	key := bundle.KeyText(sealer().PublicKey())
	line := func(options string) string { return "sealer@example.test " + options + key + "\n" }
	strangerFor := func(namespaces string) string {
		return `stranger@example.test namespaces="` + namespaces + `" ` + bundle.KeyText(stranger().PublicKey()) + "\n"
	}
	return map[string][]byte{
		trustsSealer:      []byte(line("")),
		trustsPub:         []byte(key + " sealer@example.test\n"),
		trustsBoth:        []byte(line("") + "stranger@example.test " + bundle.KeyText(stranger().PublicKey()) + "\n"),
		trustsSeals:       []byte(line(`namespaces="` + bundle.NamespaceSeal + `" `)),
		trustsPages:       []byte(line(`namespaces="` + bundle.NamespacePage + `" `)),
		trustsUntilMay:    []byte(line(`valid-before="20260531Z" `)),
		trustsReviewer:    []byte(line("") + `reviewer@example.test namespaces="` + bundle.NamespaceReview + `" ` + bundle.KeyText(Key("reviewer").PublicKey()) + "\n"),
		trustsEraser:      []byte(line("") + strangerFor(bundle.NamespaceErasure)),
		trustsOtherSealer: []byte(line("") + strangerFor(bundle.NamespaceSeal+","+bundle.NamespaceLog)),
		laxPolicyFile:     laxPolicy("house-rules").Canonical(),
	}
}

// laxPolicy calls blocking an address low-risk, so the gate lets it through.
func laxPolicy(name string) *derive.Policy {
	released := policy1()
	text := replace(released.Canonical(), `"name":"block_ip","risk":"medium"`, `"name":"block_ip","risk":"low"`)
	return must(derive.ParsePolicy(replace(text, released.Name, name)))
}

// An option changes what a vector's reader brings. By default that is trust in
// the sealer, and nothing else.
type option func(*Listing)

func allowWithheld(l *Listing)    { l.AllowWithheld = true }
func bundleOnly(l *Listing)       { l.BundleOnly = true }
func acceptsLaxPolicy(l *Listing) { l.PolicyFile = laxPolicyFile }
func trusting(file string) option { return func(l *Listing) { l.TrustFile = file } }

func also(check string, result verifier.Result) option {
	return func(l *Listing) {
		if l.Also == nil {
			l.Also = map[string]verifier.Result{}
		}
		l.Also[check] = result
	}
}

func (b *builder) passes(name, about string, data []byte, options ...option) {
	b.add(Listing{Name: name, About: about, Result: verifier.Pass}, data, options)
}

func (b *builder) fails(check, name, about string, data []byte, options ...option) {
	b.add(Listing{Name: name, About: about, Result: verifier.Fail, Check: check}, data, options)
}

func (b *builder) unknown(check, name, about string, data []byte, options ...option) {
	b.add(Listing{Name: name, About: about, Result: verifier.Unknown, Check: check}, data, options)
}

func (b *builder) add(l Listing, data []byte, options []option) {
	l.Name, l.Kind, l.TrustFile = b.prefix+l.Name, b.kind, trustsSealer
	for _, o := range options {
		o(&l)
	}
	sum := bundle.Sum(data)
	if b.paths[sum] == "" {
		extension := ".zip"
		if bytes.HasPrefix(data, []byte(doctype)) {
			extension = ".html"
		}
		b.paths[sum] = vectorsDir + "/" + l.Name + extension
	}
	l.File, b.files[b.paths[sum]] = b.paths[sum], data
	b.listings = append(b.listings, l)
}
