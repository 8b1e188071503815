package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/base/release"
	"exhibit/internal/triage"
	"exhibit/internal/triage/history"
	"exhibit/site"
	"exhibit/site/batch"
)

// A caseJSON is what run --json and show --json share.
type caseJSON struct {
	Case     bundle.CaseKey `json:"case"`
	Revision int            `json:"revision"`
	// Incident is null in a copy that withholds it.
	Incident  *string      `json:"incident"`
	Label     bundle.Label `json:"label"`
	Gate      bundle.Route `json:"gate"`
	Actions   []string     `json:"actions"`
	Simulated bool         `json:"simulated"`
	Records   int          `json:"records"`
	// Read counts the records that the case was made from, of which it holds Records. Examined is null where a copy does not show it.
	Read        int           `json:"read"`
	Examined    *int          `json:"examined"`
	Fingerprint bundle.Digest `json:"fingerprint"`
	SpotCheck   bool          `json:"spotCheck"`
}

func (j *job) tellOutcomes(outcomes []batch.Outcome, all []*site.Row) error {
	states, labels, routes := map[string]int{}, map[bundle.Label]int{}, map[bundle.Route]int{}
	for _, o := range outcomes {
		states[o.Status()]++
		labels[o.Label]++
		routes[o.Gate]++
		if !j.json {
			continue
		}
		var use triage.Acquaintance
		if j.History != nil {
			use = o.History
		}
		if err := sayJSON(struct {
			caseJSON
			Fallbacks []string            `json:"fallbacks,omitzero"`
			Lapsed    []string            `json:"lapsed,omitzero"`
			Status    string              `json:"status"`
			Bundle    string              `json:"bundle"`
			Page      string              `json:"page"`
			History   triage.Acquaintance `json:"historyUse,omitzero"`
		}{
			caseJSON{o.Case, o.Revision, new(string(o.Incident)), o.Label, o.Gate, o.Actions, true, o.Records, o.Read, &o.Examined, o.Fingerprint, o.SpotCheck},
			o.Fallbacks, o.Lapsed, o.Status(), bundle.BundlePath(o.Case), bundle.PagePath(o.Case), use,
		}); err != nil {
			return err
		}
	}
	_ = stdout.Flush()
	told := []string{"new", "revised", "unchanged"}
	if states["revived"] > 0 {
		told = append(told, "revived")
	}
	j.tell("%s: %s", bundle.Count(len(outcomes), "case"), tally(told, states))
	j.tellRevisions(outcomes)
	j.tellOutdated(outcomes, all)
	j.tellCounts(outcomes)
	j.tellErasedAlerts(outcomes)
	if slices.Contains(j.Stated, "history") {
		j.tellHistory(outcomes)
	}
	j.tell("Labels: %s", tally(bundle.Labels, labels))
	j.tell("Gate:   %s", tally(bundle.Routes, routes))
	j.tellSpotChecks(outcomes)
	j.tellAgents(outcomes)
	if !j.Synthetic {
		j.tell("The site holds the evidence in full: keep it private.")
	}
	if len(outcomes) == 1 {
		j.tell("The case is %s", filepath.Join(j.site, bundle.BundlePath(outcomes[0].Case)))
	}
	index, err := filepath.Abs(filepath.Join(j.site, bundle.IndexPath))
	j.tell("Open %s", index)
	return err
}

// tellHistory says which cases the history could not close, however harmless they are.
func (j *job) tellHistory(outcomes []batch.Outcome) {
	if j.History.Synthetic() && !j.Synthetic {
		j.tell("  the history is synthetic, and these cases are not marked so")
	}
	counts, unused := map[triage.Acquaintance]int{}, map[string]int{}
	for _, o := range outcomes {
		if counts[o.History]++; o.History == triage.NoHistory {
			unused[o.Kind]++
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(unused)) {
		why := fmt.Sprintf("it has only %s incidents. Train one on graded %s incidents", strings.Join(j.History.Tools(), " and "), kind)
		if !history.CanLearn(kind) {
			why = "a history speaks only of exported incidents"
		}
		j.tell("  the history cannot be used for %s: %s", display.Count(unused[kind], kind+" case"), why)
	}
	if n := counts[triage.UnknownOrganisation]; n > 0 {
		j.tell("  the history has nothing from the organisation of %s, and so closes none. Train on the same kind of export, of the same tenant", display.Count(n, "case"))
	}
	if n := counts[triage.UnknownDetector]; n > 0 {
		j.tell("  the history lacks a detector of %s, and so closes none", display.Count(n, "case"))
	}
}

func (j *job) tellSpotChecks(outcomes []batch.Outcome) {
	var picked []bundle.Text
	for _, o := range outcomes {
		if o.SpotCheck {
			picked = append(picked, o.Incident)
		}
	}
	if picked != nil {
		j.tell("Picked for a human's spot check: %s (%s)", display.Count(len(picked), "closed case"), bundle.List(picked, display.Visible))
	}
}

func (j *job) tellAgents(outcomes []batch.Outcome) {
	byModel, fellBack, causes := 0, 0, map[string]int{}
	for _, o := range outcomes {
		if o.Model {
			byModel++
		}
		fellBack += min(len(o.Fallbacks), 1)
		for _, cause := range o.Fallbacks {
			causes[cause]++
		}
	}
	switch {
	case j.client != nil:
		j.tellCost(j.tell)
		if fellBack > 0 {
			j.tell("Fell back: %s (stages: %s). If a server or a limit was the cause, run again to mend them",
				bundle.Count(fellBack, "case"), tally(slices.Sorted(maps.Keys(causes)), causes))
		}
		j.tell("Remediation is simulated.")
	case byModel > 0:
		j.tell("No language model was asked; recorded replies of one stand behind %s. Remediation is simulated.", bundle.Count(byModel, "case"))
	default:
		j.tell("No language model was used. Remediation is simulated.")
	}
}

// tellRevisions names each case that now says something else, and counts what was carried over or dropped.
func (j *job) tellRevisions(outcomes []batch.Outcome) {
	var carried, renewed, fewer int
	for _, o := range outcomes {
		if o.Before == nil {
			continue
		}
		if o.Label != o.Before.Label || o.Gate != o.Before.Gate {
			j.tell("  changed: %s, revision %d: was %s (%s), is now %s (%s)", o.Incident, o.Revision, o.Before.Label, o.Before.Gate, o.Label, o.Gate)
		}
		if o.Held != "" {
			j.tell("  held for review: %s. %s", o.Incident, o.Held)
		}
		if o.Work > 0 {
			j.tell("  %s: the work of examiners and assistants is carried over, in %s", o.Incident, bundle.Count(o.Work, "contribution"))
		}
		for _, line := range o.Lapsed {
			j.tell("    %s", line)
		}
		if o.Carried {
			carried++
		}
		if renewed += o.Renewed; j.Replace && o.Records < o.Before.Records {
			fewer++
		}
	}
	if carried > 0 {
		j.tell("  revised with evidence kept from earlier files: %d. To replay such a case, give those files too", carried)
	}
	if renewed > 0 {
		j.tell("  records that gave way to a newer form: %d. The earlier revisions have them as they were", renewed)
	}
	if fewer > 0 {
		j.tell("  replaced with fewer records than before: %d. The earlier revisions are kept", fewer)
	}
}

// tellOutdated counts the cases that this release's readers and rules have not reached.
func (j *job) tellOutdated(outcomes []batch.Outcome, all []*site.Row) {
	var inSite, inRun int
	for _, r := range all {
		if r.IsWhole() && release.IsOlder(r.Release) {
			inSite++
		}
	}
	for _, o := range outcomes {
		if release.IsOlder(o.Release) {
			inRun++
		}
	}
	if inSite > 0 && slices.ContainsFunc(all, func(r *site.Row) bool { return !r.IsWhole() }) {
		j.tell("  judged by an older release: %s in this run. --rejudge revises those of its input, or with no input all", bundle.Count(inRun, "case"))
	} else if inSite > 0 {
		j.tell("  judged by an older release: %s of the site, %d of them in this run. --rejudge revises those of its input, or with no input all",
			bundle.Count(inSite, "case"), inRun)
	}
}

func (j *job) tellCounts(outcomes []batch.Outcome) {
	for _, o := range outcomes {
		if o.Records < o.Read {
			j.tell("  %s: %s read, %s examined, %s kept in the case. Keep its originals: replay, show --timeline and mcp reach the rest in them",
				o.Incident, display.Count(o.Read, "record"), display.Number(o.Examined), display.Number(o.Records))
		}
		if o.Examined < o.Read {
			j.tell("  %s: no rule examined %s of its %s. They were read, but no rule or check knows their fields",
				o.Incident, display.Number(o.Read-o.Examined), display.Count(o.Read, "record"))
		}
	}
}

func tally[T ~string](order []T, counts map[T]int) string {
	var parts []string
	for _, key := range order {
		parts = append(parts, fmt.Sprintf("%d %s", counts[key], key))
	}
	return strings.Join(parts, ", ")
}
