// Package lexicon adds what a text's very words say to an encoder's logits: a sparse linear model
// over hashed n-grams, and the labels' names where they appear. A small encoder is weak on rare
// labels, which these often give away. trainer/lexical learns the weights, trainer/decide the gains.
package lexicon

import (
	"iter"
	"slices"
)

// MaxLabels is the most labels that a Table can have.
const MaxLabels = 1 << 16

// Table is a model's lexical part. The zero value adds nothing.
type Table struct {
	Lead bool // the first words of a text count more, as suits documents

	Keys    []uint32 // (n-grams): their hashes, ascending
	Ends    []uint32 // (n-grams): where each one's weights end
	Labels  []uint16 // (weights)
	Weights []int8   // (weights)

	Scales []float32 // (labels): of Weights
	Gains  []float32 // (labels, Kinds): what each kind of evidence adds to the logit
}

// The bytes that the parts of a Table take in a model file.
const (
	KeyBytes    = 8
	WeightBytes = 3
	labelBytes  = 4 * (1 + Kinds)
	headerBytes = 768
)

// Empty reports whether t adds nothing.
func (t *Table) Empty() bool { return len(t.Scales) == 0 }

// Bytes is at least what t adds to a model file.
func (t *Table) Bytes() int {
	if t.Empty() {
		return 0
	}
	return headerBytes + labelBytes*len(t.Scales) + KeyBytes*len(t.Keys) + WeightBytes*len(t.Weights)
}

// Valid reports whether t is whole, and suits a model with so many labels.
func (t *Table) Valid(labels int) bool {
	if t.Empty() {
		labels = 0
	}
	if len(t.Scales) != labels || len(t.Gains) != labels*Kinds || len(t.Ends) != len(t.Keys) || len(t.Labels) != len(t.Weights) {
		return false
	}
	var start uint32
	for i, end := range t.Ends {
		if end <= start || i > 0 && t.Keys[i] <= t.Keys[i-1] {
			return false
		}
		start = end
	}
	return int64(start) == int64(len(t.Labels)) && (start == 0 || int(slices.Max(t.Labels)) < labels)
}

// Relabel returns the table for other labels. Label i gets factors[i] times what label from[i] got,
// or nothing if from[i] is negative.
func (t *Table) Relabel(from []int, factors []float32) Table {
	if t.Empty() || slices.Max(from) < 0 {
		return Table{}
	}
	u := Table{Lead: t.Lead, Scales: make([]float32, len(from)), Gains: make([]float32, len(from)*Kinds)}
	to := make([][]int, len(t.Scales))
	for label, old := range from {
		if old < 0 {
			continue
		}
		to[old], u.Scales[label] = append(to[old], label), t.Scales[old]
		for kind := range Kinds {
			u.Gains[label*Kinds+kind] = factors[label] * t.Gains[old*Kinds+kind]
		}
	}
	for i, key := range t.Keys {
		for at, end := t.span(i); at < end; at++ {
			for _, label := range to[t.Labels[at]] {
				u.Append(key, label, t.Weights[at])
			}
		}
	}
	return u
}

// Append adds a weight. Keys must come in ascending order.
func (t *Table) Append(key uint32, label int, weight int8) {
	if len(t.Keys) == 0 || t.Keys[len(t.Keys)-1] != key {
		t.Keys, t.Ends = append(t.Keys, key), append(t.Ends, uint32(len(t.Weights)))
	}
	t.Labels, t.Weights = append(t.Labels, uint16(label)), append(t.Weights, weight)
	t.Ends[len(t.Ends)-1]++
}

// WeightsOf yields each label for which an n-gram has a weight, and that weight.
func (t *Table) WeightsOf(key uint32) iter.Seq2[int, float32] {
	return func(yield func(label int, weight float32) bool) {
		gram, known := slices.BinarySearch(t.Keys, key)
		if !known {
			return
		}
		for at, end := t.span(gram); at < end; at++ {
			if label := t.Labels[at]; !yield(int(label), t.Scales[label]*float32(t.Weights[at])) {
				return
			}
		}
	}
}

// span is the range of an n-gram's weights.
func (t *Table) span(gram int) (start, end uint32) {
	if gram > 0 {
		start = t.Ends[gram-1]
	}
	return start, t.Ends[gram]
}
