package document

import (
	"slices"
	"sync"

	"exhibit/bundle"
	"exhibit/verifier"
)

var _ verifier.SiteRenderer = Renderer{}

// NewListing implements [verifier.SiteRenderer].
func (r Renderer) NewListing(public bool) verifier.Listing {
	return &listing{Renderer: r, public: public, rows: map[bundle.Digest]*Row{}, erased: map[bundle.LogEntry]*bundle.Erasure{}}
}

// A listing gathers a row from each bundle as a site is verified, to compare the index with at the end.
type listing struct {
	Renderer
	public bool

	mu     sync.Mutex
	rows   map[bundle.Digest]*Row
	erased map[bundle.LogEntry]*bundle.Erasure
}

func (l *listing) Add(b *bundle.Bundle) {
	if !l.public && len(b.Withheld) > 0 {
		return // it is not the copy that the row was made from
	}
	row := RowOf(b, l.public)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.rows[b.Fingerprint] = row
}

func (l *listing) Erase(e bundle.LogEntry, note *bundle.Erasure) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.erased[e] = note
}

// rowsOf returns a row for each case's last entry or, if that was erased, its note.
func (l *listing) rowsOf(entries []bundle.LogEntry) (rows []*Row, erased []*bundle.Erasure, err error) {
	seen := map[bundle.CaseKey]bool{}
	for _, e := range slices.Backward(entries) {
		switch row, note := l.rows[e.Fingerprint], l.erased[e]; {
		case seen[e.Case]:
		case note != nil:
			erased = append(erased, note)
		case row == nil:
			return nil, nil, verifier.ErrBundleLacking
		default:
			rows = append(rows, row)
		}
		seen[e.Case] = true
	}
	slices.SortFunc(rows, CompareRows)
	return rows, erased, nil
}

func (l *listing) CompareRows(index []byte, entries []bundle.LogEntry) error {
	rows, _, err := l.rowsOf(entries)
	if err != nil {
		return err
	}
	return checkRows(index, rows, l.public)
}

func (l *listing) CompareIndex(html []byte, e *bundle.Envelope, entries []bundle.LogEntry) error {
	rows, erased, err := l.rowsOf(entries)
	if err != nil {
		return err
	}
	if rows, _ = asListed(html, rows); !l.public {
		return l.Renderer.CompareIndex(html, e, rows, nil, erased...)
	}
	return l.Renderer.CompareIndex(html, e, rows, Feed(rows, entries[0]), erased...)
}
