package windows

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// hayabusaSeparators has the usual separator, and those of --multiline and --tab-separator. No value holds those, since
// Hayabusa turns a line end or a tab within a value into a space.
var hayabusaSeparators = strings.NewReplacer(" ¦ ", "\n", "\r\n", "\n", "\t", "\n")

var hayabusaGroups = [...]bundle.Text{"Details", "ExtraFieldInfo", "AllFieldInfo"}

var hayabusaColumns = slices.Concat(hayabusaGroups[:], names(`Timestamp, RuleTitle, Level, Computer, Channel, EventID, Provider, RecordID,
	RuleID, RuleAuthor, MitreTags, OtherTags, EvtxFile, datetime, timestamp_desc, message`))

func isHayabusa(row fields) bool {
	return (row.has("RuleTitle") && row.has("Timestamp") || row.has("timestamp_desc") && row.has("message") && row.has("datetime")) &&
		row.has("Level") && row.has("EventID")
}

// withDuplicates undoes --remove-duplicate-data, which writes DUP for details that are those of the row before.
func withDuplicates(parse parser, out *evidence.Sink) parser {
	var previous [len(hayabusaGroups)]fields
	lost := 0
	return func(row fields) ([]event, error) {
		if out.Lost != lost { // the row before is not known
			lost, previous = out.Lost, [len(previous)]fields{}
		}
		for i, group := range hayabusaGroups {
			if row.get(group) == "DUP" {
				if len(previous[i]) > 0 {
					row.take(group)
					row = append(row, previous[i]...)
				}
				continue
			}
			previous[i] = previous[i][:0]
			for _, f := range row {
				if strings.HasPrefix(string(f.Name), string(group)) {
					previous[i] = append(previous[i], f)
				}
			}
		}
		return parse(row)
	}
}

func hayabusaCSV(row fields) ([]event, error) { return hayabusaJSON(spreadDetails(row)) }

// spreadDetails turns cells of "Name: value ¦ Name: value" into the fields that the JSON form has.
func spreadDetails(row fields) fields {
	for _, group := range hayabusaGroups {
		for _, item := range splitCells(row.takeAll(group)) {
			if name, value, ok := strings.Cut(string(item), ":"); ok && len(name) > 1 && (value == "" || value[0] == ' ') {
				row.add(group+"."+bundle.Text(name), bundle.Text(strings.TrimPrefix(value, " ")))
			} else {
				row.add(group, item)
			}
		}
	}
	return row
}

func splitCells(cells []bundle.Text) (items []bundle.Text) {
	for _, cell := range cells {
		for item := range strings.SplitSeq(hayabusaSeparators.Replace(string(cell)), "\n") {
			if item != "" && item != "-" {
				items = append(items, bundle.Text(item))
			}
		}
	}
	return items
}

func hayabusaJSON(row fields) ([]event, error) {
	if !isHayabusa(row) {
		return nil, errors.New("it is not a detection by Hayabusa")
	}
	var e event
	e.remove(&row, "EvtxFile")
	e.rule = detection{
		tool: "Hayabusa", title: row.take("RuleTitle", "message"), id: row.take("RuleID"), level: row.take("Level"),
		authors: splitCells(row.takeAll("RuleAuthor")), tags: splitCells(append(row.takeAll("MitreTags"), row.takeAll("OtherTags")...)),
	}.fields()
	short, source := row.take("Channel"), row.take("Provider")
	e.header = [headerSize]bundle.Text{
		eventID: row.take("EventID"), channel: cmp.Or(hayabusaChannels[short], short), provider: cmp.Or(hayabusaProviders[source], source),
		computer: row.take("Computer"), timeCreated: row.take("Timestamp", "datetime"), recordID: row.take("RecordID"),
	}
	// Only --us-time has a twelve-hour clock.
	if strings.Contains(string(e.header[timeCreated]), "M ") {
		e.order = evidence.MonthFirst
	}
	short = cmp.Or(hayabusaShort[short], short) // --disable-abbreviations leaves the details' names short
	for _, f := range row {
		if name, ok := strings.CutPrefix(string(f.Name), "Details."); ok {
			f.Name = bundle.Text(cmp.Or(name, "Details")) // JSON leaves that name empty
			f.Name = cmp.Or(hayabusaNames[short+" "+e.header[eventID]][f.Name], hayabusaNames[short][f.Name], f.Name)
		}
		e.data = append(e.data, f)
	}
	e.data.trimPrefix("ExtraFieldInfo.", "AllFieldInfo.")
	e.restoreValues()
	return []event{e}, nil
}

// hayabusaSearch reads a row of Hayabusa's search command, which is an event and no detection.
func hayabusaSearch(e *event, row fields) fields {
	e.header[channel] = cmp.Or(hayabusaChannels[e.header[channel]], e.header[channel])
	row = spreadDetails(row)
	row.trimPrefix("AllFieldInfo.")
	return row
}

var hayabusaShort = func() map[bundle.Text]bundle.Text {
	short := map[bundle.Text]bundle.Text{}
	for abbreviation, name := range hayabusaChannels {
		short[name] = abbreviation
	}
	return short
}()

var hayabusaProviders = map[bundle.Text]bundle.Text{
	"Sysmon": sysmon, "Sec": auditing, "SCM": services, "TaskScheduler": scheduler, "Defender": defender,
	"WMI-Activity": "Microsoft-Windows-WMI-Activity", "WinRM": "Microsoft-Windows-WinRM",
}

var hayabusaChannels = map[bundle.Text]bundle.Text{
	"Sec": "Security", "Sys": "System", "App": "Application", "PwShClassic": "Windows PowerShell", "PwShCore": "PowerShellCore/Operational",
	"Sysmon":     "Microsoft-Windows-Sysmon/Operational",
	"PwSh":       "Microsoft-Windows-PowerShell/Operational",
	"Defender":   "Microsoft-Windows-Windows Defender/Operational",
	"TaskSch":    "Microsoft-Windows-TaskScheduler/Operational",
	"BitsCli":    "Microsoft-Windows-Bits-Client/Operational",
	"WMI":        "Microsoft-Windows-WMI-Activity/Operational",
	"WinRM":      "Microsoft-Windows-WinRM/Operational",
	"NTLM":       "Microsoft-Windows-NTLM/Operational",
	"CodeInteg":  "Microsoft-Windows-CodeIntegrity/Operational",
	"Firewall":   "Microsoft-Windows-Windows Firewall With Advanced Security/Firewall",
	"RDS-LSM":    "Microsoft-Windows-TerminalServices-LocalSessionManager/Operational",
	"RDS-RCM":    "Microsoft-Windows-TerminalServices-RemoteConnectionManager/Operational",
	"RDS-GTW":    "Microsoft-Windows-TerminalServices-Gateway/Operational",
	"RDP-Cli":    "Microsoft-Windows-TerminalServices-RDPClient/Operational",
	"RDP-CoreTS": "Microsoft-Windows-RemoteDesktopServices-RdpCoreTS/Operational",
	"SmbCliSec":  "Microsoft-Windows-SmbClient/Security",
	"PrintAdm":   "Microsoft-Windows-PrintService/Admin",
	"PrintOp":    "Microsoft-Windows-PrintService/Operational",
	"LDAP-Cli":   "Microsoft-Windows-LDAP-Client/Debug",
	"DHCP-Svr":   "Microsoft-Windows-DHCP-Server/Operational",
	"DvrFmwk":    "Microsoft-Windows-DriverFrameworks-UserMode/Operational",
	"DNS-Svr":    "DNS Server", "Exchange": "MSExchange Management", "OpenSSH": "OpenSSH/Operational",
}

// hayabusaNames undoes the short names in Details. It is keyed by channel, or by channel and event id. Other names are
// kept.
var hayabusaNames = map[bundle.Text]map[bundle.Text]bundle.Text{
	"Sysmon": {
		"Cmdline": "CommandLine", "Cmd": "CommandLine", "Proc": "Image", "ParentCmdline": "ParentCommandLine", "ParentCmd": "ParentCommandLine",
		"PID": "ProcessId", "PGUID": "ProcessGuid", "ParentPID": "ParentProcessId", "ParentPGUID": "ParentProcessGuid", "LID": "LogonId", "LGUID": "LogonGuid",
		"SrcIP": "SourceIp", "SrcPort": "SourcePort", "SrcHost": "SourceHostname", "TgtIP": "DestinationIp", "TgtPort": "DestinationPort",
		"TgtHost": "DestinationHostname", "Proto": "Protocol", "SrcProc": "SourceImage", "TgtProc": "TargetImage", "Access": "GrantedAccess",
		"SrcPID": "SourceProcessId", "TgtPID": "TargetProcessId", "Path": "TargetFilename", "TgtObj": "TargetObject", "RegKey": "TargetObject", "Pipe": "PipeName",
	},
	"Sysmon 6":  {"Path": "ImageLoaded"},
	"Sysmon 7":  {"Image": "ImageLoaded"},
	"Sysmon 22": {"Query": "QueryName", "Result": "QueryResults"},
	"Sec":       {"TgtUser": "TargetUserName", "SrcUser": "SubjectUserName", "User": "SubjectUserName", "SrcIP": "IpAddress", "Proc": "ProcessName", "Svc": "ServiceName"},
	"Sec 4624":  {"Type": "LogonType", "SrcComp": "WorkstationName", "LID": "TargetLogonId"},
	"Sec 4625":  {"Type": "LogonType", "SrcComp": "WorkstationName"},
	"Sec 4648":  {"TgtSvr": "TargetInfo"},
	"Sec 4720":  {"TgtSID": "TargetSid"},
	"Sec 4728":  {"SrcSID": "MemberSid", "TgtGrp": "TargetUserName"},
	"Sec 4732":  {"SrcSID": "MemberSid", "TgtGrp": "TargetUserName"},
	"Sec 4776":  {"SrcComp": "Workstation"},
	"Sec 5145":  {"Path": "RelativeTargetName", "SharePath": "ShareLocalPath"},
	"Defender":  {"Threat": "Threat Name"},
	"Sec 4672":  {"TgtUser": "SubjectUserName"},
	"Sec 4688":  {"Cmdline": "CommandLine", "CmdLine": "CommandLine", "Proc": "NewProcessName", "Path": "NewProcessName", "PID": "NewProcessId", "LID": "SubjectLogonId"},
	"Sec 4697":  {"Path": "ServiceFileName"},
	"Sec 4698":  {"Name": "TaskName", "Content": "TaskContent"},
	"Sec 5156":  {"Proc": "Application", "SrcIP": "SourceAddress", "TgtIP": "DestAddress", "SrcPort": "SourcePort", "TgtPort": "DestPort"},
	"Sys 7045":  {"Svc": "ServiceName", "Path": "ImagePath", "Acct": "AccountName"},
	"PwSh":      {"ScriptBlock": "ScriptBlockText"},
}
