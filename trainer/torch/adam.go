package torch

// #include "extras.h"
import "C"

import (
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// Adam is libtorch's fused AdamW without weight decay, for which gotch has no wrapper.
type Adam struct {
	slots []C.adam_slot
	rates []float64
	steps int
}

// Add puts a parameter under the optimiser's care, with its peak learning rate.
func (a *Adam) Add(parameter Tensor, rate float64) {
	zeros := func() unsafe.Pointer {
		return unsafe.Pointer(parameter.scope.call(func(out result) { libtch.AtgZerosLike(out, parameter.handle) }).handle)
	}
	a.slots = append(a.slots, C.adam_slot{parameter: unsafe.Pointer(parameter.handle), mean: zeros(), variance: zeros()})
	a.rates = append(a.rates, rate)
}

// Step clips the gradients to a joint norm of 1, moves each parameter at the given share of its
// peak rate and clears the gradients. It returns the norm before clipping.
func (a *Adam) Step(share float64) float64 {
	a.steps++
	for i, rate := range a.rates {
		a.slots[i].rate = C.double(share * rate)
	}
	var norm C.double
	raise(C.adam_step(&a.slots[0], C.int(len(a.slots)), C.int(a.steps), &norm))
	return float64(norm)
}
