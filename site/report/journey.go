package report

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/verifier/chain"
)

// A leg is one step from a record to the chain. With no value, it is not known.
type leg struct{ name, value, about string }

// journey follows one record to the contract's storage, with this copy's real values.
func (v View) journey() g.Node {
	legs := append(legsInBundle(v.Shown()), legsOnChain(v.judgement())...)
	class := "row"
	if len(v.judgement().Claims) == 0 {
		class += " control" // paper has no room for a journey that ends half way
	}
	return h.Details(h.Class(class), g.If(len(v.judgement().Claims) > 0 || v.Asked != nil, g.Attr("open")),
		h.Summary(g.Text("The proof’s journey, from one record to the chain")),
		h.Ol(h.ID("journey"), g.Map(legs, func(l leg) g.Node {
			if l.value == "" {
				return h.Li(h.Strong(g.Text(l.name)), h.Div(g.Text("—")))
			}
			return h.Li(h.Strong(g.Text(l.name)), h.Div(evidence(l.value), quiet(l.about)))
		})),
	)
}

// exampleRecord picks a record to demonstrate with, a quoted one if it can. It is 0 if the copy shows none.
func exampleRecord(c *bundle.Case) int {
	for _, q := range c.Citations() {
		if r := c.Record(q.Record); r != nil && !r.Withheld {
			return q.Record
		}
	}
	return slices.IndexFunc(c.Records, func(r bundle.Part[bundle.Record]) bool { return !r.Withheld }) + 1
}

func legsInBundle(b *bundle.Bundle) []leg {
	record, bytes, digest := leg{name: "Record"}, leg{name: "Canonical bytes"}, leg{name: "Digest"}
	if n := exampleRecord(b.Case); n > 0 {
		canonical, salt, commitment := b.Opening(n)
		record.value, record.about = "record "+strconv.Itoa(n), "One of the "+display.Count(len(b.Case.Records), "record")+" in the bundle. Every other takes the same way."
		bytes.value, bytes.about = clip(bundle.Text(canonical)), display.Count(len(canonical), "byte")+": the one way to write it as JSON."
		digest.value, digest.about = commitment.String(), "SHA-256 of the salt "+salt.String()+" and those bytes."
		if commitment != bundle.Sum(slices.Concat(salt[:], canonical)) {
			digest.about = "SHA-256 over a digest of each of its values, each with a salt that is derived from " + salt.String() + ". So one value can be masked in a copy."
		}
	}
	return []leg{
		record, bytes, digest,
		{"All the evidence", b.Manifest.EvidenceHash.String(), "Keccak-256 of the digests of every record and source."},
		{"Fingerprint", b.Fingerprint.String(), "SHA-256 of the sealed manifest, which holds the line above."},
	}
}

// legsOnChain takes what a witness confirmed or else, saying so, what the copy claims.
func legsOnChain(j *chain.Judgement) []leg {
	transaction, block, storage := leg{name: "Transaction"}, leg{name: "Block"}, leg{name: "Contract storage"}
	var shown chain.Answer
	standing := " By this copy’s saved proof; not confirmed."
	if !j.Time().IsZero() {
		shown, standing = *j.Decisive, " Confirmed by "+display.Visible(j.Decisive.Witness)+"."
	}
	for _, c := range j.Claims {
		if shown.First == nil && c.Saved != nil && j.Outcome == chain.NotAsked {
			shown = chain.Answer{Chain: c.Chain, Contract: c.Contract, Reading: *c.Saved}
		}
		if c.Transaction != (chain.Hash{}) && c.Chain == shown.Chain && c.Contract == shown.Contract && c.Root() == shown.Root {
			transaction.value, transaction.about = c.Transaction.String(), "As this copy names it. Nothing rests on that."
		}
	}
	if shown.Transaction != (chain.Hash{}) {
		transaction.value, transaction.about = shown.Transaction.String(), "It made the contract take the digest above."+standing
	}
	if first := shown.First; first != nil {
		block.value, block.about = strconv.FormatUint(first.Block, 10), "Made at "+timeText(first.Time)+", on "+shown.Chain.String()+"."+standing
		if shown.BlockHash != (chain.Hash{}) {
			block.value += " " + shown.BlockHash.String()
		}
		storage.value = first.Word.String()
		storage.about = "In slot " + first.Slot.String() + " of " + shown.Contract.String() + ". Its last ten bytes are that block’s number and time." + standing
	}
	legs := []leg{transaction, block, storage}
	if shown.Root != (bundle.Digest{}) {
		legs = slices.Insert(legs, 0, leg{"The site’s log", shown.Root.String(), "The root of a tree that has the fingerprint and the seal in one of its leaves."})
	}
	return legs
}
