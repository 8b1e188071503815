package document

import (
	"bytes"
	"cmp"
	"errors"
	"path"
	"slices"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/base/release"
	"exhibit/site/report"
)

// What a site says of its erased cases: a notice at each one's address, and a list in the index.

// firstToErase is the first release that wrote either, so none can claim to be older.
const firstToErase = "0.2.0"

// Notice returns the page that stands at an erased case's address, unsigned.
func Notice(note *bundle.Erasure) []byte {
	what := "Its one revision was"
	if note.Revision > 1 {
		what = "All " + display.Number(note.Revision) + " of its revisions were"
	}
	body := h.Main(
		report.Masthead(h.Span(h.Strong(g.Text("Exhibit")), g.Text(" · sealed case record")), h.A(h.Href("../"+bundle.IndexPath), g.Text("All cases"))),
		h.H1(g.Text("This case was erased")),
		h.P(g.Textf("%s taken out of this site, with all the evidence, on %s by the site’s own clock. The reason that was given:", what, bundle.TimeText(note.Time))),
		h.BlockQuote(g.Text(display.Visible(note.Reason))),
		h.P(g.Text("The site’s "), h.A(h.Href("../"+bundle.LogPath), g.Text("log")), g.Text(" still lists the case, so nobody can say that it never existed. "+
			"Copies that were handed out earlier are not erased, and still check.")),
		h.H2(g.Text("How to confirm it")),
		h.P(g.Text("This page is NOT CHECKED, and a host could show one like it for any case. Run “exhibit verify” on the whole site: it checks the "),
			h.A(h.Href(path.Base(bundle.ErasurePath(note.Case))), g.Text("signed note")), g.Text(", and that the files are gone.")),
		h.Dl(h.Dt(g.Text("Case")), h.Dd(h.Code(g.Text(note.Case.String()))),
			h.Dt(g.Text("Last fingerprint")), h.Dd(h.Code(g.Text(note.Fingerprint.String())))),
	)
	return append(NewShell("").Begin("Erased case "+report.ShortKey(note.Case)+" · Exhibit", body), report.End...)
}

// CompareNotice implements [verifier.SiteRenderer].
func (Renderer) CompareNotice(html []byte, note *bundle.Erasure) error {
	switch claimed := releaseOf(html); {
	case claimed != release.Version:
		return ofOtherRelease("the page", claimed, firstToErase)
	case !bytes.Equal(html, Notice(note)):
		return errors.New("the page does not say what this release makes of its note")
	}
	return nil
}

// erasedCases is the index's list, the newest first. It is nothing for a site that has erased none.
func erasedCases(notes []*bundle.Erasure) g.Node {
	const most = 200
	if len(notes) == 0 {
		return nil
	}
	notes = slices.SortedFunc(slices.Values(notes), func(a, b *bundle.Erasure) int {
		return cmp.Or(b.Time.Compare(a.Time), bytes.Compare(a.Case[:], b.Case[:]))
	})
	row := func(note *bundle.Erasure) g.Node {
		return h.Tr(h.Td(h.A(h.Href(bundle.PagePath(note.Case)), g.Text(report.ShortKey(note.Case)))),
			h.Td(g.Text(note.Time.Format(time.DateOnly))), h.Td(g.Text(display.Visible(note.Reason))))
	}
	return h.Details(h.ID("erased"), h.Summary(g.Text("Erased, and not counted here: "+display.Count(len(notes), "case"))),
		report.Table([]string{"Case", "Erased on", "Reason"}, g.Map(notes[:min(len(notes), most)], row)),
		g.If(len(notes) > most, h.P(g.Text("These are the newest "+display.Number(most)+". Each has its note in the folder “cases”."))))
}
