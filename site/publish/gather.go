package publish

import (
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

// This file gathers the names that a story has to mask. It reads all of a case's records, since a name may be
// recognisable in one record and stand bare in another.

// No stand-in has these classes. They only say how to read a field's value.
const (
	// ownHost is a machine of the victim's, whose domain is the victim's too.
	ownHost class = "own host"
	// server may be anywhere on the internet, and is masked only if its name has no domain or one of the victim's.
	server class = "server"
)

// fieldClasses give a field's class by its name, folded to lower-case letters and dots. The first pattern that matches counts.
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

// classByField caches the classes across cases, since those of one export all have the same fields.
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

// A gatherer finds the names in one case. Its maps save it from reading any field's name or value twice.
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
	case field == "ServiceName" && r.Get("TicketOptions") != "": // in a Kerberos event, this is an account
		return account
	case field == "DeviceName" && r.Get("DeviceNameLength") != "": // in a kernel's event, this is a driver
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

// otherNames lists, for a field with an account's name, the fields that name the same account in another way.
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

// takeCase gathers the names outside the records: the incident's id, its files' names, the people who worked on it, and
// the names in its prose.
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
	g.decoder = decoderFor(slices.Collect(maps.Keys(g.known)))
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
	// Each line is scanned once, since long messages share most of their lines.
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
