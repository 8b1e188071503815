package bundle

import (
	"bytes"
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"
)

// Every signature is an Ed25519 SSHSIG over one line of canonical JSON, which
// "ssh-keygen -Y verify" can check too. A signature carries its own public key, so
// one that holds shows only that the bytes are unchanged since that key signed
// them. Anyone can make a key: package verifier asks whether the reader trusts it.

// Each kind of signed thing has its own namespace, so that no signature can be
// passed off as another kind.
const (
	NamespaceSeal    = "exhibit-seal"
	NamespacePage    = "exhibit-page"
	NamespaceLog     = "exhibit-log"
	NamespaceErasure = "exhibit-erasure"
	NamespaceStory   = "exhibit-story"
	// These are trusted only where a trust file names them. An outcome goes by
	// the trust in its warrant, whose key must have signed it.
	NamespaceReview  = "exhibit-review"
	NamespaceWarrant = "exhibit-warrant"
	NamespaceOutcome = "exhibit-outcome"
)

// ErrNewerFormat is returned for a well-signed file from a later release.
var ErrNewerFormat = errors.New("it is in a newer format than this release reads")

// KeyText returns a public key as a .pub file has it, without the comment.
func KeyText(key ssh.PublicKey) string {
	return string(bytes.TrimSpace(ssh.MarshalAuthorizedKey(key)))
}

// SameKey reports whether two public keys are one.
func SameKey(a, b ssh.PublicKey) bool { return bytes.Equal(a.Marshal(), b.Marshal()) }

// openSigned decodes a signed JSON statement into v, a struct with a Format,
// and returns who signed it. If the signature holds, it does so even with an error.
func openSigned(message, armored []byte, namespace string, v any) (ssh.PublicKey, error) {
	sig, err := sshsig.Unarmor(armored)
	if err != nil || !isCanonicalSignature(sig, armored, namespace) {
		return nil, errors.New("its signature is malformed, or was made for something else")
	}
	if hasSmallOrder(sig.PublicKey) {
		return nil, errors.New("its key is one that anyone can sign for")
	}
	if sshsig.Verify(bytes.NewReader(message), sig, sig.PublicKey, sshsig.HashSHA512, namespace) != nil {
		return nil, errors.New("it does not match its signature")
	}
	newest := int64(NoteFormat)
	if namespace == NamespaceSeal {
		newest = Format
	}
	err = Unmarshal(message, v)
	if format := reflect.ValueOf(v).Elem().FieldByName("Format").Int(); err == nil && 1 <= format && format <= newest {
		return sig.PublicKey, nil
	}
	// A later format may have any shape.
	var version struct {
		Format int64 `json:"format"`
	}
	if json.Unmarshal(message, &version) == nil && version.Format > newest {
		return sig.PublicKey, ErrNewerFormat
	}
	return sig.PublicKey, errNotCanonical
}

// isCanonicalSignature refuses the slack that SSHSIG allows, such as other
// line breaks or a reserved field. No byte of a signature can change unnoticed.
func isCanonicalSignature(sig *sshsig.Signature, armored []byte, namespace string) bool {
	if sig.PublicKey.Type() != ssh.KeyAlgoED25519 {
		return false
	}
	return bytes.Equal(armored, sshsig.Armor(&sshsig.Signature{
		Version:       1,
		PublicKey:     sig.PublicKey,
		Namespace:     namespace,
		HashAlgorithm: sshsig.HashSHA512,
		Signature:     &ssh.Signature{Format: ssh.KeyAlgoED25519, Blob: sig.Signature.Blob},
	}))
}

// smallOrder has the y of each point whose order divides 8: 0, 1, −1 and two more,
// and the first two again as p and p + 1.
var smallOrder = []string{
	"0000000000000000000000000000000000000000000000000000000000000000",
	"0100000000000000000000000000000000000000000000000000000000000000",
	"ecffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
	"26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
	"c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
	"edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
	"eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
}

// hasSmallOrder is true of the Ed25519 keys that need no secret to sign, such as a placeholder of zeros.
func hasSmallOrder(key ssh.PublicKey) bool {
	wire := key.Marshal()
	y := [ed25519.PublicKeySize]byte(wire[len(wire)-ed25519.PublicKeySize:])
	y[len(y)-1] &^= 0x80 // the sign of x
	return slices.Contains(smallOrder, hex.EncodeToString(y[:]))
}

func openNote(note []byte, namespace string, v any) (ssh.PublicKey, error) {
	line, sig, _ := bytes.Cut(note, newline)
	return openSigned(line, sig, namespace, v)
}
