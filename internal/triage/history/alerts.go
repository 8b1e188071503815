package history

import (
	"cmp"
	"iter"
	"net/url"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence/guide"
	"exhibit/internal/evidence/incident"
	"exhibit/internal/evidence/intake"
)

// This file has all that the model reads of a record. No record holds a grade.

// Alerts yields the kinds of alert in an incident, each with the number of a record that shows it.
// Where an export has none of an incident's alerts, the incident stands for them.
func Alerts(records []bundle.Part[bundle.Record]) iter.Seq2[int, Kind] {
	return func(yield func(int, Kind) bool) {
		level := bundle.Text("incident")
		if len(records) > 0 && records[0].Value.Kind != guide.Kind &&
			slices.ContainsFunc(records, func(r bundle.Part[bundle.Record]) bool { return r.Value.Get("Level") == "alert" }) {
			level = "alert"
		}
		for i := range records {
			switch r := &records[i].Value; {
			case r.Kind == guide.Kind:
				if !yield(i+1, Kind{Detector: r.Get("DetectorId"), Title: r.Get("AlertTitle"), Category: r.Get("Category")}) {
					return
				}
			case r.Get("Level") == level:
				for _, detector := range detectorsOf(r) {
					if !yield(i+1, Kind{Detector: detector, Title: r.Get("Title"), Category: r.Get("Category")}) {
						return
					}
				}
			}
		}
	}
}

// Sentinel names one rule by its path in an incident, and as "workspace_rule" in an alert.
var ruleID = lazyregexp.New(`(?i)[/_]([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$`)

// detectorsOf names what raised a vendor's alert, or is one "" if nothing does.
func detectorsOf(r *bundle.Record) []bundle.Text {
	detectors, tool := valuesOf(r, "DetectorId"), r.Get("Tool")
	var categories bundle.Text
	for _, category := range valuesOf(r, "Category") {
		categories += "\n" + category
	}
	for i, detector := range detectors {
		switch tool {
		case "sentinel":
			if m := ruleID().FindStringSubmatch(string(detector)); m != nil {
				detectors[i] = bundle.Text(strings.ToLower(m[1]))
			}
		case "ocsf": // an analytic may be a whole service, whose findings differ by their types
			detectors[i] += categories
		}
	}
	if detectors != nil && !hasAlertsWithoutRule(r) {
		return detectors
	}
	if title := r.Get("Title"); title != "" {
		// A title such as "Multi-stage incident" says little without the categories.
		return append(detectors, "title\n"+title+categories)
	}
	return append(detectors, "")
}

// hasAlertsWithoutRule reports whether a Sentinel incident has another product's alerts, for which its own rules do not speak.
func hasAlertsWithoutRule(r *bundle.Record) bool {
	return r.Get("Tool") == "sentinel" && r.Get("Level") == "incident" &&
		slices.ContainsFunc(valuesOf(r, "Product"), func(product bundle.Text) bool { return !strings.Contains(string(product), "Sentinel") })
}

// valuesOf returns a field's values, sorted.
func valuesOf(r *bundle.Record, name bundle.Text) (values []bundle.Text) {
	for _, f := range r.Fields {
		if f.Name == name {
			values = append(values, f.Value)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// An incident's id in a history is its organisation, a slash and its own id. GUIDE's cases are
// named so. For a vendor's, the organisation is the tool, a colon and the tenant, if the export names one.

var vendors = []string{"defender", "sentinel", "ocsf"}

// CanLearn reports whether a history can have cases of a kind.
func CanLearn(kind string) bool { return kind == guide.Kind || slices.Contains(vendors, kind) }

// ID returns the id that an incident has as an [Example].
func ID(in *intake.Incident) bundle.Text {
	if in.Kind == guide.Kind {
		return in.ID // and its records need not be unpacked
	}
	return idOf(in.Kind, in.ID, in.Records())
}

func idOf(tool string, id bundle.Text, records []bundle.Part[bundle.Record]) bundle.Text {
	if tool == guide.Kind {
		return id
	}
	var tenant bundle.Text
	for i := 0; i < len(records) && tenant == ""; i++ {
		tenant = cmp.Or(records[i].Value.Get("TenantId"), records[i].Value.Get(incident.WorkspaceField))
	}
	return bundle.Text(tool+":"+url.PathEscape(strings.ToLower(string(tenant)))+"/") + cmp.Or(records[0].Value.Get("IncidentId"), id)
}

// Organisation returns the part of an example's id that names its organisation.
func Organisation(id bundle.Text) bundle.Text {
	organisation, _, _ := strings.Cut(string(id), "/")
	return bundle.Text(organisation)
}

func toolOf(id bundle.Text) string {
	if tool, _, found := strings.Cut(string(Organisation(id)), ":"); found && slices.Contains(vendors, tool) {
		return tool
	}
	return guide.Kind
}

// ownID returns the id that people know an incident by.
func ownID(id bundle.Text) bundle.Text {
	if toolOf(id) == guide.Kind {
		return id
	}
	_, own, _ := strings.Cut(string(id), "/")
	return bundle.Text(own)
}

func withoutTenant(id bundle.Text) bundle.Text { return bundle.Text(toolOf(id)) + ":/" + ownID(id) }
