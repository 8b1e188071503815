package publish

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
)

// This file finds the names in what people and models wrote. They write "Maria" where the records have mokafor, and
// they name machines and sites that no record has.

var (
	// A capitalised word must have a small letter, so that "RDP" is not one.
	capitalised = lazyregexp.New(`\b(?:[OD]['’])?\p{Lu}\p{Ll}+(?:\p{Lu}\p{Ll}+)?|\p{Lu}\p{Ll}+`)
	beforeAName = lazyregexp.New(`(?i)\b(?:mrs?|ms|miss|dr|prof|herr|frau|mme|colleague|employee|contractor|ceo|cfo|cto|ciso|named|called)[.,]? $`)
	afterAName  = lazyregexp.New(`^(?:['’]s\b|,? (?:Ltd|Limited|LLC|LLP|Inc|GmbH|AG|plc|PLC|Corp|Corporation|Holdings|Hospital|University|College|Council|Bank)\b)`)
	withinAName = lazyregexp.New(`^(?:-| (?:\p{Lu}\. |(?:van|von|de|der|den|da|di|del|la|al|bin|&) )*)$`)
	// aCode matches a machine's name or a ticket's number. aStandard matches the look-alikes, such as CVE-2024.
	aCode        = lazyregexp.New(`\b[A-Z]{2,}(?:-[A-Z]+)*-?\d{2,}[A-Z0-9-]*\b|\b[a-z]{2,}(?:-[a-z]+)+-?\d{2,}\b`)
	aStandard    = lazyregexp.New(`(?i)^(?:cve|cwe|sha|md|ms|kb|ta|apt|unc|dev|aes|rsa|utf|iso|rfc|tls|nist|win|base|utc|gmt|ver|pol|rundll|regsvr)-?\d`)
	aPhoneNumber = lazyregexp.New(`\+\d[\d ()-]{7,}\d|\(?\b\d{3}\)?[ -]\d{3}-\d{4}\b`)
)

// notPeople are capitalised in reports: the words that start sentences, days and months, and products.
var notPeople = setOf(`after afterwards also although an another as ask asked at because before both but by called contact contacted did disable disabled during each either
	even every finally first from has he her here his how however if in initially is it its later let meanwhile neither next no nobody nothing now of on once one only or other our per
	reset see she since so someone soon still that their then there these they this those though to today told two unless until using via was we were what when where whether which while who why yesterday
	monday tuesday wednesday thursday friday saturday sunday january february march april may june july august september october november december
	attacker intruder victim examiner analyst administrator admin guest controller finding record apache chrome cobalt strike defender edge entra excel exhibit firefox github kerberos
	meterpreter metasploit mimikatz mitre okta onedrive psexec sentinel sigma suricata teams tomcat ubuntu virustotal volatility word zeek
	mr mrs ms miss dr prof herr frau mme ltd limited inc gmbh corporation`)

// givenNames are common first names that are not also English words.
var givenNames = setOf(`aaron abdul adam adrian ahmed aisha alan albert alejandro alex alexander alexandra ali alice alicia amanda amir amy ana andrea andreas andrew andy angela ann anna anne
	anthony antonio arjun arthur ashley barbara ben benjamin beth betty bob brandon brenda brian bruce carl carlos carmen carol caroline catherine charles charlie charlotte chen chloe chris
	christian christina christine christopher claire claudia craig cynthia dan daniel daniela dave david deborah deepak dennis diana diane diego dmitri donald donna dorothy douglas edward elena
	elizabeth emily emma eric erik ethan eva fatima felix fernando fiona francesca francisco gabriel gary george giovanni giulia greg gregory hannah hans harry hassan heather helen henry hiroshi
	hugo ian ibrahim igor irina isabel isabella ivan jacob james jan jane janet jason javier jean jeff jeffrey jennifer jenny jeremy jerry jessica jim joan joe johan john jon jonas jonathan jorge jose
	joseph josh joshua juan judith julia julie justin karen karl kate katherine kathleen katie keith kelly ken kenneth kevin kim kimberly kumar kyle larry lars laura lauren leo liam linda lisa
	lucas lucy luis luke manuel marco marcus margaret maria marie mario marta martha martin mary matt matthew megan mehmet mei melissa michael michelle miguel mike mohamed mohammed monica
	muhammad nadia nancy natalia natalie nathan neil nicholas nicole nina noah olga oliver olivia omar oscar pablo pamela patricia patrick paul paula pedro peter phil philip pierre priya rachel
	rahul raj rajesh raymond rebecca ricardo richard rick robert roberto roger ronald ruth ryan sam samantha samuel sandra sanjay sara sarah scott sean sebastian sergei sharon simon sofia sophia
	sophie stefan stephanie stephen steve steven susan sven tanya teresa thomas tim timothy tina tom tony tyler victor victoria vincent walter wei wendy william yuki yusuf zoe`)

// writtenIn returns the texts that a story tells and that the rules did not write.
func writtenIn(c *bundle.Case) (texts []string) {
	add := func(p bundle.Part[bundle.Text], by bundle.Credit) {
		if c.AuthorOf(by) != bundle.ByRules {
			texts = append(texts, string(p.Value))
		}
	}
	for _, p := range []*bundle.Passage{c.Triage.Title, c.Triage.Summary} {
		if p != nil {
			add(p.Text, p.Credit)
		}
	}
	for _, f := range c.Findings() {
		add(f.Statement, f.Credit)
	}
	for _, a := range c.Remediation.Actions {
		add(a.Undo, a.Credit)
	}
	return texts
}

func (g *gatherer) takeProse(c *bundle.Case) {
	texts := writtenIn(c)
	if len(texts) == 0 {
		return
	}
	var quoted strings.Builder
	for _, q := range c.Citations() {
		quoted.WriteString(lower(string(q.Quote.Value.Value)) + "\n")
	}
	if list := c.Investigation.Indicators; list != nil {
		for _, i := range list.Value {
			quoted.WriteString(lower(string(i.Value)) + "\n")
		}
	}
	g.learnProse(strings.Join(texts, "\n"), quoted.String())
}

// learnProse learns the names in text. It skips a site or a code that is also in quoted, the case's quotes and
// indicators: that one is either the intruder's, or is masked as evidence already.
func (g *gatherer) learnProse(text, quoted string) {
	for _, name := range dotted().FindAllString(lower(text), -1) {
		isReference := slices.ContainsFunc(strings.Split(name, "."), func(label string) bool { return len(label) > 3 && notPeople[label] })
		if onTheInternet.MatchString(name) && !isEveryday(name) && !isReference && !strings.Contains(quoted, name) {
			g.learn(domain, name)
		}
	}
	for _, code := range aCode().FindAllString(text, -1) {
		if !aStandard.MatchString(code) && !strings.Contains(quoted, lower(code)) {
			g.add(code, &entity{class: piece}, asWord)
		}
	}
	for _, number := range aPhoneNumber().FindAllString(text, -1) {
		g.add(number, &entity{class: identifier}, asWord)
	}
	words := slices.DeleteFunc(capitalisedIn(text), func(m []int) bool { return !mayBeAName(text[m[0]:m[1]]) })
	// Words that stand together are one name, if any of them is a name.
	for start, end := 0, 0; start < len(words); start = end {
		for end = start + 1; end < len(words) && withinAName.MatchString(text[words[end-1][1]:words[end][0]]); {
			end++
		}
		if !slices.ContainsFunc(words[start:end], func(m []int) bool { return g.isAName(text, m[0], m[1]) }) {
			continue
		}
		for _, m := range words[start:end] {
			word := text[m[0]:m[1]]
			if e := g.add(word, &entity{class: piece}, asWord); e != nil && len(word) < shortestName {
				g.short[word] = e
			}
		}
	}
}

// capitalisedIn returns where the capitalised words are. It takes only whole words.
func capitalisedIn(text string) [][]int {
	return slices.DeleteFunc(capitalised().FindAllStringIndex(text, -1), func(m []int) bool {
		from, to := wordAround(text, m[0], m[1], isAlphanumeric)
		return from != m[0] || to != m[1]
	})
}

func mayBeAName(word string) bool { return !everyday[lower(word)] && !notPeople[lower(word)] }

func (g *gatherer) isAName(text string, start, end int) bool {
	const near, shortestPiece = 16, 4
	word := lower(text[start:end])
	if givenNames[word] || beforeAName.MatchString(text[max(start-near, 0):start]) || afterAName.MatchString(text[end:]) {
		return true
	}
	for name, k := range g.known {
		switch {
		case !slices.Contains([]class{account, mailbox, domain, piece}, k.class):
		case name == word:
			return true
		case len(word) >= shortestPiece && k.reach > inPlace && !builtIn[name]: // as Smith is of jsmith2
			if name = strings.TrimRight(name, "0123456789"); len(name) <= 2*len(word) && (strings.HasPrefix(name, word) || strings.HasSuffix(name, word)) {
				return true
			}
		}
	}
	return false
}

func (g *gatherer) shortNamesIn(text string) (spans []span) {
	if len(g.short) > 0 {
		for _, m := range capitalisedIn(text) {
			spans = withEntity(spans, m[0], m[1], g.short[text[m[0]:m[1]]])
		}
	}
	return spans
}

// doubtsOf returns what stays public and might still identify the victim: outside addresses, and capitalised words in
// the middle of a sentence.
func (g *gatherer) doubtsOf(c *bundle.Case) (doubts []string) {
	for value, stays := range g.hostile {
		if _, isAddress := addressOf(value); stays && isAddress {
			doubts = append(doubts, defangAddress(value))
		}
	}
	for _, text := range writtenIn(c) {
		for _, m := range capitalisedIn(text) {
			word, before := text[m[0]:m[1]], strings.TrimRight(text[:m[0]], " *_#>-\"“(")
			if before != "" && !strings.ContainsAny(before[len(before)-1:], ".!?:\n\\/") && mayBeAName(word) && g.known[lower(word)].entity == nil && !slices.Contains(g.kept, lower(word)) {
				doubts = append(doubts, word)
			}
		}
	}
	return doubts
}
