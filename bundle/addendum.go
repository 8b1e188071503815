package bundle

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/crypto/ssh"
)

// An Addendum came after sealing, so the seal does not cover it. Its Body must
// prove itself against Fingerprint, in a way that depends on its Kind.
type Addendum struct {
	Kind        string         `json:"kind"`
	Fingerprint Digest         `json:"fingerprint"`
	Body        jsontext.Value `json:"body"`
}

// The kinds of addendum that this release checks.
const (
	AnchorKind    = "anchor"
	TimestampKind = "timestamp"
	ReviewKind    = "review"
	WarrantKind   = "warrant"
	OutcomeKind   = "outcome"
	StoryKind     = "story"
)

var errTooManyAddenda = fmt.Errorf("a copy may have %d addenda", maxAddenda)

// noteBody is the body of an addendum that is one signed note.
type noteBody struct {
	Note string `json:"note"`
}

// Signed says who signed a note.
type Signed struct {
	// Signer is a claim until the reader trusts it.
	Signer ssh.PublicKey
	// Digest is that of the whole note.
	Digest Digest
}

// OpenNote reads into v what [Bundle.SignAddendum] signed. Anyone can move a note to
// another bundle, so the caller must see that v itself names this revision.
func (a Addendum) OpenNote(namespace string, v any) (Signed, error) {
	var body noteBody
	if err := Unmarshal(a.Body, &body); err != nil {
		return Signed{}, err
	}
	signer, err := openNote([]byte(body.Note), namespace, v)
	return Signed{signer, Sum([]byte(body.Note))}, err
}

// Addenda returns the addenda in this copy, by rising number. Others may exist.
// Each is well formed and names this revision; nothing more is checked here.
func (b *Bundle) Addenda() ([]Addendum, error) {
	var list []Addendum
	for _, n := range b.addendumNumbers() {
		name := addenda.name(n)
		var a Addendum
		err := Unmarshal(b.members[name], &a)
		if err == nil {
			err = b.accepts(a)
		}
		if len(list) == maxAddenda {
			err = errTooManyAddenda
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		list = append(list, a)
	}
	return list, nil
}

func (b *Bundle) addendumNumbers() []int {
	var numbers []int
	for name := range b.members {
		if n := addenda.number(name); n > 0 {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return numbers
}

func (b *Bundle) accepts(a Addendum) error {
	if a.Fingerprint != b.Fingerprint {
		return errors.New("it belongs to another case or revision")
	}
	var v validator
	v.match(namePattern, a.Kind, "kind")
	return v.err
}

// The limits on a review's texts.
const (
	maxReviewerName = 256
	MaxComment      = 64 << 10
)

// A HumanReview is a human's word on one revision. It changes nothing that was sealed.
type HumanReview struct {
	Approves bool
	// Disputes numbers the findings that the reviewer does not accept, in rising order.
	Disputes []int
	// Time is by the reviewer's own clock.
	Time time.Time
	// Name is what the reviewer calls themselves. Only the key can be placed.
	Name, Comment Part[Text]

	// OpenReview sets these. Signer is a claim until the reader trusts it.
	Signer ssh.PublicKey
	// Digest is that of the signed note, and so the same in every copy.
	Digest Digest
}

// reviewNote is what a reviewer signs. It holds no free text.
type reviewNote struct {
	Format      int       `json:"format"`
	Fingerprint Digest    `json:"fingerprint"`
	Approves    bool      `json:"approves"`
	Disputes    []int     `json:"disputes"`
	Time        time.Time `json:"time"`
	Name        Digest    `json:"name"`
	Comment     Digest    `json:"comment"`
}

type reviewBody struct {
	Note    string      `json:"note"`
	Name    *saltedText `json:"name,omitzero"`
	Comment *saltedText `json:"comment,omitzero"`
}

type saltedText struct {
	Salt Digest `json:"salt"`
	Text Text   `json:"text"`
}

func (s *saltedText) commitment() Digest {
	canonical, _ := Marshal(s.Text) // a Text always encodes
	return commit(s.Salt, canonical)
}

// open reports whether the text is withheld, or is the one committed to.
func (s *saltedText) open(commitment Digest) (Part[Text], bool) {
	if s == nil {
		return Part[Text]{Withheld: true}, true
	}
	return Hold(s.Text), s.commitment() == commitment
}

// OpenReview returns the review in an addendum, if it is of this revision and
// unchanged since the key in it signed it.
func (b *Bundle) OpenReview(a Addendum) (*HumanReview, error) {
	var body reviewBody
	if err := Unmarshal(a.Body, &body); err != nil {
		return nil, err
	}
	var note reviewNote
	signer, err := openNote([]byte(body.Note), NamespaceReview, &note)
	if err != nil {
		return nil, err
	}
	r := &HumanReview{Approves: note.Approves, Disputes: note.Disputes, Time: note.Time, Signer: signer, Digest: Sum([]byte(body.Note))}
	var nameHolds, commentHolds bool
	r.Name, nameHolds = body.Name.open(note.Name)
	r.Comment, commentHolds = body.Comment.open(note.Comment)
	switch {
	case note.Fingerprint != b.Fingerprint:
		err = errors.New("it was signed for another case or revision")
	case !nameHolds || !commentHolds:
		err = errors.New("its name or comment is not the one that was signed")
	default:
		err = b.allows(r)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (b *Bundle) allows(r *HumanReview) error {
	switch {
	case SameKey(r.Signer, b.Sealer):
		return errors.New("the key that sealed a case cannot review it")
	case !r.Name.Withheld && strings.TrimSpace(string(r.Name.Value)) == "":
		return errors.New("a review needs the reviewer's name")
	case len(r.Name.Value) > maxReviewerName || len(r.Comment.Value) > MaxComment:
		return fmt.Errorf("a reviewer's name may take %d bytes, and a comment %d KiB", maxReviewerName, MaxComment>>10)
	case r.Time.IsZero() || r.Time.Location() != time.UTC:
		return errors.New("a review needs a time in UTC")
	}
	last, findings := 0, len(b.Case.Findings())
	for _, n := range r.Disputes {
		if n < 1 || n > findings {
			return fmt.Errorf("there is no finding %d to dispute: the case has %s", n, Count(findings, "finding"))
		}
		if n <= last {
			return errors.New("the disputed findings are not in rising order")
		}
		last = n
	}
	return nil
}
