// Package lazyregexp compiles a regular expression when it is first used. The readers and checks have about
// a hundred, and to compile them all at the start would take a fifth of a small command's time.
package lazyregexp

import (
	"os"
	"regexp"
	"strings"
	"sync"
)

// A Regexp returns the compiled expression. It is safe for concurrent use.
type Regexp func() *regexp.Regexp

// inTest has a package's tests compile all of its expressions, so that a wrong one cannot wait for a user.
var inTest = len(os.Args) > 0 && strings.HasSuffix(strings.TrimSuffix(os.Args[0], ".exe"), ".test")

// New is [regexp.MustCompile], put off.
func New(expression string) Regexp {
	r := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	if inTest {
		r()
	}
	return r
}

// MatchString is the commonest of the compiled expression's methods.
func (r Regexp) MatchString(s string) bool { return r().MatchString(s) }
