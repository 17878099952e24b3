// Package torch is the trainer's only door to libtorch. It owns tensor lifetimes and the OS thread.
//
// It calls gotch's libtch layer: the ts layer above it allocates 100 KB and a finalizer per tensor,
// and ends the process on some errors.
package torch

// #include <malloc.h>
// #include <stdlib.h>
// #include "extras.h"
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// Device is where tensors live, in gotch's numbering.
type Device int32

// The processor, and the first NVIDIA GPU.
const (
	CPU  Device = -1
	CUDA Device = 0
)

// HasCUDA reports whether this libtorch was built for CUDA and sees a GPU.
func HasCUDA() bool { return libtch.AtcCudaIsAvailable() }

// Threads is how many cores libtorch uses, which OMP_NUM_THREADS can lower.
func Threads() int { return int(C.thread_count()) }

// Seed restarts the random numbers that Dropout draws.
func Seed(seed uint64) { C.seed_all_devices(C.uint64_t(seed)) }

// Trim hands freed memory back to the system. Tensors whose sizes keep changing leave gaps in the C
// heap, which would otherwise grow for as long as a run lasts.
func Trim() { C.malloc_trim(0) }

// Each step frees and wants the same large blocks, which malloc would hand back to the system between.
func keepFreedMemory() {
	C.mallopt(C.M_MMAP_THRESHOLD, 32<<20)
	C.mallopt(C.M_TRIM_THRESHOLD, 256<<20)
	C.mallopt(C.M_TOP_PAD, 64<<20)
}

// Scope owns tensors and frees them together. Make tensors in it with its methods; an operation's
// result belongs to the innermost open scope.
type Scope struct {
	device Device
	open   [][]libtch.Ctensor // one list for each level of nesting
}

// failure carries a libtorch error up to Try or Run, so that model code reads like its formulas.
type failure struct{ error }

// Run calls work with a new scope and returns its error, or the first one from libtorch.
func Run(device Device, work func(*Scope) error) (err error) {
	// libtorch keeps its last error and its gradient mode per thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	keepFreedMemory()
	defer Trim()
	s := &Scope{device: device}
	if failed := s.Try(func() { err = work(s) }); failed != nil {
		return failed
	}
	return err
}

// Try is Nest for work whose libtorch errors the caller handles.
func (s *Scope) Try(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = fmt.Errorf("libtorch: %w", cause.error)
		default:
			panic(cause)
		}
	}()
	s.Nest(work)
	return nil
}

// OutOfMemory reports whether an error came from the allocator of a GPU or of the processor.
// gotch passes on only the message.
func OutOfMemory(err error) bool {
	signs := []string{"out of memory", "CUBLAS_STATUS_ALLOC_FAILED", "DefaultCPUAllocator"}
	return err != nil && slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(err.Error(), sign) })
}

// InBFloat16 has work's matrix products done in bfloat16, by libtorch's autocast.
func (s *Scope) InBFloat16(enabled bool, work func()) {
	C.set_bfloat16(s.device == CUDA, C.bool(enabled))
	defer C.set_bfloat16(s.device == CUDA, false)
	work()
}

// Nest frees the tensors that work makes when it returns.
func (s *Scope) Nest(work func()) {
	s.open = append(s.open, nil)
	defer func() {
		last := len(s.open) - 1
		for _, handle := range s.open[last] {
			libtch.AtFree(handle)
		}
		s.open = s.open[:last]
	}()
	work()
}

// Keep is Nest for work whose result outlives it.
func (s *Scope) Keep(work func() Tensor) Tensor {
	var kept libtch.Ctensor
	s.Nest(func() { kept = libtch.AtShallowClone(work().handle) })
	return s.own(kept)
}

// WithoutGradients is Nest for work that is not differentiated.
func (s *Scope) WithoutGradients(work func()) {
	defer libtch.AtGradSetEnabled(libtch.AtGradSetEnabled(0))
	s.Nest(work)
}

// call runs a libtch function that writes one new tensor.
func (s *Scope) call(function func(out *libtch.Ctensor)) Tensor {
	var handle libtch.Ctensor
	function(&handle)
	return s.own(handle)
}

func (s *Scope) own(handle libtch.Ctensor) Tensor {
	check()
	last := len(s.open) - 1
	s.open[last] = append(s.open[last], handle)
	return Tensor{s, handle}
}

func check() { raise((*C.char)(unsafe.Pointer(libtch.GetAndResetLastErr()))) }

func raise(message *C.char) {
	if message == nil {
		return
	}
	defer C.free(unsafe.Pointer(message))
	cause, _, _ := strings.Cut(C.GoString(message), "\n") // the rest is a C++ stack trace
	panic(failure{errors.New(cause)})
}
