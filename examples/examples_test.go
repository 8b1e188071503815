package examples

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"exhibit/internal/testkit/guidetest"
	"exhibit/internal/testkit/testenv"
)

// actionlint reads an action's inputs but not its steps, so they are put to it as a workflow.
func TestActionlint(t *testing.T) {
	testenv.Program(t, "actionlint")
	testenv.Program(t, "shellcheck") // without it, actionlint silently skips the scripts
	r, a := newRunner(t), readYAML[map[string]any](actionFile)
	inputs := a["inputs"].(map[string]any)
	for name := range inputs {
		inputs[name] = map[string]string{"type": "string"}
	}
	r.write(".github/workflows/action.yml", must(yaml.Marshal(map[string]any{
		"on":   map[string]any{"workflow_call": map[string]any{"inputs": inputs}},
		"jobs": map[string]any{"action": map[string]any{"runs-on": "ubuntu-latest", "steps": a["runs"].(map[string]any)["steps"]}},
	})))
	r.write(".github/workflows/pages.yml", must(os.ReadFile("github-pages.yml")))
	r.write(".exhibit/action.yml", must(os.ReadFile(actionFile)))
	r.sh("git init --quiet && actionlint")
}

func (r *runner) write(name string, data []byte) {
	path := filepath.Join(r.dir, name)
	must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	must(0, os.WriteFile(path, data, 0o600))
}

func (r *runner) addIncident(id string) {
	r.write("incidents/"+id+".csv", guidetest.CSV(guidetest.R("IncidentId="+id+" EntityType=Ip IpAddress=secret-value Roles=Attacker")))
}

func (r *runner) serve(folder string) string {
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(r.dir, folder))))
	r.Cleanup(server.Close)
	return server.URL + "/"
}

func TestAction(t *testing.T) {
	r := newRunner(t)
	want := func(result string, with map[string]string) {
		t.Helper()
		log, err := r.useAction(with)
		if output := r.sh(`tail -n 1 "$GITHUB_OUTPUT"`); output != "result="+result+"\n" || (err == nil) != (result == "pass") || strings.Contains(log, "secret-value") {
			t.Fatalf("%v: %v, %s%s", with, err, output, log)
		}
	}
	// The action is checked out inside the repository under test, whose go.work must have no say in its build.
	r.write("go.work", []byte("go 1.26\nuse ./absent\n"))
	r.env["GITHUB_ACTION_PATH"], r.env["ROOT"] = filepath.Join(r.dir, "source"), testenv.Root()
	r.sh(`mkdir source; git -C "$ROOT" ls-files -z -co --exclude-standard -- . ':!testdata' | tar -C "$ROOT" --null -T - -cf - | tar -C source -xf -`)
	want("error", map[string]string{"paths": "site"})

	exhibit := filepath.Join(r.temp, "exhibit-bin", "exhibit")
	r.env["X"] = exhibit
	r.addIncident("1")
	r.addIncident("2")
	r.sh(`"$X" run incidents/1.csv -o './-a $(site)'; "$X" run incidents/2.csv -o other; "$X" key >key.pub`)
	with := func(pairs ...string) map[string]string {
		inputs := map[string]string{"exhibit": exhibit, "trust": "key.pub", "paths": "-a $(site)"}
		for i := 0; i < len(pairs); i += 2 {
			inputs[pairs[i]] = pairs[i+1]
		}
		return inputs
	}
	want("pass", with("save-head", "head.txt", "junit", "report.xml"))
	want("pass", with("paths", "other\r\n\n"+r.serve("other")+"\n"))
	want("unknown", with("paths", "other\nabsent"))
	want("unknown", with("require", "anchor, reviewer"))
	want("unknown", with("replay", "true"))
	want("pass", with("replay", "true", "originals", "incidents"))
	want("fail", with("paths", "other", "since", "head.txt"))
	want("error", with("paths", ""))
	want("error", with("trust", ""))
	want("error", with("allow-withheld", "no"))
	r.sh(`grep -q 'failures="0"' report.xml`)

	t.Run("GitLab", func(t *testing.T) {
		job := readYAML[map[string]struct {
			Before []string `yaml:"before_script"`
			Script []string
		}]("gitlab-ci.yml")["verify-cases"]
		// The snippet clones a commit, so it gets one of the files as they are now.
		r.env["EXHIBIT_REPOSITORY"], r.env["EXHIBIT_REF"] = "file://"+r.dir+"/source", "tested"
		r.sh(`git init --quiet --initial-branch tested source
			git -C source add . && git -C source -c user.name=test -c user.email=test@example.com commit --quiet -m test
			cp key.pub allowed_signers; "$X" run incidents/2.csv -o './-a $(site)'`)
		r.env["SITE_URL"], r.env["TMPDIR"] = r.serve("-a $(site)"), r.temp
		if log := r.sh(strings.Join(append(job.Before, job.Script...), "\n")); !strings.Contains(log, "has 1 more") || !strings.Contains(log, "is a private site") {
			t.Error(log)
		}
		r.sh(`grep -q '"count":2' head.txt && grep -q 'skipped="1"' exhibit.xml`)
	})
}

func TestPagesWorkflow(t *testing.T) {
	r := newRunner(t)
	steps := readYAML[struct {
		Jobs map[string]struct{ Steps []step }
	}]("github-pages.yml").Jobs["publish"].Steps
	testenv.Program(t, "ssh-keygen")
	r.sh(`ssh-keygen -q -t ed25519 -N '' -f "$RUNNER_TEMP/key"; git init --quiet --bare "$RUNNER_TEMP/origin"
		git clone --quiet "$RUNNER_TEMP/origin" .; cp "$RUNNER_TEMP/key.pub" allowed_signers`)
	must(0, os.Symlink(testenv.Root(), filepath.Join(r.dir, ".exhibit")))
	const since = "hashFiles('head.txt') && 'head.txt' || ''"
	values := map[string]string{
		"secrets.EXHIBIT_KEY": r.sh(`cat "$RUNNER_TEMP/key"`), "steps.deploy.outputs.page_url": r.serve("deployed"),
		"github.event.repository.private": "false", since: "",
	}
	run := func() (log string, err error) {
		for _, s := range steps {
			var out string
			switch {
			case s.Run != "":
				out, err = r.try(s.Run, r.expand(s.Env, values))
			case s.Uses == "./.exhibit":
				with := r.expand(s.With, values)
				delete(with, "engine") // the command's own tests pay for compiling the module
				out, err = r.useAction(with)
			case strings.HasPrefix(s.Uses, "actions/upload-pages-artifact@"):
				r.sh("rm -rf deployed; mv " + s.With["path"] + " deployed")
			}
			if log += out; err != nil {
				break
			}
		}
		return log, err
	}

	r.addIncident("1")
	if log, err := run(); err == nil || r.sh("ls") != "allowed_signers\nincidents\n" {
		t.Fatalf("it ran in a public repository:\n%s", log)
	}
	values["github.event.repository.private"] = "true"
	for _, id := range []string{"1", "2"} {
		r.addIncident(id)
		if log, err := run(); err != nil || strings.Contains(log, "secret-value") {
			t.Fatalf("%v\n%s", err, log)
		}
		values[since] = "head.txt"
	}
	r.sh(`git -C "$RUNNER_TEMP/origin" show HEAD:head.txt | grep -q '"count":2'; ! grep -r secret-value deployed`)

	// A private site that was lost would start a new log, which must not be deployed.
	r.sh("rm -r site")
	if log, err := run(); err == nil || !strings.Contains(log, "dropped or swapped") {
		t.Errorf("%v\n%s", err, log)
	}
}
