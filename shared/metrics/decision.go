package metrics

import (
	"math"

	"shiwake/shared/place"
)

// This file is how both train and adapt finish a model whose scores are calibrated: InPlace says
// whether it keeps a table of places, and Calibrated gives its thresholds.

// InPlace adjusts the scores for each row's place in its report, and says whether that makes the
// rows' labels likelier. docs, (rows), names the reports.
func (s Scored) InPlace(places place.Table, docs []string) (placed Scored, pays bool) {
	placed = s
	placed.Scores = places.Placed(s.Scores, docs)
	return placed, placed.LogLoss() < s.LogLoss()
}

// Calibrated returns thresholds for scores that are true probabilities. taught, (labels), counts each
// label's training rows.
//
// F1 is highest where the threshold is half of that F1, and a label's F1
// grows with its rows. This rule takes one figure from the dev rows, so it cannot overfit as Tune does.
func (s Scored) Calibrated(taught []int) []float32 {
	const (
		trial           = 0.3 // a threshold at which to find the model's F1
		caution, lowest = 0.05, 0.15
		// A label's F1, as a share of the most that rows can teach, starts here and is halfway up at so many.
		startShare, halfwayRows = 0.15, 40
	)
	learned := func(rows float64) float64 { return (rows + startShare*halfwayRows) / (rows + halfwayRows) }
	var uses, squares float64
	for _, n := range taught {
		uses, squares = uses+float64(n), squares+float64(n)*float64(n)
	}
	typical := learned(squares / max(uses, 1)) // of the labels that make up micro F1
	highest := min(max(s.tally(trial).MicroF1()/2+caution, lowest), 0.5)
	thresholds := make([]float32, len(taught))
	for label, n := range taught {
		thresholds[label] = float32(highest * min(1, learned(float64(n))/typical))
	}
	return thresholds
}

// Uses counts, for each of so many labels, the rows that have it.
func Uses(gold [][]int, labels int) []int {
	counts := make([]int, labels)
	for _, row := range gold {
		for _, label := range row {
			counts[label]++
		}
	}
	return counts
}

// LogLoss is summed over all rows and labels.
func (s Scored) LogLoss() (sum float64) {
	for row, gold := range s.Gold {
		for _, p := range s.Scores[row] {
			sum -= math.Log(1 - bounded(p))
		}
		for _, label := range gold {
			sum -= Logit(s.Scores[row][label])
		}
	}
	return sum
}

// Logit is the log odds of a score. It is finite even for 0 and 1, which a float32 score may be.
func Logit(p float32) float64 { return math.Log(bounded(p) / (1 - bounded(p))) }

// Sigmoid undoes Logit.
func Sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

func bounded(p float32) float64 { return min(max(float64(p), 1e-20), 1-3e-8) }
