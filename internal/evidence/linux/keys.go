package linux

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"strings"

	"exhibit/internal/evidence"
)

// keysReader reads authorized_keys. A file with one public key in it looks the same.
type keysReader struct{}

func (keysReader) Format() string { return "SSH public keys (authorized_keys)" }

// Selects marks the reader as [evidence.Selective], because a record has only a key's fingerprint, which is what sshd
// logs.
func (keysReader) Selects() {}

// keyOptions tell options from the hosts that start a line of known_hosts.
var keyOptions = setOf(`agent-forwarding cert-authority command environment expiry-time from no-agent-forwarding no-port-forwarding
	no-pty no-user-rc no-x11-forwarding permitlisten permitopen port-forwarding principals pty no-touch-required verify-required
	restrict tunnel user-rc x11-forwarding`)

func (keysReader) Recognises(f *evidence.File) bool {
	return atLeastHalf(firstSettings(f), func(line string) bool {
		_, isKey := parseKey("", line)
		return isKey
	})
}

func (keysReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	return evidence.EachLineInStretches(ctx, f, out, func(out *evidence.Sink, position, line string) error {
		if isComment(line) {
			out.Skipped++
		} else if r, isKey := parseKey(position, line); isKey {
			return add(out, r)
		} else {
			out.Lose(position, errors.New("it is not a public key"))
		}
		return nil
	})
}

// parseKey parses a line. Of the key itself it checks only that it names its own type, so that old and future types are
// read too.
func parseKey(position, line string) (r evidence.Record, isKey bool) {
	line = trimBlanks(line)
	end := 0
	if first := strings.IndexAny(line, "=, \t"); first > 0 && keyOptions[strings.ToLower(line[:first])] {
		for ; end < len(line) && line[end] != ' ' && line[end] != '\t'; end++ {
			if line[end] == '"' {
				end += 1 + endOfQuoted(line[end+1:])
			}
		}
	}
	options := line[:min(end, len(line))]
	kind, rest := nextWord(line[len(options):])
	encodedKey, comment := nextWord(rest)
	key, err := base64.StdEncoding.DecodeString(encodedKey)
	if err != nil || len(key) <= 4+len(kind) || int(key[3]) != len(kind) || string(key[4:4+len(kind)]) != kind || kind == "" {
		return r, false
	}
	sum := sha256.Sum256(key)
	r = newRecord(KindEvent, position, "linux/authorized_keys", 6)
	r.Put("KeyType", kind)
	r.Put("Fingerprint", "SHA256:"+base64.RawStdEncoding.EncodeToString(sum[:]))
	r.Put("Comment", comment)
	r.Put("Options", options)
	if _, command, found := strings.Cut(options, `command="`); found {
		r.Put("CommandLine", strings.ReplaceAll(command[:endOfQuoted(command)], `\"`, `"`))
	}
	return r, true
}
