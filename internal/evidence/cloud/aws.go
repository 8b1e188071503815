package cloud

import (
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

var cloudTrail = &source{
	name: "aws/cloudtrail",
	names: `eventTime eventSource eventName eventID eventType eventCategory awsRegion sourceIPAddress userAgent errorCode errorMessage
		requestID readOnly recipientAccountId apiVersion sharedEventID requestParameters.userName
		userIdentity.type userIdentity.arn userIdentity.userName userIdentity.principalId userIdentity.invokedBy`,
	time:     first("eventTime"),
	user:     either(first("userIdentity.userName"), awsCaller, first("additionalEventData.UserName userIdentity.onBehalfOf.userId")),
	target:   first("requestParameters.userName"),
	address:  firstAddress("sourceIPAddress"),
	attempt:  awsAttempt,
	failure:  first("errorCode"),
	forRules: []derived{{"OtherAccount", otherAccount}},
}

// awsCaller names a caller who is no IAM user as the console does: a role's session by its name.
func awsCaller(fields []bundle.Field) string {
	if arn := evidence.First(fields, "userIdentity.arn"); arn != "" {
		return arn[strings.LastIndexAny(arn, ":/")+1:]
	}
	return awsService(fields)
}

var awsService = either(first("userIdentity.invokedBy"), firstWith(".amazonaws.com", "sourceIPAddress"), first("userIdentity.principalId"))

// accountNumber finds an account as a policy names a principal: by its number, or within an ARN of IAM's.
var accountNumber = lazyregexp.New(`(?:^|"AWS"\s*:\s*\[?\s*"|:(?:iam|sts)::)(\d{12})(?:$|[":])`)

// otherAccount returns the first account, other than the event's own, that a policy or a grant in the request names. No
// rule could find it, since a policy that lets a stranger in usually names the owner too.
func otherAccount(fields []bundle.Field) string {
	own := evidence.First(fields, "recipientAccountId", "userIdentity.accountId")
	for _, f := range fields {
		name, isParameter := strings.CutPrefix(string(f.Name), "requestParameters.")
		if !isParameter || own == "" || !strings.Contains(name, "olicy") && !strings.Contains(name, "rincipal") {
			continue
		}
		for _, found := range accountNumber().FindAllStringSubmatch(string(f.Value), -1) {
			if found[1] != own {
				return found[1]
			}
		}
	}
	return ""
}

var awsForms = []*form{
	// The console's CSV.
	{
		source: cloudTrail, marks: "eventTime eventSource eventName AWS_access_key", packed: "resources", respell: lowerFirst,
		renamed: map[string]string{"userIdentity.userName": "User_name", "userIdentity.accessKeyId": "AWS_access_key"},
	},
	// Sentinel's AWSCloudTrail.
	{
		source: cloudTrail, marks: "TimeGenerated eventSource eventName AwsEventId|UserIdentityType|UserIdentityArn", respell: lowerFirst,
		packed: "requestParameters responseElements additionalEventData serviceEventDetails resources",
		renamed: map[string]string{
			"eventTime": "TimeGenerated", "eventID": "AwsEventId", "eventType": "EventTypeName", "requestID": "AwsRequestId",
			"userIdentity.type": "UserIdentityType", "userIdentity.arn": "UserIdentityArn", "userIdentity.userName": "UserIdentityUserName",
			"userIdentity.principalId": "UserIdentityPrincipalid", "userIdentity.accountId": "UserIdentityAccountId",
			"userIdentity.accessKeyId": "UserIdentityAccessKeyId", "userIdentity.invokedBy": "UserIdentityInvokedBy",
			"userIdentity.sessionContext.sessionIssuer.type":          "SessionIssuerType",
			"userIdentity.sessionContext.sessionIssuer.arn":           "SessionIssuerArn",
			"userIdentity.sessionContext.sessionIssuer.userName":      "SessionIssuerUserName",
			"userIdentity.sessionContext.attributes.mfaAuthenticated": "SessionMfaAuthenticated",
		},
	},
	// As delivered. S3's notifications, and what lookup-events puts around an event, have the first three marks too.
	{
		source: cloudTrail, packed: "userIdentity requestParameters responseElements additionalEventData",
		marks: "eventTime eventSource eventName sourceIPAddress|userIdentity.type|userAgent|recipientAccountId",
	},
	// Insights.
	{source: cloudTrail, marks: "eventTime eventVersion insightDetails.eventName"},
	// What lookup-events puts around an event.
	{
		source: cloudTrail, marks: "eventTime eventSource eventName CloudTrailEvent", yields: true, lacksEvent: true,
		renamed: map[string]string{"userIdentity.userName": "Username"},
	},
}
