package site

import (
	"errors"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/site/document"
	"exhibit/wasm"
)

// Export returns one signed page that holds a bundle and its verifier, and needs
// no other file. The caller must have verified b.
func Export(b *bundle.Bundle, declaration bool, key ssh.Signer) ([]byte, error) {
	page, err := bundle.SignPage(document.Export(wasm.SelfCheck(), b, declaration), bundle.Envelope{}, key)
	if err = errors.Join(err, checkSize("the page", page)); err != nil {
		return nil, err
	}
	return page, nil
}
