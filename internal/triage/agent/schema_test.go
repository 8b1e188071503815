package agent

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier/derive"
)

var update = flag.Bool("update", false, "write docs/schemas again")

var replies = map[string]reflect.Type{
	"detection":     reflect.TypeFor[Detection](),
	"correlation":   reflect.TypeFor[Correlation](),
	"investigation": reflect.TypeFor[Investigation](),
	"triage":        reflect.TypeFor[Triage](),
	"remediation":   reflect.TypeFor[Remediation](),
	"challenge":     reflect.TypeFor[Challenge](),
}

// schemas returns the closed JSON schema of each agent's reply under the released policy, by stage.
func schemas(t *testing.T) map[string]*jsonschema.Schema {
	var actions []string
	for _, a := range derive.Released().Actions {
		actions = append(actions, a.Name)
	}
	options := &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[bundle.Level]():    enum(bundle.Levels),
		reflect.TypeFor[bundle.Label]():    enum(bundle.Labels),
		reflect.TypeFor[bundle.Verdict]():  enum(bundle.Verdicts),
		reflect.TypeFor[bundle.Ground]():   enum(bundle.Grounds),
		reflect.TypeFor[bundle.Operator](): enum(bundle.Operators),
		reflect.TypeFor[ActionName]():      enum(actions),
		reflect.TypeFor[claim.Rule]():      {Type: "string", Pattern: `^[a-z0-9][a-z0-9/-]{0,63}$`},
		reflect.TypeFor[claim.Technique](): {Type: "string", Pattern: `^T[0-9]{4}(\.[0-9]{3})?$`},
		reflect.TypeFor[Confidence](): {
			Type: "integer", Minimum: new(0.0), Maximum: new(float64(bundle.Certain)), Description: "in ten-thousandths",
		},
	}}
	all := map[string]*jsonschema.Schema{}
	for stage, reply := range replies {
		s, err := jsonschema.ForType(reply, options)
		if err != nil {
			t.Fatal(err)
		}
		s.Schema, s.Title = "https://json-schema.org/draft/2020-12/schema", "The "+stage+" agent's reply"
		forbidNull(s)
		all[stage] = s
	}
	all["remediation"].Properties["actions"].MaxItems = new(MostActions)
	return all
}

func enum[T ~string](values []T) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string"}
	for _, v := range values {
		s.Enum = append(s.Enum, string(v))
	}
	return s
}

// forbidNull undoes the library's ["null", T] for slices and pointers, so that
// there is one way to say "none".
func forbidNull(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if len(s.Types) == 2 {
		s.Type, s.Types = s.Types[1], nil
	}
	forbidNull(s.Items)
	for _, property := range s.Properties {
		forbidNull(property)
	}
}

func TestPublishedSchemasAreCurrent(t *testing.T) {
	for stage, schema := range schemas(t) {
		want, err := json.MarshalIndent(schema, "", "  ")
		if err != nil {
			t.Fatal(err)
		}
		path, want := filepath.Join(testenv.Root(), "docs", "schemas", stage+".json"), append(want, '\n')
		if *update {
			_ = os.WriteFile(path, want, 0o644)
		}
		if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date; run make generate", path)
		}
	}
}

func TestSchemasAreClosed(t *testing.T) {
	schema, err := schemas(t)["triage"].Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	const good = `{"label":"Inconclusive","confidence":0,"reasons":"r","restsOn":[],"quotes":[{"record":1,"field":"f","value":"v"}]}`
	for _, edit := range [][2]string{
		{"", ""}, {`"label"`, `"gate":"auto","label"`}, {`"field"`, `"holds":true,"field"`}, {"Inconclusive", "Fine"},
		{`:0,`, `:10001,`}, {`:0,`, `:0.5,`}, {`"reasons":"r",`, ""}, {"[]", "null"},
	} {
		var reply any
		if err := json.Unmarshal(bytes.Replace([]byte(good), []byte(edit[0]), []byte(edit[1]), 1), &reply); err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(reply); (err == nil) != (edit[0] == "") {
			t.Errorf("%q: %v", edit, err)
		}
	}
}
