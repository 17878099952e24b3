package encoder

import (
	"runtime"
	"sync"
	"sync/atomic"

	"shiwake/shared/kernel"
)

const (
	// A thread takes whole batches when there are this many for each. With fewer, the last would
	// leave the others idle, so the threads share each operation instead.
	batchesPerThread = 8
	// maxSharing is the most threads that share an operation, each of which waits for the slowest.
	maxSharing = 8
)

// pool bounds scratch memory at one pass for each thread, however many callers there are.
type pool struct {
	turns chan struct{} // holds one element for each pass in use
	busy  atomic.Int32  // threads that calls have claimed

	mutex  sync.Mutex
	passes []*pass
	queues []*queue
}

func (p *pool) init() { p.turns = make(chan struct{}, runtime.GOMAXPROCS(0)) }

// claim returns how many threads a call may use: its own, and those that no other call has.
func (p *pool) claim(wanted int) int {
	for {
		busy := p.busy.Load()
		threads := max(1, min(wanted, runtime.GOMAXPROCS(0)-int(busy)))
		if p.busy.CompareAndSwap(busy, busy+int32(threads)) {
			return threads
		}
	}
}

// pop returns the most recently used spare, or nil.
func pop[T any](p *pool, spares *[]*T) (spare *T) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if last := len(*spares) - 1; last >= 0 {
		spare, *spares = (*spares)[last], (*spares)[:last]
	}
	return spare
}

func push[T any](p *pool, spares *[]*T, spare *T) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	*spares = append(*spares, spare)
}

// queue is the windows of one call that no thread has taken yet.
type queue struct {
	mutex   sync.Mutex
	windows [][]int32
	out     []float32
	pooled  bool // out has a row for each window, not for each token
	sharing int  // threads for each batch
	fault   any  // what a worker panicked with
	workers sync.WaitGroup
	work    func() // kept, because making a closure allocates
}

func (e *Encoder) schedule(windows [][]int32, out []float32, tokens int, pooled bool) {
	q := pop(&e.pool, &e.pool.queues)
	if q == nil {
		q = e.newQueue()
	}
	batches := min(len(windows), 1+tokens/kernel.BatchTokens)
	threads := e.pool.claim(min(cap(e.pool.turns), batches*maxSharing))
	workers := (threads + maxSharing - 1) / maxSharing
	if batches >= threads*batchesPerThread {
		workers = threads
	}
	q.windows, q.out, q.pooled, q.sharing = windows, out, pooled, threads/workers

	q.workers.Add(workers)
	for range workers - 1 {
		go q.work()
	}
	q.work()
	q.workers.Wait()

	e.pool.busy.Add(-int32(threads))
	if q.fault != nil {
		panic(q.fault)
	}
	q.windows, q.out = nil, nil
	push(&e.pool, &e.pool.queues, q)
}

func (e *Encoder) newQueue() *queue {
	q := &queue{}
	q.work = func() {
		defer q.finish()
		for windows, out := q.take(e.Width); len(windows) > 0; windows, out = q.take(e.Width) {
			e.runBatch(windows, out, q.pooled, q.sharing)
		}
	}
	return q
}

// finish ends one worker. After a panic, the others find nothing left to take.
func (q *queue) finish() {
	if fault := recover(); fault != nil {
		q.mutex.Lock()
		q.fault, q.windows = fault, nil
		q.mutex.Unlock()
	}
	q.workers.Done()
}

// take returns the next batch. Only a single window makes one longer than kernel.BatchTokens.
func (q *queue) take(width int) (windows [][]int32, out []float32) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	n := 0
	for tokens := 0; n < len(q.windows); n++ {
		if tokens += len(q.windows[n]); tokens > kernel.BatchTokens && n > 0 {
			break
		}
	}
	windows, q.windows = q.windows[:n], q.windows[n:]
	if !q.pooled {
		n = countTokens(windows)
	}
	out, q.out = q.out[:n*width], q.out[n*width:]
	return windows, out
}

// runBatch holds a pass for one batch only, so that a short call never waits for a long one to end.
func (e *Encoder) runBatch(windows [][]int32, out []float32, pooled bool, threads int) {
	e.pool.turns <- struct{}{}
	defer func() { <-e.pool.turns }()
	p := pop(&e.pool, &e.pool.passes)
	if p == nil {
		p = e.newPass()
	}
	p.run(e, windows, threads)
	if pooled {
		p.poolStates(e, windows, out)
	} else {
		p.copyStates(e, out)
	}
	push(&e.pool, &e.pool.passes, p) // not after a panic
}
