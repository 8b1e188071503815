package verifier

import (
	"fmt"

	"exhibit/bundle"
)

// checkStory never passes, since only the withheld parts could show that a story is faithful.
// Anyone can add one to a copy, so it is excused only under a key that the reader trusts to write pages.
func checkStory(s *bundle.Story, o *Options) Check {
	c := checkSigner(CheckStory, "The story was signed", s.Signer, bundle.NamespacePage, o)
	c.Detail += fmt.Sprintf(" It is the publisher's word for %s that this copy withholds.", bundle.Count(s.Retold, "part"))
	if c.Result == Pass {
		return withheld(CheckStory, "%s", c.Detail)
	}
	return c
}
