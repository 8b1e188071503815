package main

import (
	"exhibit/bundle"
)

// In these, what is withheld or not known is null.
type (
	// A workJSON has what examiners and assistants added to a case, and what they overruled.
	workJSON struct {
		Summary       *string            `json:"summary"`
		TitleBy       *creditJSON        `json:"titleBy"`
		SummaryBy     *creditJSON        `json:"summaryBy"`
		LabelBy       creditJSON         `json:"labelBy"`
		Reasons       *string            `json:"reasons"`
		Overruled     []overruledJSON    `json:"overruled"`
		Withdrawn     []actionJSON       `json:"withdrawn"`
		Contributions []contributionJSON `json:"contributions"`
		Follows       *followsJSON       `json:"follows"`
	}
	creditJSON struct {
		// Author is null where format 1 does not say.
		Author *string `json:"author"`
		// By is the number of an examiner's or an assistant's contribution, and Name is theirs.
		By   int     `json:"by,omitzero"`
		Name *string `json:"name,omitzero"`
	}
	overruledJSON struct {
		Label   bundle.Label `json:"label"`
		Reasons *string      `json:"reasons"`
		creditJSON
	}
	contributionJSON struct {
		Author bundle.Author `json:"author"`
		Name   *string       `json:"name"`
		Work   *string       `json:"work"`
		// Unseen counts the kept records that an assistant was never shown.
		Unseen *int       `json:"unseen"`
		Saw    [][2]int   `json:"saw"`
		Calls  []callJSON `json:"calls"`
	}
	callJSON struct {
		Tool      string  `json:"tool"`
		Arguments *string `json:"arguments"`
		Reply     *string `json:"reply"`
	}
	followsJSON struct {
		Reasons []string     `json:"reasons"`
		Note    *string      `json:"note"`
		Label   bundle.Label `json:"label"`
		Gate    bundle.Route `json:"gate"`
	}
)

func shownText(p bundle.Part[bundle.Text]) *string { return unless(p.Withheld, p.Value) }

func creditOf(c *bundle.Case, credit bundle.Credit) creditJSON {
	author := c.AuthorOf(credit)
	shown := creditJSON{Author: unless(author == "", bundle.Text(author)), By: credit.By}
	if credit.By > 0 {
		shown.Name = shownText(c.Investigation.Contributions[credit.By-1].Name)
	}
	return shown
}

func workOf(c *bundle.Case) workJSON {
	t := &c.Triage
	w := workJSON{
		LabelBy: creditOf(c, t.Credit), Reasons: shownText(t.Reasons), Withdrawn: responseOf(c, c.Remediation.Withdrawn),
		Overruled: []overruledJSON{}, Contributions: []contributionJSON{},
	}
	if t.Title != nil {
		w.TitleBy = new(creditOf(c, t.Title.Credit))
	}
	if t.Summary != nil {
		w.Summary, w.SummaryBy = shownText(t.Summary.Text), new(creditOf(c, t.Summary.Credit))
	}
	for _, o := range t.Overruled {
		w.Overruled = append(w.Overruled, overruledJSON{o.Label, shownText(o.Reasons), creditOf(c, o.Credit)})
	}
	for _, given := range c.Investigation.Contributions {
		shown := contributionJSON{Author: given.Author, Name: shownText(given.Name), Work: shownText(given.Work), Saw: given.Saw, Calls: []callJSON{}}
		for _, call := range given.Calls {
			shown.Calls = append(shown.Calls, callJSON{call.Tool, shownText(call.Prompt), shownText(call.Reply)})
		}
		if given.Author == bundle.ByAssistant {
			shown.Unseen = new(len(c.Records))
			for _, span := range given.Saw {
				*shown.Unseen -= span[1] - span[0] + 1
			}
		}
		w.Contributions = append(w.Contributions, shown)
	}
	if f := c.Intake.Follows; f != nil {
		if w.Follows = (&followsJSON{Reasons: f.Reasons, Label: f.Label, Gate: f.Route}); f.Note != nil {
			w.Follows.Note = shownText(*f.Note)
		}
	}
	return w
}
