package rewrite

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

const opI32Eqz, opI32Add, opI32Mul, opI32RemU, opGlobalSet = 0x45, 0x6a, 0x6c, 0x70, 0x24

type code []instruction

func (c *code) add(op byte, values ...uint64) *code {
	*c = append(*c, newInstruction(op, values...))
	return c
}

// randomFunction is laid out as Go's are. Its result, in local 2, is a hash of the
// blocks that it went through, and local 3 counts them.
func randomFunction(random *rand.Rand) (c code, targets int) {
	blocks := 1 + random.Uint64N(12)
	c.add(opGlobalGet, 0).add(opLocalSet, 1).add(opBlock, noResult).add(opLoop, noResult)
	var table []uint64
	for n := range blocks {
		c.add(opBlock, noResult)
		table = append(table, slices.Repeat([]uint64{n}, []int{1, 1, 2, 70}[random.IntN(4)])...)
	}
	c.add(opLocalGet, 0).add(opBrTable, table...).add(opEnd)
	for n := range blocks {
		toLoop := blocks - 1 - n
		jump := func(depth uint64) {
			c.add(opI32Const, random.Uint64N(uint64(len(table)+2))).add(opLocalSet, 0).add(opBr, toLoop+depth)
		}
		c.add(opLocalGet, 2).add(opI32Const, 31).add(opI32Mul).add(opI32Const, n+1).add(opI32Add).add(opLocalSet, 2)
		c.add(opLocalGet, 3).add(opI32Const, 1).add(opI32Add).add(opLocalSet, 3)
		c.add(opLocalGet, 3).add(opI32Const, 60).add(opI32Eq).add(opBrIf, toLoop+1)
		for range random.IntN(3) {
			c.add(opBlock, noResult).add(opLocalGet, 2).add(opI32Const, 2+random.Uint64N(5)).add(opI32RemU).add(opI32Eqz).add(opIf, noResult)
			if random.IntN(4) == 0 {
				c.add(opBr, []uint64{1, toLoop + 3}[random.IntN(2)])
			} else {
				jump(2)
			}
			c.add(opEnd).add(opEnd)
		}
		if random.IntN(4) == 0 {
			jump(0)
		}
		c.add(opEnd)
	}
	c.add(opEnd).add(opLocalGet, 2).add(opGlobalSet, 0).add(opLocalGet, 2).add(opEnd)
	return c, len(table)
}

// moduleOf exports its functions by their numbers, and its one global as "last".
func moduleOf(functions ...code) []byte {
	m := module{sections: []*section{
		{1, 1, []byte{0x60, 1, 0x7f, 1, 0x7f}}, {id: functionSection}, {6, 1, []byte{0x7f, 1, opI32Const, 0, opEnd}},
		{exportSection, 1, []byte("\x04last\x03\x00")}, {id: codeSection},
	}}
	for n, c := range functions {
		m.section(functionSection).add([]byte{0})
		m.section(exportSection).add(append(appendSized(nil, fmt.Append(nil, n)), newInstruction(0, uint64(n)).raw...))
		m.bodies = append(m.bodies, body{[]byte{1, 3, 0x7f}, c})
	}
	return m.bytes()
}

func start(t *testing.T, data []byte, err error) api.Module {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	t.Cleanup(func() { _ = runtime.Close(t.Context()) })
	m, err := runtime.Instantiate(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func call(t *testing.T, m api.Module, name any, argument int) uint64 {
	t.Helper()
	results, err := m.ExportedFunction(fmt.Sprint(name)).Call(t.Context(), uint64(argument))
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

func TestRewrittenFunctionsGoTheSameWayFromEveryPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	functions, targets, indices := make([]code, 250), make([]int, 250), make([]uint32, 250)
	for n := range functions {
		functions[n], targets[n] = randomFunction(random)
		if _, ok := takeApart(functions[n]); !ok {
			t.Fatalf("function %d would be left as it is", n)
		}
		indices[n] = uint32(n)
	}
	data := moduleOf(functions...)
	before := start(t, data, nil)
	data, err := ShortenJumps(data)
	if err == nil {
		data, err = AddCompileAhead(data, indices)
	}
	after := start(t, data, err)
	for n := range 3 {
		if call(t, after, fmt.Sprint("compileAhead", n), 0); after.ExportedGlobal("last").Get() != 0 {
			t.Errorf("compileAhead%d ran a function", n)
		}
	}
	for n := range functions {
		for target := range targets[n] + 2 {
			if got, want := call(t, after, n, target), call(t, before, n, target); got != want {
				t.Fatalf("function %d, from %d: got %d, want %d", n, target, got, want)
			}
		}
	}
}

// twoBlocks has what is given in its first, and a jump back in its second.
func twoBlocks(first code, table ...uint64) (c code) {
	c.add(opLoop, noResult).add(opBlock, noResult).add(opBlock, noResult).add(opLocalGet, 0).add(opBrTable, table...).add(opEnd)
	c = append(c, first...)
	return *c.add(opEnd).add(opI32Const, 0).add(opLocalSet, 0).add(opBr, 0).add(opEnd).add(opI32Const, 0).add(opEnd)
}

func TestAJumpForwardIsOneBranch(t *testing.T) {
	data, _ := ShortenJumps(moduleOf(twoBlocks(*new(code).add(opI32Const, 1).add(opLocalSet, 0).add(opBr, 1), 0, 1)))
	if want := moduleOf(twoBlocks(*new(code).add(opBr, 0), 0, 1)); !bytes.Equal(data, want) {
		t.Errorf("got %x, want %x", data, want)
	}
}

func TestOtherShapesAreLeftAlone(t *testing.T) {
	forward := *new(code).add(opI32Const, 1).add(opLocalSet, 0).add(opBr, 1)
	after := func(c *code) code { return twoBlocks(slices.Concat(*c, forward), 0, 1) }
	for name, c := range map[string]code{
		"reads its target":     after(new(code).add(opLocalGet, 0).add(opDrop)),
		"sets no target":       after(new(code).add(opBr, 1)),
		"works out a target":   after(new(code).add(opLocalGet, 1).add(opLocalSet, 0).add(opBr, 1)),
		"a negative target":    after((&code{{op: opI32Const, raw: []byte{opI32Const, 0x7f}}}).add(opLocalSet, 0).add(opBr, 1)),
		"jumps on a condition": after(new(code).add(opLocalGet, 1).add(opI32Const, 1).add(opLocalSet, 0).add(opBrIf, 1)),
		"has its own branch":   after(new(code).add(opBr, 0)),
		"has a second table":   after(new(code).add(opLocalGet, 1).add(opBrTable, 0, 2)),
		"table out of order":   twoBlocks(forward, 1, 0, 1),
		"table lacks a block":  twoBlocks(forward, 1, 1),
		"table leaves":         twoBlocks(forward, 0, 2),
		"inside another loop":  *(&code{newInstruction(opLoop, 0x7f)}).with(twoBlocks(forward, 0, 1)).add(opEnd),
	} {
		if got, err := ShortenJumps(moduleOf(c)); err != nil || !bytes.Equal(got, moduleOf(c)) {
			t.Errorf("%s: it was changed; the error is %v", name, err)
		}
	}
}

func (c *code) with(more code) *code {
	*c = append(*c, more...)
	return c
}

func TestWhatCannotBeReadIsRefused(t *testing.T) {
	whole := moduleOf(twoBlocks(nil, 0, 1))
	for want, data := range map[string][]byte{
		"not a WebAssembly":        []byte("<html>"),
		"cut short":                whole[:len(whole)-1],
		"unknown instruction 0xfd": moduleOf(*new(code).add(0xfd, 0)),
		"instruction 0xfc 8":       moduleOf(*new(code).add(0xfc, 8)),
	} {
		if _, err := ShortenJumps(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
	}
}
