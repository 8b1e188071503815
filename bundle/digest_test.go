package bundle

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/tlog"
)

func TestTreeAgreesWithTlog(t *testing.T) {
	var leaves [][]byte
	var stored []tlog.Hash
	reader := tlog.HashReaderFunc(func(indexes []int64) (hashes []tlog.Hash, _ error) {
		for _, i := range indexes {
			hashes = append(hashes, stored[i])
		}
		return hashes, nil
	})
	for n := range 140 {
		if got, want := treeOf(leaves), (Tree{n, Digest(must(tlog.TreeHash(int64(n), reader)))}); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
		leaves = append(leaves, fmt.Append(nil, "leaf", n))
		stored = append(stored, must(tlog.StoredHashes(int64(n), leaves[n], reader))...)
	}
}

func TestHexHasOneSpelling(t *testing.T) {
	good := strings.Repeat("0a", 32)
	var d Digest
	if err := d.UnmarshalText([]byte(good)); err != nil || d.String() != good {
		t.Errorf("got %s and the error %v", d, err)
	}
	for _, bad := range []string{"", good[2:], good + "00", strings.ToUpper(good), "0x" + good[2:]} {
		if d.UnmarshalText([]byte(bad)) == nil {
			t.Errorf("%q is taken for a digest", bad)
		}
	}
}
