package timestamp

import (
	"bytes"
	"crypto/x509"
	"encoding/asn1"
	"slices"
)

// certificate is that of RFC 5280, section 4.1, as far as its subject.
type certificate struct {
	Signed struct {
		Raw                                          asn1.RawContent
		Version                                      int `asn1:"optional,explicit,tag:0"`
		Serial, Algorithm, Issuer, Validity, Subject asn1.RawValue
	}
}

// Package asn1 knows a SET by the end of its type's name.
type attributeSET []struct {
	Type  asn1.ObjectIdentifier
	Value asn1.RawValue
}

// parseCertificate also takes a name with any visible ASCII in a PrintableString, as OpenSSL does and
// package x509 does not. One of DigiCert's signers has underscores there. Only the parser sees
// another type of string: the digest, the signature and the chain go by the bytes that were issued.
func parseCertificate(der []byte) (*x509.Certificate, error) {
	c, err := x509.ParseCertificate(der)
	if err == nil {
		return c, nil
	}
	var issued, retyped certificate
	lenient := bytes.Clone(der)
	if !decodeDER(der, &issued, "") || !decodeDER(lenient, &retyped, "") {
		return nil, err
	}
	for _, name := range []asn1.RawValue{retyped.Signed.Issuer, retyped.Signed.Subject} {
		var sets []attributeSET
		if !decodeDER(name.FullBytes, &sets, "") {
			return nil, err
		}
		for _, a := range slices.Concat(sets...) {
			if a.Value.FullBytes[0] == asn1.TagPrintableString && !slices.ContainsFunc(a.Value.Bytes, func(b byte) bool { return b < ' ' || b > '~' }) {
				a.Value.FullBytes[0] = asn1.TagUTF8String // this is within lenient
			}
		}
	}
	if c, err = x509.ParseCertificate(lenient); err != nil {
		return nil, err
	}
	c.Raw, c.RawTBSCertificate, c.RawIssuer, c.RawSubject = der, issued.Signed.Raw, issued.Signed.Issuer.FullBytes, issued.Signed.Subject.FullBytes
	return c, nil
}

// parseCertificates reads DER certificates that stand one after another.
func parseCertificates(der []byte) (all []*x509.Certificate, err error) {
	for len(der) > 0 {
		var next asn1.RawValue
		if der, err = asn1.Unmarshal(der, &next); err != nil {
			return nil, err
		}
		c, err := parseCertificate(next.FullBytes)
		if err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}
