package report_test

import (
	"testing"

	"exhibit/bundle"
	"exhibit/site/report"
)

func TestACaseHasATitle(t *testing.T) {
	record := func(pairs ...bundle.Text) bundle.Part[bundle.Record] {
		var r bundle.Record
		for i := 0; i < len(pairs); i += 2 {
			r.Fields = append(r.Fields, bundle.Field{Name: pairs[i], Value: pairs[i+1]})
		}
		return bundle.Hold(r)
	}
	alerts := func(records ...bundle.Part[bundle.Record]) bundle.Case { return bundle.Case{Records: records} }
	host := func(t bundle.Triage, findings ...bundle.Finding) bundle.Case {
		return bundle.Case{Intake: bundle.Intake{Kind: bundle.Collection}, Triage: t, Detection: bundle.Detection{Findings: findings}}
	}
	text, withheld := bundle.Hold[bundle.Text], bundle.Part[bundle.Text]{Withheld: true}
	episodes := []bundle.Episode{{Title: text("Password guessing")}, {Title: text("Lesser")}}
	refuted := bundle.Finding{Severity: bundle.Critical, Status: bundle.Refuted, Techniques: []string{"T1486"}, Statement: text("Files were encrypted.")}
	upheld := bundle.Finding{Severity: bundle.High, Status: bundle.Upheld, Techniques: []string{"T1110"}, Statement: text("Logons failed.")}
	for want, c := range map[string]bundle.Case{
		"Break‹U+202E›-in":                           host(bundle.Triage{Title: &bundle.Passage{Text: text("Break\u202e-in")}, Episodes: episodes}),
		"Password guessing":                          host(bundle.Triage{Episodes: episodes}, upheld),
		"Logons failed":                              host(bundle.Triage{}, refuted, upheld),
		"Signs of Brute Force":                       host(bundle.Triage{Title: &bundle.Passage{Text: withheld}, Episodes: []bundle.Episode{{Title: withheld}}}, refuted, upheld),
		"A collection of evidence":                   host(bundle.Triage{Episodes: []bundle.Episode{{Title: withheld}}}),
		"Nothing of medium weight or more was found": host(bundle.Triage{}, refuted),
		"The whole":                                  alerts(record("Level", "alert", "Title", "A piece"), record("Level", "incident", "Title", "The whole")),
		"First, and 1 more alert":                    alerts(record("AlertId", "1", "Title", "First"), record("AlertId", "2", "Title", "Second")),
		"An incident’s alerts":                       alerts(bundle.Part[bundle.Record]{Withheld: true}),
		"2 alerts of initial access, command and control": alerts(record("AlertId", "1", "AlertTitle", "194", "Category", "InitialAccess"),
			record("AlertId", "1", "Category", "InitialAccess"), record("AlertId", "2", "Category", "CommandAndControl")),
	} {
		if got := report.CaseTitle(&c); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}
