package bundle

import "slices"

// A Finding is an agent's claim, with what it rests on.
type Finding struct {
	Rule       string     `json:"rule"`
	Severity   Level      `json:"severity"`
	Techniques []string   `json:"techniques"`
	Status     Status     `json:"status"`
	Statement  Part[Text] `json:"statement"`
	Quotes     []Citation `json:"quotes"`
	Absence    *Absence   `json:"absence,omitzero"`
	Votes      []Vote     `json:"votes,omitempty"`
	Credit
}

// HasWeight reports whether a decision may rest on the finding.
func (f *Finding) HasWeight() bool { return f.Status == Upheld || f.Status == Demoted }

func (f *Finding) parts(visit visitor) {
	visit(KindStatement, &f.Statement)
	visitCitations(visit, f.Quotes)
	if f.Absence != nil {
		visit(KindAbsence, &f.Absence.Query)
	}
	for i := range f.Votes {
		visit(KindStatement, &f.Votes[i].Reason)
	}
}

// A Citation points a quote at a record, or at 0 for a record that does not
// exist. A false claim is sealed too, as one that does not hold.
type Citation struct {
	Record int         `json:"record"`
	Quote  Part[Quote] `json:"quote"`
	Holds  bool        `json:"holds"`
}

func visitCitations(visit visitor, list []Citation) {
	for i := range list {
		visit(KindQuote, &list[i].Quote)
	}
}

// A Quote is a field's whole value or, with Offset, an excerpt at that byte.
type Quote struct {
	Field  Text `json:"field"`
	Value  Text `json:"value"`
	Offset *int `json:"offset,omitzero"`
}

// An Absence claims that a search finds nothing.
type Absence struct {
	Query    Part[Query] `json:"query"`
	Searched int         `json:"searched"`
	Matched  int         `json:"matched"`
	// All is true if the search went over every record that was read, and not only
	// over those that are kept. Only a replay can count the others again.
	All bool `json:"all,omitzero"`
}

// Holds reports whether there was something to search, and nothing matched.
func (a *Absence) Holds() bool { return a.Searched > 0 && a.Matched == 0 }

// A Query looks, among the records that meet every condition of Scope, for
// those that meet every condition of Match.
type Query struct {
	// Kind narrows the scope to records of one kind, unless it is empty.
	Kind  string      `json:"kind"`
	Scope []Condition `json:"scope"`
	Match []Condition `json:"match"`
}

// A Condition is met when a field of that name compares with any of Values.
type Condition struct {
	Field    Text     `json:"field"`
	Operator Operator `json:"operator"`
	Values   []Text   `json:"values"`
}

// A Skeptic is a way in which a finding is tried. Format 2 allows other names than these.
type Skeptic string

// The skeptics.
const (
	BenignExplanation  Skeptic = "benign_explanation"
	KnownFalsePositive Skeptic = "known_false_positive"
	DiscoveryAlone     Skeptic = "discovery_alone"
	OrderInTime        Skeptic = "order_in_time"
	SecondSource       Skeptic = "second_source"
)

// skeptics lists them in the order in which they vote.
var skeptics = []Skeptic{BenignExplanation, KnownFalsePositive, DiscoveryAlone, OrderInTime, SecondSource}

// MaxRounds bounds how often the skeptics go over the findings.
const MaxRounds = 3

const maxVotes = 16

// A Vote is the sealer's statement. A skeptic with nothing to say casts none.
type Vote struct {
	Skeptic Skeptic    `json:"skeptic"`
	Status  Status     `json:"status"`
	Reason  Part[Text] `json:"reason"`
	Credit
}

func (v Vote) isByRules() bool { return v.Author == ByRules || v.Author == "" }

// Standing returns the status that votes give a supported finding. The last
// examiner's decides. Among the rules', a vote to uphold lifts a demotion, and
// nothing lifts a refutation. A model's or an assistant's changes nothing, since
// text planted in the evidence may have dictated it.
func Standing(votes []Vote) Status {
	for _, v := range slices.Backward(votes) {
		if v.Author == ByExaminer {
			return v.Status
		}
	}
	cast := func(s Status) bool {
		return slices.ContainsFunc(votes, func(v Vote) bool { return v.Status == s && v.isByRules() })
	}
	switch {
	case cast(Refuted):
		return Refuted
	case cast(Demoted) && !cast(Upheld):
		return Demoted
	}
	return Upheld
}

// Weight is the severity that a decision may give the finding: one level less if it was demoted.
func (f *Finding) Weight() Level {
	switch f.Status {
	case Upheld:
		return f.Severity
	case Demoted:
		return Levels[max(f.Severity.Rank()-1, 0)]
	}
	return Informational
}

// An Indicator is a value near a finding that could be looked for elsewhere.
// It is the sealer's statement, and not a verdict on that value.
type Indicator struct {
	Kind   IndicatorKind `json:"kind"`
	Record int           `json:"record"`
	Value  Text          `json:"value"`
}

// An IndicatorKind says what sort of value an indicator is. Format 2 allows other names than these.
type IndicatorKind string

// The kinds of indicator.
const (
	AddressIndicator IndicatorKind = "ip"
	DomainIndicator  IndicatorKind = "domain"
	URLIndicator     IndicatorKind = "url"
	HashIndicator    IndicatorKind = "hash"
	FileIndicator    IndicatorKind = "file"
)

// IndicatorKinds lists them all.
var IndicatorKinds = []IndicatorKind{AddressIndicator, DomainIndicator, URLIndicator, HashIndicator, FileIndicator}

// A Passage is prose about a case. Nothing shows that it follows from the findings.
type Passage struct {
	Text Part[Text] `json:"text"`
	Credit
}

// An Episode is findings that belong together, told as steps in order of time.
type Episode struct {
	Title Part[Text] `json:"title"`
	Steps []Step     `json:"steps"`
}

// A Step is one thing that happened, once or many times over.
type Step struct {
	// Findings are all that is said of it, by rising number. Count is how often it happened.
	Findings []int `json:"findings"`
	Count    int   `json:"count"`
	// Record is that of the first match, and gives the step its time. Last is that of the last match, or 0.
	Record  int       `json:"record"`
	Last    int       `json:"last,omitzero"`
	Host    *Citation `json:"host,omitzero"`
	Account *Citation `json:"account,omitzero"`
	Address *Citation `json:"address,omitzero"`
}

// Citations returns those of the host, the account and the address that the step has.
func (s *Step) Citations() (list []*Citation) {
	for _, q := range []*Citation{s.Host, s.Account, s.Address} {
		if q != nil {
			list = append(list, q)
		}
	}
	return list
}

// Overruled is a label that a later author replaced.
type Overruled struct {
	Label      Label      `json:"label"`
	Confidence int        `json:"confidence"`
	Reasons    Part[Text] `json:"reasons"`
	Credit
}

func (e *Episode) parts(visit visitor) {
	visit(KindBody, &e.Title)
	for i := range e.Steps {
		for _, q := range e.Steps[i].Citations() {
			visit(KindQuote, &q.Quote)
		}
	}
}

// An Author is who made a finding, a vote, a label, a passage or an action.
type Author string

// The authors.
const (
	ByRules     Author = "rules"
	ByModel     Author = "model"
	ByAssistant Author = "assistant"
	ByExaminer  Author = "examiner"
)

// A Credit names the author of what it is part of. It is zero in format 1.
type Credit struct {
	Author Author `json:"author,omitzero"`
	// By is the number of the assistant's or the examiner's contribution, from 1.
	By int `json:"by,omitzero"`
}

// A Contribution is the work of one assistant or examiner.
type Contribution struct {
	Author Author `json:"author"`
	// Name is the examiner's, or what the assistant's client calls itself.
	Name Part[Text] `json:"name"`
	// Work is as it was given, so that a later run can carry it and a replay apply it.
	Work Part[Text] `json:"work"`
	// Saw and Calls are as an [Agent]'s.
	Saw   [][2]int `json:"saw"`
	Calls []Call   `json:"calls"`
}

func (c *Case) hasModel() bool {
	return slices.ContainsFunc(c.Agents(), func(a *Agent) bool { return a.Backend == Model })
}
