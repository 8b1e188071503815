package model

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
)

// A quote is a model's. It has no offset, since models cannot count bytes.
type quote struct {
	Record int    `json:"record"`
	Field  string `json:"field"`
	Value  string `json:"value"`
}

type finding struct {
	Quotes     []quote      `json:"quotes"`
	Statement  bundle.Text  `json:"statement"`
	Kind       string       `json:"kind"`
	Severity   bundle.Level `json:"severity"`
	Techniques []string     `json:"techniques"`
	NotFound   []struct {
		Field    bundle.Text     `json:"field"`
		Operator bundle.Operator `json:"operator"`
		Value    bundle.Text     `json:"value"`
	} `json:"notFound"`
}

// findingKinds is a fixed list, because it goes into the rule's id, which no copy can withhold.
var findingKinds = []string{"hostile", "suspicious", "chain", "benign", "detector-error", "context"}

func (a *Agents) finding(f finding) claim.Finding {
	found := claim.Finding{
		Rule: claim.Rule("model/" + f.Kind), Severity: f.Severity, Statement: f.Statement, Quotes: each(f.Quotes, a.locate),
		Author: bundle.ByModel,
	}
	found.Techniques = a.techniques(f.Techniques, found.Quotes)
	for _, absent := range f.NotFound {
		found.Absence = &bundle.Query{
			// Only records with the field count, or any invented field would hold.
			Scope: []bundle.Condition{{Field: absent.Field, Operator: bundle.Prefix, Values: []bundle.Text{""}}},
			Match: []bundle.Condition{{Field: absent.Field, Operator: absent.Operator, Values: []bundle.Text{absent.Value}}},
		}
	}
	return found
}

func (a *Agents) locate(q quote) claim.Quote {
	said := claim.Quote{Record: q.Record, Field: bundle.Text(q.Field), Value: bundle.Text(q.Value)}
	if r := a.view.Case.Record(q.Record); r != nil {
		said, _ = claim.Locate(a.view.Policy, &r.Value, said)
	}
	return said
}

// commonTechniques are ids of ATT&CK's Enterprise matrix that a model may name unaided.
var commonTechniques = strings.Fields(`
	T1003 T1005 T1007 T1012 T1016 T1018 T1020 T1021 T1027 T1033 T1036 T1039 T1040 T1041 T1046 T1047 T1048 T1049 T1053 T1055
	T1056 T1057 T1059 T1068 T1069 T1070 T1071 T1074 T1078 T1082 T1083 T1087 T1090 T1091 T1095 T1098 T1102 T1105 T1106 T1110
	T1112 T1113 T1114 T1127 T1133 T1134 T1135 T1136 T1137 T1140 T1189 T1190 T1195 T1197 T1199 T1203 T1204 T1210 T1213 T1218
	T1219 T1482 T1484 T1485 T1486 T1489 T1490 T1496 T1498 T1499 T1505 T1518 T1528 T1530 T1531 T1534 T1539 T1543 T1546 T1547
	T1548 T1550 T1552 T1553 T1555 T1556 T1557 T1558 T1560 T1562 T1564 T1566 T1567 T1568 T1569 T1570 T1571 T1572 T1573 T1574
	T1595 T1598 T1621`)

// techniques keeps the ids that a quoted record names, and else the common
// technique that an id belongs to. No copy can withhold an id, so a model that
// could choose its seven digits freely could leak a value of the evidence.
func (a *Agents) techniques(ids []string, quotes []claim.Quote) []claim.Technique {
	var kept []claim.Technique
	for _, id := range ids {
		names := func(q claim.Quote) bool {
			r := a.view.Case.Record(q.Record)
			return r != nil && slices.ContainsFunc(r.Value.Fields, func(f bundle.Field) bool {
				return (f.Name == "MitreTechniques" || f.Name == "Technique") && slices.Contains(strings.FieldsFunc(string(f.Value), isSeparator), id)
			})
		}
		switch parent, _, _ := strings.Cut(id, "."); {
		case !bundle.IsTechnique(id):
		case slices.ContainsFunc(quotes, names):
			kept = append(kept, claim.Technique(id))
		case slices.Contains(commonTechniques, parent):
			kept = append(kept, claim.Technique(parent))
		}
	}
	return distinct(kept)
}

func isSeparator(r rune) bool { return strings.ContainsRune(";, ", r) }
