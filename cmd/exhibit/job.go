package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage"
)

// A job is what the commands that read evidence share.
type job struct {
	triage.Settings
	triage.Revising
	asker
	teller
	evidence               evidenceFlags
	vary                   func(bundle.Text, *triage.Settings)
	work                   map[bundle.Text]triage.Contribution
	site, key              string
	changeKey, skipBadRows bool
	revive                 []bundle.CaseKey
	// graders has the keys whose seals and reviews count when a site's cases are read as grades.
	graders  reader
	checkAll bool
	// spotChecks is in ten-thousandths.
	spotChecks int
}

func (j *job) anyEvidence() intake.Options {
	return intake.Options{
		Reading: collection.Options{Zone: j.Zone, Year: j.Year, Except: folderAt(j.site), Originals: j.Originals},
		Name:    bundle.Text(j.evidence.incident), Replace: j.Replace,
		KeepZone: !slices.Contains(j.Stated, "timezone"), KeepYear: !slices.Contains(j.Stated, "year"),
	}
}

// read reads the evidence, and tells what became of each file and each row.
func (j *job) read(ctx context.Context, inputs []collection.Input, o intake.Options) (*intake.Set, error) {
	progress, finish := newByteBar("Reading")
	o.SkipBadRows, o.Reading.Progress = j.skipBadRows, progress
	sieve := &lazySieve{job: j}
	ctx, sieve.stop = context.WithCancel(ctx)
	o.Noter = sieve
	set, err := intake.Read(ctx, inputs, o)
	// With no input, the cases are the site's.
	if finish(); sieve.failed.Load() || err == nil && (set.HasHost() || len(inputs) == 0) {
		if failure := j.evidence.need(); failure != nil {
			if err == nil {
				set.Close()
			}
			return nil, failure
		}
	}
	if err != nil {
		explainNothing(err)
		return nil, explainRows(err)
	}
	tellGathered(j.tell, set.Gathered)
	j.tellTables(set.Tables)
	if set.Merged > 0 {
		j.tell("Incidents merged into another, and so with no case: %s", display.Number(set.Merged))
	}
	return set, nil
}

// A lazySieve loads the rules only when a host's first records come, so that a run over exports does not pay for them.
type lazySieve struct {
	job *job
	// stop ends the reading, which may have hours to go, if the rules cannot be loaded.
	stop   func()
	failed atomic.Bool
}

func (l *lazySieve) Note(records []bundle.Record) []byte { return l.Actual().Note(records) }

func (l *lazySieve) Actual() collection.Noter {
	if l.job.evidence.need() != nil {
		l.failed.Store(true)
		l.stop()
	}
	return l.job.Sieve()
}

func (j *job) tellTables(tables []intake.Table) {
	for _, a := range tables {
		if a.RepeatOf != "" {
			j.tell("%s: %d rows read, 0 used, 0 refused: it repeats %s", a.Path, a.Read, a.RepeatOf)
			continue
		}
		j.tell("%s: %d rows read, %d used, %d refused", a.Path, a.Read, a.Used, a.Refused)
		tellRefusals(j.tell, &a)
		if a.Skipped > 0 {
			j.tell("  %s with no evidence skipped (titles, empty rows, repeated headers)", display.Count(a.Skipped, "line"))
		}
		if len(a.Unknown) > 0 {
			j.tell("  columns that are not GUIDE's, left out: %s", bundle.List(a.Unknown, func(name string) string { return fmt.Sprintf("%.40q", name) }))
		}
	}
}

func tellRefusals(tell func(string, ...any), a *intake.Table) {
	for _, refusal := range a.Refusals {
		tell("  refused %s", refusal)
	}
	if more := a.Refused - len(a.Refusals); more > 0 {
		tell("  and %d more", more)
	}
}

// explainRows lists the refused rows behind an error, and says how to go on.
func explainRows(err error) error {
	rows, ok := errors.AsType[*intake.RowsError](err)
	if !ok {
		return err
	}
	if rows.Table.Refused > 1 {
		tellRefusals(note, &rows.Table)
	}
	if rows.Table.Used == 0 {
		return err
	}
	return fmt.Errorf("%w. Nothing was written: mend the file, or go on without those rows with --skip-bad-rows", err)
}
