package refit

import (
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"shiwake/shared/cores"
)

// ridgePenalty is in units of the vectors' total variance, so it suits any encoder's scale.
// On dev rows, new labels did best at 0.1 to 0.3, and finding wrong labels at 1 to 3.
const ridgePenalty = 0.5

// blockRows bounds the memory of a matrix product.
const blockRows = 256

// moments are sums over examples of a vector x, with a 1 appended, and its labels y. They add up,
// so every fold's regression comes from one pass over the rows.
type moments struct {
	xx *mat.SymDense // (width+1, width+1)
	yx *mat.Dense    // (labels, width+1)
}

func newMoments(width, labels int) moments {
	return moments{mat.NewSymDense(width+1, nil), mat.NewDense(labels, width+1, nil)}
}

// crossRidge returns the mean of the folds' directions, and each example's outputs from the fold
// that left it out.
func crossRidge(examples []Example, labels int) (directions *mat.Dense, outputs [][]float32) {
	groups := make([]int, len(examples))
	for i, e := range examples {
		groups[i] = e.Group
	}
	width, folds := len(examples[0].Vector), Deal(groups, Folds)
	sums := make([]moments, len(folds))
	cores.Each(len(folds), func(k int) {
		sums[k] = newMoments(width, labels)
		sums[k].add(Pick(examples, folds[k]))
	})
	own, outputs := make([]*mat.Dense, len(folds)), make([][]float32, len(examples))
	cores.Each(len(folds), func(k int) {
		rest := newMoments(width, labels)
		for _, m := range slices.Concat(sums[:k], sums[k+1:]) {
			rest.xx.AddSym(rest.xx, m.xx)
			rest.yx.Add(rest.yx, m.yx)
		}
		own[k] = rest.solve()
		p := newProjection(own[k])
		for _, row := range folds[k] {
			outputs[row] = p.of(examples[row].Vector)
		}
	})
	directions = mat.NewDense(width+1, labels, nil)
	for _, d := range own {
		directions.Add(directions, d)
	}
	directions.Scale(1/float64(len(folds)), directions)
	return directions, outputs
}

func (m moments) add(examples []Example) {
	for block := range slices.Chunk(examples, blockRows) {
		x := stack(block)
		m.xx.SymRankK(m.xx, 1, mat.DenseCopyOf(x.T()))
		for i, e := range block {
			for _, label := range e.Labels {
				floats.Add(m.yx.RawRowView(label), x.RawRowView(i))
			}
		}
	}
}

// solve returns the ridge regression of each label on the vectors, less its mean: (width+1, labels).
func (m moments) solve() *mat.Dense {
	labels, last := m.yx.RawMatrix().Rows, m.xx.SymmetricDim()-1
	rows := m.xx.At(last, last)
	mean := mat.NewVecDense(last, mat.Col(nil, last, m.xx)[:last])
	mean.ScaleVec(1/rows, mean)

	var scatter mat.SymDense
	scatter.SymRankOne(m.xx.SliceSym(0, last), -rows, mean)
	// The second term outweighs rounding where all vectors are the same.
	penalty := ridgePenalty*scatter.Trace()/rows + 1e-9*m.xx.Trace()
	for i := range last {
		scatter.SetSym(i, i, scatter.At(i, i)+penalty)
	}
	var covariance mat.Dense
	covariance.RankOne(m.yx.Slice(0, labels, 0, last), -1, m.yx.ColView(last), mean)

	directions := mat.NewDense(last+1, labels, nil)
	weights := directions.Slice(0, last, 0, labels).(*mat.Dense)
	var factor mat.Cholesky
	if !factor.Factorize(&scatter) || factor.SolveTo(weights, covariance.T()) != nil {
		panic("refit: the vectors are not finite") // the penalty makes any other scatter positive definite
	}
	for label := range labels {
		directions.Set(last, label, -mat.Dot(mean, weights.ColView(label)))
	}
	return directions
}

// projection is directions in float32, which is exact enough to apply them and twice as fast.
type projection struct {
	weights blas32.General // (labels, width)
	offsets []float32      // (labels)
}

func newProjection(directions *mat.Dense) projection {
	rows, labels := directions.Dims()
	width := rows - 1
	p := projection{blas32.General{Rows: labels, Cols: width, Stride: width, Data: make([]float32, labels*width)}, make([]float32, labels)}
	for label := range labels {
		for i := range width {
			p.weights.Data[label*width+i] = float32(directions.At(i, label))
		}
		p.offsets[label] = float32(directions.At(width, label))
	}
	return p
}

// of returns a vector's output along each direction.
func (p projection) of(vector []float32) []float32 {
	outputs := slices.Clone(p.offsets)
	blas32.Gemv(blas.NoTrans, 1, p.weights, blas32.Vector{N: len(vector), Data: vector, Inc: 1}, 1, blas32.Vector{N: len(outputs), Data: outputs, Inc: 1})
	return outputs
}

// stack makes a row of each vector, with a 1 appended.
func stack(examples []Example) *mat.Dense {
	x := mat.NewDense(len(examples), len(examples[0].Vector)+1, nil)
	for i, e := range examples {
		row := x.RawRowView(i)
		for j, value := range e.Vector {
			row[j] = float64(value)
		}
		row[len(e.Vector)] = 1
	}
	return x
}
