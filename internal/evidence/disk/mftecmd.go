package disk

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/plain"
)

// An mftecmdReader gives the records that the $MFT itself would, from MFTECmd's table of it.
type mftecmdReader struct{}

// Selects marks the reader as [evidence.Selective], because some columns give no field.
func (mftecmdReader) Selects() {}

func (mftecmdReader) Format() string { return "MFTECmd (CSV)" }

func findMFTECmd(f *evidence.File) *plain.Known {
	lines := evidence.FirstLines(f)
	if whole := plain.Find(lines, "ParentPath", "FileName", "Created0x10"); whole != nil {
		return whole
	}
	return plain.Find(lines, "FullPath", "Created0x10", "IsDirectory") // the short listing of --fl
}

func (mftecmdReader) Recognises(f *evidence.File) bool { return findMFTECmd(f) != nil }

// Read holds each record back, since a file's streams are rows of their own after it.
func (mftecmdReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	table := findMFTECmd(f)
	if table == nil {
		return errors.New("its header is not MFTECmd's")
	}
	var held evidence.Record
	flush := func() error {
		r := held
		if held = (evidence.Record{}); r.Kind == "" {
			return nil
		}
		// A bare number is not read as a time, since it would be a spreadsheet's count of days.
		setTime(&r, utc.SetTime)
		out.CountIfUntimed(&r, r.Value("Created"))
		return out.Add(r)
	}
	err := table.EachRow(ctx, f, out, func(row plain.Row) (err error) {
		const mostFields = 1 << 10
		if row.Get("NameType") == "Dos" {
			out.Skipped++
			return nil
		}
		path, stream := rowPath(row)
		if stream == "" || held.Value("Path") != path || held.Value("Inode") != row.Get("EntryNumber") || len(held.Fields) > mostFields {
			err = flush()
			held = rowRecord(row, path, stream == "")
		}
		held.Put("Stream", stream)
		held.Put("ZoneIdContents", row.Get("ZoneIdContents"))
		return err
	})
	return cmp.Or(err, flush())
}

var utc = evidence.InUTC()

// PathOf writes a folder and a name from MFTECmd as the path that the $MFT gives.
func PathOf(folder, name string) string {
	folder = strings.TrimPrefix(folder, ".")
	if rest, isLost := strings.CutPrefix(folder, `\PathUnknown\Directory with ID `); isLost {
		folder = `\` + orphans + rest[strings.IndexByte(rest+`\`, '\\'):]
	}
	if name == "." {
		return folder + `\`
	}
	return folder + `\` + name
}

func rowPath(row plain.Row) (path, stream string) {
	folder, name := row.Get("ParentPath"), row.Get("FileName")
	if full := row.Get("FullPath"); name == "" {
		at := strings.LastIndexByte(full, '\\')
		folder, name = full[:max(at, 0)], full[at+1:]
	}
	// A name that Linux wrote may hold a colon too.
	if at := strings.LastIndexByte(name, ':'); at >= 0 && !isFalse(row.Get("IsAds")) {
		name, stream = name[:at], name[at+1:]
	}
	return PathOf(folder, name), stream
}

func isFalse(cell string) bool { return strings.EqualFold(cell, "false") || cell == "0" }

// timeColumns are those of $STANDARD_INFORMATION and $FILE_NAME, in the order of timeNames.
var timeColumns = [...][2]string{
	{"Created0x10", "Created0x30"}, {"LastModified0x10", "LastModified0x30"}, {"LastRecordChange0x10", "LastRecordChange0x30"}, {"LastAccess0x10", "LastAccess0x30"},
}

// rowRecord makes a file's record. It takes the size only if the row is the file's own, since a stream's row has the
// stream's size.
func rowRecord(row plain.Row, path string, isOwn bool) evidence.Record {
	r := evidence.NewRecord(Kind, row.Position)
	r.Fields = make([]bundle.Field, 0, usualFields)
	r.Put("Path", path)
	r.Put("Name", cmp.Or(path[strings.LastIndexByte(path, '\\')+1:], "."))
	if inUse := row.Get("InUse"); inUse != "" {
		r.Put("Deleted", truth(inUse, true))
	}
	r.Put("Directory", truth(row.Get("IsDirectory"), false))
	r.Put("Inode", row.Get("EntryNumber"))
	if isOwn && r.Value("Directory") != "true" {
		r.Put("Size", row.Get("FileSize"))
	}
	var times [len(timeColumns)]string
	for i, columns := range timeColumns {
		times[i] = zoned(row.Get(columns[0]))
		r.Put(timeNames[i], times[i])
	}
	// MFTECmd leaves a time of $FILE_NAME empty if it is the same as that of $STANDARD_INFORMATION.
	for i, columns := range timeColumns {
		if row.Has(columns[1]) {
			r.Put(nameTimeNames[i], cmp.Or(zoned(row.Get(columns[1])), times[i]))
		}
	}
	return r
}

// truth writes a cell as "true" or "false". It leaves a cell that it cannot read as it is, such as one in a
// spreadsheet's own language.
func truth(cell string, negated bool) string {
	is, err := strconv.ParseBool(cell)
	if err != nil {
		return cell
	}
	return strconv.FormatBool(is != negated)
}

// zoned marks a time of MFTECmd's as UTC, so that nothing later takes it for a local time.
func zoned(text string) string {
	const date, seconds = len("2006-01-02"), len("2006-01-02 15:04:05")
	if len(text) >= seconds && text[4] == '-' && text[date] == ' ' && strings.Trim(text[seconds:], ".0123456789") == "" {
		return text[:date] + "T" + text[date+1:] + "Z"
	}
	if r := new(evidence.Record); text != "" && utc.SetTime(r, text) { // as its option --dt may have it
		return r.Time.Format("2006-01-02T15:04:05.0000000Z")
	}
	return text
}
