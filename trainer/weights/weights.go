// Package weights holds a model in floating point, as it is before and after training.
//
// The types take the tensor as a parameter, so that one layout serves Go slices and libtorch tensors.
package weights

import (
	"math"
	"math/rand/v2"

	"shiwake/shared/modelfile"
)

// Array is a row-major tensor in Go memory. The zero value stands for an absent one.
type Array struct {
	Shape  []int
	Values []float32
}

// Row returns one row of a matrix.
func (a Array) Row(i int) []float32 { return a.Values[i*a.Shape[1]:][:a.Shape[1]] }

// Affine is a linear layer, or a layer normalisation with its gain as the weight.
type Affine[T any] struct{ Weight, Bias T }

// NewAffine is an untrained layer as PyTorch draws it, with a zero bias. Its shape is outputs, then inputs.
func NewAffine(random *rand.Rand, outputs int, inputs ...int) Affine[Array] {
	fanIn := 1
	for _, size := range inputs {
		fanIn *= size
	}
	values := make([]float32, outputs*fanIn)
	for i := range values {
		values[i] = (2*random.Float32() - 1) / float32(math.Sqrt(float64(fanIn)))
	}
	return Affine[Array]{Array{append([]int{outputs}, inputs...), values}, Array{[]int{outputs}, make([]float32, outputs)}}
}

// Layer is one transformer block; modelfile.Layer gives the shapes.
type Layer[T any] struct {
	QKV, AttentionOut, AttentionNorm, Up, Down, FeedForwardNorm Affine[T]
}

// Model is an encoder with its head; modelfile.Encoder and modelfile.Head give the shapes.
type Model[T any] struct {
	modelfile.Config
	Tokens, Positions T
	EmbeddingNorm     Affine[T]
	Layers            []Layer[T]
	FinalNorm         Affine[T]
	Head[T]
	Exits []Exit[T] // from the shallowest
}

// Head turns a pooled vector into logits.
type Head[T any] struct{ Hidden, Output Affine[T] }

// Exit is the head of a student that shares the model's lowest layers.
type Exit[T any] struct {
	Depth int
	Head[T]
}

// Cut returns the model with its lowest layers only, and their exit, if they have one, as its head.
func (m Model[T]) Cut(depth int) *Model[T] {
	for _, exit := range m.Exits {
		if exit.Depth == depth {
			m.Head = exit.Head
		}
	}
	m.Layers, m.Attention, m.Exits = m.Layers[:depth], m.Attention[:depth], nil
	return &m
}

// Convert rebuilds a model tensor by tensor. Depth is 0 for the embeddings, counts the layers from 1,
// and is one more than the last layer's for the heads.
func Convert[From, To any](m *Model[From], convert func(tensor From, depth int) To) *Model[To] {
	affine := func(a Affine[From], depth int) Affine[To] {
		return Affine[To]{convert(a.Weight, depth), convert(a.Bias, depth)}
	}
	last := len(m.Layers)
	head := func(h Head[From]) Head[To] { return Head[To]{affine(h.Hidden, last+1), affine(h.Output, last+1)} }
	out := &Model[To]{
		Config: m.Config, Tokens: convert(m.Tokens, 0), Positions: convert(m.Positions, 0),
		EmbeddingNorm: affine(m.EmbeddingNorm, 0), FinalNorm: affine(m.FinalNorm, last),
		Head: head(m.Head),
	}
	for _, exit := range m.Exits {
		out.Exits = append(out.Exits, Exit[To]{exit.Depth, head(exit.Head)})
	}
	for i, l := range m.Layers {
		depth := i + 1
		out.Layers = append(out.Layers, Layer[To]{
			affine(l.QKV, depth), affine(l.AttentionOut, depth), affine(l.AttentionNorm, depth),
			affine(l.Up, depth), affine(l.Down, depth), affine(l.FeedForwardNorm, depth),
		})
	}
	return out
}
