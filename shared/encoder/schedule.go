package encoder

import (
	"runtime"
	"sync"
	"sync/atomic"

	"shiwake/shared/kernel"
)

// maxSharing is the most threads that share an operation, each of which waits for the slowest.
const maxSharing = 8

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
	batches batches
	loads   []int // scratch for batches.spreadOver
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
	threads := e.pool.claim(min(len(q.loads), maxSharing*min(len(windows), 1+tokens/kernel.BatchTokens)))
	q.batches = batches{windows: windows, tokens: tokens}
	workers := threads
	if !q.batches.spreadOver(q.loads[:threads]) {
		workers = (threads + maxSharing - 1) / maxSharing
	}
	q.out, q.pooled, q.sharing = out, pooled, threads/workers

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
	q.batches, q.out = batches{}, nil
	push(&e.pool, &e.pool.queues, q)
}

func (e *Encoder) newQueue() *queue {
	q := &queue{loads: make([]int, cap(e.pool.turns))}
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
		q.fault, q.batches = fault, batches{}
		q.mutex.Unlock()
	}
	q.workers.Done()
}

// take returns the next batch, and its part of the output.
func (q *queue) take(width int) (windows [][]int32, out []float32) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	windows, n := q.batches.next()
	if q.pooled {
		n = len(windows)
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
