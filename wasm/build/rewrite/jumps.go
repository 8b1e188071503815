package rewrite

import "slices"

// ShortenJumps undoes the worst of how Go compiles a function, which is to one
// loop around a table of its basic blocks:
//
//	loop  block block block  local.get 0  br_table  end … end … end …  end
//
// Every jump, even to the next line, puts its target in local 0 and goes back
// to that table. A browser takes each for a turn of a hot loop as long as the
// function, and sets about optimising code that runs once. That takes the
// processor away from the check itself.
//
// Here a jump forward becomes one branch, and each place that is jumped back to
// gets a loop and a table of its own. The blocks keep their code, order and
// numbers, and a function of any other shape is left as it is.
func ShortenJumps(data []byte) ([]byte, error) {
	m, err := readModule(data)
	if err != nil {
		return nil, err
	}
	for n, b := range m.bodies {
		if f, ok := takeApart(b.code); ok {
			w := writer{function: f, ends: f.loopEnds()}
			w.loop(0, len(f.blocks)-1)
			m.bodies[n].code = slices.Concat(f.before, w.out, f.after)
		}
	}
	return m.bytes(), nil
}

// loopEnds gives the last block of the loop that starts at each block, or -1.
// Loops that would overlap are lengthened until they nest.
func (f *function) loopEnds() []int {
	ends := slices.Repeat([]int{-1}, len(f.blocks))
	for from, block := range f.blocks {
		for _, s := range block {
			if to := f.blockAt(s.target); s.kind == jump && to <= from {
				ends[to] = from
			}
		}
	}
	for first := range ends {
		for inner := first; inner <= ends[first]; inner++ {
			ends[first] = max(ends[first], ends[inner])
		}
	}
	return ends
}

// A label is an open block or loop. A branch to it reaches any of the basic blocks
// from first to last, by way of a table if isTable.
type label struct {
	first, last int
	isTable     bool
}

type writer struct {
	*function
	ends []int
	open []label // the innermost last
	out  []instruction
}

func (w *writer) add(op byte, values ...uint64) { w.out = append(w.out, newInstruction(op, values...)) }

func (w *writer) aimAt(target uint64) {
	w.add(opI32Const, target)
	w.add(opLocalSet, 0)
}

// loop writes the basic blocks from first to last behind a table.
func (w *writer) loop(first, last int) {
	parts := []label{{first, first, false}}
	for n := first + 1; n <= last; n = parts[len(parts)-1].last + 1 {
		parts = append(parts, label{n, max(n, w.ends[n]), w.ends[n] >= n})
	}
	w.add(opLoop, noResult)
	w.open = append(w.open, label{first, last, true})
	for _, part := range slices.Backward(parts) {
		w.add(opBlock, noResult)
		w.open = append(w.open, part)
	}
	w.table(parts)
	for _, part := range parts {
		if part.isTable {
			w.aimAt(w.start(part.first)) // for the block before, which runs on into the loop
		}
		w.add(opEnd)
		if w.open = w.open[:len(w.open)-1]; part.isTable {
			w.loop(part.first, part.last)
		} else {
			w.block(part.first)
		}
	}
	w.add(opEnd)
	w.open = w.open[:len(w.open)-1]
}

// table branches to the part that holds the target in local 0.
func (w *writer) table(parts []label) {
	var labels []uint64
	base := w.start(parts[0].first)
	for n, part := range parts[1:] {
		for uint64(len(labels)) < w.start(part.first)-base {
			labels = append(labels, uint64(n))
		}
	}
	w.add(opLocalGet, 0)
	if base > 0 {
		w.add(opI32Const, base)
		w.add(opI32Sub)
	}
	w.add(opBrTable, append(labels, uint64(len(parts)-1))...)
}

func (w *writer) block(n int) {
	for _, s := range w.blocks[n] {
		switch s.kind {
		case plain:
			w.out = append(w.out, s.instruction)
		case exit:
			w.add(s.op, s.depth+uint64(len(w.open))+s.target)
		case jump:
			to := w.blockAt(s.target)
			for out := range len(w.open) {
				if l := w.open[len(w.open)-1-out]; l.first <= to && to <= l.last {
					if l.isTable {
						w.aimAt(s.target)
					}
					w.add(opBr, s.depth+uint64(out))
					break
				}
			}
		}
	}
}
