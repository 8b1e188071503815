package bundle

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// wantSame reports whether the value was written directly.
func wantSame(t *testing.T, v any) bool {
	t.Helper()
	got, ok := appendDirect(nil, reflect.ValueOf(v))
	if want, err := marshalByLibrary(v); ok && (err != nil || !bytes.Equal(got, want)) {
		t.Errorf("%T:\n got %s\nwant %s, %v", v, got, want, err)
	}
	return ok
}

// wantSameRead reports whether the text was read directly.
func wantSameRead(t *testing.T, text []byte, like any) bool {
	t.Helper()
	got, want := reflect.New(reflect.TypeOf(like).Elem()), reflect.New(reflect.TypeOf(like).Elem())
	if !readDirect(text, got) {
		if !got.Elem().IsZero() {
			t.Errorf("%T: %s was declined, but left %+v", like, text, got)
		}
		return false
	}
	err := json.Unmarshal(text, want.Interface(), json.RejectUnknownMembers(true))
	if again, _ := marshalByLibrary(want.Interface()); err != nil || !bytes.Equal(again, text) || !reflect.DeepEqual(got.Interface(), want.Interface()) {
		t.Errorf("%T: %s\n got %+v\nwant %+v, %v", like, text, got, want, err)
	}
	return true
}

// fill gives each field its zero value, or the text or the number, or one of their kind.
func fill(v reflect.Value, random *rand.Rand, text string, number int64) {
	if random.IntN(5) == 0 {
		return
	}
	if v.Type() == reflect.TypeFor[time.Time]() {
		zone := []*time.Location{time.UTC, time.UTC, time.FixedZone("", int(number%200_000))}[random.IntN(3)]
		v.Set(reflect.ValueOf(time.Unix(number, random.Int64N(3)*500_000).In(zone)))
		return
	}
	if v.Type() == reflect.TypeFor[jsontext.Value]() {
		v.SetBytes([]byte(text))
		return
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt([]int64{number, random.Int64N(100)}[random.IntN(2)])
	case reflect.Uint8:
		v.SetUint(random.Uint64N(256))
	case reflect.String:
		v.SetString([]string{text, "plain"}[random.IntN(2)])
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), random, text, number)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), random.IntN(3), 2))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			fill(v.Index(i), random, text, number)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), random, text, number)
		}
	}
}

// directValues has a value of each type that a case has many of.
func directValues() []any {
	at := time.Unix(1717200000, 0).UTC()
	values := []any{
		new(Quote), new(Graph), new(Grouping), new(File), new(Original), new([]Entity), new([]Indicator), new(Text),
		new(Envelope), new(Manifest), new(LogEntry), &entryOf[Tree]{Time: at}, &entry{Time: at, Body: []byte(`{"a":[-1,true,"é"],"b":{}}`)},
	}
	for _, s := range new(Case).steps() {
		values = append(values, s)
	}
	return values
}

func FuzzDirectAgreesWithTheLibrary(f *testing.F) {
	for _, text := range []string{"", "a", "\"\\/<>&\x00\b\t\n\f\r\x1f\x7f", "é\u2028\ufffd😀", "\xff", "\xed\xa0\x80", `{"b":1,"a":2}`, `[1,{"a":"b"}]`} {
		for i, number := range []int64{0, -1, 1717200000, 253402300800, -62167219201, 1 << 53, 1<<53 + 1, -1<<53 - 1, -1 << 63} {
			f.Add(uint64(i+len(text)), text, number)
		}
	}
	f.Fuzz(func(t *testing.T, seed uint64, text string, number int64) {
		random := rand.New(rand.NewPCG(seed, 0))
		for _, v := range directValues() {
			fill(reflect.ValueOf(v).Elem(), random, text, number)
			wantSame(t, v)
			if written, err := marshalByLibrary(v); err == nil {
				wantSameRead(t, written, v)
			}
			if s, ok := v.(step); ok {
				wantSame(t, entryOf[step]{Body: s})
			}
		}
	})
}

func FuzzDirectReadsAsTheLibraryDoes(f *testing.F) {
	for i, v := range directValues() {
		f.Add(uint(i), must(Marshal(v)))
		fill(reflect.ValueOf(v).Elem(), rand.New(rand.NewPCG(1, 0)), `"é\n"`, 7)
		if text, err := Marshal(v); err == nil {
			f.Add(uint(i), text)
		}
	}
	f.Fuzz(func(t *testing.T, which uint, text []byte) {
		values := directValues()
		wantSameRead(t, text, values[which%uint(len(values))])
		wantSameRead(t, text, new(jsontext.Value))
	})
}

func TestValuesOfNoKnownShape(t *testing.T) {
	deep := strings.Repeat("[", deepestRaw+1) + strings.Repeat("]", deepestRaw+1)
	for text, isRead := range map[string]bool{
		`{"a":1,"a1":[],"b":{"a":"\n😀"}}`: true, `-9007199254740992`: true, `[true,false]`: true, deep[1 : len(deep)-1]: true,
		`{"b":1,"a":1}`: false, `{"a":1,"a":1}`: false, `{"\u0061":1}`: false, `{"a":1,}`: false, `{"a"}`: false, `[1,]`: false, `[,1]`: false,
		`[truefalse]`: false, `[1 ]`: false, `-0`: false, `01`: false, `1-1`: false, `1.0`: false, `9007199254740993`: false, `"\/"`: false, ``: false,
		// These are canonical, and left to the library.
		`null`: false, `0.5`: false, `{"é":1}`: false, deep: false,
	} {
		if wantSameRead(t, []byte(text), new(jsontext.Value)) != isRead {
			t.Errorf("%s: want read directly: %t", text, isRead)
		}
	}
}

func TestACaseIsWrittenAndReadDirectly(t *testing.T) {
	for _, v := range directValues() {
		if !wantSame(t, v) || !wantSameRead(t, must(Marshal(v)), v) {
			t.Errorf("%T is left to the library", v)
		}
	}
}

type shouting string

func (s *shouting) MarshalText() ([]byte, error) { return bytes.ToUpper([]byte(*s)), nil }

type neverZero string

func (neverZero) IsZero() bool { return false }

type nested struct {
	Next *nested `json:"next,omitzero"`
}

func TestUnusualTypesAreLeftToTheLibrary(t *testing.T) {
	for _, v := range []any{
		nil, (*int)(nil), 1.5, uint(1), time.Second, []byte("a"), map[string]int{}, []any{1}, shouting("a"), nested{}, entry{}, entryOf[step]{},
		struct{ Untagged int }{},
		struct{ Tree }{},
		struct{ Part[Text] }{},
		struct {
			A int `json:"-"`
		}{},
		struct {
			A int `json:"a,string"`
		}{},
		struct {
			A string `json:"a,omitempty"`
		}{},
		struct {
			A neverZero `json:"a,omitzero"`
		}{},
		struct {
			A *time.Time `json:"a,omitzero"`
		}{new(time.Time)},
	} {
		if wantSame(t, v) {
			t.Errorf("%T is written directly", v)
		}
	}
}

func TestAWordThatIsKeptDoesNotKeepItsLine(t *testing.T) {
	const size, count = 1 << 20, 40
	line := must(Marshal(Entity{Field: "a", Kind: "ip", Value: Text(strings.Repeat("x", size))}))
	held := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before, kept := held(), make([]Entity, count)
	for i := range kept {
		if err := Unmarshal(line, &kept[i]); err != nil {
			t.Fatal(err)
		}
		kept[i].Value = ""
	}
	if grown := held() - before; grown > size*count/2 || kept[count-1].Kind != "ip" {
		t.Errorf("%d bytes are held for %v", grown, kept[count-1])
	}
}
