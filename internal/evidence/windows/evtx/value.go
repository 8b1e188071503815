package evtx

import (
	"bytes"
	"fmt"
	"iter"
	"math"
	"strconv"

	"exhibit/internal/evidence/wintext"
)

const (
	typeNull = iota
	typeString
	typeANSI
	typeInt8
	typeUint8
	typeInt16
	typeUint16
	typeInt32
	typeUint32
	typeInt64
	typeUint64
	typeFloat32
	typeFloat64
	typeBool
	typeBinary
	typeGUID
	typeSize
	typeFileTime
	typeSystemTime
	typeSID
	typeHex32
	typeHex64

	typeXML   = 0x21
	flagArray = 0x80
)

var widths = [flagArray]int{
	typeInt8: 1, typeUint8: 1, typeInt16: 2, typeUint16: 2, typeInt32: 4, typeUint32: 4, typeInt64: 8, typeUint64: 8,
	typeFloat32: 4, typeFloat64: 8, typeBool: 4, typeGUID: 16, typeFileTime: 8, typeSystemTime: 16, typeHex32: 4, typeHex64: 8,
}

// items yields the items of an array, of which there is at least one, or else the value itself.
func items(kind int, b []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		item, rest := kind&^flagArray, b
		if kind == item || len(b) == 0 {
			yield(b)
			return
		}
		if item == typeString {
			rest = b[:len(b)&^1]
		}
		for more := true; more; more = len(rest) > 0 {
			width := itemWidth(item, rest)
			if !yield(rest[:width]) {
				return
			}
			rest = rest[width:]
		}
	}
}

// itemWidth returns the bytes of an array's first item, including a string's closing zero. If it cannot tell, it takes
// all that is left.
func itemWidth(kind int, b []byte) int {
	width := widths[kind]
	switch {
	case kind == typeANSI:
		width = bytes.IndexByte(b, 0) + 1
	case kind == typeString:
		for width = 2; width < len(b) && le.Uint16(b[width-2:]) != 0; {
			width += 2
		}
	case kind == typeSID && len(b) > 1:
		width = 8 + 4*int(b[1])
	}
	if width == 0 || width > len(b) {
		return len(b)
	}
	return width
}

// appendValue writes a value as Windows does, or in hexadecimal if it does not fit its type.
func appendValue(text []byte, kind int, b []byte) []byte {
	if kind == typeNull || len(b) == 0 {
		return text
	}
	if width := widths[kind]; width != 0 && width != len(b) {
		kind = typeBinary
	}
	switch kind {
	case typeString:
		for b = b[:len(b)&^1]; len(b) > 0 && le.Uint16(b[len(b)-2:]) == 0; {
			b = b[:len(b)-2]
		}
		return wintext.AppendUTF16(text, b)
	case typeANSI:
		return append(text, bytes.TrimRight(b, "\x00")...)
	case typeInt8, typeInt16, typeInt32, typeInt64:
		spare := 64 - 8*len(b)
		return strconv.AppendInt(text, int64(unsigned(b)<<spare)>>spare, 10)
	case typeUint8, typeUint16, typeUint32, typeUint64:
		return strconv.AppendUint(text, unsigned(b), 10)
	case typeFloat32:
		return strconv.AppendFloat(text, float64(math.Float32frombits(le.Uint32(b))), 'g', -1, 32)
	case typeFloat64:
		return strconv.AppendFloat(text, math.Float64frombits(le.Uint64(b)), 'g', -1, 64)
	case typeBool:
		return strconv.AppendBool(text, unsigned(b) != 0)
	case typeGUID:
		return appendGUID(text, (*[16]byte)(b))
	case typeHex32, typeHex64, typeSize:
		if len(b) <= 8 {
			return strconv.AppendUint(append(text, "0x"...), unsigned(b), 16)
		}
	case typeFileTime:
		return wintext.AppendTime(text, le.Uint64(b))
	case typeSystemTime:
		part := func(i int) uint16 { return le.Uint16(b[2*i:]) }
		return fmt.Appendf(text, "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ", part(0), part(1), part(3), part(4), part(5), part(6), part(7))
	case typeSID:
		if len(b) >= 8 && len(b) == 8+4*int(b[1]) {
			return appendSID(text, b)
		}
	}
	for _, c := range b {
		text = append(text, hexDigits[c>>4], hexDigits[c&15])
	}
	return text
}

const hexDigits = "0123456789ABCDEF"

// guidPlaces says where in its text each byte of a GUID goes. The first three groups are little-endian.
var guidPlaces = [16]uint8{7, 5, 3, 1, 12, 10, 17, 15, 20, 22, 25, 27, 29, 31, 33, 35}

func appendGUID(text []byte, guid *[16]byte) []byte {
	start := len(text)
	text = append(text, "{00000000-0000-0000-0000-000000000000}"...)
	own := text[start:]
	for i, at := range &guidPlaces {
		own[at], own[at+1] = hexDigits[guid[i]>>4], hexDigits[guid[i]&15]
	}
	return text
}

func appendSID(text, b []byte) []byte {
	var authority uint64
	for _, c := range b[2:8] {
		authority = authority<<8 | uint64(c)
	}
	text = strconv.AppendUint(append(text, "S-"...), uint64(b[0]), 10)
	text = strconv.AppendUint(append(text, '-'), authority, 10)
	for b = b[8:]; len(b) > 0; b = b[4:] {
		text = strconv.AppendUint(append(text, '-'), uint64(le.Uint32(b)), 10)
	}
	return text
}

func unsigned(b []byte) (n uint64) {
	switch len(b) {
	case 4:
		return uint64(le.Uint32(b))
	case 8:
		return le.Uint64(b)
	}
	for i, c := range b {
		n |= uint64(c) << (8 * i)
	}
	return n
}
