package timestamp

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"time"
)

// MaxToken bounds a token, certificates included.
const MaxToken = 32 << 10

// A Token is a parsed timestamp. If Signer is set, its signature holds under that certificate; if not, the
// signature is unchecked. Either way, believe its time only once [Token.Vouched] has succeeded.
type Token struct {
	Raw           []byte
	HashAlgorithm crypto.Hash
	HashedMessage []byte
	Nonce         *big.Int
	// Signer is nil if neither the token nor the reader has its certificate.
	Signer *x509.Certificate

	time         time.Time
	accuracy     time.Duration
	certificates []*x509.Certificate
}

// Latest is the time by which the data existed, given the authority's accuracy.
func (t *Token) Latest() time.Time {
	return t.time.Add(t.accuracy + time.Second - 1).Truncate(time.Second).UTC()
}

// signedData is that of RFC 5652, section 5, inside its ContentInfo.
type signedData struct {
	Type asn1.ObjectIdentifier
	Data struct {
		Version int
		Digests asn1.RawValue
		Content struct {
			Type  asn1.ObjectIdentifier
			Bytes []byte `asn1:"explicit,tag:0"`
		}
		Certificates []asn1.RawValue `asn1:"optional,tag:0"`
		Revocations  asn1.RawValue   `asn1:"optional,tag:1"`
		Signers      []signerInfo    `asn1:"set"`
	} `asn1:"explicit,tag:0"`
}

type signerInfo struct {
	Version int
	// ID is not signed, so the signer is found by the hash among the attributes.
	ID         asn1.RawValue
	Digest     pkix.AlgorithmIdentifier
	Attributes asn1.RawValue `asn1:"tag:0"`
	Scheme     pkix.AlgorithmIdentifier
	Signature  []byte
}

// tstInfo is that of RFC 3161, section 2.4.2, as far as its nonce.
type tstInfo struct {
	Version int
	Policy  asn1.RawValue
	Imprint struct {
		Algorithm pkix.AlgorithmIdentifier
		Hash      []byte
	}
	Serial *big.Int
	Time   time.Time `asn1:"generalized"`
	// With 32 bits each, their sum fits a time.Duration.
	Accuracy struct {
		Seconds int32 `asn1:"optional"`
		Millis  int32 `asn1:"optional,tag:0"`
		Micros  int32 `asn1:"optional,tag:1"`
	} `asn1:"optional"`
	Ordering bool     `asn1:"optional"`
	Nonce    *big.Int `asn1:"optional"`
}

const (
	oidSignedData           = "1.2.840.113549.1.7.2"
	oidTSTInfo              = "1.2.840.113549.1.9.16.1.4"
	oidContentType          = "1.2.840.113549.1.9.3"
	oidMessageDigest        = "1.2.840.113549.1.9.4"
	oidSigningCertificate   = "1.2.840.113549.1.9.16.2.12"
	oidSigningCertificateV2 = "1.2.840.113549.1.9.16.2.47"
	oidPSS                  = "1.2.840.113549.1.1.10"
)

var hashes = map[string]crypto.Hash{
	"1.3.14.3.2.26":          crypto.SHA1,
	"2.16.840.1.101.3.4.2.1": crypto.SHA256,
	"2.16.840.1.101.3.4.2.2": crypto.SHA384,
	"2.16.840.1.101.3.4.2.3": crypto.SHA512,
}

func digest(hash crypto.Hash, data []byte) []byte {
	h := hash.New()
	h.Write(data)
	return h.Sum(nil)
}

func decodeDER(der []byte, v any, params string) bool {
	rest, err := asn1.UnmarshalWithParams(der, v, params)
	return err == nil && len(rest) == 0
}

var errBadToken = errors.New("its token is malformed, or does not match its signature")

// OpenToken reads a TimeStampToken in DER. One that has no certificates may have
// its signer's among known.
func OpenToken(der []byte, known []*x509.Certificate) (*Token, error) {
	if len(der) > MaxToken {
		return nil, fmt.Errorf("its token is larger than the limit of %d KiB", MaxToken>>10)
	}
	var signed signedData
	if !decodeDER(der, &signed, "") || signed.Type.String() != oidSignedData || len(signed.Data.Signers) != 1 {
		return nil, errBadToken
	}
	content, signer := signed.Data.Content, &signed.Data.Signers[0]
	hash, attributes := hashes[signer.Digest.Algorithm.String()], signer.attributes()
	var signedAs asn1.ObjectIdentifier
	var sum []byte
	switch {
	case !decodeDER(attributes[oidContentType], &signedAs, "") || signedAs.String() != oidTSTInfo || !signedAs.Equal(content.Type):
		return nil, errors.New("its token was not signed as a timestamp")
	case hash == crypto.SHA1:
		return nil, errors.New("its token was signed with SHA-1, which can be forged, and not with SHA-256, SHA-384 or SHA-512")
	case hash == 0:
		return nil, errors.New("its token was not signed with SHA-256, SHA-384 or SHA-512")
	case !decodeDER(attributes[oidMessageDigest], &sum, "") || !bytes.Equal(sum, digest(hash, content.Bytes)):
		return nil, errBadToken
	}
	t := &Token{Raw: der}
	isSigner := signerNamedIn(attributes)
	if isSigner == nil || !t.readInfo(content.Bytes) || !t.readCertificates(signed.Data.Certificates) {
		return nil, errBadToken
	}
	if len(t.certificates) > 0 {
		known = t.certificates
	}
	switch at := slices.IndexFunc(known, isSigner); {
	case at >= 0 && signer.holds(known[at].PublicKey, hash):
		t.Signer = known[at]
	case at >= 0 || len(t.certificates) > 0:
		return nil, errBadToken
	}
	return t, nil
}

func (t *Token) readInfo(der []byte) bool {
	var info tstInfo
	ok, a := decodeDER(der, &info, ""), &info.Accuracy
	t.HashAlgorithm, t.HashedMessage = hashes[info.Imprint.Algorithm.Algorithm.String()], info.Imprint.Hash
	t.time, t.Nonce = info.Time, info.Nonce
	t.accuracy = time.Duration(a.Seconds)*time.Second + time.Duration(a.Millis)*time.Millisecond + time.Duration(a.Micros)*time.Microsecond
	// Package x509 would take the zero time for the present.
	return ok && info.Version == 1 && t.HashAlgorithm != 0 && min(a.Seconds, a.Millis, a.Micros) >= 0 && t.time.Unix() > 0
}

// readCertificates passes over the other kinds that CMS allows, such as attribute certificates.
func (t *Token) readCertificates(choices []asn1.RawValue) bool {
	for _, choice := range choices {
		if choice.Class != asn1.ClassUniversal {
			continue
		}
		c, err := parseCertificate(choice.FullBytes)
		if err != nil {
			return false
		}
		t.certificates = append(t.certificates, c)
	}
	return true
}

// signedBytes are the attributes, which are signed with the tag of a SET in place of their own.
func (s *signerInfo) signedBytes() []byte {
	return slices.Concat([]byte{0x31}, s.Attributes.FullBytes[1:])
}

// attributes returns the signed attributes by type. It joins the values of a type that is repeated, so that
// decoding them fails, and nobody has to choose between two.
func (s *signerInfo) attributes() map[string][]byte {
	var list []struct {
		Type   asn1.ObjectIdentifier
		Values asn1.RawValue
	}
	if !s.Attributes.IsCompound || !decodeDER(s.signedBytes(), &list, "set") {
		return nil
	}
	values := map[string][]byte{}
	for _, a := range list {
		values[a.Type.String()] = append(values[a.Type.String()], a.Values.Bytes...)
	}
	return values
}

// signerNamedIn returns a test for the signer's certificate, or nil. A token names it in
// the form of RFC 3161, of RFC 5816 or of both, and then each must hold (RFC 5035, section 2).
func signerNamedIn(attributes map[string][]byte) func(*x509.Certificate) bool {
	first, second := attributes[oidSigningCertificate], attributes[oidSigningCertificateV2]
	byFirst, bySecond := firstNamedIn(first, crypto.SHA1), firstNamedIn(second, crypto.SHA256)
	switch {
	case first == nil:
		return bySecond
	case second == nil:
		return byFirst
	case byFirst == nil || bySecond == nil:
		return nil
	}
	return func(c *x509.Certificate) bool { return byFirst(c) && bySecond(c) }
}

// firstNamedIn returns a test for the first certificate in an ESSCertID list, or nil. hash is the list's default.
func firstNamedIn(value []byte, hash crypto.Hash) func(*x509.Certificate) bool {
	var named struct {
		Certificates []struct {
			Algorithm pkix.AlgorithmIdentifier `asn1:"optional"`
			Hash      []byte
		}
	}
	if !decodeDER(value, &named, "") || len(named.Certificates) == 0 {
		return nil
	}
	id := named.Certificates[0]
	if id.Algorithm.Algorithm != nil {
		hash = hashes[id.Algorithm.Algorithm.String()]
	}
	if hash == 0 {
		return nil
	}
	return func(c *x509.Certificate) bool { return bytes.Equal(digest(hash, c.Raw), id.Hash) }
}

// holds checks the signature. It takes the algorithm from the key and the hash from the signed digest, since the
// scheme's name is not signed and could be changed to a weaker one. That name only chooses between RSA's two paddings.
func (s *signerInfo) holds(key crypto.PublicKey, hash crypto.Hash) bool {
	signed := s.signedBytes()
	switch key := key.(type) {
	case *rsa.PublicKey:
		if s.Scheme.Algorithm.String() == oidPSS {
			return rsa.VerifyPSS(key, hash, digest(hash, signed), s.Signature, nil) == nil
		}
		return rsa.VerifyPKCS1v15(key, hash, digest(hash, signed), s.Signature) == nil
	case *ecdsa.PublicKey:
		return ecdsa.VerifyASN1(key, digest(hash, signed), s.Signature)
	case ed25519.PublicKey:
		return ed25519.Verify(key, signed, s.Signature)
	}
	return false
}
