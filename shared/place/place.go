// Package place adjusts the scores of a report's sentences for where each stands in it, and beside which others.
//
// Reports tend to tell their parts in one order. That is used only as far as a report's own scores
// show that it keeps to the order, so a lone sentence or a report in another order is left as it is.
package place

import (
	"math"
	"slices"
)

const (
	// Places are spread evenly from a report's first sentence to its last.
	Places = 9
	// MaxSentences is the length above which a text is not taken for one report.
	MaxSentences = 200
	// besideNeighbours is how much a sentence's words and place count when its neighbours count too,
	// since the three partly say the same.
	besideNeighbours = 0.8
)

// Table says how common each label is at each place. The zero value adjusts nothing.
type Table struct {
	Priors []float32 `json:"priors"` // (labels): the share of all sentences that have it
	Shares []float32 `json:"shares"` // (Places, labels): the same at each place
	// Lifts, (labels, labels), is how many times more often the second label follows the first than
	// their places explain. It may be empty.
	Lifts []float32 `json:"lifts"`
}

// Valid reports whether Apply can use t. The lengths of Priors and Lifts are the caller's to check.
func (t Table) Valid() bool {
	return len(t.Shares) == Places*len(t.Priors) && (len(t.Lifts) == 0 || len(t.Priors) > 0) &&
		!slices.ContainsFunc(slices.Concat(t.Priors, t.Shares), func(share float32) bool { return share <= 0 || share >= 1 }) &&
		!slices.ContainsFunc(t.Lifts, func(lift float32) bool { return lift <= 0 })
}

// Clone returns a copy that shares no memory with t.
func (t Table) Clone() Table {
	return Table{slices.Clone(t.Priors), slices.Clone(t.Shares), slices.Clone(t.Lifts)}
}

// Relabel returns the table for other labels. Label i stands where label from[i] stood, or is
// equally common everywhere if from[i] is negative.
func (t Table) Relabel(from []int) Table {
	old, labels := len(t.Priors), len(from)
	if old == 0 || slices.Max(from) < 0 {
		return Table{}
	}
	u := Table{Priors: slices.Repeat([]float32{0.5}, labels), Shares: slices.Repeat([]float32{0.5}, Places*labels)}
	if len(t.Lifts) > 0 && labels <= maxLiftLabels {
		u.Lifts = slices.Repeat([]float32{1}, labels*labels)
	}
	for label, was := range from {
		if was < 0 {
			continue
		}
		u.Priors[label] = t.Priors[was]
		for at := range Places {
			u.Shares[at*labels+label] = t.Shares[at*old+was]
		}
		for next, nextWas := range from {
			if u.Lifts != nil && nextWas >= 0 {
				u.Lifts[label*labels+next] = t.Lifts[was*old+nextWas]
			}
		}
	}
	return u
}

// Adjusts reports whether Apply changes a report of so many sentences.
func (t Table) Adjusts(sentences int) bool { return len(t.Priors) > 0 && isReport(sentences) }

func isReport(sentences int) bool { return sentences > 1 && sentences <= MaxSentences }

// Apply rewrites a report's scores (sentences, labels) by Bayes' rule: each logit moves by the log
// odds ratio of its label at its place and by what its neighbours say, times the probability that
// the report has the usual order.
func (t Table) Apply(scores [][]float32) {
	if !t.Adjusts(len(scores)) {
		return
	}
	labels, own := len(t.Priors), 1.0
	if len(t.Lifts) > 0 {
		own = besideNeighbours
	}
	shifts, placed := make([]float64, 0, len(scores)*labels), make([]float64, 0, len(scores)*labels)
	var evidence float64 // the log Bayes factor of the usual order against no order
	for i, sentence := range scores {
		at, onward := locate(i, len(scores))
		before, after := t.Shares[at*labels:], t.Shares[(at+1)*labels:]
		for label, p := range sentence {
			shift := float64(1-onward)*logit(before[label]) + float64(onward)*logit(after[label]) - logit(t.Priors[label])
			shifts, placed = append(shifts, own*shift), append(placed, own*(logit(p)+shift))
			evidence += math.Log(expectation(p, shift) / expectation(t.Priors[label], shift))
		}
	}
	if len(t.Lifts) > 0 {
		t.addNeighbours(shifts, placed)
	}
	usual := sigmoid(evidence)
	for i, sentence := range scores {
		for label, p := range sentence {
			sentence[label] = float32(sigmoid((1-usual+usual*own)*logit(p) + usual*shifts[i*labels+label]))
		}
	}
}

// addNeighbours passes messages down the report and up again, as along a Markov chain, and adds
// them to shifts. Both arguments are (sentences, labels).
func (t Table) addNeighbours(shifts, logits []float64) {
	labels := len(t.Priors)
	sentences, beliefs, message := len(logits)/labels, make([]float64, labels), make([]float64, labels)
	for _, way := range []struct{ first, step, fromStride, toStride int }{{0, 1, labels, 1}, {sentences - 1, -1, 1, labels}} {
		clear(message)
		for i := way.first; 0 <= i && i < sentences; i += way.step {
			total := 0.0
			for label := range labels {
				shifts[i*labels+label] += message[label]
				beliefs[label] = sigmoid(logits[i*labels+label] + message[label])
				total += beliefs[label]
			}
			for to := range labels {
				lifted := max(1-total, 0) // a sentence without a label says nothing
				for from, belief := range beliefs {
					lifted += belief * float64(t.Lifts[from*way.fromStride+to*way.toStride])
				}
				message[to] = math.Log(lifted / max(total, 1))
			}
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
