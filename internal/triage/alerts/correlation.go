package alerts

import (
	"slices"

	"exhibit/bundle"
	"exhibit/internal/triage/agent"
)

const mostKeyRecords = 20

// An expectation says that where a field has one of some values, one of some
// other fields should be filled in.
type expectation struct {
	when  []string
	needs []bundle.Text
	// lack is the gap's text, with a %s for a count.
	lack string
}

var (
	accountFields = []bundle.Text{"AccountUpn", "AccountSid", "AccountObjectId", "AccountName"}
	deviceFields  = []bundle.Text{"DeviceName", "DeviceId"}
	fileFields    = []bundle.Text{"Sha256", "FileName"}
	remoteFields  = []bundle.Text{"IpAddress", "Url"}
)

// ofAlerts apply by an alert's Category.
var ofAlerts = []expectation{
	{[]string{"Malware", "Ransomware", "UnwantedSoftware", "Execution"}, fileFields, "No file or process is named in %s about code that ran."},
	{[]string{"CommandAndControl"}, remoteFields, "No remote address or URL is named in %s about command and control."},
	{[]string{"CredentialAccess", "CredentialStealing"}, accountFields, "No account is named in %s about credentials."},
	{[]string{"LateralMovement", "Ransomware"}, deviceFields, "No device is named in %s about lateral movement or ransomware."},
}

// ofRecords apply by a record's EntityType.
var ofRecords = []expectation{
	{[]string{"File"}, []bundle.Text{"Sha256", "Sha1", "Md5"}, "A file has no hash, in %s."},
	{[]string{"Ip"}, []bundle.Text{"IpAddress"}, "An IP address has no value, in %s."},
	{[]string{"Url"}, []bundle.Text{"Url"}, "A URL has no value, in %s."},
	{[]string{"Machine"}, deviceFields, "A device has neither name nor id, in %s."},
	{[]string{"User"}, accountFields, "An account has no name or id, in %s."},
}

// Correlate picks the records that say most, and names what the alerts lack.
func (a *Agents) Correlate() agent.Correlation {
	var c agent.Correlation
	firsts := a.Case.Correlation.Grouping.Value.Timeline
	for _, n := range slices.Concat(a.with(strong), a.with(testTool), a.with(weak), a.with(cleared), firsts) {
		if len(c.KeyRecords) < mostKeyRecords && !slices.Contains(c.KeyRecords, n) {
			c.KeyRecords = append(c.KeyRecords, n)
		}
	}
	slices.Sort(c.KeyRecords)

	lackingAlerts, lackingRecords := make([]int, len(ofAlerts)), make([]int, len(ofRecords))
	for _, alert := range a.Alerts {
		a.countLacking(lackingAlerts, ofAlerts, "Category", alert.Records)
		for i := range alert.Records {
			a.countLacking(lackingRecords, ofRecords, "EntityType", alert.Records[i:i+1])
		}
	}
	c.Gaps = append(gaps(ofAlerts, lackingAlerts, "alert"), gaps(ofRecords, lackingRecords, "record")...)
	if len(a.Alerts) == 0 {
		c.Gaps = append(c.Gaps, "The export has the incident, and none of its alerts or entities.")
	}
	return c
}

// countLacking adds one for each expectation that applies to the records and
// that none of them meets.
func (a *Agents) countLacking(lacking []int, expectations []expectation, by bundle.Text, records []int) {
	value := a.Record(records[0]).Get(by)
	for i, e := range expectations {
		meets := func(n int) bool {
			return slices.ContainsFunc(e.needs, func(field bundle.Text) bool {
				value := a.Record(n).Get(field)
				return value != "" && !a.Policy.IsPlaceholder(value)
			})
		}
		if is(value, e.when...) && !slices.ContainsFunc(records, meets) {
			lacking[i]++
		}
	}
}

func gaps(expectations []expectation, lacking []int, noun string) []bundle.Text {
	var gaps []bundle.Text
	for i, e := range expectations {
		if lacking[i] > 0 {
			gaps = append(gaps, text(e.lack, bundle.Count(lacking[i], noun)))
		}
	}
	return gaps
}
