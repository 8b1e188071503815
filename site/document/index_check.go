package document

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"exhibit/bundle"
	"exhibit/internal/base/release"
	"exhibit/site/report"
	"exhibit/verifier"
)

// checkRows returns an error unless an index, of any release so far, lists just these
// cases: both in the data for its script, and in the table for a browser without scripts.
func checkRows(index []byte, rows []*Row, public bool) error {
	if !bytes.Contains(index, []byte(techniquesOpen)) {
		return checkEarlierRows(index, rows, public)
	}
	rows, lag := asListed(index, rows)
	if encoded := encodedRowsIn(index); !bytes.Equal(encoded, encodeRows(rows)) {
		var listed []indexRow
		if json.Unmarshal(encoded, &listed) != nil {
			return errUnreadableRows
		}
		err := compareEach(rows, len(listed), func(i int) (ours, theirs any) { return shownRow(rows[i]), listed[i] })
		if err != nil {
			return err
		}
	}
	if !hasStatic(index, report.HTML(staticTable(rows, public))) {
		return errStaticTable
	}
	if release.IsOlder(releaseOf(index)) {
		return verifier.ErrUnknownFrame
	}
	return lag
}

var (
	errUnreadableRows = errors.New("its rows cannot be read")
	errStaticTable    = errors.New("the table that it shows without scripts is not what the bundles give")
)

func hasStatic(index []byte, table string) bool {
	_, static, _ := bytes.Cut(index, []byte("<noscript>"))
	return bytes.HasPrefix(static, []byte(table))
}

// compareEach names the first row that differs.
func compareEach(rows []*Row, listed int, pair func(i int) (ours, theirs any)) error {
	if listed != len(rows) {
		return fmt.Errorf("it lists %s, and the log %d", bundle.Count(listed, "case"), len(rows))
	}
	for i, r := range rows {
		if ours, theirs := pair(i); !bytes.Equal(encode(ours), encode(theirs)) {
			return fmt.Errorf("row %d is not what the bundle of case %s gives", i+1, r.Case)
		}
	}
	return nil
}

// asListed returns the rows as they stood when the index was signed. A reviewer needs no key
// of the site's, so a bundle may have gained reviews since, and lag then says so. It can
// never have lost one: a review that only the index has is left for the comparison to fail on.
func asListed(index []byte, rows []*Row) (_ []*Row, lag error) {
	var listed []struct {
		Review Review `json:"review"`
	}
	if !slices.ContainsFunc(rows, func(r *Row) bool { return len(r.Reviews) > 0 }) || json.Unmarshal(encodedRowsIn(index), &listed) != nil || len(listed) != len(rows) {
		return rows, nil
	}
	rows = slices.Clone(rows)
	for i, now := range rows {
		shown := listed[i].Review
		if shown == now.Review || shown != (Review{}) && !slices.Contains(now.Reviews, shown) {
			continue
		}
		then := *now
		then.Review, rows[i] = shown, &then
		if now.standing() == rejected && then.standing() != rejected {
			lag = fmt.Errorf("%w, and leaves out that case %s was rejected", verifier.ErrLags, now.Case)
		} else if lag == nil {
			lag = verifier.ErrLags
		}
	}
	return rows, lag
}
