package place

import "slices"

const (
	// pseudoRows draws the shares at a place with few rows towards the priors.
	pseudoRows = 5
	// pseudoPairs draws the lift of a rare pair of labels towards 1.
	pseudoPairs = 2
	// maxLiftLabels bounds the work on a sentence, which grows with the square of the labels.
	maxLiftLabels = 32
)

// Count builds a table from reports, each given as the labels of its sentences.
func Count(reports [][][]int, labels int) Table {
	reports = slices.DeleteFunc(slices.Clone(reports), func(report [][]int) bool { return !isReport(len(report)) })
	if len(reports) == 0 {
		return Table{}
	}
	t := Table{Priors: make([]float32, labels), Shares: make([]float32, Places*labels)}
	var rows [Places]float32
	var total float32
	for _, report := range reports {
		for i, gold := range report {
			at, onward := locate(i, len(report))
			rows[at], rows[at+1], total = rows[at]+1-onward, rows[at+1]+onward, total+1
			for _, label := range gold {
				t.Priors[label]++
				t.Shares[at*labels+label] += 1 - onward
				t.Shares[(at+1)*labels+label] += onward
			}
		}
	}
	for label, n := range t.Priors {
		t.Priors[label] = (n + 1) / (total + 2)
	}
	for i, n := range t.Shares {
		t.Shares[i] = (n + pseudoRows*t.Priors[i%labels]) / (rows[i/labels] + pseudoRows)
	}
	if labels <= maxLiftLabels {
		t.Lifts = t.countLifts(reports)
	}
	return t
}

func (t Table) countLifts(reports [][][]int) []float32 {
	labels := len(t.Priors)
	lifts := slices.Repeat([]float32{pseudoPairs}, labels*labels)
	expected := slices.Clone(lifts)
	for _, report := range reports {
		for i := 1; i < len(report); i++ {
			for _, first := range report[i-1] {
				for _, second := range report[i] {
					lifts[first*labels+second]++
				}
			}
			for pair := range expected {
				expected[pair] += t.share(pair/labels, i-1, len(report)) * t.share(pair%labels, i, len(report))
			}
		}
	}
	for pair := range lifts {
		lifts[pair] /= expected[pair]
	}
	return lifts
}

// share is how common a label is in sentence i of n.
func (t Table) share(label, i, n int) float32 {
	at, onward := locate(i, n)
	return (1-onward)*t.Shares[at*len(t.Priors)+label] + onward*t.Shares[(at+1)*len(t.Priors)+label]
}
