package intel

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"exhibit/internal/evidence"
)

// A stixObject has what is used of an indicator or an observable, in STIX 2.0 or 2.1.
type stixObject struct {
	Type        scalar            `json:"type"`
	ID          scalar            `json:"id"`
	Name        scalar            `json:"name"`
	Modified    scalar            `json:"modified"`
	Revoked     scalar            `json:"revoked"`
	Confidence  scalar            `json:"confidence"`
	Pattern     scalar            `json:"pattern"`
	PatternType scalar            `json:"pattern_type"`
	ValidFrom   scalar            `json:"valid_from"`
	ValidUntil  scalar            `json:"valid_until"`
	Types       many[scalar]      `json:"indicator_types"`
	Labels      many[scalar]      `json:"labels"`
	Markings    many[scalar]      `json:"object_marking_refs"`
	Value       scalar            `json:"value"`
	Hashes      map[string]scalar `json:"hashes"`
}

// valueKinds are the observables that have a value.
var valueKinds = map[string]Kind{"ipv4-addr": Address, "ipv6-addr": Address, "domain-name": Domain, "hostname": Domain, "url": URL, "email-addr": Email}

// markings are known by their ids, since a bundle need not define them: TLP 1.0's, and then 2.0's.
var markings = map[scalar]string{
	"marking-definition--f88d31f6-486f-44da-b317-01333bde0b82": "tlp:amber",
	"marking-definition--5e57c739-391a-4eb3-b6be-7d15ca92d5ed": "tlp:red",
	"marking-definition--55d920b0-5e8b-4f79-9ee9-91f868d9b421": "tlp:amber",
	"marking-definition--939a9414-2ddd-4d32-a0cd-375ea402b003": "tlp:amber+strict",
	"marking-definition--e828b379-4e03-4974-9ac4-e53a884c97c1": "tlp:red",
}

// stixTime returns zero for a time that is absent or not understood, which then sets no bound.
func stixTime(text scalar) time.Time {
	var r evidence.Record
	if clock := evidence.InUTC(); text != "" && !clock.SetTime(&r, string(text)) {
		clock.SetTime(&r, string(text)+"T00:00:00Z")
	}
	return r.Time
}

func (f *Feed) addObjects(objects []*stixObject) {
	objects = slices.DeleteFunc(objects, func(o *stixObject) bool { return o == nil })
	// Of an indicator's versions the latest stands, and a revocation is for ever.
	latest := map[scalar]*stixObject{}
	for _, o := range objects {
		if other := latest[o.ID]; o.Type == "indicator" && (other == nil || o.isRevoked() || !other.isRevoked() && stixTime(o.Modified).After(stixTime(other.Modified))) {
			latest[o.ID] = o
		}
	}
	var observed []term
	for _, o := range objects {
		for _, id := range o.Markings {
			f.mark(markings[id])
		}
		switch {
		case o.Type != "indicator" && o.Pattern != "":
			f.leftOut[otherType]++
		case o.Type != "indicator":
			observed = append(observed, o.terms()...)
		case o.isRevoked() || o.ID != "" && latest[o.ID] != o && latest[o.ID].Modified != o.Modified:
			f.leftOut[withdrawn]++
		case slices.Contains(o.Types, "benign") || slices.Contains(o.Labels, "benign"):
			f.leftOut[notHostile]++
		case cmp.Or(o.PatternType, "stix") != "stix":
			f.leftOut[otherType]++
		default:
			l := o.listing()
			if o.ValidFrom != "" && l.From.IsZero() || o.ValidUntil != "" && l.Until.IsZero() {
				f.leftOut[undated]++
			}
			f.addPattern(string(o.Pattern), l)
		}
	}
	f.addObserved(observed, objects)
}

func (o *stixObject) isRevoked() bool { return isTrue(string(o.Revoked)) }

// listing rates by STIX's own scale, on which confidence is low up to 29 and high from 70.
func (o *stixObject) listing() *Listing {
	l := &Listing{About: about(string(o.ID), string(o.Name)), From: stixTime(o.ValidFrom), Until: stixTime(o.ValidUntil)}
	switch confidence, err := strconv.Atoi(string(o.Confidence)); {
	case err != nil:
	case confidence < 30:
		l.Rated = Doubtful
	case confidence >= 70:
		l.Rated = Grave
	}
	return l
}

// terms returns an observable's values. A file is known by its hashes if it has any, and otherwise by its name.
func (o *stixObject) terms() (terms []term) {
	if kind := valueKinds[string(o.Type)]; kind != "" {
		return []term{{kind, string(o.Value)}}
	}
	if o.Type != "file" && o.Type != "artifact" && o.Type != "x509-certificate" {
		return nil
	}
	for _, algorithm := range slices.Sorted(maps.Keys(o.Hashes)) {
		if hash := string(o.Hashes[algorithm]); isHash(strings.ToLower(hash)) {
			terms = append(terms, term{Hash, hash})
		}
	}
	if terms == nil && o.Name != "" {
		return []term{{File, string(o.Name)}}
	}
	return terms
}

// addObserved adds the observables that no indicator names. Platforms export both, and the observable would go on
// matching after its indicator is revoked or has expired.
func (f *Feed) addObserved(observed []term, objects []*stixObject) {
	if len(observed) == 0 {
		return
	}
	spoken, plain := map[Indicator]bool{}, new(Listing)
	for _, o := range objects {
		terms, _ := parsePattern(string(o.Pattern))
		for _, t := range terms {
			if i, ok := t.normal(); ok {
				spoken[i] = true
			}
		}
	}
	for _, t := range observed {
		if i, _ := t.normal(); !spoken[i] {
			f.add(t, plain)
		}
	}
}

func (f *Feed) addPattern(pattern string, l *Listing) {
	terms, isWhole := parsePattern(pattern)
	if !isWhole {
		f.leftOut[tooComplex]++
	}
	for _, t := range terms {
		f.add(t, l)
	}
}
