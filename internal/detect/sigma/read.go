package sigma

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// MaxZIPSize is the most bytes that a ZIP of rules may have.
const MaxZIPSize = 64 << 20

// Read returns the texts of the rules in a folder and below it, in a ZIP, or in one file of YAML, which may be a pipe.
// It follows no link within a folder. Sources and problems are named relative to the folder or the ZIP.
func Read(name string) ([]Source, []Problem, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		root, err := os.OpenRoot(name)
		if err != nil {
			return nil, nil, err
		}
		defer root.Close()
		return readTree(root.FS())
	}
	return ReadFile(name, f)
}

// ReadFile is [Read] for a file that is open.
func ReadFile(name string, f io.Reader) ([]Source, []Problem, error) {
	content := bufio.NewReader(f)
	if start, _ := content.Peek(4); !IsZIP(start) && !strings.EqualFold(filepath.Ext(name), ".zip") {
		text, err := decode(content, new(bytes.Buffer))
		return []Source{{filepath.Base(name), text}}, nil, err
	}
	data, err := io.ReadAll(io.LimitReader(content, MaxZIPSize+1))
	if err != nil {
		return nil, nil, err
	}
	sources, problems, err := ReadZIP(data)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	return sources, problems, nil
}

// IsZIP reports whether data starts as a ZIP does, with or without members.
func IsZIP(data []byte) bool {
	return bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("PK\x05\x06"))
}

// ReadZIP is [Read] for the bytes of a ZIP. A damaged member is an error, since what is left would pass for the whole.
func ReadZIP(data []byte) (sources []Source, problems []Problem, _ error) {
	if len(data) > MaxZIPSize {
		return nil, nil, fmt.Errorf("it is larger than the limit of %d MiB", MaxZIPSize>>20)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	switch {
	case err != nil && !errors.Is(err, zip.ErrInsecurePath): // no name is ever used as a path
		return nil, nil, errors.New("it is not a ZIP, or is cut short")
	case len(archive.File) > maxEntries:
		return nil, nil, fmt.Errorf("it has more than %d entries", maxEntries)
	}
	// Of rules that share an id the first is used, so a ZIP is read in the same order as its unpacked folder would be.
	steps := func(f *zip.File) []string { return strings.Split(strings.ReplaceAll(f.Name, `\`, "/"), "/") }
	members := slices.DeleteFunc(archive.File, func(f *zip.File) bool {
		return !IsRuleName(f.Name) || slices.Contains(steps(f), "__MACOSX")
	})
	slices.SortStableFunc(members, func(a, b *zip.File) int { return slices.Compare(steps(a), steps(b)) })
	var raw bytes.Buffer
	size := 0
	for _, member := range members {
		if !member.Mode().IsRegular() {
			problems = append(problems, Problem{member.Name, "it is a link or a special file"})
			continue
		}
		text, err := readMember(member, &raw)
		if err != nil {
			return nil, nil, fmt.Errorf("its member %.200q cannot be read: %w", member.Name, err)
		}
		if sources, size = append(sources, Source{member.Name, text}), size+raw.Len(); size > maxTotalSize {
			return nil, nil, fmt.Errorf("it unpacks to more than %d MiB of rules", maxTotalSize>>20)
		}
	}
	return sources, problems, nil
}

func readMember(member *zip.File, raw *bytes.Buffer) (string, error) {
	const encrypted = 1
	if member.Flags&encrypted != 0 {
		return "", errors.New("it has a password")
	}
	content, err := member.Open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	return decode(content, raw)
}

// IsRuleName reports whether a file at that path within a folder or a ZIP is read for rules.
func IsRuleName(name string) bool {
	return isYAML(name) && !slices.Contains(strings.Split(strings.ReplaceAll(name, `\`, "/"), "/"), ".git")
}

func isYAML(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".yml" || extension == ".yaml"
}
