package contracts

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"exhibit/bundle"
	"exhibit/verifier/chain"
)

// A Deployment is one owner's pair of contracts, and an account that writes to them.
// Each write returns a nil *Sent if the chain had it already.
type Deployment struct {
	*Sender
	Contract, Owner chain.Address
}

// Deploy makes the sender's own deployment.
func (s *Sender) Deploy(ctx context.Context) (*Deployment, *Sent, error) {
	d := &Deployment{s, chain.ContractOf(s.Address()), s.Address()}
	var salt chain.Hash
	sent, err := s.make(ctx, write{"deploy the contracts", chain.Factory, append(salt[:], chain.InitCode(d.Owner)...), func(v view) (bool, error) {
		if hasFactory, err := v.hasCode(ctx, chain.Factory); err == nil && !hasFactory {
			return false, fmt.Errorf("%s lacks the CREATE2 factory at %s, which the contract's address is derived from", s.Chain, chain.Factory)
		}
		return v.hasCode(ctx, d.Contract)
	}})
	return d, sent, err
}

// ErrNoContract is wrapped by the error for an address that has no code.
var ErrNoContract = errors.New("there is no contract")

// At returns the deployment at an address, if verifiers would accept it.
func (s *Sender) At(ctx context.Context, contract chain.Address) (*Deployment, error) {
	v, err := s.view(ctx)
	if err != nil {
		return nil, err
	}
	if has, err := v.hasCode(ctx, contract); err != nil {
		return nil, err
	} else if !has {
		return nil, fmt.Errorf("%w at %s on %s", ErrNoContract, contract, s.Chain)
	}
	d := &Deployment{Sender: s, Contract: contract}
	var madeOn chain.Chain
	if _, err := v.read(ctx, contract, func(storage chain.Storage) { d.Owner, madeOn, _ = storage.Identity() }); err != nil {
		return nil, err
	}
	if chain.ContractOf(d.Owner) != contract || madeOn != s.Chain {
		return nil, fmt.Errorf("the contract at %s is not the released DecisionProof, made on %s; no verifier would accept it", contract, s.Chain)
	}
	return d, nil
}

// Read calls use, several times, and last with all the storage that it asks for.
func (d *Deployment) Read(ctx context.Context, use func(chain.Storage)) error {
	v, err := d.view(ctx)
	if err == nil {
		_, err = v.read(ctx, d.Contract, use)
	}
	return err
}

// AnchorRoot anchors a log.
func (d *Deployment) AnchorRoot(ctx context.Context, log bundle.Tree) (*Sent, error) {
	what := "anchor a log of " + bundle.Count(log.Count, "revision")
	return d.make(ctx, write{what, d.Contract, decisionProof().PackAnchorRoot(log.Root), func(v view) (bool, error) {
		var stamp *chain.Stamp
		_, err := v.read(ctx, d.Contract, func(storage chain.Storage) { stamp, _ = storage.Root(log.Root) })
		return stamp != nil, err
	}})
}

// ErrConflict is wrapped by the refusal to write to a revision that its case's list contradicts.
var ErrConflict = errors.New("the contract lists")

// decide writes to a revision's decision, unless the case's list contradicts that revision.
func (d *Deployment) decide(ctx context.Context, s *chain.Subject, what string, data []byte, isMade func(*chain.Decision) bool) (*Sent, error) {
	return d.make(ctx, write{what, d.Contract, data, func(v view) (bool, error) {
		var list []chain.Decision
		var complete bool
		_, err := v.read(ctx, d.Contract, func(storage chain.Storage) { list, complete = storage.Decisions(s.Case) })
		switch listing := s.In(list); {
		case err != nil:
			return false, err
		case !complete:
			return false, errors.New("the contract's list for this case is too long for a verifier to read")
		case listing.Conflict != "":
			return false, fmt.Errorf("cannot %s: %w %s", what, ErrConflict, listing.Conflict)
		default:
			return listing.Decision != nil && isMade(listing.Decision), nil
		}
	}})
}

// Submit anchors a revision as a decision of its own.
func (d *Deployment) Submit(ctx context.Context, s *chain.Subject) (*Sent, error) {
	if s.Revision > math.MaxUint16 {
		return nil, fmt.Errorf("the contract takes revisions up to %d", math.MaxUint16)
	}
	data := decisionProof().PackSubmit(s.Case, uint16(s.Revision), s.Fingerprint, s.Seal, s.EvidenceHash, s.OutputHash, uint8(s.Risk))
	return d.decide(ctx, s, "anchor one decision", data, func(*chain.Decision) bool { return true })
}

// Review approves or rejects a decision, with the digest of the signed review.
func (d *Deployment) Review(ctx context.Context, s *chain.Subject, r *bundle.HumanReview) (*Sent, error) {
	data := decisionProof().PackReview(s.Case, s.Fingerprint, r.Approves, r.Digest)
	return d.decide(ctx, s, "record the review", data, func(now *chain.Decision) bool { return now.Review == r.Digest })
}

// Finalise closes a decision to further review.
func (d *Deployment) Finalise(ctx context.Context, s *chain.Subject) (*Sent, error) {
	data := decisionProof().PackFinalise(s.Case, s.Fingerprint)
	return d.decide(ctx, s, "finalise the decision", data, func(now *chain.Decision) bool { return now.State == chain.Finalised })
}

// Roles are AgentRegistry's, in its order.
var Roles = []string{"submitter", "approver", "detection", "correlation", "investigation", "triage", "remediation", "challenger"}

// Register gives an account one of [Roles]. identity may be zero.
func (d *Deployment) Register(ctx context.Context, account chain.Address, role string, identity bundle.Digest) (*Sent, error) {
	return d.setRole(ctx, account, role, true, func(role uint8) []byte { return agentRegistry().PackRegister(common.Address(account), role, identity) })
}

// Revoke takes a role from an account. What it did before stands.
func (d *Deployment) Revoke(ctx context.Context, account chain.Address, role string) (*Sent, error) {
	return d.setRole(ctx, account, role, false, func(role uint8) []byte { return agentRegistry().PackRevoke(common.Address(account), role) })
}

func (d *Deployment) setRole(ctx context.Context, account chain.Address, role string, holds bool, pack func(uint8) []byte) (*Sent, error) {
	number := slices.Index(Roles, role)
	if number < 0 {
		return nil, fmt.Errorf("there is no role %q", role)
	}
	verb := "revoke"
	if holds {
		verb = "register"
	}
	return d.make(ctx, write{fmt.Sprintf("%s %s as %s", verb, account, role), d.Registry(), pack(uint8(number)), func(v view) (bool, error) {
		result, err := v.get(ctx, d.Registry(), agentRegistry().PackNumberOf(common.Address(account), uint8(number)))
		if err != nil {
			return false, err
		}
		member, err := agentRegistry().UnpackNumberOf(result)
		return (member != 0) == holds, err
	}})
}

// Registry returns the address of the AgentRegistry, the first contract that DecisionProof makes.
func (d *Deployment) Registry() chain.Address {
	return chain.Address(crypto.CreateAddress(common.Address(d.Contract), 1))
}
