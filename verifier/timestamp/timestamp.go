// Package timestamp establishes when a case existed, by the word of an RFC 3161
// authority: a clock that the sealer does not control. Package chain is the other.
//
// [Open] shows that a token is well signed and covers the revision. Anyone can
// sign a token, so it dates nothing until [Token.Vouched] finds its signer under
// a certificate that the reader brought.
package timestamp

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"exhibit/bundle"
)

// A Receipt is the body of a timestamp addendum. The token's imprint is the
// log's root, so one token serves a whole site.
type Receipt struct {
	Inclusion bundle.Inclusion `json:"inclusion"`
	// Token is an RFC 3161 TimeStampToken.
	Token []byte `json:"token"`
}

// Open makes every check of a timestamp addendum that needs no authority's certificate: the revision is in the log,
// the token is for that log's root, and its signature holds. Without the first two, any old token could date any case.
func Open(revision bundle.LogEntry, body []byte, known []*x509.Certificate) (*Token, error) {
	var stamp Receipt
	if err := bundle.Unmarshal(body, &stamp); err != nil {
		return nil, err
	}
	if err := stamp.Inclusion.Check(revision); err != nil {
		return nil, err
	}
	t, err := OpenToken(stamp.Token, known)
	if err == nil && (t.HashAlgorithm != crypto.SHA256 || !bytes.Equal(t.HashedMessage, stamp.Inclusion.Log.Root[:])) {
		return nil, errors.New("its token was issued for something else")
	}
	return t, err
}

// Vouched returns the root under which the signer could issue timestamps at the
// token's time. The error says why there is none.
func (t *Token) Vouched(roots []*x509.Certificate) (*x509.Certificate, error) {
	switch {
	case len(roots) == 0:
		return nil, errors.New("you have given no authority's certificate to check it against")
	case t.Signer == nil:
		return nil, errors.New("its signer's certificate is neither in it nor among those that you gave")
	case !isForTimestamps(t.Signer):
		return nil, errors.New("its signer's certificate is not one for timestamps alone")
	}
	o := x509.VerifyOptions{
		Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool(), CurrentTime: t.time, KeyUsages: t.Signer.ExtKeyUsage,
	}
	for _, c := range roots {
		o.Roots.AddCert(c)
	}
	for _, c := range t.certificates {
		o.Intermediates.AddCert(c)
	}
	chains, err := t.Signer.Verify(o)
	if err != nil {
		return nil, errors.New("no authority that you trust vouches for its signer at that time")
	}
	return chains[0][len(chains[0])-1], nil
}

// isForTimestamps applies section 2.3 of RFC 3161. Without it, anyone whom the reader's root had certified
// could sign a date: Go takes a certificate that names no purpose to serve all of them, and ignores the key's usage.
func isForTimestamps(c *x509.Certificate) bool {
	const oidPurposes, signing = "2.5.29.37", x509.KeyUsageDigitalSignature | x509.KeyUsageContentCommitment
	return slices.Equal(c.ExtKeyUsage, []x509.ExtKeyUsage{x509.ExtKeyUsageTimeStamping}) && len(c.UnknownExtKeyUsage) == 0 &&
		slices.ContainsFunc(c.Extensions, func(e pkix.Extension) bool { return e.Critical && e.Id.String() == oidPurposes }) &&
		(c.KeyUsage == 0 || c.KeyUsage&signing != 0)
}

// ParseRoots reads the certificates that a reader trusts, as PEM or DER.
func ParseRoots(file []byte) ([]*x509.Certificate, error) {
	if roots, err := parseCertificates(file); err == nil && len(roots) > 0 {
		return roots, nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil {
		return nil, err
	}
	var der []byte
	blocks := 0
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			der, blocks = append(der, block.Bytes...), blocks+1
		}
	}
	roots, err := parseCertificates(der)
	switch {
	// pem.Decode passes over a damaged block in silence.
	case err != nil || blocks != bytes.Count(text, []byte("BEGIN CERTIFICATE-")):
		return nil, errors.New("a certificate in it is damaged")
	case blocks == 0:
		return nil, errors.New("it holds no certificate, as PEM or DER")
	}
	return roots, nil
}
