package intel

import (
	"slices"
	"strings"

	"exhibit/internal/evidence"
)

// A role is what a column of a table holds.
type role byte

const (
	other role = iota
	// valueColumn is the one column of indicators, and kindColumn one of several that each have a kind.
	valueColumn
	kindColumn
	fileColumn
	typeColumn
	aboutColumn
	detectColumn
)

// roles maps a column's folded name to its role. Columns such as "source" and "reference" are left out on purpose:
// their URLs and names are no indicators.
var roles = func() map[string]role {
	byName := map[string]role{}
	for r, names := range map[role]string{
		valueColumn: "indicator indicators ioc iocs value iocvalue indicatorvalue observable observablevalue artifact",
		kindColumn: "ip ips ipv4 ipv6 ipaddress address dstip srcip destinationip sourceip cidr network domain domains domainname host hostname fqdn " +
			"url urls email emailaddress sender hash hashes filehash md5 sha1 sha256 sha512 md5hash sha1hash sha256hash imphash",
		fileColumn:   "file filename filepath path",
		typeColumn:   "type ioctype indicatortype kind",
		aboutColumn:  "description comment comments note notes title threat malware family tags",
		detectColumn: "toids",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = r
		}
	}
	return byName
}()

// A list is the state of reading a feed that is plain text or a table.
type list struct {
	*Feed
	separator string
	// columns is nil until a header is met.
	columns []role
	// isOneRow is true if all the indicators are on one line.
	isOneRow bool
	plain    Listing
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "! ") || strings.HasPrefix(line, "; ")
}

// readList takes one indicator to a line, or a table.
func (f *Feed) readList(text string) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	l := newList(f, text)
	for n := 1; text != ""; {
		line := firstRow(text)
		l.take(strings.Trim(line, " \r\n"), n)
		text, n = text[len(line):], n+strings.Count(line, "\n")
	}
}

// firstRow goes on past a line's end while a cell's quotes are open, unless they are not closed soon.
func firstRow(text string) string {
	const mostLines = 20
	end, quotes, first := 0, 0, ""
	for line := range strings.Lines(text) {
		if end, quotes = end+len(line), quotes+strings.Count(line, `"`); first == "" {
			first = line
		}
		switch {
		case quotes%2 == 0:
			return text[:end]
		case isComment(first) || !opensCell(first) || strings.Count(text[:end], "\n") > mostLines:
			return first
		}
	}
	return first
}

// opensCell reports whether the last quote that is not doubled comes right after a separator.
func opensCell(line string) bool {
	line = strings.ReplaceAll(line, `""`, "")
	at := strings.LastIndexByte(line, '"')
	return at > 0 && strings.Contains(separators, line[at-1:at])
}

const separators = "\t,;|"

// newList guesses the separator: the one that most of the first lines have, provided that half of them do.
func newList(f *Feed, text string) *list {
	const sample = 200
	var counts [len(separators)]int
	rows := 0
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || isComment(line) {
			continue
		}
		for i := range counts {
			if strings.IndexByte(line, separators[i]) >= 0 {
				counts[i]++
			}
		}
		if rows++; rows == sample {
			break
		}
	}
	l := &list{Feed: f, isOneRow: rows == 1}
	if best := slices.Index(counts[:], slices.Max(counts[:])); 2*counts[best] >= rows {
		l.separator = separators[best : best+1]
	}
	return l
}

// cellsOf parts a line at each separator that is not within quotes.
func cellsOf(line, separator string) (cells []string) {
	start, isQuoted := 0, false
	for i := 0; i < len(line) && separator != ""; i++ {
		switch {
		case line[i] == '"' && (isQuoted || strings.Trim(line[start:i], " ") == "" || line[i-1] == '"'):
			isQuoted = !isQuoted
		case line[i] == separator[0] && !isQuoted:
			cells, start = append(cells, line[start:i]), i+1
		}
	}
	cells = append(cells, line[start:])
	for i, cell := range cells {
		cells[i] = strings.Trim(cell, " \t\"")
	}
	return cells
}

func (l *list) take(line string, number int) {
	bare := strings.TrimLeft(line, "\t\"")
	if strings.Trim(bare, separators+`" `) == "" {
		return
	}
	// Some feeds have their header in a comment.
	if isComment(bare) {
		if cells := cellsOf(strings.TrimLeft(line, "#/!; "), l.separator); len(cells) > 1 && len(l.Indicators) == 0 && !strings.Contains(cells[0], " ") {
			l.takeHeader(cells)
		}
		return
	}
	before := l.leftOut[notUnderstood]
	switch cells := cellsOf(line, l.separator); {
	case l.takeHeader(cells):
		if len(l.Indicators) == 0 { // what stood above it was a title
			delete(l.leftOut, notUnderstood)
			l.firstUnread = 0
		}
		return
	case len(l.columns) > 1 && len(cells) > 1:
		l.takeRow(cells)
	default:
		l.takeLoose(cells)
	}
	if l.leftOut[notUnderstood] > before && l.firstUnread == 0 {
		l.firstUnread = number
	}
}

// takeHeader reports whether the cells are a header: one names a column of indicators, and none is an indicator.
func (l *list) takeHeader(cells []string) bool {
	if slices.ContainsFunc(cells, func(cell string) bool { return strings.ContainsAny(cell, `.\`) || isHash(strings.ToLower(cell)) }) {
		return false
	}
	columns := make([]role, len(cells))
	for i, cell := range cells {
		columns[i] = roles[evidence.Fold(cell)]
	}
	// A row of data may have a type such as "domain" beside a value that is not understood, and must not pass for a
	// header.
	isNamed := slices.Contains(columns, valueColumn)
	if !isNamed && (len(l.columns) > 1 && !slices.Equal(columns, l.columns) || !slices.Contains(columns, kindColumn) && !slices.Contains(columns, fileColumn)) ||
		!isNamed && len(cells) > 1 && l.columns == nil && len(l.Indicators) > 0 {
		return false
	}
	if l.columns = columns; isNamed {
		for i, r := range columns {
			if r == kindColumn || r == fileColumn {
				columns[i] = other
			}
		}
	}
	return true
}

func (l *list) takeRow(cells []string) {
	var terms []term
	var said []string
	var stated string
	for i, cell := range cells[:min(len(cells), len(l.columns))] {
		switch r := l.columns[i]; {
		case cell == "" || cell == "-" || strings.EqualFold(cell, "n/a"):
		case r == detectColumn && !isTrue(cell):
			l.leftOut[notHostile]++
			return
		case r == typeColumn:
			stated = strings.ToLower(cell)
		case r == aboutColumn:
			said = append(said, cell)
		case r == fileColumn:
			terms = append(terms, term{File, cell})
		case r == valueColumn || r == kindColumn:
			terms = append(terms, term{"", cell})
		}
	}
	listing := &l.plain
	if said != nil {
		listing = &Listing{About: about(said...)}
	}
	switch _, isMISP := mispTypes[stated]; {
	case len(terms) == 0:
		l.leftOut[notUnderstood]++
		return
	case len(terms) > 1:
	case isMISP && stated != "url" && stated != "domain" && stated != "hostname" || slices.Contains(l.columns, detectColumn) && stated != "":
		l.addTyped(stated, terms[0].text, listing)
		return
	case roles[evidence.Fold(stated)] == fileColumn && !isHash(strings.ToLower(terms[0].text)):
		terms[0].kind = File
	}
	// If a row has a hash, its file's name is left out. The hash says which file is meant, and the name may be any
	// file's.
	hasHash := slices.ContainsFunc(terms, func(t term) bool { return isHash(strings.ToLower(t.text)) })
	for _, t := range terms {
		if t.kind != File || !hasHash {
			l.add(t, listing)
		}
	}
}

// takeLoose reads cells that have no header. It takes the first indicator, and any address or hash after it. A further
// name or URL is left out, since it may only say who reported the first.
func (l *list) takeLoose(cells []string) {
	var found []Indicator
	for _, cell := range cells {
		found = l.appendLoose(found, cell)
	}
	if len(found) == 0 && l.separator == "" && strings.ContainsAny(cells[0], separators) {
		for cell := range strings.FieldsFuncSeq(cells[0], func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			found = l.appendLoose(found, cell)
		}
	}
	if len(found) == 0 {
		l.leftOut[notUnderstood]++
		return
	}
	// A malware's name such as Trojan.Agent passes for a file's, so any other kind of indicator is preferred.
	first := max(slices.IndexFunc(found, func(i Indicator) bool { return i.Kind != File }), 0)
	for n, i := range found {
		if n == first || i.Kind == Hash || i.Kind == Address || i.Kind == Network || l.isOneRow && len(found) == len(cells) {
			l.list(i, &l.plain)
		} else {
			l.leftOut[unheaded]++
		}
	}
}

// appendLoose reads an indicator that may have a label before it and words after it. That also covers the lines of a
// hosts file, of an ad blocker's list and of sha256sum.
func (l *list) appendLoose(found []Indicator, cell string) []Indicator {
	for _, comment := range []string{" #", "\t#", " //", " ;"} {
		cell, _, _ = strings.Cut(cell, comment)
	}
	whole := term{"", strings.TrimSuffix(strings.TrimPrefix(cell, "||"), "^")}
	if len(l.columns) == 1 && l.columns[0] == fileColumn && !isHash(strings.ToLower(cell)) {
		whole.kind = File
	}
	if i, ok := whole.normal(); ok {
		return append(found, i)
	}
	words := strings.Fields(cell)
	if len(words) < 2 {
		return found
	}
	if isLabel := roles[evidence.Fold(words[0])] != other; isLabel || slices.Contains([]string{"0.0.0.0", "127.0.0.1", "-", "*"}, words[0]) {
		words = words[1:]
	}
	if i, ok := (term{"", words[0]}).normal(); ok {
		found = append(found, i)
		for _, word := range words[1:] {
			if i, ok := (term{"", word}).normal(); ok {
				found = append(found, i)
			}
		}
	} else if name := strings.ToLower(cell); extension.MatchString(name) && !strings.ContainsAny(name, ":/") {
		if last, _ := (term{"", words[len(words)-1]}).normal(); last.Kind == File {
			if i, ok := (term{File, cell}).normal(); ok {
				found = append(found, i)
			}
		}
	}
	return found
}

func isTrue(text string) bool { return text == "1" || strings.EqualFold(text, "true") }
