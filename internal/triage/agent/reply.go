// Package agent says what each of the six agents is given and may return. A
// reply is only a claim: the pipeline looks up every quote in it, and code
// works out everything that code can.
//
// docs/schemas has each reply's JSON schema, which a test makes from these types
// and their tags. A language model is asked in smaller shapes, from which package
// model makes these replies.
package agent

import (
	"exhibit/bundle"
	"exhibit/internal/detect/claim"
)

// A Confidence is in ten-thousandths.
type Confidence int

// Detection is the first look at the records.
type Detection struct {
	Severity bundle.Level    `json:"severity"`
	Suspects []bundle.Entity `json:"suspects"`
	Findings []claim.Finding `json:"findings"`
	// Rules has the text of the Sigma rules, and of the indicators, behind the findings.
	Rules []bundle.Text `json:"-"`
}

// Correlation picks out what matters. Clusters and timeline are computed by code.
type Correlation struct {
	KeyRecords []int         `json:"keyRecords" jsonschema:"the numbers of the records that matter most"`
	Gaps       []bundle.Text `json:"gaps" jsonschema:"what this kind of alert should have, and lacks"`
}

// Investigation goes beyond the first look. Its techniques are its findings'.
type Investigation struct {
	Findings []claim.Finding `json:"findings"`
	Similar  []bundle.Text   `json:"similar" jsonschema:"similar past cases, never their labels"`
}

// Triage is the conclusion.
type Triage struct {
	Label      bundle.Label  `json:"label"`
	Confidence Confidence    `json:"confidence"`
	Reasons    bundle.Text   `json:"reasons"`
	RestsOn    []int         `json:"restsOn" jsonschema:"the numbers of the findings that the label rests on"`
	Quotes     []claim.Quote `json:"quotes"`
	Author     bundle.Author `json:"-"`
}

// Dismisses reports whether a label says that there was no attack.
func Dismisses(label bundle.Label) bool {
	return label == bundle.FalsePositive || label == bundle.BenignPositive
}

// Remediation proposes actions, which are only ever simulated.
type Remediation struct {
	Actions []Action `json:"actions"`
}

// MostActions caps a response.
const MostActions = 8

// An Action names an entry of the catalogue and a target in the evidence.
type Action struct {
	Name   ActionName    `json:"name"`
	Target claim.Quote   `json:"target"`
	Undo   bundle.Text   `json:"undo" jsonschema:"the way back"`
	Author bundle.Author `json:"-"`
}

// An ActionName should be in the policy's catalogue.
type ActionName string

// Challenge is the second opinion on the other five.
type Challenge struct {
	Verdict    bundle.Verdict `json:"verdict"`
	Objections []Objection    `json:"objections"`
	Summary    *Summary       `json:"summary,omitempty"`
}

// A Summary closes a case in plain words. Only a model writes one.
type Summary struct {
	Text     bundle.Text `json:"text"`
	Findings []int       `json:"findings" jsonschema:"the numbers of the findings that it cites"`
}

// An Objection is on one of the fixed grounds.
type Objection struct {
	Ground bundle.Ground `json:"ground"`
	Reason bundle.Text   `json:"reason"`
	// ByCode is for code to set, and no part of a reply.
	ByCode bool `json:"-"`
}
