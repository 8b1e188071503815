package demo

import (
	"embed"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
)

//go:embed corrected
var corrected embed.FS

// Correction is a made-up examiner's work on [CorrectedIncident].
//
//go:embed corrected.yaml
var Correction string

// Examiner is that examiner's name.
const Examiner = "A. Example (made up)"

// CorrectedIncident is the case that [Corrected] gives.
const CorrectedIncident bundle.Text = "example/fs-01"

// Corrected returns a made-up server's log, on which the rules are wrong twice.
func Corrected() collection.Input {
	return collection.Input{Path: "the built-in synthetic file server", Name: string(CorrectedIncident), FS: corrected, Root: "corrected"}
}
