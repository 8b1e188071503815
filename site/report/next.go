package report

import (
	"cmp"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/verifier"
	"exhibit/verifier/cover"
)

// What a reader can do about a check that is still open. It is for someone who has never seen a terminal.

// A nextStep may have a button, for one of verify.html's controls.
type nextStep struct{ words, control, button string }

const askSender = "Ask the sender, by a telephone number or an address that you already had, "

var (
	laterVerifier = nextStep{words: "This file needs a later verifier. Get the verify.html of the release that its cover sheet names, from somebody whom you trust, and check it there."}
	askForSheet   = nextStep{askSender + "for this file’s cover sheet, or to read you its fingerprint. Give that under step 2.", "trust", "Go to step 2"}
	askToExplain  = nextStep{words: "Do not rely on the case yet. Send the lines above to whoever sealed it, and ask them to explain."}

	// stepsByCheck are for verify.html.
	stepsByCheck = map[string]nextStep{
		verifier.CheckMembers:   {"Choose the file that you were sent, whose name ends in .html or .zip. Do not unpack it, or save it again from a browser.", "file", "Go to step 1"},
		verifier.CheckSealer:    askForSheet,
		verifier.CheckWriter:    {"The page around the case has another signer. Give the whole cover sheet under step 2, or leave that page aside and read the case here.", "bundle-only", "Check the case without its page"},
		verifier.CheckWithheld:  {"This copy leaves parts out on purpose. You can confirm what it does show, or ask the sender for the full copy.", "allow-withheld", "Check what this copy shows"},
		verifier.CheckPolicy:    {"The sealer judged the case by rules of their own. Ask for those, as policy.json, and have them read. If you accept them, give that file under “More options”.", "policy", "Go to the policy"},
		verifier.CheckTimestamp: {"No timestamp of this copy is from the authority that you gave. Ask the sender for a copy that has one, or check without that certificate.", "tsa-root", "Go to the certificate"},
		verifier.CheckAnchor:    {words: "The chain did not confirm this case. Check the endpoint and the contract below, and ask again. To check without a chain, choose the file again."},
		verifier.CheckFormat:    laterVerifier, verifier.CheckAddenda: laterVerifier, verifier.CheckPage: laterVerifier, verifier.CheckRendered: laterVerifier,
	}

	stepsByOutcome = map[cover.Outcome]nextStep{
		cover.CameTogether: {askSender + "to read you the fingerprint. Type it under step 2, in place of what is there.", "trust", "Go to step 2"},
		cover.OtherFile:    {"Choose the file that the cover sheet names, or ask the sender for it. To confirm no more than the sealed case, type the sheet’s fingerprint alone under step 2.", "file", "Go to step 1"},
		cover.NoMatch:      {"Check each character that you typed. If they are right, this is not the case that was sealed: do not rely on it, and tell the sender.", "trust", "Go to step 2"},
	}
)

// stepFor is zero for a check that is open only because of another.
func (v View) stepFor(c verifier.Check, causes []verifier.Check) nextStep {
	isOpen := func(id string) bool {
		return slices.ContainsFunc(causes, func(c verifier.Check) bool { return c.ID == id })
	}
	switch {
	case c.NeedsWithheld() && v.Self:
		return nextStep{words: "Confirm what it shows in a verify.html of your own, or ask for the full copy."}
	case c.NeedsWithheld():
		return stepsByCheck[verifier.CheckWithheld]
	case v.Self && stepsByCheck[c.ID].control != "":
		return nextStep{words: "Give this file to a verify.html of your own, which says what it needs."}
	case (c.ID == verifier.CheckWriter || c.ID == verifier.CheckStory) && isOpen(verifier.CheckSealer):
		return nextStep{}
	case c.ID == verifier.CheckSealer && v.Cover != 0:
		return stepsByOutcome[v.Cover]
	case isOpen(verifier.CheckPolicy) && c.ID != verifier.CheckPolicy && slices.Contains(verifier.Follows.Checks, c.ID):
		return nextStep{}
	}
	return cmp.Or(stepsByCheck[c.ID], askToExplain)
}

// nextSteps always gives at least one step, so that a reader knows what to do about "Incomplete".
func (v View) nextSteps(causes []verifier.Check) g.Node {
	button := func(attribute, value, text string) g.Node {
		return g.Group{g.Text(" "), h.Button(h.Type("button"), h.Data(attribute, value), g.Text(text))}
	}
	if v.Cover == cover.OriginUnasked {
		return h.Div(h.ID("next"), h.Strong(g.Text("What to do next: ")),
			g.Text("say how it reached you. Another way is by post, by hand, or on a call that you made. It is not the same envelope, message, download or disk as the case, nor anything that the case itself displays."),
			h.Div(h.Class("bar"), button("origin", string(cover.Apart), "It came another way"), button("origin", string(cover.Together), "It came with the case, or I do not know")))
	}
	var steps []nextStep
	for _, c := range causes {
		if s := v.stepFor(c, causes); s.words != "" && !slices.Contains(steps, s) {
			steps = append(steps, s)
		}
	}
	if len(steps) == 0 {
		steps = append(steps, askToExplain)
	}
	var nodes g.Group
	for i, s := range steps {
		lead := "Then: "
		if i == 0 {
			lead = "What to do next: "
		}
		nodes = append(nodes, h.Div(h.Strong(g.Text(lead)), g.Text(s.words), g.If(s.control != "", button("control", s.control, s.button))))
	}
	return h.Div(h.ID("next"), nodes)
}
