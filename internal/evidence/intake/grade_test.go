package intake_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/intake"
	. "exhibit/internal/testkit/guidetest"
)

func TestEveryGradeIsAccountedFor(t *testing.T) {
	var rows []Row
	want := map[bundle.Text]bundle.Label{}
	for i, c := range []struct {
		cells []string
		want  bundle.Label
	}{
		{[]string{"TruePositive", "TruePositive"}, bundle.TruePositive},
		{[]string{" false positive", "", "FALSE_POSITIVE"}, bundle.FalsePositive},
		{[]string{"NaN", "BenignPositive"}, bundle.BenignPositive},
		{[]string{"", "#N/A"}, ""},
		{[]string{"TruePositive", "FalsePositive"}, ""},
		{[]string{"Inconclusive"}, ""},
		{[]string{"BenignPositive", "2"}, ""},
	} {
		want[bundle.Text(fmt.Sprint("1/", i))] = c.want
		for _, cell := range c.cells {
			rows = append(rows, Row{"IncidentId": fmt.Sprint(i), "IncidentGrade": cell})
		}
	}
	// The conflict is between the two files.
	inputs := []collection.Input{Input("a.csv", CSV(rows[:10]...)), Input("b.csv", CSV(rows[10:]...))}
	set, err := intake.Read(t.Context(), inputs, intake.Options{Grades: true})
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	if got := gradesIn(t, set); !maps.Equal(got, want) {
		t.Errorf("the grades are %q", got)
	}
	if got := set.Grading(); got != (intake.Grading{
		Graded: 3, Ungraded: 1, Conflicting: 1, Unknown: 2, FirstConflict: "1/4", FirstUnknown: `"Inconclusive", on line 3 of b.csv`,
	}) {
		t.Error(got)
	}
}

func TestGradesNeedOneColumn(t *testing.T) {
	for want, names := range map[string][2]string{"no column IncidentGrade": {"IncidentGrade", "Verdict"}, "IncidentGrade twice": {"Usage", "incident_grade"}} {
		file := strings.Replace(string(CSV(R(""))), names[0], names[1], 1)
		if _, err := intake.Read(t.Context(), []collection.Input{Input("a.csv", []byte(file))}, intake.Options{Grades: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func gradesIn(t *testing.T, set *intake.Set) map[bundle.Text]bundle.Label {
	t.Helper()
	grades := map[bundle.Text]bundle.Label{}
	for in, err := range set.Incidents() {
		if err != nil {
			t.Fatal(err)
		}
		grades[in.ID] = set.Grade(in)
	}
	return grades
}

func TestVendorsGrades(t *testing.T) {
	const attack, benign, mistaken = bundle.TruePositive, bundle.BenignPositive, bundle.FalsePositive
	defender := func(day int, grade string, alerts ...string) string {
		for i, a := range alerts {
			alerts[i] = fmt.Sprintf(`{"id":"a%d","classification":%q}`, i, a)
		}
		return fmt.Sprintf(`{"id":"1","incidentWebUrl":"u","lastUpdateDateTime":"2024-03-0%dT00:00:00Z","classification":%q,"alerts":[%s]}`, day, grade, strings.Join(alerts, ","))
	}
	sentinel := func(grade string) string {
		return `{"name":"1","properties":{"title":"t","incidentNumber":1,"classification":"` + grade + `"}}`
	}
	ocsf := func(verdict string) string { return `{"class_uid":2004,"finding_info":{"uid":"1"},` + verdict + `}` }
	const table = "IncidentName,IncidentNumber,Title,Severity,Classification,LastModifiedTime [UTC]\n"
	for name, c := range map[string]struct {
		want  bundle.Label
		files []string
	}{
		"expected activity":          {benign, []string{defender(1, "informationalExpectedActivity")}},
		"not classified":             {"", []string{defender(1, "unknown", "unknown")}},
		"the incident's own answer":  {mistaken, []string{defender(1, "falsePositive", "unknown", "informationalExpectedActivity")}},
		"dismissed, with an attack":  {"", []string{defender(1, "falsePositive", "truePositive")}},
		"an attack among its alerts": {attack, []string{defender(1, "unknown", "falsePositive", "truePositive", "unknown")}},
		"every alert dismissed":      {mistaken, []string{defender(1, "unknown", "falsePositive", "falsePositive")}},
		"an alert left open":         {"", []string{defender(1, "unknown", "falsePositive", "unknown")}},
		"graded again":               {attack, []string{defender(2, "truePositive"), defender(1, "falsePositive")}},
		"reopened":                   {"", []string{defender(1, "falsePositive"), defender(2, "unknown")}},
		"two answers at one time":    {"", []string{defender(1, "falsePositive"), defender(1, "truePositive")}},
		"merged":                     {"", []string{strings.Replace(defender(1, "falsePositive", "unknown"), "{", `{"redirectIncidentId":"2",`, 1)}},
		"a page of several":          {attack, []string{`{"@odata.nextLink":"u","value":[` + defender(1, "truePositive") + "]}"}},
		"Sentinel's":                 {benign, []string{sentinel("BenignPositive")}},
		"undetermined":               {"", []string{sentinel("Undetermined")}},
		"OCSF's number":              {mistaken, []string{ocsf(`"verdict_id":1.0`)}},
		"OCSF's word":                {benign, []string{ocsf(`"verdict":"Test"`)}},
		"only suspicious":            {"", []string{ocsf(`"verdict_id":4`)}},
		"an OCSF incident":           {attack, []string{`{"class_uid":2005,"verdict_id":2,"finding_info_list":[{"uid":"1"},{"uid":"2"}]}`}},
		"Defender's portal":          {benign, []string{"Incident name,Incident Id,Severity,Classification\nt,1,low,\"Informational, expected activity\"\n"}},
		"Sentinel's table":           {attack, []string{table + "1,7,t,Low,TruePositive,3/1/2024 10:00\n1,7,t,Low,FalsePositive,2/28/2024 10:00\n"}},
	} {
		var inputs []collection.Input
		for i, file := range c.files {
			inputs = append(inputs, Input(fmt.Sprint(i), []byte(file)))
		}
		set, err := intake.Read(t.Context(), inputs, intake.Options{Grades: true})
		if err != nil {
			t.Fatal(name, err)
		}
		if got := gradesIn(t, set); !maps.Equal(got, map[bundle.Text]bundle.Label{"1": c.want}) || set.Grading().Unknown > 0 {
			t.Errorf("%s: %q, %s", name, got, set.Grading())
		}
		set.Close()
	}
}
