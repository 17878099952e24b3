package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"shiwake/shared/modelfile"
)

// rows is (tokens, features).
type rows = [][]float32

// randomRows mixes the kinds of token that stress quantizing: zeros, even sizes, and outliers.
func randomRows(r *rand.Rand, tokens, features int) rows {
	x := make(rows, tokens)
	for t := range x {
		x[t] = make([]float32, features)
		kind, size := r.IntN(10), math.Exp(r.NormFloat64())
		for i := range x[t] {
			switch kind {
			case 0:
			case 1:
				x[t][i] = float32(math.Copysign(size, r.NormFloat64()))
			case 2:
				x[t][i] = float32(size * math.Pow(r.NormFloat64(), 3))
			default:
				x[t][i] = float32(size * r.NormFloat64())
			}
		}
	}
	return x
}

func randomDense(r *rand.Rand, outputs, inputs int) modelfile.Dense {
	floats := randomRows(r, 2, outputs)
	d := modelfile.Dense{
		Matrix: modelfile.Matrix{Rows: outputs, Cols: inputs, Values: make([]int8, outputs*inputs), Scales: floats[0]},
		Bias:   floats[1][:outputs*r.IntN(2)],
	}
	for i := range d.Values {
		d.Values[i] = int8(r.IntN(2*modelfile.WeightLimit+1) - modelfile.WeightLimit)
	}
	return d
}

// randomSight lays windows end to end, as the encoder does, each with a reach of its own.
func randomSight(r *rand.Rand, tokens int) (sight []Span) {
	for len(sight) < tokens {
		start := len(sight)
		end, reach := start+1+r.IntN(tokens-start), r.IntN(tokens)
		for t := start; t < end; t++ {
			sight = append(sight, Span{max(start, t-reach), min(end, t+reach+1)})
		}
	}
	return sight
}

func packCopy(s *Set, d modelfile.Dense) *Weights {
	d.Values = slices.Clone(d.Values)
	return s.Pack(d)
}

// tensorOf leaves NaN in the lanes past the last token, where any stale value may lie.
func tensorOf(s *Set, x rows) *Tensor {
	tensor := s.NewTensor(len(x[0]))
	tensor.Resize(len(x))
	for t, row := range x {
		tensor.Set(t, row)
	}
	for t := len(x); t%s.Lanes != 0; t++ {
		tensor.Set(t, slices.Repeat([]float32{float32(math.NaN())}, len(x[0])))
	}
	return tensor
}

func rowsOf(tensor *Tensor) rows {
	x := make(rows, tensor.tokens)
	for t := range x {
		x[t] = make([]float32, tensor.features)
		tensor.AddTo(x[t], t)
	}
	return x
}

func eachVectorSet(t *testing.T, test func(t *testing.T, s *Set)) {
	for _, s := range vectorSets() {
		t.Run(s.Name, func(t *testing.T) { test(t, s) })
	}
}
