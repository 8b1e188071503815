package derive

import (
	"bytes"
	"reflect"
	"testing"

	"exhibit/bundle"
)

// Readers accept a policy by its canonical bytes, so those must be all that is applied.
func FuzzParsePolicy(f *testing.F) {
	f.Add(policy2)
	f.Add(readable)
	f.Add([]byte(`{"name":"n","actions":[{"name":"a","labels":["TruePositive"],"risk":"low","floor":1e2,"takes":5}],"highConfidence":1,"mostGaps":0,
		"quotes":{"longText":9,"shortestExcerpt":2,"placeholders":["-"]},"correlation":{"background":2,"window":9,"windowed":["ip"]},
		"views":[{"kinds":["k"],"alert":"A","type":"T","entities":[{"kind":"ip","space":"s","field":"F","only":["x"]}]}]}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		p, err := ParsePolicy(file)
		if err != nil {
			return
		}
		if again, err := ParsePolicy(p.Canonical()); err != nil || !reflect.DeepEqual(again, p) {
			t.Fatalf("its canonical bytes give another policy: %v", err)
		}
		if applied, err := bundle.Marshal(p); err != nil || !bytes.Equal(applied, p.Canonical()) {
			t.Fatalf("it applies %s, and seals %s: %v", applied, p.Canonical(), err)
		}
		for i, a := range p.Actions {
			if p.Action(a.Name) != &p.Actions[i] || a.Risk.Rank() < 1 || a.Floor < 0 || a.Floor > bundle.Certain {
				t.Fatalf("it has the action %+v", a)
			}
		}
	})
}
