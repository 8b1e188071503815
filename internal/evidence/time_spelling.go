package evidence

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"exhibit/internal/base/letters"
)

// A spelling is a written time, taken apart. The order of its day and month, and the meaning of its zone's name, are
// decided later.
type spelling struct {
	// numbers are the date's numbers in the order that they were written, and digits says how long each was.
	numbers, digits [3]int
	count           int
	// month is 0 unless it was named.
	month      time.Month
	weekday    time.Weekday
	hasWeekday bool

	hasClock, hasHalf                bool
	hour, minute, second, nanosecond int

	// isOneNumber is true for the form YYYYMMDDhhmmss, after which WMI gives the offset in minutes.
	isOneNumber bool
	hasOffset   bool
	offset      int
	zone        string
}

// Windows sets marks of direction between the parts of a date, and ICU a narrow space before AM.
var plainSpaces = strings.NewReplacer("\u200e", "", "\u200f", "", "\u202f", " ", "\u00a0", " ", "a.m.", "AM", "p.m.", "PM")

// takeApart accepts a date and a time of day in any order, and nothing that it cannot account for.
func takeApart(text string) (s spelling, ok bool) {
	const longest = 100
	if len(text) > longest {
		return s, false
	}
	if utf8.RuneCountInString(text) < len(text) || strings.Contains(text, ".m.") {
		text = plainSpaces.Replace(text)
	}
	for ok = true; ok && text != ""; {
		switch c := text[0]; {
		case letters.IsDigit(c):
			text, ok = s.takeNumber(text)
		case letters.IsLetter(c):
			text, ok = s.takeWord(text)
		case (c == '+' || c == '-') && s.hasClock && s.count >= s.needed()-1 && s.offsetFollows(text):
			text, ok = s.takeOffset(text)
		case s.hasOffset && (c == '(' && strings.HasSuffix(text, ")") || c == '[' && strings.HasSuffix(text, "]")):
			text = "" // JavaScript and Java name the zone after its offset
		default:
			text, ok = text[1:], strings.IndexByte(" /.,@_", c) >= 0 || (c == '-' || c == ':') && s.count < s.needed() || c == ':' && !s.hasClock
		}
	}
	return s, ok && s.hasClock && s.count == s.needed()
}

// needed is how many numbers the date has.
func (s *spelling) needed() int {
	if s.month != 0 {
		return 2
	}
	return 3
}

// offsetFollows tells an offset from the hyphen before the year of a date that comes after its time.
func (s *spelling) offsetFollows(text string) bool {
	_, digits := leadingNumber(text[1:])
	return digits > 0 && (s.count == s.needed() || strings.Contains(text, " "))
}

// leadingNumber parses the digits at the start of text. The value may overflow past 18 digits.
func leadingNumber(text string) (value, digits int) {
	for ; digits < len(text) && letters.IsDigit(text[digits]); digits++ {
		value = value*10 + int(text[digits]-'0')
	}
	return value, digits
}

func (s *spelling) takeNumber(text string) (rest string, ok bool) {
	value, digits := leadingNumber(text)
	switch rest = text[digits:]; {
	case digits <= 2 && strings.HasPrefix(rest, ":") && !s.hasClock:
		return s.takeClock(value, rest)
	case (digits == 8 || digits == 14) && s.count == 0:
		date, _ := leadingNumber(text[:8])
		s.numbers, s.digits, s.count = [3]int{date / 1e4, date / 100 % 100, date % 100}, [3]int{4, 2, 2}, 3
		s.isOneNumber = digits == 14
		return text[8:], true
	case digits == 6 && s.count == 3 && !s.hasClock:
		s.hasClock, s.hour, s.minute, s.second = true, value/1e4, value/100%100, value%100
		return s.takeFraction(rest), true
	case digits > 4 || digits == 3 || s.count == len(s.numbers):
		return "", false
	}
	s.numbers[s.count], s.digits[s.count] = value, digits
	s.count++
	return rest, true
}

func (s *spelling) takeClock(hour int, text string) (rest string, ok bool) {
	var digits int
	s.hasClock, s.hour = true, hour
	if s.minute, digits = leadingNumber(text[1:]); digits != 2 {
		return "", false
	}
	if text = text[3:]; !strings.HasPrefix(text, ":") {
		return text, true
	}
	if s.second, digits = leadingNumber(text[1:]); digits != 2 {
		return "", false
	}
	return s.takeFraction(text[3:]), true
}

func (s *spelling) takeFraction(text string) (rest string) {
	if len(text) < 2 || text[0] != '.' && text[0] != ',' || !letters.IsDigit(text[1]) {
		return text
	}
	_, digits := leadingNumber(text[1:])
	s.nanosecond = nanoseconds(text[1 : 1+digits])
	return text[1+digits:]
}

// nanoseconds reads the digits after a second's point.
func nanoseconds(fraction string) int {
	value, digits := leadingNumber(fraction[:min(len(fraction), 9)])
	for ; digits < 9; digits++ {
		value *= 10
	}
	return value
}

func (s *spelling) takeOffset(text string) (rest string, ok bool) {
	hours, digits := leadingNumber(text[1:])
	minutes := 0
	switch rest = text[1+digits:]; {
	case digits == 4:
		hours, minutes = hours/100, hours%100
	case digits == 3 && s.isOneNumber:
		hours, minutes = hours/60, hours%60
	case digits > 2:
		return "", false
	case strings.HasPrefix(rest, ":"):
		if minutes, digits = leadingNumber(rest[1:]); digits != 2 {
			return "", false
		}
		rest = rest[3:]
	}
	offset, known := abbreviations[s.zone]
	ok = !s.hasOffset && hours <= 14 && minutes < 60 && (s.zone == "" || known && offset == 0)
	if s.hasOffset, s.offset, s.zone = true, hours*3600+minutes*60, ""; text[0] == '-' {
		s.offset = -s.offset
	}
	return rest, ok
}

func (s *spelling) takeWord(text string) (rest string, ok bool) {
	n := 1
	for n < len(text) && letters.IsLetter(text[n]) {
		n++
	}
	word, rest := text[:n], text[n:]
	switch word {
	case "T", "t", "at", "st", "nd", "rd", "th":
		return rest, s.count > 0
	case "AM", "am", "PM", "pm":
		ok = s.hasClock && !s.hasHalf && 1 <= s.hour && s.hour <= 12
		if s.hasHalf, s.hour = true, s.hour%12; word[0]|0x20 == 'p' {
			s.hour += 12
		}
		return rest, ok
	case "z":
		word = "Z"
	}
	for month := time.January; n >= 3 && month <= time.December; month++ {
		if abbreviates(word, month.String()) && s.month == 0 {
			s.month = month
			return rest, true
		}
	}
	for day := time.Sunday; n >= 3 && day <= time.Saturday; day++ {
		if abbreviates(word, day.String()) && !s.hasWeekday {
			s.weekday, s.hasWeekday = day, true
			return rest, true
		}
	}
	ok = s.hasClock && s.zone == "" && n <= 5
	s.zone = word
	return rest, ok
}

func abbreviates(word, name string) bool {
	return len(word) <= len(name) && word[0]|0x20 == name[0]|0x20 && strings.EqualFold(word, name[:len(word)])
}

// A DateOrder says which comes first in a date such as 01/03/2024.
type DateOrder int

// With EitherOrder, a date is read only if it can mean just one day.
const (
	EitherOrder DateOrder = iota
	DayFirst
	MonthFirst
)

// OrderOf returns the order that a time proves its file to have, as 13/03/2024 10:00 does.
func OrderOf(text string) DateOrder {
	s, ok := takeApart(text)
	if !ok || !s.isYearLast() {
		return EitherOrder
	}
	_, dayFirst := s.wall(DayFirst)
	switch _, monthFirst := s.wall(MonthFirst); {
	case dayFirst == monthFirst:
		return EitherOrder
	case dayFirst:
		return DayFirst
	}
	return MonthFirst
}

// DateOrders learns the order of day and month from a file's dates. It is true for each order that some date proves.
type DateOrders [MonthFirst + 1]bool

// Note takes a written time into account.
func (d *DateOrders) Note(text string) { d[OrderOf(text)] = true }

// Order returns the order that the dates prove, or EitherOrder if they prove neither or both.
func (d DateOrders) Order() DateOrder {
	switch {
	case d[DayFirst] == d[MonthFirst]:
		return EitherOrder
	case d[DayFirst]:
		return DayFirst
	}
	return MonthFirst
}

func (s *spelling) isYearLast() bool { return s.month == 0 && s.digits[2] == 4 }

// wall returns the time as it was written, as if it were in UTC. A date with a year of two digits is refused, since the
// year could be the day.
func (s *spelling) wall(order DateOrder) (time.Time, bool) {
	n := s.numbers
	switch {
	case s.month != 0 && s.digits[0] == 4:
		return s.on(n[0], int(s.month), n[1])
	case s.month != 0 && s.digits[1] == 4:
		return s.on(n[1], int(s.month), n[0])
	case s.month == 0 && s.digits[0] == 4:
		return s.on(n[0], n[1], n[2])
	case !s.isYearLast():
		return time.Time{}, false
	case order == DayFirst:
		return s.on(n[2], n[1], n[0])
	case order == MonthFirst:
		return s.on(n[2], n[0], n[1])
	}
	dayFirst, isDayFirst := s.wall(DayFirst)
	monthFirst, isMonthFirst := s.wall(MonthFirst)
	if isDayFirst {
		return dayFirst, !isMonthFirst || dayFirst.Equal(monthFirst)
	}
	return monthFirst, isMonthFirst
}

func (s *spelling) on(year, month, day int) (time.Time, bool) {
	t := time.Date(year, time.Month(month), day, s.hour, s.minute, s.second, s.nanosecond, time.UTC)
	_, m, d := t.Date()
	return t, int(m) == month && d == day && s.hour < 24 && s.minute < 60 && s.second < 60 && (!s.hasWeekday || t.Weekday() == s.weekday)
}

const anHour = 3600

// abbreviations has the zones' short names that mean one offset. Left out are those that
// mean several, such as CST, CDT, PST (also the Philippines'), IST, BST and AST.
var abbreviations = map[string]int{
	"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": anHour, "CET": anHour, "CEST": 2 * anHour, "MEZ": anHour, "MESZ": 2 * anHour,
	"EET": 2 * anHour, "EEST": 3 * anHour, "IDT": 3 * anHour, "WAT": anHour, "CAT": 2 * anHour, "SAST": 2 * anHour, "EAT": 3 * anHour,
	"PKT": 5 * anHour, "WIB": 7 * anHour, "WITA": 8 * anHour, "WIT": 9 * anHour, "SGT": 8 * anHour, "HKT": 8 * anHour, "JST": 9 * anHour, "KST": 9 * anHour,
	"AWST": 8 * anHour, "ACST": 9.5 * anHour, "ACDT": 10.5 * anHour, "AEST": 10 * anHour, "AEDT": 11 * anHour, "NZST": 12 * anHour, "NZDT": 13 * anHour,
	"NDT": -2.5 * anHour, "BRT": -3 * anHour, "EDT": -4 * anHour, "EST": -5 * anHour, "MDT": -6 * anHour, "MST": -7 * anHour, "PDT": -7 * anHour,
	"AKDT": -8 * anHour, "AKST": -9 * anHour, "HST": -10 * anHour,
}

// IsZoneName reports whether a word after a time names its zone, even if it could be one of several.
func IsZoneName(word string) bool {
	_, isKnown := abbreviations[word]
	return isKnown || slices.Contains([]string{"ADT", "AST", "BST", "CDT", "CST", "GST", "IST", "MSK", "NST", "PST"}, word)
}
