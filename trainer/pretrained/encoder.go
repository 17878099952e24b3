package pretrained

import (
	"fmt"
	"slices"

	"shiwake/shared/modelfile"
	"shiwake/trainer/weights"
)

type (
	model  = weights.Model[weights.Array]
	layer  = weights.Layer[weights.Array]
	affine = weights.Affine[weights.Array]
)

// Encoder reads the weights, with embeddings for the given token ids only. The model has no head yet.
func (s Source) Encoder(tokens []int32) (*weights.Model[weights.Array], error) {
	m, err := readEncoder(s.Dir, tokens)
	return m, s.blame(err)
}

func (s Source) blame(err error) error {
	if err != nil {
		return fmt.Errorf("cannot use the encoder %s: %w", s.Name, err)
	}
	return nil
}

func readEncoder(dir string, tokens []int32) (*model, error) {
	hub, err := readConfig(dir)
	if err != nil {
		return nil, err
	}
	config, err := hub.translate()
	if err != nil {
		return nil, err
	}
	c, err := openCheckpoint(dir)
	if err != nil {
		return nil, err
	}
	m := &model{Config: config}
	if config.Family == modelfile.BERT {
		c.readBERT(m, tokens, hub.firstPosition())
	} else {
		c.readModernBERT(m, tokens)
	}
	return m, c.err
}

func (c *checkpoint) readBERT(m *model, tokens []int32, firstPosition int) {
	positions := make([]int32, m.Window)
	for i := range positions {
		positions[i] = int32(firstPosition + i)
	}
	m.Tokens = c.rows("embeddings.word_embeddings.weight", tokens, m.Width)
	m.Positions = c.rows("embeddings.position_embeddings.weight", positions, m.Width)
	m.EmbeddingNorm = c.affine("embeddings.LayerNorm", m.Width)
	// Every token has type 0, so that row is a constant.
	tokenType := c.rows("embeddings.token_type_embeddings.weight", []int32{0}, m.Width)
	if c.err != nil {
		return
	}
	for i := range m.Positions.Values {
		m.Positions.Values[i] += tokenType.Values[i%m.Width]
	}
	for i := range m.Attention {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		square := func(part string) affine { return c.affine(name+"attention."+part, m.Width, m.Width) }
		q, k, v := square("self.query"), square("self.key"), square("self.value")
		m.Layers = append(m.Layers, layer{
			QKV: affine{
				Weight: weights.Array{Shape: []int{3 * m.Width, m.Width}, Values: slices.Concat(q.Weight.Values, k.Weight.Values, v.Weight.Values)},
				Bias:   weights.Array{Shape: []int{3 * m.Width}, Values: slices.Concat(q.Bias.Values, k.Bias.Values, v.Bias.Values)},
			},
			AttentionOut:    square("output.dense"),
			AttentionNorm:   c.affine(name+"attention.output.LayerNorm", m.Width),
			Up:              c.affine(name+"intermediate.dense", m.Intermediate, m.Width),
			Down:            c.affine(name+"output.dense", m.Width, m.Intermediate),
			FeedForwardNorm: c.affine(name+"output.LayerNorm", m.Width),
		})
	}
}

func (c *checkpoint) readModernBERT(m *model, tokens []int32) {
	m.Tokens = c.rows("embeddings.tok_embeddings.weight", tokens, m.Width)
	m.EmbeddingNorm = c.affine("embeddings.norm", m.Width)
	m.FinalNorm = c.affine("final_norm", m.Width)
	for i := range m.Attention {
		name := fmt.Sprintf("layers.%d.", i)
		l := layer{
			QKV:             c.affine(name+"attn.Wqkv", 3*m.Width, m.Width),
			AttentionOut:    c.affine(name+"attn.Wo", m.Width, m.Width),
			Up:              c.affine(name+"mlp.Wi", 2*m.Intermediate, m.Width),
			Down:            c.affine(name+"mlp.Wo", m.Width, m.Intermediate),
			FeedForwardNorm: c.affine(name+"mlp_norm", m.Width),
		}
		if i > 0 {
			l.AttentionNorm = c.affine(name+"attn_norm", m.Width)
		}
		m.Layers = append(m.Layers, l)
	}
}
