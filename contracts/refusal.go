package contracts

import (
	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
)

// A Refusal is the name of an error that a contract reverted with.
type Refusal string

var refusals = map[Refusal]string{
	"NotOwner":          "only the deployment's owner can register and revoke",
	"AlreadyRegistered": "that account already has that role",
	"NotRegistered":     "that account does not have that role",
	"NotSubmitter":      "your account is not registered as a submitter, or was revoked",
	"NotApprover":       "your account is not registered as an approver, or was revoked",
	"Empty":             "a digest or the revision is zero",
	"Duplicate":         "it is anchored already",
	"NoSuchDecision":    "this revision has not been anchored by itself, as a decision",
	"OwnDecision":       "the account that submitted a decision cannot review it",
	"AlreadyApproved":   "the decision is already approved, with another review",
	"WasRejected":       "the decision was rejected",
	"AlreadyFinalised":  "the decision is already finalised",
	"NeedsApproval":     "a decision above low risk needs an approval before it is finalised",
}

func (r Refusal) Error() string { return "the contract refuses: " + refusals[r] }

// refusalIn returns "" for any error that is not one of the contracts' own.
func refusalIn(err *rpcError) Refusal {
	text, _ := err.Data.(string)
	if data := common.FromHex(text); len(data) == 4 {
		for _, contract := range []abi.ABI{decisionProof().GetABI(), agentRegistry().GetABI()} {
			if known, err := contract.ErrorByID([4]byte(data)); err == nil {
				return Refusal(known.Name)
			}
		}
	}
	return ""
}
