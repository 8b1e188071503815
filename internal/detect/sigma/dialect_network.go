package sigma

import (
	"path"
	"slices"
	"strings"

	"exhibit/internal/evidence/network"
)

func before(text, mark string) string {
	text, _, _ = strings.Cut(text, mark)
	return text
}

func stemOf(url string) string { return before(url[len(absoluteURL().FindString(url)):], "?") }

func queryOf(url string) string {
	_, query, _ := strings.Cut(url, "?")
	return query
}

func extensionOf(url string) string { return strings.TrimPrefix(path.Ext(stemOf(url)), ".") }

func hostOf(url string) string {
	_, host, _ := strings.Cut(absoluteURL().FindString(url), "://")
	return host
}

var addressNames = []rename{
	{theirs: "src_ip c-ip source.ip", ours: "SourceIp"}, {theirs: "src_port source.port", ours: "SourcePort"},
	{theirs: "dst_ip s-ip destination.ip", ours: "DestinationIp"}, {theirs: "dst_port s-port destination.port", ours: "DestinationPort"},
}

// requestNames are the names that rules for web servers and for proxies share. Many rules say "query" when they mean
// the whole URL.
var requestNames = slices.Concat(addressNames, []rename{
	{theirs: "c-uri cs-uri Url", ours: "Url Uri"},
	{theirs: "c-uri-stem", ours: "Url Uri", read: stemOf},
	{theirs: "c-uri-query", ours: "Url Uri", read: queryOf},
	{theirs: "c-uri-extension cs-uri-extension", ours: "Url Uri", read: extensionOf},
	{theirs: "cs-uri-query c-uri-query", ours: "Url Uri", isAside: true},
	{theirs: "cs-host r-dns", ours: "cs-host Host"},
	{theirs: "cs-referer cs-referrer", ours: "cs-referer Referrer"},
	{theirs: "cs-user-agent c-useragent", ours: "cs-user-agent UserAgent"},
})

var plusAsSpace = strings.NewReplacer("+", " ").Replace

var webDialect = &dialect{added: addedFields, renames: slices.Concat(requestNames, []rename{
	{theirs: "cs-username", ours: "User"}, {theirs: "s-computername", ours: "Computer"},
	{theirs: "cs-host r-dns", ours: "Url", read: hostOf},
	{theirs: "cs-uri", ours: "Url", read: stemOf, isAside: true},
	{theirs: "cs-user-agent c-useragent", ours: "cs-user-agent", read: plusAsSpace, isAside: true}, // as IIS writes one
})}

// networkDialects is keyed by the kind of record.
var networkDialects = map[string]*dialect{
	network.TLS: networkDialect(network.TLS, addressNames), network.Alert: networkDialect(network.Alert, addressNames),
	network.Other: networkDialect(network.Other, addressNames),
	network.Flow: networkDialect(network.Flow, slices.Concat(addressNames, []rename{
		{theirs: "event.duration", ours: "Duration"}, {theirs: "network.transport", ours: "Protocol"}, {theirs: "network.protocol", ours: "Service"},
		{theirs: "source.packets", ours: "SourcePackets"}, {theirs: "destination.packets", ours: "DestinationPackets"},
		{theirs: "source.bytes", ours: "SourceBytes"}, {theirs: "destination.bytes", ours: "DestinationBytes"},
		{theirs: "network.state", ours: "State"}, {theirs: "network.history", ours: "history"}, {theirs: "network.community_id", ours: "community_id"},
		{theirs: "network.type", ours: "SourceIp", read: addressFamily},
	}), derivation{"action", answered}),
	network.DNS: networkDialect(network.DNS, slices.Concat(addressNames, []rename{
		{theirs: "dns.question.name", ours: "Query"}, {theirs: "record_type dns.question.type", ours: "QueryType"},
		{theirs: "dns.answers.data", ours: "Answer"}, {theirs: "dns.response.code", ours: "ResponseCode"}, {theirs: "dns.id", ours: "trans_id"},
		{theirs: "dns.question.class", ours: "qclass_name"}, {theirs: "dns.answers.ttl", ours: "TTLs dns.ttl"},
		{theirs: "dns.answers.name", ours: "dns.answers.rrname"}, {theirs: "dns.answers.type", ours: "dns.answers.rrtype"},
		{theirs: "network.community_id", ours: "community_id"},
	})),
	network.HTTP: networkDialect(network.HTTP, slices.Concat(requestNames, []rename{
		{theirs: "cs-method", ours: "Method"}, {theirs: "sc-status", ours: "StatusCode"},
		{theirs: "cs-uri-stem", ours: "Uri", read: stemOf}, {theirs: "cs-uri-query", ours: "Uri", read: queryOf},
		{theirs: "cs-cookie", ours: "cookie http.cookie"}, {theirs: "cs-username", ours: "username"},
		{theirs: "cs-bytes", ours: "request_body_len"}, {theirs: "sc-bytes", ours: "response_body_len http.length"},
	}), derivation{"c-uri", wholeURL("c-uri")}, derivation{"cs-uri", wholeURL("cs-uri")}),
}

// networkDialect adds Zeek's names.
func networkDialect(kind string, renames []rename, derived ...derivation) *dialect {
	d := &dialect{added: []string{"Tool"}, renames: slices.Clone(renames), derived: derived}
	for theirs, ours := range network.ZeekNames(kind) {
		d.renames = append(d.renames, rename{theirs: theirs, ours: ours})
	}
	return d
}

func addressFamily(address string) string {
	if strings.Contains(address, ":") {
		return "ipv6"
	}
	return "ipv4"
}

// answered marks a flow as accepted if it had an answer that was not a refusal. Any other flow gets no verdict.
func answered(e *event, values []value) []value {
	if packets := e.as("", "destinationpackets").text; packets == "" || packets == "0" || e.as("", "state").text == "REJ" {
		return values
	}
	return verdict(values, true)
}

// wholeURL gives a request's URL as a proxy would log it.
func wholeURL(key string) func(*event, []value) []value {
	return func(e *event, values []value) []value {
		host, uri := e.as("", "host"), e.as("", "uri")
		if host.text == "" || !strings.HasPrefix(uri.text, "/") {
			return values
		}
		return append(values, value{key: key, text: "http://" + host.text + uri.text, from: [2]int32{host.from[0], uri.from[0]}, role: aside})
	}
}
