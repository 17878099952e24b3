package classifier

import (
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
	return all, c.score(units, func(unit int, scores []float32) { all[unit] = slices.Clone(scores) })
}

// batchWindows is how many windows the encoder gets at once:
// enough to keep many cores busy, few enough to bound the memory that a long input needs.
const batchWindows = 512

// batch gathers the windows of consecutive units. A long unit may span several batches.
type batch struct {
	*Classifier
	emit func(unit int, scores []float32)
	err  error

	windows [][]int32
	parts   []part    // (windows)
	pooled  []float32 // (windows, width)
	vector  []float32 // (width): the weighted sum, so far, over the current unit's windows
	hidden  []float32 // (head units)
	scores  []float32 // (labels)
}

// part is a window's place in its unit.
type part struct {
	unit  int
	text  string  // the whole unit's, normalised
	share float32 // of the unit's vector
	last  bool
}

// score calls emit once for each unit, in no set order, with scores that are valid only during the call.
func (c *Classifier) score(units []string, emit func(unit int, scores []float32)) error {
	b := batch{
		Classifier: c,
		emit:       emit,
		vector:     make([]float32, c.info.Encoder.Width),
		hidden:     make([]float32, len(c.head.Hidden.Bias)),
		scores:     make([]float32, len(c.info.Labels)),
	}
	for unit, text := range units {
		b.add(unit, normalise.Text(text))
	}
	b.flush()
	return b.err
}

func (b *batch) add(unit int, text string) {
	windows := b.tokenizer.Windows(text, b.info.Encoder.Window)
	tokens := 0
	for _, window := range windows {
		tokens += len(window)
	}
	if tokens == 0 || strings.TrimSpace(text) == "" {
		clear(b.scores)
		b.emit(unit, b.scores)
		return
	}
	for i, window := range windows {
		b.windows = append(b.windows, window)
		share := float32(len(window)) / float32(tokens)
		if b.info.Encoder.Pooling == modelfile.FirstToken {
			share = 1 / float32(len(windows))
		}
		b.parts = append(b.parts, part{unit, text, share, i == len(windows)-1})
		if len(b.windows) == batchWindows {
			b.flush()
		}
	}
}

func (b *batch) flush() {
	width := len(b.vector)
	b.pooled = slices.Grow(b.pooled[:0], len(b.windows)*width)[:len(b.windows)*width]
	b.encoder.Pool(b.windows, b.pooled)
	for i, p := range b.parts {
		for j, x := range b.pooled[i*width:][:width] {
			b.vector[j] += float32(p.share * x) // the conversion keeps Arm from fusing, and so rounding differently
		}
		if p.last {
			applyHead(&b.head, b.vector, b.hidden, b.scores)
			if b.lexicon != nil {
				b.lexicon.Add(b.scores, p.text)
			}
			applySigmoid(b.scores)
			if math.IsNaN(float64(slices.Max(b.scores))) {
				b.err = modelfile.Detail(modelfile.ErrDamaged, "its weights give scores that are not numbers")
			}
			b.emit(p.unit, b.scores)
			clear(b.vector)
		}
	}
	b.windows, b.parts = b.windows[:0], b.parts[:0]
}
