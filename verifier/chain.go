package verifier

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/verifier/chain"
)

func checkAnchor(j *chain.Judgement, reviews []*bundle.HumanReview) Check {
	a := j.Decisive
	switch j.Outcome {
	case chain.NotAsked:
		return unknown(CheckAnchor, "%s", unasked(j))
	case chain.Disagreement:
		return unknown(CheckAnchor, "The answers disagree, or are from different chains, so none is believed. %s", answers(j.Answers))
	case chain.Different:
		return fail(CheckAnchor, "%s", strings.TrimSpace(fmt.Sprintf("Different: at %s on %s, %s. So says %s. %s", a.Contract, a.Chain, a.Detail, a.Witness, answers(j.Silent()))))
	case chain.Confirmed, chain.Superseded:
	default:
		return unknown(CheckAnchor, "%s", answers(j.Answers))
	}
	var agreeing []string
	others := slices.DeleteFunc(slices.Clone(j.Answers), func(other chain.Answer) bool {
		agrees := other.First != nil && other.Chain == a.Chain && other.Contract == a.Contract
		if agrees {
			agreeing = append(agreeing, other.Witness)
		}
		return agrees
	})
	sentences := []string{
		fmt.Sprintf("%s: %s, in the contract %s, by the word of %s.", outcomeNames[j.Outcome], a.Detail, a.Contract, names(agreeing)),
		decisionText(j, reviews), a.Chain.Caveat(), answers(others),
	}
	if a.ProofAstray {
		sentences = append(sentences, "The block of this copy's saved proof is not on that chain, so that proof is worth nothing.")
	}
	return pass(CheckAnchor, "%s", strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " "))
}

var outcomeNames = map[chain.Outcome]string{
	chain.Confirmed: "Confirmed", chain.Superseded: "Superseded", chain.Different: "Different", chain.NotFound: "Not found",
	chain.WrongChain: "Wrong chain", chain.Unreachable: "Unreachable", chain.Unreliable: "Unreliable",
	chain.Disagreement: "Disagreement", chain.NotAsked: "Not asked",
}

// OutcomeName gives an outcome in words.
func OutcomeName(o chain.Outcome) string { return outcomeNames[o] }

func answers(list []chain.Answer) string {
	var sentences []string
	for _, a := range list {
		sentences = append(sentences, fmt.Sprintf("%s (%s): %s.", outcomeNames[a.Outcome], a.Witness, a.Detail))
	}
	return strings.Join(sentences, " ")
}

func unasked(j *chain.Judgement) string {
	if len(j.Claims) == 0 {
		return "This copy names no anchor on a chain. To look for one all the same, give an endpoint and the contract."
	}
	c := j.Claims[max(slices.IndexFunc(j.Claims, func(c *chain.Claim) bool { return c.Saved != nil }), 0)]
	if c.Saved == nil {
		return fmt.Sprintf("This copy says that it is anchored on %s. No endpoint has been asked.", c.Chain)
	}
	return fmt.Sprintf("This copy says that it is anchored on %s, and its saved proof holds in the block with the hash %s (number %d). "+
		"Anyone can invent a block: ask an endpoint, or give that hash from a source that you trust.", c.Chain, c.Block.Hash, c.Block.Number)
}

func decisionText(j *chain.Judgement, reviews []*bundle.HumanReview) string {
	a := j.Decisive
	d := a.Decision
	if d == nil {
		return ""
	}
	by := "with the digest of a review in this copy"
	switch at := slices.IndexFunc(reviews, func(r *bundle.HumanReview) bool { return r.Digest == d.Review }); {
	case d.Review == (bundle.Digest{}):
		by = "with no review"
	case at < 0:
		by = "with the digest of a review that this copy lacks"
	case reviews[at].Approves == (d.State == chain.Rejected):
		by = "but with the digest of a review that says the opposite"
	}
	text := fmt.Sprintf("As of block %d, the decision stands there as %s, %s.", a.AsOf.Number, d.State, by)
	if j.Pinned == (chain.Address{}) {
		text += " That counts only if the contract is the sealer's, for which you have only this copy's word."
	}
	return text
}

// checkRevisions passes only in a deployment that the reader named: whoever
// forwards an old revision could anchor it alone, in a deployment of their own.
func checkRevisions(j *chain.Judgement, revision int) Check {
	if later := j.Later(); later > 0 {
		return unknown(CheckRevisions, "This is revision %d. The contract lists revision %d, which supersedes it.", revision, later)
	}
	if j.Outcome != chain.Confirmed {
		return unknown(CheckRevisions, "This is revision %d. One copy cannot show whether there is a later one.", revision)
	}
	at := slices.IndexFunc(j.Answers, func(a chain.Answer) bool { return a.Live && a.Decision != nil })
	switch {
	case at < 0 && j.Decisive.Root != (bundle.Digest{}):
		return unknown(CheckRevisions, "This is revision %d. It was anchored under its site's root, and a root cannot reveal a later revision or a second version.", revision)
	case at < 0:
		return unknown(CheckRevisions, "This is revision %d. A saved proof cannot show what came after its block.", revision)
	case j.Pinned == (chain.Address{}):
		return unknown(CheckRevisions, "This is revision %d, and the contract lists no later one. But this copy chose that contract: "+
			"get the address from the sealer, and give it too.", revision)
	}
	a := j.Answers[at]
	return pass(CheckRevisions, "This is revision %d. The contract that you named lists no later one and no second version, as of block %d (%s). "+
		"It cannot know of a revision that was not anchored by itself.", revision, a.AsOf.Number, bundle.TimeText(time.Unix(int64(a.AsOf.Time), 0)))
}
