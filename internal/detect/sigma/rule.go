package sigma

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"exhibit/bundle"
)

// A Rule is one Sigma rule.
type Rule struct {
	// ID is the rule's UUID in lower case, or else a digest of its text. Only a UUID may
	// be sealed: a bundle shows rule ids even when it withholds all else, and a digest tests a guess.
	ID                         string
	Title, Description, Status string
	// Author must be credited wherever a match is shown.
	Author string
	// Level is medium if the rule gives none.
	Level          bundle.Level
	FalsePositives []string
	// Techniques are ATT&CK ids as the rule has them, such as T1059.001.
	Techniques []string
	// Text is the rule's YAML.
	Text string
	// File is the name of the source that it is from.
	File string

	// fields has the keys of those that it wants a reader to see.
	fields    []string
	logSource logSource
	condition *node
}

// HasUUID reports whether the rule's ID is its author's, and so tells nothing of its text.
func (r *Rule) HasUUID() bool { return IsUUID(r.ID) }

// IsUUID reports whether an id is a UUID in lower case.
func IsUUID(id string) bool { return uuid.MatchString(id) }

type document struct {
	Title, ID, Description, Status, Level, Action, Taxonomy string
	Author, FalsePositives, Tags, Fields                    list
	LogSource                                               logSource
	Detection, Correlation, Filter                          yaml.Node
}

// A list may be written as one string.
type list []string

func (l *list) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		*l = list{n.Value}
		return nil
	}
	return n.Decode((*[]string)(l))
}

var (
	uuid          = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	errCollection = errors.New("rule collections (action:) are not supported, so the rest of the file is left out")
)

func parseRule(text string) (*Rule, error) {
	var d document
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&d); err != nil {
		return nil, fmt.Errorf("it is not a rule in YAML: %s", strings.Join(strings.Fields(err.Error()), " "))
	}
	r := &Rule{
		ID: strings.ToLower(d.ID), Title: d.Title, Description: strings.TrimSpace(d.Description), Status: d.Status,
		Author: strings.Join(d.Author, ", "), Level: cmp.Or(bundle.Level(strings.ToLower(d.Level)), bundle.Medium),
		FalsePositives: d.FalsePositives, Text: text, logSource: d.LogSource.folded(),
	}
	switch {
	case !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF):
		return nil, errors.New("a second document must start with --- on a line of its own")
	case d.Action != "":
		return nil, errCollection
	case !d.Correlation.IsZero():
		return nil, errors.New("correlation rules are not supported")
	case !d.Filter.IsZero() && d.Detection.IsZero():
		return nil, errors.New("filter documents are not supported, so the rules it names run unfiltered")
	case d.Taxonomy != "" && !strings.EqualFold(d.Taxonomy, "sigma"):
		return nil, fmt.Errorf("its field names are those of the taxonomy %q, not Sigma's", d.Taxonomy)
	case strings.EqualFold(d.Status, "unsupported"):
		return nil, errors.New("its own status is unsupported")
	case d.Title == "":
		return nil, errors.New("it has no title")
	case !slices.Contains(bundle.Levels, r.Level):
		return nil, fmt.Errorf("unknown level %q", d.Level)
	case len(r.logSource.feeds()) == 0:
		return nil, fmt.Errorf("Exhibit reads no log for its log source (product %q, category %q, service %q)", d.LogSource.Product, d.LogSource.Category, d.LogSource.Service)
	}
	if !r.HasUUID() {
		r.ID = fmt.Sprintf("sigma/%.16x", sha256.Sum256([]byte(text)))
	}
	for _, tag := range d.Tags {
		id, ok := strings.CutPrefix(strings.ToUpper(tag), "ATTACK.")
		if ok && bundle.IsTechnique(id) && !slices.Contains(r.Techniques, id) {
			r.Techniques = append(r.Techniques, id)
		}
	}
	r.fields = keysOf(d.Fields[:min(len(d.Fields), mostQuotes)])
	var err error
	r.condition, err = parseDetection(&d.Detection, len(text), r.logSource)
	return r, err
}
