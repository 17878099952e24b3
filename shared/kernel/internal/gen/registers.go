package main

import (
	"fmt"
	"slices"
)

// register is a variable of a kernel, which allocate maps to one of the machine's.
type register struct {
	vector bool
	number int // among the machine's scalar or vector registers
	last   int // the last instruction at which its value matters
	placed bool
}

// allocate numbers the registers by linear scan, and returns how many of each kind it used.
// Nothing is spilled: a kernel that needs more than the machine has is a mistake.
func (k *builder) allocate(maxScalars, maxVectors int) (scalars, vectors int) {
	k.findLastUses()
	held := map[bool][]*register{false: {k.args}}
	k.args.placed = true
	for at, in := range k.code {
		r := in.dst
		if r == nil || r.placed {
			continue
		}
		// An operand that dies here may give its register to the result.
		r.number = slices.IndexFunc(held[r.vector], func(holder *register) bool { return holder.last <= at })
		if r.number < 0 {
			r.number = len(held[r.vector])
			held[r.vector] = append(held[r.vector], nil)
		}
		held[r.vector][r.number], r.placed = r, true
	}
	scalars, vectors = len(held[false]), len(held[true])
	if scalars > maxScalars || vectors > maxVectors {
		panic(fmt.Sprintf("a kernel of %s needs %d scalars and %d vectors", k.Name, scalars, vectors))
	}
	return scalars, vectors
}

// findLastUses keeps a value from outside a loop alive to the loop's end.
func (k *builder) findLastUses() {
	born := map[*register]int{k.args: -1}
	var loops []int
	for at, in := range k.code {
		for _, r := range []*register{in.dst, in.a, in.b} {
			if r == nil {
				continue
			}
			if _, ok := born[r]; !ok {
				born[r] = at
			}
			r.last = at
		}
		switch in.op {
		case opLoop:
			loops = append(loops, at)
		case opEnd:
			start := loops[len(loops)-1]
			loops = loops[:len(loops)-1]
			for r, birth := range born {
				if birth < start && r.last >= start {
					r.last = at
				}
			}
		}
	}
}
