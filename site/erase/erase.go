// Package erase works out all that erasing some cases reaches, and what it does not, and then does it.
package erase

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/internal/llm/recording"
	"exhibit/site"
	"exhibit/site/batch"
)

// A Job erases cases from one site.
type Job struct {
	// Site must have been opened in Dir, with Keys as its option Erasing.
	Site   *site.Writer
	Dir    string
	Keys   []bundle.CaseKey
	Reason bundle.Text
	// Recordings are more folders of a model's replies to search, besides those in the user's cache.
	Recordings []string
}

// A Plan is what a job will do.
type Plan struct {
	Cases []*Case `json:"cases"`
	// Replies are the paths of the recorded replies to delete.
	Replies []string `json:"recordings"`
	// Sessions are the folders of assistants' unsealed sessions, which are deleted too.
	Sessions []string `json:"sessions,omitempty"`

	site *site.Writer
}

// A Case is the plan for one case.
type Case struct {
	Key      bundle.CaseKey `json:"case"`
	Revision int            `json:"revision"`
	Time     time.Time      `json:"time"`
	Reason   bundle.Text    `json:"reason"`
	// Already is true if an earlier command wrote the note of erasure.
	Already bool `json:"already"`
	// Files are the paths in the site to delete. Strays are named after the case, but Exhibit did not write them, so they stay.
	Files  []string `json:"files"`
	Strays []string `json:"strays"`
	// NamedBy has the site's other cases that name this incident, as a similar one or as the one that they were merged
	// into. SharedBy has those that hold one of its suspects or targets. Neither kind is changed.
	NamedBy  []bundle.CaseKey `json:"namedBy"`
	SharedBy []bundle.CaseKey `json:"sharedBy"`

	// Revisions are those that can still be read, the latest last.
	Revisions []*bundle.Case `json:"-"`
	// ReasonLeaks is true if the reason has the incident's id or a value of its evidence.
	ReasonLeaks bool `json:"-"`

	clues *clues
}

// Plan works out what the job would delete. It changes nothing on disk.
func (j *Job) Plan(ctx context.Context, now time.Time) (*Plan, error) {
	p := &Plan{site: j.Site, Replies: []string{}}
	already := j.Site.Erasures()
	for _, key := range j.Keys {
		note, err := j.Site.Erase(key, j.Reason, now)
		if err != nil {
			return nil, err
		}
		revisions, files := j.Site.Remains(key)
		c := &Case{
			Key: key, Revision: note.Revision, Time: note.Time, Reason: note.Reason, Already: slices.Contains(already, note),
			Files: append([]string{}, files...), Strays: append([]string{}, j.Site.Strays(key)...), NamedBy: []bundle.CaseKey{}, SharedBy: []bundle.CaseKey{},
		}
		for _, b := range revisions {
			c.Revisions = append(c.Revisions, b.Case)
		}
		if folder, err := batch.JournalFolder(key); err == nil {
			if left, _ := os.ReadDir(folder); len(left) > 0 {
				p.Sessions = append(p.Sessions, folder)
			}
		}
		c.clues = cluesOf(c.Revisions)
		c.ReasonLeaks, p.Cases = c.clues.areIn(string(c.Reason)) || repeatsARecord(c.Reason, c.Revisions), append(p.Cases, c)
	}
	if err := p.findOthers(ctx); err != nil {
		return nil, err
	}
	if err := p.findReplies(j); err != nil {
		return nil, fmt.Errorf("the model's recorded replies cannot be searched: %w", err)
	}
	return p, nil
}

// findReplies lists the recorded replies to delete. It takes every reply in the site's own folder, since an unsealed
// reply does not say which case it was for. Little is lost: that folder only spares an unfinished run from asking
// again.
func (p *Plan) findReplies(j *Job) error {
	sought := &recording.Sought{Mentions: func(text string) bool {
		return slices.ContainsFunc(p.Cases, func(c *Case) bool { return c.clues.areIn(text) })
	}}
	for _, c := range p.Cases {
		sought.Cases = append(sought.Cases, c.Revisions...)
	}
	folders := map[string]*recording.Sought{}
	for _, dir := range j.Recordings {
		if _, err := os.Stat(dir); err != nil {
			return err
		}
		folders[dir] = sought
	}
	// With no cache, nothing was recorded there.
	if cache, err := recording.Cache(); err == nil && slices.ContainsFunc(p.Cases, (*Case).IsDue) {
		own, err := recording.DefaultFolder(j.Dir)
		if err != nil {
			return err
		}
		folders[cache], folders[own] = sought, nil
	}
	for dir, sought := range folders {
		paths, err := recording.Find(dir, sought)
		if err != nil {
			return err
		}
		p.Replies = append(p.Replies, paths...)
	}
	slices.Sort(p.Replies)
	p.Replies = slices.Compact(p.Replies)
	return nil
}

// IsDue reports whether the site has anything to do for the case.
func (c *Case) IsDue() bool { return !c.Already || len(c.Files) > 0 }

// Do carries out the plan. It deletes the replies before the bundles, because only the bundles say which replies are
// the case's. If it is cut short, running the same job again finishes it.
func (p *Plan) Do() error {
	for _, path := range p.Replies {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("a recorded reply cannot be removed, so the site was left as it is: %w", err)
		}
	}
	for _, folder := range p.Sessions {
		if err := os.RemoveAll(folder); err != nil {
			return fmt.Errorf("an unsealed session cannot be removed, so the site was left as it is: %w", err)
		}
	}
	return p.site.Commit()
}
