package intake

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/guide"
)

// Grades are the answers that an analyst can give.
var Grades = [...]bundle.Label{bundle.TruePositive, bundle.BenignPositive, bundle.FalsePositive}

// grades is present in a Set that was read with the analysts' answers. Callers ask the Set for a grade, and not the
// Incident, so that code which is handed evidence is not handed the answer.
type grades struct {
	// firstUnknown says where the first grade that is none of Grades stands.
	firstUnknown string
}

const unknownBit = 1 << len(Grades)

// noGrade is what exports write in an empty cell, folded.
var noGrade = []string{"", "na", "nan", "none", "null", "n"}

// An answer has a bit for each grade that the newest form of an incident or an alert gives it.
type answer struct {
	given   uint8
	updated time.Time
}

// answers has an answer for each alert's id. The incident's own answer is under "".
type answers map[bundle.Text]answer

// take keeps the latest answer, since analysts change grades and reopen incidents.
func (all answers) take(alert bundle.Text, a answer) {
	switch held, has := all[alert]; {
	case !has || a.updated.After(held.updated):
		all[clone(alert)] = a
	case a.updated.Equal(held.updated):
		all[clone(alert)] = answer{held.given | a.given, a.updated}
	}
}

const attackBit = 1 << 0

// gradeBits returns the incident's own grades or, if it has none, those of its alerts. One alert that is a real attack
// makes the incident an attack. One alert that nobody graded keeps the others from dismissing it.
func (all answers) gradeBits() uint8 {
	var ofAlerts uint8
	allGraded := true
	for alert, a := range all {
		if alert != "" {
			ofAlerts, allGraded = ofAlerts|a.given, allGraded && a.given != 0
		}
	}
	switch own := all[""].given; {
	case own != 0:
		return own | ofAlerts&attackBit
	case len(all) > 1 && ofAlerts&attackBit != 0:
		return attackBit
	case allGraded:
		return ofAlerts
	}
	return 0
}

func (own *share) noteGrade(r *evidence.Record) {
	if r.Kind == guide.Kind {
		own.grades |= own.file.gradeBit(r)
	} else if r.Get("Level") != "evidence" {
		if own.answers == nil {
			own.answers = answers{}
		}
		own.answers.take(r.Get("AlertId"), answer{own.file.gradeBit(r), updateOf(&r.Record)})
	}
}

// gradeBit returns the bit for a record's grade, or 0 if it has none.
func (f *file) gradeBit(r *evidence.Record) uint8 {
	at := slices.Index(Grades[:], bundle.Label(r.Grade))
	if at < 0 {
		at = slices.IndexFunc(Grades[:], func(grade bundle.Label) bool { return evidence.Fold(r.Grade) == evidence.Fold(string(grade)) })
	}
	switch {
	case at >= 0:
		return 1 << at
	case slices.Contains(noGrade, evidence.Fold(r.Grade)):
		return 0
	case f.unknownGrade == "":
		f.unknownGrade = fmt.Sprintf("%.40q, on %s", strings.TrimSpace(r.Grade), r.Position)
	}
	return unknownBit
}

// gradeBits has a bit for each of Grades that the incident is given. An incident that was merged into another has none,
// since its answer is with the other.
func (in *Incident) gradeBits() (given uint8) {
	var all answers
	for _, own := range in.shares {
		if own.pointers > 0 {
			return 0
		}
		if given |= own.grades; all == nil && own.answers != nil {
			all = answers{}
		}
		for alert, a := range own.answers {
			all.take(alert, a)
		}
	}
	return in.graded | given | all.gradeBits()
}

// Grade returns the one grade that an incident is given, or "" if it is given
// none, several or an unknown one. The set must be read with Options.Grades.
func (s *Set) Grade(in *Incident) bundle.Label {
	if given := in.gradeBits(); bits.OnesCount8(given) == 1 && given != unknownBit {
		return Grades[bits.TrailingZeros8(given)]
	}
	return ""
}

// A Grading counts a set's incidents by the state of their grades.
type Grading struct {
	Graded      int `json:"graded"`
	Ungraded    int `json:"ungraded"`
	Conflicting int `json:"conflicting"`
	Unknown     int `json:"unknown"`
	// FirstConflict and FirstUnknown show the user an example of each problem.
	FirstConflict bundle.Text `json:"-"`
	FirstUnknown  string      `json:"-"`
}

// Grading counts the set's incidents. The set must be read with Options.Grades.
func (s *Set) Grading() Grading {
	g := Grading{FirstUnknown: s.grades.firstUnknown}
	for _, in := range s.incidents {
		switch given := in.gradeBits(); {
		case given == 0:
			g.Ungraded++
		case given&unknownBit != 0:
			g.Unknown++
		case bits.OnesCount8(given) == 1:
			g.Graded++
		default:
			if g.Conflicting++; g.Conflicting == 1 {
				g.FirstConflict = in.ID
			}
		}
	}
	return g
}

func (g Grading) String() string {
	text := fmt.Sprintf("%s: %d graded", bundle.Count(g.Graded+g.Ungraded+g.Conflicting+g.Unknown, "incident"), g.Graded)
	if g.Ungraded > 0 {
		text += fmt.Sprintf("; %d left out with no grade", g.Ungraded)
	}
	if g.Conflicting > 0 {
		text += fmt.Sprintf("; %d left out with conflicting grades (the first is %.60q)", g.Conflicting, g.FirstConflict)
	}
	if g.Unknown > 0 {
		text += fmt.Sprintf("; %d left out with a grade that is not one of %v (the first is %s)", g.Unknown, Grades, g.FirstUnknown)
	}
	return text
}
