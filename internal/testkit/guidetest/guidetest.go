// Package guidetest writes synthetic files in GUIDE's layout, for tests. It
// states the layout itself, so that it does not share a mistake with the reader.
package guidetest

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"exhibit/internal/evidence/collection"
)

// Each column, and what a row has there unless it says otherwise.
const layout = `Id=7 OrgId=1 IncidentId=2 AlertId=3 Timestamp=2024-06-01T10:00:00.000Z DetectorId=4 AlertTitle=6
	Category=InitialAccess MitreTechniques= IncidentGrade= ActionGrouped= ActionGranular= EntityType=CloudLogonRequest
	EvidenceRole=Related DeviceId=98799 Sha256=138268 IpAddress=360606 Url=160396 AccountSid=441377 AccountUpn=673934
	AccountObjectId=425863 AccountName=453297 DeviceName=153085 NetworkMessageId=529644 EmailClusterId= RegistryKey=1631
	RegistryValueName=635 RegistryValueData=860 ApplicationId=2251 ApplicationName=3421 OAuthApplicationId=881
	ThreatFamily= FileName=289573 FolderPath=117668 ResourceIdName=3586 ResourceType= Roles= OSFamily=5 OSVersion=66
	AntispamDirection= SuspicionLevel= LastVerdict= CountryCode=242 State=1445 City=10630 Usage=Public`

var columns, defaults = func() (names, values []string) {
	for pair := range strings.FieldsSeq(layout) {
		name, value, _ := strings.Cut(pair, "=")
		names, values = append(names, name), append(values, value)
	}
	return names, values
}()

// A Row gives the cells that differ from a bare row's.
type Row map[string]string

// R makes a row from "Column=value" pairs with spaces between them.
func R(pairs string) Row {
	r := Row{}
	for pair := range strings.FieldsSeq(pairs) {
		name, value, _ := strings.Cut(pair, "=")
		r[name] = value
	}
	return r
}

func (r Row) cells() []string {
	cells := make([]string, len(columns))
	for i, name := range columns {
		cells[i] = cmp.Or(r[name], defaults[i])
	}
	return cells
}

// Table returns the header and the rows as cells.
func Table(rows ...Row) [][]string {
	table := [][]string{append([]string(nil), columns...)}
	for _, r := range rows {
		table = append(table, r.cells())
	}
	return table
}

// Format writes a table as CSV.
func Format(table [][]string, comma rune) []byte {
	var b bytes.Buffer
	w := csv.NewWriter(&b)
	w.Comma = comma
	_ = w.WriteAll(table) // writing to a bytes.Buffer cannot fail
	return b.Bytes()
}

// CSV returns a clean file.
func CSV(rows ...Row) []byte { return Format(Table(rows...), ',') }

// Input offers data to intake.
func Input(name string, data []byte) collection.Input {
	return collection.Input{Path: name, Name: name, Data: data}
}

// spread writes rows in no order, over incidents whose sizes have a heavy tail. cells makes one.
func spread(out io.Writer, incidents, rows int, seed uint64, cells func(random *rand.Rand, incident, alert int) []string) error {
	random := rand.New(rand.NewPCG(seed, 0))
	large := rand.NewZipf(random, 1.01, float64(1+incidents/200), uint64(incidents-1))
	w := csv.NewWriter(out)
	_ = w.Write(columns) // Flush reports any error
	for i := range rows {
		incident := i
		if i >= incidents {
			incident = int(large.Uint64())
		}
		_ = w.Write(cells(random, incident, incident*1000+random.IntN(1+random.IntN(200))))
	}
	w.Flush()
	return w.Error()
}

// Multiply writes any number of incidents from the rows of a real file. Each incident takes its organisation and
// grade from one of those, each alert its time, title and techniques from another, and each row its evidence from a third.
func Multiply(out io.Writer, real []byte, incidents, rows int, seed uint64) error {
	table, err := csv.NewReader(bytes.NewReader(real)).ReadAll()
	if err != nil || len(table) < 2 || !slices.Equal(table[0], columns) {
		return cmp.Or(err, errors.New("the sample is not in GUIDE's layout"))
	}
	table = table[1:]
	at := func(name string) int { return slices.Index(columns, name) }
	id, org, incidentID, alertID, grade, evidence := at("Id"), at("OrgId"), at("IncidentId"), at("AlertId"), at("IncidentGrade"), at("EntityType")
	return spread(out, incidents, rows, seed, func(random *rand.Rand, incident, alert int) []string {
		own := table[incident%len(table)]
		cells := slices.Concat(table[(incident+alert)%len(table)][:evidence], table[random.IntN(len(table))][evidence:])
		cells[id], cells[org], cells[grade] = strconv.Itoa(incident), own[org], own[grade]
		cells[incidentID], cells[alertID] = strconv.Itoa(incident), strconv.Itoa(alert)
		return cells
	})
}

// Generate writes any number of incidents whose values are all made up.
func Generate(out io.Writer, incidents, rows int, seed uint64) error {
	return spread(out, incidents, rows, seed, func(random *rand.Rand, incident, alert int) []string {
		pick := func(options ...string) string { return options[random.IntN(len(options))] }
		value := func() string { return strconv.Itoa(1_000_000 + incident*64 + random.IntN(64)) }
		r := Row{
			"Id": strconv.Itoa(incident * 8589934), "OrgId": strconv.Itoa(incident % 997), "IncidentId": strconv.Itoa(incident),
			"AlertId": strconv.Itoa(alert), "DetectorId": strconv.Itoa(alert % 311), "AlertTitle": strconv.Itoa(alert % 4999),
			"Timestamp":       time.Unix(1717200000+int64(alert%99991)*13, 0).UTC().Format("2006-01-02T15:04:05.000Z"),
			"Category":        []string{"InitialAccess", "Exfiltration", "SuspiciousActivity", "CommandAndControl", "Malware"}[alert%5],
			"MitreTechniques": []string{"", "T1078;T1078.004", "T1566.002", "", fmt.Sprintf("T1%03d", alert%600)}[alert/5%5],
			"IncidentGrade":   []string{"TruePositive", "BenignPositive", "FalsePositive"}[incident%3],
			"EntityType":      pick("Ip", "User", "MailMessage", "Machine", "Url", "File"), "EvidenceRole": pick("Related", "Impacted"),
		}
		for _, name := range map[string][]string{
			"Ip": {"IpAddress", "City"}, "User": {"AccountSid", "AccountUpn", "AccountObjectId", "AccountName"},
			"MailMessage": {"AccountUpn", "NetworkMessageId"}, "Machine": {"DeviceName"}, "Url": {"Url"}, "File": {"Sha256", "FileName", "FolderPath"},
		}[r["EntityType"]] {
			r[name] = value()
		}
		if random.IntN(5) == 0 {
			r["SuspicionLevel"], r["LastVerdict"] = pick("Suspicious", ""), pick("Suspicious", "Suspicious", "Malicious", "NoThreatsFound")
		}
		return r.cells()
	})
}
