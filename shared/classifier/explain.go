package classifier

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
)

// Word is a stretch of text and its part in one label's score.
type Word struct {
	Text  string `json:"text"`
	Start int    `json:"start"` // in code points
	End   int    `json:"end"`
	// Weight is how far the label's log-odds fall when the word is left out.
	// It is negative for a word that speaks against the label.
	Weight float32 `json:"weight"`
}

// Each word costs one reading of the whole text. A long text is therefore explained in phrases:
// as many as explainBudget pays for, within these bounds.
const (
	explainBudget = 20_000 // code points read
	fewestPhrases = 8
	mostPhrases   = 64
)

// Explanation says why a text has its score for one label.
type Explanation struct {
	Label string  `json:"label"`
	Score float32 `json:"score"`
	Words []Word  `json:"words"` // in order
}

// Explain reads text as one unit and weighs each of its words by leaving it out.
// An empty label stands for the one that scores highest.
func (c *Classifier) Explain(text, label string) (Explanation, error) {
	column := slices.Index(c.info.Labels, label)
	if column < 0 && label != "" {
		return Explanation{}, errors.New("the model has no label " + strconv.Quote(label))
	}
	if err := CheckLength(0, len(text)); err != nil {
		return Explanation{}, err
	}
	affordable := explainBudget / max(1, utf8.RuneCountInString(text))
	spans := joinInto(min(max(affordable, fewestPhrases), mostPhrases), findWords(text))

	e, points := Explanation{Words: make([]Word, len(spans))}, pointCounter{text: text}
	readings := func(yield func(int, string) bool) { // the whole text, then without each span
		for i, s := range append([]span{{}}, spans...) {
			if !yield(i-1, text[:s.start]+text[s.end:]) {
				return
			}
		}
	}
	err := c.score(readings, func(i int, _, scores []float32) error {
		if i < 0 {
			if column < 0 {
				column = highest(scores)[0]
			}
			e.Label, e.Score = c.info.Labels[column], scores[column]
			return nil
		}
		start, end := spans[i].start, spans[i].end
		e.Words[i] = Word{text[start:end], points.at(start), points.at(end), float32(logOdds(e.Score) - logOdds(scores[column]))}
		return nil
	})
	return e, err
}

// logOdds undoes the sigmoid, which would hide any change in a score close to 0 or 1.
func logOdds(score float32) float64 {
	const margin = 1e-7 // about the spacing of float32 below 1
	p := min(max(float64(score), margin), 1-margin)
	return math.Log(p / (1 - p))
}
