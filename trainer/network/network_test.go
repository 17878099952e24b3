package network_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/trainer/job"
	"shiwake/trainer/network"
	"shiwake/trainer/torch"
	"shiwake/trainer/traintest"
)

func pooled(t *testing.T, g *traintest.Golden, frozen int, batches ...[]*job.Example) (last []float32) {
	require.NoError(t, torch.Run(torch.CPU, 1, func(s *torch.Scope) error {
		net := network.New(s, g.Model, frozen)
		for _, batch := range batches {
			last = net.Pool(net.Start(batch)).Values()
		}
		return nil
	}))
	return last
}

// transformers read each text alone, so this also shows that a batch's padding changes nothing.
func TestMatchesTransformers(t *testing.T) {
	for _, name := range traintest.Encoders {
		t.Run(name, func(t *testing.T) {
			g := traintest.Load(t, name)
			want, examples := slices.Concat(g.Pooled...), g.Examples()
			require.InDeltaSlice(t, want, pooled(t, g, 0, examples), 1e-4)
			require.InDeltaSlice(t, want, pooled(t, g, 2, examples[1:3], examples), 1e-4, "some rows start from the cache")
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
	require.InDeltaSlice(t, want, pooled(t, g, 1, []*job.Example{{Windows: g.IDs[:2]}}), 1e-4)
}
