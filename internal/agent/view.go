package agent

import (
	"exhibit/bundle"
	"exhibit/verifier/derive"
)

// A View is what an agent is given: the records, and the steps before its own.
// Agents only read it.
type View struct {
	Case   *bundle.Case
	Policy *derive.Policy
	Alerts []derive.Alert
}

// NewView groups the case's records into alerts.
func NewView(c *bundle.Case, p *derive.Policy) *View {
	return &View{Case: c, Policy: p, Alerts: p.Alerts(c.Records)}
}

// Record returns record n, which must exist.
func (v *View) Record(n int) *bundle.Record { return &v.Case.Records[n-1].Value }

// AppendEntities appends the entities that record n names. One account has
// several names in a record; the policy's first rule for a kind picks one.
func (v *View) AppendEntities(entities []bundle.Entity, n int) []bundle.Entity {
	first := len(entities)
next:
	for rule, value := range v.Policy.Entities(v.Record(n)) {
		for _, earlier := range entities[first:] {
			if earlier.Kind == rule.Kind {
				continue next
			}
		}
		entities = append(entities, bundle.Entity{Kind: rule.Kind, Field: rule.Field, Value: value})
	}
	return entities
}
