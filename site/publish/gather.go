package publish

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/secret"
)

// A name may be recognisable in one record and stand bare in another, so names are gathered from all of a case's.

// These are no stand-in's classes, but say how a field's value is read.
const (
	// ownHost is a machine of the victim's, whose domain is the victim's too.
	ownHost class = "own host"
	// server may be anywhere on the internet, and is masked only if its name has no domain or one of the victim's.
	server class = "server"
)

// fieldClasses go by a field's name, in lower case, with only its letters and dots. The first that matches counts.
var fieldClasses = []struct {
	pattern lazyregexp.Regexp
	class   class
}{
	{lazyregexp.New(`(objectserver|ismachine|unknownuser|virtualaccount|logonid|processid|^client|(activity|role|properties)\.?displayname(\.\w+)?)$`), ""},
	{lazyregexp.New(`^alertid$`), alert},
	{lazyregexp.New(`(org|organi[sz]ation|tenant|incident|subscription|workspace|project|customer|account|context|device|machine|computer|principal|accesskey)id$|` +
		`(incidentnumber|serialnumber|workspace|resourcegroup(name)?|resourceidname|fingerprint|phone(number)?|ssid)$`), identifier},
	{lazyregexp.New(`(^|\.)(computer|hostname|fqdn)$|(computer|device|machine|dnshost|dc|netbios)name$|(devicefqdn|dnsname|hostcustomentity)$`), ownHost},
	{lazyregexp.New(`^(host|servername|destinationhostname|query|queryname|domain)$`), server},
	{lazyregexp.New(`(host(name)?|workstation(name)?|machine|computer|server(name)?|device|clientname|targetinfo|node)$`), host},
	{lazyregexp.New(`(domain(name)?|realm|organi[sz]ation(name)?|tenant(name)?|forest(name)?|dnssuffix)$`), domain},
	{lazyregexp.New(`(user|account|principal|member|owner|sam|login|logon|display|full|given|first|last|sur|role|rolesession|claims)name$|` +
		`(user(ids?|key|context)?|account|upn|sid|owner|actor|caller|acct|createdby|modifiedby|assignedto|accountobjectid|alternateid|trustee)$|^(group|identity)$`), account},
	{lazyregexp.New(`(mailbox|e?mail(address)?|smtpaddress|sender|recipients?)$`), mailbox},
	{lazyregexp.New(`^(ipaddress|sourceip|destinationip|remoteip)$`), address},
	{lazyregexp.New(`(^|\.)(objectid|subject|bucket(name)?|city|street(address)?)$|` +
		`^(requestparameters|responseelements|parameters|resources|targetresources|additionaleventdata)\..*(name|names|id|identity|identifier|key|prefix|description)$`), resource},
}

// The cases of one export all have the same fields.
var classByField sync.Map

func classOfField(name bundle.Text) class {
	c, isKnown := classByField.Load(name)
	if !isKnown {
		c = classByPattern(name)
		classByField.Store(bundle.Text(strings.Clone(string(name))), c)
	}
	return c.(class)
}

func classByPattern(name bundle.Text) class {
	if secret.IsName(string(name)) {
		return password
	}
	parts := strings.Split(string(name), ".")
	for i := range parts {
		parts[i] = evidence.Fold(parts[i])
	}
	folded := strings.Join(parts, ".")
	for _, row := range fieldClasses {
		if row.pattern.MatchString(folded) {
			return row.class
		}
	}
	return ""
}

// A gatherer reads each field's name, and each value, once.
type gatherer struct {
	*names
	classes map[bundle.Text]class
	learnt  map[reading]*entity
	scanned map[string]bool
	// series has the names of numbered hosts, with # for each digit.
	series map[string]bool
	// short has the names in prose that are too short to be searched for in any other letter case.
	short map[string]*entity
}

type reading struct {
	class class
	text  string
}

func (g *gatherer) classOf(r *bundle.Record, field bundle.Text) class {
	c, isKnown := g.classes[field]
	if !isKnown {
		c = classOfField(field)
		g.classes[field] = c
	}
	switch {
	case c == server && field != "Query" && isInbound(r):
		return ownHost
	case r.Kind != coverage.WindowsEvent:
	case field == "ServiceName" && r.Get("TicketOptions") != "": // Kerberos means an account by it
		return account
	case field == "DeviceName" && r.Get("DeviceNameLength") != "": // and the kernel a driver
		return ""
	}
	return c
}

// isInbound is true of a request that one of the victim's own servers answered, under the victim's own name.
func isInbound(r *bundle.Record) bool {
	return r.Kind == webRequest || party.IsSensed(r) && party.IsOutside(r.Get("SourceIp")) && !party.IsOutside(r.Get("DestinationIp"))
}

const webRequest = "web-request"

func gather(c *bundle.Case, n *names) *gatherer {
	g := &gatherer{n, map[bundle.Text]class{}, map[reading]*entity{}, map[string]bool{}, map[string]bool{}, map[string]*entity{}}
	eachField := func(do func(*bundle.Record, bundle.Field)) {
		for i := range c.Records {
			for _, f := range c.Records[i].Value.Fields {
				do(&c.Records[i].Value, f)
			}
		}
	}
	// Hosts come first, since a local account has its host's name for a domain.
	eachField(func(r *bundle.Record, f bundle.Field) {
		if g.classOf(r, f.Name) == ownHost {
			g.learn(ownHost, string(f.Value))
		} else if f.Name == "Referrer" && isInbound(r) { // which is mostly another page of the same site
			g.learn(ownHost, hostOfLink(f.Value))
		}
	})
	for i := range c.Records {
		g.takeParties(&c.Records[i].Value)
	}
	eachField(func(r *bundle.Record, f bundle.Field) { g.learnField(r, f) })
	eachField(func(_ *bundle.Record, f bundle.Field) { g.scan(string(f.Value), 2) })
	g.takeCase(c)
	return g
}

// otherNames are, for a field with an account's name, those that name the same account in another way.
var otherNames = []struct {
	field  bundle.Text
	others []bundle.Text
}{
	{"SubjectUserName", []bundle.Text{"SubjectUserSid"}},
	{"TargetUserName", []bundle.Text{"TargetUserSid", "TargetSid", "DisplayName", "UserPrincipalName"}},
	{"AccountName", []bundle.Text{"AccountUpn", "AccountSid", "AccountDisplayName", "AccountObjectId"}},
	{"AccountUpn", []bundle.Text{"AccountSid", "AccountDisplayName", "AccountObjectId"}},
	{"MemberSid", []bundle.Text{"MemberName"}},
}

func (g *gatherer) takeParties(r *bundle.Record) {
	p := party.Of(r)
	g.learn(host, string(p.Host.Value))
	g.learn(host, string(p.Attempt.Station.Value))
	g.learn(account, string(p.Account.Value))
	for _, row := range otherNames {
		e := g.learn(account, string(r.Get(row.field)))
		if e == nil {
			continue
		}
		for _, field := range row.others {
			if other := g.learn(account, string(r.Get(field))); other != nil && other.class == account && other.same == nil && other != e.root() {
				other.same = e
			}
		}
	}
}

func (e *entity) root() *entity {
	for e.same != nil {
		e = e.same
	}
	return e
}

// takeCase takes what the withheld parts call the incident, its files and the people who worked on it.
func (g *gatherer) takeCase(c *bundle.Case) {
	for _, id := range []*bundle.Part[bundle.Text]{&c.Intake.Incident, c.Intake.MergedInto} {
		if id != nil {
			g.add(string(id.Value), &entity{class: identifier}, asWord)
			g.addPieces(string(id.Value), 5)
		}
	}
	for _, s := range c.Intake.Sources {
		name := string(s.File.Value.Name)
		for _, form := range []string{name, path.Base(name)} {
			if !strings.HasPrefix(path.Base(name), "Microsoft-Windows-") && strings.Contains(form, ".") {
				g.add(form, &entity{class: piece}, asWord)
			}
		}
	}
	for _, f := range coverage.References(c, "") {
		g.add(string(f.Name), &entity{class: piece}, asWord)
	}
	var people []bundle.Text
	if custody := c.Intake.Custody; custody != nil {
		people = append(people, custody.Value.Examiner, custody.Value.Collector, custody.Value.Authority)
	}
	for _, given := range c.Investigation.Contributions {
		people = append(people, given.Name.Value)
	}
	for _, name := range people {
		g.add(string(name), &entity{class: piece}, asWord)
		for _, word := range lettersOf(string(name)) {
			if mayBeAName(word) {
				g.add(word, &entity{class: piece}, asWord)
			}
		}
	}
	for _, text := range proseOf(c) {
		g.scan(string(text.Value), 2)
	}
	g.takeProse(c)
	g.decoder.charsets = charsetsFor(slices.Collect(maps.Keys(g.known)))
}

func (g *gatherer) learnField(r *bundle.Record, f bundle.Field) *entity {
	class := g.classOf(r, f.Name)
	if class == password && !secret.IsValue(string(f.Name), string(f.Value)) {
		return nil
	}
	return g.learn(class, string(f.Value))
}

// scan learns the names that a text gives away by its form, and those in what it encodes.
func (g *gatherer) scan(text string, layers int) {
	// Most lines of a long message are those of many others.
	for line := range strings.Lines(text) {
		if len(line) < len("a@b.c") || g.scanned[line] {
			continue
		}
		g.scanned[line] = true
		for _, s := range g.shapesIn(line) {
			if s.inner != "" && layers > 0 {
				g.scan(s.inner, layers-1)
			}
		}
	}
}

// learn returns the entity that a whole text names, or nil if it names none.
func (g *gatherer) learn(c class, text string) *entity {
	const longestName = 256
	if c == "" || text == "" || len(text) > longestName && c != password {
		return nil
	}
	e, isLearnt := g.learnt[reading{c, text}]
	if !isLearnt {
		e = g.read(c, lower(strings.Trim(text, " \t\r\n\x00\"'")))
		g.learnt[reading{c, text}] = e
	}
	return e
}

func (g *gatherer) read(c class, name string) *entity {
	if a, isAddress := addressOf(name); isAddress && c != password {
		return g.address(a, name)
	}
	if isNobody(name) || slices.Contains(g.kept, name) {
		return nil
	}
	if instance.MatchString(name) && c != password {
		c = host
	}
	switch c {
	case account, mailbox:
		return g.account(c, name)
	case host, ownHost, server:
		return g.host(c, strings.Trim(name, `\$.`))
	case domain:
		return g.domain(strings.TrimSuffix(name, "."))
	case password:
		// A short one would be found in other words, and so be given away. So would one that is also the name
		// of a folder or a product, if it were called a secret there.
		if len(name) >= 6 {
			g.add(name, &entity{class: map[bool]class{true: piece, false: c}[couldBeProse(name)]}, asWord)
		}
		return &entity{class: c}
	case paper:
		if isEveryday(name) {
			return nil
		}
	}
	return g.add(name, &entity{class: c}, asWord)
}

var (
	hostForm   = lazyregexp.New(`^[\pL\pN_][\pL\pN_.-]*$`)
	personForm = lazyregexp.New(`^[\pL'’]+(?:[ ,._-]+[\pL'’]+\.?){1,4}\d*(?: \(.*\))?$`)
	instance   = lazyregexp.New(`^i-(?:[0-9a-z]{17}|[0-9a-f]{8})$`)
	commonName = lazyregexp.New(`^cn=((?:\\,|[^,])+),`)
)

func (g *gatherer) account(c class, name string) *entity {
	if m := commonName().FindStringSubmatch(name); m != nil {
		return g.account(c, strings.ReplaceAll(m[1], `\`, ""))
	}
	if realm, rest, isQualified := strings.Cut(name, `\`); isQualified {
		if realm == "" || strings.Contains(rest, `\`) { // a path
			return nil
		}
		g.learn(domain, realm)
		return g.learn(c, rest)
	}
	local, realm, isAddress := strings.Cut(name, "@")
	switch {
	case strings.HasPrefix(name, "arn:"):
		return g.learn(account, name[strings.LastIndexAny(name, ":/")+1:])
	case strings.HasSuffix(local, "$"):
		g.learn(domain, realm)
		return g.learn(host, local)
	case isAddress:
		g.learn(domain, realm)
		// A stranger's mailbox may have the same first half as one of the victim's accounts.
		e := &entity{class: mailbox}
		if c == account {
			e = cmp.Or(g.learn(account, local), e)
		} else {
			g.add(local, &entity{class: piece}, asWord)
			g.addPieces(local, shortestName)
		}
		return g.add(name, e, anywhere)
	case personForm.MatchString(name) && !isLongGroupName(name):
		g.addPieces(name, shortestName)
	}
	return g.addWithShortForms(name, &entity{class: c})
}

// isLongGroupName is true of "Read-only Domain Controllers", whose words are in any sentence.
func isLongGroupName(name string) bool {
	name, _, _ = strings.Cut(name, "(")
	words := lettersOf(name)
	return len(words) > 3 && slices.ContainsFunc(words, func(word string) bool { return everyday[word] })
}

var notInShortName = strings.NewReplacer(" ", "", ".", "")

// addWithShortForms also takes what Windows makes of a name in a folder's, and what programs cut it to.
func (g *gatherer) addWithShortForms(name string, e *entity) *entity {
	e = g.add(name, e, anywhere)
	if e == nil || len(name) <= 8 || !isASCII(name) || isNumber(name) || strings.HasPrefix(name, "s-1-") {
		return e
	}
	if short := notInShortName.Replace(name); len(short) > 6 {
		for _, ending := range []string{"~1", "~2", "~3", "~4"} {
			g.add(short[:6]+ending, e, asWord)
		}
	}
	// These are the widths of a column of "last", of a NetBIOS name and of an account's name in Windows.
	for _, width := range []int{8, 15, 20} {
		if len(name) > width && (width > 8 || e.class == account && couldBeProse(name) && !strings.Contains(name, " ")) {
			g.add(name[:width], e, asWord)
		}
	}
	return e
}

// addPieces takes the words of a name: a surname, or the site in a host's name.
func (g *gatherer) addPieces(name string, shortest int) {
	for _, word := range lettersOf(lower(name)) {
		if len(word) >= shortest && !everyday[word] && !builtIn[strings.TrimSuffix(word, "s")] && strings.Trim(word, "abcdef") != "" {
			g.add(word, &entity{class: piece}, asWord)
		}
	}
}

func (g *gatherer) host(c class, name string) *entity {
	first, rest, isFull := strings.Cut(name, ".")
	switch {
	case c == ownHost && !hostForm.MatchString(name) && !strings.ContainsAny(name, `\/`): // such as "Ann's phone"
		return g.add(name, &entity{class: host}, anywhere)
	case !hostForm.MatchString(name), c == server && isFull:
		return nil
	case c == ownHost && isFull:
		g.learn(domain, rest)
	case isFull && g.domains[name]:
		return g.learn(domain, name)
	case isFull && !g.isUnderDomain(name):
		return g.add(name, &entity{class: host}, anywhere)
	}
	g.addPieces(first, 4)
	e := g.addWithShortForms(first, &entity{class: host})
	if form := seriesOf(first); e != nil && form != first && len(strings.Join(lettersOf(first), "")) >= 2 {
		g.series[form] = true
	}
	if isFull {
		e = g.add(name, cmp.Or(e, &entity{class: host}), anywhere)
	}
	return e
}

// seriesOf gives ws-041 and ws-107 the same form.
func seriesOf(name string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '#'
		}
		return r
	}, name)
}

func (g *gatherer) isUnderDomain(name string) bool {
	for _, rest, found := strings.Cut(name, "."); found; _, rest, found = strings.Cut(rest, ".") {
		if g.domains[rest] {
			return true
		}
	}
	return false
}

// domain gives one entity to a domain, its NetBIOS name and its parents, by the last label that is its own.
func (g *gatherer) domain(name string) *entity {
	labels := strings.Split(name, ".")
	if len(labels) == 1 || !hostForm.MatchString(name) {
		if strings.ContainsAny(name, `\/`) {
			return nil
		}
		g.addPieces(name, 4)
		return g.addWithShortForms(name, &entity{class: domain})
	}
	var e *entity
	for i := len(labels) - 2; i >= 0; i-- {
		if reachOf(labels[i], anywhere) > inPlace && !everyday[labels[i]] {
			e = cmp.Or(g.addWithShortForms(labels[i], cmp.Or(e, &entity{class: domain})), e)
			g.addPieces(labels[i], 4)
		} else if e == nil && privateEndings[labels[len(labels)-1]] {
			e = &entity{class: domain}
		}
		if parent := strings.Join(labels[i:], "."); e != nil {
			g.domains[parent] = true
			e = cmp.Or(g.add(parent, e, anywhere), e)
		}
	}
	return e
}
