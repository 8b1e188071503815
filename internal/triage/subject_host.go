package triage

import (
	"context"
	"errors"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/indicator"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage/host"
)

// hostSubject is one host's collection. Its case holds every record only if there are few enough.
type hostSubject struct{}

func (hostSubject) fill(ctx context.Context, d *Draft, s *Settings) (err error) {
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
		// A large case includes no original unless asked to: the file would hand out records that no page shows.
		if d.count(i, f.Kinds, len(records)); len(records) < f.Count && !s.Originals {
			d.Intake.Sources[i].Original = nil
		}
	}
	return nil
}

// keepsAll reports whether a case was asked to keep all its records, or is large and keeps them all anyway, as every
// case in format 1 does.
func keepsAll(c *bundle.Case) bool {
	read, _, kept := c.Counts()
	return c.Intake.Setup != nil && c.Intake.Setup.Value.KeepAll || c.Intake.Kind == bundle.Collection && kept == read && read > mostWhole
}

// mostWhole is the most records that a case holds without sifting. It is a variable so that tests can make a large case
// from small files.
var mostWhole = collection.MostWhole

func (hostSubject) agents(v *claim.View, d *Draft, s *Settings) ruleAgents {
	agents := host.New(v, s.rules(), d.census)
	agents.Intel = s.Intel
	return agents
}

func (hostSubject) again(v *claim.View) revisingAgents { return host.Again(v) }

// regroup is needed since a host's alerts are the records that its findings quote.
func (hostSubject) regroup(v *claim.View) { v.Alerts = v.Policy.Alerts(v.Case) }

func (hostSubject) indicators(c *bundle.Case) []bundle.Indicator { return indicator.Of(c) }

func (hostSubject) standing(byRules *bundle.Case) (bundle.Detection, bundle.Investigation) {
	return byRules.Detection, byRules.Investigation
}

// content covers the files too, even those that gave no record. A large case's records are left out, since which of
// them it keeps depends on the rules.
func (hostSubject) content(c *bundle.Case) any {
	all := each(coverage.Evidence(c), func(s bundle.Source) any {
		f := s.File.Value
		f.Reason = comparableReason(f.Reason)
		return f
	})
	if read, _, _ := c.Counts(); read <= mostWhole {
		all = append(all, recordsDigest(c.Records))
	}
	return all
}

// A SiftedError says that a revision needs a file again, because the earlier revision kept only some of its records. A
// new file or rule may need just the records that were dropped, so a case made without them would only look whole.
type SiftedError struct{ name bundle.Text }

func (e SiftedError) Error() string {
	return "the case keeps only some of the records of " + quoted(e.name) + ", so a revision needs that file again. Nothing was written: " +
		"give it too, with --incident if it is in another folder, or add --replace to make a revision from this run alone"
}

// firstNeedingOriginal returns the index of the first file that has to be given again, or -1. The records that c has of
// a file cannot stand in for it if c kept only some of them. Nor can they if added work brought in the rest, since
// those records come last, in the order in which they were quoted.
func firstNeedingOriginal(files []intake.Portion, c *bundle.Case) int {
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

func (hostSubject) checkCarried(e intake.Evidence, earlier *bundle.Case, s *Settings) error {
	if at := firstNeedingOriginal(e.Portions, earlier); at >= 0 {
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
