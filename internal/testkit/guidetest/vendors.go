package guidetest

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
)

type object = map[string]any

// Rows reads a clean file in GUIDE's layout. A row has only the cells that are not a bare row's, but for those that name it.
func Rows(file []byte) (rows []Row) {
	table, _ := csv.NewReader(bytes.NewReader(file)).ReadAll()
	for _, cells := range table[1:] {
		r := Row{}
		for i, name := range table[0] {
			if at := slices.Index(columns, name); at <= slices.Index(columns, "EvidenceRole") || cells[i] != defaults[at] {
				r[name] = cells[i]
			}
		}
		rows = append(rows, r)
	}
	return rows
}

// group keeps the order in which the groups first occur.
func group(rows []Row, by ...string) (groups [][]Row) {
	places := map[string]int{}
	for _, r := range rows {
		key := ""
		for _, name := range by {
			key += r[name] + "/"
		}
		if _, met := places[key]; !met {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], r)
	}
	return groups
}

func incidentsOf(rows []Row) [][]Row {
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, func(a, b Row) int { return strings.Compare(a["Timestamp"], b["Timestamp"]) })
	return group(rows, "OrgId", "IncidentId")
}

func encode(v any) []byte {
	text, _ := json.Marshal(v) // maps of strings and lists cannot fail
	return text
}

func words(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ';' })
}

// AsDefender writes rows from [Rows] as Microsoft Graph lists incidents with their alerts.
func AsDefender(rows []Row) []byte {
	grades := map[string]string{"": "unknown", "TruePositive": "truePositive", "BenignPositive": "informationalExpectedActivity", "FalsePositive": "falsePositive"}
	incidents := []object{}
	for _, own := range incidentsOf(rows) {
		first, alerts := own[0], []object{}
		for _, alert := range group(own, "AlertId") {
			a, evidence := alert[0], []object{}
			for _, r := range alert {
				evidence = append(evidence, object{
					"@odata.type": "#microsoft.graph.security." + strings.ToLower(r["EntityType"][:1]) + r["EntityType"][1:] + "Evidence",
					"verdict":     r["LastVerdict"], "roles": words(r["Roles"]), "ipAddress": r["IpAddress"], "url": r["Url"], "deviceDnsName": r["DeviceName"],
					"userAccount": object{"accountName": r["AccountName"], "userPrincipalName": r["AccountUpn"]},
					"fileDetails": object{"fileName": r["FileName"], "sha256": r["Sha256"]},
				})
			}
			alerts = append(alerts, object{
				"id": a["AlertId"], "incidentId": a["IncidentId"], "tenantId": a["OrgId"], "title": a["AlertTitle"], "detectorId": a["DetectorId"],
				"category": a["Category"], "mitreTechniques": words(a["MitreTechniques"]), "threatFamilyName": a["ThreatFamily"], "severity": "medium",
				"firstActivityDateTime": a["Timestamp"], "classification": grades[a["IncidentGrade"]], "evidence": evidence,
			})
		}
		incidents = append(incidents, object{
			"@odata.type": "#microsoft.graph.security.incident", "id": first["IncidentId"], "tenantId": first["OrgId"], "displayName": first["AlertTitle"],
			"severity": "medium", "createdDateTime": first["Timestamp"], "lastUpdateDateTime": own[len(own)-1]["Timestamp"],
			"classification": grades[first["IncidentGrade"]], "alerts": alerts,
		})
	}
	return encode(object{"value": incidents})
}

// AsSentinel writes rows from [Rows] as Sentinel's API lists incidents, which is without their alerts.
func AsSentinel(rows []Row) []byte {
	incidents := []object{}
	for _, own := range incidentsOf(rows) {
		first, rules, tactics := own[0], []string{}, []string{}
		for _, r := range own {
			rules, tactics = append(rules, r["DetectorId"]), append(tactics, r["Category"])
		}
		name := first["OrgId"] + "-" + first["IncidentId"]
		incidents = append(incidents, object{
			"name": name, "type": "Microsoft.SecurityInsights/Incidents",
			"id": "/subscriptions/s/resourceGroups/g/providers/Microsoft.OperationalInsights/workspaces/" + first["OrgId"] + "/providers/Microsoft.SecurityInsights/Incidents/" + name,
			"properties": object{
				"title": first["AlertTitle"], "severity": "Medium", "createdTimeUtc": first["Timestamp"], "classification": first["IncidentGrade"],
				"relatedAnalyticRuleIds": rules, "additionalData": object{"tactics": tactics},
			},
		})
	}
	return encode(object{"value": incidents})
}

// AsOCSF writes rows from [Rows] as OCSF's incident findings, one to a line.
func AsOCSF(rows []Row) (lines []byte) {
	verdicts := map[string]int{"FalsePositive": 1, "TruePositive": 2, "BenignPositive": 5}
	for _, own := range incidentsOf(rows) {
		first, findings := own[0], []object{}
		for _, alert := range group(own, "AlertId") {
			a := alert[0]
			findings = append(findings, object{
				"uid": a["OrgId"] + "-" + a["IncidentId"] + "-" + a["AlertId"], "title": a["AlertTitle"], "types": []string{a["Category"]}, "analytic": object{"uid": a["DetectorId"]},
			})
		}
		lines = append(append(lines, encode(object{
			"class_uid": 2005, "time_dt": first["Timestamp"], "severity_id": 3, "verdict_id": verdicts[first["IncidentGrade"]],
			"metadata": object{"tenant_uid": first["OrgId"]}, "finding_info_list": findings,
		})...), '\n')
	}
	return lines
}
