package intake

import (
	"fmt"

	"exhibit/bundle"
)

// A Table says what became of each row of a table of incidents: Read is Used plus Refused.
type Table struct {
	Path                string
	Read, Used, Refused int
	// Skipped counts the lines that hold no evidence: titles, empty rows and repeats of the header.
	Skipped int
	// Refusals gives the causes of the first few refused rows.
	Refusals []string
	// Unknown names the columns that are not the format's, and were left out.
	Unknown []string
	// RepeatOf is the path of an earlier file with the same content, if any.
	RepeatOf string
}

func tableOf(f *file) Table {
	return Table{Path: f.path, Read: f.Records + f.Lost, Used: f.Records, Refused: f.Lost, Skipped: f.Skipped, Refusals: f.Rows.Refusals, Unknown: f.Rows.Unknown}
}

// A RowsError is the error for a table with rows that were refused.
type RowsError struct{ Table Table }

func (e *RowsError) Error() string {
	t := &e.Table
	return fmt.Sprintf("%d rows read, %d usable, %d refused; the first is on %s", t.Read, t.Used, t.Refused, t.Refusals[0])
}

// checkTables returns an error for a table that may have lost rows of any incident, since each of its cases could then
// be closed on half of its evidence. A table that gave no row at all, and lies among a host's files, is only listed.
func (in *input) checkTables(o Options) error {
	hasHost := in.host() != nil
	for _, f := range in.files {
		switch {
		case o.Grades && f.Rows == nil && f.Status != bundle.WhollyRead && f.Records == 0:
			return fmt.Errorf("%s: %s", f.path, f.Reason)
		case o.Grades && f.Rows == nil && f.Lost > 0 && !o.SkipBadRows:
			return fmt.Errorf("%s: %s. Nothing was written: mend the file, or go on without what it lost with --skip-bad-rows", f.path, f.Reason)
		case f.Rows == nil || hasHost && f.Records == 0:
		case len(f.Stops) > 0:
			return fmt.Errorf("%s: %s", f.path, f.Stops[0])
		case f.Lost > 0 && (!o.SkipBadRows || f.Records == 0):
			return fmt.Errorf("%s: %w", f.path, &RowsError{tableOf(f)})
		}
	}
	return nil
}
