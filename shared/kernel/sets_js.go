package kernel

import (
	"slices"
	"unsafe"

	"shiwake/shared/kernel/internal/spec"
)

// runModule is the export of wasm/relaxed.wasm or wasm/simd128.wasm, whichever the loader chose.
// That module shares this one's memory.
//
//go:wasmimport kernel run
func runModule(id int32, args unsafe.Pointer)

func inModule(t spec.Target) *Set {
	first := int32(slices.Index(spec.Wasm, t)) * int32(spec.Kernels)
	return &Set{t, func(kernel spec.Kernel, args unsafe.Pointer) { runModule(first+int32(kernel), args) }}
}

// vectorSets asks the module for a dot product outside the defined range, whose result shows how
// the runtime computes it. That decides only which set is fastest; their results are the same.
func vectorSets() []*Set {
	simd128, dot, pairs := inModule(spec.SIMD128), inModule(spec.RelaxedDot), inModule(spec.RelaxedPairs)
	probe := [4]int32{-1, -1, -1, -1}
	dot.run(spec.Probe, unsafe.Pointer(&probe))
	switch probe[0] {
	case -1: // Nothing ran: this is the SIMD128 module.
		return []*Set{simd128}
	case 4 * 255 * 127, 4 * -1 * 127: // VNNI and Arm, which sum four products at once.
		return []*Set{dot, pairs, simd128}
	}
	return []*Set{pairs, dot, simd128}
}
