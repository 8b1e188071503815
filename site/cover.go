package site

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/base/release"
	"exhibit/verifier/cover"
	"exhibit/verifier/derive"
)

// CoverMark starts every cover sheet.
const CoverMark = cover.Title + "\n"

// Package cover reads the lines of the table, and the keys.
const coverText = `
Send this sheet by another way than the file: by post, by hand, or read out on a call.
If the two arrive together, it proves no more than the file does.

$TABLE
TO CHECK THE FILE, WITH ONLY A BROWSER

1. Get the verifier, which is one web page named verify.html. It comes with each release
   of Exhibit, and you need that of $RELEASE or a later one. Ask somebody whom you trust,
   other than the sender, such as your own technical staff. One that came with the case
   proves nothing.

2. Open verify.html in a browser. It needs no network. Under "1. The case", choose the
   file. Under "2. Its cover sheet", choose this sheet or, if it is on paper, type all
   64 characters of its fingerprint.

3. Say how this sheet reached you. The page should then say "Confirmed".$FIRST
   If it says "Incomplete", it tells you what to do next. If it says "FAILED", do not
   rely on the file, and tell the sender.

The file can also be opened by itself, though it cannot vouch for itself. It should show
the fingerprint and the key above under "How to confirm it", and say at the top:

   $SAYS

FOR TECHNICAL STAFF

The verify.html of release $RELEASE stands beside its archives, and "exhibit demo" writes
it too. It has the SHA-256 $VERIFIER.

To check the file before it is opened, run one of these in its folder. The answer must be
the SHA-256 in the table, in capitals or not. If it is not, do not rely on the file.
$RENAMING
   Windows   certutil -hashfile $FILE SHA256
   macOS     shasum -a 256 $FILE
   Linux     sha256sum $FILE

To make every check, save these lines as sealer.pub, and run the command below them:

$KEYS
   exhibit verify $FILE --trust sealer.pub$FLAGS

This shows that the file is the one that was sent. It does not show that the evidence is
true, or that the conclusion is right.
`

// A name that needs quoting would need it differently in each shell.
var plainName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9._-]*$`)

// Cover returns the sheet that lets a reader check an exported page. It holds no evidence.
func Cover(name string, page []byte, b *bundle.Bundle, writer ssh.PublicKey) []byte {
	typed, renaming := name, ""
	if !plainName.MatchString(name) {
		typed, renaming = "case.html", "First copy the file to the name case.html.\n"
	}
	var table strings.Builder
	row := func(label, value string) { fmt.Fprintf(&table, "%-15s %s\n", label, value) }
	row("File", fmt.Sprintf("%s (%s bytes)", display.Visible(name), display.Number(len(page))))
	row(cover.FileLabel, bundle.Sum(page).String())
	row(cover.CaseLabel, cover.CaseLine(b))
	row(cover.FingerprintLabel, b.Fingerprint.String())
	row(cover.SealerLabel, ssh.FingerprintSHA256(b.Sealer))
	keys := "   " + bundle.KeyText(b.Sealer) + "\n"
	if !bundle.SameKey(writer, b.Sealer) {
		keys += "   " + bundle.KeyText(writer) + "\n"
		row(cover.WriterLabel, ssh.FingerprintSHA256(writer))
	}
	row("Examiner", examinersOf(b.Case))
	marking := string(b.Manifest.Marking)
	if b.Manifest.Synthetic {
		marking += ", synthetic: the evidence was made up"
	}
	row("Marking", marking)
	says, first, flags := expectations(b)
	return []byte(CoverMark + strings.NewReplacer(
		"$TABLE", table.String(), "$RELEASE", release.Version, "$VERIFIER", bundle.Sum(VerifyPage()).String(), "$RENAMING", renaming,
		"$FILE", typed, "$KEYS", keys, "$SAYS", says, "$FIRST", first, "$FLAGS", flags,
	).Replace(coverText))
}

// examinersOf names the one in the statement of custody, and each who has worked on the case since.
func examinersOf(c *bundle.Case) string {
	var names []string
	absent := ""
	add := func(name bundle.Text, isWithheld bool) {
		if shown := display.Visible(name); isWithheld {
			absent = "withheld from this copy"
		} else if shown != "" && !slices.Contains(names, shown) {
			names = append(names, shown)
		}
	}
	if custody := c.Intake.Custody; custody != nil {
		add(custody.Value.Examiner, custody.Withheld)
	}
	for _, given := range c.Investigation.Contributions {
		if given.Author == bundle.ByExaminer {
			add(given.Name.Value, given.Name.Withheld)
		}
	}
	if len(names) == 0 {
		return cmp.Or(absent, "none is named in the case")
	}
	return strings.Join(names, "; ") + " (by the sealer's word)"
}

// expectations returns what a sound copy's page says of itself, and what it needs to pass: in verify.html, and as flags.
func expectations(b *bundle.Bundle) (says, first, flags string) {
	var causes []string
	if len(b.Withheld) > 0 {
		causes, flags = append(causes, "this copy withholds parts"), " --allow-withheld"
		first = "\n   This copy withholds parts, so first press \"Check what this copy shows\"."
	}
	if derive.AsReleased(b.Case.Policy) == nil {
		causes = append(causes, "it was judged under the sealer's own policy.\n   Get that as policy.json, and decide whether you accept it")
		first += "\n   It needs the sealer's own policy.json first, under \"More options\"."
		flags += " --policy policy.json"
	}
	if causes == nil {
		return `"This page's self-check passed"`, "", ""
	}
	return `"Incomplete", because ` + strings.Join(causes, ", and ") + ".", first, flags
}
