package classifier

import (
	"iter"
	"slices"

	"shiwake/shared/place"
)

// scoreInPlace calls emit once for each unit, in order. The units of each report, which reports
// gives as ascending ranges, reach it adjusted for their place.
func (c *Classifier) scoreInPlace(units []string, reports iter.Seq2[int, int], emit func(unit int, scores []float32) error) error {
	var ahead []span // the reports that are adjusted, and not yet complete
	for from, to := range reports {
		if c.info.Places.Adjusts(to - from) {
			ahead = append(ahead, span{from, to})
		}
	}
	held := make([][]float32, 0, min(len(units), place.MaxSentences)) // (sentences, labels) of the first of them
	return c.score(slices.All(units), func(unit int, _, scores []float32) error {
		if len(ahead) == 0 || unit < ahead[0].start {
			return emit(unit, scores)
		}
		report := ahead[0]
		if held = append(held, slices.Clone(scores)); unit+1 < report.end {
			return nil
		}
		c.info.Places.Apply(held)
		for i, adjusted := range held {
			if err := emit(report.start+i, adjusted); err != nil {
				return err
			}
		}
		ahead, held = ahead[1:], held[:0]
		return nil
	})
}
