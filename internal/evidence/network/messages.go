package network

import (
	"bytes"
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"golang.org/x/crypto/cryptobyte"

	"exhibit/internal/base/lazyregexp"
)

var requestStart = lazyregexp.New(`^(GET|POST|HEAD|PUT|DELETE|OPTIONS|PATCH|CONNECT|TRACE|PROPFIND) \S`)

func isRequest(data []byte) bool { return requestStart().Match(data[:min(len(data), 16)]) }

func isHello(data []byte) bool {
	return len(data) > 6 && data[0] == 22 && data[1] == 3 && data[5] == 1 && data[6] == 0
}

func startsMessage(p *packet) bool { return isRequest(p.payload) || isHello(p.payload) }

// isDNSPort covers multicast DNS and LLMNR too.
func isDNSPort(e ends) bool {
	is := func(port uint16) bool { return port == 53 || port == 5353 || port == 5355 }
	return is(e.from.Port()) || is(e.to.Port())
}

// addMessage reads the start of a TCP message. whole is false if more bytes are needed.
func (t *flowTable) addMessage(f *flow, p *packet, data []byte) (whole bool, err error) {
	var body cryptobyte.String
	switch rest := cryptobyte.String(data); {
	case isRequest(data):
		head, _, found := bytes.Cut(data, []byte("\r\n\r\n"))
		if !found {
			head, _, found = bytes.Cut(data, []byte("\n\n"))
		}
		if !found {
			return false, nil
		}
		return true, t.addRequest(f, p, string(head))
	case isHello(data):
		if !rest.Skip(3) || !rest.ReadUint16LengthPrefixed(&body) {
			return false, nil
		}
		r := f.record(TLS, p)
		r.Put("ServerName", serverName(body))
		return true, t.out.Add(r)
	case isDNSPort(p.ends):
		if !rest.ReadUint16LengthPrefixed(&body) {
			return false, nil
		}
		return true, t.addDNS(f, p, body)
	}
	return true, nil
}

var headerNames = map[string]string{"host": "Host", "user-agent": "UserAgent", "referer": "Referrer"}

// addRequest parses a request itself, since net/http turns down the malformed requests that matter most.
func (t *flowTable) addRequest(f *flow, p *packet, head string) error {
	first, headers, _ := strings.Cut(head, "\n")
	method, target, _ := strings.Cut(strings.TrimSpace(first), " ")
	version := strings.LastIndex(target, " HTTP/")
	if version < 0 {
		return nil
	}
	r := f.record(HTTP, p)
	r.Put("Method", method)
	r.Put("Uri", target[:version])
	for line := range strings.Lines(headers) {
		if name, value, _ := strings.Cut(line, ":"); headerNames[strings.ToLower(name)] != "" {
			r.Put(headerNames[strings.ToLower(name)], strings.TrimSpace(value))
		}
	}
	return t.out.Add(r)
}

// serverName finds the first name in a ClientHello (RFC 8446, 4.1.2; RFC 6066, 3).
func serverName(hello cryptobyte.String) string {
	const typeLengthVersionRandom = 1 + 3 + 2 + 32
	var skipped, extensions, data, name cryptobyte.String
	if !hello.Skip(typeLengthVersionRandom) || !hello.ReadUint8LengthPrefixed(&skipped) || !hello.ReadUint16LengthPrefixed(&skipped) ||
		!hello.ReadUint8LengthPrefixed(&skipped) || !hello.ReadUint16LengthPrefixed(&extensions) {
		return ""
	}
	for kind := uint16(0); extensions.ReadUint16(&kind) && extensions.ReadUint16LengthPrefixed(&data); {
		if kind == 0 && data.Skip(3) && data.ReadUint16LengthPrefixed(&name) {
			break
		}
	}
	return string(name)
}

var responseCodes = map[layers.DNSResponseCode]string{0: "NOERROR", 1: "FORMERR", 2: "SERVFAIL", 3: "NXDOMAIN", 4: "NOTIMP", 5: "REFUSED"}

func (t *flowTable) addDNS(f *flow, p *packet, data []byte) error {
	message, ok := gopacket.NewPacket(data, layers.LayerTypeDNS, gopacket.NoCopy).Layer(layers.LayerTypeDNS).(*layers.DNS)
	if !ok {
		t.out.Lose(p.position(), errors.New("it is on a DNS port, and is not a whole DNS message"))
		return nil
	}
	r := f.record(DNS, p)
	for _, q := range message.Questions {
		r.Put("Query", string(q.Name))
		r.Put("QueryType", q.Type.String())
	}
	if message.QR {
		r.Put("ResponseCode", cmp.Or(responseCodes[message.ResponseCode], strconv.Itoa(int(message.ResponseCode))))
	}
	for _, a := range message.Answers {
		if a.IP != nil {
			r.Put("Answer", a.IP.String())
		}
		for _, text := range append([][]byte{a.CNAME, a.NS, a.PTR, a.MX.Name, a.SRV.Name}, a.TXTs...) {
			r.Put("Answer", string(text))
		}
	}
	return t.out.Add(r)
}
