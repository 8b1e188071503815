package history

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"exhibit/bundle"
)

// The checksum is no signature, so this target computes it for the fuzzer.
func FuzzDecode(f *testing.F) {
	cases, examples := randomCases(6)
	_, file, err := Train(f.Context(), examples, true)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(bytes.Split(file, []byte("\n"))[1])
	f.Fuzz(func(t *testing.T, body []byte) {
		file := slices.Concat([]byte(mark+"1\n"), body, []byte("\n"))
		m, err := Decode(bytes.NewReader(append(file, checksum(file)...)))
		if err != nil {
			return
		}
		if file, err = m.encode(); err != nil {
			t.Fatal(err)
		}
		again, err := Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatalf("saved again, it is refused: %v", err)
		}
		for _, c := range append(slices.Clip(cases), caseOf("new/1", 0, "new")) {
			h := told(m, c)
			if _, err := bundle.Marshal(h); err != nil || !reflect.DeepEqual(h, told(again, c)) {
				t.Fatalf("it tells what cannot be sealed, or something else once it is saved again: %v", err)
			}
		}
	})
}
