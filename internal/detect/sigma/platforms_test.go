package sigma

import (
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/evidence/coverage"
)

func oneRule(t *testing.T, text string) *Set {
	t.Helper()
	set, problems := Parse([]Source{{"a.yml", "title: T\n" + text}})
	if len(problems) > 0 {
		t.Fatal(text, problems)
	}
	return set
}

func quotesOf(set *Set, r *bundle.Record) string {
	var quoted []string
	for _, m := range set.Match(r) {
		for _, q := range m.Quotes {
			quoted = append(quoted, string(q.Field+"="+q.Value))
		}
	}
	return strings.Join(quoted, "¦")
}

func TestRulesFindFieldsByTheirOwnNames(t *testing.T) {
	const (
		process = "product: linux, category: process_creation"
		windows = "product: windows, category: process_creation"
		aws     = "product: aws, service: cloudtrail"
	)
	// Each has a log source, a search, a record that it matches, a change that stops it, and the first quote.
	for _, c := range [][6]string{
		{windows, "{sha256: ab}", "sysmon 1", "Hashes=MD5=cd,SHA256=AB", "Hashes=MD5=ab", "Hashes"},
		{windows, "{Imphash: ab, md5: null}", "sysmon 1", "Hashes=IMPHASH=AB", "Hashes=IMPHASH=AB,MD5=1", "Hashes"},
		{windows, "{Hashes|contains: SHA1=ab}", "sysmon 1", "SHA1=ab", "SHA1=cab", "SHA1"},
		{"product: windows, category: create_stream_hash", "{md5: ab}", "sysmon 15", "Hash=MD5=ab", "Hash=SHA1=ab", "Hash"},
		{process, "{Image: /bin/id, User: root}", "linux/auditd", "Image=/bin/id¦SYSCALL=execve¦User=0", "SYSCALL=open", "Image"},
		{process, "{Image|endswith: /nc, User: root}", "linux/sudo", "CommandLine=/bin/nc -l¦Action=run¦User=kim¦TargetUserName=root", "Outcome=failure", "CommandLine"},
		{process, "{Image|endswith: /nc}", "linux/shell_history", "CommandLine=cat a | A=1 sudo -n nc b", "CommandLine=grep 'a|nc ' nc", "CommandLine"},
		{process + ", service: auditd", "{Image: /bin/id}", "linux/auditd", "Image=/bin/id¦SYSCALL=execve", "LogSource=linux/process_creation", "Image"},
		{"product: linux, category: file_event", "{TargetFilename: /etc/a}", "linux/auditd", "name=a¦nametype=CREATE¦CurrentDirectory=/etc", "nametype=NORMAL", "name"},
		{"product: linux, category: network_connection", "{DestinationPort: 9, Initiated: true}", "linux/auditd", "DestinationPort=9¦DestinationIp=a¦SYSCALL=connect", "SYSCALL=bind", "DestinationPort"},
		{"product: linux, service: auth", "[sshd]", "linux/sshd", "Message=a sshd b", "Message=a", "Message"},
		{"product: linux, service: vsftpd", "[bad]", "linux/syslog", "Message=bad¦Program=vsftpd", "Program=other", "Message"},
		{aws, "{eventName: A, status: success}", "aws/cloudtrail", "eventName=A", "errorCode=Denied", "eventName"},
		{aws, `{requestParameters|contains: '"b":"c'}`, "aws/cloudtrail", "requestParameters.a.b=c", "requestParameters.a.b=d", "requestParameters.a.b"},
		{aws, "{eventID: a, responseElements: null}", "aws/cloudtrail", "eventID=a", "responseElements.b=c", "eventID"},
		{"product: azure, service: signinlogs", "{properties.appId: a, DeviceDetail.deviceId: ''}", "azure/signinlogs", "appId=a", "deviceDetail.deviceId=d", "appId"},
		{"product: m365, service: exchange", "{eventName: A, status: success}", "m365/audit", "Operation=A¦Workload=Exchange¦ResultStatus=True", "Workload=SharePoint", "Operation"},
		{"product: gcp, service: gcp.audit", "{data.protoPayload.methodName: a}", "gcp/gcp.audit", "protoPayload.methodName=a", "LogSource=gcp/logging", "protoPayload.methodName"},
		{"category: webserver", "{cs-uri-query|endswith: /a}", "web", "Url=/b/a", "Url=/a/b", "Url"},
		{"category: webserver", "{Url: '/a*', cs-uri-query: null}", "web", "Url=/a", "cs-uri-query=b", "Url"},
		{"category: webserver", "{cs-user-agent: a b}", "web", "cs-user-agent=a+b", "cs-user-agent=ab", "cs-user-agent"},
		{"category: webserver", "{cs-method: PUT}", "zeek/http", "Method=PUT¦SourceIp=10.0.0.1¦DestinationIp=10.0.0.2", "DestinationIp=203.0.113.1", "Method"},
		{"category: proxy", "{cs-host: h, c-uri-extension: exe}", "web", "Url=http://h/a.exe?b", "Url=/a.exe", "Url"},
		{"category: proxy", "{c-uri|contains: h/a}", "suricata/http", "Host=h¦Uri=/a", "Host=g", "Host"},
		{"category: dns", "{record_type: TXT}", "capture/dns", "QueryType=TXT", "QueryType=A", "QueryType"},
		{"category: network, service: connection", "{destination.port: 9}", "zeek/flow", "DestinationPort=9", "DestinationPort=8", "DestinationPort"},
		{"category: firewall", "{dst_port: 9, action: accept}", "zeek/flow", "DestinationPort=9¦DestinationPackets=2", "DestinationPackets=0", "DestinationPort"},
		{"category: firewall", "{dst_port: 9, blocked: true}", "security 5157", "DestPort=9", "EventID=5156", "DestPort"},
		{"product: zeek, service: dns", "{id.resp_p: 53, qtype_name: A}", "zeek/dns", "DestinationPort=53¦QueryType=A", "Tool=suricata", "DestinationPort"},
		{"product: zeek, service: smb_files", "{name: a}", "zeek/other", "name=a¦action=SMB::FILE_OPEN", "_path=weird", "name"},
	} {
		set, r := oneRule(t, "logsource: {"+c[0]+"}\ndetection: {s: "+c[1]+", condition: s}"), synthetic(c[2], c[3])
		if got := quotesOf(set, r); !strings.HasPrefix(got, c[5]+"=") {
			t.Errorf("%s on %s quotes %q", c[1], c[3], got)
		}
		if change(r, c[4]); len(set.Match(r)) > 0 {
			t.Errorf("%s fires with %s", c[1], c[4])
		}
	}
}

func TestAChannelCannotPassForAnotherLog(t *testing.T) {
	set := oneRule(t, "logsource: {product: aws, service: cloudtrail}\ndetection: {s: {A: 1}, condition: s}")
	if len(set.Match(synthetic("aws/cloudtrail 1", "A=1¦LogSource=aws/cloudtrail"))) > 0 || len(set.Match(synthetic("aws/cloudtrail", "A=1"))) != 1 {
		t.Error("a rule for AWS goes by a name, and not by the kind of record")
	}
}

func TestWhatIsQuoted(t *testing.T) {
	for _, c := range [][5]string{
		{"{EventID: 4728}", "", "security 4728", "MemberName=-¦MemberSid=S-1¦TargetUserName=g¦SubjectUserName=u¦SubjectLogonId=1", "MemberSid=S-1¦TargetUserName=g¦SubjectUserName=u"},
		{"{EventID: 7045, StartType: 2}", "B, ServiceName, Absent, EventID", "system 7045", "ServiceName=s¦ImagePath=p¦StartType=2¦B=b", "B=b¦ServiceName=s¦StartType=2¦ImagePath=p"},
		{"{a.sessionToken|exists: true}", "Password", "system 9", "a.sessionToken=abcdefgh¦Password=abcdefgh¦A=a", "A=a"},
		{"{EventID: 104}", "", "system 104", "SubjectUserName=u¦Channel=Application", "Channel=Application¦SubjectUserName=u"},
		{"{EventID: 9}", "", "system 9", "Computer=c¦Level=4¦Message=m¦ProcessGuid=g¦Password=p¦A=TOKEN=abcdefgh¦B=" + strings.Repeat("b", 2000) + "¦C=c¦D=-¦E=e¦F=f¦G=g", "C=c¦E=e¦F=f"},
		{"{EventID: 9}", "", "system 9", "Computer=c¦Level=4¦Message=m", "Message=m¦Channel=system¦EventID=9¦Computer=c"},
	} {
		set := oneRule(t, "logsource: {product: windows}\nfields: ["+c[1]+"]\ndetection: {s: "+c[0]+", condition: s}")
		if got := quotesOf(set, synthetic(c[2], c[3])); got != c[4] {
			t.Errorf("%s quotes %q", c[0], got)
		}
	}
	set := oneRule(t, "logsource: {product: windows, category: process_creation}\nfields: [ParentImage, TokenElevationType]\ndetection: {s: {Image: a}, condition: s}")
	r := synthetic("security 4688", "NewProcessName=a¦TokenElevationType=2¦CommandLine=c¦ParentProcessName=p")
	if m := set.Match(r)[0]; quotesOf(set, r) != "ParentProcessName=p¦TokenElevationType=2¦NewProcessName=a¦CommandLine=c" || m.FiredOn("CommandLine") || !m.FiredOn("NewProcessName") {
		t.Errorf("a translated event gives %+v", m)
	}
}

func TestALogIsExaminedOnlyIfItHasBuiltinRules(t *testing.T) {
	// The check for guessed passwords reads these.
	checked := []string{"linux/wtmp", "linux/btmp"}
	sources := strings.Fields("web zeek/dns zeek/http zeek/tls zeek/other gcp/google_workspace.admin gcp/google_workspace.login gcp/google_workspace.drive")
	for _, feeds := range otherSources {
		for _, f := range feeds {
			if strings.Contains(f.channel, "/") && !slices.Contains(sources, f.channel) {
				sources = append(sources, f.channel)
			}
		}
	}
	for _, source := range sources {
		r := synthetic(source, "")
		own := headingOf(r).origin
		// A rule for all of Linux is not written for any one of its logs.
		hasRules := slices.ContainsFunc(Builtin().Rules(), func(rule *Rule) bool {
			return rule.matchesEvents() && rule.logSource != logSource{Product: "linux"} && slices.ContainsFunc(rule.logSource.feeds(), func(f feed) bool { return f.meets(own) })
		})
		if got := coverage.Examined(r); got != (hasRules || slices.Contains(checked, source)) {
			t.Errorf("%s counts as examined: %v; has built-in rules: %v", source, got, hasRules)
		}
	}
}
