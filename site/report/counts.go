package report

import (
	"fmt"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/evidence/coverage"
)

// unexamined counts the records that no rule could see into. Format 1 seals no such
// count, so there it is worked out from the records that the copy shows.
func unexamined(c *bundle.Case) int {
	if read, examined, _ := c.Counts(); examined != bundle.NotSealed {
		return read - examined
	}
	return coverage.Count(coverage.Unexamined(c))
}

// countsText says how many records were read, examined and kept. Any one of those alone would mislead.
func countsText(b *bundle.Bundle) string {
	read, examined, kept := b.Case.Counts()
	if examined == bundle.NotSealed && b.Withheld[bundle.KindRecord] > 0 {
		return display.Count(read, "record") + " read and kept"
	}
	return readExaminedKept(read, read-unexamined(b.Case), kept)
}

func readExaminedKept(read, examined, kept int) string {
	if read == examined && read == kept {
		return display.Count(read, "record") + " read, examined and kept"
	}
	return fmt.Sprintf("%s read, %s examined, %s kept", display.Count(read, "record"), display.Number(examined), display.Number(kept))
}

// keptText is "" for a case that keeps every record.
func keptText(c *bundle.Case) string {
	read, _, kept := c.Counts()
	if kept == read {
		return ""
	}
	return fmt.Sprintf("This case keeps %s of the %s that were read. The others are only in the original files, and a replay goes over them all.",
		display.Number(kept), display.Count(read, "record"))
}
