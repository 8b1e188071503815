package intel

import "strings"

// These types have the parts of MISP's core format that are used. An attribute from a search's results names its own
// event.
type (
	mispEvent struct {
		Info        scalar               `json:"info"`
		ThreatLevel scalar               `json:"threat_level_id"`
		Tag         many[mispTag]        `json:"Tag"`
		Attribute   many[*mispAttribute] `json:"Attribute"`
		Object      many[mispObject]     `json:"Object"`
	}
	mispObject struct {
		Deleted   scalar               `json:"deleted"`
		Attribute many[*mispAttribute] `json:"Attribute"`
	}
	mispAttribute struct {
		Type    scalar           `json:"type"`
		Value   scalar           `json:"value"`
		ToIDs   scalar           `json:"to_ids"`
		Deleted scalar           `json:"deleted"`
		Comment scalar           `json:"comment"`
		Tag     many[mispTag]    `json:"Tag"`
		Event   many[*mispEvent] `json:"Event"`
	}
	mispTag struct {
		Name scalar `json:"name"`
	}
)

// mispTypes gives, for each of MISP's types, the kind of each part of its value. It is "" for a part that is not looked
// for: a port, or the name beside a file's hash.
var mispTypes = func() map[string][]Kind {
	types := map[string][]Kind{"domain|ip": {Domain, Address}, "malware-sample": {"", Hash}}
	for kind, names := range map[Kind]string{
		Address: "ip-src ip-dst", Domain: "domain hostname onion-address", URL: "url uri",
		Email: "email email-src email-dst email-reply-to", File: "filename email-attachment",
		Hash: "md5 sha1 sha224 sha256 sha384 sha512 sha512/224 sha512/256 sha3-224 sha3-256 sha3-384 sha3-512 imphash authentihash " +
			"ja3-fingerprint-md5 hassh-md5 hasshserver-md5 x509-fingerprint-md5 x509-fingerprint-sha1 x509-fingerprint-sha256",
	} {
		for name := range strings.FieldsSeq(names) {
			if types[name] = []Kind{kind}; kind == Hash {
				types["filename|"+name] = []Kind{"", Hash}
			} else {
				types[name+"|port"] = []Kind{kind, ""}
			}
		}
	}
	return types
}()

func (f *Feed) addEvent(e *mispEvent) {
	if e == nil {
		return
	}
	f.markAll(e.Tag)
	for _, a := range e.Attribute {
		f.addAttribute(a, e)
	}
	for _, o := range e.Object {
		for _, a := range o.Attribute {
			if isTrue(string(o.Deleted)) {
				f.leftOut[withdrawn]++
			} else {
				f.addAttribute(a, e)
			}
		}
	}
}

func (f *Feed) markAll(tags []mispTag) {
	for _, tag := range tags {
		f.mark(string(tag.Name))
	}
}

// addAttribute adds an attribute of event e, which may be nil. A low threat level does not lower the rating: it says
// that the malware is common, not that the listing is unsure.
func (f *Feed) addAttribute(a *mispAttribute, e *mispEvent) {
	const highThreat = "1"
	switch {
	case a == nil:
	case isTrue(string(a.Deleted)):
		f.leftOut[withdrawn]++
	case a.ToIDs != "" && !isTrue(string(a.ToIDs)):
		f.leftOut[notHostile]++
	default:
		if len(a.Event) > 0 && a.Event[0] != nil {
			e = a.Event[0]
		} else if e == nil {
			e = new(mispEvent)
		}
		f.markAll(a.Tag)
		l := &Listing{About: about(string(e.Info), string(a.Comment))}
		if e.ThreatLevel == highThreat {
			l.Rated = Grave
		}
		f.addTyped(string(a.Type), string(a.Value), l)
	}
}

// addTyped takes a value of one of MISP's types.
func (f *Feed) addTyped(name, value string, l *Listing) {
	kinds, parts := mispTypes[name], []string{value}
	if at := strings.LastIndexByte(value, '|'); len(kinds) > 1 && at >= 0 {
		parts = []string{value[:at], value[at+1:]}
	}
	switch {
	case name == "stix2-pattern":
		f.addPattern(value, l)
	case kinds == nil:
		f.leftOut[otherType]++
	case len(parts) != len(kinds):
		f.leftOut[notUnderstood]++
	default:
		for i, kind := range kinds {
			if kind != "" {
				f.add(term{kind, parts[i]}, l)
			}
		}
	}
}
