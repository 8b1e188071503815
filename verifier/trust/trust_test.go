package trust

import (
	"bytes"
	"crypto/ed25519"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"

	"exhibit/bundle"
	"exhibit/internal/testkit/testenv"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func testKey(seed byte) ssh.Signer {
	return must(ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))))
}

var (
	key = testKey(1)
	now = time.Date(2026, 6, 15, 12, 0, 0, 0, time.UTC)

	keys = strings.NewReplacer(
		"$KEY", bundle.KeyText(key.PublicKey()),
		"$BLOB", strings.Fields(bundle.KeyText(key.PublicKey()))[1],
		"$OTHER", bundle.KeyText(testKey(2).PublicKey()),
	)
)

func parse(file string) (Signers, error) { return Parse([]byte(keys.Replace(file)), time.UTC) }

type outcome string

const (
	trusted   outcome = "trusted"
	untrusted outcome = "not trusted"
	malformed outcome = "malformed"
)

func judge(file, namespace string) outcome {
	list, err := parse(file)
	if err != nil {
		return malformed
	}
	if _, err := list.Lookup(key.PublicKey(), namespace, now); err != nil {
		return untrusted
	}
	return trusted
}

// What each file says of a seal by alice, now. ssh-keygen must agree.
var allowedSigners = map[string]outcome{
	`alice $KEY`:                         trusted,
	"  alice\t$KEY  a comment":           trusted,
	`bob,alice $KEY`:                     trusted,
	`"bob smith,alice" $KEY`:             trusted,
	`* $KEY`:                             trusted,
	`!bob,a?i* $KEY`:                     trusted,
	"# keys\n\nbob $OTHER\nalice $KEY":   trusted,
	`alice $OTHER`:                       untrusted,
	`alice $OTHER $KEY`:                  untrusted,
	"#alice $KEY\nbob $OTHER":            untrusted,
	`!alice $KEY`:                        untrusted,
	`alice,!* $KEY`:                      untrusted,
	`"" $KEY`:                            untrusted,
	`alice cert-authority $KEY`:          untrusted,
	`alice CERT-AUTHORITY $KEY`:          untrusted,
	`alice cert-authority="no" $KEY`:     malformed,
	`alice no-touch-required $KEY`:       malformed,
	`alice`:                              malformed,
	`alice $BLOB`:                        malformed,
	`alice ssh-rsa $BLOB`:                malformed,
	`alice ssh-ed25519 AAAA`:             malformed,
	`"alice $KEY`:                        malformed,
	`alice bob $KEY`:                     malformed,
	`cert-authority $KEY`:                malformed,
	`@cert-authority $KEY`:               malformed,
	`@revoked $KEY`:                      malformed,
	`@revoked alice $KEY`:                malformed,
	`namespaces="git" $KEY`:              malformed,
	`valid-before=20200101 $KEY`:         malformed,
	`alice namespaces="git" $BLOB`:       malformed,
	`alice namespaces=exhibit-seal $KEY`: malformed,
	`alice namespaces $KEY`:              malformed,

	`alice namespaces="exhibit-seal" $KEY`:              trusted,
	`alice NAMESPACES="git,exhibit-seal" $KEY`:          trusted,
	`alice namespaces="*" $KEY`:                         trusted,
	`alice namespaces="exhibit-????" $KEY`:              trusted,
	`alice namespaces="e*-*l,!exhibit-page" $KEY`:       trusted,
	`alice namespaces="" $KEY`:                          untrusted,
	`alice namespaces="exhibit" $KEY`:                   untrusted,
	`alice namespaces="Exhibit-Seal" $KEY`:              untrusted,
	`alice namespaces="git, exhibit-seal" $KEY`:         untrusted,
	`alice namespaces="!git" $KEY`:                      untrusted,
	`alice namespaces="*,!exhibit-seal" $KEY`:           untrusted,
	`alice namespaces="!*seal,exhibit-seal" $KEY`:       untrusted,
	`alice namespaces="exhibit-[s]eal" $KEY`:            untrusted,
	`alice namespaces="exhibit\-seal" $KEY`:             untrusted,
	`alice namespaces="*"x $KEY`:                        malformed,
	`alice namespaces="* $KEY`:                          malformed,
	`alice namespaces="git",namespaces="*" $KEY`:        malformed,
	`alice namespaces="*" valid-before="20200101" $KEY`: malformed,
	"alice namespaces=\"git\" $KEY\nalice $KEY":         trusted,

	`alice valid-after="20260615" $KEY`:                                         trusted,
	`alice valid-after="202606151200Z" $KEY`:                                    trusted,
	`alice valid-after="20260615120000UTC" $KEY`:                                trusted,
	`alice valid-after="20260615120001z" $KEY`:                                  untrusted,
	`alice valid-before="20260615120000" $KEY`:                                  trusted,
	`alice valid-before="20260615115959" $KEY`:                                  untrusted,
	`alice valid-before="20260615" $KEY`:                                        untrusted,
	`alice valid-after="20260101",valid-before="20270101" $KEY`:                 trusted,
	`alice valid-after="20260101",namespaces="git" $KEY`:                        untrusted,
	`alice valid-after="202606151200",valid-before="202606151200" $KEY`:         malformed,
	`alice valid-before="20270101",valid-before="20280101" $KEY`:                malformed,
	`alice valid-before="2027-01-01" $KEY`:                                      malformed,
	`alice valid-before="20271301" $KEY`:                                        malformed,
	`alice valid-before="00010101" $KEY`:                                        malformed,
	`alice valid-before="" $KEY`:                                                malformed,
	"alice valid-before=\"20200101\" $KEY\nalice namespaces=\"git\" $KEY":       untrusted,
	"alice valid-before=\"20200101\" $KEY\nalice valid-after=\"20250101\" $KEY": trusted,
}

func TestAllowedSigners(t *testing.T) {
	for file, want := range allowedSigners {
		if got := judge(file, bundle.NamespaceSeal); got != want {
			t.Errorf("%s: %s, want %s", file, got, want)
		}
	}
}

func TestSSHKeygenAgrees(t *testing.T) {
	program, dir := testenv.Program(t, "ssh-keygen"), t.TempDir()
	write := func(name string, data []byte) {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("sig", sshsig.Armor(must(sshsig.Sign(strings.NewReader("message"), key, sshsig.HashSHA512, bundle.NamespaceSeal))))
	for file, want := range allowedSigners {
		write("allowed", []byte(keys.Replace(file)+"\n"))
		cmd := exec.Command(program, "-Y", "verify", "-f", "allowed", "-I", "alice", "-n", bundle.NamespaceSeal, "-s", "sig",
			"-O", "verify-time="+now.Format("20060102150405"))
		cmd.Dir, cmd.Stdin, cmd.Env = dir, strings.NewReader("message"), append(os.Environ(), "TZ=UTC")
		if out, err := cmd.CombinedOutput(); (err == nil) != (want == trusted) {
			t.Errorf("%s: %s here, but ssh-keygen says %s", file, want, out)
		}
	}
}

// Here the rule is stricter than OpenSSH's, which trusts such a key for everything.
func TestRolesAreGrantedByName(t *testing.T) {
	for _, file := range []string{"alice $KEY", "$KEY", "$KEY alice@laptop"} {
		for namespace, want := range map[string]outcome{
			bundle.NamespaceSeal: trusted, bundle.NamespacePage: trusted, bundle.NamespaceLog: trusted, "exhibit-review": untrusted,
		} {
			if got := judge(file, namespace); got != want {
				t.Errorf("%s, for %s: %s, want %s", file, namespace, got, want)
			}
		}
	}
	if got := judge(`alice namespaces="exhibit-review" $KEY`, "exhibit-review"); got != trusted {
		t.Errorf("a named role is %s", got)
	}
}

func TestNames(t *testing.T) {
	for file, want := range map[string]string{
		"$KEY":                 "",
		"$KEY Alice's laptop":  "Alice's laptop",
		`alice $KEY os="mac"`:  "alice",
		"alice,bob $KEY note":  "alice,bob",
		`"Alice Smith" $KEY`:   "Alice Smith",
		`corp\al/ice[1] $KEY`:  `corp\al/ice[1]`,
		"bob $OTHER\nal $KEY":  "al",
		"cn=alice,o=corp $KEY": "cn=alice,o=corp",
	} {
		if got, err := must(parse(file)).Lookup(key.PublicKey(), bundle.NamespaceSeal, now); got != want || err != nil {
			t.Errorf("%s: got %q and the error %v", file, got, err)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(order unicode.Endianness, text string) string {
		return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text))
	}
	for _, text := range []string{"# keys\nbob $OTHER\nzoë $KEY\n", "$KEY zoë\n"} {
		text = keys.Replace(text)
		crlf := strings.ReplaceAll(text, "\n", "\r\n")
		for name, file := range map[string]string{
			"no last line feed": strings.TrimSpace(text),
			"CRLF":              crlf,
			"BOM":               "\ufeff" + crlf,
			"joined":            "\ufeff# first\n\ufeff" + text,
			"UTF-16LE":          utf16(unicode.LittleEndian, crlf),
			"UTF-16BE":          utf16(unicode.BigEndian, text),
		} {
			list, err := Parse([]byte(file), time.UTC)
			if got, _ := list.Lookup(key.PublicKey(), bundle.NamespaceSeal, now); got != "zoë" {
				t.Errorf("%s: got %q and the error %v", name, got, err)
			}
		}
	}
	if got := judge("bob $OTHER\n\ufeff#alice $KEY", bundle.NamespaceSeal); got != untrusted {
		t.Errorf("a line that is commented out behind a byte order mark is %s", got)
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for file, want := range map[string]string{
		"":                                            "no key",
		"# alice $KEY":                                "no key",
		"alice $KEY\n\nhello":                         "line 3",
		"bob $OTHER\ralice $KEY":                      "carriage return",
		`$KEY valid-before="2020"`:                    "before the options",
		`al $KEY valid-before="2020"`:                 "before the key",
		`al $KEY pc Namespaces="git"`:                 "before the key",
		`alice expires="2020" $KEY`:                   `unknown option "expires"`,
		`alice valid-after="x" $KEY`:                  "YYYYMMDD",
		"-----BEGIN OPENSSH PRIVATE KEY-----\nAAAA\n": "private key",
	} {
		if list, err := parse(file); list != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got the error %v, want %q", file, err, want)
		}
	}
}

func TestLookupSaysWhy(t *testing.T) {
	for _, test := range []struct {
		file string
		at   time.Time
		want string
	}{
		{"bob $OTHER", now, "not among the keys"},
		{`alice namespaces="git" $KEY`, now, "not for exhibit-seal"},
		{`alice valid-after="20270101" $KEY`, now, "only from 2027-01-01T00:00:00Z"},
		{`alice valid-before="20250101" $KEY`, now, "only until 2025-01-01T00:00:00Z"},
		{`alice valid-before="20250101" $KEY`, time.Time{}, "no time was given"},
	} {
		_, err := must(parse(test.file)).Lookup(key.PublicKey(), bundle.NamespaceSeal, test.at)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got the error %v, want %q", test.file, err, test.want)
		}
	}
	if _, err := Signers(nil).Lookup(key.PublicKey(), bundle.NamespaceSeal, now); err == nil {
		t.Error("an empty list trusts a key")
	}
}

func TestARejectionBlocksIfAnyLineTrustsOrTrustedItsKey(t *testing.T) {
	const (
		retired   = `ada namespaces="exhibit-review",valid-before="20260101" $KEY` + "\n"
		returning = `ada namespaces="exhibit-review",valid-after="20270101" $KEY` + "\n"
	)
	for _, test := range []struct {
		file string
		at   time.Time
		want bool
	}{
		{`ada namespaces="exhibit-review" $KEY`, now, true},
		{retired, now, true},
		{retired + returning, now, true},
		{returning + retired, now, true},
		{retired + "ada $KEY", now, true},
		{retired, time.Time{}, true},
		{returning, time.Time{}, true},
		{returning, now, false},
		{`ada valid-before="20260101" $KEY`, now, false},
		{`bob namespaces="exhibit-review" $OTHER`, now, false},
	} {
		list, review := must(parse(test.file)), new(bundle.HumanReview)
		review.Signer = key.PublicKey()
		if got := list.Blocks(review, test.at); got != test.want {
			t.Errorf("%q at %v: blocks is %t", test.file, test.at, got)
		}
		if review.Approves = true; list.Blocks(review, test.at) {
			t.Errorf("%q: an approval blocks", test.file)
		}
	}
}

func TestDatesAreInTheReadersZoneUnlessMarked(t *testing.T) {
	for date, want := range map[string]bool{"202606151300": false, "202606151300Z": true, "202606151400": true} {
		list := must(Parse([]byte(keys.Replace(`alice valid-before="`+date+`" $KEY`)), time.FixedZone("", 2*3600)))
		if _, err := list.Lookup(key.PublicKey(), bundle.NamespaceSeal, now.Add(time.Second/2)); (err == nil) != want {
			t.Errorf("%s: got the error %v", date, err)
		}
	}
}
