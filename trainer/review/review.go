// Package review ranks rows for a person to look at: labelled rows by how likely their labels are
// to be wrong, and unlabelled rows by how much labelling them would teach.
package review

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"shiwake/shared/adapt"
)

// Doubts ranks all rows, which must pass Check, by how unlikely their labels are to a head that did
// not learn from their report. It also returns those heads' answers.
func Doubts(e adapt.Encoded, s adapt.Scheme) (ranked []int, heldOut adapt.Answers) {
	_, heldOut = e.Fit(s)
	surprise := make([]float64, len(e.Rows))
	for row, scores := range heldOut.Scores {
		for label, p := range scores {
			if !slices.Contains(heldOut.Gold[row], label) {
				p = 1 - p
			}
			surprise[row] -= math.Log(max(float64(p), 1e-7))
		}
	}
	return descending(surprise), heldOut
}

// Picks returns at most n rows that the model is unsure of and that are unlike each other.
// Each maximises its scores' entropy times its distance from the nearest earlier pick.
// Of rows that the model reads alike, only one is picked.
func Picks(ctx context.Context, e adapt.Encoded, n int) (picked []int, err error) {
	doubt, worth := make([]float64, len(e.Rows)), make([]float64, len(e.Rows))
	for row, scores := range e.Scores {
		for _, score := range scores {
			p := min(max(float64(score), 1e-7), 1-1e-7)
			doubt[row] -= p*math.Log(p) + (1-p)*math.Log(1-p)
		}
	}
	gap := make([]float32, e.Model.Encoder.Width)
	copy(worth, doubt)
	for len(picked) < n && ctx.Err() == nil {
		next := slices.Index(worth, slices.Max(worth))
		if worth[next] == 0 {
			break
		}
		for row, v := range e.Vectors {
			copy(gap, v)
			blas32.Axpy(-1, vector(e.Vectors[next]), vector(gap))
			if w := doubt[row] * math.Sqrt(float64(blas32.Dot(vector(gap), vector(gap)))); picked == nil || w < worth[row] {
				worth[row] = w
			}
		}
		picked = append(picked, next)
	}
	return picked, ctx.Err()
}

func vector(v []float32) blas32.Vector { return blas32.Vector{N: len(v), Data: v, Inc: 1} }

func descending(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[j], values[i]) })
	return order
}
