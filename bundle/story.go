package bundle

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/crypto/ssh"
)

// A public copy may carry a story: its publisher's own wording of parts that it withholds,
// such as a command with "[account 1]" where a name stood. The seal says nothing of those
// words. But a story can only fill the places of withheld parts, so whatever the ledger or
// the copy shows, such as the label, the weights and the order of the steps, stays as sealed.

// A Story is a case as a publisher tells it.
type Story struct {
	// Case has the retold parts as if they were shown. No check may read it.
	Case *Case
	// Signer is a claim until the reader trusts it.
	Signer ssh.PublicKey
	// Retold counts the parts that are the publisher's word.
	Retold int
}

// A Retelling is what a publisher puts in the place of one part.
type Retelling struct {
	Part  int            `json:"part"`
	Value jsontext.Value `json:"value"`
}

type storyNote struct {
	Format      int         `json:"format"`
	Fingerprint Digest      `json:"fingerprint"`
	Parts       []Retelling `json:"parts"`
}

var retellable = []Kind{KindRecord, KindStatement, KindQuote, KindTarget, KindBody}

// Story returns the story that this copy carries. It is nil if there is none, and with an error.
func (b *Bundle) Story() (*Story, error) {
	if b.story == nil {
		return nil, nil
	}
	return b.story()
}

func (b *Bundle) openStory() (*Story, error) {
	list, _ := b.Addenda() // which has a check of its own
	list = slices.DeleteFunc(list, func(a Addendum) bool { return a.Kind != StoryKind })
	if len(list) == 0 {
		return nil, nil
	}
	var note storyNote
	signed, err := list[0].OpenNote(NamespaceStory, &note)
	switch {
	case len(list) > 1:
		return nil, errors.New("the copy has more than one")
	case err != nil:
		return nil, err
	case note.Fingerprint != b.Fingerprint:
		return nil, errors.New("it was signed for another case or revision")
	case len(note.Parts) == 0:
		return nil, errors.New("it retells no part")
	}
	told, err := b.retell(note.Parts)
	if err != nil {
		return nil, err
	}
	return &Story{told, signed.Signer, len(note.Parts)}, nil
}

// retell reads the case a second time, so that nothing of the story gets into the checked one.
func (b *Bundle) retell(parts []Retelling) (*Case, error) {
	// Open has passed the ledger and the lines.
	second := &Bundle{Manifest: b.Manifest, members: b.members}
	entries, _ := second.checkChain()
	commitments, _ := splitLines(b.members[commitmentsName], len(b.refs))
	lines, _ := splitLines(b.members[partsName], len(b.refs))
	_ = second.readLedger(entries, commitments)
	for i, ref := range b.refs {
		_, was := ref.slot.state()
		_, is := second.refs[i].slot.state()
		*is = *was
	}
	last := 0
	for _, p := range parts {
		if p.Part <= last || p.Part > len(lines) {
			return nil, errors.New("its parts are not the case's, in rising order")
		}
		last = p.Part
		_, withheld := second.refs[last-1].slot.state()
		if !*withheld || !slices.Contains(retellable, b.refs[last-1].kind) {
			return nil, fmt.Errorf("it retells part %d, which the copy shows or no story may retell", last)
		}
		*withheld, lines[last-1] = false, p.Value
	}
	c := second.Case
	if err := second.readParts(lines, nil); err != nil {
		return nil, err
	}
	_, _ = second.readOriginals() // which are as Open found them
	c.Masked = maps.Clone(b.Case.Masked)
	for n, m := range b.Case.Masked {
		if r := c.Record(n); !r.Withheld {
			r.Value = m.filledFrom(&r.Value)
			delete(c.Masked, n)
		}
	}
	return c, c.validate()
}

// filledFrom takes nothing but the masked values from a retold record, so that it cannot gainsay the rest.
func (m *Masked) filledFrom(told *Record) Record {
	r := m.Record
	r.Fields = slices.Clone(r.Fields)
	for i, f := range r.Fields {
		if m.Hidden[i+1] {
			r.Fields[i].Value = told.Get(f.Name)
		}
	}
	return r
}
