package sigma

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"exhibit/bundle"
)

// The alphabet is small, so that words of every length and placement overlap, and hashes collide.
func TestFinderAgreesWithPatterns(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []string{"a", "A", "c", "k", "K", "-", "/", "–", "Ⱥ"}
	text := func(most int) (s string) {
		for range random.IntN(most + 1) {
			s += alphabet[random.IntN(1+random.IntN(len(alphabet)))]
		}
		return s
	}
	for range 300 {
		words, least := make([]word, 1+random.IntN(40)), random.IntN(12)
		for i := range words {
			words[i] = word{loosest.of(strings.Repeat("a", least/2) + text(14) + strings.Repeat("c", least/2)), placement(random.IntN(4)), int32(i)}
		}
		f := newFinder(words)
		for range 50 {
			value := text(random.IntN(12)) + strings.ToUpper(words[random.IntN(len(words))].text) + text(random.IntN(12))
			var want []int32
			for _, w := range words {
				if p := must(newPattern([]string{w.text}, "", w.place, loosest)); p.matches(loosest.of(value)) {
					want = append(want, w.id)
				}
			}
			found := foundWords{seen: make([]bool, len(words))}
			if f.fitsIn(value) {
				if !isASCII(value) {
					value = loosest.of(value)
				}
				f.find(value, &found)
			}
			if slices.Sort(found.ids); !slices.Equal(found.ids, want) {
				t.Fatalf("in %q found %v, want %v, of %v", value, found.ids, want, words)
			}
		}
	}
}

func TestEventsOfOneIDMayDiffer(t *testing.T) {
	set := setOf(t, "service: system", "s: {EventID: 1, A: x}, t: {EventID|gt: 5000}, condition: s or t")
	for _, c := range []struct {
		source, fields string
		matches        int
	}{
		{"system 1", "A=x¦B=y", 1}, {"system 1", "B=x¦A=y", 0}, {"system 1", "B=y¦A=x", 1}, {"system 1", "B=y", 0},
		{"system 2", "A=x", 0}, {"system 2", "EventID=1¦A=x", 0}, {"system 5001", "B=y", 1}, {"system x", "A=x", 0},
	} {
		if got := set.Match(synthetic(c.source, c.fields)); len(got) != c.matches {
			t.Errorf("%s %s has %d matches", c.source, c.fields, len(got))
		}
	}
}

func TestMemoryOfLayoutsIsBounded(t *testing.T) {
	set, e := setOf(t, "service: system", "s: {A: x}, condition: s"), newEvent()
	for i := range 2 * mostNames {
		r := synthetic("system "+strconv.Itoa(min(i, 2*mostLayouts)), "A=x")
		r.Fields = append(r.Fields, bundle.Field{Name: bundle.Text(strconv.Itoa(i))})
		if l := e.layoutOf(set, r); !l.fits(r) || len(l.routes) != 1 || len(e.layouts) > mostLayouts || len(e.namings) > mostNames+len(r.Fields) {
			t.Fatalf("after %d events it has %d layouts and %d keys", i, len(e.layouts), len(e.namings))
		}
	}
}

// FuzzDemands holds that no text which an expression matches is turned away before that is run.
func FuzzDemands(f *testing.F) {
	for _, seed := range [][2]string{
		{`(\^\w.{0,3}){2}`, "^a ^b"}, {`(?i)a(bc|d?)[e/]\b.+(f|gh+)$`, "AD/xGhH\n"}, {`se(t|nd)-x|stop`, "send-x"}, {`a$\nb|c{0,2}`, ""},
		{`(?i)[k]\x{fffd}s`, "\u212a\xffſ"}, {`(a|b)(c|d)(e|f)(g|h)(i|j)k`, "bcfgjk"}, {`a$\s?`, "a\n"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, expression, text string) {
		test, err := regexpTest(expression, "", 0)
		if err != nil || !regexp.MustCompile(expression).MatchString(text) {
			return
		}
		if !test.accepts(&value{text: text}, newEvent()) {
			t.Errorf("%q is turned away by %q", text, test.needles)
		}
	})
}
