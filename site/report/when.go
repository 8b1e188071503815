package report

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/internal/base/display"
	"exhibit/verifier"
	"exhibit/verifier/chain"
)

// Asked is what the reader typed into the form that asks a chain.
type Asked struct {
	Endpoints []string `json:"endpoints"`
	Contract  string   `json:"contract"`
	BlockHash string   `json:"blockHash"`
}

// judgement is empty if no chain is named or asked.
func (v View) judgement() *chain.Judgement {
	if v.Report == nil || v.Report.Anchor == nil {
		return &chain.Judgement{Outcome: chain.NotAsked}
	}
	return v.Report.Anchor
}

// existed answers "when?" in a line.
func (v View) existed() answerLine {
	switch r := v.Report; {
	case r == nil:
		return unchecked
	case !r.ExistedBy.IsZero():
		return answerLine{verifier.Pass, "By " + timeText(r.ExistedBy) + ".", v.caveat()}
	case len(v.judgement().Claims) > 0:
		return notEstablished("This copy says that it is anchored on " + v.judgement().Claims[0].Chain.String() + ".")
	}
	times := v.Report.Bundle.Case.Times
	return notEstablished("The sealer says " + times[len(times)-1].Format(longDate) + ".")
}

func (v View) caveat() string {
	if j := v.judgement(); j.Time().Equal(v.Report.ExistedBy) {
		text := "That is by the clock of " + j.Decisive.Chain.String() + "."
		if silent := j.Silent(); len(silent) > 0 {
			text += " No answer came from " + join(silent, " or ", func(a chain.Answer) string { return display.Visible(a.Witness) }) + "."
		}
		return text
	}
	return "That is by the clock of a timestamp authority that you trust."
}

var outcomeTones = map[chain.Outcome]verifier.Result{chain.Confirmed: verifier.Pass, chain.Different: verifier.Fail}

func outcomeMark(o chain.Outcome) g.Node {
	return mark(cmp.Or(outcomeTones[o], verifier.Unknown), verifier.OutcomeName(o))
}

// when is the section on the time of sealing. It is shown even for a copy that failed, so that the reader can try another endpoint.
func (v View) when() g.Node {
	r, j := v.Report, v.judgement()
	if r == nil || r.Bundle == nil {
		return nil
	}
	detail := func(id string) g.Node { return g.Text(display.Visible(r.Check(id).Detail)) }
	var caveats []string
	for _, c := range j.Claims {
		if caveat := c.Chain.Caveat(); j.Time().IsZero() && caveat != "" && !slices.Contains(caveats, caveat) {
			caveats = append(caveats, caveat)
		}
	}
	form := v.askForm()
	if len(j.Claims) == 0 && v.Asked == nil {
		form = h.Details(h.Class("row control"), h.Summary(g.Text("Look for an anchor all the same")), form)
	}
	return h.Section(h.ID("when"), h.TabIndex("-1"), h.Data("outcome", string(j.Outcome)), h.H2(link("#when", "When it was sealed")),
		h.Dl(
			term("On a chain", detail(verifier.CheckAnchor), g.Text(" "+strings.Join(caveats, " "))),
			term("Other versions", detail(verifier.CheckRevisions)),
			term("From an authority", detail(verifier.CheckTimestamp)),
		),
		form,
		g.If(len(j.Answers) > 0, Table([]string{"Asked", "Answer", "Detail"}, g.Map(j.Answers, answerRow))),
		g.Iff(v.Shown() != nil, v.journey),
	)
}

func answerRow(a chain.Answer) g.Node {
	return h.Tr(cells(display.Visible(a.Witness)), h.Td(outcomeMark(a.Outcome)), h.Td(
		g.Text(capital(a.Detail)+". "),
		g.If(a.Explorer != "", h.A(h.Href(a.Explorer), h.Target("_blank"), h.Rel("noopener noreferrer"), g.Text("See the block in an explorer."))),
	))
}

// askForm offers the release's endpoints for the chains that the copy names.
func (v View) askForm() g.Node {
	asked := v.Asked
	if asked == nil {
		asked = new(Asked)
		// One chain at a time, and the public one first.
		first, claims := chain.Sepolia, v.judgement().Claims
		if len(claims) > 0 && !slices.ContainsFunc(claims, func(c *chain.Claim) bool { return c.Chain == first }) {
			first = claims[0].Chain
		}
		asked.Endpoints = first.Endpoints()
	}
	input := func(id, label, value string) g.Node {
		return h.P(h.Label(g.Text(label), h.Input(h.Type("text"), h.ID(id), h.Value(value), h.Placeholder("0x…"), g.Attr("spellcheck", "false"))))
	}
	return h.Form(h.ID("ask"), h.AutoComplete("off"),
		h.P(h.Label(g.Text("Whom to ask: one address on each line. One alone is taken at its word, so two are better."),
			h.Textarea(h.ID("endpoints"), h.Rows("2"), g.Attr("spellcheck", "false"), h.Placeholder("https://…"), g.Text(strings.Join(asked.Endpoints, "\n"))))),
		h.Details(g.If(asked.Contract+asked.BlockHash != "" || len(v.judgement().Claims) == 0, g.Attr("open")), h.Summary(g.Text("Name the contract, or a block")),
			input("contract", "The sealer’s contract, learnt by another way than this copy. Only that can rule out another version.", asked.Contract),
			input("block-hash", "The hash of the saved proof’s block, from a source that you trust. With no address above, nothing is sent.", asked.BlockHash),
		),
		h.P(h.Button(h.Type("submit"), h.ID("ask-button"), g.Text(askLabel(asked.Endpoints)))),
		h.P(h.ID("ask-status"), h.Role("status"), h.TabIndex("-1"), g.Iff(v.Asked != nil, v.askAnswer)),
		quiet("Nothing is sent until you press it. Whoever you ask learns your network address and which case you asked about, and none of its evidence."),
	)
}

// askAnswer stands beside the button, since an inquiry about a case with no anchor may change nothing else.
func (v View) askAnswer() g.Node {
	j := v.judgement()
	if len(j.Claims) == 0 && v.Asked.Contract == "" {
		return g.Group{mark(verifier.Unknown, "No anchor was found."), g.Text(" This copy names none, so there was nothing to look up. If the sealer has a contract, name it above and ask again.")}
	}
	return g.Group{outcomeMark(j.Outcome), g.Text(": " + display.Visible(v.Report.Check(verifier.CheckAnchor).Detail))}
}

// askLabel must agree with wasm/host/chain.js, which updates the label as the reader types.
func askLabel(endpoints []string) string {
	if len(endpoints) == 0 {
		return "Check"
	}
	return fmt.Sprintf("Ask the contract, through %s", join(endpoints, " and ", func(text string) string {
		if u, err := url.Parse(text); err == nil {
			return u.Host
		}
		return text
	}))
}
