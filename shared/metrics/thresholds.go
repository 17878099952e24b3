package metrics

import (
	"math"
	"slices"

	"shiwake/shared/choice"
)

// Thresholds are tried at even steps of the logit, from 0.02 to 0.92.
const (
	lowestLogit = -4.0
	logitStep   = 0.25
	candidates  = 27
	// ownThresholdAt is the number of dev examples at which a label's threshold lies halfway between
	// the common one and its own best.
	ownThresholdAt = 50
)

// Scored is a model's scores on dev rows.
type Scored struct {
	Scores     [][]float32 // (rows, labels)
	Gold       [][]int
	NeverEmpty bool
	Fixed      float32 // a threshold to use for every label, or 0
}

// Tune returns a threshold for each label, and the macro F1 at the best common one, by which
// checkpoints are compared. A label's own best overfits on few examples, so it is shrunk towards that.
func (s Scored) Tune() (thresholds []float32, macroF1 float64) {
	thresholds = slices.Repeat([]float32{s.Fixed}, len(s.Scores[0]))
	if s.Fixed > 0 {
		return thresholds, s.tally(s.Fixed).MacroF1()
	}
	tallies := make([]Tally, candidates)
	for i := range tallies {
		tallies[i] = s.tally(threshold(float64(i)))
	}
	// The sum weighs rare labels and frequent ones alike.
	common := peak(func(i int) float64 { return tallies[i].MacroF1() + tallies[i].MicroF1() })
	for label := range thresholds {
		own := peak(func(i int) float64 { return tallies[i][label].F1() })
		n := float64(tallies[0][label].Support())
		thresholds[label] = threshold(float64(common) + float64(own-common)*n/(n+ownThresholdAt))
	}
	return thresholds, tallies[common].MacroF1()
}

func threshold(candidate float64) float32 {
	return float32(Sigmoid(lowestLogit + candidate*logitStep))
}

func (s Scored) tally(threshold float32) Tally {
	tally := make(Tally, len(s.Scores[0]))
	thresholds := slices.Repeat([]float32{threshold}, len(tally))
	for row, scores := range s.Scores {
		tally.Add(s.Gold[row], choice.Choose(scores, thresholds, s.NeverEmpty))
	}
	return tally
}

// peak returns the candidate whose neighbourhood scores best, since a lone spike is luck. Among
// equals it takes the one nearest to 0.5.
func peak(score func(candidate int) float64) (best int) {
	bestValue := math.Inf(-1)
	for i := range candidates {
		value := -1e-9 * math.Abs(lowestLogit+float64(i)*logitStep)
		for offset, weight := range []float64{1, 2, 3, 2, 1} {
			value += weight * score(min(max(i+offset-2, 0), candidates-1))
		}
		if value > bestValue {
			best, bestValue = i, value
		}
	}
	return best
}
