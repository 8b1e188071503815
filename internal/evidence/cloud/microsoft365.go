package cloud

import (
	"exhibit/bundle"
	"exhibit/internal/evidence"
)

var microsoft365 = &source{
	name: "m365/audit",
	names: `CreationTime Id Operation Workload RecordType ResultStatus UserId ObjectId ClientIP ClientIPAddress ActorIpAddress
		MailboxOwnerUPN TargetUserOrGroupName SiteUrl SourceRelativeUrl SourceFileName`,
	pairs:    []string{"Parameters", "ExtendedProperties", "ModifiedProperties", "DeviceProperties", "OperationProperties"},
	time:     first("CreationTime"),
	computer: first("DeviceProperties.DisplayName DeviceName"),
	user:     first("UserId"),
	target:   either(first("TargetUserOrGroupName MailboxOwnerUPN"), directoryObject),
	address:  firstAddress("ClientIP ClientIPAddress ActorIpAddress export.IPAddress"),
	attempt:  auditAttempt,
	failure:  firstAmong("failed failure false", "ResultStatus"),
	url:      firstWith("://", "ObjectId"),
	forRules: []derived{{"RequestType", first("ExtendedProperties.RequestType")}},
}

var namedObject = firstWith("@", "ObjectId")

// directoryObject returns the account that a change in Entra was made to. In other workloads, an object with an @ may
// be a message or a file.
func directoryObject(fields []bundle.Field) string {
	if evidence.First(fields, "Workload") != "AzureActiveDirectory" {
		return ""
	}
	return namedObject(fields)
}

// defender is the tables of advanced hunting that are about identities and cloud apps.
var defender = &source{
	name:     "m365/defender",
	names:    "Timestamp TimeGenerated ActionType Application DeviceName AccountUpn AccountName AccountDisplayName TargetAccountUpn IPAddress",
	time:     first("Timestamp TimeGenerated"),
	computer: first("DeviceName"),
	user:     first("AccountUpn RawEventData.UserId AccountName AccountDisplayName InitiatingProcessAccountUpn"),
	target:   first("TargetAccountUpn"),
	address:  firstAddress("IPAddress"),
	attempt:  defenderAttempt,
}

var microsoft365Forms = []*form{
	// The Management Activity API, and AuditData.
	{source: microsoft365, marks: "CreationTime Operation Workload|RecordType|OrganizationId"},
	// Sentinel's OfficeActivity.
	{
		source: microsoft365, marks: "TimeGenerated Operation OfficeWorkload",
		packed: "Parameters ExtendedProperties ModifiedProperties OperationProperties Folders Folder Item AffectedItems Actor Members",
		renamed: map[string]string{
			"CreationTime": "TimeGenerated", "Workload": "OfficeWorkload", "Id": "OfficeId", "ObjectId": "OfficeObjectId", "LogonType": "Logon_Type",
		},
	},
	// The columns around AuditData, which the portal and spreadsheets can cut short.
	{
		source: microsoft365, marks: "CreationDate Operation|Operations AuditData", yields: true, lacksEvent: true,
		renamed: map[string]string{"CreationTime": "CreationDate", "Operation": "Operations", "UserId": "UserIds", "Id": "RecordId Identity"},
	},
	{
		source: defender, marks: "Timestamp|TimeGenerated ActionType Application AccountObjectId|AccountUpn",
		packed: "RawEventData AdditionalFields ActivityObjects", yields: true,
	},
	// A query may join a device's rows to those.
	{source: defender, marks: "Timestamp|TimeGenerated ActionType DeviceName", packed: "AdditionalFields", isVague: true},
}
