package incident

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// The paths are those of the SecurityInsights REST API, without "properties.".
var (
	sentinelIncident = newNames(map[string]string{
		used: "id name etag type incidentUrl createdTimeUtc", "Title": "title", "Description": "description", "Severity": "severity",
		"IncidentNumber": "incidentNumber", "Category": "additionalData.tactics", "Technique": "additionalData.techniques",
		"Product": "additionalData.alertProductNames", "DetectorId": "relatedAnalyticRuleIds",
		"FirstActivity": "firstActivityTimeUtc", "LastActivity": "lastActivityTimeUtc", "Updated": "lastModifiedTimeUtc", WorkspaceField: workspacePath,
	})
	sentinelAlert = newNames(map[string]string{
		used: "id name type kind systemAlertId friendlyName startTimeUtc", "Title": "alertDisplayName", "Description": "description",
		"Severity": "severity", "Category": "tactics", "Technique": "techniques additionalData.mitreTechniques", "DetectorId": "alertType", "Product": "productName",
		"Created": "timeGenerated", "LastActivity": "endTimeUtc", "Updated": "processingEndTime",
	})
	sentinelEntity = newNames(map[string]string{
		used: "id type kind", "DeviceName": "hostName", "AccountName": "accountName", "AccountDomain": "ntDomain",
		"AccountSid": "sid", "AccountObjectId": "aadUserId", "AccountUpn": "upn additionalData.userPrincipalName",
		"DeviceId": "additionalData.mdatpDeviceId", "IpAddress": "address senderIP", "Url": "url urls", "Domain": "domainName",
		"Mailbox": "mailboxPrimaryAddress recipient", "Sender": "p1Sender p2Sender", "Subject": "subject", "NetworkMessageId": "networkMessageId",
		"FileName": "fileName", "FolderPath": "directory", "ProcessId": "processId", "CommandLine": "commandLine",
		"RegistryKey": "key", "RegistryValueName": "valueName", "RegistryValueData": "valueData", "ApplicationId": "appId", "ResourceId": "resourceId",
		"Role": "roles additionalData.roles", "LastVerdict": "lastVerdict additionalData.lastVerdict", "SuspicionLevel": "suspicionLevel additionalData.suspicionLevel",
	})
	sentinelTypes = map[string]string{"Host": "Machine", "Account": "User"}
	hashNames     = map[string]string{"SHA256": "Sha256", "SHA1": "Sha1", "MD5": "Md5"}

	// The API lists alerts and entities apart. Playbooks and scripts put them in the incident.
	sentinelAlerts   = []string{"properties.alerts", "alerts"}
	sentinelEntities = []string{"properties.relatedEntities", "properties.entities", "relatedEntities", "entities"}
	sentinelLists    = slices.Concat(sentinelAlerts, sentinelEntities)
)

// unwrap takes an incident out of a playbook's trigger, and returns the trigger's own fields too.
func unwrap(entry []byte) ([]byte, []bundle.Field) {
	if o, _ := parse("", entry, "object"); len(o.children) == 1 && o.get("objectSchemaType") != "" {
		return o.children[0].JSON, o.fields
	}
	return entry, nil
}

func isSentinel(entry []byte) bool {
	entry, _ = unwrap(entry)
	o, _ := parse("", entry, sentinelLists...)
	return strings.EqualFold(o.get("type"), "Microsoft.SecurityInsights/Incidents") ||
		o.get("properties.incidentNumber") != "" && o.get("properties.title") != ""
}

func withoutProperties(o *object) *object {
	const prefix = "properties."
	for i, f := range o.fields {
		if len(f.Name) > len(prefix) && strings.EqualFold(string(f.Name[:len(prefix)]), prefix) {
			o.fields[i].Name = f.Name[len(prefix):]
		}
	}
	return o
}

func readSentinel(w *writer, position string, entry []byte) {
	entry, trigger := unwrap(entry)
	for _, f := range trigger {
		w.remove("trigger", f.Name)
	}
	if o := w.open(position, entry, sentinelLists...); o != nil {
		w.sentinelIncident(withoutProperties(o))
	}
}

// workspacePath is a made-up path. The API has the workspace only within ids and links.
const workspacePath = "(workspace)"

var workspaceID = lazyregexp.New(`/subscriptions/[^/]+/resourcegroups/[^/]+/providers/microsoft\.operationalinsights/workspaces/[^/]+`)

func (w *writer) sentinelIncident(o *object) {
	id := o.get("name", "incidentNumber")
	w.tenant = ""
	for _, path := range []string{"id", "incidentUrl"} {
		w.tenant = cmp.Or(w.tenant, workspaceID().FindString(strings.ToLower(o.get(path))))
	}
	if w.tenant == "" {
		w.tenant, _, _ = strings.Cut(strings.ToLower(o.get("id", "tenantId")), "/providers/microsoft.securityinsights/")
	}
	// An id that is not an Azure resource's names only the incident, and no workspace.
	if w.tenant != "" && w.tenant != strings.ToLower(o.get("id")) {
		o.fields = append(o.fields, bundle.Field{Name: workspacePath, Value: bundle.Text(w.tenant)})
	}
	held := 0
	for _, child := range o.children {
		if slices.Contains(sentinelAlerts, child.List) {
			held++
		}
	}
	// The API's own list has no alerts at all, which the agents note as a gap.
	stated, _ := strconv.Atoi(o.get("additionalData.alertsCount"))
	o.partial = 0 < held && held < stated
	incident := w.summary(o, "incident", id, "", sentinelIncident, "createdTimeUtc", "firstActivityTimeUtc")
	owner, alerts := incident, 0
	for _, list := range sentinelAlerts {
		w.each(o, list, "alert", func(a *object) {
			alert := w.summary(withoutProperties(a), "alert", id, a.get("systemAlertId", "name"), sentinelAlert, "startTimeUtc", "timeGenerated")
			w.sentinelEntities(a, alert)
			owner, alerts = alert, alerts+1
		}, sentinelEntities...)
	}
	if alerts != 1 { // the export does not say which alert an entity came from, so the incident stands for one
		owner = incident
		owner.Fields = append([]bundle.Field{{Name: "AlertId", Value: bundle.Text(id)}}, owner.Fields...)
	}
	w.sentinelEntities(o, owner)
}

func (w *writer) sentinelEntities(o *object, owner *evidence.Record) {
	for _, list := range sentinelEntities {
		w.each(o, list, "entity", func(e *object) {
			kind, known := withoutProperties(e).get("kind", "type"), sentinelEntity
			if strings.EqualFold(kind, "Bookmark") { // an analyst's own notes
				w.remove("evidence", "bookmark")
				return
			}
			if hash := hashNames[strings.ToUpper(e.get("algorithm"))]; hash != "" {
				known = maps.Clone(known)
				known["hashvalue"] = hash
			}
			w.item(e, owner, cmp.Or(sentinelTypes[kind], kind), known)
		})
	}
}
