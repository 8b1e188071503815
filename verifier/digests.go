package verifier

import (
	"sync"

	"exhibit/bundle"
)

// Digests hashes each file once, however many pages name it. It is ready to use
// when it is zero, and safe for concurrent use.
type Digests struct{ byName sync.Map }

// Of returns a file's digest. Only the first call for a name reads the file.
func (d *Digests) Of(name string, read func(name string) ([]byte, error)) (bundle.Digest, error) {
	digest, _ := d.byName.LoadOrStore(name, sync.OnceValues(func() (bundle.Digest, error) {
		data, err := read(name)
		return bundle.Sum(data), err
	}))
	return digest.(func() (bundle.Digest, error))()
}
