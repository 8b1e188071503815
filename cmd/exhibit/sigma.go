package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/base/keys"
	"exhibit/internal/detect/installed"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/triage"
)

// ruleFlags say which Sigma rules run beside the built-in ones.
type ruleFlags struct {
	sigma       []string
	noInstalled bool
	// load puts the rules into a run's settings, once. It is nil for a command that takes none, such as demo.
	load func() error
	// unusable has what the last call of combine could not use.
	unusable []sigma.Problem
}

func (r *ruleFlags) need() error {
	if r.load == nil {
		return nil
	}
	return r.load()
}

func rulesFolder() (installed.Folder, error) {
	path, err := keys.ConfigPath("rules")
	if err != nil {
		return "", errors.New("there is no config folder to keep rules in: set HOME")
	}
	return installed.Folder(path), nil
}

// A ruleZIP is an installed ZIP of rules, opened.
type ruleZIP struct {
	bundle.File
	sources []sigma.Source
	unread  []sigma.Problem
}

func openRules(data []byte) (*ruleZIP, error) {
	sources, unread, err := sigma.ReadZIP(data)
	// It is described by its content alone, so that a case does not depend on how or when it was fetched.
	return &ruleZIP{bundle.File{
		Name: "installed rules", Size: int64(len(data)), SHA256: bundle.Sum(data),
		Format: coverage.RulesFormat + "a ZIP", Reason: bundle.Text(display.Count(len(sources), "file") + " of rules"),
	}, sources, unread}, err
}

func openInstalled(folder installed.Folder, digest bundle.Digest) (*ruleZIP, error) {
	data, err := folder.Read(digest)
	if err != nil {
		return nil, err
	}
	return openRules(data)
}

// loadInto puts the user's rules and the installed ones into the settings. It fails if the installed rules are damaged,
// since the cases would otherwise look as if those rules had found nothing.
func (r *ruleFlags) loadInto(s *triage.Settings) (err error) {
	var zip *ruleZIP
	if folder, lacking := rulesFolder(); lacking == nil && !r.noInstalled {
		release, err := folder.InUse()
		if release != nil {
			zip, err = openInstalled(folder, release.SHA256)
		}
		if err != nil {
			return fmt.Errorf(`the installed rules cannot be used: %w. Run "exhibit rules update" or "exhibit rules remove", or add --no-installed-rules`, err)
		}
	}
	if s.Rules, err = r.combine(zip); zip != nil {
		s.Installed = new(zip.File)
	}
	s.Unusable = listUnusable(r.unusable)
	return err
}

// listUnusable describes the unusable rules, for a case to seal. It leaves the folders out of their names, so that a
// case does not depend on where the rules lay.
func listUnusable(problems []sigma.Problem) *bundle.File {
	const most = 100
	if len(problems) == 0 {
		return nil
	}
	var lines []string
	for _, p := range problems {
		line := fmt.Sprintf("%.100s: %.200s", filepath.Base(p.File), p.Reason)
		lines = append(lines, strings.ReplaceAll(line, "; ", ", "))
	}
	slices.Sort(lines)
	if len(lines) > most {
		lines = append(lines[:most], display.Number(len(lines)-most)+" more, which a run with the same rules names")
	}
	return &bundle.File{
		Name: "Sigma rules", Format: coverage.UnusableFormat,
		Reason: bundle.Text(display.Number(len(problems)) + " could not be used" + coverage.LeftOut + strings.Join(lines, "; ")),
	}
}

// rulesOf returns the rules to replay a case with. What is installed now is not used, unless the case names it.
func (r *ruleFlags) rulesOf(c *bundle.Case) (*sigma.Set, error) {
	var zip *ruleZIP
	if folder, lacking := rulesFolder(); lacking == nil && !r.noInstalled {
		for _, f := range coverage.References(c, coverage.RulesFormat) {
			var err error
			if zip, err = openInstalled(folder, f.SHA256); err != nil {
				if zip = nil; !errors.Is(err, fs.ErrNotExist) {
					note("Sigma: going on without the installed rules: %v", err)
				}
			}
		}
	}
	return r.combine(zip)
}

// combine returns the built-in rules together with those of each --sigma and of zip, or nil if there are only the
// built-in ones. It tells how many rules each place gave, and names the user's own that cannot be used.
//
// All are parsed as one set, since a filter or a correlation may name a rule from elsewhere. Of rules that share an id,
// a built-in one wins, then that of the first --sigma, and an installed one last.
func (r *ruleFlags) combine(zip *ruleZIP) (*sigma.Set, error) {
	r.unusable = nil
	var sources []sigma.Source
	unread := make([][]sigma.Problem, len(r.sigma))
	// A file's name is never sealed, so a prefix on it can track which place a rule or a problem is from.
	markOf := func(place int) string { return strconv.Itoa(place) + "\x00" }
	placeOf, repeats := map[string]int{}, make([]int, len(r.sigma)+1)
	take := func(place int, own []sigma.Source) {
		for _, s := range own {
			if first, isKnown := placeOf[s.Text]; isKnown && first != place {
				repeats[place]++
				continue
			}
			placeOf[s.Text], sources = place, append(sources, sigma.Source{Name: markOf(place) + s.Name, Text: s.Text})
		}
	}
	for place, path := range r.sigma {
		own, problems, err := sigma.Read(path)
		if err != nil {
			return nil, fmt.Errorf("--sigma: %w", err)
		}
		take(place, own)
		unread[place] = problems
	}
	if zip != nil {
		take(len(r.sigma), zip.sources)
	} else if len(r.sigma) == 0 {
		return nil, nil
	}
	set, problems := sigma.Parse(sources)
	all := sigma.Builtin().With(set)
	outcome := func(place int) (usable int, unusable []sigma.Problem) {
		for _, rule := range set.Rules() {
			if strings.HasPrefix(rule.File, markOf(place)) {
				usable++
			}
		}
		for i, p := range slices.Concat(problems, all.Unlinked()) {
			if name, isOwn := strings.CutPrefix(p.File, markOf(place)); isOwn {
				if i >= len(problems) {
					usable--
				}
				for other := range place + 1 {
					p.Reason = strings.ReplaceAll(p.Reason, " "+markOf(other), " ")
				}
				unusable = append(unusable, sigma.Problem{File: name, Reason: p.Reason})
			}
		}
		return usable, unusable
	}
	for place, path := range r.sigma {
		usable, unusable := outcome(place)
		unusable = slices.Concat(unread[place], unusable)
		r.unusable = append(r.unusable, unusable...)
		note("Sigma: %s loaded from %s, %s not usable", display.Count(usable, "rule"), path, display.Number(len(unusable)))
		for _, p := range unusable {
			note("  %s", p)
		}
		if usable+repeats[place] == 0 {
			return nil, fmt.Errorf("--sigma: %s holds no rule that can be used", path)
		}
	}
	if zip != nil {
		usable, unusable := outcome(len(r.sigma))
		r.unusable = slices.Concat(r.unusable, zip.unread, unusable)
		note("Sigma: using %s, from the ZIP with the SHA-256 %s", display.Count(usable, "installed rule"), zip.SHA256)
	}
	return all, nil
}
