package publish

import (
	"net/url"
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/triage/agent"
	"exhibit/verifier/derive"
)

// This file decides which outside addresses a story may show. The address of the victim's own server or office names
// them as surely as their domain does.

// markHostile notes in n the addresses and hashes that stay public, and returns the domains among the indicators. An
// outside address stays if it is an indicator of a grave case, is in a grave step or is to be blocked, unless a record
// suggests that it is the victim's own. In a dismissed case, none stays.
func markHostile(c *bundle.Case, n *names) (domains []string) {
	if agent.Dismisses(c.Triage.Label) {
		return nil
	}
	mark := func(text bundle.Text, is bool) {
		if a, isAddress := addressOf(string(text)); isAddress && party.IsOutside(a.String()) {
			n.hostile[a.String()] = is
		}
	}
	findings := c.Findings()
	isGrave := func(f *bundle.Finding) bool { return derive.AtLeast(f.Weight(), bundle.High) }
	// Where nothing is grave, an indicator is as likely to be the address of somebody's home.
	hasGrave := slices.ContainsFunc(findings, isGrave)
	if list := c.Investigation.Indicators; list != nil {
		for _, i := range list.Value {
			switch mark(i.Value, hasGrave); i.Kind {
			case bundle.HashIndicator:
				n.hostile[lower(string(i.Value))] = true
			case bundle.DomainIndicator:
				domains = append(domains, lower(string(i.Value)))
			case bundle.URLIndicator:
				mark(bundle.Text(hostOfLink(i.Value)), hasGrave)
			}
		}
	}
	for _, e := range c.Triage.Episodes {
		for _, s := range e.Steps {
			for _, number := range s.Findings {
				if s.Address != nil && isGrave(findings[number-1]) {
					mark(s.Address.Quote.Value.Value, true)
				}
			}
		}
	}
	for _, a := range c.Remediation.Actions {
		mark(a.Target.Quote.Value.Value, a.Name == "block_ip")
	}
	// An action may have been withdrawn just because its target was innocent.
	for _, a := range c.Remediation.Withdrawn {
		mark(a.Target.Quote.Value.Value, false)
	}
	if len(n.hostile) == 0 {
		return domains
	}
	for i := range c.Records {
		for _, own := range ownAddresses(&c.Records[i].Value) {
			mark(own, false)
		}
	}
	for _, own := range familiarAddresses(c) {
		mark(own, false)
	}
	return domains
}

func hostOfLink(link bundle.Text) string {
	u, err := url.Parse(string(link))
	if err != nil {
		return ""
	}
	return u.Hostname()
}

// ownAddresses returns the addresses in a record that may be the victim's: that of the machine which wrote the record,
// or one that a network sensor guards.
func ownAddresses(r *bundle.Record) []bundle.Text {
	own := []bundle.Text{party.First(r, "Computer", "DeviceName").Value, party.First(r, "LocalIp", "HostIP", "LocalIP").Value}
	source, destination := party.First(r, "SourceIp", "SourceAddress").Value, party.First(r, "DestinationIp", "DestAddress").Value
	const inwards, outwards = "%%14592", "%%14593"
	switch initiated, direction := r.Get("Initiated"), r.Get("Direction"); {
	case initiated == "true", direction == outwards:
		own = append(own, source)
	case initiated == "false", direction == inwards, r.Kind == webRequest, r.Kind == coverage.LinuxEvent && source != "":
		own = append(own, destination)
	case party.IsSensed(r) && party.IsOutside(source) && party.IsOutside(destination): // one of the two is the victim's, and nothing says which
		own = append(own, source, destination)
	}
	// Behind NAT, only the request has the public address.
	if isInbound(r) {
		own = append(own, bundle.Text(hostOfLink("//"+r.Get("Host"))), bundle.Text(hostOfLink(r.Get("Referrer"))))
	}
	return own
}

// familiarAddresses returns the addresses that look like an office or a home. Either many people logged on from there,
// or somebody did a day or more before the address's first finding of medium weight or above.
func familiarAddresses(c *bundle.Case) (familiar []bundle.Text) {
	const manyPeople, wellBefore = 4, 24 * time.Hour
	suspected := map[bundle.Text]time.Time{}
	for _, f := range c.Findings() {
		for _, q := range f.Quotes {
			if r := c.Record(q.Record); r != nil && derive.AtLeast(f.Weight(), bundle.Medium) {
				from, at := party.Of(&r.Value).Address.Value, party.Moment(&r.Value)
				if first, is := suspected[from]; !at.IsZero() && (!is || at.Before(first)) {
					suspected[from] = at
				}
			}
		}
	}
	people := map[bundle.Text]map[string]bool{}
	for i := range c.Records {
		r := &c.Records[i].Value
		p := party.Of(r)
		from := p.Address.Value
		if p.Attempt.Times == 0 || p.Attempt.Failed || !party.IsOutside(from) {
			continue
		}
		if people[from] == nil {
			people[from] = map[string]bool{}
		}
		people[from][lower(string(p.Account.Value))] = true
		if at := party.Moment(r); len(people[from]) >= manyPeople || !at.IsZero() && at.Add(wellBefore).Before(suspected[from]) {
			familiar = append(familiar, from)
		}
	}
	return familiar
}
