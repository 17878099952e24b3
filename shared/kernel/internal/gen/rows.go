package main

import (
	"unsafe"

	"shiwake/shared/kernel/internal/spec"
)

// eachRow walks down the rows of a panel, n at a time and then singly.
func (k *builder) eachRow(first, count uintptr, n int, body func(x vec)) {
	p := k.argument(first)
	k.unrolled(k.argument(count), n, func(n int) {
		body(k.load(p, 0, n))
		k.advance(n*k.Vector(), p)
	})
}

func (k *builder) norm() {
	var a spec.NormArgs
	mean := func(term func(x vec) vec) vec {
		sums := k.filled(4, 0)
		k.eachRow(unsafe.Offsetof(a.In), unsafe.Offsetof(a.Rows), 4, func(x vec) { k.update(opAdd, sums[:len(x)], term(x)) })
		sum := k.add(k.add(sums[0:1], sums[1:2]), k.add(sums[2:3], sums[3:4]))
		return k.mul(sum, k.floatArgument(unsafe.Offsetof(a.Share)))
	}
	centre := mean(func(x vec) vec { return x })
	variance := mean(func(x vec) vec {
		x = k.sub(x, centre)
		return k.mul(x, x)
	})
	spread := k.unary(opSqrt, k.add(variance, k.floatArgument(unsafe.Offsetof(a.Epsilon))), 0)
	scale := k.div(k.float(1), spread)

	out := k.argument(unsafe.Offsetof(a.Out))
	gain, bias := k.argument(unsafe.Offsetof(a.Gain)), k.argument(unsafe.Offsetof(a.Bias))
	k.eachRow(unsafe.Offsetof(a.In), unsafe.Offsetof(a.Rows), 4, func(x vec) {
		for i, y := range k.mul(k.sub(x, centre), scale) {
			k.store(out, i, k.add(k.mul(vec{y}, k.splat(gain, 4*i)), k.splat(bias, 4*i)))
		}
		k.advance(len(x)*k.Vector(), out)
		k.advance(len(x)*4, gain, bias)
	})
}

func (k *builder) gelu(gated bool) {
	var a spec.RowArgs
	in, out := k.argument(unsafe.Offsetof(a.In)), k.argument(unsafe.Offsetof(a.Out))
	pointers := []*register{in, out}
	if gated {
		pointers = append(pointers, k.argument(unsafe.Offsetof(a.Gate)))
	}
	k.unrolled(k.argument(unsafe.Offsetof(a.Rows)), 6, func(n int) {
		size := k.min(k.abs(k.load(in, 0, n)), k.float(spec.TailEnd))
		tail := k.polynomial(spec.Tail[:], size)
		for range 3 {
			tail = k.mul(tail, tail)
		}
		tail = k.mul(size, tail)
		// With x second, a NaN stays one.
		y := k.sub(k.max(k.float(0), k.load(in, 0, n)), tail)
		if gated {
			y = k.mul(y, k.load(pointers[2], 0, n))
		}
		k.store(out, 0, y)
		k.advance(n*k.Vector(), pointers...)
	})
}

func (k *builder) polynomial(coefficients []float32, x vec) vec {
	y := k.float(coefficients[0])
	for _, c := range coefficients[1:] {
		y = k.add(k.mul(y, x), k.float(c))
	}
	return y
}

func (k *builder) rotate() {
	var a spec.RotateArgs
	halves := k.panels(2, unsafe.Offsetof(a.X), unsafe.Offsetof(a.HalfStride))
	k.repeat(k.argument(unsafe.Offsetof(a.Heads)), 1, func() {
		angles := k.panels(2, unsafe.Offsetof(a.Angles), unsafe.Offsetof(a.HalfStride))
		k.unrolled(k.argument(unsafe.Offsetof(a.Half)), 2, func(n int) {
			x, y := k.load(halves[0], 0, n), k.load(halves[1], 0, n)
			cos, sin := k.load(angles[0], 0, n), k.load(angles[1], 0, n)
			k.store(halves[0], 0, k.sub(k.mul(x, cos), k.mul(y, sin)))
			k.store(halves[1], 0, k.add(k.mul(y, cos), k.mul(x, sin)))
			k.advance(n*k.Vector(), halves[0], halves[1], angles[0], angles[1])
		})
		for _, p := range halves {
			k.stride(p, unsafe.Offsetof(a.HalfStride))
		}
	})
}
