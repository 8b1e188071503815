package party

import (
	"net/netip"
	"slices"
	"strings"
)

// reserved are the blocks that name no machine on the internet, besides the private ones. Those set aside
// for examples are not among them: in evidence, they stand for an outside address that someone has masked.
var reserved = func() (blocks []netip.Prefix) {
	for block := range strings.FieldsSeq("0.0.0.0/8 100.64.0.0/10 192.0.0.0/24 192.88.99.0/24 198.18.0.0/15 240.0.0.0/4 168.63.129.16/32 ::/3 4000::/2 8000::/1") {
		blocks = append(blocks, netip.MustParsePrefix(block))
	}
	return blocks
}()

// IsOutside reports whether text is an address beyond the local network.
func IsOutside[T ~string](text T) bool {
	a, err := netip.ParseAddr(string(text))
	a = a.Unmap()
	return err == nil && a.IsGlobalUnicast() && !a.IsPrivate() && !slices.ContainsFunc(reserved, func(block netip.Prefix) bool { return block.Contains(a.WithZone("")) })
}
