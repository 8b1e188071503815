package bundle

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"exhibit/internal/testkit/testenv"
)

// rezip writes members as another program would: in another order, with times
// and descriptors. Those named in again are written a second time.
func rezip(files members, edit func(*zip.FileHeader), again ...string) []byte {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, name := range slices.Backward(append(files.names(), again...)) {
		h := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Unix(1e9, 0)}
		h.SetMode(0o644)
		if edit != nil {
			edit(h)
		}
		must(must(z.CreateHeader(h)).Write(files[name]))
	}
	return must(out.Bytes, z.Close())()
}

// rawZIP stores members, and lets edit replace the header and packed bytes of one.
func rawZIP(files members, target string, edit func(*zip.FileHeader, []byte) []byte) []byte {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, name := range files.names() {
		data := files[name]
		h := &zip.FileHeader{Name: name, CRC32: crc32.ChecksumIEEE(data), UncompressedSize64: uint64(len(data))}
		if name == target {
			data = edit(h, data)
		}
		h.CompressedSize64 = uint64(len(data))
		must(must(z.CreateRaw(h)).Write(data))
	}
	return must(out.Bytes, z.Close())()
}

func deflated(h *zip.FileHeader, data []byte) []byte {
	var out bytes.Buffer
	deflate(&out, partsName, data)
	h.Method = zip.Deflate
	return out.Bytes()
}

func writeFiles(t *testing.T, files members) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func wantSample(t *testing.T, data []byte) {
	t.Helper()
	if b, err := Open(data); err != nil || !maps.EqualFunc(b.members, sample().members, bytes.Equal) {
		t.Errorf("does not open as the sample; the error is %v", err)
	}
}

func TestZippedAgain(t *testing.T) {
	files := sample().members
	wantSample(t, rezip(files, nil))
	wantSample(t, rezip(files, func(h *zip.FileHeader) { h.Method = zip.Store }))
	wantSample(t, rawZIP(files, partsName, deflated))
}

func TestZippedAgainByInfoZIP(t *testing.T) {
	program, files := testenv.Program(t, "zip"), sample().members
	for _, flags := range []string{"-q", "-q9X", "-q0"} {
		cmd := exec.Command(program, append([]string{flags, "case.zip"}, files.names()...)...)
		cmd.Dir = writeFiles(t, files)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		wantSample(t, must(os.ReadFile(filepath.Join(cmd.Dir, "case.zip"))))
	}
}

func TestSlackIsRefused(t *testing.T) {
	good, files := sampleZIP(), sample().members
	end := len(good) - endSize
	directory := int(u32(good[end+16:]))
	patched := func(data []byte, at int, value uint32) []byte {
		data = slices.Clone(data)
		binary.LittleEndian.PutUint32(data[at:], value)
		return data
	}
	header := func(edit func(*zip.FileHeader)) []byte {
		return rawZIP(files, seedName, func(h *zip.FileHeader, data []byte) []byte { edit(h); return data })
	}
	extra := func(id byte, content string) []byte { return append([]byte{id, 0, byte(len(content)), 0}, content...) }
	var shifted bytes.Buffer
	shifted.WriteString("<html>")
	z := zip.NewWriter(&shifted)
	z.SetOffset(int64(shifted.Len()))
	for _, f := range must(zip.NewReader(bytes.NewReader(good), int64(len(good)))).File {
		must(0, z.Copy(f))
	}
	must(0, z.Close())

	for name, data := range map[string][]byte{
		"bytes in front":          slices.Concat([]byte("<html>"), good),
		"bytes in front, counted": shifted.Bytes(),
		"bytes behind":            slices.Concat(good, []byte{0}),
		"two ZIP files":           slices.Concat(good, good),
		"cut short":               good[:len(good)-1],
		"archive comment":         slices.Concat(good[:len(good)-2], []byte{1, 0, 'x'}),
		"bytes before directory":  patched(slices.Insert(slices.Clone(good), directory, 0), end+17, uint32(directory+1)),
		"bytes after directory":   patched(slices.Insert(slices.Clone(good), end, 0), end+13, uint32(end-directory+1)),
		"second disk":             patched(good, end+4, 1),
		"local name":              bytes.Replace(good, []byte(sumsName), []byte("index.html"), 1),
		"local size":              patched(good, 18, 1),
		"offset out of range":     patched(good, directory+42, 1<<31),
		"size out of range":       patched(good, directory+20, 1<<31),
		"repeated member":         rezip(files, nil, partsName),
		"member comment":          header(func(h *zip.FileHeader) { h.Comment = "x" }),
		"encrypted":               header(func(h *zip.FileHeader) { h.Flags = 1 }),
		"bzip2":                   header(func(h *zip.FileHeader) { h.Method = 12 }),
		"wrong checksum":          header(func(h *zip.FileHeader) { h.CRC32++ }),
		"link":                    header(func(h *zip.FileHeader) { h.SetMode(os.ModeSymlink) }),
		"link made on BeOS":       header(func(h *zip.FileHeader) { h.SetMode(os.ModeSymlink); h.CreatorVersion = 16 << 8 }),
		"volume label":            header(func(h *zip.FileHeader) { h.ExternalAttrs = 8 }),
		"Unicode path":            header(func(h *zip.FileHeader) { h.Extra = []byte("\x75\x70\x06\x00\x01abcdx") }),
		"long extra field":        header(func(h *zip.FileHeader) { h.Extra = extra(0x0a, strings.Repeat("x", 33)) }),
		"repeated extra field":    header(func(h *zip.FileHeader) { h.Extra = bytes.Repeat(extra(0x0a, "x"), 2) }),
		"ZIP64 locator":           header(func(h *zip.FileHeader) { h.Extra = extra(0x0a, locatorMagic+strings.Repeat("\x00", 16)) }),
		"bytes after the stream":  rawZIP(files, seedName, func(h *zip.FileHeader, b []byte) []byte { return append(deflated(h, b), 0) }),
		"more than it states":     rawZIP(files, seedName, func(h *zip.FileHeader, b []byte) []byte { return deflated(h, slices.Concat(b, b)) }),
		"less than it states":     rawZIP(files, seedName, func(h *zip.FileHeader, b []byte) []byte { return deflated(h, b[1:]) }),
	} {
		t.Run(name, func(t *testing.T) { wantDamage(t, data, aspectMembers, "") })
	}
}

// Times and version numbers in the ZIP headers are free. Nothing else is.
func TestNoFlippedBitChangesWhatOpens(t *testing.T) {
	testenv.Slow(t)
	b := must(Open(must(sample().Withhold(hideAll))))
	for _, data := range [][]byte{must(pack(b.members)), rezip(b.members, nil)} {
		for at := range data {
			changed := slices.Clone(data)
			changed[at] ^= 1 << (at % 8)
			if got, err := Open(changed); err == nil && !maps.EqualFunc(got.members, b.members, bytes.Equal) {
				t.Errorf("a flip in byte %d opens as something else", at)
			}
		}
	}
}

func TestLimitsAreRefusedBeforeUnpacking(t *testing.T) {
	files := sample().members
	stating := func(files members, name string, size uint64) []byte {
		return rawZIP(files, name, func(h *zip.FileHeader, b []byte) []byte { h.UncompressedSize64 = size; return deflated(h, b) })
	}
	unsealed, crowded := maps.Clone(files), maps.Clone(files)
	unsealed[sealName] = []byte("x")
	for n := range maxMembers {
		crowded[addenda.name(n+1)] = nil
	}
	bomb := rawZIP(files, seedName, func(h *zip.FileHeader, _ []byte) []byte { return deflated(h, make([]byte, 16<<20)) })
	for _, test := range []struct {
		data   []byte
		aspect Aspect
		words  string
	}{
		{stating(files, partsName, MaxSize+1), aspectMembers, "would unpack to more"},
		{stating(files, partsName, 1<<63), aspectMembers, ""}, // the words depend on which ZIP64 records Go writes
		{stating(files, partsName, freeToExpand), aspectMembers, "would unpack to more"},
		{stating(files, manifestName, maxSmall+1), aspectMembers, "larger than its limit"},
		{stating(files, ledgerName, maxLedger+1), aspectMembers, "larger than its limit"},
		{stating(unsealed, partsName, freeToExpand/2), aspectSeal, "malformed"},
		{must(writeZIP(crowded, false)), aspectMembers, "limit of 10000 members"},
		{bomb, aspectMembers, "damaged"},
	} {
		if got := allocated(func() { wantDamage(t, test.data, test.aspect, test.words) }); got > 1<<20 {
			t.Errorf("%s: Open allocates %d bytes", test.words, got)
		}
	}
	if _, err := pack(crowded); err == nil {
		t.Error("pack writes more members than Open reads")
	}
}

func TestEvidenceThatPacksTooWellIsStored(t *testing.T) {
	c, zeros := sampleCase(), make([]byte, freeToExpand)
	source := &c.Intake.Sources[0]
	source.Original.Value = Original{Sum(zeros), zeros}
	source.File.Value.Size, source.File.Value.SHA256 = freeToExpand, source.Original.Value.SHA256
	if _, err := Open(must(Seal(c, sealer))); err != nil {
		t.Error(err)
	}
}
