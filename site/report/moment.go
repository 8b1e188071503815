package report

import (
	"cmp"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence/coverage"
)

// A moment is a record's time, with all that is doubtful about it. Every time of a record is shown through one.
type moment struct {
	// at is zero if the record has no time, or is withheld.
	at time.Time
	// doubt says what was assumed, or why there is no time.
	doubt string
	// written is what a log that names no year says, and inLog puts its lines in order.
	written bundle.Text
	inLog   time.Time
}

const longDate = "2 January 2006"

func momentOf(c *bundle.Case, record int) moment {
	r := c.Visible(record)
	switch {
	case c.Record(record) == nil:
		return moment{doubt: "no time"}
	case r == nil:
		return moment{doubt: withheld}
	}
	// These fields count by their presence, since a mask may hide their values.
	var lacksZone, lacksYear bool
	for _, f := range r.Fields {
		lacksZone, lacksYear = lacksZone || f.Name == coverage.UnzonedField, lacksYear || f.Name == coverage.YearField
	}
	m := moment{at: r.Time}
	switch {
	case !m.isKnown() && lacksYear:
		m.doubt, m.written, m.inLog = "no year", r.Get("Time"), party.Moment(r)
	case !m.isKnown():
		m.doubt = "no time"
	case lacksZone && lacksYear:
		m.doubt = "year and zone assumed"
	case lacksZone:
		m.doubt = "zone assumed"
	case lacksYear:
		m.doubt = "year assumed"
	}
	return m
}

func (m moment) isKnown() bool { return !m.at.IsZero() }

// A precision says how much of a time is known. Moments of different precisions have no known order.
type precision int

const (
	fullTime precision = iota
	noYear
	noTime
)

func (m moment) precision() precision {
	switch {
	case m.isKnown():
		return fullTime
	case !m.inLog.IsZero():
		return noYear
	}
	return noTime
}

func (m moment) hasClock() bool { return m.precision() != noTime }

func (m moment) compare(other moment) int {
	return cmp.Or(int(m.precision()-other.precision()), m.at.Compare(other.at), m.inLog.Compare(other.inLog))
}

func (m moment) day() string { return m.at.Format(time.DateOnly) }

func (m moment) isSameDay(other moment) bool {
	return m.at.YearDay() == other.at.YearDay() && m.at.Year() == other.at.Year()
}

// bare formats the time without saying what is doubtful about it.
func (m moment) bare(layout string) string {
	if m.isKnown() {
		return m.at.Format(layout)
	}
	return Shorten(m.written, 20)
}

func (m moment) format(layout string) string {
	text := m.bare(layout)
	if text == "" || m.doubt == "" {
		return text + m.doubt
	}
	return text + " (" + m.doubt + ")"
}

func (m moment) String() string { return m.format("2006-01-02 15:04:05 UTC") }

// beside formats a time that is shown next to another, and leaves out the date if they share it.
func (m moment) beside(other moment) string {
	if m.isSameDay(other) {
		return m.format(time.TimeOnly)
	}
	return m.format(time.DateTime)
}

// cell leaves out the zone, which the column's heading gives.
func (m moment) cell(withDate bool) g.Node {
	return h.Td(
		g.Iff(withDate && m.isKnown(), func() g.Node { return h.Div(h.Class("quiet"), g.Text(m.day()+" ")) }), g.Text(m.bare(time.TimeOnly)),
		g.Iff(m.doubt != "", func() g.Node { return h.Div(h.Class("doubt"), g.Text(" "+m.doubt)) }),
	)
}

// A period is from the first of some moments to the last. Only those of the best precision among them count.
type period struct {
	first, last moment
	doubt       string
	isSet       bool
	// isPartial is true if the copy withholds some of the moments.
	isPartial bool
	// worst is the least precise among them.
	worst precision
}

func (p *period) add(m moment) {
	p.isPartial, p.worst = p.isPartial || m.doubt == withheld, max(p.worst, m.precision())
	switch {
	case !p.isSet || m.precision() < p.first.precision():
		*p = period{m, m, m.doubt, true, p.isPartial, p.worst}
	case m.precision() > p.first.precision():
		return
	case m.compare(p.first) < 0:
		p.first = m
	case m.compare(p.last) > 0:
		p.last = m
	}
	p.doubt = cmp.Or(p.doubt, m.doubt)
}

// String can follow a verb, as in "on 1 May 2026, from 09:00 to 09:30 UTC".
func (p period) String() string {
	switch {
	case p.isPartial && p.first.hasClock():
		return p.extent() + ", as far as this copy shows"
	case p.worst > p.first.precision():
		return p.extent() + ", as far as the records give times"
	}
	return p.extent()
}

func (p period) extent() string {
	const minute = "15:04"
	first, last := p.first, p.last
	var text string
	switch {
	case p.isPartial && first.precision() == noTime:
		return "at a time that this copy withholds"
	case first.precision() == noTime:
		return "at a time that the records do not give"
	case first.precision() == noYear && first.written == last.written:
		return "at " + first.bare("") + ", in a log that names no year"
	case first.precision() == noYear:
		return "from " + first.bare("") + " to " + last.bare("") + ", in a log that names no year"
	case !first.isSameDay(last):
		text = "from " + first.bare(longDate+" at "+minute) + " to " + last.bare(longDate+" at "+minute)
	case first.bare(minute) == last.bare(minute):
		text = "on " + first.bare(longDate+" at "+minute)
	default:
		text = "on " + first.bare(longDate+", from "+minute) + " to " + last.bare(minute)
	}
	if p.doubt != "" {
		return text + " UTC (" + p.doubt + ")"
	}
	return text + " UTC"
}

// TimeOf gives a record's time as its page does, with what was assumed about it.
func TimeOf(c *bundle.Case, record int, layout string) string {
	return momentOf(c, record).format(layout)
}
