package incident

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

var (
	ocsfEntities = map[string]string{
		"IpAddress":  "src_endpoint.ip dst_endpoint.ip device.ip",
		"DeviceName": "device.hostname src_endpoint.hostname dst_endpoint.hostname", "DeviceId": "device.uid",
		"AccountName": "user.name actor.user.name process.user.name", "AccountObjectId": "user.uid actor.user.uid process.user.uid",
		"AccountUpn": "user.email_addr actor.user.email_addr", "Url": "url.url_string http_request.url.url_string", "Domain": "query.hostname",
		"FileName": "file.name process.file.name process.name", "FolderPath": "file.parent_folder process.file.parent_folder",
		"Path": "file.path process.file.path", "ProcessId": "process.pid", "CommandLine": "process.cmd_line actor.process.cmd_line",
		"Mailbox": "email.to", "Sender": "email.from", "Subject": "email.subject", "Operation": "api.operation",
		"RegistryKey": "reg_key.path reg_value.path", "RegistryValueName": "reg_value.name", "RegistryValueData": "reg_value.data",
		"Sha256": "sha256", "Sha1": "sha1", "Md5": "md5",
	}
	ocsfEvidence = newNames(maps.Clone(ocsfEntities))
	// activity_id and type_uid are left out, since they would tell the agents that a finding was closed.
	ocsfFinding = newNames(with(ocsfEntities, map[string]string{
		used:    "class_uid class_name category_uid category_name finding_info.uid time time_dt",
		"Title": "finding_info.title", "Description": "finding_info.desc", "Severity": "severity", "SeverityId": "severity_id",
		"Category":   "finding_info.types finding_info.attacks.tactic.name finding_info.attacks.tactics.name attacks.tactic.name",
		"Technique":  "finding_info.attacks.technique.uid finding_info.attacks.sub_technique.uid attacks.technique.uid attacks.sub_technique.uid",
		"DetectorId": "finding_info.analytic.uid", "Product": "metadata.product.name", "TenantId": "cloud.account.uid metadata.tenant_uid",
		"FirstActivity": "finding_info.first_seen_time_dt finding_info.first_seen_time",
		"LastActivity":  "finding_info.last_seen_time_dt finding_info.last_seen_time", "ThreatName": "malware.name",
		"Updated": "finding_info.modified_time_dt finding_info.modified_time",
	}))
	ocsfIncident = newNames(map[string]string{
		used: "class_uid class_name category_uid category_name start_time start_time_dt", "Description": "desc", "Severity": "severity", "SeverityId": "severity_id",
		"Category": "attacks.tactic.name", "Technique": "attacks.technique.uid attacks.sub_technique.uid", "Product": "metadata.product.name",
		"TenantId": "cloud.account.uid metadata.tenant_uid", "LastActivity": "end_time_dt end_time", "Updated": "time_dt time",
	})
	ocsfResource = newNames(map[string]string{"ResourceId": "uid", "ResourceName": "name", "ResourceType": "type", "DeviceName": "hostname", "IpAddress": "ip"})

	// observables gives the entity type and the field for each of OCSF's type_id.
	observables = map[string][2]string{
		"1": {"Machine", "DeviceName"}, "2": {"Ip", "IpAddress"}, "4": {"User", "AccountName"}, "5": {"Mailbox", "Mailbox"},
		"6": {"Url", "Url"}, "7": {"File", "FileName"}, "8": {"File", "Hash"}, "9": {"Process", "FileName"},
		"10": {"CloudResource", "ResourceId"}, "13": {"Process", "CommandLine"}, "15": {"Process", "ProcessId"}, "45": {"File", "Path"},
	}
	// artifacts gives the entity type of a piece of evidence by the first of these that it has.
	artifacts = [][2]string{
		{"process.", "Process"}, {"file.", "File"}, {"email.", "MailMessage"}, {"url.", "Url"}, {"reg_", "RegistryKey"},
		{"src_endpoint.", "Ip"}, {"dst_endpoint.", "Ip"}, {"device.", "Machine"}, {"user.", "User"}, {"actor.", "User"},
	}
	hashesByLength = map[int]string{64: "Sha256", 40: "Sha1", 32: "Md5"}
	ocsfLists      = []string{"evidences", "observables", "resources", findingsOfIncident}
)

func with(a, b map[string]string) map[string]string {
	maps.Copy(b, a)
	return b
}

func isOCSF(entry []byte) bool {
	o, _ := parse("", entry, ocsfLists...)
	class := integer(o.get("class_uid"))
	return class == detectionFinding || class == incidentFinding && slices.ContainsFunc(o.children, isFindingOfIncident)
}

// The classes of OCSF that are read.
const detectionFinding, incidentFinding = "2004", "2005"

const findingsOfIncident = "finding_info_list"

func isFindingOfIncident(c evidence.Child) bool { return c.List == findingsOfIncident }

// readOCSFIncident names the case after the first finding, since the class has no id for the incident itself.
func readOCSFIncident(w *writer, o *object) *evidence.Record {
	var id string
	var findings []*object
	w.each(o, findingsOfIncident, "finding", func(finding *object) {
		for i, f := range finding.fields {
			finding.fields[i].Name = "finding_info." + f.Name
		}
		restoreNumbers(finding)
		id, findings = cmp.Or(id, finding.get("finding_info.uid")), append(findings, finding)
	})
	incident := w.summary(o, "incident", id, "", ocsfIncident, "start_time_dt", "start_time", "time_dt", "time")
	for _, finding := range findings {
		finding.fields = append(finding.fields, bundle.Field{Name: "time", Value: incident.Get("Time")})
		w.summary(finding, "alert", id, finding.get("finding_info.uid"), ocsfFinding, "finding_info.created_time_dt", "finding_info.created_time", "time")
	}
	// Observables belong to no one finding, so the incident stands in as their alert.
	incident.Fields = append([]bundle.Field{{Name: "AlertId", Value: bundle.Text(id)}}, incident.Fields...)
	return incident
}

// integer drops the fraction that an export through floats, as pandas' is, gives to every number.
func integer(text string) string {
	if whole, fraction, _ := strings.Cut(text, "."); strings.Trim(fraction, "0") == "" {
		return whole
	}
	return text
}

// ocsfSeverities are the captions of severity_id, which alone is required.
var ocsfSeverities = map[string]string{"1": "Informational", "2": "Low", "3": "Medium", "4": "High", "5": "Critical", "6": "Fatal"}

// restoreNumbers drops the fractions from ids and times, and adds the severity that severity_id stands for.
func restoreNumbers(o *object) {
	for i, f := range o.fields {
		if name := string(f.Name); strings.HasSuffix(name, "_id") || strings.HasSuffix(name, "time") || strings.HasSuffix(name, "pid") {
			o.fields[i].Value = bundle.Text(integer(string(f.Value)))
		}
	}
	if caption := ocsfSeverities[o.get("severity_id")]; caption != "" && o.get("severity") == "" {
		o.fields = append(o.fields, bundle.Field{Name: "severity", Value: bundle.Text(caption)})
	}
}

// readOCSF makes a case of each incident, and of each detection finding, which is its one alert.
func readOCSF(w *writer, position string, entry []byte) {
	o := w.open(position, entry, ocsfLists...)
	if o == nil {
		return
	}
	restoreNumbers(o)
	w.tenant = o.get("metadata.tenant_uid", "cloud.account.uid")
	var alert *evidence.Record
	if id := o.get("finding_info.uid", "metadata.uid"); o.get("class_uid") == incidentFinding {
		alert = readOCSFIncident(w, o)
	} else {
		alert = w.summary(o, "alert", id, id, ocsfFinding, "time_dt", "time")
	}
	w.each(o, "evidences", "evidence", func(e *object) {
		restoreNumbers(e)
		for i, f := range e.fields {
			if hash := hashesByLength[len(f.Value)]; hash != "" && (f.Name == "file.hashes.value" || f.Name == "process.file.hashes.value") {
				e.fields[i].Name = bundle.Text(hash)
			}
		}
		w.item(e, alert, artifactType(e), ocsfEvidence)
	})
	w.each(o, "observables", "observable", func(e *object) {
		kind := observables[integer(e.get("type_id"))]
		if kind[1] == "Hash" {
			kind[1] = cmp.Or(hashesByLength[len(e.get("value"))], kind[1])
		}
		w.item(e, alert, cmp.Or(kind[0], "Other"), names{"value": kind[1]})
	})
	w.each(o, "resources", "resource", func(e *object) { w.item(e, alert, "CloudResource", ocsfResource) })
}

func artifactType(e *object) string {
	for _, artifact := range artifacts {
		for _, f := range e.fields {
			if strings.HasPrefix(string(f.Name), artifact[0]) {
				return artifact[1]
			}
		}
	}
	return "Other"
}
