package bundle

import "cmp"

// Intake says where the records came from, and under what rules they were judged.
type Intake struct {
	Release string `json:"release"`
	// Policy and Records repeat the manifest, so that the chain covers them.
	// Seal fills them in.
	Policy  Digest `json:"policy"`
	Records Tree   `json:"records"`
	// Kind and Incident identify the case at its source.
	Kind     string         `json:"kind"`
	Incident Part[Text]     `json:"incident"`
	Sources  []Source       `json:"sources"`
	Notes    *Part[Text]    `json:"notes,omitzero"`
	Custody  *Part[Custody] `json:"custody,omitzero"`
	Setup    *Part[Setup]   `json:"setup,omitzero"`
	History  *History       `json:"history,omitzero"`
	// ErrorRate is nil when the case's configuration was not measured.
	ErrorRate *ErrorRate `json:"errorRate,omitzero"`
	// Follows is set in every revision but the first, from format 2 on.
	Follows *Follows `json:"follows,omitzero"`
	// MergedInto names the incident that took this one in.
	MergedInto *Part[Text] `json:"mergedInto,omitzero"`
}

// Follows says why a revision was made, and what became of those before it.
// The gate reads it, so a site's verifier holds it to the earlier bundles.
type Follows struct {
	// Reasons are names, such as "evidence" or "examiner".
	Reasons []string    `json:"reasons"`
	Note    *Part[Text] `json:"note,omitzero"`
	// Label, Verdict and Route are the predecessor's, and Rejected is true if a reviewer had rejected it.
	Label    Label   `json:"label"`
	Verdict  Verdict `json:"verdict"`
	Route    Route   `json:"route"`
	Rejected bool    `json:"rejected,omitzero"`
	// Held is true if a revision before the predecessor was a true positive or
	// was rejected, or if any earlier revision was erased.
	Held bool `json:"held,omitzero"`
}

// Revival is the reason of a revision whose predecessor was erased. Its Label,
// Verdict and Route then say nothing, since what that one concluded is gone.
const Revival = "revival"

// NeedsHuman reports whether some earlier revision bars the automatic route. f may be nil.
func (f *Follows) NeedsHuman() bool {
	return f != nil && (f.Label == TruePositive || f.Verdict == Reject || f.Rejected || f.Held)
}

// Successor returns what the next revision's Follows must say, as far as this
// revision's sealed steps decide it. Reasons and reviews are for the caller to add.
func (c *Case) Successor() Follows {
	return Follows{Label: c.Triage.Label, Verdict: c.Challenge.Verdict, Route: c.Gate.Route, Held: c.Intake.Follows.NeedsHuman()}
}

func (s *Intake) parts(visit visitor) {
	visit(KindIncident, &s.Incident)
	for i := range s.Sources {
		visit(KindSource, &s.Sources[i].File)
		visitOptional(visit, KindOriginal, s.Sources[i].Original)
	}
	visitOptional(visit, KindNote, s.Notes)
	visitOptional(visit, KindBody, s.Custody)
	visitOptional(visit, KindBody, s.Setup)
	if s.History != nil {
		visit(KindBody, &s.History.Basis)
	}
	if s.Follows != nil {
		visitOptional(visit, KindBody, s.Follows.Note)
	}
	visitOptional(visit, KindBody, s.MergedInto)
}

// Collection is the Kind of a case that is made of a host's files, and not of one incident's alerts.
const Collection = "collection"

// Custody is the sealer's statement of who handled the evidence. Any text may be empty.
type Custody struct {
	Examiner  Text `json:"examiner"`
	Collector Text `json:"collector"`
	// Authority is what allowed the collection, such as a warrant or a ticket.
	Authority Text `json:"authority"`
}

// A Setup is what a collection's or an export's records and findings depend on, besides its files.
type Setup struct {
	// Zone is the one that the user gave for times that name none, or empty.
	Zone Text `json:"zone"`
	// Year is the one that the user gave for logs that name none, with or without a month, or empty.
	Year Text `json:"year,omitzero"`
	// Rules counts the Sigma rules that were run, and RulesDigest identifies them.
	Rules       int    `json:"rules"`
	RulesDigest Digest `json:"rulesDigest,omitzero"`
	// KeepAll is true if the user asked to keep every record of a large collection.
	KeepAll bool `json:"keepAll,omitzero"`
}

// A Source is a file that was handed in. It is listed, and included only if it has an Original.
type Source struct {
	File     Part[File]      `json:"file"`
	Status   Coverage        `json:"status,omitzero"`
	Original *Part[Original] `json:"original,omitzero"`
	// Read counts the records that the file gave to this case, Examined those that a
	// rule or a check could see into, and Kept those in the bundle. Format 1 has no counts.
	Read     int `json:"read,omitzero"`
	Examined int `json:"examined,omitzero"`
	Kept     int `json:"kept,omitzero"`
	// More is true if the file says that more exists than it holds, as a page of an export does.
	More bool `json:"more,omitzero"`
}

// A Coverage says how much of a source became records.
type Coverage string

// The coverages.
const (
	WhollyRead Coverage = ""
	PartlyRead Coverage = "partly read"
	OnlyListed Coverage = "only listed"
)

var coverages = []Coverage{WhollyRead, PartlyRead, OnlyListed}

func (r Coverage) String() string { return cmp.Or(string(r), "read") }

// A File describes a source as it was when it was read.
type File struct {
	Name Text  `json:"name"`
	Size int64 `json:"size"`
	// SHA256 is zero for what was not opened, such as a link.
	SHA256 Digest `json:"sha256,omitzero"`
	Format Text   `json:"format,omitzero"`
	// Removed names the fields that were kept from the agents.
	Removed []Text `json:"removed"`
	// Records counts what the file gave, for this case and any other, and Refused its entries that could not be read.
	Records int `json:"records,omitzero"`
	Refused int `json:"refused"`
	// Unzoned counts the times that were taken for UTC, and Untimed those that were not understood.
	Unzoned int `json:"unzoned,omitzero"`
	Untimed int `json:"untimed,omitzero"`
	// Yearless counts the records that have no time because their year is not known.
	Yearless int `json:"yearless,omitzero"`
	// Reason says what was lost, or why the file is only listed.
	Reason Text `json:"reason,omitzero"`
}

// An Original stands for a member that holds a source's bytes.
type Original struct {
	SHA256 Digest `json:"sha256"`
	Data   []byte `json:"-"`
}

// History is what a model of past graded cases says of this one, and how often
// that model was right at each score. It is all that agents get from history.
type History struct {
	Label Label `json:"label"`
	Score int   `json:"score"`
	Bins  []Bin `json:"bins"`
	// Synthetic is true if the past cases were made up.
	Synthetic bool        `json:"synthetic"`
	Basis     Part[Basis] `json:"basis"`
}

// Limits on the lists of a History.
const (
	MaxBins       = 25
	MaxPrecedents = 8
	MaxSimilar    = 5
)

// A Bin counts past predictions that scored at least From, and less than the
// next bin's From.
type Bin struct {
	From  int `json:"from"`
	Right int `json:"right"`
	Total int `json:"total"`
}

// A Basis explains a prediction. It tells of other incidents, so it is a part.
// No tally in it counts the case's own incident.
type Basis struct {
	// Digest identifies the history. In the open, it would confirm a guess at its grades.
	Digest Digest `json:"digest"`
	// LeftOut is true if the history holds this very incident, and so was read without it.
	LeftOut bool `json:"leftOut"`
	// Organisation counts all the past cases of the incident's organisation.
	Organisation Tally `json:"organisation"`
	// Precedents has the kind of alert that best supports the label, and then
	// the others, the likeliest to be an attack first.
	Precedents []Precedent `json:"precedents"`
	// Unfamiliar is a record whose detector has no past case in the organisation, or 0.
	Unfamiliar int `json:"unfamiliar"`
	// Similar names past incidents. They are chosen without their grades.
	Similar []Text `json:"similar"`
}

// A Precedent says how past cases with one kind of alert were graded.
type Precedent struct {
	// Record is the first with an alert of that kind.
	Record int `json:"record"`
	// Detector counts the organisation's cases with the alert's detector, and
	// Title those among them with its title. Elsewhere is for other organisations.
	Detector  Tally `json:"detector"`
	Title     Tally `json:"title"`
	Elsewhere Tally `json:"elsewhere"`
	// Category counts the cases, of any organisation, with the alert's category.
	Category Tally `json:"category"`
	// Attack is the model's score for a true positive, from this alert alone.
	Attack int `json:"attack"`
}

// A Tally counts past cases by their grades.
type Tally struct {
	True   int `json:"true"`
	Benign int `json:"benign"`
	False  int `json:"false"`
}

// An ErrorRate says how the case's release, policy, agents and history did on
// graded incidents.
type ErrorRate struct {
	Method Method `json:"method"`
	// Seen is true if the history knew the organisations of those incidents.
	Seen      bool `json:"seen"`
	Synthetic bool `json:"synthetic"`
	// Wrong counts the labels that were not the grade, and Attacks the true positives.
	Incidents int `json:"incidents"`
	Wrong     int `json:"wrong"`
	Attacks   int `json:"attacks"`
	// Closed counts the incidents that were closed with no human.
	Closed        int `json:"closed"`
	ClosedAttacks int `json:"closedAttacks"`
}

// A Method says how an error rate was measured. Format 2 allows other names than these.
type Method string

// The methods.
const (
	// CrossValidated judged the history's own incidents, each fold by the others.
	CrossValidated Method = "cross-validated"
	// FixedHistory judged graded incidents by the history as it is.
	FixedHistory Method = "fixed-history"
	// TimeOrdered judged the latest of the history's own incidents by the earlier ones. Format 1 lacks it.
	TimeOrdered Method = "time-ordered"
)

var methods = []Method{CrossValidated, FixedHistory}

func (e *ErrorRate) addsUp() bool {
	among := func(part, whole int) bool { return 0 <= part && part <= whole }
	return e.Incidents > 0 && e.Incidents <= maxCount &&
		among(e.Wrong, e.Incidents) && among(e.Attacks, e.Incidents) && among(e.Closed, e.Incidents) &&
		among(e.ClosedAttacks, min(e.Closed, e.Attacks))
}

// ValidBins reports whether a calibration table is well formed.
func ValidBins(bins []Bin) bool {
	from := -1
	for _, b := range bins {
		if b.From <= from || b.From > Certain || b.Total <= 0 || b.Right < 0 || b.Right > b.Total {
			return false
		}
		from = b.From
	}
	return len(bins) <= MaxBins
}
