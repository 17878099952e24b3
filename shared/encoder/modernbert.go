package encoder

import "math"

// modernBERT leaves the last hidden states of a ModernBERT in p.x.
func (e *Encoder) modernBERT(p *pass, windows [][]int32) {
	p.embed(e, windows)
	p.Norm(p.x, p.x, e.embeddingNorm)
	p.setAngles(e, windows)

	for _, l := range e.layers {
		input := p.x
		if l.attentionNorm != nil {
			input = p.branch
			p.Norm(input, p.x, l.attentionNorm)
		}
		p.Linear(p.qkv, input, l.qkv)
		p.Rotate(p.qkv, p.angles[l.rotation])
		p.Attend(p.branch, p.qkv, e.Heads, p.look(windows, l.reach))
		p.AddLinear(p.x, p.branch, l.attentionOut)

		p.Norm(p.branch, p.x, l.feedForwardNorm)
		p.Linear(p.up, p.branch, l.up)
		p.Gate(p.gated, p.up)
		p.AddLinear(p.x, p.gated, l.down)
	}
	if e.finalNorm != nil {
		p.Norm(p.x, p.x, e.finalNorm)
	}
}

// rotation is the rotary embedding for one base.
type rotation struct {
	theta  float32
	angles []float32 // (window, headWidth): a position's cosines, then its sines
}

// rotationFor returns the index of theta's table, which layers share.
func (e *Encoder) rotationFor(theta float32) int {
	for i, r := range e.rotations {
		if r.theta == theta {
			return i
		}
	}
	half := e.Width / e.Heads / 2
	angles := make([]float32, e.Window*2*half)
	for i := range half {
		// Rounding to float32, as transformers does, also hides the last bit of each target's Pow.
		frequency := float32(math.Pow(float64(theta), -float64(i)/float64(half)))
		for position := range e.Window {
			sin, cos := math.Sincos(float64(float32(position) * frequency))
			angles[position*2*half+i], angles[position*2*half+half+i] = float32(cos), float32(sin)
		}
	}
	e.rotations = append(e.rotations, rotation{theta, angles})
	return len(e.rotations) - 1
}

func (p *pass) setAngles(e *Encoder, windows [][]int32) {
	for i, r := range e.rotations {
		p.angles[i].Resize(countTokens(windows))
		token := 0
		for _, window := range windows {
			for position := range window {
				p.angles[i].Set(token, r.angles[position*(e.Width/e.Heads):])
				token++
			}
		}
	}
}
