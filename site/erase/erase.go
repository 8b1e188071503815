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
	// Site was opened in Dir, with Keys as the cases that it is erasing.
	Site   *site.Writer
	Dir    string
	Keys   []bundle.CaseKey
	Reason bundle.Text
	// Recordings are folders of a model's replies, besides those in the user's cache.
	Recordings []string
}

// A Plan is what a job will do.
type Plan struct {
	Cases []*Case `json:"cases"`
	// Replies are the paths of the recorded replies that go.
	Replies []string `json:"recordings"`
	// Sessions are the folders of assistants' sessions that were never sealed, which go too.
	Sessions []string `json:"sessions,omitempty"`

	site *site.Writer
}

// A Case is the plan for one.
type Case struct {
	Key      bundle.CaseKey `json:"case"`
	Revision int            `json:"revision"`
	Time     time.Time      `json:"time"`
	Reason   bundle.Text    `json:"reason"`
	// Already is true if the note is from an earlier command.
	Already bool `json:"already"`
	// Files are the paths in the site that go. Strays are named after the case, and stay.
	Files  []string `json:"files"`
	Strays []string `json:"strays"`
	// NamedBy has the site's other cases that name this incident, as similar or as the one that
	// took them in. SharedBy has those that hold one of its suspects or targets. Both stay as they are.
	NamedBy  []bundle.CaseKey `json:"namedBy"`
	SharedBy []bundle.CaseKey `json:"sharedBy"`

	// Revisions are those that can still be read, the latest last.
	Revisions []*bundle.Case `json:"-"`
	// ReasonTells is true if the reason has the incident's id or a value of its evidence.
	ReasonTells bool `json:"-"`

	clues *clues
}

// Plan changes nothing.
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
		c.ReasonTells, p.Cases = c.clues.areIn(string(c.Reason)) || repeatsARecord(c.Reason, c.Revisions), append(p.Cases, c)
	}
	if err := p.findOthers(ctx); err != nil {
		return nil, err
	}
	if err := p.findReplies(j); err != nil {
		return nil, fmt.Errorf("the model's recorded replies cannot be searched: %w", err)
	}
	return p, nil
}

// findReplies takes all of the site's own folder, since nothing says which case a reply was
// for unless a case sealed it. That folder only spares an unfinished run from asking again.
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

// Do removes the replies first, because only the bundles can say which they are.
// If it is cut short, the same job finishes it.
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
