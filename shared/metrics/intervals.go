package metrics

import (
	"iter"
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

// Bootstrap returns percentile intervals of macro and micro F1.
func (c Comparison) Bootstrap(groups []int) (macro, micro Interval) {
	var macros, micros []float64
	for rows := range Resamples(groups) {
		tally := c.TallyOf(rows)
		macros, micros = append(macros, tally.MacroF1()), append(micros, tally.MicroF1())
	}
	return Middle(macros), Middle(micros)
}

// Resamples yields the rows of 1,000 draws with replacement. It draws whole groups, numbered from
// 0 for each row, since the sentences of a report tend to fail together.
func Resamples(groups []int) iter.Seq[[]int] {
	members := make([][]int, slices.Max(groups)+1)
	for row, group := range groups {
		members[group] = append(members[group], row)
	}
	return func(yield func([]int) bool) {
		random := rand.New(rand.NewPCG(1, 0))
		var rows []int
		for range 1000 {
			rows = rows[:0]
			for range members {
				rows = append(rows, members[random.IntN(len(members))]...)
			}
			if !yield(rows) {
				return
			}
		}
	}
}

// TallyOf counts the given rows.
func (c Comparison) TallyOf(rows []int) Tally {
	tally := make(Tally, len(c.Labels))
	for _, row := range rows {
		tally.Add(c.Gold[row], c.Chosen[row])
	}
	return tally
}

// Middle sorts values and returns the range of the middle 95%.
func Middle(values []float64) Interval {
	slices.Sort(values)
	return Interval{values[len(values)/40], values[len(values)-1-len(values)/40]}
}
