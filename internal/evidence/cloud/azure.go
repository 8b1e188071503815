package cloud

import (
	"strings"

	"exhibit/internal/evidence"
)

const claimNames = "http://schemas.xmlsoap.org/ws/2005/05/identity/claims/"

var azureActivity = &source{
	name:  "azure/activitylogs",
	names: "eventTimestamp operationName caller callerIpAddress resourceId correlationId subscriptionId category status level",
	spell: lowerFirst,
	time:  first("eventTimestamp"),
	// For a service principal, the caller is its object id.
	user: first("caller claims." + claimNames + "upn claims." + claimNames + "name " +
		"claims.http://schemas.microsoft.com/identity/claims/objectidentifier claims.appid"),
	address:  firstAddress("callerIpAddress httpRequest.clientIpAddress claims.ipaddr"),
	failure:  firstAmong("failed failure", "status"),
	forRules: []derived{{"OperationNameValue", first("operationName")}, {"CategoryValue", first("category")}},
}

// azureResource is any other log that diagnostic settings write.
var azureResource = &source{
	name:    "azure/resourcelogs",
	time:    first("time"),
	user:    first("properties.userPrincipalName identity.claim.upn identity.claim." + claimNames + "upn identity"),
	address: firstAddress("callerIpAddress properties.ipAddress"),
}

var azureForms = []*form{
	// The REST API, the portal's JSON and `az monitor activity-log list`.
	{
		source: azureActivity, marks: "eventTimestamp operationName.value",
		renamed: map[string]string{
			"operationName": "operationName.value", "category": "category.value", "status": "status.value",
			"ResourceProviderValue": "resourceProviderName.value",
		},
	},
	// Get-AzActivityLog.
	{
		source: azureActivity, marks: "eventTimestamp operationName eventDataId|subscriptionId",
		renamed: map[string]string{"operationName": "authorization.action", "operationName.localizedValue": "operationName"},
	},
	// Sentinel's AzureActivity.
	{
		source: azureActivity, marks: "TimeGenerated OperationNameValue", packed: "authorization claims properties httpRequest",
		renamed: map[string]string{
			"eventTimestamp": "TimeGenerated", "operationName": "OperationNameValue", "operationName.localizedValue": "OperationName",
			"category": "CategoryValue", "status": "ActivityStatusValue", "ResourceProviderValue": "ResourceProviderValue",
			"httpRequest.clientIpAddress": "HTTPRequest.clientIpAddress",
		},
	},
	// The portal's CSV, which names an operation only as people read it.
	{
		source: azureActivity, marks: "time Operation_name Event_initiated_by", respell: strings.TrimSpace,
		renamed: map[string]string{
			"eventTimestamp": "time", "operationName.localizedValue": "Operation_name", "caller": "Event_initiated_by",
			"category": "Event_category", "resourceId": "Resource", "subscriptionId": "Subscription",
		},
	},
	// Diagnostic settings, which for some services write the month first.
	{
		source: azureActivity, marks: "time operationName resourceId identity.authorization.scope|ReleaseVersion|identity.claims.aud|properties.eventCategory", order: evidence.MonthFirst,
		renamed: map[string]string{"eventTimestamp": "time", "status": "resultType"},
		respell: func(name string) string { return lowerFirst(strings.TrimPrefix(name, "identity.")) },
	},
	{source: azureResource, marks: "time operationName category resourceId", yields: true, order: evidence.MonthFirst},
}
