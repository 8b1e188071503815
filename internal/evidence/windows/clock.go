package windows

import (
	"strings"
	"time"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// dateOrderAssumed is the field of a record whose date could be read either way.
const dateOrderAssumed = "DateOrderAssumed"

var (
	yearLast = lazyregexp.New(`^\d{1,2}([/.-])\d{1,2}[/.-]\d{4}\b`)
	// Windows in American English pads neither number, and has a twelve-hour clock.
	american = lazyregexp.New(`^[1-9]\d?/[1-9]\d?/\d{4},? .*[AP]M$`)
)

// orderOf returns the order of day and month that a time shows its file to have. No language puts the month first in a
// date with dots.
func orderOf(text string) (order evidence.DateOrder, isYearLast bool) {
	m := yearLast().FindStringSubmatch(text)
	if m != nil && m[1] == "." {
		return evidence.DayFirst, true
	}
	return evidence.OrderOf(text), m != nil
}

func (e *event) setTime(r *evidence.Record, out *evidence.Sink) {
	clock := out
	if e.zone != nil {
		clock = &evidence.Sink{Zone: e.zone}
	}
	text := string(e.header[timeCreated])
	isSet := clock.SetAnyTime(r, text) || clock.SetTimeInOrder(r, text, e.order)
	if r.Time.Year() == 1970 && !strings.Contains(text, ":") { // a spreadsheet's count of days, and none of seconds
		r.Time, isSet = time.Time{}, false
	}
	// Shippers write local times, but Sysmon has its own in UTC.
	if !isSet || r.Unzoned {
		if utc := e.data.get("UtcTime"); utc != "" && evidence.InUTC().SetTime(r, string(utc)) {
			r.Unzoned, isSet = false, true
		}
	}
	if !isSet && american.MatchString(text) && clock.SetTimeInOrder(r, text, evidence.MonthFirst) {
		r.Put(dateOrderAssumed, "month first")
	}
	out.CountIfUntimed(r, text)
}
