package network

import (
	"math"
	"slices"

	"shiwake/trainer/job"
	"shiwake/trainer/torch"
)

// Window places one window in a batch's states.
type Window struct {
	Start   int       // its first token's row in States.Values
	Weights []float32 // how much each token counts in attention and pooling: 1, unless rows were mixed
}

// Layout says which tokens of a batch belong to which window and row. Only attention pads them.
type Layout struct {
	Rows [][]Window

	scope                    *torch.Scope
	tokens, windows, longest int
	positions                torch.Tensor // (tokens): the place of each in its window
	firsts                   torch.Tensor // (windows): the first token of each
	pad                      torch.Tensor // (windows · longest): the token in each padded slot
	unpad                    torch.Tensor // (tokens): the padded slot of each
	bias                     torch.Tensor // (windows, 1, 1, longest): log weight
}

// NewLayout describes rows whose windows follow each other without gaps.
func NewLayout(s *torch.Scope, rows [][]Window) *Layout {
	windows := slices.Concat(rows...)
	l := &Layout{Rows: rows, scope: s, windows: len(windows)}
	for _, w := range windows {
		l.tokens += len(w.Weights)
		l.longest = max(l.longest, len(w.Weights))
	}
	var positions, firsts, unpad []int64
	pad := make([]int64, l.windows*l.longest)
	bias := slices.Repeat([]float32{torch.Hidden}, len(pad))
	for i, w := range windows {
		firsts = append(firsts, int64(w.Start))
		for position, weight := range w.Weights {
			slot := i*l.longest + position
			pad[slot], bias[slot] = int64(w.Start+position), float32(math.Log(float64(weight)))
			positions, unpad = append(positions, int64(position)), append(unpad, int64(slot))
		}
	}
	l.positions, l.firsts, l.pad, l.unpad = s.Indices(positions), s.Indices(firsts), s.Indices(pad), s.Indices(unpad)
	l.bias = s.Floats(bias, l.windows, 1, 1, l.longest)
	return l
}

func (n *Network) layoutOf(examples []*job.Example) *Layout {
	rows := make([][]Window, len(examples))
	start := 0
	for i, example := range examples {
		for _, ids := range example.Windows {
			rows[i] = append(rows[i], Window{start, slices.Repeat([]float32{1}, len(ids))})
			start += len(ids)
		}
	}
	return NewLayout(n.Scope, rows)
}

// heads pads (tokens, 3·width) into queries, keys and values, each (windows, heads, longest, headWidth).
func (l *Layout) heads(qkv torch.Tensor, heads int) (q, k, v torch.Tensor) {
	parts := qkv.Rows(l.pad).Split(3)
	for i, part := range parts {
		parts[i] = part.Reshape(l.windows, l.longest, heads, -1).Transpose(1, 2)
	}
	return parts[0], parts[1], parts[2]
}

// merge undoes heads for the output of attention: (tokens, width).
func (l *Layout) merge(attended torch.Tensor) torch.Tensor {
	return attended.Transpose(1, 2).Reshape(l.windows*l.longest, -1).Rows(l.unpad)
}

// onlyFirstTokens is the layout of states that have one token for each window.
func (l *Layout) onlyFirstTokens() *Layout {
	rows, start := make([][]Window, len(l.Rows)), 0
	for r, row := range l.Rows {
		for _, w := range row {
			rows[r], start = append(rows[r], Window{start, w.Weights[:1]}), start+1
		}
	}
	return NewLayout(l.scope, rows)
}

// mean returns each row's weighted mean over the tokens of all its windows: (rows, width).
func (l *Layout) mean(x torch.Tensor) torch.Tensor {
	matrix := make([]float32, len(l.Rows)*l.tokens)
	for r, row := range l.Rows {
		shares, total := matrix[r*l.tokens:][:l.tokens], float32(0)
		for _, w := range row {
			for position, weight := range w.Weights {
				shares[w.Start+position] = weight
				total += weight
			}
		}
		for i := range shares {
			shares[i] /= total
		}
	}
	return l.scope.Floats(matrix, len(l.Rows), l.tokens).MatMul(x)
}
