// Package review chooses rows for a person to look at: labelled rows whose labels are likely to be
// wrong, and unlabelled rows that are worth labelling.
package review

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"shiwake/shared/adapt"
	"shiwake/shared/labelled"
	"shiwake/shared/refit"
)

// Picks returns at most n different texts that stand for all the rows. It divides the rows into n
// equal groups of like ones, and takes the most typical of each. Any first part of the list is
// spread over the rows too.
//
// The rows that a model is least sure of teach less: a head fitted on them misjudges ordinary text.
func Picks(e adapt.Encoded, n int) []int {
	var points []point
	texts, _ := refit.Groups(make([]string, len(e.Rows)), labelled.Texts(e.Rows))
	for row, text := range texts {
		if text == len(points) { // its first copy
			points = append(points, point{row: row, vector: vector(e.Vectors[row])})
		}
	}
	return cover(points, min(n, len(points)))
}

type point struct {
	row    int
	vector blas32.Vector
	along  float32 // the axis of the latest cut
}

// cover cuts the points in two across their widest spread, until each part is owed one pick.
func cover(points []point, n int) (picked []int) {
	centre := mean(points)
	nearest, furthest := extremes(points, centre)
	if n == 1 {
		return []int{nearest.row}
	}
	axis := principalAxis(points, centre, furthest)
	for i := range points {
		points[i].along = blas32.Dot(points[i].vector, axis)
	}
	slices.SortFunc(points, func(a, b point) int { return cmp.Or(cmp.Compare(a.along, b.along), a.row-b.row) })
	cut := len(points) * (n / 2) / n
	fewer, more := cover(points[:cut], n/2), cover(points[cut:], n-n/2)
	for i, row := range fewer {
		picked = append(picked, more[i], row)
	}
	return append(picked, more[len(fewer):]...)
}

func mean(points []point) blas32.Vector {
	sum := vector(make([]float32, points[0].vector.N))
	for _, p := range points {
		blas32.Axpy(1/float32(len(points)), p.vector, sum)
	}
	return sum
}

func extremes(points []point, centre blas32.Vector) (nearest, furthest point) {
	distances := make([]float32, len(points)) // squared, less a term that all share
	for i, p := range points {
		distances[i] = blas32.Dot(p.vector, p.vector) - 2*blas32.Dot(p.vector, centre)
	}
	return points[slices.Index(distances, slices.Min(distances))], points[slices.Index(distances, slices.Max(distances))]
}

// principalAxis takes a few steps of power iteration, from the direction of start.
func principalAxis(points []point, centre blas32.Vector, start point) blas32.Vector {
	const steps = 5
	axis := vector(slices.Clone(start.vector.Data))
	blas32.Axpy(-1, centre, axis)
	for range steps {
		next, offset := vector(make([]float32, axis.N)), blas32.Dot(centre, axis)
		for _, p := range points {
			blas32.Axpy(blas32.Dot(p.vector, axis)-offset, p.vector, next)
		}
		blas32.Scal(float32(1/math.Max(float64(blas32.Nrm2(next)), 1e-20)), next)
		axis = next
	}
	return axis
}

func vector(v []float32) blas32.Vector { return blas32.Vector{N: len(v), Data: v, Inc: 1} }
