package plain

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/secret"
)

// A secrecy is what a field's name says of whether it holds a credential.
type secrecy int

const (
	ordinary secrecy = iota
	named
	// inJWK and inSecret are credentials only in a JSON Web Key, and in a Secret of Kubernetes.
	inJWK
	inSecret
)

func lastPart(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

func secrecyOf(name string) secrecy {
	switch last, path := lastPart(name), "."+name; {
	case secret.IsName(last), last == "auth" && strings.Contains(path, ".auths."): // Docker's
		return named
	case slices.Contains([]string{"d", "p", "q", "dp", "dq", "qi", "k"}, last):
		return inJWK
	case strings.Contains(path, ".data.") || strings.Contains(path, ".stringData."):
		return inSecret
	}
	return ordinary
}

// holders says whether an entry is a JSON Web Key or a Secret. That is looked up once, and only if some field's name
// makes it matter.
type holders struct{ isKnown, jwk, secret bool }

func (h *holders) isCredential(s secrecy, f bundle.Field, entry []bundle.Field) bool {
	if s == named {
		return secret.IsValue(lastPart(string(f.Name)), string(f.Value))
	}
	if !h.isKnown {
		h.isKnown = true
		h.jwk = slices.ContainsFunc(entry, func(f bundle.Field) bool { return f.Name == "kty" || strings.HasSuffix(string(f.Name), ".kty") })
		h.secret = evidence.First(entry, "kind") == "Secret" || slices.Contains(entry, bundle.Field{Name: "items.kind", Value: "Secret"})
	}
	return s == inJWK && h.jwk || s == inSecret && h.secret
}
