package network_test

import (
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

func TestWindowsArePooledByTheirTokens(t *testing.T) {
	g := traintest.Load(t, "bert")
	a, b := float32(len(g.IDs[0])), float32(len(g.IDs[1]))
	want := make([]float32, g.Model.Width)
	for i := range want {
		want[i] = (a*g.Pooled[0][i] + b*g.Pooled[1][i]) / (a + b)
	}
	require.InDeltaSlice(t, want, pooled(t, g, 0, []*job.Example{{Windows: g.IDs[:2]}}), 1e-4)
}
