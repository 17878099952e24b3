package compress

import (
	"shiwake/shared/modelfile"
	"shiwake/trainer/weights"
)

// Dequantize undoes Quantize, as far as rounding allows, so that a model can be trained further.
func Dequantize(e *modelfile.Encoder, head modelfile.Head) *weights.Model[weights.Array] {
	m := &weights.Model[weights.Array]{
		Config: e.Config, Tokens: matrix(e.Tokens.Floats(), e.Tokens.Rows), Positions: matrix(e.Positions.Floats(), e.Positions.Rows),
		EmbeddingNorm: fromNorm(e.EmbeddingNorm), FinalNorm: fromNorm(e.FinalNorm),
		Head: weights.Head[weights.Array]{Hidden: fromLinear(head.Hidden), Output: fromLinear(head.Output)},
	}
	for _, l := range e.Layers {
		m.Layers = append(m.Layers, weights.Layer[weights.Array]{
			QKV: fromDense(l.QKV), AttentionOut: fromDense(l.AttentionOut), AttentionNorm: fromNorm(l.AttentionNorm),
			Up: fromDense(l.Up), Down: fromDense(l.Down), FeedForwardNorm: fromNorm(l.FeedForwardNorm),
		})
	}
	return m
}

func fromDense(d modelfile.Dense) affine {
	values := make([]float32, len(d.Values))
	for i, v := range d.Values {
		values[i] = float32(v) * d.Scales[i/d.Cols]
	}
	return affine{Weight: matrix(values, d.Rows), Bias: vector(d.Bias)}
}

func fromNorm(n modelfile.Norm) affine { return affine{Weight: vector(n.Gain), Bias: vector(n.Bias)} }

func fromLinear(l modelfile.Linear) affine {
	return affine{Weight: matrix(l.Weight, len(l.Bias)), Bias: vector(l.Bias)}
}

func vector(values []float32) weights.Array {
	return weights.Array{Shape: []int{len(values)}, Values: values}
}

func matrix(values []float32, rows int) weights.Array {
	return weights.Array{Shape: []int{rows, len(values) / max(rows, 1)}, Values: values}
}
