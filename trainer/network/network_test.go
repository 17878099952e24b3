package network_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/shared/modelfile"
	"shiwake/trainer/job"
	"shiwake/trainer/network"
	"shiwake/trainer/torch"
	"shiwake/trainer/traintest"
)

func pooled(t *testing.T, g *traintest.Golden, frozen int, examples []*job.Example, remembered ...*job.Example) (vectors []float32) {
	require.NoError(t, torch.Run(torch.CPU, func(s *torch.Scope) error {
		net := network.New(s, g.Model, frozen)
		net.Remember(remembered)
		vectors = net.Pool(net.Start(examples)).Values()
		return nil
	}))
	return vectors
}

// transformers read each text alone, so this also shows that a batch's padding changes nothing.
func TestMatchesTransformers(t *testing.T) {
	for _, name := range traintest.Encoders {
		t.Run(name, func(t *testing.T) {
			g := traintest.Load(t, name)
			want, examples := slices.Concat(g.Pooled...), g.Examples()
			require.InDeltaSlice(t, want, pooled(t, g, 0, examples), 1e-4)
			require.InDeltaSlice(t, want, pooled(t, g, 2, examples, examples[1:3]...), 1e-2, "frozen layers give 16 bits, some from the cache")
			g.Model.Pooling = modelfile.FirstToken
			require.InDeltaSlice(t, slices.Concat(g.First...), pooled(t, g, 0, examples), 1e-4)
		})
	}
}

func TestTheEngineRunsFrozenLayersAsLibtorchDoes(t *testing.T) {
	for _, name := range traintest.Encoders {
		g := traintest.Load(t, name)
		examples := slices.Repeat(g.Examples(), 10) // several of the engine's batches
		for _, frozen := range []int{1, len(g.Model.Layers)} {
			require.NoError(t, torch.Run(torch.CPU, func(s *torch.Scope) error {
				net := network.New(s, g.Model, frozen)
				want := net.Start(examples).Values.Values()
				net.QuantizeFrozen(g.Model)
				var size, distance float64
				for i, got := range net.Start(examples).Values.Values() {
					size, distance = math.Hypot(size, float64(want[i])), math.Hypot(distance, float64(want[i]-got))
				}
				require.Positive(t, distance, name)
				require.Less(t, distance/size, 0.06, name)
				return nil
			}))
		}
	}
}

func TestWindowsArePooledByTheirTokens(t *testing.T) {
	g := traintest.Load(t, "bert")
	a, b := float32(len(g.IDs[0])), float32(len(g.IDs[1]))
	want := make([]float32, g.Model.Width)
	for i := range want {
		want[i] = (a*g.Pooled[0][i] + b*g.Pooled[1][i]) / (a + b)
	}
	require.InDeltaSlice(t, want, pooled(t, g, 0, []*job.Example{{Windows: g.IDs[:2]}}), 1e-4)
}
