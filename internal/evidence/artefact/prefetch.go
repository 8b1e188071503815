package artefact

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode/utf16"

	"exhibit/internal/evidence"
	"exhibit/internal/evidence/plain"
	"exhibit/internal/evidence/wintext"
)

// A trace is what Prefetch keeps of one program.
type trace struct {
	name, hash, runCount string
	// runs has the times of the runs, the latest first, and loaded the files that they loaded.
	runs, loaded []string
	// volumes has the name and serial number of each.
	volumes [][2]string
}

// add adds a record for each run. Only the latest gets the loaded files, since Windows does not say which run loaded
// them.
func (t *trace) add(position string, out *evidence.Sink) error {
	runs, image := slices.DeleteFunc(t.runs, func(run string) bool { return run == "" }), t.image()
	if len(runs) == 0 {
		runs = []string{""}
	}
	for i, run := range runs {
		r := newRecord(Prefetch, position+"run "+decimal(int64(i+1)))
		r.Put("Time", run)
		r.Put("Image", image)
		r.Put("Name", t.name)
		r.Put("PrefetchHash", t.hash)
		r.Put("RunCount", t.runCount)
		if i == 0 {
			for _, volume := range t.volumes {
				r.Put("Volume", volume[0])
				r.Put("VolumeSerial", volume[1])
			}
			for _, path := range t.loaded {
				r.Put("Loaded", path)
			}
		}
		if err := addTimed(r, out); err != nil {
			return err
		}
	}
	return nil
}

// image finds the program among the files that it loaded.
func (t *trace) image() string {
	const longestName = 29
	name, isCut := strings.ToUpper(t.name), len(utf16.Encode([]rune(t.name))) >= longestName
	best := ""
	for _, path := range t.loaded {
		base := strings.ToUpper(baseName(path))
		if base == name {
			return path
		}
		// A program's .mui and .config start with its name too.
		if isCut && strings.HasPrefix(base, name) && (best == "" || strings.HasPrefix(best, path)) {
			best = path
		}
	}
	return best
}

type prefetchReader struct{}

// Selects marks the reader as [evidence.Selective], because the pages that were read, and the folders, give no field.
func (prefetchReader) Selects() {}

func (prefetchReader) Format() string { return "Prefetch" }

const (
	packedMagic, checkedMagic = "MAM\x04", "MAM\x84"
	// The whole file is held in memory. Windows' own stay within a few MiB.
	largestPrefetch = 16 << 20
)

func (prefetchReader) Recognises(f *evidence.File) bool {
	head := span(evidence.Head(f.Bytes(), 8))
	magic := string(head.part(0, 4))
	return magic == packedMagic || magic == checkedMagic || isTrace(head)
}

func isTrace(data span) bool { return string(data.part(4, 4)) == "SCCA" && data.number(0, 4) < 256 }

// Offsets that all versions share.
const (
	sizeAt, nameAt, nameSize, hashAt = 12, 16, 60, 76
	metricsAt, stringsAt, volumesAt  = 84, 100, 108
)

// A prefetchLayout has the places that differ between versions.
type prefetchLayout struct{ runsAt, runs, runCountAt, volumeSize int64 }

var prefetchLayouts = map[int64]prefetchLayout{
	17: {120, 1, 144, 40},  // XP and 2003
	23: {128, 1, 152, 104}, // Vista and 7
	26: {128, 8, 208, 104}, // 8
	30: {128, 8, 208, 96},  // 10
	31: {128, 8, 208, 96},  // 11
}

// shortHeader is where the header ends since Windows 10 1903, which has the count of runs 8 bytes earlier.
const shortHeader = 296

func (prefetchReader) Read(_ context.Context, f *evidence.File, out *evidence.Sink) error {
	data, err := unpackedPrefetch(f, out)
	if err != nil {
		return err
	}
	l, known := prefetchLayouts[data.number(0, 4)]
	if data.number(metricsAt, 4) == shortHeader && l.runs > 1 {
		l.runCountAt -= 8
	}
	switch {
	case !isTrace(data):
		return errors.New("it is damaged, or is compressed as Prefetch is and holds something else")
	case !known:
		return fmt.Errorf("its version, %d, is not known", data.number(0, 4))
	case data.part(l.runCountAt, 4) == nil:
		return errors.New("it is cut short in its header")
	}
	t := trace{name: data.part(nameAt, nameSize).text(), hash: fmt.Sprintf("%08X", data.number(hashAt, 4)), runCount: decimal(data.number(l.runCountAt, 4))}
	for i := range l.runs {
		t.runs = append(t.runs, data.time(l.runsAt+8*i))
	}
	hasFiles, hasVolumes := t.readLoaded(data), t.readVolumes(data, l.volumeSize)
	if out.Lost == 0 && (!hasFiles || !hasVolumes || data.number(sizeAt, 4) > int64(len(data))) {
		out.Lose("after the header", errors.New("it is cut short, or its lists of files and volumes are damaged"))
	}
	return t.add("", out)
}

func unpackedPrefetch(f *evidence.File, out *evidence.Sink) (span, error) {
	errLarge := fmt.Errorf("it is larger than the limit of %d MiB", largestPrefetch>>20)
	if f.Size() > largestPrefetch {
		return nil, errLarge
	}
	data := make(span, f.Size())
	if _, err := f.ReadAt(data, 0); err != nil || isTrace(data) {
		return data, err
	}
	size, start := data.number(4, 4), 8
	if size > largestPrefetch {
		return nil, errLarge
	}
	if string(data.part(0, 4)) == checkedMagic {
		sum := data.number(8, 4)
		if clear(data.part(8, 4)); sum != int64(crc32.ChecksumIEEE(data)) {
			out.Lose("header", errors.New("the file does not match its checksum"))
		}
		start += 4
	}
	unpacked, err := unpack(data[min(start, len(data)):], int(size))
	if err != nil {
		out.Lose(fmt.Sprintf("offset %d, once unpacked", len(unpacked)), err)
	}
	return unpacked, nil
}

// mostLoaded is several times what the trace of a boot has.
const mostLoaded = 1 << 14

func (t *trace) readLoaded(data span) (whole bool) {
	at, size := data.number(stringsAt, 4), data.number(stringsAt+4, 4)
	names := data.part(at, min(size, int64(len(data))-at))
	for rest := string(wintext.AppendUTF16(nil, names)); ; {
		path, after, ended := strings.Cut(strings.TrimLeft(rest, "\x00"), "\x00")
		if !ended || len(t.loaded) == mostLoaded {
			return path == "" && int64(len(names)) == size
		}
		t.loaded, rest = append(t.loaded, path), after
	}
}

func (t *trace) readVolumes(data span, entrySize int64) (whole bool) {
	const mostVolumes, longestName = 64, 1 << 10
	all, count := data.part(data.number(volumesAt, 4), data.number(volumesAt+8, 4)), data.number(volumesAt+4, 4)
	for i := range min(count, mostVolumes) {
		entry := all.part(i*entrySize, entrySize)
		name := all.part(entry.number(0, 4), 2*entry.number(4, 4))
		if entry == nil || name == nil || len(name) > longestName {
			return false
		}
		t.volumes = append(t.volumes, [2]string{name.text(), fmt.Sprintf("%08X", entry.number(16, 4))})
	}
	return count <= mostVolumes
}

var prefetchTables = []table{
	{"ExecutableName RunCount LastRun", addPrefetchRow},
	// PECmd's timeline.
	{"ExecutableName RunTime", func(row plain.Row, out *evidence.Sink) error {
		path := row.Get("ExecutableName")
		name := baseName(path)
		r := newRecord(Prefetch, row.Position)
		r.Put("Time", row.Get("RunTime"))
		if path != name {
			r.Put("Image", path)
		}
		r.Put("Name", name)
		return addTimed(r, out)
	}},
}

func addPrefetchRow(row plain.Row, out *evidence.Sink) error {
	t := trace{name: row.Get("ExecutableName"), hash: eightDigits(row.Get("Hash")), runCount: row.Get("RunCount"), runs: []string{row.Get("LastRun")}}
	for i := range int64(7) {
		t.runs = append(t.runs, row.Get("PreviousRun"+decimal(i)))
	}
	for _, volume := range []string{"Volume0", "Volume1"} {
		t.volumes = append(t.volumes, [2]string{row.Get(volume + "Name"), eightDigits(row.Get(volume + "Serial"))})
	}
	// A name may hold a comma too, but only a path starts with a backslash.
	if files := row.Get("FilesLoaded"); files != "" {
		t.loaded = strings.SplitN(strings.ReplaceAll(files, `, \`, "\x00\\"), "\x00", mostLoaded)
	}
	if strings.EqualFold(row.Get("ParsingError"), "true") {
		out.Lose(row.Position, errors.New("PECmd could read only a part of that file"))
	}
	return t.add(row.Position+", ", out)
}

// eightDigits puts back the leading zeros that PECmd leaves out.
func eightDigits(hex string) string {
	if hex == "" {
		return ""
	}
	return strings.Repeat("0", max(0, 8-len(hex))) + hex
}

func baseName(path string) string { return path[strings.LastIndexByte(path, '\\')+1:] }
