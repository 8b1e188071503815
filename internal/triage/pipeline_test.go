package triage

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/google/jsonschema-go/jsonschema"

	"exhibit/bundle"
	"exhibit/cmd/exhibit/demo"
	"exhibit/internal/detect/claim"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/testkit/corpus"
	. "exhibit/internal/testkit/guidetest"
	"exhibit/internal/testkit/testenv"
	"exhibit/internal/triage/agent"
	"exhibit/internal/triage/alerts"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

var policy = derive.Released()

func runAll(t *testing.T, inputs ...collection.Input) []*bundle.Case {
	t.Helper()
	return runWith(t, &Settings{Policy: policy, Marking: "TLP:CLEAR", Synthetic: true}, inputs...)
}

func runWith(t *testing.T, s *Settings, inputs ...collection.Input) (cases []*bundle.Case) {
	t.Helper()
	set, err := intake.Read(t.Context(), inputs, intake.Options{Reading: collection.Options{Originals: true}})
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	for in, err := range set.Incidents() {
		if err != nil {
			t.Fatal(err)
		}
		c, err := Begin(t.Context(), in, s)
		if err != nil {
			t.Fatal(err)
		}
		c.Revision, c.Seed = 1, bundle.Digest{1}
		rejudge(c.Case)
		cases = append(cases, c.Case)
	}
	return cases
}

// rejudge has the builtin agents fill in the steps after intake, whatever that says.
func rejudge(c *bundle.Case) {
	d := &Draft{Case: c}
	for i, kinds := range coverage.KindsOf(c) {
		d.count(i, kinds, kinds.Total().Read)
	}
	(&Settings{Policy: policy}).judgeByRules(d, func() time.Time { return corpus.Now }, func(int) {})
}

func runRows(t *testing.T, rows ...string) *bundle.Case {
	t.Helper()
	return runAll(t, Input("a.csv", CSV(each(rows, R)...)))[0]
}

// seal also shows that the verifier derives what the pipeline did.
func seal(t *testing.T, c *bundle.Case) *bundle.Bundle {
	t.Helper()
	data, err := bundle.Seal(c, corpus.Key("sealer"))
	if err != nil {
		t.Fatal(err)
	}
	r := verifier.Verify(data, verifier.Options{})
	if result, checks := r.Answer(verifier.Follows); result != verifier.Pass {
		t.Fatalf("the case does not follow: %+v", checks)
	}
	return r.Bundle
}

func decision(c *bundle.Case) string {
	words := []string{string(c.Triage.Label), string(c.Challenge.Verdict)}
	for _, a := range c.Remediation.Actions {
		words = append(words, a.Name+":"+string(a.Target.Quote.Value.Value))
	}
	return strings.Join(words, " ")
}

const (
	later       = " Timestamp=2024-06-02T10:00:00Z"
	badFile     = "EntityType=File Sha256=11 LastVerdict=Malicious"
	testFile    = "EntityType=File Sha256=12 LastVerdict=Malicious ThreatFamily=EICAR_Test_File"
	cleanURL    = "EntityType=Url Url=13 LastVerdict=NoThreatsFound"
	cleanMail   = "EntityType=MailMessage LastVerdict=NoThreatsFound"
	oddUser     = "EntityType=User AccountUpn=14 SuspicionLevel=Suspicious"
	hitDevice   = "EntityType=Machine DeviceName=15 EvidenceRole=Impacted"
	secondAlert = " AlertId=4"
)

func TestBuiltinDecisions(t *testing.T) {
	for _, c := range []struct {
		why, want string
		rows      []string
	}{
		{"a bare alert", "Inconclusive accept monitor:2", []string{""}},
		{"a technique alone", "Inconclusive accept monitor:2", []string{"MitreTechniques=T1486 Category=Ransomware"}},
		{"suspicion alone", "Inconclusive accept monitor:2", []string{oddUser}},
		{"an undecided sign-in", "Inconclusive accept ask_user:14", []string{oddUser + " EvidenceRole=Impacted"}},
		{"a block list", "Inconclusive accept monitor:2", []string{"ThreatFamily=CustomEnterpriseBlock"}},
		{"a malicious file", "TruePositive accept quarantine_file:11", []string{badFile, badFile, hitDevice}},
		{"a malicious process", "TruePositive accept kill_process:16", []string{"EntityType=Process FileName=16 Sha256=17 LastVerdict=malicious"}},
		{"an attacker", "TruePositive accept block_ip:18", []string{"EntityType=Ip IpAddress=18 Roles=Attacker", "EntityType=Ip IpAddress=19"}},
		{"our own address", "TruePositive accept monitor:2", []string{"EntityType=Ip IpAddress=18 Roles=Compromised"}},
		{"a compromised account", "TruePositive accept revoke_sessions:14 reset_password:14", []string{oddUser + " Roles=Source;Compromised"}},
		{"ransomware", "TruePositive escalate isolate_host:15 quarantine_file:11", []string{badFile + " Category=Ransomware", badFile + " Category=Ransomware", hitDevice + " Category=Ransomware"}},
		{"stages that share an account", "TruePositive accept monitor:2", []string{oddUser, oddUser + secondAlert + " Category=Exfiltration"}},
		{"stages that share nothing", "Inconclusive accept monitor:2", []string{oddUser, oddUser + secondAlert + " Category=Exfiltration AccountUpn=20"}},
		{"stages that share a placeholder", "Inconclusive accept monitor:2", []string{
			oddUser + " AccountUpn=NaN ThreatFamily=NA", oddUser + secondAlert + " Category=Exfiltration AccountUpn=NaN",
		}},
		{"discovery as a stage", "Inconclusive accept monitor:2", []string{oddUser, oddUser + secondAlert + " Category=Discovery"}},
		{"a test file", "BenignPositive accept close:2", []string{testFile, hitDevice + " LastVerdict=Suspicious"}},
		{"a test file beside a real one", "TruePositive accept quarantine_file:11", []string{testFile, badFile}},
		{"a test file and an open alert", "Inconclusive accept monitor:2", []string{testFile, secondAlert}},
		{"junk beside a real family", "TruePositive accept monitor:2", []string{"ThreatFamily=?", "ThreatFamily=Emotet"}},
		{"a name like a test's", "TruePositive accept monitor:2", []string{"ThreatFamily=EICAR_Test_File.B"}},
		{"cleared", "FalsePositive accept close:2", []string{cleanURL, cleanMail, hitDevice}},
		{"one kind of evidence cleared", "Inconclusive accept monitor:2", []string{cleanURL, cleanURL + " Url=22", hitDevice}},
		{"cleared and suspicious", "Inconclusive accept monitor:2", []string{cleanURL, cleanMail, oddUser}},
		{"cleared and an open alert", "Inconclusive accept monitor:2", []string{cleanURL, cleanMail, secondAlert}},
		{"cleared afterwards", "TruePositive reject quarantine_file:11", []string{badFile, badFile + secondAlert + later + " LastVerdict=NoThreatsFound"}},
		{"cleared before", "TruePositive accept quarantine_file:11", []string{badFile + secondAlert + later, badFile + " LastVerdict=NoThreatsFound"}},
	} {
		t.Run(c.why, func(t *testing.T) {
			sealed := seal(t, runRows(t, c.rows...)).Case
			if got := decision(sealed); got != c.want || sealed.Gate.Route != bundle.Review {
				t.Errorf("got %q (%s), want %q", got, sealed.Gate.Route, c.want)
			}
		})
	}
}

func TestCleanEvidenceInNoAlertIsNotDismissed(t *testing.T) {
	// The synthetic alert has no id, so its evidence belongs to none.
	const export = `{"@odata.context":"https://graph.microsoft.com/v1.0/$metadata#security/incidents","value":[{
		"id":"7","incidentWebUrl":"https://security.example/7","displayName":"x","createdDateTime":"2026-01-01T00:00:00Z",
		"alerts":[{"title":"y","evidence":[{"@odata.type":"#microsoft.graph.security.urlEvidence","url":"http://a.example","verdict":"noThreatsFound"}]}]}]}`
	if got := decision(seal(t, runAll(t, Input("a.json", []byte(export)))[0]).Case); got != "Inconclusive accept monitor:7" {
		t.Error(got)
	}
}

func TestAnAlertWithNoIDKeepsAnIncidentOpen(t *testing.T) {
	const export = `{"@odata.context":"https://graph.microsoft.com/v1.0/$metadata#security/incidents","value":[{
		"id":"7","incidentWebUrl":"https://security.example/7","displayName":"x","createdDateTime":"2026-01-01T00:00:00Z",
		"alerts":[%s{"id":"a","title":"y","evidence":[
			{"@odata.type":"#microsoft.graph.security.urlEvidence","url":"http://a.example","verdict":"noThreatsFound"},
			{"@odata.type":"#microsoft.graph.security.ipEvidence","ipAddress":"203.0.113.9","verdict":"noThreatsFound"}]}]}]}`
	for other, want := range map[string]bundle.Label{"": bundle.FalsePositive, `{"title":"z"},`: bundle.Inconclusive} {
		if got := seal(t, runAll(t, Input("a.json", fmt.Appendf(nil, export, other)))[0]).Case.Triage.Label; got != want {
			t.Errorf("beside %q, the synthetic incident is %s", other, got)
		}
	}
}

func TestAResponseIsCapped(t *testing.T) {
	var rows []string
	for i := range 20 {
		rows = append(rows, fmt.Sprint(badFile, " Sha256=", 100+i))
	}
	if got := len(runRows(t, rows...).Remediation.Actions); got != agent.MostActions {
		t.Errorf("%d actions", got)
	}
}

func TestCorrelationAndGraph(t *testing.T) {
	c := runRows(t,
		"EntityType=Ip IpAddress=18 Roles=Attacker", "EntityType=User AccountUpn=14 AccountSid=21",
		"EntityType=User AccountUpn=14 Category=Malware"+secondAlert, hitDevice+" Category=Malware"+secondAlert,
		"EntityType=Url AlertId=5"+later,
	)
	s := &c.Correlation
	path := each(s.Graph.Value.Path, func(e bundle.Entity) bundle.Text { return e.Value })
	gaps := each(s.Gaps, func(gap bundle.Part[bundle.Text]) bundle.Text { return gap.Value })
	got := fmt.Sprint(s.Grouping.Value.Clusters, path, s.Graph.Value.PathConfidence, len(s.Graph.Value.Blast), gaps)
	if want := "[[1 3] [5]] [18 14 15] 4500 3 [No file or process is named in 1 alert about code that ran. A URL has no value, in 1 record.]"; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestTheAnswerChangesNothing(t *testing.T) {
	sealedWith := func(answer string) []byte {
		// A second incident keeps the original, which has the answer, out of the bundle.
		c := runAll(t, Input("a.csv", CSV(R(oddUser+" "+answer), R("OrgId=9"))))[0]
		c.Intake.Sources[0].File.Value.SHA256, c.Intake.Sources[0].File.Value.Size = bundle.Digest{}, 0
		data, err := bundle.Seal(c, corpus.Key("sealer"))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	if !bytes.Equal(sealedWith("IncidentGrade=TruePositive ActionGrouped=IsolateDevice ActionGranular=isolateresponse"), sealedWith("")) {
		t.Error("the analyst's answer reaches the bundle")
	}
}

func TestBuiltinRepliesMatchTheSchemas(t *testing.T) {
	published := func(stage string) (*jsonschema.Resolved, error) {
		var s jsonschema.Schema
		if err := json.Unmarshal([]byte(testenv.Read(t, "docs/schemas/"+stage+".json")), &s); err != nil {
			return nil, err
		}
		return s.Resolve(nil)
	}
	var generated bytes.Buffer
	_ = Generate(&generated, 20, 400, 1)
	for _, c := range runAll(t, demo.Input(), Input("generated.csv", generated.Bytes())) {
		seal(t, c)
		a := alerts.New(claim.NewView(c, policy))
		for stage, reply := range map[string]any{
			"detection": a.Detect(), "correlation": a.Correlate(), "investigation": a.Investigate(),
			"triage": a.Triage(), "remediation": a.Remediate(), "challenge": a.Challenge(),
		} {
			var instance any
			encoded, _ := json.Marshal(reply)
			schema, err := published(stage)
			if err == nil && json.Unmarshal(encoded, &instance) == nil {
				err = schema.Validate(instance)
			}
			if err != nil || instance == nil {
				t.Fatalf("%s: %v\n%s", stage, err, encoded)
			}
		}
	}
}

func TestFalseClaimsAreSealedAsRejected(t *testing.T) {
	c := runRows(t, badFile)
	g := (&Settings{Policy: policy}).grounder(c)
	g.rules = alerts.New(g.View)
	invented := claim.Quote{Record: 1, Field: "Sha256", Value: "99"}
	said := func(absence *bundle.Query, quotes ...claim.Quote) claim.Finding {
		return claim.Finding{Rule: "claim", Severity: bundle.High, Quotes: quotes, Absence: absence}
	}
	present := &bundle.Query{Match: []bundle.Condition{{Field: "Sha256", Operator: bundle.Equals, Values: []bundle.Text{"11"}}}}
	g.investigation(agent.Investigation{Findings: []claim.Finding{said(nil, invented), said(nil, claim.Quote{Record: 7}), said(nil), said(present)}})
	g.triage(agent.Triage{Label: bundle.TruePositive, RestsOn: []int{2, 44}})
	g.remediation(agent.Remediation{Actions: []agent.Action{{Name: "Wipe host 10.0.0.1", Target: invented}}})
	g.challenge(agent.Challenge{Verdict: bundle.Accept})
	c.Gate = policy.Gate(c)

	sealed := seal(t, c).Case
	for i, f := range sealed.Investigation.Findings {
		if f.Status != bundle.Quarantined {
			t.Errorf("claim %d is %s", i+1, f.Status)
		}
	}
	if got := decision(sealed); got != "TruePositive reject uncatalogued:99" {
		t.Error(got)
	}
}

func TestChallengerObjectsOnEachGround(t *testing.T) {
	for _, c := range []struct {
		row     string
		edit    func(*bundle.Case)
		ground  bundle.Ground
		verdict bundle.Verdict
	}{
		{badFile, func(c *bundle.Case) { c.Triage.Label = bundle.FalsePositive }, bundle.EvidenceContradicts, bundle.Reject},
		{"", func(c *bundle.Case) { c.Triage.Label = bundle.TruePositive }, bundle.EvidenceContradicts, bundle.Reject},
		{testFile, func(c *bundle.Case) { c.Detection.Severity = bundle.Critical }, bundle.StepsContradict, bundle.Reject},
		{badFile, func(c *bundle.Case) { c.Detection.Severity = bundle.Informational }, bundle.StepsContradict, bundle.Reject},
		{badFile, func(c *bundle.Case) { c.Remediation.Actions[0].Name = "isolate_server" }, bundle.OutOfProportion, bundle.Escalate},
		{badFile, func(c *bundle.Case) { c.Triage.Confidence = 9900 }, bundle.Miscalibrated, bundle.Escalate},
	} {
		steps := runRows(t, c.row)
		c.edit(steps)
		reply := alerts.New(claim.NewView(steps, policy)).Challenge()
		if reply.Verdict != c.verdict || !slices.ContainsFunc(reply.Objections, func(o agent.Objection) bool { return o.Ground == c.ground }) {
			t.Errorf("want %s on %s, got %+v", c.verdict, c.ground, reply)
		}
	}
}
