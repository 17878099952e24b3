package refit

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"shiwake/shared/modelfile"
)

// straight scales a value into the range in which tanh is a straight line, to float32's precision.
// This lets a linear term pass through a head's hidden layer.
const straight = 1.0 / (1 << 16)

// Install replaces the head and lexicon of the model that encoded the examples, which then gives the
// same scores as Scores. The caller sets the labels, thresholds and places.
func (f *Fitted) Install(m *modelfile.Model) {
	factors := make([]float32, len(f.blends))
	for label, b := range f.blends {
		factors[label] = float32(b[oldLogit])
	}
	m.Head, m.Lexicon = f.head(m.Head), m.Lexicon.Relabel(f.from, factors)
}

// head has the old head's hidden units, if
// any label uses them, and one more for each label or each element of a vector, whichever are fewer.
func (f *Fitted) head(old modelfile.Head) (head modelfile.Head) {
	width, labels := f.directions.RawMatrix().Rows-1, len(f.from)
	kept := 0
	if slices.ContainsFunc(f.from, func(from int) bool { return from != New }) {
		kept = len(old.Hidden.Bias)
		head.Hidden = modelfile.Linear{Weight: slices.Clone(old.Hidden.Weight), Bias: slices.Clone(old.Hidden.Bias)}
	}
	// Both have a last column of offsets. The directions are written as second · first.
	var first, second mat.Matrix = f.directions.T(), identity(labels)
	if labels > width {
		first, second = identity(width), f.directions.T()
	}
	added := min(labels, width)
	for unit := range added {
		for i := range width {
			head.Hidden.Weight = append(head.Hidden.Weight, float32(straight*first.At(unit, i)))
		}
		head.Hidden.Bias = append(head.Hidden.Bias, float32(straight*first.At(unit, width)))
	}
	for label, b := range f.blends {
		weights, bias := make([]float32, kept+added), b[constant]+b[ridgeOutput]*second.At(label, added)
		if from := f.from[label]; from != New {
			for unit, weight := range old.Output.Weight[from*kept:][:kept] {
				weights[unit] = float32(b[oldLogit]) * weight
			}
			bias += b[oldLogit] * float64(old.Output.Bias[from])
		}
		for unit := range added {
			weights[kept+unit] = float32(b[ridgeOutput] * second.At(label, unit) / straight)
		}
		head.Output.Weight, head.Output.Bias = append(head.Output.Weight, weights...), append(head.Output.Bias, float32(bias))
	}
	return head
}

// identity has a last column of zeros.
func identity(n int) *mat.Dense {
	m := mat.NewDense(n, n+1, nil)
	for i := range n {
		m.Set(i, i, 1)
	}
	return m
}
