package intel

import (
	"slices"
	"strings"

	"exhibit/bundle"
)

// A sign matches a record that has, in each of the named fields, one of the listed values.
type sign map[bundle.Text][]bundle.Text

// refusals match the records of a caller who was turned away, or who connected and got no further.
var refusals = []sign{
	// A logon failed: at Windows, at Kerberos, at SQL Server.
	{"EventID": {"4625", "4771"}, "Channel": {"Security"}},
	{"EventID": {"18456"}, "Channel": {"Application"}},
	// Remote desktop took a connection, or refused its password.
	{"EventID": {"131", "139", "140"}, "Channel": {"Microsoft-Windows-RemoteDesktopServices-RdpCoreTS/Operational"}},
	// The firewall dropped something inbound.
	{"EventID": {"5152", "5157"}, "Direction": {"%%14592", "Inbound"}},
	// These are Linux's and the cloud's sign-ins.
	{"Action": {"logon", "logon-step", "refuse", "unknown-user", "too-many-attempts", "authenticate"}, "Outcome": {"failure"}},
	{"Action": {"connect", "disconnect"}},
	// A sensor saw no answer, or a refusal.
	{"State": {"S0", "REJ"}},
	{"DestinationPackets": {"0"}},
	{"sc-status": clientErrors},
	{"StatusCode": clientErrors},
}

var clientErrors = []bundle.Text{"400", "401", "403", "404", "405", "444"}

func isRefusal(r *bundle.Record) bool {
	return slices.ContainsFunc(refusals, func(s sign) bool {
		for field, values := range s {
			if !slices.Contains(values, r.Get(field)) {
				return false
			}
		}
		return true
	})
}

func isDestination(field bundle.Text) bool { return strings.HasPrefix(string(field), "Dest") }
