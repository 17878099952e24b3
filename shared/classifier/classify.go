package classifier

import (
	"errors"
	"unicode/utf8"

	"shiwake/shared/modelfile"
	"shiwake/shared/place"
	"shiwake/shared/sentence"
)

// Options changes what Classify returns. The zero value suits most uses.
type Options struct {
	NoSplit   bool // take each text as one unit, even with a sentence model
	AllScores bool // give the score of every label
	// Docs, with NoSplit, names the report of each text. Consecutive texts of one report are scored
	// as its sentences, each in its place.
	Docs []string
	// MaxScores, unless zero, bounds a server's memory: Classify gives up with ErrTooManyScores as
	// soon as the results and their sentences hold more scores than this.
	MaxScores int
}

// ErrTooManyScores is the error for results that pass Options.MaxScores.
var ErrTooManyScores = errors.New("the results hold more scores than allowed; classify less text at once")

// Result is the answer for one text. Where the text was split, its labels are the union of its
// sentences' labels and its scores are their maximum. A blank text has no labels and no scores.
type Result struct {
	Labels    []string           `json:"labels"`             // in the model's order
	Scores    map[string]float32 `json:"scores"`             // the chosen labels and the ten highest
	Sentences []Sentence         `json:"sentences,omitzero"` // nil unless the model splits
}

// Sentence is the answer for one sentence of a text.
// Start and End count code points of the text as it was given; an invalid byte counts as one.
type Sentence struct {
	Text   string             `json:"text"`
	Start  int                `json:"start"`
	End    int                `json:"end"`
	Labels []string           `json:"labels"`
	Scores map[string]float32 `json:"scores"`
}

// ClassifyText is Classify for one text, with the usual options.
func (c *Classifier) ClassifyText(text string) (Result, error) {
	results, err := c.Classify([]string{text}, Options{})
	if err != nil {
		return Result{}, err
	}
	return results[0], nil
}

// Classify gives one result for each text, and spreads the work over all cores.
// A text that is too long is refused before any work is done.
func (c *Classifier) Classify(texts []string, o Options) ([]Result, error) {
	if err := checkLengths(texts); err != nil {
		return nil, err
	}
	results, d := make([]Result, len(texts)), describer{Options: o, labels: c.info.Labels}
	if c.info.Unit == modelfile.Sentence && !o.NoSplit {
		return results, c.classifySentences(results, texts, &d)
	}
	reports := place.Reports(o.Docs[:min(len(o.Docs), len(texts))])
	return results, c.scoreInPlace(texts, reports, func(i int, scores []float32) (err error) {
		results[i].Labels, results[i].Scores, err = d.describe(c.choose(scores), scores)
		return err
	})
}

func (c *Classifier) classifySentences(results []Result, texts []string, d *describer) error {
	var units []string
	for i, text := range texts {
		results[i] = Result{Labels: []string{}, Scores: map[string]float32{}, Sentences: Split(text)}
		for _, s := range results[i].Sentences {
			units = append(units, s.Text)
		}
	}
	reports := func(yield func(from, to int) bool) {
		for i, from := 0, 0; i < len(results) && yield(from, from+len(results[i].Sentences)); i++ {
			from += len(results[i].Sentences)
		}
	}
	t, rest := tally{chosen: make([]bool, len(d.labels)), highest: make([]float32, len(d.labels))}, results
	return c.scoreInPlace(units, reports, func(_ int, scores []float32) (err error) {
		for len(rest[0].Sentences) == 0 {
			rest = rest[1:]
		}
		result, chosen := &rest[0], c.choose(scores)
		s := &result.Sentences[t.sentences]
		s.Labels, s.Scores, err = d.describe(chosen, scores)
		if t.add(chosen, scores); err == nil && t.sentences == len(result.Sentences) {
			result.Labels, result.Scores, err = d.describe(t.union(), t.highest)
			t.reset()
			rest = rest[1:]
		}
		return err
	})
}

// tally gathers a text's answer from those of its sentences.
type tally struct {
	sentences int
	chosen    []bool    // (labels)
	highest   []float32 // (labels)
}

func (t *tally) add(chosen []int, scores []float32) {
	t.sentences++
	for _, label := range chosen {
		t.chosen[label] = true
	}
	for label, score := range scores {
		if score > t.highest[label] {
			t.highest[label] = score
		}
	}
}

func (t *tally) union() (labels []int) {
	for label, chosen := range t.chosen {
		if chosen {
			labels = append(labels, label)
		}
	}
	return labels
}

func (t *tally) reset() {
	t.sentences = 0
	clear(t.chosen)
	clear(t.highest)
}

// Split cuts a text into sentences as Classify does, and leaves them without labels or scores.
func Split(text string) []Sentence {
	spans := sentence.Split(text)
	sentences, points := make([]Sentence, len(spans)), pointCounter{text: text}
	for i, s := range spans {
		sentences[i] = Sentence{Text: text[s.Start:s.End], Start: points.at(s.Start), End: points.at(s.End)}
	}
	return sentences
}

// pointCounter turns ascending offsets in bytes into offsets in code points.
type pointCounter struct {
	text          string
	bytes, points int
}

func (p *pointCounter) at(offset int) int {
	p.points += utf8.RuneCountInString(p.text[p.bytes:offset])
	p.bytes = offset
	return p.points
}
