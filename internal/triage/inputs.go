package triage

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/evidence/coverage"
	"exhibit/verifier/derive"
)

// Inputs returns a digest of a case's records and settings. It leaves out where
// a record stood and in which file, so an export made again gives the same one.
func Inputs(c *bundle.Case) bundle.Digest {
	inputs := []any{EvidenceDigest(c), settingsDigest(c), c.Intake.ErrorRate}
	if h := c.Intake.History; h != nil {
		// Only the basis's value counts. Its part number says no more than where it was sealed.
		inputs = append(inputs, h.Label, h.Score, h.Bins, h.Synthetic, h.Basis.Value)
	}
	return bundle.Sum([]byte(canonical(inputs)))
}

// settingsDigest covers what the user chose. The released policy is no choice,
// so a newer one revises no case by itself.
func settingsDigest(c *bundle.Case) bundle.Digest {
	settings := map[string]any{"marking": c.Marking, "synthetic": c.Synthetic}
	if derive.AsReleased(c.Policy) == nil {
		settings["policy"] = bundle.Sum(c.Policy)
	}
	if notes := c.Intake.Notes; notes != nil {
		settings["notes"] = notes.Value
	}
	if h := c.Intake.History; h != nil {
		settings["history"] = h.Basis.Value.Digest
	}
	if custody := c.Intake.Custody; custody != nil {
		settings["custody"] = custody.Value
	}
	if setup := c.Intake.Setup; setup != nil {
		chosen := setup.Value
		chosen.KeepAll = keepsAll(c)
		settings["setup"] = chosen
	}
	if feeds := coverage.References(c, coverage.IntelFormat); feeds != nil {
		settings["intel"] = each(feeds, func(f bundle.File) bundle.Digest { return f.SHA256 })
	}
	if a := &c.Detection.Agent; a.Model != nil {
		settings["model"] = []any{a.Model.Value, a.PromptVersion}
	}
	return bundle.Sum([]byte(canonical(settings)))
}

// EvidenceDigest is the same for two revisions that have the same evidence.
func EvidenceDigest(c *bundle.Case) bundle.Digest {
	isLossy := slices.ContainsFunc(c.Intake.Sources, func(s bundle.Source) bool { return coverage.MayHide(&s) })
	return bundle.Sum([]byte(canonical([]any{isLossy, subjectOf(c.Intake.Kind).content(c)})))
}

func recordsDigest(records []bundle.Part[bundle.Record]) bundle.Digest {
	h := sha256.New()
	var b []byte
	add := func(s string) { b = append(binary.AppendUvarint(b, uint64(len(s))), s...) }
	for i := range records {
		r := &records[i].Value
		add(r.Kind)
		b = binary.AppendVarint(binary.AppendVarint(b, r.Time.Unix()), int64(r.Time.Nanosecond()))
		b = binary.AppendUvarint(b, uint64(len(r.Fields)))
		for _, f := range r.Fields {
			add(string(f.Name))
			add(string(f.Value))
		}
		h.Write(b)
		b = b[:0]
	}
	return bundle.Digest(h.Sum(nil))
}

func canonical(v any) string {
	encoded, _ := bundle.Marshal(v) // what cannot be encoded cannot be sealed either
	return string(encoded)
}
