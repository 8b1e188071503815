package publish

import (
	"slices"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/testkit/casetest"
	"exhibit/verifier/derive"
)

// All the evidence here is synthetic.

func recordOf(kind, fields string) bundle.Record {
	r := bundle.Record{Kind: kind}
	for field := range strings.SplitSeq(fields, "|") {
		name, value, _ := strings.Cut(field, "=")
		r.Fields = append(r.Fields, bundle.Field{Name: bundle.Text(name), Value: bundle.Text(value)})
	}
	return r
}

func TestAwkwardNames(t *testing.T) {
	const more = "|TargetUserName=al|DisplayName=Siobhán O'Rourke (Payroll)|TargetUserName=Denied RODC Password Replication Group|Recipient=dana.whitlock@elsewhere.example"
	for text, want := range map[string]string{
		`runas QUILLON\al, quillon\svc_unseen and LT4471\guest9`:       `runas [domain 1]\[account 1], [domain 1]\[account 2] and [host 1]\[account 3]`,
		`\\LT4471\tools QUILLON\Domain Admins`:                         `\\[host 1]\tools [domain 1]\Domain Admins`,
		`Siobhan, Rourke, Joergen, Jorgen and Whitlock`:                `[name 1], [name 2], [account 1], [account 1] and [name 3]`,
		`D:\TPELLE~2\a D:\HARROW~1 tpelleri pts/0`:                     `D:\[account 1]\a D:\[host 1] [account 1] pts/0`,
		`copy lt4502 harrow-fs11 lt45`:                                 `copy [host 1] [host 2] lt45`,
		`setspn -a MSSQLSvc/ledgerdb:1433; mstsc /v:jumpbox`:           `setspn -a MSSQLSvc/[host 1]:1433; mstsc /v:[host 2]`,
		`cmd /c ping -n 1 vaultsrv & ssh buildbox`:                     `cmd /c ping -n 1 [host 1] & ssh [host 2]`,
		`sudo -u wendel id; su - ortiz; chown -R nkemi /a`:             `sudo -u [account 1] id; su - [account 2]; chown -R [account 3] /a`,
		`Get-ADUser -Identity hbrandt; cat /etc/passwd x`:              `Get-ADUser -Identity [account 1]; cat /etc/passwd x`,
		`D:\OneDrive - Marlowe Freight\Layoffs in Q3.xlsx`:             `D:\OneDrive - [domain 1]\[document 1].xlsx`,
		`7z a x.7z merger_terms.pdf report.pdf`:                        `7z a x.7z [document 1].pdf report.pdf`,
		`D:\Share\Payslips 2031.xlsx.locked`:                           `D:\Share\[document 1].xlsx.locked`,
		`replication was denied`:                                       "",
		`x.sharepoint.com/sites/Osprey/a`:                              `[domain 1].sharepoint.com/sites/[resource 1]/a`,
		`230.2.1.10.in-addr.arpa 10.1.2.230 10.1.2.x`:                  `[address 1].in-addr.arpa [address 1] [address 2]`,
		`1.0.0.0.0.0.0.0.1.0.0.0.0.0.d.f.ip6.arpa`:                     `[address 1]ip6.arpa`,
		`host-198-51-100-7.isp.example at 2031-05-04-10`:               `host-[outside address 1].isp.example at 2031-05-04-10`,
		`-join [char[]](92,92,76,84,52,52,55,49,92,99,36,92) | iex`:    `-join [char[]]([encoded]) | iex`,
		`{1131f6ad-9c07-11d1-f79f-00c04fc2dcd2} AWS-RunShellScript`:    "",
		`arn:aws:sts::210987654321:assumed-role/x i-0a1b2c3d4e5f60718`: `arn:aws:sts::[id 1]:assumed-role/[account 1] [host 1]`,

		// A password that is a word too must not be called a secret where anyone could tell the word.
		`7z x -pnotepad a.7z & C:\Windows\notepad.exe`: `7z x -p[secret] a.7z & C:\Windows\[name 1].exe`,
		`net user tpellerin tpellerin /add`:            `net user [account 1] [secret] /add`,
	} {
		if want == "" {
			want = text
		}
		if got := maskerOf(strings.ReplaceAll(text, "|", " ")+more, nil).text(text, 0, longestValue); got != want {
			t.Errorf("%q\n gives %q\n  want %q", text, got, want)
		}
	}
}

func TestNamesThatOnlyProseHas(t *testing.T) {
	for text, want := range map[string]string{
		"Then Ngozi Okafor rang. Ngozi had opened it.":                         "Then [name 1] [name 2] rang. [name 1] had opened it.",
		"Thibault Pellerin's laptop, and Priya.":                               "[name 1] [name 2]'s laptop, and [name 3].",
		"We told Dr Xu and Zainab’s team at Marlowe Freight Ltd. Xu agreed.":   "We told Dr [name 1] and [name 2]’s team at [name 3] [name 4] Ltd. [name 1] agreed.",
		"FIN-WS042 served pay.marlowe.com. Ring +44 20 7946 0018.":             "[name 1] served [domain 1]. Ring [id 1].",
		"It's Mimikatz's work, by CVE-2021-44228, on Monday. Defender saw it.": "",
		"It called evil-site.com, as on attack.mitre.org.":                     "It called evil-site[.]com, as on attack[.]mitre[.]org.",
	} {
		if want == "" {
			want = text
		}
		masker := maskerOf("", nil)
		masker.learnProse(text, "http://evil-site.com/a")
		if got := masker.text(text, 0, longestProse); got != want {
			t.Errorf("%q\n gives %q\n  want %q", text, got, want)
		}
	}
}

func TestWhatMayStillBeTheVictimsIsPointedOut(t *testing.T) {
	c := casetest.Honest(casetest.Told, func(c *bundle.Case) {
		c.Triage.Summary = &bundle.Passage{Text: casetest.Text("Staff in Tromsø told Ada and Maria."), Credit: casetest.Contribute(c, bundle.ByExaminer, "Ada Finch")}
	})
	s, err := tell(sealed(t, c).Case, derive.Released(), nil, nil)
	_, texts := publicText(t, c)
	want := []string{defangAddress(field(c, 2, "IpAddress")), "Tromsø"}
	if got := (Values{Texts: texts}).among(s.doubts); err != nil || !slices.Equal(got, want) || !slices.Contains(texts, "Staff in Tromsø told [name 1] and [name 2].") {
		t.Errorf("%q in %q: %v", got, texts, err)
	}
}

func TestTheVictimsOwnPublicAddressIsNoIndicator(t *testing.T) {
	const own = "198.51.100.7"
	logon := func(name string, daysBefore int) bundle.Record {
		r := recordOf(coverage.WindowsEvent, "EventID=4624|Channel=Security|Provider_Name=Microsoft-Windows-Security-Auditing|LogonType=10|IpAddress="+own+"|TargetUserName="+name)
		r.Time = time.Date(2031, 5, 20-daysBefore, 0, 0, 0, 0, time.UTC)
		return r
	}
	for name, test := range map[string]struct {
		records []bundle.Record
		stays   bool
	}{
		"an intruder's":      {[]bundle.Record{logon("bob", 0), logon("eve", 0)}, true},
		"a server's peer":    {[]bundle.Record{recordOf("network-alert", "SourceIp="+own+"|DestinationIp=10.0.0.5")}, true},
		"a home's":           {[]bundle.Record{logon("bob", 0), logon("bob", 3)}, false},
		"an office's":        {[]bundle.Record{logon("bob", 0), logon("eve", 0), logon("kim", 0), logon("lee", 0)}, false},
		"a guarded server's": {[]bundle.Record{recordOf("network-alert", "SourceIp=203.0.113.9|DestinationIp="+own)}, false},
		"behind NAT":         {[]bundle.Record{recordOf("network-http", "SourceIp=203.0.113.9|DestinationIp=10.0.0.5|Host="+own+":8080")}, false},
		"a socket's":         {[]bundle.Record{recordOf("memory-netscan", "LocalIp="+own)}, false},
		"a firewall's":       {[]bundle.Record{recordOf(coverage.WindowsEvent, "Direction=%%14593|SourceAddress="+own)}, false},
	} {
		c := casetest.Honest()
		c.Investigation.Indicators = new(bundle.Hold([]bundle.Indicator{{Kind: bundle.AddressIndicator, Value: own}}))
		for _, r := range test.records {
			c.Records = append(c.Records, bundle.Hold(r))
		}
		c.Findings()[0].Quotes[0].Record = len(c.Records) - len(test.records) + 1
		n := newNames(nil)
		if markHostile(c, n); n.hostile[own] != test.stays {
			t.Errorf("%s address stays: %v", name, !test.stays)
		}
	}
}

func TestAServerLogsReferrerIsTheVictimsSite(t *testing.T) {
	c := &bundle.Case{Records: []bundle.Part[bundle.Record]{bundle.Hold(recordOf(webRequest, "Referrer=https://shop.marlowe.example/cart"))}}
	if got := newMasker(gather(c, newNames(nil)), nil, nil).text("https://shop.marlowe.example/cart", 0, longestValue); got != "hxxps[://][host 1]/cart" {
		t.Error(got)
	}
}

func TestANameInAFieldsNameIsNotPublic(t *testing.T) {
	page, values := publicText(t, casetest.Honest(casetest.Told, func(c *bundle.Case) {
		for i := range c.Records {
			r := &c.Records[i].Value
			r.Fields = append(slices.Clone(r.Fields), recordOf("", "Owner=tpellerin|acl.tpellerin.rights=all").Fields...)
		}
	}))
	if all := page + strings.Join(values, "\n"); strings.Contains(all, "tpellerin") {
		t.Errorf("it is among %q", values)
	}
}

func TestNoIndicatorStaysWhereNothingIsGrave(t *testing.T) {
	c, n := casetest.Honest(), newNames(nil)
	c.Investigation.Indicators = new(bundle.Hold([]bundle.Indicator{{Kind: bundle.AddressIndicator, Value: "198.51.100.7"}}))
	for _, f := range c.Findings() {
		f.Severity = bundle.Medium
	}
	if markHostile(c, n); n.hostile["198.51.100.7"] {
		t.Error("it stays")
	}
}

func TestARuleThatAnyoneCanLookUpGivesNoAccountAway(t *testing.T) {
	masker := maskerOf("|TargetUserName=admin", nil)
	got := masker.text("bob", 0, longestValue) + " " + masker.rulesText("Local Administrator Added. This matches a Sigma rule by Bob Hale.")
	if got != "[account 1] Local [admin] Added. This matches a Sigma rule by [name 1] Hale." {
		t.Error(got)
	}
}

func TestAHiddenValueIsFoundInItsOtherForms(t *testing.T) {
	hide := hiding(t, "t.pellerin", "10.1.2.3", "fd00:1:0:0:0:0:0:7")
	for text, want := range map[bundle.Text]bool{
		`C:\Users\TPELLE~1`: true, "ip-10-1-2-3": true, "3.2.1.10.in-addr.arpa": true, "[FD00:1::7]:22": true, `C:\PROGRA~1`: false, "3.2.1.10": false,
	} {
		if hide.In(text) != want {
			t.Errorf("%s: %v", text, !want)
		}
	}
}

func TestALargeCaseIsPointedOut(t *testing.T) {
	for _, more := range []int{0, 1} {
		c := sealed(t, casetest.Honest()).Case
		c.Intake.Sources[0].Read += more
		if s, err := tell(c, derive.Released(), nil, nil); err != nil || s.isPartial != (more > 0) {
			t.Errorf("with %d records that were not kept: %v", more, err)
		}
	}
}
