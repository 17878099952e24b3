package encoder

// bert leaves the last hidden states of a BERT or XLM-R in p.x.
func (e *Encoder) bert(p *pass, windows [][]int32) {
	p.embed(e, windows)
	p.Norm(p.x, p.x, e.embeddingNorm)
	sight := p.look(windows, 0)

	for _, l := range e.layers {
		p.Linear(p.qkv, p.x, l.qkv)
		p.Attend(p.branch, p.qkv, e.Heads, sight)
		p.AddLinear(p.x, p.branch, l.attentionOut)
		p.Norm(p.x, p.x, l.attentionNorm)

		p.Linear(p.up, p.x, l.up)
		p.GELU(p.up)
		p.AddLinear(p.x, p.up, l.down)
		p.Norm(p.x, p.x, l.feedForwardNorm)
	}
}
