package model_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/llmtest"
	"exhibit/internal/triage/model"
)

// lastPrompts returns each task's last user prompt.
func lastPrompts(s *llmtest.Server) map[string]string {
	prompts := map[string]string{}
	for _, r := range s.Requests() {
		prompts[r.Task()] = r.User
	}
	return prompts
}

func TestEachPromptHoldsWhatItsAgentJudges(t *testing.T) {
	// The records that matter come after many that do not, and one clue lies deep in a long value.
	var rows []string
	for i := range 300 {
		rows = append(rows, fmt.Sprintf("AlertId=%d EntityType=User AccountName=user%d", i%50, i))
	}
	const late = "Timestamp=2024-06-01T11:00:00Z AlertId=49 "
	j := jobOf(t, append(rows,
		late+"EntityType=Ip IpAddress=192.0.2.7 Roles=Attacker",
		late+"EntityType=Url City=Context Url="+strings.Repeat("pad/", 2000)+"before/deep-clue/after",
	)...).backedBy(bundle.TruePositive, 900)
	clue := j.quoteOf("Url")
	clue["value"] = "deep-clue"
	s := llmtest.Start(t, analyst{Label: "TruePositive"}.Script().
		At("correlation", replying(object{"keyRecords": []int{}, "gaps": []string{"a named gap"}})).
		At("investigation", replying(object{"findings": []object{findingOf(clue)}})))
	o := j.settle(t, configFor(t, s.OpenAI, 0))

	const hostile, finding, context = `"IpAddress":"192.0.2.7","Roles":"Attacker"`, "A scripted finding.", `before/deep-clue/after","City":"Context"`
	prompts := lastPrompts(s)
	for task, wanted := range map[string][]string{
		"detection":          {hostile, `"recordCount":302`},
		"correlation":        {hostile, finding, `"clusters":[[`, `"timeline":[`},
		"investigation_step": {hostile, finding, `"neighbours":[{`, "A scripted note."},
		"investigation":      {hostile, finding, `"neighbours":[{`},
		"triage":             {hostile, finding, context, "a named gap", `"predicts":"TruePositive"`, `"detectorGradedHere":{"true":0,"benign":41`},
		"remediation":        {hostile, context, `"label":"TruePositive"`, "Scripted reasons."},
		"challenge":          {hostile, finding, context, "a named gap", `"label":"TruePositive","percentSure":60`, `"name":"block_ip"`},
	} {
		for _, text := range wanted {
			if !strings.Contains(prompts[task], text) {
				t.Errorf("the %s prompt lacks %s", task, text)
			}
		}
		if size := len(prompts[task]); size > 16<<10 {
			t.Errorf("the %s prompt has %d bytes", task, size)
		}
	}
	for i, a := range o.Agents() {
		for n := 1; n <= len(o.Records); n++ {
			shown := slices.ContainsFunc(a.Calls, func(c bundle.Call) bool {
				return strings.Contains(string(c.Prompt.Value), fmt.Sprintf(`{\"record\":%d,\"fields\"`, n))
			})
			if listed := slices.ContainsFunc(a.Saw, func(span [2]int) bool { return span[0] <= n && n <= span[1] }); listed != shown {
				t.Errorf("%s: record %d is shown: %v; listed: %v", tasks[i], n, shown, listed)
			}
		}
	}
}

func TestNoAnalystsAnswerReachesAPrompt(t *testing.T) {
	searches := analyst{}.Script().At("investigation_step", func(r *llmtest.Request) llmtest.Response {
		calls := []object{{"tool": "search", "text": "Positive"}, {"tool": "record", "number": 1, "field": "IncidentGrade"}, {"tool": "timeline"}, {"tool": "finish"}}
		return llmtest.Reply(object{"note": "", "call": calls[10-r.Evidence().CallsLeft]})
	})
	sent := func(answers string) string {
		j, s := jobOf(t, attack[0]+answers, attack[1]+answers), llmtest.Start(t, searches)
		if original := j.begun.Intake.Sources[0].Original; original == nil || !strings.Contains(string(original.Value.Data), "ANSWER") {
			t.Fatal("the case does not hold the answer, so this shows nothing")
		}
		j.settle(t, configFor(t, s.OpenAI, 0))
		return strings.Join(each(s.Requests(), func(r *llmtest.Request) string { return r.System + r.User }), "\n")
	}
	one := sent(" IncidentGrade=TruePositive ActionGrouped=ANSWER-1 ActionGranular=ANSWER-2")
	if other := sent(" IncidentGrade=FalsePositive ActionGrouped=ANSWER-3"); one != other {
		t.Error("the prompts depend on the analyst's answer")
	}
	for _, secret := range []string{"ANSWER", "EXAMINERS-NOTE", "GRADED-FILE", "ActionGrouped"} {
		if strings.Contains(one, secret) {
			t.Errorf("a prompt holds %s", secret)
		}
	}
}

func TestPromptVersionGoesWithTheWording(t *testing.T) {
	s := llmtest.Start(t, closer.Script())
	closable(t).settle(t, configFor(t, s.OpenAI, 0))
	wording := slices.Compact(each(s.Requests(), func(r *llmtest.Request) string { return r.System }))
	sum := bundle.Sum([]byte(strings.Join(wording, "\n")))
	if got := fmt.Sprintf("%d %x", model.PromptVersion, sum[:6]); got != "2 42f3726674d3" {
		t.Errorf("the prompts have changed: raise PromptVersion, and pin them here (now %q)", got)
	}
}

func TestEstimateIsCloseToARun(t *testing.T) {
	j, s := closable(t), llmtest.Start(t, closer.Script())
	f := model.Estimate(j.baseline(), policy, "scripted")
	o, input := j.settle(t, configFor(t, s.OpenAI, 0)), 0
	for _, w := range o.Agents() {
		input += w.Tokens.Value.Input
	}
	if first := s.Requests()[0]; first.User != f.FirstPrompt.User || first.System != f.FirstPrompt.System || len(f.Records) != 4 {
		t.Error("the first prompt is not the one that is sent")
	}
	if f.Requests != 11 || f.Tokens.Input < input/2 || f.Tokens.Input > 2*input {
		t.Errorf("%d requests and %d tokens, against %d tokens", f.Requests, f.Tokens.Input, input)
	}
}
