package linux

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"exhibit/internal/base/letters"
	"exhibit/internal/evidence"
)

// A stamp is a time as a log spells it.
type stamp struct {
	text string
	// month is 0 if the text is left for [evidence.Sink.SetTime] to read. year is 0 if the text has none.
	year, month, day int
	clock            time.Duration
	// zone is nil if neither the text nor its format names one.
	zone *time.Location
}

func (s *stamp) lacksYear() bool { return s.month != 0 && s.year == 0 }

// mayLackOrder reports whether the date may not show the order of day and month, as 01/03/2024 does not.
func (s *stamp) mayLackOrder() bool {
	digits := digitsAt(s.text)
	return s.month == 0 && 1 <= digits && digits <= 2
}

// hasShape reports whether text starts with a shape, in which 9 is a digit, _ a digit or a space, and A a letter.
func hasShape(text, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		switch c, want := text[i], shape[i]; {
		case want == '9' && letters.IsDigit(c), want == '_' && (c == ' ' || letters.IsDigit(c)), want == 'A' && 'a' <= c|0x20 && c|0x20 <= 'z':
		case c != want:
			return false
		}
	}
	return true
}

// stampShapes give the offsets of the year, month, day and time of day. The year's is -1 if there is none, or it comes
// after the time. The likeliest shapes are first.
var stampShapes = []struct {
	shape                   string
	year, month, day, clock int
}{
	{"AAA _9 99:99:99", -1, 0, 4, 7},
	{"9999-99-99T99:99:99", 0, 5, 8, 11},
	{"9999-99-99 99:99:99", 0, 5, 8, 11},
	{"99/AAA/9999:99:99:99", 7, 3, 0, 12},
	{"9999/99/99 99:99:99", 0, 5, 8, 11},
	{"AAA 9 99:99:99", -1, 0, 4, 6},
	{"AAA _9 9999 99:99:99", 7, 0, 4, 12},
	{"AAA AAA _9 99:99:99", -1, 4, 8, 11},
	{"AAA 9999-99-99 99:99:99", 4, 9, 12, 15},
	{"99-AAA-9999 99:99:99", 7, 3, 0, 12},
	{"99/AAA/9999 99:99:99", 7, 3, 0, 12},
	{"99 AAA 9999 99:99:99", 7, 3, 0, 12},
}

// numberAt reads a number from the first most bytes of text, which may start with a space.
func numberAt(text string, most int) (n int) {
	for _, c := range []byte(strings.TrimPrefix(text[:min(most, len(text))], " ")) {
		if !letters.IsDigit(c) {
			break
		}
		n = 10*n + int(c-'0')
	}
	return n
}

func monthAt(text string) int {
	if letters.IsDigit(text[0]) {
		return numberAt(text, 2)
	}
	if at := strings.Index("JanFebMarAprMayJunJulAugSepOctNovDec", text[:3]); at >= 0 && at%3 == 0 {
		return at/3 + 1
	}
	return 0
}

// cutStamp takes the time that starts a line, if there is one.
func cutStamp(line string) (s stamp, rest string, found bool) {
	for _, form := range stampShapes {
		if !hasShape(line, form.shape) {
			continue
		}
		s.month, s.day = monthAt(line[form.month:]), numberAt(line[form.day:], 2)
		hour, minute, second := numberAt(line[form.clock:], 2), numberAt(line[form.clock+3:], 2), numberAt(line[form.clock+6:], 2)
		if s.month < 1 || s.month > 12 || s.day < 1 || s.day > 31 || hour > 23 || minute > 59 || second > 60 {
			break
		}
		s.clock = time.Duration(3600*hour+60*minute+second) * time.Second
		rest = s.cutFraction(line[len(form.shape):])
		if form.year < 0 && form.month == 0 { // syslog's, after which comes a host of any name
			s.text = line[:len(line)-len(rest)]
			return s, rest, true
		}
		rest, isNamed := cutNames(rest)
		if rest = s.cutZone(rest); form.year >= 0 {
			s.year = numberAt(line[form.year:], 4)
		} else if hasShape(rest, " 9999") && digitsAt(rest[1:]) == 4 { // as ctime and date write it
			s.year, rest = numberAt(rest[1:], 4), rest[5:]
		}
		if s.text = line[:len(line)-len(rest)]; isNamed {
			s = stamp{text: s.text}
		}
		return s, rest, true
	}
	// Seconds since 1970 are taken only from 2001 to 2033, and with a fraction, since others are more often ids.
	if hasShape(line, "1999999999.9") {
		end := 11 + digitsAt(line[11:])
		return stamp{text: line[:end]}, line[end:], true
	}
	return stamp{}, line, false
}

// cutNames cuts off AM or PM, and a zone's name other than UTC's. A time with either is left for the sink to read.
func cutNames(text string) (rest string, found bool) {
	for rest = text; hasShape(rest, " AA"); found = true {
		end := 1
		for end < len(rest) && 'A' <= rest[end] && rest[end] <= 'Z' {
			end++
		}
		word := rest[1:end]
		if word == "UTC" || word == "GMT" || word != "AM" && word != "PM" && !evidence.IsZoneName(word) || end < len(rest) && !strings.Contains(" \t]:,|", rest[end:end+1]) {
			break
		}
		rest = rest[end:]
	}
	return rest, found
}

func (s *stamp) cutFraction(text string) string {
	if !hasShape(text, ".9") && !hasShape(text, ",9") {
		return text
	}
	end, unit := 1+digitsAt(text[1:]), time.Second
	for _, c := range []byte(text[1:end]) {
		unit /= 10
		s.clock += time.Duration(c-'0') * unit
	}
	return text[end:]
}

func (s *stamp) cutZone(text string) string {
	zone := strings.TrimPrefix(text, " ")
	var size, minutes int
	switch {
	case strings.HasPrefix(text, "Z"):
		s.zone = time.UTC
		return text[1:]
	case strings.HasPrefix(zone, "UTC") || strings.HasPrefix(zone, "GMT"):
		if s.zone = time.UTC; hasShape(zone[3:], "+99") || hasShape(zone[3:], "-99") {
			return s.cutZone(zone[3:])
		}
		return zone[3:]
	case zone == "" || zone[0] != '+' && zone[0] != '-':
		return text
	case hasShape(zone[1:], "99:99"):
		size, minutes = 6, numberAt(zone[4:], 2)
	case digitsAt(zone[1:]) == 4:
		size, minutes = 5, numberAt(zone[3:], 2)
	case digitsAt(zone[1:]) == 2:
		size = 3
	}
	hours := numberAt(zone[1:], 2)
	if size == 0 || hours > 14 || minutes > 59 {
		return text
	}
	east := 3600*hours + 60*minutes
	if zone[0] == '-' {
		east = -east
	}
	s.zone = time.FixedZone("", east)
	return zone[size:]
}

// in returns the time in a year, and false if that year has no such day.
func (s *stamp) in(year int, zone *time.Location) (time.Time, bool) {
	exists := s.day <= 28 || time.Date(year, time.Month(s.month), s.day, 0, 0, 0, 0, time.UTC).Day() == s.day
	return time.Date(year, time.Month(s.month), s.day, 0, 0, int(s.clock/time.Second), int(s.clock%time.Second), zone), exists
}

// date sets a record's time. Call it after adding the record's own fields, since it may add more.
func (s *stamp) date(out *evidence.Sink, r *evidence.Record, years yearOfLine) {
	year := s.year
	switch {
	case s.month == 0:
		if !r.SetUnixTime(s.text) {
			(&evidence.Sink{Zone: cmp.Or(s.zone, out.Zone)}).SetTimeInOrder(r, s.text, years.order)
		}
		out.CountIfUntimed(r, s.text)
		return
	case year == 0 && years.source == "":
		r.Put(evidence.YearField, "none")
		r.Put(evidence.SecondField, strconv.FormatInt(years.secondOfLog(s), 10))
		out.Yearless++
		return
	case year == 0:
		year = years.year
		r.Put(evidence.YearField, years.source)
	}
	if t, exists := s.in(year, cmp.Or(s.zone, out.Zone, time.UTC)); exists && r.SetTime(t) {
		r.Unzoned = s.zone == nil && out.Zone == nil
	}
	out.CountIfUntimed(r, s.text)
}
