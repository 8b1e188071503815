package sigma

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"exhibit/internal/base/lazyregexp"
)

const (
	maxFileSize  = 1 << 20
	maxTotalSize = 64 << 20
	maxEntries   = 100_000
)

// A Source is YAML with one rule or several.
type Source struct{ Name, Text string }

// A Problem is a file, or a rule in one, that cannot be used.
type Problem struct{ File, Reason string }

func (p Problem) String() string { return p.File + ": " + p.Reason }

//go:embed rules
var builtinFiles embed.FS

// Builtin returns Exhibit's own rules.
var Builtin = sync.OnceValue(func() *Set {
	sources, unread, err := readTree(builtinFiles)
	rules, problems := parseRules(sources)
	for _, r := range rules {
		r.isBuiltin = true
	}
	set := newSet(rules)
	if problems = slices.Concat(unread, problems, set.Unlinked()); err != nil || len(problems) > 0 {
		panic(fmt.Sprint("sigma: the built-in rules: ", err, problems))
	}
	return set
})

func readTree(files fs.FS) ([]Source, []Problem, error) {
	var sources []Source
	var problems []Problem
	var raw bytes.Buffer
	entries, size := 0, 0
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if entries++; entries > maxEntries || size > maxTotalSize {
			return fmt.Errorf("the folder of rules has more than %d entries or %d MiB", maxEntries, maxTotalSize>>20)
		}
		switch {
		case err != nil:
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.IsDir():
		case !entry.Type().IsRegular():
			err = errors.New("it is a link or a special file")
		case isYAML(name):
			var text string
			if text, err = readText(files, name, &raw); err == nil {
				sources, size = append(sources, Source{name, text}), size+len(text)
			}
		}
		if err != nil {
			problems = append(problems, Problem{name, err.Error()})
		}
		return nil
	})
	return sources, problems, err
}

func readText(files fs.FS, name string, raw *bytes.Buffer) (string, error) {
	f, err := files.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return decode(f, raw)
}

func decode(f io.Reader, raw *bytes.Buffer) (string, error) {
	// A file in UTF-16 may be twice as large as its text.
	raw.Reset()
	if _, err := raw.ReadFrom(io.LimitReader(f, 2*(maxFileSize+2))); err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw.Bytes())
	return string(text[:min(len(text), maxFileSize+1)]), err
}

var documentMark = lazyregexp.New(`^---[ \t]*(#.*)?\r?\n?$`)

// Parse makes a set from texts. Of rules that share an id, the first is used. A correlation or a filter may refer to
// the rules of another set, so a broken reference is no problem here: [Set.Unlinked] reports those once the sets are
// joined.
func Parse(sources []Source) (*Set, []Problem) {
	rules, problems := parseRules(sources)
	return newSet(rules), problems
}

func parseRules(sources []Source) (rules []*Rule, problems []Problem) {
	firstIn := map[string]string{}
	for n, own := range parseAll(sources) {
		source := sources[n]
		for i, document := range own {
			rule, err := document.rule, document.err
			if err == nil && firstIn[rule.ID] != "" {
				err = fmt.Errorf("its id is taken by a rule %s", firstIn[rule.ID])
			}
			if err == nil {
				rule.File = source.Name
				rules, firstIn[rule.ID] = append(rules, rule), "in "+source.Name
				continue
			}
			reason := err.Error()
			if len(own) > 1 {
				reason = fmt.Sprintf("document %d: %s", i+1, reason)
			}
			problems = append(problems, Problem{source.Name, reason})
			if errors.Is(err, errCollection) {
				break // what follows is incomplete without it
			}
		}
	}
	return rules, problems
}

// A parsed is the rule in one document, or why there is none.
type parsed struct {
	rule *Rule
	err  error
}

// parseAll uses every core, since every run waits for it. Most of the time goes into parsing YAML.
func parseAll(sources []Source) [][]parsed {
	all := make([][]parsed, len(sources))
	var workers sync.WaitGroup
	var taken atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(sources)) {
		workers.Go(func() {
			for n := taken.Add(1) - 1; n < int64(len(sources)); n = taken.Add(1) - 1 {
				all[n] = parseSource(sources[n].Text)
			}
		})
	}
	workers.Wait()
	return all
}

func parseSource(text string) (all []parsed) {
	if len(text) > maxFileSize {
		return []parsed{{err: errors.New("it is larger than 1 MiB")}}
	}
	for _, document := range documents(text) {
		rule, err := parseRule(document)
		all = append(all, parsed{rule, err})
	}
	if len(all) == 0 {
		return []parsed{{err: errors.New("it holds no rule")}}
	}
	return all
}

// documents splits YAML into documents without parsing it, so that each rule keeps its own text and a broken rule does
// not take the others with it.
func documents(text string) (texts []string) {
	start, end, hasContent := 0, 0, false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "---") && documentMark.MatchString(line) {
			if hasContent {
				texts = append(texts, text[start:end])
			}
			start, hasContent = end+len(line), false
		} else if bare := strings.TrimSpace(line); bare != "" && bare[0] != '#' && line[0] != '%' {
			hasContent = true
		}
		end += len(line)
	}
	if hasContent {
		texts = append(texts, text[start:])
	}
	return texts
}
