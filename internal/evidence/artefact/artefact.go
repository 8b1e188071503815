// Package artefact reads what Windows keeps of the programs that it ran, saw or will start, the tables that Eric
// Zimmerman's tools make of the same, and YARA's output. An artefact and its table go through one function, so that
// they give the same record. Package registry finds Amcache and ShimCache in their hives, and calls this package to
// make their records.
package artefact

import (
	"bytes"
	"encoding/binary"
	"strconv"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/wintext"
)

// Kind is the kind of every record here.
const Kind = "windows-artefact"

// The values of a record's first field, LogSource.
const (
	Prefetch  = "windows/prefetch"
	Amcache   = "windows/amcache"
	ShimCache = "windows/shimcache"
	Task      = "windows/scheduled-task"
	History   = "windows/powershell-history"
	Shortcut  = "windows/shortcut"
	Journal   = "windows/usn-journal"
	Yara      = "yara/match"
)

// Readers are those of this package.
var Readers = evidence.Register(map[evidence.Priority]evidence.Reader{
	evidence.Binary + 20:  prefetchReader{},
	evidence.Reports + 70: taskReader{},
	evidence.Reports + 71: tableReader{"PECmd (CSV)", prefetchTables},
	evidence.Reports + 72: tableReader{"AmcacheParser (CSV)", amcacheTables()},
	evidence.Reports + 73: tableReader{"AppCompatCacheParser (CSV)", shimCacheTables},
	evidence.Reports + 74: tableReader{"LECmd (CSV)", shortcutTables},
	evidence.Reports + 75: tableReader{"MFTECmd's change journal (CSV)", journalTables},
	evidence.Reports + 85: yaraReader{},
	evidence.Reports + 86: historyReader{},
})

// TimeMeans says what happened at the time of each source's records.
var TimeMeans = map[string]string{
	Prefetch: "Execution Time", Amcache: "Last Written Time", ShimCache: "Content Modification Time", Task: "Registration Time", Shortcut: "Content Modification Time",
}

// SourceOf returns an artefact's LogSource, or "" for a record of another kind.
func SourceOf(r *bundle.Record) string {
	if r.Kind != Kind {
		return ""
	}
	return string(r.Get("LogSource"))
}

func newRecord(source, position string) evidence.Record {
	const usualFields = 8
	r := evidence.NewRecord(Kind, position)
	r.Fields = make([]bundle.Field, 0, usualFields)
	r.Put("LogSource", source)
	return r
}

// utc reads the times of everything but tasks: Windows keeps them in UTC, and the tools write them so.
var utc = evidence.InUTC()

// addTimed sets a record's time from its field Time, and adds the record. A bare number is not read as a time: none of
// the tools writes one, so it would be a spreadsheet's count of days.
func addTimed(r evidence.Record, out *evidence.Sink) error {
	text := r.Value("Time")
	utc.SetTime(&r, text)
	out.CountIfUntimed(&r, text)
	return out.Add(r)
}

var le = binary.LittleEndian

// A span is bytes whose offsets cannot be trusted. What lies outside it reads as nothing, or as zero.
type span []byte

func (s span) part(at, size int64) span {
	if at < 0 || size < 0 || at > int64(len(s)) || size > int64(len(s))-at {
		return nil
	}
	return s[at : at+size]
}

func (s span) number(at, size int64) int64 {
	var whole [8]byte
	copy(whole[:], s.part(at, size))
	return int64(le.Uint64(whole[:]))
}

func (s span) time(at int64) string { return evidence.FileTime(uint64(s.number(at, 8))) }

// text reads UTF-16 up to its first NUL.
func (s span) text() string {
	text, _, _ := bytes.Cut(wintext.AppendUTF16(nil, s), []byte{0})
	return string(text)
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }
