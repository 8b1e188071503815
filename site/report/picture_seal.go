package report

import (
	"strconv"

	g "maragu.dev/gomponents"

	"exhibit/bundle"
)

func shortDigest(digest bundle.Digest) string { return digest.String()[:8] }

func treePicture(b *bundle.Bundle) g.Node {
	const levelHeight, width = 54, 100
	if len(b.Case.Records) < 2 {
		return nil
	}
	var d drawing
	var count func(bundle.Branch) int
	count = func(branch bundle.Branch) int {
		if branch.Children == nil {
			return 1
		}
		return count(branch.Children[0]) + count(branch.Children[1])
	}
	root, depth := b.RecordTree, 0
	column := min(pictureWidth/count(root), 180)
	next := (pictureWidth-column*count(root))/2 + column/2
	var draw func(branch bundle.Branch, level int) int
	draw = func(branch bundle.Branch, level int) (x int) {
		y := 2 + level*levelHeight
		if branch.Children == nil {
			x, next, depth = next, next+column, max(depth, level)
		} else {
			left, right := draw(branch.Children[0], level+1), draw(branch.Children[1], level+1)
			x = (left + right) / 2
			d.path("line", "M%d %dV%dH%dV%dM%d %dv8", left, y+levelHeight, y+46, right, y+levelHeight, x, y+38)
		}
		span := "record " + strconv.Itoa(branch.First)
		if branch.Last > branch.First {
			span = strconv.Itoa(branch.First) + "–" + strconv.Itoa(branch.Last)
		}
		d.box(x-width/2, y, width, 38, "hollow")
		d.text(x, y+12, "mid small", span)
		d.text(x, y+27, "mid mono", shortDigest(branch.Hash))
		return x
	}
	draw(root, 0)
	return d.figure("tree", "The tree of records",
		"Each box has the start of a digest of the records that it names, made from the two below it. A change to any record changes every box above it.", depth*levelHeight+44)
}

const intact = -1

// chainPicture draws the records, the steps and the seal. snapped is the box after which the chain does not hold.
func chainPicture(b *bundle.Bundle, snapped int) g.Node {
	const width, gap = 77, 12
	names, digests := []string{"records"}, []bundle.Digest{b.Manifest.Records.Root}
	for i, link := range b.Links {
		names, digests = append(names, bundle.Stages[i]), append(digests, link.Hash())
	}
	names, digests = append(names, "seal"), append(digests, b.Fingerprint)
	var d drawing
	caption := "Each digest is made from its step and the digest before it. The last is the fingerprint, which the sealer signed."
	for i, name := range names {
		x, class := 2+i*(width+gap), "hollow"
		if i == snapped {
			class, caption = "bad", "The changed byte is in the marked box, which no longer gives the digest that was sealed."
		}
		d.box(x, 2, width, 44, class)
		d.text(x+width/2, 15, "mid small", name)
		d.text(x+width/2, 33, "mid mono", shortDigest(digests[i]))
		switch {
		case i == snapped:
			d.path("snap", "M%d 10l-5 10l8 6l-5 12", x+width+gap/2+2)
			d.text(max(x+width+gap/2, 60), 62, "mid warn", "snaps here")
		case i < len(names)-1:
			d.line(x+width, 24, x+width+gap, 24, "heavy")
		}
	}
	height := 50
	if snapped != intact {
		height = 72
	}
	return d.figure("chain", "The chain of steps", caption, height)
}
