package main

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"time"
	_ "time/tzdata" // Windows has no zone files

	"github.com/spf13/cobra"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/detect/intel"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage"
)

// evidenceFlags say how a collection is read and searched.
type evidenceFlags struct {
	ruleFlags
	intel                []string
	zone, year, incident string
}

func (e *evidenceFlags) addSearchFlags(c *cobra.Command) {
	c.Flags().Var(filesFlag{&e.sigma}, "sigma", "also run the Sigma rules at this `PATH`: a folder, a ZIP or one file. May be repeated")
	c.Flags().BoolVar(&e.noInstalled, "no-installed-rules", false, `leave out the rules that "exhibit rules update" installed`)
	c.Flags().Var(filesFlag{&e.intel}, "intel", "match every record against the indicators in this `FILE`: a list, STIX 2 or a MISP export. May be repeated")
}

func (e *evidenceFlags) addFlags(c *cobra.Command) {
	e.addSearchFlags(c)
	c.Flags().StringVar(&e.zone, "timezone", "", "the `ZONE` of times that name none, such as Europe/Paris (default: take them for UTC, and flag them)")
	c.Flags().StringVar(&e.year, "year", "", "the `YEAR` in which logs that name none were collected, as 2024, or as 2024-01 if some end in the year before")
	c.Flags().StringVar(&e.incident, "incident", "", "make one case of all collections, under this `NAME` (default: a case for each, named after it)")
}

func (e *evidenceFlags) apply(s *triage.Settings) (err error) {
	if e.zone != "" {
		// "Local" would mean another zone on the machine that replays the case.
		if s.Zone, err = time.LoadLocation(e.zone); err != nil || e.zone == "Local" {
			return usage(fmt.Errorf("--timezone %q is not a zone's name, such as UTC, Europe/Paris or Etc/GMT-2", e.zone))
		}
	}
	if s.Year, err = evidence.ParseYear(e.year); err != nil {
		return usage(fmt.Errorf("--year %w", err))
	}
	feeds, err := readFeeds(e.intel, cmp.Or(s.Marking, triage.DefaultMarking))
	if err != nil {
		return err
	}
	s.Intel = intel.NewSet(feeds)
	e.load = sync.OnceValue(func() error { return e.loadInto(s) })
	// What was named on the command line is checked at once. Installed rules wait for a host's records.
	if len(e.sigma) > 0 {
		return e.load()
	}
	return nil
}

func addCustodyFlags(c *cobra.Command, custody *bundle.Custody) {
	c.Flags().StringVar((*string)(&custody.Examiner), "examiner", "", "record the examiner's `NAME` in each case")
	c.Flags().StringVar((*string)(&custody.Collector), "collector", "", "record `WHO` collected the evidence, and with what")
	c.Flags().StringVar((*string)(&custody.Authority), "authority", "", "record the `AUTHORITY` for the collection, such as a warrant or a ticket")
}

// tellGathered names every file that was not read whole, and the first few that were.
func tellGathered(tell func(string, ...any), all []intake.Gathered) {
	const mostTold = 40
	unzoned, yearless := 0, 0
	for _, g := range all {
		statuses, records := map[bundle.Coverage]int{}, 0
		for _, f := range g.Files {
			statuses[f.Status]++
			records, unzoned, yearless = records+f.Records, unzoned+f.Unzoned, yearless+f.Yearless
		}
		tell("%s: %s from %s (%d read, %d partly read, %d only listed)", g.Path, display.Count(records, "record"), display.Count(len(g.Files), "file"),
			statuses[bundle.WhollyRead], statuses[bundle.PartlyRead], statuses[bundle.OnlyListed])
		if g.Archive != nil && g.Archive.Status != bundle.WhollyRead {
			tell("  %s", g.Archive)
		}
		told := map[bundle.Coverage]int{}
		for _, f := range g.Files {
			if told[f.Status]++; told[f.Status] <= mostTold || f.Status == bundle.PartlyRead {
				tell("  %s", f)
			}
		}
		if more := max(told[bundle.WhollyRead]-mostTold, 0) + max(told[bundle.OnlyListed]-mostTold, 0); more > 0 {
			tell("  and %s more; the case lists them all", display.Number(more))
		}
	}
	if yearless > 0 {
		tell("%s named no year, so their records have no time. Give the year of the collection with --year.", display.Count(yearless, "time"))
	}
	if unzoned > 0 {
		tell("%s named no zone, and were taken for UTC. Settle them with --timezone.", display.Count(unzoned, "time"))
	}
}

// explainNothing lists the files behind an input that gave no record.
func explainNothing(err error) {
	if nothing, ok := errors.AsType[*intake.NothingError](err); ok && len(nothing.Files) > 1 {
		tellGathered(note, []intake.Gathered{{Path: "The input", Files: nothing.Files}})
	}
}
