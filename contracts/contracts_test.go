package contracts_test

import (
	"bytes"
	"crypto/ecdsa"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum"
	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/ethclient"

	"exhibit/bundle"
	"exhibit/contracts"
	"exhibit/contracts/bindings"
	"exhibit/internal/attest/devnet"
	"exhibit/internal/testkit/chaintest"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier/chain"
)

var proof, registry = bindings.NewDecisionProof(), bindings.NewAgentRegistry()

const (
	low, medium         = 1, 2
	submitter, approver = 0, 1
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// subject has digests with next to no zero bytes, which would cost less gas.
func subject(name string, risk int) *chain.Subject {
	digest := func(what string) bundle.Digest { return bundle.Sum([]byte(name + what)) }
	key := digest("case")
	return &chain.Subject{
		LogEntry:     bundle.LogEntry{Case: bundle.CaseKey(key[:16]), Revision: 1, Fingerprint: digest("fingerprint"), Seal: digest("seal")},
		EvidenceHash: digest("evidence"), OutputHash: digest("output"), Risk: risk,
	}
}

func submit(s *chain.Subject) []byte {
	return proof.PackSubmit(s.Case, uint16(s.Revision), s.Fingerprint, s.Seal, s.EvidenceHash, s.OutputHash, uint8(s.Risk))
}

func review(s *chain.Subject, approves bool) []byte {
	return proof.PackReview(s.Case, s.Fingerprint, approves, [32]byte{1})
}

func finalise(s *chain.Subject) []byte { return proof.PackFinalise(s.Case, s.Fingerprint) }

// Each step goes round the client and is mined, so the EVM alone decides.
func TestEveryRefusal(t *testing.T) {
	chaintest.Each(t, func(t *testing.T, n *chaintest.Node) {
		client, roles := must(ethclient.Dial(n.Endpoint.URL())), n.As(t, n.Owner).Registry()
		address := func(key *ecdsa.PrivateKey) common.Address { return crypto.PubkeyToAddress(key.PublicKey) }
		risky, mild, doomed := subject("risky", medium), subject("mild", low), subject("doomed", low)
		refused := map[string]bool{}
		for _, step := range []struct {
			about   string
			as      *ecdsa.PrivateKey
			to      chain.Address
			data    []byte
			refusal string
		}{
			{"an unregistered writer submits", n.Approver, n.Contract, submit(risky), "NotSubmitter"},
			{"an unregistered writer anchors a root", n.Approver, n.Contract, proof.PackAnchorRoot([32]byte{1}), "NotSubmitter"},
			{"a stranger registers itself", n.Approver, roles, registry.PackRegister(address(n.Approver), submitter, [32]byte{}), "NotOwner"},
			{"a stranger revokes", n.Submitter, roles, registry.PackRevoke(address(n.Approver), approver), "NotOwner"},
			{"a role is given twice", n.Owner, roles, registry.PackRegister(address(n.Approver), approver, [32]byte{}), "AlreadyRegistered"},
			{"a role that is not held is revoked", n.Owner, roles, registry.PackRevoke(address(n.Approver), submitter), "NotRegistered"},
			{"an empty decision", n.Submitter, n.Contract, submit(&chain.Subject{}), "Empty"},
			{"an empty root", n.Submitter, n.Contract, proof.PackAnchorRoot([32]byte{}), "Empty"},
			{"approving what is not there", n.Approver, n.Contract, review(risky, true), "NoSuchDecision"},
			{"finalising what is not there", n.Submitter, n.Contract, finalise(mild), "NoSuchDecision"},

			{"a risky decision", n.Submitter, n.Contract, submit(risky), ""},
			{"a duplicate", n.Submitter, n.Contract, submit(risky), "Duplicate"},
			{"a duplicate from another submitter", n.Owner, n.Contract, submit(risky), "Duplicate"},
			{"a root", n.Submitter, n.Contract, proof.PackAnchorRoot([32]byte{1}), ""},
			{"a duplicate root", n.Owner, n.Contract, proof.PackAnchorRoot([32]byte{1}), "Duplicate"},
			{"finalising it unapproved", n.Submitter, n.Contract, finalise(risky), "NeedsApproval"},
			{"a stranger approves, though it is the owner", n.Owner, n.Contract, review(risky, true), "NotApprover"},
			{"the submitter becomes an approver", n.Owner, roles, registry.PackRegister(address(n.Submitter), approver, [32]byte{}), ""},
			{"the submitter approves itself", n.Submitter, n.Contract, review(risky, true), "OwnDecision"},
			{"an approval with no digest", n.Approver, n.Contract, proof.PackReview(risky.Case, risky.Fingerprint, true, [32]byte{}), "Empty"},
			{"an approval", n.Approver, n.Contract, review(risky, true), ""},
			{"a second approval", n.Approver, n.Contract, review(risky, true), "AlreadyApproved"},
			{"an approver finalises", n.Approver, n.Contract, finalise(risky), "NotSubmitter"},
			{"finalising it approved", n.Submitter, n.Contract, finalise(risky), ""},
			{"finalising it twice", n.Submitter, n.Contract, finalise(risky), "AlreadyFinalised"},
			{"rejecting it afterwards", n.Approver, n.Contract, review(risky, false), "AlreadyFinalised"},

			{"a low-risk decision", n.Submitter, n.Contract, submit(mild), ""},
			{"finalising that unapproved", n.Submitter, n.Contract, finalise(mild), ""},
			{"another", n.Submitter, n.Contract, submit(doomed), ""},
			{"its approval", n.Approver, n.Contract, review(doomed, true), ""},
			{"its rejection", n.Approver, n.Contract, review(doomed, false), ""},
			{"finalising after a rejection", n.Submitter, n.Contract, finalise(doomed), "WasRejected"},
			{"approving after a rejection", n.Approver, n.Contract, review(doomed, true), "WasRejected"},

			{"one more", n.Submitter, n.Contract, submit(subject("last", medium)), ""},
			{"the submitter is revoked", n.Owner, roles, registry.PackRevoke(address(n.Submitter), submitter), ""},
			{"a revoked writer submits", n.Submitter, n.Contract, submit(subject("late", low)), "NotSubmitter"},
			{"a revoked writer anchors a root", n.Submitter, n.Contract, proof.PackAnchorRoot([32]byte{2}), "NotSubmitter"},
			{"a former submitter approves its own", n.Submitter, n.Contract, review(subject("last", medium), true), "OwnDecision"},
			{"the approver is revoked", n.Owner, roles, registry.PackRevoke(address(n.Approver), approver), ""},
			{"a revoked approver approves", n.Approver, n.Contract, review(subject("last", medium), true), "NotApprover"},
		} {
			_, err := client.CallContract(t.Context(), ethereum.CallMsg{From: address(step.as), To: new(common.Address(step.to)), Data: step.data}, nil)
			reason, _ := ethclient.RevertErrorData(err)
			if step.refusal != "" && !bytes.Equal(reason, crypto.Keccak256([]byte(step.refusal + "()"))[:4]) {
				t.Errorf("%s: got %v (%x), want %s", step.about, err, reason, step.refusal)
			}
			err = chaintest.Transact(t.Context(), n.Endpoint, step.as, step.to, step.data)
			if refused[step.refusal] = true; errors.Is(err, chaintest.ErrReverted) != (step.refusal != "") || step.refusal == "" && err != nil {
				t.Fatalf("%s: when mined, %v", step.about, err)
			}
		}
		for _, contract := range []abi.ABI{proof.GetABI(), registry.GetABI()} {
			for name := range contract.Errors {
				if !refused[name] || strings.HasSuffix(contracts.Refusal(name).Error(), ": ") {
					t.Errorf("%s is untested, or has no words", name)
				}
			}
		}
	})
}

func TestNoWriteTakesFreeText(t *testing.T) {
	for _, contract := range []abi.ABI{proof.GetABI(), registry.GetABI()} {
		for name, method := range contract.Methods {
			for _, input := range method.Inputs {
				if kind := input.Type.T; !method.IsConstant() && (kind == abi.StringTy || kind == abi.BytesTy || kind == abi.SliceTy || kind == abi.TupleTy) {
					t.Errorf("%s takes %s", name, input.Type)
				}
			}
		}
	}
}

func TestTheVerifierReadsStorageAsTheContractDoes(t *testing.T) {
	n, _ := chaintest.Devnet(t, devnet.Options{})
	d, s := n.As(t, n.Submitter), subject("case", 4)
	if !bytes.HasPrefix(chain.InitCode(d.Owner), common.FromHex(bindings.DecisionProofMetaData.Bin)) {
		t.Error("the verifier and the bindings have different code")
	}
	for _, revision := range []int{3, 65535, 1, 300, 7} {
		s.Revision, s.Fingerprint, s.Previous = revision, bundle.Digest{byte(revision)}, bundle.Digest{}
		must(d.Submit(t.Context(), s))
	}
	must(n.As(t, n.Approver).Review(t.Context(), s, &bundle.HumanReview{Digest: bundle.Digest{9}}))
	var got []chain.Decision
	if err := d.Read(t.Context(), func(storage chain.Storage) { got, _ = storage.Decisions(s.Case) }); err != nil {
		t.Fatal(err)
	}
	call := ethereum.CallMsg{To: new(common.Address(n.Contract)), Data: proof.PackRevisionsOf(s.Case)}
	want := must(proof.UnpackRevisionsOf(must(must(ethclient.Dial(n.Endpoint.URL())).CallContract(t.Context(), call, nil))))
	if len(got) != 5 || len(want) != 5 {
		t.Fatalf("%d and %d entries", len(got), len(want))
	}
	for i, w := range want {
		if g := got[i]; g.Fingerprint != w.Fingerprint || g.Revision != int(w.Revision) || g.Review != w.Review ||
			g.Time.Unix() != w.Time.Int64() || g.Block != w.BlockNumber.Uint64() {
			t.Errorf("entry %d: %+v, and the contract says %+v", i, g, w)
		}
	}
	if l := s.In(got); l.Conflict != "" || l.Later != 65535 || l.Decision.State != chain.Rejected {
		t.Errorf("%+v", l)
	}
}

func statedGas(t *testing.T, row string, beforeAmsterdam bool) uint64 {
	t.Helper()
	_, cells, _ := strings.Cut(strings.ReplaceAll(testenv.Read(t, "docs/anchoring.md"), ",", ""), "\n| "+row+" |")
	var before, after uint64
	if _, err := fmt.Sscanf(cells, "%d | %d", &before, &after); err != nil {
		t.Fatalf("the docs have no gas for %s: %v", row, err)
	}
	if beforeAmsterdam {
		return before
	}
	return after
}

func TestGas(t *testing.T) {
	for rules, before := range map[string]bool{"before Amsterdam": true, "Amsterdam": false} {
		n, _ := chaintest.Devnet(t, devnet.Options{BeforeAmsterdam: before})
		d, s := n.As(t, n.Submitter), subject("case", medium)
		decision := must(d.Submit(t.Context(), s)).Gas
		reviewed := must(n.As(t, n.Approver).Review(t.Context(), s, &bundle.HumanReview{Approves: true, Digest: bundle.Sum(nil)})).Gas
		finalised := must(d.Finalise(t.Context(), s)).Gas
		s.Revision, s.Previous, s.Fingerprint = 2, s.Fingerprint, bundle.Sum(nil)
		revision := must(d.Submit(t.Context(), s)).Gas
		site := must(d.AnchorRoot(t.Context(), bundle.Tree{Count: 1, Root: bundle.Sum(nil)})).Gas
		registered := must(n.As(t, n.Owner).Register(t.Context(), chain.Factory, "approver", bundle.Digest{})).Gas
		_, deployed, _ := d.Deploy(t.Context())
		for row, gas := range map[string]uint64{
			"site": site, "bundle": decision, "each earlier revision": revision - decision, "review": reviewed,
			"finalise": finalised, "register": registered, "deploy": deployed.Gas,
		} {
			// Each zero byte in a digest or an address saves a little.
			if stated := statedGas(t, row, before); max(gas, stated)-min(gas, stated) > 200 {
				t.Errorf("%s: %s costs %d gas, and the docs say %d", rules, row, gas, stated)
			}
		}
		if before != (decision <= 100_000) {
			t.Errorf("%s: a decision costs %d gas", rules, decision)
		}
	}
}
