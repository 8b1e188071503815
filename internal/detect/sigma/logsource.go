package sigma

import (
	"slices"
	"strings"

	"exhibit/bundle"
)

type logSource struct{ Product, Category, Service string }

func (s logSource) folded() logSource {
	return logSource{strings.ToLower(s.Product), strings.ToLower(s.Category), strings.ToLower(s.Service)}
}

// An origin identifies a log. For a Windows event, kind is "", channel is in lower case, and id is the event id. For
// any other record, kind is the record's, and channel is its LogSource or Tool. An empty channel or id matches any.
type origin struct{ kind, channel, id string }

// A feed is one group of events that belong to a log source.
type feed struct {
	origin
	// only, if set, narrows the feed to the records that it accepts.
	only func(*bundle.Record) bool
	// translate is set for events whose fields are not those that the rules name. It appends the values that the rules
	// expect.
	translate func(*event, []value) []value
}

func (f *feed) admits(r *bundle.Record) bool { return f.only == nil || f.only(r) }

// feeds returns the events that a log source sees, and none if Exhibit reads no such log.
func (s logSource) feeds() (feeds []feed) {
	switch {
	case s.Product != "windows" && (s.Product != "" || s.Category != "antivirus"):
		return s.otherFeeds()
	case s.Category != "":
		return slices.DeleteFunc(slices.Clone(categories[s.Category]), func(f feed) bool {
			return s.Service != "" && !slices.Contains(services[s.Service], f.channel)
		})
	case s.Service != "":
		for _, channel := range services[s.Service] {
			feeds = append(feeds, feed{origin: origin{channel: channel}})
		}
		return feeds
	}
	return []feed{{}}
}

// where narrows feeds to the records that pass a test.
func where(only func(*bundle.Record) bool, feeds []feed) []feed {
	for i := range feeds {
		feeds[i].only = only
	}
	return feeds
}

// is tests whether any field of that name has one of the values.
func is(name bundle.Text, values ...bundle.Text) func(*bundle.Record) bool {
	return func(r *bundle.Record) bool {
		return slices.ContainsFunc(r.Fields, func(f bundle.Field) bool { return f.Name == name && slices.Contains(values, f.Value) })
	}
}

// has tests whether there is a field with one of the names.
func has(names ...bundle.Text) func(*bundle.Record) bool {
	return func(r *bundle.Record) bool {
		return slices.ContainsFunc(r.Fields, func(f bundle.Field) bool { return slices.Contains(names, f.Name) })
	}
}

// channelOf returns an event's channel, going by its provider if an export has left the channel out.
func channelOf(r *bundle.Record) bundle.Text {
	if channel := r.Get("Channel"); channel != "" {
		return channel
	}
	return providerChannels[r.Get("Provider_Name")]
}

const (
	microsoft  = "microsoft-windows-"
	security   = "security"
	sysmon     = microsoft + "sysmon/operational"
	powerShell = microsoft + "powershell/operational"
	psCore     = "powershellcore/operational"
	psClassic  = "windows powershell"
	defender   = microsoft + "windows defender/operational"
)

var providerChannels = map[bundle.Text]bundle.Text{
	"Microsoft-Windows-Sysmon": sysmon, "Microsoft-Windows-Security-Auditing": security,
	"Microsoft-Windows-PowerShell": powerShell, "Service Control Manager": "system",
}

func events(channel string, ids ...string) (feeds []feed) {
	for _, id := range ids {
		feeds = append(feeds, feed{origin: origin{channel: channel, id: id}})
	}
	return feeds
}

func translated(translate func(*event, []value) []value, feeds []feed) []feed {
	for i := range feeds {
		feeds[i].translate = translate
	}
	return feeds
}

var categories = map[string][]feed{
	"action":                    actionFeeds,
	"process_creation":          append(events(sysmon, "1"), translated(auditedProcess, events(security, "4688"))...),
	"file_change":               events(sysmon, "2"),
	"network_connection":        events(sysmon, "3"),
	"sysmon_status":             events(sysmon, "4", "16"),
	"process_termination":       events(sysmon, "5"),
	"driver_load":               events(sysmon, "6"),
	"image_load":                events(sysmon, "7"),
	"create_remote_thread":      events(sysmon, "8"),
	"raw_access_thread":         events(sysmon, "9"),
	"process_access":            events(sysmon, "10"),
	"file_event":                events(sysmon, "11"),
	"registry_event":            append(events(sysmon, "12", "13", "14"), translated(auditedValue, events(security, "4657"))...),
	"registry_add":              where(is("EventType", "CreateKey"), events(sysmon, "12")),
	"registry_delete":           where(is("EventType", "DeleteKey", "DeleteValue"), events(sysmon, "12")),
	"registry_set":              append(events(sysmon, "13"), translated(auditedValue, events(security, "4657"))...),
	"registry_rename":           events(sysmon, "14"),
	"create_stream_hash":        events(sysmon, "15"),
	"pipe_created":              events(sysmon, "17", "18"),
	"wmi_event":                 events(sysmon, "19", "20", "21"),
	"dns_query":                 events(sysmon, "22"),
	"file_delete":               events(sysmon, "23", "26"),
	"clipboard_change":          events(sysmon, "24"),
	"clipboard_capture":         events(sysmon, "24"),
	"process_tampering":         events(sysmon, "25"),
	"file_delete_detected":      events(sysmon, "26"),
	"file_block_executable":     events(sysmon, "27"),
	"file_block_shredding":      events(sysmon, "28"),
	"file_executable_detected":  events(sysmon, "29"),
	"sysmon_error":              events(sysmon, "255"),
	"ps_module":                 append(events(powerShell, "4103"), events(psCore, "4103")...),
	"ps_script":                 append(events(powerShell, "4104"), events(psCore, "4104")...),
	"ps_classic_start":          events(psClassic, "400"),
	"ps_classic_provider_start": events(psClassic, "600"),
	"ps_classic_script":         events(psClassic, "800"),
	"antivirus":                 translated(defenderThreat, events(defender, "1006", "1007", "1008", "1116", "1117", "1118", "1119")),
}

var services = map[string][]string{
	"application":            {"application"},
	"application-experience": {microsoft + "application-experience/program-telemetry", microsoft + "application-experience/program-compatibility-assistant"},
	"applocker":              {microsoft + "applocker/exe and dll", microsoft + "applocker/msi and script", microsoft + "applocker/packaged app-deployment", microsoft + "applocker/packaged app-execution"},
	"appmodel-runtime":       {microsoft + "appmodel-runtime/admin"},
	"appxdeployment-server":  {microsoft + "appxdeploymentserver/operational"},
	"appxpackaging-om":       {microsoft + "appxpackaging/operational"},
	"bitlocker":              {microsoft + "bitlocker/bitlocker management"},
	"bits-client":            {microsoft + "bits-client/operational"},
	"capi2":                  {microsoft + "capi2/operational"},
	"certificateservicesclient-lifecycle-system": {microsoft + "certificateservicesclient-lifecycle-system/operational"},
	"codeintegrity-operational":                  {microsoft + "codeintegrity/operational"},
	"dhcp":                                       {microsoft + "dhcp-server/operational"},
	"diagnosis-scripted":                         {microsoft + "diagnosis-scripted/operational"},
	"dns-client":                                 {microsoft + "dns-client/operational", microsoft + "dns client events/operational"},
	"dns-server":                                 {"dns server"},
	"dns-server-analytic":                        {microsoft + "dns-server/analytical", microsoft + "dnsserver/analytical"},
	"dns-server-audit":                           {microsoft + "dns-server/audit", microsoft + "dnsserver/audit"},
	"driver-framework":                           {microsoft + "driverframeworks-usermode/operational"},
	"firewall-as":                                {microsoft + "windows firewall with advanced security/firewall"},
	"hyper-v-worker":                             {microsoft + "hyper-v-worker", microsoft + "hyper-v-worker-admin"},
	"iis-configuration":                          {"microsoft-iis-configuration/operational"},
	"kernel-event-tracing":                       {microsoft + "kernel-eventtracing", microsoft + "kernel-eventtracing/admin"},
	"kernel-shimengine":                          {microsoft + "kernel-shimengine/operational", microsoft + "kernel-shimengine/diagnostic"},
	"ldap":                                       {microsoft + "ldap-client/debug"},
	"lsa-server":                                 {microsoft + "lsa/operational"},
	"microsoft-servicebus-client":                {"microsoft-servicebus-client", "microsoft-servicebus-client/admin", "microsoft-servicebus-client/operational"},
	"msexchange-management":                      {"msexchange management"},
	"ntfs":                                       {microsoft + "ntfs/operational"},
	"ntlm":                                       {microsoft + "ntlm/operational"},
	"openssh":                                    {"openssh/operational"},
	"powershell":                                 {powerShell, psCore},
	"powershell-classic":                         {psClassic},
	"printservice-admin":                         {microsoft + "printservice/admin"},
	"printservice-operational":                   {microsoft + "printservice/operational"},
	"security":                                   {security},
	"security-mitigations":                       {microsoft + "security-mitigations/kernelmode", microsoft + "security-mitigations/usermode", microsoft + "security-mitigations/kernel mode", microsoft + "security-mitigations/user mode"},
	"sense":                                      {microsoft + "sense/operational"},
	"servicebus-client":                          {"microsoft-servicebus-client/admin", "microsoft-servicebus-client/operational"},
	"shell-core":                                 {microsoft + "shell-core/operational"},
	"smbclient-connectivity":                     {microsoft + "smbclient/connectivity"},
	"smbclient-security":                         {microsoft + "smbclient/security"},
	"smbserver-connectivity":                     {microsoft + "smbserver/connectivity"},
	"sysmon":                                     {sysmon},
	"system":                                     {"system"},
	"taskscheduler":                              {microsoft + "taskscheduler/operational"},
	"terminalservices-localsessionmanager":       {microsoft + "terminalservices-localsessionmanager/operational"},
	"vhdmp":                                      {microsoft + "vhdmp/operational", microsoft + "vhdmp-operational"},
	"windefend":                                  {defender},
	"wmi":                                        {microsoft + "wmi-activity/operational"},

	// Sigma's taxonomy has no name for these.
	"adfs":                       {"ad fs/admin"},
	"directory-service":          {"directory service"},
	"group-policy":               {microsoft + "grouppolicy/operational"},
	"kernel-pnp":                 {microsoft + "kernel-pnp/configuration"},
	"mssql":                      {"application"},
	"office-alerts":              {"oalerts"},
	"rdpcorets":                  {microsoft + "remotedesktopservices-rdpcorets/operational"},
	"smbserver-security":         {microsoft + "smbserver/security"},
	"terminalservices-gateway":   {microsoft + "terminalservices-gateway/operational"},
	"terminalservices-rdpclient": {microsoft + "terminalservices-rdpclient/operational"},
	"terminalservices-remoteconnectionmanager": {microsoft + "terminalservices-remoteconnectionmanager/operational"},
	"winrm": {microsoft + "winrm/operational"},
}
