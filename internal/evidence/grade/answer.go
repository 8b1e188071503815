// Package grade knows what an analyst's answer looks like, so that readers can keep it from the agents.
package grade

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

var (
	// In an incident export, these names hold an answer.
	answers = lazyregexp.New(`incidentgrade|actiongrouped|actiongranular|classification|determination|resolvingcomment|analyst`)
	// In an incident export, these parts of a name tell how the case was handled.
	handling = lazyregexp.New(`comment|feedback|resol(ved|ution)|clos(ed|ing|ure)|assign|workflow|remediation|investigation|` +
		`modifiedby|suppress|archived|recordstate|redirect|suspectedbreach|history|bookmark|ticket|` +
		`disposition|^(incident|alert|custom|system)?(status(id|code|detail|details)?|tags?|labels?|notes?|owner|summary|tasks?)$`)
	grade      = `(true|false|benign)[ _-]?positive|informationalexpectedactivity`
	isGrade    = lazyregexp.New(`(?i)^\s*(` + grade + `)\s*$`)
	namesGrade = lazyregexp.New(`(?i:` + grade + `|"(classification|determination|comments?)\\*"\s*:)|^\W*(FP|TP|BP)\b|[\[(](FP|TP|BP)[\])]`)
)

// IsGrade reports whether a value is one of an analyst's grades.
func IsGrade(value string) bool {
	return len(value) < 64 && mayNameGrade(value) && isGrade.MatchString(value)
}

// InExport reports whether a field of an incident export is an answer or may give
// it away. The name is a path with dots. In any other file, a field of the same
// name is a sensor's own word, and is evidence.
func InExport(name, value string) bool {
	return answers.MatchString(evidence.Fold(name)) || IsGrade(value) ||
		slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return handling.MatchString(evidence.Fold(part)) })
}

// InOCSF reports whether a field holds an answer in OCSF alone, whose verdict is an analyst's.
func InOCSF(name string) bool { return strings.Contains(evidence.Fold(name), "verdict") }

// InProse reports whether text that an analyst can edit, or that holds JSON, names a grade.
func InProse(text string) bool { return mayNameGrade(text) && namesGrade.MatchString(text) }

// mayNameGrade is a quick test that spares numbers, which are most values, the patterns.
func mayNameGrade(text string) bool { return strings.ContainsAny(text, `pP"`) }

var remarkType = lazyregexp.New(`(?i)securityinsights/(incidents/([^/]+/)?)?(incident)?(comments|tasks|bookmarks)|security\.\w*comment|^bookmark$`)

// IsRemark reports whether an entry of an export is, as a whole, an analyst's comment, task or bookmark.
func IsRemark(fields []bundle.Field) bool {
	return slices.ContainsFunc(fields, func(f bundle.Field) bool {
		name := strings.ToLower(string(f.Name[strings.LastIndexByte(string(f.Name), '.')+1:]))
		return (name == "type" || name == "id" || name == "kind") && remarkType.MatchString(string(f.Value))
	})
}

var (
	// Any one of these shows an incident export.
	marks = strings.Fields(`microsoft.graph.security securityinsights finding_info incidentweburl incidentgrade actiongrouped resolvingcomment classificationreason`)
	// Sensors use these words too, so it takes one from each list.
	incidentMarks = []string{"incidentid", "incident_id", "incident id", "incidentnumber", "incident number"}
	answerMarks   = []string{"determination", "truepositive", "falsepositive", "benignpositive", "true positive", "false positive", "benign positive"}
)

// Marked reports whether text shows any sign of being an incident export or a
// piece of one. It parses nothing, so damage cannot hide the signs.
func Marked(text io.Reader) bool { return scan(text, false) }

// MarkedOrNamed is Marked, but is also true of text that names a grade anywhere, as an analyst's notes do.
func MarkedOrNamed(text io.Reader) bool { return scan(text, true) }

var gradeInNotes = lazyregexp.New(`(true|false|benign)[\s_-]{0,2}positive|informationalexpectedactivity|verdict\W{1,8}[tfb]p\b`)

// hasGrade tries the pattern only around the words that it needs, which is far quicker.
func hasGrade(lower []byte) bool {
	const before, after = 10, 32
	for _, word := range []string{"positive", "informationalexpected", "verdict"} {
		for at := 0; ; at += len(word) {
			n := bytes.Index(lower[at:], []byte(word))
			if n < 0 {
				break
			}
			if at += n; gradeInNotes().Match(lower[max(at-before, 0):min(at+after, len(lower))]) {
				return true
			}
		}
	}
	return false
}

func scan(text io.Reader, gradeIsEnough bool) bool {
	const overlap = 128 // more than the longest mark takes, even in UTF-32
	window := make([]byte, 64<<10)
	var namesIncident, namesAnswer bool
	for {
		n, err := io.ReadFull(text, window[overlap:])
		// Zero bytes are dropped, so that the marks also show in UTF-16 that has lost its byte-order mark.
		lower := make([]byte, 0, overlap+n)
		for _, c := range window[:overlap+n] {
			if 'A' <= c && c <= 'Z' {
				c += 'a' - 'A'
			}
			if c != 0 {
				lower = append(lower, c)
			}
		}
		has := func(some []string) bool {
			return slices.ContainsFunc(some, func(mark string) bool { return bytes.Contains(lower, []byte(mark)) })
		}
		namesIncident, namesAnswer = namesIncident || has(incidentMarks), namesAnswer || has(answerMarks)
		if has(marks) || namesIncident && namesAnswer || gradeIsEnough && hasGrade(lower) {
			return true
		}
		if err != nil {
			return !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF)
		}
		copy(window, window[len(window)-overlap:])
	}
}
