package behaviour

import (
	"fmt"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/party"
)

// A kind is a sort of finding that this package makes, with its wording.
type kind struct {
	rule       claim.Rule
	severity   bundle.Level
	techniques string
	// says is the statement. It may have a %s, for the failed logons in words or for a match's title.
	says bundle.Text
	// trust is that of the story which such a finding starts.
	trust trust
}

// The ids of this package's rules.
const (
	Guessing         claim.Rule = "logon/guessing"
	Spraying         claim.Rule = "logon/spraying"
	AfterGuessing    claim.Rule = "logon/after-guessing"
	FromOutside      claim.Rule = "logon/first-from-outside"
	AfterEntry       claim.Rule = "persistence/after-entry"
	Download         claim.Rule = "download/ran"
	OrdinaryAct      claim.Rule = "session/ordinary-act"
	RemoteShell      claim.Rule = "session/remote-shell"
	sessionOpened    claim.Rule = "session/logon"
	movementArrives  claim.Rule = "movement/logon"
	movementAttempts claim.Rule = "movement/attempt"
)

// IsRule reports whether a finding with that rule is one of this package's.
func IsRule(rule string) bool {
	return slices.Contains([]claim.Rule{Guessing, Spraying, AfterGuessing, FromOutside, AfterEntry, Download, OrdinaryAct, RemoteShell, sessionOpened, movementArrives, movementAttempts}, claim.Rule(rule))
}

var (
	guessing  = &kind{Guessing, bundle.Medium, "T1110.001", "Many logons failed from one source, as they do when passwords are guessed: %s.", ordinary}
	swarming  = &kind{Guessing, bundle.Medium, "T1110.001", "Many logons failed from many sources, each of which tried only a few times: %s.", ordinary}
	knocking  = &kind{Guessing, bundle.Low, "T1110", "Passwords were guessed from outside, as on every exposed server, and no logon followed: %s.", ordinary}
	spraying  = &kind{Spraying, bundle.Medium, "T1110.003", "Passwords were tried on many accounts from one source: %s.", ordinary}
	scattered = &kind{Spraying, bundle.Medium, "T1110.003", "Passwords were tried on many accounts from several sources, and few logons succeeded meanwhile: %s.", ordinary}

	recovered = &kind{AfterGuessing, bundle.Medium, "T1110 T1078",
		"A logon succeeded after %s. The account is no stranger to that source, so a stored password may have been out of date.", ordinary}
	perhapsGuessed = &kind{AfterGuessing, bundle.Medium, "T1110 T1078",
		"A logon succeeded after %s. The password may have been guessed, but a forgotten one, or an old one that a program had stored, looks the same.", doubted}
	cameBack      = &kind{AfterGuessing, bundle.High, "T1110 T1078", "A later logon came from the outside address at which a password had been guessed.", hostile}
	guessed       = &kind{AfterGuessing, bundle.High, "T1110 T1078", "A logon succeeded from the source of the guessing, after %s.", hostile}
	surelyGuessed = &kind{AfterGuessing, bundle.Critical, "T1110 T1078",
		"A logon succeeded from the outside address of the guessing, which the account had not used before in these logs, after %s.", hostile}
	guessedThenOutside = &kind{FromOutside, bundle.High, "T1133 T1078",
		"Just after its password was guessed at, the account logged on from an outside address that it had not used before in these logs.", hostile}
	laterOutside = &kind{FromOutside, bundle.Medium, "T1133 T1078",
		"Within a week after its password was guessed, the account was used from another outside network, for the first time in these logs.", doubted}

	fromOutside      = &kind{FromOutside, bundle.Medium, "T1133 T1078", "An account logged on to Windows from an outside network for the first time in these logs.", doubted}
	fromElsewhere    = &kind{FromOutside, bundle.Low, "T1078", "An account was used from an outside network that it had not used in a day or more of these logs.", doubted}
	firstFromOutside = &kind{FromOutside, bundle.Low, "T1078", "An account logged on from an outside network for the first time in these logs, which show no habit to compare it with.", ordinary}

	// afterEntry is keyed by whether the entry is hostile.
	afterEntry = map[bool]*kind{
		true:  {AfterEntry, bundle.High, "", "After the suspect logon, something was set up that can let someone back in: %s.", ordinary},
		false: {AfterEntry, bundle.Medium, "", "Something that could be a way back in appeared after a logon from a strange place: %s.", ordinary},
	}

	opening   = &kind{sessionOpened, bundle.Low, "T1078", "This logon opened the session in which something grave was done.", ordinary}
	acted     = &kind{OrdinaryAct, bundle.Low, "", "This was done in the same session or process tree. It would be ordinary by itself.", ordinary}
	connected = &kind{OrdinaryAct, bundle.Low, "", "A program in the same process tree connected to this address.", ordinary}

	// remoteShell is keyed by whether there is more to go on than a call to the web.
	remoteShell = map[bool]*kind{
		true:  {RemoteShell, bundle.High, "T1095", "A shell in the same process tree connected to another machine, and was then used to look around.", ordinary},
		false: {RemoteShell, bundle.Medium, "T1071.001", "A shell in the same process tree called the web, and was then used to look around. That may be a download, or control from afar.", ordinary},
	}

	reached = &kind{movementAttempts, bundle.Medium, "T1021", "From the same session, someone set out to log on to another host.", ordinary}
	// moved and metController are keyed by whether the story so far is hostile.
	moved = map[bool]*kind{
		true:  {movementArrives, bundle.High, "T1021", "After the suspect logon, an account logged on to another host by a way that it had not taken before in these logs.", hostile},
		false: {movementArrives, bundle.Medium, "T1021", "An account logged on for the first time in these logs from a host on which something grave had just been done.", doubted},
	}
	metController = map[bool]*kind{true: {movementArrives, bundle.Low, "T1021", atController, hostile}, false: {movementArrives, bundle.Low, "T1021", atController, doubted}}

	caller    = &kind{Download, bundle.Low, "T1204.002", "A program was downloaded, ran, and connected to the web, as an installer does.", ordinary}
	oddCaller = &kind{Download, bundle.Medium, "T1204.002 T1105", "A program was downloaded, ran, and connected to another machine. It names no maker, or the port is not the web's.", ordinary}
	lure      = &kind{Download, bundle.Medium, "T1204.002", "A program was downloaded and ran, and something grave was done under it.", ordinary}
	implant   = &kind{Download, bundle.High, "T1204.002 T1105", "A program was downloaded, ran and connected to another machine, and was then used to act on this one.", ordinary}
)

const (
	atController = "An account logged on to a domain controller over the network, as one does after any logon to a member of the domain."
	atGateway    = " Many other accounts log on from that address, so it may be a gateway."
)

// IsFromGateway reports whether a finding says that the address of its first record is one that many people use.
func IsFromGateway(f *bundle.Finding) bool {
	return IsRule(f.Rule) && strings.HasSuffix(string(f.Statement.Value), atGateway)
}

// shown are the fields of a record that a reader needs, besides its parties. Of each group, the first that the record
// has is quoted.
var shown = [][]bundle.Text{
	{"TargetFilename", "CommandLine", "NewProcessName", "Image", "Application", "eventName", "Operation", "OperationName", "operationName", "eventType"},
	{"TargetServerName", "Value", "ObjectId"}, {"DestinationPort", "DestPort"}, {"LogonType", "Method"},
}

// quotes returns what a reader needs to see of record n.
func quotes(v *claim.View, n int) (list []claim.Quote) {
	r := v.Record(n)
	p := party.Of(r)
	var all []bundle.Quote
	for _, fields := range shown {
		all = append(all, party.First(r, fields...))
	}
	if p.Attempt.Times > 0 {
		all = all[len(all)-1:]
	}
	if p.Attempt.Times > 0 || p.Address.Value != "" && all[0].Value == "" {
		all = slices.Concat([]bundle.Quote{p.Account, p.Address, p.Attempt.Station}, all)
	} else {
		all = append(all, p.Address, p.Account)
	}
	for _, q := range append(all, party.First(r, "Message", "payload", "Computer")) {
		// The last quote is a fallback, for a record that has none of the other fields.
		if q := (claim.Quote{Record: n, Field: q.Field, Value: q.Value, Offset: q.Offset}); v.Holds(q) && (len(list) == 0 || !slices.Contains([]bundle.Text{"Message", "payload", "Computer"}, q.Field) || q.Offset != nil) {
			list = append(list, q)
		}
	}
	return list
}

// Findings puts the sightings into words. The function lasting returns a record's match on a rule for persistence,
// whose title, techniques and quotes the finding on that record repeats.
func (r *Result) Findings(v *claim.View, lasting func(record int) *claim.Finding) (findings []claim.Finding) {
	for _, s := range r.sightings {
		k := s.kind
		f := claim.Finding{Rule: k.rule, Severity: k.severity, Statement: k.says, Count: s.count, Last: s.last}
		for id := range strings.FieldsSeq(k.techniques) {
			f.Techniques = append(f.Techniques, claim.Technique(id))
		}
		records := s.records
		if k.rule == AfterEntry {
			match := lasting(records[0])
			if match == nil {
				continue
			}
			f.Statement, f.Techniques, f.Quotes, records = say(k.says, Title(match.Statement)), match.Techniques, slices.Clone(match.Quotes), records[1:]
		} else if s.failures > 0 {
			f.Statement = say(k.says, s.inWords())
		}
		if s.isShared {
			f.Statement += atGateway
		}
		for i, n := range records {
			if !slices.Contains(records[:i], n) {
				f.Quotes = append(f.Quotes, quotes(v, n)...)
			}
		}
		if len(f.Quotes) > 0 {
			findings = append(findings, f)
		}
	}
	return findings
}

func say(format bundle.Text, words string) bundle.Text {
	return bundle.Text(fmt.Sprintf(string(format), words))
}

// Title returns a statement's first sentence, which for a rule's match is the rule's title.
func Title(statement bundle.Text) string {
	title, _, _ := strings.Cut(string(statement), ". ")
	return strings.TrimSuffix(title, ".")
}

func (s *sighting) inWords() string {
	words := display.Count(s.failures, "failed logon")
	switch {
	case s.accounts == mostAccounts:
		words += fmt.Sprintf(" for %d accounts or more", s.accounts)
	case s.accounts > 0:
		words += " for " + display.Count(s.accounts, "account")
	}
	return words + " in " + display.Span(int64(s.span/second)+1)
}
