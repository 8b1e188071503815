package bundle

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// additions has, for each key that format 2 adds, an edit that sets it and no other.
var additions = map[string]func(*Case){
	"read":       func(c *Case) { c.Intake.Sources[0].Read = 50 },
	"examined":   func(c *Case) { c.Intake.Sources[0].Examined = 40 },
	"kept":       func(c *Case) { c.Intake.Sources[0].Kept = 2 },
	"more":       func(c *Case) { c.Intake.Sources[0].More = true },
	"keepAll":    func(c *Case) { c.Intake.Setup.Value.KeepAll = true },
	"mergedInto": func(c *Case) { c.Intake.MergedInto = new(held("merged")) },
	"follows": func(c *Case) {
		c.Intake.Follows = &Follows{Reasons: []string{"a-new-reason"}, Note: new(held("why")), Label: TruePositive, Verdict: Accept, Route: Review, Rejected: true, Held: true}
	},
	"all":              func(c *Case) { c.Investigation.Findings[0].Absence.All = true },
	"finding's author": func(c *Case) { c.Detection.Findings[0].Author = ByRules },
	"vote's author":    func(c *Case) { c.Investigation.Findings[0].Votes[0].Author = ByRules },
	"label's author":   func(c *Case) { c.Triage.Author = ByModel },
	"action's author":  func(c *Case) { c.Remediation.Actions[0].Author = ByRules },
	"by":               func(c *Case) { c.Investigation.Findings[0].By = 1 },
	"contributions": func(c *Case) {
		c.Investigation.Contributions = []Contribution{{
			Author: ByAssistant, Name: held("client"), Work: held("work"), Saw: [][2]int{{2, 3}},
			Calls: []Call{{Tool: "search", Prompt: held("asked"), Reply: held("told")}},
		}}
	},
	"overruled": func(c *Case) {
		c.Triage.Overruled = []Overruled{{FalsePositive, 10, held("overruled"), Credit{Author: ByRules}}}
	},
	"title":   func(c *Case) { c.Triage.Title = &Passage{held("title"), Credit{Author: ByRules}} },
	"summary": func(c *Case) { c.Triage.Summary = &Passage{held("prose"), Credit{Author: ByModel}} },
	"episodes": func(c *Case) {
		host := &Citation{Record: 1, Quote: Hold(Quote{Field: "User", Value: secret + "-alice"}), Holds: true}
		c.Triage.Episodes = []Episode{{held("episode"), []Step{{Findings: []int{1}, Count: 7, Record: 1, Last: 2, Host: host}}}}
	},
	"episode": func(c *Case) { c.Remediation.Actions[0].Episode = 1 },
	"withdrawn": func(c *Case) {
		c.Remediation.Withdrawn = []Action{{Name: "close", Target: Citation{Quote: Hold(Quote{Value: secret})}, Undo: held("back"), Credit: Credit{Author: ByRules}}}
	},
	"spotCheck": func(c *Case) { c.Gate.SpotCheck = true },
}

// sampleCase2 uses every key of format 2. The ledger names records 1 and 2, and not 3.
func sampleCase2() *Case {
	c := sampleCase()
	for _, add := range additions {
		add(c)
	}
	c.Format, c.Revision, c.Previous, c.Intake.Kind, c.Gate.Route = 2, 2, Digest{1}, Collection, Auto
	c.Intake.Sources[0].Status, c.Intake.Sources[1].Read, c.Intake.Sources[1].Kept = PartlyRead, 1, 1
	c.Investigation.Findings[0].Author = ByAssistant
	return c
}

func sample2() *Bundle { return must(Open(must(Seal(sampleCase2(), sealer)))) }

func TestFormat2OpensAsItWasSealed(t *testing.T) {
	c := sampleCase2()
	b := must(Open(must(Seal(c, sealer))))
	if !reflect.DeepEqual(b.Case, c) || b.Manifest.Format != 2 {
		t.Errorf("got %+v,\nwant %+v", b.Case, c)
	}
	if read, examined, kept := c.Counts(); read != 51 || examined != 40 || kept != 3 {
		t.Errorf("%d read, %d examined, %d kept", read, examined, kept)
	}
	if read, examined, kept := sample().Case.Counts(); read != 3 || examined != NotSealed || kept != 3 {
		t.Errorf("format 1: %d read, %d examined, %d kept", read, examined, kept)
	}
	for name, member := range must(Open(must(b.Withhold(hideAll)))).members {
		if bytes.Contains(member, []byte(secret)) {
			t.Errorf("%s has text outside any part", name)
		}
	}
}

func TestFormat1HasNoKeyOfFormat2(t *testing.T) {
	for key, add := range additions {
		c := sampleCase()
		add(c)
		if _, err := Seal(c, sealer); err == nil || !strings.Contains(err.Error(), "key of format 2") {
			t.Errorf("%s: %v", key, err)
		}
	}
	b := sample()
	for name, change := range map[string][2]string{ledgerName: {`"confidence":9000`, `"author":"rules","confidence":9000`}, partsName: {`{"rules":1`, `{"keepAll":true,"rules":1`}} {
		wantDamage(t, edited(b, func(m members) { m.replace(t, name, change[0], change[1]); m.reseal(b.Manifest) }), aspectFormat, "key of format 2")
	}
	// Nor does a new number make an old case one of format 2.
	raised := b.Manifest
	raised.Format = 2
	wantDamage(t, edited(b, func(m members) { m.resign(raised) }), aspectFormat, "names no author")
}

func TestFormat2RefusesWhatCannotBeSo(t *testing.T) {
	source := func(c *Case) *Source { return &c.Intake.Sources[0] }
	step := func(c *Case) *Step { return &c.Triage.Episodes[0].Steps[0] }
	votes := func(status Status, list ...Vote) func(*Case) {
		return func(c *Case) { c.Detection.Findings[0].Status, c.Detection.Findings[0].Votes = status, list }
	}
	rules, assistant := Credit{Author: ByRules}, Credit{ByAssistant, 1}
	for i, test := range []struct {
		words string
		edit  func(*Case)
	}{
		{"records read", func(c *Case) { source(c).Read = maxRead + 1 }},
		{"records examined", func(c *Case) { source(c).Examined = 51 }},
		{"records examined", func(c *Case) { source(c).Examined = -1 }},
		{"records kept", func(c *Case) { source(c).Kept = 3 }},
		{"records kept", func(c *Case) { source(c).Kept, c.Intake.Sources[1].Kept = 3, 0 }},
		{"records kept", func(c *Case) { source(c).Read, source(c).Examined = 1, 1 }},
		{"only a collection", func(c *Case) { c.Intake.Kind = "guide" }},
		{"read whole", func(c *Case) { source(c).Status, source(c).More = WhollyRead, false }},
		{"read whole", func(c *Case) { c.Intake.Sources[1].More = true }},
		{"more records than there are", func(c *Case) { source(c).Read, source(c).Examined = 2, 2 }},
		{"revision before", func(c *Case) { c.Intake.Follows = nil }},
		{"revision before", func(c *Case) { c.Revision, c.Previous = 1, Digest{} }},
		{"revision before", func(c *Case) { c.Intake.Follows.Label = "" }},
		{"reason for a revision", func(c *Case) { c.Intake.Follows.Reasons = nil }},
		{"reason for a revision", func(c *Case) { c.Intake.Follows.Reasons = []string{"Alice asked"} }},
		{"names no author", func(c *Case) { c.Remediation.Withdrawn[0].Author = "" }},
		{"took no part", func(c *Case) { c.Detection.Findings[0].Author = ByModel }},
		{"took no part", func(c *Case) { c.Triage.Author = ByExaminer }},
		{"took no part", func(c *Case) { c.Triage.Title.Author = "alice" }},
		{"no such contribution", func(c *Case) { c.Triage.Credit = Credit{ByExaminer, 1} }},
		{"no such contribution", func(c *Case) { c.Triage.Credit = Credit{ByAssistant, 2} }},
		{"no such contribution", func(c *Case) { c.Triage.Credit = Credit{ByRules, 1} }},
		{"no such contribution", func(c *Case) { c.Detection.Findings[0].Credit = assistant }},
		{"author of a contribution", func(c *Case) { c.Investigation.Contributions[0].Author = ByRules }},
		{"model call", func(c *Case) { c.Investigation.Contributions[0].Calls[0].Tool = "" }},
		{"records seen", func(c *Case) { c.Investigation.Contributions[0].Saw[0][1] = 4 }},
		{"votes do not give", votes(Demoted, Vote{Skeptic: "doubt", Status: Demoted, Credit: assistant})},
		{"skeptic's vote", votes(Upheld, Vote{Skeptic: "a", Status: Upheld, Credit: rules}, Vote{Skeptic: "a", Status: Upheld, Credit: rules})},
		{"skeptic's vote", votes(Upheld, Vote{Skeptic: "<b>", Status: Upheld, Credit: rules})},
		{"number of votes", votes(Upheld, slices.Repeat([]Vote{{Skeptic: "a", Status: Upheld, Credit: assistant}}, maxVotes+1)...)},
		{"label", func(c *Case) { c.Triage.Overruled[0].Label = "Alice" }},
		{"action name", func(c *Case) { c.Remediation.Withdrawn[0].Name = "Alice" }},
		{"record number", func(c *Case) { c.Remediation.Withdrawn[0].Target.Record = 4 }},
		{"record number", func(c *Case) { step(c).Host.Record = 4 }},
		{"no step", func(c *Case) { c.Triage.Episodes[0].Steps = nil }},
		{"no finding", func(c *Case) { step(c).Findings = nil }},
		{"findings of a step", func(c *Case) { step(c).Findings = []int{1, 1} }},
		{"findings of a step", func(c *Case) { step(c).Findings = []int{3} }},
		{"count of a step", func(c *Case) { step(c).Count = 0 }},
		{"record of a step", func(c *Case) { step(c).Record = 0 }},
		{"last record of a step", func(c *Case) { step(c).Last = 4 }},
		{"episode of an action", func(c *Case) { c.Remediation.Actions[0].Episode = 2 }},
		{"spot check", func(c *Case) { c.Gate.Route = Review }},
		{"version", func(c *Case) { c.Format = 3 }},
	} {
		c := sampleCase2()
		test.edit(c)
		if _, err := Seal(c, sealer); err == nil || !strings.Contains(err.Error(), test.words) {
			t.Errorf("edit %d: got the error %v, want %q", i+1, err, test.words)
		}
	}
}

func TestOnlyFormat2TakesNewNames(t *testing.T) {
	for name, edit := range map[string]func(*Case){
		"skeptic":   func(c *Case) { c.Investigation.Findings[0].Votes[0].Skeptic = "set_up" },
		"ground":    func(c *Case) { c.Challenge.Objections[0].Ground = "too_quick" },
		"indicator": func(c *Case) { c.Investigation.Indicators.Value[0].Kind = "mailbox" },
		"method":    func(c *Case) { c.Intake.ErrorRate.Method = "past-to-future" },
	} {
		for _, c := range []*Case{sampleCase(), sampleCase2()} {
			edit(c)
			if _, err := Seal(c, sealer); (err == nil) != (c.Format == 2) {
				t.Errorf("%s, in format %d: %v", name, c.Format, err)
			}
		}
	}
}

func TestWhoseVoteDecides(t *testing.T) {
	for text, want := range map[string]Status{
		"rules:refuted examiner:upheld":                  Upheld,
		"examiner:refuted rules:upheld":                  Refuted,
		"examiner:refuted examiner:demoted":              Demoted,
		"model:refuted assistant:refuted":                Upheld,
		"rules:demoted model:upheld assistant:upheld":    Demoted,
		"rules:demoted rules:upheld assistant:refuted":   Upheld,
		"examiner:demoted assistant:upheld rules:upheld": Demoted,
	} {
		var votes []Vote
		for vote := range strings.FieldsSeq(text) {
			author, status, _ := strings.Cut(vote, ":")
			votes = append(votes, Vote{Status: Status(status), Credit: Credit{Author: Author(author)}})
		}
		if got := Standing(votes); got != want {
			t.Errorf("%s: %s, want %s", text, got, want)
		}
	}
}

func TestFormat1CreditsTheRulesOnlyIfNoModelTookPart(t *testing.T) {
	c := sampleCase()
	if got := c.AuthorOf(Credit{}); got != "" {
		t.Errorf("beside a model: %q", got)
	}
	c.Triage.Agent.Backend, c.Challenge.Agent.Backend = Builtin, Builtin
	if got := c.AuthorOf(Credit{}); got != ByRules {
		t.Errorf("with no model: %q", got)
	}
}

func hideNothing(int, Kind) bool { return false }

func maskOnly(record int, fields ...int) func(int, int) bool {
	return func(n, field int) bool { return n == record && slices.Contains(fields, field) }
}

// This follows docs/format.md with none of the package's own hashing.
func TestANamedRecordIsCommittedToInPieces(t *testing.T) {
	b := sample2()
	saltOfPart := func(n int) []byte {
		mac := hmac.New(sha256.New, b.Case.Seed[:])
		fmt.Fprint(mac, n)
		return mac.Sum(nil)
	}
	all := []byte("exhibit pieces")
	for j, text := range []string{
		`{"fields":[["User",""],["Id",""],["Id",""]],"kind":"guide","position":"","source":1,"time":"2026-03-04T05:06:07.0000015Z"}`,
		`"line 2"`, `"SECRET-alice"`, `"9007199254740993"`, `""`,
	} {
		salt := sha256.Sum256(fmt.Append(saltOfPart(1), j))
		digest := sha256.Sum256(append(salt[:], text...))
		all = append(all, digest[:]...)
	}
	lines, parts := strings.Split(string(b.members[commitmentsName]), "\n"), strings.Split(string(b.members[partsName]), "\n")
	if want := fmt.Sprintf("record %x", sha256.Sum256(all)); lines[0] != want {
		t.Errorf("record 1: %s, want %s", lines[0], want)
	}
	if want := fmt.Sprintf("record %x", sha256.Sum256(append(saltOfPart(3), parts[2]...))); lines[2] != want {
		t.Errorf("record 3, which nothing names: %s, want %s", lines[2], want)
	}
}

func TestAMaskedCopyShowsTheRestAndGivesNoWayToGuess(t *testing.T) {
	whole := sample2()
	b := must(Open(must(whole.Mask(func(_ int, kind Kind) bool { return kind != KindRecord }, maskOnly(1, 1)))))
	want := whole.Case.Records[0].Value
	want.Fields = slices.Concat([]Field{{Name: "User"}}, want.Fields[1:])
	if m := b.Case.Masked[1]; b.Fingerprint != whole.Fingerprint || !reflect.DeepEqual(m.Record, want) || !m.Hides("User") || m.Hides("Id") {
		t.Errorf("got %+v", m)
	}
	if r := b.Case.Records[0]; !r.Withheld || !reflect.DeepEqual(r.Value, Record{}) || b.Withheld[KindRecord] != 1 {
		t.Errorf("to code that knows nothing of masks it is %+v", r)
	}
	salt := whole.salts(1)
	for name, member := range b.members {
		for _, leak := range []string{"alice", salt.String(), newSalter(salt).salt(2).String(), whole.Case.Seed.String()} {
			if bytes.Contains(member, []byte(leak)) {
				t.Errorf("%s has %s", name, leak)
			}
		}
	}
	// A copy of the copy keeps the mask, can add to it, and can withhold the record.
	if again := must(Open(must(b.Withhold(hideNothing)))); !slices.Equal(again.Case.Masked[1].Hidden, []bool{false, true, false, false}) {
		t.Errorf("copied: %+v", again.Case.Masked[1])
	}
	if more := must(Open(must(b.Mask(hideNothing, maskOnly(1, 0, 3))))); !slices.Equal(more.Case.Masked[1].Hidden, []bool{true, true, false, true}) {
		t.Errorf("masked further: %+v", more.Case.Masked[1])
	}
	if gone := must(Open(must(b.Withhold(hideOnly(1))))); gone.Case.Visible(1) != nil || b.Case.Visible(1).Position != "line 2" {
		t.Error("a withheld record is visible, or masking changed the copy that it was made from")
	}
}

func TestWhatCannotBeMaskedIsWithheld(t *testing.T) {
	for record, b := range map[int]*Bundle{1: sample(), 3: sample2()} {
		c := must(Open(must(b.Mask(hideNothing, maskOnly(record, 0))))).Case
		if c.Visible(record) != nil || c.Visible(2) == nil {
			t.Errorf("format %d: record %d is %+v", c.Format, record, c.Visible(record))
		}
	}
}

func TestNothingInAMaskedRecordCanBeChanged(t *testing.T) {
	whole := sample2()
	b := must(Open(must(whole.Mask(hideNothing, maskOnly(1, 1)))))
	line, _, _ := strings.Cut(string(b.members[partsName]), "\n")
	pieces := b.Case.Masked[1].line.Pieces
	asJSON := func(v any) string { return string(must(Marshal(v))) }
	masked, shown := asJSON(pieces[1]), asJSON(pieces[2])
	for name, change := range map[string][2]string{
		"a shown value":          {"9007199254740993", "9007199254740994"},
		"a name":                 {`"User"`, `"Host"`},
		"the time":               {"05:06:07", "05:06:08"},
		"the time's zone":        {"05:06:07.0000015Z", "06:06:07.0000015+01:00"},
		"the source":             {`"source":1`, `"source":2`},
		"text beside a digest":   {masked, strings.TrimSuffix(masked, "}") + `,"text":"bob"}`},
		"a salt beside a digest": {masked, strings.TrimSuffix(masked, "}") + `,"salt":"` + Digest{1}.String() + `"}`},
		"a guess":                {masked, asJSON(piece{Salt: Digest{1}, Text: secret + "-alice"})},
		"pieces swapped":         {masked + "," + shown, shown + "," + masked},
		"a piece dropped":        {masked + ",", ""},
		"an empty piece":         {masked, "{}"},
		"nothing masked":         {line, asJSON(inPieces(&whole.Case.Records[0].Value, whole.salts(1)))},
	} {
		t.Run(name, func(t *testing.T) {
			wantDamage(t, edited(b, func(m members) { m.replace(t, partsName, change[0], change[1]) }), aspectParts, "record 1")
		})
	}
	for old, replacement := range map[string]string{"-alice": "-carol", "05:06:07.0000015Z": "06:06:07.0000015+01:00", `{"fields"`: `{ "fields"`} {
		partial := must(Open(must(whole.Withhold(hideOnly(3)))))
		wantDamage(t, edited(partial, func(m members) { m.replace(t, partsName, old, replacement) }), aspectParts, "record 1")
	}
	// Record 3 was committed to whole.
	third := inPieces(&whole.Case.Records[2].Value, whole.salts(3))
	third.Pieces[0] = piece{Digest: third.Pieces[0].digest()}
	partial := must(Open(must(whole.Withhold(hideOnly(3)))))
	wantDamage(t, edited(partial, func(m members) { m.replace(t, partsName, placeholder, asJSON(third)) }), aspectParts, "record 3")
}

// Only a sealer could commit to such a head, and no whole record would give that commitment.
func TestAHeadHoldsNoValue(t *testing.T) {
	whole := sample2()
	line := inPieces(&whole.Case.Records[0].Value, whole.salts(1))
	line.Pieces[1] = piece{Digest: line.Pieces[1].digest()}
	honest := string(must(Marshal(line)))
	must(parseMasked([]byte(honest)))
	for empty, filled := range map[string]string{`["User",""]`: `["User","bob"]`, `"position":""`: `"position":"line 9"`} {
		if _, err := parseMasked([]byte(strings.Replace(honest, empty, filled, 1))); err == nil {
			t.Errorf("a head with %s is accepted", filled)
		}
	}
}

func TestAMaskedRecordKeepsTheRulesForRecords(t *testing.T) {
	for words, edit := range map[string]func(*Record){
		"source of a record": func(r *Record) { r.Source = 3 },
		"kind of record":     func(r *Record) { r.Kind = "Alice" },
		"records kept":       func(r *Record) { r.Source = 2 },
	} {
		c := must(Open(must(sample2().Mask(hideNothing, maskOnly(1, 1))))).Case
		edit(&c.Masked[1].Record)
		if err := c.validate(); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got the error %v, want %q", err, words)
		}
	}
}

func TestAnErasureOpensOnlyAsItWasSigned(t *testing.T) {
	e := Erasure{Format: NoteFormat, Case: CaseKey{1}, Revision: 2, Fingerprint: Digest{3}, Time: time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC), Reason: "Its time is up."}
	file := must(e.Sign(sealer))
	if got, signer, err := OpenErasure(file); err != nil || *got != e || !SameKey(signer, sealer.PublicKey()) {
		t.Errorf("%+v, %v", got, err)
	}
	for name, other := range map[string][]byte{
		"changed":           bytes.Replace(file, []byte(`"revision":2`), []byte(`"revision":3`), 1),
		"another namespace": must(signNote(e, sealer, NamespaceLog)),
	} {
		if got, signer, err := OpenErasure(other); got != nil || signer != nil || err == nil {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
	for i, edit := range []func(*Erasure){
		func(e *Erasure) { e.Format = 2 },
		func(e *Erasure) { e.Revision = 0 },
		func(e *Erasure) { e.Reason = "" },
		func(e *Erasure) { e.Reason = Text(strings.Repeat("x", maxErasureReason+1)) },
		func(e *Erasure) { e.Time = e.Time.In(time.FixedZone("", 3600)) },
	} {
		bad := e
		edit(&bad)
		if got, signer, err := OpenErasure(must(signNote(bad, sealer, NamespaceErasure))); got != nil || signer == nil || errors.Is(err, ErrNewerFormat) != (i == 0) {
			t.Errorf("edit %d: %+v, %v", i+1, got, err)
		}
	}
}

// Anyone can write a masked line, with no key. Whatever of it opens must be true of the sealed record.
func FuzzMaskedRecord(f *testing.F) {
	whole := sample2()
	b := must(Open(must(whole.Mask(hideNothing, maskOnly(2, 1)))))
	for field := range 4 {
		lines := bytes.Split(must(Open(must(whole.Mask(hideNothing, maskOnly(2, field))))).members[partsName], newline)
		f.Add(lines[1])
	}
	_, _, sealed := whole.Opening(2)
	f.Fuzz(func(t *testing.T, line []byte) {
		if digest, ok := b.readMasked(2, line); !ok || digest != sealed {
			return
		}
		m, want := b.Case.Masked[2], whole.Case.Records[1].Value
		if want.Fields = slices.Clone(want.Fields); m.Hidden[0] {
			want.Position = ""
		}
		for i := range want.Fields {
			if m.Hidden[i+1] {
				want.Fields[i].Value = ""
			}
		}
		if !reflect.DeepEqual(m.Record, want) {
			t.Errorf("it shows %+v, want %+v", m.Record, want)
		}
	})
}
