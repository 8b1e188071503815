package sigma

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"exhibit/internal/evidence/linux"
)

// A dialect has the other names and spellings by which rules know the fields of some logs.
type dialect struct {
	renames []rename
	// prefix may stand before any name.
	prefix string
	// nests is true if a name also stands for all that the object of that name holds.
	nests bool
	// added are the fields that the evidence reader adds. Keywords are not searched for in them, since the log itself
	// does not have them.
	added []string
	// respell returns, for a key, a function that gives another spelling of a value, or nil. Rules see both spellings.
	respell func(key string) func(string) string
	derived []derivation
}

// A rename gives the names that rules use (theirs) for some of a record's fields (ours). Both are lists, separated by
// spaces.
type rename struct {
	theirs, ours string
	// read, if set, returns the part of the value that the rules' names mean, or "".
	read func(string) string
	// isAside is true if some rules use the name in this way, although it strictly means something else.
	isAside bool
}

// A derivation appends values that are worked out from several fields. If it has a key, it runs only when some rule
// asks for that key.
type derivation struct {
	key string
	add func(*event, []value) []value
}

// An alias is one way in which rules see a field.
type alias struct {
	key  string
	read func(string) string
	role role
	// respells is true if the alias gives no value when read changes nothing.
	respells bool
}

// aliasesOf returns a field's own name as an alias, and then its other aliases that some rule asks for.
func (d *dialect) aliasesOf(name string, asked map[string]bool) []alias {
	key := fieldKey(name)
	aliases := []alias{{key: key}}
	if slices.Contains(d.added, name) {
		aliases[0].role = renamed
	}
	if d.respell != nil && d.respell(key) != nil {
		aliases = append(aliases, alias{key: key, read: d.respell(key), respells: true})
	}
	offer := func(a alias) {
		if asked[a.key] && (a.key != key || a.read != nil) {
			aliases = append(aliases, a)
		}
		if a.key = d.prefix + a.key; d.prefix != "" && asked[a.key] {
			aliases = append(aliases, a)
		}
	}
	offer(alias{key: key, role: renamed})
	for _, r := range d.renames {
		if !slices.Contains(keysOf(strings.Fields(r.ours)), key) {
			continue
		}
		for _, theirs := range keysOf(strings.Fields(r.theirs)) {
			a := alias{key: theirs, read: r.read, role: renamed}
			if r.isAside {
				a.role = aside
			}
			offer(a)
		}
	}
	if d.nests {
		// A rule that names the whole object searches its JSON, in which each value follows its name.
		before := `"` + name[strings.LastIndexByte(name, '.')+1:] + `":"`
		for i := range len(key) {
			if key[i] == '.' && i > 0 {
				offer(alias{key: key[:i], role: member, read: func(text string) string { return before + text + `"` }})
			}
		}
	}
	return aliases
}

func dialectOf(o origin) *dialect {
	product, _, _ := strings.Cut(o.channel, "/")
	switch {
	case o.kind == "" && o.channel == sysmon:
		return sysmonDialect
	case o.kind == "" && o.channel == security:
		return securityDialect
	case o.kind == "":
		return windowsDialect
	case logField(o.kind) == "Tool":
		return networkDialects[o.kind]
	case o.kind == linux.KindRequest:
		return webDialect
	}
	return cmp.Or(dialects[o.channel], dialects[product], nestedDialect)
}

// hashes lets a rule find one hash in Sysmon's list of hashes by its algorithm's name, and a field with one hash as if
// it were such a list.
var hashes = func() []rename {
	renames := []rename{{theirs: "Hashes", ours: "Hash"}, {theirs: "Hash", ours: "Hashes"}}
	for _, algorithm := range []string{"MD5", "SHA1", "SHA256", "IMPHASH"} {
		label := algorithm + "="
		renames = append(renames,
			rename{theirs: "Hashes Hash", ours: algorithm, read: func(sum string) string { return label + sum }},
			rename{theirs: algorithm, ours: "Hashes Hash", read: func(list string) string {
				for item := range strings.SplitSeq(list, ",") {
					if name, sum, _ := strings.Cut(strings.TrimSpace(item), "="); strings.EqualFold(name, algorithm) {
						return sum
					}
				}
				return ""
			}})
	}
	return renames
}()

var (
	windowsDialect  = &dialect{renames: hashes}
	securityDialect = &dialect{renames: hashes, respell: func(key string) func(string) string {
		if key == "accesslist" {
			return accessRights.Replace
		}
		return nil
	}}
	sysmonDialect = &dialect{renames: hashes, respell: func(key string) func(string) string {
		if key == "targetobject" {
			return sysmonKey
		}
		return sysmonText
	}}
)

var addedFields = []string{"LogSource", "Tool", "Time", "Action", "Outcome", "YearAssumed", "SecondOfLog", "TimeZoneAssumed"}

var nestedDialect = &dialect{added: addedFields, nests: true}

// dialects is keyed by a record's LogSource, or by just the product in that.
var dialects = map[string]*dialect{
	"linux": {added: addedFields, renames: hashes},
	"aws":   {added: addedFields, nests: true, derived: []derivation{{"status", awsStatus}}},
	"gcp": {added: addedFields, nests: true, prefix: "data.", renames: []rename{
		{theirs: "gcp.audit.service_name", ours: "protoPayload.serviceName"},
		{theirs: "gcp.audit.resource_name", ours: "protoPayload.resourceName"},
		{theirs: "protoPayload.resource.type", ours: "resource.type"},
		{theirs: "protoPayload.logName", ours: "logName", read: path.Base},
	}},
	"m365": {added: addedFields, nests: true, renames: []rename{
		{theirs: "eventSource", ours: "Workload"},
		{theirs: "eventName", ours: "Operation Name"}, // an alert's operation says only that it is one
		{theirs: "OperationName properties.message", ours: "Operation", read: entraActivity},
		{theirs: "status", ours: "ResultStatus", read: microsoftStatus},
		{theirs: "Payload", ours: "Operation Parameters NonPIIParameters Data", isAside: true},
	}},
	"azure": {added: addedFields, nests: true, prefix: "properties."},
	"azure/activitylogs": {added: addedFields, nests: true, prefix: "properties.", renames: []rename{
		{theirs: "ActivityStatusValue ActivityStatus", ours: "status"},
		{theirs: "properties.message", ours: "operationName.localizedValue", isAside: true},
		{theirs: "ResourceProviderValue", ours: "operationName", read: func(name string) string { return before(name, "/") }},
	}},
	"azure/auditlogs": {added: addedFields, nests: true, prefix: "properties.", derived: []derivation{{add: entraPairs}, {"properties.message", entraChanges}, {add: unifiedProperties}}, renames: []rename{
		{theirs: "ActivityType Activity", ours: "activityDisplayName"},
		{theirs: "failure_status_reason ResultDescription", ours: "resultReason"},
		{theirs: "InitiatedBy", ours: "User"},
		{theirs: "Target", ours: "targetResources.userPrincipalName targetResources.displayName"},
	}},
	"azure/signinlogs": {added: addedFields, nests: true, prefix: "properties.", derived: []derivation{{"activitydetails", signInActivity}}, renames: []rename{
		{theirs: "Username", ours: "userPrincipalName"},
		{theirs: "properties.message", ours: "authenticationProtocol", read: strings.NewReplacer("deviceCode", "Device Code").Replace},
	}},
}

func awsStatus(e *event, values []value) []value {
	status := e.as("status", "errorcode")
	if status.text != "" || e.as("", "errormessage").text != "" {
		status.text = "failure"
	} else {
		status.text = "success"
	}
	return append(values, status)
}

// microsoftStatus turns each workload's own words for a result into "success" or "failure".
func microsoftStatus(result string) string {
	switch strings.ToLower(result) {
	case "succeeded", "successful", "partiallysucceeded", "true":
		return "success"
	case "failed", "false":
		return "failure"
	}
	return result
}

func signInActivity(_ *event, values []value) []value {
	return append(values, value{key: "activitydetails", text: "Sign-ins"})
}

// entraPairs shows each changed property's new value under the property's name, and each detail under its own.
func entraPairs(e *event, values []value) []value {
	var property, detail string
	for _, v := range e.own {
		switch v.key {
		case "targetresources.modifiedproperties.displayname":
			property = v.text
		case "additionaldetails.key":
			detail = v.text
		case "targetresources.modifiedproperties.newvalue":
			if property != "" {
				values = append(values, value{key: fieldKey(property), text: strings.Trim(v.text, `[]"`), from: v.from, role: aside})
			}
		case "additionaldetails.value":
			values = append(values, value{key: fieldKey("additionalDetails." + detail), text: v.text, from: v.from})
		}
	}
	return values
}

// entraChanges shows each changed property as its JSON has it, which some rules take for the event's message.
func entraChanges(e *event, values []value) []value {
	var name, old value
	for _, v := range e.own {
		switch v.key {
		case "targetresources.modifiedproperties.displayname":
			name, old = v, value{}
		case "targetresources.modifiedproperties.oldvalue":
			old = v
		case "targetresources.modifiedproperties.newvalue":
			text := fmt.Sprintf(`"displayName":%q,"oldValue":%q,"newValue":%q`, name.text, old.text, v.text)
			values = append(values, value{key: "properties.message", text: text, from: [2]int32{name.from[0], v.from[0]}, role: aside})
		}
	}
	return values
}
