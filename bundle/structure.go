package bundle

import "golang.org/x/mod/sumdb/tlog"

// A Link is a line of the ledger, and the chain's hash after it.
type Link struct {
	Line []byte
	Hash Digest
}

// Links returns one for each of [Stages].
func (b *Bundle) Links() []Link {
	lines, _ := splitLines(b.members[ledgerName], len(Stages))
	links, head := make([]Link, len(lines)), chainStart(b.Manifest.Case, b.Manifest.Revision)
	for i, line := range lines {
		head = chainNext(head, line)
		links[i] = Link{line, head}
	}
	return links
}

// A Branch is a node of the records' tree, over the records First to Last.
type Branch struct {
	First, Last int
	Hash        Digest
	// Children has two branches, or none.
	Children []Branch
}

// Branches returns the records' tree, down to that many levels below its root. There must be a record.
func (b *Bundle) Branches(levels int) Branch {
	lines, _ := splitLines(b.members[commitmentsName], len(b.refs))
	return branchOf(lines[:len(b.Case.Records)], 1, levels)
}

func branchOf(leaves [][]byte, first, levels int) Branch {
	branch := Branch{First: first, Last: first + len(leaves) - 1}
	if levels == 0 || len(leaves) == 1 {
		branch.Hash = Digest(treeRoot(leaves))
		return branch
	}
	split := splitOf(len(leaves))
	left, right := branchOf(leaves[:split], first, levels-1), branchOf(leaves[split:], first+split, levels-1)
	branch.Hash, branch.Children = Digest(tlog.NodeHash(tlog.Hash(left.Hash), tlog.Hash(right.Hash))), []Branch{left, right}
	return branch
}
