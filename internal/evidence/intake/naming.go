package intake

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
)

// A name alone does not say which case some evidence belongs to. Collectors call
// every host's folder C, and every tenant has an incident 1.

// A Site has the cases that a run may add to.
type Site interface {
	// Incidents names its cases of one kind.
	Incidents(kind string) []bundle.Text
	// Latest returns a case's latest revision, or nil if there is no such case.
	Latest(kind string, id bundle.Text) (*bundle.Bundle, error)
}

type noSite struct{}

func (noSite) Incidents(string) []bundle.Text                     { return nil }
func (noSite) Latest(string, bundle.Text) (*bundle.Bundle, error) { return nil, nil }

// A place is the case that some evidence goes to.
type place struct {
	id bundle.Text
	// earlier is nil for a new case.
	earlier *bundle.Bundle
}

// placeHost finds the site's case of the same host, or else a name that no case has. The flag ambiguous says that
// another of the run's inputs has the same name.
func (s *Set) placeHost(ctx context.Context, own bundle.Text, given []Portion, above []string, ambiguous bool, o Options) (place, error) {
	if o.Name != "" {
		earlier, err := o.Site.Latest(bundle.Collection, o.Name)
		return place{o.Name, earlier}, err
	}
	names, taken, ours := namesFor(own, above), o.Site.Incidents(bundle.Collection), &host{files: given}
	for _, in := range s.incidents {
		if in.Kind != bundle.Collection || !isCalled(in.ID, own) {
			continue
		}
		if in.host == nil {
			in.host = &host{files: in.portions}
		}
		if like, err := compareHosts(ctx, in.host, ours); err != nil {
			return place{}, err
		} else if like == sameHost {
			return place{}, fmt.Errorf("an earlier input is also called %.60q, and is of the same host; to make one case of both, name it with --incident", own)
		}
	}
	// The likeliest cases are tried first: those with the longest of this collection's possible names.
	namesakes := slices.DeleteFunc(slices.Clone(taken), func(id bundle.Text) bool {
		return !isCalled(id, own) || s.byKey[incidentKey{bundle.Collection, id}] != nil
	})
	slices.SortStableFunc(namesakes, func(a, b bundle.Text) int { return slices.Index(names, b) - slices.Index(names, a) })
	var replaced place
	for _, id := range namesakes {
		earlier, err := o.Site.Latest(bundle.Collection, id)
		if err != nil {
			return place{}, err
		}
		like, err := compareHosts(ctx, &host{files: PortionsOf(earlier.Case)}, ours)
		if err != nil {
			return place{}, err
		}
		switch like {
		case sameHost:
			return place{id, earlier}, nil
		case unrelated:
			if o.Replace && !ambiguous && slices.Contains(names, id) {
				replaced = cmp.Or(replaced, place{id, earlier})
			}
		}
	}
	if replaced.id != "" {
		return replaced, nil
	}
	if ambiguous && len(names) > 1 {
		names = names[1:]
	}
	for n := 0; ; n++ {
		id := bundle.Text(fmt.Sprintf("%s (%d)", names[0], n-len(names)+2))
		if n < len(names) {
			id = names[n]
		}
		if !slices.Contains(taken, id) && s.byKey[incidentKey{bundle.Collection, id}] == nil {
			return place{id: id}, nil
		}
	}
}

// namesFor returns a collection's own name, and then that name with the folders above it.
func namesFor(own bundle.Text, above []string) []bundle.Text {
	const mostFolders = 2
	names := []bundle.Text{own}
	for _, folder := range above[:min(len(above), mostFolders)] {
		names = append(names, bundle.Text(folder)+"/"+names[len(names)-1])
	}
	return names
}

var numbered = lazyregexp.New(` \([0-9]+\)$`)

// isCalled reports whether a case's name is one that placeHost gives to a collection called own.
func isCalled(id, own bundle.Text) bool {
	return slices.ContainsFunc([]string{string(id), numbered().ReplaceAllString(string(id), "")}, func(name string) bool {
		return strings.HasSuffix("/"+name, "/"+string(own))
	})
}

// placeExport finds the case for an exported incident. If another tenant has the same id, in this run or in the site,
// the case is named "tenant/id".
func (s *Set) placeExport(e *exported, o Options) (place, error) {
	if len(e.tenants) == 0 {
		return place{id: e.name}, nil
	}
	free := e.name
	for _, id := range []bundle.Text{e.tenants[0] + "/" + e.id, e.name, e.id} {
		var theirs []bundle.Text
		p := place{id: id}
		if in := s.byKey[incidentKey{e.kind, id}]; in != nil {
			theirs = in.tenants
		} else if earlier, err := o.Site.Latest(e.kind, id); err != nil {
			return p, err
		} else if earlier != nil {
			theirs = tenantsOf(earlier.Case.Records)
		} else {
			continue
		}
		if sameTenant(theirs, e.tenants) {
			return p, nil
		} else if id == free {
			free = e.tenants[0] + "/" + e.id
		}
	}
	return place{id: free}, nil
}

func tenantsOf(records []bundle.Part[bundle.Record]) (tenants []bundle.Text) {
	for i := range records {
		for _, f := range records[i].Value.Fields {
			if f.Name == "TenantId" && !slices.Contains(tenants, f.Value) {
				tenants = append(tenants, f.Value)
			}
		}
		if tenants != nil {
			break
		}
	}
	return tenants
}

// sameTenant reports whether two lists share a tenant, or either is empty.
func sameTenant(a, b []bundle.Text) bool {
	return len(a) == 0 || len(b) == 0 || slices.ContainsFunc(a, func(t bundle.Text) bool { return slices.Contains(b, t) })
}

// isOf reports whether a run could have put the incident into a sealed case. The tenants are those that the case's
// records name.
func (e *exported) isOf(sealed *bundle.Case, tenants []bundle.Text) bool {
	id := sealed.Intake.Incident.Value
	isNamed := id == e.name || len(e.tenants) > 0 && id == e.id || slices.ContainsFunc(e.tenants, func(t bundle.Text) bool { return id == t+"/"+e.id })
	return e.kind == sealed.Intake.Kind && isNamed && sameTenant(tenants, e.tenants)
}
