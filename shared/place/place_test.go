package place_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/shared/place"
)

// Reports open with label 0 and close with label 1.
var table = place.Count(slices.Repeat([][][]int{{{0}, {0}, {0}, {1}, {1}, {1}}, {{0}, {1}}, {{1}}}, 30), 2)

func applied(t place.Table, first ...float32) (after []float32) {
	var scores [][]float32
	for _, p := range first {
		scores = append(scores, []float32{p, 1 - p})
	}
	t.Apply(scores)
	for _, sentence := range scores {
		after = append(after, sentence[0])
	}
	return after
}

func TestPlaceSettlesDoubtInAReportOfTheUsualOrder(t *testing.T) {
	after := applied(table, 0.9, 0.45, 0.9, 0.1, 0.55, 0.1)
	require.Greater(t, after[1], float32(0.8))
	require.Less(t, after[4], float32(0.2))
}

func TestOtherTextsKeepTheirScores(t *testing.T) {
	for name, before := range map[string][]float32{
		"another order": {0.1, 0.45, 0.1, 0.9, 0.55, 0.9},
		"one sentence":  {0.45},
		"too long":      slices.Concat(slices.Repeat([]float32{0.7}, 101), slices.Repeat([]float32{0.3}, 100)),
		"certain":       {1, 0},
	} {
		require.InDeltaSlice(t, before, applied(table, before...), 0.01, name)
	}
	require.Equal(t, []float32{0.6, 0.4}, applied(place.Count([][][]int{{{0}}}, 2), 0.6, 0.4), "nothing to learn from")
}

func TestBayesRule(t *testing.T) {
	// The odds are 4 times the prior's at the start, and a quarter at the end. The Bayes factor is
	// (0.75·4 + 0.25)/2.5 · (0.5/4 + 0.5)/0.625 = 1.3, so the odds move by 4^±(1.3/2.3) = 2.1893.
	known := place.Table{Priors: []float32{0.5}, Shares: []float32{0.8, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.2}}
	scores := [][]float32{{0.75}, {0.5}}
	known.Apply(scores)
	require.InDeltaSlice(t, []float64{3 * 2.1893 / (1 + 3*2.1893), 1 / 3.1893}, slices.Concat(scores...), 1e-4)
}

func TestNeighboursSettleDoubtThatPlaceCannot(t *testing.T) {
	// In the middle either label is as common as the other, but they come in runs.
	runs := place.Count(slices.Repeat([][][]int{{{0}, {0}, {0}, {0}, {1}}, {{0}, {1}, {1}, {1}, {1}}}, 30), 2)
	require.Greater(t, applied(runs, 0.99, 0.99, 0.5, 0.99, 0.01)[2], float32(0.6))
	require.Less(t, applied(runs, 0.99, 0.01, 0.5, 0.01, 0.01)[2], float32(0.4))
}

func TestMessagesGoBothWays(t *testing.T) {
	// Places say nothing, so the usual order has probability 1/2. Label 1 follows label 0 nine times as often.
	flat := place.Table{Priors: []float32{0.5, 0.5}, Shares: slices.Repeat([]float32{0.5}, 2*place.Places), Lifts: []float32{1, 9, 1, 1}}
	down, up := [][]float32{{1, 0}, {0.5, 0.5}}, [][]float32{{0.5, 0.5}, {0, 1}}
	flat.Apply(down)
	flat.Apply(up)
	require.InDeltaSlice(t, []float32{1, 0, 0.5, 0.75}, slices.Concat(down...), 1e-6)
	require.InDeltaSlice(t, []float32{0.75, 0.5, 0, 1}, slices.Concat(up...), 1e-6)
}

func TestRelabel(t *testing.T) {
	swapped := table.Relabel([]int{1, -1, 0})
	require.True(t, swapped.Valid())
	require.Equal(t, []float32{table.Lifts[3], 1, table.Lifts[2], 1, 1, 1, table.Lifts[1], 1, table.Lifts[0]}, swapped.Lifts)
	require.Equal(t, table, swapped.Relabel([]int{2, 0}))
	require.Zero(t, table.Relabel([]int{-1}))
}

func TestReports(t *testing.T) {
	require.Equal(t, map[int]int{0: 2, 4: 5, 5: 7}, maps.Collect(place.Reports([]string{"a", "a", "", "", "b", "a", "a"})))
}
