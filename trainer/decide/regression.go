package decide

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"shiwake/shared/metrics"
)

// example is one row and one label.
type example struct {
	inputs  vector
	logit   float64 // before the correction
	weight  float64
	present bool
}

func dot(a, b *vector) float64 { return floats.Dot(a[:], b[:]) }

// regress returns the likeliest coefficients under the prior, by Newton's method.
func regress(cases []example) (coefficients vector) {
	const maxSteps, enough = 50, 1e-3
	loss := penalisedLoss(cases, &coefficients)
	for range maxSteps {
		step, before := newtonStep(cases, &coefficients), loss
		for size := 1.0; size > 1e-6 && loss == before; size /= 2 {
			next := coefficients
			floats.AddScaled(next[:], -size, step)
			if nextLoss := penalisedLoss(cases, &next); nextLoss < loss {
				coefficients, loss = next, nextLoss
			}
		}
		if before-loss < enough {
			break
		}
	}
	return coefficients
}

func penalisedLoss(cases []example, coefficients *vector) (loss float64) {
	for i, c := range coefficients {
		loss += c * c / (2 * spreads[i] * spreads[i])
	}
	for i := range cases {
		z := cases[i].logit + dot(&cases[i].inputs, coefficients)
		if cases[i].present {
			z = -z
		}
		loss += cases[i].weight * (max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))))
	}
	return loss
}

func newtonStep(cases []example, coefficients *vector) []float64 {
	gradient, hessian := mat.NewVecDense(inputCount, nil), mat.NewSymDense(inputCount, nil)
	for i, c := range coefficients {
		precision := 1 / (spreads[i] * spreads[i])
		gradient.SetVec(i, precision*c)
		hessian.SetSym(i, i, precision)
	}
	x := mat.NewVecDense(inputCount, nil)
	for i := range cases {
		c := &cases[i]
		p := metrics.Sigmoid(c.logit + dot(&c.inputs, coefficients))
		residual := p
		if c.present {
			residual--
		}
		copy(x.RawVector().Data, c.inputs[:])
		gradient.AddScaledVec(gradient, c.weight*residual, x)
		hessian.SymRankOne(hessian, c.weight*p*(1-p), x)
	}
	// The prior keeps the Hessian regular, and regress takes no step that raises the loss.
	_ = x.SolveVec(hessian, gradient)
	return x.RawVector().Data
}
