// Package refit fits a new head over a model's frozen sentence vectors.
//
// Ridge regression gives every label a direction among the vectors, at the cost of one factorisation
// for all labels. For each label a logistic regression then blends that with the old head's logit.
// The blend sees only held-out ridge outputs, so it trusts them as far as they carry over to new reports.
package refit

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"shiwake/shared/cores"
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
	directions, heldOut := crossRidge(examples, len(from))
	f = &Fitted{from, directions, make([]blend, len(from))}
	having := make([][]int, len(from))
	for i, e := range examples {
		for _, label := range e.Labels {
			having[label] = append(having[label], i)
		}
	}
	const together = 16 // labels whose scores share a cache line
	cores.Spread((len(from)+together-1)/together, func() func(int) {
		cases := make([]blendCase, len(examples))
		return func(job int) {
			for label := job * together; label < min((job+1)*together, len(from)); label++ {
				for i := range examples {
					cases[i] = blendCase{features: f.features(&examples[i], label, heldOut[i][label]), weight: 1}
				}
				for _, i := range having[label] {
					cases[i].present = true
				}
				b := fitBlend(cases, from[label] != New)
				for i := range cases {
					heldOut[i][label] = b.score(cases[i].features)
				}
				f.blends[label] = b
			}
		}
	})
	return f, heldOut
}

// Scores gives each example a score for every label.
func (f *Fitted) Scores(examples []Example) [][]float32 {
	p, scores := newProjection(f.directions), make([][]float32, len(examples))
	cores.Each(len(examples), func(i int) {
		scores[i] = p.of(examples[i].Vector)
		for label, b := range f.blends {
			scores[i][label] = b.score(f.features(&examples[i], label, scores[i][label]))
		}
	})
	return scores
}

func (f *Fitted) features(e *Example, label int, output float32) features {
	x := features{ridgeOutput: float64(output), constant: 1}
	if old := f.from[label]; old != New {
		const margin = 1e-7 // so that one sure mistake cannot outweigh all other rows
		p := min(max(float64(e.Scores[old]), margin), 1-margin)
		x[oldLogit] = math.Log(p / (1 - p))
	}
	return x
}
