package loop

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"shiwake/trainer/job"
)

const (
	// maxBatchTokens bounds a step's memory: long rows come in smaller batches.
	maxBatchTokens = 4096
	// batchesPerPool rows are sorted by length together. Attention then pads little and TMix pairs
	// rows of like length, yet batches still differ between epochs.
	batchesPerPool = 8
)

type batch = []*job.Example

// shuffledBatches deals the examples out for one epoch.
func shuffledBatches(examples []job.Example, size int, random *rand.Rand) (batches []batch) {
	for pool := range slices.Chunk(random.Perm(len(examples)), size*batchesPerPool) {
		rows := make(batch, len(pool))
		for i, index := range pool {
			rows[i] = &examples[index]
		}
		batches = append(batches, cutByLength(rows, size)...)
	}
	random.Shuffle(len(batches), func(i, j int) { batches[i], batches[j] = batches[j], batches[i] })
	return batches
}

// cutByLength sorts the rows in place and cuts them into batches.
func cutByLength(rows batch, size int) (batches []batch) {
	slices.SortStableFunc(rows, func(a, b *job.Example) int { return cmp.Compare(a.Tokens(), b.Tokens()) })
	for len(rows) > 0 {
		n := 1
		for n < min(size, len(rows)) && (n+1)*rows[n].Tokens() <= maxBatchTokens {
			n++
		}
		batches, rows = append(batches, rows[:n]), rows[n:]
	}
	return batches
}

func tokensIn(batches ...batch) (n int) {
	for _, example := range slices.Concat(batches...) {
		n += example.Tokens()
	}
	return n
}
