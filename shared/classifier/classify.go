package classifier

import (
	"slices"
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
}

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

// Classify gives one result for each text. A text that is too long is refused before any work is done.
func (c *Classifier) Classify(texts []string, o Options) ([]Result, error) {
	if err := checkLengths(texts); err != nil {
		return nil, err
	}
	if c.info.Unit == modelfile.Sentence && !o.NoSplit {
		return c.classifySentences(texts, o)
	}
	results := make([]Result, len(texts))
	answer := func(i int, scores []float32) {
		results[i].Labels, results[i].Scores = c.describe(c.choose(scores), scores, o)
	}
	return results, c.score(texts, c.inPlace(place.Reports(o.Docs[:min(len(o.Docs), len(texts))]), answer))
}

// tally gathers a text's answer from those of its sentences.
type tally struct {
	firstUnit int
	waiting   int       // sentences not yet scored
	chosen    []int     // ascending
	highest   []float32 // (labels)
}

func (c *Classifier) classifySentences(texts []string, o Options) ([]Result, error) {
	results := make([]Result, len(texts))
	tallies := make([]tally, len(texts))
	var units []string
	var owners []int // (units): the text that each came from
	for i, text := range texts {
		results[i] = Result{Labels: []string{}, Scores: map[string]float32{}, Sentences: Split(text)}
		tallies[i] = tally{firstUnit: len(units), waiting: len(results[i].Sentences)}
		for _, s := range results[i].Sentences {
			units, owners = append(units, s.Text), append(owners, i)
		}
	}
	reports := func(yield func(from, to int) bool) {
		for _, t := range tallies {
			if !yield(t.firstUnit, t.firstUnit+t.waiting) {
				return
			}
		}
	}
	return results, c.score(units, c.inPlace(reports, func(unit int, scores []float32) {
		result, t := &results[owners[unit]], &tallies[owners[unit]]
		s, chosen := &result.Sentences[unit-t.firstUnit], c.choose(scores)
		s.Labels, s.Scores = c.describe(chosen, scores, o)
		if t.add(chosen, scores); t.waiting == 0 {
			result.Labels, result.Scores = c.describe(t.chosen, t.highest, o)
			*t = tally{}
		}
	}))
}

func (t *tally) add(chosen []int, scores []float32) {
	t.waiting--
	t.chosen = append(t.chosen, chosen...)
	slices.Sort(t.chosen)
	t.chosen = slices.Compact(t.chosen)
	if t.highest == nil {
		t.highest = make([]float32, len(scores))
	}
	for i, score := range scores {
		t.highest[i] = max(t.highest[i], score)
	}
}

// Split cuts a text into sentences as Classify does, and leaves them without labels or scores.
func Split(text string) []Sentence {
	spans := sentence.Split(text)
	sentences := make([]Sentence, len(spans))
	bytes, points := 0, 0
	for i, span := range spans {
		s := &sentences[i]
		s.Text = text[span.Start:span.End]
		s.Start = points + utf8.RuneCountInString(text[bytes:span.Start])
		s.End = s.Start + utf8.RuneCountInString(s.Text)
		bytes, points = span.End, s.End
	}
	return sentences
}
