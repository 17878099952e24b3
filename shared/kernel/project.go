package kernel

import (
	"unsafe"

	"shiwake/shared/kernel/internal/spec"
	"shiwake/shared/modelfile"
)

// partialSums of a product of floats: sum i covers inputs i, i+DotSums, and so on.
type partialSums [spec.DotSums]float32

func (p *plain) Project(out, x []float32, l *modelfile.Linear) {
	for i := range out {
		var sums partialSums
		row := l.Weight[i*len(x):][:len(x)]
		for j, v := range x[:len(x)&^(spec.DotSums-1)] {
			sums[j%spec.DotSums] += float32(row[j] * v)
		}
		out[i] = sums.total(row, x) + l.Bias[i]
	}
}

// projection is the state of one Project.
type projection struct {
	dots     spec.DotsArgs
	partials [32]partialSums
}

func (v *vector) Project(out, x []float32, l *modelfile.Linear) {
	for first := 0; first < len(out); first += len(v.partials) {
		some := out[first:min(first+len(v.partials), len(out))]
		rows := l.Weight[first*len(x):][:len(some)*len(x)]
		v.dots = spec.DotsArgs{
			Sums: unsafe.Pointer(&v.partials), Weights: unsafe.Pointer(&rows[0]), In: unsafe.Pointer(&x[0]),
			Rows: len(some), Stride: 4 * len(x), Inputs: len(x),
		}
		v.run(spec.Dots, unsafe.Pointer(&v.dots))
		for i := range some {
			some[i] = v.partials[i].total(rows[i*len(x):], x) + l.Bias[first+i]
		}
	}
}

// total adds up the sums, and the products of the last inputs, which they leave out.
func (s *partialSums) total(row, x []float32) float32 {
	sum := (s[0] + s[1] + s[2] + s[3]) + (s[4] + s[5] + s[6] + s[7]) +
		((s[8] + s[9] + s[10] + s[11]) + (s[12] + s[13] + s[14] + s[15]))
	for j := len(x) &^ (spec.DotSums - 1); j < len(x); j++ {
		sum += float32(row[j] * x[j])
	}
	return sum
}
