package windows

import (
	"cmp"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
)

// A detection is what Hayabusa or Chainsaw says about an event.
type detection struct {
	tool, title, id, level bundle.Text
	authors, tags          []bundle.Text
}

var (
	levels    = map[bundle.Text]bundle.Text{"info": "informational", "med": "medium", "crit": "critical", "emer": "critical", "emergency": "critical"}
	technique = lazyregexp.New(`^T\d{4}(\.\d{3})?$`)
)

// fields returns the detection's fields, with one RuleTags for each tag and techniques spelled as Sigma does.
func (d detection) fields() (f fields) {
	add := func(name, value bundle.Text) {
		if value != "" {
			f.add(name, value)
		}
	}
	add("Tool", d.tool)
	add("RuleTitle", d.title)
	add("RuleId", d.id)
	add("RuleLevel", cmp.Or(levels[d.level], d.level))
	authors := make([]string, len(d.authors))
	for i, author := range d.authors {
		authors[i] = string(author)
	}
	add("RuleAuthor", bundle.Text(strings.Join(authors, ", ")))
	for _, tag := range d.tags {
		if technique.MatchString(string(tag)) {
			tag = "attack.t" + tag[1:]
		}
		add("RuleTags", tag)
	}
	return f
}
