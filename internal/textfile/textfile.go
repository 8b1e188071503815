// Package textfile reads the short files that people write by hand.
package textfile

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Small is the limit for a key, a trust file or a policy.
const Small = 1 << 20

// Read returns a file's text, decoded as its byte-order mark says. The file may be a pipe.
func Read(path string, limit int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	if len(text) > limit {
		return nil, fmt.Errorf("%s: it is larger than the limit of %d KiB", path, limit>>10)
	}
	return text, err
}
