// Package compress makes a trained model small: fewer pieces in its vocabulary, and fewer bits.
package compress

import (
	"math"

	"shiwake/shared/modelfile"
	"shiwake/trainer/weights"
)

type affine = weights.Affine[weights.Array]

// Quantize rounds the encoder's matrices to integers, and its token embeddings to so many bits.
// Norms, biases and the head stay as they are.
func Quantize(m *weights.Model[weights.Array], bits int) (modelfile.Encoder, modelfile.Head) {
	encoder := modelfile.Encoder{
		Config:        m.Config,
		Tokens:        modelfile.NewTable(m.Tokens.Values, m.Width, bits),
		Positions:     modelfile.NewTable(m.Positions.Values, m.Width, 8),
		EmbeddingNorm: norm(m.EmbeddingNorm),
		FinalNorm:     norm(m.FinalNorm),
	}
	for _, l := range m.Layers {
		encoder.Layers = append(encoder.Layers, modelfile.Layer{
			QKV: dense(l.QKV), AttentionOut: dense(l.AttentionOut), AttentionNorm: norm(l.AttentionNorm),
			Up: dense(l.Up), Down: dense(l.Down), FeedForwardNorm: norm(l.FeedForwardNorm),
		})
	}
	return encoder, modelfile.Head{Hidden: linear(m.Hidden), Output: linear(m.Output)}
}

func dense(a affine) modelfile.Dense {
	return modelfile.Dense{Matrix: round(a.Weight, modelfile.WeightLimit), Bias: a.Bias.Values}
}

func norm(a affine) modelfile.Norm { return modelfile.Norm{Gain: a.Weight.Values, Bias: a.Bias.Values} }

func linear(a affine) modelfile.Linear {
	return modelfile.Linear{Weight: a.Weight.Values, Bias: a.Bias.Values}
}

// round scales each row so that its largest magnitude becomes limit.
func round(a weights.Array, limit float32) modelfile.Matrix {
	m := modelfile.Matrix{Rows: a.Shape[0], Cols: a.Shape[1], Values: make([]int8, len(a.Values)), Scales: make([]float32, a.Shape[0])}
	for r := range m.Rows {
		largest := float32(1e-20) // keeps the scale of a row of zeros finite
		for _, v := range a.Row(r) {
			largest = max(largest, v, -v)
		}
		m.Scales[r] = largest / limit
		for c, v := range a.Row(r) {
			m.Values[r*m.Cols+c] = int8(math.Round(float64(v / m.Scales[r])))
		}
	}
	return m
}
