package linux

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/secret"
)

// secretsReader claims the files that are there to hold keys and passwords, before any reader can make records of them.
type secretsReader struct{}

func (secretsReader) Format() string { return "keys or passwords" }

var (
	// keyFile matches the start of a private key, as PEM, PuTTY, age, BIND or a JSON key of a cloud has it.
	keyFile = lazyregexp.New(`\A\s*(-----BEGIN [A-Z0-9 ]*(PRIVATE KEY|Static key)|---- BEGIN SSH2 [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File-|SSH PRIVATE KEY FILE|Private-key-format:|` +
		`(#.*\s+)*AGE-SECRET-KEY-|\{[^{}]*"private_key"\s*:\s*"-----BEGIN)`)
	// passwordLine matches a line of shadow, gshadow, htpasswd, an old passwd, a dump of NT hashes, .pgpass, .netrc or .git-credentials.
	passwordLine = lazyregexp.New(`^([^:\s]+:[^:\s]*:\d*:\d*:\d*:\d*:\d*:\d*:\d*$|[^:\s]+:!*(\$\w+\$|\{S?SHA\})[^:\s]+(:|$)|[-\w.]+:[./0-9A-Za-z]{13}(:\d+:\d+:|$)|` +
		`[^:]+:\d+:[0-9A-Fa-fX]{32}:[0-9A-Fa-f]{32}:|[-\w.*]+:(\d{4,5}|\*):[-\w*]+:[-\w*]+:\S+$|machine \S+.* password \S|\w+://[^\s:/]+:[^\s@]+@\S+$)`)
)

func (secretsReader) Recognises(f *evidence.File) bool {
	lines := firstSettings(f)
	lines = lines[:min(len(lines), 8)]
	return keyFile().Match(evidence.Head(f.Text(), 1<<10)) || atLeastHalf(lines, func(line string) bool { return len(line) < 1<<10 && passwordLine.MatchString(line) })
}

func (secretsReader) Read(context.Context, *evidence.File, *evidence.Sink) error {
	return errors.New("it holds keys or passwords, which never become records")
}

// secretsRemoved is the name under which a file's report lists masked secrets.
const secretsRemoved = "(keys and passwords)"

// withoutPassword masks the whole value of NAME=VALUE if it is a secret, whatever spaces and signs it has.
func withoutPassword(out *evidence.Sink, setting string) string {
	name, value, _ := strings.Cut(setting, "=")
	if !secret.IsSetting(strings.TrimSpace(name), strings.Trim(value, " \t\"'")) {
		return setting
	}
	out.Remove(secretsRemoved)
	return name + "=" + secret.Mask
}

var assignment = lazyregexp.New(`(?:"(?:[^"\\]|\\.)*"|'[^']*'|\S)+`)

// withoutPasswords masks each secret variable in a unit's Environment.
func withoutPasswords(out *evidence.Sink, variables string) string {
	return assignment().ReplaceAllStringFunc(variables, func(variable string) string {
		inner := strings.Trim(variable, `"'`)
		if clean := withoutPassword(out, inner); clean != inner {
			return clean
		}
		return variable
	})
}

// maskKey follows private keys through the messages of an export, and masks their lines in place.
func maskKey(out *evidence.Sink, keys *secret.Blocks, fields []bundle.Field, message string) {
	for i, f := range fields {
		if string(f.Name) != message {
			continue
		}
		if clean, changed := keys.Without(string(f.Value)); changed {
			fields[i].Value = bundle.Text(cmp.Or(clean, secret.Mask))
			out.Remove(secretsRemoved)
		}
	}
}
