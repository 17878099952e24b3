// Package metrics measures predictions against gold labels, and chooses thresholds.
package metrics

import "slices"

// Counts are one label's outcomes, or the sum over several labels.
type Counts struct{ Hits, FalseAlarms, Misses int }

// Support is the number of rows that have the label.
func (c Counts) Support() int { return c.Hits + c.Misses }

// Precision is the share of predictions that were right.
func (c Counts) Precision() float64 { return ratio(c.Hits, c.Hits+c.FalseAlarms) }

// Recall is the share of gold labels that were found.
func (c Counts) Recall() float64 { return ratio(c.Hits, c.Support()) }

// F1 is the harmonic mean of precision and recall.
func (c Counts) F1() float64 { return ratio(2*c.Hits, 2*c.Hits+c.FalseAlarms+c.Misses) }

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// Tally holds the counts of every label.
type Tally []Counts

// Add counts one row.
func (t Tally) Add(gold, predicted []int) {
	for _, label := range predicted {
		if slices.Contains(gold, label) {
			t[label].Hits++
		} else {
			t[label].FalseAlarms++
		}
	}
	for _, label := range gold {
		if !slices.Contains(predicted, label) {
			t[label].Misses++
		}
	}
}

// MacroF1 is the mean F1 of the labels that occur in the gold rows.
func (t Tally) MacroF1() float64 {
	sum, n := 0.0, 0
	for _, c := range t {
		if c.Support() > 0 {
			sum, n = sum+c.F1(), n+1
		}
	}
	return sum / float64(max(n, 1))
}

// MicroF1 is the F1 of all labels' counts together.
func (t Tally) MicroF1() float64 {
	var all Counts
	for _, c := range t {
		all = Counts{all.Hits + c.Hits, all.FalseAlarms + c.FalseAlarms, all.Misses + c.Misses}
	}
	return all.F1()
}
