// Package encoder runs a quantized BERT or ModernBERT in pure Go.
//
// Windows go through the network side by side, without padding. A window's result is the same,
// bit for bit, whatever shares its batch, however many threads run, and on every processor.
package encoder

import (
	"shiwake/shared/kernel"
	"shiwake/shared/modelfile"
)

// Encoder is safe for concurrent use.
type Encoder struct {
	modelfile.Config
	set *kernel.Set

	tokens        modelfile.Table // (vocabulary, width)
	positions     modelfile.Table // (window, width); BERT only
	embeddingNorm *kernel.Norm
	layers        []layer
	finalNorm     *kernel.Norm // ModernBERT only, unless these are just its lower layers
	rotations     []rotation   // ModernBERT only

	pool pool
}

type layer struct {
	qkv, attentionOut, up, down    *kernel.Weights
	attentionNorm, feedForwardNorm *kernel.Norm
	reach                          int
	rotation                       int // index into Encoder.rotations
}

// New takes over w's memory: the dense layers are reordered in place. The kernels check no bounds,
// so w must be one that modelfile.Read returns, or would.
func New(w *modelfile.Encoder) *Encoder { return newOn(kernel.Best(), w) }

func newOn(set *kernel.Set, w *modelfile.Encoder) *Encoder {
	norm := func(n modelfile.Norm) *kernel.Norm {
		if len(n.Gain) == 0 {
			return nil
		}
		return kernel.NewNorm(n, w.NormEpsilon)
	}
	e := &Encoder{
		Config: w.Config, set: set, tokens: w.Tokens, positions: w.Positions,
		embeddingNorm: norm(w.EmbeddingNorm), finalNorm: norm(w.FinalNorm),
	}
	for i, l := range w.Layers {
		e.layers = append(e.layers, layer{
			qkv: set.Pack(l.QKV), attentionOut: set.Pack(l.AttentionOut), up: set.Pack(l.Up), down: set.Pack(l.Down),
			attentionNorm: norm(l.AttentionNorm), feedForwardNorm: norm(l.FeedForwardNorm),
		})
		if w.Family == modelfile.ModernBERT {
			e.layers[i].reach = w.Attention[i].Reach
			e.layers[i].rotation = e.rotationFor(w.Attention[i].RopeTheta)
		}
	}
	e.pool.init()
	return e
}

// Pool sets out, (len(windows), width), to each window's last hidden states, pooled as Config.Pooling says.
// It panics on an empty window, one longer than Window, or an id outside the vocabulary. A panic on one of
// its other threads goes to the caller too, and leaves the encoder usable.
func (e *Encoder) Pool(windows [][]int32, out []float32) {
	e.schedule(windows, out[:len(windows)*e.Width], e.check(windows), true)
}

// States is Pool without the pooling: out is (tokens, width), for all windows end to end.
func (e *Encoder) States(windows [][]int32, out []float32) {
	tokens := e.check(windows)
	e.schedule(windows, out[:tokens*e.Width], tokens, false)
}

func (e *Encoder) check(windows [][]int32) (tokens int) {
	for _, window := range windows {
		if len(window) == 0 || len(window) > e.Window {
			panic("encoder: a window is empty or too long")
		}
		for _, id := range window {
			if id < 0 || int(id) >= e.tokens.Rows {
				panic("encoder: a token is not in the vocabulary")
			}
		}
		tokens += len(window)
	}
	return tokens
}
