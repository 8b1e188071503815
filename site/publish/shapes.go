package publish

import (
	"cmp"
	"encoding/base64"
	"net/netip"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence/secret"
)

// A shape is a pattern that recognises a name by its form, or by what stands around it. Each group of the pattern
// captures a name.
type shape struct {
	class class
	// hints are a quick test that spares most texts the pattern. A text can match only if it has all the words of one hint.
	hints   [][]string
	pattern lazyregexp.Regexp
}

// shapeOf takes hints with spaces between them, and + between the words of one.
func shapeOf(c class, hints, pattern string) shape {
	s := shape{class: c, pattern: lazyregexp.New(pattern)}
	for hint := range strings.FieldsSeq(hints) {
		s.hints = append(s.hints, strings.Split(hint, "+"))
	}
	return s
}

func (s shape) mayBeIn(text string) bool {
	lacks := func(word string) bool { return !strings.Contains(text, word) }
	return slices.ContainsFunc(s.hints, func(words []string) bool { return !slices.ContainsFunc(words, lacks) })
}

// matchesIn is a faster FindAllStringIndex. It tries the pattern only on runs of bytes that belongs accepts, that are
// at least shortest long, and that have at least fewest of the marks. Most evidence has no such run, and the pattern
// would take a hundred times as long to find that out.
func matchesIn(text string, pattern lazyregexp.Regexp, belongs func(byte) bool, shortest int, marks string, fewest int) (all [][]int) {
	for start, end := 0, 0; start < len(text); start = end + 1 {
		found := 0
		for end = start; end < len(text) && belongs(text[end]); end++ {
			if strings.IndexByte(marks, text[end]) >= 0 {
				found++
			}
		}
		if end-start >= shortest && found >= fewest {
			for _, m := range pattern().FindAllStringIndex(text[start:end], -1) {
				all = append(all, []int{start + m[0], start + m[1]})
			}
		}
	}
	return all
}

// wordsAnd returns a test that accepts letters, digits and the given marks.
func wordsAnd(marks string) func(byte) bool {
	return func(b byte) bool {
		return 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' || b >= utf8.RuneSelf || strings.IndexByte(marks, b) >= 0
	}
}

const (
	// argument captures one argument of a command, and operand one that is not a switch.
	argument = `("[^"]+"|'[^']+'|[^\s"']\S*)`
	operand  = `("[^"]+"|'[^']+'|[^\s"'/*&|<>-]\S*)`
	switches = `(?:/\S+\s+)*`
	net      = `\bnet1?(?:\.exe)?"?\s+`
	// These tell a command from the same word in a sentence.
	startOfCommand = `(?:^|[;&|\\/"]\s*|/c\s+)`
	onlyOperand    = `(?:\.exe)?"?\s+(?:-\w+\s+(?:\d+\s+)?)*(\pL[\pL\pN_-]*)\s*(?:$|[|;&>"]|\s-)`
	// sameCommand reaches over a command's other arguments.
	sameCommand = `[^|;&\n]*?\s`
)

// shapes are matched against text in lower case.
var shapes = []shape{
	shapeOf(mailbox, "@", `([\pL\pN][\pL\pN._%+'$-]*@[\pL\pN-]+(?:\.[\pL\pN-]+)*\.\pL{2,})`),
	shapeOf(account, "s-1-", `(s-1-(?:5-21|12-1)(?:-\d+){3,})`),
	shapeOf(account, "21,", `(\{1, ?5, ?(?:0, ?){5}5, ?21(?:, ?\d+){15,}\})`),
	shapeOf(account, `\users /users documents+settings /home`, `(?:[\\/]users|documents and settings|/home)[\\/]+(?:([\pL\pN][\pL\pN._$~@' -]{0,40})\\|([\pL\pN][\pL\pN._$~@-]*))`),
	shapeOf(account, "~", `(?:^|\s)~([a-z][\w.-]*)`),
	shapeOf(account, "net+user", net+`users?\s+`+switches+operand),
	shapeOf(account, "net+group", net+`(?:local)?group\s+`+switches+`(?:"[^"]+"|\S+)\s+`+switches+operand),
	shapeOf(account, "/u: /user /ru -user", `\s(?:/u(?:ser(?:name)?)?:|/ru\s+|--?user(?:name)?[=\s]+)("[^"]+"|'[^']+'|[^\s"':$-][^\s:;|&]*)`),
	shapeOf(account, "useradd adduser usermod userdel", `\b(?:useradd|adduser|usermod|userdel)\s(?:[^|;&\n]*\s)?([a-z_][\w.-]*)\s*(?:$|[|;&])`),
	shapeOf(account, "user= username= acct= logname= for+user account+name: user+name:", `\b(?:r?user(?:name)?|acct|logname)="?([\pL_][\pL\pN._$@\\-]*)|\bfor (?:invalid )?user ([\w.$@-]+)|\b(?:account|user) name:[ \t]+([^\s]+)`),
	shapeOf(account, "ssh+@ scp+@ sftp+@ rsync+@", `\b(?:ssh|scp|sftp|rsync)\s(?:[^|;&\n]*\s)?([\w.-]+)@`),
	shapeOf(host, "ssh+@ scp+@ sftp+@ rsync+@", `\b(?:ssh|scp|sftp|rsync)\s[^|;&\n]*@([a-z][\w-]*)(?:$|[\s:])`),
	shapeOf(host, `\\`, `(?:^|[\s"'=(,;>])\\\\(?:\\\\)?([\pL\pN][\pL\pN_-]*)(?:$|[\\\s"'@])`),
	shapeOf(host, "/node: computername /server: task+/s systeminfo", `\s(?:/node:|/server:|-computername\s+)["']?([\pL\pN][\pL\pN_.-]*)|\b(?:schtasks|tasklist|taskkill|systeminfo)\b`+sameCommand+`/s\s+([\pL\pN][\pL\pN_.-]*)`),
	shapeOf(host, "://", `\b(?:https?|ftp|ldaps?|smb)://([a-z][\w-]*)(?:$|[/:\s])`),
	shapeOf(account, "exec+-u sudo+-u su+- runuser chown passwd -identity -member -samaccountname",
		`\b(?:p[as]exec\w*(?:\.exe)?"?|sudo|runuser)\s(?:[^|;&\n]*?\s)??-u\s+`+operand+`|\bsu\s+-l?\s+([a-z_][\w.-]*)|\bchown\s+(?:-\w+\s+)*([a-z_][\w-]*)|`+
			`(?:^|[\s;|&]|bin/)passwd\s+(?:-\w+\s+)*([a-z_][\w.-]*)\s*(?:$|[|;&])|\s-(?:identity|members?|samaccountname)\s+("[^"$]+"|'[^']+'|\pL[^\s;|)]*)`),
	shapeOf(account, "/personal/", `sharepoint\.com/personal/(\w+)`),
	shapeOf(host, "mstsc winrs pssession test-connection test-netconnection /dc: -server",
		`(?:\bmstsc\b`+sameCommand+`/v:|\bwinrs\b`+sameCommand+`[-/]r:|\b(?:enter-pssession|new-pssession|test-(?:net)?connection)\s+|\s/dc:|\s-server\s+)["']?(\pL[\pL\pN_-]*)(?:$|[^.\pL\pN_-])`),
	shapeOf(host, "ping nslookup", startOfCommand+`(?:ping|nslookup)`+onlyOperand),
	shapeOf(host, "ssh", startOfCommand+`ssh`+onlyOperand),
	shapeOf(host, "cifs/ host/ mssqlsvc/ termsrv/ wsman/ ldap/", `(?:^|[\s"'=:,])(?:cifs|host|restrictedkrbhost|mssqlsvc|termsrv|wsman|ldap)/(\pL[\pL\pN_-]*)(?:$|[\s"':,@])`),
	shapeOf(domain, "onedrive+-", `\bonedrive - ([^\\/"\n]+)[\\/]`),
	shapeOf(resource, "sharepoint.com/", `sharepoint\.com/(?:sites|teams)/([^/\s"']+)`),
	shapeOf(address, "ip6.arpa", `((?:[0-9a-f]\.){8,})ip6\.arpa`),
	shapeOf(address, ".x .*", `\b((?:10|172|192)\.\d{1,3}\.(?:\d{1,3}|[x*])\.(?:x+\b|\*))`),
	shapeOf(documentName, ".doc .xls .ppt .pdf .pst .ost .msg .eml .kdbx .odt .ods .rtf",
		`(?:[\\/"]([^\s\\/":*?<>|][^\\/":*?<>|\n]{0,120}?)|(?:^|[\s'`+"`"+`=(])([\pL\pN][^\s\\/":*?<>|]*))\.(?:doc[xm]?|xls[xmb]?|pptx?|pdf|pst|ost|msg|eml|kdbx|od[ts]|rtf)\b`),
	shapeOf(domain, "/domain:", `/domain:([\w.-]+)`),
	shapeOf(domain, "dc=", `\bdc=([\pL\pN_-]+),\s*dc=`),
	shapeOf(piece, "ou=", `\bou=((?:\\,|[^,="\n])+)`),
	shapeOf(piece, "cn=", `\bcn=((?:\\,|[^,="\n])+),(?:ou=|cn=users,|cn=computers,)`),
	shapeOf(domain, "onmicrosoft sharepoint okta service-now awsapps atlassian", `([a-z0-9][\w-]*?)(?:-my|-admin)?\.(?:(?:mail\.)?onmicrosoft\.com|sharepoint\.com|okta\.com|service-now\.com|awsapps\.com|atlassian\.net)`),
	shapeOf(resource, ".amazonaws.com .windows.net .azure.net s3:// gs://", `([a-z0-9][\w.-]*)\.(?:s3[\w.-]*\.amazonaws\.com|(?:blob|file|dfs)\.core\.windows\.net|vault\.azure\.net|database\.windows\.net)|\b(?:s3|gs)://([\w.-]+)`),
	shapeOf(account, "arn:", `arn:[\w-]+:(?:iam|sts)::\d+:(?:user|role|assumed-role|federated-user|group)/([^\s"',\\]+)`),
	shapeOf(resource, "arn: resourcegroups/", `arn:[\w-]+:[\w-]+:[\w-]*:\d*:(?:(?:user|role|assumed-role|federated-user|group|policy|instance|function|secret|parameter|key|trail|db|snapshot|table)[:/])?([^\s"',\\]+)|resourcegroups/([^\s"',\\]+)`),
	shapeOf(host, "i-", `\b(i-[0-9a-z]{17}|i-[0-9a-f]{8})\b`),
	shapeOf(resource, "vpc- subnet- sg- snap- ami- vol- eni- fl- igw- rtb-", `\b((?:vpc|subnet|sg|snap|ami|vol|eni|fl|igw|rtb)-[0-9a-z]{8,17})\b`),

	shapeOf(password, "pass -pw /pw secret -+token /+token api+key /rp -rp -ntlm /ntlm rc4 -aes /aes -hash /hash krbtgt",
		`(?:^|\s)(?:--?|/)(?:[\w-]*password|pass(?:wd|phrase)?|pwd?|rp|[\w-]*secret|[\w-]*token|api-?key|ntlm|rc4|aes\d*|hash(?:es)?|krbtgt)(?:[:=]\s*|\s+)`+argument),
	shapeOf(password, "-p /p -hp", `(?:\b(?:sshpass|p[as]exec\w*|mysql\w*|mariadb|7z[ar]?|(?:win)?rar|(?:un)?zip|sqlcmd|osql|certutil|useradd|usermod|login)\b|\s[-/]u(?:ser\w*)?\b)`+
		sameCommand+`(?:-h?p\s*|/p[:\s]\s*)`+argument),
	shapeOf(password, "-p /p", `\s[-/]p[:\s]\s*`+argument+sameCommand+`[-/]u(?:ser\w*)?\b`),
	shapeOf(password, "net+user", net+`users?\s+`+switches+`(?:"[^"]+"|[^\s/]\S*)\s+`+switches+operand),
	shapeOf(password, "net+use", net+`use\s+(?:\S{1,2}\s+)?(?:"[^"]+"|\S{3,})\s+`+switches+operand),
	shapeOf(password, "securestring", `convertto-securestring\s+(?:-\w+\s+)*`+operand+`|("[^"]+"|'[^']+')\s*\|\s*convertto-securestring`),
	shapeOf(password, "credential setpassword", `(?:networkcredential\s*\([^,()]*,|setpassword\s*\()\s*("[^"]+"|'[^']+')`),
	shapeOf(password, "-u", `\s(?:-u|--user)[=\s]*["']?[^\s:%"']+[:%]([^\s"'\\]\S*)`),
	shapeOf(password, "passwd sudo", `\b(?:echo|printf)\s+(?:-\w+\s+)*`+argument+`\s*\|\s*(?:sudo\s+-s|(?:sudo\s+)?(?:ch)?passwd)`),
	shapeOf(password, "@", `(?:^|[\s/"'])[\w.$-]+:([^\s/\\]\S*)@[\w.-]+(?:$|[\s"'/:])`),
	shapeOf(password, "password passphrase", "\\bpass(?:word|phrase)(?: is| was| of| to|:)? [`\"“]([^`\"”\\n]+)|\\bpassword (?:is|was) (\\S*\\d\\S*)|identified by '([^']+)"),
	shapeOf(password, "?+= &+=", `[?&](?:sig|signature|code|key|auth|session\w*|x-amz-[\w-]+)=([^&\s"']+)`),
	shapeOf(password, "eyj ghp_ gho_ ghu_ ghs_ ghr_ xox sk- sk_ hooks glpat", `\b(eyj[\w-]{8,}\.[\w.-]+|gh[pousr]_\w{20,}|glpat-[\w-]{16,}|xox[a-z]-[\w-]+|sk[-_][\w-]{20,})|(?:hooks\.slack\.com|/webhooks)/(\S+)`),
}

// privateEndings are the top-level domains that exist only in private networks.
var privateEndings = setOf(`local lan corp internal intranet intra home localdomain private`)

var (
	dotted = lazyregexp.New(`[\pL\pN_-]+(?:\.[\pL\pN_-]+)+`)
	// An address may be defanged already, and a cloud writes one with dashes in a host's name.
	fourNumbers = lazyregexp.New(`\d+(?:(?:\.|\[\.\])\d+){3,}|\b(?:ip|ec2)(?:-\d{1,3}){4}|\b(?:10|172|192)(?:[-_]\d{1,3}){3}\b|\b[1-9]\d{1,2}(?:-\d{1,3}){3}\b`)
	withColons  = lazyregexp.New(`[0-9a-z]*(?::[0-9a-f]*){2,}(?:\.\d+){0,3}(?:%\w+)?[0-9a-z]*`)
	// anID is a GUID, or the number of an account or a key in AWS.
	anID      = lazyregexp.New(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b(?:\d{12}|a(?:kia|sia|ida|roa|ipa|gpa|npa)[a-z0-9]{16,17})\b`)
	hardware  = lazyregexp.New(`\b(?:[0-9a-f]{2}(?::[0-9a-f]{2}){5}|[0-9a-f]{2}(?:-[0-9a-f]{2}){5}|[0-9a-f]{4}(?:\.[0-9a-f]{4}){2})\b`)
	digits    = lazyregexp.New(`\d+`)
	opaque    = lazyregexp.New(`[0-9A-Za-z+/]{12,}={0,2}|[0-9A-Za-z+/]{6,}={1,2}(?:$|\B)`)
	hashLabel = lazyregexp.New(`(?:(?:md5|sha1|sha256|imphash)[=:] ?|0x)$`)
)

// shapesIn returns the names that a text gives away by their form, and learns them.
func (g *gatherer) shapesIn(text string) (spans []span) {
	small := lower(text)
	for _, s := range shapes {
		if !s.mayBeIn(small) {
			continue
		}
		for _, m := range s.pattern().FindAllStringSubmatchIndex(small, -1) {
			for at := 2; at < len(m); at += 2 {
				if start, end := m[at], m[at+1]; start < end && (s.class != password || secret.IsValue("", text[start:end])) {
					spans = withEntity(spans, start, end, g.learn(s.class, small[start:end]))
				}
			}
		}
	}
	for _, m := range matchesIn(small, anID, wordsAnd("-"), 12, "0123456789", 1) {
		spans = withEntity(spans, m[0], m[1], g.learn(identifier, small[m[0]:m[1]]))
	}
	for _, m := range matchesIn(small, hardware, wordsAnd(":.-"), 14, ":.-", 2) {
		spans = withEntity(spans, m[0], m[1], g.learn(address, small[m[0]:m[1]]))
	}
	for _, m := range matchesIn(small, dotted, wordsAnd("_.-"), 3, ".", 1) {
		spans = withEntity(spans, m[0], m[1], g.internalName(small[m[0]:m[1]]))
	}
	return slices.Concat(spans, g.relatedNamesIn(small), g.addressesIn(small), g.codesIn(text))
}

// relatedNamesIn finds the names that known names give away: an account after its domain, and another host of a
// numbered series.
func (g *gatherer) relatedNamesIn(small string) (spans []span) {
	inName := wordsAnd("_-")
	endOf := func(at int, belongs func(byte) bool) int {
		for at < len(small) && belongs(small[at]) {
			at++
		}
		return at
	}
	for start, end := 0, 0; start < len(small); start = end + 1 {
		end = endOf(start, inName)
		word := small[start:end]
		if len(word) > 3 && len(word) < 32 && len(g.series) > 0 && strings.ContainsAny(word, "0123456789") && g.series[seriesOf(word)] {
			spans = withEntity(spans, start, end, g.learn(host, word))
		}
		// In a path, what follows is a folder or a share.
		if !strings.HasPrefix(small[end:], `\`) || start > 0 && strings.IndexByte(`\/.%`, small[start-1]) >= 0 {
			continue
		}
		if k := g.known[word]; k.entity != nil && (k.class == domain || k.class == host) {
			to := endOf(end+1, wordsAnd("_-.$'"))
			name := strings.TrimRight(small[end+1:to], ".$'")
			if strings.HasPrefix(small[to:], `\`) || isEveryday(name) && g.known[name].entity == nil {
				continue
			}
			spans = withEntity(withEntity(spans, start, end, k.entity), end+1, end+1+len(name), g.learn(account, strings.TrimSuffix(name, "'s")))
		}
	}
	return spans
}

func withEntity(spans []span, start, end int, e *entity) []span {
	if e == nil {
		return spans
	}
	return append(spans, span{start: start, end: end, entity: e})
}

// internalName returns the entity of a dotted name that is the victim's.
func (g *gatherer) internalName(name string) *entity {
	labels := strings.Split(name, ".")
	switch isPrivate := privateEndings[labels[len(labels)-1]] && !isEveryday(name); {
	case g.domains[name], isPrivate && len(labels) == 2:
		return g.learn(domain, name)
	case isPrivate, g.isUnderDomain(name):
		return g.learn(ownHost, name)
	}
	return nil
}

func (g *gatherer) addressesIn(small string) (spans []span) {
	found := func(start, end int, a netip.Addr) {
		if g.hostile[a.String()] || slices.Contains(g.kept, a.String()) {
			spans = append(spans, span{start: start, end: end, words: defangAddress(a.String())})
		}
		spans = withEntity(spans, start, end, g.address(a, small[start:end]))
	}
	for _, m := range matchesIn(small, fourNumbers, wordsAnd("_.-[]"), 7, "_.-", 3) {
		numbers := digits().FindAllString(strings.TrimPrefix(small[m[0]:m[1]], "ec2"), -1)
		if strings.HasPrefix(small[m[1]:], ".in-addr.arpa") {
			slices.Reverse(numbers)
		}
		if a, is := addressOf(strings.Join(numbers[:4], ".")); is && len(numbers) <= 5 { // a fifth is a port
			found(m[0], m[1], a)
		}
	}
	for _, m := range matchesIn(small, withColons, wordsAnd(":.%"), 6, ":", 2) {
		// A label may stand before it, and a port after it.
		run := small[m[0]:m[1]]
		first, last := strings.Index(run, ":")+1, strings.LastIndex(run, ":")
		for _, cut := range [][2]int{{0, len(run)}, {first, len(run)}, {0, last}, {first, last}} {
			if a, is := addressOf(run[cut[0]:cut[1]]); is && (a.Is4() || a.As16()[0] >= 0x20 && cut[1]-cut[0] > len("face::b")) {
				found(m[0]+cut[0], m[0]+cut[1], a)
				break
			}
		}
	}
	return spans
}

var leadingZeros = lazyregexp.New(`\b0+(\d)`)

func addressOf(text string) (netip.Addr, bool) {
	a, err := netip.ParseAddr(text)
	if err != nil && strings.Count(text, ".") == 3 {
		a, err = netip.ParseAddr(leadingZeros().ReplaceAllString(text, "$1"))
	}
	return a.Unmap().WithZone(""), err == nil
}

// metadata is the address at which machines in every cloud ask for their own credentials.
var metadata = netip.AddrFrom4([4]byte{169, 254, 169, 254})

// address returns an address's entity, or nil if the address stays public: the intruder's, or one that is the same everywhere.
func (g *gatherer) address(a netip.Addr, written string) *entity {
	if g.hostile[a.String()] || a.IsLoopback() || a.IsUnspecified() || a.IsMulticast() || a == metadata || a.Is4() && a.As4()[0] == 255 {
		return nil
	}
	e := &entity{class: address}
	if party.IsOutside(a.String()) {
		e.class = outsideAddress
	}
	if e = g.add(a.String(), e, asWord); e != nil {
		g.add(written, e, asWord)
	}
	return e
}

// codesIn finds base64 and hex. A command in base64 is decoded, and masked as any other text. The rest is masked whole,
// since it may be a key or hold a name.
func (g *gatherer) codesIn(text string) (spans []span) {
	const shortestHex = 16
	for _, m := range matchesIn(text, opaque, wordsAnd("+/="), 8, "", 0) {
		run := text[m[0]:m[1]]
		s := span{start: m[0], end: m[1], entity: &entity{class: encoded}}
		switch plain := decodedText(run); {
		case strings.Count(plain, " ") > 0 && len(plain) >= 12:
			spans = append(spans, span{start: s.start, end: s.end, inner: plain})
		case plain != "", isRandom(run):
			spans = append(spans, s)
		default:
			for _, h := range hexRun().FindAllStringIndex(run, -1) {
				s.start, s.end = m[0]+h[0], m[0]+h[1]
				if h[1]-h[0] >= shortestHex && !g.hostile[lower(text[s.start:s.end])] && !hashLabel.MatchString(lower(text[max(s.start-10, 0):s.start])) {
					spans = append(spans, s)
				}
			}
		}
	}
	return spans
}

// decodedText returns what a run of base64 says, in ASCII or UTF-16, or "" if that is no text.
func decodedText(run string) string {
	raw, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(run, "="))
	plain := string(raw)
	if len(raw) > 3 && raw[1] == 0 && raw[3] == 0 {
		plain, _ = utf16s[0].NewDecoder().String(plain[:len(plain)&^1])
	} else if !isASCII(plain) {
		return ""
	}
	if strings.ContainsFunc(plain, func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) && !unicode.IsSpace(r) }) {
		return ""
	}
	return plain
}

// isRandom tells a key from a path or a long name by how often capitals, small letters and digits take turns.
func isRandom(run string) bool {
	const shortest = 20
	kindOf := func(r byte) int { return cmp.Compare(r, 'A'-1) + cmp.Compare(r, 'a'-1) }
	turns := 0
	for i := 1; i < len(run); i++ {
		if kindOf(run[i]) != kindOf(run[i-1]) && run[i] != '/' && run[i-1] != '/' {
			turns++
		}
	}
	isHex := hexRun().FindString(run) == run
	return len(run) >= shortest && !isHex && (2*turns >= len(run) || len(run) >= 5*shortest && 4*turns >= len(run))
}
