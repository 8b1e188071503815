package cover_test

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"

	"exhibit/bundle"
	"exhibit/internal/testkit/casetest"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
	"exhibit/site"
	"exhibit/verifier"
	"exhibit/verifier/cover"
)

type export struct {
	*bundle.Bundle
	page  []byte
	sheet string
}

// exported has a small page, since nothing here compares its text.
func exported(t testing.TB, c *bundle.Case, sealer, writer string) export {
	t.Helper()
	data, err := bundle.Seal(c, corpus.Key(sealer))
	if err != nil {
		t.Fatal(err)
	}
	b, _ := bundle.Open(data)
	page, err := bundle.SignPage(bundle.AppendBundle([]byte("<!doctype html>"), data), bundle.Envelope{}, corpus.Key(writer))
	if err != nil {
		t.Fatal(err)
	}
	return export{b, page, string(site.Cover("case.html", page, b, corpus.Key(writer).PublicKey()))}
}

func line(sheet, label string) string {
	return regexp.MustCompile(`(?m)^` + label + ` .*$`).FindString(sheet)
}

func TestOnlyAWholeMatchFromElsewherePasses(t *testing.T) {
	honest, clerks, forged := exported(t, casetest.Honest(), "sealer", "sealer"), exported(t, casetest.Honest(), "sealer", "clerk"), exported(t, casetest.Honest(), "forger", "forger")
	another := exported(t, casetest.Honest(casetest.Closed), "sealer", "sealer")
	fingerprint, key := honest.Fingerprint.String(), ssh.FingerprintSHA256(honest.Sealer)
	mistyped := strings.Replace(fingerprint[:63]+"x", "x", map[bool]string{true: "1", false: "0"}[fingerprint[63] == '0'], 1)
	// A forger keeps the one line that the reader will confirm by telephone.
	keeping := func(label string) string {
		sheet := regexp.MustCompile(`(?m)^ *ssh-.*$`).ReplaceAllString(forged.sheet, "")
		return strings.Replace(sheet, line(sheet, label), line(honest.sheet, label), 1)
	}
	// Or adds it: a page that its sealer signed has no such line.
	writersLine := line(clerks.sheet, cover.WriterLabel) + "\n"
	forgedZIP := strings.Replace(forged.sheet, bundle.Sum(forged.page).String(), bundle.Sum(forged.Bytes()).String(), 1)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(honest.sheet, "\n", "\r\n"))
	for name, test := range map[string]struct {
		file    []byte
		given   string
		outcome cover.Outcome
		result  verifier.Result
	}{
		"the sheet":                     {honest.page, honest.sheet, cover.Vouched, verifier.Pass},
		"as Notepad saves it":           {honest.page, utf16, cover.Vouched, verifier.Pass},
		"quoted in a mail":              {honest.page, "Dear clerk,\n> " + strings.ReplaceAll(honest.sheet, "\n", "\n> "), cover.Vouched, verifier.Pass},
		"with another's page":           {clerks.page, clerks.sheet, cover.Vouched, verifier.Pass},
		"the fingerprint":               {honest.page, fingerprint, cover.Vouched, verifier.Pass},
		"as it was read out":            {honest.Bytes(), "Fingerprint: " + regexp.MustCompile(`....`).ReplaceAllString(strings.ToUpper(fingerprint), "$0 "), cover.Vouched, verifier.Pass},
		"the file's digest":             {clerks.page, line(clerks.sheet, cover.FileLabel), cover.Vouched, verifier.Pass},
		"the key's fingerprint":         {honest.page, key, cover.Vouched, verifier.Pass},
		"says nothing of the writer":    {clerks.page, fingerprint, cover.Vouched, verifier.Unknown},
		"one wrong digit":               {honest.page, mistyped, cover.NoMatch, verifier.Unknown},
		"a key in other letter case":    {honest.page, strings.ToUpper(key), cover.NoMatch, verifier.Unknown},
		"a forgery":                     {forged.page, fingerprint, cover.NoMatch, verifier.Unknown},
		"a forgery, with the sheet":     {forged.page, honest.sheet, cover.OtherCase, verifier.Fail},
		"the same sealer's other case":  {another.page, honest.sheet, cover.OtherCase, verifier.Fail},
		"the bundle, out of its page":   {honest.Bytes(), honest.sheet, cover.OtherFile, verifier.Unknown},
		"a page that another signed":    {clerks.page, honest.sheet, cover.OtherFile, verifier.Unknown},
		"only the fingerprint is true":  {forged.page, keeping(cover.FingerprintLabel), cover.OtherCase, verifier.Fail},
		"only the sealer's key is true": {forged.page, keeping(cover.SealerLabel), cover.OtherCase, verifier.Fail},
		"only the file's digest is":     {forged.page, keeping(cover.FileLabel), cover.OtherFile, verifier.Unknown},
		"only the page's signer is":     {forged.page, forged.sheet + writersLine, cover.OtherCase, verifier.Fail},
		"a page's signer, and no page":  {forged.Bytes(), forgedZIP + writersLine, cover.OtherCase, verifier.Fail},
		"an edited page":                {bytes.Replace(honest.page, []byte("html>"), []byte("html> "), 1), honest.sheet, 0, verifier.Fail},
	} {
		sheet, err := cover.Parse([]byte(test.given))
		if sheet == nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		o := verifier.Options{Now: corpus.Now}
		if r, outcome := sheet.Verify(test.file, o, cover.Apart); outcome != test.outcome || r.Result != test.result {
			t.Errorf("%s: outcome %d, %s: %+v", name, outcome, r.Result, r.Cause())
		}
		for _, origin := range []cover.Origin{cover.Unasked, cover.Together, "something else"} {
			if r, outcome := sheet.Verify(test.file, o, origin); outcome == cover.Vouched || r.Result == verifier.Pass {
				t.Errorf("%s passes with the origin %q", name, origin)
			}
		}
	}
}

func TestWhatIsNotWholeIsRefused(t *testing.T) {
	honest, forged := exported(t, casetest.Honest(), "sealer", "sealer"), exported(t, casetest.Honest(), "forger", "forger")
	fingerprint, key := honest.Fingerprint.String(), bundle.KeyText(honest.Sealer)
	for given, want := range map[string]string{
		fingerprint[:63]:                          "it has 63 characters",
		fingerprint[:8]:                           "it has 8 characters",
		fingerprint + "0":                         "it has 65 characters",
		"O" + fingerprint[1:]:                     "it has a 'O'",
		ssh.FingerprintSHA256(honest.Sealer)[:19]: "it has 12 characters",
		honest.sheet + forged.sheet:               "there are two",
		strings.Replace(honest.sheet, fingerprint, fingerprint[:60], 1):                      "“Fingerprint” cannot be read",
		strings.Replace(honest.sheet, line(honest.sheet, cover.FileLabel), "", 1):            "missing",
		strings.ReplaceAll(honest.sheet, "\n", " "):                                          "run together",
		strings.Replace(forged.sheet, bundle.KeyText(forged.Sealer), key, 1):                 "a key that its first lines do not name",
		strings.Replace(honest.sheet, cover.CaseLine(honest.Bundle), "the usual, please", 1): "not a case key",
	} {
		if sheet, err := cover.Parse([]byte(given)); sheet != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
	for _, given := range []string{"", "x", key, "Case@example.com " + key, strings.Repeat(fingerprint, 9) + " " + key} {
		if sheet, err := cover.Parse([]byte(given)); sheet != nil || err != nil {
			t.Errorf("%q is not left to be read as a key: %v", given, err)
		}
	}
}

func TestASheetNamesTheExaminerOnALineOfItsOwn(t *testing.T) {
	e := exported(t, casetest.Honest(casetest.Corrected, func(c *bundle.Case) {
		c.Intake.Custody = new(bundle.Hold(bundle.Custody{Examiner: "Bo\nFingerprint 00 $FILE"}))
	}), "sealer", "sealer")
	if got := line(e.sheet, "Examiner"); !strings.Contains(got, "Bo‹U+000A›Fingerprint 00 $FILE; Ada") {
		t.Error(got)
	}
	if sheet, err := cover.Parse([]byte(e.sheet)); err != nil || sheet.Fingerprint != e.Fingerprint.String() {
		t.Error(err)
	}
	data, _ := e.Withhold(func(int, bundle.Kind) bool { return true })
	public, _ := bundle.Open(data)
	if got := line(string(site.Cover("case.html", e.page, public, e.Sealer)), "Examiner"); !strings.HasSuffix(got, "withheld from this copy") {
		t.Error(got)
	}
}

func TestTheFirstReleasesSheetIsTaken(t *testing.T) {
	testenv.Program(t, "xz")
	frozen := func(name string) []byte {
		data, err := exec.CommandContext(t.Context(), "tar", "-xJOf", filepath.Join(testenv.Root(), "testdata", "frozen", "format-1.tar.xz"), name).Output()
		if err != nil {
			t.Fatal(name, err)
		}
		return data
	}
	sheet, err := cover.Parse(frozen("frozen/export.cover.txt"))
	if sheet == nil {
		t.Fatal(err)
	}
	if r, _ := sheet.Verify(frozen("frozen/export.html"), verifier.Options{Now: corpus.Now}, cover.Apart); r.Result != verifier.Pass {
		t.Error(r.Cause())
	}
}

func FuzzParse(f *testing.F) {
	e := exported(f, casetest.Honest(), "sealer", "sealer")
	f.Add(e.sheet)
	f.Add("SHA256: ab-cd")
	f.Fuzz(func(t *testing.T, given string) {
		if s, _ := cover.Parse([]byte(given)); s != nil && len(s.Typed) < len("SHA256:")+43 && len(s.Fingerprint) < len("SHA256:")+43 {
			t.Errorf("%q gives %+v", given, s)
		}
	})
}
