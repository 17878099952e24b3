// Package cores spreads independent jobs over the processor's cores.
package cores

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each does jobs 0…n-1, in no set order.
func Each(n int, do func(job int)) { Spread(n, func() func(int) { return do }) }

// Together is Each for a few different jobs.
func Together(jobs ...func()) { Each(len(jobs), func(job int) { jobs[job]() }) }

// Spread is Each for jobs that need scratch memory: every core gets a worker of its own.
// A worker's panic is raised again in the caller, which can then recover from it.
func Spread(n int, newWorker func() func(job int)) {
	if min(n, runtime.GOMAXPROCS(0)) == 1 { // waking a thread would take longer than a short job
		do := newWorker()
		for job := range n {
			do(job)
		}
		return
	}
	var next atomic.Int64
	var fault atomic.Pointer[any]
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					fault.Store(&cause)
				}
			}()
			do := newWorker()
			for job := int(next.Add(1)) - 1; job < n; job = int(next.Add(1)) - 1 {
				do(job)
			}
		})
	}
	if workers.Wait(); fault.Load() != nil {
		panic(*fault.Load())
	}
}
