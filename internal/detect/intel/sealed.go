package intel

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"exhibit/bundle"
	"exhibit/internal/evidence/coverage"
)

// heading returns the first line of the sealed text for one feed. A line of JSON follows for each indicator that
// matched.
func heading(feed bundle.Digest) string { return coverage.MatchedHeading + feed.String() + "\n" }

// seal returns the text that a case seals for each feed that matched. The entries must be sorted by feed.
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
				// A line that is no indicator is skipped. It will then be missing from the replayed case, which shows
				// the difference.
				if i := (Indicator{Listing: new(Listing)}); json.Unmarshal([]byte(line), &i) == nil && statements[i.Kind] != "" {
					f.Indicators = append(f.Indicators, i)
				}
			}
		}
		feeds = append(feeds, f)
	}
	return feeds
}

// Supersedes reports whether the set makes a recalled feed needless. It does if it has the same file; or a file of the
// same name, which is taken for a later edition and may withdraw an indicator; or every indicator that had matched.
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
