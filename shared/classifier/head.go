package classifier

import (
	"math"

	"shiwake/shared/modelfile"
)

// applyHead sets logits to Output · tanh(Hidden · vector).
func applyHead(head *modelfile.Head, vector, hidden, logits []float32) {
	applyLinear(&head.Hidden, vector, hidden)
	for i, x := range hidden {
		hidden[i] = float32(math.Tanh(float64(x)))
	}
	applyLinear(&head.Output, hidden, logits)
}

func applySigmoid(values []float32) {
	for i, x := range values {
		values[i] = float32(1 / (1 + math.Exp(float64(-x))))
	}
}

func applyLinear(layer *modelfile.Linear, in, out []float32) {
	for i := range out {
		out[i] = layer.Bias[i] + dot(layer.Weight[i*len(in):][:len(in)], in)
	}
}

// dot keeps four sums so that additions overlap, and takes long steps because Go's loops are slow in wasm.
func dot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	i := 0
	for ; i+8 <= len(a); i += 8 {
		x, y := (*[8]float32)(a[i:i+8]), (*[8]float32)(b[i:i+8])
		s0 += float32(x[0]*y[0]) + float32(x[4]*y[4])
		s1 += float32(x[1]*y[1]) + float32(x[5]*y[5])
		s2 += float32(x[2]*y[2]) + float32(x[6]*y[6])
		s3 += float32(x[3]*y[3]) + float32(x[7]*y[7])
	}
	for ; i < len(a); i++ {
		s0 += float32(a[i] * b[i])
	}
	return s0 + s1 + s2 + s3
}
