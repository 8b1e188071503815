//go:build unix

package main

import (
	"net/http/httptest"
	"sync"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/testenv"
	"exhibit/internal/testkit/tsatest"
	"exhibit/verifier"
)

func TestProcessesAtOnceDoNotForkTheLog(t *testing.T) {
	testenv.Slow(t)
	d := newDesk(t)
	authority := httptest.NewServer(tsatest.New())
	defer authority.Close()
	d.exhibit("run first.csv -o out")
	d.writeIncidents("third.csv", 3, 8, "Exfiltration")
	before := d.log("out")
	// No other command revises this case.
	var kept bundle.CaseKey
	for _, b := range d.copies("out", bundle.CasesDir) {
		if b.Case.Intake.Incident.Value == "1/0" {
			kept = b.Case.Key
		}
	}
	review := "review out/" + bundle.BundlePath(kept) + " --approve --name Ada --key reviewer.key"
	var all sync.WaitGroup
	for _, args := range []string{"run second.csv -o out", "run third.csv -o out", "anchor out --tsa " + authority.URL, review, review, "publish out -o public"} {
		all.Go(func() {
			cmd := d.command(args)
			if err := cmd.Run(); err != nil {
				t.Errorf("exhibit %s: %v\n%s", args, err, cmd.Stderr)
			}
		})
	}
	all.Wait()
	log := d.log("out")
	if result, faults := d.audit("out"); result != verifier.Pass || len(log.Entries) != 4+4+5 || !log.Extends(before) || !log.Extends(d.log("public")) {
		t.Errorf("%d revisions: %s %s", len(log.Entries), result, faults)
	}
	if b := d.copies("out", bundle.CasesDir)[kept.String()+".zip"]; len(b.Reviews()) != 1 || len(must(b.Addenda())) != 2 {
		t.Errorf("%d reviews among %d addenda", len(b.Reviews()), len(must(b.Addenda())))
	}
}
