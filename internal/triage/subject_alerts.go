package triage

import (
	"context"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/indicator"
	"exhibit/internal/detect/intel"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/incident"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage/alerts"
)

// alertsSubject is the alerts of one incident in an export. Such a case holds every record.
type alertsSubject struct {
	// GUIDE's values are numbers that stand in for the real ones, and its times all have a zone.
	isGUIDE bool
}

func (a alertsSubject) fill(_ context.Context, d *Draft, s *Settings) error {
	d.Records = d.Exported()
	for i, p := range d.Portions {
		kinds := coverage.Kinds{}
		kinds.Note(p.Records)
		d.count(i, kinds, p.Len())
	}
	if s.consultHistory(d.Case); a.isGUIDE {
		return nil
	}
	d.Intake.Setup = new(bundle.Hold(bundle.Setup{Zone: s.zone()}))
	for i := range d.Records {
		if into := d.Records[i].Value.Get(incident.MergedField); into != "" {
			d.Intake.MergedInto = new(bundle.Hold(into))
		}
	}
	return nil
}

func (alertsSubject) agents(v *claim.View, _ *Draft, s *Settings) ruleAgents {
	agents := alerts.New(v)
	agents.Intel = s.Intel
	return agents
}

func (alertsSubject) again(v *claim.View) revisingAgents { return alerts.New(v) }

func (alertsSubject) regroup(*claim.View) {}

func (a alertsSubject) indicators(c *bundle.Case) []bundle.Indicator {
	if a.isGUIDE {
		return nil
	}
	return indicator.Of(c)
}

// standing has the matches with threat intelligence, which a model could not find again.
func (alertsSubject) standing(byRules *bundle.Case) (bundle.Detection, bundle.Investigation) {
	listed := slices.DeleteFunc(slices.Clone(byRules.Detection.Findings), func(f bundle.Finding) bool { return !intel.IsRule(f.Rule) })
	return bundle.Detection{Findings: listed, Rules: byRules.Detection.Rules}, bundle.Investigation{}
}

// content leaves out where a record stood and in which file, so an export made again has the same.
func (alertsSubject) content(c *bundle.Case) any { return intake.Content(c.Records) }

func (alertsSubject) checkCarried(intake.Evidence, *bundle.Case, *Settings) error { return nil }
