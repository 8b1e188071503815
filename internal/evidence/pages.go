package evidence

import (
	"fmt"
	"regexp"
	"strconv"
)

const paging = `"(@odata\.\w+|nextLink|Count)"\s*:\s*("[^"]*"|\d+|null)\s*`

var (
	pageStart = regexp.MustCompile(`^\{\s*(` + paging + `,\s*)*"value"\s*:\s*\[$`)
	pageEnd   = regexp.MustCompile(`^\s*(,\s*` + paging + `)*\}`)
	nextLink  = regexp.MustCompile(`"(@odata\.)?nextLink"\s*:\s*"[^"]`)
	pageTotal = regexp.MustCompile(`"@odata\.count"\s*:\s*"?(\d+)`)
)

// pages is what an API's pages in one file say of the whole answer.
type pages struct {
	// continued is true if the last of them links to a next one.
	continued bool
	total     int
}

// note takes the text on either side of a page's list.
func (p *pages) note(text []byte) {
	p.continued = p.continued || nextLink.Match(text)
	if m := pageTotal.FindSubmatch(text); m != nil {
		p.total, _ = strconv.Atoi(string(m[1])) // one that is too large becomes the largest
	}
}

func (p *pages) tell(out *Sink, entries int) {
	switch {
	case p.total > entries:
		out.NoteMore(fmt.Sprintf("it says that there are %d entries in all, and has %d", p.total, entries))
	case p.continued:
		out.NoteMore("it says that another page follows")
	}
}
