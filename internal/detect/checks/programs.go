package checks

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/claim"
	"exhibit/internal/evidence/artefact"
)

// Prefetch shows that a program ran. Amcache and ShimCache show only that it was there.
var (
	impostorRan = check{"program/misplaced", bundle.High, "T1036.005",
		"A program with the name of a part of Windows ran from a folder that a user can write to."}
	impostorSeen = check{"program/misplaced", bundle.Medium, "T1036.005",
		"Windows saw a program with the name of one of its own parts, in a folder that a user can write to."}
	ranFromShared = check{"program/shared-folder", bundle.Medium, "",
		"A program ran from a folder that all users share, where nothing is installed."}
	seenInShared = check{"program/shared-folder", bundle.Low, "",
		"Windows saw a program in a folder that all users share, where nothing is installed."}
	ranFromStaging = check{"program/staging-folder", bundle.Low, "",
		"A program ran from a folder for temporary files or downloads, as installers do too."}
)

func (d *Detector) source(n int) string { return artefact.SourceOf(d.Record(n)) }

func (d *Detector) artefacts(sources ...string) []int {
	return filter(d.byKind[artefact.Kind], func(n int) bool { return slices.Contains(sources, d.source(n)) })
}

// isInContainer reports whether a path is in a container's image, which has a Windows of its own. Only an administrator can write there.
func isInContainer(path string) bool {
	isImage := strings.HasPrefix(path, `\programdata\microsoft\windows\containers\`) || strings.HasPrefix(path, `\programdata\docker\`)
	return isImage && strings.Contains(path, `\files\windows\`)
}

// oddPrograms makes one finding for each program in an odd place. The finding says that the program ran if any record
// shows that.
func (d *Detector) oddPrograms() []claim.Finding {
	var found byCheck
	records := slices.Concat(d.artefacts(artefact.Prefetch), d.artefacts(artefact.Amcache, artefact.ShimCache))
	pathOf := func(n int) string { return winpath.Normal(d.get(n, "Image") + d.get(n, "Path")) }
	for _, same := range group(records, pathOf) {
		n, path := same[0], pathOf(same[0])
		ran, quotes := d.source(n) == artefact.Prefetch, d.quotes(n, "Image", "Path", "Sha1")
		isImpostor := parents[winpath.Short(path)] != nil && winpath.IsWritable(path) && !isInContainer(path)
		switch {
		case isImpostor && ran:
			found.add(impostorRan, quotes)
		case isImpostor:
			found.add(impostorSeen, quotes)
		case winpath.IsShared(path) && ran:
			found.add(ranFromShared, quotes)
		case winpath.IsShared(path) && !strings.HasSuffix(path, ".lnk"):
			found.add(seenInShared, quotes)
		case winpath.IsStaging(path) && ran:
			found.add(ranFromStaging, quotes)
		}
	}
	return found.findings()
}
