package bundle

import (
	"errors"
	"fmt"
	"maps"

	"github.com/go-json-experiment/json/jsontext"
)

// An Addendum came after sealing, so the seal does not cover it. Its Body must
// prove itself against Fingerprint, in a way that depends on its Kind.
type Addendum struct {
	Kind        string         `json:"kind"`
	Fingerprint Digest         `json:"fingerprint"`
	Body        jsontext.Value `json:"body"`
}

// Addenda returns the addenda in this copy. Others may exist. Each is well
// formed and names this revision; nothing more is checked here.
func (b *Bundle) Addenda() ([]Addendum, error) {
	var list []Addendum
	for _, name := range b.members.names() {
		if addenda.number(name) == 0 {
			continue
		}
		var a Addendum
		err := Unmarshal(b.members[name], &a)
		if err == nil {
			err = b.accepts(a)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		list = append(list, a)
	}
	return list, nil
}

// Attach returns a copy with one more addendum. It needs no key.
func (b *Bundle) Attach(a Addendum) ([]byte, error) {
	if err := b.accepts(a); err != nil {
		return nil, fmt.Errorf("cannot attach the addendum: %w", err)
	}
	encoded, err := Marshal(a)
	if err != nil {
		return nil, err
	}
	last := 0
	for name := range b.members {
		last = max(last, addenda.number(name))
	}
	files := maps.Clone(b.members)
	files[addenda.name(last+1)] = encoded
	return pack(files)
}

func (b *Bundle) accepts(a Addendum) error {
	if a.Fingerprint != b.Fingerprint {
		return errors.New("it belongs to another case or revision")
	}
	var v validator
	v.match(namePattern, a.Kind, "kind")
	return v.err
}
