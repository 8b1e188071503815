package checks

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/disk"
	"exhibit/internal/evidence/memory"
	"exhibit/internal/evidence/windows"
)

func where(field bundle.Text, operator bundle.Operator, values ...bundle.Text) []bundle.Condition {
	return []bundle.Condition{{Field: field, Operator: operator, Values: values}}
}

// absences are the things whose absence a case can claim. Each statement has a %d for the number of records that were
// searched.
var absences = [...]struct {
	rule claim.Rule
	says string
	bundle.Query
	// elsewhere finds the same thing outside the query's scope. If there is any, the claim would be true but
	// misleading, and is not made.
	elsewhere func(*bundle.Record) bool
}{
	{"absence/ransom-extension", "No mass renaming to a known ransom extension, among %d file records.",
		bundle.Query{Kind: disk.Kind, Match: where("Path", bundle.Suffix, ransomEndings...)}, isRansomedInJournal},
	{"absence/log-cleared", "No event says that the Security log was cleared, among %d of its events.",
		bundle.Query{Kind: windows.KindEvent, Scope: where("Channel", bundle.Equals, "Security"), Match: where("EventID", bundle.Equals, "1102", "517")}, isClearing},
	{"absence/service-installed", "No event says that a service was installed, among %d events of the System log.",
		bundle.Query{Kind: windows.KindEvent, Scope: where("Channel", bundle.Equals, "System"), Match: where("EventID", bundle.Equals, "7045")}, isInstalling},
	{"absence/unlisted-process", "No process is missing from the kernel's list, among %d that were compared.",
		bundle.Query{Kind: memory.Process, Scope: where("Plugin", bundle.Equals, "psxview"), Match: where("InPslist", bundle.Equals, "false")}, nil},
}

// isClearing reports whether an event says that the Security log was cleared. It goes by the provider, since an export
// may translate the channel's name, and other logs have an event 1102 of their own.
func isClearing(r *bundle.Record) bool {
	if r.Kind != windows.KindEvent || r.Get("EventID") != "1102" {
		return false
	}
	provider := strings.ToLower(string(r.Get("Provider_Name")))
	return strings.HasSuffix(provider, "eventlog") || provider == "" && !strings.Contains(string(r.Get("Channel")), "/")
}

func isInstalling(r *bundle.Record) bool {
	return r.Kind == windows.KindEvent && (r.Get("EventID") == "7045" || r.Get("EventID") == "4697")
}

// Absences returns the findings that something did not happen. It claims only what a search bears out, and nothing if
// evidence that could hold the thing went unexamined.
func (d *Detector) Absences() (findings []claim.Finding) {
	for i, a := range &absences {
		own := d.census.Tallies[absenceTallies+3*i:]
		searched, found := own[0], own[1]+own[2]
		if searched == 0 || found > 0 || !coverage.Whole(d.Case.Intake.Sources, d.census.Kinds, a.Kind) {
			continue
		}
		f := claim.Finding{Rule: a.rule, Severity: bundle.Informational, Statement: text(a.says, searched), Absence: &a.Query}
		if slices.ContainsFunc(d.Case.Intake.Sources, func(s bundle.Source) bool { return s.Kept < s.Read }) {
			f.SearchedInAll = searched
		}
		findings = append(findings, f)
	}
	return findings
}
