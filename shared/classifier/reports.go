package classifier

import (
	"iter"
	"slices"
)

// report collects its sentences' scores until it has them all.
type report struct {
	firstUnit int
	waiting   int
	scores    [][]float32 // (sentences, labels)
}

// inPlace wraps emit so that the units of each report reach it adjusted for their place.
func (c *Classifier) inPlace(reports iter.Seq2[int, int], emit func(unit int, scores []float32)) func(int, []float32) {
	reportOf := map[int]*report{}
	for from, to := range reports {
		if c.info.Places.Adjusts(to - from) {
			r := &report{from, to - from, make([][]float32, to-from)}
			for unit := from; unit < to; unit++ {
				reportOf[unit] = r
			}
		}
	}
	return func(unit int, scores []float32) {
		r := reportOf[unit]
		if r == nil {
			emit(unit, scores)
			return
		}
		r.scores[unit-r.firstUnit] = slices.Clone(scores)
		if r.waiting--; r.waiting == 0 {
			c.info.Places.Apply(r.scores)
			for i, adjusted := range r.scores {
				emit(r.firstUnit+i, adjusted)
			}
			r.scores = nil
		}
	}
}
