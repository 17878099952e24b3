package metrics

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Interval is a 95% confidence interval.
type Interval struct{ Low, High float64 }

// Intervals returns Wilson's intervals. F1 rises with the share of hits among all three outcomes,
// so its interval follows from that share's.
func (c Counts) Intervals() (precision, recall, f1 Interval) {
	share := wilson(c.Hits, c.Support()+c.FalseAlarms)
	return wilson(c.Hits, c.Hits+c.FalseAlarms), wilson(c.Hits, c.Support()),
		Interval{2 * share.Low / (1 + share.Low), 2 * share.High / (1 + share.High)}
}

func wilson(part, whole int) Interval {
	const z = 1.959963984540054
	k, n := float64(part), float64(whole)
	centre, reach := k+z*z/2, z*math.Sqrt(k*(n-k)/max(n, 1)+z*z/4)
	return Interval{max((centre-reach)/(n+z*z), 0), min((centre+reach)/(n+z*z), 1)}
}

// Bootstrap returns percentile intervals of macro and micro F1. It draws whole groups, numbered from
// 0 for each row, since the sentences of a report tend to fail together.
func (c Comparison) Bootstrap(groups []int) (macro, micro Interval) {
	const draws = 1000
	members := make([][]int, slices.Max(groups)+1)
	for row, group := range groups {
		members[group] = append(members[group], row)
	}
	random, tally := rand.New(rand.NewPCG(1, 0)), make(Tally, len(c.Labels))
	var macros, micros []float64
	for range draws {
		clear(tally)
		for range members {
			for _, row := range members[random.IntN(len(members))] {
				tally.Add(c.Gold[row], c.Chosen[row])
			}
		}
		macros, micros = append(macros, tally.MacroF1()), append(micros, tally.MicroF1())
	}
	middle := func(values []float64) Interval {
		slices.Sort(values)
		return Interval{values[draws/40], values[draws-1-draws/40]}
	}
	return middle(macros), middle(micros)
}
