package audit

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"exhibit/verifier"
)

// People unpack a bundle to look into it, and then pass on the folder or a new ZIP of it. This file recognises that,
// and says how to mend it. It goes by names alone, so it only ever rewords a result that is not a pass.

const repack = `Ask for the ZIP file as it was made, or run this beside the unpacked manifest.json and check that: zip -rD ../case.zip . -x '*.DS_Store' '*._*' '*Thumbs.db' '*desktop.ini'`

var errUnpacked = errors.New("a bundle has been unpacked into a folder, and only its ZIP file can be checked. " + repack)

func isUnpacked(dir string) bool {
	return !slices.ContainsFunc([]string{"manifest.json", "manifest.sig", "ledger.jsonl"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err != nil
	})
}

// holdsUnpacked also looks one folder down, where unpacking puts a ZIP that has a wrapping folder.
func holdsUnpacked(dir string) bool {
	entries, _ := os.ReadDir(dir) // what cannot be listed has none
	return isUnpacked(dir) || slices.ContainsFunc(entries, func(e os.DirEntry) bool { return isUnpacked(filepath.Join(dir, e.Name())) })
}

// explainRepacked adds the cause to the report of a file whose members were refused, if a ZIP tool has left its traces.
func explainRepacked(r *verifier.Report, data []byte) {
	const mostEntries = 1 << 16 // the library holds them all in memory
	members := r.Check(verifier.CheckMembers)
	if members == nil || members.Result == verifier.Pass || r.Bundle != nil || bytes.Count(data, []byte("PK\x01\x02")) > mostEntries {
		return
	}
	z, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return
	}
	names := map[string]bool{}
	for _, f := range z.File {
		names[strings.ReplaceAll(f.Name, `\`, "/")] = true
	}
	var cause string
	for _, f := range z.File {
		name := strings.ReplaceAll(f.Name, `\`, "/")
		switch folder, base := path.Split(name); {
		case !names["manifest.sig"] && base == "manifest.sig" && names[folder+"manifest.json"]:
			cause = fmt.Sprintf("inside the folder %+.60q", folder)
		case names["manifest.sig"] && (base == "" || strings.HasPrefix(base, "._") || slices.Contains([]string{".DS_Store", "Thumbs.db", "desktop.ini"}, base)):
			cause = fmt.Sprintf("which added %+.60q", name)
		}
	}
	if cause != "" {
		members.Detail += fmt.Sprintf(" It looks like a bundle that was unpacked and zipped again, %s. %s", cause, repack)
	}
}
