// Package cover lets a reader who has no key file use an export's cover sheet, or one fingerprint from it.
//
// A case's fingerprint is the digest of its manifest, and the manifest names the sealer's
// key. So whoever knows the true fingerprint knows the true key, and all that this package
// does is decide whether to trust the keys that a file came with. Every check is still made.
//
// A forger can write a sheet for a forged case. A match therefore counts only once the
// reader has said that the sheet reached them by another way than the file did.
package cover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/verifier"
	"exhibit/verifier/trust"
)

// A Sheet is what a reader was told of a case. It is a whole sheet, or has Typed alone.
type Sheet struct {
	// File is the export's SHA-256, and Case its case key and revision as the sheet has them.
	File, Fingerprint, Case string
	// Sealer and Writer are the fingerprints of keys. Writer is empty if the sealer signed the page.
	Sealer, Writer string
	// Typed is any one of those digests, since a reader cannot be expected to tell them apart.
	Typed string
}

// An Origin is the reader's word on how a sheet reached them.
type Origin string

// The origins.
const (
	Unasked  Origin = ""
	Apart    Origin = "apart"
	Together Origin = "together"
)

// An Outcome says what a sheet showed. It is zero if there was none, or no case to hold it to.
type Outcome int

// The outcomes. Only under Vouched is any key trusted.
const (
	Vouched Outcome = iota + 1
	// OriginUnasked and CameTogether are matches that prove nothing yet.
	OriginUnasked
	CameTogether
	// OtherFile has the sheet's case in other bytes. It may have lost a review, or withhold more.
	OtherFile
	// OtherCase fails the copy. NoMatch does not, since a reader may have mistyped.
	OtherCase
	NoMatch
)

// Verify is [verifier.Verify], with the sheet in place of o.Trust.
func (s *Sheet) Verify(file []byte, o verifier.Options, origin Origin) (*verifier.Report, Outcome) {
	o.Trust = nil
	r := verifier.Verify(file, o)
	if r.Bundle == nil || r.Result == verifier.Fail {
		return r, 0
	}
	keys, outcome := s.match(file, r.Bundle, o.BundleOnly)
	switch {
	case outcome != Vouched:
	case origin == Apart:
		for _, key := range keys {
			signers, _ := trust.Parse([]byte(bundle.KeyText(key)), nil) // at worst nobody is trusted
			o.Trust = append(o.Trust, signers...)
		}
		return verifier.Verify(file, o), Vouched
	case origin == Together:
		outcome = CameTogether
	default:
		outcome = OriginUnasked
	}
	sealer := r.Check(verifier.CheckSealer)
	if sealer.Detail = s.detail(outcome, r.Bundle); outcome == OtherCase {
		sealer.Result, r.Result = verifier.Fail, verifier.Fail
	}
	if c := r.Check(verifier.CheckWriter); c != nil {
		c.Detail = "Nor is it established who signed the page."
	}
	return r, outcome
}

// match returns the keys that the sheet vouches for. It compares whole digests, and every line of a sheet: a reader may
// have confirmed just one line by telephone, and a forger may have kept that one and changed the rest. With bundleOnly,
// the two lines about the page are not compared.
func (s *Sheet) match(file []byte, b *bundle.Bundle, bundleOnly bool) ([]ssh.PublicKey, Outcome) {
	keys, sealer := []ssh.PublicKey{b.Sealer}, ssh.FingerprintSHA256(b.Sealer)
	isFile := slices.Contains([]string{s.File, s.Typed}, bundle.Sum(file).String())
	// A sheet names the page's signer only if that is not the sealer. A bare bundle has no other signer.
	isWriterNamed := cmp.Or(s.Writer, sealer) == sealer
	if isFile && !bundleOnly && bundle.IsPage(file) {
		// The case's fingerprint does not cover the page, so only the file's own digest can vouch for its signer.
		if _, writer, err := bundle.OpenPage(file); err == nil {
			keys, isWriterNamed = append(keys, writer), cmp.Or(s.Writer, sealer) == ssh.FingerprintSHA256(writer)
		} else {
			isWriterNamed = true // the page is of a newer format, and its own check keeps the file from passing
		}
	}
	switch {
	case s.Typed != "" && (isFile || s.Typed == b.Fingerprint.String() || s.Typed == sealer):
		return keys, Vouched
	case s.Typed != "":
		return nil, NoMatch
	case s.Fingerprint != b.Fingerprint.String() || s.Sealer != sealer || s.Case != CaseLine(b):
		return nil, OtherCase
	case !isFile && !bundleOnly:
		return nil, OtherFile
	case !isWriterNamed && !bundleOnly:
		return nil, OtherCase
	}
	return keys, Vouched
}

// CaseLine is how a sheet names a revision.
func CaseLine(b *bundle.Bundle) string {
	return fmt.Sprintf("%s, revision %d", b.Manifest.Case, b.Manifest.Revision)
}

func (s *Sheet) detail(outcome Outcome, b *bundle.Bundle) string {
	given := "The cover sheet"
	if s.Typed != "" {
		given = "The fingerprint that you gave"
	}
	switch outcome {
	case OriginUnasked:
		return given + " matches this file. That counts only if it did not come with the file."
	case CameTogether:
		return given + " matches this file, but came with it. Whoever could change the one could change the other."
	case OtherFile:
		return "This is the sealed case that the cover sheet names, but not the very file. It may lack a review that was added, or withhold more."
	case NoMatch:
		return given + " does NOT match this file."
	}
	if key, revision, _ := strings.Cut(s.Case, ", "); key == b.Manifest.Case.String() && s.Case != CaseLine(b) {
		return fmt.Sprintf("The cover sheet is for %s of its case, and this file says that it is revision %d.", revision, b.Manifest.Revision)
	}
	return "This file is not the case that the cover sheet is for: its fingerprint, its case key or its signer is another."
}
