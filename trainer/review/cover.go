package review

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
)

type point struct {
	index  int
	vector blas32.Vector
	along  float32 // the axis of the latest cut
}

// cover returns the indices of n points. It cuts the points in two across their widest spread,
// until each part is owed one pick.
func cover(points []point, n int) (picked []int) {
	vectors := make([][]float32, len(points))
	for i, p := range points {
		vectors[i] = p.vector.Data
	}
	centre := mean(vectors)
	nearest, furthest := extremes(points, centre)
	if n == 1 {
		return []int{nearest.index}
	}
	axis := principalAxis(points, centre, furthest)
	for i := range points {
		points[i].along = blas32.Dot(points[i].vector, axis)
	}
	slices.SortFunc(points, func(a, b point) int { return cmp.Or(cmp.Compare(a.along, b.along), a.index-b.index) })
	cut := len(points) * (n / 2) / n
	fewer, more := cover(points[:cut], n/2), cover(points[cut:], n-n/2)
	for i, index := range fewer {
		picked = append(picked, more[i], index)
	}
	return append(picked, more[len(fewer):]...)
}

func mean(vectors [][]float32) blas32.Vector {
	sum := vector(make([]float32, len(vectors[0])))
	for _, v := range vectors {
		blas32.Axpy(1/float32(len(vectors)), vector(v), sum)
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
		blas32.Scal(1/max(blas32.Nrm2(next), 1e-20), next)
		axis = next
	}
	return axis
}

func vector(v []float32) blas32.Vector { return blas32.Vector{N: len(v), Data: v, Inc: 1} }
