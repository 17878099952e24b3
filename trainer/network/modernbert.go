package network

import (
	"math"

	"shiwake/trainer/torch"
)

// modernBERT has a norm before each branch, rotary positions, local attention and a gated feed-forward.
type modernBERT struct{ *Network }

func (m modernBERT) embed(tokens torch.Tensor, _ *Layout) torch.Tensor {
	return m.drop(m.norm(tokens, m.model.EmbeddingNorm))
}

func (m modernBERT) block(index int, x torch.Tensor, l *Layout) torch.Tensor {
	w, attention := m.model.Layers[index], m.model.Attention[index]
	normed := x // the embeddings are normalised already
	if index > 0 {
		normed = m.norm(x, w.AttentionNorm)
	}
	q, k, v := l.heads(linear(normed, w.QKV), m.model.Heads)
	rotate := m.rotary(l.longest, float64(attention.RopeTheta))
	attended := torch.Attention(rotate(q), rotate(k), v, m.withinReach(l, attention.Reach), m.Dropout.Attention)
	x = x.Add(m.drop(linear(l.merge(attended), w.AttentionOut)))

	up := linear(m.norm(x, w.FeedForwardNorm), w.Up).Split(2)
	return x.Add(m.drop(linear(up[0].GELU().Mul(up[1]), w.Down)))
}

func (m modernBERT) finish(x torch.Tensor) torch.Tensor { return m.norm(x, m.model.FinalNorm) }

// rotary turns each pair (i, i + half) of a head's elements by an angle that grows with the position.
func (m modernBERT) rotary(length int, theta float64) func(torch.Tensor) torch.Tensor {
	width := m.model.Width / m.model.Heads
	half := width / 2
	cosines, sines := make([]float32, length*width), make([]float32, length*width)
	for i := range half {
		frequency := math.Pow(theta, -float64(i)/float64(half))
		for position := range length {
			sin, cos := math.Sincos(float64(position) * frequency)
			at := position*width + i
			cosines[at], cosines[at+half] = float32(cos), float32(cos)
			sines[at], sines[at+half] = float32(-sin), float32(sin)
		}
	}
	cos, sin := m.Scope.Floats(cosines, length, width), m.Scope.Floats(sines, length, width)
	return func(x torch.Tensor) torch.Tensor { return x.Mul(cos).Add(x.Roll(half).Mul(sin)) }
}

// withinReach is the layout's attention bias with distant tokens hidden.
func (m modernBERT) withinReach(l *Layout, reach int) torch.Tensor {
	if reach == 0 || reach >= l.longest-1 {
		return l.bias
	}
	band := make([]float32, l.longest*l.longest)
	for i := range band {
		if distance := i/l.longest - i%l.longest; max(distance, -distance) > reach {
			band[i] = torch.Hidden
		}
	}
	return l.bias.Add(m.Scope.Floats(band, l.longest, l.longest))
}
