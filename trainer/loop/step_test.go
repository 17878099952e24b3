package loop

import (
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/trainer/network"
	"shiwake/trainer/torch"
)

func TestRunningOutOfMemoryShrinksThePartsAndForgetsTheAttempt(t *testing.T) {
	require.NoError(t, torch.Run(torch.CPU, func(s *torch.Scope) error {
		r := &run{net: &network.Network{Scope: s}, partTokens: 4096, log: io.Discard}
		p, zeros := s.Parameter([]float32{1}, 1), make([]float32, 1<<23)
		r.optimiser.Add(1, p)
		fitting := func(most int) func() {
			return func() {
				p.Mul(s.Scalar(3)).Backward()
				if r.partTokens > most {
					s.Floats(zeros, len(zeros), 1).Add(s.Floats(zeros, 1, len(zeros))) // 2⁴⁸ bytes: more than an address space
				}
			}
		}
		require.NoError(t, r.withinMemory(1000, fitting(300)))
		require.Equal(t, 250, r.partTokens)
		require.Equal(t, []float32{3}, p.Gradient().Values())
		require.ErrorContains(t, r.withinMemory(1000, fitting(0)), "does not fit in memory")
		return nil
	}))
}
