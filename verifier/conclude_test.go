package verifier

import "testing"

func TestAnOptionalCheckCountsOnlyWhenItFails(t *testing.T) {
	for _, id := range optional {
		for result, want := range map[Result]Result{Pass: Pass, Unknown: Pass, Fail: Fail} {
			r := &Report{Checks: []Check{pass(CheckSeal, "Sound."), {ID: id, Result: result}}}
			if r.conclude(&Options{AllowWithheld: true}); r.Result != want {
				t.Errorf("%s is %s, and the report %s; want %s", id, result, r.Result, want)
			}
		}
	}
}
