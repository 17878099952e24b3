package main

import (
	"shiwake/shared/metrics"
)

// pairedInterval is the 95% interval of a variant's gain over the baseline, averaged over the seeds.
// Both are scored on the same draws of test reports.
func pairedInterval(variant, baseline []metrics.Comparison, groups []int, of func(metrics.Tally) float64) metrics.Interval {
	var gains []float64
	for rows := range metrics.Resamples(groups) {
		gain := 0.0
		for seed := range variant {
			gain += of(variant[seed].TallyOf(rows)) - of(baseline[seed].TallyOf(rows))
		}
		gains = append(gains, gain/float64(len(variant)))
	}
	return metrics.Middle(gains)
}
