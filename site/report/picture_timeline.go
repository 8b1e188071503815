package report

import (
	"cmp"
	"html"
	"slices"
	"strconv"
	"strings"
	"time"

	g "maragu.dev/gomponents"

	"exhibit/internal/base/display"
)

const (
	laneStart, laneEnd = 180, pictureWidth - 40
	laneHeight         = 44
	// Events that are closer than this in one lane share a mark.
	markWidth = 20
	mostLanes = 12
)

// A spot is a mark on the timeline. It stands for count events, and opens on the weightiest.
type spot struct {
	*event
	x, count int
}

// timedEvents takes the first narrative, or all of them if that is a single moment.
func timedEvents(narratives []narrative) (events []*event, untimed int, isFirstAlone bool) {
	for i := range narratives {
		for _, e := range narratives[i].events {
			if e.when.isKnown() {
				events = append(events, e)
			} else {
				untimed++
			}
		}
		if isFirstAlone = i == 0; isFirstAlone && len(events) > 2 {
			break
		}
	}
	sortStably(events, byTime)
	return events, untimed, isFirstAlone
}

// placesOf spreads events over a width. A long quiet stretch is shortened, and is then in cut.
func placesOf(events []*event, width int) (places, cut []int) {
	gaps := make([]int64, len(events))
	for i := 1; i < len(events); i++ {
		gaps[i] = events[i].when.at.Unix() - events[i-1].when.at.Unix()
	}
	spaced := slices.DeleteFunc(slices.Clone(gaps), func(gap int64) bool { return gap == 0 })
	sortStably(spaced, cmp.Compare)
	if len(spaced) == 0 {
		return nil, nil
	}
	longest, total := 6*spaced[len(spaced)/2], int64(0)
	for i, gap := range gaps {
		if gap > longest {
			cut = append(cut, i)
		}
		total += min(gap, longest)
		gaps[i] = total
	}
	for _, at := range gaps {
		places = append(places, int(at*int64(width)/total))
	}
	return places, cut
}

// lanesOf has the lanes in the order in which each is first used.
func lanesOf(events []*event, places []int) (names []string, spots [][]spot) {
	for i, e := range events {
		lane := e.lane
		if len(names) >= mostLanes && !slices.Contains(names, lane) {
			lane = "Other"
		}
		if !slices.Contains(names, lane) {
			names, spots = append(names, lane), append(spots, nil)
		}
		own, x := &spots[slices.Index(names, lane)], laneStart+places[i]
		if n := len(*own); n == 0 || x-(*own)[n-1].x >= markWidth {
			*own = append(*own, spot{event: e, x: x})
		}
		last := &(*own)[len(*own)-1]
		if last.count++; e.weight.Rank() > last.weight.Rank() {
			last.event = e
		}
	}
	return names, spots
}

func timelinePicture(narratives []narrative) g.Node {
	events, untimed, isFirstAlone := timedEvents(narratives)
	places, cut := placesOf(events, laneEnd-laneStart)
	if places == nil {
		return nil
	}
	var d drawing
	names, spots := lanesOf(events, places)
	for i, name := range names {
		y := i*laneHeight + 30
		d.text(0, y, "lane", fit(name, (laneStart-markWidth)*9/10))
		d.line(laneStart-14, y, pictureWidth, y, "faint")
		d.labels(spots[i], y-19)
		for _, s := range spots[i] {
			d.spot(s, y)
		}
	}
	axis := len(names)*laneHeight + 10
	d.axis(events, places, cut, axis)
	caption := "Times are in UTC. A filled mark is grave, a number counts steps that are close together, and a repeated step stands at its first time."
	if isFirstAlone && len(narratives) > 1 {
		caption = "This is the first episode. " + caption
	}
	if len(cut) > 0 {
		caption += " A double stroke shortens a quiet stretch."
	}
	if slices.ContainsFunc(events, func(e *event) bool { return e.when.doubt != "" }) {
		caption += " A broken outline, or a question mark, means that the zone or the year was assumed."
	}
	if untimed > 0 {
		caption += " Left out, for lack of a full time in this copy: " + display.Count(untimed, "step") + "."
	}
	return d.figure("timeline", "Timeline", caption, axis+42)
}

// openLink is no stop for the keyboard, since the table has the same links.
func (d *drawing) openLink(record int) { d.put(`<a href="#record-%d" tabindex="-1">`, record) }

func (d *drawing) spot(s spot, y int) {
	class, ink, radius := "hollow", "mid count", 5
	if isGrave(s.weight) {
		class, ink = "solid", ink+" inverse"
	}
	if s.when.doubt != "" {
		class += " assumed"
	}
	if s.count > 1 {
		radius = markWidth/2 - 1
	}
	d.openLink(s.record)
	d.WriteString("<title>" + html.EscapeString(s.when.String()+": "+Shorten(s.headline, 200)) + "</title>")
	if d.dot(s.x, y, radius, class); s.count > 99 {
		d.text(s.x, y, ink, "+")
	} else if s.count > 1 {
		d.text(s.x, y, ink, strconv.Itoa(s.count))
	}
	d.WriteString("</a>")
}

// labels names as many of a lane's marks as there is room for, the weightiest first. Each label starts or ends at its mark.
func (d *drawing) labels(spots []spot, y int) {
	const gap, widest, narrowest = 14, 540, 130
	spots = slices.Clone(spots)
	sortStably(spots, func(a, b spot) int { return b.weight.Rank() - a.weight.Rank() })
	var taken [][2]int
	var said []string
	for _, s := range spots {
		low, high := laneStart-14, pictureWidth
		for _, t := range taken {
			if t[0] <= s.x {
				low = max(low, t[1]+gap)
			} else {
				high = min(high, t[0]-gap)
			}
		}
		before, after := s.x+5-low, high-s.x+5
		if min(before, after) < 10 || max(before, after) < min(narrowest, widthOf(s.headline)) || slices.Contains(said, s.headline) {
			continue
		}
		text, x, class := fit(s.headline, min(after, widest)), s.x-5, "label"
		span := [2]int{x, x + widthOf(text)}
		if before > after && after < min(widthOf(s.headline), widest) {
			text, x, class = fit(s.headline, min(before, widest)), s.x+5, "label end"
			span = [2]int{x - widthOf(text), x}
		}
		d.openLink(s.record)
		d.text(x, y, class, text)
		d.WriteString("</a>")
		taken, said = append(taken, span), append(said, s.headline)
	}
}

// widthOf is no less than a text's width in any common font at 11.5 pixels.
func widthOf(text string) int {
	tenths := 0
	for _, r := range text {
		switch {
		case r > '~' || strings.ContainsRune("MWmw@%#&+<=>^~", r):
			tenths += 120
		case strings.ContainsRune(" ijlft.,:;'()/\\r-I", r):
			tenths += 46
		case 'A' <= r && r <= 'Z':
			tenths += 90
		default:
			tenths += 74
		}
	}
	return tenths/10 + 1
}

func fit(text string, width int) string {
	letters := []rune(Shorten(text, width/4))
	for len(letters) > 2 && widthOf(string(letters)) > width {
		letters = append(letters[:len(letters)-2], '…')
	}
	return string(letters)
}

func (d *drawing) axis(events []*event, places, cut []int, y int) {
	const tickWidth = 90
	d.line(laneStart-14, y, pictureWidth, y, "line")
	lastCut, lastTick, lastDay := -tickWidth, -tickWidth, ""
	for i, e := range events {
		x := laneStart + places[i]
		if x-lastTick < tickWidth {
			continue
		}
		d.line(x, y, x, y+5, "line")
		clock := e.when.bare(time.TimeOnly)
		if e.when.doubt != "" {
			clock += "?"
		}
		d.text(x, y+16, "mid small", clock)
		if day := e.when.day(); day != lastDay {
			d.text(x, y+31, "mid small", day)
			lastDay = day
		}
		lastTick = x
	}
	for _, i := range cut {
		if x := laneStart + (places[i-1]+places[i])/2; x-lastCut > 12 {
			d.path("line", "M%d %dl5 -10m-1 10l5 -10", x-4, y+5)
			lastCut = x
		}
	}
}
