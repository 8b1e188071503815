package triage

import (
	"fmt"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/base/release"
	"exhibit/internal/evidence/intake"
	"exhibit/verifier"
)

// A Replayed says whether a case comes out the same when it is run again, in sentences that a clerk can read.
type Replayed struct {
	Result verifier.Result `json:"result"`
	// FromOriginals is false if the run started from any sealed records, which
	// shows nothing about where those came from.
	FromOriginals bool `json:"fromOriginals"`
	// Recorded is true if the replies of a model were taken from the bundle.
	Recorded bool `json:"recordedReplies"`
	// SealersCopies counts the originals that were read from the bundle, since no other copy was given.
	SealersCopies int `json:"sealersCopies"`
	// Detail is all the lists that follow, as one paragraph.
	Detail string `json:"detail"`
	// Established has what came out the same, Differences what did not, and Open what kept the replay from telling.
	Established []string `json:"established"`
	Differences []string `json:"differences"`
	Open        []string `json:"open"`
	// Excused has the sentences that would be in Open without [ReplayOptions.Lenient].
	Excused []string `json:"excused"`
	// SomeonesWord has what no replay can show, such as that a model gave its replies.
	SomeonesWord []string `json:"someonesWord"`
	// Unneeded has the paths of the given files that are not originals of the case, and would add no record to it.
	Unneeded []string `json:"unneeded,omitempty"`
	// Release, if set, is the release of Exhibit whose program or page is needed to replay the case.
	Release string `json:"needsRelease,omitempty"`
}

// UnneededText names the first few of Unneeded.
func (r *Replayed) UnneededText() string {
	return "Not among its originals, and with no record for it that those lack: " + bundle.List(r.Unneeded, func(path string) string { return quoted(bundle.Text(path)) }) + "."
}

// An answer is a [Replayed] in the making. Its result follows from its lists, so nothing that is noted can be forgotten.
type answer struct {
	Replayed
	sealed *bundle.Case
	o      *ReplayOptions
	// mismatches has the ways in which this release's result differs from the case. They fail a case that this release
	// made, and are only open questions for a case that another release made.
	mismatches []string
}

func addTo(list *[]string, format string, args ...any) {
	*list = append(*list, fmt.Sprintf(format, args...))
}

// These each note one sentence: what came out the same, what did not, what cannot be told, and what stays someone's word.
func (a *answer) holds(format string, args ...any)      { addTo(&a.Established, format, args...) }
func (a *answer) differs(format string, args ...any)    { addTo(&a.mismatches, format, args...) }
func (a *answer) cannotTell(format string, args ...any) { addTo(&a.Open, format, args...) }
func (a *answer) onWord(format string, args ...any)     { addTo(&a.SomeonesWord, format, args...) }

// isFalse notes a difference that no release could give.
func (a *answer) isFalse(format string, args ...any) { addTo(&a.Differences, format, args...) }

// lacks notes that the case was made with something that this replay does not have, other than an original.
func (a *answer) lacks(format string, args ...any) {
	if a.o.Lenient {
		addTo(&a.Excused, format, args...)
	} else {
		a.cannotTell(format, args...)
	}
}

func (a *answer) hasDifference() bool { return len(a.mismatches)+len(a.Differences) > 0 }

// finish works out the result. A replay that never reached its end has established nothing, and so cannot pass.
func (a *answer) finish() *Replayed {
	other, why := a.otherRelease()
	switch a.Release = other; {
	case why != "" && len(a.mismatches) > 0:
		a.Open = slices.Concat([]string{why + " This one may rightly give other results, and does."}, a.mismatches, a.Open)
	case why == "":
		a.Differences = append(a.Differences, a.mismatches...)
	case a.sealed.Intake.Release != release.Version:
		a.lacks("%s", why)
	}
	switch {
	case len(a.Differences) > 0:
		a.Result = verifier.Fail
	case len(a.Open) > 0 || len(a.Established) == 0:
		a.Result = verifier.Unknown
	default:
		a.Result, a.Release = verifier.Pass, ""
	}
	var all []string
	for _, list := range []*[]string{&a.Differences, &a.Open, &a.Established, &a.Excused, &a.SomeonesWord} {
		*list = append([]string{}, *list...) // JSON has a list, never null
		all = append(all, *list...)
	}
	if len(a.Unneeded) > 0 {
		all = append(all, a.UnneededText())
	}
	a.Detail = strings.Join(all, " ")
	return &a.Replayed
}

// otherRelease returns the release that made the case, or "" if this release did. why is a sentence for the reader if
// another release made any of the case, even the records of one file.
func (a *answer) otherRelease() (version, why string) {
	in := &a.sealed.Intake
	if in.Release == release.First && a.sealed.Format > 1 {
		return in.Release, fmt.Sprintf("The findings were made by release %s of Exhibit, and this is %s. "+
			"Replay the revision before the added work with that release, or ask the sealer to have this release judge the case again.", in.Release, release.Version)
	} else if in.Release != release.Version {
		return in.Release, fmt.Sprintf("The case was sealed by release %s of Exhibit, and this is %s. Replay it with that release's program or page.", in.Release, release.Version)
	}
	for i, s := range in.Sources {
		if _, older := readBy(&s.File.Value); older != "" {
			return "", fmt.Sprintf("The records of %s are sealed as release %s read them. Run the case again with that file.", a.source(i), older)
		}
	}
	return "", ""
}

// evidence formats text that quotes the evidence. If the answer must hold no evidence, it returns instead.
func (a *answer) evidence(instead, format string, args ...any) string {
	if a.o.discreet {
		return instead
	}
	// A quoted path should look as it does in the evidence.
	return strings.ReplaceAll(fmt.Sprintf(format, args...), `\\`, `\`)
}

// source names the case's file that has the index i.
func (a *answer) source(i int) string {
	return a.evidence(fmt.Sprintf("file %d of the case", i+1), "%.120q", a.sealed.Intake.Sources[i].File.Value.Name)
}

func (a *answer) given(f *intake.Found) string {
	return a.evidence("(its name is not printed here)", "%.200q", f.Path)
}

// place says where a record stands.
func (a *answer) place(r *bundle.Record) string {
	return a.evidence("in", "at %.80q in", r.Position) + " " + a.source(r.Source-1)
}

// mostTold is how many differences of one kind get a sentence each.
const mostTold = 10

// tellEach calls say for the first few items, and counts the rest in one sentence that ends with kind.
func tellEach[T any](a *answer, items []T, kind string, say func(T)) {
	for _, item := range items[:min(len(items), mostTold)] {
		say(item)
	}
	if more := len(items) - mostTold; more > 0 {
		a.differs("And %s more %s.", display.Number(more), kind)
	}
}

// tellRecords says that the records came out as they are sealed.
func (a *answer) tellRecords(m *matching) {
	read, _, kept := a.sealed.Counts()
	if !a.FromOriginals {
		return
	}
	files := "original file"
	if m.checked > 1 {
		files = display.Count(m.checked, files)
	}
	if m.checked == len(m.copies) {
		files += " that the sealer put into it"
	}
	switch {
	case kept < read:
		a.holds("The case keeps %s, and each is in the %s. All %s records there were gone over again, and the same ones were kept.",
			display.Count(kept, "record"), files, display.Number(read))
	case a.sealed.Intake.Kind == bundle.Collection:
		a.holds("The case has %s. Each is in the %s, and none was left out.", display.Count(kept, "record"), files)
	default:
		a.holds("The case has %s. Each is in the %s, and none of this incident's was left out.", display.Count(kept, "record"), files)
	}
}

// tellSteps says that all else came out as it is sealed.
func (a *answer) tellSteps(hasAllRules bool) {
	c, rules := a.sealed, "the rules"
	if !hasAllRules {
		rules = "the built-in rules and those in the case"
	}
	if a.Recorded {
		rules += " and the model's recorded replies"
	}
	records := "those records"
	if !a.FromOriginals {
		records = "the case's own records"
	}
	if found := len(slices.DeleteFunc(c.Findings(), isContributed)); found == 0 {
		a.holds("For %s, %s give no finding, just as the case says.", records, rules)
	} else {
		these := "these are"
		if found == 1 {
			these = "that is"
		}
		a.holds("The case has %s from %s, and %s all that they give for %s. None was left out, added or changed.", display.Count(found, "finding"), rules, these, records)
	}
	a.holds("Its conclusion, its story of what happened, the response that it proposes, and whether a person must review it all come out as they are sealed.")
}
