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
	// batchesPerPool batches are sorted by length together. Attention then pads little and TMix pairs
	// rows of like length, yet batches still differ between epochs.
	batchesPerPool = 8
	// scoringBatch is the size of batches that are not learned from.
	scoringBatch = 16
)

type batch = []*job.Example

// deal shuffles the examples into batches.
func deal(examples []job.Example, size int, byLength bool, random *rand.Rand) (batches []batch) {
	rows := job.Pointers(examples)
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	for pool := range slices.Chunk(rows, size*batchesPerPool) {
		if byLength {
			sortByLength(pool)
		}
		batches = append(batches, cut(pool, size)...)
	}
	random.Shuffle(len(batches), func(i, j int) { batches[i], batches[j] = batches[j], batches[i] })
	return batches
}

// forScoring returns batches with the least padding.
func forScoring(rows batch) []batch {
	rows = slices.Clone(rows)
	sortByLength(rows)
	return cut(rows, scoringBatch)
}

func sortByLength(rows batch) {
	slices.SortStableFunc(rows, func(a, b *job.Example) int { return cmp.Compare(a.Tokens(), b.Tokens()) })
}

func cut(rows batch, size int) (batches []batch) {
	for len(rows) > 0 {
		n, longest := 1, rows[0].Tokens()
		for ; n < min(size, len(rows)); n++ {
			if longest = max(longest, rows[n].Tokens()); (n+1)*longest > maxBatchTokens {
				break
			}
		}
		batches, rows = append(batches, rows[:n]), rows[n:]
	}
	return batches
}

func tokensIn(rows batch) (n int) {
	for _, example := range rows {
		n += example.Tokens()
	}
	return n
}
