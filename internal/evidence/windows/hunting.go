package windows

import (
	"cmp"
	"strings"
	"time"

	"exhibit/bundle"
)

// Defender for Endpoint has a sensor of its own. Each action that Windows or Sysmon also logs is given
// as that event, so that the same rules see it, and says so in TranslatedFrom.

var (
	huntingMarks = names("ActionType, DeviceName")
	// timelineMarks are those of the export of one device's timeline.
	timelineMarks = names("Machine Id, ComputerName, EventTime")
)

// A streamed row's category is this prefix and its table's name.
const streamed = "AdvancedHunting-"

func isHunting(row fields) bool {
	return row.hasAll(huntingMarks) && !row.has("EventID") || row.has("properties.ActionType") && row.has("properties.DeviceName") ||
		strings.HasPrefix(string(row.get("category")), streamed) || row.hasAll(timelineMarks)
}

// An action says which event an ActionType becomes. Its pairs rename columns, and a name with a plus is within
// AdditionalFields.
type action struct {
	provider, id, pairs string
	// given is a field that the ActionType itself implies.
	given bundle.Field
}

const (
	byProcess  = ` InitiatingProcessFolderPath=Image InitiatingProcessId=ProcessId InitiatingProcessCommandLine=CommandLine`
	byAccount  = ` InitiatingProcessAccountName=SubjectUserName InitiatingProcessAccountDomain=SubjectDomainName InitiatingProcessAccountSid=SubjectUserSid`
	onProcess  = `InitiatingProcessFolderPath=SourceImage InitiatingProcessId=SourceProcessId FolderPath=TargetImage ProcessId=TargetProcessId`
	outbound   = `LocalIP=SourceIp LocalPort=SourcePort RemoteIP=DestinationIp RemotePort=DestinationPort RemoteUrl=DestinationHostname` + byProcess
	logonPairs = `AccountName=TargetUserName AccountDomain=TargetDomainName AccountSid=TargetUserSid LogonId=TargetLogonId RemoteIP=IpAddress
		RemotePort=IpPort RemoteDeviceName=WorkstationName Protocol=AuthenticationPackageName InitiatingProcessFolderPath=ProcessName`
)

var actions = map[bundle.Text]action{
	"ProcessCreated": {provider: sysmon, id: "1", pairs: `FolderPath=Image ProcessCommandLine=CommandLine ProcessIntegrityLevel=IntegrityLevel
		ProcessVersionInfoOriginalFileName=OriginalFileName ProcessVersionInfoCompanyName=Company ProcessVersionInfoProductName=Product
		ProcessVersionInfoFileDescription=Description InitiatingProcessFolderPath=ParentImage InitiatingProcessCommandLine=ParentCommandLine
		InitiatingProcessId=ParentProcessId`},
	"ConnectionSuccess": {sysmon, "3", outbound, bundle.Field{Name: "Initiated", Value: "true"}},
	"ConnectionFailed":  {sysmon, "3", outbound, bundle.Field{Name: "Initiated", Value: "true"}},
	"InboundConnectionAccepted": {
		sysmon, "3", `RemoteIP=SourceIp RemotePort=SourcePort LocalIP=DestinationIp LocalPort=DestinationPort` + byProcess, bundle.Field{Name: "Initiated", Value: "false"},
	},
	"DriverLoad":                {provider: sysmon, id: "6", pairs: `FolderPath=ImageLoaded`},
	"ImageLoaded":               {provider: sysmon, id: "7", pairs: `FolderPath=ImageLoaded` + byProcess},
	"CreateRemoteThreadApiCall": {provider: sysmon, id: "8", pairs: onProcess},
	"OpenProcessApiCall":        {provider: sysmon, id: "10", pairs: onProcess + ` +DesiredAccess=GrantedAccess`},
	"FileCreated":               {provider: sysmon, id: "11", pairs: `FolderPath=TargetFilename` + byProcess},
	"FileDeleted":               {provider: sysmon, id: "26", pairs: `FolderPath=TargetFilename` + byProcess},
	"RegistryKeyCreated":        {sysmon, "12", byProcess, bundle.Field{Name: "EventType", Value: "CreateKey"}},
	"RegistryKeyDeleted":        {sysmon, "12", `PreviousRegistryKey=RegistryKey` + byProcess, bundle.Field{Name: "EventType", Value: "DeleteKey"}},
	"RegistryValueDeleted": {
		sysmon, "12", `PreviousRegistryKey=RegistryKey PreviousRegistryValueName=RegistryValueName` + byProcess, bundle.Field{Name: "EventType", Value: "DeleteValue"},
	},
	"RegistryValueSet":     {sysmon, "13", byProcess, bundle.Field{Name: "EventType", Value: "SetValue"}},
	"DnsQueryResponse":     {provider: sysmon, id: "22", pairs: `+DnsQueryString=QueryName` + byProcess},
	"PowerShellCommand":    {provider: powerShell, id: "4104", pairs: `+Command=ScriptBlockText`},
	"LogonSuccess":         {provider: auditing, id: "4624", pairs: logonPairs},
	"LogonFailed":          {provider: auditing, id: "4625", pairs: logonPairs},
	"ServiceInstalled":     {provider: auditing, id: "4697", pairs: `+ServiceName=ServiceName +ServiceAccount=ServiceAccount FolderPath=ServiceFileName` + byAccount},
	"ScheduledTaskCreated": {provider: auditing, id: "4698", pairs: `+TaskName=TaskName +TaskContent=TaskContent +SubjectUserName=SubjectUserName` + byAccount},
	"UserAccountCreated":   {provider: auditing, id: "4720", pairs: `AccountName=TargetUserName AccountDomain=TargetDomainName AccountSid=TargetSid` + byAccount},
	"SecurityLogCleared":   {provider: eventLog, id: "1102", pairs: byAccount},
	"LdapSearch": {provider: ldapClient, id: "30", pairs: `+ScopeOfSearch=ScopeOfSearch +SearchFilter=SearchFilter +DistinguishedName=DistinguishedName
		+AttributeList=AttributeList` + byProcess + byAccount},
}

var logonTypes = map[bundle.Text]bundle.Text{
	"Interactive": "2", "Network": "3", "Batch": "4", "Service": "5", "Unlock": "7", "NetworkCleartext": "8", "NewCredentials": "9",
	"RemoteInteractive": "10", "CachedInteractive": "11",
}

var hiveNames = strings.NewReplacer(
	`HKEY_LOCAL_MACHINE\SYSTEM\ControlSet001`, `HKLM\System\CurrentControlSet`, "HKEY_LOCAL_MACHINE", "HKLM",
	`HKEY_CURRENT_USER\S-1-`, `HKU\S-1-`, "HKEY_CURRENT_USER", "HKCU", "HKEY_USERS", "HKU", "HKEY_CLASSES_ROOT", "HKCR",
)

// addHunting reads a row of advanced hunting, or of a device's timeline.
func (e *event) addHunting(row fields) {
	row = row.without("")
	table, isStreamed := strings.CutPrefix(string(row.get("category")), streamed)
	row.trimPrefix("properties.") // as they are streamed
	if row.hasAll(timelineMarks) {
		for i, f := range row {
			row[i].Name = bundle.Text(strings.ReplaceAll(string(f.Name), " ", ""))
		}
		row.renameAll("EventTime=Timestamp MachineId=DeviceId ComputerName=DeviceName Sha1=SHA1 Sha256=SHA256")
		e.zone = time.UTC
	}
	// The portal writes times in its user's zone, and does not name the zone.
	stamp := cmp.Or(row.get("Timestamp"), row.get("Event Time"))
	if utc := cmp.Or(row.get("Timestamp [UTC]"), row.get("TimeGenerated [UTC]"), row.get("TimeGenerated")); utc != "" && (stamp == "" || row.has("Timestamp [UTC]")) {
		stamp, e.zone = utc, time.UTC
	}
	a, known := actions[row.get("ActionType")]
	// The tables of identities, mail and the cloud use some of the same actions' names.
	isOfDevice := !isStreamed || strings.HasPrefix(table, "Device")
	if !known || !isOfDevice || strings.HasPrefix(string(cmp.Or(row.get("FolderPath"), row.get("InitiatingProcessFolderPath"))), "/") {
		e.keepPlain(row, stamp)
		isDefenders := isStreamed || e.data.has("DeviceId") || e.data.has("ReportId") || e.data.hasPrefix("InitiatingProcess")
		e.mayBeForeign = !isOfDevice || !isDefenders
		return
	}
	row.take("Timestamp")
	e.header = [headerSize]bundle.Text{eventID: bundle.Text(a.id), provider: bundle.Text(a.provider), computer: row.take("DeviceName"), timeCreated: stamp}
	e.completeHeader()
	row.rename("AdditionalFields_string", "AdditionalFields")
	row = unpackJSON(row, "AdditionalFields")
	completePath(&row, "FolderPath", "FileName")
	completePath(&row, "InitiatingProcessFolderPath", "InitiatingProcessFileName")
	if a.provider == sysmon {
		row.put("User", cmp.Or(backslashed(row.get("AccountDomain"), row.get("AccountName")), backslashed(row.get("InitiatingProcessAccountDomain"), row.get("InitiatingProcessAccountName"))))
		row.put("Hashes", hashes(row.get("SHA1"), row.get("MD5"), row.get("SHA256"), ""))
	}
	row.renameAll(strings.ReplaceAll(a.pairs, "+", "AdditionalFields."))
	row.put(a.given.Name, a.given.Value)
	if key := row.get("RegistryKey"); key != "" {
		row.put("TargetObject", bundle.Text(hiveNames.Replace(string(backslashed(key, row.get("RegistryValueName"))))))
		row.put("TargetObject", bundle.Text(hiveNames.Replace(string(key))))
		row.put("Details", registryDetails(row.get("RegistryValueType"), row.get("RegistryValueData")))
	}
	if i := row.index("LogonType"); i >= 0 {
		row[i].Value = cmp.Or(logonTypes[row[i].Value], row[i].Value)
	}
	row.add("TranslatedFrom", "Defender for Endpoint")
	e.data = row
	e.restoreValues()
}

// completePath appends a file's name to its folder, unless the table has done so already, as most do.
func completePath(row *fields, folder, file bundle.Text) {
	name, i := row.get(file), row.index(folder)
	switch {
	case name == "":
	case i < 0:
		row.add(folder, `\`+name) // rules look for a name after a backslash
	case !strings.HasSuffix(strings.ToLower(string((*row)[i].Value)), strings.ToLower(string(name))):
		(*row)[i].Value = backslashed((*row)[i].Value, name)
	}
}
