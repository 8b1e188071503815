package main

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"exhibit/internal/testkit/testenv"
)

func TestEachFieldInTheHelpIsAReaders(t *testing.T) {
	testenv.Slow(t)
	var code strings.Builder
	err := fs.WalkDir(os.DirFS(testenv.Root()), "internal/evidence", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			code.WriteString(testenv.Read(t, path))
		}
		return err
	})
	lists := regexp.MustCompile(`(?m)^    \S.*`).FindAllString(testenv.Read(t, "cmd/exhibit/topics/records.txt"), -1)
	if err != nil || len(lists) == 0 {
		t.Fatalf("%d lists of fields: %v", len(lists), err)
	}
	for field := range strings.FieldsSeq(strings.Join(lists, "")) {
		if !regexp.MustCompile(`[" =]` + field + `[" =]`).MatchString(code.String()) {
			t.Errorf("no reader has the field %s", field)
		}
	}
}
