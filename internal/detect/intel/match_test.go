package intel

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/testkit/viewtest"
)

func setOf(t testing.TB, texts ...string) *Set {
	var feeds []*Feed
	for _, text := range texts {
		feeds = append(feeds, parse(t, text))
	}
	return NewSet(feeds)
}

// matchIn also looks up each quote.
func matchIn(t *testing.T, s *Set, v *claim.View) []Match {
	t.Helper()
	matches := s.Match(v, 1)
	for _, m := range matches {
		if v.Ground(m.Finding).Status != bundle.Upheld {
			t.Errorf("%+v does not hold", m.Quotes)
		}
	}
	return matches
}

func TestTokenBoundaries(t *testing.T) {
	for listed, texts := range map[string]struct{ hits, misses []string }{
		"1.2.3.4": {
			[]string{"1.2.3.4", "from 1.2.3.4.", "1.2.3.4:22", "::ffff:1.2.3.4", `\\1.2.3.4\c$`, "http://1.2.3.4/a", "u=http%3A%2F%2F1.2.3.4%2Fa", "“1.2.3.4”", "从1.2.3.4登录"},
			[]string{"11.2.3.45", "1.2.3.45", "11.2.3.4", "1.2.3.4.5", "v1.2.3.4", "a, Version=1.2.3.4, b"},
		},
		"203.0.113.0/25": {[]string{"203.0.113.0", "to 203.0.113.127"}, []string{"203.0.113.128", "203.0.112.1"}},
		"2001:db8::1": {
			[]string{"2001:DB8:0:0:0:0:0:1", "[2001:db8::1]:443", "peer:2001:db8::1", "from 2001:db8::1: closed", "2001:db8::1%eth0", "2001:db8::1:50000"},
			[]string{"2001:db8::10", "2001:db8::1:2", "12001:db8::1"},
		},
		"2001:db8::/48": {[]string{"2001:db8::", "2001:db8:0:1::9"}, []string{"2001:db8:1::9", "09:00:00"}},
		"evil.com": {
			[]string{"EVIL.com", "a.b.evil.com.", "https://evil.com:8/a", "bob@evil.com", "(evil.com)"},
			[]string{"notevil.com", "not-evil.com", "evil.com.example", "evil.company", "évil.com", "évevil.com", "evil.com-a.example"},
		},
		"http://evil.com/a/b": {
			[]string{"iwr 'HTTPS://evil.com:8443/a/b';", "evil.com/a/b?id=1", "see http://evil.com/a/b.", "http://evil.com/a/b/c#d"},
			[]string{"http://evil.com/a/bc", "http://evil.com/a", "http://a.evil.com/a/b", "http://evil.com/a/b.php"},
		},
		"bob@evil.com": {[]string{"Bob <BOB@evil.com>", "mailto:bob@evil.com", "'bob@evil.com'"}, []string{"jim.bob@evil.com", "bob@evil.com.example", "al@evil.com"}},
		sha1Hash:       {[]string{"MD5=00,SHA1=" + strings.ToUpper(sha1Hash), sha1Hash + ".bin", "0000" + sha1Hash}, []string{sha1Hash + "0", md5Hash, "1000" + sha1Hash}},
		"implant.exe":  {[]string{`C:\a\IMPLANT.EXE`, `cmd /c "implant.exe" -a`}, []string{"myimplant.exe", "implant.exe.config", "my-implant.exe"}},
		"a b (1).exe":  {[]string{`C:\A B (1).exe`}, []string{"aa b (1).exe", "a b (2).exe"}},
		"отчёт.exe":    {[]string{`C:\ОТЧЁТ.exe`}, []string{"мойотчёт.exe"}},
		`%temp%\a.dll`: {[]string{`D:\Users\bob\AppData\Local\Temp\a.dll,Run`, `{"p":"C:\\Users\\b\\AppData\\Local\\Temp\\a.dll"}`, "/mnt/c/Users/b/AppData/Local/Temp/a.dll"}, []string{`C:\Temp\a.dll`, "a.dll"}},
		"/tmp/miner":   {[]string{"sh -c /tmp/miner &", "/tmp/miner/config"}, []string{"/var/tmp/miner", "/tmp/miners", "miner"}},
	} {
		s := setOf(t, listed)
		for want, texts := range [][]string{texts.misses, texts.hits} {
			for _, text := range texts {
				// In a long field the quote is an excerpt.
				for _, padding := range []string{"", strings.Repeat("and ", 40)} {
					if got := len(matchIn(t, s, viewtest.Of("plain|Any="+padding+text))); got != want {
						t.Errorf("%s matches %d times in %q", listed, got, padding+text)
					}
				}
			}
		}
	}
}

func TestEachKindHasItsRule(t *testing.T) {
	for value, rule := range map[string]claim.Rule{
		"203.0.113.9": "intel/ip", "203.0.113.0/24": "intel/network", "a.example": "intel/domain", "a.example/b": "intel/url",
		"bob@a.example": "intel/email", md5Hash: "intel/hash", "a.exe": "intel/file",
	} {
		matches := matchIn(t, setOf(t, value), viewtest.Of("plain|A="+value))
		if len(matches) != 1 || matches[0].Rule != rule || matches[0].Severity != bundle.Medium || strings.Contains(string(matches[0].Statement), value) {
			t.Errorf("%s gives %+v", value, matches)
		}
	}
}

func TestWeights(t *testing.T) {
	const ip, named, at = "203.0.113.9", "plain|Name=a.example", "|Time=2024-06-03T00:00:00Z"
	dated := func(key, day string) string {
		return stixIndicator("1", "a.example", `,"`+key+`":"2024-06-`+day+`T00:00:00Z"`)
	}
	hashed := func(more string) string {
		return strings.Replace(stixIndicator("1", md5Hash, more), "domain-name:value", "file:hashes.MD5", 1)
	}
	for _, test := range []struct{ feed, record, want string }{
		{dated("valid_until", "04"), named + at, "medium"},
		{dated("valid_until", "03"), named + at, ""},
		{dated("valid_until", "03"), named, "medium"},
		{dated("valid_from", "03"), named + at, "medium"},
		{dated("valid_from", "04"), named + at, "low"},
		{stixBundle(stixIndicator("2", "a.example", ""), dated("valid_until", "01")), named + at, "medium"},
		{stixIndicator("1", "a.example", `,"confidence":29`), named, "low"},
		{stixIndicator("1", "a.example", `,"confidence":100`), named, "medium"},
		{hashed(`,"confidence":70`), "plain|Md5=" + md5Hash, "high"},
		{hashed(`,"confidence":69`), "plain|Md5=" + md5Hash, "medium"},
		{ip, "windows-event|EventID=4625|Channel=Security|IpAddress=" + ip, "low"},
		{ip, "windows-event|EventID=4624|Channel=Security|IpAddress=" + ip, "medium"},
		{ip, "linux-event|Action=logon|Outcome=failure|SourceIp=" + ip + "|Message=from " + ip, "low"},
		{ip, "linux-event|Action=logon|Outcome=success|SourceIp=" + ip, "medium"},
		{ip, "network-flow|State=S0|SourceIp=" + ip, "low"},
		{ip, "network-flow|State=S0|DestinationIp=" + ip, "medium"},
		{ip, "web-request|sc-status=404|c-ip=" + ip, "low"},
		{ip, "web-request|sc-status=200|c-ip=" + ip, "medium"},
		{ip, "plain|FileVersion=" + ip + "|UserAgent=Chrome/" + ip, ""},
		{"a.example", "web-request|sc-status=404|cs-referer=a.example", "medium"},
		{"a.example/b", "network-http|Host=a.example:81|Uri=/b?c", "medium"},
		{"a.example/b", "network-http|Host=a.example|Uri=/c", ""},
	} {
		got := ""
		for _, m := range matchIn(t, setOf(t, test.feed), viewtest.Of(test.record)) {
			got += string(m.Severity)
		}
		if got != test.want {
			t.Errorf("%s in %s: got %q", test.feed, test.record, got)
		}
	}
}

// checkRecall holds that the sealed indicators alone give what the whole feeds gave.
func checkRecall(t *testing.T, s *Set, v *claim.View) (findings []claim.Finding, sealed []bundle.Text) {
	findings, sealed = s.MatchAll(v, nil)
	for _, f := range s.Feeds() {
		v.Case.Intake.Sources = append(v.Case.Intake.Sources, bundle.Source{File: bundle.Hold(f.File)})
	}
	for _, text := range sealed {
		v.Case.Detection.Rules = append(v.Case.Detection.Rules, bundle.Hold(text))
	}
	if again, resealed := NewSet(Recall(v.Case)).MatchAll(v, nil); !reflect.DeepEqual(again, findings) || !reflect.DeepEqual(resealed, sealed) {
		t.Errorf("the sealed indicators give %v and %q, and the feeds %v and %q", again, resealed, findings, sealed)
	}
	return findings, sealed
}

func TestOnlyWhatMatchedIsSealed(t *testing.T) {
	s := setOf(t, stixSample, mispSample, "new.example\nunmet.example\n", mispSample)
	findings, sealed := checkRecall(t, s, viewtest.Of("plain|A=a.new.example and 203.0.113.9", "plain|A="+md5Hash))
	if text := fmt.Sprint(sealed); len(s.Feeds()) != 3 || len(findings) != 4 || !strings.Contains(text, "A campaign") || strings.Contains(text, "unmet") || strings.Contains(text, "evil") {
		t.Errorf("%d feeds give %d findings, and seal %s", len(s.Feeds()), len(findings), text)
	}
	if text := fmt.Sprint(findings); strings.Contains(text, "campaign") {
		t.Errorf("a finding, which can be published, has the feed's own words: %s", text)
	}
}

func FuzzFeeds(f *testing.F) {
	const text = `bob@a.new.example 203.0.113.9 [2001:db8::1]:1 http://evil.example/a?b C:\a\miner ` + md5Hash
	for _, feed := range []string{stixSample, mispSample, "type,value\nurl,hxxp://evil[.]example/a\n", "2001:db8::/32\nbob@a.new.example\n\\a\\miner\n",
		strings.Replace(stixIndicator("1", "a", ""), "domain-name:value = 'a'", "file:name IN ('miner') AND (file:size = 1 OR file:size = 2)", 1)} {
		f.Add(feed, text)
	}
	f.Fuzz(func(t *testing.T, feed, text string) {
		parsed, err := Parse("feed", []byte(feed))
		if err != nil {
			return
		}
		s, v := NewSet([]*Feed{parsed}), viewtest.Of("plain|A=a")
		v.Record(1).Fields = []bundle.Field{{Name: "Host", Value: bundle.Text(feed)}, {Name: "Uri", Value: bundle.Text(text)}}
		matchIn(t, s, v)
		checkRecall(t, s, v)
	})
}

// mixed writes a list of each kind in turn.
func mixed(count int) string {
	var b strings.Builder
	for i := range count {
		switch i % 5 {
		case 0:
			fmt.Fprintf(&b, "%d.%d.%d.7\n", 20+i>>16, i>>8&255, i&255)
		case 1:
			fmt.Fprintf(&b, "host%d.example\n", i)
		case 2:
			fmt.Fprintf(&b, "%064x\n", i)
		case 3:
			fmt.Fprintf(&b, "http://site%d.example/gate.php\n", i)
		default:
			fmt.Fprintf(&b, "C:\\Users\\Public\\%d\\setup.exe\n", i)
		}
	}
	return b.String()
}

func BenchmarkLoad(b *testing.B) {
	text := mixed(1_000_000)
	for b.Loop() {
		setOf(b, text)
	}
}

func BenchmarkMatch(b *testing.B) {
	v := viewtest.Of(`windows-event|EventID=1|Channel=Microsoft-Windows-Sysmon/Operational|Computer=ws.corp.example|Time=2024-06-03T09:00:00Z|` +
		`Image=C:\Users\bob\Downloads\setup.exe|CommandLine="C:\Users\bob\Downloads\setup.exe" /from https://cdn.vendor.example/a/b?c=d /via 198.51.100.7|` +
		`User=CORP\bob|ProcessGuid={01234567-89ab-cdef-0123-456789abcdef}|Hashes=MD5=` + md5Hash + ",SHA1=" + sha1Hash + `|ParentImage=C:\Windows\explorer.exe`)
	for _, count := range []int{1000, 1_000_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			s := setOf(b, mixed(count))
			for b.Loop() {
				s.Match(v, 1)
			}
		})
	}
}
