package report

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence/coverage"
	"exhibit/verifier"
)

// An opening is the first sentences of a report, as Exhibit puts them together.
type opening struct {
	// setting says when, where and who. acts, which may be empty, says what was done, and advice what should be.
	setting, acts, advice sentence
	// basis says where the sentences are from.
	basis string
}

// examinersSummary returns the summary if an examiner wrote it and this copy shows it.
// An assistant's does not count, since text in the evidence may have dictated it.
func examinersSummary(c *bundle.Case) (bundle.Text, bool) {
	p := c.Triage.Summary
	if p == nil || p.Author != bundle.ByExaminer || strings.TrimSpace(string(p.Text.Value)) == "" {
		return "", false
	}
	return p.Text.Value, true
}

func (v View) opening(c *bundle.Case, narratives []narrative) opening {
	var o opening
	quotes := "sealed quotes"
	if passed(v.Report, verifier.CheckQuotes) {
		quotes = "checked quotes"
	}
	from := "the case’s records"
	if len(narratives) == 0 {
		o.setting = quietSetting(c)
	} else {
		s := &narratives[0]
		o.setting, o.acts = settingOf(c, s), actsOf(s)
		from = map[narrativeSource]string{
			fromEpisode: "the " + quotes + " of the gravest episode", fromAlerts: "the incident’s alerts", fromFindings: "the findings’ " + quotes + " and records",
		}[s.source]
	}
	if c != v.Shown().Case {
		from = "the sealed steps and the publisher’s words"
	}
	o.advice = adviceOf(c, o.setting)
	o.basis = "Put together by Exhibit from " + from + "."
	return o
}

func (o opening) sentences() sentence {
	return series(slices.DeleteFunc([]sentence{o.setting, o.acts, o.advice}, func(s sentence) bool { return len(s) == 0 }), " ", " ")
}

func heaviestRank(c *bundle.Case) (most int) {
	for _, f := range c.Findings() {
		most = max(most, f.Weight().Rank())
	}
	return most
}

// core returns the events that an opening tells of: all of an incident's alerts or else those of
// medium weight or more. If there are none such, it returns the weightiest.
func (s *narrative) core() []*event {
	if s.source == fromAlerts {
		return s.events
	}
	floor := bundle.Levels[min(s.weight().Rank(), bundle.Medium.Rank())]
	return slices.DeleteFunc(slices.Clone(s.events), func(e *event) bool { return !e.weighs(floor) })
}

// settingOf speaks of an attack only where that is the conclusion.
func settingOf(c *bundle.Case, s *narrative) sentence {
	events := s.core()
	text := plain("The weightiest activity that was found took place ")
	switch {
	case s.source == fromAlerts:
		alerts := 0
		for _, e := range events {
			alerts += e.count
		}
		text = plain("Detectors raised " + display.Count(alerts, "alert") + " ")
		if withholdsRecords(c) {
			text = plain("This copy shows " + display.Count(alerts, "alert") + ", raised ")
		}
	case c.Triage.Label == bundle.TruePositive && c.Challenge.Verdict != bundle.Reject:
		text = plain("The records are judged to show an attack ")
	}
	text = text.say(periodOf(events).String())
	if parties := partiesOf(events); len(parties) > 0 {
		text = text.say(", involving ").then(series(parties, ", ", " and "))
	}
	if slices.ContainsFunc(events, func(e *event) bool { return e.host.Withheld || e.account.Withheld || e.address.Withheld }) {
		text = text.say("; some names are withheld")
	}
	return text.say(".")
}

// partiesOf names the hosts, the accounts and the addresses, those of the gravest events first.
func partiesOf(events []*event) (parties []sentence) {
	isOutside := func(e *event) bool { return e.address.Value != "" && party.IsOutside(e.address.Value) }
	hasPerson := slices.ContainsFunc(events, func(e *event) bool { return e.isPerson && e.account.Value != "" })
	hasName := slices.ContainsFunc(events, func(e *event) bool { return e.host.Value != "" && !party.Address(e.host.Value).IsValid() })
	hasOutside := slices.ContainsFunc(events, isOutside)
	var hosts, accounts, addresses nameSet
	events = slices.Clone(events)
	sortStably(events, func(a, b *event) int { return b.weight.Rank() - a.weight.Rank() })
	for _, e := range events {
		// A sensor's address for a host is most often one that the logs name too.
		if !hasName || !party.Address(e.host.Value).IsValid() {
			hosts.add(e.host.Value, party.HostName(e.host.Value))
		}
		if e.isPerson || !hasPerson {
			accounts.add(e.account.Value, e.account.Value[strings.LastIndex(string(e.account.Value), `\`)+1:])
		}
		if !hasOutside || isOutside(e) {
			addresses.add(e.address.Value, e.address.Value)
		}
	}
	return slices.Concat(hosts.named("computer", "computers"), accounts.named("account", "accounts"), addresses.named("address", "addresses"))
}

const longestName = 64

// A nameSet has each name once, spelt as it was first met. Names with the same key, in any letter case, are one.
type nameSet struct {
	names []bundle.Text
	has   map[string]bool
}

func (r *nameSet) add(text, key bundle.Text) {
	if r.has == nil {
		r.has = map[string]bool{}
	}
	if folded := strings.ToLower(string(key)); text != "" && !r.has[folded] {
		r.has[folded], r.names = true, append(r.names, text)
	}
}

func (r *nameSet) named(one, many string) []sentence {
	var s sentence
	switch n := len(r.names); n {
	case 0:
		return nil
	case 1:
		s = plain("the " + one + " ").then(value(r.names[0], longestName))
	case 2:
		s = plain("the " + many + " ").then(value(r.names[0], longestName)).say(" and ").then(value(r.names[1], longestName))
	default:
		s = plain(display.Number(n) + " " + many + " (among them ").then(value(r.names[0], longestName)).say(")")
	}
	return []sentence{s}
}

// actsOf tells of up to three of the gravest kinds of event: the first, the last, and the weightiest between them.
// It gives each one's time and never says "then", since their order may not be known.
func actsOf(s *narrative) sentence {
	floor := bundle.Levels[min(s.weight().Rank(), bundle.High.Rank())]
	var chosen []*event
	for _, e := range s.events {
		if e.weighs(floor) && e.headline != withheld && !slices.ContainsFunc(chosen, e.isLike) {
			chosen = append(chosen, e)
		}
	}
	if n := len(chosen); n > 3 {
		middle := slices.MaxFunc(slices.Concat(chosen[n/2:n-1], chosen[1:n/2]), func(a, b *event) int { return a.weight.Rank() - b.weight.Rank() })
		chosen = []*event{chosen[0], middle, chosen[n-1]}
	}
	if len(chosen) == 0 {
		return nil
	}
	lead := "What was found: "
	switch isAll := len(chosen) == len(s.events); {
	case s.source == fromAlerts && isAll:
		lead = "What was reported: "
	case s.source == fromAlerts:
		lead = "Among the weightiest: "
	case !isAll:
		lead = "Among its main steps: "
	}
	p := periodOf(s.core())
	layout := "15:04"
	if !p.first.isSameDay(p.last) {
		layout = "15:04 on 2 January"
	} else if len(distinct(each(chosen, func(e *event) string { return e.when.bare(layout) }))) < len(chosen) {
		layout = time.TimeOnly
	}
	var named []bundle.Text
	return plain(lead).then(series(each(chosen, func(e *event) sentence {
		words := e.clause()
		if thing := e.thing(); thing != "" && !slices.Contains(named, thing) {
			words, named = words.say(" (").then(value(thing, 3*longestThing)).say(")"), append(named, thing)
		}
		return e.timed(words, layout, p)
	}), "; ", "; and ")).say(".")
}

// clause sets a headline in quotation marks, unless it is from a built-in check and so in our own words.
func (e *event) clause() sentence {
	title := sentence{{text: Shorten(e.headline, 130), isTitle: true}}
	switch {
	case e.credit.Author == bundle.ByModel || e.credit.Author == bundle.ByAssistant:
		return plain("in an AI’s words, ").then(title)
	case e.isQuoted || e.credit.Author == bundle.ByExaminer || strings.HasPrefix(e.remark, coverage.SigmaCredit):
		return title
	}
	return plain(lowerFirst(title[0].text))
}

const longestThing = 32

// thing is a short name for what an event was about, or "". A path is known by its file.
func (e *event) thing() bundle.Text {
	if len(e.details) == 0 || !isTelling(e.details[0]) {
		return ""
	}
	text := e.details[0].Value
	// Such a statement means nothing without its quote.
	if strings.Contains(e.headline, "the quoted ") {
		return text
	}
	if file := programName(text); len(text) > longestThing && !strings.Contains(string(text), " ") && !strings.Contains(string(text), "://") && strings.Contains(string(file), ".") {
		text = file
	}
	if len(text) > longestThing {
		return ""
	}
	return text
}

func (e *event) timed(s sentence, layout string, within period) sentence {
	switch {
	case e.when.hasClock():
		return plain("at ").then(sentence{{text: e.when.format(layout), target: "#record-" + strconv.Itoa(e.record)}}).say(", ").then(s)
	case within.first.hasClock() && e.when.doubt != withheld:
		return plain("at a time not known, ").then(s)
	}
	return s
}

// quietSetting is for a case with no narrative. It says when and where the records were made.
func quietSetting(c *bundle.Case) sentence {
	var p period
	var hosts nameSet
	for i := range c.Records {
		if r := &c.Records[i]; !r.Withheld {
			p.add(momentOf(c, i+1))
			host := party.First(&r.Value, "Computer", "DeviceName").Value
			hosts.add(host, party.HostName(host))
		}
	}
	read, _, kept := c.Counts()
	text := plain("This copy does not show when or where the records were made.")
	if p.isSet {
		text = plain("The records were made ")
		if kept < read || withholdsRecords(c) {
			text = plain("The records in this copy were made ")
		}
		text = text.say(p.String())
		for _, on := range hosts.named("computer", "computers") {
			text = text.say(", on ").then(on)
		}
		text = text.say(".")
	}
	if heaviestRank(c) >= bundle.Medium.Rank() {
		return text
	}
	return text.say(" Nothing of medium weight or more was found in them, which does not show that nothing happened.")
}
