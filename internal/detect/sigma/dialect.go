package sigma

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"exhibit/internal/evidence/linux"
	"exhibit/internal/evidence/network"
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

func before(text, mark string) string {
	text, _, _ = strings.Cut(text, mark)
	return text
}

func stemOf(url string) string { return before(url[len(absoluteURL().FindString(url)):], "?") }

func queryOf(url string) string {
	_, query, _ := strings.Cut(url, "?")
	return query
}

func extensionOf(url string) string { return strings.TrimPrefix(path.Ext(stemOf(url)), ".") }

func hostOf(url string) string {
	_, host, _ := strings.Cut(absoluteURL().FindString(url), "://")
	return host
}

var addressNames = []rename{
	{theirs: "src_ip c-ip source.ip", ours: "SourceIp"}, {theirs: "src_port source.port", ours: "SourcePort"},
	{theirs: "dst_ip s-ip destination.ip", ours: "DestinationIp"}, {theirs: "dst_port s-port destination.port", ours: "DestinationPort"},
}

// requestNames are the names that rules for web servers and for proxies share. Many rules say "query" when they mean
// the whole URL.
var requestNames = slices.Concat(addressNames, []rename{
	{theirs: "c-uri cs-uri Url", ours: "Url Uri"},
	{theirs: "c-uri-stem", ours: "Url Uri", read: stemOf},
	{theirs: "c-uri-query", ours: "Url Uri", read: queryOf},
	{theirs: "c-uri-extension cs-uri-extension", ours: "Url Uri", read: extensionOf},
	{theirs: "cs-uri-query c-uri-query", ours: "Url Uri", isAside: true},
	{theirs: "cs-host r-dns", ours: "cs-host Host"},
	{theirs: "cs-referer cs-referrer", ours: "cs-referer Referrer"},
	{theirs: "cs-user-agent c-useragent", ours: "cs-user-agent UserAgent"},
})

var plusAsSpace = strings.NewReplacer("+", " ").Replace

var webDialect = &dialect{added: addedFields, renames: slices.Concat(requestNames, []rename{
	{theirs: "cs-username", ours: "User"}, {theirs: "s-computername", ours: "Computer"},
	{theirs: "cs-host r-dns", ours: "Url", read: hostOf},
	{theirs: "cs-uri", ours: "Url", read: stemOf, isAside: true},
	{theirs: "cs-user-agent c-useragent", ours: "cs-user-agent", read: plusAsSpace, isAside: true}, // as IIS writes one
})}

// networkDialects is keyed by the kind of record.
var networkDialects = map[string]*dialect{
	network.TLS: networkDialect(network.TLS, addressNames), network.Alert: networkDialect(network.Alert, addressNames),
	network.Other: networkDialect(network.Other, addressNames),
	network.Flow: networkDialect(network.Flow, slices.Concat(addressNames, []rename{
		{theirs: "event.duration", ours: "Duration"}, {theirs: "network.transport", ours: "Protocol"}, {theirs: "network.protocol", ours: "Service"},
		{theirs: "source.packets", ours: "SourcePackets"}, {theirs: "destination.packets", ours: "DestinationPackets"},
		{theirs: "source.bytes", ours: "SourceBytes"}, {theirs: "destination.bytes", ours: "DestinationBytes"},
		{theirs: "network.state", ours: "State"}, {theirs: "network.history", ours: "history"}, {theirs: "network.community_id", ours: "community_id"},
		{theirs: "network.type", ours: "SourceIp", read: addressFamily},
	}), derivation{"action", answered}),
	network.DNS: networkDialect(network.DNS, slices.Concat(addressNames, []rename{
		{theirs: "dns.question.name", ours: "Query"}, {theirs: "record_type dns.question.type", ours: "QueryType"},
		{theirs: "dns.answers.data", ours: "Answer"}, {theirs: "dns.response.code", ours: "ResponseCode"}, {theirs: "dns.id", ours: "trans_id"},
		{theirs: "dns.question.class", ours: "qclass_name"}, {theirs: "dns.answers.ttl", ours: "TTLs dns.ttl"},
		{theirs: "dns.answers.name", ours: "dns.answers.rrname"}, {theirs: "dns.answers.type", ours: "dns.answers.rrtype"},
		{theirs: "network.community_id", ours: "community_id"},
	})),
	network.HTTP: networkDialect(network.HTTP, slices.Concat(requestNames, []rename{
		{theirs: "cs-method", ours: "Method"}, {theirs: "sc-status", ours: "StatusCode"},
		{theirs: "cs-uri-stem", ours: "Uri", read: stemOf}, {theirs: "cs-uri-query", ours: "Uri", read: queryOf},
		{theirs: "cs-cookie", ours: "cookie http.cookie"}, {theirs: "cs-username", ours: "username"},
		{theirs: "cs-bytes", ours: "request_body_len"}, {theirs: "sc-bytes", ours: "response_body_len http.length"},
	}), derivation{"c-uri", wholeURL("c-uri")}, derivation{"cs-uri", wholeURL("cs-uri")}),
}

// networkDialect adds Zeek's names.
func networkDialect(kind string, renames []rename, derived ...derivation) *dialect {
	d := &dialect{added: []string{"Tool"}, renames: slices.Clone(renames), derived: derived}
	for theirs, ours := range network.ZeekNames(kind) {
		d.renames = append(d.renames, rename{theirs: theirs, ours: ours})
	}
	return d
}

func addressFamily(address string) string {
	if strings.Contains(address, ":") {
		return "ipv6"
	}
	return "ipv4"
}

// answered marks a flow as accepted if it had an answer that was not a refusal. Any other flow gets no verdict.
func answered(e *event, values []value) []value {
	if packets := e.as("", "destinationpackets").text; packets == "" || packets == "0" || e.as("", "state").text == "REJ" {
		return values
	}
	return verdict(values, true)
}

// wholeURL gives a request's URL as a proxy would log it.
func wholeURL(key string) func(*event, []value) []value {
	return func(e *event, values []value) []value {
		host, uri := e.as("", "host"), e.as("", "uri")
		if host.text == "" || !strings.HasPrefix(uri.text, "/") {
			return values
		}
		return append(values, value{key: key, text: "http://" + host.text + uri.text, from: [2]int32{host.from[0], uri.from[0]}, role: aside})
	}
}
