package artefact

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// A yaraReader reads what the yara command prints. A match is a line, of which all but the
// rule and the target depends on the options, and lines with the strings that matched:
//
//	namespace:rule [tag,tag] [name="text",score =80] target
//	0x1f0:$name: text
type yaraReader struct{}

func (yaraReader) Format() string { return "YARA output" }

var (
	// Two words on a line could be anything, so a bare match counts only if it has a name like a rule's and something
	// like a path.
	ruleLike = lazyregexp.New(`^[A-Za-z].*[A-Za-z0-9]_[A-Za-z0-9]|^[A-Z].*[a-z][A-Z]`)
	pathLike = lazyregexp.New(`^(?:[A-Za-z]:[\\/]|[^\s:=,"]*[\\/]|[^\s:=,"]+\.\w{1,8}$)`)
)

func (yaraReader) Recognises(f *evidence.File) bool {
	matches, telling, others, hasStrings := 0, 0, 0, false
	for _, line := range evidence.FirstLines(f) {
		r, isMatch := parseMatch("", line)
		switch target := r.Value("Path"); {
		case isYaraString(line):
			hasStrings = true
		case isYaraError(line) || isYaraWarning(line):
		case isMatch && (target == "" || pathLike.MatchString(target)):
			if matches++; ruleLike.MatchString(r.Value("RuleName")) && target != "" || strings.Contains(line, `="`) && strings.Contains(line, "] ") {
				telling++
			}
		default:
			others++
		}
	}
	return matches > 0 && (hasStrings || 2*telling >= matches) && 4*others <= matches
}

func isYaraString(line string) bool {
	rest, isOffset := strings.CutPrefix(line, "0x")
	return isOffset && strings.HasPrefix(strings.TrimLeft(rest, "0123456789abcdef:"), "$")
}

func isYaraError(line string) bool {
	return strings.HasPrefix(line, "error scanning ") || strings.HasPrefix(line, "error: ") || strings.HasPrefix(line, "skipping ")
}

func isYaraWarning(line string) bool {
	return strings.HasPrefix(line, "warning: ") || strings.Contains(line, "): warning")
}

func isIdentifier(text string) bool {
	for i := range len(text) {
		if c := text[i]; c != '_' && (c|0x20)-'a' >= 26 && (i == 0 || c-'0' >= 10) {
			return false
		}
	}
	return text != ""
}

// mostOfMatch bounds a match's fields, since one rule can find a million strings in a file.
const mostOfMatch = 256

func parseMatch(position, line string) (r evidence.Record, ok bool) {
	name, rest, _ := strings.Cut(strings.TrimRight(line, " "), " ")
	colon := strings.LastIndexByte(name, ':')
	if !isIdentifier(name[colon+1:]) {
		return r, false
	}
	r = newRecord(Yara, position)
	r.Put("RuleName", name[colon+1:])
	r.Put("Namespace", name[:max(colon, 0)])
	for range 2 {
		rest = cutList(&r, rest)
	}
	if _, err := strconv.ParseUint(rest, 10, 32); err == nil {
		r.Put("ProcessId", rest)
	} else {
		r.Put("Path", rest)
	}
	return r, rest != "" && rest[0] != ' '
}

// cutList takes the tags or the metadata from the start of text, if it has them. A rule's
// author chooses the names of its metadata, so they go after "Meta." and can pass for no other field.
func cutList(r *evidence.Record, text string) string {
	rest, isList := strings.CutPrefix(text, "[")
	before := len(r.Fields)
	for isList && len(r.Fields) < mostOfMatch {
		if after, ended := strings.CutPrefix(rest, "] "); ended {
			return after
		}
		end := strings.IndexAny(rest, "=,]")
		name := strings.TrimSpace(rest[:max(end, 0)])
		if !isIdentifier(name) {
			break
		}
		if rest = rest[end:]; rest[0] == '=' {
			var value string
			value, rest = cutValue(rest[1:])
			r.Put("Meta."+name, value)
		} else {
			r.Put("Tag", name)
		}
		rest = strings.TrimPrefix(rest, ",")
	}
	r.Fields = r.Fields[:before]
	return text
}

// cutValue cuts one value of metadata from the start of text, and leaves a string's escapes as they are.
func cutValue(text string) (value, rest string) {
	if !strings.HasPrefix(text, `"`) {
		end := max(strings.IndexAny(text, ",]"), 0)
		return text[:end], text[end:]
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return text[1:i], text[i+1:]
		}
	}
	return "", ""
}

func (yaraReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	var match evidence.Record
	flush := func() error {
		r := match
		if match = (evidence.Record{}); r.Kind == "" {
			return nil
		}
		return out.Add(r)
	}
	err := evidence.EachLine(ctx, f, out, func(n int, line string) error {
		line = strings.TrimRight(line, " ")
		switch isString := isYaraString(line); {
		case isString && match.Kind != "" && len(match.Fields) < mostOfMatch:
			match.Put("String", line)
		case isString && match.Kind != "" || isYaraWarning(line):
			out.Skipped++
		case isYaraError(line):
			out.Skipped++
			out.NoteMore("YARA says that it could not scan everything")
		default:
			err := flush()
			if r, ok := parseMatch(evidence.Line(n), line); ok && isTarget(&r) {
				match = r
			} else {
				out.Lose(evidence.Line(n), errors.New("it is not a match as YARA prints one"))
			}
			return err
		}
		return nil
	})
	return cmp.Or(err, flush())
}

// isTarget reports whether a match's path can be one, so that a sentence does not pass for a rule and a file.
func isTarget(r *evidence.Record) bool {
	path := r.Value("Path")
	return !strings.Contains(path, " ") || strings.ContainsAny(path, `\/`) && path[0] != '['
}
