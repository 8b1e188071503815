package verifier

import (
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/verifier/chain"
	"exhibit/verifier/warrant"
)

// A Result is the outcome of a check, or of all the checks together.
type Result string

// The results. Unknown is never a pass: it means that something could not be
// established.
const (
	Pass    Result = "pass"
	Fail    Result = "fail"
	Unknown Result = "unknown"
)

// Worse returns the graver of two results.
func (r Result) Worse(other Result) Result {
	if r == Fail || other == Fail {
		return Fail
	}
	if r == Pass && other == Pass {
		return Pass
	}
	return Unknown
}

// The ids of the checks. They are stable.
const (
	// The first six are the [bundle.Aspects].
	CheckSeal    = "seal"
	CheckMembers = "members"
	CheckChain   = "chain"
	CheckTree    = "tree"
	CheckParts   = "parts"
	CheckFormat  = "format"
	CheckAddenda = "addenda"
	CheckPage    = "page"
	// CheckRendered is made of a page, and of a site's index and feed.
	CheckRendered = "rendered"

	CheckPolicy   = "policy"
	CheckQuotes   = "quotes"
	CheckAbsence  = "absence"
	CheckClusters = "clusters"
	// CheckEpisodes is made from format 2 on.
	CheckEpisodes  = "episodes"
	CheckStructure = "structure"
	CheckGate      = "gate"
	// CheckHistory is made only when the reader brings a history.
	CheckHistory = "history"
	// CheckReplay needs the pipeline, so this package never makes it: "exhibit verify --replay" adds it.
	CheckReplay = "replay"

	CheckSealer    = "sealer"
	CheckWriter    = "writer"
	CheckReviewer  = "reviewer"
	CheckWarrant   = "warrant"
	CheckAnchor    = "anchor"
	CheckTimestamp = "timestamp"
	CheckWithheld  = "withheld"
	CheckRevisions = "revisions"
	// CheckStory is made only of a copy that carries a publisher's story.
	CheckStory = "story"

	// These are about a site as a whole, or a case's place in it.
	CheckLog    = "log"
	CheckIndex  = "index"
	CheckFiles  = "files"
	CheckLogged = "logged"
	// CheckErased is made only if a note says that a case was erased.
	CheckErased = "erased"
)

// A Question is one of the separate things that a reader wants to know.
type Question struct {
	Title string
	// Checks starts with one that every opened bundle gets.
	Checks []string
}

// The questions. No single result stands for them all.
var (
	Unchanged = Question{"Unchanged?", []string{
		CheckSeal, CheckMembers, CheckChain, CheckTree, CheckParts, CheckFormat, CheckAddenda, CheckPage, CheckRendered, CheckLogged,
	}}
	Follows  = Question{"Does it follow?", append(derivedChecks(bundle.Format), CheckHistory, CheckReplay)}
	Who      = Question{"Who?", []string{CheckSealer, CheckWriter, CheckReviewer, CheckWarrant}}
	When     = Question{"When?", []string{CheckAnchor, CheckTimestamp}}
	Complete = Question{"Complete?", []string{CheckWithheld, CheckStory, CheckRevisions}}

	Questions = []Question{Unchanged, Follows, Who, When, Complete}
)

// derivedChecks returns the checks of a format that need nothing but the bundle.
func derivedChecks(format int) []string {
	if format < 2 {
		return []string{CheckPolicy, CheckQuotes, CheckAbsence, CheckClusters, CheckStructure, CheckGate}
	}
	return []string{CheckPolicy, CheckQuotes, CheckAbsence, CheckClusters, CheckEpisodes, CheckStructure, CheckGate}
}

// optional checks count only when they fail, or when the reader requires them.
var optional = []string{CheckReviewer, CheckWarrant, CheckAnchor, CheckTimestamp, CheckRevisions}

// A Check answers one narrow question. Its Detail holds no evidence.
type Check struct {
	ID     string `json:"id"`
	Result Result `json:"result"`
	Detail string `json:"detail"`
	// Required is false when an unknown result does not hold the report back.
	Required bool `json:"required"`
	// Excused marks an unknown that [Options.AllowWithheld] let through.
	Excused bool `json:"excused,omitzero"`
	// needsWithheld marks an unknown whose only cause is a withheld part.
	needsWithheld bool
	// skipped marks an unknown that holds nothing back unless the reader requires the check.
	skipped bool
	// Parts and Findings number what is at fault, where that is known.
	Parts    []int `json:"parts,omitempty"`
	Findings []int `json:"findings,omitempty"`
}

// NeedsWithheld reports whether a withheld part is the only cause of an unknown result.
func (c Check) NeedsWithheld() bool { return c.needsWithheld }

// A Report is the outcome for one bundle, or for the page that carries it.
type Report struct {
	Result Result  `json:"result"`
	Checks []Check `json:"checks"`
	// Sealed says which revision this is, once it is known to be unchanged.
	Sealed *bundle.LogEntry `json:"sealed,omitzero"`
	// ExistedBy is the earliest time that an anchor or a timestamp establishes.
	ExistedBy time.Time `json:"existedBy,omitzero"`
	// Anchor is set if the copy names an anchor, or the reader has witnesses.
	Anchor   *chain.Judgement `json:"anchor,omitzero"`
	Reviews  []Review         `json:"-"`
	Warrants []warrant.Held   `json:"-"`
	// Bundle is nil unless the bundle is unchanged. It may still fail to follow.
	Bundle *bundle.Bundle `json:"-"`
}

// Check returns the check with that id, or nil if it does not apply.
func (r *Report) Check(id string) *Check {
	at := slices.IndexFunc(r.Checks, func(c Check) bool { return c.ID == id })
	if at < 0 {
		return nil
	}
	return &r.Checks[at]
}

// Cause returns the first check that keeps the report from passing, or nil for a pass.
func (r *Report) Cause() *Check {
	for i, c := range r.Checks {
		if c.Result == Fail || r.Result == Unknown && c.Result == Unknown && c.Required {
			return &r.Checks[i]
		}
	}
	return nil
}

// Answer returns the checks that bear on a question, and their joint result.
// That is Pass only if one passed and no required one is unknown, excused or not.
func (r *Report) Answer(q Question) (Result, []Check) {
	var checks []Check
	result, passed := Pass, false
	for _, id := range q.Checks {
		c := r.Check(id)
		if c == nil {
			continue
		}
		checks, passed = append(checks, *c), passed || c.Result == Pass
		if c.Required || c.Excused || c.Result == Fail {
			result = result.Worse(c.Result)
		}
	}
	// Without its first check the question was never put to a bundle: a page's
	// trusted writer must not answer "Who?" for a seal that nobody looked at.
	if !passed || r.Check(q.Checks[0]) == nil {
		result = result.Worse(Unknown)
	}
	return result, checks
}

// set adds checks, each in place of any earlier one with its id.
func (r *Report) set(checks ...Check) {
	for _, c := range checks {
		if earlier := r.Check(c.ID); earlier != nil {
			*earlier = c
		} else {
			r.Checks = append(r.Checks, c)
		}
	}
}

// required adds the clocks that the reader brought a witness for: whoever asks
// a chain must not get a pass when it has confirmed nothing.
func (o *Options) required() []string {
	ids := slices.Clip(o.Require)
	if o.Chain != nil {
		ids = append(ids, CheckAnchor)
	}
	if len(o.Authorities) > 0 {
		ids = append(ids, CheckTimestamp)
	}
	return ids
}

// conclude works out the result from the checks. Any failure fails the report, and
// any unknown holds it back unless that check is optional, skipped or excused. A check
// that the reader requires is none of those, and is unknown if it was never made.
func (r *Report) conclude(o *Options) {
	required := o.required()
	for _, id := range required {
		if r.Check(id) == nil {
			r.set(unknown(id, "You required this check, and it could not be made on this file."))
		}
	}
	r.Result = Pass
	for i := range r.Checks {
		c := &r.Checks[i]
		named := slices.Contains(required, c.ID)
		c.Excused = c.Result == Unknown && c.needsWithheld && o.AllowWithheld && !named
		c.Required = named || !c.Excused && !c.skipped && !slices.Contains(optional, c.ID)
		if c.Required || c.Result == Fail {
			r.Result = r.Result.Worse(c.Result)
		}
	}
}
