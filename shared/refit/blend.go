package refit

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"shiwake/shared/metrics"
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

// blendCase is one row, for one label.
type blendCase struct {
	features
	present bool
	weight  float64 // the rows that it stands for
}

// priorStrength is the precision of a Gaussian prior on a blend's weights.
const priorStrength = 1.0

func (b blend) logit(x features) float64 {
	return b[oldLogit]*x[oldLogit] + b[ridgeOutput]*x[ridgeOutput] + b[constant]
}

func (b blend) score(x features) float32 { return float32(metrics.Sigmoid(b.logit(x))) }

// fitBlend returns a label's likeliest blend. Without evidence, a known label keeps its old score.
func fitBlend(cases []blendCase, known bool) blend {
	var yes, sum, squares float64
	for i := range cases {
		output := cases[i].features[ridgeOutput]
		if sum, squares = sum+output, squares+output*output; cases[i].present {
			yes++
		}
	}
	// In units of their spread, one prior suits the outputs of rare and frequent labels.
	n, scale := float64(len(cases)), 0.0
	if variance := squares/n - sum*sum/(n*n); variance > 1e-18 {
		scale = 1 / math.Sqrt(variance)
	}
	prior := blend{oldLogit: 1}
	if !known {
		prior = blend{ridgeOutput: 1, constant: math.Log((yes + 0.5) / (n - yes + 0.5))}
	}
	b := newton(prior, sample(cases, scale, prior, int(yes)))
	b[ridgeOutput] *= scale
	return b
}

// sample scales the cases' outputs. For a rare label among many rows, it also thins out the rows that
// plainly lack it. Each that is kept stands for those passed over, so the fit stays calibrated.
func sample(cases []blendCase, scale float64, prior blend, yes int) (kept []blendCase) {
	const (
		fewest, perPresent = 300, 10 // plain rows to keep
		highOutput         = 2
		highLogit          = -3
	)
	stride, plain := max(1, len(cases)/(fewest+perPresent*yes)), 0
	for _, c := range cases {
		c.features[ridgeOutput] *= scale
		if !c.present && c.features[ridgeOutput] < highOutput && prior.logit(c.features) < highLogit {
			if plain++; plain%stride != 0 {
				continue
			}
			c.weight = float64(stride)
		}
		kept = append(kept, c)
	}
	return kept
}

// newton minimises the penalised log loss by Newton's method.
func newton(prior blend, cases []blendCase) blend {
	b := prior
	loss, step := newtonStep(b, prior, cases)
	for tries := 0; tries < 100 && floats.Norm(step[:], 2) > 1e-4; tries++ {
		next := b
		floats.Sub(next[:], step[:])
		if nextLoss, nextStep := newtonStep(next, prior, cases); nextLoss < loss {
			b, loss, step = next, nextLoss, nextStep
		} else {
			floats.Scale(0.25, step[:])
		}
	}
	return b
}

// newtonStep returns the penalised log loss at b, and what to subtract from b to reach the least
// value of its quadratic model.
func newtonStep(b, prior blend, cases []blendCase) (loss float64, step blend) {
	var gradient blend
	var hessian [inputCount * inputCount]float64
	for j := range inputCount {
		gap := b[j] - prior[j]
		loss += priorStrength * gap * gap / 2
		gradient[j], hessian[j*inputCount+j] = priorStrength*gap, priorStrength
	}
	for i := range cases {
		c := &cases[i]
		z := b.logit(c.features)
		p := metrics.Sigmoid(z)
		residual, surprise := p, max(z, 0)-math.Log(max(p, 1-p))
		if c.present {
			residual, surprise = p-1, surprise-z
		}
		loss += c.weight * surprise
		for j, x := range &c.features {
			gradient[j] += c.weight * residual * x
			curvature := c.weight * p * (1 - p) * x
			for k, y := range &c.features {
				hessian[j*inputCount+k] += curvature * y
			}
		}
	}
	// The prior keeps the Hessian regular, and newton takes no step that raises the loss.
	_ = mat.NewVecDense(inputCount, step[:]).SolveVec(mat.NewDense(inputCount, inputCount, hessian[:]), mat.NewVecDense(inputCount, gradient[:]))
	return loss, step
}
