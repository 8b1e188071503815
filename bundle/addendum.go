package bundle

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// An Addendum came after sealing, so the seal does not cover it. Its Body must
// prove itself against Fingerprint, in a way that depends on its Kind.
type Addendum struct {
	Kind        string         `json:"kind"`
	Fingerprint Digest         `json:"fingerprint"`
	Body        jsontext.Value `json:"body"`
}

// Addenda returns the addenda in this copy, by rising number. Others may exist.
// Each is well formed and names this revision; nothing more is checked here.
func (b *Bundle) Addenda() ([]Addendum, error) {
	var list []Addendum
	for _, n := range b.addendumNumbers() {
		name := addenda.name(n)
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
	name := addenda.name(slices.Max(append(b.addendumNumbers(), 0)) + 1)
	if addenda.number(name) == 0 {
		return nil, errors.New("cannot attach the addendum: the copy has used the last number")
	}
	files := maps.Clone(b.members)
	files[name] = encoded
	return pack(files)
}

func (b *Bundle) addendumNumbers() []int {
	var numbers []int
	for name := range b.members {
		if n := addenda.number(name); n > 0 {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return numbers
}

func (b *Bundle) accepts(a Addendum) error {
	if a.Fingerprint != b.Fingerprint {
		return errors.New("it belongs to another case or revision")
	}
	var v validator
	v.match(namePattern, a.Kind, "kind")
	return v.err
}
