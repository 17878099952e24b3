package metrics_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/metrics"
)

// testdata/golden.py writes the reference.
func TestAgainstScikitLearn(t *testing.T) {
	var want struct {
		Gold, Chosen                                              [][]int
		Scores                                                    [][]float32
		Precision, Recall, F1, AveragePrecision, Right, MeanScore []float64
		Macro, Micro, PooledPrecision, ECE                        float64
		PrecisionIntervals, RecallIntervals                       []metrics.Interval
	}
	file, err := os.ReadFile("testdata/golden.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(file, &want))
	near := func(want []float64, got ...float64) {
		t.Helper()
		require.Len(t, got, len(want))
		assert.InDeltaSlice(t, want, got, 1e-9)
	}

	c := metrics.Comparison{Labels: make([]string, 6), Known: 5, Gold: want.Gold, Chosen: want.Chosen}
	report, tally := c.Report(), c.Tally()
	near([]float64{want.Macro, want.Micro}, report.MacroF1, report.MicroF1)
	for i, l := range report.Labels {
		near([]float64{want.Precision[i], want.Recall[i], want.F1[i]}, l.Precision, l.Recall, l.F1)
	}
	var areas, right, meanScore []float64
	for i := range 4 {
		areas = append(areas, c.PrecisionRecall(want.Scores, i, i+1).AveragePrecision())
		precision, recall, _ := tally[i].Intervals()
		p, r := want.PrecisionIntervals[i], want.RecallIntervals[i]
		near([]float64{p.Low, p.High, r.Low, r.High}, precision.Low, precision.High, recall.Low, recall.High)
	}
	near(want.AveragePrecision, areas...)
	for _, bin := range c.Calibration(want.Scores).Bins() {
		right, meanScore = append(right, bin.Right), append(meanScore, bin.Score)
	}
	near([]float64{want.ECE}, c.Calibration(want.Scores).ECE())
	near(want.Right, right...)
	near(want.MeanScore, meanScore...)

	reachable := 1 - float64(tally[5].Misses)/float64(len(slices.Concat(want.Gold...)))
	near([]float64{want.PooledPrecision, want.PooledPrecision * reachable, 0},
		c.PrecisionRecall(want.Scores, 0, 5).AveragePrecision(),
		c.PrecisionRecall(want.Scores, 0, 6).AveragePrecision(),
		c.PrecisionRecall(want.Scores, 5, 6).AveragePrecision())
}

func TestF1IntervalsCoverTheTruth(t *testing.T) {
	const trials, trueF1 = 1000, 2 * 6.0 / (2*6 + 1 + 3)
	random, covered := rand.New(rand.NewPCG(1, 0)), 0.0
	for range trials {
		var n [10]int
		for range 50 {
			n[random.IntN(10)]++
		}
		misses := n[1] + n[2] + n[3]
		if _, _, f1 := (metrics.Counts{Hits: 50 - n[0] - misses, FalseAlarms: n[0], Misses: misses}).Intervals(); f1.Low < trueF1 && trueF1 < f1.High {
			covered++
		}
	}
	assert.InDelta(t, 0.95, covered/trials, 0.025)
}

func TestBootstrapDrawsWholeReports(t *testing.T) {
	// Half of 25 × 16 rows are right, so micro F1 is binomial: ±1.96 · 0.5 / √(independent draws).
	c := metrics.Comparison{Labels: make([]string, 2), Known: 2}
	var rows, reports []int
	for row := range 400 {
		c.Gold, c.Chosen = append(c.Gold, []int{0}), append(c.Chosen, []int{row / 200})
		rows, reports = append(rows, row), append(reports, row/16)
	}
	_, alone := c.Bootstrap(rows)
	_, together := c.Bootstrap(reports)
	assert.InDeltaSlice(t, []float64{0.451, 0.549}, []float64{alone.Low, alone.High}, 0.01)
	assert.InDeltaSlice(t, []float64{0.304, 0.696}, []float64{together.Low, together.High}, 0.03)
}
