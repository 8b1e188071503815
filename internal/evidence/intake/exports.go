package intake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/incident"
)

// A share is the part of one incident that is in one export file. Its records wait in the spill.
type share struct {
	shareKey
	file *file
	// number is the key of the share's records in the spill.
	number int
	load   load
	// tenants are the TenantId values of the first record that has any.
	tenants []bundle.Text
	// grades has a bit for each grade that a GUIDE row gives. A vendor's export fills answers instead.
	grades  uint8
	answers answers
	// pointers counts the records that only say that the incident was merged into another.
	pointers int
}

type shareKey struct {
	// kind is the kind of case, as in [Incident.Kind].
	kind, tenant string
	id           bundle.Text
}

// A load counts an incident's records, and the bytes of their values.
type load struct{ records, size int }

// mostLoad is the most that a bundle could hold. It is a variable so that tests can lower it.
var mostLoad = load{bundle.MaxRecords, bundle.MaxSize}

// add counts more records, and refuses an incident that is too large. That happens during the reading, before the
// incident is loaded into memory.
func (l *load) add(id bundle.Text, more load) error {
	if l.records, l.size = l.records+more.records, l.size+more.size; l.records > mostLoad.records || l.size > mostLoad.size {
		return fmt.Errorf("incident %.60q has more than the limit of %d records or %d MiB of them", id, mostLoad.records, mostLoad.size>>20)
	}
	return nil
}

// take puts some of an export's records in the spill.
func (s *Set) take(from *collection.File, records []evidence.Record) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.reading[from]
	if f == nil {
		f = &file{File: from, byID: map[shareKey]*share{}}
		s.reading[from] = f
	}
	for i := range records {
		r := &records[i]
		if s.wanted != nil && !s.wanted(r.Incident) {
			continue
		}
		own, size := s.shareOf(f, r), 0
		for _, field := range r.Fields {
			if size += len(field.Value); field.Name == "TenantId" && (own.tenants == nil || own.load.records == 0) && !slices.Contains(own.tenants, field.Value) {
				own.tenants = append(own.tenants, clone(field.Value))
			}
		}
		if r.Kind == incident.Kind && r.Get(incident.MergedField) != "" {
			own.pointers++
		}
		if s.grades != nil {
			own.noteGrade(r)
		}
		if err := cmp.Or(own.load.add(own.id, load{1, size}), s.spill.add(own, &r.Record)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Set) shareOf(f *file, r *evidence.Record) *share {
	key := shareKey{cmp.Or(r.Value("Tool"), r.Kind), r.Tenant, r.Incident}
	own := f.byID[key]
	if own == nil {
		key.tenant, key.id = clone(key.tenant), clone(key.id)
		s.spill.shares++
		own = &share{shareKey: key, file: f, number: s.spill.shares}
		f.byID[key], f.shares = own, append(f.shares, own)
	}
	return own
}

// clone copies a string, so that it does not keep the larger text that it was cut from in memory.
func clone[T ~string](text T) T { return T(strings.Clone(string(text))) }

// An exported is one incident of one input, with its shares from all of that input's files.
type exported struct {
	kind string
	// id is the export's own id. name is the same, unless two tenants use the id: then it is "tenant/id".
	id, name bundle.Text
	tenants  []bundle.Text
	shares   []*share
}

// incidentsIn groups the files' shares into incidents, in the order that those first occur.
func incidentsIn(files []*file) (all []*exported) {
	tenantOf, isShared := map[incidentKey]string{}, map[incidentKey]bool{}
	for _, f := range files {
		for _, own := range f.shares {
			if key := (incidentKey{own.kind, own.id}); own.tenant != "" {
				tenantOf[key] = cmp.Or(tenantOf[key], own.tenant)
				isShared[key] = isShared[key] || tenantOf[key] != own.tenant
			}
		}
	}
	byName := map[incidentKey]*exported{}
	for _, f := range files {
		for _, own := range f.shares {
			key := incidentKey{own.kind, own.id}
			if isShared[key] {
				key.id = bundle.Text(own.tenant) + "/" + key.id
			}
			e := byName[key]
			if e == nil {
				e = &exported{kind: own.kind, id: own.id, name: key.id}
				all, byName[key] = append(all, e), e
			}
			if e.shares = append(e.shares, own); e.tenants == nil {
				e.tenants = own.tenants
			}
		}
	}
	return all
}

// gatherExports adds an input's exported incidents to the set. An incident that is in several files, as in the pages of
// one answer, becomes one case. A second copy of a file is ignored.
func (s *Set) gatherExports(found *input, o Options) error {
	files := slices.DeleteFunc(slices.Clone(found.files), func(f *file) bool { return f.IsExport() && s.exports[f.Content] != f })
	for _, f := range files {
		s.noteLosses(f)
		if s.grades != nil && s.grades.firstUnknown == "" && f.unknownGrade != "" {
			s.grades.firstUnknown = f.unknownGrade + " of " + f.path
		}
	}
	for _, e := range incidentsIn(files) {
		p, err := s.placeExport(e, o)
		if err != nil {
			return err
		}
		in := s.incident(e.kind, p)
		if in.listed = append(in.listed, found.damaged...); in.tenants == nil {
			in.tenants = e.tenants
		}
		for _, own := range e.shares {
			in.shares = append(in.shares, own)
			if err := in.load.add(in.ID, own.load); err != nil {
				return err
			}
		}
	}
	return nil
}

// dropMerged leaves out each incident whose only records say that it was merged into another, which now has its alerts.
// If the site already has a case for it, the incident stays, so that the case is revised to point to the other.
func (s *Set) dropMerged(site Site) (err error) {
	s.incidents = slices.DeleteFunc(s.incidents, func(in *Incident) bool {
		if err != nil || len(in.shares) == 0 || slices.ContainsFunc(in.shares, func(own *share) bool { return own.pointers < own.load.records }) {
			return false
		}
		var earlier *bundle.Bundle
		if earlier, err = site.Latest(in.Kind, in.ID); earlier == nil {
			s.Merged++
		}
		return earlier == nil
	})
	return err
}
