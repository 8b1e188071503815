package incident

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/evidence/grade"
	"exhibit/internal/testkit/evidencetest"
)

// In these, ANSWER stands wherever an analyst can write.
var (
	//go:embed testdata/synthetic-defender.json
	defender string
	//go:embed testdata/synthetic-sentinel.json
	sentinel string
	//go:embed testdata/synthetic-ocsf.json
	ocsf string

	sha256 = "Sha256=" + strings.Repeat("ab", 32)
)

func withholds(t *testing.T, r *evidencetest.Result, removed ...bundle.Text) {
	t.Helper()
	for _, word := range []string{"answer", "positive", "verdict_", "status"} {
		if all := fmt.Sprint(r.Records); strings.Contains(strings.ToLower(all), word) {
			t.Fatalf("%q is in %s", word, all)
		}
	}
	for _, name := range removed {
		if !slices.Contains(r.Removed, name) {
			t.Errorf("%s is not named among %q", name, r.Removed)
		}
	}
}

func TestDefender(t *testing.T) {
	r := evidencetest.Read(t, Readers, defender).Want(t, 6, 0).
		Has(t, "Level=incident", "IncidentId=42", "Severity=high", "utc=2024-03-01T10:05:00.1234567Z").
		Has(t, "Level=alert", "IncidentId=41", "AlertId=a1", "Technique=T1059.001", "Technique=T1105", "DetectorId=d1").
		Has(t, "EntityType=Machine", "AlertId=a1", "DeviceName=pc1.example.test", "source.osPlatform=Windows11", "utc=2024-03-01T10:00:00Z").
		Has(t, "EntityType=Process", "CommandLine=odd.exe -c", `FolderPath=C:\Temp`, "AccountName=kim", sha256).
		Has(t, "EntityType=Ip", "IpAddress=203.0.113.9", "LastVerdict=suspicious")
	withholds(t, r, "incident.classification", "incident.determination", "incident.comments", "incident.fieldOfTomorrow", "alert.classification")
}

func TestSentinel(t *testing.T) {
	trigger := `{"objectSchemaType":"Incident","incidentUpdates":{"comments":["ANSWER"]},"object":` + sentinel + "}"
	for _, text := range []string{sentinel, `{"value":[` + sentinel + `],"nextLink":null}`, trigger} {
		r := evidencetest.Read(t, Readers, text).Want(t, 5, 0).
			Has(t, "Level=incident", "IncidentId=s1", "IncidentNumber=7", "Category=Execution", "Description=").
			Has(t, "Level=alert", "AlertId=a1", "Technique=T1078", "Technique=T1110.003").
			Has(t, "EntityType=Machine", "DeviceName=pc1", "AlertId=a1").Has(t, "EntityType=User", "AccountName=kim").Has(t, sha256)
		withholds(t, r, "incident.classification", "incident.classificationComment", "incident.Comments", "incident.description", "evidence.bookmark")
	}
}

func TestOCSF(t *testing.T) {
	r := evidencetest.Read(t, Readers, ocsf).Want(t, 4, 0).
		Has(t, "Level=alert", "IncidentId=f1", "Technique=T1059", "Category=Execution", "utc=2024-03-01T10:00:00Z").
		Has(t, "EntityType=Process", "ProcessId=804", sha256).Has(t, "EntityType=Ip", "IpAddress=203.0.113.9").Has(t, "ResourceId=r1")
	withholds(t, r, "alert.verdict", "alert.comment", "alert.status_id", "alert.activity_id", "evidence.verdict_id")
}

func TestOCSFWithOnlyNumbers(t *testing.T) {
	const text = `{"Findings":[{"class_uid":2004.0,"time":1709287200000.0,"severity_id":5.0,"finding_info":{"uid":"f1.0"},` +
		`"observables":[{"type_id":2.0,"value":"203.0.113.0"}],"evidences":[{"process":{"pid":804.0}}]}],"NextToken":"t"}`
	r := evidencetest.Read(t, Readers, text).Want(t, 3, 0).Has(t, "IncidentId=f1.0", "Severity=Critical", "SeverityId=5", "utc=2024-03-01T10:00:00Z").
		Has(t, "IpAddress=203.0.113.0").Has(t, "ProcessId=804")
	if len(r.More) != 1 {
		t.Errorf("it says %q", r.More)
	}
	if other := evidencetest.Read(t, Readers, strings.Replace(text, "2004.0", "2004.5", 1)); other.Format != "" {
		t.Errorf("class 2004.5 was taken for %s", other.Format)
	}
}

func TestMergedIncidents(t *testing.T) {
	const text = `{"id":"1","incidentWebUrl":"u","redirectIncidentId":"2"}{"id":"2","incidentWebUrl":"u","redirectIncidentId":"2"}`
	evidencetest.Read(t, Readers, text).Want(t, 2, 0).Has(t, "IncidentId=1", "MergedInto=2").Has(t, "IncidentId=2", "MergedInto=")
}

func TestRepliesWithNoRecord(t *testing.T) {
	const refusal = "error reply of an API"
	for text, want := range map[string]string{
		`{"@odata.context":"c","value":[]}`:                                      EmptyFormat,
		`{"Findings":[]}`:                                                        EmptyFormat,
		`{"kind":"admin#reports#activities","etag":"e"}`:                         EmptyFormat,
		`{"error":{"code":"Throttled","message":"m","innerError":{"date":"d"}}}`: refusal,
		`{"error":"Throttled","error_description":"m","timestamp":"t"}`:          refusal,
		`{"errorCode":"Throttled","errorSummary":"m","errorCauses":[]}`:          refusal,
		`{"__type":"Throttled","message":"m"}`:                                   refusal,
		`{"value":[`:                                                             "",
		`{"value":[],"user":"kim"}`:                                              "",
		`{}`:                                                                     "",
		`{"error":{"code":"1","message":"m"},"user":"kim"}`:                      "",
		strings.Repeat(`{"error":{"code":"1","message":"m"}}`+"\n", 2):           "",
	} {
		if r := evidencetest.Read(t, Readers, text); r.Format != want || r.Read > 0 || strings.Contains(fmt.Sprint(r.Err), `"Throttled"`) != (want == refusal) {
			t.Errorf("%s is %q, with %d records and the error %v", text, r.Format, r.Read, r.Err)
		}
	}
}

func TestRealExports(t *testing.T) {
	for name, records := range map[string]int{"ocsf/guardduty.json": 5, "ocsf/okta.json": 3, "sentinel/incidents.json": 1} {
		text := evidencetest.Real(t, name)
		evidencetest.Read(t, Readers, text).Want(t, records, 0)
		evidencetest.AsSaved(t, Readers, text)
	}
}

func TestAsSaved(t *testing.T) {
	for _, text := range []string{defender, sentinel, ocsf, queue, securityIncident} {
		evidencetest.AsSaved(t, Readers, text)
	}
}

func TestCutExportKeepsWholeIncidents(t *testing.T) {
	withholds(t, evidencetest.Read(t, Readers, defender[:strings.LastIndex(defender, "resolvingComment")]).Want(t, 5, 1))
}

func TestAnExportThatSaysThereIsMore(t *testing.T) {
	const one = `{"id":"1","incidentWebUrl":"u","displayName":"a","severity":"low"%s}`
	whole := fmt.Sprintf(one, "")
	for text, want := range map[string]string{
		`{"value":[` + whole + `],"@odata.nextLink":null}`:                                                                      "",
		`{"@odata.count":1,"value":[` + whole + `]}`:                                                                            "",
		`{"value":[` + whole + `],"@odata.nextLink":"u"}` + "\n" + `{"value":[` + whole + `]}`:                                  "",
		`{"value":[` + whole + `],"@odata.nextLink":"u"}`:                                                                       "another page follows",
		`{"nextLink":"u","value":[` + whole + `]}`:                                                                              "another page follows",
		`{"@odata.count":900,"@odata.nextLink":"u","value":[` + whole + `]}`:                                                    "900 entries in all, and has 1",
		fmt.Sprintf(one, `,"alerts":[],"alerts@odata.nextLink":"u"`):                                                            "an incident has more",
		fmt.Sprintf(one, `,"alerts":[{"id":"a","evidence@odata.nextLink":"u"}]`):                                                "an alert has more",
		`{"name":"s","properties":{"title":"a","incidentNumber":1,"additionalData":{"alertsCount":2},"alerts":[{"name":"a"}]}}`: "an incident has more",
	} {
		if got := strings.Join(evidencetest.Read(t, Readers, text).More, "; "); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s says %q, want %q", text, got, want)
		}
	}
}

func TestStrayEntryIsLost(t *testing.T) {
	withholds(t, evidencetest.Read(t, Readers, ocsf+`{"class_uid":2005,"comment":"ANSWER"}`).Want(t, 4, 1))
}

func FuzzRead(f *testing.F) {
	evidencetest.Fuzz(f, Readers, func(t *testing.T, r *evidencetest.Result) {
		for _, record := range r.Records {
			for _, field := range record.Fields {
				if record.Incident == "" || strings.HasPrefix(string(field.Name), "source.") && grade.InExport(string(field.Name), "") {
					t.Errorf("the record has no incident, or the field %s: %v", field.Name, record)
				}
			}
		}
	}, defender, sentinel, ocsf, queue, securityIncident)
}
