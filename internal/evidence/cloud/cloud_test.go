package cloud

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"exhibit/internal/evidence"
	"exhibit/internal/testkit/evidencetest"
	"exhibit/internal/testkit/testenv"
)

func TestNearMisses(t *testing.T) {
	event := lines(trailEvent)(acts[:1])
	for _, text := range []string{
		`{"eventTime":"2024-03-01T10:00:00Z","eventName":"click","user":"kim"}`,
		`{"timestamp":"2024-03-01T10:00:00Z","event_type":"alert","src_ip":"203.0.113.9"}`,
		`{"Records":[{"eventVersion":"2.1","eventSource":"aws:s3","eventTime":"2024-03-01T10:00:00Z","eventName":"ObjectCreated:Put","awsRegion":"x"}]}`,
		`{"id":"1","createdDateTime":"2024-03-01T10:00:00Z","userPrincipalName":"kim@example.test"}`,
		`{"Timestamp":"2024-03-01T10:00:00Z","ActionType":"ProcessCreated","DeviceName":"pc1"}`,
		`{"timestamp":"2024-03-01T10:00:00Z","logName":"projects/p/logs/stdout","insertId":"1"}`,
		`{"time":"2024-03-01T10:00:00Z","tenantId":"t","operationName":"Publish","category":"AdvancedHunting-DeviceEvents","properties":{"DeviceName":"pc1"}}`,
		`{"digestStartTime":"2024-03-01T10:00:00Z","logFiles":[{"s3Object":"a"}]}`,
		"Time,Operation,User\n2024-03-01T10:00:00Z,Read,kim\n",
		// Whoever can write one line of another log cannot make it a cloud's.
		strings.Repeat(`{"message":"hello"}`+"\n", 2) + `{"message":` + strconv.Quote(event) + "}",
	} {
		if r := evidencetest.Read(t, Readers, text); r.Format != "" {
			t.Errorf("%s was taken for %s", text, r.Format)
		}
	}
}

func TestAnEventCannotPassForAnother(t *testing.T) {
	forged := strconv.Quote(acts[1].fill(trailEvent))
	own := strings.Replace(trailEvent, "{", `{"User":"nobody","message":`+forged+",", 1)
	evidencetest.Read(t, Readers, lines(own)(acts[:1])).Want(t, 1, 0).Has(t, "User="+acts[0].user, "export.User=nobody", "utc=2024-03-01T10:00:00Z")

	row := `{"TimeGenerated":"$ISO","Operation":"Send","OfficeWorkload":"Exchange","Item":` + strconv.Quote(`{},"UserId":"nobody"`) + `}`
	evidencetest.Read(t, Readers, lines(row)(acts[:1])).Want(t, 1, 0).Has(t, "User=", `Item={},"UserId":"nobody"`)
}

func TestSourcesMayMix(t *testing.T) {
	text := lines(diagnostic("SignInLogs", signIn) + "\n" + diagnostic("AuditLogs", directoryAudit) + "\n" + diagnostic("ProvisioningLogs", `{"jobId":"j1"}`))(acts[:1])
	evidencetest.Read(t, Readers, text+`{"note":"stray"}`).Want(t, 3, 1).
		Has(t, "LogSource=azure/signinlogs", "export.category=SignInLogs").Has(t, "LogSource=azure/auditlogs").
		Has(t, "LogSource=azure/resourcelogs", "properties.jobId=j1", "utc=2024-03-01T10:01:00Z")
}

func TestDiagnosticSettings(t *testing.T) {
	const row = `{"time":"%s","category":"%s","operationName":"Microsoft.Web/a","resourceId":"/S/1","properties":{%s}}` + "\n"
	evidencetest.Read(t, Readers, fmt.Sprintf(row, "06/07/2022 10:24:59", "FunctionAppLogs", "")+fmt.Sprintf(row, "11/04/2025 1:48:53 PM", "ResourceHealth", `"eventCategory":"ResourceHealth"`)).
		Want(t, 2, 0).Has(t, "LogSource=azure/resourcelogs", "utc=2022-06-07T10:24:59Z").Has(t, "LogSource=azure/activitylogs", "utc=2025-11-04T13:48:53Z")
}

func TestACutEventKeepsItsColumns(t *testing.T) {
	text := table("CreationDate", "$ISO", "UserIds", "$WHO", "Operations", "Set-Mailbox", "AuditData", auditData[:90])(acts)
	evidencetest.Read(t, Readers, text).Want(t, 2, 2).Has(t, "User="+acts[0].user, "Operation=Set-Mailbox", "utc=2024-03-01T10:00:00Z")
}

func TestColumnsAsPeopleRespellThem(t *testing.T) {
	respell := strings.NewReplacer("AuditData", "Audit Data", "(UTC)", "（UTC）", "target1.alternate_id", "Target1.Alternate Id")
	for source, form := range map[string]string{"m365/audit": "the portal's CSV", "azure/auditlogs": "the portal's CSV", "okta/okta": "the console's CSV"} {
		evidencetest.Read(t, Readers, respell.Replace(sources[source].forms[form](acts))).Want(t, 2, 0).Has(t, "TargetUserName="+acts[0].target)
	}
}

func TestCallersOfAWS(t *testing.T) {
	for identity, want := range map[string]string{
		`"type":"IAMUser","arn":"arn:aws:iam::1:user/x/kim","userName":"kim"`: "kim",
		`"type":"Root","arn":"arn:aws:iam::1:root"`:                           "root",
		`"type":"AWSService","invokedBy":"ec2.amazonaws.com"`:                 "ec2.amazonaws.com",
		`"type":"AWSAccount","principalId":"AIDAEXAMPLE"`:                     "AIDAEXAMPLE",
	} {
		text := `{"eventTime":"2024-03-01T10:00:00Z","eventSource":"s","eventName":"n","sourceIPAddress":"AWS Internal","userIdentity":{` + identity + `}}`
		evidencetest.Read(t, Readers, text).Want(t, 1, 0).Has(t, "User="+want, "SourceIp=", "sourceIPAddress=AWS Internal")
	}
}

func TestTimesOfLogAnalytics(t *testing.T) {
	export := func(column, cell string) file {
		return table(column, cell, "Operation", "Send", "OfficeWorkload", "Exchange")
	}
	if r := evidencetest.Read(t, Readers, export("TimeGenerated [UTC]", "$US")(acts[:1])).Want(t, 1, 0); r.Untimed != 1 || !r.Records[0].Time.IsZero() {
		t.Errorf("3/1/2024 alone was taken for %v", r.Records[0].Time)
	}
	local := export("TimeGenerated [Local Time]", "$US")(acts)
	evidencetest.ReadIn(t, Readers, local, time.FixedZone("east", 3600)).Has(t, "utc=2024-03-01T09:00:00Z")
	if r := evidencetest.Read(t, Readers, local).Want(t, 2, 0); !r.Records[0].Unzoned {
		t.Error("a local time was taken for UTC without a word")
	}
}

func TestASearchThatWasCutOff(t *testing.T) {
	for _, c := range []struct{ from, count, says int }{{1, 100, 0}, {1, 7000, 1}, {500, 7000, 0}} {
		text := "CreationDate,Operations,AuditData,ResultIndex,ResultCount\n"
		for i := range 100 {
			text += fmt.Sprintf("a,b,\"%s\",%d,%d\n", strings.ReplaceAll(acts[0].fill(auditData), `"`, `""`), c.from+i, c.count)
		}
		if r := evidencetest.Read(t, Readers, text).Want(t, 100, 0); len(r.More) != c.says {
			t.Errorf("%+v says %q", c, r.More)
		}
	}
}

func TestInStretches(t *testing.T) {
	evidencetest.InStretches(t, jsonReader{}, within(`{"Records":[…]}`, trailEvent)(slices.Repeat(acts, 1000)))
	evidencetest.InStretches(t, csvReader{}, sources["m365/audit"].forms["the portal's CSV"](slices.Repeat(acts, 1000)))
}

// timesIn reads a real file with the standard library alone.
func timesIn(t *testing.T, text string) (times []string) {
	t.Helper()
	if strings.HasPrefix(text, `"`) {
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range rows[1:] {
			times = append(times, timesIn(t, row[slices.Index(rows[0], "AuditData")])...)
		}
		return times
	}
	type event struct{ EventTime, CreationTime, TimeGenerated, Timestamp string }
	for d := json.NewDecoder(strings.NewReader(text)); d.More(); {
		var raw json.RawMessage
		var one struct {
			event
			Records []event
		}
		if err := d.Decode(&raw); err != nil {
			t.Fatal(err)
		}
		if json.Unmarshal(raw, &one.Records) != nil && json.Unmarshal(raw, &one) == nil && one.Records == nil {
			one.Records = []event{one.event}
		}
		for _, e := range one.Records {
			times = append(times, (e.EventTime + e.CreationTime + e.TimeGenerated + e.Timestamp)[:19])
		}
	}
	return times
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestRealLogs(t *testing.T) {
	texts := map[string][]string{}
	for _, folder := range []string{"aws-attacks", "m365-attacks"} {
		for _, path := range must(filepath.Glob(filepath.Join(testenv.Data(t, "cloud/"+folder), "*"))) {
			texts[folder] = append(texts[folder], evidencetest.Real(t, "cloud/"+folder+"/"+filepath.Base(path)))
		}
	}
	trail := tar.NewReader(must(gzip.NewReader(strings.NewReader(evidencetest.Real(t, "cloud/aws-trail/CloudTrail.tar.gz")))))
	for _, err := trail.Next(); err == nil; _, err = trail.Next() {
		texts["aws-trail"] = append(texts["aws-trail"], string(must(io.ReadAll(trail))))
	}
	for _, name := range []string{"AADAuditEvents", "OfficeActivityEvents", "Microsoft365DefenderEvents"} {
		packed := strings.NewReader(evidencetest.Real(t, "cloud/golden-saml/"+name+".zip"))
		texts["golden-saml"] = append(texts["golden-saml"], string(must(fs.ReadFile(must(zip.NewReader(packed, packed.Size())), name+".json"))))
	}
	events, count := 0, 0
	for folder, files := range texts {
		count += len(files)
		for _, text := range files {
			want := timesIn(t, text)
			for i, r := range evidencetest.Read(t, Readers, text).Want(t, len(want), 0).Records {
				if r.Time.Format("2006-01-02T15:04:05") != want[i] || r.Value("User") == "" {
					t.Errorf("%s: want a user, and the time %s: %v", folder, want[i], r)
				}
			}
			events += len(want)
		}
	}
	testenv.Documented(t, "evidence.md", "%d cloud events in %d files", events, count)
}

func FuzzRead(f *testing.F) {
	var seeds []string
	for _, source := range sources {
		for _, write := range source.forms {
			seeds = append(seeds, write(acts))
		}
	}
	slices.Sort(seeds)
	evidencetest.Fuzz(f, Readers, func(t *testing.T, r *evidencetest.Result) {
		untimed := 0
		for _, record := range r.Records {
			if record.Time.IsZero() {
				untimed++
			}
			if record.Fields[0].Name != "LogSource" {
				t.Errorf("it has no source: %v", record)
			}
		}
		if untimed != r.Untimed {
			t.Errorf("%d have no time, and %d were counted", untimed, r.Untimed)
		}
	}, seeds...)
}

func BenchmarkRead(b *testing.B) {
	for _, name := range [][2]string{
		{"aws/cloudtrail", "as delivered"}, {"aws/cloudtrail", "lookup-events"}, {"aws/cloudtrail", "the console's CSV, without TargetUserName"},
		{"m365/audit", "the Management Activity API"}, {"m365/audit", "the portal's CSV"}, {"azure/signinlogs", "an event hub"},
		{"azure/signinlogs", "the portal's CSV"}, {"azure/auditlogs", "Sentinel's API"}, {"okta/okta", "the API"},
		{"gcp/google_workspace.admin", "the Reports API"}, {"gcp/gcp.audit", "a sink"},
	} {
		f := evidencetest.File(sources[name[0]].forms[name[1]](slices.Repeat(acts, 5000)))
		reader := Readers[slices.IndexFunc(Readers, func(r evidence.Reader) bool { return r.Recognises(f) })]
		b.Run(name[0]+" "+name[1], func(b *testing.B) {
			b.SetBytes(f.Size())
			for b.Loop() {
				out := &evidence.Sink{Take: func(evidence.Record) error { return nil }}
				if err := reader.Read(b.Context(), f, out); err != nil || out.Read != 10000 {
					b.Fatal(out.Read, err)
				}
			}
		})
	}
}

func TestOtherAccount(t *testing.T) {
	for parameters, want := range map[string]string{
		`"policyDocument":"{\"AWS\":[\"arn:aws:iam::111122223333:root\",\"arn:aws:iam::444455556666:root\"]}"`: "444455556666",
		`"policyDocument":"{\"AWS\": \"444455556666\"}"`:                                                       "444455556666",
		`"bucketPolicy":{"Statement":[{"Principal":{"AWS":"444455556666"}}]}`:                                  "444455556666",
		`"principal":"111122223333"`:                                                                           "",
		`"description":"arn:aws:iam::444455556666:root"`:                                                       "",
	} {
		text := strings.Replace(trailEvent, `"userName":"$TARGET"`, parameters, 1)
		evidencetest.Read(t, Readers, acts[0].fill(text)).Want(t, 1, 0).Has(t, "OtherAccount="+want)
	}
}

func TestDefenderCarriesTheAuditLog(t *testing.T) {
	row := `{"Timestamp":"$ISO","ActionType":"Set-Mailbox","Application":"Exchange","AccountObjectId":"$ID","RawEventData":` + auditData + `}`
	evidencetest.Read(t, Readers, acts[0].fill(row)).Want(t, 1, 0).
		Has(t, "LogSource=m365/audit", "Parameters.ForwardingSmtpAddress=x@example.net", "export.ActionType=Set-Mailbox")
}
