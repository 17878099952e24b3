package smoothing

import (
	"cmp"
	"maps"
	"slices"

	"shiwake/trainer/job"
)

// pairCounts says how often labels occur in the training rows, alone and together.
type pairCounts struct {
	rows     int
	alone    []int         // (labels)
	together []map[int]int // (labels): only the pairs that occur
}

func countPairs(j *job.Job) pairCounts {
	c := pairCounts{len(j.Train), j.LabelUses(), make([]map[int]int, j.Labels)}
	for label := range c.together {
		c.together[label] = map[int]int{}
	}
	for _, example := range j.Train {
		for _, a := range example.Labels {
			for _, b := range example.Labels {
				if a != b {
					c.together[a][b]++
				}
			}
		}
	}
	return c
}

// companions lists the labels that occur with one, the most frequent first.
func (c pairCounts) companions(label int) []int {
	counts := c.together[label]
	return slices.SortedFunc(maps.Keys(counts), func(a, b int) int { return cmp.Or(counts[b]-counts[a], a-b) })
}
