package gateway

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/audit"
	"exhibit/verifier"
)

// HeedSite remembers the rejections in a site's bundles of a case. Otherwise one
// would count only if the gateway had been given the very copy that holds it.
func (g *Gateway) HeedSite(dir string, c *Case) error {
	m := &c.Bundle().Manifest
	names := []string{bundle.BundlePath(m.Case)}
	for revision := 1; revision < m.Revision; revision++ {
		names = append(names, bundle.RevisionPath(m.Case, revision))
	}
	for _, name := range names {
		var b *bundle.Bundle
		data, err := verifier.ReadFile(os.DirFS(dir), name)
		if err == nil {
			b, err = bundle.Open(data)
		}
		if err != nil {
			erased := audit.ErasedAt(filepath.Join(dir, name))
			if erased == nil || name == names[0] {
				return fmt.Errorf("%s cannot be read, and may hold a rejection: %w", filepath.Join(dir, name), cmp.Or(erased, err))
			}
			// The case was brought back. What was erased is taken to have been rejected.
			if _, err := g.Memory.Mark(contestedMark(c.Bundle()), nil); err != nil {
				return err
			}
		}
		if err := g.rememberRejection(b); err != nil {
			return err
		}
	}
	return nil
}

func (g *Gateway) rememberRejection(b *bundle.Bundle) error {
	blocks := func(r *bundle.HumanReview) bool { return g.Trust.Blocks(r, g.Now()) }
	if b == nil || !slices.ContainsFunc(b.Reviews(), blocks) {
		return nil
	}
	_, err := g.Memory.Mark(contestedMark(b), nil)
	if err == nil {
		_, err = g.Memory.Mark(rejectedMark(b), nil)
	}
	return err
}
