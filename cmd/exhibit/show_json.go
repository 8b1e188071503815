package main

import (
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/evidence/coverage"
	"exhibit/site/report"
	"exhibit/verifier"
	"exhibit/verifier/warrant"
)

// In these, a withheld text is null.
type (
	findingJSON struct {
		Rule       string        `json:"rule"`
		Status     bundle.Status `json:"status"`
		Severity   bundle.Level  `json:"severity"`
		Statement  *string       `json:"statement"`
		Techniques []string      `json:"techniques"`
		Quotes     []quoteJSON   `json:"quotes"`
		Absence    *absenceJSON  `json:"absence,omitzero"`
		Votes      []voteJSON    `json:"votes"`
		creditJSON
		whereJSON
	}
	absenceJSON struct {
		Searched int `json:"searched"`
		Matched  int `json:"matched"`
		// All is true if the search went over records that the case does not keep.
		All bool `json:"all"`
	}
	voteJSON struct {
		Skeptic bundle.Skeptic `json:"skeptic"`
		Status  bundle.Status  `json:"status"`
		Reason  *string        `json:"reason"`
		creditJSON
	}
	sourceJSON struct {
		Status   string       `json:"status"`
		Included bool         `json:"included"`
		File     *bundle.File `json:"file"`
		// These are left out for format 1.
		Read     *int `json:"read,omitzero"`
		Examined *int `json:"examined,omitzero"`
		Kept     *int `json:"kept,omitzero"`
	}
	reviewJSON struct {
		Approves bool    `json:"approves"`
		Disputes []int   `json:"disputes"`
		Name     *string `json:"name"`
		Comment  *string `json:"comment"`
		Key      string  `json:"key"`
		Trusted  bool    `json:"trusted"`
	}
	quoteJSON struct {
		Record int     `json:"record"`
		Field  *string `json:"field"`
		Value  *string `json:"value"`
		Offset *int    `json:"offset,omitzero"`
		Found  bool    `json:"found"`
	}
	agentJSON struct {
		Stage    string         `json:"stage"`
		Backend  bundle.Backend `json:"backend"`
		Model    *string        `json:"model"`
		Tokens   *bundle.Tokens `json:"tokens"`
		FellBack bool           `json:"fellBack"`
		Cause    string         `json:"cause,omitzero"`
	}
	objectionJSON struct {
		Ground bundle.Ground `json:"ground"`
		Reason *string       `json:"reason"`
		ByCode bool          `json:"byCode"`
	}
	summaryJSON struct {
		Text     *string `json:"text"`
		Findings []int   `json:"findings"`
	}
	challengeJSON struct {
		Verdict    bundle.Verdict  `json:"verdict"`
		Objections []objectionJSON `json:"objections"`
		Summary    *summaryJSON    `json:"modelSummary"`
	}
	historyJSON struct {
		Label      bundle.Label  `json:"label"`
		Score      int           `json:"score"`
		Calibrated *int          `json:"calibrated"`
		Synthetic  bool          `json:"synthetic"`
		Statement  string        `json:"statement"`
		Basis      *bundle.Basis `json:"basis"`
	}
)

func agentsOf(c *bundle.Case) (agents []agentJSON) {
	for i, a := range c.Agents() {
		shown := agentJSON{Stage: bundle.Stages[i+1], Backend: a.Backend, FellBack: a.FellBack, Cause: a.Cause}
		if a.Model != nil {
			shown.Model = unless(a.Model.Withheld, a.Model.Value)
		}
		if a.Tokens != nil && !a.Tokens.Withheld {
			shown.Tokens = &a.Tokens.Value
		}
		agents = append(agents, shown)
	}
	return agents
}

func challengeOf(s *bundle.Challenge) challengeJSON {
	shown := challengeJSON{Verdict: s.Verdict, Objections: []objectionJSON{}}
	for _, o := range s.Objections {
		byCode := o.ByCode || s.Agent.Backend == bundle.Builtin
		shown.Objections = append(shown.Objections, objectionJSON{o.Ground, unless(o.Reason.Withheld, o.Reason.Value), byCode})
	}
	if s.Summary != nil {
		shown.Summary = &summaryJSON{unless(s.Summary.Text.Withheld, s.Summary.Text.Value), s.Summary.Findings}
	}
	return shown
}

func historyOf(c *bundle.Case) *historyJSON {
	h := c.Intake.History
	if h == nil {
		return nil
	}
	shown := &historyJSON{h.Label, h.Score, c.Gate.Calibrated, h.Synthetic, report.Prediction(c), nil}
	if !h.Basis.Withheld {
		shown.Basis = &h.Basis.Value
	}
	return shown
}

func unless(withheld bool, text bundle.Text) *string {
	if withheld {
		return nil
	}
	return new(string(text))
}

// examinedIn counts the examined records. Format 1 does not seal that count, so there it is nil if any record is withheld.
func examinedIn(c *bundle.Case) *int {
	read, examined, _ := c.Counts()
	if examined != bundle.NotSealed {
		return &examined
	}
	if slices.ContainsFunc(c.Records, func(r bundle.Part[bundle.Record]) bool { return r.Withheld }) {
		return nil
	}
	return new(read - coverage.Count(coverage.Unexamined(c)))
}

func summaryOf(c *bundle.Case, fingerprint bundle.Digest) caseJSON {
	read, _, kept := c.Counts()
	incident := unless(c.Intake.Incident.Withheld, c.Intake.Incident.Value)
	return caseJSON{c.Key, c.Revision, incident, c.Triage.Label, c.Gate.Route, c.ActionNames(), true, kept, read, examinedIn(c), fingerprint, c.Gate.SpotCheck}
}

func showJSON(b *bundle.Bundle, r *verifier.Report) any {
	c := b.Case
	findings := []findingJSON{}
	where := whereabouts(c)
	for i, f := range c.Findings() {
		quotes := []quoteJSON{}
		for _, q := range f.Quotes {
			hidden, v := q.Quote.Withheld, q.Quote.Value
			quotes = append(quotes, quoteJSON{q.Record, unless(hidden, v.Field), unless(hidden, v.Value), v.Offset, q.Holds})
		}
		shown := findingJSON{f.Rule, f.Status, f.Severity, unless(f.Statement.Withheld, f.Statement.Value), f.Techniques, quotes, nil, []voteJSON{}, creditOf(c, f.Credit), where[i]}
		if f.Absence != nil {
			shown.Absence = &absenceJSON{f.Absence.Searched, f.Absence.Matched, f.Absence.All}
		}
		for _, v := range f.Votes {
			shown.Votes = append(shown.Votes, voteJSON{v.Skeptic, v.Status, unless(v.Reason.Withheld, v.Reason.Value), creditOf(c, v.Credit)})
		}
		findings = append(findings, shown)
	}
	reviews := []reviewJSON{}
	for _, v := range r.Reviews {
		reviews = append(reviews, reviewJSON{
			v.Approves, v.Disputes, unless(v.Name.Withheld, v.Name.Value), unless(v.Comment.Withheld, v.Comment.Value), bundle.KeyText(v.Signer), v.Trusted,
		})
	}
	return struct {
		caseJSON
		workJSON
		Marking    bundle.Marking     `json:"marking"`
		Synthetic  bool               `json:"synthetic"`
		Result     verifier.Result    `json:"result"`
		Title      *string            `json:"title"`
		Episodes   []episodeJSON      `json:"episodes"`
		Response   []actionJSON       `json:"response"`
		Findings   []findingJSON      `json:"findings"`
		Reviews    []reviewJSON       `json:"reviews"`
		Agents     []agentJSON        `json:"agents"`
		Challenge  challengeJSON      `json:"challenge"`
		Sources    []sourceJSON       `json:"sources"`
		Indicators []bundle.Indicator `json:"indicators"`
		Intel      []intelJSON        `json:"intel"`
		Warrants   []warrantJSON      `json:"warrants"`
		// These are null when there is none.
		MergedInto *bundle.Text      `json:"mergedInto"`
		Custody    *bundle.Custody   `json:"custody"`
		History    *historyJSON      `json:"history"`
		ErrorRate  *bundle.ErrorRate `json:"errorRate"`
	}{
		summaryOf(c, b.Fingerprint), workOf(c),
		c.Marking, c.Synthetic, r.Result, titleOf(c), episodesOf(c), responseOf(c, c.Remediation.Actions), findings, reviews, agentsOf(c), challengeOf(&c.Challenge),
		sourcesOf(c), indicatorsOf(c), intelOf(c), warrantsOf(r), valueOf(c.Intake.MergedInto), valueOf(c.Intake.Custody), historyOf(c), c.Intake.ErrorRate,
	}
}

func sourcesOf(c *bundle.Case) []sourceJSON {
	sources := make([]sourceJSON, len(c.Intake.Sources))
	for i, s := range c.Intake.Sources {
		sources[i] = sourceJSON{Status: s.Status.String(), Included: s.Original != nil && !s.Original.Withheld, File: valueOf(&s.File)}
		if c.Format > 1 {
			sources[i].Read, sources[i].Examined, sources[i].Kept = &s.Read, &s.Examined, &s.Kept
		}
	}
	return sources
}

// valueOf is nil for a part that is absent or withheld.
func valueOf[T any](p *bundle.Part[T]) *T {
	if p == nil || p.Withheld {
		return nil
	}
	return &p.Value
}

func indicatorsOf(c *bundle.Case) []bundle.Indicator {
	defanged := []bundle.Indicator{}
	if list := valueOf(c.Investigation.Indicators); list != nil {
		for _, i := range *list {
			defanged = append(defanged, bundle.Indicator{Kind: i.Kind, Record: i.Record, Value: bundle.Text(display.Defanged(i))})
		}
	}
	return defanged
}

type warrantJSON struct {
	Action   string          `json:"action"`
	Number   int             `json:"number"`
	Nonce    bundle.Digest   `json:"nonce"`
	Approved bool            `json:"approved"`
	Reading  warrant.Reading `json:"reading"`
	Expires  time.Time       `json:"expires"`
	Key      string          `json:"key"`
	Trusted  bool            `json:"trusted"`
	Result   verifier.Result `json:"result"`
	// Outcome is null when the copy has none.
	Outcome *outcomeJSON `json:"outcome"`
}

type outcomeJSON struct {
	Released bool            `json:"released"`
	Refused  []warrant.Bar   `json:"refused"`
	Reading  warrant.Reading `json:"reading"`
}

func warrantsOf(r *verifier.Report) []warrantJSON {
	list := []warrantJSON{}
	for _, w := range r.Warrants {
		shown := warrantJSON{w.Name, w.Action, w.Nonce, w.IsApproved(), w.Reading, w.Expires, bundle.KeyText(w.Signer), w.Trusted, verifier.WarrantCheck(w.Verdict).Result, nil}
		if w.Derived != nil {
			shown.Expires = w.Derived.Expires
		}
		if o := w.Outcome; o != nil {
			shown.Outcome = &outcomeJSON{o.Released(), append([]warrant.Bar{}, o.Refused...), o.Reading}
		}
		list = append(list, shown)
	}
	return list
}
