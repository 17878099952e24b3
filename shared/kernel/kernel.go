// Package kernel runs the operations of a quantized transformer on the processor's vector unit.
//
// Each lane of a vector holds one token, and no result depends on the number of lanes.
// Every kernel set rounds in the same order and never fuses a multiplication with an addition.
// A token's result is therefore the same, bit for bit, on every target and in every batch.
// The plain Go set defines that result; internal/gen generates the others.
package kernel

//go:generate go run ./internal/gen

import (
	"unsafe"

	"shiwake/shared/kernel/internal/spec"
	"shiwake/shared/modelfile"
)

// Ops runs operations with scratch memory of its own. It serves one goroutine at a time, and
// its tensors and weights must come from the same Set. Outputs take their input's token count.
type Ops interface {
	// Linear sets out to w·x + bias, quantizing x per token.
	Linear(out, x *Tensor, w *Weights)
	// AddLinear adds w·x + bias to out.
	AddLinear(out, x *Tensor, w *Weights)
	// Norm sets out, which may be x, to the layer normalisation of x.
	Norm(out, x *Tensor, n *Norm)
	// GELU applies the activation in place.
	GELU(x *Tensor)
	// Gate sets out to the GELU of x's first half times its second half.
	Gate(out, x *Tensor)
	// Rotate turns each head of the queries and keys in place. For each token, angles holds
	// half a head's width of cosines and then as many sines.
	Rotate(qkv, angles *Tensor)
	// Attend sets out to multi-head attention, in which token t sees the tokens of sight[t].
	Attend(out, qkv *Tensor, heads int, sight []Span)
	// Project sets out to l·x + bias for a single vector, in floating point and on the caller's thread.
	Project(out, x []float32, l *modelfile.Linear)
	// UseThreads spreads each later operation over n threads. Those beyond the caller's own
	// spin between operations, so go back to 1 as soon as the work is done. A panic on any of
	// them goes to the caller, after which the Ops serves for nothing but UseThreads(1).
	UseThreads(n int)
}

// Span is the tokens from From up to, but not including, To. It is never empty.
type Span struct{ From, To int }

// MaxSpan is the longest Span whose weighted sum of values is sure to fit in 32 bits.
const MaxSpan = 1 << 15

// BatchTokens is enough tokens to share the cost of reading the weights, and few enough to keep
// the activations in cache.
const BatchTokens = 256

// Set is the kernels for one instruction set.
type Set struct {
	spec.Target
	run func(kernel spec.Kernel, args unsafe.Pointer) // nil in Plain
}

// Plain is the set in plain Go: the oracle for the others, and the fallback for old processors.
var Plain = &Set{Target: spec.Target{Name: "plain", Lanes: 1, Rows: 1}}

// Available lists the sets that this processor runs, fastest first.
func Available() []*Set { return append(vectorSets(), Plain) }

// Best returns the fastest set that this processor runs.
func Best() *Set { return Available()[0] }

// NewOps returns a fresh Ops.
func (s *Set) NewOps() Ops {
	if s == Plain {
		return &plain{}
	}
	return &vector{Set: s}
}

// Norm is a layer normalisation ready to run.
type Norm struct {
	gain, bias []float32
	epsilon    float32
}

// NewNorm prepares n, whose bias may be empty. Epsilon must be positive.
func NewNorm(n modelfile.Norm, epsilon float32) *Norm {
	return &Norm{gain: n.Gain, bias: padded(n.Bias, len(n.Gain)), epsilon: epsilon}
}

// padded returns s itself if it has n elements, and otherwise a copy that ends in zeros.
func padded[T any](s []T, n int) []T {
	if len(s) == n {
		return s
	}
	longer := make([]T, n)
	copy(longer, s)
	return longer
}

func divideUp(n, by int) int { return (n + by - 1) / by }

func roundUp(n, to int) int { return divideUp(n, to) * to }
