// Package network is the differentiable model: an encoder of either family, pooling and the head.
package network

import (
	"slices"

	"shiwake/shared/encoder"
	"shiwake/shared/modelfile"
	"shiwake/trainer/job"
	"shiwake/trainer/torch"
	"shiwake/trainer/weights"
)

type affine = weights.Affine[torch.Tensor]

// family is what differs between encoder architectures.
type family interface {
	embed(tokens torch.Tensor, l *Layout) torch.Tensor
	block(index int, x torch.Tensor, l *Layout) torch.Tensor
	finish(x torch.Tensor) torch.Tensor
}

// Network is a model in libtorch's memory.
type Network struct {
	Scope   *torch.Scope
	Frozen  int     // see job.Settings
	Dropout Dropout // zero outside training steps
	Starts  Starts

	model     *weights.Model[torch.Tensor]
	family    family
	quantized *encoder.Encoder // the frozen layers, after QuantizeFrozen
	gathered  []torch.BFloat16 // Start's buffer
}

// Dropout gives the probabilities for hidden states and for attention weights.
type Dropout struct{ States, Attention float64 }

// States are the hidden states of a batch after some layers.
type States struct {
	Values torch.Tensor // (tokens, width): every window of every row, without padding
	Layout *Layout
	Depth  int // the number of layers behind them
}

// New copies a model into the scope.
func New(s *torch.Scope, m *weights.Model[weights.Array], frozen int) *Network {
	n := &Network{Scope: s, Frozen: frozen, Starts: Starts{}}
	n.model = weights.Convert(m, func(a weights.Array, depth int) torch.Tensor {
		switch {
		case len(a.Values) == 0:
			return torch.Tensor{}
		case n.learns(depth):
			return s.Parameter(a.Values, a.Shape...)
		}
		return s.Floats(a.Values, a.Shape...)
	})
	n.family = bert{n}
	if m.Family == modelfile.ModernBERT {
		n.family = modernBERT{n}
	}
	return n
}

func (n *Network) learns(depth int) bool { return n.Frozen == 0 || depth > n.Frozen }

// Depth is the number of layers.
func (n *Network) Depth() int { return len(n.model.Layers) }

// Parameters returns the tensors that learn.
func (n *Network) Parameters() (body, head []torch.Tensor) {
	weights.Convert(n.model, func(t torch.Tensor, depth int) torch.Tensor {
		switch {
		case t == torch.Tensor{} || !n.learns(depth):
		case depth > n.Depth():
			head = append(head, t)
		default:
			body = append(body, t)
		}
		return t
	})
	return body, head
}

// Snapshot copies the weights out as they are now.
func (n *Network) Snapshot() *weights.Model[weights.Array] {
	return weights.Convert(n.model, func(t torch.Tensor, _ int) weights.Array {
		if t == (torch.Tensor{}) {
			return weights.Array{}
		}
		return weights.Array{Shape: t.Shape(), Values: t.Values()}
	})
}

func (n *Network) embed(examples []*job.Example) States {
	var ids []int64
	for _, example := range examples {
		for _, id := range slices.Concat(example.Windows...) {
			ids = append(ids, int64(id))
		}
	}
	l := n.layoutOf(examples)
	return States{n.family.embed(n.model.Tokens.Rows(n.Scope.Indices(ids)), l), l, 0}
}

// Advance runs the layers up to the given depth.
func (n *Network) Advance(h States, depth int) States {
	for ; h.Depth < depth; h.Depth++ {
		// Only what the backward pass needs outlives a block.
		h.Values = n.Scope.Keep(func() torch.Tensor { return n.family.block(h.Depth, h.Values, h.Layout) })
	}
	return h
}

// Pool runs the remaining layers and returns each row's vector: (rows, width).
func (n *Network) Pool(h States) torch.Tensor {
	last := n.Depth() - 1
	if b, isBERT := n.family.(bert); isBERT && n.model.Pooling == modelfile.FirstToken && h.Depth <= last {
		return h.Layout.onlyFirstTokens().mean(b.firstTokens(last, n.Advance(h, last).Values, h.Layout))
	}
	return n.poolHere(n.Advance(h, n.Depth()))
}

func (n *Network) poolHere(h States) torch.Tensor {
	if n.model.Pooling == modelfile.FirstToken {
		return h.Layout.onlyFirstTokens().mean(n.family.finish(h.Values.Rows(h.Layout.firsts)))
	}
	return h.Layout.mean(n.family.finish(h.Values))
}

// Logits runs the rest of the model: (rows, labels).
func (n *Network) Logits(h States) torch.Tensor { return logits(n.Pool(h), n.model.Head) }

// Exits runs as far as the last exit below the given depth, and returns the logits of those passed.
func (n *Network) Exits(h States, below int) (_ States, passed []torch.Tensor) {
	for _, exit := range n.model.Exits {
		if h.Depth <= exit.Depth && exit.Depth < below {
			h = n.Advance(h, exit.Depth)
			passed = append(passed, logits(n.poolHere(h), exit.Head))
		}
	}
	return h, passed
}

func logits(pooled torch.Tensor, head weights.Head[torch.Tensor]) torch.Tensor {
	return linear(linear(pooled, head.Hidden).Tanh(), head.Output)
}

// Scores returns each example's probability for each label.
func (n *Network) Scores(examples []*job.Example) (scores [][]float32) {
	n.Scope.WithoutGradients(func() {
		all := n.Logits(n.Start(examples)).Sigmoid().Values()
		scores = slices.Collect(slices.Chunk(all, len(all)/len(examples)))
	})
	return scores
}

func linear(x torch.Tensor, a affine) torch.Tensor { return x.Linear(a.Weight, a.Bias) }

func (n *Network) norm(x torch.Tensor, a affine) torch.Tensor {
	return x.LayerNorm(a.Weight, a.Bias, float64(n.model.NormEpsilon))
}

func (n *Network) drop(x torch.Tensor) torch.Tensor { return x.Dropout(n.Dropout.States) }
