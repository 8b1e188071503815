package tools

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/testkit/casetest"
	"exhibit/verifier/derive"
)

func opened(t *testing.T, c *bundle.Case) *Box {
	b := Open(t.Context(), c, nil, derive.Released(), "A synthetic case.")
	t.Cleanup(b.Close)
	return b
}

func TestEpisodesAndFindings(t *testing.T) {
	c := casetest.Honest(casetest.Told, casetest.Large)
	e := &c.Triage.Episodes[0]
	e.Steps = slices.Repeat(e.Steps, 11)
	expect(t, opened(t, c), []exchange{
		{"episode", `{}`, nil, `"total":1,"episodes":[{"episode":1,"title":"The break-in",`},
		{"episode", `{"number":1}`, nil, `"findings":[2]}],"next":{"skip":20}}`},
		{"episode", `{"number":1,"skip":21}`, nil, `"count":1,"record":4,"host":"` + string(e.Steps[1].Host.Quote.Value.Value)},
		{"findings", `{"after":1}`, nil, `"number":2,`},
		{"findings", `{"record":999}`, nil, `"matches":0,"findings":[]`},
		{"overview", ``, nil, `"not kept in the case, and not searched, since its originals were not given":994`},
		{"search", `{"text":"nowhere"}`, nil, "994 records of the evidence were not searched"},
	})
	// A model's agents get the rules' episodes, whose findings have other numbers than their own case's.
	own := &bundle.Case{Records: c.Records}
	if got := string(ask(t, New(claim.NewView(own, derive.Released()), c, nil), "episode", `{"number":1}`).JSON); !strings.Contains(got, `"statement":`) || strings.Contains(got, `"findings":`) {
		t.Errorf("the agents are shown %s", got)
	}
}

func TestAnIndexThatWasNotFinishedGivesNoAnswer(t *testing.T) {
	ended, end := context.WithCancel(t.Context())
	end()
	b := Open(ended, casetest.Honest(), nil, derive.Released(), "")
	defer b.Close()
	for tool, arguments := range map[string]string{"search": `{"text":"nowhere"}`, "count": `{"by":"@host"}`, "timeline": `{}`, "entity": `{"value":"x"}`} {
		if r, err := b.Call(t.Context(), tool, []byte(arguments)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v, %s", tool, err, r.JSON)
		}
	}
	if r := ask(t, b, "overview", ""); !strings.HasPrefix(string(r.JSON), caution) {
		t.Errorf("the overview needs no index, and is %s", r.JSON)
	}
}
