package alerts

import (
	"strings"
	"unicode"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/evidence/incident"
)

// A signal is a set of things that a record says about its entity.
type signal uint16

const (
	malicious signal = 1 << iota
	incriminated
	attacker
	compromised
	controlling
	loaded
	threatFamily
	suspectVerdict
	suspectLevel
	suspectRole
	ratedHigh
	testTool
	cleared
	impacted

	// One strong signal is enough to call an attack. Weak ones need company.
	strong = malicious | incriminated | attacker | compromised | controlling | loaded | threatFamily
	weak   = suspectVerdict | suspectLevel | suspectRole | ratedHigh
)

func (s signal) has(any signal) bool { return s&any != 0 }

// A sign is a signal that makes a finding by itself.
type sign struct {
	signal   signal
	rule     claim.Rule
	field    bundle.Text
	severity bundle.Level
	// says is the finding's statement, with a %s for a count of records.
	says string
}

var signs = []sign{
	{malicious, "verdict/malicious", "LastVerdict", bundle.High, "The detector's last verdict is Malicious, in %s."},
	{incriminated, "suspicion/incriminated", "SuspicionLevel", bundle.High, "The detector marks an entity as incriminated, in %s."},
	{attacker, "role/attacker", "Roles", bundle.High, "The detector names an entity as the attacker, in %s."},
	{compromised, "role/compromised", "Roles", bundle.High, "The detector names an entity as compromised, in %s."},
	{controlling, "role/command-and-control", "Roles", bundle.High, "The detector names an entity as used for command and control, in %s."},
	{loaded, "role/loaded", "Roles", bundle.High, "The detector names an entity as loaded by a process that an attacker controls, in %s."},
	{threatFamily, "family/threat", "ThreatFamily", bundle.High, "The detector names a threat family, in %s."},
	{suspectVerdict, "verdict/suspicious", "LastVerdict", bundle.Medium, "The detector's last verdict is Suspicious, in %s."},
	{suspectLevel, "suspicion/suspicious", "SuspicionLevel", bundle.Low, "The detector marks an entity as suspicious, in %s."},
	{suspectRole, "role/suspicious", "Roles", bundle.Low, "The detector gives an entity a suspicious role, in %s."},
	{ratedHigh, "severity/high", "Severity", bundle.Medium, "The detector rates its alert high or above, in %s."},
	{testTool, "family/test", "ThreatFamily", bundle.Informational, "The threat family is a test file or an attack simulator, in %s."},
	{cleared, "verdict/no-threat", "LastVerdict", bundle.Informational, "The detector's last verdict is that it found no threat, in %s."},
}

func rulesOf(signals signal) []claim.Rule {
	var rules []claim.Rule
	for _, s := range signs {
		if s.signal.has(signals) {
			rules = append(rules, s.rule)
		}
	}
	return rules
}

// The EICAR test file, and the families of Cymulate's attack simulator. They are
// matched whole, since an attacker can choose much of a name.
var testFamilies = []string{"EICAR_Test_File", "CymRan", "Cymulion", "CymulateRansomTest"}

// eicarSHA256 is that of the test file's 68 bytes. A file's name would be the attacker's to choose.
const eicarSHA256 = "275a021bbfb6489e54d471899f7db9d1663fc695ec2fe2a2c4538aabf651fd0f"

// These stand for an organisation's own block list, not for a known threat.
var blockListFamilies = []string{"CustomEnterpriseBlock", "CustomEnterpriseBlockOnly", "CustomCertEnterpriseBlock"}

var roles = map[string]signal{
	"attacker": attacker, "compromised": compromised, "commandandcontrol": controlling, "loaded": loaded, "suspicious": suspectRole, "attacked": impacted,
}

func (a *Agents) signalsOf(r *bundle.Record) signal {
	var s signal
	when := func(value bundle.Text, word string, then signal) {
		if is(value, word) {
			s |= then
		}
	}
	for _, f := range r.Fields {
		switch f.Name {
		case "LastVerdict":
			when(f.Value, "Malicious", malicious)
			when(f.Value, "Suspicious", suspectVerdict)
			when(f.Value, "NoThreatsFound", cleared)
		case "SuspicionLevel":
			when(f.Value, "Incriminated", incriminated)
			when(f.Value, "Suspicious", suspectLevel)
		case "Severity":
			if !is(r.Get("Level"), "evidence") && is(f.Value, "High", "Critical", "Fatal") {
				s |= ratedHigh
			}
		case "Role", "Roles":
			for role := range strings.FieldsFuncSeq(strings.ToLower(string(f.Value)), isSeparator) {
				s |= roles[role]
			}
		case "EvidenceRole":
			when(f.Value, "Impacted", impacted)
		case "ThreatFamily":
			s |= a.familySignal(r, f.Value)
		}
	}
	return s
}

func (a *Agents) familySignal(r *bundle.Record, family bundle.Text) signal {
	switch {
	case is(family, testFamilies...):
		return testTool
	case is(family, blockListFamilies...), is(family, `\N`):
		return 0
	case !a.Policy.QuoteHolds(r, bundle.Quote{Field: "ThreatFamily", Value: family}):
		// A placeholder such as "?" or "NaN" cannot be quoted, and one such quote would discredit the whole finding.
		return 0
	}
	return threatFamily
}

// field returns an export's name for one of GUIDE's columns, in a case that is not GUIDE's.
func (a *Agents) field(column bundle.Text) bundle.Text {
	if name, differs := exportNames[column]; differs && a.Record(1).Kind == incident.Kind {
		return name
	}
	return column
}

var exportNames = map[bundle.Text]bundle.Text{"Roles": "Role", "MitreTechniques": "Technique"}

// isSeparator splits a list that is written in one value, as JSON or otherwise.
func isSeparator(r rune) bool { return strings.ContainsRune(";,|[]\"'\\", r) || unicode.IsSpace(r) }
