package network

import (
	"math"

	"shiwake/trainer/torch"
)

// bert is BERT and XLM-R: learned positions, and a norm after each residual sum.
type bert struct{ *Network }

func (b bert) embed(tokens torch.Tensor, l *Layout) torch.Tensor {
	return b.drop(b.norm(tokens.Add(b.model.Positions.Rows(l.positions)), b.model.EmbeddingNorm))
}

func (b bert) block(index int, x torch.Tensor, l *Layout) torch.Tensor {
	q, k, v := l.heads(linear(x, b.model.Layers[index].QKV), b.model.Heads)
	return b.afterAttention(index, x, l.merge(torch.Attention(q, k, v, l.bias, b.Dropout.Attention)))
}

func (b bert) afterAttention(index int, x, attended torch.Tensor) torch.Tensor {
	w := b.model.Layers[index]
	x = b.norm(x.Add(b.drop(linear(attended, w.AttentionOut))), w.AttentionNorm)
	fed := linear(linear(x, w.Up).GELU(), w.Down)
	return b.norm(x.Add(b.drop(fed)), w.FeedForwardNorm)
}

// firstTokens is block for each window's first token alone: (windows, width). With one query to a
// head, q · (Kx) = (Kᵀq) · x and Σ a·Vx = V Σ a·x, so no other token passes through a dense layer.
// The keys' bias moves all of a head's logits alike, and drops out.
func (b bert) firstTokens(index int, x torch.Tensor, l *Layout) torch.Tensor {
	width, heads, qkv := b.model.Width, b.model.Heads, b.model.Layers[index].QKV
	part := func(t torch.Tensor, i int) torch.Tensor { return t.Slice(i*width, (i+1)*width) }
	perHead := func(i int) torch.Tensor { return part(qkv.Weight, i).Reshape(heads, -1, width) }

	first, padded := x.Rows(l.firsts), x.Rows(l.pad).Reshape(l.windows, 1, l.longest, width)
	q := first.Linear(part(qkv.Weight, 0), part(qkv.Bias, 0)).Reshape(l.windows, heads, -1).Transpose(0, 1)
	// Attention divides by √width, where a head's own width is meant.
	q = q.MatMul(perHead(1)).Mul(b.Scope.Scalar(math.Sqrt(float64(heads)))).Transpose(0, 1).Reshape(l.windows, 1, heads, width)
	sums := torch.Attention(q, padded, padded, l.bias, b.Dropout.Attention).Reshape(l.windows, heads, width).Transpose(0, 1)
	attended := sums.MatMul(perHead(2).Transpose(1, 2)).Transpose(0, 1).Reshape(l.windows, width)
	return b.afterAttention(index, first, attended.Add(part(qkv.Bias, 2)))
}

func (bert) finish(x torch.Tensor) torch.Tensor { return x }
