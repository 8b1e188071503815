package e2e

import (
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/cmd/exhibit/demo"
	"exhibit/internal/attest/amend"
	"exhibit/internal/attest/anchor"
	"exhibit/internal/attest/devnet"
	"exhibit/internal/testkit/chaintest"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
)

func openTarget(t *testing.T, path string) *amend.Target {
	t.Helper()
	target, err := amend.Open(t.Context(), path, amend.Options{SiteKey: func(string, bool) (ssh.Signer, error) { return key, nil }})
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func anchorOn(t *testing.T, n *chaintest.Node, path string) *anchor.Anchor {
	t.Helper()
	target := openTarget(t, path)
	defer target.Close()
	r, err := (&anchor.Job{Deployment: n.As(t, n.Submitter)}).Run(t.Context(), target)
	if err != nil {
		t.Fatal(err)
	}
	return r.Anchor
}

func (b *tab) journey() string { return b.eval(`document.getElementById("journey").textContent`) }

func TestAPageAsksTheContract(t *testing.T) {
	testenv.Slow(t)
	chaintest.Each(t, func(t *testing.T, n *chaintest.Node) {
		dir, cases := build(t, "", demo.Input())
		page := filepath.Join(dir, bundle.PagePath(cases[0].Case))
		tab := newTab(t)
		tab.open(page)
		if tab.wantState("self-check", "names no anchor"); strings.Count(tab.journey(), "—") != 3 {
			t.Errorf("before anchoring, the journey is:\n%s", tab.journey())
		}

		a := anchorOn(t, n, dir)
		tab.open(page)
		tab.wantState("self-check", "Not established. This copy says that it is anchored on", "not confirmed")
		tab.eval(`document.getElementById("endpoints").value = ""`)
		tab.do(chromedp.SendKeys(chromedp.ID("endpoints"), n.Endpoint.URL()))
		if label := tab.eval(`document.getElementById("ask-button").textContent`); !strings.HasSuffix(label, n.Endpoint.String()) || tab.calls > 0 {
			t.Errorf("the button says %q, and %d requests went out before it was pressed", label, tab.calls)
		}
		tab.do(chromedp.Click(chromedp.ID("ask-button")))
		tab.waitFor(`document.getElementById("when").dataset.outcome == "confirmed"`)
		tab.wantState("self-check", "Confirmed: anchored on", "in block "+strconv.FormatUint(a.First.Block, 10), "cannot reveal a later revision")
		journey := tab.journey()
		for _, value := range []string{`{"fields":[`, cases[0].Fingerprint.String(), a.Root.String(), a.Transaction.String(), a.First.Word.String()} {
			if !strings.Contains(journey, value) {
				t.Errorf("the journey lacks %s:\n%s", value, journey)
			}
		}
		if text := tab.text(); strings.Contains(journey, "—") || strings.Contains(journey, "not confirmed") || strings.Contains(text, "Sepolia") {
			t.Errorf("after a local chain's confirmation:\n%s", text)
		}

		limited := n.Behind(t, chaintest.Answering("eth_call", http.StatusTooManyRequests, ""))
		if got := tab.ask("", "", limited.Endpoint.URL()); got != "unreachable" || strings.Contains(tab.text(), "Confirmed") {
			t.Errorf("a rate limit gives %s:\n%s", got, tab.text())
		}
		tab.wantState("incomplete", "limiting requests")
		tab.ask("0x1234", "", n.Endpoint.URL())
		tab.wantState("incomplete", "an address is 0x and 40 hex digits")
		if got := tab.ask("", "", limited.Endpoint.URL(), n.Endpoint.URL()); got != "confirmed" || !strings.Contains(tab.text(), "No answer came from "+limited.Endpoint.String()) {
			t.Errorf("one of two endpoints gives %s:\n%s", got, tab.text())
		}
	})
}

func TestAReaderAsksAboutAReviewedDecision(t *testing.T) {
	testenv.Slow(t)
	n, net := chaintest.Devnet(t, devnet.Options{})
	dir, cases := build(t, "", demo.Input())
	sealed := filepath.Join(dir, bundle.BundlePath(cases[0].Case))
	anchorOn(t, n, sealed)
	const hostile = "<img src=x onerror=alert(1)>\u202e"
	target := openTarget(t, sealed)
	_, change, err := target.Review(bundle.HumanReview{
		Approves: true, Disputes: []int{1}, Time: time.Now(), Name: bundle.Hold[bundle.Text](hostile), Comment: bundle.Hold[bundle.Text](hostile),
	}, corpus.Key("reviewer"))
	if err == nil {
		_, err = target.Apply(t.Context(), change, nil)
	}
	if target.Close(); err != nil {
		t.Fatal(err)
	}

	tab := openReader(t)
	trust := publicKey + "\nreviewer namespaces=\"exhibit-review\" " + bundle.KeyText(corpus.Key("reviewer").PublicKey())
	tab.choose("trust-file", write(t, filepath.Join(t.TempDir(), "allowed_signers"), []byte(trust)))
	tab.choose("file", filepath.Join(dir, bundle.PagePath(cases[0].Case)))
	tab.wantState("confirmed", "a key that you trust to review", "alert(1)>‹U+202E›", "disputed in a review")
	tab.ask(n.Contract.String(), "", n.Endpoint.URL())
	tab.wantState("confirmed", "(not yet final)", "lists no later one and no second version")
	net.Mine(32)
	tab.ask(n.Contract.String(), "", n.Endpoint.URL())
	tab.wantState("confirmed", "(final)")

	// What was said of one case must not outlive it.
	tab.choose("file", filepath.Join(dir, bundle.BundlePath(cases[1].Case)))
	tab.wantState("confirmed", "names no anchor")
	if got := tab.ask(n.Contract.String(), "", n.Endpoint.URL()); got != "not-found" {
		t.Errorf("a case that was never anchored is %s", got)
	}
}

func TestARejectionOnTheChainIsOnTheFirstScreen(t *testing.T) {
	testenv.Slow(t)
	n, _ := chaintest.Devnet(t, devnet.Options{})
	dir, cases := build(t, "", demo.Input())
	sealed := filepath.Join(dir, bundle.BundlePath(cases[0].Case))
	anchorOn(t, n, sealed)
	other := write(t, filepath.Join(t.TempDir(), "other.zip"), read(t, sealed))
	for path, approves := range map[string]bool{sealed: true, other: false} {
		target := openTarget(t, path)
		review, change, err := target.Review(bundle.HumanReview{Approves: approves, Time: time.Now(), Name: bundle.Hold[bundle.Text]("Ada")}, corpus.Key("reviewer"))
		if err == nil {
			_, err = target.Apply(t.Context(), change, nil)
		}
		if err == nil && !approves {
			_, err = anchor.Record(t.Context(), n.As(t, n.Approver), target, review)
		}
		if target.Close(); err != nil {
			t.Fatal(err)
		}
	}
	const reviewedBy = `document.getElementById("summary").innerText`
	tab := newTab(t)
	tab.open(filepath.Join(dir, bundle.PagePath(cases[0].Case)))
	if tab.wantState("self-check"); !strings.Contains(tab.eval(reviewedBy), "Approved") {
		t.Fatal(tab.eval(reviewedBy))
	}
	tab.ask(n.Contract.String(), "", n.Endpoint.URL())
	if got := tab.eval(reviewedBy); !strings.Contains(got, "Rejected") || strings.Contains(got, "Approved") {
		t.Error(got)
	}
}
