package incident

import (
	_ "embed"
	"strings"
	"testing"

	"exhibit/internal/testkit/evidencetest"
)

var (
	//go:embed testdata/synthetic-defender-queue.csv
	queue string
	//go:embed testdata/synthetic-sentinel-table.csv
	securityIncident string
)

const workspace = "Workspace=/subscriptions/s/resourcegroups/g/providers/microsoft.operationalinsights/workspaces/w"

func TestDefendersPortal(t *testing.T) {
	r := evidencetest.Read(t, Readers, queue).Want(t, 2, 0).
		Has(t, "Tool=defender", "IncidentId=41", "Title=Odd sign-in involving one user", "Category=InitialAccess", "Category=CredentialAccess",
			"Assets=Accounts: kim", "Severity=medium", "utc=2024-03-01T10:05:00Z").
		Has(t, "IncidentId=42", "Title=", "Category=Malware")
	withholds(t, r, "incident.Classification", "incident.Determination", "incident.Tags", "incident.Active alerts")
}

func TestPowerShellsTable(t *testing.T) {
	const text = "#TYPE Microsoft.Graph.PowerShell.Models.MicrosoftGraphSecurityIncident\n" +
		`"AssignedTo","Classification","CreatedDateTime","DisplayName","Id","IncidentWebUrl","RedirectIncidentId","Severity","TenantId"` + "\n" +
		`"ANSWER","truePositive","13/03/2024 10:00:00","Odd","7","u","9","low","t1"` + "\n"
	withholds(t, evidencetest.Read(t, Readers, text).Want(t, 1, 0).Has(t, "IncidentId=7", "MergedInto=9", "TenantId=t1", "utc=2024-03-13T10:00:00Z"))
}

func TestSentinelsTableGivesEachIncidentsNewestRow(t *testing.T) {
	r := evidencetest.Read(t, Readers, securityIncident).Want(t, 2, 0).
		Has(t, "IncidentId=s1", "Severity=High", "DetectorId=r1", "DetectorId=r2", "Category=Execution", workspace,
			"utc=2024-03-01T10:00:00Z", "Updated=2024-03-13T09:00:00Z").
		Has(t, "IncidentId=s2", "IncidentNumber=8")
	withholds(t, r, "incident.Classification", "incident.ClassificationComment", "incident.Owner")
	if r.Skipped != 2 {
		t.Errorf("%d rows were skipped", r.Skipped)
	}
}

func TestSentinelsTableAsJSON(t *testing.T) {
	const row = `"IncidentName":"s1","IncidentNumber":7,"Title":"t","Severity":"Low","Classification":"TruePositive","CreatedTime":"2024-03-01T10:00:00Z",`
	for _, text := range []string{
		`[{` + row + `"RelatedAnalyticRuleIds":"[\"r1\"]","AdditionalData":"{\"tactics\":[\"Impact\"]}"}]`,
		`{` + row + `"RelatedAnalyticRuleIds":["r1"],"AdditionalData":{"tactics":["Impact"]}}`,
	} {
		withholds(t, evidencetest.Read(t, Readers, text).Want(t, 1, 0).Has(t, "IncidentId=s1", "DetectorId=r1", "Category=Impact", "utc=2024-03-01T10:00:00Z"))
	}
}

func TestARowThatIsCutOrNamesNoIncidentIsLost(t *testing.T) {
	header, rows, _ := strings.Cut(queue, "\n")
	withholds(t, evidencetest.Read(t, Readers, header+"\n"+strings.Replace(rows, ",41,", ",,", 1)+"Cut,43,ANSWER\nTotal,83"+strings.Repeat(",", 15)).Want(t, 1, 3))
}

func TestOCSFIncident(t *testing.T) {
	const text = `{"class_uid":2005,"time":1709287200000,"severity_id":4,"verdict":"True Positive","comment":"ANSWER","assignee":{"name":"ANSWER"},` +
		`"finding_info_list":[{"uid":"f1","title":"Odd","analytic":{"uid":"d1"}},{"uid":"f2"}],"observables":[{"type_id":2,"value":"203.0.113.9"}]}`
	withholds(t, evidencetest.Read(t, Readers, text).Want(t, 4, 0).Has(t, "Level=incident", "IncidentId=f1", "Severity=High").
		Has(t, "Level=alert", "IncidentId=f1", "AlertId=f1", "DetectorId=d1", "utc=2024-03-01T10:00:00Z").Has(t, "IncidentId=f1", "AlertId=f2").
		Has(t, "IpAddress=203.0.113.9"), "incident.verdict", "incident.comment")
}
