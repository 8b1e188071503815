package main

import (
	"bytes"
	"os"
	"path"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/verifier/derive"
)

func keyIn(ts *testscript.TestScript, file string) ssh.Signer {
	key, err := ssh.ParsePrivateKey([]byte(ts.ReadFile(file)))
	ts.Check(err)
	return key
}

// forge DIR KEY FILE OLD NEW changes a file as the holder of the key can, and signs again what covers it.
func forge(ts *testscript.TestScript, _ bool, args []string) {
	dir, key, name := args[0], keyIn(ts, args[1]), args[2]
	original := []byte(ts.ReadFile(path.Join(dir, name)))
	replace(ts, false, []string{path.Join(dir, name), args[3], args[4]})
	changed := []byte(ts.ReadFile(path.Join(dir, name)))
	e, _, err := bundle.OpenPage(original)
	if err != nil { // it is one of the index's assets
		asset := bundle.Sum(changed)
		changed = []byte(ts.ReadFile(path.Join(dir, bundle.IndexPath)))
		e, _, err = bundle.OpenPage(changed)
		ts.Check(err)
		for i := range e.Assets {
			if e.Assets[i].Path == name {
				e.Assets[i].SHA256 = asset
			}
		}
		name = bundle.IndexPath
	}
	page, err := bundle.SignPage(bytes.Clone(bundle.BeforeEnvelope(changed)), *e, key)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(path.Join(dir, name)), page, 0o600))
}

// reseal FROM KEY TO seals a case again with a flawless record for its history.
func reseal(ts *testscript.TestScript, _ bool, args []string) {
	b, err := bundle.Open([]byte(ts.ReadFile(args[0])))
	ts.Check(err)
	c := b.Case
	c.Intake.History.Bins = []bundle.Bin{{Right: 9999, Total: 9999}}
	c.Gate = derive.Released().Gate(c)
	data, err := bundle.Seal(c, keyIn(ts, args[1]))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), data, 0o600))
}
