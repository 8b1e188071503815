package intel

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/base/letters"
	"exhibit/internal/base/winpath"
)

// A Kind is a kind of indicator. Its findings have the rule "intel/" and the kind.
type Kind string

// The kinds.
const (
	Address Kind = "ip"
	Network Kind = "network"
	Domain  Kind = "domain"
	URL     Kind = "url"
	Email   Kind = "email"
	Hash    Kind = "hash"
	File    Kind = "file"
)

const longestValue = 2048

var (
	fangs = strings.NewReplacer("[.]", ".", "(.)", ".", "{.}", ".", "[dot]", ".", "(dot)", ".", "{dot}", ".", " [dot] ", ".", " (dot) ", ".",
		"[:]", ":", "[://]", "://", "[/]", "/", "[@]", "@", "(@)", "@", "[at]", "@", "(at)", "@", " [at] ", "@", " (at) ", "@")
	scheme    = lazyregexp.New(`^[a-z][a-z0-9+]*://`)
	rooted    = lazyregexp.New(`^(?:[a-z]:[\\/]|%[a-z0-9()]+%[\\/]|~?[\\/])`)
	extension = lazyregexp.New(`[^.\s]\.[0-9]?[a-z][a-z0-9]{0,5}$`)
)

// normal returns the indicator that a term spells, without a listing. The kind that the feed states is trusted only for
// files and hashes, since feeds often call an address a domain or a URL.
func (t term) normal() (Indicator, bool) {
	text := strings.ToLower(strings.Trim(t.text, " \t\u00a0\u200b\"'"))
	if strings.ContainsAny(text, "[({") {
		text = fangs.Replace(text)
	}
	switch {
	case text == "" || len(text) > longestValue || !utf8.ValidString(t.text):
		return Indicator{}, false
	case t.kind == File:
		return fileOf(text)
	case isHash(text):
		return Indicator{Kind: Hash, Value: text}, true
	case t.kind == Hash:
		return Indicator{}, false
	}
	if i, ok := networkOf(text); ok {
		return i, true
	}
	if t.kind == "" && !strings.Contains(text, "://") && (strings.Contains(text, `\`) || strings.Contains(text, "/") && rooted.MatchString(text)) {
		if isOnePath := !strings.Contains(text, " ") || rooted.MatchString(text); isOnePath {
			return fileOf(text)
		}
	}
	if strings.ContainsAny(text, " \t") {
		return Indicator{}, false
	}
	if i, ok := placeOf(text, t.kind != ""); ok {
		return i, true
	}
	if t.kind == "" && !strings.ContainsAny(text, `/:,;|*?=`) && extension.MatchString(text) {
		return fileOf(text)
	}
	return Indicator{}, false
}

func isHash[T string | []byte](text T) bool {
	switch len(text) {
	case 32, 40, 56, 64, 96, 128:
		for i := range len(text) {
			if !isHex(text[i]) {
				return false
			}
		}
		return true
	}
	return false
}

func isHex(c byte) bool { return letters.IsDigit(c) || 'a' <= c && c <= 'f' }

// networkOf parses an address, with or without a port, or a network.
func networkOf(text string) (Indicator, bool) {
	if !letters.IsDigit(text[0]) && !strings.Contains(text, ":") {
		return Indicator{}, false
	}
	a, err := netip.ParseAddr(strings.Trim(text, "[]"))
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		a = withPort.Addr()
	}
	if !a.IsValid() {
		p, err := netip.ParsePrefix(text)
		if a = p.Addr(); err != nil || !p.IsSingleIP() {
			return Indicator{Kind: Network, Value: p.Masked().String()}, err == nil
		}
	}
	return Indicator{Kind: Address, Value: a.Unmap().WithZone("").String()}, true
}

// placeOf parses a domain, an e-mail address or a URL. A URL loses its scheme, user, port and fragment, and becomes its
// host if nothing else is left. With isStated, a domain may have any ending.
func placeOf(text string, isStated bool) (Indicator, bool) {
	hasScheme := strings.Contains(text, "://") && scheme.MatchString(text)
	if hasScheme {
		_, text, _ = strings.Cut(text, "://")
	}
	text, _, _ = strings.Cut(text, "#")
	authority, rest := text, ""
	if at := strings.IndexAny(text, "/?"); at >= 0 {
		authority, rest = text[:at], strings.TrimRight(text[at:], "/?")
	}
	at := strings.LastIndexByte(authority, '@')
	host, ok := hostOf(authority[at+1:], isStated || hasScheme || at > 0)
	switch isNumber := strings.Trim(rest, "/0123456789") == ""; {
	case !ok || host.Kind == Address && !hasScheme && rest != "" && isNumber: // a network that is mistyped
		return Indicator{}, false
	case rest != "" && !strings.Contains(host.Value, ":"):
		return Indicator{Kind: URL, Value: host.Value + rest}, true
	case at > 0 && !hasScheme && host.Kind == Domain:
		user := strings.TrimPrefix(authority[:at], "mailto:")
		return Indicator{Kind: Email, Value: user + "@" + host.Value}, !strings.ContainsFunc(user, func(r rune) bool { return r < utf8.RuneSelf && !isInMailbox(byte(r)) })
	}
	return host, true
}

// unlistedEndings are those of names that no public registry has.
var unlistedEndings = strings.Fields("example test invalid localhost local localdomain internal lan corp home onion bit")

func hostOf(text string, isStated bool) (Indicator, bool) {
	if text == "" {
		return Indicator{}, false
	}
	if i, ok := networkOf(text); ok {
		return i, true
	}
	name, port, _ := strings.Cut(text, ":")
	name = strings.Trim(strings.TrimPrefix(name, "*."), ".")
	ending := name[strings.LastIndexByte(name, '.')+1:]
	if strings.Trim(port, "0123456789") != "" || ending == name || letters.IsDigit(ending[0]) || tokenEnd([]byte(name), 0) != len(name) {
		return Indicator{}, false
	}
	// Logs have international names in Punycode, as DNS does.
	name, err := idna.Punycode.ToASCII(name)
	suffix, isListed := publicsuffix.PublicSuffix(name)
	return Indicator{Kind: Domain, Value: name}, err == nil && (isStated || isListed || strings.Contains(suffix, ".") || slices.Contains(unlistedEndings, ending))
}

// fileOf parses a file's name or path. It drops what differs from host to host: the drive, and a user's folder.
func fileOf(text string) (Indicator, bool) {
	if !strings.HasPrefix(text, "/") {
		text = strings.TrimPrefix(winpath.Normal(strings.TrimPrefix(text, "~")), `\users\*`)
	}
	text = strings.TrimRight(text, `\/`)
	if text != "" && !strings.ContainsAny(text, `.\/`) {
		text = `\` + text // a bare word is a file's name only in a path
	}
	return Indicator{Kind: File, Value: text}, len(text) >= shortestValue && !strings.ContainsAny(text, "*?%") && lastToken(text) != ""
}

var (
	// emptyHashes are those of a file with nothing in it, or only a line's end or a space.
	emptyHashes = func() map[string]bool {
		hashes := map[string]bool{}
		for _, content := range []string{"", "\n", "\r\n", " ", "\x00"} {
			b := []byte(content)
			for _, sum := range []any{md5.Sum(b), sha1.Sum(b), sha256.Sum224(b), sha256.Sum256(b), sha512.Sum384(b), sha512.Sum512(b)} {
				hashes[fmt.Sprintf("%x", sum)] = true
			}
		}
		return hashes
	}()
	// ownNetworks are private and reserved. Lists that are made for firewalls have them, and they would match all of a
	// host's neighbours.
	ownNetworks = prefixes("0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 224.0.0.0/3 ::/8 fc00::/6")
	// ownPrograms are Windows' own. Feeds list them because malware takes their names, but only a path tells the two
	// apart.
	ownPrograms = strings.Fields("svchost.exe services.exe lsass.exe csrss.exe smss.exe wininit.exe winlogon.exe explorer.exe spoolsv.exe cmd.exe " +
		"powershell.exe rundll32.exe regsvr32.exe conhost.exe dllhost.exe msiexec.exe taskhost.exe taskhostw.exe dwm.exe wmiprvse.exe " +
		"wscript.exe cscript.exe mshta.exe schtasks.exe net.exe ntdll.dll kernel32.dll")
	ownFolders = []string{"", `\windows\system32\`, `\windows\syswow64\`, `\windows\system32\windowspowershell\v1.0\`}
)

func prefixes(list string) (all []netip.Prefix) {
	for text := range strings.FieldsSeq(list) {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

// isEverywhere reports whether an indicator would match on any host. A single private address is not such a one: a team
// may list a host of its own.
func isEverywhere(i Indicator) bool {
	switch i.Kind {
	case Hash:
		return emptyHashes[i.Value] || strings.Trim(i.Value, i.Value[:1]) == ""
	case Address:
		return !netip.MustParseAddr(i.Value).IsGlobalUnicast()
	case Network:
		const widest = 8
		p := netip.MustParsePrefix(i.Value)
		return p.Bits() < widest || slices.ContainsFunc(ownNetworks, p.Overlaps)
	case Domain:
		suffix, isRegistry := publicsuffix.PublicSuffix(i.Value)
		return isRegistry && suffix == i.Value || i.Value == "localhost.localdomain"
	case File:
		name := winpath.Base(i.Value)
		return slices.Contains(ownPrograms, name) && slices.Contains(ownFolders, strings.TrimSuffix(i.Value, name)) || i.Value == `\windows\explorer.exe`
	}
	return false
}
