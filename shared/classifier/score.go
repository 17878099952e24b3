package classifier

import (
	"iter"
	"math"
	"slices"
	"strings"

	"shiwake/shared/cores"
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

// A batch is large enough to keep many cores busy, and small enough to bound a call's memory.
const (
	batchUnits  = 512
	batchBytes  = 512 << 10
	batchScores = 1 << 18
	poolWindows = 512 // for the encoder at once
)

// batch takes consecutive units through each stage together.
type batch struct {
	*Classifier
	units   []reading
	bytes   int
	vectors []float32 // (units, width)
	scores  []float32 // (units, labels)
	pooled  []float32 // (windows, width)
}

// reading is one unit on its way through a batch.
type reading struct {
	index   int
	text    string    // normalised, once it has windows
	windows [][]int32 // none if it is blank
	tokens  int
}

// score calls emit once for each text, in order.
func (c *Classifier) score(texts iter.Seq2[int, string], emit receiver) error {
	b := batch{Classifier: c}
	for index, text := range texts {
		b.units, b.bytes = append(b.units, reading{index: index, text: text}), b.bytes+len(text)
		if len(b.units) == batchUnits || b.bytes >= batchBytes || len(b.units)*len(c.info.Labels) >= batchScores {
			if err := b.flush(emit); err != nil {
				return err
			}
		}
	}
	return b.flush(emit)
}

func (b *batch) flush(emit receiver) error {
	b.vectors = zeros(b.vectors, len(b.units)*b.info.Encoder.Width)
	b.scores = zeros(b.scores, len(b.units)*len(b.info.Labels))
	cores.Each(len(b.units), b.tokenize)
	b.encode()
	cores.Spread(len(b.units), func() func(int) {
		head := b.newHead()
		return func(i int) { b.finish(i, head) }
	})
	if slices.ContainsFunc(b.scores, func(score float32) bool { return math.IsNaN(float64(score)) }) {
		return modelfile.Detail(modelfile.ErrDamaged, "its weights give scores that are not numbers")
	}
	for i, u := range b.units {
		if err := emit(u.index, b.vectorOf(i), b.scoresOf(i)); err != nil {
			return err
		}
	}
	clear(b.units)
	b.units, b.bytes = b.units[:0], 0
	return nil
}

func (b *batch) tokenize(i int) {
	u := &b.units[i]
	u.text = normalise.Text(u.text)
	windows := b.tokenizer.Windows(u.text, b.info.Encoder.Window)
	for _, window := range windows {
		u.tokens += len(window)
	}
	if u.tokens > 0 && strings.TrimSpace(u.text) != "" {
		u.windows = windows
	}
}

// encode sets each unit's vector to the weighted mean of its windows'.
func (b *batch) encode() {
	var windows [][]int32
	var owners []int // (windows)
	for i, u := range b.units {
		for _, window := range u.windows {
			windows, owners = append(windows, window), append(owners, i)
		}
	}
	width := b.info.Encoder.Width
	for some := range slices.Chunk(windows, poolWindows) {
		b.pooled = zeros(b.pooled, len(some)*width)
		b.encoder.Pool(some, b.pooled)
		for i, window := range some {
			u, vector := &b.units[owners[i]], b.vectorOf(owners[i])
			share := float32(len(window)) / float32(u.tokens)
			if b.info.Encoder.Pooling == modelfile.FirstToken {
				share = 1 / float32(len(u.windows))
			}
			for j, x := range b.pooled[i*width:][:width] {
				vector[j] += float32(share * x) // the conversion keeps Arm from fusing, and so rounding differently
			}
		}
		owners = owners[len(some):]
	}
}

// finish takes a unit from its vector to its scores.
func (b *batch) finish(i int, head head) {
	if b.units[i].windows == nil {
		return
	}
	scores := b.scoresOf(i)
	head.apply(scores, b.vectorOf(i))
	if b.lexicon != nil {
		b.lexicon.Add(scores, b.units[i].text)
	}
	applySigmoid(scores)
}

func (b *batch) vectorOf(i int) []float32 {
	return b.vectors[i*b.info.Encoder.Width:][:b.info.Encoder.Width]
}

func (b *batch) scoresOf(i int) []float32 {
	return b.scores[i*len(b.info.Labels):][:len(b.info.Labels)]
}

// zeros reuses s where it can.
func zeros(s []float32, n int) []float32 { return append(s[:0], make([]float32, n)...) }
