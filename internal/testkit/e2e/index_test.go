package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"exhibit/bundle"
	"exhibit/cmd/exhibit/demo"
	"exhibit/internal/testkit/corpus"
	. "exhibit/internal/testkit/guidetest"
	"exhibit/internal/testkit/testenv"
	"exhibit/site"
	"exhibit/site/batch"
)

// listed gives the ids of the cases that the index shows.
const listed = `Array.from(document.querySelectorAll("#finder tbody td:nth-child(2) span"), id => id.textContent)`

// openIndex has the demo's incidents and 120 slight ones, of which the first is approved and the second rejected.
func openIndex(t *testing.T) (*tab, string, []batch.Outcome) {
	var filler []Row
	for i := range 120 {
		filler = append(filler, R(fmt.Sprint("IncidentId=", i)))
	}
	filler[119]["IncidentId"] = strings.Repeat("long", 100)
	dir, cases := build(t, "", demo.Input(), Input("filler.csv", CSV(filler...)))
	w, err := site.Open(t.Context(), dir, site.Options{Key: key})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	for i, approves := range []bool{true, false} {
		if _, err := w.Amend(opened(t, dir, cases[i].Case).Entry(), func(b *bundle.Bundle) ([]byte, error) {
			a, _ := b.SignReview(bundle.HumanReview{Approves: approves, Time: time.Now(), Name: bundle.Hold[bundle.Text]("Ünal <b>")}, corpus.Key("reviewer"))
			return b.WithAddenda(a)
		}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Commit(); err != nil {
		t.Fatal(err)
	}
	tab := newTab(t)
	tab.open(filepath.Join(dir, bundle.IndexPath))
	return tab, dir, cases
}

func TestTheIndexSearchesFiltersAndSorts(t *testing.T) {
	testenv.Slow(t)
	tab, _, cases := openIndex(t)
	want := func(what, ids string) {
		t.Helper()
		if got := tab.eval(listed); got != ids {
			t.Errorf("%s shows %s", what, got)
		}
	}
	first := tab.eval(listed + ".length")
	if tab.click("#more"); first != "100" || tab.eval(listed+".length") != "126" {
		t.Errorf("%s rows, then %s", first, tab.eval(listed+".length"))
	}
	if ends := tab.eval(listed + ".filter((_, i) => i % 125 == 0)"); ends != "example/1,1/0" {
		t.Errorf("the most and the least urgent are %s", ends)
	}
	const withoutScripts = `new DOMParser().parseFromString(document.querySelector("noscript").textContent, "text/html")`
	if tab.eval(withoutScripts+`.querySelector("tbody").innerHTML`) != tab.eval(`document.querySelector("#finder tbody").innerHTML`) {
		t.Error("the script shows other rows than a browser without it gets")
	}
	if tab.eval(`document.querySelector("#finder .of-read").getBoundingClientRect().right <= innerWidth`) != "true" {
		t.Error("a long id pushes the columns away")
	}
	for view, ids := range map[string]string{"approved": "1/0", "rejected": "1/1", "automatic": ""} {
		tab.click("#views [value=" + view + "]")
		want(view, ids)
	}
	tab.fillIn("search", "example")
	tab.waitForText("#count", "Without the filters, the search finds 6.")
	tab.click("#views [value='']")
	for _, step := range [][3]string{
		{"search", "t1486", "example/1"},
		{"search", `"data encrypted for impact"`, "example/1"},
		{"search", "ÜNAL", "1/1,1/0"},
		{"search", "quarantine_file 2024-06-08", "example/6"},
		{"search", cases[7].Case.String()[:12], "1/7"},
		{"search", "no such thing", ""},
	} {
		tab.fillIn(step[0], step[1])
		want(step[1], step[2])
	}
	tab.fillIn("search", "example")
	tab.fillIn("label", "TruePositive")
	tab.click("#finder .of-name button")
	want("by id", "example/1,example/5,example/6")
	tab.click("#finder .of-name button")
	want("by id, from the end", "example/6,example/5,example/1")
	tab.fillIn("severity", "critical")
	want("critical", "example/1")
}

func TestAViewOfTheIndexHasAURLAndKeepsItsPlace(t *testing.T) {
	testenv.Slow(t)
	tab, dir, cases := openIndex(t)
	index := onDisk(filepath.Join(dir, bundle.IndexPath))
	tab.eval(`location.hash = "search=example&label=TruePositive&sort=-name"`)
	tab.waitFor(listed + ` == "example/6,example/5,example/1"`)
	tab.eval(`location.hash = "decision=%22]&label=x&sort=constructor"`)
	tab.waitForText("#count", "126 of 126 match, the most urgent first")

	tab.click("#views [value=waiting]")
	tab.click("#finder .of-name button")
	tab.click("#more")
	link := fmt.Sprintf(`#finder a[href=%q]`, bundle.PagePath(cases[110].Case))
	tab.eval(fmt.Sprintf(`document.querySelector(%q).scrollIntoView({block: "center"})`, link))
	const place = `[location.href, Math.round(scrollY), document.getElementById("count").textContent]`
	left := tab.eval(place)
	if !strings.HasPrefix(left, index+"#decision=waiting&sort=name,") {
		t.Fatalf("the view is at %s", left)
	}
	for _, back := range []string{`history.back()`, `document.querySelector("a[href='../index.html']").click()`} {
		tab.leaveBy(fmt.Sprintf(`document.querySelector(%q).click()`, link), "#checked")
		tab.leaveBy(back, link)
		if got := tab.eval(place); got != left || tab.eval(fmt.Sprintf(`document.activeElement.matches(%q)`, link)) != "true" && back != "history.back()" {
			t.Errorf("%s: left %s, and came back to %s", back, left, got)
		}
	}
}

// leaveBy runs a script that goes to another page, and waits for an element of that one.
func (b *tab) leaveBy(script, selector string) {
	b.t.Helper()
	b.eval(`setTimeout(() => ` + script + `)`)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		// An error only means that the page is changing.
		if there, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](fmt.Sprintf(`document.readyState == "complete" && !!document.querySelector(%q)`, selector))); there {
			return
		}
	}
	b.t.Fatalf("%s never led to %s", script, selector)
}
