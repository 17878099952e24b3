package main

import (
	"encoding/binary"
	"math"
	"slices"

	"shiwake/shared/kernel/internal/spec"
)

// Codes from the WebAssembly binary format.
const (
	wasmBlock        = 0x02
	wasmLoop         = 0x03
	wasmEnd          = 0x0b
	wasmBranchIf     = 0x0d
	wasmCallIndirect = 0x11
	wasmGet          = 0x20
	wasmSet          = 0x21
	wasmLoad32       = 0x28
	wasmNoResult     = 0x40
	wasmConst32      = 0x41
	wasmEqual        = 0x46
	wasmLess         = 0x48
	wasmNotLess      = 0x4e
	wasmAdd32        = 0x6a
	wasmVector       = 0xfd // prefix of the codes in wasmCodes
	wasmNarrow       = 0x85

	wasmFunctionType = 0x60
	wasmFunctionRef  = 0x70
	wasmV128         = 0x7b
	wasmI32          = 0x7f
)

var wasmCodes = map[op]int{
	opLoad: 0x00, opLoadWidened: 0x02, opSplat: 0x09, opStore: 0x0b, opConstant: 0x0c, opStoreShorts: 0x5b,
	opAnd: 0x4e, opXor: 0x51, opAdd16: 0x8e, opSub16: 0x91, opShiftLeft: 0xab, opAdd32: 0xae, opSub32: 0xb1,
	opSqrt: 0xe3, opAdd: 0xe4, opSub: 0xe5, opMul: 0xe6, opDiv: 0xe7, opMin: 0xea, opMax: 0xeb, opToFloat: 0xfa,
	opDotShorts: 0xba, opDotPairs: 0x112, opAddDotQuads: 0x113,
}

// wasm is bytes of a module.
type wasm []byte

func (w *wasm) bytes(b ...byte) { *w = append(*w, b...) }

// unsigned appends LEB128 numbers. Single-byte codes are their own encoding.
func (w *wasm) unsigned(numbers ...int) {
	for _, n := range numbers {
		*w = binary.AppendUvarint(*w, uint64(n))
	}
}

// constant pushes n ≥ 0, in signed LEB128.
func (w *wasm) constant(n int) {
	w.bytes(wasmConst32)
	for ; n >= 0x40; n >>= 7 {
		w.bytes(byte(n) | 0x80)
	}
	w.bytes(byte(n))
}

func (w *wasm) sized(content []byte) {
	w.unsigned(len(content))
	w.bytes(content...)
}

func (w *wasm) section(id byte, write func(w *wasm)) {
	var content wasm
	write(&content)
	w.bytes(id)
	w.sized(content)
}

// module imports engine.memory and exports run(id, args), where id counts through each target's
// kernels in turn. A kernel that the module lacks does nothing.
func module(targets ...target) []byte {
	const run, nothing = 0, 1
	bodies := []wasm{
		run:     {0, wasmGet, 1, wasmGet, 0, wasmCallIndirect, 1, 0, wasmEnd},
		nothing: {0, wasmEnd},
	}
	table := slices.Repeat([]int{nothing}, len(spec.Wasm)*int(spec.Kernels))
	for _, t := range targets {
		for _, k := range kernelsFor(t) {
			body := wasmBody(k.builder)
			index := slices.IndexFunc(bodies, func(other wasm) bool { return slices.Equal(other, body) })
			if index < 0 {
				index, bodies = len(bodies), append(bodies, body)
			}
			table[slices.Index(spec.Wasm, t.Target)*int(spec.Kernels)+int(k.id)] = index
		}
	}

	w := wasm("\x00asm\x01\x00\x00\x00")
	w.section(1, func(w *wasm) { // types: run's, and a kernel's
		w.bytes(2, wasmFunctionType, 2, wasmI32, wasmI32, 0, wasmFunctionType, 1, wasmI32, 0)
	})
	w.section(2, func(w *wasm) { // imports: a memory of any size
		w.bytes(1)
		w.sized([]byte("engine"))
		w.sized([]byte("memory"))
		w.bytes(2, 0, 0)
	})
	w.section(3, func(w *wasm) { // each function's type
		w.sized(append([]byte{0}, slices.Repeat([]byte{1}, len(bodies)-1)...))
	})
	w.section(4, func(w *wasm) { w.unsigned(1, wasmFunctionRef, 0, len(table)) })
	w.section(7, func(w *wasm) { // exports
		w.bytes(1)
		w.sized([]byte("run"))
		w.bytes(0, run)
	})
	w.section(9, func(w *wasm) { // the table's contents
		w.unsigned(1, 0, wasmConst32, 0, wasmEnd, len(table))
		w.unsigned(table...)
	})
	w.section(10, func(w *wasm) {
		w.unsigned(len(bodies))
		for _, body := range bodies {
			w.sized(body)
		}
	})
	return w
}

// wasmBody makes each constant once, at the top: in a loop, V8 would build it every time round.
func wasmBody(k *builder) wasm {
	scalars, vectors := k.allocate(math.MaxInt, math.MaxInt)
	var constants []int
	for _, in := range k.code {
		if in.op == opConstant && !slices.Contains(constants, in.imm) {
			constants = append(constants, in.imm)
		}
	}
	f := wasmFunction{firstVector: scalars, firstConstant: scalars + vectors, constants: constants}
	f.unsigned(2, scalars-1, wasmI32, vectors+len(constants), wasmV128)
	for i, c := range constants {
		f.vector(opConstant)
		f.bytes(slices.Repeat(binary.LittleEndian.AppendUint32(nil, uint32(c)), 4)...)
		f.unsigned(wasmSet, f.firstConstant+i)
	}
	for _, in := range k.code {
		f.translate(in)
		if in.dst != nil {
			f.unsigned(wasmSet, f.local(in.dst))
		}
	}
	f.bytes(wasmEnd)
	return f.wasm
}

// wasmFunction's locals are the scalars, of which the first is the parameter, then the vectors,
// then the constants.
type wasmFunction struct {
	wasm
	firstVector, firstConstant int
	constants                  []int
}

func (f *wasmFunction) local(r *register) int {
	if r.vector {
		return f.firstVector + r.number
	}
	return r.number
}

func (f *wasmFunction) get(registers ...*register) {
	for _, r := range registers {
		f.unsigned(wasmGet, f.local(r))
	}
}

func (f *wasmFunction) vector(o op, immediates ...int) {
	f.bytes(wasmVector)
	f.unsigned(lookUp(wasmCodes, o))
	f.unsigned(immediates...)
}

// translate leaves the instruction's result, if it has one, on the stack.
func (f *wasmFunction) translate(in instruction) {
	const alignment, sub32 = 2, wasmAdd32 + 1
	withImmediate := func(code byte) {
		f.get(in.a)
		f.constant(in.imm)
		f.bytes(code)
	}
	switch in.op {
	case opArgument:
		f.get(in.a)
		f.unsigned(wasmLoad32, alignment, in.imm)
	case opOffset:
		withImmediate(wasmAdd32)
	case opAddScalar:
		f.get(in.a, in.b)
		f.bytes(wasmAdd32)
	case opNumber:
		f.constant(in.imm)
	case opLoop:
		f.bytes(wasmBlock, wasmNoResult)
		withImmediate(wasmLess)
		f.bytes(wasmBranchIf, 0, wasmLoop, wasmNoResult)
	case opEnd:
		withImmediate(sub32)
		f.unsigned(wasmSet, f.local(in.a))
		withImmediate(wasmNotLess)
		f.bytes(wasmBranchIf, 0, wasmEnd, wasmEnd)
	case opBlock:
		f.bytes(wasmBlock, wasmNoResult)
	case opEndBlock:
		f.bytes(wasmEnd)
	case opLeave:
		f.get(in.a)
		f.bytes(wasmConst32, byte(-in.imm)&0x7f, wasmEqual, wasmBranchIf, 0)
	case opLoad, opSplat, opLoadWidened:
		f.get(in.a)
		f.vector(in.op, alignment, in.imm)
	case opStore:
		f.get(in.a, in.b)
		f.vector(in.op, alignment, in.imm)
	case opStoreShorts:
		f.get(in.a, in.b, in.b)
		f.bytes(wasmVector)
		f.unsigned(wasmNarrow)
		f.vector(in.op, alignment, in.imm, 0)
	case opPrefetch: // WebAssembly has none.
	case opConstant:
		f.unsigned(wasmGet, f.firstConstant+slices.Index(f.constants, in.imm))
	case opShiftLeft:
		f.get(in.a)
		f.constant(in.imm)
		f.vector(in.op)
	case opSqrt, opToFloat:
		f.get(in.a)
		f.vector(in.op)
	case opMin, opMax, opDotPairs: // These take their operands the other way round.
		f.get(in.b, in.a)
		f.vector(in.op)
	case opAddDotQuads:
		f.get(in.b, in.a, in.dst)
		f.vector(in.op)
	default:
		f.get(in.a, in.b)
		f.vector(in.op)
	}
}
