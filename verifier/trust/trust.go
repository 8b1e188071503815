// Package trust reads the keys that a reader trusts: an OpenSSH allowed_signers
// file, as ssh-keygen(1) describes it, or a .pub file.
package trust

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"exhibit/bundle"
)

// Signers is a list of trusted keys. A nil list trusts nobody.
type Signers []signer

// A signer is one line of a trust file. Its fields are exported so that a list can go to the
// module as JSON, with its dates already placed in the reader's zone.
type signer struct {
	Name string
	// Key is in SSH's wire format. It is nil for a line that trusts nobody.
	Key           []byte
	Namespaces    []string
	After, Before time.Time
}

// ErrRetired is wrapped by the error for a key whose valid-before has passed.
var ErrRetired = errors.New("nothing proves an earlier time")

// defaultNamespaces are what a line with no namespaces option is trusted for. OpenSSH would trust it for
// all of them, and then any sealer whom the reader trusts could also approve cases and issue warrants.
var defaultNamespaces = []string{bundle.NamespaceSeal, bundle.NamespacePage, bundle.NamespaceLog, bundle.NamespaceErasure}

// Parse reads a trust file. Dates that do not end in Z are taken in zone. A line
// that it cannot read is an error, since it may have been meant to limit a key.
func Parse(file []byte, zone *time.Location) (Signers, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil {
		return nil, err
	}
	if bytes.Contains(text, []byte("PRIVATE KEY-----")) {
		return nil, errors.New("that is a private key; give its public half, the .pub file")
	}
	if bytes.HasPrefix(text, []byte("COVER SHEET")) {
		return nil, errors.New("that is a cover sheet; give a file of its ssh-ed25519 lines, as it says, or give it to verify.html")
	}
	var list Signers
	for i, line := range strings.Split(string(text), "\n") {
		// Files that were joined keep their byte order marks, which would hide a #.
		if line = strings.TrimSpace(strings.TrimLeft(line, "\ufeff")); line == "" || line[0] == '#' {
			continue
		}
		s, err := parseLine(line, zone)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		list = append(list, s)
	}
	if len(list) == 0 {
		return nil, errors.New("it holds no key")
	}
	return list, nil
}

func parseLine(line string, zone *time.Location) (signer, error) {
	s := signer{Namespaces: defaultNamespaces}
	if strings.Contains(line, "\r") {
		return s, errors.New("its lines end in a carriage return alone; save it with LF or CRLF")
	}
	key, comment, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
	isPub := err == nil && len(options) == 0
	if isPub {
		s.Name = comment
	} else {
		s.Name, line = cutPrincipals(line)
		key, comment, options, _, err = ssh.ParseAuthorizedKey([]byte(line))
	}
	if err != nil {
		return s, errors.New(`it is neither "NAME [OPTIONS] ssh-ed25519 AAAA…" nor a public key`)
	}
	if optionInName.MatchString(s.Name) {
		return s, errors.New("a name must come before the options")
	}
	if optionInComment.MatchString(comment) {
		return s, errors.New("the options must come before the key; after it, they would limit nothing")
	}
	if isPub || namesSomebody(s.Name) {
		s.Key = key.Marshal()
	}
	return s, s.setOptions(options, zone)
}

// An option that is taken for a name or a comment would leave the key without its limit.
var (
	optionInComment = regexp.MustCompile(`(?i)(namespaces|valid-after|valid-before)=`)
	optionInName    = regexp.MustCompile(optionInComment.String() + `|="|(^|,)@?(cert-authority|revoked)($|,)`)
)

// namesSomebody is false for a list of names that excludes each of its own, such as "alice,!*".
// ssh-keygen trusts such a line for nobody.
func namesSomebody(principals string) bool {
	patterns := strings.Split(principals, ",")
	return slices.ContainsFunc(patterns, func(p string) bool { return p != "" && p[0] != '!' && matches(patterns, p) })
}

func cutPrincipals(line string) (principals, rest string) {
	if quoted, ok := strings.CutPrefix(line, `"`); ok {
		principals, rest, _ = strings.Cut(quoted, `"`)
		return principals, rest
	}
	if at := strings.IndexAny(line, " \t"); at >= 0 {
		return line[:at], line[at:]
	}
	return line, ""
}

func (s *signer) setOptions(options []string, zone *time.Location) error {
	var seen []string
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		if name = strings.ToLower(name); slices.Contains(seen, name) {
			return fmt.Errorf("option %q is given twice", name)
		}
		seen = append(seen, name)
		if strings.EqualFold(option, "cert-authority") {
			s.Key = nil // it vouches for certificates, and a seal is never made with one
		} else if err := s.setOption(name, value, zone); err != nil {
			return err
		}
	}
	if !s.Before.IsZero() && !s.Before.After(s.After) {
		return errors.New("valid-before is not later than valid-after")
	}
	return nil
}

func (s *signer) setOption(name, quoted string, zone *time.Location) (err error) {
	value := strings.ReplaceAll(quoted, `"`, "")
	switch name {
	case "namespaces":
		s.Namespaces = strings.Split(value, ",")
	case "valid-after":
		s.After, err = parseTime(value, zone)
	case "valid-before":
		s.Before, err = parseTime(value, zone)
	default:
		return fmt.Errorf("unknown option %q", name)
	}
	if quoted != `"`+value+`"` {
		return fmt.Errorf("option %q needs a value in double quotes", name)
	}
	return err
}

func parseTime(value string, zone *time.Location) (time.Time, error) {
	digits, utc := strings.CutSuffix(strings.Replace(strings.ToUpper(value), "UTC", "Z", 1), "Z")
	if utc {
		zone = time.UTC
	}
	if n := len(digits); n == 8 || n == 12 || n == 14 {
		if t, err := time.ParseInLocation("20060102150405"[:n], digits, zone); err == nil && t.Unix() > 0 {
			return t.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time of the form YYYYMMDD[HHMM[SS]][Z]", value)
}

// Lookup returns the reader's name for a key that may sign in namespace at the
// given time. The error says why it may not.
func (list Signers) Lookup(key ssh.PublicKey, namespace string, at time.Time) (string, error) {
	err := errors.New("is not among the keys that you trust")
	if len(list) == 0 {
		err = errors.New("cannot be placed, because you have given no key to trust")
	}
	wire := key.Marshal()
	for _, s := range list {
		switch {
		case !bytes.Equal(s.Key, wire):
		case !matches(s.Namespaces, namespace) && errors.Is(err, ErrRetired): // an earlier line's reason is the more useful
		case !matches(s.Namespaces, namespace):
			err = fmt.Errorf("is trusted, but not for %s", namespace)
		case at.IsZero() && (!s.After.IsZero() || !s.Before.IsZero()):
			err = errors.New("is trusted only for a period, and no time was given")
		case at.Before(s.After):
			err = fmt.Errorf("is trusted only from %s", s.After.UTC().Format(time.RFC3339))
		case !s.Before.IsZero() && at.Truncate(time.Second).After(s.Before):
			err = fmt.Errorf("was trusted only until %s, and %w", s.Before.UTC().Format(time.RFC3339), ErrRetired)
		default:
			return s.Name, nil
		}
	}
	return "", err
}

// Blocks reports whether a review is a rejection by a key that any line trusts to review, or once did.
// A reviewer's leaving must not lift their rejection, and the worst that a thief of the key can do with
// one is to hold a case back. For the same reason, a line's period is ignored if no time is given.
func (list Signers) Blocks(r *bundle.HumanReview, at time.Time) bool {
	wire := r.Signer.Marshal()
	return !r.Approves && slices.ContainsFunc(list, func(s signer) bool {
		return bytes.Equal(s.Key, wire) && matches(s.Namespaces, bundle.NamespaceReview) && (at.IsZero() || !at.Before(s.After))
	})
}

// OpenSSH's patterns have * and ?, and no classes, escapes or separators.
var (
	literal      = strings.NewReplacer(`\`, `\\`, `[`, `\[`, "/", "\x00")
	literalSlash = strings.NewReplacer("/", "\x00")
)

// matches applies a pattern list, in which a negated match overrides the rest.
func matches(patterns []string, name string) bool {
	found := false
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if ok, _ := path.Match(literal.Replace(pattern), literalSlash.Replace(name)); ok {
			if negated {
				return false
			}
			found = true
		}
	}
	return found
}
