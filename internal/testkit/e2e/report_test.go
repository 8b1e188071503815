package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	. "exhibit/internal/testkit/guidetest"
	"exhibit/internal/testkit/testenv"
)

// overlaps lists the labels of a picture that run into another, or out of the picture.
const overlaps = `Array.from(document.querySelectorAll("figure svg")).flatMap(svg => {
	const frame = svg.getBoundingClientRect(), labels = Array.from(svg.querySelectorAll("text"), e => [e.textContent, e.getBoundingClientRect()]);
	const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 2 && b.top < a.bottom - 2;
	return labels.filter(([, a], i) => a.left < frame.left - 1 || a.right > frame.right + 1 || labels.slice(0, i).some(([, b]) => meet(a, b))).map(([text]) => text);
})`

func TestARealCaseCanBeHandedOver(t *testing.T) {
	for path, want := range map[string][]string{
		"hosts/szechuan-dc":        {"CITADEL-DC01", "Administrator", "19 September 2020"},
		"hosts/lsass-campaign-1":   {"MKT01", "pedro.gustavo", "15 August 2023"},
		"hosts/aptsimulator-win10": nil,
	} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			dir, cases := build(t, "", collection.AtPath(testenv.Data(t, path)))
			tab := newTab(t)
			tab.resize(1366, 768)
			tab.open(filepath.Join(dir, bundle.PagePath(cases[0].Case)))
			tab.wantState("self-check")
			opening := tab.eval(`document.getElementById("opening").innerText`)
			for _, words := range append(want, "the computer", "account", " UTC", "It is proposed to") {
				if !strings.Contains(opening, words) {
					t.Errorf("no %q in %s", words, opening)
				}
			}
			if bottom := tab.eval(`document.getElementById("answers").getBoundingClientRect().bottom`); tab.eval(bottom+" <= 768") != "true" {
				t.Errorf("the checks end at %s", bottom)
			}
			if found := tab.eval(overlaps); found != "" || tab.count("[data-picture=timeline] a text.label") == "0" {
				t.Errorf("the timeline has no words, or these overlap: %s", found)
			}
			paper := tab.printed()
			if pages := strings.Count(paper, "\f"); pages > 12 {
				t.Errorf("%d pages", pages)
			}
			for _, control := range []string{"Show ", "Open one", "Exclude", "Drop a file", "Link to"} {
				if strings.Contains(paper, control) {
					t.Errorf("paper says %q", control)
				}
			}
		})
	}
}

// manyAlerts has 130 alerts a minute apart, each with a verdict and a device of its own.
func manyAlerts(t *testing.T) (page string) {
	t.Helper()
	var rows []Row
	for i := range 130 {
		rows = append(rows, R(fmt.Sprintf("Timestamp=2024-06-01T%02d:%02d:00Z AlertId=%d DeviceName=device%d EntityType=Machine LastVerdict=Malicious Roles=Attacker", 10+i/60, i%60, i+1, i+1)))
	}
	dir, cases := build(t, "", Input("a.csv", CSV(rows...)))
	return filepath.Join(dir, bundle.PagePath(cases[0].Case))
}

func TestEveryPlaceHasALinkAndBackKeepsTheDesk(t *testing.T) {
	tab := newTab(t)
	tab.do(chromedp.Navigate(onDisk(manyAlerts(t)) + "#record-115?without=3"))
	tab.waitFor(`document.activeElement.id == "record-115" && document.activeElement.innerText.includes("device115")`)
	tab.waitForText("#what-if", "Without record 3")

	tab.fillIn("search", "device7")
	tab.waitForText("#hits", "Found in 11 of 130")
	tab.eval(`document.querySelector("#records [data-number='70'] [data-exclude]").click()`)
	tab.waitForText("#what-if", "Without records 3, 70")
	tab.eval(`document.querySelector("#story a[href='#record-2']").dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true}))`)
	tab.waitFor(`document.activeElement.id == "record-2"`)
	tab.waitForText("#record-2", "Quoted by finding")
	tab.eval(`history.back()`)
	tab.waitForText("#hits", "Found in 11 of 130")
	tab.waitForText("#what-if", "Without records 3, 70")

	tab.fillIn("filter-weight", "high")
	tab.waitFor(`location.hash.includes("weight=high")`)
	tab.eval(`(location.hash = "#finding-1?weight=critical")`)
	tab.waitFor(`document.querySelector("#finding-1[open] .record") && location.hash == "#finding-1"`)

	tab.eval(`document.querySelector("#story button[data-list]").click()`)
	tab.waitForText("#story", "device130")
	if found := tab.eval(overlaps); found != "" {
		t.Errorf("these overlap: %s", found)
	}
}

func TestTheAppendixIsPrintedOnRequest(t *testing.T) {
	tab, _, _ := openCase(t)
	short := tab.printed()
	tab.click("#appendix-wanted")
	tab.waitFor(`document.querySelector("#appendix .entry")`)
	if long := tab.printed(); strings.Contains(short, "Appendix") || !strings.Contains(long, "Appendix: every finding") || !strings.Contains(long, "Rule verdict/malicious") {
		t.Errorf("without it:\n%s\nand with it:\n%s", short, long)
	}
}

func TestAskingAboutAnUnanchoredCaseAnswersBesideTheButton(t *testing.T) {
	tab, _, _ := openCase(t)
	tab.ask("", "0x"+strings.Repeat("1", 64))
	tab.waitForText("#ask-status", "No anchor was found")
	if tab.eval(`(r => 0 <= r.top && r.bottom <= innerHeight)(document.getElementById("ask-status").getBoundingClientRect())`) != "true" {
		t.Error("the answer is out of view")
	}
}
