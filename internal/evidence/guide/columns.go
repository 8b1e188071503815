package guide

import (
	"fmt"
	"strings"
	"time"

	"exhibit/internal/base/lazyregexp"
)

type column struct {
	name string
	// absent is the number that GUIDE writes where there is no value.
	absent string
}

// The columns that say which incident and alert a row belongs to, and when.
const (
	orgColumn = iota
	incidentColumn
	alertColumn
	timeColumn
)

// evidenceColumns become a record's fields, in this order.
var evidenceColumns = [...]column{
	{"OrgId", ""}, {"IncidentId", ""}, {"AlertId", ""}, {"Timestamp", ""},
	{"DetectorId", ""}, {"AlertTitle", ""}, {"Category", ""}, {"MitreTechniques", ""},
	{"EntityType", ""}, {"EvidenceRole", ""},
	{"DeviceId", "98799"}, {"Sha256", "138268"}, {"IpAddress", "360606"}, {"Url", "160396"},
	{"AccountSid", "441377"}, {"AccountUpn", "673934"}, {"AccountObjectId", "425863"}, {"AccountName", "453297"},
	{"DeviceName", "153085"}, {"NetworkMessageId", "529644"}, {"EmailClusterId", ""},
	{"RegistryKey", "1631"}, {"RegistryValueName", "635"}, {"RegistryValueData", "860"},
	{"ApplicationId", "2251"}, {"ApplicationName", "3421"}, {"OAuthApplicationId", "881"},
	{"ThreatFamily", ""}, {"FileName", "289573"}, {"FolderPath", "117668"},
	{"ResourceIdName", "3586"}, {"ResourceType", ""}, {"Roles", ""}, {"OSFamily", "5"}, {"OSVersion", "66"},
	{"AntispamDirection", ""}, {"SuspicionLevel", ""}, {"LastVerdict", ""},
	{"CountryCode", "242"}, {"State", "1445"}, {"City", "10630"},
}

// removedColumns never reach a record. Three are the analyst's answer. Id only
// repeats OrgId and IncidentId, and Usage is the data set's own split.
var removedColumns = []string{"Id", "IncidentGrade", "ActionGrouped", "ActionGranular", "Usage"}

// A row is the cells of the evidence columns. An absent value is "".
type row [len(evidenceColumns)]string

// A spreadsheet writes 98799 as 98799.0, 98,799 or 9.9E+04. Read as it stands,
// that would split an incident, or join every alert on "no device".
var (
	reformatted = lazyregexp.New(`^([0-9]+[.,]0+|[0-9]([.,][0-9]+)?[eE]\+?[0-9]+|[0-9]{1,3}([.,'\x{a0}\x{202f} ][0-9]{3})+([.,]0+)?)$`)
	zeroCents   = lazyregexp.New(`[.,]0{1,2}$`)
)

func isReformatted(cell string) bool {
	// Nearly every cell is plain digits, and this spares it the pattern.
	for i := range len(cell) {
		if cell[i] < '0' || cell[i] > '9' {
			return reformatted.MatchString(cell)
		}
	}
	return false
}

func digitsOf(cell string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, zeroCents().ReplaceAllString(cell, ""))
}

// check blanks the absent values, refuses a row that is incomplete or that a spreadsheet has changed, and returns the
// row's time.
func (r *row) check() (time.Time, error) {
	for i, c := range &evidenceColumns {
		isKey := i < timeColumn
		switch cell := r[i]; {
		case i <= timeColumn && cell == "":
			return time.Time{}, fmt.Errorf("%s is empty", c.name)
		case cell == c.absent:
			r[i] = ""
		case (isKey || c.absent != "") && isReformatted(cell) && (isKey || strings.Contains(cell, "+") || digitsOf(cell) == c.absent):
			return time.Time{}, fmt.Errorf("%s is %.40q, a whole number that a spreadsheet has reformatted; export that column as text", c.name, cell)
		}
	}
	if strings.Contains(r[orgColumn], "/") {
		return time.Time{}, fmt.Errorf("OrgId %.40q has a slash, so its incident's name would be ambiguous", r[orgColumn])
	}
	return parseTime(r[timeColumn])
}

// GUIDE's own form, then those of strftime, pandas, PostgreSQL and BigQuery.
var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700",
	"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z0700", "2006-01-02 15:04:05Z07", "2006-01-02 15:04:05 UTC",
}

func parseTime(cell string) (time.Time, error) {
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, cell); err == nil && t.Year() > 1 && t.Year() < 9999 {
			return t.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("the Timestamp %.40q is not a date and time with a zone, such as 2024-06-06T17:32:50Z", cell)
}
