// Package corpus makes and reads the conformance corpus: small synthetic files,
// each with the result that a verifier must give and the check that must give it.
package corpus

import (
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/go-json-experiment/json"

	"exhibit/verifier"
	"exhibit/verifier/derive"
	"exhibit/verifier/trust"
)

// Now is the reader's clock for every vector.
var Now = time.Date(2026, time.June, 1, 12, 0, 0, 0, time.UTC)

// A Vector is a file, what its reader brings, and what must come out.
type Vector struct {
	// Kind groups vectors, as in "changed-byte" or "dishonest-sealer".
	Name, Kind, About string
	// File is relative to the corpus, with slashes. Vectors may share one.
	File string
	Data []byte
	// Trust and Policy are the contents of the reader's files, or nil for none.
	Trust, Policy             []byte
	AllowWithheld, BundleOnly bool
	// Result is that of the whole report.
	Result verifier.Result
	// Check is the first check that must have that result, or "" for a pass.
	Check string
}

// Options returns what the vector's reader brings.
func (v *Vector) Options() (o verifier.Options, err error) {
	o = verifier.Options{Now: Now, AllowWithheld: v.AllowWithheld, BundleOnly: v.BundleOnly}
	if v.Trust != nil {
		if o.Trust, err = trust.Parse(v.Trust, time.UTC); err != nil {
			return o, fmt.Errorf("the trust file of %s: %w", v.Name, err)
		}
	}
	if v.Policy != nil {
		p, err := derive.ParsePolicy(v.Policy)
		if err != nil {
			return o, fmt.Errorf("the policy of %s: %w", v.Name, err)
		}
		o.Policies = []*derive.Policy{p}
	}
	return o, nil
}

const indexName = "index.json"

type index struct {
	Synthetic bool      `json:"synthetic"`
	Now       time.Time `json:"now"`
	Vectors   []listing `json:"vectors"`
}

// A listing is a vector with paths in place of contents.
type listing struct {
	Name          string          `json:"name"`
	Kind          string          `json:"kind"`
	About         string          `json:"about"`
	File          string          `json:"file"`
	Trust         string          `json:"trust,omitzero"`
	Policy        string          `json:"policy,omitzero"`
	AllowWithheld bool            `json:"allowWithheld,omitzero"`
	BundleOnly    bool            `json:"bundleOnly,omitzero"`
	Result        verifier.Result `json:"result"`
	Check         string          `json:"check,omitzero"`
}

// Read returns the vectors of the corpus in dir.
func Read(dir string) ([]Vector, error) {
	var err error
	read := func(name string) (data []byte) {
		if name != "" && err == nil {
			data, err = fs.ReadFile(os.DirFS(dir), name)
		}
		return data
	}
	var x index
	if data := read(indexName); err == nil {
		err = json.Unmarshal(data, &x, json.RejectUnknownMembers(true))
	}
	vectors := make([]Vector, len(x.Vectors))
	for i, l := range x.Vectors {
		vectors[i] = Vector{
			Name: l.Name, Kind: l.Kind, About: l.About, File: l.File, Data: read(l.File),
			Trust: read(l.Trust), Policy: read(l.Policy), AllowWithheld: l.AllowWithheld, BundleOnly: l.BundleOnly,
			Result: l.Result, Check: l.Check,
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the corpus in %s: %w", dir, err)
	}
	return vectors, nil
}
