package chain_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/corpus"
	"exhibit/verifier/chain"
)

// An addendum is one of the corpus's, which has the same bytes in every process of a fuzzer.
type addendum struct {
	subject chain.Subject
	body    []byte
}

func addenda(f *testing.F) (found []addendum) {
	vectors, err := corpus.Read("../../testdata/corpus")
	if err != nil {
		f.Fatal(err)
	}
	for _, v := range vectors {
		b, err := bundle.Open(v.Data)
		if err != nil {
			continue
		}
		list, _ := b.Addenda()
		for _, a := range list {
			if a.Kind == bundle.AnchorKind {
				found = append(found, addendum{chain.SubjectOf(b), a.Body})
			}
		}
	}
	if len(found) == 0 {
		f.Fatal("the corpus has no anchor")
	}
	return found
}

// Under the hash of a real block, a receipt can prove only what that block holds.
func FuzzReceipt(f *testing.F) {
	type question struct {
		block    chain.Hash
		contract chain.Address
		revision bundle.Digest
		root     bundle.Digest
	}
	all, blocks, truth := addenda(f), map[chain.Hash]bool{}, map[question]chain.Stamp{}
	for i, a := range all {
		f.Add(uint(i), a.body)
		// A later revision's proof holds the earlier ones of its case too.
		for _, other := range all {
			if other.subject.Case != a.subject.Case {
				continue
			}
			if c, err := other.subject.OpenReceipt(a.body); err == nil && c.Saved != nil {
				blocks[c.Block.Hash], truth[question{c.Block.Hash, c.Contract, other.subject.Fingerprint, c.Root()}] = true, *c.Saved.First
			}
		}
	}
	f.Fuzz(func(t *testing.T, i uint, body []byte) {
		s := all[i%uint(len(all))].subject
		c, err := s.OpenReceipt(body)
		if err != nil {
			return
		}
		if again, _ := bundle.Marshal(c.Receipt); !bytes.Equal(again, body) || c.Contract != chain.ContractOf(c.Owner) {
			t.Fatalf("a writer would not give %s", body)
		}
		if c.Saved != nil && blocks[c.Block.Hash] && *c.Saved.First != truth[question{c.Block.Hash, c.Contract, s.Fingerprint, c.Root()}] {
			t.Fatalf("it proves %+v", *c.Saved.First)
		}
	})
}

// A relay spends its operator's key, and must not give it away.
func FuzzRelay(f *testing.F) {
	relay := chain.NewRelay(chain.Address{1})
	f.Add([]byte(`{"jsonrpc":"2.0","id":1,"method":"eth_getBlockByNumber","params":["latest",false]}`))
	f.Add([]byte(`{"jsonrpc":"2.0","id":1,"method":"eth_chainId","params":[]}`))
	f.Add([]byte(`{"jsonrpc":"2.0","id":1,"result":"0x1"}`))
	f.Add([]byte(`{"id":"s3cret","error":{"code":-32000,"message":"rate limit for s3cret","data":"s3cret"}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		var message struct {
			Method string
			Result json.RawMessage
		}
		if relay.Admits(body) && (json.Unmarshal(body, &message) != nil ||
			!slices.Contains([]string{"eth_chainId", "eth_getBlockByNumber", "eth_getTransactionReceipt", "eth_call"}, message.Method)) {
			t.Fatal("it is admitted")
		}
		reply := chain.Relayed([]byte(`{"jsonrpc":"2.0","id":1,"method":"eth_chainId","params":[]}`), body)
		if err := json.Unmarshal(reply, &message); err != nil || bytes.Count(reply, []byte("s3cret")) != bytes.Count(message.Result, []byte("s3cret")) {
			t.Fatalf("it is passed on as %s: %v", reply, err)
		}
	})
}
