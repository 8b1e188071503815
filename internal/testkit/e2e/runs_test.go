package e2e

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	. "exhibit/internal/testkit/guidetest"
	"exhibit/internal/testkit/testenv"
	"exhibit/internal/triage"
	"exhibit/site/batch"
	"exhibit/verifier"
)

// judged returns what each of a site's cases says, and its records without their places or order.
func judged(t *testing.T, dir string, outcomes map[bundle.Text]batch.Outcome) map[bundle.Text]string {
	t.Helper()
	all := map[bundle.Text]string{}
	for id, o := range outcomes {
		c := opened(t, dir, o.Case).Case
		var records []string
		for _, r := range c.Records {
			records = append(records, fmt.Sprintln(r.Value.Time, r.Value.Fields))
		}
		slices.Sort(records)
		all[id] = fmt.Sprintln(c.Triage.Label, o.Actions, len(c.Findings()), records)
	}
	return all
}

// oneByOne holds a site that is given some files run by run to one that is given them at once.
// It replays every nth case, and returns the number of cases and of their records.
func oneByOne(t *testing.T, files []collection.Input, nth int) (cases, records int) {
	t.Helper()
	dirs, latest := [2]string{filepath.Join(t.TempDir(), "by runs"), filepath.Join(t.TempDir(), "at once")}, [2]map[bundle.Text]batch.Outcome{{}, {}}
	run := func(site int, inputs ...collection.Input) (revised int) {
		for _, o := range runInto(t, dirs[site], "", inputs...) {
			if latest[site][o.Incident] = o; o.Status() != "unchanged" {
				revised++
			}
		}
		return revised
	}
	for _, f := range files {
		run(0, f)
	}
	run(1, files...)
	if revised := run(0, files...); revised > 0 {
		t.Errorf("the same files, given again at once, revised %d cases", revised)
	}
	byRuns, atOnce := judged(t, dirs[0], latest[0]), judged(t, dirs[1], latest[1])
	for i, id := range slices.Sorted(maps.Keys(atOnce)) {
		if records += latest[0][id].Records; byRuns[id] != atOnce[id] {
			t.Fatalf("incident %s, run by run:\n%s\nand at once:\n%s", id, byRuns[id], atOnce[id])
		}
		for site := 0; site < 2 && i%nth == 0; site++ {
			r, err := triage.Replay(t.Context(), opened(t, dirs[site], latest[site][id].Case), files, triage.ReplayOptions{})
			if err != nil || r.Result != verifier.Pass || !r.FromOriginals {
				t.Fatalf("replay of %s in %s: %+v, %v", id, dirs[site], r, err)
			}
		}
	}
	return len(byRuns), records
}

// Each day's synthetic export has some of an incident's alerts, and a few of those have changed.
func TestExportsRunByRunGiveWhatTheyGiveAtOnce(t *testing.T) {
	testenv.Slow(t)
	random := rand.New(rand.NewPCG(1, 2))
	var guide, defender []collection.Input
	for day := 1; day <= 5; day++ {
		var rows []Row
		var incidents []string
		for incident := range 25 {
			var alerts []string
			for _, alert := range random.Perm(3)[:random.IntN(3)] {
				changed, verdict := 1+random.IntN(day), []string{"Malicious", "Suspicious", "NoThreatsFound"}[random.IntN(3)]
				var evidence []string
				for _, host := range random.Perm(3)[:1+random.IntN(2)] {
					rows = append(rows, R(fmt.Sprintf("IncidentId=%d AlertId=%d EntityType=Ip IpAddress=203.0.113.%d Timestamp=2024-06-0%dT10:00:00.000Z LastVerdict=%s",
						incident, alert, host, changed, verdict)))
					evidence = append(evidence, fmt.Sprintf(`{"@odata.type":"#microsoft.graph.security.ipEvidence","ipAddress":"203.0.113.%d","verdict":%q}`, host, verdict))
				}
				alerts = append(alerts, fmt.Sprintf(`{"id":"a%d","incidentId":"%d","title":"Form %d","createdDateTime":"2024-06-01T09:00:00Z","lastUpdateDateTime":"2024-06-0%[3]dT09:00:00Z","evidence":[%s]}`,
					alert, incident, changed, strings.Join(evidence, ",")))
			}
			if alerts != nil {
				incidents = append(incidents, fmt.Sprintf(`{"@odata.type":"#microsoft.graph.security.incident","id":"%d","displayName":"Synthetic","alerts":[%s]}`, incident, strings.Join(alerts, ",")))
			}
		}
		guide = append(guide, Input(fmt.Sprint(day, ".csv"), CSV(rows...)))
		defender = append(defender, collection.AtPath(write(t, filepath.Join(t.TempDir(), fmt.Sprint(day, ".json")), []byte(`{"value":[`+strings.Join(incidents, ",")+`]}`))))
	}
	for name, files := range map[string][]collection.Input{"GUIDE": guide, "Defender": defender} {
		t.Run(name, func(t *testing.T) {
			if cases, _ := oneByOne(t, files, 1); cases < 20 {
				t.Errorf("%d cases", cases)
			}
		})
	}
}

func TestRealIncidentsDayByDay(t *testing.T) {
	table, err := csv.NewReader(bytes.NewReader(read(t, testenv.Data(t, "guide/guide_sample.csv")))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	cell := func(row []string, column string) string { return row[slices.Index(table[0], column)] }
	incidentOf := func(row []string) string { return cell(row, "OrgId") + "/" + cell(row, "IncidentId") }
	dayOf := func(row []string) string { return cell(row, "Timestamp")[:10] }
	firstDay, isLong, days := map[string]string{}, map[string]bool{}, map[string][][]string{}
	for _, row := range table[1:] {
		if first, seen := firstDay[incidentOf(row)]; !seen {
			firstDay[incidentOf(row)] = dayOf(row)
		} else if first != dayOf(row) {
			isLong[incidentOf(row)] = true
		}
	}
	for _, row := range table[1:] {
		if isLong[incidentOf(row)] {
			days[dayOf(row)] = append(days[dayOf(row)], row)
		}
	}
	var files []collection.Input
	for _, day := range slices.Sorted(maps.Keys(days)) {
		files = append(files, Input(day+".csv", Format(append(table[:1:1], days[day]...), ',')))
	}
	if cases, records := oneByOne(t, files, 10); cases != 246 || records != 2806 {
		t.Errorf("%d cases, with %d records", cases, records)
	}
}
