package evidence

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence/wintext"
)

// SetTime reads a date and a time of day into the record, in any spelling that can mean only one
// instant, and reports whether it could. The caller keeps the text itself as a field.
func (s *Sink) SetTime(r *Record, text string) bool { return s.SetTimeInOrder(r, text, EitherOrder) }

// SetTimeInOrder is [Sink.SetTime] for a file whose format, or whose other dates, show the order of day and month.
func (s *Sink) SetTimeInOrder(r *Record, text string, order DateOrder) bool {
	if len(text) >= len("2006-01-02T15:04:05Z") && text[10] == 'T' && text[len(text)-1] == 'Z' {
		if t, err := time.Parse(time.RFC3339, text); err == nil { // most times are so, and this is quicker
			return r.SetTime(t)
		}
	}
	written, ok := takeApart(strings.TrimSpace(text))
	if !ok {
		return false
	}
	wall, ok := written.wall(order)
	if !ok {
		return false
	}
	offset, isKnown := abbreviations[written.zone]
	switch {
	case written.hasOffset && isKnown && offset != written.offset:
		return false
	case written.hasOffset:
		offset = written.offset
	case !isKnown:
		return s.setLocal(r, wall, written.zone)
	}
	return r.SetTime(wall.Add(-time.Duration(offset) * time.Second))
}

// setLocal reads a time in the user's zone. An ambiguous name such as CST is accepted only if that zone had the name at
// that time.
func (s *Sink) setLocal(r *Record, wall time.Time, name string) bool {
	year, month, day := wall.Date()
	t := time.Date(year, month, day, wall.Hour(), wall.Minute(), wall.Second(), wall.Nanosecond(), cmp.Or(s.Zone, time.UTC))
	if name != "" {
		// In the hour that is repeated, the name says which of the two is meant.
		for _, near := range []time.Duration{0, -time.Hour, time.Hour} {
			if then, offset := t.Add(near).Zone(); then == name {
				return r.SetTime(wall.Add(-time.Duration(offset) * time.Second))
			}
		}
		return false
	}
	if !r.SetTime(t) {
		return false
	}
	r.Unzoned = s.Zone == nil
	return true
}

// SetTime sets the record's time, and reports whether it did. It refuses a time that a bundle cannot hold, and the zero
// of Windows' or Unix's clock, which stands for no time.
func (r *Record) SetTime(t time.Time) bool {
	if t = t.UTC(); t.Year() <= 1601 || t.Year() > 9999 || t.Unix() == 0 {
		return false
	}
	r.Time = t
	return true
}

// SetUnixTime reads a count since 1970 exactly, without going through a float. The number of digits tells seconds from
// milliseconds, microseconds and nanoseconds. Other lengths are refused, since they belong to other clocks: Windows'
// and WebKit's counts since 1601, and YYYYMMDDhhmmss.
func (r *Record) SetUnixTime(text string) bool {
	_, digits := leadingNumber(text)
	whole, fraction := text[:digits], strings.TrimPrefix(text[digits:], ".")
	if _, n := leadingNumber(fraction); n < len(fraction) || n == 0 && digits < len(text) {
		return false
	}
	switch digits {
	case 12, 13, 15, 16, 19:
		seconds := (digits-9)%3 + 9
		whole, fraction = whole[:seconds], whole[seconds:]+fraction
	default:
		if digits == 0 || digits > 10 {
			return false
		}
	}
	seconds, _ := strconv.ParseInt(whole, 10, 64)
	return r.SetTime(time.Unix(seconds, int64(nanoseconds(fraction))))
}

// setSince1601 reads Windows' count of 100 ns, or WebKit's of microseconds. From 1990 to 2100, no other clock gives such numbers.
func (r *Record) setSince1601(text string) bool {
	if len(text) == 17 {
		text += "0"
	}
	if len(text) != 18 || text[0] != '1' || text[4] == '-' {
		return false
	}
	ticks, err := strconv.ParseUint(text, 10, 64)
	t := wintext.Time(ticks)
	return err == nil && 1990 <= t.Year() && t.Year() <= 2100 && r.SetTime(t)
}

// Windows PowerShell writes a time in JSON as milliseconds since 1970, wrapped.
var wrappedTime = lazyregexp.New(`^/Date\(([0-9]{12,14})([+-][0-9]{4})?\)/$`)

// SetAnyTime reads what [Sink.SetTime] does, or a count since 1970 or 1601.
func (s *Sink) SetAnyTime(r *Record, text string) bool {
	if strings.HasPrefix(text, "/") {
		if m := wrappedTime().FindStringSubmatch(text); m != nil {
			text = m[1]
		}
	}
	return r.SetUnixTime(text) || r.setSince1601(text) || s.SetTime(r, text)
}

// InUTC returns a sink that only reads times, for a format whose times are in UTC without saying so. It takes no
// records.
func InUTC() *Sink { return &Sink{Zone: time.UTC} }

// AddTimed sets a record's time from its field Time, and adds the record. The time is read by clock, which is s itself
// or [InUTC].
func (s *Sink) AddTimed(r Record, clock *Sink) error {
	text := r.Value("Time")
	clock.SetAnyTime(&r, text)
	s.CountIfUntimed(&r, text)
	return s.Add(r)
}

// CountIfUntimed counts a record in Untimed if it has no time although its file gave one, as text. An empty or zero
// time does not count.
func (s *Sink) CountIfUntimed(r *Record, text string) {
	if r.Time.IsZero() && !zeroTime.MatchString(text) {
		s.Untimed++
	}
}

var zeroTime = lazyregexp.New(`^([0.]*$|(1970|1601|0001)-01-01|0?1[/.-]0?1[/.-](1970|1601|0001))`)

// FileTime writes Windows' count of 100 ns since 1601 as ISO 8601, and its zero as "".
func FileTime(ticks uint64) string {
	if ticks == 0 {
		return ""
	}
	return string(wintext.AppendTime(make([]byte, 0, 32), ticks))
}
