package bundle

import (
	"slices"
	"time"
)

// A Case is everything that one revision seals.
type Case struct {
	// Format is 1 or 2. Seal takes 0 for 1, so a program that knows only that format goes on writing it.
	Format   int
	Key      CaseKey
	Revision int
	// Previous is the fingerprint of the revision before, and zero in the first.
	Previous  Digest
	Marking   Marking
	Synthetic bool
	// Seed must be secret and random. It is zero in a copy that withholds parts.
	Seed Digest
	// Policy is the canonical JSON of the policy that the gate applied.
	Policy []byte
	// Records are parts 1 to n, so a record's number is its part's number.
	Records []Part[Record]
	// Masked has, by number, the withheld records of which this copy still shows some values.
	Masked map[int]*Masked

	// Times says when each of [Stages] ended, by the sealer's clock.
	Times         [len(Stages)]time.Time
	Intake        Intake
	Detection     Detection
	Correlation   Correlation
	Investigation Investigation
	Triage        Triage
	Remediation   Remediation
	Challenge     Challenge
	Gate          Gate
}

// Stages names the ledger's steps, in order.
var Stages = [...]string{
	"intake", "detection", "correlation", "investigation", "triage", "remediation", "challenge", "gate",
}

// A step is the body of a ledger entry.
type step interface{ parts(visitor) }

func (c *Case) steps() [len(Stages)]step {
	return [...]step{
		&c.Intake, &c.Detection, &c.Correlation, &c.Investigation,
		&c.Triage, &c.Remediation, &c.Challenge, &c.Gate,
	}
}

// Agents returns the six agents, in the order of their stages.
func (c *Case) Agents() []*Agent {
	return []*Agent{
		&c.Detection.Agent, &c.Correlation.Agent, &c.Investigation.Agent,
		&c.Triage.Agent, &c.Remediation.Agent, &c.Challenge.Agent,
	}
}

// Findings returns every finding. Finding n is at index n-1.
func (c *Case) Findings() []*Finding {
	all := make([]*Finding, 0, len(c.Detection.Findings)+len(c.Investigation.Findings))
	for _, list := range [][]Finding{c.Detection.Findings, c.Investigation.Findings} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

// Citations returns the quotes of the findings, of the triage and of its
// episodes, and the targets of the actions, withdrawn ones included.
func (c *Case) Citations() []*Citation {
	var all []*Citation
	add := func(list []Citation) {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	for _, f := range c.Findings() {
		add(f.Quotes)
	}
	add(c.Triage.Quotes)
	for _, e := range c.Triage.Episodes {
		for i := range e.Steps {
			all = append(all, e.Steps[i].Citations()...)
		}
	}
	for _, a := range c.Remediation.all() {
		all = append(all, &a.Target)
	}
	return all
}

// NotSealed is the number of records examined in format 1, which does not say.
const NotSealed = -1

// Counts returns how many records the sources gave, how many of those a rule
// or a check could see into, and how many the bundle holds.
func (c *Case) Counts() (read, examined, kept int) {
	if c.Format < 2 {
		return len(c.Records), NotSealed, len(c.Records)
	}
	for i := range c.Intake.Sources {
		s := &c.Intake.Sources[i]
		read, examined, kept = read+s.Read, examined+s.Examined, kept+s.Kept
	}
	return read, examined, kept
}

// Record returns record n, or nil if there is none.
func (c *Case) Record(n int) *Part[Record] {
	if n < 1 || n > len(c.Records) {
		return nil
	}
	return &c.Records[n-1]
}

// Techniques returns the ATT&CK ids of the findings that have weight, sorted.
func (c *Case) Techniques() []string {
	var ids []string
	for _, f := range c.Findings() {
		if f.HasWeight() {
			ids = append(ids, f.Techniques...)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// A Record is one piece of evidence.
type Record struct {
	// Kind names the reader that made the record, and so the policy's view of it.
	Kind string
	// Source counts from 1 in the intake step's sources.
	Source int
	// Position says where in the source the record is, such as "line 12".
	Position Text
	// Time is in UTC, and zero when the evidence gives none.
	Time time.Time
	// Fields may repeat a name.
	Fields []Field
}

// A Field is a name-value pair of a record.
type Field struct{ Name, Value Text }

// Get returns the first value of the named field, or "".
func (r *Record) Get(name Text) Text {
	for i := range r.Fields {
		if r.Fields[i].Name == name {
			return r.Fields[i].Value
		}
	}
	return ""
}

// weight is about the length of the record's fields in JSON.
func (r *Record) weight() int {
	size := 0
	for _, f := range r.Fields {
		size += len(f.Name) + len(f.Value) + 8
	}
	return size
}

// A Label is a triage conclusion.
type Label string

// The labels.
const (
	TruePositive   Label = "TruePositive"
	BenignPositive Label = "BenignPositive"
	FalsePositive  Label = "FalsePositive"
	Inconclusive   Label = "Inconclusive"
)

// A Level grades a finding's severity or an action's risk.
type Level string

// The levels.
const (
	Informational Level = "informational"
	Low           Level = "low"
	Medium        Level = "medium"
	High          Level = "high"
	Critical      Level = "critical"
)

// Rank is 0 for the lowest level, and -1 for what is none.
func (l Level) Rank() int { return slices.Index(Levels, l) }

// A Status says how much weight a finding has.
type Status string

// The statuses. Quarantined is derived; the others are the sealer's word.
const (
	Upheld      Status = "upheld"
	Demoted     Status = "demoted"
	Refuted     Status = "refuted"
	Quarantined Status = "quarantined"
)

// A Verdict is the outcome of the challenge.
type Verdict string

// The verdicts.
const (
	Accept   Verdict = "accept"
	Escalate Verdict = "escalate"
	Reject   Verdict = "reject"
)

// A Ground is a reason for which the challenger objects. Format 2 allows other names than these.
type Ground string

// The grounds.
const (
	EvidenceContradicts Ground = "evidence_contradicts_label"
	StepsContradict     Ground = "steps_contradict"
	OutOfProportion     Ground = "action_out_of_proportion"
	Miscalibrated       Ground = "confidence_miscalibrated"
)

// A Route is the gate's result.
type Route string

// The routes.
const (
	Auto   Route = "auto"
	Review Route = "review"
)

// A Backend is what stood behind an agent.
type Backend string

// The backends.
const (
	Builtin Backend = "builtin"
	Model   Backend = "model"
)

// A Marking is a Traffic Light Protocol 2.0 label.
type Marking string

// An Operator compares a field in an absence claim.
type Operator string

// The operators. They ignore the case of ASCII letters.
const (
	Equals   Operator = "equals"
	Contains Operator = "contains"
	Prefix   Operator = "prefix"
	Suffix   Operator = "suffix"
)

// Every value of each enum. Levels and Verdicts are in rising order of gravity.
var (
	Labels    = []Label{TruePositive, BenignPositive, FalsePositive, Inconclusive}
	Levels    = []Level{Informational, Low, Medium, High, Critical}
	statuses  = []Status{Upheld, Demoted, Refuted, Quarantined}
	Verdicts  = []Verdict{Accept, Escalate, Reject}
	Grounds   = []Ground{EvidenceContradicts, StepsContradict, OutOfProportion, Miscalibrated}
	Routes    = []Route{Auto, Review}
	backends  = []Backend{Builtin, Model}
	Markings  = []Marking{"TLP:CLEAR", "TLP:GREEN", "TLP:AMBER", "TLP:AMBER+STRICT", "TLP:RED"}
	Operators = []Operator{Equals, Contains, Prefix, Suffix}
)

// Certain is a confidence of 1. Confidences are whole ten-thousandths, because
// floating point differs between machines.
const Certain = 10_000
