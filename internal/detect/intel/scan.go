package intel

import (
	"bytes"
	"net/netip"
	"unicode"
	"unicode/utf8"

	"exhibit/bundle"
	"exhibit/internal/base/letters"
)

// shortestValue is the length of the shortest indicator, such as t.co.
const shortestValue = 4

var isWordByte = func() (is [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyz0123456789_" {
		is[c] = true
	}
	return is
}()

// wordSize returns the size of the letter or digit at i in a folded text, or 0. Curly quotes, and the
// scripts that put no space between words, end a token.
func wordSize(text []byte, i int) int {
	switch {
	case i >= len(text):
		return 0
	case isWordByte[text[i]]:
		return 1
	case text[i] < utf8.RuneSelf:
		return 0
	}
	if r, size := utf8.DecodeRune(text[i:]); r < '\u0e00' && unicode.IsLetter(r) {
		return size
	}
	return 0
}

// tokenEnd returns the end of the token that starts at i, or i if none does. As in a quote, a dot or hyphens between
// letters or digits belong to the token. So 1.2.3.4 is not found in 11.2.3.45, nor evil.com in not-evil.com.
func tokenEnd(text []byte, i int) int {
	for start := i; ; {
		for i < len(text) && isWordByte[text[i]] {
			i++
		}
		next := i
		if i > start && i < len(text) && text[i] == '.' {
			next++
		} else {
			for i > start && next < len(text) && text[next] == '-' {
				next++
			}
		}
		size := wordSize(text, next)
		if size == 0 {
			return i
		}
		i = next + size
	}
}

// lastToken returns the token that a text ends in, or "".
func lastToken(text string) string {
	b := []byte(text)
	for i := 0; i < len(b); {
		end := tokenEnd(b, i)
		if end == len(b) {
			return text[i:]
		}
		i = max(end, i+1)
	}
	return ""
}

// A sighting is a listed value in a record.
type sighting struct {
	// entry is the index of the set's last entry with that value.
	entry      int32
	field      int
	start, end int
	// beside is the index, from 1, of the field that has the rest of a URL, or 0.
	beside int
}

// A scan is the memory for searching one record. It is reused for the next.
type scan struct {
	*Set
	record    *bundle.Record
	field     int
	text, key []byte
	found     []sighting
}

func (s *scan) search(r *bundle.Record) {
	s.record, s.found = r, s.found[:0]
	for s.field = range r.Fields {
		if value := r.Fields[s.field].Value; len(value) >= shortestValue {
			s.text = appendFolded(s.text[:0], value)
			s.searchText()
		}
	}
	if len(s.byValue[urls]) > 0 {
		s.searchRequest()
	}
}

// appendFolded appends a value in lower case, keeping each character at its offset.
func appendFolded(b []byte, value bundle.Text) []byte {
	b = append(b, value...)
	added, all := b[len(b)-len(value):], byte(0)
	for i, c := range added {
		if all |= c; c-'A' < 26 {
			added[i] = c | 0x20
		}
	}
	for i := 0; all >= utf8.RuneSelf && i < len(added); {
		r, size := utf8.DecodeRune(added[i:])
		if lower := unicode.ToLower(r); lower != r && utf8.RuneLen(lower) == size {
			utf8.EncodeRune(added[i:], lower)
		}
		i += size
	}
	return b
}

func (s *scan) look(in index, key []byte, start, end int) bool {
	entry, isListed := s.byValue[in][string(key)]
	if isListed {
		s.found = append(s.found, sighting{entry: entry, field: s.field, start: start, end: end})
	}
	return isListed
}

func (s *scan) searchText() {
	text := s.text
	for start := 0; start < len(text); start++ {
		if c := text[start]; !isWordByte[c] && c < utf8.RuneSelf {
			continue
		}
		end := tokenEnd(text, start)
		if end == start {
			continue
		}
		s.searchToken(start, start, end)
		// A URL within another has %2F before its host, and a command may have %20 before anything.
		if start > 0 && text[start-1] == '%' && end-start > 2 && isHex(text[start]) && isHex(text[start+1]) {
			s.searchToken(start, start+2, end)
		}
		start = end
	}
	if len(s.bits[ipv6]) > 0 && bytes.Count(text, []byte(":")) >= 2 {
		s.searchIPv6()
	}
}

// searchToken looks up the text from start to end. A quote of a match would begin at quoted.
func (s *scan) searchToken(quoted, start, end int) {
	token := s.text[start:end]
	if len(token) >= 32 && len(s.byValue[hashes]) > 0 {
		s.searchHashes(token, quoted, end)
	}
	if len(s.pathLengths) > 0 {
		s.searchPaths(token, end)
	}
	const longestName = 253
	if len(token) > longestName || bytes.IndexByte(token, '.') < 0 {
		return
	}
	if len(s.byValue[urls]) > 0 && s.hosts[string(token)] {
		s.searchURL(token, quoted, end)
	}
	if letters.IsDigit(token[len(token)-1]) && letters.IsDigit(token[0]) && bytes.Count(token, []byte(".")) == 3 {
		if a, err := netip.ParseAddr(string(token)); err == nil && !s.isVersion(start) {
			s.searchAddress(a, quoted, end)
		}
		return
	}
	for name := token; bytes.IndexByte(name, '.') >= 0; name = name[bytes.IndexByte(name, '.')+1:] {
		s.look(domains, name, quoted, end)
	}
	if start > 0 && s.text[start-1] == '@' && len(s.byValue[emails]) > 0 {
		const longestMailbox = 64
		first := start - 1
		for first > 0 && start-first <= longestMailbox && isInMailbox(s.text[first-1]) {
			first--
		}
		for s.text[first] == '\'' { // it may be in a name, but not at its start
			first++
		}
		s.look(emails, s.text[first:end], first, end)
	}
}

func isInMailbox(c byte) bool {
	return isWordByte[c] || c == '.' || c == '-' || c == '+' || c == '\'' || c >= utf8.RuneSelf
}

// searchHashes looks up each piece of a token, since samples of malware are named after their hashes.
func (s *scan) searchHashes(token []byte, start, end int) {
	for piece := range bytes.FieldsFuncSeq(token, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		if len(piece) == 44 { // as Amcache has a SHA-1
			piece = bytes.TrimPrefix(piece, []byte("0000"))
		}
		if isHash(piece) {
			s.look(hashes, piece, start, end)
		}
	}
}

// isVersion reports whether four numbers with dots are a program's version.
func (s *scan) isVersion(start int) bool {
	const word = "version"
	name, before := appendFolded(s.key[:0], s.record.Fields[s.field].Name), s.text[:start]
	s.key = name
	return bytes.HasSuffix(name, []byte(word)) || bytes.HasSuffix(bytes.TrimRight(before[max(start-16, 0):], `=:"' `), []byte(word)) ||
		bytes.Contains(name, []byte("agent")) && start > 1 && before[start-1] == '/' && isWordByte[before[start-2]]
}

func (s *scan) searchAddress(a netip.Addr, start, end int) {
	for _, bits := range s.bits[familyOf(a)] {
		network, _ := a.Prefix(bits)
		if entry, isListed := s.byNetwork[network]; isListed {
			s.found = append(s.found, sighting{entry: entry, field: s.field, start: start, end: end})
		}
	}
}

// searchIPv6 takes each run of letters, digits and colons, with or without a label before it or a port after it.
func (s *scan) searchIPv6() {
	const longest = 64
	for start, end := 0, 0; start < len(s.text); start = end + 1 {
		for end = start; end < len(s.text) && (isWordByte[s.text[end]] || s.text[end] == ':'); {
			end++
		}
		run := bytes.TrimSuffix(s.text[start:end], []byte(":"))
		if bytes.HasSuffix(s.text[start:end], []byte("::")) {
			run = s.text[start:end]
		}
		if len(run) > longest || !bytes.Contains(run, []byte("::")) && bytes.Count(run, []byte(":")) < 7 {
			continue
		}
		first, last := bytes.IndexByte(run, ':'), bytes.LastIndexByte(run, ':')
		for _, span := range [][2]int{{0, len(run)}, {0, last}, {first + 1, len(run)}} {
			if a, err := netip.ParseAddr(string(run[span[0]:span[1]])); err == nil {
				s.searchAddress(a.Unmap(), start+span[0], start+span[1])
				break
			}
		}
	}
}

// searchURL looks up the URLs that begin with a host, which ends at offset end. It tries the text up to each of the
// first few boundaries after the host.
func (s *scan) searchURL(host []byte, start, end int) {
	rest := s.text[end:min(len(s.text), end+longestValue)]
	if port := bytes.TrimLeft(bytes.TrimPrefix(rest, []byte(":")), "0123456789"); len(port) < len(rest)-1 {
		rest, end = port, end+len(rest)-len(port)
	}
	if at := bytes.IndexAny(rest, " \t\r\n\"<>#"); at >= 0 {
		rest = rest[:at]
	}
	if len(rest) == 0 || rest[0] != '/' && rest[0] != '?' {
		return
	}
	s.key = append(append(s.key[:0], host...), rest...)
	const mostBoundaries = 32
	for i, tried := 1, 0; i < len(rest) && tried < mostBoundaries; i++ {
		if bytes.IndexByte([]byte(`/?&;,'()|\`), rest[i]) >= 0 {
			s.look(urls, s.key[:len(host)+i], start, end+i)
			tried++
		}
	}
	if whole := bytes.TrimRight(s.key, "."); !s.look(urls, s.key, start, end+len(rest)) && len(whole) < len(s.key) {
		s.look(urls, whole, start, end+len(whole)-len(host))
	}
}

// requestFields are those in which a log has a URL's host, and the rest of it.
var requestFields = [][2]bundle.Text{{"Host", "Uri"}, {"cs-host", "Url"}, {"cs-host", "cs-uri-stem"}}

func (s *scan) searchRequest() {
	placeOf := func(name bundle.Text) int {
		for i := range s.record.Fields {
			if s.record.Fields[i].Name == name {
				return i
			}
		}
		return -1
	}
	for _, names := range requestFields {
		host := placeOf(names[0])
		if host < 0 {
			continue
		}
		rest, known := placeOf(names[1]), len(s.found)
		if rest < 0 {
			continue
		}
		s.field, s.text = host, appendFolded(appendFolded(s.text[:0], s.record.Fields[host].Value), s.record.Fields[rest].Value)
		end := tokenEnd(s.text, 0)
		s.searchURL(s.text[:end], 0, end)
		for i := known; i < len(s.found); i++ {
			s.found[i].beside = rest + 1
		}
	}
}

// searchPaths looks up the listed names and paths that end in a token. It walks back from the token's end, and tries
// the text at each length that such a path has.
func (s *scan) searchPaths(token []byte, end int) {
	lengths := s.pathLengths[string(token)]
	if lengths == nil {
		return
	}
	longest := lengths[len(lengths)-1]
	s.key = append(s.key[:0], make([]byte, longest)...)
	for start, length := end, 0; start > 0 && end-start < 4*longest && len(lengths) > 0; {
		start--
		c := s.text[start]
		if c == '/' {
			c = '\\'
		}
		if c == '\\' && length > 0 && s.key[longest-length] == c {
			continue // JSON doubles it
		}
		length++
		if s.key[longest-length] = c; length < lengths[0] {
			continue
		}
		lengths = lengths[1:]
		startsAfresh := start == 0 || !isWordByte[s.text[start-1]] && s.text[start-1] != '.' && s.text[start-1] != '-'
		if c == '\\' || startsAfresh || length == len(token) {
			s.look(paths, s.key[longest-length:], start, end)
		}
		if c == '\\' && startsAfresh {
			s.look(rootedPaths, s.key[longest-length:], start, end)
		}
	}
}
