package intake

import (
	"fmt"
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/collection"
)

// recall takes over an earlier case's zone and year if some files need them, and reports whether the files must be read
// again.
func (o *Options) recall(earlier *bundle.Case, files []*collection.File) (changed bool, err error) {
	if o.KeepYear && slices.ContainsFunc(files, func(f *collection.File) bool { return f.Yearless > 0 }) {
		if o.Reading.Year, err = YearOf(earlier); err != nil {
			return false, err
		}
		changed = o.Reading.Year.Number != 0
	}
	// A time that gains a year needs a zone too.
	if o.KeepZone && (changed || slices.ContainsFunc(files, func(f *collection.File) bool { return f.Unzoned > 0 })) {
		o.Reading.Zone, err = ZoneOf(earlier)
		changed = changed || o.Reading.Zone != nil
	}
	return changed, err
}

// YearOf returns the year that a case was given for logs that name none, if any.
func YearOf(c *bundle.Case) (evidence.Year, error) {
	if c.Intake.Setup == nil {
		return evidence.Year{}, nil
	}
	year, err := evidence.ParseYear(string(c.Intake.Setup.Value.Year))
	if err != nil {
		return year, fmt.Errorf("the case's year: %w", err)
	}
	return year, nil
}

// ZoneOf returns the zone that a case's times were read in if they named none, or nil.
func ZoneOf(c *bundle.Case) (*time.Location, error) {
	if c.Intake.Setup == nil || c.Intake.Setup.Value.Zone == "" {
		return nil, nil
	}
	name := string(c.Intake.Setup.Value.Zone)
	// "Local" is another zone on each machine.
	if zone, err := time.LoadLocation(name); err == nil && name != "Local" {
		return zone, nil
	}
	return nil, fmt.Errorf("the case's time zone, %.60q, is not one that this release knows", name)
}
