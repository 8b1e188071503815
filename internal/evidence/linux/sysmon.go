package linux

import (
	"cmp"
	"errors"
	"html"
	"strings"

	"exhibit/internal/evidence"
)

// sysmonSources has Sigma's category for each of the events that Sysmon for Linux writes.
var sysmonSources = map[string]string{
	"1": "linux/process_creation", "3": "linux/network_connection", "5": "linux/process_termination",
	"9": "linux/raw_access_thread", "10": "linux/process_access", "11": "linux/file_event", "23": "linux/file_delete",
}

var errCutEvent = errors.New("the end of its Sysmon event is missing, as when syslog cuts a long message")

func isSysmon(message string) bool {
	return strings.HasPrefix(message, "<Event>") && strings.Contains(message, `<Provider Name="Linux-Sysmon"`)
}

// addSysmon parses the one layout that Sysmon writes. An XML decoder would be too slow, and would give nothing of a
// command line that syslog has cut short.
func addSysmon(out *evidence.Sink, e *entry) error {
	system, data, _ := strings.Cut(e.message, "<EventData>")
	element := func(name string) string { return html.UnescapeString(between(system, "<"+name+">", "<")) }
	id, created := element("EventID"), between(system, `SystemTime="`, `"`)
	r := newRecord(KindEvent, e.position, cmp.Or(sysmonSources[id], "linux/sysmon"), 44+len(e.more))
	r.Put("Time", cmp.Or(created, e.stamp.text))
	r.Put("Computer", cmp.Or(element("Computer"), e.host))
	putSysmonHeader(&r, system)
	for {
		var found bool
		if _, data, found = strings.Cut(data, `<Data Name="`); !found {
			break
		}
		name, rest, _ := strings.Cut(data, `"`)
		if rest, found = strings.CutPrefix(rest, ">"); found && name != "" {
			value, _, _ := strings.Cut(rest, "</Data>")
			r.Put(name, html.UnescapeString(value))
			data = rest[len(value):]
		}
	}
	if !strings.HasSuffix(strings.TrimSpace(e.message), "</Event>") {
		out.Lose(e.position, errCutEvent)
	}
	r.Put("Path", r.Value("TargetFilename"))
	e.putCarrier(&r)
	if !evidence.InUTC().SetTime(&r, created) {
		e.stamp.date(out, &r, e.years)
	}
	return add(out, r)
}

// putSysmonHeader puts the rest of the System element under the names that Windows' events have, such as Provider_Name.
func putSysmonHeader(r *evidence.Record, system string) {
	for piece := range strings.SplitSeq(system, "<") {
		tag, text, _ := strings.Cut(piece, ">")
		name, attributes := nextWord(tag)
		if name == "" || name[0] == '/' || name == "Computer" || name == "TimeCreated" {
			continue
		}
		r.Put(name, html.UnescapeString(text))
		for {
			attribute, rest, found := strings.Cut(attributes, `="`)
			if !found {
				break
			}
			var value string
			value, attributes, _ = strings.Cut(rest, `"`)
			r.Put(name+"_"+trimBlanks(attribute), html.UnescapeString(value))
		}
	}
}
