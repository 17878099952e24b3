package objective

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"shiwake/trainer/job"
	"shiwake/trainer/network"
	"shiwake/trainer/torch"
)

// mix is one step's TMix: after some layers, each pair of rows continues as λh + (1−λ)h′ and is
// trained towards λy + (1−λ)y′. Pairs come from one batch, so the layers below run once.
type mix struct {
	lambda float32
	depth  int
	pairs  [][2]int
}

// only is the mix that passes on a range of rows as they are.
func only(from, to int) mix {
	m := mix{lambda: 1}
	for row := from; row < to; row++ {
		m.pairs = append(m.pairs, [2]int{row, row})
	}
	return m
}

// drawMix draws for a batch whose labelled rows come first.
func drawMix(s job.Mixing, labelled, unlabelled int, random *rand.Rand) mix {
	m := only(0, labelled+unlabelled)
	if random.Float64() >= s.Share {
		return m
	}
	m.depth = s.Depths[random.IntN(len(s.Depths))]
	m.lambda = float32(distuv.Beta{Alpha: s.Alpha, Beta: s.Alpha, Src: random}.Rand())
	groups := [][][2]int{m.pairs[:labelled], m.pairs[labelled:]}
	if !s.Apart {
		// The first member decides the kind of loss, so it gets the larger share.
		groups, m.lambda = [][][2]int{m.pairs}, max(m.lambda, 1-m.lambda)
	}
	for _, pairs := range groups {
		random.Shuffle(len(pairs), func(i, j int) { pairs[i][1], pairs[j][1] = pairs[j][1], pairs[i][1] })
	}
	return m
}

func (m mix) targets(y [][]float32) [][]float32 {
	mixed := make([][]float32, len(m.pairs))
	for row, pair := range m.pairs {
		for label, first := range y[pair[0]] {
			mixed[row] = append(mixed[row], m.lambda*first+(1-m.lambda)*y[pair[1]][label])
		}
	}
	return mixed
}

// states mixes rows of unequal length. With masks m and m′, a position has the weight
// w = λm + (1−λ)m′ and the state (λmh + (1−λ)m′h′)/w, and is dropped where w = 0.
func (m mix) states(s *torch.Scope, h network.States) network.States {
	var mixed blend
	rows := make([][]network.Window, len(m.pairs))
	for row, pair := range m.pairs {
		first, second := h.Layout.Rows[pair[0]], h.Layout.Rows[pair[1]]
		for index := range max(len(first), len(second)) {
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
			if window.Weights != nil {
				rows[row] = append(rows[row], window)
			}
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
