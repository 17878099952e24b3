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

// Bin is the scores within one tenth of their range.
type Bin struct {
	Count int
	Score float64 // their mean
	Right float64 // the share whose row has the label
}

// Calibration bins all scores (rows, known labels), and leaves out empty bins.
func (c Comparison) Calibration(scores [][]float32) []Bin {
	edges := []float32{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}
	bins := make([]Bin, len(edges)+1)
	for row, gold := range c.Gold {
		for label, score := range scores[row] {
			i, _ := slices.BinarySearch(edges, score)
			bins[i].Count++
			bins[i].Score += float64(score)
			if slices.Contains(gold, label) {
				bins[i].Right++
			}
		}
	}
	bins = slices.DeleteFunc(bins, func(b Bin) bool { return b.Count == 0 })
	for i, b := range bins {
		bins[i] = Bin{b.Count, b.Score / float64(b.Count), b.Right / float64(b.Count)}
	}
	return bins
}
