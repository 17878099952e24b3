package kernel

import (
	"runtime"
	"sync/atomic"

	"shiwake/shared/kernel/internal/spec"
)

// job does one part of the current operation. The parts write to separate memory.
type job func(v *vector, t *thread, part int)

// thread is one thread's scratch memory. Arguments live here so that passing them allocates nothing.
type thread struct {
	row      spec.RowArgs
	multiply spec.MultiplyArgs
	norm     spec.NormArgs
	rotate   spec.RotateArgs
	shorten  spec.ShortenArgs
	attend   spec.AttendArgs

	sums    []int32
	widened []int16
	scores  []float32

	running atomic.Bool
	help    func() // kept, because making a closure allocates
}

// team shares out the parts of an operation. An operation can take microseconds, too few to wake
// a thread, so helpers spin. Parts are claimed, not assigned: a helper that is late is not missed.
type team struct {
	caller  thread
	helpers []*thread
	job     job
	parts   int
	fault   atomic.Pointer[any] // what a helper panicked with

	// Threads spin on these, so other fields keep off their cache lines.
	_          [128]byte
	helping    atomic.Int32 // how many helpers are wanted
	unclaimed  atomic.Int32
	_          [128]byte
	unfinished atomic.Int32
	_          [128]byte
}

func (v *vector) UseThreads(n int) {
	v.helping.Store(int32(n - 1))
	for i := range n - 1 {
		if i == len(v.helpers) {
			v.helpers = append(v.helpers, v.newHelper(i))
		}
		if helper := v.helpers[i]; helper.running.CompareAndSwap(false, true) {
			go helper.help()
		}
	}
}

func (v *vector) threads() int { return 1 + int(v.helping.Load()) }

func (v *vector) newHelper(index int) *thread {
	t := &thread{}
	t.help = func() {
		defer v.reportPanic()
		for spins := 1; int(v.helping.Load()) > index; spins++ {
			v.claimParts(t)
			yieldSometimes(spins)
		}
		t.running.Store(false)
	}
	return t
}

// reportPanic ends a helper's part, so that the caller stops waiting and panics in its place.
func (v *vector) reportPanic() {
	if fault := recover(); fault != nil {
		v.fault.Store(new(fault))
		v.unfinished.Add(-1)
	}
}

// each returns when every part is done.
func (v *vector) each(parts int, do job) {
	if parts == 1 || v.threads() == 1 {
		for part := range parts {
			do(v, &v.caller, part)
		}
		return
	}
	v.job, v.parts = do, parts
	v.unfinished.Store(int32(parts))
	v.unclaimed.Store(int32(parts))
	v.claimParts(&v.caller)
	for spins := 1; v.unfinished.Load() > 0; spins++ {
		yieldSometimes(spins)
	}
	if fault := v.fault.Load(); fault != nil {
		panic(*fault)
	}
}

// claimParts reads the job only once it holds a part, which stops the job from changing.
func (v *vector) claimParts(t *thread) {
	for left := v.unclaimed.Load(); left > 0; left = v.unclaimed.Load() {
		if v.unclaimed.CompareAndSwap(left, left-1) {
			v.job(v, t, v.parts-int(left))
			v.unfinished.Add(-1)
		}
	}
}

func yieldSometimes(spins int) {
	if spins%(1<<14) == 0 {
		runtime.Gosched()
	}
}
