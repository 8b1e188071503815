package publish

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"sync"

	"exhibit/bundle"
	"exhibit/site/document"
)

// A guard makes the last search for the names that a story masks. Like [Hidden.Search], it reads the bytes that will be public.
type guard struct {
	names *names
	// own has Exhibit's own sentences, and the names of fields. Their words are there whatever the evidence is.
	own map[string]bool
}

func (g *guard) find(text string) class {
	if g.own[text] {
		return g.names.find(text, couldBeProse)
	}
	return g.names.find(text, nil)
}

// mayBePageText is true of a name that a page could have by chance, among its own words, dates and numbers.
func mayBePageText(name string) bool {
	const shortest = 6
	return len(name) < shortest || isEveryday(name) || !strings.ContainsAny(name, "0123456789.@_$") || len(strings.Join(lettersOf(name), "")) == 0 && !strings.Contains(name, ".")
}

// inPage searches a page for the names that cannot be there by chance. The search of the bundle covers the other names,
// since a page is made from its bundle alone.
func (g *guard) inPage(text string, bare func() string) class {
	for _, s := range g.names.in(text, mayBePageText) {
		if s.entity != nil && !s.isWithin(g.names.keptIn(text)) && !strings.Contains(bare(), text[s.start:s.end]) {
			return s.entity.class
		}
	}
	return ""
}

// Inspect refuses a file that would make a hidden value public, or a name that a story masks. Its error never has the value.
func (j *Job) Inspect(name string, data []byte) error {
	if err := j.Hide.Search(name, data); err != nil {
		return err
	}
	var found class
	switch key, _, _ := strings.Cut(path.Base(name), "."); {
	case name == bundle.IndexPath, name == document.FeedPath:
		found = j.inListing(data)
	case j.guardOf(key) == nil:
	case path.Ext(name) == ".html":
		text, _ := readMarkup(data)
		found = j.guardOf(key).inPage(text, sync.OnceValue(func() string { return bareText(data) }))
	case path.Ext(name) == ".zip":
		g, searched := j.guardOf(key), map[string]bool{}
		find := func(text string) int {
			if !searched[text] { // every record has the names of its fields
				searched[text], found = true, cmp.Or(g.find(text), found)
			}
			return len(found)
		}
		// The ledger has nothing but Exhibit's own names and the ids of rules.
		if _, _, err := searchBundle(name, data, find, func(string) int { return 0 }); err != nil {
			return err
		}
	}
	if found != "" {
		return fmt.Errorf("a masked name, of the kind %q, would still be public in %s. Unless it is in your own policy, that is a fault of Exhibit's: "+
			"publish with less shown, or let the name stay with --keep", found, name)
	}
	return nil
}

func (j *Job) guardOf(key string) *guard {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.guards[key]
}

// inListing searches the index or the feed for the names of every case.
func (j *Job) inListing(data []byte) class {
	text, rows := readMarkup(data)
	bare := sync.OnceValue(func() string { return fold(string(document.Index(nil, true))) })
	j.mu.Lock()
	defer j.mu.Unlock()
	return (&guard{names: j.allNames}).inPage(text+fold(rows), bare)
}

// watch has a case's files searched for its names, until the function that it returns is called.
func (j *Job) watch(key bundle.CaseKey, g *guard) (done func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.guards[key.String()] = g
	for name, k := range g.names.known {
		if k.reach > inPlace && !mayBePageText(name) {
			j.allNames.add(name, k.entity, asWord)
		}
	}
	return func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		delete(j.guards, key.String())
	}
}
