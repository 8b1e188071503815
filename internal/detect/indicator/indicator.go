// Package indicator finds the addresses, names, hashes and files in a record
// that could be looked for elsewhere.
package indicator

import (
	"cmp"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence/incident"
	"exhibit/verifier/derive"
)

var (
	links     = lazyregexp.New(`(?i)\b(?:https?|ftp)://[^\s"'<>|\\^` + "`" + `]*[^\s"'<>|\\^` + "`" + `.,;)]`)
	addresses = lazyregexp.New(`(?:^|[\s/\\@"'(=,:])((?:[0-9]{1,3}\.){3}[0-9]{1,3})(?:$|[\s/\\:"'),;])`)
	domain    = lazyregexp.New(`(?i)^(?:[a-z0-9_-]+\.)+[a-z][a-z0-9-]+$`)
	hashes    = lazyregexp.New(`(?i)(?:^|sha256=|sha1=|md5=)([0-9a-f]{64}|[0-9a-f]{40}|[0-9a-f]{32})(?:$|,)`)
)

// Only these fields are read. Elsewhere, four numbers with dots are a version as often as not.
var finders = func() map[bundle.Text]func(string, add) {
	byField := map[bundle.Text]func(string, add){}
	for fields, find := range map[string]func(string, add){
		"SourceIp DestinationIp RemoteIp IpAddress DestAddress SourceAddress Answer": findAddress,
		"Query QueryName Host ServerName DestinationHostname Domain":                 findDomain,
		"Sha256 Sha1 Md5 Hash Hashes":                                                findHashes,
		"CommandLine ParentCommandLine ScriptBlockText ValueData Details ImagePath ServiceFileName ServiceDll TaskContent " +
			"Url Referrer Image ParentImage SourceImage ImageLoaded NewProcessName TargetFilename Path": findInText,
	} {
		for field := range strings.FieldsSeq(fields) {
			byField[bundle.Text(field)] = find
		}
	}
	return byField
}()

type add func(kind bundle.IndicatorKind, value string)

// Of returns a case's indicators. They come from the records that findings of medium weight or more quote and, in an
// export, from the other records of the same alerts. If the case has episodes, only the findings of the gravest episode
// count.
func Of(c *bundle.Case) (all []bundle.Indicator) {
	const most = 200
	quoted, alerts := map[int]bool{}, map[bundle.Text]bool{}
	findings := c.Findings()
	if episodes := c.Triage.Episodes; len(episodes) > 0 {
		var own []*bundle.Finding
		for _, s := range episodes[0].Steps {
			for _, n := range s.Findings {
				own = append(own, findings[n-1])
			}
		}
		findings = own
	}
	for _, f := range findings {
		for _, q := range f.Quotes {
			if derive.AtLeast(f.Weight(), bundle.Medium) {
				quoted[q.Record], alerts[c.Record(q.Record).Value.Get("AlertId")] = true, true
			}
		}
	}
	seen := map[string]bool{}
	for i := range c.Records {
		r := &c.Records[i].Value
		if !quoted[i+1] && (r.Kind != incident.Kind || !alerts[r.Get("AlertId")]) {
			continue
		}
		for _, found := range In(r, i+1) {
			if key := strings.ToLower(string(found.Value)); !seen[key] && len(all) < most {
				all, seen[key] = append(all, found), true
			}
		}
	}
	slices.SortStableFunc(all, func(a, b bundle.Indicator) int {
		return slices.Index(bundle.IndicatorKinds, a.Kind) - slices.Index(bundle.IndicatorKinds, b.Kind)
	})
	return all
}

// In returns the indicators in record n, each once.
func In(r *bundle.Record, n int) (found []bundle.Indicator) {
	const longestText, longestValue, most = 32 << 10, 2 << 10, 32
	for _, f := range r.Fields {
		if find := finders[f.Name]; find != nil {
			find(string(f.Value[:min(len(f.Value), longestText)]), func(kind bundle.IndicatorKind, value string) {
				i := bundle.Indicator{Kind: kind, Record: n, Value: bundle.Text(value)}
				if len(value) <= longestValue && len(found) < most && !slices.Contains(found, i) {
					found = append(found, i)
				}
			})
		}
	}
	// Two hashes would flag every host: that of a part of Windows which was put to bad use, and that of the mark which
	// Windows puts on each download.
	if strings.HasSuffix(string(r.Get("TargetFilename")), ":Zone.Identifier") || winpath.IsProtected(winpath.Normal(cmp.Or(r.Get("ImageLoaded"), r.Get("TargetFilename"), r.Get("Image")))) {
		return slices.DeleteFunc(found, func(i bundle.Indicator) bool { return i.Kind == bundle.HashIndicator })
	}
	return found
}

func findAddress(text string, add add) {
	if party.IsOutside(text) {
		add(bundle.AddressIndicator, text)
	}
}

func findDomain(text string, add add) {
	host, _, _ := strings.Cut(text, ":")
	local := slices.ContainsFunc([]string{".local", ".arpa", ".lan", ".internal", ".corp", ".home", ".localdomain"}, func(ending string) bool {
		return strings.HasSuffix(strings.ToLower(host), ending)
	})
	if findAddress(host, add); domain.MatchString(host) && !local {
		add(bundle.DomainIndicator, host)
	}
}

// IsEmptyHash reports whether a hash is all zeros, or is the MD5, SHA-1 or SHA-256 of no bytes.
func IsEmptyHash(hash string) bool {
	return strings.Trim(hash, "0") == "" || slices.Contains([]string{
		"d41d8cd98f00b204e9800998ecf8427e", "da39a3ee5e6b4b0d3255bfef95601890afd80709", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
	}, strings.ToLower(hash))
}

func findHashes(text string, add add) {
	for part := range strings.SplitSeq(text, ",") {
		if m := hashes().FindStringSubmatch(part); m != nil && !IsEmptyHash(m[1]) {
			add(bundle.HashIndicator, m[1])
		}
	}
}

func findInText(text string, add add) {
	for _, link := range links().FindAllString(text, 16) {
		_, rest, _ := strings.Cut(link, "://")
		host, _, _ := strings.Cut(rest, "/")
		// The namespaces of XML, as in every scheduled task, are not places.
		if host != "schemas.microsoft.com" && host != "www.w3.org" {
			add(bundle.URLIndicator, link)
			findDomain(host[strings.LastIndexByte(host, '@')+1:], add)
		}
	}
	for _, m := range addresses().FindAllStringSubmatch(text, 16) {
		if !strings.Contains(m[0], `\`) && !strings.HasPrefix(m[0], "=") {
			findAddress(m[1], add)
		}
	}
	for _, path := range winpath.Programs(text) {
		if winpath.IsWritable(winpath.Normal(path)) {
			add(bundle.FileIndicator, path)
		}
	}
}
