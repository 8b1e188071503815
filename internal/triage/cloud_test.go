package triage

import (
	"strings"
	"testing"

	"exhibit/internal/detect/sigma"
)

func TestARefusedCallIsNotToldAsDone(t *testing.T) {
	const call = `{"eventTime":"2024-03-01T10:00:00Z","eventSource":"cloudtrail.amazonaws.com","eventName":"StopLogging","sourceIPAddress":"203.0.113.9"`
	for end, want := range map[string]string{
		`}`:                            "CloudTrail logging stopped. ",
		`,"errorCode":"AccessDenied"}`: "CloudTrail logging stopped (the attempt failed). ",
	} {
		if got := statements(judgeOne(t, synthetic(call+end), Settings{Rules: sigma.Builtin()})); !strings.Contains(got, want) {
			t.Errorf("want %q in %s", want, got)
		}
	}
}
