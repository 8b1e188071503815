package main

import (
	"maps"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/audit"
	"exhibit/site/report"
	"exhibit/verifier"
	"exhibit/verifier/chain"
)

var resultNames = map[verifier.Result]string{verifier.Pass: "PASS", verifier.Fail: "FAIL", verifier.Unknown: "NOT ESTABLISHED"}

func (f *verifyFlags) tellAudit(found *audit.Report) {
	for _, s := range found.Sites {
		say("Site %s", s.Path)
		for _, c := range s.Checks {
			say("    %s", report.CheckText(c))
		}
	}
	results := map[verifier.Result]int{}
	for _, c := range found.Cases {
		results[c.Result]++
	}
	if len(found.Cases) == 1 {
		say("%s", found.Cases[0].Path)
		if sealed := found.Cases[0].Sealed; sealed != nil {
			say("  Case %s, revision %d", sealed.Case, sealed.Revision)
			say("  Fingerprint %s", sealed.Fingerprint)
		}
		write(report.ChecksText(found.Cases[0].Report))
	} else if len(found.Cases) > 1 {
		tellQuestions(found.Cases)
		tellAnchors(found.Cases)
		tellSilent(say, found.Cases)
		tellCauses(found.Cases)
	}
	if f.replay.isAsked {
		f.replay.tellReplays(found.Cases)
	}
	if f.bundleOnly {
		say("Pages were not checked, only the bundles.")
	}
	if slices.ContainsFunc(found.Cases, func(c verifier.FileReport) bool {
		sealer := c.Check(verifier.CheckSealer)
		return c.Sealed != nil && sealer != nil && sealer.Result == verifier.Unknown
	}) {
		say("To trust a sealer, get the public key from them and give it with --trust FILE.")
	}
	say("%s (bundles: %d passed, %d failed, %d not established)",
		resultNames[found.Result], results[verifier.Pass], results[verifier.Fail], results[verifier.Unknown])
}

// tellQuestions gives each question its own line, so that a pass is not taken to answer them all.
func tellQuestions(cases []verifier.FileReport) {
	say("%s", bundle.Count(len(cases), "bundle"))
	for _, q := range verifier.Questions {
		results := map[verifier.Result]int{}
		for _, c := range cases {
			result, _ := c.Answer(q)
			results[result]++
		}
		say("    %-16s %s", q.Title, tally([]verifier.Result{verifier.Pass, verifier.Fail, verifier.Unknown}, results))
	}
}

// tellAnchors counts what the chain said, since a superseded case still passes.
func tellAnchors(cases []verifier.FileReport) {
	outcomes, relays := map[chain.Outcome]int{}, map[string]bool{}
	for _, c := range cases {
		if c.Anchor == nil {
			continue
		}
		outcomes[c.Anchor.Outcome]++
		for _, a := range c.Anchor.Answers {
			if a.Relay {
				relays[a.Witness] = true
			}
		}
	}
	if len(outcomes) > 0 {
		say("    %-16s %s", "Anchors", tally(slices.Sorted(maps.Keys(outcomes)), outcomes))
	}
	for _, witness := range slices.Sorted(maps.Keys(relays)) {
		say("    %-16s %s", "Asked through", witness)
	}
}

// tellSilent names each endpoint that gave no answer, which a count of confirmed anchors would hide.
func tellSilent(tell func(string, ...any), cases []verifier.FileReport) {
	counts := map[string]int{}
	for _, c := range cases {
		if c.Anchor == nil {
			continue
		}
		whys := map[string]bool{}
		for _, a := range c.Anchor.Silent() {
			whys[a.Witness+": "+a.Detail] = true
		}
		for why := range whys {
			counts[why]++
		}
	}
	for _, why := range slices.Sorted(maps.Keys(counts)) {
		tell("    %-16s %s (for %s)", "No answer from", why, bundle.Count(counts[why], "bundle"))
	}
}

// tellCauses names every file that failed. What is only open or excused tends
// to be so for a whole site, and is told once for each check.
func tellCauses(cases []verifier.FileReport) {
	type group struct {
		first verifier.Check
		paths []string
	}
	var open []*group
	for _, c := range cases {
		if c.Result == verifier.Fail {
			say("%s", c.Path)
		}
		for _, check := range c.Checks {
			switch {
			case check.Result == verifier.Fail:
				say("    %s", report.CheckText(check))
			case c.Result != verifier.Fail && check.Result == verifier.Unknown && (check.Required || check.Excused || check.ID == verifier.CheckRendered):
				at := slices.IndexFunc(open, func(g *group) bool { return g.first.ID == check.ID && g.first.Excused == check.Excused })
				if at < 0 {
					at, open = len(open), append(open, &group{first: check})
				}
				open[at].paths = append(open[at].paths, c.Path)
			}
		}
	}
	for _, g := range open {
		if len(g.paths) == 1 {
			say("%s", g.paths[0])
		} else {
			say("%s, and the same check in %d more (--json has each)", g.paths[0], len(g.paths)-1)
		}
		say("    %s", report.CheckText(g.first))
	}
}
