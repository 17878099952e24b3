package main

import (
	"math"
	"unsafe"

	"shiwake/shared/kernel/internal/spec"
)

// shorten writes each head's record. Write reads rows from in, and leaves it at the next head.
func (k *builder) shorten(write func(in, out, rows *register, inverse vec)) {
	var a spec.ShortenArgs
	in, record := k.argument(unsafe.Offsetof(a.In)), k.argument(unsafe.Offsetof(a.Out))
	k.repeat(k.argument(unsafe.Offsetof(a.Heads)), 1, func() {
		peaks, row := k.filled(2, 0), k.offset(in, 0)
		k.unrolled(k.argument(unsafe.Offsetof(a.HeadWidth)), 4, func(n int) {
			k.update(opMax, peaks, k.abs(k.load(row, 0, n)))
			k.advance(n*k.Vector(), row)
		})
		scale := k.boundScale(k.mul(k.max(peaks[:1], peaks[1:]), k.floatArgument(unsafe.Offsetof(a.Step))))
		k.store(record, 0, k.mul(scale, k.floatArgument(unsafe.Offsetof(a.Factor))))
		write(in, k.offset(record, k.Vector()), k.argument(unsafe.Offsetof(a.HeadWidth)), k.div(k.float(1), scale))
		k.stride(record, unsafe.Offsetof(a.OutStride))
	})
}

func (k *builder) shortenPairs() {
	k.shorten(func(in, out, rows *register, inverse vec) {
		k.unrolled(rows, 2, func(n int) {
			k.store(out, 0, k.pack(k.mul(k.load(in, 0, n), inverse), 2))
			k.advance(n*k.Vector(), in)
			k.advance(k.Vector(), out)
		})
	})
}

func (k *builder) shortenValues() {
	k.shorten(func(in, out, rows *register, inverse vec) {
		k.unrolled(rows, 4, func(n int) {
			rounder := k.float(spec.Rounder)
			for i, r := range k.binary(opSub32, k.add(k.mul(k.load(in, 0, n), inverse), rounder), rounder) {
				k.emit(opStoreShorts, nil, out, r, i*k.Vector()/2)
			}
			k.advance(n*k.Vector(), in)
			k.advance(n*k.Vector()/2, out)
		})
	})
}

// attend has a query in each lane, so softmax needs nothing across lanes. Queries of different
// windows share a panel; keys that a query does not see get a weight of exactly zero.
func (k *builder) attend(panels int) {
	best := k.score(panels)
	total, scaledTotal := k.weigh(best)
	toShort := k.div(k.float(spec.ShortLimit), scaledTotal)
	k.shortenWeights(toShort)
	k.mix(k.div(k.float(1), k.mul(toShort, total)))
}

// eachKeyPanel runs body for each record from the argument at first. Its scales are at record.
func (k *builder) eachKeyPanel(first uintptr, body func(record *register)) {
	var a spec.AttendArgs
	record := k.argument(first)
	k.repeat(k.argument(unsafe.Offsetof(a.KeyPanels)), 1, func() {
		body(record)
		k.stride(record, unsafe.Offsetof(a.Record))
	})
}

func (k *builder) zeroTile(rows, panels int) []vec {
	sums := make([]vec, rows)
	for row := range sums {
		sums[row] = k.filled(panels, 0)
	}
	return sums
}

// score stores each key's masked score, short of the query's scale, and returns the best.
func (k *builder) score(panels int) (best vec) {
	var a spec.AttendArgs
	keys := min(k.attentionRows, k.Lanes)
	best = k.filled(panels, float32(math.Inf(-1)))
	place := k.floatArgument(unsafe.Offsetof(a.First))
	scores := k.argument(unsafe.Offsetof(a.Scores))
	k.eachKeyPanel(unsafe.Offsetof(a.Keys), func(record *register) {
		scales := k.offset(record, 0)
		k.repeat(k.number(k.Lanes), keys, func() {
			sums := k.zeroTile(keys, panels)
			key := k.offset(scales, 0)
			queries := k.panels(panels, unsafe.Offsetof(a.Queries), unsafe.Offsetof(a.Record))
			k.unrolled(k.argument(unsafe.Offsetof(a.Pairs)), 4, func(n int) {
				k.steps(n, func(pair int) {
					query := k.loadEach(queries, 1+pair)
					for i, sum := range sums {
						k.addDot(opAddDotShorts, sum, k.splat(key, (1+pair)*k.Vector()+4*i), query)
					}
				})
				k.advance(n*k.Vector(), append(queries, key)...)
			})

			bounds := k.argument(unsafe.Offsetof(a.Bounds))
			for i, sum := range sums {
				score := k.mul(k.unary(opToFloat, sum, 0), k.splat(scales, 4*i))
				for p := range score {
					ceiling := k.min(k.add(k.load(bounds, 2*p, 1), place), k.sub(k.load(bounds, 2*p+1, 1), place))
					score[p] = k.min(score[p:p+1], ceiling)[0]
				}
				k.store(scores, i*panels, score)
				k.update(opMax, best, score)
				k.update(opAdd, place, k.float(spec.Far))
			}
			k.advance(keys*panels*k.Vector(), scores)
			k.advance(4*keys, scales)
		})
	})
	return best
}

// weigh turns each score into its weight times the value's scale, and sums both with and without it.
func (k *builder) weigh(best vec) (total, scaledTotal vec) {
	var a spec.AttendArgs
	panels := len(best)
	queries := k.panels(panels, unsafe.Offsetof(a.Queries), unsafe.Offsetof(a.Record))
	scores := k.argument(unsafe.Offsetof(a.Scores))
	k.repeat(k.argument(unsafe.Offsetof(a.KeyPanels)), 1, func() {
		k.repeat(k.number(k.Lanes*panels), 4, func() {
			k.store(scores, 0, k.exp2(k.mul(k.sub(k.load(scores, 0, 4), best), k.loadEach(queries, 0))))
			k.advance(4*k.Vector(), scores)
		})
	})

	total, scaledTotal = k.filled(panels, 0), k.filled(panels, 0)
	scores = k.argument(unsafe.Offsetof(a.Scores))
	k.eachKeyPanel(unsafe.Offsetof(a.Values), func(scales *register) {
		for key := range k.Lanes {
			weight := k.load(scores, key*panels, panels)
			k.update(opAdd, total, weight)
			weight = k.mul(weight, k.splat(scales, 4*key))
			k.update(opAdd, scaledTotal, weight)
			k.store(scores, key*panels, weight)
		}
		k.advance(k.Lanes*panels*k.Vector(), scores)
	})
	return total, scaledTotal
}

func (k *builder) exp2(x vec) vec {
	x = k.max(x, k.float(spec.ExpFloor))
	rounder := k.float(spec.Rounder)
	whole := k.add(x, rounder)
	for i := range x {
		x[i] = k.sub(x[i:i+1], k.sub(whole[i:i+1], rounder))[0]
	}
	power := k.binary(opAdd32, k.polynomial(spec.Exp2[:], x), k.unary(opShiftLeft, whole, 23))
	return k.sub(power, k.float(spec.ExpAtFloor))
}

// shortenWeights packs the weights of two keys into each lane, in place.
func (k *builder) shortenWeights(toShort vec) {
	var a spec.AttendArgs
	panels := len(toShort)
	in, out := k.argument(unsafe.Offsetof(a.Scores)), k.argument(unsafe.Offsetof(a.Scores))
	k.repeat(k.argument(unsafe.Offsetof(a.KeyPanels)), 1, func() {
		rounder := k.float(spec.Rounder)
		for pair := range k.Lanes / 2 {
			x := k.add(k.mul(k.load(in, 2*pair*panels, 2*panels), toShort), rounder)
			low := k.binary(opSub32, x[:panels], rounder)
			k.store(out, pair*panels, k.binary(opAdd32, low, k.unary(opShiftLeft, x[panels:], 16)))
		}
		k.advance(k.Lanes*panels*k.Vector(), in)
		k.advance(k.Lanes/2*panels*k.Vector(), out)
	})
}

// mix sums the weighted values.
func (k *builder) mix(toFloat vec) {
	var a spec.AttendArgs
	panels, half := len(toFloat), k.Vector()/2
	out := k.panels(panels, unsafe.Offsetof(a.Out), unsafe.Offsetof(a.OutStride))
	features := k.offset(k.argument(unsafe.Offsetof(a.Values)), k.Vector())
	record := k.argument(unsafe.Offsetof(a.Record))
	k.unrolled(k.argument(unsafe.Offsetof(a.HeadWidth)), k.attentionRows, func(n int) {
		sums := k.zeroTile(n, panels)
		values, weights := k.offset(features, 0), k.argument(unsafe.Offsetof(a.Scores))
		k.repeat(k.argument(unsafe.Offsetof(a.KeyPanels)), 1, func() {
			k.steps(k.Lanes/2, func(pair int) {
				weight := k.load(weights, pair*panels, panels)
				for i, sum := range sums {
					k.addDot(opAddDotShorts, sum, k.splat(values, i*half+4*pair), weight)
				}
			})
			k.advance(k.Lanes/2*panels*k.Vector(), weights)
			k.emit(opAddScalar, values, values, record, 0)
		})
		for i, sum := range sums {
			k.storeEach(out, i, k.mul(k.unary(opToFloat, sum, 0), toFloat))
		}
		k.advance(n*k.Vector(), out...)
		k.advance(n*half, features)
	})
}
