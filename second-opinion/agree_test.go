// Package second holds the Python verifier in this folder to the Go one.
package second

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier"
)

var bothMake = []string{
	"seal", "members", "chain", "tree", "parts", "format", "policy", "quotes", "absence", "clusters", "episodes", "structure", "gate", "sealer", "story",
}

var corpusDir = filepath.Join(testenv.Root(), "testdata", "corpus")

// results has a verifier's results, by check.
type results map[string]verifier.Result

func resultsOf(checks []verifier.Check) results {
	r := results{}
	for _, c := range checks {
		r[c.ID] = c.Result
	}
	return r
}

func (r results) of(check string) verifier.Result {
	if result, ok := r[check]; ok {
		return result
	}
	return verifier.Unknown
}

func TestTheCorpus(t *testing.T) {
	t.Parallel()
	vectors := readCorpus(t)
	python, byIndex := compare(t, vectors), 0
	for i, v := range vectors {
		// The index's reader may bring a witness that dates the key, and Python takes none.
		if slices.Contains(bothMake, v.Check) && (v.Check != "sealer" || !v.Asks()) {
			byIndex++
			if got := python[i].of(v.Check); got != v.Result {
				t.Errorf("%s: %s is %s, and the index says %s", v.Name, v.Check, got, v.Result)
			}
		}
	}
	if len(python) < 350 || byIndex < 250 {
		t.Errorf("only %d vectors were compared, and %d against the index too", len(python), byIndex)
	}
}

func TestTheSitesOfTheCorpus(t *testing.T) {
	t.Parallel()
	sites, err := corpus.ReadSites(corpusDir)
	if err != nil || len(sites) < 20 {
		t.Fatalf("%d sites: %v", len(sites), err)
	}
	var jobs []job
	for _, s := range sites {
		jobs = append(jobs, job{Path: s.Dir, Trust: string(s.Trust), Now: s.Now.Unix()})
	}
	for i, python := range examine(t, jobs) {
		s := sites[i]
		options, err := s.Options()
		if err != nil {
			t.Fatal(err)
		}
		report, err := verifier.VerifySite(t.Context(), os.DirFS(s.Dir), verifier.SiteOptions{Options: options})
		if err != nil || len(python) != 1+len(report.Cases) {
			t.Fatalf("%s: Python reports on %v, and Go on %d revisions: %v", s.Name, python, len(report.Cases), err)
		}
		agree(t, s.Name, []string{"log", "writer", "erased"}, resultsOf(report.Checks), python[bundle.LogPath])
		for _, c := range report.Cases {
			agree(t, s.Name+" "+c.Path, append([]string{"logged"}, bothMake...), resultsOf(c.Checks), python[c.Path])
		}
	}
}

func TestCasesOfThePipeline(t *testing.T) {
	testenv.Program(t, "python3")
	t.Parallel()
	dir := t.TempDir()
	keySeed := sha256.Sum256([]byte("exhibit corpus key sealer"))
	block, err := ssh.MarshalPrivateKey(ed25519.NewKeyFromSeed(keySeed[:]), "")
	if err != nil {
		t.Fatal(err)
	}
	key := write(t, filepath.Join(dir, "key"), pem.EncodeToMemory(block))
	run(t, nil, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", dir, "../cmd/exhibit")
	exhibit, site := filepath.Join(dir, "exhibit"), filepath.Join(dir, "site")
	run(t, nil, exhibit, "demo", "--key", key, "-o", site)
	run(t, nil, exhibit, "publish", site, "--key", key, "-o", filepath.Join(dir, "public"))
	run(t, nil, exhibit, "publish", site, "--key", key, "-o", filepath.Join(dir, "quoted"), "--show", "records")
	run(t, nil, exhibit, "publish", site, "--key", key, "-o", filepath.Join(dir, "masked"), "--show", "records", "--hide", "example")
	run(t, nil, exhibit, "publish", site, "--key", key, "-o", filepath.Join(dir, "story"), "--show", "story")

	paths, _ := filepath.Glob(filepath.Join(dir, "*", "cases", "*"))
	var vectors []corpus.Vector
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		vectors = append(vectors, trusted(path, data))
	}
	python := compare(t, vectors)
	quoted := 0
	for i, r := range python {
		if r.of("members") != verifier.Pass || r.of("sealer") != verifier.Pass || r.of("quotes") == verifier.Fail || r.of("story") == verifier.Fail {
			t.Errorf("%s: %v", paths[i], r)
		}
		if r.of("quotes") == verifier.Pass {
			quoted++
		}
	}
	if len(python) < 80 || quoted < len(python)/5 {
		t.Errorf("only %d files were compared, and the quotes of %d", len(python), quoted)
	}
}

func TestChangedBytes(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	change := func(data []byte) []byte {
		data = bytes.Clone(data)
		data[random.IntN(len(data))] ^= 1 << random.IntN(8)
		return data
	}
	var vectors []corpus.Vector
	for _, v := range readCorpus(t) {
		if !slices.Contains([]string{"honest-auto", "honest-rezipped", "withheld-notes", "honest-page"}, v.Name) {
			continue
		}
		for i := range 150 {
			vectors = append(vectors, trusted(fmt.Sprint(v.Name, " ", i), change(v.Data)))
		}
		if v.Name == "honest-page" {
			continue
		}
		// With the checksums made right, a change gets past the ZIP file.
		members := corpus.Unpack(v.Data)
		for _, name := range members.Names() {
			for i := range 10 {
				vectors = append(vectors, trusted(fmt.Sprint(v.Name, " ", name, " ", i), members.With(name, change(members[name])).Store()))
			}
		}
	}
	if python := compare(t, vectors); len(python) < 850 {
		t.Errorf("only %d files were compared", len(python))
	}
}

func TestPythonUnitTests(t *testing.T) {
	t.Parallel()
	run(t, nil, testenv.Program(t, "python3"), "-B", "-m", "unittest", "discover", "-s", "tests")
}

// compare gives both verifiers each file, its reader's keys, policy and clock,
// and nothing else. It returns Python's results.
func compare(t *testing.T, vectors []corpus.Vector) (python []results) {
	dir := t.TempDir()
	var jobs []job
	for i, v := range vectors {
		path := write(t, filepath.Join(dir, fmt.Sprint(i)), v.Data)
		jobs = append(jobs, job{Path: path, Trust: string(v.Trust), Policy: string(v.Policy), Now: v.Now.Unix()})
	}
	for i, reports := range examine(t, jobs) {
		v := vectors[i]
		options, err := (&corpus.Vector{Now: v.Now, Trust: v.Trust, Policy: v.Policy}).Options()
		if err != nil {
			t.Fatal(err)
		}
		options.BundleOnly = true
		agree(t, v.Name, bothMake, resultsOf(verifier.Verify(v.Data, options).Checks), reports[""])
		python = append(python, reports[""])
	}
	return python
}

// agree wants the same result of each check. The exception is a search that
// both end on a failure: they may differ in how far members and parts had got.
func agree(t *testing.T, name string, checks []string, inGo, inPython results) {
	t.Helper()
	stopped := slices.ContainsFunc([]string{"chain", "tree", "parts", "format"}, func(id string) bool {
		return inGo[id] == verifier.Fail && inPython[id] == verifier.Fail
	})
	for _, id := range checks {
		a, b := inGo.of(id), inPython.of(id)
		cutShort := stopped && (id == "members" || id == "parts") && a != verifier.Fail && b != verifier.Fail
		if a != b && !cutShort {
			t.Errorf("%s: %s is %s in Go and %s in Python", name, id, a, b)
		}
	}
}

// A job is a file or a site for the Python verifier, with its reader.
type job struct {
	Path, Trust, Policy string
	Now                 int64
}

// examine runs all the jobs in one process. Each gives its results by the path
// within the site, or else under the empty name.
func examine(t *testing.T, jobs []job) []map[string]results {
	out := json.NewDecoder(bytes.NewReader(run(t, corpus.Indented(jobs), testenv.Program(t, "python3"), "-B", "-m", "tests.examine_all")))
	all := make([]map[string]results, len(jobs))
	for i := range all {
		if err := out.Decode(&all[i]); err != nil {
			t.Fatalf("%s: %v", jobs[i].Path, err)
		}
	}
	return all
}

func readCorpus(t *testing.T) []corpus.Vector {
	vectors, err := corpus.Read(corpusDir)
	if err != nil {
		t.Fatal(err)
	}
	return vectors
}

// trusted returns a file whose reader trusts the corpus's sealer.
func trusted(name string, data []byte) corpus.Vector {
	keys := ssh.MarshalAuthorizedKey(corpus.Key("sealer").PublicKey())
	return corpus.Vector{Listing: corpus.Listing{Name: name}, Now: time.Now(), Data: data, Trust: keys}
}

func write(t *testing.T, path string, data []byte) string {
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func run(t *testing.T, input []byte, program string, args ...string) []byte {
	t.Helper()
	var complaints bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, &complaints)
	}
	return out
}
