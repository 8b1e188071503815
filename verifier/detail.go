package verifier

import (
	"fmt"
	"strconv"
	"strings"

	"exhibit/bundle"
)

func pass(id, format string, args ...any) Check {
	return Check{ID: id, Result: Pass, Detail: fmt.Sprintf(format, args...)}
}

func fail(id, format string, args ...any) Check {
	return Check{ID: id, Result: Fail, Detail: fmt.Sprintf(format, args...)}
}

func unknown(id, format string, args ...any) Check {
	return Check{ID: id, Result: Unknown, Detail: fmt.Sprintf(format, args...)}
}

// withheld is an unknown whose only cause is a withheld part.
func withheld(id, format string, args ...any) Check {
	c := unknown(id, format, args...)
	c.needsWithheld = true
	return c
}

// sentence turns an error's text into a sentence. A leading file name keeps its case.
func sentence(text string) string {
	if first, _, _ := strings.Cut(text, " "); strings.Contains(first, ".") {
		return "Member " + text + "."
	}
	return strings.ToUpper(text[:1]) + text[1:] + "."
}

func numbers(list []int) string { return bundle.List(list, strconv.Itoa) }

func names(list []string) string { return bundle.List(list, func(s string) string { return s }) }
