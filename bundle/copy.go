package bundle

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/crypto/ssh"
)

// This file makes other copies of a sealed case, with less shown or with addenda.
// No check runs any of it: each copy must pass [Open] like any other file.

// Withhold returns a copy without the parts that hide picks. It needs no key,
// and the copy has the same fingerprint and seal. A value can stand in several
// parts: hiding a record does not hide the quotes from it, nor its original,
// nor its source's SHA-256, against which a guess at the whole file can be tried.
// A review's name and comment are offered with the number 0. Other addenda are
// kept as they are.
func (b *Bundle) Withhold(hide func(number int, kind Kind) bool) ([]byte, error) {
	return b.Mask(hide, func(int, int) bool { return false })
}

// Mask is [Bundle.Withhold], and also blacks out single values of the records
// that are left. mask is given a record's number and a field's, from 1, or 0 for
// the record's position. A record that cannot be masked, because the ledger does
// not name it or the case is in format 1, is withheld if mask picks anything in it.
func (b *Bundle) Mask(hide func(number int, kind Kind) bool, mask func(record, field int) bool) ([]byte, error) {
	files := maps.Clone(b.members)
	if err := b.withholdInReviews(files, hide); err != nil {
		return nil, err
	}
	lines, _ := splitLines(files[partsName], len(b.refs))
	var parts, salts []byte
	hidden := 0
	for i := range b.refs {
		rest, err := b.leftOf(i+1, hide, mask)
		if err != nil {
			return nil, err
		}
		if rest != nil {
			parts, salts = append(append(parts, rest...), '\n'), append(salts, noSalt+"\n"...)
			delete(files, originals.name(i+1))
			hidden++
			continue
		}
		salt := b.salts(i + 1)
		parts, salts = append(append(parts, lines[i]...), '\n'), append(hex.AppendEncode(salts, salt[:]), '\n')
	}
	if hidden > 0 {
		// The seed gives every salt, and SHA256SUMS has digests with no salt.
		delete(files, seedName)
		delete(files, sumsName)
		files[partsName], files[saltsName] = parts, salts
	}
	return pack(files)
}

// leftOf returns the line that stands in for part n, or nil if the part stays whole.
func (b *Bundle) leftOf(n int, hide func(int, Kind) bool, mask func(record, field int) bool) ([]byte, error) {
	ref, record, masked := b.refs[n-1], b.Case.Visible(n), b.Case.Masked[n]
	if _, withheld := ref.slot.state(); *withheld && masked == nil || hide(n, ref.kind) {
		return []byte(placeholder), nil
	}
	var picked []int
	for field := 0; record != nil && field <= len(record.Fields); field++ {
		if mask(n, field) {
			picked = append(picked, field)
		}
	}
	var line maskedLine
	switch {
	case masked != nil:
		line = masked.line
		line.Pieces = slices.Clone(line.Pieces)
	case picked == nil:
		return nil, nil
	case !b.named[n]:
		return []byte(placeholder), nil
	default:
		line = inPieces(record, b.salts(n))
	}
	for _, field := range picked {
		line.Pieces[field] = piece{Digest: line.Pieces[field].digest()}
	}
	return Marshal(line)
}

func (b *Bundle) withholdInReviews(files members, hide func(number int, kind Kind) bool) error {
	list, err := b.Addenda()
	if err != nil {
		return err
	}
	for i, a := range list {
		if a.Kind != ReviewKind {
			continue
		}
		var body reviewBody
		if err := Unmarshal(a.Body, &body); err != nil {
			return fmt.Errorf("a review: %w", err)
		}
		if hide(0, KindReviewer) {
			body.Name = nil
		}
		if hide(0, KindComment) {
			body.Comment = nil
		}
		if list[i], err = b.NewAddendum(ReviewKind, body); err != nil {
			return err
		}
	}
	return b.putAddenda(files, list)
}

// NewAddendum returns an addendum to this revision, with body as JSON.
func (b *Bundle) NewAddendum(kind string, body any) (Addendum, error) {
	encoded, err := Marshal(body)
	return Addendum{Kind: kind, Fingerprint: b.Fingerprint, Body: encoded}, err
}

// SignAddendum returns an addendum whose body is v, a struct with a Format, as a signed note.
func (b *Bundle) SignAddendum(kind string, v any, key ssh.Signer, namespace string) (Addendum, error) {
	note, err := signNote(v, key, namespace)
	if err != nil {
		return Addendum{}, err
	}
	return b.NewAddendum(kind, noteBody{string(note)})
}

// WithAddenda returns a copy that has these addenda and no others. It needs no key.
func (b *Bundle) WithAddenda(list ...Addendum) ([]byte, error) {
	files := maps.Clone(b.members)
	if err := b.putAddenda(files, list); err != nil {
		return nil, fmt.Errorf("cannot attach the addendum: %w", err)
	}
	return pack(files)
}

func (b *Bundle) putAddenda(files members, list []Addendum) (err error) {
	if len(list) > maxAddenda {
		return errTooManyAddenda
	}
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return addenda.number(name) > 0 })
	for i, a := range list {
		if err := b.accepts(a); err != nil {
			return err
		}
		if files[addenda.name(i+1)], err = Marshal(a); err != nil {
			return err
		}
	}
	return nil
}

// SignReview returns r as an addendum to this revision.
func (b *Bundle) SignReview(r HumanReview, key ssh.Signer) (Addendum, error) {
	r.Signer, r.Time = key.PublicKey(), r.Time.UTC().Truncate(time.Second)
	if err := b.allows(&r); err != nil {
		return Addendum{}, err
	}
	body := reviewBody{Name: salted(r.Name.Value), Comment: salted(r.Comment.Value)}
	note, err := signNote(reviewNote{
		Format: NoteFormat, Fingerprint: b.Fingerprint, Approves: r.Approves, Disputes: r.Disputes, Time: r.Time,
		Name: body.Name.commitment(), Comment: body.Comment.commitment(),
	}, key, NamespaceReview)
	if err != nil {
		return Addendum{}, err
	}
	body.Note = string(note)
	return b.NewAddendum(ReviewKind, body)
}

func salted(text Text) *saltedText {
	s := &saltedText{Text: text}
	_, _ = rand.Read(s.Salt[:]) // it never fails
	return s
}

// Retell returns what a story would have in the place of p.
func Retell[T any](p Part[T], value T) (Retelling, error) {
	p.Value = value
	line, err := p.appendJSON(nil)
	return Retelling{p.Number, line}, err
}

// WithStory returns a copy that also has a story of those parts, each of which it must withhold.
func (b *Bundle) WithStory(parts []Retelling, key ssh.Signer) ([]byte, error) {
	parts = slices.SortedFunc(slices.Values(parts), func(a, b Retelling) int { return a.Part - b.Part })
	if _, err := b.retell(parts); err != nil {
		return nil, fmt.Errorf("cannot attach the story: %w", err)
	}
	story, err := b.SignAddendum(StoryKind, storyNote{NoteFormat, b.Fingerprint, parts}, key, NamespaceStory)
	if err != nil {
		return nil, err
	}
	list, err := b.Addenda()
	if err != nil {
		return nil, err
	}
	return b.WithAddenda(append(list, story)...)
}
