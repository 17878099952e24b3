package torch

// #include "extras.h"
import "C"

import (
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// Adam is libtorch's fused AdamW without weight decay, for which gotch has no wrapper.
type Adam struct {
	MaxNorm    float64 // gradients are clipped to this joint norm; 0 leaves them as they are
	Steps      int     // taken so far
	Parameters []Tensor
	Moments    []Tensor // two for each parameter
	rates      []float64
}

// Add puts parameters under the optimiser's care, with their peak learning rate.
func (a *Adam) Add(rate float64, parameters ...Tensor) {
	for _, p := range parameters {
		zeros := func() Tensor { return p.scope.call(func(out result) { libtch.AtgZerosLike(out, p.handle) }) }
		a.Parameters, a.Moments, a.rates = append(a.Parameters, p), append(a.Moments, zeros(), zeros()), append(a.rates, rate)
	}
}

// Step moves each parameter at the given share of its peak rate, and clears the gradients.
// It returns their norm before clipping.
func (a *Adam) Step(share float64) float64 {
	a.Steps++
	slots := make([]C.adam_slot, len(a.Parameters))
	for i, p := range a.Parameters {
		slots[i] = C.adam_slot{
			parameter: unsafe.Pointer(p.handle), rate: C.double(share * a.rates[i]),
			mean: unsafe.Pointer(a.Moments[2*i].handle), variance: unsafe.Pointer(a.Moments[2*i+1].handle),
		}
	}
	var norm C.double
	raise(C.adam_step(&slots[0], C.int(len(slots)), C.int(a.Steps), C.double(a.MaxNorm), &norm))
	a.Forget()
	return float64(norm)
}

// Forget clears the gradients.
func (a *Adam) Forget() {
	for _, p := range a.Parameters {
		C.forget_gradient(unsafe.Pointer(p.handle))
	}
}
