package document

import (
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/base/release"
	"exhibit/site/report"
)

// FeedPath is a published site's Atom feed of the cases that were last sealed or reviewed.
const FeedPath = "feed.xml"

// Feed gives links relative to itself, since a site does not know its address. It
// is written without encoding/xml, which would add much to the module that compares it.
func Feed(rows []*Row, first bundle.LogEntry) []byte {
	const most = 100
	text := func(name, value string) g.Node { return g.El(name, g.Text(value)) }
	link := func(path string) g.Node { return g.Raw(`<link href="` + path + `"/>`) }
	rows = slices.Clone(rows)
	// A review changes an entry, and so brings it to the top again.
	changed := func(r *Row) string { return max(r.Sealed, r.Review.At) }
	slices.SortStableFunc(rows, func(a, b *Row) int { return strings.Compare(changed(b), changed(a)) })
	entries := g.Map(rows[:min(len(rows), most)], func(r *Row) g.Node {
		summary := strings.Join(append(slices.Clip(r.Notes), fmt.Sprintf("%s. Severity %s, gate %s, %s read. Its hosts and accounts are not named here. "+
			"Remediation is simulated. This entry is not checked; its page checks itself.", r.Marking, r.Severity, r.Gate, display.Count(r.Read, "record"))), ". ")
		label := report.LabelNames[r.Label]
		if r.Rejected {
			label += " (failed its checks)"
		}
		return g.Group{g.Raw("\n"), g.El("entry",
			text("id", "urn:exhibit:revision:"+r.Fingerprint.String()),
			text("title", fmt.Sprintf("Case %s, revision %d: %s. %s. %s.", report.ShortKey(r.Case), r.Revision, r.Title, label, standingNames[r.standing()])),
			text("updated", changed(r)), link(bundle.PagePath(r.Case)), text("summary", summary),
		)}
	})
	updated := "1970-01-01T00:00:00Z" // Atom needs a time, even if every case was erased
	if len(rows) > 0 {
		updated = changed(rows[0])
	}
	feed := g.El("feed", g.Attr("xmlns", "http://www.w3.org/2005/Atom"),
		text("id", "urn:exhibit:site:"+first.Fingerprint.String()), text("title", "Sealed case records"), text("updated", updated),
		g.El("author", text("name", "The sealer")), link(bundle.IndexPath), g.El("generator", g.Attr("version", release.Version), g.Text("Exhibit")), entries,
	)
	return []byte(`<?xml version="1.0" encoding="UTF-8"?>` + "\n" + report.HTML(feed) + "\n")
}
