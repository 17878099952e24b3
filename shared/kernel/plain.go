package kernel

import (
	"math"

	"shiwake/shared/kernel/internal/spec"
)

// plain is Ops in plain Go. Products are wrapped in float32(), which forbids the compiler to
// fuse them with the addition that follows.
type plain struct {
	quantized []int8    // (inputs) of one token
	shorts    []int16   // (3, tokens, headWidth) of one head
	scales    []float32 // (3, tokens) of one head
	weights   []float32 // (keys) of one query
	sums      []int32   // (headWidth)
}

func (p *plain) UseThreads(int) {}

func (p *plain) Linear(out, x *Tensor, w *Weights) {
	out.Resize(x.tokens)
	p.linear(out, x, w, false)
}

func (p *plain) AddLinear(out, x *Tensor, w *Weights) { p.linear(out, x, w, true) }

func (p *plain) linear(out, x *Tensor, w *Weights, add bool) {
	p.quantized = sized(p.quantized, x.features)
	for t := range x.tokens {
		scale := quantize(p.quantized, x.row(t))
		row := out.row(t)
		for i := range row {
			sum := dot(p.quantized, w.values[i*x.features:])
			y := float32(float32(sum)*w.affine[2*i]*scale) + w.affine[2*i+1]
			if add {
				y += row[i]
			}
			row[i] = y
		}
	}
}

// quantize rounds x to the finest step that keeps within spec's two limits, and returns the step.
func quantize(dst []int8, x []float32) float32 {
	var widest float32
	for start := 0; start < len(x); start += spec.Chunk {
		var sums [2]float32
		for i, v := range x[start:min(start+spec.Chunk, len(x))] {
			sums[i/2%2] += abs(v)
		}
		widest = max(widest, sums[0], sums[1])
	}
	scale := max(peak(x)*(1.0/spec.ActivationLimit), widest*(1.0/spec.SumLimit), spec.MinScale)
	roundAll(dst, x, 1/scale)
	return scale
}

func (p *plain) Norm(out, x *Tensor, n *Norm) {
	out.Resize(x.tokens)
	share := 1 / float32(x.features)
	for t := range x.tokens {
		in, row := x.row(t), out.row(t)
		mean := float32(sumInFours(in, func(v float32) float32 { return v }) * share)
		squares := sumInFours(in, func(v float32) float32 { return float32((v - mean) * (v - mean)) })
		scale := 1 / float32(math.Sqrt(float64(float32(squares*share)+n.epsilon)))
		for i, v := range in {
			row[i] = float32((v-mean)*scale*n.gain[i]) + n.bias[i]
		}
	}
}

// sumInFours keeps four partial sums, as the vector kernels do to hide the latency of addition.
func sumInFours(x []float32, term func(float32) float32) float32 {
	var sums [4]float32
	whole := len(x) &^ 3
	for i, v := range x[:whole] {
		sums[i%4] += term(v)
	}
	for _, v := range x[whole:] {
		sums[0] += term(v)
	}
	return (sums[0] + sums[1]) + (sums[2] + sums[3])
}

func (p *plain) GELU(x *Tensor) {
	for t := range x.tokens {
		row := x.row(t)
		for i, v := range row {
			row[i] = gelu(v)
		}
	}
}

func (p *plain) Gate(out, x *Tensor) {
	out.Resize(x.tokens)
	for t := range x.tokens {
		in, row := x.row(t), out.row(t)
		for i := range row {
			row[i] = gelu(in[i]) * in[len(row)+i]
		}
	}
}

// gelu is x·Φ(x), written as max(x, 0) − |x|·Φ(−|x|).
func gelu(x float32) float32 {
	a := min(abs(x), spec.TailEnd)
	tail := polynomial(spec.Tail[:], a)
	for range 3 {
		tail *= tail
	}
	return max(x, 0) - float32(a*tail)
}

func (p *plain) Rotate(qkv, angles *Tensor) {
	half := angles.features / 2
	for t := range qkv.tokens {
		cos, sin := angles.row(t)[:half], angles.row(t)[half:]
		for head := qkv.row(t)[:qkv.features/3*2]; len(head) > 0; head = head[2*half:] {
			for i := range half {
				a, b := head[i], head[half+i]
				head[i] = float32(a*cos[i]) - float32(b*sin[i])
				head[half+i] = float32(b*cos[i]) + float32(a*sin[i])
			}
		}
	}
}

func polynomial(coefficients []float32, x float32) float32 {
	y := coefficients[0]
	for _, c := range coefficients[1:] {
		y = float32(y*x) + c
	}
	return y
}

func dot[T int8 | int16](a, b []T) (sum int32) {
	b = b[:len(a)]
	for i, v := range a {
		sum += int32(v) * int32(b[i])
	}
	return sum
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func peak(x []float32) (largest float32) {
	for _, v := range x {
		largest = max(largest, abs(v))
	}
	return largest
}

// round gives the nearest integer, and the even one of two, where |x| < 2²².
func round(x float32) int32 {
	return int32(math.Float32bits(x+spec.Rounder) - math.Float32bits(spec.Rounder))
}

func roundAll[T int8 | int16](dst []T, x []float32, factor float32) {
	for i, v := range x {
		dst[i] = T(round(float32(v * factor)))
	}
}
