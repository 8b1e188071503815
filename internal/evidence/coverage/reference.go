package coverage

import (
	"strings"

	"exhibit/bundle"
)

// A reference is a file that the evidence was judged by, and that is no evidence itself. A case lists
// its references after its evidence, as sources that gave no record. Their Format starts with one of these.
const (
	IntelFormat = "threat intelligence: "
	RulesFormat = "Sigma rules: "
	// UnusableFormat is no file's. Its reference lists the rules that were given and could not be used.
	UnusableFormat = "unusable Sigma rules"
)

// MatchedHeading starts a part, among the rules that matched, that has the indicators which did.
const MatchedHeading = "# The indicators that matched, from the file with the SHA-256 "

// IsIndicators reports whether a text among the rules that matched is such a part.
func IsIndicators(rule bundle.Text) bool { return strings.HasPrefix(string(rule), MatchedHeading) }

// IsReference is false of a source that is withheld.
func IsReference(s *bundle.Source) bool {
	f := &s.File.Value
	gaveNothing := s.Read == 0 && f.Records == 0 && s.Status == bundle.WhollyRead && s.Original == nil
	return gaveNothing && (f.Format == UnusableFormat || strings.HasPrefix(string(f.Format), IntelFormat) || strings.HasPrefix(string(f.Format), RulesFormat))
}

// Evidence returns a case's sources without its references.
func Evidence(c *bundle.Case) []bundle.Source {
	sources := c.Intake.Sources
	for c.Format >= 2 && len(sources) > 0 && IsReference(&sources[len(sources)-1]) {
		sources = sources[:len(sources)-1]
	}
	return sources
}

// References returns those of a case whose Format starts so.
func References(c *bundle.Case, format string) (files []bundle.File) {
	for _, s := range c.Intake.Sources[len(Evidence(c)):] {
		if strings.HasPrefix(string(s.File.Value.Format), format) {
			files = append(files, s.File.Value)
		}
	}
	return files
}

// LeftOut follows a reference's counts in its Reason, if some of what it holds could not be used.
const LeftOut = "; left out: "
