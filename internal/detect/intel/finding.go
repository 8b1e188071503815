package intel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
)

const rulePrefix = "intel/"

// IsRule reports whether a finding's rule is that of a match on threat intelligence.
func IsRule[T ~string](rule T) bool { return strings.HasPrefix(string(rule), rulePrefix) }

// A Match is the finding that one indicator gives in one record.
type Match struct {
	claim.Finding
	entry entry
}

// Match returns the matches in record n, in the order of its fields. Each value matches once, by its heaviest listing.
func (s *Set) Match(v *claim.View, n int) (matches []Match) {
	if s == nil {
		return nil
	}
	r, scan := v.Record(n), s.scans.Get().(*scan)
	defer s.scans.Put(scan)
	if scan.search(r); len(scan.found) == 0 {
		return nil
	}
	// A record of a refusal may also have the listed address as its destination. Then the host called out, which is no
	// mere attempt.
	isCalled, seen := map[int32]bool{}, map[int32]bool{}
	for _, found := range scan.found {
		isCalled[found.entry] = isCalled[found.entry] || isDestination(r.Fields[found.field].Name)
	}
	isRefused := isRefusal(r)
	for _, found := range scan.found {
		if seen[found.entry] {
			continue
		}
		seen[found.entry] = true
		if e, isValid := s.heaviest(found.entry, r.Time); isValid {
			f := s.findingOf(e, r.Time, isRefused && !isCalled[found.entry])
			f.Quotes = quotesOf(v, n, found)
			matches = append(matches, Match{f, e})
		}
	}
	return matches
}

// heaviest returns the heaviest of one value's listings that is valid at a time, and the first of those that weigh the
// same.
func (s *Set) heaviest(last int32, at time.Time) (best entry, isValid bool) {
	most := -1
	for n := last; n >= 0; n = s.entries[n].earlier {
		level, _ := s.indicator(s.entries[n]).weigh(at)
		if rank := level.Rank(); rank >= max(most, 0) {
			best, most = s.entries[n], rank
		}
	}
	return best, most >= 0
}

// weigh returns an indicator's level at a record's time, and never goes by the clock. The level is "" once the
// indicator has expired. An indicator that is not valid yet still counts a little, since a feed mostly learns of an
// intrusion after it began.
func (i *Indicator) weigh(at time.Time) (level bundle.Level, because string) {
	switch {
	case !at.IsZero() && !i.Until.IsZero() && !at.Before(i.Until):
		return "", ""
	case !at.IsZero() && at.Before(i.From):
		return bundle.Low, " The record is from before the listing became valid."
	case i.Rated == Doubtful:
		return bundle.Low, " The feed has low confidence in it."
	case i.Rated == Grave && i.Kind == Hash: // an address or a name changes hands, and a file's content does not
		return bundle.High, " The feed rates it highly, and a hash stands for one file alone."
	}
	return bundle.Medium, ""
}

var statements = map[Kind]string{
	Address: "An address in this record is listed",
	Network: "An address in this record is in a network that is listed",
	Domain:  "A name in this record is, or is under, a domain that is listed",
	URL:     "A URL in this record is listed",
	Email:   "An e-mail address in this record is listed",
	Hash:    "A hash in this record is listed",
	File:    "A file's name or path in this record is listed",
}

// findingOf gives each indicator a family of its own, so that a noisy one cannot bury another. Addresses that were only
// turned away share one family, since an exposed host turns away thousands of listed addresses.
func (s *Set) findingOf(e entry, at time.Time, isRefused bool) claim.Finding {
	i, feed := s.indicator(e), s.feeds[e.feed]
	level, because := i.weigh(at)
	rule := rulePrefix + string(i.Kind)
	family := rule + " " + i.Value
	if isRefused && (i.Kind == Address || i.Kind == Network) {
		level, because, family = bundle.Low, " The record shows only an attempt, and not that it worked.", rule
	}
	statement := fmt.Sprintf("%s in the threat intelligence of %.120q.%s", statements[i.Kind], feed.File.Name, because)
	return claim.Finding{Rule: claim.Rule(rule), Severity: level, Statement: bundle.Text(statement), Family: family, Covers: 1}
}

// quotesOf quotes just the matching token of a long field, if the policy allows that excerpt, and otherwise the whole
// field.
func quotesOf(v *claim.View, n int, found sighting) []claim.Quote {
	fields := v.Record(n).Fields
	f := fields[found.field]
	q := claim.Quote{Record: n, Field: f.Name, Value: f.Value}
	if found.beside > 0 {
		return []claim.Quote{q, {Record: n, Field: fields[found.beside-1].Name, Value: fields[found.beside-1].Value}}
	}
	// A short field is more useful whole: a file's name then has its folder.
	const longestWhole = 120
	excerpt := bundle.Quote{Field: f.Name, Value: f.Value[found.start:found.end], Offset: &found.start}
	if len(f.Value) > longestWhole && v.Policy.QuoteHolds(&bundle.Record{Fields: fields[found.field : found.field+1]}, excerpt) {
		q.Value, q.Offset = excerpt.Value, excerpt.Offset
	}
	return []claim.Quote{q}
}

// MatchAll returns the findings in the wanted records. For each feed that matched, it also returns the matching
// indicators, as the text that a case seals.
func (s *Set) MatchAll(v *claim.View, isWanted func(n int) bool) (findings []claim.Finding, sealed []bundle.Text) {
	var matched []entry
	for n := 1; s != nil && n <= len(v.Case.Records); n++ {
		if isWanted != nil && !isWanted(n) {
			continue
		}
		for _, m := range s.Match(v, n) {
			findings, matched = append(findings, m.Finding), append(matched, m.entry)
		}
	}
	slices.SortFunc(matched, func(a, b entry) int { return cmp.Or(cmp.Compare(a.feed, b.feed), cmp.Compare(a.place, b.place)) })
	return findings, s.seal(slices.Compact(matched))
}
