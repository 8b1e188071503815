package bundle

import (
	"bytes"
	"encoding/base64"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// A fuzzer cannot sign. So each signed file has two targets: one shows that only
// what was signed opens, and one signs for the fuzzer, as any stranger can.

func signedBy(line []byte, namespace string) []byte {
	return slices.Concat(line, newline, must(sign(line, stranger, namespace)))
}

func FuzzPage(f *testing.F) {
	small := must(writeZIP(members{manifestName: nil}, false))
	pages := [][]byte{
		must(SignPage(AppendBundle([]byte("<p>"), small), Envelope{Assets: []Asset{{Path: "../assets/a.js"}}}, sealer)),
		must(SignPage([]byte(noteOpen+noteClose), Envelope{Log: &Tree{Count: 1}}, sealer)),
	}
	for _, page := range pages {
		f.Add(page)
		f.Add(bytes.ReplaceAll(page, []byte(`"`), []byte("'")))
		f.Add(slices.Concat(page, page))
	}
	f.Fuzz(func(t *testing.T, page []byte) {
		signed := slices.ContainsFunc(pages, func(p []byte) bool { return bytes.Equal(p, page) })
		if _, _, err := OpenPage(page); (err == nil) != signed {
			t.Fatalf("it is as signed: %t, and the error is %v", signed, err)
		}
		carried, err := BundleIn(page)
		if err != nil {
			return
		}
		unwrapped := strings.NewReplacer("\r", "", "\n", "").Replace(string(page))
		if !strings.Contains(unwrapped, base64.StdEncoding.EncodeToString(carried)) {
			t.Fatal("the page gives a bundle that is not in it")
		}
		if _, err := BundleIn(AppendBundle(slices.Clip(page), small)); err == nil {
			t.Fatal("a second bundle goes unnoticed")
		}
	})
}

func FuzzEnvelope(f *testing.F) {
	html := []byte("<p>")
	for _, asset := range []string{"verify.html", "../assets/a-1.js", "../../a", "/a", "a/../b"} {
		f.Add(must(Marshal(Envelope{NoteFormat, Sum(html), []Asset{{Path: asset}}, &Tree{Count: 1}})))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		page := slices.Concat(html, []byte(noteOpen), signedBy(line, NamespacePage), []byte(noteClose))
		e, _, err := OpenPage(page)
		if err != nil {
			return
		}
		if !bytes.Equal(must(SignPage(slices.Clip(html), *e, stranger)), page) {
			t.Fatal("two pages have one envelope")
		}
		for _, a := range e.Assets {
			if !fs.ValidPath(path.Join(CasesDir, a.Path)) || strings.ContainsAny(a.Path, `\:%?#`) {
				t.Fatalf("the asset %q lies outside the site", a.Path)
			}
		}
	})
}

func FuzzLog(f *testing.F) {
	log := &Log{Entries: sampleEntries}
	signed := must(log.Sign(sealer))
	for _, file := range [][]byte{signed, log.Note, bytes.ReplaceAll(signed, newline, []byte(" \r\n"))} {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if _, err := OpenLog(file); (err == nil) != bytes.Equal(file, signed) {
			t.Fatalf("the error is %v", err)
		}
		if saved, err := OpenHead(file); err == nil && saved != log.Head.Entries {
			t.Fatalf("as a saved head it gives %v", saved)
		}
	})
}

func FuzzLogEntries(f *testing.F) {
	entries, _, _ := bytes.Cut(must((&Log{Entries: sampleEntries}).Sign(sealer)), []byte("\n\n"))
	f.Add(entries)
	f.Add(slices.Concat(entries, newline, entries))
	f.Fuzz(func(t *testing.T, entries []byte) {
		head := LogHead{Format: NoteFormat, Entries: treeOf(bytes.Split(entries, newline))}
		file := slices.Concat(entries, []byte("\n\n"), signedBy(must(Marshal(head)), NamespaceLog))
		log, err := OpenLog(file)
		if err != nil {
			return
		}
		if again, err := (&Log{Entries: log.Entries}).Sign(stranger); err != nil || !bytes.Equal(again, file) {
			t.Fatalf("a writer would not give this log: %v", err)
		}
		if saved, err := OpenHead(file); err != nil || !log.StartsWith(saved) {
			t.Fatalf("it does not start with its own head: %v", err)
		}
		seen := map[LogEntry]bool{}
		for _, e := range log.Entries {
			revision := LogEntry{Case: e.Case, Revision: e.Revision}
			if seen[revision] || e.Revision != 1 && !seen[LogEntry{Case: e.Case, Revision: e.Revision - 1}] {
				t.Fatalf("%v is out of turn", e)
			}
			seen[revision] = true
		}
	})
}

func FuzzSavedHead(f *testing.F) {
	log := &Log{Entries: sampleEntries}
	must(log.Sign(sealer))
	f.Add(must(Marshal(log.Head)))
	f.Add(must(Marshal(LogHead{Format: NoteFormat})))
	f.Fuzz(func(t *testing.T, line []byte) {
		saved, err := OpenHead(signedBy(line, NamespaceLog))
		if err == nil && log.StartsWith(saved) && !slices.Contains([]Tree{treeOfEntries(1), treeOfEntries(2), treeOfEntries(3)}, saved) {
			t.Fatalf("the log starts with %v", saved)
		}
	})
}

func treeOfEntries(count int) Tree {
	log := &Log{Entries: sampleEntries[:count]}
	must(log.Sign(sealer))
	return log.Head.Entries
}

func FuzzInclusion(f *testing.F) {
	prover := NewProver(sampleEntries...)
	for i := range sampleEntries {
		f.Add(must(Marshal(prover.Prove(i, len(sampleEntries)))))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var p Inclusion
		if Unmarshal(text, &p) != nil || p.Log.Root != prover.Tree(len(sampleEntries)).Root {
			return
		}
		for i, e := range append(slices.Clip(sampleEntries), LogEntry{Revision: 1}) {
			if p.Check(e) == nil && (i == len(sampleEntries) || !slices.Equal(p.Path, prover.Prove(i, len(sampleEntries)).Path)) {
				t.Fatalf("it holds for entry %d", i)
			}
		}
	})
}

func FuzzReview(f *testing.F) {
	b := sample()
	body := reviewBody{Name: &saltedText{Digest{1}, "Ada"}, Comment: &saltedText{Digest{2}, "That is our scanner."}}
	note := must(Marshal(reviewNote{NoteFormat, b.Fingerprint, true, []int{1}, b.Case.Times[0].UTC(), body.Name.commitment(), body.Comment.commitment()}))
	body.Note = string(signedBy(note, NamespaceReview))
	honest := must(b.OpenReview(Addendum{Body: must(Marshal(body))}))
	f.Add(must(Marshal(body)), note)
	f.Add(must(Marshal(reviewBody{Note: body.Note})), []byte(nil))
	f.Fuzz(func(t *testing.T, text, line []byte) {
		if r, err := b.OpenReview(Addendum{Body: text}); err == nil {
			// A copy may withhold a text, and change nothing.
			if r.Name.Withheld {
				r.Name = honest.Name
			}
			if r.Comment.Withheld {
				r.Comment = honest.Comment
			}
			if !reflect.DeepEqual(r, honest) {
				t.Fatalf("nobody signed %+v", r)
			}
		}
		resigned, err := Marshal(reviewBody{string(signedBy(line, NamespaceReview)), body.Name, body.Comment})
		if err != nil {
			return
		}
		if r, err := b.OpenReview(Addendum{Body: resigned}); err == nil {
			if _, err := b.SignReview(*r, stranger); err != nil || !bytes.Contains(line, []byte(b.Fingerprint.String())) {
				t.Fatalf("a writer would not give %+v: %v", r, err)
			}
		}
	})
}

// A publisher's key can sign any story, and none may reach the checked case or what the ledger says.
func FuzzStory(f *testing.F) {
	whole := sample()
	b := must(Open(must(whole.Withhold(func(int, Kind) bool { return true }))))
	lines, _ := splitLines(whole.members[partsName], len(whole.refs))
	for i, line := range lines {
		f.Add(i+1, line)
	}
	f.Fuzz(func(t *testing.T, part int, value []byte) {
		told, err := b.retell([]Retelling{{part, value}})
		if err != nil {
			return
		}
		if _, withheld := b.refs[part-1].slot.state(); !*withheld {
			t.Fatalf("part %d of the checked case is now shown", part)
		}
		for i, s := range told.steps() {
			if !bytes.Equal(must(Marshal(s)), must(Marshal(b.Case.steps()[i]))) {
				t.Fatalf("the %s step is told otherwise", Stages[i])
			}
		}
	})
}
