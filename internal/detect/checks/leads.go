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

// A Key stands for some texts, whatever the case of their ASCII letters. Two that are
// taken for the same can change which records a case keeps, but not what is said of those.
type Key uint64

// KeyOf is FNV-1a, since a replay must get the same on any machine.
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

// A Lead says how a record may matter to a check that needs several.
type Lead struct {
	Role Role
	Key  Key
}

// A Role is a kind of lead.
type Role byte

// The roles. Others may be numbered from Roles on.
const (
	// Whole is for the lists that the checks compare with each other, of which no line can be spared.
	Whole Role = iota
	// Ransomed is for a file with such an ending.
	Ransomed
	// StartsFile has a file that starts by itself or ran, and is looked for elsewhere. NamesFile has
	// one that a user could have put there, or that YARA matches.
	StartsFile
	NamesFile
	// Call has the series that a connection to an outside address belongs to.
	Call
	Roles
)

// AppendLeads adds those of record n.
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
