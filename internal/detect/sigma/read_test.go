package sigma

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"strings"
	"testing"
)

// zipOf stores count members, each as the function says.
func zipOf(t *testing.T, count int, member func(i int) (zip.FileHeader, string)) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for i := range count {
		header, text := member(i)
		content, err := w.CreateHeader(&header)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = content.Write([]byte(text))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestAZIPIsReadAsItsFolderWouldBe(t *testing.T) {
	names := []string{"b.YAML", "a-b/a.yml", `a\z.yml`, "../up.yml", "README.md", "__MACOSX/._b.yml", ".git/a.yml", "link.yml"}
	sources, problems, err := ReadZIP(zipOf(t, len(names), func(i int) (zip.FileHeader, string) {
		header := zip.FileHeader{Name: names[i]}
		if names[i] == "link.yml" {
			header.SetMode(fs.ModeSymlink)
		}
		return header, "\ufefft"
	}))
	if got := fmt.Sprint(sources, problems, err); got != `[{../up.yml t} {a\z.yml t} {a-b/a.yml t} {b.YAML t}] [link.yml: it is a link or a special file] <nil>` {
		t.Errorf("got %s", got)
	}
}

func TestAZIPThatIsDamagedOrTooLargeIsRefused(t *testing.T) {
	one := func(flags uint16) []byte {
		return zipOf(t, 1, func(int) (zip.FileHeader, string) { return zip.FileHeader{Name: "a.yml", Flags: flags}, "title: sound" })
	}
	filler := strings.Repeat("#", maxFileSize)
	for want, data := range map[string][]byte{
		"checksum":  bytes.Replace(one(0), []byte("sound"), []byte("sOund"), 1),
		"cut short": one(0)[:60],
		"password":  one(1),
		"entries":   zipOf(t, maxEntries+1, func(i int) (zip.FileHeader, string) { return zip.FileHeader{Name: fmt.Sprint(i)}, "" }),
		"unpacks": zipOf(t, maxTotalSize/maxFileSize+1, func(i int) (zip.FileHeader, string) {
			return zip.FileHeader{Name: fmt.Sprint(i, ".yml"), Method: zip.Deflate}, filler
		}),
	} {
		if _, _, err := ReadZIP(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}
