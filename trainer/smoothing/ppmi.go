package smoothing

import (
	"math"
	"slices"

	"shiwake/trainer/job"
)

// ppmi is the fixed smoother: s is the sum of a label's positive pointwise mutual information with
// the row's other gold labels, scaled so that the row's largest is 1.
type ppmi struct{ pairCounts }

func (p ppmi) scores(rows []*job.Example) [][]float32 {
	scores := make([][]float32, len(rows))
	for row, example := range rows {
		s := make([]float32, len(p.alone))
		for _, gold := range example.Labels {
			for label, both := range p.together[gold] {
				pmi := math.Log(float64(both) * float64(p.rows) / (float64(p.alone[gold]) * float64(p.alone[label])))
				s[label] += float32(max(pmi, 0))
			}
		}
		if largest := slices.Max(s); largest > 0 {
			for label := range s {
				s[label] /= largest
			}
		}
		scores[row] = s
	}
	return scores
}
