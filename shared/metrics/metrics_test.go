package metrics_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/shared/metrics"
)

func TestTally(t *testing.T) {
	tally := make(metrics.Tally, 3)
	tally.Add([]int{0}, []int{0, 1})
	tally.Add([]int{0, 1}, []int{1})
	tally.Add([]int{0}, []int{0, 2})
	require.Equal(t, metrics.Tally{{Hits: 2, Misses: 1}, {Hits: 1, FalseAlarms: 1}, {FalseAlarms: 1}}, tally)
	require.InDelta(t, (4.0/5+2.0/3)/2, tally.MacroF1(), 1e-12, "a label that no row has stays out of the mean")
	require.InDelta(t, 6.0/9, tally.MicroF1(), 1e-12)
}

func TestThresholdsFollowTheEvidence(t *testing.T) {
	// Labels 0 and 1 part at about 0.2; label 2 does at about 0.8, but has one example.
	var dev metrics.Scored
	for row := range 200 {
		scores := []float32{0.1, 0.1, 0.01}
		scores[row%2] = 0.35
		dev.Scores, dev.Gold = append(dev.Scores, scores), append(dev.Gold, []int{row % 2})
	}
	dev.Scores[0][2], dev.Gold[0] = 0.9, []int{0, 2}
	dev.Scores[1][2] = 0.6
	thresholds, _ := dev.Tune()
	for _, threshold := range thresholds {
		require.InDelta(t, 0.22, threshold, 0.1)
	}
}

func TestThresholdsStayAtOneHalfWithoutAReason(t *testing.T) {
	dev := metrics.Scored{Scores: [][]float32{{1, 0}, {0, 1}}, Gold: [][]int{{0}, {1}}}
	thresholds, f1 := dev.Tune()
	require.Equal(t, []float32{0.5, 0.5}, thresholds)
	require.InDelta(t, 1, f1, 0)
}

func TestCalibratedThresholdsFallOnlyForLabelsThatAreRarerThanTheRest(t *testing.T) {
	dev := metrics.Scored{Scores: [][]float32{{1, 0, 0}, {0, 1, 0}}, Gold: [][]int{{0}, {1}}}
	require.Equal(t, []float32{0.5, 0.5, 0.5}, dev.Calibrated([]int{5, 5, 5}))
	require.InDeltaSlice(t, []float32{0.5, 0.3, 0.09}, dev.Calibrated([]int{5000, 40, 1}), 0.02)
	dev.Gold[1] = []int{2}
	require.InDeltaSlice(t, []float32{0.3, 0.3, 0.3}, dev.Calibrated([]int{5, 5, 5}), 1e-6, "a weaker model dares more")
}
