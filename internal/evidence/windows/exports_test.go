package windows

import (
	"archive/zip"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/testkit/eventforms"
	"exhibit/internal/testkit/evidencetest"
	"exhibit/internal/testkit/testenv"
)

func TestEveryFormGivesTheSameData(t *testing.T) {
	for _, form := range eventforms.All {
		t.Run(form.Name, func(t *testing.T) {
			text := form.Write(eventforms.Events)
			got := evidencetest.ReadIn(t, Readers, text, eventforms.Zone).Want(t, len(eventforms.Events), 0)
			for i, e := range eventforms.Events {
				r := &got.Records[i]
				if !r.Time.Equal(e.Time) || r.Unzoned || r.Get("Channel") != bundle.Text(e.Channel) || !coverage.Examined(&r.Record) {
					t.Errorf("event %d is %v", i+1, r)
				}
				for _, f := range e.Data {
					if value := r.Value(f.Name); value != f.Value && (!form.Partial || slices.Contains(eventforms.Telling, f.Name)) {
						t.Errorf("event %d has %s=%q, want %q", i+1, f.Name, value, f.Value)
					}
				}
				if slices.ContainsFunc(r.Fields, func(f bundle.Field) bool { return strings.Contains(string(f.Value), eventforms.LogFile) }) {
					t.Errorf("event %d names its file: %v", i+1, r.Fields)
				}
			}
			evidencetest.AsSaved(t, Readers, text)
			if strings.HasSuffix(form.Name, " text") || form.Name == "Plaso l2tcsv" {
				return // nothing marks the end of an entry's last value
			}
			if cut := evidencetest.Read(t, Readers, text[:strings.LastIndex(text, "vssadmin")]); cut.Lost == 0 && cut.Err == nil && cut.Read == len(got.Records) {
				t.Errorf("the cut file gives %d records, and no loss", cut.Read)
			}
		})
	}
}

func TestEveryFormIsReadInStretches(t *testing.T) {
	testenv.Slow(t)
	for _, form := range eventforms.All {
		text := form.Write(slices.Repeat(eventforms.Events, 450))
		at := slices.IndexFunc(Readers, func(r evidence.Reader) bool { return r.Recognises(evidencetest.File(text)) })
		t.Run(form.Name, func(t *testing.T) { evidencetest.InStretches(t, Readers[at], text) })
	}
}

func BenchmarkForms(b *testing.B) {
	for _, form := range slices.Concat(eventforms.All, eventforms.Hunting) {
		b.Run(form.Name, func(b *testing.B) {
			f := evidencetest.File(form.Write(slices.Repeat(eventforms.Events, 2000)))
			at := slices.IndexFunc(Readers, func(r evidence.Reader) bool { return r.Recognises(f) })
			b.SetBytes(f.Size())
			for b.Loop() {
				if err := Readers[at].Read(b.Context(), f, &evidence.Sink{Take: func(evidence.Record) error { return nil }}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func FuzzForms(f *testing.F) {
	var seeds []string
	for _, form := range slices.Concat(eventforms.All, eventforms.Hunting) {
		seeds = append(seeds, form.Write(eventforms.Events[1:3]))
	}
	evidencetest.Fuzz(f, Readers, nil, seeds...)
}

const (
	viewer   = "Keywords,Date and Time,Source,Event ID,Task Category\n"
	cleared  = `,Microsoft-Windows-Eventlog,104,Log clear,The System log file was cleared.` + "\n"
	hayabusa = "Timestamp,RuleTitle,Level,Computer,Channel,EventID,MitreTags,Details\n"
	l2t      = "date,time,timezone,MACB,source,sourcetype,type,user,host,short,desc,version,filename,inode,notes,format,extra\n"
	device   = `{"Timestamp":"` + stamp + `","DeviceName":"pc","DeviceId":"d",`
	wazuh    = `{"data":{"win":{"system":{"eventID":"1","channel":"` + log + `"},"eventdata":{"commandLine":`
)

// The samples are synthetic. Each wants one record to have those fields.
func TestParticulars(t *testing.T) {
	const utc, unnamed = "utc=" + stamp, coverage.DataNotNamed + "=the export has only its message"
	ecs := func(id, rest string) string {
		return `{"winlog":{"event_id":"` + id + `","provider_name":"` + sysmon + `"},` + rest + `}`
	}
	for name, c := range map[string]struct {
		text       string
		read, lost int
		want       []string
	}{
		"a later date settles the order": {viewer + "I,06/05/2024 07:08:09" + cleared + "I,13/05/2024 07:08:09" + cleared, 2, 0, []string{utc, "Channel=System"}},
		"dots have the day first":        {viewer + "I,06.05.2024 07:08:09" + cleared, 1, 0, []string{utc}},
		"an American date is flagged":    {viewer + "I,5/6/2024 7:08:09 AM" + cleared, 1, 0, []string{utc, "DateOrderAssumed=month first"}},
		"any other is not guessed":       {viewer + "I,6/05/2024 7:08:09 AM" + cleared, 1, 0, []string{"utc=0001-01-01T00:00:00Z"}},
		"a spreadsheet's count of days":  {viewer + "I,45418.297" + cleared, 1, 0, []string{"utc=0001-01-01T00:00:00Z"}},
		"a title like a label":           {viewer + "I," + stamp + ",Sysmon,7,P,\"Image loaded:\nUtcTime: 1\nProcessId: 1\nImage: a\nImageLoaded: b\"\n", 1, 0, []string{"Image=a", "ImageLoaded=b"}},
		"a message in German":            {viewer + "I," + stamp + "," + auditing + ",4688,P,\"Ein neuer Prozess.\n\tProzessbefehlszeile:\ta\"\n", 1, 0, []string{unnamed}},
		"a command that forges a label": {
			viewer + "I," + stamp + ",Sysmon,1,P,\"P:\nUtcTime: 1\nProcessId: 1\nImage: a\nCommandLine: a\nCurrentDirectory: b\nCurrentDirectory: c\"\n", 1, 0, []string{unnamed},
		},
		"a command of several lines": {
			viewer + "I," + stamp + "," + auditing + ",4688,P,\"P.\n\tAccount Name:\tu\n\tLogon ID:\t0x3E7\n\tSecurity ID:\tSYSTEM\n\tProcess Command Line:\ta\n\nb\"\n", 1, 0,
			[]string{"CommandLine=a\n\nb", "SubjectLogonId=0x3e7", "SubjectUserSid=S-1-5-18", coverage.DataNotNamed + "="},
		},
		"values of an unknown version": {
			`{"Id":4688,"ProviderName":"` + auditing + `","Properties":[{"Value":"a"},{"Value":"b"}]}`, 1, 0, []string{"Data=b", coverage.DataNotNamed + "=the export has only its values"},
		},
		"a bare quote":            {"EventID,Channel,CommandLine\n1,Security,a \"b\" c\n", 1, 0, []string{`CommandLine=a "b" c`}},
		"a DWORD from Elastic":    {ecs("13", `"registry":{"path":"k","data":{"strings":["10"],"type":"SZ_DWORD"}}`), 1, 0, []string{"Details=DWORD (0x0000000a)", "TargetObject=k"}},
		"hashes from Elastic":     {ecs("1", `"process":{"hash":{"md5":"ab"},"pe":{"imphash":"cd"}},"user":{"domain":"D","name":"u"}`), 1, 0, []string{"Hashes=MD5=AB,IMPHASH=CD", `User=D\u`}},
		"Splunk's labels alone":   {"_time,EventCode,LogName,Account_Name,Logon_Type\n" + stamp + ",4624,Security,\"a\nb\",3\n", 1, 0, []string{utc, "SubjectUserName=a", "TargetUserName=b", "LogonType=3"}},
		"Splunk's preview":        {`{"preview":true,"fields":["EventID","Channel"],"rows":[["1","c"]]}{"preview":false,"fields":["EventID","Channel"],"rows":[["2","c"],["3"]]}`, 1, 1, []string{"EventID=2"}},
		"Wazuh's other entries":   {`{"timestamp":"` + stamp + `","agent":{"id":"1"},"manager":{"name":"m"},"location":"syscheck"}` + "\n" + wazuh + `"a"}}}}`, 2, 0, []string{"kind=plain", utc}},
		"Wazuh's single slash":    {wazuh + `"\\\\host\\new\\x"}}}}`, 1, 0, []string{`CommandLine=\\host\new\x`}},
		"Defender's other rows":   {device + `"ActionType":"UsbDriveMounted"}`, 1, 0, []string{"kind=plain", utc}},
		"Defender's LDAP search":  {device + `"ActionType":"LdapSearch","AdditionalFields":"{\"AttributeList\":[\"cn\"]}"}`, 1, 0, []string{"EventID=30", "AttributeList=cn"}},
		"Wazuh's dashboard":       {"_source.data.win.system.eventID,_source.data.win.system.channel,_source.data.win.eventdata.image,_source.timestamp\n1," + log + ",a,\"May 6, 2024 @ 07:08:09.000\"\n", 1, 0, []string{utc, "Image=a"}},
		"Kibana with no provider": {"@timestamp,event.code,winlog.channel,PROCESS.COMMAND_LINE\n\"May 6, 2024 @ 07:08:09.000\",\"4,688\",Security,a\n", 1, 0, []string{utc, "EventID=4688", "CommandLine=a"}},
		"Get-EventLog":            {`{"EventID":7045,"EntryType":4,"Source":"` + services + `","TimeGenerated":"/Date(1714979289000)/","ReplacementStrings":["s","p","t","a","u"]}`, 1, 0, []string{utc, "Channel=System", "ImagePath=p"}},
		"Defender on Linux":       {device + `"ActionType":"ProcessCreated","FolderPath":"/bin/sh"}`, 1, 0, []string{"kind=plain"}},
		"Defender's logon":        {device + `"ActionType":"LogonFailed","LogonType":"Network","AccountName":"u"}`, 1, 0, []string{"EventID=4625", "LogonType=3", "TargetUserName=u"}},
		"Plaso's other entries":   {l2t + `05/06/2024,09:08:09,Europe/Paris,M...,FILE,NTFS,t,-,pc,"a,"a b,2,C:/x,-,-,mft,-` + "\n", 1, 0, []string{"kind=plain", utc, "filename=C:/x"}},
		"an early Plaso's events": {l2t + `05/06/2024,07:08:09,UTC,M...,EVT,WinEVTX,Content Modification Time,-,pc,Creation Time,[1 / 0x0001] Source Name: P Strings: ['a\tb'  None],2,f,-,-,winevtx,-` + "\n", 1, 0, []string{utc, "Data=a\tb"}},
		"an event that is cut":    {"<Events>" + inXML[:90] + inXML + "noise" + inXML, 2, 3, []string{"CommandLine=a & b"}},
		"XML's other spellings":   {strings.Replace(inXML, "a &amp; b", "<![CDATA[<a>]]><!-- c -->&#x41;&#66;&x;", 1), 1, 0, []string{"CommandLine=<a>AB&x;"}},
		"Hayabusa --us-time":      {hayabusa + "05-06-2024 01:08:09.000 AM -06:00,R,med,pc,Sec,4624,,Type: 3 - NETWORK\n", 1, 0, []string{utc, "LogonType=3", "DateOrderAssumed="}},
		"Hayabusa --european":     {hayabusa + "06-05-2024 09:08:09.000 +02:00,R,med,pc,Sec,1,,-\n16-05-2024 09:08:09.000 +02:00,R,med,pc,Sec,1,,-\n", 2, 0, []string{utc}},
		"Hayabusa --rfc-2822":     {hayabusa + "\"Mon,  6 May 2024 09:08:09 +02:00\",R,med,pc,Sec,1,,-\n", 1, 0, []string{utc}},
		"Hayabusa's tabs":         {hayabusa + stamp + ",R,med,pc,Security,4688,T1490\tT1070,Cmdline: a\tPID: 16\n", 1, 0, []string{"CommandLine=a", "NewProcessId=0x10", "RuleTags=attack.t1070"}},
		"Hayabusa's DUP":          {hayabusa + stamp + ",R,med,pc,Sec,4688,,Cmdline: a\n" + stamp + ",S,med,pc,Sec,4688,,DUP\n", 2, 0, []string{"RuleTitle=S", "CommandLine=a"}},
		"DUP after a lost row":    {hayabusa + stamp + ",R,med,pc,Sec,4688,,Cmdline: a\nx\n" + stamp + ",S,med,pc,Sec,4688,,DUP\n", 2, 1, []string{"RuleTitle=S", "CommandLine="}},
		"Hayabusa's empty name":   {`{"Timestamp":"` + stamp + `","RuleTitle":"R","Level":"med","EventID":13,"Details":{"":"a"}}`, 1, 0, []string{"Details=a"}},
		"Hayabusa's search":       {"Timestamp,EventTitle,Hostname,Channel,Event ID,Record ID,AllFieldInfo\n" + stamp + ",P,pc,Sec,4688,7,CommandLine: a ¦ B: c\n", 1, 0, []string{"kind=" + KindEvent, utc, "Channel=Security", "CommandLine=a"}},
	} {
		t.Run(name, func(t *testing.T) { evidencetest.Read(t, Readers, c.text).Want(t, c.read, c.lost).Has(t, c.want...) })
	}
}

func TestWevtutilsTimeIsLocal(t *testing.T) {
	const text = "Event[0]\n  Log Name: Application\n  Source: S\n  Date: 2024-05-06T09:08:09.0000000Z\n  Event ID: 1\n  User: S-1-5-18\n  Description:\na\n"
	evidencetest.ReadIn(t, Readers, text, time.FixedZone("", 2*3600)).Want(t, 1, 0).Has(t, "utc="+stamp, "Security_UserID=S-1-5-18", "User=")
	if r := evidencetest.Read(t, Readers, text).Want(t, 1, 0).Records[0]; !r.Unzoned {
		t.Errorf("%v passes for a time in UTC", r.Time)
	}
}

// The samples are synthetic. Each wants one record to have those fields, in a zone that is not UTC.
func TestDataIsRestoredOrMarked(t *testing.T) {
	const (
		utc, named = "utc=" + stamp, coverage.DataNotNamed + "="
		unnamed    = named + "the export has only its message"
		created    = "\"Process Create:\nUtcTime: 2024-05-06 07:08:09.000\nProcessId: 8\nImage: a\nCommandLine: a b\nUser: u\nLogonId: 0x3E7\"\n"
		velo       = `{"EventTime":"` + stamp + `","Computer":"pc",`
		rdp        = `"DomainName":"D","UserName":"u","SourceIP":"192.0.2.1","Message":""}`
		task       = `{"TaskName":"t","TaskContent":{"Actions":{"AttrContext":"A","Exec":{"Command":"a","Arguments":"b & c"}}}}`
		content    = "=<Command>a</Command><Arguments>b &amp; c</Arguments>"
	)
	ecs := func(source, id, rest string) string {
		return `{"winlog":{"event_id":"` + id + `","provider_name":"` + source + `"},` + rest + `}`
	}
	xml := func(source, id, name, value string) string {
		return "<Event><System><Provider Name='" + source + "'/><EventID>" + id + "</EventID></System>\n<EventData><Data Name='" + name + "'>" + value + "</Data></EventData></Event>"
	}
	plaso := func(source, id, name, value string) string {
		return `{"data_type":"d","parser":"winevtx","timestamp":1714979289000000,"timestamp_desc":"Creation Time","xml_string":` + strconv.Quote(xml(source, id, name, value)) + `}`
	}
	stream := func(table, rest string) string {
		return `{"category":"` + streamed + table + `","properties":{"Timestamp":"` + stamp + `",` + rest + "}}\n"
	}
	mixed := strings.Repeat(stream("EmailEvents", `"Subject":"s"`), 2*sampled) + stream("IdentityLogonEvents", `"ActionType":"LogonFailed","DeviceName":"pc"`) +
		stream("DeviceProcessEvents", `"ActionType":"ProcessCreated","DeviceName":"pc","ProcessCommandLine":"a"`)
	for name, c := range map[string]struct {
		text string
		read int
		want []string
	}{
		"Plaso's padded mask":       {plaso(sysmon, "10", "GrantedAccess", "0x00001010"), 1, []string{"GrantedAccess=0x1010"}},
		"Plaso's padded type":       {plaso(auditing, "4697", "ServiceType", "0x00000010"), 1, []string{"ServiceType=0x10"}},
		"Plaso's padded zero":       {plaso(auditing, "4776", "Status", "0x00000000"), 1, []string{"Status=0x0"}},
		"Plaso's decimal":           {plaso(auditing, "5447", "ProcessId", "16"), 1, []string{"ProcessId=16"}},
		"Elastic's 4103":            {ecs(powerShell, "4103", `"message":"p\n\nContext:\nc\n\nUser Data:"`), 1, []string{"Payload=p", "ContextInfo=c", named}},
		"Elastic's bare 4103":       {ecs(powerShell, "4103", `"process":{"title":"t"}`), 1, []string{unnamed}},
		"Elastic's 800":             {ecs(classicPowerShell, "800", `"message":"m","process":{"command_line":"c"}`), 1, []string{"Data=m", named}},
		"Elastic's bare 800":        {ecs(classicPowerShell, "800", `"process":{"command_line":"c"}`), 1, []string{named + "the export has the pipeline's commands only in parts"}},
		"Elastic's tampering":       {ecs(sysmon, "25", `"message":"Image is replaced"`), 1, []string{"Type=Image is replaced", named}},
		"Elastic's answers":         {ecs(sysmon, "22", `"dns":{"answers":[{"data":"a.example"},{"data":"192.0.2.1"}]}`), 1, []string{"QueryResults=a.example;192.0.2.1;"}},
		"Kibana's message":          {"event.code,winlog.channel,message\n1," + log + "," + created, 1, []string{"CommandLine=a b", named}},
		"any table's message":       {"EventID,Channel,Message\n1," + log + "," + created, 1, []string{"CommandLine=a b", "LogonId=0x3e7", named}},
		"a message on one line":     {"TimeGenerated,EventLog,EventID,RenderedDescription\n" + stamp + "," + log + ",1," + strings.Join(strings.Fields(created), " "), 1, []string{unnamed}},
		"a message beside the data": {"EventID,Channel,SourceIp,Message\n3," + log + ",192.0.2.1,Netzwerk\n", 1, []string{"SourceIp=192.0.2.1", named}},
		"RDPAuth's logon": {
			velo + `"Channel":"Security","EventID":4624,` + rdp, 1, []string{"TargetUserName=u", "IpAddress=192.0.2.1", named + "the export has only some of its data"},
		},
		"RDPAuth's session":    {velo + `"Channel":"` + sessions + `/Operational","EventID":21,` + rdp, 1, []string{`User=D\u`, "Address=192.0.2.1", named}},
		"RDPAuth's connection": {velo + `"Channel":"` + connections + `/Operational","EventID":1149,` + rdp, 1, []string{"Param1=u", "Param3=192.0.2.1", named}},
		"a parsed task":        {velo + `"Channel":"Security","EventID":4698,"Message":"m","EventData":` + task + `}`, 1, []string{"TaskContent" + content, named}},
		"a parsed task in CSV": {
			"EventTime,Channel,EventID,EventData\n" + stamp + `,Security,4702,"` + strings.ReplaceAll(task, `"`, `""`) + "\"\n", 1, []string{"TaskContentNew" + content},
		},
		"a hunt's script":  {velo + `"EventID":4104,"ScriptBlockText":"s","_Source":"Windows.EventLogs.PowershellScriptblock"}`, 1, []string{"Channel=" + powerShell + "/Operational"}},
		"PowershellModule": {velo + `"EventID":4103,"ContextInfo":"c","Payload":"p","Source":"a.evtx"}`, 1, []string{"Channel=" + powerShell + "/Operational", "Payload=p", "Source="}},
		"Event Viewer's columns": {
			"Level,Date and Time,Source,Event ID,Process ID,User,Log\nI," + stamp + ",Sysmon,1,4,SYSTEM,Other," + created, 1,
			[]string{"Execution_ProcessID=4", "Security_UserID=SYSTEM", "ProcessId=8", "User=u", "Channel=Other"},
		},
		"Event Viewer in German": {"Ebene,Datum und Uhrzeit,Quelle,Ereignis-ID,Aufgabenkategorie\nI,06.05.2024 09:08:09" + cleared, 1, []string{utc, "EventID=104", "Channel=System"}},
		"Defender's few columns": {"Timestamp,DeviceName,ActionType\n" + stamp + ",pc,FileCreated\n" + stamp + ",pc,FileRenamed\n", 2, []string{"kind=plain", "ActionType=FileRenamed", utc}},
		"a row with no action":   {stream("DeviceInfo", `"DeviceName":"pc"`), 1, []string{"kind=plain", utc}},
		"a mixed stream":         {mixed, 2*sampled + 2, []string{"EventID=1", "CommandLine=a"}},
		"an identity's logon":    {mixed, 2*sampled + 2, []string{"kind=plain", "ActionType=LogonFailed"}},
		"a device's timeline": {
			"Event Time,Machine Id,Computer Name,Action Type,File Name,Folder Path,Sha1\n2024-05-06T07:08:09.000,m,pc,ProcessCreated,a.exe,C:,ab\n", 1,
			[]string{utc, "Computer=pc", `Image=C:\a.exe`, "Hashes=SHA1=AB"},
		},
		"Timesketch's export": {
			"__ts_timeline_id,datetime,timestamp_desc,source_long,message,parser,recovered,xml_string\n1," + stamp + `,Creation Time,WinEVTX,"a, b",winevtx,False,"` +
				xml(sysmon, "1", "CommandLine", "a, b") + "\"\n", 1, []string{utc, "CommandLine=a, b", "plaso.recovered="},
		},
	} {
		t.Run(name, func(t *testing.T) {
			evidencetest.ReadIn(t, Readers, c.text, time.FixedZone("", 2*3600)).Want(t, c.read, 0).Has(t, c.want...)
		})
	}
}

func TestNearMissesAreLeft(t *testing.T) {
	for _, text := range []string{
		"a,b,c,d,e\nI,06.05.2024 09:08:09,Shop,104,c\n", "a,b,c,d,e\nI,Monday,Shop,104,c,m\n", "a,b,c,d,e\nI,06.05.2024 09:08:09,Shop,1.5,c,m\n",
		`{"category":"AdvancedHunting-EmailEvents","properties":{"ReportId":"r"}}`,
		"Id,Name\n1,a\n", "EventID,Title\n1,Concert\n", "<Events><Event><Name>a</Name></Event></Events>", "<Task><Triggers/></Task>",
		`{"TimeGenerated":"` + stamp + `","Computer":"pc","SyslogMessage":"a"}`, `{"ActionType":"Sold","DeviceName":"phone"}`,
		`{"preview":false,"fields":["a"],"rows":[["b"]]}`, `{"agent":{"id":"1"},"manager":{"name":"m"},"location":"/var/log/auth.log"}`,
		"datetime,timestamp_desc,message\n" + stamp + ",a,b\n", strings.Replace(inXML, "<System>", "<System><Provider Name='Linux-Sysmon'/>", 1),
	} {
		if got := evidencetest.Read(t, Readers, text); got.Format != "" {
			t.Errorf("%s was taken for %s", text, got.Format)
		}
	}
}

func unzipped(path string) string {
	archive := must(zip.OpenReader(path))
	defer archive.Close()
	return string(must(fs.ReadFile(archive, archive.File[0].Name)))
}

func TestRealSentinelAndDefender(t *testing.T) {
	for _, name := range []string{"WindowsEvents", "Microsoft365DefenderEvents"} {
		text := unzipped(testenv.Data(t, "cloud/golden-saml/"+name+".zip"))
		for _, r := range evidencetest.ReadIn(t, Readers, text, time.FixedZone("", 3600)).Want(t, strings.Count(strings.TrimSpace(text), "\n")+1, 0).Records {
			kind := KindEvent
			if r.Value("Application") != "" && name != "WindowsEvents" { // of an identity or a cloud app
				kind = "cloud-event"
			}
			if r.Kind != kind || r.Time.Hour() != 13 || kind == KindEvent && !coverage.Examined(&r.Record) {
				t.Errorf("%s gives %v", name, r)
			}
		}
	}
}

// The recordings have each event's message beside its data.
func TestRealMessagesGiveTheirData(t *testing.T) {
	compared, wrong := 0, map[string]int{}
	// Windows shows words for the codes in these, and another value for FQDN. The shipper has its own Channel.
	shown := names(`AccessList, AccessReason, FailureReason, LayerName, Properties, AccessMask, ObjectType, ObjectName, OperationType, FQDN, Channel`)
	for _, path := range append(must(filepath.Glob(testenv.Data(t, "winjson/otrf")+"/*.zip")), testenv.Data(t, "hosts/lsass-campaign-3/events.zip")) {
		for _, r := range evidencetest.Read(t, Readers, unzipped(path)).Records {
			e := event{header: [headerSize]bundle.Text{eventID: r.Get("EventID"), provider: r.Get("Provider_Name")}}
			if e.schema() == nil || r.Get("Message") == "" {
				continue
			}
			if !e.addMessage(r.Value("Message")) {
				wrong[e.id()]++
			}
			e.restoreValues()
			for _, f := range e.data {
				// Sysmon doubles each percent sign in its data.
				plain := func(text bundle.Text) string {
					return strings.ReplaceAll(strings.Join(strings.Fields(string(text)), " "), "%", "")
				}
				if want := r.Get(f.Name); want != "" && !slices.Contains(shown, f.Name) && !strings.Contains(string(want), "%4Op") { // Windows fills that in
					if compared++; !strings.EqualFold(plain(want), plain(f.Value)) {
						if wrong[e.id()+" "+string(f.Name)]++; wrong[e.id()+" "+string(f.Name)] == 1 {
							t.Logf("%s %s is %.80q, want %.80q", e.id(), f.Name, f.Value, want)
						}
					}
				}
			}
		}
	}
	if t.Logf("compared %d values", compared); len(wrong) > 0 || compared < 100_000 {
		t.Errorf("these differ: %v", wrong)
	}
}

func TestSchemasAgreeWithRealLogs(t *testing.T) {
	seen := map[schemaKey]bool{}
	for _, path := range logsIn(t, "evtx", "sigma/regression_data") {
		for _, r := range readWhole(t, path) {
			key := schemaKey{string(r.Get("Provider_Name")), string(r.Get("EventID"))}
			s, data := schemas()[key], r.Fields
			if s == nil {
				continue
			}
			seen[key] = true
			for _, version := range s.versions {
				// Early versions of Sysmon have fewer values, whose count fits no version here.
				at := slices.IndexFunc(data[headerSize:], func(f bundle.Field) bool { return slices.Contains(s.names, f.Name) })
				if at < 0 || len(data[headerSize+at:]) != len(version) {
					continue
				}
				if !slices.EqualFunc(data[headerSize+at:], version, func(f bundle.Field, name bundle.Text) bool { return strings.EqualFold(string(f.Name), string(name)) }) {
					t.Fatalf("%v has %q, and the table %q", key, data[headerSize+at:], version)
				}
			}
		}
	}
	if t.Logf("%d of %d kinds of event were seen", len(seen), len(schemas())); len(seen) < 40 {
		t.Error("that is too few")
	}
}

func TestRealXMLAgreesWithItsLog(t *testing.T) {
	for _, name := range []string{"security", "sysmon"} {
		path := testenv.Data(t, "evtx/ordinary/"+name+".evtx")
		want := readWhole(t, path)
		text := must(exec.Command(testenv.Program(t, "evtxexport"), "-f", "xml", path).Output())
		for i, r := range evidencetest.Read(t, Readers, string(text)).Want(t, len(want), 0).Records {
			for _, field := range names("EventID, Channel, Computer, EventRecordID, TargetUserName, Image, CommandLine") {
				if r.Get(field) != want[i].Get(field) || !r.Time.Equal(want[i].Time) {
					t.Fatalf("%s differs: %v, want %v", field, r, want[i])
				}
			}
		}
	}
}

func TestIdentitiesAmongDevices(t *testing.T) {
	const (
		device   = `{"Timestamp":"2024-03-01T10:00:00Z","DeviceId":"1","DeviceName":"pc1","ActionType":"UsbDriveMounted"}` + "\n"
		identity = `{"Timestamp":"2024-03-01T10:01:00Z","DeviceName":"pc1","ActionType":"LDAP query","Application":"Active Directory","AccountUpn":"kim@example.test"}`
	)
	evidencetest.Read(t, Readers, device+device+identity).Want(t, 3, 0).Has(t, "kind=plain", "ActionType=UsbDriveMounted").
		Has(t, "kind=cloud-event", "LogSource=m365/defender", "User=kim@example.test", "utc=2024-03-01T10:01:00Z")
}
