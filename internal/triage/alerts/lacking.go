package alerts

import (
	"slices"

	"exhibit/bundle"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/incident"
)

// lacksAlerts reports whether the incident may have alerts or evidence that are in
// no record. A file that says there is more does not count if it has the whole incident, since what it
// lacks is other incidents.
func (a *Agents) lacksAlerts() bool {
	hasIncident := map[int]bool{}
	for i := range a.Case.Records {
		r := a.Record(i + 1)
		if r.Kind != incident.Kind {
			continue
		}
		if r.Get(incident.PartialField) != "" {
			return true
		}
		hasIncident[r.Source] = hasIncident[r.Source] || r.Get("Level") == "incident"
	}
	for i, s := range a.Case.Intake.Sources {
		if coverage.MayHide(&s) && (s.File.Value.Refused > 0 || !hasIncident[i+1]) {
			return true
		}
	}
	return false
}

// unreadEvidence objects to a dismissal while any file is known not to be whole.
func (a *Agents) unreadEvidence() bundle.Text {
	at := slices.IndexFunc(a.Case.Intake.Sources, func(s bundle.Source) bool { return coverage.MayHide(&s) })
	if at < 0 || !a.dismisses() {
		return ""
	}
	return text("File %d was not read in full, or says that there is more. What is missing may change the label.", at+1)
}
