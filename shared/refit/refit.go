// Package refit fits a new head over a model's frozen sentence vectors.
//
// Ridge regression gives every label a direction among the vectors, at the cost of one factorisation
// for all labels. For each label a logistic regression then blends that with the old head's logit.
// The blend sees only held-out ridge outputs, so it trusts them as far as they carry over to new reports.
package refit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// New marks a label for which the old head has no score.
const New = -1

// Example is an encoded row.
type Example struct {
	Vector []float32 // (width)
	Scores []float32 // (old labels): the old head's
	Labels []int
	Group  int // see Groups
}

// Fitted is a new head.
type Fitted struct {
	from       []int
	directions *mat.Dense // (width+1, labels): the last row is the offset
	blends     []blend    // (labels)
}

// Fit needs examples from at least two groups. from gives each label's index among the old head's
// scores, or New. Each example's held-out scores come from directions that never saw its group.
func Fit(examples []Example, from []int) (f *Fitted, heldOut [][]float32) {
	directions, outputs := crossRidge(examples, len(from))
	f = &Fitted{from, directions, make([]blend, len(from))}
	inputs, present := make([]features, len(examples)), make([]bool, len(examples))
	column := make([]float64, len(examples))
	for label := range from {
		for i := range examples {
			column[i] = float64(outputs[i][label])
		}
		// In units of their spread, one prior suits the outputs of rare and frequent labels.
		scale := 0.0
		if spread := stat.PopStdDev(column, nil); spread > 1e-9 {
			scale = 1 / spread
		}
		for i, e := range examples {
			inputs[i], present[i] = f.features(e, label, column[i]*scale), slices.Contains(e.Labels, label)
		}
		b := fitBlend(inputs, present, from[label] != New)
		for i, x := range inputs {
			outputs[i][label] = float32(sigmoid(b.logit(x)))
		}
		b[ridgeOutput] *= scale
		f.blends[label] = b
	}
	return f, outputs
}

// Scores gives each example a score for every label.
func (f *Fitted) Scores(examples []Example) [][]float32 {
	scores := project(examples, f.directions)
	for i, e := range examples {
		for label, b := range f.blends {
			scores[i][label] = float32(sigmoid(b.logit(f.features(e, label, float64(scores[i][label])))))
		}
	}
	return scores
}

func (f *Fitted) features(e Example, label int, output float64) features {
	x := features{ridgeOutput: output, constant: 1}
	if old := f.from[label]; old != New {
		const margin = 1e-7 // a float32 score may be exactly 0 or 1
		p := min(max(float64(e.Scores[old]), margin), 1-margin)
		x[oldLogit] = math.Log(p / (1 - p))
	}
	return x
}

func sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }
