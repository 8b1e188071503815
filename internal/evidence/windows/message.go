package windows

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence/coverage"
)

// Some exports have only the message that Windows shows for an event. Its data is taken back out
// of that, if the message is in English and the event is in schemas.txt.

// addMessage takes the event's data from its message, and reports whether it could. If not, the event is marked as not
// examined.
func (e *event) addMessage(message string) bool {
	message = strings.ReplaceAll(message, "\r\n", "\n")
	found := false
	if form, ok := sentences[schemaKey{string(e.source()), e.id()}]; ok {
		found = e.addSentence(form, message)
	} else if e.source() == classicPowerShell && message != "" {
		e.data.add("Data", bundle.Text(message)) // it has all the data, which has no names
		found = true
	} else if s := e.schema(); s != nil {
		found = e.addLabelled(s, message)
	}
	if !found {
		e.data.add(coverage.DataNotNamed, "the export has only its message")
	}
	return found
}

// sentences are the messages that have no labels. The value marked "*" may hold any text, so the values before it are
// found from the message's start, and those after it from its end.
var sentences = map[schemaKey]string{
	{powerShell, "4104"}: "Creating Scriptblock text ({MessageNumber} of {MessageTotal}):\n{*ScriptBlockText}\n\nScriptBlock ID: {ScriptBlockId}\nPath:{Path}",
	{powerShell, "4103"}: "{*Payload}\n\nContext:\n{ContextInfo}\n\nUser Data:{UserData}",
	{eventLog, "104"}:    "The {*Channel} log file was cleared.",
	{services, "7034"}:   "The {*param1} service terminated unexpectedly.  It has done this {param2} time(s).",
	{services, "7036"}:   "The {*param1} service entered the {param2} state.",
	{services, "7040"}:   "The start type of the {*param1} service was changed from {param2} to {param3}.",
	{scheduler, "106"}:   `User "{UserContext}"  registered Task Scheduler task "{*TaskName}"`,
	{scheduler, "129"}:   `Task Scheduler launch task "{*TaskName}" , instance "{Path}"  with process ID {ProcessID}.`,
	{scheduler, "140"}:   `User "{UserName}"  updated Task Scheduler task "{*TaskName}"`,
	{scheduler, "141"}:   `User "{UserName}"  deleted Task Scheduler task "{*TaskName}"`,
	{scheduler, "200"}:   `Task Scheduler launched action "{*ActionName}" in instance "{TaskInstanceId}" of task "{TaskName}".`,
	{defender, "5001"}:   "{*Product Name} Real-time Protection scanning for malware and other potentially unwanted software was disabled.",
}

func (e *event) addSentence(form, message string) bool {
	before, after, _ := strings.Cut(form, "{*")
	free, after, _ := strings.Cut(after, "}")
	brace := func(r rune) bool { return r == '{' || r == '}' }
	// left and right alternate between fixed words and names, starting with words.
	left, right := splitFunc(before, brace), splitFunc(after, brace)
	message, ok := strings.CutPrefix(message, left[0])
	var head, tail fields
	for i := 1; ok && i < len(left); i += 2 {
		var value string
		value, message, ok = strings.Cut(message, left[i+1])
		head.add(bundle.Text(left[i]), bundle.Text(value))
	}
	if ok {
		message, ok = strings.CutSuffix(strings.TrimRight(message, " \n"), right[len(right)-1])
	}
	for i := len(right) - 2; ok && i > 0; i -= 2 {
		at := strings.LastIndex(message, right[i-1])
		if ok = at >= 0; ok {
			tail.add(bundle.Text(right[i]), bundle.Text(strings.TrimSpace(message[at+len(right[i-1]):])))
			message = message[:at]
		}
	}
	if ok {
		slices.Reverse(tail)
		e.data = slices.Concat(e.data, head, fields{{Name: bundle.Text(free), Value: bundle.Text(message)}}, tail)
	}
	return ok
}

// splitFunc keeps the empty pieces that strings.FieldsFunc drops.
func splitFunc(text string, isBreak func(rune) bool) (pieces []string) {
	for at := strings.IndexFunc(text, isBreak); at >= 0; at = strings.IndexFunc(text, isBreak) {
		pieces, text = append(pieces, text[:at]), text[at+1:]
	}
	return append(pieces, text)
}

// labels has the field names that a label may stand for, besides the label itself without its spaces. A label that a
// message repeats, such as Account Name, stands in turn for each of its names that the event has.
var labels = func() map[string][]bundle.Text {
	all := map[string][]bundle.Text{}
	for line := range strings.Lines(`Security ID: SubjectUserSid, MemberSid, TargetUserSid, TargetSid
		Account Name: SubjectUserName, MemberName, TargetUserName
		Account Domain: SubjectDomainName, TargetDomainName
		Domain Name: SubjectDomainName
		Logon ID: SubjectLogonId, TargetLogonId
		Logon GUID: LogonGuid, TargetLogonGuid
		Linked Logon ID: TargetLinkedLogonId
		Network Account Name: TargetOutboundUserName
		Network Account Domain: TargetOutboundDomainName
		Logon Account: TargetUserName
		Group Name: TargetUserName
		Group Domain: TargetDomainName
		Old Account Name: OldTargetUserName
		New Account Name: NewTargetUserName
		Supplied Realm Name: TargetDomainName
		Caller Computer Name: TargetDomainName
		User ID: TargetSid
		Service ID: ServiceSid
		Logon Process: LogonProcessName
		Authentication Package: AuthenticationPackageName, PackageName
		Package Name (NTLM only): LmPackageName
		Transited Services: TransmittedServices
		Source Workstation: Workstation
		Caller Workstation: Workstation
		Source Network Address: IpAddress, Address
		Network Address: IpAddress
		Source Address: IpAddress
		Client Address: IpAddress
		Source Port: IpPort
		Client Port: IpPort
		Port: IpPort
		Destination Address: DestAddress
		Destination Port: DestPort
		Application Name: Application
		Filter Run-Time ID: FilterRTID
		Layer Run-Time ID: LayerRTID
		Additional Information: TargetInfo
		Process ID: CallerProcessId
		Process Name: CallerProcessName
		Caller Process ID: ProcessId
		Caller Process Name: ProcessName
		Creator Process ID: ProcessId
		Creator Process Name: ParentProcessName
		Process Command Line: CommandLine
		Exit Status: Status
		Result Code: Status
		Failure Code: Status
		Error Code: Status
		Status Code: Status
		Pre-Authentication Type: PreAuthType
		Privileges: PrivilegeList
		Privileges Used for Access Check: PrivilegeList
		Enabled Privileges: EnabledPrivilegeList
		Disabled Privileges: DisabledPrivilegeList
		Accesses: AccessList
		Access Reasons: AccessReason
		Parameter 1: AdditionalInfo
		Parameter 2: AdditionalInfo2
		Original Security Descriptor: OldSd
		New Security Descriptor: NewSd
		Server: ObjectServer
		Service Name: Service
		Service File Name: ImagePath
		Service Start Type: StartType
		Service Account: AccountName
		Task New Content: TaskContentNew
		Share Path: ShareLocalPath
		Category: CategoryId, Category Name
		Subcategory: SubcategoryId
		Changes: AuditPolicyChanges
		DN: ObjectDN
		GUID: ObjectGUID
		Class: ObjectClass
		LDAP Display Name: AttributeLDAPDisplayName
		Syntax (OID): AttributeSyntaxOID
		Value: AttributeValue
		Type: DSType, OperationType
		Name: DSName, Threat Name, ProcessName
		ID: Threat ID
		Severity: Severity Name
		Action: Action Name
		Detection Source: Source Name
		User: Detection User, Param1
		Domain: Param2`) {
		label, list, _ := strings.Cut(strings.TrimSpace(line), ":")
		all[label] = names(list)
	}
	all["Source Network Address"] = append(all["Source Network Address"], "Param3")
	return all
}()

func (s *schema) findLabels() {
	s.labels = map[string][]bundle.Text{}
	for label, list := range labels {
		for _, name := range list {
			if slices.Contains(s.names, name) {
				s.labels[label] = append(s.labels[label], name)
			}
		}
	}
	for _, name := range s.names {
		s.labels[string(name)] = append(s.labels[string(name)], name)
	}
}

// nameFor returns the first name for a label that has no value yet, or "".
func (s *schema) nameFor(label string, found fields) bundle.Text {
	for _, name := range s.labels[label] {
		if !found.has(name) {
			return name
		}
	}
	for _, name := range s.names {
		if sameWords(label, string(name)) && !found.has(name) {
			return name
		}
	}
	return ""
}

// sameWords compares ASCII without regard to case or spaces.
func sameWords(a, b string) bool {
	for {
		for a != "" && a[0] == ' ' {
			a = a[1:]
		}
		for b != "" && b[0] == ' ' {
			b = b[1:]
		}
		if a == "" || b == "" || a[0]|0x20 != b[0]|0x20 {
			return a == b
		}
		a, b = a[1:], b[1:]
	}
}

// freeText are the values that may have lines of their own.
var freeText = names("CommandLine, TaskContent, TaskContentNew, NewValue, AttributeValue")

var elevationNote = lazyregexp.New(strings.ReplaceAll(`^\n\nToken Elevation Type indicates the type of token`, " ", `\pZ`))

// addLabelled reads lines of "Label: value". A value goes on over the lines that are indented further, and free text up to the next label.
func (e *event) addLabelled(s *schema, message string) bool {
	// This explanation follows the command line.
	if at := strings.LastIndex(message, "\n\nToken"); at >= 0 && elevationNote.MatchString(message[at:]) && strings.Count(message[at:], "\n") < 12 {
		message = message[:at]
	}
	isSysmon, isSure := e.source() == sysmon, true
	found := make(fields, 0, len(s.names)+8)
	start, end, isOpen := 0, 0, false
	for line := range strings.Lines(message) {
		end += len(line)
		label, value, hasLabel := strings.Cut(line, ":")
		var name bundle.Text
		// The title and the headings look like labels too, as "Image loaded:" and "Service:" do.
		next := message[end:]
		isHeading := end == len(line) || line[0] != '\t' && strings.TrimSpace(value) == "" && strings.HasPrefix(next, "\t") && !strings.HasPrefix(next, "\t\t")
		if label = strings.Trim(label, " \t"); hasLabel && !isHeading && len(label) < 64 {
			name = s.nameFor(label, found)
			// A command line can have a line that looks like the next label, and then it is not known where it ends.
			if isSysmon && name == "" && s.labels[label] != nil {
				isSure = false
			}
		}
		switch {
		case name != "":
			found.add(name, "")
			start, isOpen = end-len(value), true
		case !isOpen:
			continue
		case strings.HasPrefix(line, "Other Information:") && found[len(found)-1].Name != "CommandLine",
			!isSysmon && !strings.HasPrefix(line, "\t\t") && !slices.Contains(freeText, found[len(found)-1].Name):
			isOpen = false
			continue
		}
		found[len(found)-1].Value = bundle.Text(message[start:end])
	}
	for _, f := range found {
		value := strings.Trim(string(f.Value), " \t\n")
		if code, shown := shownValues[bundle.Field{Name: kindOfValue(f.Name), Value: bundle.Text(value)}]; shown && !isSysmon {
			value = code
		} else if f.Name == "AccessList" {
			value = accessCodes.Replace(value)
		}
		e.data.add(f.Name, bundle.Text(value))
	}
	return isSure && len(found) >= min((len(s.versions[0])+1)/2, 4)
}

func kindOfValue(name bundle.Text) bundle.Text {
	for _, kind := range [...]bundle.Text{"Sid", "ValueType"} {
		if strings.HasSuffix(string(name), string(kind)) {
			return kind
		}
	}
	return name
}

// shownValues maps the words that a message shows back to the codes that the log holds.
var shownValues = func() map[bundle.Field]string {
	all := map[bundle.Field]string{}
	for kinds, pairs := range map[string]string{
		"Sid": `SYSTEM=S-1-5-18, NT AUTHORITY\SYSTEM=S-1-5-18, LOCAL SERVICE=S-1-5-19, NT AUTHORITY\LOCAL SERVICE=S-1-5-19, NETWORK SERVICE=S-1-5-20,
			NT AUTHORITY\NETWORK SERVICE=S-1-5-20, NULL SID=S-1-0-0, ANONYMOUS LOGON=S-1-5-7, NT AUTHORITY\ANONYMOUS LOGON=S-1-5-7,
			BUILTIN\Administrators=S-1-5-32-544, BUILTIN\Remote Desktop Users=S-1-5-32-555`,
		"MandatoryLabel": `Mandatory Label\Low Mandatory Level=S-1-16-4096, Mandatory Label\Medium Mandatory Level=S-1-16-8192,
			Mandatory Label\High Mandatory Level=S-1-16-12288, Mandatory Label\System Mandatory Level=S-1-16-16384`,
		"TokenElevationType": `TokenElevationTypeDefault (1)=%%1936, TokenElevationTypeFull (2)=%%1937, TokenElevationTypeLimited (3)=%%1938`,
		"ImpersonationLevel": `Identification=%%1832, Impersonation=%%1833, Delegation=%%1840`,
		"Direction":          `Inbound=%%14592, Outbound=%%14593`,
		"ValueType":          `REG_SZ=%%1873, REG_EXPAND_SZ=%%1874, REG_BINARY=%%1875, REG_DWORD=%%1876`,
		"AuditPolicyChanges": `Success removed=%%8448, Success Added=%%8449, Failure removed=%%8450, Failure added=%%8451`,
		"OperationType":      `New registry value created=%%1904, Existing registry value modified=%%1905, Registry value deleted=%%1906, Value Added=%%14674, Value Deleted=%%14675`,
		"ElevatedToken, VirtualAccount, RestrictedAdminMode": `Yes=%%1842, No=%%1843`,
	} {
		for _, kind := range names(kinds) {
			for _, pair := range names(pairs) {
				shown, code, _ := strings.Cut(string(pair), "=")
				all[bundle.Field{Name: kind, Value: bundle.Text(shown)}] = code
			}
		}
	}
	all[bundle.Field{Name: "AuditPolicyChanges", Value: "Success removed, Failure removed"}] = "%%8448, %%8450"
	return all
}()

// AccessRights pairs the codes of rights in an AccessList with the names that a message shows.
var AccessRights = []string{
	"%%1537", "DELETE", "%%1538", "READ_CONTROL", "%%1539", "WRITE_DAC", "%%1540", "WRITE_OWNER", "%%1541", "SYNCHRONIZE",
	"%%4416", "ReadData (or ListDirectory)", "%%4417", "WriteData (or AddFile)", "%%4418", "AppendData (or AddSubdirectory or CreatePipeInstance)",
	"%%4419", "ReadEA", "%%4420", "WriteEA", "%%4421", "Execute/Traverse", "%%4422", "DeleteChild", "%%4423", "ReadAttributes", "%%4424", "WriteAttributes",
}

var accessCodes = func() *strings.Replacer {
	pairs := append(slices.Clone(AccessRights), "%%7688", "Control Access")
	slices.Reverse(pairs)
	return strings.NewReplacer(pairs...)
}()
