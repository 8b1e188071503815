package registry

import (
	"encoding/binary"
	"io"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/ulikunitz/xz"

	"exhibit/internal/testkit/evidencetest"
)

// A builder writes the cells of a synthetic hive.
type builder struct{ bins []byte }

func (b *builder) cell(data []byte) uint32 {
	at, size := len(b.bins), (4+len(data)+7)&^7
	b.bins = append(le.AppendUint32(b.bins, uint32(-size)), data...)
	b.bins = append(b.bins, make([]byte, at+size-len(b.bins))...)
	return uint32(at)
}

func (b *builder) key(name string, list uint32, children, values int) uint32 {
	nk := make([]byte, 76)
	copy(nk, "nk\x20")
	le.PutUint64(nk[4:], 133537608000000000) // 2024-03-01 10:00
	le.PutUint32(nk[20:], uint32(children))
	le.PutUint32(nk[28:], list)
	le.PutUint32(nk[36:], uint32(values))
	le.PutUint32(nk[40:], list)
	le.PutUint16(nk[72:], uint16(len(name)))
	return b.cell(append(nk, name...))
}

// hiveWith has one key, with a string value named Odd. index makes each list of subkeys.
func hiveWith(path, text string, index func(b *builder, child uint32) []byte) string {
	b := &builder{append([]byte("hbin"), make([]byte, 28)...)}
	data, _ := binary.Append(nil, le, utf16.Encode([]rune(text+"\x00")))
	vk := le.AppendUint32(le.AppendUint32([]byte("vk\x03\x00"), uint32(len(data))), b.cell(data))
	return b.hive(path, b.cell(le.AppendUint32(nil, b.cell(append(vk, "\x01\x00\x00\x00\x01\x00\x00\x00Odd"...)))), 1, index)
}

// hive puts a list of values under a path.
func (b *builder) hive(path string, list uint32, values int, index func(b *builder, child uint32) []byte) string {
	names := strings.Split(`ROOT\`+path, `\`)
	at := b.key(names[len(names)-1], list, 0, values)
	for i := len(names) - 2; i >= 0; i-- {
		subkeys := index(b, at)
		at = b.key(names[i], b.cell(subkeys), int(le.Uint16(subkeys[2:])), 0)
	}
	base := make([]byte, baseBlock)
	copy(base, "regf")
	le.PutUint32(base[rootAt:], at)
	le.PutUint32(base[binsSizeAt:], uint32(len(b.bins)))
	return string(append(base, b.bins...))
}

func leaf(_ *builder, child uint32) []byte {
	return le.AppendUint64([]byte("lf\x01\x00"), uint64(child))
}

const runKey = `Microsoft\Windows\CurrentVersion\Run`

var userHive = hiveWith(`Software\`+runKey, "odd.exe\x00hidden.exe", leaf)

func TestPlaces(t *testing.T) {
	evidencetest.Read(t, Readers, userHive).Want(t, 1, 0).
		Has(t, "Category=run", `Key=HKCU\Software\`+runKey, "ValueName=Odd", "ValueType=REG_SZ", "ValueData=odd.exe", "ValueData=hidden.exe", "utc=2024-03-01T10:00:00Z")
	evidencetest.Read(t, Readers, hiveWith(runKey+"Once", "odd.exe", leaf)).Want(t, 1, 0).Has(t, `Key=HKLM\SOFTWARE\`+runKey+"Once")
	evidencetest.Read(t, Readers, hiveWith(`Local Settings\shell\open\command`, "odd.exe", leaf)).Want(t, 1, 0).Has(t, "Category=handler")
	evidencetest.Read(t, Readers, hiveWith(`Software\Other`, "odd.exe", leaf)).Want(t, 0, 0)
}

func TestAKeyOfAnotherKindOfHiveHidesNothing(t *testing.T) {
	for path, stray := range map[string]string{
		`Software\` + runKey:                "ControlSet001",
		runKey:                              "Software",
		`Local Settings\shell\open\command`: "Microsoft",
		`Software\` + runKey + "Once":       `Root\File`,
	} {
		besideStray := func(b *builder, child uint32) []byte {
			other := b.key(stray, 0, 0, 0)
			if outer, inner, isNested := strings.Cut(stray, `\`); isNested {
				other = b.key(outer, b.cell(leaf(b, b.key(inner, 0, 0, 0))), 1, 0)
			}
			return le.AppendUint64(le.AppendUint64([]byte("lf\x02\x00"), uint64(child)), uint64(other))
		}
		t.Run(stray, func(t *testing.T) {
			evidencetest.Read(t, Readers, hiveWith(path, "odd.exe", besideStray)).Want(t, 1, 0).Has(t, "ValueData=odd.exe")
		})
	}
}

func TestDamagedHives(t *testing.T) {
	evidencetest.Read(t, Readers, userHive[:4]+"\x01"+userHive[5:]).Want(t, 1, 1) // it has logs to apply
	evidencetest.Read(t, Readers, strings.Replace(userHive, "vk", "??", 1)).Want(t, 0, 1)
	itself := func(b *builder, _ uint32) []byte { return le.AppendUint32([]byte("ri\x01\x00"), uint32(len(b.bins))) }
	for name, hive := range map[string]string{
		"cut short": userHive[:baseBlock+200], "header alone": userHive[:100], "SAM": hiveWith(`SAM\Domains`, "", leaf),
		"index that lists itself": hiveWith(runKey, "odd.exe", itself),
	} {
		if r := evidencetest.Read(t, Readers, hive); r.Err == nil || r.Read != 0 {
			t.Errorf("%s: read %d, with error %v", name, r.Read, r.Err)
		}
	}
}

func TestRealHives(t *testing.T) {
	evidencetest.Read(t, Readers, evidencetest.Real(t, "registry/plaso_NTUSER-WIN7.DAT")).Want(t, 7, 0).Has(t, "Category=run")
	in, err := xz.NewReader(strings.NewReader(evidencetest.Real(t, "registry/regipy_SYSTEM.xz")))
	if err != nil {
		t.Fatal(err)
	}
	system, err := io.ReadAll(in)
	if err != nil {
		t.Fatal(err)
	}
	evidencetest.Read(t, Readers, string(system)).Want(t, 2220+660, 0).
		Has(t, "LogSource=windows/shimcache", "Executed=Yes", "Order=0", "utc=2011-01-12T12:08:00Z").Has(t, "Category=service", "ValueName=ImagePath").Has(t, "Category=lsa")
	if r := evidencetest.Read(t, Readers, string(system[:len(system)/2])); r.Read == 0 || r.Lost == 0 {
		t.Errorf("of half the hive, read %d and lost %d", r.Read, r.Lost)
	}
}

func FuzzRead(f *testing.F) { evidencetest.Fuzz(f, Readers, nil, userHive) }
