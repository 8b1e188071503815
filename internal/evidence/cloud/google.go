package cloud

import (
	"cmp"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// workspace is the Reports API. Sigma's rules for its logins have the names of Cloud Logging, to which Workspace can also send them.
var workspace = &source{
	name:    "gcp/google_workspace.",
	service: first("id.applicationName"),
	pairs:   []string{"events.parameters"},
	time:    first("id.time"),
	user:    first("actor.email actor.key actor.profileId"),
	target:  first("events.parameters.USER_EMAIL events.parameters.affected_email_address events.parameters.target_user"),
	address: firstAddress("ipAddress"),
	attempt: workspaceAttempt,
	forRules: []derived{
		{"eventService", workspaceService}, {"eventName", first("events.name")},
		{"setting_name", first("events.parameters.SETTING_NAME")}, {"new_value", first("events.parameters.NEW_VALUE")},
		{"protoPayload.serviceName", workspaceService}, {"protoPayload.metadata.event.eventName", first("events.name")},
	},
}

func workspaceService(fields []bundle.Field) string {
	return evidence.First(fields, "id.applicationName") + ".googleapis.com"
}

const googleParameters = "protoPayload.metadata.event.parameter"

var googleCloud = &source{
	name:    "gcp/",
	service: googleLog,
	time:    first("timestamp receiveTimestamp"),
	user:    first("protoPayload.authenticationInfo.principalEmail protoPayload.authenticationInfo.principalSubject"),
	target:  either(firstWhere("protoPayload.serviceData.policyDelta.bindingDeltas.member", withoutMemberType), first(googleParameters+".USER_EMAIL "+googleParameters+".affected_email_address")),
	pairs:   []string{googleParameters},
	address: firstAddress("protoPayload.requestMetadata.callerIp"),
	failure: firstWhere("protoPayload.status.code", func(code string) string { return strings.TrimLeft(code, "0") }),
	attempt: workspaceAttempt,
	forRules: []derived{
		{"gcp.audit.method_name", first("protoPayload.methodName")},
		{"eventService", workspaceSender}, {"eventName", first("protoPayload.metadata.event.eventName")},
		{"setting_name", first(googleParameters + ".SETTING_NAME")}, {"new_value", first(googleParameters + ".NEW_VALUE")},
	},
}

// googleServices are those whose entries Workspace sends to Cloud Logging.
var googleServices = map[string]string{"login.googleapis.com": "google_workspace.login", "admin.googleapis.com": "google_workspace.admin"}

func workspaceSender(fields []bundle.Field) string {
	if service := evidence.First(fields, "protoPayload.serviceName"); googleServices[service] != "" {
		return service
	}
	return ""
}

func googleLog(fields []bundle.Field) string {
	return cmp.Or(googleServices[evidence.First(fields, "protoPayload.serviceName")], "gcp.audit")
}

// withoutMemberType turns IAM's "user:kim@example.test" into the account.
func withoutMemberType(member string) string { return member[strings.LastIndexByte(member, ':')+1:] }

// googleLogging is any other entry of Cloud Logging.
var googleLogging = &source{name: "gcp/logging", time: googleCloud.time, address: firstAddress("httpRequest.remoteIp"), url: first("httpRequest.requestUrl")}

var googleForms = []*form{
	{source: workspace, marks: "id.time id.applicationName"},
	// `gcloud logging read`, the API, a sink's files, and the JSON and CSV of Logs Explorer.
	{source: googleCloud, marks: "timestamp|receiveTimestamp protoPayload.methodName", packed: "protoPayload.authorizationInfo protoPayload.serviceData.policyDelta.bindingDeltas"},
	{source: googleLogging, marks: "timestamp logName insertId", isVague: true},
}
