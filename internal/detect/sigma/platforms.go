package sigma

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence/cloud"
	"exhibit/internal/evidence/linux"
	"exhibit/internal/evidence/network"
)

// otherFeeds is feeds for every product but Windows.
func (s logSource) otherFeeds() []feed {
	if s.Product == "gcp" && s.Category == "" && strings.HasPrefix(s.Service, "google_workspace.") {
		return clouds("gcp/" + s.Service)
	}
	feeds, isListed := otherSources[s]
	if isListed || s.Product != "linux" || s.Category == "" {
		return feeds
	}
	// A rule that names both a category and a service sees the category's events that the service records.
	return slices.DeleteFunc(slices.Clone(otherSources[logSource{s.Product, s.Category, ""}]), func(f feed) bool {
		return !slices.ContainsFunc(otherSources[logSource{s.Product, "", s.Service}], func(g feed) bool { return f.origin == g.origin })
	})
}

// blanks returns the texts that a log source's evidence readers treat as no value, and leave out.
func (s logSource) blanks() []string {
	switch {
	case len(s.otherFeeds()) == 0:
		return nil
	case s.Product == "zeek" || s.Category == "webserver" || s.Category == "proxy":
		return []string{"", "-"}
	}
	return []string{"", "[]", "{}"}
}

func logsOf(kind, prefix, names string) (feeds []feed) {
	for name := range strings.FieldsSeq(names) {
		feeds = append(feeds, feed{origin: origin{kind: kind, channel: prefix + name}})
	}
	return feeds
}

func linuxes(names string) []feed { return logsOf(linux.KindEvent, "linux/", names) }
func clouds(names string) []feed  { return logsOf(cloud.Kind, "", names) }
func zeek(kind string) []feed     { return logsOf(kind, "", "zeek") }
func every(kind string) []feed    { return []feed{{origin: origin{kind: kind}}} }

// otherSources has the feeds of every log source but Windows', keyed by product, category and service.
var otherSources = map[logSource][]feed{
	{"linux", "", ""}:                every(linux.KindEvent),
	{"linux", "", "auditd"}:          linuxes("auditd"),
	{"linux", "", "auth"}:            linuxes("auth sshd sudo"),
	{"linux", "", "sshd"}:            linuxes("sshd"),
	{"linux", "", "sudo"}:            linuxes("sudo"),
	{"linux", "", "cron"}:            linuxes("cron"),
	{"linux", "", "syslog"}:          linuxes("syslog auth sshd sudo cron"),
	{"linux", "", "sysmon"}:          linuxes("sysmon process_creation network_connection process_termination raw_access_thread process_access file_event file_delete"),
	{"linux", "", "wtmp"}:            linuxes("wtmp"),
	{"linux", "", "btmp"}:            linuxes("btmp"),
	{"linux", "", "shell_history"}:   linuxes("shell_history"),
	{"linux", "", "crontab"}:         linuxes("crontab"),
	{"linux", "", "systemd_unit"}:    linuxes("systemd_unit"),
	{"linux", "", "authorized_keys"}: linuxes("authorized_keys"),
	{"linux", "", "clamav"}:          program("clam freshclam", `FOUND$`),
	{"linux", "", "guacamole"}:       program("guac", `\bguacd\[\d+\]`),
	{"linux", "", "vsftpd"}:          program("vsftpd", `^\w{3} \w{3} [ \d]\d [\d:]{8} \d{4} \[pid \d+\] `),
	{"", "", "apache"}:               apacheErrors,
	{"apache", "", "error"}:          apacheErrors,
	{"", "", "nginx"}:                program("nginx", `^\d{4}/\d\d/\d\d [\d:]{8} \[\w+\] \d+#\d+: `),

	{"linux", "process_creation", ""}: slices.Concat(linuxes("process_creation"),
		translated(auditedProgram, where(startsProgram, linuxes("auditd"))),
		translated(writtenCommand, where(hasCommand, linuxes("auditd sudo auth cron shell_history crontab systemd_unit")))),
	{"linux", "network_connection", ""}:  append(linuxes("network_connection"), translated(auditedConnection, where(connects, linuxes("auditd")))...),
	{"linux", "file_event", ""}:          append(linuxes("file_event"), translated(auditedFile("CREATE"), where(is("nametype", "CREATE"), linuxes("auditd")))...),
	{"linux", "file_delete", ""}:         append(linuxes("file_delete"), translated(auditedFile("DELETE"), where(is("nametype", "DELETE"), linuxes("auditd")))...),
	{"linux", "process_termination", ""}: linuxes("process_termination"),
	{"linux", "process_access", ""}:      linuxes("process_access"),
	{"linux", "raw_access_thread", ""}:   linuxes("raw_access_thread"),

	{"aws", "", ""}:                   clouds("aws/cloudtrail"),
	{"aws", "", "cloudtrail"}:         clouds("aws/cloudtrail"),
	{"azure", "", ""}:                 clouds("azure/activitylogs azure/auditlogs azure/signinlogs azure/riskdetection azure/resourcelogs"),
	{"azure", "", "activitylogs"}:     clouds("azure/activitylogs"),
	{"azure", "", "auditlogs"}:        append(clouds("azure/auditlogs"), where(isDirectoryChange, clouds("m365/audit"))...),
	{"azure", "", "signinlogs"}:       append(clouds("azure/signinlogs"), translated(unifiedSignIn, where(isUnifiedSignIn, clouds("m365/audit")))...),
	{"azure", "", "riskdetection"}:    clouds("azure/riskdetection"),
	{"azure", "", "resourcelogs"}:     clouds("azure/resourcelogs"),
	{"m365", "", ""}:                  clouds("m365/audit"),
	{"m365", "", "audit"}:             clouds("m365/audit"),
	{"m365", "", "exchange"}:          where(is("Workload", "Exchange"), clouds("m365/audit")),
	{"m365", "", "threat_detection"}:  microsoftAlerts,
	{"m365", "", "threat_management"}: microsoftAlerts,
	{"m365", "", "defender"}:          clouds("m365/defender"),
	{"okta", "", ""}:                  clouds("okta/okta"),
	{"okta", "", "okta"}:              clouds("okta/okta"),
	{"gcp", "", ""}:                   clouds("gcp/gcp.audit gcp/logging"),
	{"gcp", "", "gcp.audit"}:          clouds("gcp/gcp.audit"),
	{"gcp", "", "logging"}:            clouds("gcp/logging"),
	{"gcp", "", "google_workspace"}:   where(isWorkspace, every(cloud.Kind)),
	{"", "webserver", ""}:             append(every(linux.KindRequest), where(isInbound, every(network.HTTP))...),
	{"apache", "", "access"}:          every(linux.KindRequest),
	{"", "proxy", ""}:                 append(every(network.HTTP), where(isProxied, every(linux.KindRequest))...),
	{"", "dns", ""}:                   every(network.DNS),
	{"", "network", "dns"}:            every(network.DNS),
	{"", "network", "connection"}:     every(network.Flow),
	{"", "firewall", ""}: slices.Concat(every(network.Flow),
		translated(filteredPacket, where(isNetfilter, linuxes("syslog"))),
		translated(filteredConnection, events(security, "5152", "5156", "5157"))),

	// Zeek's JSON does not name its log, so the others are told by their fields.
	{"zeek", "", ""}:            slices.Concat(zeek(network.Flow), zeek(network.DNS), zeek(network.HTTP), zeek(network.TLS), zeek(network.Alert), zeek(network.Other)),
	{"zeek", "", "conn"}:        zeek(network.Flow),
	{"zeek", "", "dns"}:         zeek(network.DNS),
	{"zeek", "", "http"}:        zeek(network.HTTP),
	{"zeek", "", "ssl"}:         zeek(network.TLS),
	{"zeek", "", "notice"}:      zeek(network.Alert),
	{"zeek", "", "dce_rpc"}:     zeekLog("dce_rpc", has("endpoint", "named_pipe")),
	{"zeek", "", "files"}:       zeekLog("files", has("seen_bytes")),
	{"zeek", "", "ftp"}:         zeekLog("ftp", has("reply_code")),
	{"zeek", "", "kerberos"}:    zeekLog("kerberos", has("request_type")),
	{"zeek", "", "ntlm"}:        zeekLog("ntlm", has("domainname", "server_nb_computer_name")),
	{"zeek", "", "rdp"}:         zeekLog("rdp", has("security_protocol", "keyboard_layout", "cert_count", "cookie")),
	{"zeek", "", "smb_files"}:   zeekLog("smb_files", func(r *bundle.Record) bool { return strings.HasPrefix(string(r.Get("action")), "SMB::") }),
	{"zeek", "", "smb_mapping"}: zeekLog("smb_mapping", has("share_type")),
	{"zeek", "", "smtp"}:        zeekLog("smtp", has("helo", "mailfrom")),
	{"zeek", "", "ssh"}:         zeekLog("ssh", has("auth_attempts")),
	{"zeek", "", "weird"}:       zeekLog("weird", has("notice")),
	{"zeek", "", "x509"}:        zeekLog("x509", has("certificate.serial")),
}

var (
	apacheErrors    = program("apache httpd", `^\[\w{3} \w{3} [ \d]\d [\d:.]+ \d{4}\] \[[\w:]+\] |^(httpd|apache2): `)
	microsoftAlerts = where(is("Workload", "SecurityComplianceCenter"), clouds("m365/audit"))
)

// program returns the feeds of one program: its lines in syslog, where its name starts with one of names, and the lines
// of its own log, which match the pattern line.
func program(names, line string) []feed {
	starts, shape := strings.Fields(names), lazyregexp.New(line)
	return append(
		where(func(r *bundle.Record) bool {
			name := string(r.Get("Program"))
			return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(name, start) })
		}, linuxes("syslog auth")),
		where(func(r *bundle.Record) bool { return shape.MatchString(string(r.Get("Message"))) }, every(linux.KindLine))...)
}

func zeekLog(name bundle.Text, looksSo func(*bundle.Record) bool) []feed {
	return where(func(r *bundle.Record) bool {
		path := r.Get("_path")
		return path == name || path == "" && looksSo(r)
	}, zeek(network.Other))
}

func isWorkspace(r *bundle.Record) bool {
	return strings.HasPrefix(string(r.Get("LogSource")), "gcp/google_workspace.")
}

// isInbound is false of a request from the local network to a server outside it.
func isInbound(r *bundle.Record) bool {
	return party.IsOutside(r.Get("SourceIp")) || !party.IsOutside(r.Get("DestinationIp"))
}

var absoluteURL = lazyregexp.New(`^[A-Za-z]+://([^/?]*)`)

// isProxied is true of a request that names the server to pass it on to.
func isProxied(r *bundle.Record) bool {
	return r.Get("cs-method") == "CONNECT" || r.Get("cs-uri-scheme") != "" || absoluteURL.MatchString(string(r.Get("Url")))
}
