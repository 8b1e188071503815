package triage

import (
	"context"
	"errors"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/indicator"
	"exhibit/internal/detect/intel"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/guide"
	"exhibit/internal/evidence/incident"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage/agent"
	"exhibit/internal/triage/alerts"
	"exhibit/internal/triage/host"
)

// A subject is what a case is about: a host's files, or one incident's alerts.
// It has all that the two do differently, from their records to their agents.
type subject interface {
	// fill gives a draft the records of its evidence, each source's counts, and what it is judged by.
	fill(ctx context.Context, d *Draft, s *Settings) error
	agents(v *claim.View, d *Draft, s *Settings) ruleAgents
	// again returns the agents for a case that has been judged, before its findings are changed.
	again(v *claim.View) secondThoughts
	// regroup is called once the first findings are made.
	regroup(v *claim.View)
	indicators(c *bundle.Case) []bundle.Indicator
	// standing returns the steps of the rules whose findings a model adds to, and does not replace.
	standing(byRules *bundle.Case) (bundle.Detection, bundle.Investigation)
	// content returns what says whether two revisions have the same evidence.
	content(c *bundle.Case) any
	// checkCarried refuses a revision that cannot rest on the records which it takes from an earlier one.
	checkCarried(e intake.Evidence, earlier *bundle.Case, s *Settings) error
}

// ruleAgents are the six agents as fixed rules.
type ruleAgents interface {
	Detect() agent.Detection
	Survey() bundle.Graph
	Correlate() agent.Correlation
	Investigate() agent.Investigation
	concluders
}

// secondThoughts work out again what follows from the findings. They need nothing but the case.
type secondThoughts interface {
	// BuiltOn returns the findings that fall with some refuted ones, each with one of those.
	BuiltOn(refuted []int) map[int]int
	// Reconsider is called once the findings stand as they will.
	Reconsider()
	concluders
}

// concluders are the agents that come after the findings.
type concluders interface {
	Narrate(v *claim.View) []bundle.Episode
	Triage() agent.Triage
	Remediate() agent.Remediation
	Challenge() agent.Challenge
}

func subjectOf(kind string) subject {
	if kind == bundle.Collection {
		return aHost{}
	}
	return someAlerts{isGUIDE: kind == guide.Kind}
}

// someAlerts are an export's. Their case holds every record.
type someAlerts struct {
	// GUIDE's values are numbers that stand in for the real ones, and its times all have a zone.
	isGUIDE bool
}

func (a someAlerts) fill(_ context.Context, d *Draft, s *Settings) error {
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

func (someAlerts) agents(v *claim.View, _ *Draft, s *Settings) ruleAgents {
	agents := alerts.New(v)
	agents.Intel = s.Intel
	return agents
}

func (someAlerts) again(v *claim.View) secondThoughts { return alerts.New(v) }

func (someAlerts) regroup(*claim.View) {}

func (a someAlerts) indicators(c *bundle.Case) []bundle.Indicator {
	if a.isGUIDE {
		return nil
	}
	return indicator.Of(c)
}

// standing has the matches with threat intelligence, which a model could not find again.
func (someAlerts) standing(byRules *bundle.Case) (bundle.Detection, bundle.Investigation) {
	listed := slices.DeleteFunc(slices.Clone(byRules.Detection.Findings), func(f bundle.Finding) bool { return !intel.IsRule(f.Rule) })
	return bundle.Detection{Findings: listed, Rules: byRules.Detection.Rules}, bundle.Investigation{}
}

// content leaves out where a record stood and in which file, so an export made again has the same.
func (someAlerts) content(c *bundle.Case) any { return intake.Content(c.Records) }

func (someAlerts) checkCarried(intake.Evidence, *bundle.Case, *Settings) error { return nil }

// aHost's case holds every record only if there are few enough.
type aHost struct{}

func (aHost) fill(ctx context.Context, d *Draft, s *Settings) (err error) {
	files, count, weight := make([]*collection.Records, len(d.Portions)), 0, int64(0)
	for i, p := range d.Portions {
		if p.Len() > 0 {
			files[i], count, weight = p.Host, count+p.Len(), weight+p.Host.Weight
		}
	}
	setup := bundle.Setup{Zone: s.zone(), Year: bundle.Text(s.Year.String()), Rules: len(s.rules().Rules()), RulesDigest: s.rules().Digest(), KeepAll: s.KeepAll}
	d.Intake.Setup = new(bundle.Hold(setup))
	var chosen [][]int
	if count > bundle.MaxRecords || count > mostWhole && !s.KeepAll || weight > detect.MostWeight {
		if chosen, d.census, err = s.Sieve().Sift(ctx, files, setup.KeepAll); err != nil {
			return err
		}
		count = len(d.census.IsContext)
	}
	d.Records = make([]bundle.Part[bundle.Record], 0, count)
	for i, f := range files {
		var records []bundle.Record
		switch {
		case f == nil:
			continue
		case chosen == nil:
			records, err = f.All(ctx)
		default:
			records, err = f.Fetch(ctx, chosen[i])
		}
		if err != nil {
			return err
		}
		for _, r := range records {
			r.Source = i + 1
			d.Records = append(d.Records, bundle.Hold(r))
		}
		// Whoever gets a bundle gets the files in it, and its pages show only the records that it keeps.
		if d.count(i, f.Kinds, len(records)); len(records) < f.Count && !s.Originals {
			d.Intake.Sources[i].Original = nil
		}
	}
	return nil
}

// keepsAll reports whether a case was asked to keep all its records, or is large and does, as any in format 1.
func keepsAll(c *bundle.Case) bool {
	read, _, kept := c.Counts()
	return c.Intake.Setup != nil && c.Intake.Setup.Value.KeepAll || c.Intake.Kind == bundle.Collection && kept == read && read > mostWhole
}

// mostWhole is a variable so that tests can pass it with small files.
var mostWhole = collection.MostWhole

func (aHost) agents(v *claim.View, d *Draft, s *Settings) ruleAgents {
	agents := host.New(v, s.rules(), d.census)
	agents.Intel = s.Intel
	return agents
}

func (aHost) again(v *claim.View) secondThoughts { return host.Again(v) }

// regroup is needed since a host's alerts are the records that its findings quote.
func (aHost) regroup(v *claim.View) { v.Alerts = v.Policy.Alerts(v.Case) }

func (aHost) indicators(c *bundle.Case) []bundle.Indicator { return indicator.Of(c) }

func (aHost) standing(byRules *bundle.Case) (bundle.Detection, bundle.Investigation) {
	return byRules.Detection, byRules.Investigation
}

// content answers for the files too, also for those that gave no record. Which records
// a large case keeps depends on the rules, so there the files stand for them.
func (aHost) content(c *bundle.Case) any {
	all := each(coverage.Evidence(c), func(s bundle.Source) any {
		f := s.File.Value
		f.Reason = essenceOf(f.Reason)
		return f
	})
	if read, _, _ := c.Counts(); read <= mostWhole {
		all = append(all, recordsDigest(c.Records))
	}
	return all
}

// A SiftedError is for a file of which the earlier revision kept only some records, and which a run lacks.
// What those lack may be just what a new file or rule would have needed, so a case made from them would only look whole.
type SiftedError struct{ name bundle.Text }

func (e SiftedError) Error() string {
	return "the case keeps only some of the records of " + quoted(e.name) + ", so a revision needs that file again. Nothing was written: " +
		"give it too, with --incident if it is in another folder, or add --replace to make a revision from this run alone"
}

// firstInNeed returns the place of a file whose records are carried from a case and cannot stand for it, or -1. Either the
// case kept only some, or work may have brought in the rest: those go last, in the order in which they were quoted.
func firstInNeed(files []intake.Portion, c *bundle.Case) int {
	disordered := map[bundle.Digest]bool{}
	if read, _, kept := c.Counts(); kept < read {
		quoted := quotedByWork(c)
		for n := len(c.Records); quoted[n]; n-- {
			disordered[c.Intake.Sources[c.Record(n).Value.Source-1].File.Value.SHA256] = true
		}
	}
	return slices.IndexFunc(files, func(p intake.Portion) bool {
		return p.Carried && (p.IsSifted() || p.Len() > 0 && disordered[p.File.Value.SHA256])
	})
}

func quotedByWork(c *bundle.Case) map[int]bool {
	quoted := map[int]bool{}
	for _, f := range c.Findings() {
		for _, q := range f.Quotes {
			quoted[q.Record] = quoted[q.Record] || isContributed(f)
		}
	}
	for _, a := range slices.Concat(c.Remediation.Actions, c.Remediation.Withdrawn) {
		quoted[a.Target.Record] = quoted[a.Target.Record] || a.By != 0
	}
	return quoted
}

func (aHost) checkCarried(e intake.Evidence, earlier *bundle.Case, s *Settings) error {
	if at := firstInNeed(e.Portions, earlier); at >= 0 {
		return SiftedError{e.Portions[at].File.Value.Name}
	}
	// A case seals one zone, so its files cannot have been read in two.
	was := earlier.Intake.Setup
	if was != nil && was.Value.Zone != s.zone() && slices.ContainsFunc(e.Portions, func(p intake.Portion) bool {
		return p.Carried && (p.File.Value.Unzoned > 0 || was.Value.Zone != "" && p.File.Value.Records > 0)
	}) {
		return errors.New("--timezone is not the one that its earlier files were read in. Give those files too, or drop them with --replace")
	}
	if was != nil && string(was.Value.Year) != s.Year.String() && slices.ContainsFunc(e.Portions, func(p intake.Portion) bool {
		return p.Carried && (p.File.Value.Yearless > 0 || was.Value.Year != "" && p.File.Value.Records > 0)
	}) {
		return errors.New("--year is not the one that its earlier files were read with. Give those files too, or drop them with --replace")
	}
	return nil
}
