package incident

import (
	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// vendorGrades maps each vendor's words for an analyst's answer, folded, to a grade. The words that map to "" say that
// nobody decided, or do not say whether the alert was right.
var vendorGrades = map[string]bundle.Label{
	"truepositive": bundle.TruePositive, "benignpositive": bundle.BenignPositive, "falsepositive": bundle.FalsePositive,
	// Defender's API and portal
	"informationalexpectedactivity": bundle.BenignPositive, "truealert": bundle.TruePositive, "falsealert": bundle.FalsePositive,
	"unknown": "", "notset": "",
	// Sentinel
	"undetermined": "",
	// OCSF
	"securityrisk": bundle.TruePositive, "benign": bundle.BenignPositive, "test": bundle.BenignPositive,
	"disregard": "", "suspicious": "", "insufficientdata": "", "managedexternally": "", "duplicate": "",
}

// ocsfVerdicts are the captions of verdict_id. For 99, "Other", the source gives its own word.
var ocsfVerdicts = map[string]string{
	"0": "Unknown", "1": "False Positive", "2": "True Positive", "3": "Disregard", "4": "Suspicious", "5": "Benign",
	"6": "Test", "7": "Insufficient Data", "8": "Security Risk", "9": "Managed Externally", "10": "Duplicate",
}

// gradeOf returns the answer on an incident or an alert. A word that no vendor
// documents is returned as it stands, so that the user is told of it.
func (w *writer) gradeOf(o *object) string {
	word := o.get("classification")
	if w.tool == "ocsf" {
		if word = ocsfVerdicts[o.get("verdict_id")]; word == "" {
			word = o.get("verdict", "verdict_id")
		}
	}
	if grade, known := vendorGrades[evidence.Fold(word)]; known {
		return string(grade)
	}
	return word
}
