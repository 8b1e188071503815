package demo

import (
	"context"
	"fmt"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence/guide"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage/history"
)

// pastAlerts are the samples' detectors, and how many made-up past cases of each
// were graded true, benign and false.
var pastAlerts = []struct {
	history.Kind
	graded [len(intake.Grades)]int
}{
	{history.Kind{Detector: "11", Title: "Link in mail was clicked", Category: "InitialAccess"}, [...]int{14, 3, 5}},
	{history.Kind{Detector: "14", Title: "Files were encrypted", Category: "Ransomware"}, [...]int{6, 0, 0}},
	{history.Kind{Detector: "21", Title: "Malware was detected", Category: "Malware"}, [...]int{0, 180, 1}},
	{history.Kind{Detector: "31", Title: "Mail was reported as phishing", Category: "InitialAccess"}, [...]int{0, 2, 141}},
	{history.Kind{Detector: "41", Title: "Sign-in from an unfamiliar place", Category: "InitialAccess"}, [...]int{9, 41, 12}},
	{history.Kind{Detector: "52", Title: "Unusual amount of data was downloaded", Category: "Exfiltration"}, [...]int{11, 2, 0}},
	{history.Kind{Detector: "53", Title: "Network scan", Category: "Discovery"}, [...]int{1, 30, 2}},
}

// History returns a history that is trained on made-up past cases.
func History(ctx context.Context) (*history.Model, error) {
	start := time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)
	var examples []history.Example
	for _, alert := range pastAlerts {
		fields := []bundle.Field{{Name: "DetectorId", Value: alert.Detector}, {Name: "AlertTitle", Value: alert.Title}, {Name: "Category", Value: alert.Category}}
		for grade, count := range alert.graded {
			for range count {
				n := len(examples) + 1
				record := bundle.Hold(bundle.Record{Kind: guide.Kind, Time: start.Add(time.Duration(n) * time.Hour), Fields: fields})
				id := bundle.Text(fmt.Sprintf("example/past-%d", n))
				examples = append(examples, history.NewExample(guide.Kind, id, []bundle.Part[bundle.Record]{record}, intake.Grades[grade]))
			}
		}
	}
	model, _, err := history.Train(ctx, examples, true)
	return model, err
}
