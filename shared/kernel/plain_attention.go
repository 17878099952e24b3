package kernel

import (
	"math"

	"shiwake/shared/kernel/internal/spec"
)

// The thirds of a QKV tensor.
const (
	queries = iota
	keys
	values
)

// attentionSteps gives, for each third, the step of its 16-bit form as a share of a head's peak.
// Queries and keys leave room for their dot product in 32 bits.
func attentionSteps(headWidth int) [3]float32 {
	limit := min(spec.ShortLimit, int(math.Sqrt(float64(math.MaxInt32/headWidth))))
	return [3]float32{1 / float32(limit), 1 / float32(limit), 1.0 / spec.ShortLimit}
}

// sharpness turns a dot product into a power of two.
func sharpness(headWidth int) float32 { return float32(math.Log2E / math.Sqrt(float64(headWidth))) }

// Attend multiplies in 16-bit integers: twice as many fit in a vector as floats do, and their
// sums do not depend on where in a batch a window lies.
func (p *plain) Attend(out, qkv *Tensor, heads int, sight []Span) {
	tokens, headWidth := qkv.tokens, out.features/heads
	out.Resize(tokens)
	p.shorts = sized(p.shorts, 3*qkv.room()*headWidth)
	p.scales, p.weights = sized(p.scales, 3*qkv.room()), sized(p.weights, qkv.room())
	for head := range heads {
		for third, step := range attentionSteps(headWidth) {
			for t := range tokens {
				x := qkv.row(t)[(third*heads+head)*headWidth:][:headWidth]
				at := third*tokens + t
				p.scales[at] = max(peak(x)*step, spec.MinScale)
				roundAll(p.shorts[at*headWidth:], x, 1/p.scales[at])
			}
		}
		for t := range tokens {
			p.attendOne(out.row(t)[head*headWidth:][:headWidth], t, tokens, sight[t])
		}
	}
}

func (p *plain) attendOne(out []float32, query, tokens int, sees Span) {
	vector := func(third, t int) []int16 { return p.shorts[(third*tokens+t)*len(out):][:len(out)] }
	scale := func(third, t int) float32 { return p.scales[third*tokens+t] }

	p.weights = p.weights[:sees.To-sees.From]
	best := float32(math.Inf(-1))
	for i := range p.weights {
		p.weights[i] = float32(dot(vector(queries, query), vector(keys, sees.From+i))) * scale(keys, sees.From+i)
		best = max(best, p.weights[i])
	}

	// Each value's scale moves into its weight, so that the values can be summed as integers.
	var total, scaledTotal float32
	toPower := scale(queries, query) * sharpness(len(out))
	for i, score := range p.weights {
		weight := exp2(float32((score - best) * toPower))
		total += weight
		p.weights[i] = float32(weight * scale(values, sees.From+i))
		scaledTotal += p.weights[i]
	}

	p.sums = sized(p.sums, len(out))
	clear(p.sums)
	toShort := spec.ShortLimit / scaledTotal
	for i, weight := range p.weights {
		short := round(float32(weight * toShort))
		for d, v := range vector(values, sees.From+i) {
			p.sums[d] += short * int32(v)
		}
	}
	toFloat := 1 / (toShort * total)
	for d, sum := range p.sums {
		out[d] = float32(sum) * toFloat
	}
}

// exp2 is 2^x for x ≤ 0, lowered so that it is exactly zero from spec.ExpFloor down.
func exp2(x float32) float32 {
	x = max(x, spec.ExpFloor)
	whole := round(x)
	fraction := polynomial(spec.Exp2[:], x-float32(whole))
	return math.Float32frombits(math.Float32bits(fraction)+uint32(whole)<<23) - spec.ExpAtFloor
}
