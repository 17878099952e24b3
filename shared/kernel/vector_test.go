package kernel

import (
	"flag"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/kernel/internal/spec"
	"shiwake/shared/modelfile"
)

var wantSets = flag.String("sets", "", "kernel sets that must be available, separated by commas")

// The other tests cover the sets that are available; this one stops a set being missed unnoticed.
func TestAvailable(t *testing.T) {
	var names []string
	for _, s := range Available() {
		names = append(names, s.Name)
	}
	t.Log(names)
	assert.Subset(t, names, strings.Fields("plain "+strings.ReplaceAll(*wantSets, ",", " ")))
}

// A trial draws its sizes and values from r, and runs one operation.
type trial func(r *rand.Rand, s *Set, ops Ops, tokens int) *Tensor

var trials = map[string]trial{
	"Linear": func(r *rand.Rand, s *Set, ops Ops, tokens int) *Tensor {
		d := randomDense(r, 1+r.IntN(50), 1+r.IntN(130))
		out := s.NewTensor(d.Rows)
		ops.Linear(out, tensorOf(s, randomRows(r, tokens, d.Cols)), packCopy(s, d))
		return out
	},
	"AddLinear": func(r *rand.Rand, s *Set, ops Ops, tokens int) *Tensor {
		d := randomDense(r, 24*(1+r.IntN(2)), spec.Chunk*(1+r.IntN(3))) // packed in place
		out := tensorOf(s, randomRows(r, tokens, d.Rows))
		ops.AddLinear(out, tensorOf(s, randomRows(r, tokens, d.Cols)), packCopy(s, d))
		return out
	},
	"Project": func(r *rand.Rand, s *Set, ops Ops, tokens int) *Tensor {
		weights, x := randomRows(r, tokens, 1+r.IntN(70)), randomRows(r, 2, tokens+70)
		out := make([]float32, tokens)
		ops.Project(out, x[0][:len(weights[0])], &modelfile.Linear{Weight: slices.Concat(weights...), Bias: x[1]})
		return tensorOf(s, rows{out})
	},
	"Norm": func(r *rand.Rand, s *Set, ops Ops, tokens int) *Tensor {
		x := randomRows(r, tokens+2, 1+r.IntN(70))
		out := s.NewTensor(len(x[0]))
		ops.Norm(out, tensorOf(s, x[2:]), NewNorm(modelfile.Norm{Gain: x[0], Bias: x[1]}, 1e-5))
		return out
	},
	"GELU": func(r *rand.Rand, s *Set, ops Ops, tokens int) *Tensor {
		x := tensorOf(s, randomRows(r, tokens, 1+r.IntN(40)))
		ops.GELU(x)
		return x
	},
	"Gate": func(r *rand.Rand, s *Set, ops Ops, tokens int) *Tensor {
		out := s.NewTensor(1 + r.IntN(40))
		ops.Gate(out, tensorOf(s, randomRows(r, tokens, 2*out.features)))
		return out
	},
	"Rotate": func(r *rand.Rand, s *Set, ops Ops, tokens int) *Tensor {
		heads, headWidth := 1+r.IntN(3), 2+2*r.IntN(9)
		qkv := tensorOf(s, randomRows(r, tokens, 3*heads*headWidth))
		ops.Rotate(qkv, tensorOf(s, randomRows(r, tokens, headWidth)))
		return qkv
	},
	"Attend": func(r *rand.Rand, s *Set, ops Ops, tokens int) *Tensor {
		heads, headWidth := 1+r.IntN(3), 1+r.IntN(36)
		out := s.NewTensor(heads * headWidth)
		ops.Attend(out, tensorOf(s, randomRows(r, tokens, 3*out.features)), heads, randomSight(r, tokens))
		return out
	},
}

func TestVectorSetsEqualPlain(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, s *Set) {
		for name, run := range trials {
			t.Run(name, func(t *testing.T) {
				ops := s.NewOps()
				defer ops.UseThreads(1)
				for seed := range uint64(40) {
					tokens := 1 + int(seed*seed%83)
					if seed == 0 {
						tokens = 20*s.Lanes + 1 // more than panelsPerPart
					}
					want := rowsOf(run(rand.New(rand.NewPCG(seed, 0)), Plain, Plain.NewOps(), tokens))
					ops.UseThreads(1 + int(seed%3))
					got := rowsOf(run(rand.New(rand.NewPCG(seed, 0)), s, ops, tokens))
					ops.UseThreads(1)
					for token := range want {
						require.Equal(t, want[token], got[token], "seed %d, token %d of %d", seed, token, tokens)
					}
				}
			})
		}
	})
}

// Weights at their limit, with the activations' signs, drive the 16-bit sums as far as they can go.
// The matrix is also large enough to be read in several blocks.
func TestLargestSumsDoNotOverflow(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, s *Set) {
		const tokens, inputs = 40, 3072
		r := rand.New(rand.NewPCG(1, 0))
		x, d := randomRows(r, tokens, inputs), randomDense(r, 2*tokens, inputs)
		x[0] = slices.Repeat([]float32{1}, inputs)
		x[1] = slices.Repeat([]float32{31.51, 32.51, 32.51, 31.51, 32.51, 31.51, 31.51, 32.51}, inputs/8) // nearly all round up
		x[2] = slices.Repeat(append([]float32{1, 1, 1, 1, 1, 1, 1, 1}, make([]float32, 24)...), inputs/32)
		for i := range d.Values {
			row := i / inputs
			d.Values[i] = int8(math.Copysign(modelfile.WeightLimit, float64(x[row/2][i%inputs]))) * int8(1-row%2*2)
		}
		d.Scales = slices.Repeat([]float32{1}, d.Rows)
		run := func(s *Set) rows {
			out := s.NewTensor(d.Rows)
			s.NewOps().Linear(out, tensorOf(s, x), packCopy(s, d))
			return rowsOf(out)
		}
		assert.Equal(t, run(Plain), run(s))
	})
}

// The relaxed dot product is defined only where its second operand is in 0…127. That operand is
// always a packed weight or spec.WeightOffset, so this covers every byte in every lane.
func TestPackedWeightsHaveSevenBits(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, s *Set) {
		for value := math.MinInt8; value <= math.MaxInt8; value++ {
			for lane := range spec.Chunk {
				values := make([]int8, s.Rows*spec.Chunk)
				at := lane%s.Rows*spec.Chunk + lane
				values[at] = int8(value)
				s.Pack(modelfile.Dense{Matrix: modelfile.Matrix{Rows: s.Rows, Cols: spec.Chunk, Values: values}})
				require.GreaterOrEqual(t, slices.Min(values), int8(0))
				if max(value, -value) <= modelfile.WeightLimit {
					require.EqualValues(t, value+spec.WeightOffset, values[at])
				}
			}
		}
	})
}

func TestOverflowedTokenLeavesOtherWindowsAlone(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, s *Set) {
		x := randomRows(rand.New(rand.NewPCG(2, 0)), 3, 24)
		run := func() rows {
			out := s.NewTensor(8)
			s.NewOps().Attend(out, tensorOf(s, x), 2, []Span{{0, 1}, {1, 3}, {1, 3}})
			return rowsOf(out)[1:]
		}
		want := run()
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			x[0] = slices.Repeat([]float32{float32(bad)}, 24)
			assert.Equal(t, want, run(), bad)
		}
	})
}

func TestHelpersPanicReachesTheCaller(t *testing.T) {
	v := &vector{}
	v.UseThreads(2)
	defer v.UseThreads(1)
	var helped atomic.Bool
	assert.PanicsWithValue(t, "fault", func() {
		v.each(2, func(v *vector, thread *thread, _ int) {
			if thread != &v.caller {
				helped.Store(true)
				panic("fault")
			}
			for !helped.Load() {
				runtime.Gosched()
			}
		})
	})
}
