package examples

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"exhibit/internal/testkit/testenv"
)

// A graph is a mock of Microsoft Graph, which lists the day's synthetic incidents in pages.
type graph struct {
	mu        sync.Mutex
	incidents []string
	isDown    bool
}

func (g *graph) set(isDown bool, incidents ...string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.isDown, g.incidents = isDown, incidents
}

func (g *graph) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	const pageSize = 25
	g.mu.Lock()
	defer g.mu.Unlock()
	skip, _ := strconv.Atoi(r.URL.Query().Get("$skip"))
	if r.Header.Get("Authorization") != "Bearer token" || g.isDown && skip > 0 || skip == 0 && !strings.HasPrefix(r.URL.Query().Get("$filter"), "lastUpdateDateTime ge 2") {
		http.Error(w, `{"error":{"code":"Forbidden","message":"No."}}`, http.StatusForbidden)
		return
	}
	next := ""
	if skip+pageSize < len(g.incidents) {
		next = fmt.Sprintf(`"@odata.nextLink":"http://%s/security/incidents?$skip=%d",`, r.Host, skip+pageSize)
	}
	_, _ = fmt.Fprintf(w, `{%s"value":[%s]}`, next, strings.Join(g.incidents[skip:min(skip+pageSize, len(g.incidents))], ","))
}

// What each kind of alert has besides its detector.
var alertKinds = map[string]string{
	"test":    `"threatFamilyName":"EICAR_Test_File"`,
	"scanner": `"category":"Discovery"`,
	"implant": `"evidence":[{"@odata.type":"#microsoft.graph.security.ipEvidence","ipAddress":"secret-value","verdict":"malicious"}]`,
}

func incidentOn(day, id int, detectors ...string) string {
	when, alerts := fmt.Sprintf("2024-03-0%dT10:00:00Z", day), []string{}
	for i, detector := range detectors {
		alerts = append(alerts, fmt.Sprintf(`{"id":"%d-%d","title":"Odd","detectorId":%q,"createdDateTime":"2024-03-01T09:00:00Z",%s}`, id, i, detector, alertKinds[detector]))
	}
	return fmt.Sprintf(`{"id":"%d","incidentWebUrl":"u","tenantId":"t","displayName":"Odd","severity":"low","createdDateTime":"2024-03-01T10:%02d:00Z","lastUpdateDateTime":%q,"alerts":[%s]}`,
		id, id%60, when, strings.Join(alerts, ","))
}

type sealedCase struct {
	Incident, Label, Gate, Status, Bundle, Page string
	Revision                                    int
}

func TestDailyJob(t *testing.T) {
	for _, program := range []string{"curl", "jq", "shellcheck", "ssh-keygen"} {
		testenv.Program(t, program)
	}
	r, api := newRunner(t), new(graph)
	server := httptest.NewServer(api)
	t.Cleanup(server.Close)
	r.env["GRAPH_URL"], r.env["GRAPH_TOKEN"], r.env["JOB"] = server.URL, "token", must(filepath.Abs("daily.sh"))
	r.sh(`shellcheck "$JOB"
		go -C "$GITHUB_ACTION_PATH" build -trimpath -buildvcs=false -o "$RUNNER_TEMP/bin/" ./cmd/exhibit; echo "$RUNNER_TEMP/bin" >"$GITHUB_PATH"`)
	r.sh(`ssh-keygen -q -t ed25519 -N '' -f ada; { exhibit key --name sealer; exhibit key --key ada --name ada --reviewer; } >allowed_signers`)

	cases := map[int]sealedCase{}
	day := func(incidents ...string) (log string) {
		t.Helper()
		api.set(false, incidents...)
		log = r.sh(`"$JOB"`)
		for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(r.dir, "today.jsonl"))))) {
			var c sealedCase
			must(0, json.Unmarshal([]byte(line), &c))
			cases[must(strconv.Atoi(c.Incident))] = c
		}
		return log
	}
	want := func(id, revision int, label, gate string) {
		t.Helper()
		if c := cases[id]; c.Revision != revision || c.Label != label || c.Gate != gate {
			t.Fatalf("incident %d: %+v", id, c)
		}
	}
	review := func(id int, verdict string) {
		r.sh("exhibit review site/" + cases[id].Bundle + " --name Ada --key ada " + verdict)
	}

	// A quiet day, and then one on which nothing is known, so that nothing is closed.
	day()
	var first []string
	for id := 1; id <= 42; id++ {
		first = append(first, incidentOn(1, id, "test"))
	}
	day(append(first, incidentOn(1, 50, "scanner"))...)
	want(1, 1, "BenignPositive", "review")
	if log := day(); !strings.Contains(log, "There is no history yet") {
		t.Fatal(log)
	}

	// The reviews teach. A day that fails half way loses nothing.
	for id := 1; id <= 40; id++ {
		review(id, "--approve")
	}
	review(41, "--reject")
	second := []string{incidentOn(2, 101, "test"), incidentOn(2, 102, "test"), incidentOn(2, 103, "test"), incidentOn(2, 104, "scanner")}
	r.sh("echo 2024-03-01T00:00:00Z >since.txt")
	api.set(true, slices.Concat(first, second)...)
	if _, err := r.try(`"$JOB"`, nil); err == nil || r.sh("cat since.txt") != "2024-03-01T00:00:00Z\n" {
		t.Fatal("an export that was cut short went through")
	}
	if log := day(slices.Concat(first, second)...); !strings.Contains(log, "40 cases to learn from") {
		t.Fatal(log)
	}
	want(101, 1, "BenignPositive", "auto")
	want(41, 2, "BenignPositive", "review")
	if cases[104].Gate != "review" {
		t.Fatalf("an unknown detector: %+v", cases[104])
	}

	// One closed incident grows into an attack, and takes in another. The reviews outlive yesterday's revisions.
	merged := strings.Replace(incidentOn(3, 102), "{", `{"redirectIncidentId":"101",`, 1)
	if log := day(incidentOn(3, 101, "test", "implant"), merged); !strings.Contains(log, "40 cases to learn from") || !strings.Contains(log, "closed by the gate and not reviewed") {
		t.Fatal(log)
	}
	if cases[101].Revision != 2 || cases[101].Gate != "review" || cases[102].Revision != 2 || cases[102].Gate != "review" {
		t.Fatalf("%+v\n%+v", cases[101], cases[102])
	}
	r.sh(fmt.Sprintf("exhibit show site/%s | grep 'Merged into.*101'; exhibit show site/%[1]s --json | grep 'mergedInto.:.101'; grep -q 'Merged into' site/%s", cases[102].Bundle, cases[102].Page))

	// A close that a human has checked teaches too, and a merged incident does not.
	review(103, "--approve")
	review(102, "--approve")
	if log := day(incidentOn(4, 105, "test")); !strings.Contains(log, "41 cases to learn from") || !strings.Contains(log, "1 case merged into another") {
		t.Fatal(log)
	}
	want(105, 1, "BenignPositive", "auto")
	r.sh(fmt.Sprintf(`exhibit verify site --trust allowed_signers; exhibit replay site/%s --history team.history
		exhibit show site/%[1]s | grep 'Error rate: When later incidents'
		if grep -rq secret-value public; then exit 1; fi`, cases[105].Bundle))
}
