package rewrite

import (
	"encoding/binary"
	"fmt"
)

const (
	opBlock, opLoop, opIf, opElse, opEnd = 0x02, 0x03, 0x04, 0x05, 0x0b
	opBr, opBrIf, opBrTable, opReturn    = 0x0c, 0x0d, 0x0e, 0x0f
	opCall, opCallIndirect, opDrop       = 0x10, 0x11, 0x1a
	opLocalGet, opLocalSet, opGlobalGet  = 0x20, 0x21, 0x23
	opI32Const, opI64Const               = 0x41, 0x42
	opI32Eq, opI32Sub                    = 0x46, 0x6b

	noResult = 0x40 // a block's type
	signBit  = 0x40 // of a constant's last byte
)

type instruction struct {
	op     byte
	values []uint64
	raw    []byte
}

// newInstruction takes no negative constant.
func newInstruction(op byte, values ...uint64) instruction {
	raw := []byte{op}
	if op == opBrTable {
		raw = binary.AppendUvarint(raw, uint64(len(values)-1))
	}
	for _, v := range values {
		raw = binary.AppendUvarint(raw, v)
	}
	if last := len(raw) - 1; op == opI32Const && raw[last]&signBit != 0 {
		raw = append(raw[:last], raw[last]|0x80, 0)
	}
	return instruction{op, values, raw}
}

func (i instruction) is(op byte, value uint64) bool { return i.op == op && i.values[0] == value }

// isCount is true of an i32.const that is not negative.
func (i instruction) isCount() bool { return i.op == opI32Const && i.raw[len(i.raw)-1]&signBit == 0 }

// labels returns where an instruction may branch to, counted from the innermost block.
func (i instruction) labels() []uint64 {
	if i.op == opBr || i.op == opBrIf || i.op == opBrTable {
		return i.values
	}
	return nil
}

// instruction refuses one that Go does not write, since its length is not known.
func (r *reader) instruction() instruction {
	start := r.rest
	i, count := instruction{op: r.take(1)[0]}, uint64(0)
	switch op := i.op; {
	case op <= 0x01, op == opElse, op == opEnd, op == opReturn, op == opDrop, op == 0x1b, 0x45 <= op && op <= 0xc4: // also select and arithmetic
	case opBlock <= op && op <= opIf, op == opBr, op == opBrIf, op == opCall, opLocalGet <= op && op <= 0x24, 0x3f <= op && op <= opI64Const:
		count = 1 // also variables and the memory's size
	case op == opCallIndirect, 0x28 <= op && op <= 0x3e: // loads and stores
		count = 2
	case op == opBrTable:
		count = r.number() + 1
	case op == 0x43: // f32.const
		r.take(4)
	case op == 0x44: // f64.const
		r.take(8)
	case op == 0xfc:
		switch second := r.number(); {
		case second == 10: // memory.copy
			count = 2
		case second == 11: // memory.fill
			count = 1
		case second > 7: // the first eight convert floats
			r.err = fmt.Errorf("unknown instruction 0xfc %d", second)
		}
	default:
		r.err = fmt.Errorf("unknown instruction %#x", op)
	}
	for ; count > 0 && r.err == nil; count-- {
		i.values = append(i.values, r.number())
	}
	i.raw = start[:len(start)-len(r.rest)]
	return i
}
