package objective

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/trainer/job"
	"shiwake/trainer/network"
	"shiwake/trainer/torch"
	"shiwake/trainer/traintest"
	"shiwake/trainer/weights"
)

func withNetwork(t *testing.T, g *traintest.Golden, work func(*network.Network)) {
	require.NoError(t, torch.Run(torch.CPU, func(s *torch.Scope) error {
		work(network.New(s, g.Model, 0))
		return nil
	}))
}

func TestLossesAndGradientsMatchPyTorch(t *testing.T) {
	g := traintest.Load(t, "bert")
	golden, examples, random := g.Step, g.Examples(), rand.New(rand.NewPCG(0, 0))
	g.Model.Hidden, g.Model.Output = weights.NewAffine(random, 5, 32), weights.NewAffine(random, 3, 5)
	for i, array := range []weights.Array{g.Model.Hidden.Weight, g.Model.Hidden.Bias, g.Model.Output.Weight, g.Model.Output.Bias} {
		copy(array.Values, golden.Head[i])
	}
	mixed, targets := mix{lambda: golden.Lambda, depth: golden.Depth}, make([][]float32, len(examples))
	for row, partner := range golden.Partners {
		mixed.pairs, targets[row] = append(mixed.pairs, [2]int{row, partner}), make([]float32, 3)
		for _, label := range examples[row].Labels {
			targets[row][label] = 1
		}
	}
	for name, c := range map[string]struct {
		labelled int
		mix      mix
	}{"plain": {4, only(0, 4)}, "tmix": {4, mixed}, "unlabelled": {2, mixed}} {
		withNetwork(t, g, func(n *network.Network) {
			step := Step{examples[:c.labelled], targets[:c.labelled], examples[c.labelled:], golden.Thresholds, golden.Ramp}
			value := loss(n, golden.SelfTraining, divide(step, c.mix, math.MaxInt32)[0])
			value.Backward()
			require.InDelta(t, golden.Results[name].Loss, value.Values()[0], 1e-5, name)

			encoder, _ := n.Parameters()
			gain := slices.IndexFunc(encoder, func(p torch.Tensor) bool {
				return slices.Equal(p.Values(), g.Model.Layers[0].FeedForwardNorm.Weight.Values)
			})
			require.InDeltaSlice(t, golden.Results[name].Gradient, encoder[gain].Gradient().Values(), 1e-6, name)
		})
	}
}

func TestPartsGiveTheWholeStepsGradient(t *testing.T) {
	g, random := traintest.Load(t, "bert"), rand.New(rand.NewPCG(0, 0))
	head := func() weights.Head[weights.Array] {
		return weights.Head[weights.Array]{Hidden: weights.NewAffine(random, 5, 32), Output: weights.NewAffine(random, 3, 5)}
	}
	g.Model.Head, g.Model.Exits = head(), []weights.Exit[weights.Array]{{Depth: 1, Head: head()}, {Depth: 2, Head: head()}}
	examples := g.Examples()
	step := Step{examples[:3], [][]float32{{1, 0, 0}, {0, 1, 1}, {0, 0, 1}}, examples[1:], g.Step.Thresholds, 0.7}
	settings := job.Settings{SelfTraining: g.Step.SelfTraining, Mixing: job.Mixing{Share: 0.7, Alpha: 2, Depths: []int{0, 2, 3}}}
	for seed := range uint64(8) {
		gradient := func(partTokens int) (all []float32) {
			withNetwork(t, g, func(n *network.Network) {
				all = []float32{float32(Backward(n, settings, step, partTokens, rand.New(rand.NewPCG(seed, 0))))}
				encoder, heads := n.Parameters()
				for _, p := range append(heads, encoder[len(encoder)/2]) {
					require.NotZero(t, slices.Max(p.Gradient().Values())-slices.Min(p.Gradient().Values()))
					all = append(all, p.Gradient().Values()...)
				}
			})
			return all
		}
		whole := gradient(math.MaxInt32)
		require.InDeltaSlice(t, whole, gradient(1), 1e-5, "a pair at a time")
		require.InDeltaSlice(t, whole, gradient(2*examples[1].Tokens()), 1e-5)
	}
}

func TestMixingIdentities(t *testing.T) {
	for _, name := range []string{"bert", "modernbert"} {
		g := traintest.Load(t, name)
		short, long, twoWindows := g.Examples()[0], g.Examples()[1], &job.Example{Windows: g.IDs[2:]}
		withNetwork(t, g, func(n *network.Network) {
			for depth := range n.Depth() + 1 {
				pool := func(lambda float32, rows ...*job.Example) []float32 {
					h := n.Advance(n.Start(rows), depth)
					return n.Pool(mix{lambda, depth, [][2]int{{0, 1}}}.states(n.Scope, h)).Values()
				}
				alone := func(row *job.Example) []float32 { return n.Pool(n.Start([]*job.Example{row})).Values() }
				require.InDeltaSlice(t, alone(short), pool(1, short, twoWindows), 1e-4, "λ = 1")
				require.InDeltaSlice(t, alone(twoWindows), pool(0, short, twoWindows), 1e-4, "λ = 0")
				want := pool(0.3, short, twoWindows)
				require.InDeltaSlice(t, want, pool(0.7, twoWindows, short), 1e-4, "swapped")
				require.InDeltaSlice(t, want, pool(0.3, short, twoWindows, long), 1e-4, "padded")
			}
		})
	}
}

func TestDraws(t *testing.T) {
	const draws, labelled = 400, 3
	count := func(s job.Mixing) (mixed, across, belowHalf int) {
		random := rand.New(rand.NewPCG(1, 0))
		s.Alpha, s.Depths = 16, []int{2}
		for range draws {
			m := drawMix(s, labelled, 5, random)
			if m.lambda != 1 {
				mixed++
			}
			if m.lambda < 0.5 {
				belowHalf++
			}
			if slices.ContainsFunc(m.pairs, func(p [2]int) bool { return (p[0] < labelled) != (p[1] < labelled) }) {
				across++
			}
		}
		return mixed, across, belowHalf
	}
	mixed, across, belowHalf := count(job.Mixing{Share: 1})
	require.Equal(t, []int{draws, 0}, []int{mixed, belowHalf})
	require.Greater(t, across, draws/2)

	_, across, belowHalf = count(job.Mixing{Share: 1, Apart: true})
	require.Zero(t, across)
	require.InDelta(t, draws/2, belowHalf, 40)

	mixed, _, _ = count(job.Mixing{Share: 0.5})
	require.InDelta(t, draws/2, mixed, 40)
	mixed, _, _ = count(job.Mixing{})
	require.Zero(t, mixed)
}
