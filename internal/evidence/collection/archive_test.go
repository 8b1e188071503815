package collection

import (
	"archive/tar"
	"archive/zip"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/testenv"
)

// packedBy runs a command beside the folder "host", and returns the path of what it was to make.
func packedBy(t testing.TB, folder, name, command string) string {
	t.Helper()
	made, words := filepath.Join(t.TempDir(), name), strings.Fields(command)
	c := exec.CommandContext(t.Context(), testenv.Program(t, words[0]), append(words[1:], made, "host")...)
	c.Dir = filepath.Dir(folder)
	if said, err := c.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", command, err, said)
	}
	return made
}

func contentOf(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func (all files) tar(t testing.TB, more ...*tar.Header) string {
	var b strings.Builder
	w := tar.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		check(t, w.WriteHeader(&tar.Header{Name: "./" + name, Size: int64(len(all[name]))}))
		_, err := io.WriteString(w, all[name])
		check(t, err)
	}
	for _, h := range more {
		check(t, w.WriteHeader(h))
	}
	check(t, w.Close())
	return b.String()
}

func TestAFolderAndAnyArchiveOfIt(t *testing.T) {
	all := host(t)
	all["long/"+strings.Repeat("name", 40)], all[`Prüfung/a\x2db.log`], all[".DS_Store"] = zeek("192.0.2.5", 3000), zeek("192.0.2.6", 1), "x"
	all["inner.tgz"], all["holes"] = gzipped(t, files{"a.gz": gzipped(t, zeek("192.0.2.7", 2))}.tar(t)), ""
	folder := all.folder(t)
	check(t, os.Link(filepath.Join(folder, "net/conn.log"), filepath.Join(folder, "a second name")),
		os.Symlink("net/conn.log", filepath.Join(folder, "link")), os.Truncate(filepath.Join(folder, "holes"), 1<<20))
	want := read(t, folder, nil)
	want.want(t, "inner.tgz/a.gz", bundle.WhollyRead, "records: 2")
	want.want(t, "inner.tgz", bundle.WhollyRead, "(tar archive, gzip)")
	for command, name := range map[string]string{
		"tar -cf": "host.tar", "tar -Sczf": "host.tgz", "tar --format=pax -ScJf": "host.tar.xz", "tar -cjf": "host.TAR.BZ2", "tar --zstd -cf": "host.tar.zst",
		"7z a -snl": "host.7z", "7z a -snl -ms=off -mhc=off": "host.7z", "7z a -snl -m0=LZMA": "host.7z", "7z a -snl -m0=PPMd": "host.7z",
		"7z a -snl -mf=BCJ2": "host.7z", "7z a -snl -m0=Deflate64": "host.7z", "7z a -snl -m0=BZip2": "host.7z", "7z a -snl -mx0": "host.7z",
		"7z a -snl -mm=Deflate64": "host.zip", "7z a -snl -mm=BZip2": "host.zip", "7z a -snl -mm=LZMA": "host.zip", "7z a -snl -mm=XZ": "host.zip",
	} {
		path := packedBy(t, folder, name, command)
		for _, held := range []int64{defaultLimits.held, 100 << 10} {
			got := read(t, path, func(r *run) { r.held, r.largestOriginal, r.mostHeld = held, 0, held })
			sources := want.sources()
			for i := range sources {
				sources[i].Original = nil
			}
			if got.Name != "host" || got.Archive.Status != bundle.WhollyRead || !reflect.DeepEqual(got.records, want.records) || !reflect.DeepEqual(got.sources(), sources) {
				t.Errorf("%s, holding %d: got %v in %v, want %v", command, held, got.Files, got.Archive, want.Files)
			}
		}
	}
}

func TestATarFromMacOS(t *testing.T) {
	c := read(t, single(t, "host.tar", files{"._host": appleDouble, "host/._a": appleDouble, "host/a": zeek("192.0.2.1", 1)}.tar(t)), nil)
	if c.want(t, "a", bundle.WhollyRead); len(c.Files) != 1 {
		t.Errorf("got %v", c.Files)
	}
}

func TestDamagedTar(t *testing.T) {
	all := files{"a": zeek("192.0.2.1", 1), "b": zeek("192.0.2.2", 50), "c": zeek("192.0.2.3", 3)}
	whole := all.tar(t)
	for end := tarBlock; end <= len(whole)-2*tarBlock; end += 128 {
		c := read(t, single(t, "host.tar", whole[:end]), nil)
		for _, f := range c.Files {
			if c.Archive.Status != bundle.PartlyRead || (f.Status == bundle.WhollyRead) != (f.SHA256 == sha256.Sum256([]byte(all[f.Name]))) {
				t.Fatalf("cut at %d, got %v in %v", end, f, c.Archive)
			}
		}
	}
	for name, text := range map[string]string{
		"a header":       strings.Replace(whole, "./b", "./x", 1),
		"trailing bytes": whole + "more",
		"the checksum":   func(packed string) string { return packed[:len(packed)-8] + "12345678" }(gzipped(t, whole)),
	} {
		c := read(t, single(t, "host.tar", text), nil)
		if c.want(t, "c", bundle.WhollyRead, "records: 3"); c.Archive.Status != bundle.PartlyRead {
			t.Errorf("with damage to %s, got %v", name, c.Archive)
		}
	}
	joined := read(t, single(t, "host.tar", whole+files{"d": zeek("192.0.2.4", 4)}.tar(t,
		&tar.Header{Name: "disk", Typeflag: tar.TypeBlock}, &tar.Header{Name: "../out", Typeflag: tar.TypeLink, Linkname: "/etc/passwd"})), nil)
	joined.want(t, "d", bundle.WhollyRead, "records: 4")
	joined.want(t, "disk", bundle.OnlyListed, "a device")
	if joined.want(t, "out", bundle.OnlyListed, "links are not followed"); joined.Archive.Status != bundle.WhollyRead {
		t.Errorf("got %v", joined.Archive)
	}
}

func TestDamagedAndEncryptedSevenZip(t *testing.T) {
	folder := files{"a": zeek("192.0.2.1", 1), "b": zeek("192.0.2.2", 50000), "c": zeek("192.0.2.3", 3)}.folder(t)
	solid := []byte(contentOf(t, packedBy(t, folder, "host.7z", "7z a -mx1")))
	refused(t, single(t, "host.7z", string(solid[:len(solid)-9])), nil, "directory is damaged")
	copy(solid[len(solid)*3/4:], make([]byte, 99))
	c := read(t, single(t, "host.7z", string(solid)), nil)
	c.want(t, "a", bundle.WhollyRead)
	c.want(t, "b", bundle.PartlyRead, PackingReason)
	c.want(t, "c", bundle.OnlyListed, PackingReason)

	stored := contentOf(t, packedBy(t, folder, "host.7z", "7z a -mx0"))
	c = read(t, single(t, "host.7z", strings.Replace(stored, "192.0.2.1", "192.0.2.9", 1)), nil)
	c.want(t, "a", bundle.PartlyRead, PackingReason)
	c.want(t, "c", bundle.WhollyRead)

	read(t, packedBy(t, folder, "host.7z", "7z a -mx1 -psecret"), nil).want(t, "a", bundle.OnlyListed, "encrypted")
	refused(t, packedBy(t, folder, "host.7z", "7z a -mx1 -psecret -mhe"), nil, "encrypted")
}

func TestASolidArchiveIsUnpackedOnce(t *testing.T) {
	all := files{}
	for i := range 40 {
		all[fmt.Sprint(i)], all[fmt.Sprint(i, "x/Thumbs.db")] = zeek(fmt.Sprint("192.0.2.", i), 20*i), "litter"
	}
	packed := contentOf(t, packedBy(t, all.folder(t), "host.7z", "7z a -mx1"))
	store := new(Store)
	defer store.Close()
	r, ctx := store.newRun(t.Context(), Options{})
	defer r.abort(nil)
	c, counted := inMemory([]byte(packed)), &countedReads{ReaderAt: strings.NewReader(packed)}
	c.bytes = sectionOf(counted, c.size)
	entries, _, err := r.sevenZipMembers(ctx, c)
	check(t, err)
	counted.Store(0)
	for _, e := range slices.Backward(entries) {
		if !isLitter(e.name) {
			got, err := e.load(ctx)
			if check(t, err); string(got.data) != all[strings.TrimPrefix(e.name, "host/")] {
				t.Errorf("%s has other bytes", e.name)
			}
		}
	}
	if counted.Load() > c.size {
		t.Errorf("%d bytes were read of %d", counted.Load(), c.size)
	}
}

type countedReads struct {
	io.ReaderAt
	atomic.Int64
}

func (c *countedReads) ReadAt(p []byte, at int64) (int, error) {
	n, err := c.ReaderAt.ReadAt(p, at)
	c.Add(int64(n))
	return n, err
}

// sevenZipWith has that header, and its checksums are right.
func sevenZipWith(header string) string {
	start := binary.LittleEndian.AppendUint64(make([]byte, 8), uint64(len(header)))
	start = binary.LittleEndian.AppendUint32(start, crc32.ChecksumIEEE([]byte(header)))
	return string(binary.LittleEndian.AppendUint32([]byte("7z\xbc\xaf\x27\x1c\x00\x04"), crc32.ChecksumIEEE(start))) + string(start) + header
}

// oneMember is the header of an archive whose one file, "a", has that coder and that size.
func oneMember(coder, size string) string {
	return "\x01\x04\x06\x00\x01\x09\x00\x00\x07\x0b\x01\x00\x01" + coder + "\x0c" + size + "\x00\x00\x05\x01\x11\x05\x00a\x00\x00\x00\x00\x00"
}

func TestHeadersThatAskForGigabytes(t *testing.T) {
	const billions = "\xf0\xff\xff\xff\xff"
	zstdWindow, unlimited := "\x28\xb5\x2f\xfd\x00\xa8\x01\x00\x00", func(r *run) { r.freeToExpand = 1 << 40 }
	for text, want := range map[string]string{
		sevenZipWith("\x01\x05" + billions):                                         "limit of 100000 files",
		sevenZipWith("\x01\x04\x06\x00" + billions + "\x0a\x01"):                    "limit of 100000 files",
		sevenZipWith(oneMember("\x21\x21"+billions, "\x01")):                        "directory is damaged",
		sevenZipWith(oneMember("\x21\x21\x01\x28", billions)):                       "dictionary past the limit",
		sevenZipWith(oneMember("\x23\x03\x04\x01\x05\x06\x00\x00\x00\xf0", "\x01")): "dictionary past the limit",
		sevenZipWith(oneMember("\x01\x7f", "\x01")):                                 "method 7F",
		zstdWindow: "dictionary past the limit",
	} {
		if c := read(t, files{"x": text}.folder(t), unlimited); !strings.Contains(fmt.Sprint(c.Files), want) {
			t.Errorf("%q: got %v, want %q", text, c.Files, want)
		}
	}
}

func TestEveryArchiveHasTheLimits(t *testing.T) {
	bomb, three := files{"zeros": strings.Repeat("\x00", 1<<20)}.folder(t), files{"a": zeek("192.0.2.1", 3), "b": zeek("192.0.2.2", 3), "c": zeek("192.0.2.3", 3)}.folder(t)
	for command, name := range map[string]string{"tar -czf": "a.tgz", "tar -cjf": "a.tbz", "tar --zstd -cf": "a.tzst", "7z a": "a.7z", "7z a -mm=Deflate64": "a.zip"} {
		refused(t, packedBy(t, bomb, name, command), small, "limit of 20 times")
		path := packedBy(t, three, name, command)
		refused(t, path, func(r *run) { r.mostFiles = 2 }, "limit of 2 files")
		refused(t, path, func(r *run) { r.mostBytes = 500 }, "GB of evidence")
		read(t, filepath.Dir(path), func(r *run) { r.deepestPacking = 0 }).want(t, name, bundle.OnlyListed, "layers deep")
		read(t, filepath.Dir(path), func(r *run) { r.deepestPacking = 1 }).want(t, name+"/host/a", bundle.WhollyRead)
	}
	holes := files{"a": zeek("192.0.2.1", 3), "lastlog": ""}.folder(t)
	check(t, os.Truncate(filepath.Join(holes, "lastlog"), 1<<30))
	c := read(t, packedBy(t, holes, "host.tar", "tar -Scf"), nil)
	c.want(t, "lastlog", bundle.OnlyListed, "limit of 500 times")
	c.want(t, "a", bundle.WhollyRead)
}

func TestCutDeflate64(t *testing.T) {
	whole := contentOf(t, packedBy(t, files{"a": zeek("192.0.2.1", 30), "b": zeek("192.0.2.2", 5000)}.folder(t), "host.zip", "7z a -mm=Deflate64"))
	c := read(t, single(t, "host.zip", whole[:len(whole)*3/4]), nil)
	c.want(t, "a", bundle.WhollyRead)
	c.want(t, "b", bundle.PartlyRead, PackingReason)
}

func TestNamesInAZIP(t *testing.T) {
	field := func(old, name string) []byte {
		return append(binary.LittleEndian.AppendUint32([]byte{0x75, 0x70, byte(5 + len(name)), 0, 1}, crc32.ChecksumIEEE([]byte(old))), name...)
	}
	for want, h := range map[string]zip.FileHeader{
		"Büro/a":    {Name: "B\x81ro\\a"},
		"Prüfung":   {Name: "Prüfung"},
		"Журнал":    {Name: "\x86\xe3", Extra: append([]byte{1, 2, 1, 0, 0}, field("\x86\xe3", "Журнал")...)},
		"renamed":   {Name: "renamed", Extra: field("before", "stale")},
		"cut":       {Name: "cut", Extra: field("cut", "other")[:6]},
		"flagged":   {Name: "flagged", Flags: 0x800, Extra: field("flagged", "other")},
		`a/b\x2d.c`: {Name: `a/b\x2d.c`, CreatorVersion: 3 << 8},
	} {
		if got := zipName(&h); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPublicArchivesAreAsTheirOwnToolsUnpackThem(t *testing.T) {
	members := 0
	for _, name := range []string{"aptsimulator-win10/logs.7z", "aptsimulator-win10/prefetch.7z", "aptsimulator-win10/tasks.tar.gz", "clean-win10/logs.7z", "szechuan-dc/logs.7z"} {
		path, folder := testenv.Data(t, "hosts/"+name), t.TempDir()
		command := []string{"7z", "x", "-o" + folder, path}
		if strings.HasSuffix(name, ".gz") {
			command = []string{"tar", "-xf", path, "-C", folder}
		}
		check(t, exec.CommandContext(t.Context(), testenv.Program(t, command[0]), command[1:]...).Run())
		hashes := func(path string) (all []bundle.Digest) {
			for _, f := range read(t, path, func(r *run) { r.readers = nil }).Files {
				all = append(all, f.SHA256)
			}
			return all
		}
		if got, want := hashes(path), hashes(folder); len(got) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s has %d files, which are not the %d that %s gives", name, len(got), len(want), command[0])
		} else {
			members += len(got)
		}
	}
	testenv.Documented(t, "evidence.md", "All %d members of five archives", members)
}

func BenchmarkUnpacking(b *testing.B) {
	log := zeek("192.0.2.1", 200000)
	folder := files{"a": log}.folder(b)
	for name, command := range map[string]string{"tar.gz": "tar -czf", "tar.zst": "tar --zstd -cf", "tar.bz2": "tar -cjf", "7z": "7z a -mx3", "zip": "7z a -mx3 -mm=Deflate64"} {
		b.Run(name, func(b *testing.B) {
			path := packedBy(b, folder, "host."+name, command)
			b.SetBytes(int64(len(log)))
			for b.Loop() {
				read(b, path, func(r *run) { r.readers = nil })
			}
		})
	}
}

func FuzzSevenZipHeader(f *testing.F) {
	f.Add(oneMember("\x21\x21\x01\x00", "\x01"))
	f.Add(strings.Replace(oneMember("\x01\x00", "\x00"), "\x00\x05\x01", "\x08\x0d\x01\x0a\x01\x00\x00\x00\x00\x00\x00\x05\x01", 1))
	f.Fuzz(func(t *testing.T, header string) {
		c, err := try(t, Input{Files: []Held{{"x", []byte(sevenZipWith(header))}}}, nil)
		if err != nil && !strings.Contains(err.Error(), "limit") || err == nil && c.Files[0].Format != "7-Zip archive" {
			t.Errorf("got %v, %v", c, err)
		}
	})
}
