// Package intel reads threat intelligence (a list of indicators, STIX 2 or a MISP export) and
// matches it against records. Each field is cut into tokens once and the tokens are looked up,
// so the time that a record takes does not grow with the number of indicators.
//
// A feed is often confidential, and is no evidence. A case lists its digest and counts, and holds
// only the indicators that matched, beside the Sigma rules that did, which no published copy shows.
package intel

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/evidence/coverage"
)

// The limits on one file.
const (
	MaxSize       = 512 << 20
	MaxIndicators = 5_000_000
)

// An Indicator is one thing to look for, in the normal spelling that records are compared in.
type Indicator struct {
	Kind  Kind   `json:"kind"`
	Value string `json:"value"`
	// Listing is never nil. The indicators of one pattern or event share it.
	*Listing
}

// A Listing is what a feed says of an indicator.
type Listing struct {
	About string `json:"about,omitzero"`
	// From and Until are zero where the feed sets no bound.
	From  time.Time `json:"from,omitzero"`
	Until time.Time `json:"until,omitzero"`
	Rated Rating    `json:"rated,omitzero"`
}

// A Rating is a feed's own rating of an indicator. It is "" for a middling one.
type Rating string

// The ratings.
const (
	Doubtful Rating = "doubtful"
	Grave    Rating = "grave"
)

// A Feed is one file's indicators.
type Feed struct {
	// File is the feed as a case lists it. Its Reason has the counts of indicators and of what was left out.
	File       bundle.File
	Indicators []Indicator
	// Marking is the strictest TLP marking that the file gives to anything in it, or "".
	Marking bundle.Marking

	leftOut map[cause]int
	// firstUnread is the first line that was not understood, or 0.
	firstUnread int
}

// A cause is why an entry gave no indicator. It is worded to follow a count.
type cause string

const (
	notUnderstood cause = "not understood"
	otherType     cause = "of a type that is not matched"
	tooComplex    cause = "with a pattern that cannot be used, in whole or in part"
	withdrawn     cause = "revoked, deleted or replaced"
	notHostile    cause = "marked as benign or not for detection"
	everywhere    cause = "that any host has, such as the hash of an empty file"
	undated       cause = "with a date that is not understood, of which only that date is left out"
	unheaded      cause = "in further columns, with no header to say what they are"
)

// Parse reads a feed in any of the formats, which it tells apart by content. A feed with no usable indicator is an
// error.
func Parse(name string, data []byte) (*Feed, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", MaxSize>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	f := &Feed{File: bundle.File{Name: bundle.Text(name), Size: int64(len(data)), SHA256: bundle.Sum(data)}, leftOut: map[cause]int{}}
	format := "a list"
	switch start := bytes.TrimSpace(text[:min(len(text), 4096)]); {
	case bytes.IndexByte(start, 0) >= 0:
		err = errors.New("it is not text. Unpack it if it is packed, or save it as CSV or UTF-8")
	case bytes.HasPrefix(start, []byte("<")):
		err = errors.New("it is XML or HTML. Export it as STIX 2, as MISP's JSON or as a list")
	case jsonStart().Match(start):
		format, err = f.readJSON(text)
	default:
		f.readList(string(text))
	}
	switch {
	case err != nil:
		return nil, err
	case len(f.Indicators) > MaxIndicators:
		return nil, fmt.Errorf("it has more than the limit of %s", display.Count(MaxIndicators, "indicator"))
	case len(f.Indicators) == 0:
		return nil, errors.New("it holds no indicator that can be used" + f.omissions())
	}
	f.File.Format = bundle.Text(coverage.IntelFormat + format)
	f.File.Reason = bundle.Text(display.Count(len(f.Indicators), "indicator") + f.omissions())
	return f, nil
}

// omissions says what was left out. It names no value from the feed, since the text is sealed.
func (f *Feed) omissions() string {
	var counts []string
	for _, why := range slices.Sorted(maps.Keys(f.leftOut)) {
		count := display.Number(f.leftOut[why]) + " " + string(why)
		if why == notUnderstood && f.firstUnread > 0 {
			count += fmt.Sprintf(", the first on line %d", f.firstUnread)
		}
		counts = append(counts, count)
	}
	if counts == nil {
		return ""
	}
	return coverage.LeftOut + strings.Join(counts, "; ")
}

// A term is an indicator as a feed writes it. Its kind is "" if the feed does not say.
type term struct {
	kind Kind
	text string
}

func (f *Feed) add(t term, l *Listing) {
	if i, ok := t.normal(); ok {
		f.list(i, l)
	} else {
		f.leftOut[notUnderstood]++
	}
}

func (f *Feed) list(i Indicator, l *Listing) {
	switch i.Listing = l; {
	case isEverywhere(i):
		f.leftOut[everywhere]++
	case len(f.Indicators) <= MaxIndicators:
		f.Indicators = append(f.Indicators, i)
	}
}

// mark raises the feed's marking, if a tag such as tlp:amber is stricter.
func (f *Feed) mark(tag string) {
	if m := bundle.Marking(strings.ToUpper(tag)); slices.Index(bundle.Markings, m) > slices.Index(bundle.Markings, f.Marking) {
		f.Marking = m
	}
}

// about joins what a feed says into a short text.
func about(texts ...string) string {
	const longest = 200
	text := strings.Join(slices.DeleteFunc(texts, func(t string) bool { return t == "" }), "; ")
	return strings.ToValidUTF8(text[:min(len(text), longest)], "")
}
