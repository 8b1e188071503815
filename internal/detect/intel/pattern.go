package intel

import (
	"slices"
	"strings"
)

// parsePattern returns the values that each satisfy a STIX pattern by themselves, and whether those are all that
// satisfies it. A pattern that needs two things at once, or several events, is not split into its parts, since each may
// be harmless alone.
func parsePattern(pattern string) (terms []term, isWhole bool) {
	p := &patternParser{rest: pattern}
	p.next()
	e := p.alternatives(0)
	if p.failed || p.token != "" {
		return nil, false
	}
	return e.terms, !e.isPartial && len(e.terms) > 0
}

// An expression is what can be used of a part of a pattern.
type expression struct {
	terms     []term
	isPartial bool
	// isDetail is true for a test that only narrows another, such as a port or a size. It is ignored beside that other
	// test.
	isDetail bool
	// folder is set by a test of the folder that a file is in.
	folder string
}

var unusable = expression{isPartial: true}

type patternParser struct {
	// token is a string with its quotes, a word or an object's path, or one sign. It is "" at the end.
	token, rest string
	failed      bool
	// inObservation is true between square brackets.
	inObservation bool
}

func (p *patternParser) next() (taken string) {
	taken, p.rest = p.token, strings.TrimSpace(p.rest)
	end := 0
	switch {
	case p.rest == "":
	case strings.IndexByte("[](),", p.rest[0]) >= 0:
		end = 1
	case strings.IndexByte("=!<>", p.rest[0]) >= 0:
		end = len(p.rest) - len(strings.TrimLeft(p.rest, "=!<>"))
	case p.rest[0] == '\'':
		end = p.stringEnd(0)
	default:
		end = p.wordEnd()
	}
	p.token, p.rest = p.rest[:end], p.rest[end:]
	return taken
}

// wordEnd takes in the quoted names and the indexes of a path, and the quotes of a time or of bytes.
func (p *patternParser) wordEnd() (end int) {
	for end < len(p.rest) && strings.IndexByte(" \t\r\n](),=!<>", p.rest[end]) < 0 {
		switch isPath := strings.Contains(p.rest[:min(end, 64)], ":"); {
		case p.rest[end] == '\'' && (isPath || end == 1):
			end = p.stringEnd(end)
		case p.rest[end] == '[' && isPath:
			end += max(strings.IndexByte(p.rest[end:min(end+16, len(p.rest))], ']'), 0) + 1
		case p.rest[end] == '[' || p.rest[end] == '\'':
			return end
		default:
			end++
		}
	}
	return end
}

func (p *patternParser) stringEnd(start int) int {
	for i := start + 1; i < len(p.rest); i++ {
		switch p.rest[i] {
		case '\\':
			i++
		case '\'':
			return i + 1
		}
	}
	p.failed = true
	return len(p.rest)
}

func (p *patternParser) takes(token string) bool {
	if p.failed || !strings.EqualFold(p.token, token) {
		return false
	}
	p.next()
	return true
}

func (p *patternParser) expect(token string) { p.failed = !p.takes(token) }

func (p *patternParser) alternatives(depth int) expression {
	e := p.conjunction(depth)
	for p.takes("OR") {
		other := p.conjunction(depth)
		isDetail := e.isDetail && other.isDetail
		e = expression{append(e.terms, other.terms...), !isDetail && (e.isPartial || other.isPartial || len(e.terms) == 0 || len(other.terms) == 0), isDetail, ""}
	}
	// FOLLOWEDBY has the lowest precedence, so it makes everything around it unusable.
	for p.takes("FOLLOWEDBY") {
		for p.conjunction(depth); p.takes("OR"); {
			p.conjunction(depth)
		}
		e = unusable
	}
	return e
}

func (p *patternParser) conjunction(depth int) expression {
	all := []expression{p.operand(depth)}
	for p.takes("AND") {
		all = append(all, p.operand(depth))
	}
	switch {
	case len(all) == 1:
		return all[0]
	case !p.inObservation:
		return unusable
	}
	var hashes expression
	var folder string
	var needed []expression
	for _, e := range all {
		switch {
		case len(e.terms) > 0 && !slices.ContainsFunc(e.terms, func(t term) bool { return t.kind != Hash }):
			hashes.terms, hashes.isPartial = append(hashes.terms, e.terms...), hashes.isPartial || e.isPartial
		case e.folder != "":
			folder = e.folder
		case !e.isDetail:
			needed = append(needed, e)
		}
	}
	switch {
	case hashes.terms != nil: // a hash says by itself which file is meant
		return hashes
	case len(needed) == 0 && folder == "":
		return expression{isDetail: true}
	case len(needed) != 1:
		return unusable
	}
	for i, t := range needed[0].terms {
		if t.kind == File && folder != "" {
			needed[0].terms[i].text = strings.TrimRight(folder, `\/`) + "/" + t.text
		}
	}
	return needed[0]
}

func (p *patternParser) operand(depth int) (e expression) {
	const deepest = 32
	switch {
	case depth > deepest:
		p.failed = true
	case p.takes("("):
		e = p.alternatives(depth + 1)
		p.expect(")")
	case p.inObservation:
		return p.comparison()
	default:
		p.expect("[")
		p.inObservation = true
		e = p.alternatives(depth + 1)
		p.inObservation = false
		p.expect("]")
	}
	for !p.inObservation && (p.takes("WITHIN") || p.takes("REPEATS") || p.takes("START") || p.takes("STOP")) {
		if p.next(); !p.takes("SECONDS") { // one event is within any time of itself
			p.takes("TIMES")
			e = unusable
		}
	}
	return e
}

var unescape = strings.NewReplacer(`\\`, `\`, `\'`, `'`)

func (p *patternParser) comparison() (e expression) {
	if p.takes("NOT") && p.takes("EXISTS") || p.takes("EXISTS") {
		p.next()
		return unusable
	}
	object, property, isPath := strings.Cut(strings.ToLower(p.next()), ":")
	isNegated, operator := p.takes("NOT"), strings.ToUpper(p.next())
	var values []string
	if operator == "IN" {
		for p.expect("("); !p.failed && p.token != "" && p.token != ")"; p.takes(",") {
			values = append(values, p.next())
		}
		p.expect(")")
	} else {
		values = []string{p.next()}
	}
	p.failed = p.failed || !isPath
	kind, last := kindAt(object, property), property[strings.LastIndexByte(property, '.')+1:]
	switch last, _, _ = strings.Cut(last, "["); {
	case isNegated || !slices.Contains([]string{"=", "==", "IN", "ISSUBSET"}, operator):
		return unusable
	case kind == "" && slices.Contains(details, last):
		return expression{isDetail: true}
	}
	for _, value := range values {
		if len(value) < len(`''`) || value[0] != '\'' {
			return unusable
		}
		e.terms = append(e.terms, term{kind, unescape.Replace(value[1 : len(value)-1])})
	}
	switch {
	case property == "parent_directory_ref.path" && len(e.terms) == 1:
		return expression{folder: e.terms[0].text, isPartial: true}
	case kind == "":
		return unusable
	}
	return e
}

var details = strings.Fields("type src_port dst_port protocols size mime_type")

// kindAt returns the kind of what stands at an object's path, or "".
func kindAt(object, property string) Kind {
	property = strings.ReplaceAll(property, "'", "")
	before, last := "", property
	if at := strings.LastIndexByte(property, '.'); at >= 0 {
		before, last = property[:at], property[at+1:]
	}
	switch {
	case before == "hashes" || strings.HasSuffix(before, "_ref.hashes") || last == "imphash":
		if last == "ssdeep" || last == "tlsh" {
			return ""
		}
		return Hash
	case property == "value":
		return valueKinds[object]
	case last == "value" && object == "email-message":
		return Email
	case last == "value" && (object == "network-traffic" || object == "domain-name"):
		return Address // or a domain, which the value shows
	case object == "file" && property == "name", last == "name" && (before == "image_ref" || before == "binary_ref"):
		return File
	}
	return ""
}
