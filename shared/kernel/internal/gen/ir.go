package main

import (
	"math"

	"shiwake/shared/kernel/internal/spec"
)

type op int

const (
	// Scalars, which hold addresses and counts.
	opArgument  op = iota // dst = the argument at offset imm
	opOffset              // dst = a + imm
	opAddScalar           // dst = a + b
	opNumber              // dst = imm
	opLoop                // while a ≥ imm {
	opEnd                 // a -= imm }
	opBlock               // {
	opLeave               // leaves the block if a is −imm
	opEndBlock            // }

	// Memory, at address a + imm.
	opLoad
	opSplat       // one 32-bit word into every lane
	opLoadWidened // unsigned bytes into 16 bits each; Shorts only
	opStore       // of b
	opStoreShorts // of b's lanes, which fit in 16 bits, as half a vector; spoils b
	opPrefetch

	// Vectors.
	opConstant // imm in every lane
	opAdd
	opSub
	opMul
	opDiv
	opSqrt
	opMin // b if a is NaN
	opMax // b if a is NaN
	opToFloat
	opAnd
	opXor
	opShiftLeft // by imm
	opAdd32
	opSub32
	opAdd16
	opSub16
	opDotPairs     // dst = sums of two products of 7-bit a and signed bytes b, in 16 bits
	opDotShorts    // dst = sums of two products of 16-bit a and b, in 32 bits
	opAddDotShorts // dst += the same
	opAddDotQuads  // dst += sums of four products of 7-bit a and signed bytes b
	opAddDotLane   // the same, with lane imm of a standing in every lane
)

type instruction struct {
	op        op
	dst, a, b *register
	imm       int
}

// vec is a bundle of vectors that go through the same operations, interleaved, which hides their
// latency. A bundle of one combines with every member of a longer one.
type vec []*register

// builder records one kernel for one target.
type builder struct {
	target
	args   *register // points to the kernel's arguments
	code   []instruction
	counts []*register // of the open loops
}

// target adds what the generator needs to know about an instruction set.
type target struct {
	spec.Target
	attentionRows int  // keys, or features of values, in a tile of attention
	fusesShorts   bool // has opAddDotShorts
	dotsByLane    bool // has opAddDotLane
	fenced        bool // has opBlock
}

func (k *builder) emit(o op, dst, a, b *register, imm int) *register {
	k.code = append(k.code, instruction{o, dst, a, b, imm})
	return dst
}

func (k *builder) argument(offset uintptr) *register {
	return k.emit(opArgument, &register{}, k.args, nil, int(offset))
}

func (k *builder) floatArgument(offset uintptr) vec { return k.splat(k.args, int(offset)) }

func (k *builder) number(n int) *register { return k.emit(opNumber, &register{}, nil, nil, n) }

func (k *builder) offset(p *register, by int) *register {
	return k.emit(opOffset, &register{}, p, nil, by)
}

func (k *builder) advance(by int, pointers ...*register) {
	for _, p := range pointers {
		k.emit(opOffset, p, p, nil, by)
	}
}

// stride advances p by the argument at offset.
func (k *builder) stride(p *register, offset uintptr) {
	k.emit(opAddScalar, p, p, k.argument(offset), 0)
}

// panels returns n pointers, starting at one argument and as far apart as another says.
func (k *builder) panels(n int, first, stride uintptr) []*register {
	pointers := []*register{k.argument(first)}
	for i := 1; i < n; i++ {
		pointers = append(pointers, k.emit(opAddScalar, &register{}, pointers[i-1], k.argument(stride), 0))
	}
	return pointers
}

// repeat runs body while count is at least step, and takes step from it each time.
func (k *builder) repeat(count *register, step int, body func()) {
	k.emit(opLoop, nil, count, nil, step)
	k.counts = append(k.counts, count)
	body()
	k.counts = k.counts[:len(k.counts)-1]
	k.emit(opEnd, nil, count, nil, step)
}

// steps unrolls n steps of a loop's sums. The compiler in Node 20 and 22 would run all their loads
// first, and spill them, so for WebAssembly a branch that is never taken stands between the steps.
func (k *builder) steps(n int, body func(step int)) {
	fence := func(o op, step int) {
		if k.fenced {
			k.emit(o, nil, k.counts[len(k.counts)-1], nil, step)
		}
	}
	fence(opBlock, 0)
	for step := range n {
		if step > 0 {
			fence(opLeave, step)
		}
		body(step)
	}
	fence(opEndBlock, 0)
}

// unrolled works through count items, n at a time and then singly.
func (k *builder) unrolled(count *register, n int, body func(n int)) {
	k.repeat(count, n, func() { body(n) })
	k.repeat(count, 1, func() { body(1) })
}

func newVector() *register { return &register{vector: true} }

// load reads n consecutive vectors, starting at the given vector after p.
func (k *builder) load(p *register, at, n int) (v vec) {
	for i := range n {
		v = append(v, k.emit(opLoad, newVector(), p, nil, (at+i)*k.Vector()))
	}
	return v
}

func (k *builder) store(p *register, at int, v vec) {
	for i, r := range v {
		k.emit(opStore, nil, p, r, (at+i)*k.Vector())
	}
}

// loadEach reads the same vector of several panels.
func (k *builder) loadEach(panels []*register, at int) (v vec) {
	for _, p := range panels {
		v = append(v, k.load(p, at, 1)...)
	}
	return v
}

func (k *builder) storeEach(panels []*register, at int, v vec) {
	for i, p := range panels {
		k.store(p, at, v[i:i+1])
	}
}

func (k *builder) splat(p *register, bytes int) vec {
	return vec{k.emit(opSplat, newVector(), p, nil, bytes)}
}

func (k *builder) bits(word uint32) vec {
	return vec{k.emit(opConstant, newVector(), nil, nil, int(word))}
}

func (k *builder) float(x float32) vec { return k.bits(math.Float32bits(x)) }

// filled returns n separate vectors of x, to accumulate into.
func (k *builder) filled(n int, x float32) (v vec) {
	for range n {
		v = append(v, k.float(x)...)
	}
	return v
}

func (k *builder) unary(o op, a vec, imm int) (v vec) {
	for _, r := range a {
		v = append(v, k.emit(o, newVector(), r, nil, imm))
	}
	return v
}

func (k *builder) binary(o op, a, b vec) (v vec) {
	for i := range max(len(a), len(b)) {
		v = append(v, k.emit(o, newVector(), a[i%len(a)], b[i%len(b)], 0))
	}
	return v
}

// update is total = total o x, in place. For min and max, a NaN in x leaves total as it is.
func (k *builder) update(o op, total, x vec) {
	for i := range max(len(total), len(x)) {
		t, a, b := total[i%len(total)], total[i%len(total)], x[i%len(x)]
		if o == opMin || o == opMax {
			a, b = b, a
		}
		k.emit(o, t, a, b, 0)
	}
}

// addDot adds to each of sums the dot product, of kind o, of a single a and its member of b.
func (k *builder) addDot(o op, sums, a, b vec) {
	switch {
	case o == opDotPairs:
		k.update(opAdd16, sums, k.binary(o, a, b))
	case o == opAddDotShorts && !k.fusesShorts:
		k.update(opAdd32, sums, k.binary(opDotShorts, a, b))
	default:
		for i, sum := range sums {
			k.emit(o, sum, a[0], b[i], 0)
		}
	}
}

func (k *builder) add(a, b vec) vec { return k.binary(opAdd, a, b) }
func (k *builder) sub(a, b vec) vec { return k.binary(opSub, a, b) }
func (k *builder) mul(a, b vec) vec { return k.binary(opMul, a, b) }
func (k *builder) div(a, b vec) vec { return k.binary(opDiv, a, b) }
func (k *builder) min(a, b vec) vec { return k.binary(opMin, a, b) }
func (k *builder) max(a, b vec) vec { return k.binary(opMax, a, b) }
func (k *builder) abs(a vec) vec    { return k.binary(opAnd, a, k.bits(1<<31-1)) }
