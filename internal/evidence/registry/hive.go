package registry

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"www.velocidex.com/golang/regparser"

	"exhibit/internal/evidence"
)

// A hive wraps regparser, which trusts every count and offset, and silently skips what it cannot read. The wrapper
// bounds its work, and reports each loss.
type hive struct {
	data io.ReaderAt
	out  *evidence.Sink
	// steps is the work left for the whole hive, and allowance the reads left for the current call to the library.
	steps, allowance int
	// overrun is true if the call read past the end of the file.
	overrun bool
}

// readsPerCall also bounds the library's recursion through an index that lists itself.
const readsPerCall = 1 << 19

func newHive(data io.ReaderAt, size int, out *evidence.Sink) *hive {
	return &hive{data: data, out: out, steps: 4*readsPerCall + 2*size}
}

var errDamaged = errors.New("a key or a value there is damaged or missing")

// ReadAt panics when the work runs out, because the library reads on after an error.
func (h *hive) ReadAt(p []byte, offset int64) (int, error) {
	h.steps -= 1 + len(p)/16
	if h.allowance--; h.allowance < 0 || h.steps < 0 {
		panic(errDamaged)
	}
	n, err := h.data.ReadAt(p, offset)
	h.overrun = h.overrun || n < len(p)
	return n, err
}

// guard runs a call to the library, and reports a loss unless the call returns true and read nothing past the end.
func (h *hive) guard(offset int64, call func() (whole bool)) {
	whole := false
	defer func() {
		if recover() != nil || !whole || h.overrun {
			h.out.Lose(fmt.Sprintf("offset %d", offset), errDamaged)
		}
	}()
	h.allowance, h.overrun = readsPerCall, false
	whole = call()
}

type key struct {
	node          *regparser.CM_KEY_NODE
	name, written string
	children      []*key
	listed        bool
}

var profile = regparser.NewRegistryProfile()

// keyAt returns the key in a cell. Its node is nil if the cell holds no key.
func (h *hive) keyAt(offset int64) *key {
	k := &key{listed: true}
	h.guard(offset, func() bool {
		node := profile.HCELL(h, offset).KeyNode()
		if node != nil {
			k = h.keyOf(node)
		}
		return node != nil
	})
	return k
}

func (h *hive) keyOf(node *regparser.CM_KEY_NODE) *key {
	written := regparser.ParseUint64(h, node.Offset+node.Profile.Off_CM_KEY_NODE_LastWriteTime)
	return &key{node: node, name: decodeName(node.Name(), node.Flags()&narrowKey != 0), written: evidence.FileTime(written)}
}

// The flags that say that a name has one byte for each letter.
const narrowKey, narrowValue = 0x20, 0x01

func decodeName(raw string, narrow bool) string {
	encoding := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	if narrow {
		encoding = charmap.ISO8859_1
	}
	name, _ := encoding.NewDecoder().String(raw) // neither decoder fails
	return name
}

func (h *hive) subkeys(k *key) []*key {
	if k.listed {
		return k.children
	}
	k.listed = true
	h.guard(k.node.Offset, func() bool {
		count := int(k.node.SubKeyCounts()[0])
		if count == 0 {
			return true
		}
		for _, node := range k.node.Subkeys() {
			h.allowance = readsPerCall
			k.children = append(k.children, h.keyOf(node))
		}
		return len(k.children) == count
	})
	return k.children
}

type value struct {
	offset     int64
	name, kind string
	data       []string
	raw        []byte
}

func (h *hive) values(k *key, wanted func(name string) bool) (values []value) {
	var nodes []*regparser.CM_KEY_VALUE
	h.guard(k.node.Offset, func() bool {
		nodes = k.node.Values()
		return len(nodes) == int(k.node.ValueList().Count())
	})
	for _, node := range nodes {
		h.guard(node.Offset, func() bool {
			name := cmp.Or(decodeName(node.ValueName(), node.Flags()&narrowValue != 0), "(Default)")
			if !wanted(name) {
				return true
			}
			data := node.ValueData()
			if data.Error != nil || int64(len(data.Data)) < node.DataSize() {
				return false
			}
			data.Data = data.Data[:node.DataSize()]
			values = append(values, value{node.Offset, name, node.TypeString(), texts(data), data.Data})
			return true
		})
	}
	return values
}

// texts returns a value's data as text. What follows a NUL in a string is kept as a further text, since that is a way
// to hide a command.
func texts(v *regparser.ValueData) []string {
	switch v.Type {
	case regparser.REG_SZ, regparser.REG_EXPAND_SZ, regparser.REG_MULTI_SZ:
		return strings.Split(decodeName(string(v.Data[:len(v.Data)&^1]), false), "\x00")
	case regparser.REG_DWORD, regparser.REG_DWORD_BIG_ENDIAN, regparser.REG_QWORD:
		return []string{strconv.FormatUint(v.Uint64, 10)}
	}
	return []string{hex.EncodeToString(v.Data)}
}
