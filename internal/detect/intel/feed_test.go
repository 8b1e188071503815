package intel

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// All data in these tests is synthetic.
const (
	md5Hash   = "0123456789abcdef0123456789abcdef"
	sha1Hash  = md5Hash + "01234567"
	emptyHash = "d41d8cd98f00b204e9800998ecf8427e"
)

func parse(t testing.TB, text string) *Feed {
	t.Helper()
	f, err := Parse("feed", []byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return f
}

func values(f *Feed) string {
	var all []string
	for _, i := range f.Indicators {
		all = append(all, string(i.Kind)+" "+i.Value)
	}
	return strings.Join(all, ", ")
}

func TestSpellings(t *testing.T) {
	for line, want := range map[string]string{
		"203.0.113.9":                         "ip 203.0.113.9",
		" 203[.]0[.]113(.)9:443  # a server":  "ip 203.0.113.9",
		"203.0.113.9/32":                      "ip 203.0.113.9",
		"::ffff:203.0.113.9":                  "ip 203.0.113.9",
		"[2001:DB8:0::1]:443":                 "ip 2001:db8::1",
		"2001[:]db8[:][:]1":                   "ip 2001:db8::1",
		"IP: 203.0.113.9 (seen twice)":        "ip 203.0.113.9",
		"10.0.0.5":                            "ip 10.0.0.5",
		"203.0.113.77/24 ; SBL1":              "network 203.0.113.0/24",
		"*.Evil[dot]com.":                     "domain evil.com",
		"0.0.0.0 evil.example":                "domain evil.example",
		"||evil.com^":                         "domain evil.com",
		"évil.com":                            "domain xn--vil-9la.com",
		"hxxps[://]evil[.]com/":               "domain evil.com",
		"hxxp://bob@Evil.com:81/A/b?c=d#e":    "url evil.com/a/b?c=d",
		"203.0.113.9/gate.php":                "url 203.0.113.9/gate.php",
		"Bob[at]evil[.]com":                   "email bob@evil.com",
		strings.ToUpper(md5Hash):              "hash " + md5Hash,
		"Implant.exe":                         "file implant.exe",
		"Invoice for May.docm":                "file invoice for may.docm",
		`C:\Program Files\A b\implant.exe`:    `file \program files\a b\implant.exe`,
		`%APPDATA%\a\svchost.exe`:             `file \appdata\roaming\a\svchost.exe`,
		`C:\Users\<user>\AppData\Local\a.dll`: `file \appdata\local\a.dll`,
		"/tmp/.x/miner":                       "file /tmp/.x/miner",
		sha1Hash + "  implant.exe":            "hash " + sha1Hash,
		"a.example, b.example, 203.0.113.9":   "domain a.example, domain b.example, ip 203.0.113.9",
	} {
		if got := values(parse(t, line)); got != want {
			t.Errorf("%q gives %q", line, got)
		}
	}
}

func TestWhatIsLeftOutIsCounted(t *testing.T) {
	for why, lines := range map[string][]string{
		"1 not understood, the first on line 2": {"203.0.113", "203.0.113.999", "203.0.113.0/33", md5Hash[1:], "seen at evil.com", "2024-06-03", "*.exe", "\xff.exe", "203.0.113.1-203.0.113.9"},
		"1 that any host has":                   {emptyHash, strings.Repeat("0", 64), "127.0.0.1", "0.0.0.0", "::1", "0.0.0.0/0", "192.168.0.0/16", "co.uk", "svchost.exe", `C:\Windows\System32\cmd.exe`},
	} {
		for _, line := range lines {
			if f := parse(t, "evil.example\n"+line+"\n"); !strings.HasPrefix(string(f.File.Reason), "1 indicator; left out: "+why) {
				t.Errorf("%q gives %s: %s", line, values(f), f.File.Reason)
			}
		}
	}
}

const twoIndicators = "ip 203.0.113.9, domain evil.example"

func TestTables(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("203.0.113.9\r\nevil.example\r\n")
	for name, text := range map[string]string{
		"UTF-16":             utf16,
		"a mark and CR":      "\ufeff203.0.113.9\revil.example",
		"a header":           "type,Indicator,reference\nip,203.0.113.9,https://blog.example/a\ndomain,evil.example,blog.example\n",
		"a title":            "Indicators of May;;\n;;\nSource;IOC value;Note\nblog.example;203.0.113.9;\"a; b\"\nblog.example;evil.example;\"two\nlines.exe\"\n",
		"a commented header": "# A feed\n# \"first_seen\",\"ioc_value\",\"reporter\"\n\"2024-06-03\", \"203.0.113.9:443\", \"blog.example\"\n\"2024-06-03\", \"evil.example\", \"a\"\n",
		"a column a kind":    "ip\tdomain\tsource\n203.0.113.9\t-\tblog.example\n\tevil.example\tblog.example\n",
		"no header":          "2024-06-03,Trojan.Agent,203.0.113.9,https://blog.example/a\n2024-06-03,ip,evil.example,x\n",
		"headings":           "IPs:\n203.0.113.9\n\nDomains:\nevil.example\n",
		"MISP's CSV":         "uuid,type,value,to_ids\n1,ip-dst|port,203.0.113.9|443,1\n2,hostname,evil.example,1\n3,domain,blog.example,0\n4,link,https://blog.example/a,1\n",
		"JSON strings":       `["203.0.113.9", "evil.example"]`,
	} {
		if got := values(parse(t, text)); got != twoIndicators {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if got := values(parse(t, "filename,md5\nsetup.exe,"+md5Hash+"\nrun.sh,\n")); got != "hash "+md5Hash+", file run.sh" {
		t.Errorf("names and hashes: got %q", got)
	}
}

func TestPatterns(t *testing.T) {
	const ip, name, hash = "ipv4-addr:value = '203.0.113.9'", "domain-name:value='evil.example'", "file:hashes.'SHA-1' = '" + sha1Hash + "'"
	for pattern, want := range map[string]string{
		"[" + ip + " OR " + name + "]":                                     twoIndicators,
		"([" + ip + "] OR [(" + name + ")]) WITHIN 5 SECONDS":              twoIndicators,
		"[ipv4-addr:value IN ('203.0.113.9','203.0.113.10')]":              "ip 203.0.113.9, ip 203.0.113.10",
		"[ipv6-addr:value ISSUBSET '2001:db8::/32']":                       "network 2001:db8::/32",
		"[file:name = 'a.exe' AND file:size = 9 AND " + hash + "]":         "hash " + sha1Hash,
		`[url:value = 'http://evil.example/it\'s]']`:                       "url evil.example/it's]",
		"[email-message:to_refs[*].value = 'bob@evil.example']":            "email bob@evil.example",
		"[process:image_ref.name = 'run.sh']":                              "file run.sh",
		`[file:name='a.exe' AND file:parent_directory_ref.path='C:\\Tmp']`: `file \tmp\a.exe`,
		"[network-traffic:dst_ref.type = 'ipv4-addr' AND network-traffic:dst_ref.value = '203.0.113.9' AND (network-traffic:dst_port = 1 OR network-traffic:dst_port = 2)]": "ip 203.0.113.9",

		"[" + ip + " OR mutex:name = 'a']":                                                          "ip 203.0.113.9 in part",
		"[" + ip + "] AND [" + name + "]":                                                           " in part",
		"[" + ip + "] FOLLOWEDBY [" + name + "] OR [" + ip + "]":                                    " in part",
		"[" + ip + "] REPEATS 5 TIMES":                                                              " in part",
		"[" + ip + "] START t'2024-01-01T00:00:00Z' STOP t'2025-01-01T00:00:00Z' OR [" + name + "]": "domain evil.example in part",
		"[file:name = 'a.exe' AND file:created > t'2024-01-01T00:00:00Z']":                          " in part",
		"[ipv4-addr:value != '203.0.113.9']":                                                        " in part",
		"[ipv4-addr:value NOT IN ('203.0.113.9')]":                                                  " in part",
		"[domain-name:value LIKE '%.evil.example']":                                                 " in part",
		"[network-traffic:dst_port = 443]":                                                          " in part",
		"[" + ip:                                                                                    " in part",
		strings.Repeat("(", 1000) + "[" + ip + "]" + strings.Repeat(")", 1000):                      " in part",
	} {
		f := &Feed{leftOut: map[cause]int{}}
		f.addPattern(pattern, new(Listing))
		if got := values(f) + strings.Repeat(" in part", f.leftOut[tooComplex]); got != want {
			t.Errorf("%.150s gives %q", pattern, got)
		}
	}
}

func stixIndicator(id, value, more string) string {
	return fmt.Sprintf(`{"type":"indicator","id":"indicator--%s","pattern":"[domain-name:value = '%s']"%s}`, id, value, more)
}

func stixBundle(objects ...string) string {
	return `{"type":"bundle","id":"bundle--1","objects":[` + strings.Join(objects, ",") + "]}"
}

var stixSample = stixBundle(
	stixIndicator("1", "old.example", `,"modified":"2024-01-01T00:00:00Z"`),
	stixIndicator("1", "new.example", `,"modified":"2024-02-01T00:00:00.5Z","object_marking_refs":["marking-definition--5e57c739-391a-4eb3-b6be-7d15ca92d5ed"]`),
	stixIndicator("2", "revoked.example", `,"modified":"2024-02-01T00:00:00Z","revoked":true`),
	stixIndicator("2", "revoked.example", `,"modified":"2024-01-01T00:00:00Z"`),
	stixIndicator("3", "benign.example", `,"indicator_types":["benign"]`),
	stixIndicator("4", "yara.example", `,"pattern_type":"yara"`),
	`{"type":"domain-name","id":"domain-name--1","value":"revoked.example"}`,
	`{"type":"ipv4-addr","id":"ipv4-addr--1","value":"203.0.113.0/24"}`,
	`{"type":"file","id":"file--1","name":"a.exe","hashes":{"MD5":"`+md5Hash+`","SSDEEP":"3:a:b"}}`,
	`{"type":"malware","id":"malware--1","name":"b.exe"}`, `{"type":"observed-data","id":"observed-data--1","objects":{"0":{}}}`, "null",
)

func TestSTIX(t *testing.T) {
	f := parse(t, stixSample)
	const counts = "3 indicators; left out: 1 marked as benign or not for detection; 1 of a type that is not matched; 3 revoked, deleted or replaced"
	if got := values(f); got != "domain new.example, network 203.0.113.0/24, hash "+md5Hash || f.File.Reason != counts || f.Marking != "TLP:RED" {
		t.Errorf("got %s; %s; %s", got, f.File.Reason, f.Marking)
	}
	for date, want := range map[string]string{"2024-06-03": "2024-06-03T00", "2024-06-03T12:00:00+0200": "2024-06-03T10", "soon": "0001-01-01T00"} {
		f := parse(t, stixIndicator("1", "a.example", `,"valid_until":"`+date+`"`))
		if got := f.Indicators[0].Until.Format("2006-01-02T15"); got != want || strings.Contains(string(f.File.Reason), "date") != (date == "soon") {
			t.Errorf("%s gives %s: %s", date, got, f.File.Reason)
		}
	}
	one := stixIndicator("1", "a.example", "")
	for _, text := range []string{one, "[" + one + "]", `{"more":false,"objects":[` + one + "]}", one + "\n" + `{"type":"identity","id":"identity--1"}` + "\n"} {
		if f := parse(t, text); values(f) != "domain a.example" || !strings.HasSuffix(string(f.File.Format), "STIX") {
			t.Errorf("%s gives %s, as %s", text, values(f), f.File.Format)
		}
	}
}

const mispSample = `{"info":"A campaign","threat_level_id":"1","Tag":[{"name":"tlp:amber+strict"}],"Attribute":[
	{"type":"domain|ip","value":"evil.example|203.0.113.9","to_ids":true,"deleted":false,"ShadowAttribute":[{"type":"domain","value":"proposed.example"}]},
	{"type":"filename|md5","value":"a|b.exe|` + md5Hash + `","to_ids":"1"},
	{"type":"domain","value":"context.example","to_ids":false}, {"type":"domain","value":"context.example","to_ids":0},
	{"type":"domain","value":"deleted.example","to_ids":true,"deleted":true}, {"type":"mutex","value":"a.example","to_ids":true}],
	"Object":[{"name":"file","Attribute":[{"type":"filename","value":"miner","to_ids":true}]},
		{"deleted":true,"Attribute":[{"type":"domain","value":"gone.example","to_ids":true}]}]}`

func TestMISP(t *testing.T) {
	const counts = "4 indicators; left out: 2 marked as benign or not for detection; 1 of a type that is not matched; 2 revoked, deleted or replaced"
	wrapped := `{"Event":` + mispSample + "}"
	for _, text := range []string{mispSample, wrapped, "[" + wrapped + "]", `{"response":[` + wrapped + "]}", `{"response":{"Event":[` + mispSample + "]}}"} {
		f := parse(t, text)
		if got := values(f); got != "domain evil.example, ip 203.0.113.9, hash "+md5Hash+`, file \miner` || f.File.Reason != counts || f.Marking != "TLP:AMBER+STRICT" ||
			*f.Indicators[0].Listing != (Listing{About: "A campaign", Rated: Grave}) {
			t.Errorf("%.40s gives %s; %s; %s; %v", text, got, f.File.Reason, f.Marking, f.Indicators[0].Listing)
		}
	}
	const attribute = `{"id":"7","type":"ip-src|port","value":"203.0.113.9|22","to_ids":true,"comment":"a note","Event":{"info":"A search"}}`
	for _, text := range []string{`{"response":{"Attribute":[` + attribute + "]}}", `{"Attribute":` + attribute + "}", "[" + attribute + "]"} {
		if f := parse(t, text); values(f) != "ip 203.0.113.9" || f.Indicators[0].About != "A search; a note" {
			t.Errorf("%s gives %s, about %q", text, values(f), f.Indicators[0].About)
		}
	}
}

func TestFilesThatGiveNothingAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                             "no indicator",
		"# only a comment\n":           "no indicator",
		emptyHash:                      "no indicator that can be used; left out: 1 that any host has",
		stixBundle():                   "no indicator",
		stixSample[:len(stixSample)/2]: "cut short",
		stixSample + "\n}":             "near line",
		`{"name":"Forbidden"}`:         "neither STIX 2 nor a MISP export",
		"<?xml version='1.0'?>":        "XML",
		"PK\x03\x04\x00\x00":           "not text",
	} {
		if _, err := Parse("feed", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v", text, err)
		}
	}
}
