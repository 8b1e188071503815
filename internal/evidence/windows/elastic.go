package windows

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence/coverage"
)

// searchHit takes a document out of a hit of Elasticsearch, which has it as stored, as indexed, or both.
func searchHit(row fields) fields {
	row = unpackJSON(row, "_source")
	if row.hasPrefix("_source.") {
		row = slices.DeleteFunc(row, func(f bundle.Field) bool { return strings.HasPrefix(string(f.Name), "fields.") })
		row.trimPrefix("_source.")
	} else if row.has("_index") {
		row.trimPrefix("fields.")
	}
	return row
}

// ecsNames undoes the renaming by Elastic's pipelines. Where two rows rename the same field, the earlier wins.
var ecsNames = []struct{ provider, ids, pairs string }{
	{sysmon, " 8 10 ", `process.executable=SourceImage process.pid=SourceProcessId process.entity_id=SourceProcessGuid`},
	{sysmon, " 6 7 ", `file.path=ImageLoaded dll.path=ImageLoaded file.pe.original_file_name=OriginalFileName`},
	{sysmon, " 9 ", `file.path=Device`},
	{sysmon, " 17 18 ", `file.name=PipeName`},
	{sysmon, " 3 ", `network.transport=Protocol source.ip=SourceIp source.port=SourcePort source.domain=SourceHostname
		destination.ip=DestinationIp destination.port=DestinationPort destination.domain=DestinationHostname`},
	{sysmon, " 12 13 14 ", `registry.path=TargetObject`},
	{sysmon, " 22 ", `dns.question.name=QueryName sysmon.dns.status=QueryStatus`},
	{sysmon, " 1 ", `process.working_directory=CurrentDirectory process.pe.original_file_name=OriginalFileName process.pe.company=Company
		process.pe.description=Description process.pe.product=Product process.pe.file_version=FileVersion process.parent.executable=ParentImage
		process.parent.command_line=ParentCommandLine process.parent.pid=ParentProcessId process.parent.entity_id=ParentProcessGuid`},
	{sysmon, "", `process.executable=Image process.command_line=CommandLine process.pid=ProcessId process.entity_id=ProcessGuid
		file.path=TargetFilename rule.name=RuleName`},
	{auditing, " 4688 ", `process.executable=NewProcessName process.command_line=CommandLine process.parent.executable=ParentProcessName
		process.pid=NewProcessId process.parent.pid=ProcessId`},
	{auditing, "", `process.executable=ProcessName source.ip=IpAddress source.port=IpPort source.domain=WorkstationName`},
	{powerShell, "", `powershell.file.script_block_text=ScriptBlockText powershell.file.script_block_id=ScriptBlockId
		powershell.sequence=MessageNumber powershell.total=MessageTotal file.path=Path`},
	// Winlogbeat numbers the data that has no names.
	{classicPowerShell, "", `param1=Data`},
}

// elastic reads a document in the Elastic Common Schema, or Kibana's table of them.
func elastic(e *event, row fields) fields {
	if strings.Contains(string(e.header[timeCreated]), " @ ") {
		row = kibana(e, row)
	}
	id := " " + e.id() + " "
	for _, table := range ecsNames {
		if table.provider == string(e.source()) && (table.ids == "" || strings.Contains(table.ids, id)) {
			row.renameAll(table.pairs)
		}
	}
	message := row.get("message")
	switch e.source() {
	case powerShell:
		// The pipeline takes Payload and ContextInfo apart, and only the message still has them as text.
		if id == " 4103 " && !row.has("Payload") && !row.has("ContextInfo") {
			e.addMessage(string(message))
		}
	case classicPowerShell:
		for i, f := range row {
			if f.Name == "param2" || f.Name == "param3" {
				row[i].Name = "Data"
			}
		}
		// The pipeline takes the details apart, and rules look for them as text.
		if message != "" && !row.has("Data") {
			e.addMessage(string(message))
		} else if command := row.get("process.command_line"); command != "" && !row.has("Data") {
			if id == " 800 " {
				row.add(coverage.DataNotNamed, "the export has the pipeline's commands only in parts")
			}
			row.add("Data", "HostName="+row.get("process.title")+"\nHostApplication="+command+"\nEngineVersion="+row.get("powershell.engine.version"))
		}
	case sysmon:
		row.put("User", backslashed(row.get("user.domain"), row.get("user.name")))
		row.put("Details", registryDetails(row.get("registry.data.type"), row.get("registry.data.strings")))
		if id == " 25 " && !strings.Contains(string(message), ":") { // the pipeline puts it in the message's place
			row.put("Type", message)
		}
		if id == " 22 " {
			row.put("QueryResults", queryResults(row))
		}
		of := bundle.Text("file")
		if id == " 1 " {
			of = "process"
		}
		row.put("Hashes", hashes(row.get(of+".hash.sha1"), row.get(of+".hash.md5"), row.get(of+".hash.sha256"), row.get(of+".pe.imphash")))
	}
	return row
}

// kibana undoes the formatting for people: a dash for no value, and commas in numbers.
func kibana(e *event, row fields) fields {
	row = row.without("-").without("(empty)")
	plainNumber := func(value *bundle.Text) {
		if strings.Trim(string(*value), "0123456789,") == "" {
			*value = bundle.Text(strings.ReplaceAll(string(*value), ",", ""))
		}
	}
	for i, f := range row {
		if strings.HasSuffix(string(f.Name), ".pid") || strings.HasSuffix(string(f.Name), ".port") {
			plainNumber(&row[i].Value)
		}
	}
	plainNumber(&e.header[eventID])
	plainNumber(&e.header[recordID])
	return row
}

// queryResults writes DNS answers as Sysmon does, with a semicolon after each. Kibana has them all in one cell.
func queryResults(row fields) bundle.Text {
	var list strings.Builder
	for _, f := range row {
		if f.Name == "dns.answers.data" {
			list.WriteString(strings.ReplaceAll(string(f.Value), ", ", ";") + ";")
		}
	}
	return bundle.Text(list.String())
}

func backslashed(domain, name bundle.Text) bundle.Text {
	if domain == "" || name == "" {
		return name
	}
	return domain + `\` + name
}

// registryDetails writes a value as Sysmon does.
func registryDetails(kind, data bundle.Text) bundle.Text {
	base := 10
	if strings.HasPrefix(string(data), "0x") {
		base = 0
	}
	n, err := strconv.ParseUint(string(data), base, 64)
	switch kind := strings.ToUpper(string(kind)); {
	case err == nil && strings.HasSuffix(kind, "DWORD"):
		return bundle.Text(fmt.Sprintf("DWORD (0x%08x)", n))
	case err == nil && strings.HasSuffix(kind, "QWORD"):
		return bundle.Text(fmt.Sprintf("QWORD (0x%08x-0x%08x)", n>>32, uint32(n)))
	case strings.HasSuffix(kind, "BINARY"):
		return "Binary Data"
	}
	return data
}

// hashes writes the hashes that are not empty as Sysmon's list.
func hashes(sha1, md5, sha256, imphash bundle.Text) bundle.Text {
	var list []string
	for _, hash := range (fields{{Name: "SHA1", Value: sha1}, {Name: "MD5", Value: md5}, {Name: "SHA256", Value: sha256}, {Name: "IMPHASH", Value: imphash}}).without("") {
		list = append(list, string(hash.Name)+"="+strings.ToUpper(string(hash.Value)))
	}
	return bundle.Text(strings.Join(list, ","))
}
