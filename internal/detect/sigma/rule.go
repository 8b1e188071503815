package sigma

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
)

// A Rule is one Sigma document: a rule that matches events, a correlation or a filter.
type Rule struct {
	// ID is the rule's UUID in lower case, or else a digest of its text. Only a UUID may be sealed: a bundle shows rule
	// ids even when it withholds all else, and a digest would let anyone confirm a guess at a private rule's text.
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

	// fields has the keys of the fields that the rule wants a reader to see.
	fields      []string
	logSource   logSource
	condition   *node
	correlation *correlation
	filter      *filter
	// names are its id and its name, by which others refer to it.
	names     []string
	isBuiltin bool
}

func (r *Rule) matchesEvents() bool { return r.correlation == nil && r.filter == nil }

// IsFilter reports whether the rule is a filter, which only silences others.
func (r *Rule) IsFilter() bool { return r.filter != nil }

// HasUUID reports whether the rule's ID is its author's, and so tells nothing of its text.
func (r *Rule) HasUUID() bool { return IsUUID(r.ID) }

// IsUUID reports whether an id is a UUID in lower case.
func IsUUID(id string) bool { return uuid.MatchString(id) }

type document struct {
	Title, ID, Name, Description, Status, Level, Action, Taxonomy string
	Author, FalsePositives, Tags, Fields                          list
	Generate                                                      bool
	LogSource                                                     logSource
	Detection, Correlation, Filter                                yaml.Node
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
	uuid          = lazyregexp.New(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	errCollection = errors.New("rule collections (action:) are not supported, so the rest of the file is left out")
)

func oneLine(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }

func parseRule(text string) (*Rule, error) {
	var d document
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&d); err != nil {
		return nil, fmt.Errorf("it is not a rule in YAML: %s", oneLine(err))
	}
	r := &Rule{
		ID: strings.ToLower(d.ID), Title: cmp.Or(d.Title, d.Name), Description: strings.TrimSpace(d.Description), Status: d.Status,
		Author: strings.Join(d.Author, ", "), Level: cmp.Or(bundle.Level(strings.ToLower(d.Level)), bundle.Medium),
		FalsePositives: d.FalsePositives, Text: text, logSource: d.LogSource.folded(),
	}
	switch {
	case !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF):
		return nil, errors.New("a second document must start with --- on a line of its own")
	case d.Action != "":
		return nil, errCollection
	case !d.Correlation.IsZero() && (!d.Detection.IsZero() || !d.Filter.IsZero()):
		return nil, errors.New("a correlation cannot have a detection or a filter too")
	case d.Taxonomy != "" && !strings.EqualFold(d.Taxonomy, "sigma"):
		return nil, fmt.Errorf("its field names are those of the taxonomy %q, not Sigma's", d.Taxonomy)
	case strings.EqualFold(d.Status, "unsupported"):
		return nil, errors.New("its own status is unsupported")
	case r.Title == "":
		return nil, errors.New("it has no title")
	case !slices.Contains(bundle.Levels, r.Level):
		return nil, fmt.Errorf("unknown level %q", d.Level)
	}
	r.names = slices.Compact(slices.DeleteFunc([]string{spelled(d.ID), spelled(d.Name)}, func(name string) bool { return name == "" }))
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
	return r, r.parseBody(&d)
}

func (r *Rule) parseBody(d *document) (err error) {
	switch {
	case !d.Correlation.IsZero():
		if r.correlation, err = parseCorrelation(&d.Correlation, d.Generate); err != nil {
			return fmt.Errorf("correlation: %w", err)
		}
	case !d.Filter.IsZero() && d.Detection.IsZero():
		if err := r.parseFilter(&d.Filter); err != nil {
			return fmt.Errorf("filter: %w", err)
		}
	case len(r.logSource.feeds()) == 0:
		return fmt.Errorf("no log is read for its log source (product %q, category %q, service %q)", d.LogSource.Product, d.LogSource.Category, d.LogSource.Service)
	default:
		r.condition, err = parseDetection(&d.Detection, len(r.Text), r.logSource)
	}
	return err
}
