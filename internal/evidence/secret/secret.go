// Package secret knows what keys and passwords look like, so that readers can keep them out of records.
package secret

import (
	"encoding/base64"
	"slices"
	"strings"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// Mask stands in a text where a secret was.
const Mask = "[removed]"

var (
	// A secret's name ends in one of these, once it is folded.
	endings = strings.Fields(`password passwd passphrase pass pwd bindpw rootpw psk secret secretstring token keydata secretkeybase setcredential
		privatekey privatekeypem presharedkey secretkey accesskey accountkey apikey appkey authkey masterkey signingkey encryptionkey`)
	// These endings look like a secret's, but are not.
	ordinaryEndings = strings.Fields(`bypass compass proxypass nopasswd nexttoken pagetoken continuationtoken skiptoken deltatoken synctoken
		clienttoken requesttoken idempotencytoken elevatedtoken`)
	ordinaryKeys = strings.Fields(`publickey pubkey hostkey registrykey regkey cachekey objectkey partitionkey rowkey sortkey foreignkey routingkey idempotencykey`)
	// ordinaryValue is a switch, a count, a mask, a variable's name, a time, a Windows path or message, or the id of an AWS key.
	ordinaryValue = lazyregexp.New(`^((?i:yes|no|true|false|on|off|\(?null\)?|nil|none|unknown|n/a)|\d\d?|[-*?]*|\[removed\].*|\$[A-Z_]+|` +
		`\d{4}-\d\d-\d\d([T ][-+:.\dZ]+)?|[A-Za-z]:\\.*|%%\d+|A[KS]IA[A-Z0-9]{16})$`)
	// code matches text that is run or injected. If that were masked, an intruder could hide a command by calling it a
	// password.
	code = lazyregexp.New("\\$\\(|\\$\\{|`.+`|(?i:%27|%3C).*(%20|\\+|%3[DEde])")
)

func endsInAny(name string, some []string) bool {
	return slices.ContainsFunc(some, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// IsName reports whether a field's name says that it holds a secret.
func IsName(name string) bool {
	name = evidence.Fold(name)
	return endsInAny(name, endings) && !endsInAny(name, ordinaryEndings)
}

// isSettingName is [IsName], but also accepts names such as STRIPE_KEY. IsName does not, since in a log's columns most
// such names are those of ids.
func isSettingName(name string) bool {
	return IsName(name) || len(name) > 4 && strings.EqualFold(name[len(name)-4:], "_key") && !endsInAny(evidence.Fold(name), ordinaryKeys)
}

// IsValue reports whether what stands under a secret's name can be one. The folder in sudo's PWD=/tmp cannot.
func IsValue(name, value string) bool {
	// One key in 64 starts with a slash too, but unlike a path it has capitals and no dot.
	isPath := strings.HasPrefix(value, "/") && (strings.HasSuffix(name, "PWD") && !strings.Contains(name, "_") || strings.EqualFold(name, "pwd") ||
		strings.Contains(value, ".") || value == strings.ToLower(value))
	return !isPath && !strings.HasPrefix(value, "~/") && !strings.HasPrefix(value, "../") && !ordinaryValue.MatchString(value) && !code.MatchString(value)
}

// IsSetting reports whether a variable with that name and value holds a secret.
func IsSetting(name, value string) bool { return isSettingName(name) && IsValue(name, value) }

var (
	// passwordHash matches crypt's forms, also with a shell's backslashes.
	passwordHash = lazyregexp.New(`\$(1|2[abxy]?|5|6|7|g?y|apr1|sha1|md5|argon2i?d?|P|H)\\?\$[./0-9A-Za-z$\\=,+]{20,}|grub\.pbkdf2\.\S+`)
	// privateKey matches a key that is within one value, to its end or the value's.
	privateKey = lazyregexp.New(`(?s)(BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----)(?:[^-]|-[^-]){16,}`)
	// encodedPEM matches PEM that is in base64 once more, as Kubernetes keeps it.
	encodedPEM = lazyregexp.New(encodedBegin + `[0-9A-Za-z+/]{50,}=*`)
	bearer     = lazyregexp.New(`((?:^|(?i:authorization)\W{1,6})(?:Bearer|Basic) )[-\w.~+/]{16,}=*`)
)

const encodedBegin = "LS0tLS1CRUdJTi"

// Without masks the private keys, hashes of passwords, passwords in URLs and secret settings in a text.
func Without(text string) (_ string, changed bool) {
	const shortestSetting, shortestKey = 6, 22
	if len(text) < shortestSetting {
		return text, false
	}
	clean := text
	if len(text) >= shortestKey {
		clean = withoutKeys(text)
	}
	clean = withoutSettings(clean)
	return clean, clean != text
}

func withoutKeys(text string) string {
	if strings.Count(text, "$") >= 2 || strings.Contains(text, "grub.pbkdf2.") {
		text = passwordHash().ReplaceAllLiteralString(text, Mask)
	}
	if strings.Contains(text, "PRIVATE KEY") {
		text = privateKey().ReplaceAllString(text, "${1}"+Mask)
	}
	if strings.Contains(text, "Bearer ") || strings.Contains(text, "Basic ") {
		text = bearer().ReplaceAllString(text, "${1}"+Mask)
	}
	if strings.Contains(text, encodedBegin) {
		text = encodedPEM().ReplaceAllStringFunc(text, func(encoded string) string {
			if start, _ := base64.StdEncoding.DecodeString(encoded[:64]); strings.Contains(string(start), "PRIVATE KEY") {
				return Mask
			}
			return encoded
		})
	}
	return text
}
