// Package modeltest builds seeded random models for tests and benchmarks.
package modeltest

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"

	"shiwake/shared/lexicon"
	"shiwake/shared/modelfile"
)

// Families lists every encoder architecture.
var Families = []modelfile.Family{modelfile.BERT, modelfile.ModernBERT}

// Tiny is the shape of a three-layer encoder that reads 32 tokens at once.
func Tiny(family modelfile.Family) modelfile.Config {
	c := modelfile.Config{
		Family: family, Width: 64, Heads: 2, Intermediate: 96, Window: 32, NormEpsilon: 1e-5,
		Pooling: modelfile.MeanPooling, Attention: make([]modelfile.Attention, 3),
	}
	if family == modelfile.ModernBERT {
		c.Attention = []modelfile.Attention{{RopeTheta: 160000}, {Reach: 4, RopeTheta: 10000}, {Reach: 4, RopeTheta: 10000}}
	}
	return c
}

// Encoder fills an encoder of the given shape with weights that keep activations near unit size.
// As in the real ones, BERT has biases and ModernBERT has none.
func Encoder(c modelfile.Config, vocabulary int, seed uint64) *modelfile.Encoder {
	bert := c.Family == modelfile.BERT
	r := random{rand.New(rand.NewPCG(seed, 0)), bert}
	c.Attention = slices.Clone(c.Attention)
	e := &modelfile.Encoder{
		Config:        c,
		Tokens:        modelfile.NewTable(r.floats(vocabulary*c.Width, 0, 1), c.Width, 4),
		EmbeddingNorm: r.norm(c.Width),
	}
	up := c.Intermediate
	if bert {
		e.Positions = modelfile.NewTable(r.floats(c.Window*c.Width, 0, 0.3), c.Width, 8)
	} else {
		e.FinalNorm = r.norm(c.Width)
		up *= 2
	}
	for range c.Attention {
		e.Layers = append(e.Layers, modelfile.Layer{
			QKV:             r.dense(3*c.Width, c.Width, 1),
			AttentionOut:    r.dense(c.Width, c.Width, 0.5),
			AttentionNorm:   r.norm(c.Width),
			Up:              r.dense(up, c.Width, 1),
			Down:            r.dense(c.Width, c.Intermediate, 0.5),
			FeedForwardNorm: r.norm(c.Width),
		})
	}
	if !bert && len(e.Layers) > 0 {
		e.Layers[0].AttentionNorm = modelfile.Norm{}
	}
	return e
}

// Head is a random head whose scores spread over most of 0…1.
func Head(width, units, labels int, seed uint64) modelfile.Head {
	r := random{Rand: rand.New(rand.NewPCG(seed, 1))}
	return modelfile.Head{Hidden: r.linear(units, width, 1.5), Output: r.linear(labels, units, 1.5)}
}

// Lexicon has random weights for the n-grams of the normalised texts.
func Lexicon(labels int, texts ...string) lexicon.Table {
	r := random{Rand: rand.New(rand.NewPCG(1, 2))}
	t := lexicon.Table{Scales: r.floats(labels, 0.01, 0.001), Gains: r.floats(labels*lexicon.Kinds, 1, 0.2)}
	var keys []uint32
	for _, text := range texts {
		lexicon.Grams(text, false, func(key uint32, _ float32) { keys = append(keys, key) })
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		for label := r.IntN(labels); label < labels; label += 1 + r.IntN(8) {
			t.Append(key, label, int8(r.Uint32()))
		}
	}
	return t
}

// Bytes is the file that holds m. It panics if m is not valid.
func Bytes(m *modelfile.Model) []byte {
	var file bytes.Buffer
	if err := modelfile.Write(&file, m); err != nil {
		panic(err)
	}
	return file.Bytes()
}

type random struct {
	*rand.Rand
	biases bool
}

func (r random) floats(n int, mean, spread float64) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(mean + spread*r.NormFloat64())
	}
	return values
}

func (r random) bias(n int) []float32 {
	if !r.biases {
		return nil
	}
	return r.floats(n, 0, 0.1)
}

func (r random) matrix(rows, cols int, spread float64) modelfile.Matrix {
	const limit = modelfile.WeightLimit
	values := make([]int8, rows*cols)
	for i := range values {
		values[i] = int8(r.IntN(2*limit+1) - limit)
	}
	scale := spread * math.Sqrt(3) / limit
	return modelfile.Matrix{Rows: rows, Cols: cols, Values: values, Scales: r.floats(rows, scale, scale/10)}
}

func (r random) dense(outputs, inputs int, gain float64) modelfile.Dense {
	spread := gain / math.Sqrt(float64(inputs))
	return modelfile.Dense{Matrix: r.matrix(outputs, inputs, spread), Bias: r.bias(outputs)}
}

func (r random) norm(width int) modelfile.Norm {
	return modelfile.Norm{Gain: r.floats(width, 1, 0.1), Bias: r.bias(width)}
}

func (r random) linear(outputs, inputs int, gain float64) modelfile.Linear {
	spread := gain / math.Sqrt(float64(inputs))
	return modelfile.Linear{Weight: r.floats(outputs*inputs, 0, spread), Bias: r.floats(outputs, 0, 0.1)}
}
