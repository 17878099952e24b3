package refit

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// The inputs of a blend.
const (
	oldLogit = iota
	ridgeOutput
	constant
	inputCount
)

type (
	features [inputCount]float64
	blend    [inputCount]float64 // the weights of one label's logistic regression
)

// priorStrength is the precision of a Gaussian prior on a blend's weights.
const priorStrength = 1.0

func (b blend) logit(x features) float64 {
	return b[oldLogit]*x[oldLogit] + b[ridgeOutput]*x[ridgeOutput] + b[constant]
}

// fitBlend runs Newton's method. Without evidence, a known label keeps its old score.
func fitBlend(inputs []features, present []bool, known bool) blend {
	prior := blend{oldLogit: 1}
	if !known {
		yes := 0.0
		for _, is := range present {
			if is {
				yes++
			}
		}
		prior = blend{ridgeOutput: 1, constant: math.Log((yes + 0.5) / (float64(len(present)) - yes + 0.5))}
	}
	b := prior
	loss, step := newtonStep(b, prior, inputs, present)
	for tries := 0; tries < 100 && floats.Norm(step[:], 2) > 1e-4; tries++ {
		next := b
		floats.Sub(next[:], step[:])
		if nextLoss, nextStep := newtonStep(next, prior, inputs, present); nextLoss < loss {
			b, loss, step = next, nextLoss, nextStep
		} else {
			floats.Scale(0.25, step[:])
		}
	}
	return b
}

// newtonStep returns the penalised log loss at b, and what to subtract from b to reach the least
// value of its quadratic model.
func newtonStep(b, prior blend, inputs []features, present []bool) (loss float64, step blend) {
	var gradient blend
	var hessian [inputCount * inputCount]float64
	for j := range inputCount {
		gap := b[j] - prior[j]
		loss += priorStrength * gap * gap / 2
		gradient[j], hessian[j*inputCount+j] = priorStrength*gap, priorStrength
	}
	for i, x := range inputs {
		z := b.logit(x)
		p := sigmoid(z)
		residual := p
		loss += max(z, 0) - math.Log(max(p, 1-p))
		if present[i] {
			loss, residual = loss-z, p-1
		}
		for j := range inputCount {
			gradient[j] += residual * x[j]
			for k := range inputCount {
				hessian[j*inputCount+k] += p * (1 - p) * x[j] * x[k]
			}
		}
	}
	// The prior keeps the Hessian regular, and fitBlend takes no step that raises the loss.
	_ = mat.NewVecDense(inputCount, step[:]).SolveVec(mat.NewDense(inputCount, inputCount, hessian[:]), mat.NewVecDense(inputCount, gradient[:]))
	return loss, step
}
