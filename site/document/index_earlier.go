package document

import (
	"bytes"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/base/release"
	"exhibit/verifier"
)

// The index as it was before it became a queue. Sites still have it, and their verifier
// makes it again, so its markup is written out here and shares none with today's pages.

type earlierRow struct {
	Case       bundle.CaseKey `json:"case"`
	Revision   int            `json:"revision"`
	Kind       string         `json:"kind"`
	Incident   bundle.Text    `json:"incident,omitzero"`
	Label      bundle.Label   `json:"label"`
	Rejected   bool           `json:"rejected,omitzero"`
	Gate       bundle.Route   `json:"gate"`
	Severity   bundle.Level   `json:"severity"`
	Actions    []string       `json:"actions"`
	Techniques []string       `json:"techniques"`
	Records    int            `json:"records"`
	Date       string         `json:"date"`
	Marking    bundle.Marking `json:"marking"`
	Synthetic  bool           `json:"synthetic,omitzero"`
	// Shown is what the script shows in place of a hostile id.
	Shown string `json:"shown,omitzero"`
}

// checkEarlierRows lets by the further keys of the first release's rows, which nothing reads.
func checkEarlierRows(index []byte, rows []*Row, public bool) error {
	var listed []earlierRow
	encoded := encodedRowsIn(index)
	if json.Unmarshal(encoded, &listed) != nil {
		return errUnreadableRows
	}
	err := compareEach(rows, len(listed), func(i int) (ours, theirs any) {
		r, shown := rows[i], nameOf(rows[i])
		if shown == string(r.Incident) {
			shown = ""
		}
		return earlierRow{r.Case, r.Revision, r.Kind, r.Incident, r.Label, r.Rejected, r.Gate, r.Severity, r.Actions, r.Techniques, r.Records, r.Date, r.Marking, r.Synthetic, shown}, listed[i]
	})
	switch {
	case err != nil:
		return err
	case !hasStatic(index, earlierTable(rows, public)):
		return errStaticTable
	case release.IsOlder(releaseOf(index)) && !isEarlierFrame(bundle.BeforeEnvelope(index), encoded, rows, public):
		return verifier.ErrUnknownFrame
	}
	return nil
}

// earlierHeads has the SHA-256 of all that comes before <main> in each earlier release's private and public index.
var earlierHeads = []string{
	"9fad21675a1789020116528175f8ae0d56f58d7e6a069d847e688d6033e43d14", "e0ba312d423e23ec848ef5521c0de69b2e0d74eb7950b0fd360f2697c2020d1b", // 0.1.0
	"4b19bd767aa0197e2c993c9796fac394c5cbaec505ec3a094d4a9bd61d53dde8", "b22522174761231396a707fef24aed310fb4b9fdcffb4400bf32ca6e8a96872d", // 0.1.1
}

// isEarlierFrame accounts for every other byte of an older index. Honest rows would
// mean nothing inside a comment, or under a script or a style that shows others.
func isEarlierFrame(index, encoded []byte, rows []*Row, public bool) bool {
	// Sites of the first release have one sentence in either of two wordings.
	index = bytes.Replace(index, []byte("checks the whole site."), []byte("checks every case in the log."), 1)
	at := max(bytes.Index(index, []byte("<main")), 0)
	want := earlierBody(rows, public) + "\n" + rowsOpen + string(encoded) + dataClose + "\n</body></html>\n"
	return slices.Contains(earlierHeads, bundle.Sum(index[:at]).String()) && string(index[at:]) == want && !bytes.Contains(encoded, []byte("<"))
}

var earlierLabels = map[bundle.Label]string{
	bundle.TruePositive: "True positive", bundle.BenignPositive: "Benign positive", bundle.FalsePositive: "False positive", bundle.Inconclusive: "Inconclusive",
}

const earlierFrame = `<main class="cases"><div class="masthead"><span><strong>Exhibit</strong> · sealed case records</span>` +
	`<a href="verify.html">Verify a copy</a><a href="log.txt">Log</a>%s<span class="marking">%s</span></div>%s<h1>%s</h1><p class="what">%sFor a human to review: %s</p>` +
	`<p>This list is NOT CHECKED. Each case checks itself when you open it, and “exhibit verify” checks every case in the log. Remediation is simulated: nothing was carried out.</p>` +
	`<div id="finder" hidden><div class="bar" role="search"><input type="search" id="search" aria-label="Search" placeholder="Incident, case key, technique, action or date">` +
	`<select id="label" aria-label="label"><option value="">Any conclusion</option>%s</select>` +
	`<select id="severity" aria-label="severity"><option value="">Any severity</option>%s</select>` +
	`<select id="gate" aria-label="gate"><option value="">Any gate</option>%s%s</select></div>` +
	`<p id="count" class="quiet" role="status"></p>%s<p><button type="button" id="more">Show more</button></p></div><noscript>%s%s</noscript></main>`

func earlierBody(rows []*Row, public bool) string {
	t := tallyOf(rows)
	for _, r := range rows {
		t.by[string(r.Gate)]++
	}
	option := func(value, name string) string {
		return fmt.Sprintf(`<option value="%s" data-name="%s">%[2]s (%s)</option>`, value, name, display.Number(t.by[value]))
	}
	var feed, banners, counts, labels, severities, more string
	if t.synthetic > 0 {
		banners = `<p class="banner"><strong>Synthetic.</strong> The evidence in ` + display.Number(t.synthetic) + ` of these cases was made up.</p>`
	}
	if public {
		feed = `<a href="feed.xml">Feed</a>`
		banners += `<p class="banner"><strong>Public copies.</strong> Parts of each case are withheld. What is shown still checks against the original seal.</p>`
	} else {
		banners += `<p class="banner"><strong>Private.</strong> This site holds the evidence in full. Do not publish it.</p>`
	}
	for _, label := range bundle.Labels {
		counts += earlierLabels[label] + ": " + display.Number(t.by[string(label)]) + " · "
		labels += option(string(label), earlierLabels[label])
	}
	for _, level := range bundle.Levels {
		severities += option(string(level), string(level))
	}
	if len(rows) > earlierMostStatic {
		more = `<p>These are the first 10,000. The log names every case, and its page is in the folder “cases”.</p>`
	}
	return fmt.Sprintf(earlierFrame, feed, t.marking, banners, display.Count(len(rows), "case"), counts, display.Number(t.by["review"]),
		labels, severities, option("auto", "auto"), option("review", "review"), earlierTable(nil, public), earlierTable(rows, public), more)
}

const earlierMostStatic = 10_000

func earlierTable(rows []*Row, public bool) string {
	only := func(applies bool, text string) string {
		if applies {
			return text
		}
		return ""
	}
	var b strings.Builder
	b.WriteString(`<div class="wide"><table><thead><tr>` + only(public, `<th>Case</th><th>Sealed</th>`) + only(!public, `<th>Incident</th><th>First record</th>`) +
		`<th>Conclusion</th><th>Severity</th><th>Gate</th><th>Actions</th><th>Records</th></tr></thead><tbody>`)
	for _, r := range rows[:min(len(rows), earlierMostStatic)] {
		fmt.Fprintf(&b, `<tr><td><a href="%s">%s</a>%s</td><td>%s</td><td>%s</td><td>%s</td><td>%s</td><td>%s</td><td>%d</td></tr>`,
			bundle.PagePath(r.Case), html.EscapeString(nameOf(r)), only(r.Synthetic, " (synthetic)"), r.Date, earlierLabels[r.Label]+only(r.Rejected, " (rejected)"),
			r.Severity, r.Gate, html.EscapeString(strings.ReplaceAll(strings.Join(r.Actions, ", "), "_", " ")), r.Records)
	}
	return b.String() + `</tbody></table></div>`
}
