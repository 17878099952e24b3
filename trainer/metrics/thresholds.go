package metrics

import (
	"math"
	"slices"

	"shiwake/shared/classifier"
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
}

// BestF1 is the macro F1 at the best common threshold.
func (s Scored) BestF1() float64 {
	tallies := s.sweep()
	return tallies[bestCommon(tallies)].MacroF1()
}

// Thresholds returns one for each label. A label's own best overfits on few examples, so it is
// shrunk towards the best common one.
func (s Scored) Thresholds() []float32 {
	tallies := s.sweep()
	common := float64(bestCommon(tallies))
	thresholds := make([]float32, len(tallies[0]))
	for label := range thresholds {
		own := float64(peak(func(i int) float64 { return tallies[i][label].F1() }))
		n := float64(tallies[0][label].Support())
		thresholds[label] = threshold(common + (own-common)*n/(n+ownThresholdAt))
	}
	return thresholds
}

func threshold(candidate float64) float32 {
	return float32(1 / (1 + math.Exp(-lowestLogit-candidate*logitStep)))
}

// sweep tallies the rows at each candidate threshold.
func (s Scored) sweep() []Tally {
	labels := len(s.Scores[0])
	tallies := make([]Tally, candidates)
	for i := range tallies {
		tallies[i] = make(Tally, labels)
		thresholds := slices.Repeat([]float32{threshold(float64(i))}, labels)
		for row, scores := range s.Scores {
			tallies[i].Add(s.Gold[row], classifier.Choose(scores, thresholds, s.NeverEmpty))
		}
	}
	return tallies
}

// bestCommon weighs rare labels and frequent ones alike.
func bestCommon(tallies []Tally) int {
	return peak(func(i int) float64 { return tallies[i].MacroF1() + tallies[i].MicroF1() })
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
