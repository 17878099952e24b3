package encoder

import (
	"shiwake/shared/kernel"
	"shiwake/shared/modelfile"
)

// pass is the scratch memory for one batch, whose windows lie end to end.
type pass struct {
	kernel.Ops
	x      *kernel.Tensor   // (tokens, width): the residual stream
	branch *kernel.Tensor   // (tokens, width): on its way into or out of a block
	qkv    *kernel.Tensor   // (tokens, 3·width)
	up     *kernel.Tensor   // (tokens, intermediate), twice as wide in ModernBERT
	gated  *kernel.Tensor   // (tokens, intermediate); ModernBERT only
	angles []*kernel.Tensor // (tokens, headWidth) for each rotation
	sight  []kernel.Span    // (tokens)
	row    []float32        // (width)
}

func (e *Encoder) newPass() *pass {
	p := &pass{
		Ops:    e.set.NewOps(),
		x:      e.set.NewTensor(e.Width),
		branch: e.set.NewTensor(e.Width),
		qkv:    e.set.NewTensor(3 * e.Width),
		up:     e.set.NewTensor(upWidth(e.Config)),
		gated:  e.set.NewTensor(e.Intermediate),
		row:    make([]float32, e.Width),
	}
	for range e.rotations {
		p.angles = append(p.angles, e.set.NewTensor(e.Width/e.Heads))
	}
	return p
}

func upWidth(c modelfile.Config) int {
	if c.Family == modelfile.ModernBERT {
		return 2 * c.Intermediate
	}
	return c.Intermediate
}

// run takes one batch from ids to its last hidden states, in p.x.
func (p *pass) run(e *Encoder, windows [][]int32, threads int) {
	p.UseThreads(threads)
	defer p.UseThreads(1)
	if e.Family == modelfile.ModernBERT {
		e.modernBERT(p, windows)
	} else {
		e.bert(p, windows)
	}
}

func (p *pass) copyStates(e *Encoder, out []float32) {
	clear(out)
	for token := range len(out) / e.Width {
		p.x.AddTo(out[token*e.Width:][:e.Width], token)
	}
}

func (p *pass) poolStates(e *Encoder, windows [][]int32, out []float32) {
	start := 0
	for i, window := range windows {
		mean, pooled := out[i*e.Width:][:e.Width], len(window)
		if e.Pooling == modelfile.FirstToken {
			pooled = 1
		}
		clear(mean)
		for token := range pooled {
			p.x.AddTo(mean, start+token)
		}
		for j := range mean {
			mean[j] /= float32(pooled)
		}
		start += len(window)
	}
}

// embed sets p.x to the tokens' embeddings, plus their positions' if there are any.
func (p *pass) embed(e *Encoder, windows [][]int32) {
	p.x.Resize(countTokens(windows))
	row, token := p.row, 0
	for _, window := range windows {
		for position, id := range window {
			clear(row)
			e.tokens.AddRow(row, int(id))
			if e.Family == modelfile.BERT {
				e.positions.AddRow(row, position)
			}
			p.x.Set(token, row)
			token++
		}
	}
}

// look lets each token see its own window, as far as reach unless that is 0.
func (p *pass) look(windows [][]int32, reach int) []kernel.Span {
	if reach == 0 || reach > kernel.MaxSpan {
		reach = kernel.MaxSpan
	}
	p.sight = p.sight[:0]
	for _, window := range windows {
		start, end := len(p.sight), len(p.sight)+len(window)
		for token := start; token < end; token++ {
			p.sight = append(p.sight, kernel.Span{From: max(start, token-reach), To: min(end, token+reach+1)})
		}
	}
	return p.sight
}

func countTokens(windows [][]int32) (tokens int) {
	for _, window := range windows {
		tokens += len(window)
	}
	return tokens
}
