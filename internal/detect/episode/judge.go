package episode

import (
	"slices"

	"exhibit/bundle"
	"exhibit/internal/base/attack"
	"exhibit/internal/detect/behaviour"
	"exhibit/internal/detect/claim"
	"exhibit/verifier/derive"
)

// A Judgement says whether an episode shows an attack.
type Judgement struct {
	// Confidence is 0 if the episode shows no attack. Otherwise it only ranks the grounds, and is no measured
	// probability.
	Confidence int
	// Decisive has the numbers of the findings that the judgement rests on.
	Decisive []int
	Reasons  bundle.Text
}

// Judge returns the first of three grounds that an episode's findings meet: a grave finding that is corroborated,
// several independent grave findings, or a critical one. One grave match alone is not enough, since ordinary logs have
// those.
func Judge(findings []*bundle.Finding, numbers []int) Judgement {
	grave := slices.DeleteFunc(slices.Clone(numbers), func(n int) bool { return !derive.AtLeast(findings[n-1].Weight(), bundle.High) })
	if at := slices.IndexFunc(grave, func(n int) bool { return IsCorroborated(findings[n-1]) }); at >= 0 {
		return Judgement{9000, grave[at : at+1], "A grave finding has survived the tests that try to explain it away, and another kind of evidence bears it out."}
	}
	if some := independent(findings, grave); some != nil {
		return Judgement{7500, some, "One episode holds several separate signs of an attack, each grave by itself, and no test explains them away."}
	}
	if at := slices.IndexFunc(grave, func(n int) bool { return findings[n-1].Weight() == bundle.Critical }); at >= 0 {
		return Judgement{7000, grave[at : at+1], "A finding is rated critical, which means that hardly anything but an attack gives it, and no test explains it away."}
	}
	return Judgement{}
}

// IsCorroborated reports whether another kind of evidence bears a finding out.
func IsCorroborated(f *bundle.Finding) bool {
	return slices.ContainsFunc(f.Votes, func(v bundle.Vote) bool { return v.Skeptic == bundle.SecondSource })
}

// preparing are the techniques of turning off a machine's protection, its firewall or its logging, and of clearing its logs.
var preparing = []string{"T1685", "T1685.001", "T1685.005", "T1686", "T1686.003"}

// independent returns findings that are separate signs of an attack, or nil. Each must have a rule and a record of its
// own, since twin rules on twin events, as when two logs are cleared, are one observation made over and over. Two are
// enough if they share no technique, and otherwise it takes three. At least one must be about more than lowered
// defences, since administrators lower those too, to prepare a machine.
func independent(findings []*bundle.Finding, numbers []int) []int {
	rulesOf := map[int][]string{}
	for _, n := range numbers {
		for _, record := range claim.QuotedRecords(findings[n-1]) {
			rulesOf[record] = append(rulesOf[record], findings[n-1].Rule)
		}
	}
	lowers := func(n int) bool {
		return slices.ContainsFunc(findings[n-1].Techniques, func(id string) bool { return slices.Contains(preparing, attack.Current(id)) })
	}
	more := slices.IndexFunc(numbers, func(n int) bool { return !lowers(n) })
	if more < 0 {
		return nil
	}
	chosen := []int{numbers[more]}
	isNew := func(n int) bool {
		return slices.ContainsFunc(claim.QuotedRecords(findings[n-1]), func(record int) bool {
			return !slices.ContainsFunc(chosen, func(m int) bool { return slices.Contains(rulesOf[record], findings[m-1].Rule) })
		})
	}
	if at := slices.IndexFunc(numbers, func(n int) bool { return isNew(n) && !shareTechnique(findings[chosen[0]-1], findings[n-1]) }); at >= 0 {
		return append(chosen, numbers[at])
	}
	for _, n := range numbers {
		if !isNew(n) {
			continue
		}
		if chosen = append(chosen, n); len(chosen) == 3 {
			return chosen
		}
	}
	return nil
}

// shareTechnique reports whether two findings have a technique in common, comparing today's ids and ignoring
// sub-techniques. A logon and a way back in count as different, though both may be filed as the use of a valid account.
func shareTechnique(a, b *bundle.Finding) bool {
	parent := func(id string) string { return attack.Current(id)[:len("T0000")] }
	onlyOneLasts := behaviour.IsLasting(a.Techniques) != behaviour.IsLasting(b.Techniques)
	return slices.ContainsFunc(a.Techniques, func(x string) bool {
		return (!onlyOneLasts || parent(x) != "T1078") && slices.ContainsFunc(b.Techniques, func(y string) bool { return parent(x) == parent(y) })
	})
}

// Tactics returns the tactics of a finding's techniques.
func Tactics(f *bundle.Finding) (tactics []attack.Tactic) {
	for _, id := range f.Techniques {
		technique, _ := attack.Lookup(id)
		tactics = append(tactics, technique.Tactics...)
	}
	return tactics
}
