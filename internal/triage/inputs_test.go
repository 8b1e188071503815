package triage

import (
	"testing"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

func TestSayingThatTextIsNoLogRevisesNoCase(t *testing.T) {
	digest := func(reason bundle.Text) bundle.Digest {
		var c bundle.Case
		c.Intake.Kind = bundle.Collection
		c.Intake.Sources = []bundle.Source{{Status: bundle.OnlyListed, File: bundle.Hold(bundle.File{Name: "LICENSE", Reason: reason})}}
		return EvidenceDigest(&c)
	}
	const unknown = "its format is not one that Exhibit reads"
	if digest(unknown) != digest(unknown+evidence.NoLog) || digest(unknown) == digest("it is encrypted") {
		t.Error("the digest must pass over those words, and no other change of reason")
	}
}
