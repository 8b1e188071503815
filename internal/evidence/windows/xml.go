package windows

import (
	"errors"
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

var headerPaths = map[string]int{
	"EventID": eventID, "Channel": channel, "Provider.Name": provider, "Computer": computer,
	"TimeCreated.SystemTime": timeCreated, "EventRecordID": recordID,
}

// A place is what becomes of the values at one path of an event's XML.
type place struct {
	// header is the index of the header field that the first value fills, or -1.
	header int
	// name is the values' name in the event's data.
	name                bundle.Text
	ignored, keepsEmpty bool
}

// placeOf takes a path such as Event.System.Provider.Name.
func placeOf(path string) place {
	if strings.HasSuffix(path, ".xmlns") || strings.Contains(path, ".xmlns:") {
		return place{ignored: true}
	}
	p := place{header: -1, keepsEmpty: true}
	section, name, _ := strings.Cut(strings.TrimPrefix(path, "Event."), ".")
	switch section {
	case "System":
		if i, ok := headerPaths[name]; ok {
			p.header = i
		}
		name, p.keepsEmpty = strings.ReplaceAll(name, ".", "_"), false
	case "EventData":
		p.keepsEmpty = name != "Binary"
	case "UserData":
		// Its one child only names the schema.
		if _, inner, ok := strings.Cut(name, "."); ok {
			name = inner
		}
	default:
		name = strings.TrimPrefix(path, "Event.")
	}
	if name == "" {
		name = section
	}
	p.name, p.keepsEmpty = bundle.Text(name), p.keepsEmpty && name != section && name != "Event"
	return p
}

func (e *event) addPath(path string, value bundle.Text) {
	p := placeOf(path)
	e.addAt(&p, value)
}

func (e *event) addAt(p *place, value bundle.Text) {
	switch {
	case p.ignored:
	case p.header >= 0 && e.header[p.header] == "":
		e.header[p.header] = value
	case value != "" || p.keepsEmpty:
		e.data.add(p.name, value)
	}
}

const maxXMLPath = 1024

var errXML = errors.New("its XML is cut short or is not well-formed")

// addXML takes an event, or one of its sections, in XML. It does not use encoding/xml, which is
// too slow for a log, refuses the control characters that Windows writes, and folds line ends.
func (e *event) addXML(text string) error {
	type element struct {
		name, path string
		text       []string
		parent     bool
	}
	open := make([]element, 1, 8)
	for {
		top := &open[len(open)-1]
		between, rest, more := strings.Cut(text, "<")
		if between != "" && (!top.parent || strings.TrimSpace(between) != "") {
			top.text = append(top.text, unescapeXML(between))
		}
		if !more && len(open) == 1 {
			return nil
		}
		var tag string
		closes := false
		switch {
		case !more || len(e.data) > evidence.MaxFields:
			return errXML
		case strings.HasPrefix(rest, "![CDATA["):
			tag, text, more = strings.Cut(rest[len("![CDATA["):], "]]>")
			top.text = append(top.text, tag)
		case strings.HasPrefix(rest, "!--"):
			_, text, more = strings.Cut(rest, "-->")
		case strings.HasPrefix(rest, "?"):
			_, text, more = strings.Cut(rest, "?>")
		case strings.HasPrefix(rest, "/"):
			tag, text, more = strings.Cut(rest[1:], ">")
			more, closes = more && len(open) > 1 && strings.TrimSpace(tag) == top.name, true
		default:
			if !top.parent && strings.TrimSpace(strings.Join(top.text, "")) == "" {
				top.text = nil
			}
			top.parent = true
			inner := element{name: rest[:max(strings.IndexAny(rest, " \t\r\n/>"), 0)]}
			inner.path, text = e.addAttributes(top.path, inner.name, rest[len(inner.name):])
			text, closes = strings.CutPrefix(text, "/")
			text, more = strings.CutPrefix(text, ">")
			more, open = more && inner.name != "" && len(inner.path) <= maxXMLPath && len(open) <= maxXMLPath, append(open, inner)
		}
		if !more {
			return errXML
		}
		if top = &open[len(open)-1]; closes {
			if !top.parent || len(top.text) > 0 {
				e.addPath(top.path, bundle.Text(strings.Join(top.text, "")))
			}
			open = open[:len(open)-1]
		}
	}
}

// addAttributes adds an element's attributes, and returns its path and the text after them. A Data element's path ends
// in its Name.
func (e *event) addAttributes(parent, element, text string) (path, rest string) {
	under := func(name string) string {
		if parent == "" || parent == "Event" {
			return name
		}
		return parent + "." + name
	}
	element = element[strings.IndexByte(element, ':')+1:]
	for {
		if text = strings.TrimLeft(text, " \t\r\n"); path == "" && (element != "Data" || !strings.HasPrefix(text, "Name")) {
			path = under(element)
		}
		if text == "" || text[0] == '/' || text[0] == '>' || len(path) > maxXMLPath || len(e.data) > evidence.MaxFields {
			return path, text
		}
		name, quoted, _ := strings.Cut(text, "=")
		if quoted = strings.TrimLeft(quoted, " "); quoted == "" || quoted[0] != '"' && quoted[0] != '\'' {
			return path, ""
		}
		var value string
		value, text, _ = strings.Cut(quoted[1:], quoted[:1])
		if name = strings.TrimSpace(name); element == "Data" && name == "Name" {
			path = under(unescapeXML(value))
		} else if !strings.HasPrefix(name, "xmlns") {
			e.addPath(path+"."+name, bundle.Text(unescapeXML(value)))
		}
	}
}

var entities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// unescapeXML leaves an ampersand that starts no entity as it is.
func unescapeXML(text string) string {
	if strings.IndexByte(text, '&') < 0 {
		return text
	}
	var plain strings.Builder
	for {
		before, rest, found := strings.Cut(text, "&")
		if plain.WriteString(before); !found {
			return plain.String()
		}
		name, _, ends := strings.Cut(rest[:min(len(rest), len("#x0010FFFF;"))], ";")
		r, known := entities[name]
		if digits, isNumber := strings.CutPrefix(name, "#"); isNumber {
			base := 10
			if strings.HasPrefix(digits, "x") {
				digits, base = digits[1:], 16
			}
			n, err := strconv.ParseInt(digits, base, 32)
			r, known = rune(n), err == nil
		}
		if text = rest; ends && known {
			text = rest[len(name)+1:]
		} else {
			r = '&'
		}
		plain.WriteRune(r)
	}
}
