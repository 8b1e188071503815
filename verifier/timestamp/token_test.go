package timestamp

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"exhibit/internal/testkit/testenv"
	"exhibit/internal/testkit/tsatest"
)

func sure[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func encode(v any) []byte { return sure(asn1.Marshal(v)) }

func oid(arcs ...int) []byte { return encode(asn1.ObjectIdentifier(arcs)) }

func element(tag byte, parts ...[]byte) []byte {
	return append([]byte{tag}, encode(slices.Concat(parts...))[1:]...)
}

func sequence(parts ...[]byte) []byte { return element(0x30, parts...) }

func essAttribute(kind int, hash []byte) []byte {
	return sequence(oid(1, 2, 840, 113549, 1, 9, 16, 2, kind), element(0x31, sequence(sequence(sequence(encode(hash))))))
}

// A draft is a token's parts as DER, for the forms that no library here writes.
type draft struct {
	signer                                                            *x509.Certificate
	version, time, accuracy, certificates, sid, ess, scheme, signedAs []byte
	sign                                                              func(attributes []byte) []byte
}

func sum256(data []byte) []byte { sum := sha256.Sum256(data); return sum[:] }

func sum1(data []byte) []byte { sum := sha1.Sum(data); return sum[:] }

func newDraft(key crypto.Signer, edit func(*x509.Certificate)) *draft {
	c := tsatest.New(edit).Signer
	c.ExtraExtensions, c.SubjectKeyId, c.SignatureAlgorithm, c.PublicKey = c.Extensions, []byte("key"), 0, nil
	c = sure(x509.ParseCertificate(sure(x509.CreateCertificate(rand.Reader, c, c, key.Public(), key))))
	return &draft{
		signer: c, version: encode(1), time: element(0x18, []byte(time.Now().UTC().Format("20060102150405")+".25Z")),
		certificates: c.Raw, sid: sequence(c.RawIssuer, encode(c.SerialNumber)), ess: essAttribute(47, sum256(c.Raw)),
		scheme: oid(1, 2, 840, 10045, 4, 3, 2), signedAs: oid(1, 2, 840, 113549, 1, 9, 16, 1, 4),
		sign: func(attributes []byte) []byte { return sure(key.Sign(rand.Reader, sum256(attributes), crypto.SHA256)) },
	}
}

func (d *draft) token() []byte {
	hash := sequence(oid(2, 16, 840, 1, 101, 3, 4, 2, 1))
	info := sequence(d.version, oid(2, 999, 1), sequence(hash, encode(make([]byte, 32))), encode(1), d.time, d.accuracy)
	attributes := [][]byte{
		sequence(oid(1, 2, 840, 113549, 1, 9, 3), element(0x31, d.signedAs)),
		sequence(oid(1, 2, 840, 113549, 1, 9, 4), element(0x31, encode(sum256(info)))), d.ess,
	}
	slices.SortFunc(attributes, bytes.Compare)
	signer := sequence(encode(1), d.sid, hash, element(0xa0, attributes...), sequence(d.scheme), encode(d.sign(element(0x31, attributes...))))
	content := sequence(oid(1, 2, 840, 113549, 1, 9, 16, 1, 4), element(0xa0, encode(info)))
	return sequence(oid(1, 2, 840, 113549, 1, 7, 2), element(0xa0, sequence(encode(3), element(0x31, hash), content, element(0xa0, d.certificates), element(0x31, signer))))
}

func (d *draft) check() error {
	token, err := OpenToken(d.token(), nil)
	if err == nil {
		_, err = token.Vouched([]*x509.Certificate{d.signer})
	}
	return err
}

func TestFormsOfToken(t *testing.T) {
	ec, rsaKey, edKey := tsatest.New().Key, sure(rsa.GenerateKey(rand.Reader, 2048)), ed25519.NewKeyFromSeed(make([]byte, 32))
	for _, test := range []struct {
		name  string
		key   crypto.Signer
		edit  func(*draft)
		holds bool
	}{
		{"plain", ec, func(*draft) {}, true},
		{"RSA", rsaKey, func(d *draft) { d.scheme = oid(1, 2, 840, 113549, 1, 1, 1) }, true},
		{"RSA-PSS", rsaKey, func(d *draft) {
			d.scheme = oid(1, 2, 840, 113549, 1, 1, 10)
			d.sign = func(a []byte) []byte { return sure(rsa.SignPSS(rand.Reader, rsaKey, crypto.SHA256, sum256(a), nil)) }
		}, true},
		{"Ed25519", edKey, func(d *draft) {
			d.scheme, d.sign = oid(1, 3, 101, 112), func(a []byte) []byte { return ed25519.Sign(edKey, a) }
		}, true},
		{"signer named by its key's id", ec, func(d *draft) { d.sid = element(0x80, d.signer.SubjectKeyId) }, true},
		{"an attribute certificate too", ec, func(d *draft) { d.certificates = slices.Concat(d.certificates, element(0xa1, sequence())) }, true},
		{"the first form of ESSCertID", ec, func(d *draft) { d.ess = essAttribute(12, sum1(d.signer.Raw)) }, true},
		{"both forms", ec, func(d *draft) { d.ess = slices.Concat(essAttribute(12, sum1(d.signer.Raw)), d.ess) }, true},

		{"no ESSCertID", ec, func(d *draft) { d.ess = nil }, false},
		{"another certificate's ESSCertID", ec, func(d *draft) { d.ess = essAttribute(47, sum256(nil)) }, false},
		{"another's in the first form", ec, func(d *draft) { d.ess = essAttribute(12, sum1(nil)) }, false},
		{"another's in one of two forms", ec, func(d *draft) { d.ess = slices.Concat(essAttribute(12, sum1(nil)), d.ess) }, false},
		{"a signature over SHA-1", ec, func(d *draft) {
			d.scheme, d.sign = oid(1, 2, 840, 10045, 4, 1), func(a []byte) []byte { return sure(ecdsa.SignASN1(rand.Reader, ec, sum1(a))) }
		}, false},
		{"a signature over something else", rsaKey, func(d *draft) {
			d.sign = func([]byte) []byte { return sure(rsaKey.Sign(rand.Reader, sum256(nil), crypto.SHA256)) }
		}, false},
		{"signed as plain data", ec, func(d *draft) { d.signedAs = oid(1, 2, 840, 113549, 1, 7, 1) }, false},
		{"version 2", ec, func(d *draft) { d.version = encode(2) }, false},
		{"an accuracy that wraps round", ec, func(d *draft) { d.accuracy = sequence(encode(int64(1) << 55)) }, false},
		{"a negative part of the accuracy", ec, func(d *draft) { d.accuracy = sequence(encode(1), element(0x80, []byte{0xff})) }, false},
		{"the time that Go takes for now", ec, func(d *draft) { d.time = element(0x18, []byte("00010101000000Z")) }, false},
	} {
		d := newDraft(test.key, func(*x509.Certificate) {})
		if test.edit(d); (d.check() == nil) != test.holds {
			t.Errorf("%s: got the error %v", test.name, d.check())
		}
	}
}

func TestAccuracyIsAddedAndRoundedUp(t *testing.T) {
	d := newDraft(tsatest.New().Key, func(*x509.Certificate) {})
	d.time, d.accuracy = element(0x18, []byte("20260101000000.9Z")), sequence(encode(2), element(0x80, []byte{100}), element(0x81, []byte{1}))
	if got := sure(OpenToken(d.token(), nil)).Latest(); !got.Equal(time.Date(2026, 1, 1, 0, 0, 4, 0, time.UTC)) {
		t.Errorf("got %s", got)
	}
}

func TestTheSignersCertificateIsForTimestampsAlone(t *testing.T) {
	stamping := asn1.ObjectIdentifier{1, 3, 6, 1, 5, 5, 7, 3, 8}
	purposes := func(critical bool, list ...asn1.ObjectIdentifier) func(*x509.Certificate) {
		return func(c *x509.Certificate) {
			c.ExtraExtensions = []pkix.Extension{{Id: asn1.ObjectIdentifier{2, 5, 29, 37}, Critical: critical, Value: encode(list)}}
		}
	}
	usage := func(u x509.KeyUsage) func(*x509.Certificate) { return func(c *x509.Certificate) { c.KeyUsage = u } }
	for name, test := range map[string]struct {
		edit  func(*x509.Certificate)
		holds bool
	}{
		"as it should be":                 {purposes(true, stamping), true},
		"no key usage":                    {usage(0), true},
		"non-repudiation":                 {usage(x509.KeyUsageContentCommitment), true},
		"a key for encryption":            {usage(x509.KeyUsageKeyEncipherment), false},
		"a purpose that is not critical":  {purposes(false, stamping), false},
		"a purpose that Go does not know": {purposes(true, stamping, asn1.ObjectIdentifier{2, 999, 2}), false},
	} {
		a := tsatest.New(test.edit)
		token := a.Token([32]byte{})
		if _, err := sure(OpenToken(token, nil)).Vouched([]*x509.Certificate{a.Root}); (err == nil) != test.holds {
			t.Errorf("%s: got the error %v", name, err)
		}
		if len(a.Signer.UnknownExtKeyUsage) > 0 {
			continue // OpenSSL 3.0 overlooks those too
		}
		t.Run(name, func(t *testing.T) {
			cmd := exec.Command(testenv.Program(t, "openssl"), "ts", "-verify", "-token_in", "-in", "token", "-digest", strings.Repeat("0", 64), "-CAfile", "root")
			cmd.Dir = t.TempDir()
			for file, data := range map[string][]byte{"token": token, "root": tsatest.PEM(a.Root)} {
				if err := os.WriteFile(filepath.Join(cmd.Dir, file), data, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if out, err := cmd.CombinedOutput(); (err == nil) != test.holds {
				t.Errorf("OpenSSL says %s", out)
			}
		})
	}
}

// One of DigiCert's signers has underscores in a name of a type that does not allow them.
func TestANameMayHaveTheWrongTypeOfString(t *testing.T) {
	for name, holds := range map[string]bool{"Synthetic_Responder_1": true, "Synthetic\x00Responder": false, "Synthétique": false} {
		a := tsatest.New()
		certify := func(template, parent *x509.Certificate) []byte {
			return sure(x509.CreateCertificate(rand.Reader, template, parent, a.Key.Public(), a.Key))
		}
		nameOf := func(text string) []byte {
			return sequence(element(0x31, sequence(oid(2, 5, 4, 3), element(0x13, []byte(text)))))
		}
		a.Root.RawSubject, a.Root.PublicKey = nameOf(name+" root"), nil
		a.Signer.RawSubject, a.Signer.ExtraExtensions = nameOf(name), a.Signer.Extensions
		a.Root.SubjectKeyId = a.Signer.AuthorityKeyId
		root, signer := certify(a.Root, a.Root), certify(a.Signer, a.Root)
		if _, err := x509.ParseCertificate(signer); err == nil {
			t.Fatal("Go takes it as it is")
		}
		check := func(signer []byte) error {
			d := newDraft(a.Key, func(*x509.Certificate) {})
			d.certificates, d.ess = signer, essAttribute(47, sum256(signer))
			roots, err := ParseRoots(root)
			if err != nil {
				return err
			}
			token, err := OpenToken(d.token(), nil)
			if err == nil {
				_, err = token.Vouched(roots)
			}
			if err == nil && (token.Signer.Subject.CommonName != name || !bytes.Equal(token.Signer.Raw, signer)) {
				t.Errorf("the signer is %q", token.Signer.Subject.CommonName)
			}
			return err
		}
		if err := check(signer); (err == nil) != holds {
			t.Errorf("%q: got the error %v", name, err)
		}
		if holds && check(bytes.Replace(signer, []byte("_1\x30"), []byte("_2\x30"), 1)) == nil {
			t.Error("a name that the root did not sign is vouched for")
		}
	}
}

// A reader that lets an element outrun its parent reads what follows twice at each level.
func TestOverlappingElementsCostLittle(t *testing.T) {
	token := []byte{5, 0}
	for range 16 {
		inner := sequence(token)
		token = sequence([]byte{0x30, 2}, inner[:2], token)
	}
	allocations := testing.AllocsPerRun(1, func() {
		if _, err := OpenToken(token, nil); err == nil {
			t.Error("it is taken")
		}
	})
	if allocations > 1000 {
		t.Errorf("%d bytes took %.0f allocations", len(token), allocations)
	}
}
