package verifier

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"exhibit/verifier/derive"
)

// ReadPolicy reads a policy file as an editor saves it.
func ReadPolicy(file []byte) (*derive.Policy, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil {
		return nil, err
	}
	return derive.ParsePolicy(text)
}
