package skeptic

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/checks"
	"exhibit/internal/detect/indicator"
	"exhibit/internal/evidence/artefact"
	"exhibit/internal/evidence/memory"
	"exhibit/verifier/derive"
)

// sources finds findings from different kinds of evidence that are about the same thing.
type sources struct {
	trials []*trial
	// subjects and origins are by the index of a trial.
	subjects [][]string
	origins  [][]int
}

func newSources(trials []*trial) *sources {
	s := &sources{trials, make([][]string, len(trials)), make([][]int, len(trials))}
	for i, t := range trials {
		if !MayCorroborate(t.Finding) {
			continue
		}
		for _, n := range t.records {
			s.origins[i] = append(s.origins[i], Origin(t.Record(n)))
			s.subjects[i] = append(s.subjects[i], Subjects(t.Record(n))...)
		}
		slices.Sort(s.subjects[i])
		s.subjects[i] = slices.Compact(s.subjects[i])
	}
	return s
}

// MayCorroborate reports whether a finding can bear out another, or be borne out.
func MayCorroborate(f *bundle.Finding) bool {
	return f.HasWeight() && derive.AtLeast(f.Severity, bundle.Medium)
}

// origins are the first words of the kinds of record. Any other kind is of origin 0.
var origins = []string{"windows", "memory", "network", "registry", "file", "linux", "web"}

// Origin returns the kind of evidence that a record comes from, as a number below 8. A log, its export and another
// tool's report on it have the same origin, and so has everything from one memory image.
func Origin(r *bundle.Record) int {
	family, _, _ := strings.Cut(r.Kind, "-")
	// Windows keeps its artefacts in the registry or beside it, apart from its logs.
	switch artefact.SourceOf(r) {
	case "":
	case artefact.Yara, artefact.Journal:
		family = "file"
	default:
		family = "registry"
	}
	return 1 + slices.Index(origins, family)
}

// commonplace programs run on every host, so two findings that name one need not be about the same thing.
var commonplace = strings.Fields("system svchost.exe services.exe lsass.exe csrss.exe smss.exe wininit.exe winlogon.exe explorer.exe spoolsv.exe " +
	"cmd.exe powershell.exe rundll32.exe conhost.exe dllhost.exe msiexec.exe")

// Subjects are the outside addresses, names and hashes in a record, and the files that a user could have put there.
func Subjects(r *bundle.Record) (list []string) {
	for _, i := range indicator.In(r, 0) {
		if i.Kind == bundle.FileIndicator {
			list = append(list, "program "+winpath.Short(i.Value))
		} else {
			list = append(list, strings.ToLower(string(i.Value)))
		}
	}
	if name := winpath.Short(r.Get("ProcessName")); (r.Kind == memory.Process || r.Kind == memory.Region) && !slices.Contains(commonplace, name) {
		list = append(list, "program "+name)
	}
	return list
}

// corroborate runs one round, in which only findings that were upheld before the round can bear out others. It reports
// whether a status changed.
func (s *sources) corroborate() (changed bool) {
	witnesses, standing := make([]int, len(s.trials)), s.standing()
	for i, t := range s.trials {
		if !slices.ContainsFunc(t.Votes, func(v bundle.Vote) bool { return v.Skeptic == bundle.SecondSource }) {
			witnesses[i] = s.witness(i, standing)
		}
	}
	for i, t := range s.trials {
		if before := t.Status; witnesses[i] > 0 {
			t.vote(bundle.SecondSource, say(bundle.Upheld, "Finding %d, from another kind of evidence, is about the same file, address or name.", witnesses[i]))
			changed = changed || t.Status != before
		}
	}
	return changed
}

// standing returns, for each subject, the trials that can bear out others. Of trials with the same rule and the same
// origins it keeps only the first, since a rule can match a million times.
func (s *sources) standing() map[string][]int {
	about := map[string][]int{}
	for j, t := range s.trials {
		if t.Status != bundle.Upheld || !checks.AtLeast(t.Finding, bundle.Medium) {
			continue
		}
		isTwin := func(k int) bool { return s.trials[k].Rule == t.Rule && slices.Equal(s.origins[k], s.origins[j]) }
		for _, subject := range s.subjects[j] {
			if !slices.ContainsFunc(about[subject], isTwin) {
				about[subject] = append(about[subject], j)
			}
		}
	}
	return about
}

// witness returns the number of a finding that shares a subject with trial i, and shares no rule and no origin with it,
// or 0.
func (s *sources) witness(i int, standing map[string][]int) int {
	for _, subject := range s.subjects[i] {
		for _, j := range standing[subject] {
			if s.trials[j].Rule != s.trials[i].Rule && !slices.ContainsFunc(s.origins[j], func(o int) bool { return slices.Contains(s.origins[i], o) }) {
				return j + 1
			}
		}
	}
	return 0
}
