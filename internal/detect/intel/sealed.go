package intel

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"exhibit/bundle"
	"exhibit/internal/evidence/coverage"
)

// heading starts the text of the indicators that matched from the feed with a digest. A line of JSON follows for each.
func heading(feed bundle.Digest) string { return coverage.MatchedHeading + feed.String() + "\n" }

// seal takes entries in the order of their feeds.
func (s *Set) seal(matched []entry) (texts []bundle.Text) {
	for len(matched) > 0 {
		feed := matched[0].feed
		text := []byte(heading(s.feeds[feed].File.SHA256))
		for ; len(matched) > 0 && matched[0].feed == feed; matched = matched[1:] {
			line, _ := json.Marshal(s.indicator(matched[0])) // its texts are UTF-8, and its years have four digits
			text = append(append(text, line...), '\n')
		}
		texts = append(texts, bundle.Text(text))
	}
	return texts
}

// Recall returns the feeds that a case lists, each with only those of its indicators that are sealed as having matched.
func Recall(c *bundle.Case) (feeds []*Feed) {
	for _, file := range coverage.References(c, coverage.IntelFormat) {
		f := &Feed{File: file}
		for _, rule := range c.Detection.Rules {
			lines, isOwn := strings.CutPrefix(string(rule.Value), heading(file.SHA256))
			if !isOwn {
				continue
			}
			for line := range strings.Lines(lines) {
				// A line that is no indicator will not be sealed again, which a replay then finds.
				if i := (Indicator{Listing: new(Listing)}); json.Unmarshal([]byte(line), &i) == nil && statements[i.Kind] != "" {
					f.Indicators = append(f.Indicators, i)
				}
			}
		}
		feeds = append(feeds, f)
	}
	return feeds
}

// Supersedes reports whether the set stands in for a recalled feed: it has that file, or one of
// that name, which is then a later edition and may withdraw an indicator, or all that had matched.
func (s *Set) Supersedes(earlier *Feed) bool {
	lacking := map[Indicator]bool{}
	for _, i := range earlier.Indicators {
		lacking[Indicator{Kind: i.Kind, Value: i.Value}] = true
	}
	return slices.ContainsFunc(s.Feeds(), func(f *Feed) bool {
		if f.File.SHA256 == earlier.File.SHA256 || f.File.Name == earlier.File.Name {
			return true
		}
		for n := 0; n < len(f.Indicators) && len(lacking) > 0; n++ {
			delete(lacking, Indicator{Kind: f.Indicators[n].Kind, Value: f.Indicators[n].Value})
		}
		return len(lacking) == 0
	})
}
