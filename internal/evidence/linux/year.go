package linux

import (
	"context"
	"maps"
	"slices"
	"sort"
	"strings"
	"time"

	"exhibit/internal/evidence"
)

// A calendar has what only a whole log can show about its times: the year of each line, if the times name none, and the
// order of day and month.
type calendar struct {
	// turns has the lines at which the year changes, each with its years since the first line's.
	turns []turn
	// first is the first line's year, and source says how it is known, or is "".
	first  int
	source string
	// leapDay is the year, counted from the first line's, in which the log has a 29 February, if hasLeapDay.
	leapDay    int
	hasLeapDay bool
	orders     evidence.DateOrders
}

type turn struct{ line, years int }

// A yearOfLine is what a calendar says of one line.
type yearOfLine struct {
	year   int
	source string
	// standIn is a year to calculate with if the true one is not known. It is a leap year if the log shows that the
	// true one is. start is the first line's stand-in.
	standIn, start int
	order          evidence.DateOrder
}

func (c *calendar) at(line int) yearOfLine {
	if c == nil {
		return yearOfLine{}
	}
	years := 0
	if after := sort.Search(len(c.turns), func(i int) bool { return c.turns[i].line > line }); after > 0 {
		years = c.turns[after-1].years
	}
	start := 2001
	if c.hasLeapDay {
		start = 2004 - c.leapDay
	}
	return yearOfLine{c.first + years, c.source, start + years, start, c.orders.Order()}
}

// secondOfLog returns the seconds since the start of the first line's year. That keeps order and distance when the year
// is not known.
func (y yearOfLine) secondOfLog(s *stamp) int64 {
	t, _ := s.in(y.standIn, time.UTC)
	return t.Unix() - time.Date(y.start, 1, 1, 0, 0, 0, 0, time.UTC).Unix()
}

const (
	// A step back of up to this many days means lines out of order, or rotated logs that were joined newest first. A
	// longer one is taken for a step forward, into the next year.
	mostDaysBack = 92
	mostTurns    = 1 << 12
)

// readCalendar reads a whole log. A year that the log itself shows wins over the user's, as a time's own zone does.
func readCalendar(ctx context.Context, f *evidence.File, given evidence.Year, cut func(line string) (stamp, string, bool)) (*calendar, error) {
	c, votes := new(calendar), map[int]int{}
	var years, lastDay, latestYears, latestMonth int
	err := evidence.EachLine(ctx, f, new(evidence.Sink), func(n int, line string) error {
		s, rest, found := cut(strings.TrimLeft(line, "\x00"))
		if s.mayLackOrder() {
			c.orders.Note(s.text)
		}
		if !found || s.month == 0 || len(c.turns) > mostTurns {
			return nil
		}
		day := 31*(s.month-1) + s.day
		if step := turnBetween(lastDay, day); step != 0 {
			years += step
			c.turns = append(c.turns, turn{n, years})
		}
		if lastDay = day; years > latestYears || years == latestYears && s.month > latestMonth {
			latestYears, latestMonth = years, s.month
		}
		if s.month == 2 && s.day == 29 {
			c.leapDay, c.hasLeapDay = years, true
		}
		if year := yearShown(&s, rest); year != 0 {
			votes[year-years]++
		}
		return nil
	})
	if len(c.turns) > mostTurns { // its lines are in no order
		return c, err
	}
	if year := majority(votes); year != 0 && c.fits(year) {
		c.first, c.source = year, "from the file"
	} else if given.Number != 0 {
		c.first, c.source = given.Number-latestYears, "as given"
		if given.Month != 0 && latestMonth > given.Month {
			c.first--
		}
		for !c.fits(c.first) {
			c.first--
		}
	}
	return c, err
}

// turnBetween returns the change of year from one line's day to the next line's. Days are numbered as if every month
// had 31.
func turnBetween(last, day int) int {
	switch {
	case last == 0:
	case last-day > mostDaysBack:
		return 1
	case day-last >= 12*31-mostDaysBack:
		return -1
	}
	return 0
}

func (c *calendar) fits(first int) bool {
	return !c.hasLeapDay || time.Date(first+c.leapDay, 2, 29, 0, 0, 0, 0, time.UTC).Day() == 29
}

// majority returns the year that has over two thirds of the votes, or 0.
func majority(votes map[int]int) int {
	all := 0
	for _, n := range votes {
		all += n
	}
	for _, year := range slices.Sorted(maps.Keys(votes)) {
		if 3*votes[year] > 2*all {
			return year
		}
	}
	return 0
}

// yearShown returns a line's year if it has one, or if its message gives the same moment in full.
// Any other date is about something else, such as a build or an expiry.
func yearShown(s *stamp, rest string) int {
	if s.year != 0 {
		return s.year
	}
	var e entry
	// These programs log text that a stranger chooses, such as the name to log on with, so a date in their messages is
	// not trusted.
	if e.cutHeader(rest); programs[programName(e.program)] != nil {
		return 0
	}
	if _, id, found := strings.Cut(rest, "audit("); found && hasShape(id, "9999999999.") {
		return yearIfSame(s, time.Unix(int64(numberAt(id, 10)), 0).UTC())
	}
	for at := 0; ; at++ {
		colon := strings.IndexByte(rest[at:], ':')
		if colon < 0 {
			return 0
		}
		if at += colon; at < 2 || !hasShape(rest[at-2:], "99:99:99") {
			continue
		}
		for _, before := range []int{11, 12} { // the lengths of the dates in stampShapes
			if at-2 < before {
				continue
			}
			if other, _, found := cutStamp(rest[at-2-before:]); found && other.year != 0 {
				t, _ := other.in(other.year, time.UTC)
				if year := yearIfSame(s, t); year != 0 {
					return year
				}
			}
		}
	}
}

// yearIfSame returns the year in which s is the moment t, give or take a zone and a few seconds, or 0.
func yearIfSame(s *stamp, t time.Time) int {
	const widestZone, zoneStep, delay = 14 * time.Hour, 15 * time.Minute, 10 * time.Second
	for year := max(t.Year()-1, 1990); year <= t.Year()+1; year++ {
		own, _ := s.in(year, time.UTC)
		if apart := own.Sub(t).Abs(); apart <= widestZone+delay && (apart-apart.Round(zoneStep)).Abs() <= delay {
			return year
		}
	}
	return 0
}
