package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

var zeekNames = evidence.Aliases(map[string]string{
	"Time": "ts", "FlowId": "uid", "SourceIp": "id.orig_h", "SourcePort": "id.orig_p",
	"DestinationIp": "id.resp_h", "DestinationPort": "id.resp_p", "Protocol": "proto",
	"Md5": "md5", "Sha1": "sha1", "Sha256": "sha256",
})

// scoped gives back their dots to the names that Zeek writes with underscores when Log::default_scope_sep is "_".
var scoped = func() map[string]bundle.Text {
	names := map[string]bundle.Text{}
	for name := range strings.FieldsSeq(`id.orig_h id.orig_p id.resp_h id.resp_p id.vlan id.vlan_inner
		certificate.version certificate.serial certificate.subject certificate.issuer certificate.not_valid_before certificate.not_valid_after
		certificate.key_alg certificate.sig_alg certificate.key_type certificate.key_length certificate.exponent certificate.curve
		san.dns san.uri san.email san.ip basic_constraints.ca basic_constraints.path_len seen.indicator seen.indicator_type seen.where seen.node
		version.major version.minor version.minor2 version.minor3 version.addl data_channel.passive data_channel.orig_h data_channel.resp_h data_channel.resp_p`) {
		names[strings.ReplaceAll(name, ".", "_")] = bundle.Text(name)
	}
	return names
}()

func withDots(fields []bundle.Field) []bundle.Field {
	for i, f := range fields {
		fields[i].Name = cmp.Or(scoped[string(f.Name)], f.Name)
	}
	return fields
}

// Zeek's JSON does not name its log, so in both JSON and TSV a record's kind is told by its fields.
var zeekLogs = []struct {
	kind  string
	signs []string
	names map[string]string
}{
	{Flow, []string{"conn_state"}, map[string]string{
		"service": "Service", "duration": "Duration", "conn_state": "State", "orig_pkts": "SourcePackets",
		"resp_pkts": "DestinationPackets", "orig_ip_bytes": "SourceBytes", "resp_ip_bytes": "DestinationBytes",
	}},
	{Alert, []string{"note"}, map[string]string{"note": "Signature", "msg": "Message", "src": "SourceIp", "dst": "DestinationIp"}},
	{DNS, []string{"trans_id RD", "query qtype_name"}, map[string]string{
		"query": "Query", "qtype_name": "QueryType", "rcode_name": "ResponseCode", "answers": "Answer",
	}},
	{HTTP, []string{"trans_depth request_body_len !call_id !seq", "method host uri"}, map[string]string{
		"method": "Method", "host": "Host", "uri": "Uri", "user_agent": "UserAgent", "referrer": "Referrer", "status_code": "StatusCode",
	}},
	{TLS, []string{"established resumed", "cipher !request_type", "server_name !client_initial_dcid !server_nb_computer_name"}, map[string]string{
		"server_name": "ServerName", "version": "Version", "subject": "Subject", "issuer": "Issuer", "issuer_subject": "Issuer", "ja3": "Ja3",
	}},
}

// ZeekNames maps Zeek's field names to the names that a record of some kind has for them.
func ZeekNames(kind string) map[string]string {
	names := maps.Clone(zeekNames)
	for _, log := range zeekLogs {
		if log.kind == kind {
			maps.Copy(names, log.names)
		}
	}
	return names
}

// shows reports whether fields has every name in sign, and none that follows a "!".
func shows(fields []bundle.Field, sign string) bool {
	for name := range strings.FieldsSeq(sign) {
		if name, not := strings.CutPrefix(name, "!"); not == (evidence.First(fields, name) != "") {
			return false
		}
	}
	return true
}

func addZeek(out *evidence.Sink, position string, fields []bundle.Field) error {
	r, own := evidence.NewRecord(Other, position), map[string]string(nil)
	for _, log := range zeekLogs {
		if slices.ContainsFunc(log.signs, func(sign string) bool { return shows(fields, sign) }) {
			r.Kind, own = log.kind, log.names
			break
		}
	}
	r.Put("Tool", "zeek")
	return addEntry(out, r, fields, zeekNames, own)
}

type zeekJSON struct{}

func (zeekJSON) Format() string { return "Zeek log (JSON)" }

// Each log that Zeek ships has one of these signs.
var zeekSigns = []string{
	"id.orig_h", "_path", "fuid", "uids", "note peer_descr", "note suppress_for", "certificate.serial", "software_type",
	"name notice peer", "percent_lost", "pkts_proc", "compile_ts", "port_num port_proto", "hashAlgorithm", "seen.indicator",
}

func isZeek(fields []bundle.Field) bool {
	return shows(withDots(fields), "ts") && slices.ContainsFunc(zeekSigns, func(sign string) bool { return shows(fields, sign) })
}

func (zeekJSON) Recognises(f *evidence.File) bool { return peekFlat(f, isZeek) }

func peekFlat(f *evidence.File, match func([]bundle.Field) bool) bool {
	return evidence.Peek(f, func(object []byte) bool {
		fields, _ := evidence.Flatten(object)
		return match(fields)
	})
}

func (zeekJSON) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	return evidence.EachFlatInStretches(ctx, f, out, func(out *evidence.Sink, position string, fields []bundle.Field) error {
		if !shows(fields, "ts") {
			out.Lose(position, errors.New("it has no ts, so it is not Zeek's"))
			return nil
		}
		return addZeek(out, position, withDots(fields))
	})
}

type zeekTSV struct{}

func (zeekTSV) Format() string { return "Zeek log (TSV)" }

func (zeekTSV) Recognises(f *evidence.File) bool {
	return slices.ContainsFunc(evidence.FirstLines(f), func(line string) bool {
		return strings.HasPrefix(line, `#separator \x`) || strings.HasPrefix(line, "#fields\t")
	})
}

// A zeekHeader may change within a file, since rotated logs are often joined.
type zeekHeader struct {
	separator, setSeparator, empty, unset string
	names, types                          []string
}

// A zeekRow has the header as it was above that row.
type zeekRow struct {
	header *zeekHeader
	n      int
	line   string
}

func (zeekTSV) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	h := &zeekHeader{separator: "\t", setSeparator: ",", empty: "(empty)", unset: "-"}
	rows := evidence.Gatherer[zeekRow]{Out: out, Use: addZeekRow}
	err := evidence.EachLine(ctx, f, out, func(n int, line string) error {
		if !strings.HasPrefix(line, "#") {
			return rows.Add(zeekRow{h, n, line}, len(line))
		}
		h = new(*h)
		if h.note(line); !zeekDirective.MatchString(line) {
			out.Skipped++
		}
		return nil
	})
	return cmp.Or(rows.Flush(), err)
}

func addZeekRow(out *evidence.Sink, row zeekRow) error {
	h, position := row.header, evidence.Line(row.n)
	cells := strings.SplitN(row.line, h.separator, min(strings.Count(row.line, h.separator)+1, evidence.MaxFields))
	if len(cells) != len(h.names) {
		out.Lose(position, fmt.Errorf("the row has %d cells where the header has %d", len(cells), len(h.names)))
		return nil
	}
	return addZeek(out, position, h.fields(cells))
}

var zeekDirective = lazyregexp.New(`^#(separator|set_separator|empty_field|unset_field|path|open|close|fields|types)\b`)

func (h *zeekHeader) note(line string) {
	if separator, found := strings.CutPrefix(line, "#separator "); found {
		h.separator = cmp.Or(unescape(strings.TrimSpace(separator)), h.separator)
	}
	switch name, value, _ := strings.Cut(strings.TrimRight(line, " "), h.separator); name {
	case "#set_separator":
		h.setSeparator = cmp.Or(value, h.setSeparator)
	case "#empty_field":
		h.empty = value
	case "#unset_field":
		h.unset = value
	case "#fields":
		h.names, h.types = strings.SplitN(value, h.separator, evidence.MaxFields), nil
		for i, name := range h.names {
			h.names[i] = cmp.Or(string(scoped[name]), name)
		}
	case "#types":
		h.types = strings.SplitN(value, h.separator, evidence.MaxFields)
	}
}

var zeekBools = map[string]string{"T": "true", "F": "false"}

// fields undoes the TSV's own encoding, and so gives the values that Zeek's JSON would hold.
func (h *zeekHeader) fields(cells []string) []bundle.Field {
	fields := make([]bundle.Field, 0, len(cells))
	for i, cell := range cells {
		values, kind := []string{cell}, ""
		if i < len(h.types) {
			kind = h.types[i]
		}
		if strings.HasSuffix(kind, "]") {
			values = strings.SplitN(cell, h.setSeparator, max(1, evidence.MaxFields-len(fields)))
		}
		for _, value := range values {
			if value == h.unset || value == h.empty {
				continue
			}
			if strings.Contains(kind, "bool") {
				value = cmp.Or(zeekBools[value], value)
			}
			fields = append(fields, bundle.Field{Name: bundle.Text(h.names[i]), Value: bundle.Text(unescape(value))})
		}
	}
	return fields
}

var zeekEscape = lazyregexp.New(`\\(\\|x[0-9a-fA-F]{2})`)

func unescape(value string) string {
	if !strings.Contains(value, `\`) {
		return value
	}
	return zeekEscape().ReplaceAllStringFunc(value, func(escape string) string {
		plain, _ := strconv.Unquote(`"` + escape + `"`)
		return plain
	})
}
