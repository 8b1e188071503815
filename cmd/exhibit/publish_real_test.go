//go:build unix

package main

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"io/fs"
	"net/netip"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"exhibit/bundle"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
)

// Nothing in this file uses package publish: it has its own list of names, and its own way into the output.

func TestAStoryOfRealEvidenceNamesNobody(t *testing.T) {
	for input, fewest := range map[string]int{
		"hosts/szechuan-dc": 40, "hosts/aptsimulator-win10": 8, "hosts/clean-win10": 5, "linux/auth.log": 25,
		"linux/syslog_sysmon_log4shell_cve2021_44228_jndi_reference.zip": 2, "cloud/aws-trail": 20, "cloud/aws-attacks": 20,
		"cloud/m365-attacks": 20, "cloud/golden-saml": 10, "evtx/attacks": 100, "winjson/otrf": 15, "guide/guide_sample.csv": 100,
	} {
		t.Run(path.Base(input), func(t *testing.T) {
			t.Parallel()
			d, evidence := newDesk(t), testenv.Data(t, input)
			if strings.HasSuffix(input, ".csv") {
				lines := strings.SplitAfterN(string(must(os.ReadFile(evidence))), "\n", 302)
				evidence = "rows.csv"
				d.write(evidence, []byte(strings.Join(lines[:301], "")))
			}
			d.exhibit("run " + evidence + " -o site")
			printed := d.exhibit("publish site -o story --show story")
			d.exhibit("publish site -o bare")
			d.exhibit("verify story --allow-withheld")
			searched, public, bare := 0, d.everything("story"), d.everything("bare")
			for _, name := range must(filepath.Glob(d.path("site", "cases", "*.zip"))) {
				c := must(bundle.Open(must(os.ReadFile(name)))).Case
				key := c.Key.String()
				text, ours := public[key]+public[""], bare[key]+bare[""]+rulesWords(c)
				if len(public) == 2 {
					text += strings.ToLower(printed)
					ours += " values above"
				}
				for name := range namesIn(c) {
					if indexWord(ours, name) >= 0 || slices.Contains(notNames, name) {
						continue
					}
					searched++
					at := indexWord(text, name)
					if at < 0 && len(name) >= 7 && !strings.Contains(ours, name) {
						at = strings.Index(text, name)
					}
					if at >= 0 {
						t.Errorf("%q is public: %q", name, text[max(at-60, 0):min(at+60, len(text))])
					}
				}
			}
			if t.Logf("searched for %d names", searched); searched < fewest || !strings.Contains(printed, " 1]") {
				t.Errorf("only %d names were searched for, or the story has no stand-in", searched)
			}
		})
	}
}

// notNames stand in the fields of names, and are the same on every system or are words of any command.
var notNames = []string{
	"system", "localsystem", "local service", "network service", "anonymous logon", "nt authority", "nt service", "builtin", "localhost", "workgroup", "null",
	"users", "guests", "domain admins", "enterprise admins", "schema admins", "remote desktop users", "backup operators", "dnsadmins", "default", "public", "bin", "test", "user", "help desk",
}

var (
	nameFields = strings.Fields(`Computer DeviceName DeviceId WorkstationName Workstation User UserName UserId SubjectUserName TargetUserName SamAccountName
		SubjectDomainName TargetDomainName UserPrincipalName AccountUpn AccountSid AccountObjectId AccountDisplayName MailboxOwnerUPN OrganizationId OrganizationName
		OrgId IncidentId userIdentity.userName userIdentity.accountId userIdentity.accessKeyId userIdentity.principalId requestParameters.bucketName`)
	inAnyField = regexp.MustCompile(`(?:\\users\\|/home/)([\w.~-]+)|s-1-5-21-(\d+-\d+-\d+)|\b(\d+\.\d+\.\d+\.\d+)\b|([\w.-]+@[\w-]+\.[\w.-]+)`)
)

// namesIn goes by the documented names of fields, and by a few forms.
func namesIn(c *bundle.Case) map[string]bool {
	names, seen := map[string]bool{}, map[string]bool{}
	add := func(name string) {
		isShortNumber := strings.Trim(name, "0123456789") == "" && len(name) < 6
		if name = strings.TrimSpace(name); len(name) > 2 && !isShortNumber && strings.Trim(name, "0-") != "" && !strings.HasPrefix(name, "s-1-5-") && !strings.HasSuffix(name, ".amazonaws.com") {
			names[name] = true
		}
	}
	for _, r := range c.Records {
		for _, f := range r.Value.Fields {
			value := strings.ToLower(string(f.Value))
			// In Windows' own logs a device is a disk or a driver.
			if slices.Contains(nameFields, string(f.Name)) && (r.Value.Kind != "windows-event" || !strings.HasPrefix(string(f.Name), "Device")) {
				for _, name := range strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(`\@$`, r) }) {
					add(name)
					if first, _, _ := strings.Cut(name, "."); f.Name == "Computer" {
						add(first)
					}
				}
			}
			if seen[value] || !strings.ContainsAny(value, `\/.-`) || f.Name == "CallTrace" || f.Name == "Message" && len(value) > 300 {
				continue
			}
			seen[value] = true
			for _, m := range inAnyField.FindAllStringSubmatch(value, -1) {
				if a, err := netip.ParseAddr(m[3]); m[3] == "" || err == nil && a.IsPrivate() {
					add(strings.Join(m[1:], ""))
				}
			}
		}
	}
	return names
}

// rulesWords are the same whoever the victim is: the statements of rules, and the names of fields. Administrator must be nowhere.
func rulesWords(c *bundle.Case) string {
	words := map[string]bool{}
	for _, f := range c.Findings() {
		words[string(f.Statement.Value)] = true
		for _, q := range f.Quotes {
			words[string(q.Quote.Value.Field)] = true
		}
	}
	var all strings.Builder
	for text := range words {
		all.WriteString(" " + strings.ReplaceAll(strings.ToLower(text), "administrator", "admin"))
	}
	return all.String()
}

func indexWord(text, word string) int {
	if !strings.Contains(text, word) {
		return -1
	}
	if at := regexp.MustCompile(`(^|[^a-z0-9])` + regexp.QuoteMeta(word) + `($|[^a-z0-9])`).FindStringIndex(text); at != nil {
		return at[0]
	}
	return -1
}

// everything returns all that a site says, at every depth and in lower case, by the key of the case. The index and the feed are under "".
func (d *desk) everything(site string) map[string]string {
	all, dir := map[string]string{}, os.DirFS(d.path(site))
	must(0, fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == bundle.VerifierPath || path.Dir(name) == bundle.AssetsDir {
			return err
		}
		data, key := must(fs.ReadFile(dir, name)), ""
		if path.Dir(name) == "cases" {
			key, _, _ = strings.Cut(path.Base(name), ".")
		}
		var text strings.Builder
		if carried, none := bundle.BundleIn(data); none == nil {
			text.WriteString(html.UnescapeString(strings.NewReplacer(base64.StdEncoding.EncodeToString(carried), "", "<wbr>", "").Replace(string(data))))
			data = carried
		}
		if !strings.HasPrefix(string(data), "PK") {
			unfold(&text, html.UnescapeString(string(data)), 1)
		} else {
			for member, content := range corpus.Unpack(data) {
				if strings.Contains(member, ".json") {
					unfold(&text, strings.ReplaceAll(string(content), "{\"withheld\":true}\n", ""), 4)
				}
			}
		}
		all[key] += strings.ToLower(name + " " + text.String())
		return nil
	}))
	return all
}

var (
	jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	codeRun    = regexp.MustCompile(`[A-Za-z0-9+/]{8,}`)
	printable  = regexp.MustCompile(`[ -~]{6,}`)
)

// unfold writes a text, and what its JSON strings, escapes, hex and base64 say.
func unfold(out *strings.Builder, text string, layers int) {
	out.WriteString(strings.NewReplacer("\x00", "", "[.]", ".", "[:]", ":").Replace(text) + "\n")
	if layers == 0 {
		return
	}
	for _, quoted := range jsonString.FindAllString(text, -1) {
		if plain := ""; strings.Contains(quoted, `\`) && json.Unmarshal([]byte(quoted), &plain) == nil {
			unfold(out, plain, layers-1)
		}
	}
	if plain, err := url.PathUnescape(text); err == nil && plain != text {
		unfold(out, plain, layers-1)
	}
	for _, run := range codeRun.FindAllString(text, -1) {
		// Among thousands of digests, one may spell a short name by chance.
		var sum bundle.Digest
		if sum.UnmarshalText([]byte(run)) == nil && !utf8.Valid(sum[:]) {
			continue
		}
		for skip := range 4 {
			fromBase64, _ := base64.RawStdEncoding.DecodeString(run[skip:])
			fromHex, _ := hex.DecodeString(run[skip:])
			for _, plain := range printable.FindAllString(strings.ReplaceAll(string(fromBase64)+"\n"+string(fromHex), "\x00", ""), -1) {
				unfold(out, plain, layers-1)
			}
		}
	}
}
