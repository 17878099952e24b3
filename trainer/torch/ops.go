package torch

// #include <stdlib.h>
import "C"

import (
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

type result = *libtch.Ctensor

// Add returns t + other, broadcasting.
func (t Tensor) Add(other Tensor) Tensor {
	return t.scope.call(func(out result) { libtch.AtgAdd(out, t.handle, other.handle) })
}

// Sub returns t − other, broadcasting.
func (t Tensor) Sub(other Tensor) Tensor {
	return t.scope.call(func(out result) { libtch.AtgSub(out, t.handle, other.handle) })
}

// Mul returns the element-wise product, broadcasting.
func (t Tensor) Mul(other Tensor) Tensor {
	return t.scope.call(func(out result) { libtch.AtgMul(out, t.handle, other.handle) })
}

// MatMul returns the matrix product.
func (t Tensor) MatMul(other Tensor) Tensor {
	return t.scope.call(func(out result) { libtch.AtgMatmul(out, t.handle, other.handle) })
}

// Linear returns t · weightᵀ + bias. The bias may be absent.
func (t Tensor) Linear(weight, bias Tensor) Tensor {
	return t.scope.call(func(out result) { libtch.AtgLinear(out, t.handle, weight.handle, bias.handle) })
}

// LayerNorm normalises the last dimension. The bias may be absent.
func (t Tensor) LayerNorm(gain, bias Tensor, epsilon float64) Tensor {
	return t.scope.call(func(out result) {
		libtch.AtgLayerNorm(out, t.handle, wide(gain.Shape()), 1, gain.handle, bias.handle, epsilon, 0)
	})
}

// GELU is the exact (erf) form.
func (t Tensor) GELU() Tensor {
	return t.scope.call(func(out result) { libtch.AtgGelu(out, t.handle, "none") })
}

// Tanh is the hyperbolic tangent.
func (t Tensor) Tanh() Tensor {
	return t.scope.call(func(out result) { libtch.AtgTanh(out, t.handle) })
}

// Sigmoid is the logistic function.
func (t Tensor) Sigmoid() Tensor {
	return t.scope.call(func(out result) { libtch.AtgSigmoid(out, t.handle) })
}

// Dropout zeroes each element with the given probability and scales up the others.
func (t Tensor) Dropout(probability float64) Tensor {
	return t.scope.call(func(out result) { libtch.AtgDropout(out, t.handle, probability, 1) })
}

// Rows picks entries of the first dimension.
func (t Tensor) Rows(indices Tensor) Tensor {
	return t.scope.call(func(out result) { libtch.AtgIndexSelect(out, t.handle, 0, indices.handle) })
}

// Slice returns a range of the first dimension.
func (t Tensor) Slice(from, to int) Tensor {
	return t.scope.call(func(out result) { libtch.AtgNarrow(out, t.handle, 0, int64(from), int64(to-from)) })
}

// Reshape returns the same values in another shape; one size may be -1.
func (t Tensor) Reshape(shape ...int) Tensor {
	return t.scope.call(func(out result) { libtch.AtgReshape(out, t.handle, wide(shape), len(shape)) })
}

// Transpose swaps two dimensions.
func (t Tensor) Transpose(a, b int) Tensor {
	return t.scope.call(func(out result) { libtch.AtgTranspose(out, t.handle, int64(a), int64(b)) })
}

// Roll shifts the last dimension cyclically.
func (t Tensor) Roll(by int) Tensor {
	return t.scope.call(func(out result) { libtch.AtgRoll(out, t.handle, []int64{int64(by)}, 1, []int64{-1}, 1) })
}

// ReLU zeroes negative elements.
func (t Tensor) ReLU() Tensor {
	return t.scope.call(func(out result) { libtch.AtgRelu(out, t.handle) })
}

// Mean averages all elements.
func (t Tensor) Mean() Tensor {
	return t.scope.call(func(out result) { libtch.AtgMean(out, t.handle, float32Kind) })
}

// Max takes the largest element along the last dimension.
func (t Tensor) Max() Tensor {
	return t.scope.call(func(out result) { libtch.AtgAmax(out, t.handle, []int64{-1}, 1, 0) })
}

// Convolve slides (outputs, inputs, span) filters along (rows, inputs, length), keeping the length.
func (t Tensor) Convolve(filters, bias Tensor) Tensor {
	one, padding := []int64{1}, []int64{int64(filters.Shape()[2] / 2)}
	return t.scope.call(func(out result) {
		libtch.AtgConv1d(out, t.handle, filters.handle, bias.handle, one, 1, padding, 1, one, 1, 1)
	})
}

// Hidden is the attention bias of a position that must not be seen. It is finite, because padding
// that can see nothing would otherwise turn into NaN.
const Hidden = -1e9

// Attention returns dropout(softmax(query · keyᵀ / √width + bias)) · value.
func Attention(query, key, value, bias Tensor, dropout float64) Tensor {
	return query.scope.call(func(out result) {
		libtch.AtgScaledDotProductAttention(out, query.handle, key.handle, value.handle, bias.handle, dropout, 0, 0, 1)
	})
}

// BinaryCrossEntropy returns the mean loss of these logits against targets in [0, 1].
func (t Tensor) BinaryCrossEntropy(targets Tensor) Tensor {
	const mean = 1
	return t.scope.call(func(out result) {
		libtch.AtgBinaryCrossEntropyWithLogits(out, t.handle, targets.handle, nil, nil, mean)
	})
}

// Split cuts the last dimension into equal parts. Unlike slices taken one by one, the parts share
// one backward step that fills no zeros.
func (t Tensor) Split(parts int) []Tensor {
	handles := libtch.AtgChunk(t.handle, int64(parts), -1)
	check()
	defer C.free(unsafe.Pointer(handles))
	pieces := make([]Tensor, parts)
	for i, handle := range unsafe.Slice(handles, parts) {
		pieces[i] = t.scope.own(handle)
	}
	return pieces
}
