package corpus

import (
	"fmt"
	"path"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/verifier"
)

// These vectors are sites without their pages: a log, bundles and notes of erasure.

// A life is the revisions of one case.
type life []*bundle.Bundle

// then adds a revision in format 2, which tells the truth of the earlier ones unless an edit says otherwise.
func (l life) then(edits ...edit) life { return l.add(sealed2(l.succeed, all(edits...))) }

func (l life) thenInFormat1(edits ...edit) life {
	return l.add(sealed(l.succeed, func(c *bundle.Case) { c.Intake.Follows = nil }, all(edits...)))
}

func (l life) add(data []byte) life { return append(l[:len(l):len(l)], must(bundle.Open(data))) }

func (l life) succeed(c *bundle.Case) {
	if len(l) == 0 {
		return
	}
	last := l[len(l)-1]
	c.Key, c.Revision, c.Previous = last.Case.Key, len(l)+1, last.Fingerprint
	c.Seed = bundle.Sum(fmt.Appendf(nil, "exhibit corpus seed %d", c.Revision))
	c.Intake.Follows = new(last.Case.Successor())
	c.Intake.Follows.Reasons = []string{"evidence"}
}

func (l life) path(revision int) string {
	if revision == len(l) {
		return bundle.BundlePath(l[0].Case.Key)
	}
	return bundle.RevisionPath(l[0].Case.Key, revision)
}

func saying(change func(*bundle.Follows)) edit {
	return func(c *bundle.Case) { change(c.Intake.Follows) }
}

// closed is a dismissal that the gate lets through, unless an earlier revision bars that.
func closed(c *bundle.Case) {
	all(dismissed, withVote(bundle.KnownFalsePositive, bundle.Refuted, byRules))(c)
}

// siteOf returns a site's files. Those of a public one withhold every part.
func siteOf(private bool, lives ...life) Members {
	files, log := Members{}, bundle.Log{Head: bundle.LogHead{Private: private}}
	for _, l := range lives {
		for i, b := range l {
			log.Entries = append(log.Entries, b.Entry())
			files[l.path(i+1)] = must(b.Withhold(func(int, bundle.Kind) bool { return !private }))
		}
	}
	return files.With(bundle.LogPath, must(log.Sign(sealer())))
}

type siteBuilder struct {
	files    map[string][]byte
	listings []Listing
	kind     string
}

func addSites(files map[string][]byte) {
	b := &siteBuilder{files: map[string][]byte{}, kind: "succession"}
	b.addSuccessions()
	b.kind = "erasure"
	b.addErasures()
	AddIndex(b.files, Now, b.listings)
	for name, data := range b.files {
		files[path.Join(sitesDir, name)] = data
	}
}

// add takes the first check that is not passed, and the path of its revision.
func (b *siteBuilder) add(result verifier.Result, check, at, name, about string, site Members, options ...option) {
	name = b.kind + "-" + name
	l := Listing{Name: name, Kind: b.kind, About: about, File: name, TrustFile: trustsSealer, BundleOnly: true, Result: result, Check: check, At: at}
	for _, o := range options {
		o(&l)
	}
	if l.TrustFile != "" {
		l.TrustFile = "../" + l.TrustFile
	}
	b.listings = append(b.listings, l)
	for file, data := range site {
		b.files[path.Join(name, file)] = data
	}
}

func (b *siteBuilder) passes(name, about string, site Members, options ...option) {
	b.add(verifier.Pass, "", "", name, about, site, options...)
}

func (b *siteBuilder) addSuccessions() {
	attack, harmless := life{}.then(), life{}.then(closed)
	b.passes("honest", "A true positive in format 1, then two dismissals in format 2 that go to review.", siteOf(true, life{}.thenInFormat1().then(closed).then(closed)))
	b.passes("honest-auto", "Two dismissals that the gate lets through, in a public site.", siteOf(false, harmless.then(closed)), allowWithheld)

	fails := func(name, about string, private bool, l life) {
		b.add(verifier.Fail, verifier.CheckLogged, l.path(len(l)), name, about, siteOf(private, l), allowWithheld)
	}
	misnamed := attack.then(closed, saying(func(f *bundle.Follows) { f.Label = bundle.BenignPositive }))
	forgets := saying(func(f *bundle.Follows) { f.Held = false })
	fails("label", "A revision calls its predecessor benign, which was a true positive, and the gate lets it through.", true, misnamed)
	fails("label-public", "The same, in a public site that withholds every part.", false, misnamed)
	fails("verdict", "A revision says that its predecessor was accepted, which was rejected.", true,
		life{}.then(dismissed).then(closed, saying(func(f *bundle.Follows) { f.Verdict = bundle.Accept })))
	fails("route", "A revision says that its predecessor went to review, which did not.", true,
		harmless.then(closed, saying(func(f *bundle.Follows) { f.Route = bundle.Review })))
	fails("forgets-true-positive", "The third revision leaves out that the first was a true positive.", true, attack.then(closed).then(closed, forgets))
	fails("forgets-format-1", "The same, where the first two are in format 1 and so carry nothing forward.", true,
		life{}.thenInFormat1().thenInFormat1(dismissed).then(closed, forgets))
	fails("forgets-rejection", "The third revision leaves out the reviewer's rejection that the second states.", true,
		harmless.then(closed, saying(func(f *bundle.Follows) { f.Rejected = true })).then(closed, forgets))
	fails("back-to-format-1", "A format 1 revision follows a true positive in format 2, and the gate lets it through.", true, attack.thenInFormat1(dismissed))
}

// erasure returns the line of a note that erases a case up to that revision.
func erasure(l life, revision int) []byte {
	return fmt.Appendf(nil, `{"case":"%s","fingerprint":"%s","format":1,"reason":"Its time ran out.","revision":%d,"time":"2026-05-30T08:00:00Z"}`,
		l[0].Case.Key, l[revision-1].Fingerprint, revision)
}

func signedNote(line []byte, key ssh.Signer, namespace string) []byte {
	return append(joinLines([][]byte{line}), sign(line, key, namespace)...)
}

func (b *siteBuilder) addErasures() {
	const erased, logged = verifier.CheckErased, verifier.CheckLogged
	gone, other := life{}.then().then(closed), life{}.then(func(c *bundle.Case) { c.Key[0] ^= 1 })
	notePath, line := bundle.ErasurePath(gone[0].Case.Key), erasure(gone, 2)
	byWriter := func(line []byte) []byte { return signedNote(line, sealer(), bundle.NamespaceErasure) }
	stripped := func(l ...life) Members { return siteOf(true, l...).without(l[0].path(1)).without(l[0].path(2)) }
	noted := func(note []byte) Members { return stripped(gone).With(notePath, note) }
	honest, byStranger := noted(byWriter(line)), noted(signedNote(line, stranger(), bundle.NamespaceErasure))
	holds := also(erased, verifier.Pass)

	b.passes("honest", "Both revisions of one case are erased, and another case stays.", stripped(gone, other).With(notePath, byWriter(line)), holds)
	notice := must(bundle.SignPage([]byte("<!doctype html>\n<p>This case was erased.</p>\n"), bundle.Envelope{}, sealer()))
	b.passes("notice", "A page with no bundle stands at the case's address. Only the bundles are checked here.", honest.With(bundle.PagePath(gone[0].Case.Key), notice), holds)
	b.passes("trusted-key", "The note is by another key, which the reader trusts for erasures.", byStranger, holds, trusting(trustsEraser))
	later := func(l life) Members { return stripped(l).With(notePath, byWriter(line)) }
	held := gone.then(closed)
	b.passes("later-revision", "A third revision follows the erased ones, and goes to review.", later(held), holds)
	b.add(verifier.Unknown, verifier.CheckWriter, "", "untrusted-log", "The note is by the log's key, which the reader does not trust.", honest, trusting(""))

	missing := func(name, about string, site Members, options ...option) {
		b.add(verifier.Fail, logged, gone.path(1), name, about, site, options...)
	}
	missing("no-note", "A host stripped the case.", stripped(gone))
	missing("stranger", "A host stripped the case, and signed a note itself.", byStranger)
	missing("other-role", "The note's key is trusted for seals and logs, and not for erasures.", byStranger, trusting(trustsOtherSealer))
	missing("wrong-namespace", "The writer signed the note, but as a log.", noted(signedNote(line, sealer(), bundle.NamespaceLog)))
	missing("edited", "A true note's reason was changed.", noted(replace(byWriter(line), "Its time", "Our time")))
	missing("newer-format", "The note is in a later format, so it erases nothing.", noted(byWriter(replace(line, `"format":1`, `"format":2`))), also(erased, verifier.Unknown))
	b.add(verifier.Fail, logged, gone.path(2), "earlier-note", "A true note for the first revision is made to stand for both.", noted(byWriter(erasure(gone, 1))))

	fails := func(name, about string, site Members) { b.add(verifier.Fail, erased, "", name, about, site) }
	fails("other-case", "The writer's true note for another case was copied to this one's path.", noted(byWriter(erasure(other, 1))))
	fails("other-site", "The writer's true note from a site where this key stands for another story.", noted(byWriter(erasure(life{}.then(closed).then(closed), 2))))
	fails("unlogged-revision", "The note names a revision that the log lacks.", noted(byWriter(erasure(held, 3))))
	fails("no-reason", "The note gives no reason.", noted(byWriter(replace(line, "Its time ran out.", ""))))
	whole := siteOf(true, gone)
	fails("first-left", "The first revision is still there.", honest.With(gone.path(1), whole[gone.path(1)]))
	fails("latest-left", "The latest revision is still there.", honest.With(gone.path(2), whole[gone.path(2)]))
	fails("page-left", "The case's page is still there.", honest.With(bundle.PagePath(gone[0].Case.Key), signedPage(whole[gone.path(2)], sealer())))

	escapes := func(name, about string, l life) { b.add(verifier.Fail, logged, l.path(3), name, about, later(l)) }
	escapes("forgotten", "The revision after an erased true positive is not held, and the gate lets it through.",
		gone.then(closed, saying(func(f *bundle.Follows) { f.Held = false })))
	escapes("then-format-1", "The revision after an erased true positive is in format 1, and the gate lets it through.", gone.thenInFormat1(dismissed))
}
