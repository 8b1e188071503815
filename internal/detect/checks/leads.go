package checks

import (
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/artefact"
	"exhibit/internal/evidence/disk"
	"exhibit/internal/evidence/memory"
	"exhibit/internal/evidence/network"
	"exhibit/internal/evidence/registry"
	"exhibit/internal/evidence/windows"
)

// A Key is a hash of some texts that ignores the case of ASCII letters. A collision can change which records a case
// keeps, but not what is said of those.
type Key uint64

// KeyOf hashes texts with FNV-1a. It has no seed, since a replay must get the same key on any machine.
func KeyOf[T ~string](texts ...T) Key {
	const offset, prime = 14695981039346656037, 1099511628211
	k := Key(offset)
	for _, text := range texts {
		for i := range len(text) {
			c := text[i]
			if c-'A' < 26 {
				c |= 0x20
			}
			k = (k ^ Key(c)) * prime
		}
		k *= prime
	}
	return k
}

// A Lead says how a record may matter to a check that needs several records, so that a large case can keep it.
type Lead struct {
	Role Role
	Key  Key
}

// A Role is a kind of lead.
type Role byte

// The roles. Another package may number its own from Roles on.
const (
	// Whole marks a record of a list that the checks compare with another list, and that so must be kept whole.
	Whole Role = iota
	// Ransomed marks a file with an ending that ransomware gives.
	Ransomed
	// The key of StartsFile is a file that starts by itself or ran, and is looked for in other evidence. The key of
	// NamesFile is a file that a user could have put there, or that YARA matches.
	StartsFile
	NamesFile
	// The key of Call is the series that a connection to an outside address belongs to.
	Call
	Roles
)

// AppendLeads appends the leads of record n.
func (d *Detector) AppendLeads(leads []Lead, n int) []Lead {
	r, source := d.Record(n), d.source(n)
	switch {
	case source == artefact.Yara || source == artefact.Journal: // Windows sets no bound to these
	case source == artefact.Prefetch:
		leads = append(leads, Lead{Role: Whole}, Lead{StartsFile, KeyOf(winpath.Normal(r.Get("Image")))})
	case r.Kind == registry.Kind || r.Kind == artefact.Kind || strings.HasPrefix(r.Kind, "memory-") && (r.Kind != memory.Module || d.isAstray(n)):
		leads = append(leads, Lead{Role: Whole})
	case r.Kind == disk.Kind && isRansomed(r):
		leads = append(leads, Lead{Role: Ransomed, Key: KeyOf(r.Position)})
	case r.Kind == network.Flow:
		if series := d.series(n); series != "" {
			leads = append(leads, Lead{Call, KeyOf(series)})
		}
	}
	for _, a := range d.autostartsIn(n) {
		for _, path := range d.followedPrograms(a) {
			leads = append(leads, Lead{StartsFile, KeyOf(path)})
		}
	}
	for _, k := range fileFields {
		if k.kind != r.Kind {
			continue
		}
		d.eachFile(n, k.fields, func(_ sighting, path string) {
			if path = d.normal(n, path); winpath.IsWritable(path) || source == artefact.Yara {
				leads = append(leads, Lead{NamesFile, KeyOf(path)})
			}
		})
	}
	return leads
}

// Alone returns the findings that record n would give if it were the only one, and its ticks for correlations.
func (d *Detector) Alone(rules *sigma.Set, n int) (findings []claim.Finding, ticks []sigma.Tick) {
	r := d.Record(n)
	switch r.Kind {
	case windows.KindDetection:
		findings = d.toolDetections([]int{n})
	case artefact.Kind:
		if d.source(n) == artefact.Yara {
			findings = d.yaraMatches([]int{n})
		}
	case network.Alert:
		findings = d.networkAlerts([]int{n})
	}
	for _, m := range matchAlone(rules, r) {
		if ticks = append(ticks, m.Ticks...); m.Quotes != nil {
			findings = append(findings, outcome{m.Rule, m.SilencedBy}.finding(quotesIn(n, m.Quotes)))
		}
	}
	return findings, ticks
}

func quotesIn(n int, found []bundle.Quote) []claim.Quote {
	quotes := make([]claim.Quote, len(found))
	for i, q := range found {
		quotes[i] = claim.Quote{Record: n, Field: q.Field, Value: q.Value}
	}
	return quotes
}
