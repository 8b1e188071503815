package files

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// ReadWhole returns the bytes of a file, which may be a pipe. One that is over the limit is refused unread, where its size is known.
func ReadWhole(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	if info.Size() <= limit {
		data.Grow(int(info.Size()) + bytes.MinRead)
		_, err = data.ReadFrom(io.LimitReader(f, limit+1))
	}
	if max(info.Size(), int64(data.Len())) > limit {
		return nil, fmt.Errorf("%s: it is larger than the limit of %d MiB", path, limit>>20)
	}
	return data.Bytes(), err
}
