package kernel

import (
	"unsafe"

	"shiwake/shared/kernel/internal/spec"
)

// Tensor is a (tokens, features) matrix of activations. It is stored in panels, each of which
// holds one vector of consecutive tokens per feature.
type Tensor struct {
	data     []float32 // (panels, depth, lanes)
	tokens   int
	features int
	depth    int // features, then zeros up to a whole chunk and a whole tile
	lanes    int
}

// NewTensor returns a tensor with no tokens yet.
func (s *Set) NewTensor(features int) *Tensor {
	depth := max(roundUp(features, spec.Chunk), roundUp(features, s.Rows))
	return &Tensor{features: features, depth: depth, lanes: s.Lanes}
}

// Resize sets the number of tokens, whose values are then undefined.
func (t *Tensor) Resize(tokens int) {
	t.tokens = tokens
	t.data = sized(t.data, t.room()*t.depth*t.lanes)
}

// Set copies in one token's features. It and AddTo take long steps, because Go's loops are slow in wasm.
func (t *Tensor) Set(token int, values []float32) {
	column, step, at := t.column(token), t.lanes, 0
	for values = values[:t.features]; len(values) >= 8; values, at = values[8:], at+8*step {
		v, c := (*[8]float32)(values), strided{unsafe.Pointer(&column[at]), 4 * step}
		*c.at(0), *c.at(1), *c.at(2), *c.at(3) = v[0], v[1], v[2], v[3]
		*c.at(4), *c.at(5), *c.at(6), *c.at(7) = v[4], v[5], v[6], v[7]
	}
	for i, v := range values {
		column[at+i*step] = v
	}
}

// AddTo adds one token's features to sum.
func (t *Tensor) AddTo(sum []float32, token int) {
	column, step, at := t.column(token), t.lanes, 0
	for sum = sum[:t.features]; len(sum) >= 8; sum, at = sum[8:], at+8*step {
		s, c := (*[8]float32)(sum), strided{unsafe.Pointer(&column[at]), 4 * step}
		s[0], s[1], s[2], s[3] = s[0]+*c.at(0), s[1]+*c.at(1), s[2]+*c.at(2), s[3]+*c.at(3)
		s[4], s[5], s[6], s[7] = s[4]+*c.at(4), s[5]+*c.at(5), s[6]+*c.at(6), s[7]+*c.at(7)
	}
	for i := range sum {
		sum[i] += column[at+i*step]
	}
}

// strided reaches features of one token without checking bounds.
type strided struct {
	first unsafe.Pointer
	bytes int
}

func (s strided) at(i int) *float32 { return (*float32)(unsafe.Add(s.first, i*s.bytes)) }

func (t *Tensor) panels() int { return divideUp(t.tokens, t.lanes) }

// room is how many panels a buffer is made for. Memory in WebAssembly never shrinks, so buffers
// start at a usual batch and double: the outgrown ones are smaller together than the last.
func (t *Tensor) room() int {
	tokens := BatchTokens
	for tokens < t.tokens {
		tokens *= 2
	}
	return tokens / t.lanes
}

// at is the address of one feature's vector.
func (t *Tensor) at(panel, feature int) unsafe.Pointer {
	return unsafe.Pointer(&t.data[(panel*t.depth+feature)*t.lanes])
}

// stride is the bytes from one panel to the next.
func (t *Tensor) stride() int { return 4 * t.depth * t.lanes }

// column starts at the token's first feature; the others follow a vector apart.
func (t *Tensor) column(token int) []float32 {
	return t.data[token/t.lanes*t.depth*t.lanes+token%t.lanes:]
}

// row is a token's features where there is one lane.
func (t *Tensor) row(token int) []float32 { return t.column(token)[:t.features] }

// sized returns a buffer of n elements, reusing s where it can. New ones start on a cache line.
func sized[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	const line = 64
	s = make([]T, n+line)
	skip := int(-uintptr(unsafe.Pointer(&s[0])) % line / unsafe.Sizeof(s[0]))
	return s[skip : skip+n : skip+n]
}
