// Package party finds the host, the account and the far address in a record of any kind,
// and gives each one spelling, so that records from different logs can be compared.
// A page's module links it, so it imports no reader.
package party

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence/coverage"
)

// Parties are a record's. A quote has no value where the record names no such party.
type Parties struct {
	// Account is who acted or, in a logon, who tried to. Address is the other end of a logon, a call or a connection.
	Host, Account, Address bundle.Quote
	// Attempt is set if the record is of an attempt to log on.
	Attempt Attempt
}

// Of reads a record's parties.
func Of(r *bundle.Record) Parties {
	p := Parties{Host: First(r, "Computer", "DeviceName")}
	switch {
	case p.readAttempt(r):
	case r.Kind == coverage.WindowsEvent || r.Kind == coverage.WindowsDetection:
		p.Account, p.Address = windowsActor(r), windowsPeer(r)
	case IsSensed(r):
		p.Host, p.Address = First(r, "SourceIp"), First(r, "DestinationIp")
		if IsOutside(p.Host.Value) && !IsOutside(p.Address.Value) {
			p.Host, p.Address = p.Address, p.Host
		}
	case r.Kind == coverage.LinuxEvent && r.Get("Initiated") == "true":
		p.Account, p.Address = First(r, "User"), firstAddress(r, "DestinationIp")
	default:
		p.Account, p.Address = First(r, "User", "AccountUpn", "AccountName"), firstAddress(r, "SourceIp", "DestinationIp", "RemoteIp", "IpAddress")
	}
	// A sign-in's device is the caller's, and not where anything was done.
	if r.Kind == coverage.CloudEvent {
		p.Host = bundle.Quote{}
	}
	return p
}

// First returns the first of some fields that says something.
func First(r *bundle.Record, fields ...bundle.Text) bundle.Quote {
	for _, name := range fields {
		if value := r.Get(name); value != "" && value != "-" {
			return bundle.Quote{Field: name, Value: value}
		}
	}
	return bundle.Quote{}
}

func firstAddress(r *bundle.Record, fields ...bundle.Text) bundle.Quote {
	for _, name := range fields {
		if value := r.Get(name); Address(value).IsValid() {
			return bundle.Quote{Field: name, Value: value}
		}
	}
	return bundle.Quote{}
}

func windowsActor(r *bundle.Record) bundle.Quote {
	if r.Get("EventID") == "4688" {
		return First(r, "TargetUserName", "SubjectUserName")
	}
	return First(r, "SubjectUserName", "User", "SourceUser", "UserName", "UserContext", "Security_UserID")
}

func windowsPeer(r *bundle.Record) bundle.Quote {
	if r.Get("Initiated") == "false" || r.Get("Direction") == "%%14592" {
		return firstAddress(r, "SourceIp", "SourceAddress")
	}
	return firstAddress(r, "IpAddress", "DestinationIp", "DestAddress", "ClientAddress", "Address")
}

// Address is not valid for a text that names no other machine.
func Address(text bundle.Text) netip.Addr {
	if len(text) < len("::1") {
		return netip.Addr{}
	}
	a, _ := netip.ParseAddr(string(text))
	if a = a.Unmap().WithZone(""); a.IsLoopback() || a.IsUnspecified() {
		return netip.Addr{}
	}
	return a
}

// HostName is the same for a machine's short name and its full one, but for their letter case.
func HostName(text bundle.Text) bundle.Text {
	name := strings.TrimLeft(string(text), `\`)
	if name != "" && (name[0] <= '9' || strings.Contains(name, ":")) {
		if a := Address(bundle.Text(name)); a.IsValid() {
			return bundle.Text(a.String())
		}
	}
	name, _, _ = strings.Cut(name, ".")
	return bundle.Text(name)
}

// Person returns an account's name without its domain, or "" if it is a machine's or
// one of the system's own. Those are told by their form, since Windows translates their names.
func Person(r *bundle.Record, account bundle.Quote) bundle.Text {
	name := string(account.Value)
	if r.Kind == coverage.CloudEvent {
		if strings.HasSuffix(name, ".amazonaws.com") || strings.HasPrefix(name, `NT AUTHORITY\`) {
			return ""
		}
		return account.Value
	}
	if r.Kind == coverage.LinuxEvent && name == "0" { // root's number, under which every daemon and every use of sudo runs
		return ""
	}
	if domain, rest, found := strings.Cut(name, `\`); found {
		if isSystemDomain(domain) {
			return ""
		}
		name = rest
	}
	if r.Kind == coverage.WindowsEvent || r.Kind == coverage.WindowsDetection {
		name, _, _ = strings.Cut(name, "@")
		sid := SID(r, account)
		// In a failed logon, the domain is whatever the caller typed.
		if field := domainFields[account.Field]; field != "" && sid == "" && r.Get("EventID") != "4625" && isSystemDomain(string(r.Get(field))) {
			return ""
		}
		if sid != "" && sid != nobody && !isPersonSID(sid) || strings.HasSuffix(name, "$") || slices.Contains(systemNames, name) {
			return ""
		}
	}
	return bundle.Text(name)
}

var domainFields = map[bundle.Text]bundle.Text{"SubjectUserName": "SubjectDomainName", "TargetUserName": "TargetDomainName"}

// In a failed logon, Windows gives this for any account.
const nobody = "S-1-0-0"

var systemNames = []string{"SYSTEM", "LocalSystem", "LOCAL SERVICE", "NETWORK SERVICE", "ANONYMOUS LOGON", nobody}

// isSystemDomain goes by the space, which no real domain's name may hold, as in NT AUTHORITY and IIS APPPOOL.
func isSystemDomain(domain string) bool {
	return strings.Contains(domain, " ") || strings.HasPrefix(domain, "NT-")
}

func isPersonSID(sid bundle.Text) bool {
	return !strings.HasPrefix(string(sid), "S-1-") || strings.HasPrefix(string(sid), "S-1-5-21-") || strings.HasPrefix(string(sid), "S-1-12-")
}

// SID returns the security identifier that a Windows event gives for an account, or "".
func SID(r *bundle.Record, account bundle.Quote) bundle.Text {
	switch {
	case account.Field == "SubjectUserName":
		return r.Get("SubjectUserSid")
	case account.Field == "TargetUserName":
		return First(r, "TargetUserSid", "TargetSid").Value
	case strings.HasPrefix(string(account.Value), "S-1-"):
		return account.Value
	}
	return ""
}

// yearless is where the records of a log that names no year are put, far from any real time.
var yearless = time.Date(1000, 1, 1, 0, 0, 0, 0, time.UTC)

// Moment is a record's time, or a stand-in that keeps order and distance in a log that names no year. It may be zero.
func Moment(r *bundle.Record) time.Time {
	if !r.Time.IsZero() || !strings.HasPrefix(r.Kind, "linux-") {
		return r.Time
	}
	seconds, err := strconv.ParseFloat(string(r.Get(coverage.SecondField)), 64)
	if err != nil || seconds < 0 || seconds > 1e9 {
		return time.Time{}
	}
	return yearless.Add(time.Duration(seconds * float64(time.Second)))
}

// IsSensed reports whether a record's host is only an address that a sensor saw.
func IsSensed(r *bundle.Record) bool { return strings.HasPrefix(r.Kind, "network-") }
