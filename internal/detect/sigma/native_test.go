package sigma

// These helpers write, from a rule's own values, a synthetic entry of the log that it is for.

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/netip"
	"path"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A sketch has a value for each field that a rule names, and its keywords under "".
type sketch map[string]string

// A wish is what a rule wants of one field.
type wish struct {
	start, end, whole string
	within            []string
	isWhole           bool
}

// sketchOf tries to meet some searches. Of any alternatives it takes the nth.
func sketchOf(searches []*yaml.Node, nth int) sketch {
	wishes := map[string]*wish{}
	want := func(key string, values []*yaml.Node) {
		name, modifiers, _ := strings.Cut(key, "|")
		if !strings.Contains(modifiers, "all") {
			values = values[nth%len(values):][:1]
		}
		for _, v := range values {
			if v.Tag == "!!null" || strings.Contains(modifiers, "exists") && v.Value == "false" {
				continue
			}
			if wishes[name] == nil {
				wishes[name] = new(wish)
			}
			switch w, text := wishes[name], textFor(v.Value, modifiers); {
			case strings.Contains(modifiers, "startswith"):
				w.start = text
			case strings.Contains(modifiers, "endswith") || modifiers == "re" && strings.HasSuffix(v.Value, "$"):
				w.end = text
			case strings.Contains(modifiers, "contains") || name == "" || modifiers == "re":
				w.within = append(w.within, text)
			default:
				w.whole, w.isWhole = text, true
			}
		}
	}
	for _, search := range searches {
		all := items(search)
		if one := all[nth%len(all)]; one.Kind != yaml.MappingNode {
			want("", all)
		} else {
			for pair := range slices.Chunk(one.Content, 2) {
				want(pair[0].Value, items(pair[1]))
			}
		}
	}
	s := sketch{}
	for name, w := range wishes {
		if s[name] = w.start + strings.Join(w.within, " ") + w.end; w.isWhole {
			s[name] = w.whole
		}
	}
	return s
}

var wildcardText = strings.NewReplacer(`\\`, `\`, `\*`, "*", `\?`, "?", "*", "x", "?", "x")

func textFor(value, modifiers string) string {
	switch {
	case modifiers == "re":
		return textMatching(must(syntax.Parse(value, syntax.Perl)).Simplify())
	case modifiers == "cidr":
		return netip.MustParsePrefix(value).Addr().String()
	case strings.Contains(modifiers, "base64"):
		return base64.StdEncoding.EncodeToString([]byte(value))
	}
	return wildcardText.Replace(value)
}

func textMatching(re *syntax.Regexp) (text string) {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpCharClass:
		return string(min(re.Rune[len(re.Rune)-1], 'z'))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return textMatching(re.Sub[0])
	case syntax.OpConcat:
		for _, part := range re.Sub {
			text += textMatching(part)
		}
	}
	return text
}

// take removes the first of some fields that it has, whatever its case, and returns its value.
func (s sketch) take(otherwise string, names ...string) string {
	for _, name := range names {
		for own, value := range s {
			if strings.EqualFold(own, name) {
				delete(s, own)
				return value
			}
		}
	}
	return otherwise
}

const syntheticTime = "2024-05-06T07:08:09Z"

func syslogLine(program, message string) string {
	return syntheticTime + " pc " + program + "[7]: " + message + "\n"
}

func sysmonLine(id int, s sketch) string {
	data := ""
	for _, name := range slices.Sorted(maps.Keys(s)) {
		data += `<Data Name="` + name + `">` + html.EscapeString(s[name]) + "</Data>"
	}
	return syslogLine("sysmon", fmt.Sprintf(`<Event><System><Provider Name="Linux-Sysmon"/><EventID>%d</EventID></System><EventData>%s</EventData></Event>`, id, data))
}

func auditLines(s sketch) (text string) {
	line := func(kind, body string) { text += "type=" + kind + " msg=audit(1714979289.000:7): " + body + "\n" }
	pairs := func(names ...string) (body string) {
		for _, name := range names {
			if value := s.take("", name); strings.ContainsAny(value, ` "'`) {
				body += name + "=" + strings.ToUpper(hex.EncodeToString([]byte(value))) + " "
			} else if value != "" {
				body += name + `="` + value + `" `
			}
		}
		return body
	}
	kind := s.take("", "type")
	if word := s.take("", ""); word != "" {
		s["a9"] = word
	}
	arguments, call := pairs("a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "a9"), "arch=c000003e syscall="+s.take("59", "SYSCALL")+" success=yes "
	if kind == "SYSCALL" {
		call, arguments = call+arguments, ""
	}
	line("SYSCALL", call+pairs("euid", "comm", "exe", "key"))
	if arguments != "" || kind == "EXECVE" {
		line("EXECVE", "argc=9 "+arguments)
	}
	line("PATH", "item=0 "+pairs("name", "nametype"))
	if !slices.Contains([]string{"", "SYSCALL", "EXECVE", "PATH"}, kind) {
		line(kind, "pid=1 "+pairs("unit"))
	}
	return text
}

// requestOf puts together a request's target from the parts that a rule names.
func requestOf(s sketch) string {
	target := s.take("/a", "c-uri", "cs-uri", "uri")
	if extension := s.take("", "c-uri-extension"); extension != "" {
		target = path.Join("/", target, "a."+extension)
	}
	if query := s.take("", "cs-uri-query", "c-uri-query", ""); query != "" {
		target += "?" + query
	}
	return target
}

func accessLine(s sketch) string {
	return fmt.Sprintf("203.0.113.9 - - [06/May/2024:07:08:09 +0000] \"%s %s HTTP/1.1\" %s 5 \"%s\" \"%s\"\n", s.take("GET", "cs-method"),
		strings.ReplaceAll(requestOf(s), `"`, "%22"), s.take("200", "sc-status"), s.take("-", "cs-referer"), s.take("-", "cs-user-agent"))
}

// A jsonLog is one whose entries are JSON.
type jsonLog struct {
	// usual has the fields that each entry has, as name=value.
	usual string
	// moved has, as rule's=log's, the fields that the log itself has under another name.
	moved string
	// isFlat is true if a dot is a part of a name.
	isFlat bool
}

func (l jsonLog) entry(s sketch) string {
	values := map[string]string{}
	for pair := range strings.FieldsSeq(l.usual) {
		name, value, _ := strings.Cut(pair, "=")
		values[name] = s.take(value, name)
	}
	for pair := range strings.FieldsSeq(l.moved) {
		theirs, ours, _ := strings.Cut(pair, "=")
		if value := s.take("", theirs); value != "" && ours != "" {
			values[ours] = value
		}
	}
	maps.Copy(values, s)
	root := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		object, steps := root, strings.Split(name, ".")
		if l.isFlat {
			steps = []string{name}
		}
		for _, step := range steps[:len(steps)-1] {
			if _, isObject := object[step].(map[string]any); !isObject {
				object[step] = map[string]any{}
			}
			object = object[step].(map[string]any)
		}
		if object[steps[len(steps)-1]] = values[name]; values[name] == "[]" {
			object[steps[len(steps)-1]] = []string{}
		}
	}
	return oldAfterNew.ReplaceAllString(listed.ReplaceAllString(string(must(json.Marshal(root))), `$1[$2]`), `$2,$1`) + "\n"
}

// The real logs have these as a list, and the other way round.
var (
	listed      = regexp.MustCompile(`("ExtendedProperties":)(\{[^{}]*\})`)
	oldAfterNew = regexp.MustCompile(`("newValue":".*?"),("oldValue":"(?:\\.|[^"])*")`)
)

const (
	zeekUsual    = "ts=1714979289.0 uid=C1 id.orig_h=203.0.113.9 id.orig_p=50000 id.resp_h=203.0.113.10 id.resp_p=99 "
	unifiedUsual = "CreationTime=2024-05-06T07:08:09 Operation=A ResultStatus=Succeeded "
	unifiedAlert = unifiedUsual + "Workload=SecurityComplianceCenter Operation=AlertTriggered"
	alertMoved   = "eventSource=Workload eventName=Name status= Payload=Parameters"
)

// jsonLogs are by a log source's product, category and service, as far as it has them.
var jsonLogs = map[string]jsonLog{
	"aws cloudtrail": {
		usual: "eventTime=" + syntheticTime + " eventSource=a.amazonaws.com eventName=A sourceIPAddress=203.0.113.9",
		moved: "status= requestParameters=requestParameters.a.b",
	},
	"azure activitylogs": {
		usual: "eventTimestamp=" + syntheticTime + " operationName.value=a/b",
		moved: "operationName=operationName.value OperationNameValue=operationName.value =operationName.value CategoryValue=category.value ResourceProviderValue=resourceProviderName.value",
	},
	"azure auditlogs": {
		usual: "activityDateTime=" + syntheticTime + " activityDisplayName=A loggedByService=A category=A result=success",
		moved: `operationName=activityDisplayName properties.message=activityDisplayName activityType=activityDisplayName Status=result properties.result=result
			failure_status_reason=resultReason Initiatedby=initiatedBy.user.userPrincipalName Target=targetResources.userPrincipalName
			properties.targetResources=targetResources.modifiedProperties.newValue TargetResources=targetResources.modifiedProperties.newValue
			TargetResources.modifiedProperties=targetResources.modifiedProperties.displayName`,
	},
	"azure signinlogs": {
		usual: "createdDateTime=" + syntheticTime + " status.errorCode=0 appId=a ipAddress=203.0.113.9",
		moved: `ResultType=status.errorCode ResultDescription=status.failureReason Status=status.additionalDetails ActivityDetails= Username=userPrincipalName
			ClientApp=clientAppUsed properties.message=authenticationProtocol`,
	},
	"azure riskdetection":    {usual: "riskEventType=a detectedDateTime=" + syntheticTime},
	"m365 audit":             {usual: unifiedUsual + "Workload=AzureActiveDirectory ExtendedProperties.Name=RequestType", moved: "RequestType=ExtendedProperties.Value"},
	"m365 exchange":          {usual: unifiedUsual + "ResultStatus=True", moved: "eventSource=Workload eventName=Operation status="},
	"m365 threat_detection":  {usual: unifiedAlert, moved: alertMoved},
	"m365 threat_management": {usual: unifiedAlert, moved: alertMoved},
	"okta okta":              {usual: "published=" + syntheticTime + " eventType=a uuid=a"},
	"gcp gcp.audit": {
		usual: "timestamp=" + syntheticTime + " protoPayload.methodName=a logName=projects/a/logs/cloudaudit.googleapis.com%2Factivity",
		moved: `gcp.audit.method_name=protoPayload.methodName data.protoPayload.methodName=protoPayload.methodName data.protoPayload.logName= =protoPayload.request.a
			data.protoPayload.resource.type=resource.type data.protoPayload.serviceName=protoPayload.serviceName
			data.protoPayload.authorizationInfo.permission=protoPayload.authorizationInfo.permission data.protoPayload.authorizationInfo.granted=protoPayload.authorizationInfo.granted`,
	},
	"gcp google_workspace.admin": {
		usual: "timestamp=" + syntheticTime + " protoPayload.methodName=a",
		moved: "eventService=protoPayload.serviceName eventName=protoPayload.metadata.event.eventName",
	},
	"gcp google_workspace.login": {
		usual: "id.time=" + syntheticTime + " id.applicationName=login", moved: "protoPayload.serviceName= protoPayload.metadata.event.eventName=events.name",
	},
	"dns":      {usual: zeekUsual + "query=a.example qtype_name=A", moved: "record_type=qtype_name answer=answers", isFlat: true},
	"zeek dns": {usual: zeekUsual + "query=a.example qtype_name=A Z=1", isFlat: true},
	"proxy": {
		usual: zeekUsual + "method=GET host=a.example uri=/a", isFlat: true,
		moved: "c-useragent=user_agent cs-host=host cs-method=method dst_ip=id.resp_h cs-cookie=cookie",
	},
	"zeek http":      {usual: zeekUsual + "method=GET host=a.example uri=/a", moved: "c-useragent=user_agent c-uri=uri", isFlat: true},
	"zeek dce_rpc":   {usual: zeekUsual + "endpoint=a", isFlat: true},
	"zeek kerberos":  {usual: zeekUsual + "request_type=AS", isFlat: true},
	"zeek rdp":       {usual: zeekUsual + "security_protocol=HYBRID", isFlat: true},
	"zeek smb_files": {usual: zeekUsual + "action=SMB::FILE_OPEN name=a", isFlat: true},
	"zeek x509":      {usual: "ts=1714979289.0 certificate.serial=1", isFlat: true},
}

// nativeEntries returns the forms in which a log would have what a sketch does.
func nativeEntries(source logSource, s sketch) []string {
	name := strings.Join(strings.Fields(source.Product+" "+source.Category+" "+source.Service), " ")
	switch name {
	case "linux process_creation":
		return []string{sysmonLine(1, s)}
	case "linux network_connection":
		return []string{sysmonLine(3, s)}
	case "linux file_event":
		return []string{sysmonLine(11, s)}
	case "linux auditd":
		return []string{auditLines(s)}
	case "linux", "linux syslog":
		return []string{syslogLine("a", "a "+s[""]+" b")}
	case "linux sshd", "linux cron", "linux vsftpd":
		return []string{syslogLine(source.Service, s[""])}
	case "linux clamav":
		return []string{syslogLine("clamd", s[""]), "Mon May  6 07:08:09 2024 -> /a: " + s[""] + "\n"}
	case "linux guacamole":
		return []string{syslogLine("guacd", s[""])}
	case "apache":
		return []string{"[Mon May 06 07:08:09.000000 2024] [core:notice] [pid 7] " + s[""] + "\n"}
	case "nginx":
		return []string{"2024/05/06 07:08:09 [alert] 7#0: " + s[""] + "\n"}
	case "webserver":
		return []string{accessLine(s)}
	case "firewall":
		return []string{syslogLine("kernel", "[UFW ALLOW] IN=eth0 OUT= SRC=203.0.113.9 DST=10.0.0.1 PROTO=TCP SPT=50000 DPT="+s["dst_port"])}
	case "proxy":
		s["uri"] = requestOf(s)
	case "azure auditlogs":
		if changed := map[string]string{}; json.Unmarshal([]byte("{"+s["properties.message"]+"}"), &changed) == nil {
			delete(s, "properties.message")
			for name, value := range changed {
				s["targetResources.modifiedProperties."+name] = value
			}
		}
		for theirs, pair := range map[string][3]string{
			"ConsentContext.IsAdminConsent":    {"targetResources.modifiedProperties.displayName", "ConsentContext.IsAdminConsent", "targetResources.modifiedProperties.newValue"},
			"additionalDetails.additionalInfo": {"additionalDetails.key", "AdditionalInfo", "additionalDetails.value"},
		} {
			if value := s.take("", theirs); value != "" {
				s[pair[0]], s[pair[2]] = pair[1], `"`+value+`"`
			}
		}
	case "gcp google_workspace.admin":
		if value := s.take("", "new_value"); value != "" {
			return []string{fmt.Sprintf(`{"id":{"time":%q,"applicationName":"admin"},"events":[{"name":%q,"parameters":[{"name":"SETTING_NAME","value":%q},{"name":"NEW_VALUE","value":%q}]}]}`,
				syntheticTime, s["eventName"], s["setting_name"], value)}
		}
	}
	return []string{jsonLogs[name].entry(s)}
}
