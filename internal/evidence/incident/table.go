package incident

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/plain"
)

// A table is a list of incidents without their alerts, as a portal or a query saves it. Its rows are given the names of
// the vendor's API, and are then read like the API's.
type table struct {
	format, tool string
	// A file is such a table if it has all the folded columns in marks, and one of those in signs, if there are any.
	marks, signs string
	// paths gives the API's path for each folded column that has another name there.
	paths map[string]string
	// inUTC is true if its times are in UTC unless their column says otherwise.
	inUTC bool
	read  func(w *writer, row *object)
}

var (
	defenderQueue = table{
		format: "Defender XDR incidents (the portal's CSV)", tool: "defender", marks: "incidentid incidentname severity", read: readDefenderRow,
		paths: map[string]string{
			"incidentid": "id", "incidentname": "displayName", "creationtime": "createdDateTime", "lastupdatetime": "lastUpdateDateTime",
			"firstactivity": "firstActivityDateTime", "lastactivity": "lastActivityDateTime", "impactedassets": "impactedAssets",
			"servicesources": "serviceSources", "detectionsources": "detectionSources", "tenantid": "tenantId",
		},
	}
	// PowerShell's Export-Csv keeps Graph's names.
	graphTable = table{format: "Defender XDR incidents (PowerShell's CSV)", tool: "defender", marks: "id displayname incidentweburl", inUTC: true, read: readDefenderRow}

	sentinelTable = table{
		format: "Sentinel incidents (the SecurityIncident table)", tool: "sentinel", marks: "incidentnumber title severity", inUTC: true, read: (*writer).sentinelIncident,
		signs: "incidentname providerincidentid incidenturl relatedanalyticruleids classification",
		paths: map[string]string{
			"incidentname": "name", "createdtime": "createdTimeUtc", "lastmodifiedtime": "lastModifiedTimeUtc",
			"firstactivitytime": "firstActivityTimeUtc", "lastactivitytime": "lastActivityTimeUtc", "timegenerated": "timeGenerated",
			"incidentnumber": "incidentNumber", "incidenturl": "incidentUrl", "tenantid": "tenantId",
			"relatedanalyticruleids": "relatedAnalyticRuleIds", "additionaldata": "additionalData",
		},
	}
)

func (t table) Format() string { return t.format }

// isShownBy reports whether a file is this table. The function has says whether the file has some columns.
func (t table) isShownBy(has func(columns ...string) bool) bool {
	marks := strings.Fields(t.marks)
	return has(marks...) && (t.signs == "" || slices.ContainsFunc(strings.Fields(t.signs), func(sign string) bool { return has(append(marks, sign)...) }))
}

func (t table) isCSV(f *evidence.File) bool {
	lines := evidence.FirstLines(f)
	return t.isShownBy(func(columns ...string) bool { return plain.Find(lines, columns...) != nil })
}

// Recognises accepts CSV, and JSON only from Log Analytics. Defender's JSON has its own reader.
func (t table) Recognises(f *evidence.File) bool {
	if isCSV := t.isCSV(f); isCSV || t.tool != "sentinel" {
		return isCSV
	}
	names := map[string]bool{}
	for _, field := range evidence.FirstObject(f) {
		names[evidence.Fold(string(field.Name))] = true
	}
	return t.isShownBy(func(columns ...string) bool {
		return !slices.ContainsFunc(columns, func(column string) bool { return !names[column] })
	})
}

// Read takes only the newest row of each incident: Sentinel adds one at every change.
func (t table) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	eachRow := evidence.EachFlat
	if t.isCSV(f) {
		if eachRow = plain.EachRow; plain.Columns(f) == nil {
			return errors.New("it has a header, and no rows that fit it")
		}
	}
	w := &writer{out: out, clock: out, tool: t.tool}
	// each makes one pass over the rows. The order of dates and each incident's newest row must be known before any is
	// read.
	each := func(out *evidence.Sink, use func(n int, row *object)) error {
		n := 0
		return eachRow(ctx, f, out, func(position string, cells []bundle.Field) error {
			n++
			use(n, t.rowOf(w, position, cells))
			return w.err
		})
	}
	var orders evidence.DateOrders
	if err := each(new(evidence.Sink), func(_ int, row *object) {
		for _, path := range timePaths {
			orders.Note(row.get(path))
		}
	}); err != nil {
		return err
	}
	w.order = orders.Order()
	newest := map[[2]string]version{}
	if err := each(new(evidence.Sink), func(n int, row *object) {
		now := version{n, w.timeOf(row.get(updatedPaths...)), w.timeOf(row.get("timeGenerated"))}
		if key := keyOf(row); !now.isBefore(newest[key]) {
			newest[[2]string{strings.Clone(key[0]), strings.Clone(key[1])}] = now
		}
	}); err != nil {
		return err
	}
	return each(out, func(n int, row *object) {
		switch key := keyOf(row); {
		case key[1] == "":
			out.Lose(row.position, errors.New("it names no incident"))
		case !slices.Contains(severities, evidence.Fold(row.get("severity"))) && w.timeOf(row.get(timePaths...)).IsZero():
			out.Lose(row.position, errors.New("it has neither a time nor a severity, and may be a spreadsheet's totals"))
		case newest[key].row != n:
			out.Skipped++
		default:
			w.spellUpdate(row)
			t.read(w, row)
		}
	})
}

var (
	severities   = strings.Fields("informational low medium high unknown")
	updatedPaths = []string{"lastUpdateDateTime", "lastModifiedTimeUtc"}
	timePaths    = append(strings.Fields("createdDateTime firstActivityDateTime lastActivityDateTime createdTimeUtc firstActivityTimeUtc lastActivityTimeUtc timeGenerated"), updatedPaths...)
)

// A version is one of an incident's rows.
type version struct {
	row              int
	updated, written time.Time
}

func (v version) isBefore(other version) bool {
	return v.updated.Before(other.updated) || v.updated.Equal(other.updated) && v.written.Before(other.written)
}

// keyOf returns a row's tenant and incident.
func keyOf(row *object) [2]string {
	return [2]string{row.get("tenantId"), row.get("name", "id", "incidentNumber")}
}

// rowOf gives a row the API's names. It also sets the writer's clock to UTC, if the columns' names say so.
func (t table) rowOf(w *writer, position string, cells []bundle.Field) *object {
	row, inUTC := &object{position: position}, t.inUTC
	for _, cell := range cells {
		name, zone := evidence.SplitZone(string(cell.Name))
		if zone != "" {
			inUTC = zone == "UTC"
		}
		if path := t.paths[evidence.Fold(name)]; path != "" {
			name = path
		}
		value := strings.TrimSpace(string(cell.Value))
		if name == "id" || name == "incidentNumber" {
			value = integer(value)
		}
		row.fields = append(row.fields, expand(name, value)...)
	}
	if inUTC && w.clock == w.out {
		w.clock = evidence.InUTC()
	}
	return row
}

// expand gives the values in a cell that holds JSON, as Log Analytics writes a list or an object.
func expand(name, value string) []bundle.Field {
	if name == "relatedAnalyticRuleIds" || name == "additionalData" {
		if fields, err := evidence.Flatten([]byte(`{"` + name + `":` + value + `}`)); err == nil {
			return fields
		}
	}
	return []bundle.Field{{Name: bundle.Text(name), Value: bundle.Text(value)}}
}

func (w *writer) timeOf(text string) time.Time {
	var r evidence.Record
	w.clock.SetTimeInOrder(&r, text, w.order)
	return r.Time
}

// spellUpdate rewrites the time of the last change as RFC 3339. Exports are compared by it later, without the other
// rows that settle its order and zone.
func (w *writer) spellUpdate(row *object) {
	for i, f := range row.fields {
		if slices.ContainsFunc(updatedPaths, func(path string) bool { return strings.EqualFold(path, string(f.Name)) }) {
			if at := w.timeOf(string(f.Value)); !at.IsZero() {
				row.fields[i].Value = bundle.Text(at.Format(time.RFC3339Nano))
			}
		}
	}
}
