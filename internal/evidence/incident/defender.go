package incident

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"exhibit/bundle"
)

// The paths are those of Microsoft Graph's security.incident, security.alert and security.alertEvidence.
var (
	defenderIncident = newNames(map[string]string{
		used: "id @odata.type @odata.context incidentWebUrl createdDateTime", "Title": "displayName", "Severity": "severity", "TenantId": "tenantId",
		"Updated": "lastUpdateDateTime", MergedField: "redirectIncidentId",
	})
	// The portal's list also sums up an incident's alerts.
	defenderRow = with(defenderIncident, newNames(map[string]string{
		used: "categories", "Category": "category", "Assets": "impactedAssets", "Product": "serviceSources", "DetectionSource": "detectionSources",
		"FirstActivity": "firstActivityDateTime", "LastActivity": "lastActivityDateTime",
	}))
	defenderAlert = newNames(map[string]string{
		used:    "id @odata.type @odata.context incidentId incidentWebUrl alertWebUrl providerAlertId firstActivityDateTime",
		"Title": "title", "Description": "description", "Severity": "severity", "Category": "category categories",
		"Technique": "mitreTechniques", "DetectorId": "detectorId", "Product": "serviceSource", "DetectionSource": "detectionSource",
		"ThreatFamily": "threatFamilyName", "ThreatName": "threatDisplayName", "Actor": "actorDisplayName",
		"Created": "createdDateTime", "LastActivity": "lastActivityDateTime", "Updated": "lastUpdateDateTime", "TenantId": "tenantId",
	})
	defenderEvidence = newNames(map[string]string{
		// The verdict is that of Defender's automated investigation. No analyst can set it.
		used: "@odata.type", "Role": "roles", "LastVerdict": "verdict",
		"DeviceName": "deviceDnsName", "DeviceId": "mdeDeviceId", "IpAddress": "ipAddress senderIp", "Url": "url urls",
		"AccountName": "userAccount.accountName", "AccountDomain": "userAccount.domainName", "AccountSid": "userAccount.userSid",
		"AccountUpn": "userAccount.userPrincipalName", "AccountObjectId": "userAccount.azureAdUserId",
		"Mailbox": "primaryAddress recipientEmailAddress", "Sender": "p1Sender.emailAddress p2Sender.emailAddress",
		"Subject": "subject", "NetworkMessageId": "networkMessageId",
		"FileName": "fileDetails.fileName imageFile.fileName", "FolderPath": "fileDetails.filePath imageFile.filePath",
		"Sha256": "fileDetails.sha256 imageFile.sha256", "Sha1": "fileDetails.sha1 imageFile.sha1",
		"ProcessId": "processId", "ParentProcessId": "parentProcessId", "CommandLine": "processCommandLine",
		"ParentFileName": "parentProcessImageFile.fileName",
		"RegistryKey":    "registryKey", "RegistryValueName": "registryValueName", "RegistryValueData": "registryValue",
		"ApplicationId": "appId", "ResourceId": "resourceId",
	})
	// The other types are Graph's own names, capitalised and without "Evidence".
	defenderTypes = map[string]string{"device": "Machine", "analyzedMessage": "MailMessage"}
)

func isDefenderAlert(o *object) bool {
	return strings.HasSuffix(o.get("@odata.type"), "graph.security.alert") ||
		o.get("incidentId") != "" && o.get("alertWebUrl", "providerAlertId", "serviceSource") != ""
}

func isDefender(entry []byte) bool {
	o, _ := parse("", entry, "alerts", "evidence")
	return o.get("id") != "" && (isDefenderAlert(o) || strings.HasSuffix(o.get("@odata.type"), "graph.security.incident") ||
		o.get("incidentWebUrl") != "" ||
		o.get("displayName") != "" && o.get("severity") != "" && (len(o.children) > 0 || o.get("determination", "classification") != ""))
}

func readDefender(w *writer, position string, entry []byte) {
	o := w.open(position, entry, "alerts", "evidence")
	switch {
	case o == nil:
	case isDefenderAlert(o):
		w.tenant = o.get("tenantId")
		w.defenderAlert(o, o.get("incidentId"))
	default:
		id := w.defenderIncident(o, defenderIncident)
		w.each(o, "alerts", "alert", func(alert *object) { w.defenderAlert(alert, id) }, "evidence")
	}
}

func (w *writer) defenderIncident(o *object, known names) (id string) {
	w.tenant, id = o.get("tenantId"), o.get("id")
	// An incident that redirects to itself was not merged into another.
	o.fields = slices.DeleteFunc(o.fields, func(f bundle.Field) bool {
		return strings.EqualFold(string(f.Name), "redirectIncidentId") && string(f.Value) == id
	})
	w.summary(o, "incident", id, "", known, "createdDateTime", "firstActivityDateTime", "lastActivityDateTime")
	return id
}

// readDefenderRow spells the portal's "Initial access, Execution" as Graph spells an alert's category.
func readDefenderRow(w *writer, row *object) {
	for category := range strings.SplitSeq(row.get("categories"), ",") {
		name := ""
		for word := range strings.FieldsSeq(category) {
			name += capitalised(word)
		}
		row.fields = append(row.fields, bundle.Field{Name: "category", Value: bundle.Text(name)})
	}
	w.defenderIncident(row, defenderRow)
}

func capitalised(word string) string {
	_, size := utf8.DecodeRuneInString(word)
	return strings.ToUpper(word[:size]) + word[size:]
}

func (w *writer) defenderAlert(o *object, incident string) {
	alert := w.summary(o, "alert", incident, o.get("id"), defenderAlert, "firstActivityDateTime", "createdDateTime")
	w.each(o, "evidence", "evidence", func(item *object) {
		kind := item.get("@odata.type", "additionalProperties.@odata.type")
		kind = strings.TrimSuffix(kind[strings.LastIndex(kind, ".")+1:], "Evidence")
		w.item(item, alert, cmp.Or(defenderTypes[kind], capitalised(kind)), defenderEvidence)
	})
}
