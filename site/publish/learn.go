package publish

import (
	"cmp"
	"slices"
	"strings"

	"exhibit/internal/base/lazyregexp"
)

// This file takes one name apart by its class, and notes each form and piece in which the name may occur elsewhere.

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
	if isGeneric(name) || slices.Contains(g.kept, name) {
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
		// A short password is not searched for elsewhere: masking it within other words would give it away. One that is an
		// ordinary word is masked elsewhere as a name, since "[secret]" in place of a folder or a product would give it away
		// too.
		if len(name) >= 6 {
			g.add(name, &entity{class: map[bool]class{true: piece, false: c}[couldBeProse(name)]}, asWord)
		}
		return &entity{class: c}
	case documentName:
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

// addWithShortForms adds a name, its 8.3 forms such as "jonath~1", and the forms that programs cut it to.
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
	// 8 is the width of a column of "last", 15 that of a NetBIOS name, and 20 that of a Windows account's name.
	for _, width := range []int{8, 15, 20} {
		if len(name) > width && (width > 8 || e.class == account && couldBeProse(name) && !strings.Contains(name, " ")) {
			g.add(name[:width], e, asWord)
		}
	}
	return e
}

// addPieces adds the words within a name, such as a surname, or the site in a host's name.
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

// domain gives a domain, its NetBIOS name and its parent domains the same entity. The parents go up as far as the last
// label that is particular to the victim.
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
