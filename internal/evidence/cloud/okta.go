package cloud

import "strings"

var okta = &source{
	name:     "okta/okta",
	names:    "published uuid eventType displayMessage actor.alternateId client.ipAddress outcome.result outcome.reason",
	time:     first("published"),
	computer: first("device.name"),
	user:     firstWhere("actor.alternateId actor.displayName", unlessUnknown),
	// Apps, groups and factors are targets too, and have no login.
	target:  firstWith("@", "target.alternateId"),
	address: firstAddress("client.ipAddress request.ipChain.ip"),
	attempt: oktaAttempt,
	failure: firstAmong("failure deny", "outcome.result"),
}

func unlessUnknown(value string) string {
	if value == "unknown" {
		return ""
	}
	return value
}

func oktaColumn(name string) string {
	name = strings.ReplaceAll(strings.ToLower(name), " ", "_")
	if list, rest, found := strings.Cut(name, "."); found && unnumbered(list) == "target" {
		name = "target." + rest
	}
	return camelCase(name)
}

var oktaForms = []*form{
	// The System Log's API.
	{source: okta, marks: "published eventType uuid|actor.alternateId|actor.id"},
	// The admin console's CSV.
	{
		source: okta, marks: "timestamp eventType actor.alternateId outcome.result", respell: oktaColumn,
		renamed: map[string]string{"published": "timestamp"},
	},
}
