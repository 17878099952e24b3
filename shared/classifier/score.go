package classifier

import (
	"iter"
	"math"
	"slices"
	"strings"

	"shiwake/shared/modelfile"
	"shiwake/shared/normalise"
)

// Scores gives each text, taken as one unit, a score from 0 to 1 for every label, in the model's order.
// A blank text scores 0 throughout.
func (c *Classifier) Scores(units []string) ([][]float32, error) {
	if err := checkLengths(units); err != nil {
		return nil, err
	}
	all := make([][]float32, len(units))
	return all, c.score(slices.All(units), func(unit int, _, scores []float32) error {
		all[unit] = slices.Clone(scores)
		return nil
	})
}

// Vectors is Scores, together with the pooled vector that the head read for each text.
// A blank text's vector is zero.
func (c *Classifier) Vectors(units []string) (vectors, scores [][]float32, err error) {
	if err := checkLengths(units); err != nil {
		return nil, nil, err
	}
	vectors, scores = make([][]float32, len(units)), make([][]float32, len(units))
	return vectors, scores, c.score(slices.All(units), func(unit int, vector, own []float32) error {
		vectors[unit], scores[unit] = slices.Clone(vector), slices.Clone(own)
		return nil
	})
}

// receiver takes one unit's vector and scores, which are valid only during the call.
// An error stops the work.
type receiver func(unit int, vector, scores []float32) error

// batchWindows is how many windows the encoder gets at once:
// enough to keep many cores busy, few enough to bound the memory that a long input needs.
const batchWindows = 512

// batch gathers the windows of consecutive units. A long unit may span several batches.
type batch struct {
	*Classifier
	head head
	emit receiver

	windows [][]int32
	parts   []part    // one for each window, and for each blank unit
	pooled  []float32 // (windows, width)
	vector  []float32 // (width): the weighted sum, so far, over the current unit's windows
	scores  []float32 // (labels)
}

// part is a window's place in its unit.
type part struct {
	unit  int
	text  string  // the whole unit's, normalised
	share float32 // of the unit's vector; a blank unit has none
	last  bool
}

// score calls emit once for each unit, in order.
func (c *Classifier) score(units iter.Seq2[int, string], emit receiver) error {
	b := batch{
		Classifier: c, head: c.newHead(), emit: emit,
		vector: make([]float32, c.info.Encoder.Width), scores: make([]float32, len(c.info.Labels)),
	}
	for unit, text := range units {
		if err := b.add(unit, normalise.Text(text)); err != nil {
			return err
		}
	}
	return b.flush()
}

func (b *batch) add(unit int, text string) error {
	windows := b.tokenizer.Windows(text, b.info.Encoder.Window)
	tokens := 0
	for _, window := range windows {
		tokens += len(window)
	}
	if tokens == 0 || strings.TrimSpace(text) == "" {
		b.parts = append(b.parts, part{unit: unit, last: true})
		return nil
	}
	for i, window := range windows {
		share := float32(len(window)) / float32(tokens)
		if b.info.Encoder.Pooling == modelfile.FirstToken {
			share = 1 / float32(len(windows))
		}
		b.windows, b.parts = append(b.windows, window), append(b.parts, part{unit, text, share, i == len(windows)-1})
		if len(b.windows) == batchWindows {
			if err := b.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *batch) flush() error {
	width := len(b.vector)
	b.pooled = slices.Grow(b.pooled[:0], len(b.windows)*width)[:len(b.windows)*width]
	b.encoder.Pool(b.windows, b.pooled)
	pooled := b.pooled
	for _, p := range b.parts {
		if p.share > 0 {
			for i, x := range pooled[:width] {
				b.vector[i] += float32(p.share * x) // the conversion keeps Arm from fusing, and so rounding differently
			}
			pooled = pooled[width:]
		}
		if p.last {
			if err := b.finish(p); err != nil {
				return err
			}
		}
	}
	b.windows, b.parts = b.windows[:0], b.parts[:0]
	return nil
}

// finish takes the unit that ends with p from its vector to its scores.
func (b *batch) finish(p part) error {
	defer clear(b.vector)
	if p.share == 0 {
		clear(b.scores)
		return b.emit(p.unit, b.vector, b.scores)
	}
	b.head.apply(b.scores, b.vector)
	if b.lexicon != nil {
		b.lexicon.Add(b.scores, p.text)
	}
	applySigmoid(b.scores)
	if slices.ContainsFunc(b.scores, func(score float32) bool { return math.IsNaN(float64(score)) }) {
		return modelfile.Detail(modelfile.ErrDamaged, "its weights give scores that are not numbers")
	}
	return b.emit(p.unit, b.vector, b.scores)
}
