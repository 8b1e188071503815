package audit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"exhibit/internal/testkit/corpus"
	"exhibit/verifier"
)

func TestARetiredKeyStandsOnlyForWhatIsProvenOld(t *testing.T) {
	t.Parallel()
	vectors := must(corpus.Read(corpusDir))
	stamped := vectors[slices.IndexFunc(vectors, func(v corpus.Vector) bool {
		return v.Authority != nil && v.Result == verifier.Pass && !v.Asks() && !v.AllowWithheld
	})]
	archived := addToSite(t, t.TempDir(), "sealer", stamped.Data)
	rotated := addToSite(t, addToSite(t, t.TempDir(), "sealer", stamped.Data), "other", sealed(2, "other"))
	until := func(d time.Duration) string {
		return fmt.Sprintf("old valid-before=%q %s\n", stamped.ExistedBy.Add(d).Format("20060102150405Z"), keyText("sealer"))
	}
	current, pages := keyText("other")+"\n", `old namespaces="exhibit-page" `+keyText("sealer")+"\n"

	for _, c := range []struct {
		name, site, trust string
		authority, bare   bool
		want              string
	}{
		{"retired, and still good for its pages", rotated, current + until(time.Hour) + pages, true, false, "^$"},
		{"with no proof of time", rotated, current + until(time.Hour) + pages, false, false, "unknown sealer.*nothing proves"},
		{"stolen before the proven time", rotated, current + until(-time.Hour), true, true, "unknown sealer"},
		{"stolen after it", rotated, current + until(time.Hour), true, true, "^$"},
		{"removed", rotated, current, true, true, "unknown sealer.*not among"},
		{"its page is not dated", archived + "/cases", until(time.Hour), true, false, "unknown writer: The page.*signed again"},
		{"nor is its log", archived, until(time.Hour) + pages, true, true, "unknown writer: The log.*signed again"},
	} {
		o := trusting(c.trust)
		o.Now, o.BundleOnly = stamped.ExistedBy.AddDate(0, 1, 0), c.bare
		if c.authority {
			o.Authorities = must(stamped.Options()).Authorities
		}
		// A reader's authority asks a timestamp of the new key's case too, which is beside the point.
		got := slices.DeleteFunc(causes(must((&Job{Options: o}).Run(t.Context(), []string{c.site}))), func(cause string) bool {
			return cause == "unknown timestamp: This copy has no timestamp from an authority."
		})
		if !regexp.MustCompile(c.want).MatchString(strings.Join(got, "\n")) {
			t.Errorf("%s: %q", c.name, got)
		}
	}
}
