package windows

import (
	"cmp"
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// chainsawJSON gives a record for each event of a detection: an aggregate has several.
func chainsawJSON(all fields) ([]event, error) {
	if !all.has("group") || !all.has("name") || !all.hasPrefix("document") {
		return nil, errors.New("it is not a detection by Chainsaw")
	}
	var shared event
	shared.remove(&all, "document.path", "documents.path")
	shared.rule = detection{
		tool: "Chainsaw", title: all.take("name"), id: all.take("id"), level: all.take("level"),
		authors: all.takeAll("authors"), tags: all.takeAll("tags"),
	}.fields()
	stamp := all.take("timestamp")
	var documents []fields
	var rest fields
	for _, f := range all {
		group, path, _ := strings.Cut(string(f.Name), ".")
		if group != "document" && group != "documents" {
			rest.add("chainsaw."+f.Name, f.Value)
			continue
		}
		if path == "kind" || len(documents) == 0 {
			documents = append(documents, nil)
		}
		if name, ok := strings.CutPrefix(path, "data."); ok {
			documents[len(documents)-1].add(bundle.Text(name), f.Value)
		}
	}
	if len(documents)*(len(rest)+len(shared.rule)) > mostRepeats {
		return nil, errRepeats
	}
	events := make([]event, len(documents))
	for i, document := range documents {
		e := &events[i]
		*e = shared
		e.addNested(document)
		e.header[timeCreated] = cmp.Or(e.header[timeCreated], stamp)
		e.data = append(e.data, rest...)
	}
	return events, nil
}

// mostRepeats bounds the fields that one entry may repeat over its records.
const mostRepeats = 1 << 21

var errRepeats = errors.New("it unfolds into too many records")

func isChainsaw(row fields) bool { return row.has("timestamp") && row.has("detections") }

// chainsawCSV gives a record for each rule that the row names.
func chainsawCSV(row fields) ([]event, error) {
	var e event
	e.remove(&row, "path")
	titles := strings.Split(string(row.take("detections")), ";")
	e.header = [headerSize]bundle.Text{
		eventID: row.take("Event ID"), channel: row.take("Channel"), provider: row.take("Event.System.Provider", "Provider"),
		computer: row.take("Computer"), timeCreated: row.take("timestamp"), recordID: row.take("Record ID"),
	}
	for _, f := range row {
		switch f.Name {
		case "Event Data":
			e.data = append(e.data, yamlFields(f)...)
		case "data":
			if document, err := evidence.Flatten([]byte(f.Value)); err == nil {
				e.addNested(document)
				continue
			}
			fallthrough
		default:
			e.data = append(e.data, f)
		}
	}
	if len(titles)*(headerSize+len(e.data)) > mostRepeats {
		return nil, errRepeats
	}
	events := make([]event, len(titles))
	for i, title := range titles {
		events[i] = e
		events[i].rule = detection{tool: "Chainsaw", title: bundle.Text(title)}.fields()
	}
	return events, nil
}

// yamlFields turns a cell that holds a flat YAML map into fields, and keeps any other cell whole.
func yamlFields(cell bundle.Field) (data fields) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(cell.Value), &document) != nil || len(document.Content) != 1 || document.Content[0].Kind != yaml.MappingNode {
		return fields{cell}
	}
	for pairs := document.Content[0].Content; len(pairs) >= 2; pairs = pairs[2:] {
		values := pairs[1:2]
		if pairs[1].Kind == yaml.SequenceNode {
			values = pairs[1].Content
		}
		for _, v := range values {
			if v.Kind != yaml.ScalarNode {
				return fields{cell}
			}
			data.add(bundle.Text(pairs[0].Value), braced(pairs[0].Value, bundle.Text(v.Value)))
		}
	}
	return data
}
