package torch

import (
	"fmt"
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// Tensor is a libtorch tensor. The zero value stands for an absent one, such as a missing bias.
type Tensor struct {
	scope  *Scope
	handle libtch.Ctensor
}

// libtorch's ScalarType numbers.
const (
	int64Kind    = 4
	float32Kind  = 6
	bfloat16Kind = 15
)

// Floats copies values into a tensor of the given shape.
func (s *Scope) Floats(values []float32, shape ...int) Tensor {
	return upload(s, values, float32Kind, shape)
}

// BFloat16 is the upper half of a float32, for values that are kept in bulk.
type BFloat16 uint16

// Widen is Floats for such values.
func (s *Scope) Widen(values []BFloat16, shape ...int) Tensor {
	return upload(s, values, bfloat16Kind, shape).as(float32Kind)
}

func (t Tensor) as(kind int32) Tensor {
	return t.scope.call(func(out *libtch.Ctensor) { libtch.AtgTotype(out, t.handle, kind) })
}

// Scalar is a one-element tensor, for arithmetic with a constant.
func (s *Scope) Scalar(value float64) Tensor { return s.Floats([]float32{float32(value)}, 1) }

// Indices copies values into a vector for Rows.
func (s *Scope) Indices(values []int64) Tensor {
	return upload(s, values, int64Kind, []int{len(values)})
}

// Parameter is Floats for a tensor that receives gradients.
func (s *Scope) Parameter(values []float32, shape ...int) Tensor {
	t := s.Floats(values, shape...)
	return s.call(func(out *libtch.Ctensor) { libtch.AtgSetRequiresGrad(out, t.handle, 1) })
}

func upload[T float32 | int64 | BFloat16](s *Scope, values []T, kind int, shape []int) Tensor {
	if len(values) == 0 || len(values) != count(shape) {
		panic(failure{fmt.Errorf("%d values do not fill the shape %v", len(values), shape)})
	}
	host := s.own(libtch.AtTensorOfData(unsafe.Pointer(&values[0]), wide(shape), uint(len(shape)), uint(unsafe.Sizeof(values[0])), kind))
	return s.call(func(out *libtch.Ctensor) { libtch.AtgTo(out, host.handle, int32(s.device)) })
}

// Shape returns the size of each dimension.
func (t Tensor) Shape() []int {
	sizes := make([]int64, libtch.AtDim(t.handle))
	libtch.AtShape(t.handle, unsafe.Pointer(unsafe.SliceData(sizes)))
	check()
	shape := make([]int, len(sizes))
	for i, size := range sizes {
		shape[i] = int(size)
	}
	return shape
}

// Values copies the tensor out, in row-major order.
func (t Tensor) Values() []float32 { return download[float32](t, float32Kind) }

// Narrowed is Values, rounded to half the size.
func (t Tensor) Narrowed() []BFloat16 { return download[BFloat16](t, bfloat16Kind) }

func download[T float32 | BFloat16](t Tensor, kind int32) []T {
	values := make([]T, count(t.Shape()))
	t.scope.WithoutGradients(func() {
		libtch.AtCopyData(t.as(kind).handle, unsafe.Pointer(&values[0]), uint(len(values)), uint(unsafe.Sizeof(values[0])))
		check()
	})
	return values
}

// Assign overwrites the tensor's values.
func (t Tensor) Assign(values []float32) {
	t.scope.WithoutGradients(func() {
		libtch.AtCopy_(t.handle, t.scope.Floats(values, t.Shape()...).handle)
		check()
	})
}

// Backward adds the gradient of this scalar to every parameter that it depends on.
func (t Tensor) Backward() {
	libtch.AtBackward(t.handle, 0, 0)
	check()
}

// Gradient returns what Backward has added up for this parameter.
func (t Tensor) Gradient() Tensor {
	return t.scope.call(func(out *libtch.Ctensor) { libtch.AtgGrad(out, t.handle) })
}

func count(shape []int) int {
	n := 1
	for _, size := range shape {
		n *= size
	}
	return n
}

func wide(sizes []int) []int64 {
	out := make([]int64, len(sizes))
	for i, size := range sizes {
		out[i] = int64(size)
	}
	return out
}
