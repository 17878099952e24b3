package encoder

import (
	"slices"

	"shiwake/shared/kernel"
)

const (
	// With this many batches for each thread, the last leaves the others idle too briefly to matter.
	plenty = 8
	// A batch of fewer tokens spends too much of its time reading the weights.
	fewestTokens = 32
	// Threads that share each operation do useful work for about this share of the time.
	sharingEfficiency = 0.8
)

// batches cuts a call's windows into the runs that go through the network together.
type batches struct {
	windows [][]int32 // those left
	tokens  int       // in them
	parts   int       // if positive, how many even batches they should make; otherwise batches are full
}

// next returns nothing at the end. Only a single window makes a batch longer than kernel.BatchTokens.
func (b *batches) next() (windows [][]int32, tokens int) {
	n, share := 0, b.tokens/max(b.parts, 1)
	for ; n < len(b.windows); n++ {
		length := len(b.windows[n])
		if n > 0 && (tokens+length > kernel.BatchTokens || tokens+length/2 > share) {
			break
		}
		tokens += length
	}
	windows, b.windows = b.windows[:n], b.windows[n:]
	b.tokens, b.parts = b.tokens-tokens, b.parts-1
	return windows, tokens
}

// spreadOver reports whether threads finish sooner with whole batches each than by sharing every
// operation, and if so evens out the batches for them. loads, (threads), is scratch memory.
func (b *batches) spreadOver(loads []int) bool {
	threads := len(loads)
	rounds := 1 + (b.tokens-1)/(threads*kernel.BatchTokens)
	if threads == 1 || rounds >= plenty && len(b.windows) >= plenty*threads {
		return true
	}
	clear(loads)
	even := batches{b.windows, b.tokens, rounds * threads}
	for trial := even; len(trial.windows) > 0; {
		_, tokens := trial.next()
		loads[slices.Index(loads, slices.Min(loads))] += tokens
	}
	if b.tokens < threads*fewestTokens || float64(b.tokens) < sharingEfficiency*float64(threads*slices.Max(loads)) {
		return false
	}
	*b = even
	return true
}
