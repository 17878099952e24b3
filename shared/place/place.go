// Package place adjusts the scores of a report's sentences for where each stands in it.
//
// Reports tend to tell their parts in one order. That is used only as far as a report's own scores
// show that it keeps to the order, so a lone sentence or a report in another order is left as it is.
package place

import (
	"iter"
	"math"
	"slices"
)

const (
	// Places are spread evenly from a report's first sentence to its last.
	Places = 9
	// MaxSentences is the length above which a text is not taken for one report.
	MaxSentences = 200
	// pseudoRows draws the shares at a place with few rows towards the priors.
	pseudoRows = 5
)

// Table says how common each label is at each place. The zero value adjusts nothing.
type Table struct {
	Priors []float32 `json:"priors"` // (labels): the share of all sentences that have it
	Shares []float32 `json:"shares"` // (Places, labels): the same at each place
}

// Count builds a table from reports, each given as the labels of its sentences.
func Count(reports [][][]int, labels int) Table {
	t := Table{make([]float32, labels), make([]float32, Places*labels)}
	var rows [Places]float32
	var total float32
	for _, report := range reports {
		if !isReport(len(report)) {
			continue
		}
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
	if total == 0 {
		return Table{}
	}
	for label, n := range t.Priors {
		t.Priors[label] = (n + 1) / (total + 2)
	}
	for i, n := range t.Shares {
		t.Shares[i] = (n + pseudoRows*t.Priors[i%labels]) / (rows[i/labels] + pseudoRows)
	}
	return t
}

// Adjusts reports whether Apply changes a report of so many sentences.
func (t Table) Adjusts(sentences int) bool { return len(t.Priors) > 0 && isReport(sentences) }

func isReport(sentences int) bool { return sentences > 1 && sentences <= MaxSentences }

// Apply rewrites a report's scores (sentences, labels) by Bayes' rule: each logit moves by the log
// odds ratio of its label at its place, times the probability that the report has the usual order.
func (t Table) Apply(scores [][]float32) {
	if !t.Adjusts(len(scores)) {
		return
	}
	shifts := make([]float64, 0, len(scores)*len(t.Priors))
	var evidence float64 // the log Bayes factor of the usual order against no order
	for i, sentence := range scores {
		at, onward := locate(i, len(scores))
		before, after := t.Shares[at*len(t.Priors):], t.Shares[(at+1)*len(t.Priors):]
		for label, p := range sentence {
			shift := float64(1-onward)*logit(before[label]) + float64(onward)*logit(after[label]) - logit(t.Priors[label])
			shifts = append(shifts, shift)
			evidence += math.Log(expectation(p, shift) / expectation(t.Priors[label], shift))
		}
	}
	usual := sigmoid(evidence)
	for i, sentence := range scores {
		for label, p := range sentence {
			sentence[label] = float32(sigmoid(logit(p) + usual*shifts[i*len(t.Priors)+label]))
		}
	}
}

// locate finds sentence i of n between a place and the next.
func locate(i, n int) (at int, onward float32) {
	x := float32(i*(Places-1)) / float32(n-1)
	at = min(int(x), Places-2)
	return at, x - float32(at)
}

// expectation is the mean of e^(shift·y) for a label y that is present with probability p.
func expectation(p float32, shift float64) float64 { return float64(p)*math.Exp(shift) + float64(1-p) }

func logit(p float32) float64 { return math.Log(float64(p) / float64(1-p)) }

func sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

// Reports yields the range of each report among rows: consecutive rows with the same doc, if not empty.
func Reports(docs []string) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from, to := 0, 1; from < len(docs); from, to = to, to+1 {
			for to < len(docs) && docs[to] == docs[from] {
				to++
			}
			if docs[from] != "" && !yield(from, to) {
				return
			}
		}
	}
}

// CountRows is Count for the reports among rows, each given by its labels and its doc.
func CountRows(gold [][]int, docs []string, labels int) Table {
	var reports [][][]int
	for from, to := range Reports(docs) {
		reports = append(reports, gold[from:to])
	}
	return Count(reports, labels)
}

// Placed returns a copy of the rows' scores, after Apply for each report among them.
func (t Table) Placed(scores [][]float32, docs []string) [][]float32 {
	placed := make([][]float32, len(scores))
	for i, row := range scores {
		placed[i] = slices.Clone(row)
	}
	for from, to := range Reports(docs) {
		t.Apply(placed[from:to])
	}
	return placed
}
