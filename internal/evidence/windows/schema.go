package windows

import (
	"cmp"
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"exhibit/bundle"
	"exhibit/internal/evidence/coverage"
)

const (
	microsoft         = "Microsoft-Windows-"
	sysmon            = microsoft + "Sysmon"
	auditing          = microsoft + "Security-Auditing"
	eventLog          = microsoft + "Eventlog"
	powerShell        = microsoft + "PowerShell"
	scheduler         = microsoft + "TaskScheduler"
	defender          = microsoft + "Windows Defender"
	sessions          = microsoft + "TerminalServices-LocalSessionManager"
	connections       = microsoft + "TerminalServices-RemoteConnectionManager"
	ldapClient        = microsoft + "LDAP-Client"
	services          = "Service Control Manager"
	classicPowerShell = "PowerShell"
)

// shownProviders maps the names that Event Viewer and Splunk show to the providers' real names.
var shownProviders = map[bundle.Text]bundle.Text{
	"Microsoft Windows security auditing.": auditing, "Microsoft Windows security auditing": auditing, "Security-Auditing": auditing,
	"Sysmon": sysmon, "Eventlog": eventLog, "PowerShell (Microsoft-Windows-PowerShell)": powerShell, "PowerShell (PowerShell)": classicPowerShell,
	"TaskScheduler": scheduler, "Windows Defender": defender, microsoft + services: services,
	"TerminalServices-LocalSessionManager": sessions, "TerminalServices-RemoteConnectionManager": connections,
}

// channels has the channel of each provider that writes to only one.
var channels = map[bundle.Text]bundle.Text{
	auditing: "Security", services: "System", classicPowerShell: "Windows PowerShell",
	sysmon: sysmon + "/Operational", powerShell: powerShell + "/Operational", scheduler: scheduler + "/Operational",
	defender: defender + "/Operational", sessions: sessions + "/Operational", connections: connections + "/Operational",
	microsoft + "WMI-Activity": microsoft + "WMI-Activity/Operational", microsoft + "Bits-Client": microsoft + "Bits-Client/Operational",
	ldapClient: ldapClient + "/Debug", "MsiInstaller": "Application", "ESENT": "Application", "Application Error": "Application", "MSSQLSERVER": "Application",
}

// completeHeader works out the channel from the provider, where an export leaves it out.
func (e *event) completeHeader() {
	for i, value := range e.header {
		e.header[i] = bundle.Text(strings.TrimSpace(string(value)))
	}
	e.header[provider] = cmp.Or(shownProviders[e.header[provider]], e.header[provider])
	switch id := e.number(); {
	case e.header[channel] != "" && e.header[channel] != "ForwardedEvents":
	case e.header[provider] == eventLog && id >= 1100:
		e.header[channel] = "Security"
	case e.header[provider] == eventLog && id == 104:
		e.header[channel] = "System"
	default:
		e.header[channel] = cmp.Or(channels[e.header[provider]], e.header[channel])
	}
}

// source is the provider, or else the one that the channel is for.
func (e *event) source() bundle.Text {
	switch name := e.header[channel]; {
	case e.header[provider] != "":
		return e.header[provider]
	case e.header[eventID] == "1102" && name == "Security" || e.header[eventID] == "104" && name == "System":
		return eventLog
	case name == "Security":
		return auditing
	case name == "System":
		return services
	case name == "Windows PowerShell":
		return classicPowerShell
	default:
		return bundle.Text(strings.TrimSuffix(string(name), "/Operational"))
	}
}

//go:embed schemas.txt
var schemaText string

// A schema has the names of one event's data.
type schema struct {
	// versions has the names in each version of the event, in order, the shortest version first. names has those of all
	// versions.
	versions [][]bundle.Text
	names    []bundle.Text
	// labels has the names that each label of a message may stand for, in the order of the label's repeats.
	labels map[string][]bundle.Text
}

type schemaKey struct{ provider, id string }

var schemas = sync.OnceValue(func() map[schemaKey]*schema {
	all, shared, provider := map[schemaKey]*schema{}, map[string]string{}, ""
	for line := range strings.Lines(schemaText) {
		ids, list, _ := strings.Cut(strings.TrimSpace(line), ":")
		switch {
		case ids == "" || ids[0] == '#':
		case ids[0] == '[':
			provider = strings.Trim(ids, "[]")
		case ids[0] == '$':
			shared[ids] = list
		default:
			var words []string
			for word := range strings.FieldsSeq(list) {
				words = append(words, strings.Fields(cmp.Or(shared[word], word))...)
			}
			for id := range strings.FieldsSeq(ids) {
				key := schemaKey{provider, id}
				all[key] = cmp.Or(all[key], new(schema))
				all[key].addVersions(words)
			}
		}
	}
	for _, s := range all {
		s.findLabels()
	}
	return all
})

func (s *schema) addVersions(words []string) {
	var list []bundle.Text
	for _, word := range append(words, "|") {
		if word == "|" {
			s.versions = append(s.versions, slices.Clip(list))
			continue
		}
		name := bundle.Text(strings.ReplaceAll(word, "_", " "))
		if list = append(list, name); !slices.Contains(s.names, name) {
			s.names = append(s.names, name)
		}
	}
}

// schema returns nil for an event that is not in the table.
func (e *event) schema() *schema { return schemas()[schemaKey{string(e.source()), e.id()}] }

// hasNoDataIn reports whether the event's data has known names, and the row has none of them.
func (e *event) hasNoDataIn(row fields) bool {
	if e.source() == classicPowerShell {
		return !row.has("Data")
	}
	s := e.schema()
	return s != nil && !slices.ContainsFunc(s.names, func(name bundle.Text) bool {
		return slices.ContainsFunc(row, func(f bundle.Field) bool { return sameWords(string(f.Name), string(name)) })
	})
}

// spelt restores the lower case of the few names that Windows spells so.
func (e *event) spelt(name bundle.Text) bundle.Text {
	if len(name) == len("param1") && strings.HasPrefix(string(name), "Param") && e.source() == services {
		return "p" + name[1:]
	}
	return name
}

// addValues names an event's values by their order, and reports whether it could. If no version of the event has that
// many values, one is missing or new, and the rest may have shifted.
func (e *event) addValues(values []bundle.Text) bool {
	if s := e.schema(); s != nil {
		for _, list := range s.versions {
			if len(list) == len(values) {
				for i, name := range list {
					e.data.add(name, braced(string(name), values[i]))
				}
				return true
			}
		}
	}
	return false
}

// addUnnamed keeps values whose names are not known, and marks the event as not examined. A classic provider's event is
// not marked, since its values have no names in the log either.
func (e *event) addUnnamed(values []bundle.Text) {
	e.data.take(coverage.DataNotNamed)
	for _, value := range values {
		e.data.add("Data", value)
	}
	if len(values) > 0 && (strings.HasPrefix(string(e.source()), microsoft) || e.source() == services || strings.Contains(string(e.header[channel]), "/")) {
		e.data.add(coverage.DataNotNamed, "the export has only its values")
	}
}

// hexNames are the fields that Windows writes in hexadecimal, and many tools in decimal.
var hexNames = map[bundle.Text][]bundle.Text{
	sysmon:   names("LogonId, GrantedAccess"),
	eventLog: names("SubjectLogonId"),
	auditing: names(`SubjectLogonId, TargetLogonId, TargetLinkedLogonId, LogonID, NewProcessId, ProcessId, CallerProcessId, HandleId,
		Status, SubStatus, AccessMask, TicketOptions, TicketEncryptionType, ServiceType`),
}

// restoreValues writes values as the log has them, which is how rules look for them.
func (e *event) restoreValues() {
	source := e.source()
	inHex := hexNames[source]
	if id := e.number(); 5150 <= id && id <= 5159 || 5440 <= id && id <= 5450 {
		inHex = nil // the firewall's are in decimal
	}
	for i := range e.data {
		f := &e.data[i]
		switch {
		case f.Value == "":
		case f.Name == "LogonType":
			digits, _, _ := strings.Cut(string(f.Value), " - ")
			f.Value = bundle.Text(digits)
		case slices.Contains(inHex, f.Name):
			if digits, ok := strings.CutPrefix(string(f.Value), "0x"); ok {
				for len(digits) > 1 && digits[0] == '0' { // Plaso pads them
					digits = digits[1:]
				}
				f.Value = bundle.Text("0x" + strings.ToLower(digits))
			} else if n, err := strconv.ParseInt(string(f.Value), 10, 64); err == nil {
				if n < 0 && n >= -1<<31 { // .NET has a status as a signed number
					n += 1 << 32
				}
				f.Value = bundle.Text("0x" + strconv.FormatUint(uint64(n), 16))
			}
		}
	}
}
