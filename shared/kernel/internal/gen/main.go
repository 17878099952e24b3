// Command gen writes the vector kernels into the current folder.
//
// Each kernel is written once, in weights.go, dense.go, rows.go and attention.go, as calls that record the
// instructions of ir.go. A back end per instruction set translates them.
package main

import (
	"fmt"
	"log"
	"os"

	"shiwake/shared/kernel/internal/spec"
)

func main() {
	for name, content := range files() {
		if err := os.WriteFile(name, content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func files() map[string][]byte {
	var web []target
	for _, t := range spec.Wasm {
		web = append(web, target{Target: t, attentionRows: 4, fenced: true})
	}
	return map[string][]byte{
		"avx2_amd64.s":      assemble(target{Target: spec.AVX2, attentionRows: 4}, "runAVX2", amd64For),
		"avx512_amd64.s":    assemble(target{Target: spec.AVX512VNNI, attentionRows: 8, fusesShorts: true}, "runAVX512", amd64For),
		"neon_arm64.s":      assemble(target{Target: spec.NEON, attentionRows: 8, dotsByLane: true}, "runNEON", arm64For),
		"wasm/simd128.wasm": module(web[0]),
		"wasm/relaxed.wasm": module(web...),
	}
}

type kernel struct {
	id   spec.Kernel
	name string
	*builder
}

func kernelsFor(t target) (all []kernel) {
	add := func(id spec.Kernel, name string, write func(*builder)) {
		k := &builder{target: t, args: &register{}}
		write(k)
		all = append(all, kernel{id, name, k})
	}
	add(spec.Pack, "pack", func(k *builder) {
		k.Lanes = min(k.Lanes, spec.Chunk/4) // a vector must not be longer than a chunk
		k.packWeights()
	})
	add(spec.Quantize, "quantize", (*builder).quantize)
	add(spec.Multiply, "multiply", func(k *builder) { k.multiply(1) })
	add(spec.MultiplyTwo, "multiplyTwo", func(k *builder) { k.multiply(2) })
	add(spec.Norm, "norm", (*builder).norm)
	add(spec.GELU, "gelu", func(k *builder) { k.gelu(false) })
	add(spec.Gate, "gate", func(k *builder) { k.gelu(true) })
	add(spec.Rotate, "rotate", (*builder).rotate)
	add(spec.ShortenPairs, "shortenPairs", (*builder).shortenPairs)
	add(spec.ShortenValues, "shortenValues", (*builder).shortenValues)
	add(spec.Attend, "attend", func(k *builder) { k.attend(1) })
	add(spec.AttendTwo, "attendTwo", func(k *builder) { k.attend(2) })
	add(spec.Dots, "dots", (*builder).dots)
	switch t.Target {
	case spec.SIMD128:
		add(spec.Widen, "widen", (*builder).widen)
	case spec.RelaxedDot:
		add(spec.Probe, "probe", (*builder).probe)
	}
	return all
}

func lookUp[T any](table map[op]T, o op) T {
	entry, ok := table[o]
	if !ok {
		panic(fmt.Sprintf("the back end lacks operation %d", o))
	}
	return entry
}
