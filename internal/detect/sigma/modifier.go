package sigma

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"exhibit/internal/base/lazyregexp"
)

// modifiers are what follows a field's name.
type modifiers struct {
	all, neq, expand, keyword bool
	place                     placement
	form                      form
	// kind is the modifier that makes values other than strings, if any.
	kind, regexpFlags, timePart string
	encodings                   []string
}

var placements = map[string]placement{"contains": anywhere, "startswith": anyEnd, "endswith": anyStart}

func parseModifiers(key string) (field string, m modifiers, err error) {
	words := strings.Split(key, "|")
	field, m.form = fieldKey(words[0]), anyCase
	for _, word := range words[1:] {
		switch {
		case word == "all":
			m.all = true
		case word == "neq":
			m.neq = true
		case word == "expand":
			m.expand = true
		case word == "cased":
			m.form &^= anyCase
		case word == "windash":
			m.form |= anyDash
		case placements[word] != 0:
			m.place |= placements[word]
		case encoders[word] != nil && len(m.encodings) < mostEncodings:
			m.encodings = append(m.encodings, word)
		case timeParts[word] != nil && m.timePart == "":
			m.timePart = word
		case m.kind == "re" && slices.Contains([]string{"i", "m", "s", "ignorecase", "multiline", "dotall"}, word):
			m.regexpFlags += strings.Replace(word[:1], "d", "s", 1)
		case m.kind == "" && (comparisons[word] != nil || slices.Contains([]string{"re", "cidr", "exists", "fieldref"}, word)):
			m.kind = word
		default:
			return "", m, fmt.Errorf("the modifier %q is unknown or out of place", word)
		}
	}
	m.keyword = field == anyField
	isString := m.kind == "" && m.timePart == ""
	switch {
	case !isString && (len(m.encodings) > 0 || m.form&anyDash != 0),
		!isString && m.place != 0 && m.kind != "fieldref" && m.kind != "re",
		m.timePart != "" && m.kind != "" && comparisons[m.kind] == nil,
		m.keyword && (m.neq || !isString && m.kind != "re"):
		return "", m, errors.New("its modifiers do not go together")
	case m.keyword && m.place == 0:
		m.place = anywhere
	}
	return field, m, nil
}

// A pair of backslashes is one backslash, and escapes nothing after it.
var (
	placeholder  = lazyregexp.New(`(^|[^\\])(\\\\)*%[^%]+%`)
	plainPercent = strings.NewReplacer(`\\`, `\\`, `\%`, "%")
)

func (m *modifiers) test(v *yaml.Node) (*test, error) {
	text := v.Value
	if m.expand {
		if placeholder.MatchString(text) {
			return nil, errors.New("it has a placeholder, and no values are known for it")
		}
		text = plainPercent.Replace(text)
	}
	switch {
	case v.Tag == "!!null" && (m.keyword || m.kind != ""):
		return nil, errors.New("a value is missing")
	case v.Tag == "!!null":
		return &test{absent: true, ofPresence: true, accepts: func(v *value, _ *event) bool { return v.text == "" }}, nil
	case m.timePart != "" || comparisons[m.kind] != nil:
		return m.numberTest(text)
	case m.kind == "re":
		return regexpTest(text, m.regexpFlags, m.place)
	case m.kind == "cidr":
		return cidrTest(text)
	case m.kind == "fieldref":
		return m.referenceTest(text)
	case m.kind == "exists":
		var wanted bool
		if v.Decode(&wanted) != nil {
			return nil, errors.New("exists takes true or false")
		}
		return &test{absent: !wanted, ofPresence: true, accepts: func(*value, *event) bool { return wanted }}, nil
	}
	texts := []string{text}
	if v.Tag != "!!int" || m.place != 0 {
		return m.stringTest(texts)
	}
	if n, err := strconv.ParseUint(text, 0, 64); err == nil && (text[0] != '0' || strings.HasPrefix(text, "0x") || n == 0) {
		// A number equals itself in either of the ways that Windows writes one, and as a data frame does.
		texts = slices.Compact([]string{strconv.FormatUint(n, 10), text, "0x" + strconv.FormatUint(n, 16), strconv.FormatUint(n, 10) + ".0"})
	}
	return m.stringTest(texts)
}

func (m *modifiers) stringTest(texts []string) (*test, error) {
	t := &test{form: m.form}
	for _, text := range texts {
		runs, wildcards := splitWildcards(text)
		variants := [][]string{runs}
		if len(m.encodings) > 0 {
			encoded, err := m.encode(runs)
			if err != nil {
				return nil, err
			}
			variants, t.form = encoded, m.form&^anyDash
		}
		for _, runs := range variants {
			p, err := newPattern(runs, wildcards, m.place, t.form)
			if err != nil {
				return nil, err
			}
			t.patterns = append(t.patterns, p)
		}
	}
	return t, nil
}

func cidrTest(text string) (*test, error) {
	network, err := netip.ParsePrefix(text)
	if address, notOne := netip.ParseAddr(text); notOne == nil {
		network, err = address.Prefix(address.BitLen())
	}
	return &test{accepts: func(v *value, _ *event) bool {
		address, err := netip.ParseAddr(v.text)
		return err == nil && (network.Contains(address.WithZone("")) || network.Contains(address.Unmap()))
	}}, err
}

func (m *modifiers) referenceTest(name string) (*test, error) {
	other := fieldKey(name)
	if other == anyField || strings.ContainsAny(name, "*?") {
		return nil, errors.New("fieldref takes the name of one field")
	}
	compare := [...]func(a, b string) bool{
		0: func(a, b string) bool { return a == b }, anyStart: strings.HasSuffix, anyEnd: strings.HasPrefix, anywhere: strings.Contains,
	}[m.place]
	return &test{reference: other, accepts: func(v *value, e *event) bool {
		return e.referenced != nil && compare(e.in(v, m.form), e.in(e.referenced, m.form))
	}}, nil
}
