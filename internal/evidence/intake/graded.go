package intake

import (
	"cmp"
	"slices"

	"exhibit/bundle"
)

// A Graded is a sealed case that came from an export and has nothing withheld, with the one of [Grades] that people
// gave it.
type Graded struct {
	Case  *bundle.Case
	Grade bundle.Label
}

// AddGraded adds cases to a set that was read with Options.Grades. A case replaces the same incident in the set. If the
// set graded the incident as an attack and the case dismisses it, the two grades conflict.
func (s *Set) AddGraded(cases []Graded) {
	namesakes := map[incidentKey][]*Incident{}
	for _, in := range s.incidents {
		namesakes[in.ownKey()] = append(namesakes[in.ownKey()], in)
	}
	for _, g := range cases {
		in := &Incident{Kind: g.Case.Intake.Kind, ID: g.Case.Intake.Incident.Value, portions: PortionsOf(g.Case), tenants: tenantsOf(g.Case.Records)}
		in.graded, in.ownID = 1<<slices.Index(Grades[:], g.Grade), in.ID
		if r := &g.Case.Records[0].Value; r.Get("Tool") != "" {
			in.ownID = r.Get("IncidentId")
		}
		others := namesakes[in.ownKey()]
		if at := slices.IndexFunc(others, func(other *Incident) bool { return sameTenant(other.tenants, in.tenants) }); at >= 0 {
			in.graded |= others[at].gradeBits() & attackBit
			*others[at] = *in
		} else {
			s.incidents = append(s.incidents, in)
		}
	}
}

// Drop takes out the incidents that are unwanted, and counts them. It comes before [Set.AddGraded].
func (s *Set) Drop(isUnwanted func(*Incident) (bool, error)) (int, error) {
	unwanted := map[incidentKey]bool{}
	for in, err := range s.Incidents() {
		if err != nil {
			return 0, err
		}
		if is, err := isUnwanted(in); err != nil {
			return 0, err
		} else if is {
			unwanted[incidentKey{in.Kind, in.ID}] = true
		}
	}
	s.incidents = slices.DeleteFunc(s.incidents, func(in *Incident) bool { return unwanted[incidentKey{in.Kind, in.ID}] })
	return len(unwanted), nil
}

// ownKey identifies the incident by the export's own id, without the tenant that a case's name may start with.
func (in *Incident) ownKey() incidentKey {
	if len(in.shares) > 0 {
		return incidentKey{in.Kind, in.shares[0].id}
	}
	return incidentKey{in.Kind, cmp.Or(in.ownID, in.ID)}
}
