package sigma

import (
	"strings"

	"exhibit/bundle"
)

// Entra's events are in its own logs and in Microsoft 365's unified one. A rule for Entra sees both.

var (
	isUnifiedSignIn = is("Operation", "UserLoggedIn", "UserLoginFailed")
	isUnifiedEntra  = is("Workload", "AzureActiveDirectory")
)

func isDirectoryChange(r *bundle.Record) bool { return isUnifiedEntra(r) && !isUnifiedSignIn(r) }

// entraActivity drops the full stop that the unified log puts after an activity's name.
func entraActivity(operation string) string { return strings.TrimRight(operation, ". ") }

// unifiedSignIn shows the unified log's sign-in with the few fields of Entra's own that it has.
func unifiedSignIn(e *event, values []value) []value {
	code := e.as("resulttype", "errornumber")
	if code.text == "" && e.as("", "action").text == "logon" && e.as("", "outcome").text == "success" {
		code = e.as("resulttype", "operation")
		code.text = "0"
	}
	return append(kept(e, values, "user", "sourceip", "action", "outcome", "requesttype"), code,
		e.as("userprincipalname", "user"), e.as("ipaddress", "sourceip"), e.as("appid", "applicationid"),
		e.as("useragent", "extendedproperties.useragent"), e.as("resultdescription", "logonerror"))
}

// unifiedProperties shows Entra's changed properties as the unified log has them, in which each value is tied to its name.
func unifiedProperties(e *event, values []value) []value {
	var property string
	for _, v := range e.own {
		part, isChange := strings.CutPrefix(v.key, "targetresources.modifiedproperties.")
		switch {
		case !isChange || v.role > renamed:
		case part == "displayname":
			property = fieldKey(v.text)
			values = append(values, value{key: "modifiedproperties", text: v.text, from: v.from, role: renamed})
		case property != "":
			values = append(values, value{key: "modifiedproperties." + property + "." + part, text: v.text, from: v.from, role: renamed})
		}
	}
	return values
}
