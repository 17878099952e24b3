package main

import (
	"math"
	"unsafe"

	"shiwake/shared/kernel/internal/spec"
)

// dotOp is the target's product of weights and activations.
func (k *builder) dotOp() op {
	return [...]op{spec.Quads: opAddDotQuads, spec.Pairs: opDotPairs, spec.Shorts: opAddDotShorts}[k.Product]
}

// quantize writes one panel in the layout that spec.QuantizedHeader describes.
func (k *builder) quantize() {
	var a spec.RowArgs
	peaks, widest := k.filled(2, 0), k.filled(2, 0)
	in := k.argument(unsafe.Offsetof(a.In))
	k.repeat(k.argument(unsafe.Offsetof(a.Rows)), spec.Chunk, func() {
		var sums vec // of the first two of every four rows, and of the last two
		for i := range spec.Chunk / 2 {
			row := i/2*4 + i%2
			x := k.abs(append(k.load(in, row, 1), k.load(in, row+2, 1)...))
			k.update(opMax, peaks, x)
			if sums == nil {
				sums = x
			} else {
				k.update(opAdd, sums, x)
			}
		}
		k.update(opMax, widest, sums)
		k.advance(spec.Chunk*k.Vector(), in)
	})
	scale := k.boundScale(k.max(
		k.mul(k.max(peaks[:1], peaks[1:]), k.float(1.0/spec.ActivationLimit)),
		k.mul(k.max(widest[:1], widest[1:]), k.float(1.0/spec.SumLimit))))
	inverse := k.div(k.float(1), scale)

	perWord := spec.Chunk / k.Steps()
	offsets := k.bits(spec.WeightOffset * everyField(perWord))
	excess := k.filled(1, 0)
	header := k.argument(unsafe.Offsetof(a.Out))
	k.store(header, 0, scale)
	in, out := k.argument(unsafe.Offsetof(a.In)), k.offset(header, spec.QuantizedHeader*k.Vector())
	k.repeat(k.argument(unsafe.Offsetof(a.Rows)), spec.Chunk, func() {
		sum := excess
		if k.Product == spec.Pairs {
			sum = k.filled(1, 0)
		}
		for step := range k.Steps() {
			word := k.pack(k.mul(k.load(in, step*perWord, perWord), inverse), perWord)
			k.store(out, step, word)
			k.addDot(k.dotOp(), sum, offsets, word)
		}
		if k.Product == spec.Pairs {
			k.store(out, k.Steps(), sum)
		}
		k.advance(spec.Chunk*k.Vector(), in)
		k.advance(k.ChunkVectors()*k.Vector(), out)
	})
	k.store(header, 1, k.binary(opSub32, k.bits(0), excess))
}

func (k *builder) boundScale(scale vec) vec {
	return k.min(k.max(scale, k.float(spec.MinScale)), k.float(spec.MaxScale))
}

// everyField has a 1 in each of a word's 2 or 4 fields.
func everyField(fields int) uint32 { return math.MaxUint32 / uint32(1<<(32/fields)-1) }

// pack rounds x and makes its members the signed fields of one word. Missing members are zero.
// Adding half of each field's range stops a negative field borrowing from the next.
func (k *builder) pack(x vec, fields int) vec {
	width := 32 / fields
	halves := everyField(fields) << (width - 1)
	x = k.add(x, k.float(spec.Rounder))
	word, surplus := x[:1], math.Float32bits(spec.Rounder)
	for i := 1; i < len(x); i++ {
		word = k.binary(opAdd32, word, k.unary(opShiftLeft, x[i:i+1], i*width))
		surplus += math.Float32bits(spec.Rounder) << (i * width)
	}
	return k.binary(opXor, k.binary(opAdd32, word, k.bits(halves-surplus)), k.bits(halves))
}

// multiply computes tiles of Rows outputs for the tokens of one or two panels.
func (k *builder) multiply(panels int) {
	var a spec.MultiplyArgs
	out := k.panels(panels, unsafe.Offsetof(a.Out), unsafe.Offsetof(a.OutStride))
	weights, affine := k.argument(unsafe.Offsetof(a.Weights)), k.argument(unsafe.Offsetof(a.Affine))
	k.repeat(k.argument(unsafe.Offsetof(a.Groups)), 1, func() {
		in := k.panels(panels, unsafe.Offsetof(a.In), unsafe.Offsetof(a.InStride))
		var sums []vec
		if k.Product == spec.Pairs {
			sums = k.sumInShorts(in, weights)
		} else {
			sums = k.sumInWords(in, weights)
		}

		scales := k.loadEach(k.panels(panels, unsafe.Offsetof(a.In), unsafe.Offsetof(a.InStride)), 0)
		for row, sum := range sums {
			y := k.mul(k.mul(k.unary(opToFloat, sum, 0), k.splat(affine, 8*row)), scales)
			sums[row] = k.add(y, k.splat(affine, 8*row+4))
		}
		k.repeat(k.argument(unsafe.Offsetof(a.Add)), 1, func() {
			for row, y := range sums {
				k.update(opAdd, y, k.loadEach(out, row))
			}
		})
		for row, y := range sums {
			k.storeEach(out, row, y)
		}
		k.advance(k.Rows*k.Vector(), out...)
		k.advance(k.Rows*8, affine)
	})
}

// eachChunk runs body over the chunks of one tile, and leaves weights at the next.
func (k *builder) eachChunk(in []*register, weights *register, body func()) {
	const line, ahead = 64, 2048
	chunkBytes := k.Rows * k.Steps() * 4
	k.repeat(k.argument(unsafe.Offsetof(spec.MultiplyArgs{}.Chunks)), 1, func() {
		for at := 0; at < chunkBytes; at += line {
			k.emit(opPrefetch, nil, weights, nil, ahead+at)
		}
		body()
		k.advance(k.ChunkVectors()*k.Vector(), in...)
		k.advance(chunkBytes, weights)
	})
}

// sumInWords keeps a tile's 32-bit sums in registers.
func (k *builder) sumInWords(in []*register, weights *register) []vec {
	sums := make([]vec, k.Rows)
	for row := range sums {
		sums[row] = k.loadEach(in, 1)
	}
	k.eachChunk(in, weights, func() {
		words := make([]vec, k.Rows)
		k.steps(k.Steps(), func(step int) {
			x := k.loadEach(in, spec.QuantizedHeader+step)
			for row, sum := range sums {
				word := row*k.Steps() + step
				if !k.dotsByLane {
					k.addDot(k.dotOp(), sum, k.splat(weights, 4*word), x)
					continue
				}
				if step%k.Lanes == 0 {
					words[row] = k.load(weights, word/k.Lanes, 1)
				}
				for i := range sum {
					k.emit(opAddDotLane, sum[i], words[row][0], x[i], step%k.Lanes)
				}
			}
		})
	})
	return sums
}

// sumInShorts keeps 16-bit sums in registers for a chunk, then adds them to 32-bit ones in memory.
// They wrap round on the way, but spec.SumLimit makes them right once the excess is taken off.
func (k *builder) sumInShorts(in []*register, weights *register) []vec {
	totals := k.argument(unsafe.Offsetof(spec.MultiplyArgs{}.Sums))
	zero := k.bits(0)
	for i := range k.Rows * len(in) {
		k.store(totals, i, zero)
	}
	sums := make([]vec, k.Rows)
	k.eachChunk(in, weights, func() {
		excess := k.loadEach(in, spec.QuantizedHeader+k.Steps())
		k.steps(k.Steps(), func(step int) {
			x := k.loadEach(in, spec.QuantizedHeader+step)
			for row := range sums {
				w := k.splat(weights, 4*(row*k.Steps()+step))
				if step == 0 {
					sums[row] = k.binary(opSub16, k.binary(opDotPairs, w, x), excess)
				} else {
					k.addDot(opDotPairs, sums[row], w, x)
				}
			}
		})
		ones := k.bits(everyField(2))
		for row := range sums {
			for i, sum := range k.binary(opDotShorts, sums[row], ones) {
				at := row*len(in) + i
				k.store(totals, at, k.binary(opAdd32, vec{sum}, k.load(totals, at, 1)))
			}
		}
	})
	for row := range sums {
		sums[row] = k.load(totals, row*len(in), len(in))
	}
	return sums
}

// dots multiplies rows of floats by one vector. Here alone, lanes hold inputs and not tokens.
func (k *builder) dots() {
	var a spec.DotsArgs
	n := spec.DotSums / k.Lanes
	out, row := k.argument(unsafe.Offsetof(a.Sums)), k.argument(unsafe.Offsetof(a.Weights))
	k.repeat(k.argument(unsafe.Offsetof(a.Rows)), 1, func() {
		sums, weights, in := k.filled(n, 0), k.offset(row, 0), k.argument(unsafe.Offsetof(a.In))
		k.repeat(k.argument(unsafe.Offsetof(a.Inputs)), spec.DotSums, func() {
			k.update(opAdd, sums, k.mul(k.load(weights, 0, n), k.load(in, 0, n)))
			k.advance(n*k.Vector(), weights, in)
		})
		k.store(out, 0, sums)
		k.advance(n*k.Vector(), out)
		k.stride(row, unsafe.Offsetof(a.Stride))
	})
}
