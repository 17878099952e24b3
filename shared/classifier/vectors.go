package classifier

import (
	"slices"

	"shiwake/shared/normalise"
)

// Vectors is Scores, together with the pooled vector that the head read for each text.
// A blank text's vector is zero.
func (c *Classifier) Vectors(units []string) (vectors, scores [][]float32, err error) {
	if err := checkLengths(units); err != nil {
		return nil, nil, err
	}
	vectors, scores = make([][]float32, len(units)), make([][]float32, len(units))
	b := batch{
		Classifier: c,
		vector:     make([]float32, c.info.Encoder.Width),
		hidden:     make([]float32, len(c.head.Hidden.Bias)),
		scores:     make([]float32, len(c.info.Labels)),
	}
	b.emit = func(unit int, own []float32) {
		vectors[unit], scores[unit] = slices.Clone(b.vector), slices.Clone(own)
		if slices.Max(own) == 0 { // the batch may hold a part of the text before it
			clear(vectors[unit])
		}
	}
	for unit, text := range units {
		b.add(unit, normalise.Text(text))
	}
	b.flush()
	return vectors, scores, b.err
}
