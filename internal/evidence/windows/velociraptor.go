package windows

import (
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence/coverage"
)

// Some of Velociraptor's artifacts give an event's data other names, or another shape.

// rdpAuth reads a row of Windows.EventLogs.RDPAuth, which has the same four columns for every event.
func rdpAuth(e *event, row fields) fields {
	row = row.without("null").without("")
	switch e.source() {
	case sessions:
		row.put("User", backslashed(row.take("DomainName"), row.take("UserName")))
		row.rename("SourceIP", "Address")
	case connections:
		row.renameAll("UserName=Param1 DomainName=Param2 SourceIP=Param3")
	default:
		// A logon has much more data, which only its message can give.
		if !e.addMessage(string(row.get("Message"))) {
			e.data = fields{{Name: coverage.DataNotNamed, Value: "the export has only some of its data"}}
		}
		row.renameAll("UserName=TargetUserName DomainName=TargetDomainName SourceIP=IpAddress")
	}
	return row
}

var xmlEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// taskContent undoes the parsing of a task by Windows.EventLogs.ScheduledTasks, as far as
// rules need: each element that has text is written as XML again, without its parents.
func taskContent(e *event, row fields) fields {
	var content strings.Builder
	for _, list := range [...]fields{e.data, row} {
		for _, f := range list {
			if path := string(f.Name); strings.HasPrefix(path, "TaskContent.") {
				if name := path[strings.LastIndexByte(path, '.')+1:]; !strings.HasPrefix(name, "Attr") {
					content.WriteString("<" + name + ">" + xmlEscapes.Replace(string(f.Value)) + "</" + name + ">")
				}
			}
		}
	}
	name := bundle.Text("TaskContent")
	if e.id() == "4702" {
		name = "TaskContentNew"
	}
	row.put(name, bundle.Text(content.String()))
	return row
}

// powerShellArtifact sets the channel for rows of PowershellModule and PowershellScriptblock. Only a hunt's rows name
// their artifact.
func powerShellArtifact(e *event, row fields) fields {
	if e.header[channel] == "" && (strings.HasPrefix(string(row.get("_Source")), "Windows.EventLogs.Powershell") || row.has("ContextInfo")) {
		e.header[channel] = channels[powerShell]
		e.remove(&row, "Source")
	}
	return row
}
