package objective

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"shiwake/trainer/network"
	"shiwake/trainer/torch"
)

// mixDepths are the layers after which TMix mixes in a 12-layer encoder; others are scaled to match.
var mixDepths = []int{7, 9, 12}

// TMix trains on pairs of rows whose hidden states and targets are interpolated.
func TMix(alpha float64, random *rand.Rand) Loss {
	beta := distuv.Beta{Alpha: alpha, Beta: alpha, Src: random}
	return func(n *network.Network, b Batch) torch.Tensor {
		lambda := float32(beta.Rand())
		depth := (mixDepths[random.IntN(len(mixDepths))]*n.Depth() + 6) / 12
		return mixedLoss(n, b, mix{max(lambda, 1-lambda), depth, random.Perm(len(b.Examples))})
	}
}

// mix is one step's draw. Partners come from the same batch, so the layers below the mix run once.
type mix struct {
	lambda   float32
	depth    int
	partners []int
}

func mixedLoss(n *network.Network, b Batch, m mix) torch.Tensor {
	h := n.Advance(n.Start(b.Examples), m.depth)
	var y blend
	for row, partner := range m.partners {
		y.add(row, m.lambda, partner, 1-m.lambda)
	}
	return n.Logits(m.states(n.Scope, h)).BinaryCrossEntropy(y.of(n.Scope, b.Targets))
}

// states mixes rows of unequal length. With masks m and m′, a position has the weight
// w = λm + (1−λ)m′ and the state (λmh + (1−λ)m′h′)/w, and is dropped where w = 0.
func (m mix) states(s *torch.Scope, h network.States) network.States {
	var mixed blend
	rows := make([][]network.Window, len(m.partners))
	for row, partner := range m.partners {
		for index := 0; ; index++ {
			first, second := h.Layout.Rows[row], h.Layout.Rows[partner]
			window := network.Window{Start: len(mixed.first)}
			for position := 0; ; position++ {
				a, maskA := tokenAt(first, index, position)
				b, maskB := tokenAt(second, index, position)
				w := m.lambda*maskA + (1-m.lambda)*maskB
				if w == 0 {
					break
				}
				mixed.add(a, m.lambda*maskA/w, b, (1-m.lambda)*maskB/w)
				window.Weights = append(window.Weights, w)
			}
			if len(window.Weights) == 0 {
				break
			}
			rows[row] = append(rows[row], window)
		}
	}
	return network.States{Values: mixed.of(s, h.Values), Layout: network.NewLayout(s, rows), Depth: h.Depth}
}

// tokenAt finds a position of a row's window among the batch's tokens; its mask is 0 past the end.
func tokenAt(row []network.Window, window, position int) (token int, mask float32) {
	if window >= len(row) || position >= len(row[window].Weights) {
		return 0, 0
	}
	return row[window].Start + position, row[window].Weights[position]
}

// blend builds a matrix whose rows are each a weighted sum of two rows of another.
type blend struct {
	first, second           []int64
	firstShare, secondShare []float32
}

func (b *blend) add(first int, firstShare float32, second int, secondShare float32) {
	b.first, b.firstShare = append(b.first, int64(first)), append(b.firstShare, firstShare)
	b.second, b.secondShare = append(b.second, int64(second)), append(b.secondShare, secondShare)
}

func (b *blend) of(s *torch.Scope, matrix torch.Tensor) torch.Tensor {
	part := func(rows []int64, shares []float32) torch.Tensor {
		return matrix.Rows(s.Indices(rows)).Mul(s.Floats(shares, len(shares), 1))
	}
	return part(b.first, b.firstShare).Add(part(b.second, b.secondShare))
}
