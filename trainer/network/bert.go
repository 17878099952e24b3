package network

import "shiwake/trainer/torch"

// bert is BERT and XLM-R: learned positions, and a norm after each residual sum.
type bert struct{ *Network }

func (b bert) embed(tokens torch.Tensor, l *Layout) torch.Tensor {
	return b.drop(b.norm(tokens.Add(b.model.Positions.Rows(l.positions)), b.model.EmbeddingNorm))
}

func (b bert) block(index int, x torch.Tensor, l *Layout) torch.Tensor {
	w := b.model.Layers[index]
	q, k, v := l.heads(linear(x, w.QKV), b.model.Heads)
	attended := linear(l.merge(torch.Attention(q, k, v, l.bias, b.Dropout.Attention)), w.AttentionOut)
	x = b.norm(x.Add(b.drop(attended)), w.AttentionNorm)
	fed := linear(linear(x, w.Up).GELU(), w.Down)
	return b.norm(x.Add(b.drop(fed)), w.FeedForwardNorm)
}

func (bert) finish(x torch.Tensor) torch.Tensor { return x }
