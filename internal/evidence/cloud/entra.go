package cloud

import (
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// Entra's names are Graph's. Sigma's rules mostly have Sentinel's, which differ in case alone but for those in forRules.

var signIns = &source{
	name: "azure/signinlogs",
	names: `createdDateTime TimeGenerated id userPrincipalName userId appId ipAddress userAgent correlationId resourceId servicePrincipalName
		servicePrincipalId conditionalAccessStatus authenticationRequirement authenticationProtocol ResultType ResultDescription Status`,
	spell:    lowerFirst,
	time:     first("createdDateTime TimeGenerated"),
	computer: first("deviceDetail.displayName"),
	user:     first("userPrincipalName servicePrincipalName userDisplayName userId servicePrincipalId"),
	address:  firstAddress("ipAddress export.callerIpAddress"),
	attempt:  entraAttempt,
	forRules: []derived{
		{"ResultType", signInCode}, {"ResultDescription", first("status.failureReason")}, {"Status", signInStatus},
		{"ClientApp", first("clientAppUsed")},
	},
}

func signInCode(fields []bundle.Field) string {
	code := evidence.First(fields, "ResultType", "status.errorCode")
	if code == "" && evidence.First(fields, "Status") == "Success" {
		return "0"
	}
	return code
}

func signInStatus(fields []bundle.Field) string {
	switch signInCode(fields) {
	case "":
		return ""
	case "0":
		return "Success"
	}
	return "Failure"
}

var directoryAudits = &source{
	name:    "azure/auditlogs",
	names:   "activityDateTime TimeGenerated id activityDisplayName operationName correlationId resultReason userAgent",
	spell:   lowerFirst,
	time:    first("activityDateTime TimeGenerated"),
	user:    first("initiatedBy.user.userPrincipalName initiatedBy.app.displayName initiatedBy.user.displayName initiatedBy.user.id"),
	target:  first("targetResources.userPrincipalName"),
	address: firstAddress("initiatedBy.user.ipAddress"),
	failure: firstAmong("failure timeout", "result"),
	forRules: []derived{
		{"OperationName", auditActivity}, {"properties.message", auditActivity}, {"Status", first("result")},
	},
}

// auditActivity drops the space that ends some of Entra's names.
var auditActivity = firstWhere("activityDisplayName operationName", strings.TrimSpace)

var riskDetections = &source{
	name:    "azure/riskdetection",
	names:   "ipAddress TimeGenerated",
	spell:   lowerFirst,
	time:    first("activityDateTime detectedDateTime TimeGenerated"),
	user:    first("userPrincipalName servicePrincipalDisplayName userDisplayName"),
	address: firstAddress("ipAddress"),
}

// auditColumns are those of the portal's CSV that repeat, without their numbers.
var auditColumns = evidence.Aliases(map[string]string{
	"targetResources.type": "TargetType", "targetResources.displayName": "TargetDisplayName", "targetResources.id": "TargetObjectId",
	"targetResources.userPrincipalName":              "TargetUserPrincipalName",
	"targetResources.modifiedProperties.displayName": "TargetModifiedPropertyName",
	"targetResources.modifiedProperties.oldValue":    "TargetModifiedPropertyOldValue",
	"targetResources.modifiedProperties.newValue":    "TargetModifiedPropertyNewValue",
	"additionalDetails.key":                          "AdditionalDetailKey", "additionalDetails.value": "AdditionalDetailValue",
})

func auditColumn(name string) string {
	if listed, ok := auditColumns[unnumbered(name)]; ok {
		return listed
	}
	return lowerFirst(name)
}

var entraForms = []*form{
	{source: riskDetections, marks: "riskEventType detectedDateTime", packed: "location additionalInfo"},
	// Graph, the portal's JSON, what diagnostic settings carry, and Sentinel's tables of sign-ins.
	{
		source: signIns, marks: "createdDateTime|TimeGenerated status.errorCode|ResultType appId|appDisplayName|userPrincipalName ipAddress|userPrincipalName|servicePrincipalId",
		packed: `status deviceDetail locationDetails mfaDetail authenticationDetails conditionalAccessPolicies
			authenticationProcessingDetails authenticationRequirementPolicies`,
		respell: func(name string) string { return strings.Replace(lowerFirst(name), "locationDetails.", "location.", 1) },
	},
	// The portal's CSV.
	{
		source: signIns, marks: "Date_(UTC)|Date Request_ID IP_address Sign-in_error_code", respell: strings.TrimSpace,
		renamed: map[string]string{
			"createdDateTime": "Date_(UTC) Date", "id": "Request_ID", "userDisplayName": "User", "userPrincipalName": "Username",
			"appDisplayName": "Application", "appId": "Application_ID", "resourceDisplayName": "Resource", "clientAppUsed": "Client_app",
			"status.errorCode": "Sign-in_error_code", "status.failureReason": "Failure_reason", "conditionalAccessStatus": "Conditional_Access",
			"deviceDetail.deviceId": "Device_ID", "deviceDetail.browser": "Browser", "deviceDetail.operatingSystem": "Operating_System",
			"deviceDetail.isCompliant": "Compliant", "deviceDetail.isManaged": "Managed", "deviceDetail.trustType": "Join_Type",
		},
	},
	// Graph, the portal's JSON, what diagnostic settings carry, and Sentinel's AuditLogs.
	{
		source: directoryAudits, marks: "activityDateTime|TimeGenerated activityDisplayName|OperationName loggedByService",
		packed: "initiatedBy targetResources additionalDetails", renamed: map[string]string{"operationType": "AADOperationType"},
	},
	{source: directoryAudits, marks: "activityDateTime activityDisplayName result|category"},
	// The portal's CSV.
	{
		source: directoryAudits, marks: "Date_(UTC)|Date Activity ActorUserPrincipalName", respell: auditColumn,
		renamed: map[string]string{
			"activityDateTime": "Date_(UTC) Date", "activityDisplayName": "Activity", "loggedByService": "Service",
			"initiatedBy.user.userPrincipalName": "ActorUserPrincipalName", "initiatedBy.user.displayName": "ActorDisplayName",
			"initiatedBy.user.id": "ActorObjectId", "initiatedBy.user.ipAddress": "IPAddress",
			"initiatedBy.app.servicePrincipalId": "ActorServicePrincipalId", "initiatedBy.app.servicePrincipalName": "ActorServicePrincipalName",
		},
	},
}
