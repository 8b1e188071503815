package report

import (
	"fmt"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/verifier"
)

// Match says whether two copies are of one sealed revision. Each part that both
// show is then the same, since each was checked against the one seal.
func Match(first, second *verifier.Report) (verifier.Result, string) {
	for i, r := range []*verifier.Report{first, second} {
		switch which := [...]string{"first", "second"}[i]; {
		case r.Result == verifier.Fail:
			return verifier.Fail, "The " + which + " copy fails its own checks. " + display.Visible(r.Cause().Detail)
		case r.Bundle == nil:
			return verifier.Unknown, "The " + which + " file is not a case that can be read."
		}
	}
	a, b := first.Bundle, second.Bundle
	switch m, n := &a.Manifest, &b.Manifest; {
	case a.Fingerprint == b.Fingerprint:
		detail := fmt.Sprintf("They are copies of one sealed revision, with the fingerprint %s. Of its %s, the first shows %s and the second %s.",
			a.Fingerprint, display.Count(m.Parts, "part"), display.Number(partsShown(a)), display.Number(partsShown(b)))
		if first.Check(verifier.CheckPage) != nil || second.Check(verifier.CheckPage) != nil {
			detail += " That is said of the bundle in a page. Only a verifier with the writer’s key can vouch for what the page displays."
		}
		if first.Check(verifier.CheckStory) != nil || second.Check(verifier.CheckStory) != nil {
			detail += " A publisher’s story was not compared: read it beside the full copy."
		}
		return verifier.Pass, detail
	case m.Case != n.Case:
		return verifier.Fail, "They are different cases."
	case m.Revision != n.Revision:
		return verifier.Fail, fmt.Sprintf("They have one case key, but the first is revision %d and the second revision %d.", m.Revision, n.Revision)
	}
	return verifier.Fail, "They claim to be the same revision of the same case, and are not. Two versions of it were sealed."
}

func partsShown(b *bundle.Bundle) int {
	shown := b.Manifest.Parts
	for _, n := range b.Withheld {
		shown -= n
	}
	return shown
}

// MatchWords name the results of [Match].
var MatchWords = map[verifier.Result]string{verifier.Pass: "They match.", verifier.Fail: "No match.", verifier.Unknown: "Not established."}

// OtherCopy sets the open case, as the first, beside another.
func (v View) OtherCopy(other *verifier.Report) g.Node {
	result, detail := Match(v.Report, other)
	return h.P(mark(result, MatchWords[result]), g.Text(" "+detail))
}
