package metrics

import (
	"math"
	"slices"
)

var binEdges = [...]float32{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}

// Calibration gathers scores, of all labels together, by the tenth of their range in which they lie.
type Calibration [len(binEdges) + 1]struct {
	count, right int
	sum          float64
}

// Add counts one row's scores, (known labels).
func (c *Calibration) Add(gold []int, scores []float32) {
	for label, score := range scores {
		i := 0 // with many labels, nearly all scores lie in the first bin
		for i < len(binEdges) && binEdges[i] < score {
			i++
		}
		c[i].count++
		c[i].sum += float64(score)
		if slices.Contains(gold, label) {
			c[i].right++
		}
	}
}

// Calibration gathers all scores, (rows, known labels).
func (c Comparison) Calibration(scores [][]float32) (all Calibration) {
	for row, gold := range c.Gold {
		all.Add(gold, scores[row])
	}
	return all
}

// Bin is the scores within one tenth of their range.
type Bin struct {
	Count int
	Score float64 // their mean
	Right float64 // the share whose row has the label
}

// Bins leaves out the empty ones.
func (c Calibration) Bins() (bins []Bin) {
	for _, b := range c {
		if b.count > 0 {
			bins = append(bins, Bin{b.count, b.sum / float64(b.count), ratio(b.right, b.count)})
		}
	}
	return bins
}

// ECE is the expected calibration error: the mean, over all scores, of the gap between their bin's
// mean score and its share of right ones.
func (c Calibration) ECE() float64 {
	gaps, count := 0.0, 0
	for _, b := range c {
		gaps, count = gaps+math.Abs(b.sum-float64(b.right)), count+b.count
	}
	return gaps / float64(max(count, 1))
}
