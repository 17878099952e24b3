package metrics

import (
	"slices"
	"sort"
)

// Point is a place on a precision-recall curve.
type Point struct{ Recall, Precision float64 }

// Curve has a point for each threshold at which recall rises, from the highest down.
type Curve []Point

// PrecisionRecall pools the labels numbered from ≤ label < to. Those that the model does not know have
// no scores (rows, known labels) and are missed at every threshold.
func (c Comparison) PrecisionRecall(scores [][]float32, from, to int) (curve Curve) {
	var hits []float32
	support := 0
	for row, gold := range c.Gold {
		for _, label := range gold {
			if label < from || label >= to {
				continue
			}
			if support++; label < c.Known {
				hits = append(hits, scores[row][label])
			}
		}
	}
	slices.Sort(hits)
	// Only the hits are sorted: with many labels they are few among the scores.
	reached := make([]int, len(hits)+1) // the scores that reach exactly so many of hits
	for _, row := range scores {
		for _, score := range row[min(from, c.Known):min(to, c.Known)] {
			reached[sort.Search(len(hits), func(i int) bool { return hits[i] > score })]++
		}
	}
	chosen := 0
	for i, threshold := range slices.Backward(hits) {
		if chosen += reached[i+1]; i == 0 || hits[i-1] < threshold {
			curve = append(curve, Point{ratio(len(hits)-i, support), ratio(len(hits)-i, chosen)})
		}
	}
	return curve
}

// AveragePrecision is the area under the curve's steps.
func (c Curve) AveragePrecision() (area float64) {
	recall := 0.0
	for _, p := range c {
		area, recall = area+(p.Recall-recall)*p.Precision, p.Recall
	}
	return area
}
