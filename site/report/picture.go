package report

import (
	"fmt"
	"html"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// Every picture is as wide as the page's text.
const pictureWidth = 880

// A drawing is the inside of an SVG element. Only its text method takes evidence.
type drawing struct{ strings.Builder }

// put writes a number for each %d. Package fmt would cost a page more than all its pictures do.
func (d *drawing) put(format string, numbers ...int) {
	for _, n := range numbers {
		before, after, _ := strings.Cut(format, "%d")
		d.WriteString(before)
		d.WriteString(strconv.Itoa(n))
		format = after
	}
	d.WriteString(format)
}

func (d *drawing) box(x, y, width, height int, class string) {
	d.put(`<rect x="%d" y="%d" width="%d" height="%d" rx="4" class="`+class+`"/>`, x, y, width, height)
}

func (d *drawing) dot(x, y, radius int, class string) {
	d.put(`<circle cx="%d" cy="%d" r="%d" class="`+class+`"/>`, x, y, radius)
}

func (d *drawing) path(class, format string, numbers ...int) {
	d.put(`<path class="`+class+`" d="`+format+`"/>`, numbers...)
}

func (d *drawing) line(x1, y1, x2, y2 int, class string) {
	d.path(class, "M%d %dL%d %d", x1, y1, x2, y2)
}

func (d *drawing) arrow(x1, x2, y int, class string) {
	d.path(class, "M%d %dH%dm-5 -4l5 4l-5 4", x1, y, x2)
}

// text is centred on y.
func (d *drawing) text(x, y int, class, text string) {
	d.put(`<text x="%d" y="%d" class="`+class+`">`, x, y+4)
	d.WriteString(html.EscapeString(text) + "</text>")
}

// figure scrolls sideways on a phone, where the whole would be too small to read.
func (d *drawing) figure(id, title, caption string, height int) g.Node {
	role := "img"
	if strings.Contains(d.String(), "<a ") {
		role = "group"
	}
	svg := fmt.Sprintf(`<svg viewBox="0 0 %d %d" role="%s" aria-label="%s">%s</svg>`, pictureWidth, height, role, title, d.String())
	return h.Figure(h.Data("picture", id), h.FigCaption(h.Strong(g.Text(title+". ")), g.Text(caption)), h.Div(h.Class("wide"), h.TabIndex("0"), g.Raw(svg)))
}
