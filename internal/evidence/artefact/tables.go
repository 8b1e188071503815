package artefact

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"exhibit/internal/evidence"
	"exhibit/internal/evidence/disk"
	"exhibit/internal/evidence/plain"
)

// A table is one of the files that a tool writes, recognised by some of its columns. Every row must have a value in the
// first of them.
type table struct {
	columns string
	add     func(row plain.Row, out *evidence.Sink) error
}

// A tableReader reads all the tables of one tool.
type tableReader struct {
	format string
	tables []table
}

// Selects marks the reader as [evidence.Selective], because some columns give no field.
func (tableReader) Selects() {}

func (r tableReader) Format() string { return r.format }

func (r tableReader) find(f *evidence.File) (*plain.Known, table) {
	lines := evidence.FirstLines(f)
	for _, t := range r.tables {
		if known := plain.Find(lines, strings.Fields(t.columns)...); known != nil {
			return known, t
		}
	}
	return nil, table{}
}

func (r tableReader) Recognises(f *evidence.File) bool {
	known, _ := r.find(f)
	return known != nil
}

func (r tableReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	known, t := r.find(f)
	if known == nil {
		return errors.New("its header is not that of " + r.format)
	}
	return known.EachRow(ctx, f, out, func(row plain.Row) error { return t.add(row, out) })
}

var shortcutTables = []table{{"SourceFile SourceModified TargetCreated LocalPath", func(row plain.Row, out *evidence.Sink) error {
	path, rest := row.Get("LocalPath"), row.Get("CommonPath")
	if share := row.Get("NetworkPath"); path == "" && share != "" {
		path = strings.TrimSuffix(share+`\`+rest, `\`)
	} else if path != "" {
		path += rest
	}
	r := newRecord(Shortcut, row.Position)
	r.Put("Time", row.Get("SourceModified"))
	r.Put("Shortcut", row.Get("SourceFile"))
	r.Put("Path", path)
	r.Put("CommandLine", commandLine(cmp.Or(path, row.Get("RelativePath"), row.Get("TargetIDAbsolutePath")), row.Get("Arguments")))
	for _, name := range shortcutColumns {
		r.Put(name, row.Get(name))
	}
	return addTimed(r, out)
}}}

var shortcutColumns = strings.Fields("WorkingDirectory SourceCreated TargetCreated TargetModified TargetAccessed FileSize " +
	"DriveType VolumeSerialNumber VolumeLabel NetworkPath MachineID MachineMACAddress")

// commandLine joins a program and its arguments as Windows does when it starts them.
func commandLine(program, arguments string) string {
	if strings.Contains(program, " ") && !strings.Contains(program, `"`) {
		program = `"` + program + `"`
	}
	return strings.TrimSpace(program + " " + arguments)
}

// The folder is there only if MFTECmd was given the $MFT too.
var journalTables = []table{{"UpdateTimestamp Name EntryNumber UpdateReasons", func(row plain.Row, out *evidence.Sink) error {
	r := newRecord(Journal, row.Position)
	r.Put("Time", row.Get("UpdateTimestamp"))
	if folder := row.Get("ParentPath"); folder != "" {
		r.Put("Path", disk.PathOf(folder, row.Get("Name")))
	}
	r.Put("Name", row.Get("Name"))
	r.Put("Inode", row.Get("EntryNumber"))
	r.Put("ParentInode", row.Get("ParentEntryNumber"))
	r.Put("Reasons", row.Get("UpdateReasons"))
	return addTimed(r, out)
}}}
