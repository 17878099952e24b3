package main

import (
	"unsafe"

	"shiwake/shared/kernel/internal/spec"
)

// packWeights interleaves the chunks of a group's rows and adds spec.WeightOffset.
// Whatever it reads, every byte that it writes is in 0…127.
func (k *builder) packWeights() {
	var a spec.PackArgs
	n := spec.Chunk / k.Vector()
	in, out := k.argument(unsafe.Offsetof(a.In)), k.argument(unsafe.Offsetof(a.Out))
	stride := k.argument(unsafe.Offsetof(a.Stride))
	ones := everyField(4)
	k.repeat(k.argument(unsafe.Offsetof(a.Chunks)), 1, func() {
		row := k.offset(in, 0)
		for i := range k.Rows {
			w := k.load(row, 0, n)
			raised := k.binary(opAnd, k.binary(opXor, w, k.bits(spec.WeightOffset*ones)), k.bits(127*ones))
			k.store(out, i*n, raised)
			k.emit(opAddScalar, row, row, stride, 0)
		}
		k.advance(spec.Chunk, in)
		k.advance(k.Rows*spec.Chunk, out)
	})
}

// widen copies chunks of weights into 16 bits each.
func (k *builder) widen() {
	var a spec.RowArgs
	in, out := k.argument(unsafe.Offsetof(a.In)), k.argument(unsafe.Offsetof(a.Out))
	k.repeat(k.argument(unsafe.Offsetof(a.Rows)), k.Rows, func() {
		half := k.Vector() / 2
		for i := range k.Rows * spec.Chunk / half {
			k.store(out, i, vec{k.emit(opLoadWidened, newVector(), in, nil, i*half)})
		}
		k.advance(k.Rows*spec.Chunk, in)
		k.advance(2*k.Rows*spec.Chunk, out)
	})
}

// probe replaces its argument, a vector, with the dot product of that vector and bytes of 127.
func (k *builder) probe() {
	sum := k.filled(1, 0)
	k.addDot(opAddDotQuads, sum, k.load(k.args, 0, 1), k.bits(127*everyField(4)))
	k.store(k.args, 0, sum)
}
