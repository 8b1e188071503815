package collection

import (
	"fmt"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/coverage"
)

// A File says what was read from one file, and what was not.
type File struct {
	// Name is its path in the collection, with slashes. An archive stands in it as a folder would.
	Name string
	// Hashed is false for what was not opened, such as a link.
	Hashed bool
	// Size and SHA256 are of the file as it was found, and so before a packing such as gzip is undone.
	Size   int64
	SHA256 bundle.Digest

	Status bundle.Coverage
	// Format is for people, as in "Zeek log (TSV), gzip". It is empty if it is not known.
	Format string
	// Reason says what was lost, or why the file is only listed. It has no path from outside the collection.
	Reason string
	// Lost counts the entries or stretches that could not be read, Skipped those that
	// hold no evidence, and Unzoned the records whose time was assumed to be in UTC.
	Records, Lost, Skipped, Unzoned int
	// Untimed counts the records that have no time because theirs is in a form that is not read.
	Untimed int
	// Yearless counts the records that have no time because their year is not known.
	Yearless int
	// Removed names the fields that were kept from the agents.
	Removed []bundle.Text
	// More is true if the file says that more exists than it holds.
	More bool
	// Stops says why the rest of the file could not be read, and is a part of Reason.
	Stops []string
	// Rows is set for a table of incidents.
	Rows *evidence.Rows

	// Content is the digest of what was parsed, so a file matches its gzipped copy.
	Content bundle.Digest
	// RepeatOf names an earlier file with the same content, whose records stand for this file's. The other fields still
	// say what this file would give by itself.
	RepeatOf string
	// Host has the records that belong to no incident. It is nil if no reader took the file.
	Host *Records
	// Original has the file's bytes if a case may include them, and is nil otherwise.
	Original []byte

	incidents incidents
	litter    bool
	// isFullyShown is true if the records show all that is in the file.
	isFullyShown bool
	// mayBeExport is true if something in the file was not read, and the file shows signs of an incident export.
	mayBeExport bool
}

// IsExport reports whether the file's records belong to incidents, and not to the host.
func (f *File) IsExport() bool { return f.incidents.first != "" }

// IsLacking reports whether the file is an export that may have had more of any incident than was read. It is false for
// a table, which says which incidents lost rows, and for a page of whole incidents, which lacks only other incidents.
func (f *File) IsLacking() bool {
	return (f.mayBeExport || f.IsExport()) && f.Rows == nil && f.RepeatOf == "" && f.Status != bundle.WhollyRead && (f.Lost > 0 || !f.incidents.summed)
}

// Listed returns the file as a case lists it. A copy of an earlier file is listed with no records.
func (f *File) Listed() *File {
	if f.RepeatOf == "" {
		return f
	}
	listed := &File{Name: f.Name, Hashed: true, Size: f.Size, SHA256: f.SHA256, Format: f.Format, Removed: f.Removed}
	listed.settle(false, RepeatReason+f.RepeatOf)
	return listed
}

// A Reason starts so for a copy, and for a file that came out of its packing only in
// part. A replay knows such files by these words, so they are part of a release.
const (
	RepeatReason  = coverage.RepeatReason
	PackingReason = "its packing is damaged or cut short"
)

// Source returns the file as a bundle describes it, except for the counts that depend on the case.
func (f *File) Source() bundle.Source {
	s := bundle.Source{Status: f.Status, More: f.More, File: bundle.Hold(bundle.File{
		Name: bundle.Text(f.Name), Size: f.Size, SHA256: f.SHA256, Format: bundle.Text(f.Format), Removed: f.Removed,
		Records: f.Records, Refused: f.Lost, Unzoned: f.Unzoned, Untimed: f.Untimed, Yearless: f.Yearless, Reason: bundle.Text(f.Reason),
	})}
	if f.Original != nil {
		s.Original = new(bundle.Hold(bundle.Original{SHA256: f.SHA256, Data: f.Original}))
	}
	return s
}

// String is a line for a report. It is the caller's to escape the name for a terminal.
func (f *File) String() string {
	var details []string
	if f.Format != "" {
		details = append(details, f.Format)
	}
	if f.Records > 0 || f.Status == bundle.WhollyRead && !strings.Contains(f.Format, " archive") {
		details = append(details, fmt.Sprintf("records: %d", f.Records))
	}
	if f.Unzoned > 0 {
		details = append(details, fmt.Sprintf("times with no zone, taken for UTC: %d", f.Unzoned))
	}
	if f.Untimed > 0 {
		details = append(details, fmt.Sprintf("times that are ambiguous or not understood: %d", f.Untimed))
	}
	if f.Yearless > 0 {
		details = append(details, fmt.Sprintf("times with no year: %d", f.Yearless))
	}
	if f.Reason != "" {
		details = append(details, f.Reason)
	}
	return fmt.Sprintf("%s: %s (%s)", f.Name, f.Status, strings.Join(details, "; "))
}

// settle sets the status and the reason, from whether anything was read and from what went wrong.
func (f *File) settle(gotAny bool, troubles ...string) {
	switch f.Reason = strings.Join(troubles, "; "); {
	case len(troubles) == 0:
		f.Status = bundle.WhollyRead
	case gotAny:
		f.Status = bundle.PartlyRead
	default:
		f.Status = bundle.OnlyListed
	}
}

func (f *File) list(reason error) []*File {
	f.settle(false, reason.Error())
	return []*File{f}
}
